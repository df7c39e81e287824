//! The split view's methods.

use std::cell::Cell;
use std::rc::Rc;

use super::divider::Divider;
use super::panes::{Pane, Panes};
use super::positions::{SplitError, SplitPositions};
use crate::geometry::Axis;
use crate::tree::View;
use crate::view_handle::view_handle;
use crate::views::stack::{SizeLimits, Sizing};

/// A row or a column of panes, with dividers that the user can move with the pointer or the keyboard.
///
/// ```
/// # use rondo_ui::{SizeLimits, Sizing, SplitView, View};
/// let (sidebar, page) = (View::new(), View::new());
/// let split = SplitView::row().with_limited(&sidebar, Sizing::Fixed(220.0), SizeLimits::width(160.0..=400.0)).with(page);
/// split.set_collapsible(&sidebar, true);
/// ```
///
/// A pane's [`Sizing`] gives its length until the user moves a divider. When the split view is resized, the panes that
/// [grow](Sizing::Grow) absorb the change. The other panes change only after those have reached their limits.
///
/// Only the limits along the split view's axis apply. Methods that take a pane do nothing if you pass a view that is
/// not one of the panes.
#[derive(Clone)]
pub struct SplitView {
    view: View,
    panes: Rc<Panes>,
}

view_handle!(SplitView, view: View, panes);

impl SplitView {
    /// Creates an empty split view whose panes follow each other along `axis`.
    pub fn new(axis: Axis) -> Self {
        let panes = Rc::new(Panes::new(axis));
        Self { view: View::with_behavior(panes.clone()), panes }
    }

    /// Creates an empty split view whose panes run from left to right.
    pub fn row() -> Self {
        Self::new(Axis::Horizontal)
    }

    /// Creates an empty split view whose panes run from top to bottom.
    pub fn column() -> Self {
        Self::new(Axis::Vertical)
    }

    /// Adds a pane that grows, with a weight of 1.
    #[must_use]
    #[track_caller]
    pub fn with(self, pane: impl AsRef<View>) -> Self {
        self.with_sized(pane, Sizing::Grow(1.0))
    }

    /// Adds a pane with `sizing`.
    #[must_use]
    #[track_caller]
    pub fn with_sized(self, pane: impl AsRef<View>, sizing: Sizing) -> Self {
        self.insert(usize::MAX, pane, sizing);
        self
    }

    /// Adds a pane with `sizing` and `limits`.
    #[must_use]
    #[track_caller]
    pub fn with_limited(self, pane: impl AsRef<View>, sizing: Sizing, limits: SizeLimits) -> Self {
        self.insert(usize::MAX, &pane, sizing);
        self.set_limits(pane, limits);
        self
    }

    /// Adds `pane` at `index`, or at the end if the index is too large. An existing pane is moved, and keeps its
    /// limits.
    ///
    /// To remove a pane, call [`remove_from_superview`](View::remove_from_superview) on it.
    ///
    /// # Panics
    /// Panics in the same cases as [`add_subview`](View::add_subview).
    #[track_caller]
    pub fn insert(&self, index: usize, pane: impl AsRef<View>, sizing: Sizing) {
        let view = pane.as_ref();
        self.panes.cancel_drag(self);
        let known = self.pane(view);
        // Behind all dividers, which reach over the edges of their panes.
        if let Err(error) = self.insert_subview(view, 0) {
            panic!("{error}");
        }
        let pane = known.unwrap_or_else(|| {
            let divider = View::with_behavior(Rc::new(Divider::default()));
            self.add_subview(&divider);
            let (line, limits, is_collapsible) = Default::default();
            Rc::new(Pane { view: view.clone(), divider, line, sizing: Cell::new(sizing), limits, is_collapsible })
        });
        pane.set_sizing(sizing);
        let mut list = self.panes.list.borrow_mut();
        list.retain(|other| other.view != *view);
        let index = index.min(list.len());
        list.insert(index, pane);
        drop(list);
        self.rearrange();
    }

    /// All the panes in order, including collapsed ones.
    pub fn panes(&self) -> Vec<View> {
        self.panes.all(self).iter().map(|pane| pane.view.clone()).collect()
    }

    /// The view of the divider after `pane`, which you can [name](View::set_accessibility_label), focus or
    /// [disable](View::set_enabled). The last pane's divider is hidden.
    pub fn divider_after(&self, pane: impl AsRef<View>) -> Option<View> {
        self.pane(pane.as_ref()).map(|pane| pane.divider.clone())
    }

    /// The axis along which the panes follow each other.
    pub fn axis(&self) -> Axis {
        self.panes.axis.get()
    }

    /// Changes the split view from a row to a column, or back.
    pub fn set_axis(&self, axis: Axis) {
        if axis != self.axis() {
            self.panes.cancel_drag(self);
            self.panes.axis.set(axis);
            self.panes.all(self).iter().for_each(|pane| pane.divider.set_needs_display());
            self.rearrange();
        }
    }

    /// Sets the length or the weight of `pane`, replacing any size that the user has dragged it to.
    pub fn set_sizing(&self, pane: impl AsRef<View>, sizing: Sizing) {
        self.change(pane.as_ref(), |pane| pane.set_sizing(sizing));
    }

    /// Keeps the length of `pane` within `limits`, unless it is collapsed.
    pub fn set_limits(&self, pane: impl AsRef<View>, limits: SizeLimits) {
        self.change(pane.as_ref(), |pane| pane.limits.set(limits));
    }

    /// Sets whether the user can collapse `pane` and open it again.
    ///
    /// The user does that by dragging the divider past half of the pane's minimum, by double-clicking the divider, or
    /// with Enter.
    pub fn set_collapsible(&self, pane: impl AsRef<View>, is_collapsible: bool) {
        self.change(pane.as_ref(), |pane| pane.is_collapsible.set(is_collapsible));
    }

    /// Whether `pane` is collapsed, which is the same as [hidden](View::is_hidden).
    pub fn is_collapsed(&self, pane: impl AsRef<View>) -> bool {
        self.pane(pane.as_ref()).is_some_and(|pane| pane.view.is_hidden())
    }

    /// Collapses `pane`, or opens it at its previous length. A collapsed pane keeps its divider only if it is
    /// [collapsible](Self::set_collapsible).
    pub fn set_collapsed(&self, pane: impl AsRef<View>, is_collapsed: bool) {
        self.change(pane.as_ref(), |pane| pane.view.set_hidden(is_collapsed));
    }

    /// The lengths of the panes and which are collapsed, for saving.
    pub fn positions(&self) -> SplitPositions {
        self.panes.positions(self)
    }

    /// Restores saved `positions`. You can call this before the split view is in a window.
    ///
    /// The panes' limits still apply, and only [collapsible](Self::set_collapsible) panes collapse or open.
    ///
    /// # Errors
    /// Fails, and changes nothing, if the positions are for a different number of panes.
    pub fn set_positions(&self, positions: &SplitPositions) -> Result<(), SplitError> {
        let (given, count) = (positions.0.len(), self.panes.all(self).len());
        if given != count {
            return Err(SplitError::PaneCount { given, count });
        }
        self.panes.end_drag();
        self.panes.restore(self, positions);
        self.rearrange();
        Ok(())
    }

    /// Calls `handler` when the user has moved a divider, or collapsed or opened a pane. A drag is reported once, at its
    /// end.
    pub fn on_change(&self, handler: impl Fn(SplitPositions) + 'static) {
        self.panes.on_change.set(Rc::new(handler));
    }

    fn pane(&self, view: &View) -> Option<Rc<Pane>> {
        self.panes.all(self).into_iter().find(|pane| pane.view == *view)
    }

    fn change(&self, view: &View, change: impl FnOnce(&Pane)) {
        if let Some(pane) = self.pane(view) {
            // A drag would undo the change with its next step.
            self.panes.end_drag();
            change(&pane);
            self.rearrange();
        }
    }

    fn rearrange(&self) {
        self.panes.given.take();
        self.set_needs_layout();
        self.invalidate_size();
    }
}

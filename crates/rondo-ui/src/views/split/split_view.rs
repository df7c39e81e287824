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

/// Panes in a row or a column, with dividers that the user moves by pointer or keyboard.
///
/// ```
/// # use rondo_ui::{SizeLimits, Sizing, SplitView, View};
/// let (sidebar, page) = (View::new(), View::new());
/// let split = SplitView::row().with_limited(&sidebar, Sizing::Fixed(220.0), SizeLimits::width(160.0..=400.0)).with(page);
/// split.set_collapsible(&sidebar, true);
/// ```
///
/// A pane's [`Sizing`] gives its length until the user moves a divider. It also says which panes take a change of the
/// split view's size: those that [grow](Sizing::Grow) do, and the others only once those have reached their limits.
/// Only the limits along the axis count. The methods that take a pane ignore any other view.
#[derive(Clone)]
pub struct SplitView {
    view: View,
    panes: Rc<Panes>,
}

view_handle!(SplitView, view: View, panes);

impl SplitView {
    /// A split view with no panes yet, which will follow each other along `axis`.
    pub fn new(axis: Axis) -> Self {
        let panes = Rc::new(Panes::new(axis));
        Self { view: View::with_behavior(panes.clone()), panes }
    }

    /// Panes from left to right.
    pub fn row() -> Self {
        Self::new(Axis::Horizontal)
    }

    /// Panes from top to bottom.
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

    /// Adds `pane` after `index` others, or after all if there are fewer. One that is already here moves, and keeps its
    /// limits. Take a pane out with [`remove_from_superview`](View::remove_from_superview).
    ///
    /// # Panics
    /// As [`add_subview`](View::add_subview) does.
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

    /// The panes in their order, with those that are collapsed.
    pub fn panes(&self) -> Vec<View> {
        self.panes.all(self).iter().map(|pane| pane.view.clone()).collect()
    }

    /// The divider after `pane`, to [name](View::set_accessibility_label), focus or [disable](View::set_enabled). That
    /// of the last pane is hidden.
    pub fn divider_after(&self, pane: impl AsRef<View>) -> Option<View> {
        self.pane(pane.as_ref()).map(|pane| pane.divider.clone())
    }

    /// The axis along which the panes follow each other.
    pub fn axis(&self) -> Axis {
        self.panes.axis.get()
    }

    /// Turns a row into a column, or back.
    pub fn set_axis(&self, axis: Axis) {
        if axis != self.axis() {
            self.panes.cancel_drag(self);
            self.panes.axis.set(axis);
            self.panes.all(self).iter().for_each(|pane| pane.divider.set_needs_display());
            self.rearrange();
        }
    }

    /// Gives `pane` another length or weight, in place of what the user has made it.
    pub fn set_sizing(&self, pane: impl AsRef<View>, sizing: Sizing) {
        self.change(pane.as_ref(), |pane| pane.set_sizing(sizing));
    }

    /// Keeps the length of `pane` within `limits`, unless it is collapsed.
    pub fn set_limits(&self, pane: impl AsRef<View>, limits: SizeLimits) {
        self.change(pane.as_ref(), |pane| pane.limits.set(limits));
    }

    /// Lets the user collapse `pane` and bring it back, by a drag past half of its minimum, a double click or Enter.
    pub fn set_collapsible(&self, pane: impl AsRef<View>, is_collapsible: bool) {
        self.change(pane.as_ref(), |pane| pane.is_collapsible.set(is_collapsible));
    }

    /// Whether `pane` is collapsed, which is the same as [hidden](View::is_hidden).
    pub fn is_collapsed(&self, pane: impl AsRef<View>) -> bool {
        self.pane(pane.as_ref()).is_some_and(|pane| pane.view.is_hidden())
    }

    /// Collapses `pane`, or brings it back at the length that it had. Its divider stays only if it is
    /// [collapsible](Self::set_collapsible).
    pub fn set_collapsed(&self, pane: impl AsRef<View>, is_collapsed: bool) {
        self.change(pane.as_ref(), |pane| pane.view.set_hidden(is_collapsed));
    }

    /// The lengths of the panes and which are collapsed, for saving.
    pub fn positions(&self) -> SplitPositions {
        self.panes.positions(self)
    }

    /// Restores `positions`, also before the view is in a window. Limits still hold, and only
    /// [collapsible](Self::set_collapsible) panes collapse or open.
    ///
    /// # Errors
    /// If they are for another number of panes.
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

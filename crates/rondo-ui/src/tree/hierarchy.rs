//! Adding views to each other and to windows, and taking them out.

use std::rc::{Rc, Weak};

use super::node::{Needs, Part, View, WeakView, WindowContext};
use crate::geometry::Rect;
use crate::pixels::{Offset, PixelRect};

const ANYWHERE: PixelRect = PixelRect { left: 0, top: 0, right: 1 << 20, bottom: 1 << 20 };

/// The deepest that views can be nested, counting both the top of the tree and the leaf.
///
/// Stacks that are nested this deep still fit in the 1 MB stack of a main thread on Windows, even in a debug build.
pub const MAX_DEPTH: usize = 320;

/// Why a view cannot be added to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum HierarchyError {
    /// The view would contain itself.
    #[error("a view cannot be added to itself or to one of its descendants")]
    Cycle,
    /// The tree would be deeper than [`MAX_DEPTH`].
    #[error("views cannot be nested more than {MAX_DEPTH} deep")]
    TooDeep,
}

impl View {
    /// This view's children, from back to front.
    pub fn subviews(&self) -> Vec<View> {
        self.shared_subviews().iter().filter(|view| !view.is_decoration()).cloned().collect()
    }

    fn is_decoration(&self) -> bool {
        !matches!(self.0.part.get(), Part::Subview | Part::Layer)
    }

    /// Marks this view as a decoration of its superview, such as a focus ring or a drop marker.
    ///
    /// A decoration is drawn like any other subview. It ignores the pointer and is left out of
    /// [`subviews`](Self::subviews), so stacks, Tab and screen readers skip it. Mark the view before you add it.
    pub fn mark_as_decoration(&self) {
        self.0.part.set(Part::Decoration);
        self.restyle(|look| look.interactive = false);
    }

    pub(crate) fn mark_as_layer(&self) {
        self.0.part.set(Part::Layer);
    }

    pub(crate) fn is_layer(&self) -> bool {
        self.0.part.get() == Part::Layer
    }

    /// Whether this view is `other`, or is inside `other` at any depth.
    pub fn is_descendant_of(&self, other: &View) -> bool {
        self.ancestry().any(|ancestor| ancestor == *other)
    }

    /// Adds `subview` as a child, in front of the others. If it has another superview, it is removed from that one
    /// first.
    ///
    /// A plain [`View`] does not position its subviews. Set their frames yourself, or use [`place`](Self::place) or a
    /// [`Stack`](crate::Stack).
    ///
    /// # Panics
    /// Panics if the view would contain itself, or if the tree would be deeper than [`MAX_DEPTH`].
    #[track_caller]
    pub fn add_subview(&self, subview: impl AsRef<View>) {
        self.insert_or_panic(subview.as_ref(), usize::MAX);
    }

    /// Adds `subview` as a child, with a `rule` that computes its frame from this view's bounds at each layout.
    ///
    /// ```
    /// # use rondo_ui::{Label, View};
    /// let (page, title) = (View::new(), Label::new("Inbox"));
    /// page.place(&title, |bounds| bounds.split_top(40.0).0.inset(12.0, 0.0));
    /// ```
    ///
    /// # Panics
    /// Panics in the same cases as [`add_subview`](Self::add_subview).
    #[track_caller]
    pub fn place(&self, subview: impl AsRef<View>, rule: impl Fn(Rect) -> Rect + 'static) {
        self.place_at(subview.as_ref(), usize::MAX, rule);
    }

    #[track_caller]
    pub(crate) fn place_at(&self, subview: &View, index: usize, rule: impl Fn(Rect) -> Rect + 'static) {
        self.insert_or_panic(subview, index);
        subview.0.placement.set(Rc::new(rule));
    }

    #[track_caller]
    pub(crate) fn insert_or_panic(&self, subview: &View, index: usize) {
        if let Err(error) = self.insert_at(subview, index) {
            panic!("{error}");
        }
    }

    /// Adds `subview` as a child at `index` of [`subviews`](Self::subviews), where 0 is the back. An index that is too
    /// large puts it in front.
    ///
    /// If the view is already a child, only its order changes. It keeps the focus, any press, and its [placement
    /// rule](Self::place).
    ///
    /// # Errors
    /// Fails, and changes nothing, if the view would contain itself or the tree would be deeper than [`MAX_DEPTH`].
    pub fn insert_subview(&self, subview: impl AsRef<View>, index: usize) -> Result<(), HierarchyError> {
        self.insert_at(subview.as_ref(), self.index_with_decorations(subview.as_ref(), index))
    }

    /// Converts an index of [`subviews`](Self::subviews) without `moving` to one that also counts decorations.
    fn index_with_decorations(&self, moving: &View, index: usize) -> usize {
        let all = self.shared_subviews();
        if index >= all.len() {
            return index;
        }
        let others = all.iter().filter(|view| *view != moving).enumerate();
        others.filter(|(_, view)| !view.is_decoration()).nth(index).map_or(usize::MAX, |(position, _)| position)
    }

    /// Here `index` counts decorations too.
    fn insert_at(&self, subview: &View, index: usize) -> Result<(), HierarchyError> {
        if subview.superview().as_ref() == Some(self) {
            self.edit_subviews(|subviews| {
                remove(subviews, subview);
                subviews.insert(index.min(subviews.len()), subview.clone());
            });
            subview.mark_for_compose(Needs::REPAINT);
            return Ok(());
        }
        // Leaving a superview runs handlers, which may change either tree.
        loop {
            if self.is_descendant_of(subview) {
                return Err(HierarchyError::Cycle);
            }
            if self.ancestry().count() + subview.height() > MAX_DEPTH {
                return Err(HierarchyError::TooDeep);
            }
            if subview.superview().is_some() {
                subview.remove_from_superview();
            } else if subview.0.placement.get().is_some() {
                // A superview that was dropped has left its rule behind.
                subview.0.placement.clear();
            } else {
                break;
            }
        }
        self.edit_subviews(|subviews| subviews.insert(index.min(subviews.len()), subview.clone()));
        subview.0.superview.replace(self.downgrade());
        subview.set_context(self.context().as_ref());
        subview.inherit_theme();
        subview.mark_for_commit();
        subview.update_presence();
        Ok(())
    }

    /// Removes this view from its superview. This cancels any press or gesture inside the view, and takes the focus
    /// away from it.
    pub fn remove_from_superview(&self) {
        let Some(superview) = self.0.superview.replace(WeakView::default()).upgrade() else { return };
        superview.edit_subviews(|subviews| remove(subviews, self));
        superview.mark_for_compose(Needs::empty());
        self.0.placement.clear();
        let corners = superview.ancestry().filter_map(|view| Some(view.0.shown.get()?.frame.origin()));
        self.leave_window_from(corners.fold(Offset::ZERO, |sum, corner| sum + corner));
    }

    /// Takes a window's root view out of the window.
    pub(crate) fn leave_window(&self) {
        self.leave_window_from(Offset::ZERO);
    }

    fn leave_window_from(&self, superview_origin: Offset) {
        let Some(context) = self.context() else { return };
        self.set_context(None);
        // In the middle of composing a frame, it is not known where the view's old pixels will be moved to.
        let is_lost = context.is_composing.get();
        self.withdraw(superview_origin, &mut |ink| {
            context.stale.borrow_mut().add(if is_lost { ANYWHERE } else { ink })
        });
        self.update_presence();
        self.finish_animators();
        if let Some(input) = context.input.get().and_then(Weak::upgrade) {
            input.release(self);
        }
    }

    /// Makes this view a window's root, or brings the root's tree up to date with the window's scale factor.
    pub(crate) fn enter_window(&self, context: &Rc<WindowContext>) {
        self.set_context(Some(context));
        self.update_presence();
    }

    fn set_context(&self, context: Option<&Rc<WindowContext>>) {
        let old = self.0.context.replace(context.cloned());
        match context {
            Some(context) => {
                self.adopt_scale(context.scale.get());
                self.0.needs.set(self.0.needs.get() | Needs::DISPLAY | Needs::COMPOSE | Needs::LAYOUT_BELOW);
                if !self.0.frame_callbacks.borrow().is_empty() {
                    context.animate(self);
                }
            }
            None if old.is_none() => return,
            None => {}
        }
        self.shared_subviews().iter().for_each(|subview| subview.set_context(context));
    }

    /// Makes the next commit visit this view, even if flags that it gathered while out of sight would stop the marking.
    pub(crate) fn mark_for_commit(&self) {
        self.mark(Needs::LAYOUT_BELOW, Needs::LAYOUT_BELOW);
        if self.has(Needs::MEASURE | Needs::MEASURE_BELOW) {
            self.mark(Needs::empty(), Needs::MEASURE_BELOW);
        }
        self.mark_for_compose(Needs::empty());
    }

    fn edit_subviews(&self, edit: impl FnOnce(&mut Vec<View>)) {
        edit(Rc::make_mut(&mut self.0.subviews.borrow_mut()));
        self.set_needs_layout();
        self.invalidate_size();
    }

    fn height(&self) -> usize {
        1 + self.shared_subviews().iter().map(View::height).max().unwrap_or(0)
    }
}

/// Searches from both ends, so that emptying a view in either order needs no long searches.
fn remove(subviews: &mut Vec<View>, view: &View) {
    let mut inwards = (0..subviews.len()).flat_map(|index| [subviews.len() - 1 - index, index]);
    if let Some(index) = inwards.find(|&index| subviews[index] == *view) {
        subviews.remove(index);
    }
}

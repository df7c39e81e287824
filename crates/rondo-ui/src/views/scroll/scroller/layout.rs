//! A scroller's part in its view's layout, and what the view is to the keyboard and to screen readers.

use std::rc::Rc;

use accesskit::{Action, Role};

use super::scrollbar::Scrollbar;
use super::state::{Scroller, ScrollerLink};
use crate::accessibility::Description;
use crate::geometry::{Axis, Point, Rect, Size};
use crate::scroll_physics::ScrollExtent;
use crate::tree::{FocusPolicy, View};
use crate::views::scroll::options::ScrollAxes;

impl Scroller {
    #[track_caller]
    pub(in crate::views::scroll) fn attach(&self, view: &View, axes: ScrollAxes) {
        assert!(self.view().is_none(), "a scroller serves only one view");
        self.view.replace(view.downgrade());
        self.bars.take();
        view.add_interaction(Rc::new(ScrollerLink(self.this.clone())));
        axes.each().iter().for_each(|&axis| self.add_bar(axis));
    }

    /// Adds the scrollbar of `axis` in front of the view's subviews, unless it is there.
    pub(crate) fn add_bar(&self, axis: Axis) {
        let Some(view) = self.view().filter(|_| self.bars.borrow().iter().all(|(other, _)| *other != axis)) else {
            return;
        };
        let this = self.this.clone();
        let bar = Scrollbar::view(axis, move |action| _ = this.upgrade().map(|this| this.bar_action(axis, action)));
        view.add_subview(&bar);
        self.bars.borrow_mut().push((axis, bar));
    }

    pub(crate) fn bar_count(&self) -> usize {
        self.bars.borrow().len()
    }

    /// Lays out content of `size` within the view's bounds. Call this from
    /// [`Behavior::layout`](crate::Behavior::layout).
    ///
    /// `place` is given the position of the content's top left corner in the view, on whole device pixels. It should
    /// move the subviews there, or ask for drawing. The scroller then places the scrollbars and calls the
    /// [`on_scroll`](crate::Scrollable::on_scroll) handler. A focused view that no longer [takes
    /// keys](Self::focus_policy) gives up the focus.
    ///
    /// In a list's cell that is waiting to be filled again, this does nothing, and the view is laid out again later.
    pub fn lay_out(&self, size: Size, place: impl FnOnce(Point)) {
        let Some(view) = self.view().filter(View::ready_for_layout) else { return };
        let (size, viewport) = (size.clamped(), view.bounds().size());
        for (axis, length, viewport) in
            [(Axis::Horizontal, size.width, viewport.width), (Axis::Vertical, size.height, viewport.height)]
        {
            let scrolls = self.bars.borrow().iter().any(|(other, _)| *other == axis);
            let extent = ScrollExtent::new(0.0, if scrolls { length } else { 0.0 }, viewport);
            self.update_physics(axis, |state| state.set_extent(extent));
        }
        self.apply_request();
        let offset = Point::new(view.scale().align(self.offset().x), view.scale().align(self.offset().y));
        view.note_scroll(self.placed.replace(offset) - offset);
        place(Point::ZERO - offset);
        self.finish_layout(&view, view.bounds());
    }

    /// The scrollbars go along the edges of `viewport`.
    pub(crate) fn finish_layout(&self, view: &View, viewport: Rect) {
        for (axis, bar) in self.bars.borrow().clone() {
            Scrollbar::update(&bar, viewport, self.physics(axis).extent(), self.physics(axis).position());
        }
        // With the focus, it would keep the keys from the view that stands in for the keyboard.
        let takes_keys = view.focus_policy() != FocusPolicy::Never;
        if self.took_keys.replace(takes_keys) && !takes_keys && view.has_focus() {
            view.resign_focus();
        }
        let offset = self.offset();
        if self.reported.replace(offset) != offset
            && let Some(on_move) = self.on_move.get()
        {
            on_move(offset);
        }
    }

    /// Returns a policy that takes the focus only while there is something to scroll. Call this from
    /// [`Behavior::focus_policy`](crate::Behavior::focus_policy).
    pub fn focus_policy(&self) -> FocusPolicy {
        let scrolls = self.bars.borrow().iter().any(|(_, bar)| !bar.is_hidden());
        if scrolls { FocusPolicy::ByDefault } else { FocusPolicy::Never }
    }

    /// Returns a description with `role` and the scroll actions. Call this from
    /// [`Behavior::describe`](crate::Behavior::describe).
    pub fn describe(&self, role: Role) -> Description {
        let mut description = Description::new(role);
        description.set_clips_children();
        description.add_action(Action::ScrollUp);
        description.add_action(Action::ScrollDown);
        description
    }
}

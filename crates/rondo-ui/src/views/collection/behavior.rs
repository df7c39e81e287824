//! The entry points through which the view tree lays a list out, sends it events and describes it.

use super::geometry::Geometry;
use super::pass::LayoutPass;
use super::rows::SelectionMode;
use super::state::Collection;
use crate::accessibility::Description;
use crate::event::{EditAction, Event, Response};
use crate::geometry::{Point, Rect};
use crate::tree::{Behavior, FocusPolicy, View};

impl Behavior for Collection {
    fn layout(&self, view: &View) {
        if view.ready_for_layout() {
            self.animate(view, || LayoutPass::run(self, view));
            self.show_selection(view);
        }
    }

    fn capture_event(&self, view: &View, event: &Event) -> Response {
        self.capture(view, event)
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        self.handle(view, event)
    }

    fn can_perform(&self, view: &View, action: EditAction) -> bool {
        action == EditAction::SelectAll && self.can_select_all(view)
    }

    fn can_scroll(&self, direction: Point) -> bool {
        self.scroller.can_scroll(direction)
    }

    fn scroll_to_show(&self, view: &View, rect: Rect) {
        self.show_cell_at(view, rect);
    }

    fn theme_changed(&self, view: &View) {
        // New colours must not turn known heights into estimates, which would move the scrollbar.
        if !self.theme.replace(view.theme()).measures_like(&view.theme()) {
            self.version.update(|version| version + 1);
            self.change_geometry(Geometry::forget);
        }
    }

    fn update_subview(&self, _: &View, subview: &View) {
        self.update_cell(subview);
    }

    fn prepare_for_reuse(&self, view: &View) {
        self.version.update(|version| version + 1);
        self.reset(self.count());
        self.lookahead.forget_ends();
        self.scroller.forget_item();
        view.set_needs_layout();
    }

    fn describe(&self, _: &View) -> Option<Description> {
        Some(self.describe_list())
    }

    fn describe_subview(&self, subview: &View) -> Option<Description> {
        self.describe_cell(subview)
    }

    fn sort_for_reading(&self, subviews: &mut [View]) {
        self.sort_by_place(subviews);
    }

    fn focus_policy(&self) -> FocusPolicy {
        self.key_policy()
    }

    /// The colour of a selected row already tells whether the list has the focus.
    fn wants_focus_ring(&self) -> bool {
        self.selection_mode.get() == SelectionMode::None || self.selected.borrow_mut().rows().is_empty()
    }

    fn type_name(&self) -> &'static str {
        "CollectionView"
    }
}

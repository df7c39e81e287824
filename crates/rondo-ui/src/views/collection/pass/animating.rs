//! Joins a list's layout to the motions of its edits.

use crate::tree::View;
use crate::views::collection::state::Collection;

impl Collection {
    pub(crate) fn animate(&self, view: &View, lay_out: impl FnOnce()) {
        let cells =
            || self.headers.get().iter().map(|it| &**it).chain([&self.cells]).flat_map(|it| it.seen()).collect();
        // A reload does not know which items have gone until it has asked for their keys.
        if self.follow_keys().is_err() {
            return;
        }
        let (was_at, was_moving) = (self.placed_at.get(), self.physics().is_moving());
        self.edit_animator.before_layout(view, cells);
        lay_out();
        if self.laid_out.get() == self.version.get() {
            let scrolled = self.oriented_point(was_at - self.placed_at.get());
            self.edit_animator.after_layout(view, cells, scrolled, was_moving || view.is_tracking());
        }
    }
}

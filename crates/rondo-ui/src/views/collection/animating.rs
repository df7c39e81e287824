//! Joins a list's layout to the motions of its edits.

use super::collection_view::CollectionView;
use super::state::Collection;
use crate::tree::View;
use crate::views::scroll::Animation;

impl<C: AsRef<View> + 'static> CollectionView<C> {
    /// Says how the edits and reloads that follow are shown. With [`Animation::Animated`], items glide to their new
    /// places in a quarter of a second, new ones fade in, and those that have gone fade out. Nothing is animated where the
    /// theme reduces motion, or by [`set_rows`](Self::set_rows).
    ///
    /// The rows and the selection change at once all the same, and a press goes to the item that is seen under it.
    pub fn set_edit_animation(&self, animation: Animation) {
        self.state.motions.set_animation(animation);
    }
}

impl Collection {
    pub(super) fn animate(&self, view: &View, lay_out: impl FnOnce()) {
        let cells =
            || self.headers.get().iter().map(|it| &**it).chain([&self.cells]).flat_map(|it| it.seen()).collect();
        // A reload does not know which items have gone until it has asked for their keys.
        if self.follow_keys().is_err() {
            return;
        }
        let (was_at, was_moving) = (self.placed_at.get(), self.axis().is_moving());
        self.motions.before_layout(view, cells);
        lay_out();
        if self.laid_out.get() == self.version.get() {
            let scrolled = self.turned_point(was_at - self.placed_at.get());
            self.motions.after_layout(view, cells, scrolled, was_moving || view.is_tracking());
        }
    }
}

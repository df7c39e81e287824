//! An animation as its users see it.

use std::fmt;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::time::Instant;

use rondo_loop::RunLoop;

use super::animator::{Animator, Player};
use super::playhead::Playhead;
use crate::bitmap::Bitmap;
use crate::source::ImageRequest;

/// An animated picture, from [`ImageLoader::animate`](crate::ImageLoader::animate). Dropping it ends it.
///
/// While it is paused or finished it has no timer, no worker and no open file. No method calls its callback.
#[must_use = "dropping an animation ends it"]
pub struct ImageAnimation {
    animator: Weak<Animator>,
    player: Rc<Player>,
}

impl ImageAnimation {
    pub(crate) fn new(
        animator: &Rc<Animator>,
        request: ImageRequest,
        still: Arc<Bitmap>,
        on_frame: Box<dyn Fn(Arc<Bitmap>)>,
    ) -> Self {
        Self { animator: Rc::downgrade(animator), player: Player::new(Playhead::new(request, still), on_frame) }
    }

    /// Goes on from where it was paused. One that has finished has to be [rewound](Self::rewind).
    pub fn play(&self) {
        self.change(Playhead::play);
    }

    /// Stays at the present frame.
    pub fn pause(&self) {
        self.change(Playhead::pause);
    }

    /// Goes back to the still picture, with all its plays ahead. Unless it is paused, it plays from there.
    pub fn rewind(&self) {
        self.change(|playhead, now| {
            playhead.rewind(now);
            true
        });
    }

    /// Follows the picture to another request, for which the loader gave `still`. At another size it keeps its place,
    /// and its old frame until the new one is decoded. With another source, or other content, it is rewound.
    pub fn set_picture(&self, request: &ImageRequest, still: &Arc<Bitmap>) {
        self.change(|playhead, now| playhead.set_picture(request, still, now));
    }

    /// What is to be shown now.
    pub fn frame(&self) -> Arc<Bitmap> {
        self.player.playhead.borrow().picture().clone()
    }

    /// The number of that frame, from 0.
    pub fn frame_index(&self) -> usize {
        self.player.playhead.borrow().index()
    }

    /// Whether it is neither paused nor finished, and its loader lets it move.
    pub fn is_playing(&self) -> bool {
        self.animator.upgrade().is_some_and(|animator| animator.is_playing(&self.player))
    }

    /// Whether it has played as often as its file asks, or cannot go on.
    pub fn is_finished(&self) -> bool {
        self.player.playhead.borrow().is_finished()
    }

    fn change(&self, change: impl FnOnce(&mut Playhead, Instant) -> bool) {
        let has_changed = change(&mut self.player.playhead.borrow_mut(), RunLoop::current().now());
        if let Some(animator) = self.animator.upgrade().filter(|_| has_changed) {
            animator.reconsider(&self.player);
        }
    }
}

impl Drop for ImageAnimation {
    fn drop(&mut self) {
        if let Some(animator) = self.animator.upgrade() {
            animator.remove(&self.player);
        }
    }
}

impl fmt::Debug for ImageAnimation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ImageAnimation")
            .field("frame_index", &self.frame_index())
            .field("is_playing", &self.is_playing())
            .finish_non_exhaustive()
    }
}

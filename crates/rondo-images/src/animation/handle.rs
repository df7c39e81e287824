//! The public handle of an animation.

use std::fmt;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::time::Instant;

use rondo_loop::RunLoop;

use super::animator::{Animator, Player};
use super::playhead::Playhead;
use crate::bitmap::Bitmap;
use crate::source::ImageRequest;

/// The handle of an animated picture, which [`ImageLoader::animate`](crate::ImageLoader::animate) returns. Dropping it
/// ends the animation.
///
/// While the animation is paused or finished, it has no timer, no worker and no open file. None of these methods calls
/// the frame callback before it returns.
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

    /// Starts the animation, or resumes it after a pause. An animation that has finished has to be
    /// [rewound](Self::rewind) first.
    pub fn play(&self) {
        self.change(Playhead::play);
    }

    /// Stops the animation at its present frame.
    pub fn pause(&self) {
        self.change(Playhead::pause);
    }

    /// Goes back to the still picture and resets the count of plays. Unless the animation is paused, it plays from
    /// there.
    pub fn rewind(&self) {
        self.change(|playhead, now| {
            playhead.rewind(now);
            true
        });
    }

    /// Switches the animation to another request, for which the loader gave `still`.
    ///
    /// If only the size differs, the animation keeps its position, and shows its old frame until the new one is
    /// decoded. If the source or its content differs, the animation is rewound.
    pub fn set_picture(&self, request: &ImageRequest, still: &Arc<Bitmap>) {
        self.change(|playhead, now| playhead.set_picture(request, still, now));
    }

    /// Returns the picture to show now.
    pub fn frame(&self) -> Arc<Bitmap> {
        self.player.playhead.borrow().picture().clone()
    }

    /// Returns the number of the present frame, counted from 0.
    pub fn frame_index(&self) -> usize {
        self.player.playhead.borrow().index()
    }

    /// Returns whether the animation is neither paused nor finished, and the loader's policy is not
    /// [`Never`](crate::AnimationPolicy::Never).
    pub fn is_playing(&self) -> bool {
        self.animator.upgrade().is_some_and(|animator| animator.is_playing(&self.player))
    }

    /// Returns whether the animation has played as often as its file asks, or has stopped because of an error.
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

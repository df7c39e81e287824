//! Plays an image view's animation while the view can be seen and the app has not paused it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use rondo_images::{Bitmap, ImageAnimation, ImageLoader, ImageRequest};
use rondo_loop::RunLoop;

use crate::tree::{View, Visibility};

/// A view whose new frames have not been drawn for this long counts as hidden. Wayland reports a hidden window in no
/// other way.
const LONGEST_UNDRAWN: Duration = Duration::from_millis(250);

/// The first picture of what may be an animation. The reference is weak, so that the view alone decides whether the
/// picture stays in memory.
#[derive(Clone)]
struct Still {
    loader: ImageLoader,
    request: ImageRequest,
    bitmap: Weak<Bitmap>,
}

#[derive(Default)]
pub(super) struct Playback {
    pub(super) is_off: Cell<bool>,
    pub(super) is_paused: Cell<bool>,
    still: RefCell<Option<Still>>,
    animation: RefCell<Option<ImageAnimation>>,
    undrawn_since: Cell<Option<Instant>>,
}

impl Playback {
    /// Takes the picture that the view shows from now on.
    pub(super) fn set_still(
        self: &Rc<Self>,
        view: &View,
        loader: ImageLoader,
        request: ImageRequest,
        bitmap: &Arc<Bitmap>,
    ) {
        if self.is_seen(view) {
            self.with_animation(|animation| animation.set_picture(&request, bitmap));
        } else {
            // Following it to another size would decode frames.
            self.release(view);
        }
        drop(self.still.replace(Some(Still { loader, request, bitmap: Arc::downgrade(bitmap) })));
        self.update(view);
    }

    pub(super) fn forget(&self, view: &View) {
        drop(self.still.take());
        self.release(view);
    }

    /// Frees the frames and the decoder. If the animation plays again, it starts at its first frame.
    pub(super) fn release(&self, view: &View) {
        self.undrawn_since.set(None);
        if self.animation.take().is_some() {
            view.set_needs_display();
        }
    }

    /// Starts, pauses or ends the animation to match the view's settings, theme and visibility.
    pub(super) fn update(self: &Rc<Self>, view: &View) {
        if self.still.borrow().is_none() {
            return;
        }
        if self.is_off.get() || view.theme().reduces_motion() {
            return self.release(view);
        }
        let plays = !self.is_paused.get() && self.is_seen(view);
        if plays && self.animation.borrow().is_none() {
            self.animation.replace(self.begin(view));
        }
        self.with_animation(if plays { ImageAnimation::play } else { ImageAnimation::pause });
    }

    pub(super) fn is_animated(&self) -> bool {
        let still = self.still.borrow();
        still.as_ref().is_some_and(|still| still.bitmap.upgrade().is_none_or(|bitmap| bitmap.may_be_animated()))
    }

    /// Returns `None` if no animation has been started.
    pub(super) fn with_animation<R>(&self, act: impl FnOnce(&ImageAnimation) -> R) -> Option<R> {
        self.animation.borrow().as_ref().map(act)
    }

    pub(super) fn note_drawn(self: &Rc<Self>, view: &View) {
        if self.undrawn_since.take().is_some() {
            self.update(view);
        }
    }

    fn begin(self: &Rc<Self>, view: &View) -> Option<ImageAnimation> {
        let Still { loader, request, bitmap } = self.still.borrow().clone()?;
        let (this, view) = (Rc::downgrade(self), view.downgrade());
        Some(loader.animate(request, bitmap.upgrade().filter(|bitmap| bitmap.may_be_animated())?, move |_| {
            if let Some((this, view)) = this.upgrade().zip(view.upgrade()) {
                view.set_needs_display();
                this.undrawn_since.update(|since| since.or(Some(RunLoop::current().now())));
                this.update(&view);
            }
        }))
    }

    fn is_seen(&self, view: &View) -> bool {
        let is_drawn = |since| RunLoop::current().now() < since + LONGEST_UNDRAWN;
        view.visibility() == Visibility::OnScreen
            && !view.is_window_hidden()
            && self.undrawn_since.get().is_none_or(is_drawn)
    }
}

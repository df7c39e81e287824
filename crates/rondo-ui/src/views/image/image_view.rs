//! The image view's methods.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use accesskit::Role;
use rondo_images::{Bitmap, ContentMode, ImageAnimation, ImageError, ImageLoader, ImageProgress, ImageSource};

use super::loading::{ImageState, State, changed};
use crate::accessibility::Description;
use crate::color::Color;
use crate::geometry::Size;
use crate::image_loaders;
use crate::paint::Canvas;
use crate::tree::{Behavior, Refill, View, Visibility};
use crate::view_handle::view_handle;

/// Shows a picture that an [`ImageLoader`] decodes on a worker, at the view's size in device pixels.
///
/// A cached picture shows in the first frame. Views on screen load before those near it, and a view that is hidden,
/// removed or given another source drops its load, so a recycled cell never shows another row's picture. A view
/// that is hidden or far from the screen leaves its picture to the cache.
///
/// An animated picture plays while it is on screen, unless motion is [reduced](crate::Theme::reduces_motion).
#[derive(Clone)]
pub struct ImageView {
    view: View,
    state: Rc<State>,
}

view_handle!(ImageView, view: View, state);

impl ImageView {
    /// A view with no picture, which will fill itself with the one it gets.
    pub fn new() -> Self {
        let state = Rc::<State>::default();
        Self { view: View::with_behavior(state.clone()), state }
    }

    /// Shows the picture from `source`, such as a path, in place of the present one. Loading starts at the next commit.
    ///
    /// Given the source that it already shows, the view keeps its picture while it checks whether the file has changed.
    pub fn load(&self, source: impl Into<ImageSource>) {
        let source = Some(source.into());
        let is_same = *self.state.source.borrow() == source;
        if is_same && self.refill() == Some(Refill::Moved) {
            return;
        }
        if is_same && !matches!(self.state(), ImageState::Failed(_)) {
            return self.state.look_again(self);
        }
        self.state.replace(self, source, ImageState::Loading);
    }

    /// Brings a picture into the cache as this view would ask for it, so that a later [`load`](Self::load) shows it in
    /// the first frame. It starts at the next commit at which the view has a size, and waits for all other loads.
    ///
    /// The view keeps its latest 16 prefetches going for as long as it lives. Errors go unreported.
    pub fn prefetch(&self, source: impl Into<ImageSource>) {
        self.state.prefetches.add(source.into());
        self.set_needs_layout();
        // A hidden view is not laid out.
        if self.visibility() == Visibility::Absent {
            self.state.start_prefetches(self);
        }
    }

    /// Loads through `loader` instead of the thread's [shared one](ImageLoader::current). A source that the view has is
    /// loaded anew.
    pub fn set_loader(&self, loader: &ImageLoader) {
        let (loader, source) = (image_loaders::enlist(loader), self.state.source.borrow().clone());
        if self.state.given_loader.borrow().as_ref() == Some(&loader) {
            return;
        }
        // The load under way is the old loader's to end.
        source.iter().for_each(|_| self.clear());
        drop(self.state.given_loader.replace(Some(loader)));
        source.into_iter().for_each(|source| self.load(source));
    }

    /// Shows a picture that is already in memory.
    pub fn set_image(&self, image: Arc<Bitmap>) {
        self.state.replace(self, None, ImageState::Ready(image));
    }

    /// Shows the placeholder, and drops any load.
    pub fn clear(&self) {
        self.state.replace(self, None, ImageState::Empty);
    }

    /// What the view has to show. Of an animation, that is the still picture, whichever frame is on screen.
    pub fn state(&self) -> ImageState {
        let parked = self.state.parked.borrow().as_ref().and_then(|(bitmap, _)| bitmap.upgrade());
        parked.map_or_else(|| self.state.shown.borrow().clone(), ImageState::Ready)
    }

    /// How far the load under way is, if its source tells, as a URL does. The placeholder shows this as a thin bar.
    pub fn progress(&self) -> Option<ImageProgress> {
        self.state.progress.get()
    }

    /// Sets whether the picture fills the view, cropped, which is the default, or fits inside it. Either may enlarge it.
    pub fn set_content_mode(&self, mode: ContentMode) {
        self.state.mode.set(mode);
        self.set_needs_layout();
        self.set_needs_display();
    }

    /// Lets the picture decide the view's [preferred size](View::size_that_fits): it is loaded to fit within `limit`,
    /// whatever the frame. Until it is there, the view asks for the full width and half the height.
    pub fn set_size_limit(&self, limit: Size) {
        self.state.size_limit.set(Some(limit.clamped()));
        changed(self);
        self.set_needs_layout();
    }

    /// Sets the colour that stands for a picture that is not there. The default is [`Color::PLACEHOLDER`], and
    /// [`Color::SECONDARY_BACKGROUND`] behind the broken-image mark.
    pub fn set_placeholder(&self, color: Color) {
        self.state.placeholder.set(Some(color));
        self.set_needs_display();
    }

    /// Shows `preview`, such as a thumbnail, instead of the placeholder until the source being loaded is ready. Call it
    /// after [`load`](Self::load), which forgets it.
    pub fn set_preview(&self, preview: Arc<Bitmap>) {
        self.state.preview.replace(Some(preview));
        self.set_needs_display();
    }

    /// Fades in a picture that arrives while the view is on screen. The default is zero, and cache hits never fade.
    pub fn set_fade_in(&self, duration: Duration) {
        self.state.fade_in.set(duration);
    }

    /// Sets whether animated pictures play, which they do by default. If not, the view shows their still picture.
    pub fn set_animates(&self, animates: bool) {
        self.state.playback.is_off.set(!animates);
        self.state.playback.update(self);
    }

    /// Holds the animation at its present frame, and any that is loaded later at its first, until [`play`](Self::play).
    /// In a list's cell, the pause ends when the item leaves.
    pub fn pause(&self) {
        self.state.playback.is_paused.set(true);
        self.state.playback.update(self);
    }

    /// Ends a [pause](Self::pause). An animation that has played as often as its file asks begins again.
    pub fn play(&self) {
        let playback = &self.state.playback;
        playback.is_paused.set(false);
        if playback.ask(ImageAnimation::is_finished) == Some(true) {
            playback.ask(ImageAnimation::rewind);
            self.set_needs_display();
        }
        playback.update(self);
    }

    /// Whether the view has been [paused](Self::pause).
    pub fn is_paused(&self) -> bool {
        self.state.playback.is_paused.get()
    }

    /// Whether the picture that has been loaded has other frames, playing or not.
    pub fn is_animated(&self) -> bool {
        self.state.playback.is_animated()
    }

    /// Whether an animation is under way now. It is not while it cannot be seen, nor once it has finished.
    pub fn is_playing(&self) -> bool {
        self.state.playback.ask(ImageAnimation::is_playing) == Some(true)
    }

    /// The number of the animation's frame that the view shows, from 0.
    pub fn frame_index(&self) -> usize {
        self.state.playback.ask(ImageAnimation::frame_index).unwrap_or(0)
    }

    /// Calls `handler` from the loop, in the common modes, with the picture or the error that a load has ended in,
    /// unless the view has been given another source by then. After an error the view keeps any picture that it had.
    /// It may start a nested run.
    pub fn on_load(&self, handler: impl Fn(Result<Arc<Bitmap>, ImageError>) + 'static) {
        self.state.on_load.set(Rc::new(handler));
    }
}

impl Default for ImageView {
    fn default() -> Self {
        Self::new()
    }
}

impl Behavior for State {
    fn layout(&self, view: &View) {
        self.update(view);
        self.start_prefetches(view);
    }

    fn size_that_fits(&self, view: &View, max_width: Option<f64>) -> Size {
        if self.size_limit.get().is_some() {
            self.look_in_cache(view);
        }
        let size = match (self.picture_size(), self.size_limit.get()) {
            // A picture that is decoded for the frame cannot also decide it.
            (_, None) if self.source.borrow().is_some() => Size::ZERO,
            (Some(size), limit) => {
                // A magnified view holds more pixels, and takes no more room for that.
                let (size, scale) = (view.scale().logical_size(size), view.scale());
                let limit = limit.map_or(size, |limit| scale.logical_size(scale.snap_size(limit)));
                let fit = (limit.width / size.width).min(limit.height / size.height).min(1.0);
                Size::new(size.width * fit, size.height * fit)
            }
            (None, limit) => limit.map_or(Size::ZERO, |limit| Size::new(limit.width, limit.height / 2.0)),
        };
        let shrink = max_width.map_or(1.0, |width| (width / size.width).min(1.0));
        Size::new(size.width * shrink, size.height * shrink)
    }

    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        self.paint(canvas);
        self.playback.note_drawn(view);
    }

    fn visibility_changed(&self, view: &View, visibility: Visibility) {
        self.follow_visibility(view, visibility);
        self.playback.update(view);
    }

    fn window_visibility_changed(&self, view: &View) {
        self.playback.update(view);
    }

    fn theme_changed(&self, view: &View) {
        self.playback.update(view);
    }

    fn nearness_changed(&self, view: &View) {
        view.set_needs_layout();
    }

    fn prepare_for_reuse(&self, view: &View) {
        self.playback.is_paused.set(false);
        self.forget_item(view);
    }

    fn describe(&self, _: &View) -> Option<Description> {
        Some(Description::new(Role::Image))
    }

    fn type_name(&self) -> &'static str {
        "ImageView"
    }
}

//! The image view's methods.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use accesskit::Role;
use rondo_images::{Bitmap, ContentMode, ImageAnimation, ImageError, ImageLoader, ImageProgress, ImageSource};

use super::content::ImageState;
use super::loading::{State, content_changed};
use crate::accessibility::Description;
use crate::color::Color;
use crate::geometry::Size;
use crate::paint::Canvas;
use crate::tree::{Behavior, Refill, View, Visibility};
use crate::view_handle::view_handle;

/// A view that loads a picture in the background and shows it.
///
/// ```
/// # use rondo_ui::*; use std::path::Path; fn demo() {
/// let image = ImageView::new();
/// image.set_content_mode(ContentMode::Fit);
/// image.load(Path::new("photo.jpg"));
/// # }
/// ```
///
/// An [`ImageLoader`] decodes the picture on a worker thread, at the view's size in device pixels. A picture that is
/// already in the loader's cache shows in the first frame.
///
/// Views on screen load before views near the screen. A view that is hidden, removed or given another source cancels
/// its load, so a reused list cell never shows another row's picture. A view that is hidden or far from the screen also
/// lets go of its picture, which stays in memory only while the cache has room for it.
///
/// An animated picture plays while it is on screen, unless the theme [reduces motion](crate::Theme::reduces_motion).
/// For a picture that the user zooms and pans, use a [`PictureView`](crate::PictureView).
#[derive(Clone)]
pub struct ImageView {
    view: View,
    state: Rc<State>,
}

view_handle!(ImageView, view: View, state);

impl ImageView {
    /// Creates a view with no picture, in the mode [`ContentMode::Fill`].
    pub fn new() -> Self {
        let state = Rc::<State>::default();
        Self { view: View::with_behavior(state.clone()), state }
    }

    /// Shows the picture from `source`, such as a path, in place of the present one. Loading starts when the window
    /// next lays out its views.
    ///
    /// If the view already has this source, it keeps its picture and checks whether the file has changed. If the last
    /// load failed, it tries again.
    pub fn load(&self, source: impl Into<ImageSource>) {
        let source = Some(source.into());
        let is_same = *self.state.source.borrow() == source;
        if is_same && self.refill() == Some(Refill::Moved) {
            return;
        }
        if is_same && !matches!(self.state(), ImageState::Failed(_)) {
            return self.state.recheck(self);
        }
        self.state.set_source(self, source, ImageState::Loading);
    }

    /// Loads a picture into the cache at this view's size, so that a later [`load`](Self::load) shows it in the first
    /// frame.
    ///
    /// The prefetch starts once the view is in a window and has a size, and has the lowest priority. The view keeps its
    /// latest 16 prefetches going until it is dropped. Errors are not reported.
    pub fn prefetch(&self, source: impl Into<ImageSource>) {
        self.state.prefetches.add(source.into());
        self.set_needs_layout();
        // A hidden view is not laid out.
        if self.visibility() == Visibility::Absent {
            self.state.start_prefetches(self);
        }
    }

    /// Makes the view load through `loader` instead of the thread's [shared loader](ImageLoader::current). If the view
    /// has a source, the new loader loads it again.
    pub fn set_loader(&self, loader: &ImageLoader) {
        if self.state.loader.get() == *loader {
            return;
        }
        let source = self.state.source.borrow().clone();
        if source.is_some() {
            // The old loader has to end the load that is under way.
            self.clear();
        }
        self.state.loader.set(loader);
        source.into_iter().for_each(|source| self.load(source));
    }

    /// Shows a bitmap that is already in memory, and cancels any load.
    pub fn set_image(&self, image: Arc<Bitmap>) {
        self.state.set_source(self, None, ImageState::Ready(image));
    }

    /// Removes the picture and cancels any load. The view then shows its placeholder colour.
    pub fn clear(&self) {
        self.state.set_source(self, None, ImageState::Empty);
    }

    /// Returns what the view is showing. For an animation this is the still picture, whichever frame is on screen.
    pub fn state(&self) -> ImageState {
        self.state.content.state()
    }

    /// Returns how much of the picture has arrived, if its source reports that, as a download does. The view also draws
    /// this as a thin bar.
    pub fn progress(&self) -> Option<ImageProgress> {
        self.state.progress.get()
    }

    /// Sets whether the picture is cropped to fill the view, which is the default, or fits inside it. Both modes
    /// enlarge a picture that is smaller than the view.
    pub fn set_content_mode(&self, mode: ContentMode) {
        self.state.mode.set(mode);
        self.set_needs_layout();
        self.set_needs_display();
    }

    /// Lets the picture decide the view's [preferred size](View::size_that_fits), up to `limit`. Use this for a picture
    /// in a message or a feed.
    ///
    /// The picture is then loaded to fit within `limit`, whatever the view's frame. Until it arrives, the view asks for
    /// the limit's full width and half its height.
    pub fn set_size_limit(&self, limit: Size) {
        self.state.size_limit.set(Some(limit.clamped()));
        content_changed(self);
        self.set_needs_layout();
    }

    /// Sets the colour that the view shows while it has no picture. The default is [`Color::PLACEHOLDER`], and
    /// [`Color::SECONDARY_BACKGROUND`] behind the broken-image mark.
    pub fn set_placeholder(&self, color: Color) {
        self.state.placeholder.set(Some(color));
        self.set_needs_display();
    }

    /// Shows `preview`, such as a thumbnail, until the picture has loaded. Call this after [`load`](Self::load),
    /// because loading a new source removes the preview.
    pub fn set_preview(&self, preview: Arc<Bitmap>) {
        self.state.content.preview.replace(Some(preview));
        self.set_needs_display();
    }

    /// Sets how long a picture takes to fade in when it arrives while the view is on screen. The default is zero. A
    /// picture from the cache never fades in.
    pub fn set_fade_in(&self, duration: Duration) {
        self.state.fade_in.set(duration);
    }

    /// Sets whether animated pictures play, which they do by default. With `false`, the view shows only their still
    /// picture.
    pub fn set_animates(&self, animates: bool) {
        self.state.playback.is_off.set(!animates);
        self.state.playback.update(self);
    }

    /// Stops the animation at its present frame until [`play`](Self::play) is called. A picture that is loaded
    /// meanwhile waits at its first frame. In a list's cell, the pause ends when the cell is given another item.
    pub fn pause(&self) {
        self.state.playback.is_paused.set(true);
        self.state.playback.update(self);
    }

    /// Resumes the animation after a [`pause`](Self::pause). An animation that has finished starts again.
    pub fn play(&self) {
        let playback = &self.state.playback;
        playback.is_paused.set(false);
        if playback.with_animation(ImageAnimation::is_finished) == Some(true) {
            playback.with_animation(ImageAnimation::rewind);
            self.set_needs_display();
        }
        playback.update(self);
    }

    /// Returns whether [`pause`](Self::pause) is in force.
    pub fn is_paused(&self) -> bool {
        self.state.playback.is_paused.get()
    }

    /// Returns whether the loaded picture is an animation, whether or not it is playing.
    pub fn is_animated(&self) -> bool {
        self.state.playback.is_animated()
    }

    /// Returns whether an animation is playing now. This is `false` while the view cannot be seen, and after the last
    /// play.
    pub fn is_playing(&self) -> bool {
        self.state.playback.with_animation(ImageAnimation::is_playing) == Some(true)
    }

    /// Returns the number of the animation's frame that the view shows, counted from 0.
    pub fn frame_index(&self) -> usize {
        self.state.playback.with_animation(ImageAnimation::frame_index).unwrap_or(0)
    }

    /// Calls `handler` with the picture or the error each time a load ends. That includes a picture from the cache, and
    /// a sharper one after a resize.
    ///
    /// The handler runs on this thread's loop, in the common modes, and may start a nested run. It is not called if the
    /// view has been given another source by then. After an error, the view keeps any picture that it had.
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
        let size = match (self.content.picture_size(), self.size_limit.get()) {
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

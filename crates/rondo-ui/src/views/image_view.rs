//! A view that loads and shows a picture.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use accesskit::Role;
use rondo_loop::autorelease;

use super::handle::view_handle;
use crate::accessibility::Description;
use crate::callback::Slot;
use crate::color::Color;
use crate::geometry::{Rect, Size};
use crate::paint::Canvas;
use crate::view::{Behavior, DisplayLink, Refill, Tween, View, Visibility, WeakView};
use rondo_images::Bitmap;
use rondo_images::{
    ContentMode, ImageError, ImageLoader, ImagePriority, ImageProgress, ImageRequest, ImageSource, ImageTask, Watch,
};

/// A list asks for the rows ahead nearest first, and exact distances would soon be stale as it scrolls. So they only
/// count in steps of this many pixels, and within a step the earlier request wins.
const DISTANCE_STEP: f64 = 4096.0;
const PROGRESS_BAR_HEIGHT: f64 = 3.0;

/// What an [`ImageView`] has to show.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum ImageState {
    /// It was given no picture. It shows the placeholder.
    #[default]
    Empty,
    /// The picture is not there yet. It shows the placeholder.
    Loading,
    /// It shows this picture.
    Ready(Arc<Bitmap>),
    /// It shows a broken-image mark.
    Failed(ImageError),
}

/// Shows a picture that the thread's [`ImageLoader`] decodes on a worker, at the view's size in device pixels.
///
/// A cached picture shows in the first frame. Views on screen load before those near it, and a view that is hidden,
/// removed or given another source drops its load, so a recycled cell never shows another row's picture.
#[derive(Clone)]
pub struct ImageView {
    view: View,
    state: Rc<State>,
}

view_handle!(ImageView, view: View, state);

type Outcome = Result<Arc<Bitmap>, ImageError>;

#[derive(Default)]
struct State {
    source: RefCell<Option<ImageSource>>,
    mode: Cell<ContentMode>,
    size_limit: Cell<Option<Size>>,
    shown: RefCell<ImageState>,
    /// What has been answered, or is being loaded by `task`.
    request: RefCell<Option<ImageRequest>>,
    task: RefCell<Option<ImageTask>>,
    /// Keeps the job of a former item going until it is known what the next one shows.
    left_load: RefCell<Option<ImageTask>>,
    /// Whether `request` is to be checked against its source at the next layout.
    recheck: Cell<bool>,
    watch: Cell<Option<Watch>>,
    progress: Cell<Option<ImageProgress>>,
    preview: RefCell<Option<Arc<Bitmap>>>,
    placeholder: Cell<Color>,
    fade_in: Cell<Duration>,
    /// While fading in: how much of the picture shows.
    fade: RefCell<Option<(DisplayLink, f64)>>,
    on_load: Slot<dyn Fn(Outcome)>,
}

impl ImageView {
    /// A view with no picture, which will fill itself with the one it gets.
    pub fn new() -> Self {
        let state = Rc::new(State { placeholder: Cell::new(Color::PLACEHOLDER), ..State::default() });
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
        self.replace(source, ImageState::Loading);
    }

    /// Shows a picture that is already in memory.
    pub fn set_image(&self, image: Arc<Bitmap>) {
        self.replace(None, ImageState::Ready(image));
    }

    /// Shows the placeholder, and drops any load.
    pub fn clear(&self) {
        self.replace(None, ImageState::Empty);
    }

    /// What the view has to show.
    pub fn state(&self) -> ImageState {
        self.state.shown.borrow().clone()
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
        self.state.changed(self);
        self.set_needs_layout();
    }

    /// Sets the colour that stands for a picture that is not there. The default is [`Color::PLACEHOLDER`].
    pub fn set_placeholder(&self, color: Color) {
        self.state.placeholder.set(color);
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

    /// Calls `handler` from the loop, in the common modes, with the picture or the error that a load has ended in,
    /// unless the view has been given another source by then. It may start a nested run.
    pub fn on_load(&self, handler: impl Fn(Result<Arc<Bitmap>, ImageError>) + 'static) {
        self.state.on_load.set(Rc::new(handler));
    }

    fn replace(&self, source: Option<ImageSource>, shown: ImageState) {
        let State { request, watch, preview, fade, .. } = &*self.state;
        self.state.end_load(self);
        watch.set(source.as_ref().map(|source| {
            let view = self.downgrade();
            ImageLoader::current().watch(source, move || State::with(&view, State::look_again))
        }));
        drop((request.take(), preview.take(), fade.take(), self.state.source.replace(source)));
        drop(self.state.shown.replace(shown));
        self.state.changed(self);
        self.set_needs_layout();
    }
}

impl Default for ImageView {
    fn default() -> Self {
        Self::new()
    }
}

impl State {
    fn with(view: &WeakView, act: impl FnOnce(&Self, &View)) {
        if let Some(view) = view.upgrade()
            && let Some(this) = view.behavior::<Self>()
        {
            act(&this, &view);
        }
    }

    /// Has the picture checked against its source. A load under way ends first, but may have read the old file.
    fn look_again(&self, view: &View) {
        if view.visibility() == Visibility::Absent {
            drop(self.request.take());
        } else if self.request.borrow().is_some() {
            self.recheck.set(true);
            view.set_needs_layout();
        }
    }

    fn end_load(&self, view: &View) {
        self.progress.set(None);
        self.leave_load();
        // The job goes on until the commit is over, which may yet give its picture to another cell.
        let in_commit = view.host().is_some_and(|host| host.modes.is_committing());
        self.left_load.take().filter(|_| in_commit).into_iter().for_each(autorelease);
    }

    fn leave_load(&self) {
        if let Some((_task, request)) = self.task.take().zip(self.request.borrow().clone()) {
            self.left_load.replace(Some(ImageLoader::current().prefetch(request)));
        }
    }

    /// Takes the picture for the present size from the cache, or has it loaded. Meanwhile any old size still shows.
    fn update(&self, view: &View) {
        let Some(source) = self.source.borrow().clone() else { return };
        let (size, mode) = match self.size_limit.get() {
            Some(limit) => (limit, ContentMode::Fit),
            None => (view.bounds().size(), self.mode.get()),
        };
        let request = ImageRequest::new(source, view.scale().snap_size(size), mode);
        let is_current = self.request.borrow().as_ref() == Some(&request);
        let is_due = !is_current || self.recheck.get() && self.task.borrow().is_none();
        if !is_due || request.size().area() == 0 || view.visibility() == Visibility::Absent {
            return;
        }
        self.end_load(view);
        self.recheck.set(false);
        drop(self.request.replace(Some(request.clone())));
        let loader = ImageLoader::current();
        if !is_current && let Some(bitmap) = loader.cached(&request) {
            return self.show(view, Ok(bitmap));
        }
        let weak = view.downgrade();
        let finish = move |result| Self::with(&weak, |this, view| this.finish(view, result));
        let (task, weak) = (loader.load(request, priority(view), finish), view.downgrade());
        task.on_progress(move |progress| {
            Self::with(&weak, |this, view| {
                this.progress.set(Some(progress));
                view.set_needs_display();
            });
        });
        self.task.replace(Some(task));
    }

    fn finish(&self, view: &View, result: Result<Arc<Bitmap>, ImageError>) {
        drop((self.task.take(), self.progress.take()));
        if self.recheck.get() {
            view.set_needs_layout();
        }
        let is_first = matches!(*self.shown.borrow(), ImageState::Loading);
        if is_first && result.is_ok() && !self.fade_in.get().is_zero() && view.visibility() == Visibility::OnScreen {
            let link = Tween::new(0.0, 1.0, self.fade_in.get()).start(view, Self::fade_to);
            self.fade.replace(Some((link, 0.0)));
        }
        self.show(view, result.inspect_err(|error| log::warn!("{error}")));
    }

    fn fade_to(view: &View, opacity: f64) {
        if let Some(this) = view.behavior::<Self>() {
            let fade = this.fade.take().filter(|_| opacity < 1.0);
            this.fade.replace(fade.map(|(link, _)| (link, opacity)));
            this.release_preview();
            view.set_needs_display();
        }
    }

    fn show(&self, view: &View, result: Outcome) {
        if let (ImageState::Ready(old), Ok(new)) = (&*self.shown.borrow(), &result)
            && Arc::ptr_eq(old, new)
        {
            return;
        }
        drop(self.shown.replace(result.clone().map_or_else(ImageState::Failed, ImageState::Ready)));
        self.release_preview();
        self.changed(view);
        if self.on_load.get().is_some() {
            let source = self.source.borrow().clone();
            view.post_for_item(move |view| {
                let this = view.behavior::<Self>().filter(|this| *this.source.borrow() == source);
                this.and_then(|this| this.on_load.get()).into_iter().for_each(|handler| handler(result.clone()));
            });
        }
    }

    fn release_preview(&self) {
        if self.fade.borrow().is_none() {
            self.preview.take();
        }
    }

    fn changed(&self, view: &View) {
        view.invalidate_size();
        view.set_needs_display();
    }

    fn fills(&self) -> bool {
        self.mode.get() == ContentMode::Fill && self.size_limit.get().is_none()
    }

    fn draw_stand_in(&self, canvas: &mut Canvas<'_>) {
        match &*self.preview.borrow() {
            Some(preview) => self.draw_bitmap(canvas, preview),
            None => canvas.fill_rect(canvas.bounds(), self.placeholder.get()),
        }
        if let Some(fraction) = self.progress.get().and_then(ImageProgress::fraction) {
            let Rect { width, height, .. } = canvas.bounds();
            let bar = Rect::new(0.0, height - PROGRESS_BAR_HEIGHT, width * fraction, PROGRESS_BAR_HEIGHT);
            canvas.fill_rect(bar, Color::ACCENT);
        }
    }

    fn draw_bitmap(&self, canvas: &mut Canvas<'_>, bitmap: &Arc<Bitmap>) {
        let (bounds, pixel) = (canvas.bounds(), 1.0 / canvas.scale_factor());
        let own = Size::new(f64::from(bitmap.size().width) * pixel, f64::from(bitmap.size().height) * pixel);
        let (across, down) = (bounds.width / own.width, bounds.height / own.height);
        let zoom = if self.fills() { across.max(down) } else { across.min(down) };
        canvas.draw_image(bitmap, bounds.centered(Size::new(own.width * zoom, own.height * zoom)));
    }
}

impl Behavior for State {
    fn layout(&self, view: &View) {
        self.update(view);
    }

    fn size_that_fits(&self, view: &View, max_width: Option<f64>) -> Size {
        if self.size_limit.get().is_some() {
            // A cached picture must count in the very first measurement, or rows would jump.
            self.update(view);
        }
        let size = match (&*self.shown.borrow(), self.size_limit.get()) {
            // A picture that is decoded for the frame cannot also decide it.
            (_, None) if self.source.borrow().is_some() => Size::ZERO,
            (ImageState::Ready(bitmap), _) => view.scale().logical_size(bitmap.size()),
            (_, limit) => limit.map_or(Size::ZERO, |limit| Size::new(limit.width, limit.height / 2.0)),
        };
        let shrink = max_width.map_or(1.0, |width| (width / size.width).min(1.0));
        Size::new(size.width * shrink, size.height * shrink)
    }

    fn draw(&self, _: &View, canvas: &mut Canvas<'_>) {
        match (&*self.shown.borrow(), &*self.fade.borrow()) {
            (ImageState::Ready(bitmap), None) => self.draw_bitmap(canvas, bitmap),
            (ImageState::Ready(bitmap), Some((_, opacity))) => {
                // A picture that lets the stand-in through must not have it vanish all at once at the end.
                let covers = bitmap.is_opaque() && self.fills();
                canvas.with_opacity(if covers { 1.0 } else { 1.0 - opacity }, |canvas| self.draw_stand_in(canvas));
                canvas.with_opacity(*opacity, |canvas| self.draw_bitmap(canvas, bitmap));
            }
            (ImageState::Failed(_), _) => draw_broken_mark(canvas),
            (ImageState::Empty | ImageState::Loading, _) => self.draw_stand_in(canvas),
        }
    }

    fn visibility_changed(&self, view: &View, visibility: Visibility) {
        let priority = match visibility {
            Visibility::OnScreen => ImagePriority::Visible,
            Visibility::OffScreen if self.request.borrow().is_none() => return view.set_needs_layout(),
            // It has been scrolled past.
            Visibility::OffScreen => ImagePriority::Prefetch,
            Visibility::Absent if self.task.borrow().is_none() && !self.recheck.get() => return self.end_load(view),
            Visibility::Absent => {
                self.end_load(view);
                return drop(self.request.take());
            }
        };
        if let Some(task) = &*self.task.borrow() {
            task.set_priority(priority);
        }
    }

    /// The source stays, since the cell may have been given it for good. The next item takes it from the cache.
    fn prepare_for_reuse(&self, view: &View) {
        if self.source.borrow().is_some() {
            self.leave_load();
            drop((
                self.progress.take(),
                self.request.take(),
                self.preview.take(),
                self.shown.replace(ImageState::Loading),
            ));
            self.changed(view);
            view.set_needs_layout();
        }
    }

    fn describe(&self, _: &View) -> Option<Description> {
        Some(Description::new(Role::Image))
    }

    fn type_name(&self) -> &'static str {
        "ImageView"
    }
}

fn priority(view: &View) -> ImagePriority {
    match view.distance_from_sight() {
        None => ImagePriority::Visible,
        Some(distance) => ImagePriority::Ahead((distance - distance % DISTANCE_STEP) as u32),
    }
}

/// An exclamation mark in a picture frame.
fn draw_broken_mark(canvas: &mut Canvas<'_>) {
    let (bounds, color) = (canvas.bounds(), Color::SECONDARY_LABEL);
    canvas.fill_rect(bounds, Color::SECONDARY_BACKGROUND);
    let unit = (bounds.width.min(bounds.height) / 20.0).min(2.0);
    let frame = bounds.centered(Size::new(18.0 * unit, 15.0 * unit));
    canvas.stroke_rounded_rect(frame, 2.5 * unit, unit, color);
    let left = frame.center().x - unit;
    canvas.fill_rounded_rect(Rect::new(left, frame.y + 3.5 * unit, 2.0 * unit, 5.0 * unit), unit, color);
    canvas.fill_rounded_rect(Rect::new(left, frame.y + 9.5 * unit, 2.0 * unit, 2.0 * unit), unit, color);
}

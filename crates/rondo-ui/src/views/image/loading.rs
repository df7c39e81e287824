//! What an image view holds, and when it asks the loader for more.
//!
//! It shows the best that there is at once. It loads only near the screen, and for a new size only once that has settled.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;
use std::rc::Rc;
use std::sync::{Arc, Weak};
use std::time::Duration;

use rondo_images::{
    Bitmap, ContentMode, ImageError, ImageErrorKind, ImageLoader, ImagePriority, ImageProgress, ImageRequest,
    ImageSource, ImageTask, Watch,
};
use rondo_loop::{RunLoop, autorelease};

use super::playback::Playback;
use super::prefetching::Prefetches;
use crate::callback::Slot;
use crate::color::Color;
use crate::geometry::{PixelSize, Size};
use crate::pixels::Scale;
use crate::tree::{DisplayLink, Tween, View, Visibility, WeakView};

/// A list asks for the rows ahead nearest first, and exact distances would soon be stale as it scrolls. So they only
/// count in steps of this many pixels, and within a step the earlier request wins.
const DISTANCE_STEP: f64 = 4096.0;
/// A size has settled once it has stayed the same for this long.
const SETTLING_TIME: Duration = Duration::from_millis(150);
/// Off screen, a picture with this share of the pixels wanted will do until it is scrolled to.
const NEARLY_SHARP: f64 = 0.7;
/// Under a transform that magnifies more, the picture is stretched.
const MAX_MAGNIFICATION: f64 = 16.0;

/// What an [`ImageView`](crate::ImageView) has to show.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum ImageState {
    /// It was given no picture. It shows the placeholder.
    #[default]
    Empty,
    /// The picture is not there yet. It shows another size from the cache, or else the placeholder.
    Loading,
    /// It shows this picture.
    Ready(Arc<Bitmap>),
    /// It has no picture, and shows a broken-image mark.
    Failed(ImageError),
}

pub(super) type Outcome = Result<Arc<Bitmap>, ImageError>;

/// What a view has asked the loader for.
#[derive(Clone)]
struct Order {
    request: ImageRequest,
    scale: Scale,
    /// The window's count of commits when it was made.
    commit: u64,
    /// Whether it has failed in a way that no other size would cure.
    is_hopeless: bool,
}

/// A size that differs from that of the order.
struct Resize {
    size: PixelSize,
    /// Runs until the size has settled.
    settling: DisplayLink,
}

#[derive(Default)]
pub(super) struct State {
    pub(super) source: RefCell<Option<ImageSource>>,
    pub(super) given_loader: RefCell<Option<Rc<ImageLoader>>>,
    pub(super) mode: Cell<ContentMode>,
    pub(super) size_limit: Cell<Option<Size>>,
    pub(super) placeholder: Cell<Option<Color>>,
    pub(super) fade_in: Cell<Duration>,
    pub(super) on_load: Slot<dyn Fn(Outcome)>,
    pub(super) prefetches: Prefetches,

    pub(super) shown: RefCell<ImageState>,
    /// Far from the screen, the picture is left to the cache.
    pub(super) parked: RefCell<Option<(Weak<Bitmap>, PixelSize)>>,
    pub(super) preview: RefCell<Option<Arc<Bitmap>>>,
    /// Another size of the picture, while there is none to show.
    pub(super) stand_in: RefCell<Option<Arc<Bitmap>>>,
    /// While fading in: how much of the picture shows.
    pub(super) fade: RefCell<Option<(DisplayLink, f64)>>,
    pub(super) progress: Cell<Option<ImageProgress>>,
    pub(super) playback: Rc<Playback>,

    /// What has been answered, or is being loaded by `task`.
    order: RefCell<Option<Order>>,
    task: RefCell<Option<ImageTask>>,
    /// Keeps the job of a former item going until it is known what the next one shows.
    left_load: RefCell<Option<ImageTask>>,
    resize: RefCell<Option<Resize>>,
    /// Whether the picture is to be checked against its source at the next layout.
    recheck: Cell<bool>,
    watch: Cell<Option<Watch>>,
}

impl State {
    fn with(view: &WeakView, act: impl FnOnce(&Self, &View)) {
        if let Some(view) = view.upgrade()
            && let Some(this) = view.behavior::<Self>()
        {
            act(&this, &view);
        }
    }

    fn loader(&self) -> ImageLoader {
        self.given_loader.borrow().as_deref().cloned().unwrap_or_else(ImageLoader::current)
    }

    pub(super) fn replace(&self, view: &View, source: Option<ImageSource>, shown: ImageState) {
        self.end_load(view);
        self.watch.set(source.as_ref().map(|source| {
            let view = view.downgrade();
            self.loader().watch(source, move || Self::with(&view, Self::look_again))
        }));
        drop(self.source.replace(source));
        self.start_over(view, shown);
    }

    /// The source stays, since the cell may have been given it for good. The next item takes it from the cache.
    pub(super) fn forget_item(&self, view: &View) {
        if self.source.borrow().is_some() {
            self.leave_load();
            self.start_over(view, ImageState::Loading);
        }
    }

    fn start_over(&self, view: &View, shown: ImageState) {
        drop((self.order.take(), self.resize.take(), self.fade.take(), self.progress.take()));
        drop((self.parked.take(), self.preview.take(), self.stand_in.take(), self.shown.replace(shown)));
        self.playback.forget(view);
        changed(view);
        view.set_needs_layout();
    }

    /// Has the picture checked against its source. A load under way ends first, but may have read the old file.
    pub(super) fn look_again(&self, view: &View) {
        if self.order.borrow().is_some() {
            self.recheck.set(true);
            view.set_needs_layout();
        }
    }

    pub(super) fn follow_visibility(&self, view: &View, visibility: Visibility) {
        let priority = match visibility {
            Visibility::Absent => return self.park(view),
            Visibility::OnScreen => ImagePriority::Visible,
            // It has been scrolled past.
            Visibility::OffScreen => ImagePriority::Prefetch,
        };
        if let Some(task) = &*self.task.borrow() {
            return task.set_priority(priority);
        }
        let is_content =
            self.order.borrow().is_some() && self.parked.borrow().is_none() && self.resize.borrow().is_none();
        if self.source.borrow().is_some() && (!is_content || self.recheck.get()) {
            view.set_needs_layout();
        }
    }

    /// Takes the picture for the present size from the cache, or has it loaded when the time has come.
    pub(super) fn update(&self, view: &View) {
        let Some(request) = self.wanted(view) else { return };
        // A picture that decides its view's size is needed once wherever it is, or the content would jump later.
        let lacks_size = self.size_limit.get().is_some() && self.picture_size().is_none();
        if !view.is_near_sight() && !lacks_size {
            return self.park(view);
        }
        self.unpark(view);
        let Some(order) = self.order.borrow().clone() else { return self.begin(view, request) };
        let is_loading = self.task.borrow().is_some();
        if order.request == request || order.is_hopeless {
            self.resize.take();
        } else if self.take_cached(view, &request) {
            return;
        } else if is_loading && order.commit == commits(view) {
            // Nobody has seen the size that was asked for.
            return self.begin(view, request);
        } else if self.is_time_to_resize(view, &order, &request) && !is_loading {
            return self.load(view, request);
        }
        if self.recheck.get() && !is_loading {
            // While the size changes, the old one is checked.
            self.load(view, if self.resize.borrow().is_some() { order.request } else { request });
        }
    }

    /// A cached picture must count in the very first measurement, or rows would jump.
    pub(super) fn look_in_cache(&self, view: &View) {
        if let Some(request) = self.wanted(view).filter(|_| self.order.borrow().is_none()) {
            self.take_cached(view, &request);
        }
    }

    pub(super) fn picture_size(&self) -> Option<PixelSize> {
        match &*self.shown.borrow() {
            ImageState::Ready(bitmap) => Some(bitmap.size()),
            _ => self.parked.borrow().as_ref().map(|(_, size)| *size),
        }
    }

    fn wanted(&self, view: &View) -> Option<ImageRequest> {
        let source = self.source.borrow().clone().filter(|_| view.visibility() != Visibility::Absent)?;
        self.request_for(view, source)
    }

    /// Only a view in a window knows its scale.
    pub(super) fn start_prefetches(&self, view: &View) {
        let request = |source: &ImageSource| view.window().and_then(|_| self.request_for(view, source.clone()));
        self.prefetches.start(|source| Some(self.loader().prefetch(request(source)?)));
    }

    fn request_for(&self, view: &View, source: ImageSource) -> Option<ImageRequest> {
        let (size, mode) = match self.size_limit.get() {
            Some(limit) => (limit, ContentMode::Fit),
            None => (view.bounds().size(), self.mode.get()),
        };
        let zoom = magnification(view);
        let size = Size::new(size.width * zoom, size.height * zoom);
        let size = Some(view.scale().snap_size(size)).filter(|size| size.area() > 0)?;
        Some(ImageRequest::new(source, size, mode).for_display())
    }

    /// Meanwhile it shows the sharpest picture that there is.
    fn is_time_to_resize(&self, view: &View, order: &Order, request: &ImageRequest) -> bool {
        if self.resize.borrow().as_ref().is_none_or(|resize| resize.size != request.size()) {
            self.resize.replace(Some(Resize { size: request.size(), settling: lay_out_when_settled(view) }));
            self.take_nearest(view, request);
        }
        // Neither of these changes bit by bit.
        if (order.scale, order.request.mode()) != (view.scale(), request.mode()) {
            return true;
        }
        let share = order.request.size().area() as f64 / request.size().area() as f64;
        let can_wait =
            view.visibility() != Visibility::OnScreen && self.size_limit.get().is_none() && share >= NEARLY_SHARP;
        !can_wait && self.resize.borrow().as_ref().is_some_and(|resize| !resize.settling.is_running())
    }

    fn begin(&self, view: &View, request: ImageRequest) {
        if !self.take_cached(view, &request) {
            self.take_nearest(view, &request);
            self.load(view, request);
        }
    }

    fn take_cached(&self, view: &View, request: &ImageRequest) -> bool {
        let Some(bitmap) = self.loader().cached(request) else { return false };
        self.end_load(view);
        self.place_order(view, request.clone());
        self.show(view, Ok(bitmap));
        true
    }

    fn take_nearest(&self, view: &View, request: &ImageRequest) {
        let Some(nearest) = self.loader().nearest_cached(request) else { return };
        let (area, wanted) = (nearest.size().area(), request.size().area());
        match &mut *self.shown.borrow_mut() {
            ImageState::Ready(own) if self.size_limit.get().is_none() && own.size().area() < area.min(wanted) => {
                *own = nearest
            }
            ImageState::Loading => drop(self.stand_in.replace(Some(nearest))),
            _ => return,
        }
        view.set_needs_display();
    }

    fn place_order(&self, view: &View, request: ImageRequest) {
        self.recheck.set(false);
        self.resize.borrow_mut().take_if(|resize| resize.size == request.size());
        drop(self.order.replace(Some(Order {
            request,
            scale: view.scale(),
            commit: commits(view),
            is_hopeless: false,
        })));
    }

    fn load(&self, view: &View, request: ImageRequest) {
        self.end_load(view);
        self.place_order(view, request.clone());
        let weak = view.downgrade();
        let finish = move |result| Self::with(&weak, |this, view| this.finish(view, result));
        let (task, weak) = (self.loader().load(request, priority(view), finish), view.downgrade());
        task.on_progress(move |progress| {
            Self::with(&weak, |this, view| {
                this.progress.set(Some(progress));
                view.set_needs_display();
            });
        });
        self.task.replace(Some(task));
    }

    fn finish(&self, view: &View, result: Outcome) {
        drop((self.task.take(), self.progress.take()));
        if self.recheck.get() || self.resize.borrow().is_some() || !view.is_near_sight() {
            view.set_needs_layout();
        }
        if let (Err(error), Some(order)) = (&result, &mut *self.order.borrow_mut()) {
            order.is_hopeless = !matches!(error.kind(), ImageErrorKind::TooLarge(_));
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
            this.release_stand_ins();
            view.set_needs_display();
        }
    }

    /// An error takes the place of no picture.
    fn show(&self, view: &View, result: Outcome) {
        match (&result, self.order.borrow().as_ref()) {
            (Ok(still), Some(order)) if still.may_be_animated() => {
                self.playback.set_still(view, self.loader(), order.request.clone(), still);
            }
            (Ok(_), _) => self.playback.forget(view),
            (Err(_), _) => {}
        }
        let own = if let ImageState::Ready(own) = &*self.shown.borrow() { Some(own.clone()) } else { None };
        let state = match (&result, own) {
            (Ok(new), Some(own)) if Arc::ptr_eq(new, &own) => return,
            (Ok(new), _) => ImageState::Ready(new.clone()),
            (Err(error), own) => {
                own.or(self.stand_in.take()).map_or_else(|| ImageState::Failed(error.clone()), ImageState::Ready)
            }
        };
        drop((self.shown.replace(state), self.parked.take()));
        self.release_stand_ins();
        changed(view);
        if self.on_load.get().is_some() {
            let source = self.source.borrow().clone();
            view.post_for_item(move |view| {
                let this = view.behavior::<Self>().filter(|this| *this.source.borrow() == source);
                if let Some(handler) = this.and_then(|this| this.on_load.get()) {
                    handler(result);
                }
            });
        }
    }

    fn release_stand_ins(&self) {
        if self.fade.borrow().is_none() {
            drop((self.preview.take(), self.stand_in.take()));
        }
    }

    /// Drops the load, and leaves it to the cache whether the picture stays in memory.
    fn park(&self, view: &View) {
        if self.task.borrow().is_some() {
            self.leave_load();
            drop(self.order.take());
        }
        self.end_load(view);
        self.playback.release(view);
        drop(self.resize.take());
        let mut had_pixels = self.stand_in.take().is_some();
        if let Some(ImageState::Ready(bitmap)) = self.source.borrow().as_ref().map(|_| self.shown.borrow().clone()) {
            self.parked.replace(Some((Arc::downgrade(&bitmap), bitmap.size())));
            drop((self.shown.replace(ImageState::Loading), self.fade.take(), self.preview.take()));
            had_pixels = true;
        }
        if had_pixels {
            view.set_needs_display();
        }
    }

    fn unpark(&self, view: &View) {
        let Some(bitmap) = self.parked.borrow().as_ref().map(|(bitmap, _)| bitmap.upgrade()) else { return };
        match bitmap {
            Some(bitmap) => drop((self.shown.replace(ImageState::Ready(bitmap)), self.parked.take())),
            // Its size is remembered until it has been loaded again.
            None if self.task.borrow().is_none() => drop(self.order.take()),
            None => return,
        }
        self.playback.update(view);
        view.set_needs_display();
    }

    fn end_load(&self, view: &View) {
        self.progress.set(None);
        self.leave_load();
        // The job goes on until the commit is over, which may yet give its picture to another cell.
        let in_commit = view.window().is_some_and(|window| window.is_committing());
        self.left_load.take().filter(|_| in_commit).into_iter().for_each(autorelease);
    }

    fn leave_load(&self) {
        if let Some((_task, order)) = self.task.take().zip(self.order.borrow().clone()) {
            self.left_load.replace(Some(self.loader().prefetch(order.request)));
        }
    }
}

pub(super) fn changed(view: &View) {
    view.invalidate_size();
    view.set_needs_display();
}

/// Never below 1, so that a view which grows into sight is sharp when it arrives.
fn magnification(view: &View) -> f64 {
    // A rotation magnifies by a rounding error.
    ((view.transform_to_window().magnification() * 1024.0).round() / 1024.0).clamp(1.0, MAX_MAGNIFICATION)
}

fn commits(view: &View) -> u64 {
    view.window().map_or(0, |window| window.commits())
}

fn lay_out_when_settled(view: &View) -> DisplayLink {
    let (settled, weak) = (RunLoop::current().now() + SETTLING_TIME, view.downgrade());
    DisplayLink::start(view, move |time| {
        if time < settled {
            return ControlFlow::Continue(());
        }
        weak.upgrade().inspect(View::set_needs_layout);
        ControlFlow::Break(())
    })
}

fn priority(view: &View) -> ImagePriority {
    match view.distance_from_sight() {
        None => ImagePriority::Visible,
        Some(distance) => ImagePriority::Ahead((distance - distance % DISTANCE_STEP) as u32),
    }
}

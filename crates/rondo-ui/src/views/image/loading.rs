//! Decides when an image view takes a picture from the cache, and when it starts or cancels a load.
//!
//! A view loads only while it is near the screen. After a resize, it loads only once the new size has settled.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use rondo_images::{
    ContentMode, ImageErrorKind, ImagePriority, ImageProgress, ImageRequest, ImageSource, ImageTask, Watch,
};
use rondo_loop::autorelease;

use super::content::{Content, Fade, ImageState, LoadResult};
use super::playback::Playback;
use super::prefetching::Prefetches;
use super::sizing::{self, Resize};
use crate::callback::Slot;
use crate::color::Color;
use crate::geometry::Size;
use crate::image_loaders::ViewLoader;
use crate::pixels::Scale;
use crate::tree::{Tween, View, Visibility, WeakView};

/// A list asks for the rows ahead nearest first, and exact distances would soon be stale as it scrolls. So distances
/// count only in steps of this many pixels, and within a step the earlier request wins.
const DISTANCE_STEP: f64 = 4096.0;
/// Off screen, a picture that has this share of the wanted pixels is not loaded again until it is scrolled into view.
const NEARLY_SHARP: f64 = 0.7;

/// The latest request, which is either being loaded or has been answered.
#[derive(Clone)]
struct Requested {
    request: ImageRequest,
    scale: Scale,
    /// The window's count of commits when the request was made.
    commit: u64,
    /// Whether it has failed for a reason that holds at every size.
    fails_at_any_size: bool,
}

#[derive(Default)]
pub(super) struct State {
    pub(super) source: RefCell<Option<ImageSource>>,
    pub(super) loader: ViewLoader,
    pub(super) mode: Cell<ContentMode>,
    pub(super) size_limit: Cell<Option<Size>>,
    pub(super) placeholder: Cell<Option<Color>>,
    pub(super) fade_in: Cell<Duration>,
    pub(super) on_load: Slot<dyn Fn(LoadResult)>,
    pub(super) prefetches: Prefetches,
    pub(super) content: Content,
    pub(super) progress: Cell<Option<ImageProgress>>,
    pub(super) playback: Rc<Playback>,

    requested: RefCell<Option<Requested>>,
    task: RefCell<Option<ImageTask>>,
    /// Keeps the job of a cell's former item alive until the cell has its next item, which may want the same picture.
    lingering_task: RefCell<Option<ImageTask>>,
    resize: RefCell<Option<Resize>>,
    needs_recheck: Cell<bool>,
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

    pub(super) fn set_source(&self, view: &View, source: Option<ImageSource>, shown: ImageState) {
        self.end_load(view);
        self.watch.set(source.as_ref().map(|source| {
            let view = view.downgrade();
            self.loader.get().watch(source, move || Self::with(&view, Self::recheck))
        }));
        drop(self.source.replace(source));
        self.start_over(view, shown);
    }

    /// The source stays, because the app may have set it once for all items. The picture then comes from the cache.
    pub(super) fn forget_item(&self, view: &View) {
        if self.source.borrow().is_some() {
            self.let_task_linger();
            self.start_over(view, ImageState::Loading);
        }
    }

    fn start_over(&self, view: &View, shown: ImageState) {
        drop((self.requested.take(), self.resize.take(), self.progress.take()));
        self.content.reset(shown);
        self.playback.forget(view);
        content_changed(view);
        view.set_needs_layout();
    }

    /// Has the picture checked against its source at the next layout. A load that is under way may have read the old
    /// file, so the check follows it.
    pub(super) fn recheck(&self, view: &View) {
        if self.requested.borrow().is_some() {
            self.needs_recheck.set(true);
            view.set_needs_layout();
        }
    }

    pub(super) fn follow_visibility(&self, view: &View, visibility: Visibility) {
        let priority = match visibility {
            Visibility::Absent => return self.release(view),
            Visibility::OnScreen => ImagePriority::Visible,
            // It has been scrolled past.
            Visibility::OffScreen => ImagePriority::Prefetch,
        };
        if let Some(task) = &*self.task.borrow() {
            return task.set_priority(priority);
        }
        let is_up_to_date =
            self.requested.borrow().is_some() && !self.content.is_released() && self.resize.borrow().is_none();
        if self.source.borrow().is_some() && (!is_up_to_date || self.needs_recheck.get()) {
            view.set_needs_layout();
        }
    }

    /// Runs at each layout. Takes the picture for the present size from the cache, or starts its load if that is due.
    pub(super) fn update(&self, view: &View) {
        let Some(request) = self.wanted(view) else { return };
        // A picture that decides its view's size is needed once wherever it is, or the content would jump later.
        let lacks_size = self.size_limit.get().is_some() && self.content.picture_size().is_none();
        if !view.is_near_sight() && !lacks_size {
            return self.release(view);
        }
        self.restore(view);
        let Some(last) = self.requested.borrow().clone() else { return self.take_cached_or_load(view, request) };
        let is_loading = self.task.borrow().is_some();
        if last.request == request || last.fails_at_any_size {
            self.resize.take();
        } else if self.take_cached(view, &request) {
            return;
        } else if is_loading && last.commit == commits(view) {
            // The last request was for a size that no frame has shown, so this is no resize.
            return self.take_cached_or_load(view, request);
        } else if self.is_time_to_resize(view, &last, &request) && !is_loading {
            return self.load(view, request);
        }
        if self.needs_recheck.get() && !is_loading {
            // While the size changes, the old size is checked.
            self.load(view, if self.resize.borrow().is_some() { last.request } else { request });
        }
    }

    /// A cached picture must count in the very first measurement, or rows would jump.
    pub(super) fn look_in_cache(&self, view: &View) {
        if let Some(request) = self.wanted(view).filter(|_| self.requested.borrow().is_none()) {
            self.take_cached(view, &request);
        }
    }

    /// Prefetches wait until the view is in a window, because only then is its scale known.
    pub(super) fn start_prefetches(&self, view: &View) {
        let request = |source: &ImageSource| view.window().and_then(|_| self.request_for(view, source.clone()));
        self.prefetches.start(|source| Some(self.loader.get().prefetch(request(source)?)));
    }

    fn wanted(&self, view: &View) -> Option<ImageRequest> {
        let source = self.source.borrow().clone().filter(|_| view.visibility() != Visibility::Absent)?;
        self.request_for(view, source)
    }

    fn request_for(&self, view: &View, source: ImageSource) -> Option<ImageRequest> {
        match self.size_limit.get() {
            Some(limit) => sizing::request(view, source, limit, ContentMode::Fit),
            None => sizing::request(view, source, view.bounds().size(), self.mode.get()),
        }
    }

    /// For a size that is new, this also starts the wait and shows the best size that the cache has.
    fn is_time_to_resize(&self, view: &View, last: &Requested, request: &ImageRequest) -> bool {
        if self.resize.borrow().as_ref().is_none_or(|resize| resize.size != request.size()) {
            self.resize.replace(Some(Resize::begin(view, request.size())));
            self.take_nearest(view, request);
        }
        // The scale and the mode change in one step, so there is nothing to wait for.
        if (last.scale, last.request.mode()) != (view.scale(), request.mode()) {
            return true;
        }
        let share = last.request.size().area() as f64 / request.size().area() as f64;
        let can_wait =
            view.visibility() != Visibility::OnScreen && self.size_limit.get().is_none() && share >= NEARLY_SHARP;
        !can_wait && self.resize.borrow().as_ref().is_some_and(Resize::has_settled)
    }

    fn take_cached_or_load(&self, view: &View, request: ImageRequest) {
        if !self.take_cached(view, &request) {
            self.take_nearest(view, &request);
            self.load(view, request);
        }
    }

    fn take_cached(&self, view: &View, request: &ImageRequest) -> bool {
        let Some(bitmap) = self.loader.get().cached(request) else { return false };
        self.replace_request(view, request.clone());
        self.show(view, Ok(bitmap));
        true
    }

    fn take_nearest(&self, view: &View, request: &ImageRequest) {
        let Some(nearest) = self.loader.get().nearest_cached(request) else { return };
        // A picture that decides its view's size is not swapped for another size.
        let useful_area = if self.size_limit.get().is_some() { 0 } else { request.size().area() };
        if self.content.offer_other_size(nearest, useful_area) {
            view.set_needs_display();
        }
    }

    fn replace_request(&self, view: &View, request: ImageRequest) {
        self.end_load(view);
        self.needs_recheck.set(false);
        self.resize.borrow_mut().take_if(|resize| resize.size == request.size());
        let requested = Requested { request, scale: view.scale(), commit: commits(view), fails_at_any_size: false };
        drop(self.requested.replace(Some(requested)));
    }

    fn load(&self, view: &View, request: ImageRequest) {
        self.replace_request(view, request.clone());
        let weak = view.downgrade();
        let finish = move |result| Self::with(&weak, |this, view| this.finish(view, result));
        let (task, weak) = (self.loader.get().load(request, priority(view), finish), view.downgrade());
        task.on_progress(move |progress| {
            Self::with(&weak, |this, view| {
                this.progress.set(Some(progress));
                view.set_needs_display();
            });
        });
        self.task.replace(Some(task));
    }

    fn finish(&self, view: &View, result: LoadResult) {
        drop((self.task.take(), self.progress.take()));
        if self.needs_recheck.get() || self.resize.borrow().is_some() || !view.is_near_sight() {
            view.set_needs_layout();
        }
        if let (Err(error), Some(requested)) = (&result, &mut *self.requested.borrow_mut()) {
            requested.fails_at_any_size = !matches!(error.kind(), ImageErrorKind::TooLarge(_));
        }
        let is_first = matches!(*self.content.shown.borrow(), ImageState::Loading);
        if is_first && result.is_ok() && !self.fade_in.get().is_zero() && view.visibility() == Visibility::OnScreen {
            let _link = Tween::new(0.0, 1.0, self.fade_in.get()).start(view, Self::fade_to);
            self.content.fade.replace(Some(Fade { _link, opacity: 0.0 }));
        }
        self.show(view, result.inspect_err(|error| log::warn!("{error}")));
    }

    fn fade_to(view: &View, opacity: f64) {
        if let Some(this) = view.behavior::<Self>() {
            this.content.set_fade_opacity(opacity);
            view.set_needs_display();
        }
    }

    fn show(&self, view: &View, result: LoadResult) {
        match (&result, self.requested.borrow().as_ref()) {
            (Ok(still), Some(requested)) if still.may_be_animated() => {
                self.playback.set_still(view, self.loader.get(), requested.request.clone(), still);
            }
            (Ok(_), _) => self.playback.forget(view),
            (Err(_), _) => {}
        }
        if !self.content.accept(&result) {
            return;
        }
        content_changed(view);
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

    /// Cancels the load, and leaves it to the cache whether the picture stays in memory.
    fn release(&self, view: &View) {
        if self.task.borrow().is_some() {
            self.let_task_linger();
            drop(self.requested.take());
        }
        self.end_load(view);
        self.playback.release(view);
        drop(self.resize.take());
        // A bitmap from `set_image` could not be loaded again.
        if self.source.borrow().is_some() && self.content.release() {
            view.set_needs_display();
        }
    }

    /// Takes back a released picture. If the cache has evicted it, the next step of `update` loads it again.
    fn restore(&self, view: &View) {
        if !self.content.is_released() {
            return;
        }
        if !self.content.restore() {
            if self.task.borrow().is_some() {
                return;
            }
            drop(self.requested.take());
        }
        self.playback.update(view);
        view.set_needs_display();
    }

    fn end_load(&self, view: &View) {
        self.progress.set(None);
        self.let_task_linger();
        // The job goes on until the commit is over, which may yet give its picture to another cell.
        let in_commit = view.window().is_some_and(|window| window.is_committing());
        self.lingering_task.take().filter(|_| in_commit).into_iter().for_each(autorelease);
    }

    /// Swaps the load for a prefetch of the same request, which keeps the job but has no callback.
    fn let_task_linger(&self) {
        if let Some((_task, requested)) = self.task.take().zip(self.requested.borrow().clone()) {
            self.lingering_task.replace(Some(self.loader.get().prefetch(requested.request)));
        }
    }
}

pub(super) fn content_changed(view: &View) {
    view.invalidate_size();
    view.set_needs_display();
}

fn commits(view: &View) -> u64 {
    view.window().map_or(0, |window| window.commits())
}

fn priority(view: &View) -> ImagePriority {
    match view.distance_from_sight() {
        None => ImagePriority::Visible,
        Some(distance) => ImagePriority::Ahead((distance - distance % DISTANCE_STEP) as u32),
    }
}

//! Loads the header of a picture and its overview, which is the whole picture at the size that fits the view.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rondo_images::{
    ContentMode, ImageError, ImageInfo, ImageLoader, ImagePart, ImagePriority, ImageProgress, ImageRequest,
    ImageSource, ImageTask, InfoTask, Watch,
};

use crate::geometry::PixelSize;

#[derive(Default)]
enum Step {
    /// The overview is needed, and may come from the cache.
    #[default]
    Wanted,
    /// The picture has to be checked against its source.
    NeedsRecheck,
    Loading {
        _task: Vec<ImageTask>,
    },
    Done,
}

/// The loads of one source, and their results. Dropping it cancels them.
pub(super) struct OverviewLoad {
    pub(super) source: ImageSource,
    pub(super) loader: ImageLoader,
    /// Called when any of the next four fields has changed.
    on_change: Box<dyn Fn()>,
    /// An overview that the view has not taken yet.
    pub(super) overview: RefCell<Option<ImagePart>>,
    pub(super) error: RefCell<Option<ImageError>>,
    pub(super) progress: Cell<Option<ImageProgress>>,
    pub(super) info: RefCell<Option<ImageInfo>>,
    /// Whether the load has ended since this was last cleared.
    has_ended: Cell<bool>,
    step: RefCell<Step>,
    /// The request for the overview. It stays the same through a resize, after which tiles sharpen the picture.
    request: RefCell<Option<ImageRequest>>,
    info_task: RefCell<Option<InfoTask>>,
    _watch: Watch,
}

impl OverviewLoad {
    pub(super) fn new(source: ImageSource, loader: ImageLoader, on_change: impl Fn() + 'static) -> Rc<Self> {
        Rc::new_cyclic(|this: &std::rc::Weak<Self>| {
            let this = this.clone();
            let _watch = loader.watch(&source, move || _ = this.upgrade().inspect(|this| this.recheck()));
            let (overview, error, progress, info, has_ended, step, request, info_task) = Default::default();
            let on_change = Box::new(on_change);
            Self {
                source,
                loader,
                on_change,
                overview,
                error,
                progress,
                info,
                has_ended,
                step,
                request,
                info_task,
                _watch,
            }
        })
    }

    pub(super) fn recheck(&self) {
        drop(self.step.replace(Step::NeedsRecheck));
        (self.on_change)();
    }

    /// Ends any load. The next [update](Self::update) starts from the cache.
    pub(super) fn cancel(&self) {
        drop((
            self.step.take(),
            self.request.take(),
            self.overview.take(),
            self.info_task.take(),
            self.progress.take(),
        ));
    }

    pub(super) fn is_done(&self) -> bool {
        matches!(*self.step.borrow(), Step::Done)
    }

    /// Returns `true` once after both loads have ended, so that the result is reported once.
    pub(super) fn take_ending(&self) -> bool {
        self.info_task.borrow().is_none() && self.has_ended.take()
    }

    /// Starts the loads that are due. `viewport` is turned to match the upright picture.
    pub(super) fn update(self: &Rc<Self>, viewport: PixelSize, priority: ImagePriority) {
        let trusts_cache = match *self.step.borrow() {
            Step::Wanted => true,
            Step::NeedsRecheck => false,
            Step::Loading { .. } | Step::Done => return,
        };
        let request = self.request.borrow_mut().get_or_insert_with(|| overview_request(&self.source, viewport)).clone();
        if !trusts_cache || self.info.borrow().is_none() {
            self.read_info();
        }
        if trusts_cache {
            if let Some(part) = self.loader.cached_part(&request) {
                return self.end(Ok(part));
            }
            self.overview.replace(self.loader.nearest_cached_part(&request));
        }
        let task = self.loader.load_parts([request], priority, {
            let end = self.notifying(Self::end);
            move |_, result| end(result)
        });
        task[0].on_progress(self.notifying(|this, progress| this.progress.set(Some(progress))));
        self.step.replace(Step::Loading { _task: task });
    }

    fn read_info(self: &Rc<Self>) {
        let answer = self.notifying(|this, info: Result<ImageInfo, ImageError>| {
            drop((this.info_task.take(), this.info.replace(info.ok())));
        });
        drop(self.info_task.replace(Some(self.loader.info(&self.source, answer))));
    }

    fn end(&self, result: Result<ImagePart, ImageError>) {
        drop((self.step.replace(Step::Done), self.progress.take()));
        self.error.replace(result.as_ref().err().inspect(|error| log::warn!("{error}")).cloned());
        self.overview.replace(result.ok());
        self.has_ended.set(true);
    }

    fn notifying<T, F: Fn(&Self, T)>(self: &Rc<Self>, note: F) -> impl Fn(T) + use<T, F> {
        let this = Rc::downgrade(self);
        move |report| {
            if let Some(this) = this.upgrade() {
                note(&this, report);
                (this.on_change)();
            }
        }
    }
}

pub(super) fn overview_request(source: &ImageSource, viewport: PixelSize) -> ImageRequest {
    ImageRequest::new(source, viewport, ContentMode::Fit).for_display()
}

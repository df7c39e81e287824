//! The photos of one place, loaded in the background.
//!
//! A folder of up to 2,000 files appears once. A larger one appears in steps, so that its size does not delay the first
//! screen:
//!
//! 1. A preview: the first 128 files that the file system names, sorted among themselves. They can be any of the files.
//! 2. All files, once they are listed. Those whose headers are still unread are placed by the date of modification.
//! 3. The final order, once all headers are read. Those nearest to the screen are read first.
//!
//! Once there are rows, they change only in the loop's default mode, and so never during a scroll or under an open menu.

use std::cell::{Cell, Ref, RefCell};
use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use jiff::tz::TimeZone;
use rondo_loop::{JoinHandle, Mode, RunLoop, sleep, timeout, unblock};
use rondo_ui::ImageLoader;

use super::folder::{self, Place, Scan};
use super::photo::Photo;
use super::rows::{Query, Rows};
use super::samples::Sample;

/// A worker lists this many entries at a time.
const BATCH: usize = 2000;
const PREVIEW_COUNT: usize = 128;
/// A worker reads this many headers at a time.
const CHUNK: usize = 64;
/// How long new rows wait for their headers. On a slow disk they appear without.
const HEADER_PATIENCE: Duration = Duration::from_millis(250);
/// How long the rest of a folder waits for the preview's pictures.
const PREVIEW_PATIENCE: Duration = Duration::from_secs(5);
/// How often work that is waiting for pictures to load looks again.
const PAUSE: Duration = Duration::from_millis(50);

/// The window, as the album sees it.
pub(crate) trait AlbumDelegate {
    fn rows_changed(&self, former_query: &Query);
    fn headers_read(&self, rows: Range<usize>);
    fn progress_changed(&self);
    fn row_in_sight(&self) -> usize;
    fn has_full_screen(&self) -> bool;
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Progress {
    Listing { found: usize },
    ReadingHeaders { percent: usize },
    Done,
    Failed(String),
}

pub(crate) struct Album {
    delegate: Weak<dyn AlbumDelegate>,
    place: RefCell<Place>,
    photos: RefCell<Arc<[Arc<Photo>]>>,
    is_listed: Cell<bool>,
    /// When the folder had last changed, as its listing began.
    folder_modified: Cell<Option<SystemTime>>,
    query: RefCell<Query>,
    rows: RefCell<Rows>,
    progress: RefCell<Progress>,
    // Replacing a task cancels it, so an answer never arrives for a folder or a query that the user has left.
    listing: Cell<Option<JoinHandle<()>>>,
    sorting: Cell<Option<JoinHandle<()>>>,
    reading: Cell<Option<JoinHandle<()>>>,
}

impl Album {
    pub(crate) fn new(delegate: Weak<dyn AlbumDelegate>) -> Rc<Self> {
        Rc::new(Self {
            delegate,
            place: Place::Samples.into(),
            photos: RefCell::default(),
            is_listed: Cell::default(),
            folder_modified: Cell::default(),
            query: RefCell::default(),
            rows: RefCell::default(),
            progress: Progress::Done.into(),
            listing: Cell::default(),
            sorting: Cell::default(),
            reading: Cell::default(),
        })
    }

    pub(crate) fn place(&self) -> Place {
        self.place.borrow().clone()
    }

    pub(crate) fn query(&self) -> Query {
        self.query.borrow().clone()
    }

    pub(crate) fn progress(&self) -> Progress {
        self.progress.borrow().clone()
    }

    /// The number of photos, whether or not they pass the filter.
    pub(crate) fn total(&self) -> usize {
        self.photos.borrow().len()
    }

    pub(crate) fn rows(&self) -> Ref<'_, Rows> {
        self.rows.borrow()
    }

    pub(crate) fn row_count(&self) -> usize {
        self.rows().photos.len()
    }

    pub(crate) fn photo(&self, row: usize) -> Arc<Photo> {
        self.rows().photos[row].clone()
    }

    pub(crate) fn key(&self, row: usize) -> u64 {
        self.rows().photos[row].key
    }

    pub(crate) fn open(self: &Rc<Self>, place: Place) {
        self.place.replace(place);
        self.reload();
        self.clear();
    }

    /// Reads the place again. The present rows stay meanwhile.
    pub(crate) fn reload(self: &Rc<Self>) {
        self.stop();
        self.is_listed.set(false);
        self.set_progress(Progress::Listing { found: 0 });
        let this = self.clone();
        self.listing.set(Some(RunLoop::current().spawn(async move {
            if let Err(error) = this.list().await {
                this.sorting.take();
                this.set_progress(Progress::Failed(error.to_string()));
                this.clear();
            }
        })));
    }

    /// Reloads if files have come, gone or been renamed since the folder was listed.
    pub(crate) fn reload_if_changed(self: &Rc<Self>) {
        let (this, Place::Folder(folder)) = (self.clone(), self.place()) else { return };
        if !matches!(self.progress(), Progress::Listing { .. }) {
            self.listing.set(Some(RunLoop::current().spawn(async move {
                if unblock(move || folder::modified(&folder)).await.is_ok_and(|now| now != this.folder_modified.get()) {
                    this.reload();
                }
            })));
        }
    }

    pub(crate) fn change_query(self: &Rc<Self>, change: impl FnOnce(&mut Query)) {
        change(&mut self.query.borrow_mut());
        self.sort();
    }

    /// Cancels the tasks, which keep the album alive.
    pub(crate) fn stop(&self) {
        drop((self.listing.take(), self.sorting.take(), self.reading.take()));
    }

    fn clear(&self) {
        self.photos.take();
        self.set_rows(Rows { query: self.query(), ..Rows::default() });
    }

    async fn list(self: &Rc<Self>) -> anyhow::Result<()> {
        let photos = match self.place() {
            Place::Samples => Sample::all().map(Photo::from_sample).map(Arc::new).collect(),
            Place::Folder(folder) => self.list_folder(folder).await?,
        };
        self.photos.replace(photos.into());
        self.is_listed.set(true);
        self.sort();
        Ok(())
    }

    async fn list_folder(self: &Rc<Self>, folder: PathBuf) -> anyhow::Result<Vec<Arc<Photo>>> {
        let former = self.photos.borrow().clone();
        let (modified, scan) =
            unblock(move || (folder::modified(&folder), Scan::start(&folder).and_then(|scan| scan.advance(BATCH + 1))))
                .await?;
        self.folder_modified.set(modified);
        let mut scan = scan?;
        let mut photos = Vec::new();
        while !scan.is_finished {
            if self.total() == 0 && scan.found.len() >= PREVIEW_COUNT {
                photos.extend(examine(scan.found.drain(..PREVIEW_COUNT).collect()).await?);
                self.preview(&photos).await;
            }
            if self.total() > 0 {
                photos.extend(examine(std::mem::take(&mut scan.found)).await?);
            }
            self.set_progress(Progress::Listing { found: photos.len() });
            scan = unblock(move || scan.advance(BATCH)).await??;
        }
        photos.extend(examine(scan.found).await?);
        if !former.is_empty() {
            photos = unblock(move || reuse_unchanged(photos, &former)).await?;
        }
        if photos.len() <= BATCH {
            read_headers_briefly(&photos).await;
        }
        Ok(photos)
    }

    /// Shows `photos`, and leaves the disk and the processor to them until they are on screen.
    async fn preview(self: &Rc<Self>, photos: &[Arc<Photo>]) {
        read_headers_briefly(photos).await;
        self.photos.replace(photos.into());
        self.sort();
        let shown = async {
            while !photos.is_empty() && self.delegate.upgrade().is_some_and(|window| !window.has_full_screen()) {
                sleep(PAUSE).await;
            }
        };
        timeout(PREVIEW_PATIENCE, shown).await.ok();
    }

    fn sort(self: &Rc<Self>) {
        let (this, photos, query) = (self.clone(), self.photos.borrow().clone(), self.query());
        let modes = if self.row_count() == 0 { Mode::COMMON } else { Mode::DEFAULT };
        self.sorting.set(Some(RunLoop::current().task().in_modes(modes).spawn(async move {
            let Ok(rows) = unblock(move || Rows::new(&photos, query)).await else { return };
            let is_provisional = rows.is_provisional;
            this.set_rows(rows);
            if is_provisional {
                this.reading.set(Some(RunLoop::current().spawn(this.clone().read_nearest_headers_first())));
            } else if this.is_listed.get() {
                this.set_progress(Progress::Done);
            }
        })));
    }

    async fn read_nearest_headers_first(self: Rc<Self>) {
        let count = self.row_count();
        let mut starts: Vec<_> = (0..count).step_by(CHUNK).collect();
        while let Some(window) = self.delegate.upgrade() {
            let sight = window.row_in_sight();
            let distance = |index: &usize| starts[*index].abs_diff(sight);
            let Some(nearest) = (0..starts.len()).min_by_key(distance) else { break };
            // Pictures go before the headers that are far from the screen.
            if distance(&nearest) > 4 * CHUNK && !ImageLoader::current().is_idle() {
                sleep(PAUSE).await;
                continue;
            }
            let start = starts.swap_remove(nearest);
            let rows = start..count.min(start + CHUNK);
            if self.is_listed.get() {
                self.set_progress(Progress::ReadingHeaders {
                    percent: 100 - (100 * starts.len() * CHUNK / count).max(1),
                });
            }
            let photos = self.rows().photos[rows.clone()].to_vec();
            read_headers(photos).await;
            window.headers_read(rows);
        }
        self.sort();
    }

    fn set_rows(&self, rows: Rows) {
        // Its indices are those of the former rows.
        self.reading.take();
        let former = self.rows.replace(rows);
        self.delegate.upgrade().inspect(|window| window.rows_changed(&former.query));
    }

    fn set_progress(&self, progress: Progress) {
        if self.progress.replace(progress.clone()) != progress {
            self.delegate.upgrade().inspect(|window| window.progress_changed());
        }
    }
}

/// Asks the file system about `paths`, and keeps those that are pictures.
async fn examine(paths: Vec<PathBuf>) -> anyhow::Result<Vec<Arc<Photo>>> {
    let photos = unblock(move || {
        let zone = TimeZone::system();
        paths.into_iter().filter_map(|path| Photo::from_file(path, &zone)).map(Arc::new).collect()
    });
    Ok(photos.await?)
}

/// Unchanged photos keep their headers, and so their places, when the folder is read again.
fn reuse_unchanged(photos: Vec<Arc<Photo>>, former: &[Arc<Photo>]) -> Vec<Arc<Photo>> {
    let former: HashMap<_, _> = former.iter().map(|photo| (photo.key, photo)).collect();
    let reuse = |photo: Arc<Photo>| match former.get(&photo.key) {
        Some(&known) if known.can_stand_for(&photo) => known.clone(),
        _ => photo,
    };
    photos.into_iter().map(reuse).collect()
}

async fn read_headers(photos: Vec<Arc<Photo>>) {
    unblock(move || photos.iter().for_each(|photo| photo.read_header())).await.ok();
}

async fn read_headers_briefly(photos: &[Arc<Photo>]) {
    let all = async {
        for chunk in photos.chunks(CHUNK) {
            read_headers(chunk.to_vec()).await;
        }
    };
    timeout(HEADER_PATIENCE, all).await.ok();
}

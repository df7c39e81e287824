//! The pixels that an image view holds: its picture, and what it shows until the picture is there.

use std::cell::RefCell;
use std::sync::{Arc, Weak};

use rondo_images::{Bitmap, ImageError};

use crate::geometry::PixelSize;
use crate::tree::DisplayLink;

/// What an [`ImageView`](crate::ImageView) is showing. [`ImageView::state`](crate::ImageView::state) returns it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum ImageState {
    /// The view has not been given a picture, and shows its placeholder colour.
    #[default]
    Empty,
    /// The picture has not arrived yet. The view shows a preview or another size from the cache, if there is one, and
    /// otherwise its placeholder colour.
    Loading,
    /// The view shows this picture.
    Ready(Arc<Bitmap>),
    /// The load failed, and the view shows a broken-image mark.
    Failed(ImageError),
}

pub(super) type LoadResult = Result<Arc<Bitmap>, ImageError>;

/// A picture that the view has let go of, so that the cache may evict it.
struct Released {
    bitmap: Weak<Bitmap>,
    /// A view that takes its size from the picture keeps that size.
    size: PixelSize,
}

/// A fade from the stand-in to the picture.
pub(super) struct Fade {
    pub(super) _link: DisplayLink,
    pub(super) opacity: f64,
}

#[derive(Default)]
pub(super) struct Content {
    pub(super) shown: RefCell<ImageState>,
    /// The app's stand-in for the picture.
    pub(super) preview: RefCell<Option<Arc<Bitmap>>>,
    pub(super) fade: RefCell<Option<Fade>>,
    /// The cache's stand-in: the same picture at another size.
    other_size: RefCell<Option<Arc<Bitmap>>>,
    released: RefCell<Option<Released>>,
}

impl Content {
    /// A released picture counts as ready for as long as the cache has it.
    pub(super) fn state(&self) -> ImageState {
        let released = self.released.borrow().as_ref().and_then(|released| released.bitmap.upgrade());
        released.map_or_else(|| self.shown.borrow().clone(), ImageState::Ready)
    }

    pub(super) fn picture_size(&self) -> Option<PixelSize> {
        self.picture().map(|bitmap| bitmap.size()).or(self.released.borrow().as_ref().map(|released| released.size))
    }

    pub(super) fn is_released(&self) -> bool {
        self.released.borrow().is_some()
    }

    /// The sharper of the two stand-ins.
    pub(super) fn stand_in(&self) -> Option<Arc<Bitmap>> {
        let (other_size, preview) = (self.other_size.borrow(), self.preview.borrow());
        other_size.iter().chain(&*preview).max_by_key(|bitmap| bitmap.size().area()).cloned()
    }

    pub(super) fn reset(&self, shown: ImageState) {
        drop((self.fade.take(), self.released.take(), self.preview.take(), self.other_size.take()));
        drop(self.shown.replace(shown));
    }

    /// Uses another size of the picture as a stand-in, or in place of a picture that has fewer pixels than both it and
    /// `useful_area`. Returns whether it did either.
    pub(super) fn offer_other_size(&self, bitmap: Arc<Bitmap>, useful_area: usize) -> bool {
        match &mut *self.shown.borrow_mut() {
            ImageState::Ready(own) if own.size().area() < bitmap.size().area().min(useful_area) => *own = bitmap,
            ImageState::Loading => drop(self.other_size.replace(Some(bitmap))),
            _ => return false,
        }
        true
    }

    /// Shows the result of a load. An error shows only if there are no pixels to keep showing. Returns `false` if the
    /// result is the picture that is shown already.
    pub(super) fn accept(&self, result: &LoadResult) -> bool {
        let state = match (result, self.picture()) {
            (Ok(new), Some(own)) if Arc::ptr_eq(new, &own) => return false,
            (Ok(new), _) => ImageState::Ready(new.clone()),
            (Err(error), own) => {
                own.or(self.other_size.take()).map_or_else(|| ImageState::Failed(error.clone()), ImageState::Ready)
            }
        };
        drop((self.shown.replace(state), self.released.take()));
        self.drop_unseen_stand_ins();
        true
    }

    /// An opacity of 1 ends the fade.
    pub(super) fn set_fade_opacity(&self, opacity: f64) {
        let fade = self.fade.take().filter(|_| opacity < 1.0);
        self.fade.replace(fade.map(|fade| Fade { opacity, ..fade }));
        self.drop_unseen_stand_ins();
    }

    /// Lets go of the pixels that came from the cache. Returns whether there were any.
    pub(super) fn release(&self) -> bool {
        let had_other_size = self.other_size.take().is_some();
        let Some(bitmap) = self.picture() else { return had_other_size };
        self.reset(ImageState::Loading);
        self.released.replace(Some(Released { bitmap: Arc::downgrade(&bitmap), size: bitmap.size() }));
        true
    }

    /// Shows the released picture again. Returns `false` if the cache has evicted it.
    pub(super) fn restore(&self) -> bool {
        let ImageState::Ready(bitmap) = self.state() else { return false };
        drop((self.shown.replace(ImageState::Ready(bitmap)), self.released.take()));
        true
    }

    fn picture(&self) -> Option<Arc<Bitmap>> {
        if let ImageState::Ready(bitmap) = &*self.shown.borrow() { Some(bitmap.clone()) } else { None }
    }

    fn drop_unseen_stand_ins(&self) {
        if self.fade.borrow().is_none() {
            drop((self.preview.take(), self.other_size.take()));
        }
    }
}

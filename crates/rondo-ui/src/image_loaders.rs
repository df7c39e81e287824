//! Keeps track of the image loaders that this thread's views use, so that windows can tell each of them about frames.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use rondo_images::ImageLoader;

thread_local! {
    /// The loaders that have been given to a view that is still alive.
    static CUSTOM: RefCell<Vec<Weak<ImageLoader>>> = RefCell::default();
}

/// The loader of one view: the thread's shared loader, unless the app has chosen another.
#[derive(Default)]
pub(crate) struct ViewLoader(RefCell<Option<Rc<ImageLoader>>>);

impl ViewLoader {
    pub(crate) fn get(&self) -> ImageLoader {
        self.0.borrow().as_deref().cloned().unwrap_or_else(ImageLoader::current)
    }

    /// Also makes `loader` one of [`all`], for as long as a view uses it.
    pub(crate) fn set(&self, loader: &ImageLoader) {
        let shared = custom().into_iter().find(|known| **known == *loader).unwrap_or_else(|| {
            let shared = Rc::new(loader.clone());
            CUSTOM.with_borrow_mut(|custom| {
                custom.retain(|other| other.strong_count() > 0);
                custom.push(Rc::downgrade(&shared));
            });
            shared
        });
        drop(self.0.replace(Some(shared)));
    }
}

/// Each loader that a view uses and the thread's shared loader, once each.
pub(crate) fn all() -> impl Iterator<Item = ImageLoader> {
    let custom = custom().into_iter().map(Rc::unwrap_or_clone).filter(|loader| *loader != ImageLoader::current());
    custom.chain([ImageLoader::current()])
}

fn custom() -> Vec<Rc<ImageLoader>> {
    CUSTOM.with_borrow(|custom| custom.iter().filter_map(Weak::upgrade).collect())
}

//! The image loaders that this thread's views use, all of which must hear of windows and frames.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use rondo_images::ImageLoader;

thread_local! {
    static GIVEN: RefCell<Vec<Weak<ImageLoader>>> = RefCell::default();
}

/// Counts `loader` among [`all`] for as long as the result lives.
pub(crate) fn enlist(loader: &ImageLoader) -> Rc<ImageLoader> {
    given().into_iter().find(|known| **known == *loader).unwrap_or_else(|| {
        let loader = Rc::new(loader.clone());
        GIVEN.with_borrow_mut(|given| {
            given.retain(|other| other.strong_count() > 0);
            given.push(Rc::downgrade(&loader));
        });
        loader
    })
}

pub(crate) fn all() -> impl Iterator<Item = ImageLoader> {
    given().into_iter().map(Rc::unwrap_or_clone).chain([ImageLoader::current()])
}

fn given() -> Vec<Rc<ImageLoader>> {
    GIVEN.with_borrow(|given| given.iter().filter_map(Weak::upgrade).collect())
}

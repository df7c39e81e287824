//! The view that loads and shows a picture.

mod drawing;
mod image_view;
mod loading;
mod playback;
mod prefetching;

pub(super) use drawing::{draw_broken_mark, draw_progress};
pub use image_view::ImageView;
pub use loading::ImageState;
pub(super) use prefetching::Prefetches;

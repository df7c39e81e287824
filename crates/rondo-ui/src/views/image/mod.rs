//! The view that loads and shows a picture.

mod content;
mod drawing;
mod image_view;
mod loading;
mod playback;
mod prefetching;
mod sizing;

pub use content::ImageState;
pub(super) use drawing::{draw_broken_mark, draw_progress};
pub use image_view::ImageView;
pub(super) use prefetching::Prefetches;
pub(super) use sizing::lay_out_after;

//! The view that loads and shows a picture.

mod drawing;
mod image_view;
mod loading;
mod prefetching;

pub use image_view::ImageView;
pub use loading::ImageState;

//! A picture of any size that the user zooms and pans.

mod feed;
mod framing;
mod mosaic;
mod picture_view;
mod piece;
mod scene;
mod stage;
mod state;

pub use picture_view::PictureView;
pub use stage::PictureZoom;

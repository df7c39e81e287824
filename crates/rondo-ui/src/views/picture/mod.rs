//! A picture of any size that the user zooms and pans.

mod bitmap_view;
mod overview_load;
mod picture_geometry;
mod picture_view;
mod placement;
mod state;
mod tile_set;
mod zoom_keeper;

pub use picture_geometry::PictureZoom;
pub use picture_view::PictureView;

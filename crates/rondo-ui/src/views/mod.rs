//! The ready-made views.

mod collection;
mod handle;
mod image_view;
mod label;
mod scroll;

pub use collection::{CollectionView, GridView, ListView, MAX_ROWS, RowAlignment, RowError, Selection, SelectionMode};
pub use image_view::{ImageState, ImageView};
pub use label::Label;
pub use scroll::{Animation, ScrollAxes, ScrollView, Scrollable};

//! The public types, and their methods by topic.

mod collection_view;
mod edits;
mod grid_view;
mod layout;
mod list_view;
mod screen_readers;
mod scrolling;
mod selecting;
mod wide_content;

pub use collection_view::CollectionView;
pub use grid_view::GridView;
pub use list_view::ListView;

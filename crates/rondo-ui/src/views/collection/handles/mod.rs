//! The public types, and their methods by topic.

mod any_collection_view;
mod collection_view;
mod edits;
mod grid_view;
mod layout;
mod list_view;
mod screen_readers;
mod scrolling;
mod selecting;
mod wide_content;

pub use any_collection_view::AnyCollectionView;
pub use collection_view::CollectionView;
pub use grid_view::GridView;
pub use list_view::ListView;

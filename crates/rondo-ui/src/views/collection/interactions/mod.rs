//! Input that a list handles only once the app asks for it: drags, drops, row menus and typing to jump.

mod dragging;
mod dropping;
mod gaps;
mod row_menu;
mod type_ahead;

pub use dropping::RowDrop;

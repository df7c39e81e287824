//! Commands, and the menus that offer them.

mod command;
mod context_menu;
mod entries;
mod item_view;
mod keys;
mod menu_bar;
mod panel;
mod pointing;

pub use command::Command;
pub(super) use context_menu::ContextMenu;
pub use entries::Menu;
pub use menu_bar::MenuBar;
pub use panel::OpenMenu;
pub(super) use panel::Renewal;

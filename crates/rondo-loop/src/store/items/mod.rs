//! Sources, ports and observers.

mod item;
mod observers;
mod signalled;
mod table;

pub(crate) use item::{Callbacks, Hooks, Item, ItemId, ItemList, Kind};
pub(crate) use signalled::Signalled;
pub(crate) use table::ItemTable;

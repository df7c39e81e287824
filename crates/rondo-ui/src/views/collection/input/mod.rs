//! The clicks and keys that every list handles.

mod events;
mod in_place;
mod press;
mod reading;
mod rubber_band;

pub(super) use in_place::is_typing_in_cell;

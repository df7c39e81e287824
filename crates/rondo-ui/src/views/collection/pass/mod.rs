//! What a list does when it is laid out: it scrolls, fills and places cells, and prefetches.

mod animating;
mod highlighting;
mod layout_pass;
mod prefetching;
mod scroll_target;

pub(super) use layout_pass::LayoutPass;

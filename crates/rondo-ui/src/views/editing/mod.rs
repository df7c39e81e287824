//! The input handling that text views, text fields and selectable labels share.

mod commands;
mod decorations;
mod delegate;
mod description;
mod events;
mod fitting;
mod interaction;
mod keys;
mod links;
mod pointer;

pub use decorations::LineDecorations;
pub use delegate::TextDelegate;
pub use interaction::{TextAccess, TextInteraction};
pub use keys::FieldAction;

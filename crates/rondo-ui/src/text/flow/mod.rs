//! The layout of text, which labels, fields and text views all use.
//!
//! The text is divided into *spans* of bytes, from top to bottom. A span that has been laid out holds a *block*: a
//! `Passage` of wrapped lines, or a `LongLine` that is not wrapped. A span that has not is a *gap*, whose height is an
//! estimate. `BlockBuilder` turns gaps into blocks, and `Typesetter` asks it to as queries need them.

mod block_builder;
mod drawing;
mod geometry;
mod measuring;
mod options;
mod passage;
mod span_list;
mod steps;
mod text_flow;
mod typesetter;
mod updating;
mod viewport;

pub use geometry::{TextCharacter, TextLine, TextLink};
pub use options::{TextAlignment, Truncation};
pub use text_flow::TextFlow;

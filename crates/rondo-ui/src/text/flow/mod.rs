//! The layout of text, which labels, fields and text views all use.

mod drawing;
mod geometry;
mod measuring;
mod options;
mod passage;
mod setter;
mod steps;
mod text_flow;
mod track;
mod typesetter;
mod updating;
mod viewport;

pub use geometry::{TextCharacter, TextLine, TextLink};
pub use options::{TextAlignment, Truncation};
pub use text_flow::TextFlow;

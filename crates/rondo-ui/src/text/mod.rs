//! Styled text, shaped by parley and turned into cached glyph images.

mod fonts;
mod glyphs;
mod layout;
mod styled;

pub(crate) use fonts::{FontSource, use_fonts};
pub(crate) use glyphs::{GlyphImage, Mark};
pub use layout::{TextAlignment, TextLayout};
pub use styled::{FontFamily, Text, TextStyle};

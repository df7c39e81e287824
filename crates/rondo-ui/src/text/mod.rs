//! Styled text, shaped by parley and turned into cached glyph images.

mod ascii_face;
mod block;
mod editor;
mod ellipsis;
mod excerpt;
mod fallback;
mod fonts;
mod glyphs;
mod history;
mod layout;
mod plain_line;
mod runs;
mod style;
mod styled;
mod viewport;

pub use editor::{LineEditor, Motion};
pub(crate) use fonts::{FontSource, use_fonts};
pub(crate) use glyphs::{GlyphImage, GlyphRow, Mark};
pub use layout::{TextAlignment, TextLayout};
pub use style::{FamilyKey, FontFamily, TextStyle};
pub use styled::{InlineImage, Text};

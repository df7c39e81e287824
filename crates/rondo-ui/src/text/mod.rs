//! Styled text, shaped by parley and turned into cached glyph images.

mod ascii_face;
mod block;
mod catalog;
mod color_glyphs;
mod editor;
mod ellipsis;
mod excerpt;
mod fallback;
mod fonts;
mod glyphs;
mod history;
mod layout;
mod locale;
mod plain_line;
mod runs;
mod style;
mod styled;
mod unicode;
mod viewport;

pub use catalog::FontError;
pub(crate) use catalog::FontSource;
pub use editor::{LineEditor, Motion};
pub(crate) use fonts::{add_font, font_names, use_fonts};
pub(crate) use glyphs::{GlyphImage, GlyphRow, Mark};
pub use layout::{TextAlignment, TextLayout};
pub use style::{FamilyKey, FontFamily, TextStyle};
pub use styled::{InlineImage, Text};

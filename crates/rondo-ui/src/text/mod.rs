//! Styled text: its storage, its layout, its editing, and its glyphs as cached images.
//!
//! Text goes through these steps. `storage` holds the characters. `fallback` chooses a font for each grapheme,
//! `shaping` turns a paragraph into glyphs, and `wrapping` breaks those into lines. `flow` decides which paragraphs
//! need that work. `marks` lists what to draw for a line, and `glyphs` rasterises it. `editor` adds a selection and
//! undo to a flow.

mod boundaries;
mod catalog;
mod color_glyphs;
mod description;
mod direction;
mod editor;
mod empty_dictionaries;
mod fallback;
mod flow;
mod fonts;
mod fragment;
mod glyphs;
mod latin_face;
mod layout;
mod line_editor;
mod locale;
mod marks;
mod position;
mod runs;
mod shaped;
mod shaping;
mod storage;
mod style;
mod styled;
mod typeface;
mod unicode;
mod wrapping;

pub use catalog::FontError;
pub(crate) use catalog::FontSource;
pub use editor::{Granularity, Motion, TextEditor};
pub use flow::{TextAlignment, TextCharacter, TextFlow, TextLine, TextLink, Truncation};
pub(crate) use fonts::{add_font, font_names, use_fonts};
pub(crate) use glyphs::{GlyphImage, GlyphRow, Mark};
pub use layout::TextLayout;
pub use line_editor::LineEditor;
pub(crate) use marks::Pass;
pub use position::{Affinity, TextPosition};
pub use storage::TextChange;
pub use style::{FamilyKey, FontFamily, TextStyle};
pub(crate) use styled::byte_range;
pub use styled::{InlineImage, Text};

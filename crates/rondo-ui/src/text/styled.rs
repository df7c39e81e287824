//! Text and its styles.

use std::ops::Range;

use crate::color::Color;

/// Larger text would make glyph images of many megabytes each.
const MAX_FONT_SIZE: f64 = 1024.0;
pub(super) const DEFAULT_SIZE: f32 = 14.0;

/// A typeface. Characters that it lacks come from the system's other fonts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FontFamily {
    /// The system's interface font.
    System,
    /// The system's fixed-width font.
    Monospace,
    /// An installed family, or the interface font if there is none of that name.
    Named(&'static str),
}

/// How text looks. What a span's style leaves unset comes from its label's, and then from the
/// [`Theme`](crate::Theme): by default the system font at 14 pixels in [`Color::LABEL`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct TextStyle {
    pub(super) family: Option<FontFamily>,
    pub(super) size: Option<FontSize>,
    pub(super) weight: Option<u16>,
    pub(super) color: Option<Color>,
    pub(super) slant: Option<parley::FontStyle>,
    pub(super) underline: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum FontSize {
    Pixels(f32),
    /// So many times the size around it.
    Relative(f32),
}

impl FontSize {
    pub(super) fn within(self, outer: f32) -> f32 {
        match self {
            Self::Pixels(size) => size,
            Self::Relative(factor) => (factor * outer).clamp(1.0, MAX_FONT_SIZE as f32),
        }
    }
}

impl TextStyle {
    /// A style that sets nothing.
    pub const fn new() -> Self {
        Self { family: None, size: None, weight: None, color: None, slant: None, underline: None }
    }

    /// Sets the typeface.
    pub const fn family(self, family: FontFamily) -> Self {
        Self { family: Some(family), ..self }
    }

    /// Sets the font size in logical pixels, clamped to the range from 1 to 1024.
    pub const fn size(self, size: f64) -> Self {
        Self { size: Some(FontSize::Pixels(size.max(1.0).min(MAX_FONT_SIZE) as f32)), ..self }
    }

    /// Sets the font size to `factor` times the theme's, or in a span times its label's. It is clamped as
    /// [`size`](Self::size) is. A heading that is sized in this way grows with the theme.
    pub const fn relative_size(self, factor: f64) -> Self {
        Self { size: Some(FontSize::Relative(factor.max(0.0).min(MAX_FONT_SIZE) as f32)), ..self }
    }

    /// Sets the weight as in CSS: 400 is regular and 700 bold.
    pub const fn weight(self, weight: u16) -> Self {
        Self { weight: Some(weight), ..self }
    }

    /// Makes the text bold.
    pub const fn bold(self) -> Self {
        self.weight(700)
    }

    /// Makes the text italic.
    pub const fn italic(self) -> Self {
        Self { slant: Some(parley::FontStyle::Italic), ..self }
    }

    /// Underlines the text.
    pub const fn underline(self) -> Self {
        Self { underline: Some(true), ..self }
    }

    /// Sets the colour.
    pub const fn color(self, color: Color) -> Self {
        Self { color: Some(color), ..self }
    }

    /// The font size of text that has only this style.
    pub(crate) fn font_size(&self) -> f32 {
        self.size.map_or(DEFAULT_SIZE, |size| size.within(DEFAULT_SIZE))
    }

    /// This style, with the family and the size of `font` where it has none of its own.
    #[inline]
    pub(super) fn in_font(self, font: &Self) -> Self {
        let size = self.size.map(|size| FontSize::Pixels(size.within(font.font_size()))).or(font.size);
        Self { family: self.family.or(font.family), size, ..self }
    }
}

/// A string whose spans may have styles of their own. Any string converts into one.
///
/// ```
/// # use rondo_ui::{Text, TextStyle};
/// let text = Text::from("3 new ").span("photos", TextStyle::new().bold());
/// assert_eq!(text.as_str(), "3 new photos");
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Text {
    string: String,
    spans: Vec<Span>,
}

pub(super) type Span = (Range<usize>, TextStyle);

impl Text {
    /// Appends `string` in `style`. Past 65,535 changes to a new style in one paragraph, spans look like plain text.
    #[must_use]
    pub fn span(mut self, string: impl AsRef<str>, style: TextStyle) -> Self {
        let start = self.string.len();
        self.string.push_str(string.as_ref());
        self.spans.push((start..self.string.len(), style));
        self
    }

    /// The characters, without their styles.
    pub fn as_str(&self) -> &str {
        &self.string
    }

    /// The spans of a part of the text, cut to that part and counted from its start.
    pub(super) fn spans_in(&self, part: Range<usize>) -> impl Iterator<Item = Span> {
        let Range { start, end } = part;
        let from_start = &self.spans[self.spans.partition_point(|(range, _)| range.end <= start)..];
        let inside = from_start.iter().take_while(move |(range, _)| range.start < end);
        inside.map(move |(range, style)| (range.start.max(start) - start..range.end.min(end) - start, *style))
    }
}

impl From<String> for Text {
    fn from(string: String) -> Self {
        Self { string, spans: Vec::new() }
    }
}

impl From<&str> for Text {
    fn from(string: &str) -> Self {
        string.to_owned().into()
    }
}

impl From<&String> for Text {
    fn from(string: &String) -> Self {
        string.clone().into()
    }
}

impl From<std::borrow::Cow<'_, str>> for Text {
    fn from(string: std::borrow::Cow<'_, str>) -> Self {
        string.into_owned().into()
    }
}

//! How text looks.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZeroU16;

use super::locale::parse_language;
use crate::color::Color;

/// Larger text would make glyph images of many megabytes each.
const MAX_FONT_SIZE: f64 = 1024.0;
const MAX_LINE_HEIGHT: f64 = 16.0;
pub(super) const DEFAULT_SIZE: f32 = 14.0;
pub(super) const DEFAULT_COLOR: Color = Color::LABEL;

/// A font family. Characters that the family lacks come from other fonts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FontFamily {
    /// The system's interface font.
    System,
    /// The system's fixed-width font.
    Monospace,
    /// An installed or [added](crate::App::add_font) family. If there is none of that name, the interface font is used.
    Named(&'static str),
    /// A family whose name was not known until run time. [`FontFamily::from_name`] makes one.
    Keyed(FamilyKey),
}

impl FontFamily {
    /// Names a family at run time, as from a settings file. It works as [`Named`](Self::Named) does, and ignores case.
    pub fn from_name(name: &str) -> Self {
        Self::Keyed(FamilyKey::new(name))
    }
}

/// A hash of a family's name. It lets [`FontFamily`] be `Copy` without keeping the name in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FamilyKey(u64);

impl FamilyKey {
    pub(super) fn new(name: &str) -> Self {
        let mut hasher = DefaultHasher::new();
        name.chars().flat_map(char::to_lowercase).for_each(|letter| letter.hash(&mut hasher));
        Self(hasher.finish())
    }
}

/// The start of a language tag, which is enough for its language, script and region. Zeros fill the rest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct LanguageTag([u8; 12]);

impl LanguageTag {
    const fn new(tag: &str) -> Self {
        let (tag, mut bytes, mut length) = (tag.as_bytes(), [0; 12], 0);
        while length < tag.len() && length < bytes.len() {
            bytes[length] = tag[length];
            length += 1;
        }
        // Half of a subtag could be taken for a region.
        while 0 < length && length < tag.len() && tag[length].is_ascii_alphanumeric() {
            length -= 1;
            bytes[length] = 0;
        }
        Self(bytes)
    }

    pub(super) fn parse(&self) -> Option<parley::Language> {
        parse_language(str::from_utf8(&self.0).ok()?)
    }
}

/// The font, size, weight, colour and decorations of text.
///
/// ```
/// # use rondo_ui::{Color, Label, TextStyle};
/// const CAPTION: TextStyle = TextStyle::new().relative_size(0.85).color(Color::SECONDARY_LABEL);
/// let date = Label::styled("Yesterday", CAPTION);
/// ```
///
/// A style holds only what you set. A span takes the rest from its view's style, and the view from the
/// [`Theme`](crate::Theme). The default is the system font at 14 pixels in [`Color::LABEL`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct TextStyle {
    pub(super) family: Option<FontFamily>,
    pub(super) size: Option<FontSize>,
    pub(super) weight: Option<NonZeroU16>,
    pub(super) color: Option<Color>,
    pub(super) background: Option<Color>,
    pub(super) italic: Option<bool>,
    pub(super) underline: Option<bool>,
    pub(super) strikethrough: Option<bool>,
    /// In font sizes.
    pub(super) line_height: Option<f32>,
    pub(super) language: Option<LanguageTag>,
    /// How many fonts the app has added. It is part of a theme's style, so that adding a font shapes text again.
    pub(super) font_set: u16,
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
        Self {
            family: None,
            size: None,
            weight: None,
            color: None,
            background: None,
            italic: None,
            underline: None,
            strikethrough: None,
            line_height: None,
            language: None,
            font_set: 0,
        }
    }

    /// Sets the typeface.
    pub const fn family(self, family: FontFamily) -> Self {
        Self { family: Some(family), ..self }
    }

    /// Sets the font size in logical pixels, clamped to the range from 1 to 1024.
    pub const fn size(self, size: f64) -> Self {
        Self { size: Some(FontSize::Pixels(size.max(1.0).min(MAX_FONT_SIZE) as f32)), ..self }
    }

    /// Sets the font size to `factor` times the theme's text size, so that the text grows with the theme. In a span,
    /// the factor applies to the size of the view's own style. The result is clamped to the range from 1 to 1024.
    pub const fn relative_size(self, factor: f64) -> Self {
        Self { size: Some(FontSize::Relative(factor.max(0.0).min(MAX_FONT_SIZE) as f32)), ..self }
    }

    /// Sets the weight as in CSS: 400 is regular and 700 is bold. The family's nearest weight is used.
    pub const fn weight(self, weight: u16) -> Self {
        Self { weight: Some(NonZeroU16::MIN.saturating_add(weight.saturating_sub(1))), ..self }
    }

    /// Sets the weight to 100.
    pub const fn thin(self) -> Self {
        self.weight(100)
    }

    /// Sets the weight to 300.
    pub const fn light(self) -> Self {
        self.weight(300)
    }

    /// Sets the weight to 400, which undoes the boldness of the text around a span.
    pub const fn regular(self) -> Self {
        self.weight(400)
    }

    /// Sets the weight to 500.
    pub const fn medium(self) -> Self {
        self.weight(500)
    }

    /// Sets the weight to 600.
    pub const fn semibold(self) -> Self {
        self.weight(600)
    }

    /// Makes the text bold, which is a weight of 700.
    pub const fn bold(self) -> Self {
        self.weight(700)
    }

    /// Sets the weight to 900.
    pub const fn heavy(self) -> Self {
        self.weight(900)
    }

    /// Makes the text italic.
    pub const fn italic(self) -> Self {
        self.with_italic(true)
    }

    /// Makes the text italic or upright.
    pub const fn with_italic(self, italic: bool) -> Self {
        Self { italic: Some(italic), ..self }
    }

    /// Underlines the text.
    pub const fn underline(self) -> Self {
        self.with_underline(true)
    }

    /// Turns the underline on or off.
    pub const fn with_underline(self, underline: bool) -> Self {
        Self { underline: Some(underline), ..self }
    }

    /// Draws a line through the text.
    pub const fn strikethrough(self) -> Self {
        self.with_strikethrough(true)
    }

    /// Turns the line through the text on or off.
    pub const fn with_strikethrough(self, strikethrough: bool) -> Self {
        Self { strikethrough: Some(strikethrough), ..self }
    }

    /// Sets the colour.
    pub const fn color(self, color: Color) -> Self {
        Self { color: Some(color), ..self }
    }

    /// Sets the colour behind the text, as a highlighter pen does.
    pub const fn background(self, color: Color) -> Self {
        Self { background: Some(color), ..self }
    }

    /// Sets the height of a line to `factor` times the font size, clamped to the range from 0.5 to 16. Without this,
    /// the font decides.
    pub const fn line_height(self, factor: f64) -> Self {
        Self { line_height: Some(factor.max(0.5).min(MAX_LINE_HEIGHT) as f32), ..self }
    }

    /// Sets the language of the text, as a tag such as `ja` or `zh-Hant`. The language chooses between the Chinese,
    /// Japanese and Korean forms of a character. With no tag, or a malformed one, the user's locale chooses.
    pub const fn language(self, tag: &str) -> Self {
        Self { language: Some(LanguageTag::new(tag)), ..self }
    }

    /// Returns this style, with everything that it leaves unset taken from `other`.
    pub fn or(self, other: Self) -> Self {
        Self {
            family: self.family.or(other.family),
            size: self.size.or(other.size),
            weight: self.weight.or(other.weight),
            color: self.color.or(other.color),
            background: self.background.or(other.background),
            italic: self.italic.or(other.italic),
            underline: self.underline.or(other.underline),
            strikethrough: self.strikethrough.or(other.strikethrough),
            line_height: self.line_height.or(other.line_height),
            language: self.language.or(other.language),
            font_set: self.font_set.max(other.font_set),
        }
    }

    /// Whether this style sets a weight of 600 or more.
    pub fn is_bold(&self) -> bool {
        self.weight.is_some_and(|weight| weight.get() >= 600)
    }

    /// Whether this style makes text italic.
    pub fn is_italic(&self) -> bool {
        self.italic == Some(true)
    }

    /// Whether this style underlines text.
    pub fn has_underline(&self) -> bool {
        self.underline == Some(true)
    }

    /// Whether this style draws a line through text.
    pub fn has_strikethrough(&self) -> bool {
        self.strikethrough == Some(true)
    }

    pub(crate) const fn in_font_set(self, font_set: u16) -> Self {
        Self { font_set, ..self }
    }

    /// Without what has no effect on shaping.
    pub(super) fn font_only(self) -> Self {
        Self { color: None, background: None, underline: None, strikethrough: None, line_height: None, ..self }
    }

    /// The font size of text that has only this style.
    pub(crate) fn font_size(&self) -> f32 {
        self.size.map_or(DEFAULT_SIZE, |size| size.within(DEFAULT_SIZE))
    }

    /// This style, with the family and the size of `font` where it has none of its own.
    #[inline]
    pub(super) fn in_font(self, font: &Self) -> Self {
        let size = self.size.map(|size| FontSize::Pixels(size.within(font.font_size()))).or(font.size);
        Self { family: self.family.or(font.family), size, font_set: self.font_set.max(font.font_set), ..self }
    }
}

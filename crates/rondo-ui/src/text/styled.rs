//! A string with styles, links and images.

use std::ops::{Bound, Range, RangeBounds};
use std::sync::Arc;

use rondo_images::Bitmap;

use super::runs::Runs;
use super::style::TextStyle;
use crate::geometry::Size;

/// The character that an image stands on.
const OBJECT: &str = "\u{fffc}";
const MAX_IMAGE_SIDE: f64 = 16384.0;

/// A picture that is laid out in a line of text like one character. Add it with [`Text::image`].
#[derive(Clone, Debug, PartialEq)]
pub struct InlineImage {
    bitmap: Arc<Bitmap>,
    size: Size,
    description: Arc<str>,
}

impl InlineImage {
    /// Shows `bitmap` at `size` logical pixels. Each side is clamped to the range from 0 to 16,384. Screen readers say
    /// `description` in place of the picture.
    pub fn new(bitmap: Arc<Bitmap>, size: Size, description: impl AsRef<str>) -> Self {
        let side = |length: f64| if length > 0.0 { length.min(MAX_IMAGE_SIDE) } else { 0.0 };
        Self { bitmap, size: Size::new(side(size.width), side(size.height)), description: description.as_ref().into() }
    }

    /// The picture.
    pub fn bitmap(&self) -> &Arc<Bitmap> {
        &self.bitmap
    }

    /// The size in logical pixels.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The text that screen readers say in place of the picture.
    pub fn description(&self) -> &str {
        &self.description
    }
}

/// A string with styles, links and inline images. Any string converts into a plain `Text`.
///
/// ```
/// # use rondo_ui::{Text, TextStyle};
/// let mut text = Text::from("3 new ").span("photos", TextStyle::new().bold());
/// text.replace_range(..1, "Twelve");
/// assert_eq!(text.as_str(), "Twelve new photos");
/// assert!(text.style_at(11).is_bold());
/// ```
///
/// Ranges count bytes. A range is cut at the end of the text, and a bound inside a character moves to the start of that
/// character.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Text {
    string: String,
    spans: Runs<TextStyle>,
    links: Runs<Arc<str>>,
    /// A run of equal images holds one for each of its characters.
    images: Runs<InlineImage>,
}

pub(super) type Span = (Range<usize>, TextStyle);

impl Text {
    /// Appends `string` in `style`.
    ///
    /// A paragraph can change to a new font 65,535 times. Later spans in it get the font of plain text.
    #[must_use]
    pub fn span(mut self, string: impl AsRef<str>, style: TextStyle) -> Self {
        let range = self.push(string.as_ref());
        if style != TextStyle::new() {
            self.spans.push(range, style);
        }
        self
    }

    /// Appends `string` as a link. `target` can be any string: the view passes it to its `on_link` handler.
    #[must_use]
    pub fn link(mut self, string: impl AsRef<str>, target: impl AsRef<str>) -> Self {
        let range = self.push(string.as_ref());
        self.links.push(range, target.as_ref().into());
        self
    }

    /// Appends `image`. In the string it is the object replacement character, U+FFFC, which takes three bytes.
    #[must_use]
    pub fn image(mut self, image: InlineImage) -> Self {
        let range = self.push(OBJECT);
        self.images.push(range, image);
        self
    }

    /// The characters, without their styles.
    pub fn as_str(&self) -> &str {
        &self.string
    }

    /// The ranges that have styles of their own, in order. Neighbours with equal styles are one span.
    pub fn spans(&self) -> impl Iterator<Item = (Range<usize>, TextStyle)> {
        self.spans_in(0..self.string.len())
    }

    /// The links and their targets, in order. Neighbours with equal targets are one link.
    pub fn links(&self) -> impl Iterator<Item = (Range<usize>, &str)> {
        self.links_in(0..self.string.len())
    }

    /// Returns the images in order, each with the byte at which its character starts.
    pub fn images(&self) -> impl Iterator<Item = (usize, &InlineImage)> {
        self.images_in(0..self.string.len())
    }

    /// Returns the style of the span that holds `byte`. Outside any span, it returns a style that sets nothing.
    pub fn style_at(&self, byte: usize) -> TextStyle {
        self.spans.at(byte).map_or(TextStyle::new(), |(_, style)| *style)
    }

    /// The whole range and the target of the link that holds `byte`.
    pub fn link_at(&self, byte: usize) -> Option<(Range<usize>, &str)> {
        self.links.at(byte).map(|(range, target)| (range, &**target))
    }

    /// The image whose character holds `byte`.
    pub fn image_at(&self, byte: usize) -> Option<&InlineImage> {
        self.images.at(byte).map(|(_, image)| image)
    }

    /// A copy of `range`, with its styles, links and images.
    #[must_use]
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Self {
        let range = self.clamp(range);
        Self {
            string: self.string[range.clone()].into(),
            spans: self.spans.slice(range.clone()),
            links: self.links.slice(range.clone()),
            images: self.images.slice(range),
        }
    }

    /// Replaces `range` with `text`, which keeps its own styles and links and takes none from its new neighbours.
    pub fn replace_range(&mut self, range: impl RangeBounds<usize>, text: impl Into<Self>) {
        let (range, text) = (self.clamp(range), text.into());
        self.string.replace_range(range.clone(), &text.string);
        self.spans.splice(range.clone(), text.string.len(), &text.spans);
        self.links.splice(range.clone(), text.string.len(), &text.links);
        self.images.splice(range, text.string.len(), &text.images);
    }

    /// Appends `text`, with its styles, links and images.
    pub fn append(&mut self, text: impl Into<Self>) {
        self.replace_range(self.string.len().., text);
    }

    /// Replaces the style of `range`. `TextStyle::new()` makes the range plain.
    pub fn set_style(&mut self, range: impl RangeBounds<usize>, style: TextStyle) {
        self.spans.set(self.clamp(range), Some(style).filter(|style| *style != TextStyle::new()));
    }

    /// Applies what `style` sets to `range`, and leaves the rest of its styles as they are.
    pub fn add_style(&mut self, range: impl RangeBounds<usize>, style: TextStyle) {
        if style == TextStyle::new() {
            return;
        }
        let (range, mut spans, mut end) = (self.clamp(range), Runs::default(), 0);
        for (span, old) in self.spans_in(range.clone()) {
            spans.push(end..span.start, style);
            end = span.end;
            spans.push(span, style.or(old));
        }
        spans.push(end..range.len(), style);
        self.spans.splice(range.clone(), range.len(), &spans);
    }

    /// Makes `range` a link to `target`. `None` removes any link from the range.
    pub fn set_link(&mut self, range: impl RangeBounds<usize>, target: Option<&str>) {
        self.links.set(self.clamp(range), target.map(Arc::from));
    }

    /// The spans of a part of the text, cut to that part and counted from its start.
    pub(super) fn spans_in(&self, part: Range<usize>) -> impl Iterator<Item = Span> {
        self.spans.within(part).map(|(range, style)| (range, *style))
    }

    /// Like [`spans_in`](Self::spans_in), for links.
    pub(super) fn links_in(&self, part: Range<usize>) -> impl Iterator<Item = (Range<usize>, &str)> {
        self.links.within(part).map(|(range, target)| (range, &**target))
    }

    /// Like [`spans_in`](Self::spans_in), for images.
    pub(super) fn images_in(&self, part: Range<usize>) -> impl Iterator<Item = (usize, &InlineImage)> {
        self.images.within(part).flat_map(|(range, image)| range.step_by(OBJECT.len()).map(move |byte| (byte, image)))
    }

    /// Whether `part` has the styles, links and images that `other_part` of `other` has.
    pub(super) fn is_styled_like(&self, part: Range<usize>, other: &Self, other_part: Range<usize>) -> bool {
        self.spans.within(part.clone()).eq(other.spans.within(other_part.clone()))
            && self.links.within(part.clone()).eq(other.links.within(other_part.clone()))
            && self.images.within(part).eq(other.images.within(other_part))
    }

    pub(super) fn clamp(&self, range: impl RangeBounds<usize>) -> Range<usize> {
        let Range { start, end } = byte_range(range);
        self.string.floor_char_boundary(start)..self.string.floor_char_boundary(end)
    }

    fn push(&mut self, string: &str) -> Range<usize> {
        self.string.push_str(string);
        self.string.len() - string.len()..self.string.len()
    }
}

/// `range` with both of its ends, the second no less than the first.
pub(crate) fn byte_range(range: impl RangeBounds<usize>) -> Range<usize> {
    let start = match range.start_bound() {
        Bound::Included(start) => *start,
        Bound::Excluded(before) => before.saturating_add(1),
        Bound::Unbounded => 0,
    };
    let end = match range.end_bound() {
        Bound::Included(last) => last.saturating_add(1),
        Bound::Excluded(end) => *end,
        Bound::Unbounded => usize::MAX,
    };
    start..end.max(start)
}

impl From<String> for Text {
    fn from(string: String) -> Self {
        Self { string, ..Self::default() }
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

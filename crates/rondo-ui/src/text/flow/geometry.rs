//! Where the characters, lines and links of a layout are.

use std::ops::Range;

use super::text_flow::{TextFlow, logical};
use super::typesetter::Typesetter;
use crate::geometry::{Point, Rect};
use crate::pixels::Scale;
use crate::text::fragment::Fragment;
use crate::text::position::TextPosition;

/// `selection_rects` lays out a range of up to this many bytes even if it is outside the viewport.
const MAX_UNSEEN_BYTES: usize = 8192;

/// One line of a [`TextFlow`]. A line of more than 3 KB that is not wrapped is reported as several, side by side.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TextLine {
    /// The line's bytes, including its line break if it has one.
    pub range: Range<usize>,
    /// The rectangle around the line's characters, including any spaces that hang past the flow's width.
    pub rect: Rect,
    /// The distance from the top of the flow to the line's baseline.
    pub baseline: f64,
    /// Whether the line's paragraph runs from right to left.
    pub is_rtl: bool,
    digest: u64,
}

impl TextLine {
    /// Whether the two lines look the same, wherever they are. A view that caches drawn lines can then reuse one.
    pub fn looks_like(&self, other: &Self) -> bool {
        (self.digest, self.rect.size()) == (other.digest, other.rect.size())
    }

    fn new(fragment: &Fragment<'_>, scale: Scale, text_length: usize) -> Self {
        Self {
            range: fragment.bytes().start..fragment.next.min(text_length),
            rect: logical(Rect::new(fragment.x, fragment.top, fragment.line.advance.into(), fragment.height), scale),
            baseline: fragment.baseline / scale.factor(),
            is_rtl: fragment.shaped.is_rtl,
            digest: fragment.digest(),
        }
    }
}

/// One character of a [`TextFlow`] as a reader sees it (a grapheme). A line break is a character with no width.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TextCharacter {
    /// The character's bytes.
    pub range: Range<usize>,
    /// A rectangle as wide as the character and as tall as its line.
    pub rect: Rect,
    /// Whether the character is in text that runs from right to left.
    pub is_rtl: bool,
}

/// A link in a [`TextFlow`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextLink {
    /// The bytes of the link's text.
    pub range: Range<usize>,
    /// The target that was given to [`Text::link`](crate::Text::link).
    pub target: String,
}

impl TextFlow {
    /// Returns the caret position that is nearest to `point`.
    pub fn position_at(&self, point: Point) -> TextPosition {
        self.query_at(point, |fragment, point| fragment.position_at(point.x))
    }

    /// Returns the character under `point`, if there is one.
    pub fn character_at(&self, point: Point) -> Option<TextCharacter> {
        let scale = self.scale();
        self.query_at(point, |fragment, point| {
            let cluster = fragment.cluster_at(point.x)?;
            let rect = column(fragment, cluster.left..cluster.right);
            let character = TextCharacter { range: cluster.bytes, rect: logical(rect, scale), is_rtl: cluster.is_rtl };
            rect.contains(point).then_some(character)
        })
    }

    /// Returns the rectangle of a caret at `position`. It is as tall as its line, and has no width.
    pub fn caret_rect(&self, position: TextPosition) -> Rect {
        self.logical(self.query(|it| {
            let room = f64::from(it.builder.options.limit());
            let fragment = it.fragment_of(position);
            let x = fragment.caret_x(position);
            // Among spaces that hang over the end, it waits at the edge.
            let x = if room.is_finite() { x.clamp(0.0, room) } else { x };
            column(&fragment, x..x)
        }))
    }

    /// Returns the rectangles that highlight `range`: one for each line, or several in a line that mixes directions. If
    /// the flow has a [viewport](Self::set_viewport) and the range exceeds 8 KB, only the visible ones are returned.
    pub fn selection_rects(&self, range: Range<usize>) -> Vec<Rect> {
        let (range, scale, mut rects) = (self.storage().clamp(range), self.scale(), Vec::new());
        self.query(|it| {
            let (room, mut bytes, mut columns) = (f64::from(it.builder.options.limit()), range.clone(), None);
            if range.len() > MAX_UNSEEN_BYTES {
                let visible = it.visible_rows();
                bytes = range.start.max(visible.start)..range.end.min(visible.end);
                columns = it.viewport().map(|rect| rect.x..rect.right());
            }
            it.for_each_fragment(bytes, columns, |fragment| {
                let inside = |x: f64| if room.is_finite() { x.clamp(0.0, room) } else { x };
                let parts = fragment.columns(&range).into_iter().map(|part| inside(part.start)..inside(part.end));
                rects.extend(parts.filter(|part| !part.is_empty()).map(|part| logical(column(fragment, part), scale)));
                true
            });
        });
        rects
    }

    /// Returns the line that holds a caret at `position`.
    pub fn line_at(&self, position: TextPosition) -> TextLine {
        let scale = self.scale();
        self.query(|it| TextLine::new(&it.fragment_of(position), scale, self.len()))
    }

    /// Returns the lines that hold any part of `range`. If the range reaches the end of the text, an empty last line
    /// counts too.
    pub fn lines(&self, range: Range<usize>) -> Vec<TextLine> {
        let (scale, mut lines) = (self.scale(), Vec::new());
        self.each_in(range, |fragment| lines.push(TextLine::new(fragment, scale, self.len())));
        lines
    }

    /// The lines between the top and the bottom of `rect`.
    pub fn lines_in(&self, rect: Rect) -> Vec<TextLine> {
        let (rect, scale, mut lines) = (self.device(rect), self.scale(), Vec::new());
        let add = |fragment: &Fragment<'_>| lines.push(TextLine::new(fragment, scale, self.len()));
        self.query(|it| it.for_each_fragment_in(rect.y..rect.bottom(), rect.x..rect.right(), add));
        lines
    }

    /// The lines in the viewport, or all of them if there is none.
    pub fn visible_lines(&self) -> Vec<TextLine> {
        match self.query(|it| it.viewport()) {
            Some(rect) => self.lines_in(self.logical(rect)),
            None => self.lines(0..self.len()),
        }
    }

    /// The bytes of the [visible lines](Self::visible_lines).
    pub fn visible_range(&self) -> Range<usize> {
        self.storage().clamp(self.query(|it| it.visible_bytes()))
    }

    /// The characters that hold some of `range`, in the order of the text.
    pub fn characters(&self, range: Range<usize>) -> Vec<TextCharacter> {
        let (range, scale, mut characters) = (self.storage().clamp(range), self.scale(), Vec::new());
        self.each_in(range.clone(), |fragment| {
            let mut add = |bytes: Range<usize>, columns, is_rtl| {
                if bytes.start.max(range.start) < bytes.end.min(range.end) {
                    characters.push(TextCharacter {
                        range: bytes,
                        rect: logical(column(fragment, columns), scale),
                        is_rtl,
                    });
                }
            };
            let mut placed = fragment.placed();
            placed.sort_unstable_by_key(|cluster| cluster.bytes.start);
            placed.into_iter().for_each(|cluster| add(cluster.bytes, cluster.left..cluster.right, cluster.is_rtl));
            let (end, x) = (fragment.bytes().end, fragment.break_x());
            add(end..fragment.next.min(self.len()), x..x, fragment.shaped.is_rtl);
        });
        characters
    }

    /// Returns the word, punctuation mark or run of spaces that holds `byte`. With the `dictionaries` feature, scripts
    /// that have no spaces are divided into words too.
    pub fn word_at(&self, byte: usize) -> Range<usize> {
        if self.is_masked() { 0..self.len() } else { self.storage().word_at(byte) }
    }

    /// The bytes of `range` at which words and punctuation marks start.
    pub fn word_starts(&self, range: Range<usize>) -> Vec<usize> {
        let range = self.storage().clamp(range);
        if self.is_masked() {
            Vec::from_iter(range.contains(&0).then_some(0))
        } else {
            self.storage().word_starts(range)
        }
    }

    /// The paragraph that holds `byte`, with the break that ends it.
    pub fn paragraph_at(&self, byte: usize) -> Range<usize> {
        let (paragraph, next) = self.storage().paragraph_at(self.storage().floor(byte));
        paragraph.start..next
    }

    /// The link whose characters cover `point`.
    pub fn link_at(&self, point: Point) -> Option<TextLink> {
        let start = self.character_at(point)?.range.start;
        self.storage().link_at(start).map(link)
    }

    /// Returns every link that overlaps `range`, each with its whole range.
    pub fn links(&self, range: Range<usize>) -> Vec<TextLink> {
        self.storage().links(self.storage().clamp(range)).into_iter().map(link).collect()
    }

    /// The first byte of the character that covers `point`, or is nearest to it in its line.
    pub(in crate::text) fn byte_near(&self, point: Point) -> usize {
        self.query_at(point, |fragment, point| {
            fragment.cluster_at(point.x).map_or(fragment.bytes(), |it| it.bytes).start
        })
    }

    /// Calls `query` with the fragment nearest to `point`, and with that point in device pixels.
    fn query_at<R>(&self, point: Point, query: impl FnOnce(&Fragment<'_>, Point) -> R) -> R {
        let point = self.device(Rect::at(point, Default::default())).origin();
        self.query(|it| {
            let (row, below) = it.row_at(point.y);
            let (byte, x) = it.byte_across(row, point.x);
            let fragment = it.fragment(byte);
            query(&fragment, Point::new(x, fragment.top + below))
        })
    }

    fn each_in(&self, range: Range<usize>, mut visit: impl FnMut(&Fragment<'_>)) {
        let range = self.storage().clamp(range);
        let bytes = range.start..if range.end == self.len() { usize::MAX } else { range.end };
        self.query(|it: &mut Typesetter<'_>| {
            it.for_each_fragment(bytes, None, |fragment| {
                visit(fragment);
                true
            })
        });
    }
}

fn column(fragment: &Fragment<'_>, x: Range<f64>) -> Rect {
    Rect::new(x.start, fragment.top, x.end - x.start, fragment.height)
}

fn link((range, target): (Range<usize>, &str)) -> TextLink {
    TextLink { range, target: target.into() }
}

//! Where the characters, lines and links of a layout are.

use std::ops::Range;

use super::text_flow::{TextFlow, logical};
use super::typesetter::Typesetter;
use crate::geometry::{Point, Rect};
use crate::pixels::Scale;
use crate::text::fragment::Fragment;
use crate::text::position::TextPosition;

/// So much is laid out for its rectangles even if it is out of sight.
const MAX_UNSEEN_BYTES: usize = 8192;

/// A line of a [`TextFlow`]. One that is not wrapped and has thousands of bytes comes as several, side by side.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TextLine {
    /// Its bytes, with its line break if it has one.
    pub range: Range<usize>,
    /// Around its characters, including any spaces that hang over the end of the width.
    pub rect: Rect,
    /// How far its baseline is from the top of the layout.
    pub baseline: f64,
    /// Whether its paragraph runs from right to left.
    pub is_rtl: bool,
    digest: u64,
}

impl TextLine {
    /// Whether the two are drawn alike, apart from their places. A view that keeps what it has drawn can then skip one.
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

/// What a reader sees as one character of a [`TextFlow`]. A line break is one too, with no width.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TextCharacter {
    /// Its bytes.
    pub range: Range<usize>,
    /// As wide as its advance, and as tall as its line.
    pub rect: Rect,
    /// Whether it is part of text that runs from right to left.
    pub is_rtl: bool,
}

/// A link in a [`TextFlow`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextLink {
    /// Its bytes.
    pub range: Range<usize>,
    /// Where it leads.
    pub target: String,
}

impl TextFlow {
    /// The place for a caret that is nearest to `point`.
    pub fn position_at(&self, point: Point) -> TextPosition {
        self.ask_at(point, |fragment, point| fragment.position_at(point.x))
    }

    /// The character that covers `point`, if one does.
    pub fn character_at(&self, point: Point) -> Option<TextCharacter> {
        let scale = self.scale();
        self.ask_at(point, |fragment, point| {
            let cluster = fragment.cluster_at(point.x)?;
            let rect = column(fragment, cluster.left..cluster.right);
            let character = TextCharacter { range: cluster.bytes, rect: logical(rect, scale), is_rtl: cluster.is_rtl };
            rect.contains(point).then_some(character)
        })
    }

    /// Where a caret at `position` is. It is as tall as its line, and has no width.
    pub fn caret_rect(&self, position: TextPosition) -> Rect {
        self.logical(self.ask(|it| {
            let room = f64::from(it.setter.options.limit());
            let fragment = it.fragment_of(position);
            let x = fragment.caret_x(position);
            // Among spaces that hang over the end, it waits at the edge.
            let x = if room.is_finite() { x.clamp(0.0, room) } else { x };
            column(&fragment, x..x)
        }))
    }

    /// What to highlight for `range`: a rectangle for each line, or several where directions are mixed. With a
    /// [viewport](Self::set_viewport), a range of many thousand bytes gets only those in sight.
    pub fn selection_rects(&self, range: Range<usize>) -> Vec<Rect> {
        let (range, scale, mut rects) = (self.storage().clamp(range), self.scale(), Vec::new());
        self.ask(|it| {
            let (room, mut bytes, mut columns) = (f64::from(it.setter.options.limit()), range.clone(), None);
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

    /// The line that a caret at `position` is in.
    pub fn line_at(&self, position: TextPosition) -> TextLine {
        let scale = self.scale();
        self.ask(|it| TextLine::new(&it.fragment_of(position), scale, self.len()))
    }

    /// The lines that hold some of `range`. If it reaches the end of the text, they include an empty last line.
    pub fn lines(&self, range: Range<usize>) -> Vec<TextLine> {
        let (scale, mut lines) = (self.scale(), Vec::new());
        self.each_in(range, |fragment| lines.push(TextLine::new(fragment, scale, self.len())));
        lines
    }

    /// The lines between the top and the bottom of `rect`.
    pub fn lines_in(&self, rect: Rect) -> Vec<TextLine> {
        let (rect, scale, mut lines) = (self.device(rect), self.scale(), Vec::new());
        let add = |fragment: &Fragment<'_>| lines.push(TextLine::new(fragment, scale, self.len()));
        self.ask(|it| it.for_each_fragment_in(rect.y..rect.bottom(), rect.x..rect.right(), add));
        lines
    }

    /// The lines in the viewport, or all of them if there is none.
    pub fn visible_lines(&self) -> Vec<TextLine> {
        match self.ask(|it| it.viewport()) {
            Some(rect) => self.lines_in(self.logical(rect)),
            None => self.lines(0..self.len()),
        }
    }

    /// The bytes of the [visible lines](Self::visible_lines).
    pub fn visible_range(&self) -> Range<usize> {
        self.storage().clamp(self.ask(|it| it.visible_bytes()))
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

    /// The word, the punctuation mark or the run of spaces that holds `byte`. Scripts without spaces are divided with a
    /// dictionary.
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

    /// The links that reach into `range`, each whole.
    pub fn links(&self, range: Range<usize>) -> Vec<TextLink> {
        self.storage().links(self.storage().clamp(range)).into_iter().map(link).collect()
    }

    /// The first byte of the character that covers `point`, or is nearest to it in its line.
    pub(in crate::text) fn byte_near(&self, point: Point) -> usize {
        self.ask_at(point, |fragment, point| fragment.cluster_at(point.x).map_or(fragment.bytes(), |it| it.bytes).start)
    }

    /// Asks of the fragment nearest to `point`, which it is given in device pixels.
    fn ask_at<R>(&self, point: Point, question: impl FnOnce(&Fragment<'_>, Point) -> R) -> R {
        let point = self.device(Rect::at(point, Default::default())).origin();
        self.ask(|it| {
            let (row, below) = it.row_at(point.y);
            let (byte, x) = it.byte_across(row, point.x);
            let fragment = it.fragment(byte);
            question(&fragment, Point::new(x, fragment.top + below))
        })
    }

    fn each_in(&self, range: Range<usize>, mut visit: impl FnMut(&Fragment<'_>)) {
        let range = self.storage().clamp(range);
        let bytes = range.start..if range.end == self.len() { usize::MAX } else { range.end };
        self.ask(|it: &mut Typesetter<'_>| {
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

//! Text of any length, in which an edit costs only what it adds.
//!
//! The text that was set is never copied or changed. Edits make a table of pieces, each a part of that or of a text that
//! came later.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::styled::Text;

/// Neighbours that are together no longer than this are joined, so that typing does not make a piece for each key.
const JOINED_BYTES: usize = 2048;

#[derive(Default)]
pub(super) struct Storage {
    original: Text,
    /// There are none until the first edit.
    pieces: Vec<Piece>,
    len: usize,
}

#[derive(Clone)]
struct Piece {
    start: usize,
    /// `None` is the original.
    source: Option<Arc<Text>>,
    range: Range<usize>,
}

impl Piece {
    fn new(start: usize, text: Text) -> Self {
        Self { start, range: 0..text.as_str().len(), source: Some(Arc::new(text)) }
    }

    fn end(&self) -> usize {
        self.start + self.range.len()
    }
}

impl Storage {
    pub(super) fn new(original: Text) -> Self {
        Self { len: original.as_str().len(), original, pieces: Vec::new() }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn is_edited(&self) -> bool {
        !self.pieces.is_empty()
    }

    /// All of the text, unless it has been edited.
    pub(super) fn original(&self) -> &Text {
        &self.original
    }

    /// The start of the character that holds `byte`, or the end.
    pub(super) fn floor(&self, byte: usize) -> usize {
        match self.find(byte) {
            Some((text, inner)) => byte - (inner - text.as_str().floor_char_boundary(inner)),
            None => self.len,
        }
    }

    pub(super) fn clamp(&self, range: Range<usize>) -> Range<usize> {
        self.floor(range.start)..self.floor(range.end.max(range.start))
    }

    /// The text that holds `byte`, and the place of the byte in that.
    pub(super) fn find(&self, byte: usize) -> Option<(&Text, usize)> {
        if byte >= self.len || self.pieces.is_empty() {
            return (byte < self.len).then_some((&self.original, byte));
        }
        let piece = &self.pieces[self.pieces.partition_point(|piece| piece.end() <= byte)];
        Some((self.source(piece), piece.range.start + byte - piece.start))
    }

    /// The character that holds `byte`.
    pub(super) fn character(&self, byte: usize) -> Option<char> {
        let (text, inner) = self.find(byte)?;
        text.as_str()[text.as_str().floor_char_boundary(inner)..].chars().next()
    }

    /// The strings that make up `range`, each with its first byte. From here on, ranges must have been clamped.
    pub(super) fn strings(&self, range: Range<usize>) -> impl DoubleEndedIterator<Item = (usize, &str)> {
        self.parts(range).map(|(start, text, range)| (start, &text.as_str()[range]))
    }

    pub(super) fn string(&self, range: Range<usize>) -> Cow<'_, str> {
        if self.pieces.is_empty() {
            return self.original.as_str()[range].into();
        }
        let mut strings = self.strings(range.clone()).map(|(_, string)| string).peekable();
        match strings.next_if(|first| first.len() == range.len()) {
            Some(only) => only.into(),
            None => strings.fold(String::with_capacity(range.len()), |all, string| all + string).into(),
        }
    }

    pub(super) fn slice(&self, range: Range<usize>) -> Text {
        let mut parts = self.parts(range).map(|(_, text, range)| text.slice(range));
        let mut slice = parts.next().unwrap_or_default();
        parts.for_each(|part| slice.append(part));
        slice
    }

    /// A text that holds `range`, and the place of the range in that. It is a copy only where edits have divided it.
    pub(super) fn excerpt(&self, range: Range<usize>) -> (Cow<'_, Text>, Range<usize>) {
        if self.pieces.is_empty() {
            return (Cow::Borrowed(&self.original), range);
        }
        match self.parts(range.clone()).next() {
            Some((_, text, inner)) if inner.len() == range.len() => (Cow::Borrowed(text), inner),
            _ => (Cow::Owned(self.slice(range.clone())), 0..range.len()),
        }
    }

    /// The links that reach into `range`, each whole.
    pub(super) fn links(&self, range: Range<usize>) -> Vec<(Range<usize>, &str)> {
        let mut links: Vec<(Range<usize>, &str)> = Vec::new();
        for (start, text, inner) in self.parts(range) {
            for (link, _) in text.links_in(inner) {
                if links.last().is_none_or(|(last, _)| last.end <= start + link.start) {
                    links.extend(self.link_at(start + link.start));
                }
            }
        }
        links
    }

    pub(super) fn link_at(&self, byte: usize) -> Option<(Range<usize>, &str)> {
        let part_at = |byte: usize| {
            let (text, inner) = self.find(byte)?;
            let (link, target) = text.link_at(inner)?;
            let piece = self.pieces.get(self.pieces.partition_point(|piece| piece.end() <= byte));
            let bounds = piece.map_or(0..self.len, |piece| piece.range.clone());
            Some((byte - (inner - link.start.max(bounds.start))..byte + (link.end.min(bounds.end) - inner), target))
        };
        let (mut range, target) = part_at(byte)?;
        let same = |byte: usize| part_at(byte).filter(|(_, other)| *other == target).map(|(range, _)| range);
        while let Some(before) = range.start.checked_sub(1).and_then(same) {
            range.start = before.start;
        }
        while let Some(after) = same(range.end) {
            range.end = after.end;
        }
        Some((range, target))
    }

    pub(super) fn replace(&mut self, range: Range<usize>, text: Text) {
        if range.len() == self.len {
            return *self = Self::new(text);
        }
        if self.pieces.is_empty() {
            self.pieces.push(Piece { start: 0, source: None, range: 0..self.len });
        }
        let (first, last, length) = (self.split(range.start), self.split(range.end), text.as_str().len());
        self.pieces[last..].iter_mut().for_each(|piece| piece.start = piece.start - range.len() + length);
        self.pieces.splice(first..last, (length > 0).then(|| Piece::new(range.start, text)));
        self.len = self.len - range.len() + length;
        self.join(first + 1);
        self.join(first);
        if !range.is_empty() && self.pieces.iter().all(|piece| piece.source.is_some()) {
            self.original = Text::default();
        }
    }

    /// Returns the index of the piece that starts at `byte`.
    fn split(&mut self, byte: usize) -> usize {
        let index = self.pieces.partition_point(|piece| piece.end() <= byte);
        let Some(piece) = self.pieces.get_mut(index).filter(|piece| piece.start < byte) else { return index };
        let middle = piece.range.start + byte - piece.start;
        let second = Piece { start: byte, source: piece.source.clone(), range: middle..piece.range.end };
        piece.range.end = middle;
        self.pieces.insert(index + 1, second);
        index + 1
    }

    /// Joins the piece at `index` to the one before it, if both are short.
    fn join(&mut self, index: usize) {
        if let Some([first, second]) = index.checked_sub(1).and_then(|before| self.pieces.get(before..=index))
            && second.end() - first.start <= JOINED_BYTES
        {
            self.pieces[index - 1] = Piece::new(first.start, self.slice(first.start..second.end()));
            self.pieces.remove(index);
        }
    }

    fn source<'a>(&'a self, piece: &'a Piece) -> &'a Text {
        piece.source.as_deref().unwrap_or(&self.original)
    }

    fn parts(&self, range: Range<usize>) -> impl DoubleEndedIterator<Item = (usize, &Text, Range<usize>)> {
        let whole = self.pieces.is_empty().then(|| (range.start, &self.original, range.clone()));
        let from_first = &self.pieces[self.pieces.partition_point(|piece| piece.end() <= range.start)..];
        let pieces = &from_first[..from_first.partition_point(|piece| piece.start < range.end)];
        whole.into_iter().chain(pieces.iter().map(move |piece| {
            let (start, end) = (piece.start.max(range.start), piece.end().min(range.end));
            let inner = piece.range.start + start - piece.start;
            (start, self.source(piece), inner..inner + end - start)
        }))
    }
}

/// Describes an edit: the bytes `replaced` were removed, and the bytes `inserted` took their place. Both ranges start
/// at the same byte.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextChange {
    /// The range that was removed, in the text before the edit.
    pub replaced: Range<usize>,
    /// The range that is new, in the text after the edit.
    pub inserted: Range<usize>,
}

impl TextChange {
    pub(super) fn new(replaced: Range<usize>, length: usize) -> Self {
        Self { inserted: replaced.start..replaced.start + length, replaced }
    }

    /// Converts a byte offset in the old text to one in the new text. A byte that was removed converts to the start of
    /// the change.
    pub fn moved(&self, byte: usize) -> usize {
        match byte > self.replaced.start && byte >= self.replaced.end {
            true => (byte - self.replaced.end).saturating_add(self.inserted.end),
            false => byte.min(self.replaced.start),
        }
    }

    /// One change that covers this and the `next`.
    pub(super) fn then(&self, next: &Self) -> Self {
        let (start, end) = (self.replaced.start.min(next.replaced.start), self.inserted.end.max(next.replaced.end));
        Self {
            replaced: start..self.replaced.end + (end - self.inserted.end),
            inserted: start..next.inserted.end + (end - next.replaced.end),
        }
    }
}

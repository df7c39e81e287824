//! Text as a screen reader walks it: runs of characters, which make up words and lines.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::excerpts::excerpts;
use crate::geometry::{Point, Rect};

/// AccessKit counts a run's characters, and a character's bytes, in a `u8`.
const MOST: usize = u8::MAX as usize;
const BULLET: &str = "•";

#[derive(Clone, Debug, Default)]
pub(crate) struct DescribedText {
    /// In the text's order. There is at least one.
    pub(crate) runs: Vec<Run>,
    pub(crate) embedded: Vec<Embedded>,
    pub(crate) selection: Option<Selection>,
    /// Where the origin of the rectangles is in the view.
    pub(crate) origin: Point,
    /// A byte of the link that has the keyboard.
    pub(crate) focused_link: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Selection {
    pub(crate) anchor: usize,
    pub(crate) caret: usize,
    /// Whether a caret between two runs is at the end of the first.
    pub(crate) is_upstream: bool,
}

/// Characters of one line and one direction.
#[derive(Clone, Debug, Default)]
pub(crate) struct Run {
    pub(crate) start: usize,
    /// What is read, which for bullets and line breaks is not what the view holds.
    pub(crate) text: String,
    pub(crate) lengths: Vec<u8>,
    /// Where each character ends in the view's text.
    pub(crate) ends: Vec<usize>,
    pub(crate) word_starts: Vec<u8>,
    /// One for each character, or for the caret in an empty run. There are none if the view does not say.
    pub(crate) rects: Vec<Rect>,
    pub(crate) is_rtl: bool,
    pub(crate) ends_line: bool,
}

/// A link or a picture in the text.
#[derive(Clone, Debug)]
pub(crate) struct Embedded {
    pub(crate) range: Range<usize>,
    pub(crate) name: String,
    /// A picture has none.
    pub(crate) target: Option<String>,
    pub(crate) rect: Option<Rect>,
}

/// A grapheme, to be added to a [`DescribedText`].
pub(crate) struct Character<'a> {
    pub(crate) range: Range<usize>,
    /// `None` in a password.
    pub(crate) text: Option<&'a str>,
    pub(crate) starts_word: bool,
    pub(crate) rect: Option<Rect>,
    pub(crate) is_rtl: bool,
}

impl Run {
    pub(crate) fn end(&self) -> usize {
        self.byte(self.ends.len())
    }

    /// Where the character at `index` starts.
    pub(crate) fn byte(&self, index: usize) -> usize {
        self.ends[..index.min(self.ends.len())].last().copied().unwrap_or(self.start)
    }
}

impl DescribedText {
    /// Text whose layout is not known, so that its lines are its paragraphs.
    pub(super) fn plain(text: &str, selection: Selection, is_secret: bool) -> Self {
        let mut this = Self { selection: Some(selection), ..Self::default() };
        for part in excerpts(text.len(), Some(selection.caret), None) {
            let (start, end) = (text.floor_char_boundary(part.start), text.floor_char_boundary(part.end));
            let words = text[start..end].split_word_bound_indices().filter(|(_, word)| !word.trim().is_empty());
            let mut words = words.map(|(byte, _)| byte).peekable();
            for (byte, grapheme) in text[start..end].grapheme_indices(true) {
                let starts_word = std::iter::from_fn(|| words.next_if(|&word| word <= byte)).count() > 0;
                let range = start + byte..start + byte + grapheme.len();
                let text = (!is_secret).then_some(grapheme);
                this.push(Character { range, text, starts_word, rect: None, is_rtl: false });
            }
        }
        this.finish(text.len(), || None);
        this
    }

    pub(crate) fn push(&mut self, character: Character<'_>) {
        let Character { range, text, .. } = &character;
        let read = match *text {
            None => BULLET,
            // AccessKit knows no other line breaks than LF and CR LF.
            Some("\r" | "\u{b}" | "\u{c}" | "\u{85}" | "\u{2028}" | "\u{2029}") => "\n",
            Some(text) if text.len() > MOST => return self.push_in_pieces(text, &character),
            Some(text) => text,
        };
        let fits = |run: &Run| {
            let is_alike = run.is_rtl == character.is_rtl && run.rects.is_empty() == character.rect.is_none();
            is_alike && !run.ends_line && run.ends.len() < MOST && run.end() == range.start
        };
        if !self.runs.last().is_some_and(fits) {
            self.runs.push(Run { start: range.start, is_rtl: character.is_rtl, ..Run::default() });
        }
        let Some(run) = self.runs.last_mut() else { return };
        run.word_starts.extend((character.starts_word && text.is_some()).then_some(run.ends.len() as u8));
        run.text.push_str(read);
        run.lengths.push(read.len() as u8);
        run.ends.push(range.end);
        run.rects.extend(character.rect);
        run.ends_line = read.ends_with('\n');
    }

    fn push_in_pieces(&mut self, text: &str, whole: &Character<'_>) {
        let mut start = 0;
        while start < text.len() {
            let end = text.floor_char_boundary(start + MOST);
            let range = whole.range.start + start..whole.range.start + end;
            let starts_word = whole.starts_word && start == 0;
            self.push(Character { range, text: Some(&text[start..end]), starts_word, ..*whole });
            start = end;
        }
    }

    pub(crate) fn end_line(&mut self) {
        self.runs.last_mut().into_iter().for_each(|run| run.ends_line = true);
    }

    /// Adds the empty last line, if a text of `length` bytes has one.
    pub(crate) fn finish(&mut self, length: usize, caret: impl FnOnce() -> Option<Rect>) {
        if self.runs.last().is_none_or(|run| run.end() == length && run.text.ends_with('\n')) {
            self.runs.push(Run { start: length, rects: Vec::from_iter(caret()), ..Run::default() });
        }
        self.end_line();
    }

    /// Whether nothing of a text of `length` bytes was left out.
    pub(crate) fn is_whole(&self, length: usize) -> bool {
        self.runs.iter().map(|run| run.end() - run.start).sum::<usize>() == length
    }

    /// The run and the character at `byte`, or the nearest before it that is described.
    pub(crate) fn locate(&self, byte: usize, is_upstream: bool) -> (usize, usize) {
        let mut index = self.runs.partition_point(|run| run.start <= byte).saturating_sub(1);
        let ends_here = |run: &Run| run.end() == byte && !run.text.ends_with('\n');
        if is_upstream && self.runs[..index].last().is_some_and(ends_here) {
            index -= 1;
        }
        (index, self.runs[index].ends.partition_point(|&end| end <= byte))
    }
}

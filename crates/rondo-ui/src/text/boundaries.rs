//! Where characters, words, lines and paragraphs begin and end. Each query reads only the text near the byte it is
//! given.

use std::ops::Range;
use std::sync::LazyLock;

use icu_segmenter::{WordSegmenter, WordSegmenterBorrowed};
use unicode_segmentation::{GraphemeCursor, GraphemeIncomplete};

use super::storage::Storage;
use super::unicode::Presentation;

const FIRST_REACH: usize = 128;

static WORDS: LazyLock<WordSegmenterBorrowed<'static>> = LazyLock::new(|| {
    cfg_select! {
        feature = "dictionaries" => WordSegmenter::new_dictionary(Default::default()),
        _ => WordSegmenter::new_for_non_complex_scripts(Default::default()),
    }
});

/// A kind of line break.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Break {
    /// Any break at all.
    Line,
    /// A break that also ends the paragraph, so that the next line chooses its own direction.
    Paragraph,
}

impl Break {
    pub(super) fn is(self, character: char) -> bool {
        match character {
            '\n' | '\r' | '\u{1c}'..='\u{1e}' | '\u{85}' | '\u{2029}' => true,
            '\u{b}' | '\u{c}' | '\u{2028}' => self == Self::Line,
            _ => false,
        }
    }

    #[inline]
    fn starts_at(self, string: &str, index: usize, byte: u8) -> bool {
        matches!(byte, ..0x1f | 0xc2 | 0xe2) && string[index..].starts_with(|found| self.is(found))
    }
}

impl Storage {
    /// The first break that starts in `range`. CRLF is one.
    pub(super) fn next_break(&self, range: Range<usize>, kind: Break) -> Option<Range<usize>> {
        let start = self.strings(range).find_map(|(start, string)| {
            let mut bytes = string.bytes().enumerate();
            bytes.find(|&(index, byte)| kind.starts_at(string, index, byte)).map(|(index, _)| start + index)
        })?;
        let is_pair = self.is_inside_crlf(start + 1);
        Some(start..start + self.character(start)?.len_utf8() + usize::from(is_pair))
    }

    /// The end of the last break in `range`.
    pub(super) fn after_last_break(&self, range: Range<usize>, kind: Break) -> Option<usize> {
        if range.is_empty() {
            return None;
        }
        let end = range.end - usize::from(self.is_inside_crlf(range.end));
        let start = self.strings(range.start..end).rev().find_map(|(start, string)| {
            let mut bytes = string.bytes().enumerate();
            bytes.rfind(|&(index, byte)| kind.starts_at(string, index, byte)).map(|(index, _)| start + index)
        })?;
        Some(start + self.character(start)?.len_utf8())
    }

    /// Whether `byte` is the first of the text, or comes after a break.
    pub(super) fn starts(&self, byte: usize, kind: Break) -> bool {
        byte == 0 || self.character(byte - 1).is_some_and(|last| kind.is(last)) && !self.is_inside_crlf(byte)
    }

    fn is_inside_crlf(&self, byte: usize) -> bool {
        byte > 0 && self.character(byte - 1) == Some('\r') && self.character(byte) == Some('\n')
    }

    /// The paragraph that holds `byte` without its break, and the start of the next.
    pub(super) fn paragraph_at(&self, byte: usize) -> (Range<usize>, usize) {
        let byte = byte - usize::from(self.is_inside_crlf(byte));
        let start = self.after_last_break(0..byte, Break::Paragraph).unwrap_or(0);
        let end = self.next_break(byte..self.len(), Break::Paragraph).unwrap_or(self.len()..self.len());
        (start..end.start, end.end)
    }

    pub(super) fn previous_grapheme(&self, byte: usize) -> usize {
        self.query_graphemes(byte, GraphemeCursor::prev_boundary).unwrap_or(0)
    }

    pub(super) fn next_grapheme(&self, byte: usize) -> usize {
        self.query_graphemes(byte, GraphemeCursor::next_boundary).unwrap_or(self.len())
    }

    /// The start of the grapheme that holds any `byte`.
    pub(super) fn floor_grapheme(&self, byte: usize) -> usize {
        let byte = self.floor(byte);
        if self.query_graphemes(byte, GraphemeCursor::is_boundary) { byte } else { self.previous_grapheme(byte) }
    }

    /// The start of what Backspace takes: all of an emoji or a line break, but only the last mark of a letter.
    pub(super) fn backspace_from(&self, byte: usize) -> usize {
        let start = self.previous_grapheme(byte);
        let grapheme = self.string(start..byte);
        let is_selector = |last| matches!(last, '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}');
        let is_whole =
            grapheme == "\r\n" || grapheme.ends_with(is_selector) || Presentation::of(&grapheme) == Presentation::Emoji;
        if is_whole { start } else { self.floor(byte.saturating_sub(1)) }
    }

    /// The word, the mark or the run of spaces that holds `byte`. At the end of the text, that is the last one.
    pub(super) fn word_at(&self, byte: usize) -> Range<usize> {
        let byte = self.floor(byte.min(self.len().saturating_sub(1)));
        self.with_enough_context(byte, |window| {
            let known_start = self.after_last_break(window.start..byte, Break::Line);
            let start = known_start.unwrap_or_else(|| self.floor_grapheme(window.start));
            let mut word = start..window.end;
            for boundary in WORDS.segment_str(&self.string(word.clone())).map(|boundary| start + boundary) {
                if boundary > byte {
                    word.end = boundary;
                    break;
                }
                word.start = boundary;
            }
            // What lies beyond the window could join a word that comes near its edge.
            let starts = known_start.is_some() || start == 0 || word.start > start + FIRST_REACH / 4;
            (starts && (window.end == self.len() || word.end + FIRST_REACH / 4 < window.end)).then_some(word)
        })
    }

    /// The starts in `range` of words and marks.
    pub(super) fn word_starts(&self, range: Range<usize>) -> Vec<usize> {
        let start = self.word_at(range.start).start;
        let string = self.string(start..self.floor(range.end + FIRST_REACH));
        let starts = WORDS.segment_str(&string).filter(|&index| string[index..].starts_with(is_visible));
        starts.map(|index| start + index).filter(|byte| range.contains(byte)).collect()
    }

    /// The start of the last word that starts before `byte`.
    pub(super) fn word_start_before(&self, byte: usize) -> usize {
        let last = self.strings(0..byte).rev().find_map(|(start, string)| Some(start + string.rfind(is_visible)?));
        last.map_or(0, |last| self.word_at(last).start)
    }

    /// The end of the first word that ends after `byte`.
    pub(super) fn word_end_after(&self, byte: usize) -> usize {
        self.first_visible(byte).map_or(self.len(), |first| self.word_at(first).end)
    }

    /// The first character from `byte` on that is not white space.
    pub(super) fn first_visible(&self, byte: usize) -> Option<usize> {
        self.strings(byte..self.len()).find_map(|(start, string)| Some(start + string.find(is_visible)?))
    }

    /// A good place at or shortly before any `byte` to divide a paragraph: after a space, or else between graphemes.
    pub(super) fn split_point_near(&self, byte: usize) -> usize {
        let near = self.clamp(byte.saturating_sub(FIRST_REACH / 4)..byte);
        let space = self.string(near.clone()).rfind(' ');
        self.floor_grapheme(space.map_or(near.end, |index| near.start + index + 1))
    }

    fn query_graphemes<T>(
        &self,
        byte: usize,
        ask: impl Fn(&mut GraphemeCursor, &str, usize) -> Result<T, GraphemeIncomplete>,
    ) -> T {
        self.with_enough_context(byte, |window| {
            ask(&mut GraphemeCursor::new(byte, self.len(), true), &self.string(window.clone()), window.start).ok()
        })
    }

    /// Calls `ask` with ever larger ranges around `byte` until it answers. It must answer for the whole text.
    fn with_enough_context<T>(&self, byte: usize, ask: impl Fn(Range<usize>) -> Option<T>) -> T {
        let reaches = std::iter::successors(Some(FIRST_REACH), |reach| reach.checked_mul(4));
        let mut windows = reaches.map(|reach| self.clamp(byte.saturating_sub(reach)..byte.saturating_add(reach)));
        windows.find_map(ask).expect("the whole text is context enough")
    }
}

fn is_visible(character: char) -> bool {
    !character.is_whitespace()
}

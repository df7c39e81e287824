//! Which way a paragraph runs.

use std::ops::Range;

use icu_properties::CodePointMapData;
use icu_properties::props::BidiClass;

use super::boundaries::Break;
use super::storage::{Storage, TextChange};

/// A paragraph with no letter in this many bytes runs from left to right.
pub(super) const MAX_NEUTRAL_BYTES: usize = 4096;

/// Remembers the last long paragraph, whose start may be far from the part that is being laid out.
#[derive(Default)]
pub(super) struct Directions(Option<KnownParagraph>);

struct KnownParagraph {
    /// Bytes that are surely in the paragraph, from its start.
    range: Range<usize>,
    is_rtl: bool,
    /// Characters from this byte on cannot change the direction.
    settled: usize,
}

impl Directions {
    /// Whether the paragraph that holds `byte` runs from right to left.
    pub(super) fn is_rtl(&mut self, storage: &Storage, byte: usize) -> bool {
        if storage.starts(byte, Break::Paragraph) {
            return first_letter(storage, byte).0;
        }
        let known = self.0.as_mut().filter(|known| known.range.start <= byte);
        let from = known.as_ref().map_or(0, |known| known.range.end.min(byte));
        let start = match (storage.after_last_break(from..byte, Break::Paragraph), known) {
            (None, Some(known)) => {
                known.range.end = known.range.end.max(byte);
                return known.is_rtl;
            }
            (start, _) => start.unwrap_or(0),
        };
        let (is_rtl, settled) = first_letter(storage, start);
        self.0 = Some(KnownParagraph { range: start..byte, is_rtl, settled });
        is_rtl
    }

    pub(super) fn follow(&mut self, change: &TextChange) {
        self.0.take_if(|known| change.replaced.start <= known.settled);
        if let Some(known) = &mut self.0 {
            known.range.end = known.range.end.min(change.replaced.start);
        }
    }
}

/// Whether the first letter outside any isolate is right to left, and how far it was necessary to read.
fn first_letter(storage: &Storage, start: usize) -> (bool, usize) {
    if storage.character(start).is_some_and(|first| first.is_ascii_alphabetic()) {
        return (false, start + 1);
    }
    let (mut isolates, end) = (0_usize, storage.floor(start + MAX_NEUTRAL_BYTES));
    for (start, string) in storage.strings(start..end) {
        for (index, character) in string.char_indices() {
            if matches!(character, ' '..='@') {
                continue;
            }
            let is_rtl = match CodePointMapData::<BidiClass>::new().get(character) {
                BidiClass::LeftToRightIsolate | BidiClass::RightToLeftIsolate | BidiClass::FirstStrongIsolate => {
                    isolates += 1;
                    continue;
                }
                BidiClass::PopDirectionalIsolate => {
                    isolates = isolates.saturating_sub(1);
                    continue;
                }
                BidiClass::ParagraphSeparator => false,
                BidiClass::LeftToRight if isolates == 0 => false,
                BidiClass::RightToLeft | BidiClass::ArabicLetter if isolates == 0 => true,
                _ => continue,
            };
            return (is_rtl, start + index + character.len_utf8());
        }
    }
    (false, end + char::MAX_LEN_UTF8)
}

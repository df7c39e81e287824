//! Which parts of a long text a screen reader is given.

use std::ops::Range;

/// Text of up to this many bytes is described whole.
const LONGEST_WHOLE: usize = 32 << 10;
/// Of longer text, at least this much is described on each side of what matters.
const MARGIN: usize = 4 << 10;
const STEP: usize = 4 << 10;

/// The parts around `caret` and `visible` of a text of `length` bytes, in order. They may end inside characters.
///
/// Adapters announce the difference between one description and the next. So starts are counted from the text's start
/// and ends from its end, which leaves both at the same words while the user types between them.
pub(crate) fn excerpts(length: usize, caret: Option<usize>, visible: Option<Range<usize>>) -> Vec<Range<usize>> {
    if length <= LONGEST_WHOLE {
        return Vec::from_iter(Some(0..length));
    }
    let room = |distance: usize| distance.saturating_sub(MARGIN) / STEP * STEP;
    let around = |part: Range<usize>| {
        let start = part.start.min(length);
        room(start)..length - room(length - part.end.clamp(start, length.min(start + LONGEST_WHOLE)))
    };
    let mut parts: Vec<_> = caret.map(|caret| caret..caret).into_iter().chain(visible).map(around).collect();
    parts.sort_by_key(|part| part.start);
    parts.dedup_by(|next, part| {
        // With a gap, no character is in both.
        let joins = next.start <= part.end + STEP;
        if joins {
            part.end = part.end.max(next.end);
        }
        joins
    });
    parts
}

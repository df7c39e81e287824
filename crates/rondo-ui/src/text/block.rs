//! A few paragraphs that are shaped and wrapped together.
//!
//! Long text is divided into blocks, so that an edit shapes only the blocks that differ, and a new width wraps only
//! those whose lines would change.

use std::ops::Range;

use parley::{Alignment, AlignmentOptions, BreakReason, Line};
use rustc_hash::FxHashMap;

use super::fonts::{Layout, Setting, shape};
use super::style::Look;
use super::styled::Text;

/// A block has a cost of its own, so short paragraphs share one.
const MIN_BYTES: usize = 256;
/// More than sums of advances can differ by rounding.
const ROUNDING: f32 = 0.05;

/// What wrapping depends on. The width is in device pixels, and `None` is no limit.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Wrapping {
    pub(super) width: Option<u32>,
    pub(super) alignment: Alignment,
}

impl Wrapping {
    pub(super) fn apply(self, layout: &mut Layout) {
        layout.set_alignment(self.alignment, AlignmentOptions::default());
        layout.break_all_lines(self.width.map(|width| width as f32));
    }
}

#[derive(Default)]
pub(super) struct Block {
    /// Its bytes in the whole text.
    pub(super) range: Range<usize>,
    pub(super) layout: Layout,
    shaped: Option<Setting>,
    wrapped: Option<Wrapping>,
    /// Widths at which the lines would break as they do now. It is worked out when a second width is asked for.
    steady_widths: Option<Range<f32>>,
}

impl Block {
    /// Stands for other text from now on, and keeps only its memory.
    pub(super) fn reuse(&mut self, range: Range<usize>) {
        (self.range, self.shaped) = (range, None);
    }

    pub(super) fn unshaped_bytes(&self, setting: Setting) -> usize {
        if self.shaped == Some(setting) { 0 } else { self.range.len() }
    }

    /// Gives the layout the lines and the size that it has under `wrapping`. They may not be aligned yet.
    pub(super) fn measure(&mut self, text: &Text, setting: Setting, wrapping: Wrapping) {
        if self.shaped != Some(setting) {
            shape(&text.as_str()[self.range.clone()], setting, text.spans_in(self.range.clone()), &mut self.layout);
            (self.shaped, self.wrapped) = (Some(setting), None);
        }
        let keeps_lines = self.wrapped.is_some_and(|wrapped| {
            let steady = || steady_widths(&self.layout, &text.as_str()[self.range.clone()]);
            let width = wrapping.width.map_or(f32::MAX, |width| width as f32);
            wrapped.width == wrapping.width || self.steady_widths.get_or_insert_with(steady).contains(&width)
        });
        if !keeps_lines {
            self.wrap(wrapping);
        }
    }

    /// Puts the measured lines in their places across the width.
    pub(super) fn align(&mut self, wrapping: Wrapping) {
        let is_flush_left = |wrapping: Wrapping| wrapping.alignment == Alignment::Start && !self.layout.is_rtl();
        if !self.wrapped.is_some_and(|old| old == wrapping || is_flush_left(old) && is_flush_left(wrapping)) {
            self.wrap(wrapping);
        }
    }

    fn wrap(&mut self, wrapping: Wrapping) {
        wrapping.apply(&mut self.layout);
        (self.wrapped, self.steady_widths) = (Some(wrapping), None);
    }
}

/// Makes `blocks`, which were those of `old`, into those of `new`. Blocks that are in both stay shaped.
pub(super) fn divide(blocks: &mut Vec<Block>, old: &Text, new: &Text) {
    let mut known: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for block in blocks.drain(..).rev() {
        known.entry(&old.as_str()[block.range.clone()]).or_default().push(block);
    }
    let kept: Vec<_> = ranges(new.as_str())
        .map(|range| {
            let same_spans = |block: &mut Block| old.spans_in(block.range.clone()).eq(new.spans_in(range.clone()));
            (known.get_mut(&new.as_str()[range.clone()]).and_then(|same| same.pop_if(same_spans)), range)
        })
        .collect();
    let mut spare = known.into_values().flatten();
    blocks.extend(kept.into_iter().map(|(kept, range)| match kept {
        Some(block) => Block { range, ..block },
        None => Block { range, shaped: None, ..spare.next().unwrap_or_default() },
    }));
}

/// Whether `string` is one block.
pub(super) fn is_single(string: &str) -> bool {
    ranges(string).nth(1).is_none()
}

/// The line break between two blocks belongs to neither.
fn ranges(string: &str) -> impl Iterator<Item = Range<usize>> {
    let mut next = Some(0);
    std::iter::from_fn(move || {
        let start = next?;
        let least_end = string.ceil_char_boundary(start + MIN_BYTES);
        let line_feed = string[least_end..].find('\n').map(|index| least_end + index);
        next = line_feed.map(|index| index + 1).filter(|&next| next < string.len());
        let end = next.map_or(string.len(), |next| next - if string[..next].ends_with("\r\n") { 2 } else { 1 });
        Some(start..end)
    })
}

/// From the width of the widest line up to the width at which some line might take in the word after it.
fn steady_widths(layout: &Layout, string: &str) -> Range<f32> {
    let mut widths = 0.0..f32::INFINITY;
    for (index, line) in layout.lines().enumerate() {
        let metrics = line.metrics();
        match (line.break_reason(), layout.get(index + 1)) {
            (BreakReason::Regular, Some(next)) => {
                widths.start = widths.start.max(metrics.advance - metrics.hanging_advance + ROUNDING);
                widths.end = widths.end.min(metrics.advance + least_first_word(&next, string) - ROUNDING);
            }
            // Spaces at the end of a paragraph count towards its width as far as they fit.
            (BreakReason::None | BreakReason::Explicit, _) if metrics.hanging_advance == 0.0 => {
                widths.start = widths.start.max(metrics.advance + ROUNDING);
            }
            _ => return 0.0..0.0,
        }
    }
    widths
}

/// The width of a start of `line` that surely cannot be broken: its first character, and any Latin letters after one.
fn least_first_word(line: &Line<'_, Look>, string: &str) -> f32 {
    let start = line.text_range().start;
    let end = start + string[start..].bytes().take_while(u8::is_ascii_alphabetic).count();
    let Some(run) = line.runs().find(|run| run.text_range().contains(&start)) else { return f32::NEG_INFINITY };
    if string[start..].starts_with(char::is_whitespace) {
        return f32::NEG_INFINITY;
    }
    let word = run.clusters().take_while(|cluster| cluster.text_range().start < end.max(start + 1));
    word.map(|cluster| cluster.advance()).sum()
}

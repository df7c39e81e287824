//! Passing over the blocks of a sequential scan, several symbols at a time, without working out their values.

use std::hint::{cold_path, select_unpredictable};

use super::huffman::{COEFFICIENTS, Table};
use super::stream::{Cursor, Window};

/// The bits of one look-up.
const WINDOW: usize = 12;
/// So many look-ups share a word of data.
const STRIDES_PER_WORD: usize = 3;
/// A longer value would let those strides outrun the word.
const LONGEST_VALUE: u8 = 9;

// A stride is the effect of all the symbols whose codes lie within one window. Its fields have room for the sum of a
// word's strides, so that one addition serves them all.
const BITS: u32 = 63;
const ONE_COEFFICIENT: u32 = 1 << 6;
/// The end-of-block code comes next. A stride stops before it, so that further look-ups stand still.
const ENDED: u32 = 1 << 15;
/// Any of these bits means that the last coefficient is reached, after which a block has no end-of-block code.
const FULL: u32 = ENDED - COEFFICIENTS * ONE_COEFFICIENT;

pub(super) struct Skipper<'a> {
    table: &'a Table,
    strides: Box<[u16; 1 << WINDOW]>,
    /// The length of the end-of-block code.
    end_bits: u32,
}

impl<'a> Skipper<'a> {
    pub(super) fn new(table: &'a Table) -> Self {
        let end = table.codes().iter().find(|code| code.meaning == 0);
        // The strides for windows of `width` bits start at `1 << width`, and build on those for narrower ones.
        let mut all = vec![0u16; 2 << WINDOW];
        for width in 1..=WINDOW {
            let (narrower, strides) = all.split_at_mut(1 << width);
            for code in table.codes().iter().take_while(|code| usize::from(code.length) <= width) {
                let spare = width - usize::from(code.length);
                let strides = &mut strides[usize::from(code.pattern) >> (16 - width)..][..1 << spare];
                if end.is_some_and(|end| end.pattern == code.pattern) {
                    strides.fill(ENDED as u16);
                } else if u32::from(code.advance()) < COEFFICIENTS && code.value_bits() <= LONGEST_VALUE {
                    let first =
                        u16::from(code.length + code.value_bits()) + u16::from(code.advance()) * ONE_COEFFICIENT as u16;
                    let rest = &narrower[1 << spare.saturating_sub(code.value_bits().into())..];
                    let count = 1 << spare.saturating_sub(code.value_bits().into());
                    for strides in strides.chunks_exact_mut(count) {
                        for (stride, rest) in strides.iter_mut().zip(rest) {
                            *stride = if (first + rest) & FULL as u16 == 0 { first + rest } else { first };
                        }
                    }
                }
            }
        }
        // Where no stride applies, one that seems to fill the block leads to the slow way.
        let stride = |&stride: &u16| if stride == 0 { (COEFFICIENTS * ONE_COEFFICIENT) as u16 } else { stride };
        let strides = all[1 << WINDOW..].iter().map(stride).collect::<Vec<_>>().try_into().expect("one per window");
        Self { table, strides, end_bits: end.map_or(0, |end| end.length.into()) }
    }

    /// Moves each position from just after a block's DC difference to the start of the next block, and tells
    /// `on_damage` the index of one that meets an invalid code.
    ///
    /// Each look-up waits for the one before, but the processor overlaps those of different positions. The positions
    /// that arrive first wait, which spares a mispredicted branch each.
    #[inline(always)]
    pub(super) fn skip<const N: usize>(
        &self,
        window: Window<'_>,
        positions: &mut [u32; N],
        mut on_damage: impl FnMut(usize),
    ) {
        let strides = &*self.strides;
        let mut passed = [ONE_COEFFICIENT; N];
        loop {
            let mut least = u32::MAX;
            for lane in 0..N {
                let (mut word, mut sum) = (window.word(positions[lane]), 0);
                for _ in 0..STRIDES_PER_WORD {
                    let stride = u32::from(strides[(word >> (64 - WINDOW)) as usize]);
                    word = word.wrapping_shl(stride);
                    sum += stride;
                }
                let sum = select_unpredictable(passed[lane] < ENDED, sum, 0);
                let (mut position, mut now) = (positions[lane].wrapping_add(sum & BITS), passed[lane] + (sum & !BITS));
                if now & FULL != 0 {
                    cold_path();
                    let is_valid;
                    (position, now, is_valid) = self.step_past(window, position, positions[lane], passed[lane]);
                    if !is_valid {
                        on_damage(lane);
                    }
                }
                (positions[lane], passed[lane]) = (position, now);
                least = least.min(now);
            }
            if least >= ENDED {
                break;
            }
        }
        for position in positions {
            *position = position.wrapping_add(self.end_bits);
        }
    }

    /// The same for a single block. Returns whether it is sound.
    #[inline(always)]
    pub(super) fn skip_alone(&self, window: Window<'_>, cursor: &mut Cursor) -> bool {
        let mut passed = ONE_COEFFICIENT;
        loop {
            let stride = u32::from(self.strides[(cursor.ahead >> (64 - WINDOW)) as usize]);
            let now = passed + (stride & !BITS);
            if now & FULL != 0 {
                let symbol = self.table.find(cursor.ahead);
                cursor.skip(window, symbol.bits.into());
                passed += u32::from(symbol.advance) * ONE_COEFFICIENT;
                if passed & FULL != 0 {
                    return !symbol.is_invalid();
                }
            } else if now >= ENDED {
                cursor.skip(window, (stride & BITS) + self.end_bits);
                return true;
            } else {
                cursor.skip(window, stride & BITS);
                passed = now;
            }
        }
    }

    /// Goes over the same data a symbol at a time, until past `goal` or at the end of the block.
    #[inline(never)]
    fn step_past(&self, window: Window<'_>, goal: u32, position: u32, mut passed: u32) -> (u32, u32, bool) {
        let mut cursor = Cursor::at(window, position);
        while cursor.position <= goal {
            let symbol = self.table.find(cursor.ahead);
            cursor.skip(window, symbol.bits.into());
            passed += u32::from(symbol.advance) * ONE_COEFFICIENT;
            if passed & FULL != 0 {
                return (cursor.position.wrapping_sub(self.end_bits), ENDED, !symbol.is_invalid());
            }
        }
        (cursor.position, passed, true)
    }
}

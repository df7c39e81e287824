//! Huffman tables for reading DC differences and for passing over AC coefficients (ITU-T T.81, C and F.2.2).
//!
//! Each step takes at most 31 of the 56 bits that a refill provides. The next look-up can therefore come before the next
//! refill, and need not wait for it.

use std::hint::{cold_path, select_unpredictable};

use super::stream::{Bits, Cursor};

// The tables that these two widths lead to have to share the processor's first cache.
const SHORT_CODE: u32 = 9;
const STRIDE_WINDOW: u32 = 12;
const LONGEST_CODE: u32 = 16;
const COEFFICIENTS: u32 = 64;
const END_OF_BLOCK: u32 = 128;
/// The index of a stride that goes nowhere, after those of all windows.
const STAND_STILL: usize = 1 << STRIDE_WINDOW;

#[derive(Clone, Copy, Default)]
struct Code {
    /// The length of the code and of the value that follows it, or zero where there is no code.
    total_bits: u8,
    symbol: u8,
}

impl Code {
    fn new(length: u8, symbol: u8) -> Self {
        Self { total_bits: length + (symbol & 15), symbol }
    }

    fn length(self) -> u8 {
        self.total_bits - self.value_bits()
    }

    /// How many bits of value follow the code.
    fn value_bits(self) -> u8 {
        self.symbol & 15
    }

    /// How many coefficients an AC symbol passes. The end of a block takes the place of one, and adds [`END_OF_BLOCK`].
    fn coefficients(self) -> u32 {
        match (self.symbol >> 4, self.value_bits()) {
            (..15, 0) => END_OF_BLOCK + 1,
            (zeros, _) => u32::from(zeros) + 1,
        }
    }

    /// The value at the end of `bits`, which are the code's [`total_bits`](Self::total_bits).
    #[inline(always)]
    fn value(self, bits: u32) -> i32 {
        let all_ones = (1 << self.value_bits()) - 1;
        let value = bits as i32 & all_ones;
        // A value that starts with a zero bit is negative.
        value - select_unpredictable(value <= all_ones >> 1, all_ones, 0)
    }
}

pub(super) struct Table {
    short: Box<[Code; 1 << SHORT_CODE]>,
    /// The other codes, for each 16 bits from `first_long` up.
    long: Vec<Code>,
    first_long: usize,
}

impl Table {
    /// From the number of codes of each length and their symbols. Fails if there is no room for so many codes.
    pub(super) fn new(counts: &[u8; 16], symbols: &[u8]) -> Option<Self> {
        let lengths = (1..).zip(counts).flat_map(|(length, &count)| std::iter::repeat_n(length, count.into()));
        let mut table = Self { short: Box::new([Code::default(); _]), long: Vec::new(), first_long: 0 };
        // Codes are assigned in rising order, so each covers the next stretch of all 16-bit patterns.
        let (mut start, shift) = (0, LONGEST_CODE - SHORT_CODE);
        for (length, &symbol) in lengths.zip(symbols) {
            let end = start + (1 << (LONGEST_CODE - u32::from(length)));
            if end > 1 << LONGEST_CODE {
                return None;
            } else if u32::from(length) <= SHORT_CODE {
                table.short[start >> shift..end >> shift].fill(Code::new(length, symbol));
                table.first_long = end;
            } else {
                table.long.resize(end - table.first_long, Code::new(length, symbol));
            }
            start = end;
        }
        Some(table)
    }

    /// The code with which these 16 bits start.
    #[inline(always)]
    fn find(&self, pattern: u16) -> Option<Code> {
        match self.short[usize::from(pattern >> (LONGEST_CODE - SHORT_CODE))] {
            Code { total_bits: 0, .. } => self.long.get(usize::from(pattern) - self.first_long).copied(),
            code => Some(code),
        }
    }

    /// Reads by how much a block's DC coefficient differs from the last one.
    #[inline(always)]
    pub(super) fn read_difference(&self, bits: &mut Bits<'_, '_>) -> Option<i32> {
        let code = self.find(bits.peek(LONGEST_CODE) as u16)?;
        bits.refill();
        Some(code.value(bits.take(code.total_bits.into())))
    }

    /// The same at a cursor.
    #[inline(always)]
    pub(super) fn read_difference_at(&self, data: &[u8], cursor: &mut Cursor) -> Option<i32> {
        let bits = cursor.peek(data, u32::BITS);
        let code = self.find((bits >> (u32::BITS - LONGEST_CODE)) as u16)?;
        cursor.skip(code.total_bits.into());
        Some(code.value(bits >> (u32::BITS - u32::from(code.total_bits))))
    }
}

/// The effect of all the AC symbols whose codes lie within one window.
#[derive(Clone, Copy)]
struct Stride {
    bits: u8,
    /// The sum of their [`Code::coefficients`].
    coefficients: u8,
}

impl Stride {
    /// Adds to the coefficients that a block has `passed`, and returns the bits to skip, unless it does not fit.
    #[inline(always)]
    fn take(self, passed: &mut u32) -> Option<u32> {
        // A block whose last coefficient is not zero has no end-of-block symbol, so a stride that does not fit may
        // have been misread from the next block.
        let sum = *passed + u32::from(self.coefficients);
        (sum % END_OF_BLOCK <= COEFFICIENTS).then(|| {
            *passed = sum;
            self.bits.into()
        })
    }
}

/// Passes over AC coefficients several symbols at a time, without working out their values.
pub(super) struct Skipper<'a> {
    table: &'a Table,
    strides: Box<[Stride; STAND_STILL + 1]>,
}

impl<'a> Skipper<'a> {
    pub(super) fn new(table: &'a Table) -> Self {
        const NEVER_FITS: Stride = Stride { bits: 0, coefficients: COEFFICIENTS as u8 };
        let mut strides = Box::new([NEVER_FITS; _]);
        strides[STAND_STILL].coefficients = 0;
        for (window, stride) in (0u16..).zip(&mut strides[..STAND_STILL]) {
            let (mut bits, mut coefficients) = (0, 0);
            while bits < STRIDE_WINDOW
                && coefficients < COEFFICIENTS
                && let Some(code) = table.find(window << (LONGEST_CODE - STRIDE_WINDOW + bits))
                && bits + u32::from(code.length()) <= STRIDE_WINDOW
                && (coefficients + code.coefficients()) % END_OF_BLOCK < COEFFICIENTS
            {
                bits += u32::from(code.total_bits);
                coefficients += code.coefficients();
                *stride = Stride { bits: bits as u8, coefficients: coefficients as u8 };
            }
        }
        Self { table, strides }
    }

    /// Moves from just after a block's DC difference to the start of the next block.
    #[inline(always)]
    pub(super) fn skip_block(&self, bits: &mut Bits<'_, '_>) -> Option<()> {
        let mut passed = 1;
        while passed < COEFFICIENTS {
            let stride = self.strides[bits.peek(STRIDE_WINDOW) as usize];
            bits.refill();
            let length = stride.take(&mut passed).or_else(|| self.take_symbol(bits.peek(LONGEST_CODE), &mut passed));
            bits.skip(length?);
        }
        Some(())
    }

    /// The same for several cursors at once. Those that arrive first wait, which spares a mispredicted branch each.
    #[inline(always)]
    pub(super) fn skip_blocks<const N: usize>(&self, data: &[u8], cursors: &mut [Cursor; N]) -> Option<()> {
        let mut passed = [1; N];
        while passed.iter().fold(false, |any, &passed| any | (passed < COEFFICIENTS)) {
            for (cursor, passed) in cursors.iter_mut().zip(&mut passed) {
                let pattern = cursor.peek(data, LONGEST_CODE);
                let window = (pattern >> (LONGEST_CODE - STRIDE_WINDOW)) as usize;
                let stride = self.strides[select_unpredictable(*passed < COEFFICIENTS, window, STAND_STILL)];
                let length = stride.take(passed).or_else(|| {
                    cold_path();
                    self.take_symbol(pattern, passed)
                });
                cursor.skip(length?);
            }
        }
        Some(())
    }

    /// As [`Stride::take`], for only the symbol with which these 16 bits start.
    #[inline(always)]
    fn take_symbol(&self, pattern: u32, passed: &mut u32) -> Option<u32> {
        let code = self.table.find(pattern as u16)?;
        *passed = COEFFICIENTS.min(*passed + code.coefficients());
        Some(code.total_bits.into())
    }
}

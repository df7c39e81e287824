//! Huffman tables that give a coefficient's place and value in one look-up (ITU-T T.81, C and F.2.2).

use std::hint::cold_path;

/// The bits of one look-up. Several tables have to share the processor's first cache.
const WINDOW: u32 = 10;
const LONGEST_CODE: u32 = 16;
pub(super) const COEFFICIENTS: u32 = 64;

/// A code as the table defines it.
#[derive(Clone, Copy)]
pub(super) struct Code {
    /// The code's bits, at the top of 16.
    pub(super) pattern: u16,
    pub(super) length: u8,
    /// A run of zeros in the upper half, and the number of value bits in the lower.
    pub(super) meaning: u8,
}

impl Code {
    pub(super) fn value_bits(self) -> u8 {
        self.meaning & 15
    }

    /// See [`Symbol::advance`].
    pub(super) fn advance(self) -> u8 {
        match (self.meaning >> 4, self.value_bits()) {
            (run @ ..15, 0) => COEFFICIENTS as u8 + run,
            (zeros, _) => zeros + 1,
        }
    }

    /// A value that starts with a zero bit is negative.
    fn symbol(self, is_positive: bool) -> Symbol {
        let code = i32::from(self.pattern >> (LONGEST_CODE as u8 - self.length)) << self.value_bits();
        let offset = if is_positive { 0 } else { (1 << self.value_bits()) - 1 };
        Symbol { bits: self.length + self.value_bits(), advance: self.advance(), bias: (-code - offset) as i16 }
    }
}

/// A code and the value after it.
#[derive(Clone, Copy, Default)]
#[repr(align(4))]
pub(super) struct Symbol {
    /// The length of both, at most 31.
    pub(super) bits: u8,
    /// How many AC coefficients on the value lies. The end of a block has [`COEFFICIENTS`], plus, in a progressive
    /// scan, the number of bits that count further ended blocks.
    pub(super) advance: u8,
    /// What turns those bits, code and all, into the value.
    bias: i16,
}

impl Symbol {
    /// It takes all the bits that were looked at, so that data which is cut short is told from damage.
    const INVALID: Self = Self { bits: LONGEST_CODE as u8, advance: u8::MAX, bias: 0 };

    #[inline(always)]
    pub(super) fn is_invalid(self) -> bool {
        self.advance == Self::INVALID.advance
    }

    /// The value, given the `word` that starts with this symbol.
    #[inline(always)]
    pub(super) fn value(self, word: u64) -> i16 {
        (word.wrapping_shr(u32::from(self.bits).wrapping_neg()) as i16).wrapping_add(self.bias)
    }
}

pub(super) struct Table {
    /// For the codes that leave room in the window for the sign of their value. The other entries have no bits.
    short: [Symbol; 1 << WINDOW],
    /// The indices of the other codes, for each 16 bits from `first_long` up.
    long: Vec<u8>,
    first_long: usize,
    codes: Vec<Code>,
}

impl Table {
    /// From the number of codes of each length and their meanings. Fails if there is no room for so many codes.
    pub(super) fn new(counts: &[u8; 16], meanings: &[u8]) -> Option<Box<Self>> {
        let lengths = (1..).zip(counts).flat_map(|(length, &count)| std::iter::repeat_n(length, count.into()));
        let mut table =
            Box::new(Self { short: [Symbol::default(); _], long: Vec::new(), first_long: 0, codes: Vec::new() });
        // Codes are assigned in rising order, so each covers the next stretch of all 16-bit patterns.
        let (mut start, shift) = (0usize, LONGEST_CODE - WINDOW);
        for (index, (length, &meaning)) in lengths.zip(meanings).enumerate() {
            let end = start + (1 << (LONGEST_CODE - u32::from(length)));
            let code = Code { pattern: start as u16, length, meaning };
            if end > 1 << LONGEST_CODE {
                return None;
            } else if u32::from(length) < WINDOW {
                let middle = start.midpoint(end);
                table.short[start >> shift..middle >> shift].fill(code.symbol(false));
                table.short[middle >> shift..end >> shift].fill(code.symbol(true));
                table.first_long = end;
            } else {
                table.long.resize(end - table.first_long, index.try_into().ok()?);
            }
            table.codes.push(code);
            start = end;
        }
        Some(table)
    }

    /// The shortest first.
    pub(super) fn codes(&self) -> &[Code] {
        &self.codes
    }

    /// The symbol with which `word` starts.
    #[inline(always)]
    pub(super) fn find(&self, word: u64) -> Symbol {
        let symbol = self.short[(word >> (u64::BITS - WINDOW)) as usize];
        if symbol.bits != 0 {
            return symbol;
        }
        cold_path();
        self.find_long(word)
    }

    #[inline(never)]
    fn find_long(&self, word: u64) -> Symbol {
        let index = self.long.get((word >> (u64::BITS - LONGEST_CODE)) as usize - self.first_long);
        index.map_or(Symbol::INVALID, |&index| {
            let code = self.codes[usize::from(index)];
            code.symbol((word << code.length).cast_signed() < 0)
        })
    }
}

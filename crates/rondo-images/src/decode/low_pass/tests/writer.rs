//! Writes grey progressive files with refinement scans, which the encoder that the other tests use cannot.

/// The first and last coefficient of a scan, and the bits that are missing before it (or zero) and after it.
pub(crate) type Pass = (usize, usize, u8, u8);

/// What libjpeg does with a grey picture.
pub(crate) const USUAL_PASSES: [Pass; 6] =
    [(0, 0, 0, 1), (1, 5, 0, 2), (6, 63, 0, 2), (1, 63, 2, 1), (0, 0, 1, 0), (1, 63, 1, 0)];

/// Blocks in zigzag order, of which some are flat, some smooth and some busy to the last coefficient.
pub(crate) fn blocks(count: usize, random: &mut fastrand::Rng) -> Vec<[i16; 64]> {
    let block = |nth: usize| {
        let busy = [1, 1, 9, 30, 64][(nth / 5 + random.usize(..2)) % 5];
        std::array::from_fn(|index| match index {
            0..6 if index < busy => random.i16(-7..=7),
            _ if index < busy && random.usize(..index) < 4 => random.i16(-2..=2),
            _ => 0,
        })
    };
    (0..count).map(block).collect()
}

/// `blocks` fill a square, and have the same `step` for all coefficients. An `interval` of zero means no restarts.
pub(crate) fn progressive(blocks: &[[i16; 64]], step: u8, passes: &[Pass], interval: u16) -> Vec<u8> {
    let segment = |marker, body: &[u8]| [&[0xFF, marker], &(body.len() as u16 + 2).to_be_bytes(), body].concat::<u8>();
    let table = |slot, counts: [u8; 16], last| [&[slot], &counts[..], &Vec::from_iter(0..=last)].concat();
    let [high, low] = (8 * blocks.len().isqrt() as u16).to_be_bytes();
    let mut file = [
        vec![0xFF, 0xD8],
        segment(0xDB, &[&[0][..], &[step; 64]].concat()),
        segment(0xC2, &[8, high, low, high, low, 1, 1, 0x11, 0]),
        segment(0xC4, &table(0x00, [0, 0, 0, 0, 0, 0, 0, 12, 0, 0, 0, 0, 0, 0, 0, 0], 11)),
        segment(0xC4, &table(0x10, [0, 0, 0, 0, 0, 0, 0, 64, 0, 0, 0, 192, 0, 0, 0, 0], 255)),
        segment(0xDD, &interval.to_be_bytes()),
    ]
    .concat();
    for &pass @ (first, last, before, after) in passes {
        file.extend(segment(0xDA, &[1, 1, 0, first as u8, last as u8, before << 4 | after]));
        for (nth, blocks) in blocks.chunks(if interval == 0 { blocks.len() } else { interval.into() }).enumerate() {
            if nth > 0 {
                file.extend([0xFF, 0xD0 + (nth - 1) as u8 % 8]);
            }
            file.extend(Bits::of(blocks, pass).into_bytes());
        }
    }
    [file, vec![0xFF, 0xD9]].concat()
}

#[derive(Default)]
struct Bits {
    written: Vec<bool>,
    /// How many blocks have ended without a symbol to say so, and the corrections that are to follow it.
    ended: u32,
    corrections: Vec<bool>,
}

impl Bits {
    fn of(blocks: &[[i16; 64]], (first, last, before, after): Pass) -> Self {
        let (mut bits, mut previous) = (Self::default(), 0);
        for block in blocks {
            let dc = block[0] >> after;
            match (first, before) {
                (0, 0) => bits.value(0, dc - std::mem::replace(&mut previous, dc)),
                (0, _) => bits.written.push(dc & 1 == 1),
                _ => bits.band(block[first..=last].iter().map(|value| value / (1 << after)).collect(), before > 0),
            }
        }
        bits.end_blocks();
        bits
    }

    fn band(&mut self, values: Vec<i16>, refines: bool) {
        let is_new = |value: &i16| if refines { value.abs() == 1 } else { *value != 0 };
        let end = values.iter().rposition(is_new).map_or(0, |last| last + 1);
        let (mut zeros, mut corrections) = (0, Vec::new());
        for (index, value) in values.iter().enumerate() {
            if index < end && (is_new(value) || *value == 0 && zeros == 15) {
                self.end_blocks();
                self.value(std::mem::take(&mut zeros), *value);
                self.written.append(&mut corrections);
            } else if *value == 0 {
                zeros += 1;
            } else {
                corrections.push(value & 1 == 1);
            }
        }
        self.ended += u32::from(end < values.len());
        self.corrections.append(&mut corrections);
    }

    fn end_blocks(&mut self) {
        if let Some(count) = self.ended.checked_ilog2() {
            self.symbol(count << 4);
            self.put(self.ended, count);
            self.written.append(&mut self.corrections);
            self.ended = 0;
        }
    }

    fn value(&mut self, zeros: u32, value: i16) {
        let size = u16::BITS - value.unsigned_abs().leading_zeros();
        self.symbol(zeros << 4 | size);
        self.put((value - i16::from(value < 0)) as u32, size);
    }

    fn symbol(&mut self, meaning: u32) {
        if meaning < 64 { self.put(meaning, 8) } else { self.put((64 << 4) + meaning - 64, 12) }
    }

    fn put(&mut self, bits: u32, count: u32) {
        self.written.extend((0..count).rev().map(|nth| bits >> nth & 1 == 1));
    }

    fn into_bytes(mut self) -> Vec<u8> {
        self.written.resize(self.written.len().next_multiple_of(8), true);
        let bytes = self.written.chunks(8).map(|bits| bits.iter().fold(0, |byte, &bit| byte << 1 | u8::from(bit)));
        bytes.flat_map(|byte| [byte].into_iter().chain((byte == 0xFF).then_some(0))).collect()
    }
}

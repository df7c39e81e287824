//! From rows of coefficients straight to the pixels of the result.
//!
//! Each row of blocks is added to the rows of the result on which it bears. Those are still frequencies across. Once a
//! band of them is complete it is transposed, so that the sums across also work on long runs of adjacent numbers.

use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, i16x16, i32x8};

use super::filter::Filter;
use super::passband::ZIGZAG;
use super::plane::{CHUNK, Plane};

/// The numbers that are summed at a time: one frequency of adjacent blocks, or later one column of a band.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Chunk([[f32; 8]; CHUNK / 8]);

const ZERO: Chunk = Chunk([[0.0; _]; _]);
/// The rows of a band.
const BAND: usize = CHUNK;

/// The part of the work that belongs to one component.
pub(super) struct Channel {
    across: Rc<Filter>,
    down: Rc<Filter>,
    /// Rows of blocks in a row of MCUs.
    rows_per_mcu: usize,
    /// The weights of `across` for only the frequencies that are kept.
    weights_across: Vec<f32>,
    /// The rows of the result from the current band on, each with a line for each horizontal frequency.
    sums: VecDeque<Vec<Chunk>>,
}

impl Channel {
    pub(super) fn new(across: Rc<Filter>, down: Rc<Filter>, rows_per_mcu: usize) -> Self {
        Self { across, down, rows_per_mcu, weights_across: Vec::new(), sums: VecDeque::new() }
    }

    /// The most that this and its share of a [`Resampler`] come to hold.
    pub(super) fn bytes(&self, plane: &Plane) -> u64 {
        let depths = &plane.passband.depths;
        let open = |row: usize| self.down.pixels_of(row..row + 2 * self.rows_per_mcu).len();
        let sums = BAND + self.down.blocks().step_by(self.rows_per_mcu).map(open).max().unwrap_or(0);
        let lines = (sums + BAND) * depths.len() + self.rows_per_mcu * depths[0];
        let across = self.across.weights.len() * depths.len() + self.across.first_blocks.len() * BAND;
        (4 * (lines * plane.line + across) + self.across.bytes() + self.down.bytes()) as u64
    }

    fn blocks_of(&self, mcu_row: usize) -> Range<usize> {
        mcu_row * self.rows_per_mcu..(mcu_row + 1) * self.rows_per_mcu
    }

    /// Adds a row of MCUs to the sums, of which the first is for row `top` of the result, and clears it in the plane.
    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, plane: &mut Plane, mcu_row: usize, top: usize, terms: &mut Vec<Chunk>) {
        let (blocks, kept) = (self.blocks_of(mcu_row), &plane.passband.rows);
        let rows = blocks.start.max(kept.start)..blocks.end.min(kept.end);
        if rows.is_empty() {
            return;
        }
        let (pixels, chunks) = (self.down.pixels_of(rows.clone()), plane.line / CHUNK);
        let frequencies_across = plane.passband.depths.len();
        while top + self.sums.len() < pixels.end {
            self.sums.push_back(vec![ZERO; frequencies_across * chunks]);
        }
        for (u, indices) in ZIGZAG[..frequencies_across].iter().enumerate() {
            let depth = plane.passband.depths[u];
            let count = rows.len() * depth;
            terms.resize(terms.len().max(chunks * count), ZERO);
            for (nth, row) in rows.clone().enumerate() {
                for (v, &index) in indices[..depth].iter().enumerate() {
                    dequantize(simd, plane, row, index.into(), &mut terms[nth * depth + v..], count);
                }
            }
            for pixel in pixels.clone() {
                let (first, reach) = (self.down.first_blocks[pixel], self.down.reach);
                let near = rows.start.max(first)..rows.end.min(first + reach);
                // An MCU has up to four rows. Copying all eight weights of each is faster than copying some.
                let mut weights = [0.0; 4 * 8];
                for (nth, row) in near.clone().enumerate() {
                    weights[nth * depth..][..8].copy_from_slice(&self.down.weights[pixel * reach + row - first]);
                }
                let (weights, skipped) = (&weights[..near.len() * depth], (near.start - rows.start) * depth);
                for (chunk, sum) in self.sums[pixel - top][u * chunks..][..chunks].iter_mut().enumerate() {
                    *sum = weighted_sum(simd, sum, weights, &terms[chunk * count + skipped..][..weights.len()]);
                }
            }
        }
    }

    /// Takes the first band of sums, and leaves in `columns` each frequency of each block.
    #[inline(always)]
    fn transpose_band<S: Simd>(&mut self, simd: S, plane: &Plane, columns: &mut Vec<Chunk>) {
        let (count, chunks) = (plane.passband.depths.len(), plane.line / CHUNK);
        while self.sums.len() < BAND {
            self.sums.push_back(vec![ZERO; count * chunks]);
        }
        columns.resize(columns.len().max(count * plane.line), ZERO);
        for group in 0..BAND / 8 {
            let rows: [&[Chunk]; 8] = std::array::from_fn(|nth| &self.sums[group * 8 + nth][..count * chunks]);
            for u in 0..count {
                for first in (0..plane.passband.columns.len()).step_by(8) {
                    let mut tile = [f32x8::splat(simd, 0.0); 8];
                    for nth in 0..8 {
                        tile[nth] = f32x8::load_array(simd, rows[nth][u * chunks + first / CHUNK].0[first % CHUNK / 8]);
                    }
                    let tile = shuffled(shuffled(shuffled(tile)));
                    for nth in 0..8 {
                        tile[nth].store_array(&mut columns[(first + nth) * count + u].0[group]);
                    }
                }
            }
        }
        self.sums.range_mut(..BAND).for_each(|row| row.fill(ZERO));
        self.sums.rotate_left(BAND);
    }

    /// Sums `columns` across, and adds each level, times `place`, to its pixel of the `band`.
    #[inline(always)]
    fn add_levels<S: Simd>(&self, simd: S, plane: &Plane, columns: &[Chunk], place: i32, band: &mut [[i32; BAND]]) {
        const ROUNDED_MIDDLE: Chunk = Chunk([[128.5; _]; _]);
        let count = plane.passband.depths.len();
        let weights = self.weights_across.chunks_exact(self.across.reach * count);
        for ((pixels, weights), first) in band.iter_mut().zip(weights).zip(&self.across.first_blocks) {
            let terms = &columns[(first - plane.passband.columns.start) * count..][..weights.len()];
            let levels = weighted_sum(simd, &ROUNDED_MIDDLE, weights, terms);
            for (pixels, levels) in pixels.as_chunks_mut().0.iter_mut().zip(levels.0) {
                let levels: i32x8<S> = f32x8::load_array(simd, levels).max(0.0).min(255.0).to_int();
                (i32x8::load_array(simd, *pixels) ^ (levels * place)).store_array(pixels);
            }
        }
    }
}

pub(super) struct Resampler {
    channels: Vec<Channel>,
    width: usize,
    height: usize,
    /// The rows that are finished.
    pixels: Vec<u32>,
    /// The pixels of one band, column by column.
    band: Vec<[i32; BAND]>,
    scratch: Vec<Chunk>,
}

impl Resampler {
    pub(super) fn new(mut channels: Vec<Channel>, planes: &[Plane]) -> Self {
        for (channel, plane) in channels.iter_mut().zip(planes) {
            let count = plane.passband.depths.len();
            channel.weights_across.reserve_exact(channel.across.weights.len() * count);
            channel.weights_across.extend(channel.across.weights.iter().flat_map(|weights| &weights[..count]));
        }
        let (width, height) = (channels[0].across.first_blocks.len(), channels[0].down.first_blocks.len());
        let (pixels, band) = (Vec::with_capacity(width * height), vec![[0; _]; width]);
        Self { channels, width, height, pixels, band, scratch: Vec::new() }
    }

    /// Takes the next row of MCUs out of the planes.
    pub(super) fn add_row(&mut self, planes: &mut [Plane], mcu_row: usize) {
        dispatch!(Level::new(), simd => {
            let (mut top, mut complete) = (self.pixels.len() / self.width, self.height);
            for (channel, plane) in self.channels.iter_mut().zip(&mut *planes) {
                channel.add(simd, plane, mcu_row, top, &mut self.scratch);
                let blocks = channel.blocks_of(mcu_row);
                complete = complete.min(channel.down.pixels_of(blocks.end..usize::MAX).start);
                blocks.for_each(|row| plane.row_mut(row).unwrap_or_default().fill(0));
            }
            while top < self.height && (top + BAND).min(self.height) <= complete {
                self.finish_band(simd, planes, BAND.min(self.height - top));
                top += BAND;
            }
        });
    }

    pub(super) fn is_complete(&self) -> bool {
        self.pixels.len() == self.width * self.height
    }

    /// Four bytes a pixel: its components, with grey repeated three times and 255 for a missing fourth.
    pub(super) fn into_pixels(self) -> Vec<u32> {
        self.pixels
    }

    #[inline(always)]
    fn finish_band<S: Simd>(&mut self, simd: S, planes: &[Plane], rows: usize) {
        let count = self.channels.len();
        self.band.fill([if count < 4 { 0xFF << 24 } else { 0 }; _]);
        for (nth, (channel, plane)) in self.channels.iter_mut().zip(planes).enumerate() {
            channel.transpose_band(simd, plane, &mut self.scratch);
            let place = if count == 1 { 0x01_0101 } else { 1 << (8 * nth) };
            channel.add_levels(simd, plane, &self.scratch, place, &mut self.band);
        }
        for row in 0..rows {
            self.pixels.extend(self.band.iter().map(|column| column[row % BAND].cast_unsigned().to_le()));
        }
    }
}

/// Writes the true values of one coefficient of a `row` of blocks to every `spacing`th of the `terms`.
#[inline(always)]
fn dequantize<S: Simd>(simd: S, plane: &mut Plane, row: usize, index: usize, terms: &mut [Chunk], spacing: usize) {
    let (step, start, length) = (f32::from(plane.steps[index]), plane.offsets[index] as usize, plane.line);
    // The missing bits are taken to be halfway. Those of an AC coefficient lead away from zero.
    let guess = step * ((1 << plane.missing_bits[index].unwrap_or(0)) - 1) as f32 / 2.0;
    let (offset, outwards) = if index == 0 { (guess, 0.0) } else { (0.0, guess) };
    let line = &plane.row_mut(row).unwrap_or_default()[start..][..length];
    for (nth, chunk) in line.as_chunks::<CHUNK>().0.iter().enumerate() {
        for (values, to) in chunk.as_chunks().0.iter().zip(terms[nth * spacing].0.as_chunks_mut::<2>().0) {
            let (low, high) = i16x16::load_array_ref(simd, values).widen();
            for (values, to) in [low, high].into_iter().zip(to) {
                let values: f32x8<S> = values.to_float();
                values.max(-1.0).min(1.0).mul_add(outwards, values.mul_add(step, offset)).store_array(to);
            }
        }
    }
}

#[inline(always)]
fn weighted_sum<S: Simd>(simd: S, start: &Chunk, weights: &[f32], terms: &[Chunk]) -> Chunk {
    let [a, b, c, d] = &start.0;
    let load = |values| f32x8::load_array_ref(simd, values);
    let (mut a, mut b, mut c, mut d) = (load(a), load(b), load(c), load(d));
    for (&weight, Chunk(term)) in weights.iter().zip(terms) {
        let weight = f32x8::splat(simd, weight);
        a = load(&term[0]).mul_add(weight, a);
        b = load(&term[1]).mul_add(weight, b);
        c = load(&term[2]).mul_add(weight, c);
        d = load(&term[3]).mul_add(weight, d);
    }
    Chunk([a.to_array(), b.to_array(), c.to_array(), d.to_array()])
}

/// Three of these perfect shuffles transpose a tile.
#[inline(always)]
fn shuffled<S: Simd>([a, b, c, d, e, f, g, h]: [f32x8<S>; 8]) -> [f32x8<S>; 8] {
    let ((a, e), (b, f), (c, g), (d, h)) = (a.interleave(e), b.interleave(f), c.interleave(g), d.interleave(h));
    [a, e, b, f, c, g, d, h]
}

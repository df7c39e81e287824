//! Stretching a bitmap, row by row, by bilinear interpolation. A live resize does this for every picture in the window.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};
use rondo_images::Bitmap;

use crate::geometry::PixelSize;

/// A pixel between two of the source: the first of them, and how many 256ths of the way it lies towards the second.
fn tap(index: usize, from: u32, to: u32) -> (usize, u16) {
    let scaled = (2 * index as u128 + 1) * u128::from(from) * 128 / u128::from(to);
    let position = (scaled as u64).saturating_sub(128).min(u64::from(from - 1) << 8);
    let first = (position >> 8).min(u64::from(from.saturating_sub(2)));
    (first as usize, (position - (first << 8)) as u16)
}

/// Some columns of a stretched bitmap.
pub(super) struct Stretch<'a> {
    bitmap: &'a Bitmap,
    height: u32,
    firsts: Vec<usize>,
    /// One for each half of a pixel.
    weights: Vec<u16>,
    /// The stretches of columns whose sources lie side by side, if those are long enough to be worth it.
    runs: Option<Vec<Range<usize>>>,
    /// The two source rows in use, stretched across, each under the parity of its index.
    rows: [(Option<usize>, Vec<u32>); 2],
    gathered: [Vec<u32>; 2],
}

impl<'a> Stretch<'a> {
    pub(super) fn new(bitmap: &'a Bitmap, size: PixelSize, columns: Range<usize>) -> Self {
        const LONG_RUN: usize = 8;
        let (firsts, weights): (Vec<_>, Vec<_>) = columns.map(|x| tap(x, bitmap.size().width, size.width)).unzip();
        let mut runs: Vec<Range<usize>> = Vec::new();
        for run in firsts.chunk_by(|a, b| a + 1 == *b) {
            let start = runs.last().map_or(0, |last| last.end);
            runs.push(start..start + run.len());
        }
        let row = || vec![0; firsts.len()];
        Self {
            bitmap,
            height: size.height,
            weights: weights.into_iter().flat_map(|weight| [weight; 2]).collect(),
            runs: (runs.len() * LONG_RUN <= firsts.len()).then_some(runs),
            rows: [(None, row()), (None, row())],
            gathered: [row(), row()],
            firsts,
        }
    }

    /// Writes row `y`, with only the bits of `keep`.
    pub(super) fn row(&mut self, y: usize, keep: u32, pixels: &mut [u32]) {
        let (above, weight) = tap(y, self.bitmap.size().height, self.height);
        let below = (above + 1).min(self.bitmap.size().height as usize - 1);
        [above, below].into_iter().for_each(|y| self.stretch_across(y));
        let (from, to) = (&self.rows[above % 2].1, &self.rows[below % 2].1);
        let pairs = cast_slice::<_, u16>(from).iter().zip(cast_slice(to));
        cast_slice_mut(pixels).iter_mut().zip(pairs).for_each(|(half, (&from, &to))| *half = blend(from, to, weight));
        pixels.iter_mut().for_each(|pixel| *pixel &= keep);
    }

    fn stretch_across(&mut self, y: usize) {
        let (source, (index, row)) = (self.bitmap.row(y), &mut self.rows[y % 2]);
        if index.replace(y) == Some(y) {
            return;
        }
        let next = &source[usize::from(source.len() > 1)..];
        if let Some(runs) = &self.runs {
            for run in runs {
                let first = self.firsts[run.start];
                blend_each(&source[first..], &next[first..], &self.weights[2 * run.start..], &mut row[run.clone()]);
            }
        } else {
            let [from, to] = &mut self.gathered;
            for ((from, to), &first) in from.iter_mut().zip(to.iter_mut()).zip(&self.firsts) {
                (*from, *to) = (source[first], next[first]);
            }
            blend_each(from, to, &self.weights, row);
        }
    }
}

fn blend_each(from: &[u32], to: &[u32], weights: &[u16], pixels: &mut [u32]) {
    let sources = cast_slice::<_, u16>(from).iter().zip(cast_slice(to)).zip(weights);
    for (half, ((&from, &to), &weight)) in cast_slice_mut(pixels).iter_mut().zip(sources) {
        *half = blend(from, to, weight);
    }
}

/// Mixes the two channels in half a pixel. Every vector unit multiplies sixteen bits quickly.
#[inline(always)]
fn blend(from: u16, to: u16, weight: u16) -> u16 {
    let channel = |from: u16, to: u16| (from << 8 | 128).wrapping_add(to.wrapping_sub(from).wrapping_mul(weight));
    channel(from & 0xFF, to & 0xFF) >> 8 | channel(from >> 8, to >> 8) & 0xFF00
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_columns_at_any_ratio_are_those_of_plain_interpolation() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let from = PixelSize::new(random.u32(1..90), random.u32(1..6));
            let width = if random.bool() { from.width + random.u32(..4) } else { random.u32(1..200) };
            let to = PixelSize::new(width, random.u32(1..12));
            let bitmap = Bitmap::new(from, (0..from.area()).map(|_| random.u32(..)).collect());
            let columns = random.usize(..width as usize)..width as usize;
            let (mut stretch, mut row) = (Stretch::new(&bitmap, to, columns.clone()), vec![0; columns.len()]);
            let around = |at: usize, from: u32, to: u32| {
                let at = ((at as f64 + 0.5) * f64::from(from) / f64::from(to) - 0.5).clamp(0.0, f64::from(from - 1));
                [(at.floor() as u32, 1.0 - at.fract()), (at.ceil() as u32, at.fract())]
            };
            for y in 0..to.height as usize {
                stretch.row(y, u32::MAX, &mut row);
                for ((x, pixel), shift) in
                    columns.clone().zip(&row).flat_map(|at| [0, 8, 16, 24].map(|shift| (at, shift)))
                {
                    let level = |y| {
                        around(x, from.width, width)
                            .map(|(x, share)| share * f64::from(bitmap.pixel(x, y) >> shift & 0xFF))
                    };
                    let exact: f64 = around(y, from.height, to.height)
                        .map(|(y, share)| share * level(y).iter().sum::<f64>())
                        .iter()
                        .sum();
                    assert!((f64::from(pixel >> shift & 0xFF) - exact).abs() <= 3.0, "{from:?} to {to:?} at {x}, {y}");
                }
            }
        }
    }
}

//! What each coefficient adds to each pixel of the result, along one axis.
//!
//! The inverse DCT and a Lanczos filter are both weighted sums, so one set of weights does the work of the two.

use std::array::from_fn;
use std::f32::consts::PI;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};

use super::frame::BLOCK;

const LOBES: f32 = 3.0;

/// The part of the picture that is wanted, along one axis.
#[derive(Clone, Debug)]
pub(crate) struct Span {
    /// In fractions of the picture.
    pub(crate) part: Range<f64>,
    /// How many pixels it is to have.
    pub(crate) pixels: usize,
}

pub(super) struct Filter {
    /// How many blocks bear on each pixel.
    pub(super) reach: usize,
    /// For each pixel, the first of those.
    pub(super) first_blocks: Vec<usize>,
    /// For each pixel and each of its blocks, the weight of each frequency.
    pub(super) weights: Vec<[f32; BLOCK]>,
    /// The share of each frequency's power that reaches the result, from 0 to about 1.
    pub(super) gains: [f32; BLOCK],
}

impl Filter {
    /// For a picture of `length` pixels, and a component that has one sample for each `subsampling` of them.
    pub(super) fn new(span: &Span, length: usize, subsampling: usize) -> Self {
        let extent = length as f64 / subsampling as f64;
        let samples = length.div_ceil(subsampling);
        let step = (span.part.end - span.part.start) * extent / span.pixels as f64;
        let (width, blocks) = (step.max(1.0), samples.div_ceil(BLOCK));
        let radius = f64::from(LOBES) * width;
        let reach = (((2.0 * radius) as usize).div_ceil(BLOCK) + 1).min(blocks);
        let basis = basis(subsampling);

        let (mut first_blocks, mut weights) = (vec![0; span.pixels], vec![[0.0; BLOCK]; span.pixels * reach]);
        let power = dispatch!(Level::new(), simd => {
            let (zero, offsets) = (f32x8::splat(simd, 0.0), f32x8::load_array(simd, from_fn(|nth| nth as f32)));
            let mut power = zero;
            for (pixel, (first, weights)) in first_blocks.iter_mut().zip(weights.chunks_exact_mut(reach)).enumerate() {
                let middle = span.part.start * extent + (pixel as f64 + 0.5) * step - 0.5;
                *first = ((middle - radius + 1.0) as usize / BLOCK).min(blocks - reach);
                let mut total = zero;
                for (block, weights) in (*first..).zip(&mut *weights) {
                    let sample = offsets + (block * BLOCK) as f32;
                    let shares = lanczos((sample - middle as f32) * (1.0 / width as f32));
                    // What fills the last block is no part of the picture.
                    let shares = sample.simd_lt(samples as f32).select(shares, zero);
                    total += shares;
                    shares.store_array(weights);
                }
                let scale = 1.0 / total.reduce_sum();
                for weights in weights {
                    let mut sum = zero;
                    for (&share, basis) in weights.iter().zip(&basis) {
                        sum = f32x8::load_array_ref(simd, basis).mul_add(share, sum);
                    }
                    sum *= scale;
                    power = sum.mul_add(sum, power);
                    sum.store_array(weights);
                }
            }
            power.to_array()
        });
        Self { reach, first_blocks, weights, gains: power.map(|power| power * BLOCK as f32 / span.pixels as f32) }
    }

    /// The blocks that bear on any pixel.
    pub(super) fn blocks(&self) -> Range<usize> {
        self.first_blocks[0]..self.first_blocks[self.first_blocks.len() - 1] + self.reach
    }

    /// The pixels on which any of these `blocks` bears.
    pub(super) fn pixels_of(&self, blocks: Range<usize>) -> Range<usize> {
        self.first_blocks.partition_point(|first| first + self.reach <= blocks.start)
            ..self.first_blocks.partition_point(|&first| first < blocks.end)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.first_blocks[..]) + size_of_val(&self.weights[..])
    }
}

/// For each sample of a block, what each frequency adds to it (ITU-T T.81, A.3.3).
fn basis(subsampling: usize) -> [[f32; BLOCK]; BLOCK] {
    let angle = |frequency: usize| frequency as f32 * PI / (2 * BLOCK) as f32;
    let amplitudes: [f32; BLOCK] = from_fn(|frequency| match (frequency, subsampling) {
        (0, _) => 0.125f32.sqrt(),
        // Full decoders interpolate such samples linearly, which softens them by this much.
        (_, 2) => 0.5 * (angle(frequency) / 2.0).cos().powi(3),
        _ => 0.5,
    });
    from_fn(|sample| from_fn(|frequency| amplitudes[frequency] * ((2 * sample + 1) as f32 * angle(frequency)).cos()))
}

/// The Lanczos kernel, to within 0.0001: the factors for its zeros, times a polynomial fitted to the rest.
#[inline(always)]
fn lanczos<S: Simd>(x: f32x8<S>) -> f32x8<S> {
    const REST: [f32; 5] = [1.73810e-04, -4.75395e-03, 5.61558e-02, -3.53627e-01, 9.99875e-01];
    let square = (x * x).min(LOBES * LOBES);
    let mut rest = f32x8::splat(x.token(), REST[0]);
    for &coefficient in &REST[1..] {
        rest = rest.mul_add(square, coefficient);
    }
    (square - 1.0) * (square - 4.0) * (square - 9.0) * (square - 9.0) * (rest * (1.0 / 324.0))
}

//! Blending one colour into pixels through their coverage, eight pixels at a time.

use fearless_simd::{Level, dispatch, prelude::*, u8x32, u16x16, u32x8, u64x4};

use crate::color::{RGB, attenuate, mix, over};

const LANES: usize = 8;

/// Rows of coverage, and the rows of pixels under them. Both start at the top left corner and may go on past the end.
pub(super) struct Stencil<'a> {
    pub(super) pixels: &'a mut [u32],
    pub(super) pixel_stride: usize,
    pub(super) coverage: &'a [u8],
    pub(super) coverage_stride: usize,
    pub(super) width: usize,
    pub(super) height: usize,
}

impl Stencil<'_> {
    #[inline]
    pub(super) fn blend(self, level: Level, color: u32) {
        // Without optimisation every vector operation is a chain of calls, and ten times slower than plain code.
        if cfg!(debug_assertions) { self.blend_singly(color) } else { self.blend_in_vectors(level, color) }
    }

    fn blend_singly(self, color: u32) {
        for y in 0..self.height {
            let row = &mut self.pixels[y * self.pixel_stride..][..self.width];
            blend_row(row, &self.coverage[y * self.coverage_stride..], color);
        }
    }

    #[inline]
    fn blend_in_vectors(self, level: Level, color: u32) {
        if color >> 24 == 0xFF {
            dispatch!(level, simd => self.blend_columns::<_, true>(simd, color));
        } else {
            dispatch!(level, simd => self.blend_columns::<_, false>(simd, color));
        }
    }

    /// A glyph is rarely a whole number of vectors wide. The lanes past its edge get no coverage, so they are written
    /// back as they were.
    #[inline(always)]
    fn blend_columns<S: Simd, const OPAQUE: bool>(self, simd: S, color: u32) {
        const LIVE: [u32; 2 * LANES] = [!0, !0, !0, !0, !0, !0, !0, !0, 0, 0, 0, 0, 0, 0, 0, 0];
        const SPREAD: [u8; 4 * LANES] =
            [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 7, 7, 7, 7];
        let spread = u8x32::from_slice(simd, &SPREAD);
        let ink = Channels::of(u32x8::splat(simd, if OPAQUE { color & RGB } else { color }));
        for x in (0..self.width).step_by(LANES) {
            let count = LANES.min(self.width - x);
            let live = u32x8::from_slice(simd, &LIVE[LANES - count..][..LANES]);
            let (low_bytes, kept) = (live & 0x00FF_00FF, !live | RGB);
            for y in 0..self.height {
                let (at, from) = (y * self.pixel_stride + x, y * self.coverage_stride + x);
                let (Some(pixels), Some(bytes)) =
                    (self.pixels.get_mut(at..at + LANES), self.coverage.get(from..from + LANES))
                else {
                    blend_row(&mut self.pixels[at..at + count], &self.coverage[from..], color);
                    continue;
                };
                let bytes: u8x32<S> = u64x4::splat(simd, bytemuck::pod_read_unaligned(bytes)).bitcast();
                let amount: u16x16<S> =
                    (bytes.swizzle_dyn_within_blocks(spread).bitcast::<u32x8<S>>() & low_bytes).bitcast();
                let under = Channels::of(u32x8::from_slice(simd, pixels));
                let blended = if OPAQUE {
                    let rest = amount ^ 0xFF;
                    Channels(under.0 * rest + ink.0 * amount, under.1 * rest + ink.1 * amount).divided()
                } else {
                    let source = Channels(ink.0 * amount, ink.1 * amount).divided();
                    let rest = (source >> 24) ^ 0xFF;
                    let rest: u16x16<S> = (rest | rest << 16).bitcast();
                    (source + Channels(under.0 * rest, under.1 * rest).divided()) & kept
                };
                blended.store_slice(pixels);
            }
        }
    }
}

/// The blue and red, and the green and alpha, of eight pixels.
#[derive(Clone, Copy)]
struct Channels<S: Simd>(u16x16<S>, u16x16<S>);

impl<S: Simd> Channels<S> {
    #[inline(always)]
    fn of(pixels: u32x8<S>) -> Self {
        let halves: u16x16<S> = pixels.bitcast();
        Self(halves & 0xFF, halves >> 8)
    }

    /// The pixels whose channels are these divided by 255, rounded as [`mix`] does.
    #[inline(always)]
    fn divided(self) -> u32x8<S> {
        let (low, high) = (self.0 + 0x80, self.1 + 0x80);
        (((low + (low >> 8)) >> 8) | ((high + (high >> 8)) & 0xFF00)).bitcast()
    }
}

fn blend_row(row: &mut [u32], coverage: &[u8], color: u32) {
    let covered = row.iter_mut().zip(coverage);
    if color >> 24 == 0xFF {
        covered.for_each(|(pixel, &amount)| *pixel = mix(*pixel, color & RGB, amount.into()));
    } else {
        covered.for_each(|(pixel, &amount)| *pixel = over(attenuate(color, amount.into()), *pixel));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::color::premultiply;

    #[test]
    fn vectors_give_the_pixels_of_plain_code_and_leave_the_rest_alone() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..4000 {
            let (width, height) = (random.usize(1..40), random.usize(1..6));
            let (pixel_stride, coverage_stride) = (width + random.usize(..12), width + random.usize(..3));
            let [pixel_count, byte_count] =
                [pixel_stride, coverage_stride].map(|stride| stride * (height - 1) + width + random.usize(..10));
            let mut expected: Vec<_> = (0..pixel_count).map(|_| random.u32(..)).collect();
            let coverage: Vec<_> = (0..byte_count).map(|_| random.i32(-60..320).clamp(0, 255) as u8).collect();
            let color = premultiply(random.u32(..) | if random.bool() { !RGB } else { 0 });
            let mut found = expected.clone();
            let [plain, vectors] = [&mut expected, &mut found].map(|pixels| Stencil {
                pixels,
                pixel_stride,
                coverage: &coverage,
                coverage_stride,
                width,
                height,
            });
            plain.blend_singly(color);
            vectors.blend_in_vectors(if round % 2 == 0 { Level::new() } else { Level::baseline() }, color);
            assert_eq!(found, expected, "round {round}");
        }
    }
}

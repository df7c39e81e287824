//! A decoded tile, and its rows at a lower resolution.

use std::ops::Range;

use crate::decode::cicp::Cicp;
use crate::pixel_size::PixelSize;

pub(super) struct Plane {
    pub(super) samples: Vec<u16>,
    pub(super) size: PixelSize,
    pub(super) bits: u8,
}

/// What the samples of a picture mean, by the numbers of ITU-T H.273.
#[derive(Clone, Copy)]
pub(super) struct Signal {
    pub(super) space: Cicp,
    pub(super) matrix: u8,
    pub(super) is_full_range: bool,
}

pub(super) struct Planes {
    pub(super) luma: Plane,
    /// Blue, then red. A grey picture has neither.
    pub(super) chroma: Option<[Plane; 2]>,
    /// What the codec's own headers say.
    pub(super) signal: Signal,
}

/// Equal runs of a tile's pixels along one axis. The last may be cut short.
#[derive(Clone)]
pub(super) struct Cells {
    pub(super) pixels: Range<usize>,
    pub(super) step: usize,
}

impl Cells {
    pub(super) fn iter(&self) -> impl Iterator<Item = Range<usize>> {
        self.pixels.clone().step_by(self.step).map(|start| start..self.pixels.end.min(start + self.step))
    }
}

impl Plane {
    /// Writes the mean sample of each of `columns` over `rows`. Both count pixels of a picture of `luma`'s size.
    #[inline(always)]
    pub(super) fn sample(
        &self,
        luma: PixelSize,
        columns: &Cells,
        rows: Range<usize>,
        sums: &mut Vec<u32>,
        means: &mut [f32],
    ) {
        let (across, down) = (u32::from(self.size.width < luma.width), u32::from(self.size.height < luma.height));
        if columns.step == 1 {
            return self.sample_each((across, down), columns.pixels.clone(), rows.start, sums, means);
        }
        let within = |pixels: Range<usize>, halvings: u32| {
            pixels.start >> halvings..(pixels.end + halvings as usize) >> halvings
        };
        let (rows, span) = (within(rows, down), within(columns.pixels.clone(), across));
        sums.clear();
        sums.resize(span.len(), 0);
        for y in rows.clone() {
            sums.iter_mut().zip(&self.row(y)[span.clone()]).for_each(|(sum, &sample)| *sum += u32::from(sample));
        }
        for (mean, cell) in means.iter_mut().zip(columns.iter()) {
            let cell = within(cell, across);
            let total: u32 = sums[cell.start - span.start..cell.end - span.start].iter().sum();
            *mean = total as f32 / (cell.len() * rows.len()) as f32;
        }
    }

    /// At full resolution, a pixel takes three parts of the nearest chroma sample and one of the next, each way.
    #[inline(always)]
    fn sample_each(
        &self,
        (across, down): (u32, u32),
        columns: Range<usize>,
        y: usize,
        sums: &mut Vec<u32>,
        means: &mut [f32],
    ) {
        let next = |pixel: usize, count: u32| (pixel / 2 + pixel % 2 * 2).saturating_sub(1).min(count as usize - 1);
        let (near, far) = (self.row(y >> down), self.row(if down == 0 { y } else { next(y, self.size.height) }));
        let blend = |(&near, &far): (&u16, &u16)| 3 * u32::from(near) + u32::from(far);
        if across == 0 {
            let samples = near[columns.clone()].iter().zip(&far[columns]).map(blend);
            return means.iter_mut().zip(samples).for_each(|(mean, sum)| *mean = sum as i32 as f32 / 4.0);
        }
        let span = (columns.start / 2).saturating_sub(1)..(columns.end / 2 + 2).min(near.len());
        sums.clear();
        sums.extend(near[span.clone()].iter().zip(&far[span.clone()]).map(blend));
        for (mean, x) in means.iter_mut().zip(columns) {
            *mean = (3 * sums[x / 2 - span.start] + sums[next(x, self.size.width) - span.start]) as i32 as f32 / 16.0;
        }
    }

    #[inline(always)]
    fn row(&self, y: usize) -> &[u16] {
        &self.samples[y * self.size.width as usize..][..self.size.width as usize]
    }
}

/// From luma, blue and red samples to red, green and blue between 0 and 1. The fourth column is added.
pub(super) type Matrix = [[f32; 4]; 3];

impl Planes {
    pub(super) fn matrix(&self, signal: Signal) -> Matrix {
        const IDENTITY: u8 = 0;
        const YCGCO: u8 = 8;
        // The sample that is zero, and the factor that makes one of the greatest.
        let levels = |plane: &Plane, zero: f32, video_range: f32| {
            let unit = (1 << plane.bits) as f32 / 256.0;
            (zero * unit, 1.0 / if signal.is_full_range { 256.0 * unit - 1.0 } else { video_range * unit })
        };
        let brightness = |plane| levels(plane, if signal.is_full_range { 0.0 } else { 16.0 }, 219.0);
        let (weights, chroma) = match (&self.chroma, signal.matrix) {
            (None, _) => ([[1.0, 0.0, 0.0]; 3], (0.0, 0.0)),
            (Some([blue, _]), IDENTITY) => ([[0.0, 0.0, 1.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], brightness(blue)),
            (Some([blue, _]), YCGCO) => {
                ([[1.0, -1.0, 1.0], [1.0, 1.0, 0.0], [1.0, -1.0, -1.0]], levels(blue, 128.0, 224.0))
            }
            (Some([blue, _]), _) => (ycbcr_weights(signal), levels(blue, 128.0, 224.0)),
        };
        let luma = brightness(&self.luma);
        weights.map(|[y, cb, cr]: [f32; 3]| {
            [y * luma.1, cb * chroma.1, cr * chroma.1, -(y * luma.0 * luma.1 + (cb + cr) * chroma.0 * chroma.1)]
        })
    }
}

fn ycbcr_weights(signal: Signal) -> [[f32; 3]; 3] {
    const BY_PRIMARIES: u8 = 12;
    // The shares of red and of blue in luma.
    let (red, blue) = match (signal.matrix, signal.space.primaries) {
        (1, _) | (BY_PRIMARIES, Cicp::BT709) => (0.2126, 0.0722),
        (9 | 10, _) | (BY_PRIMARIES, Cicp::BT2020) => (0.2627, 0.0593),
        (BY_PRIMARIES, Cicp::DISPLAY_P3) => (0.2290, 0.0793),
        (4, _) => (0.30, 0.11),
        (7, _) => (0.212, 0.087),
        _ => (0.299, 0.114),
    };
    let (to_red, to_blue, green) = (2.0 * (1.0 - red), 2.0 * (1.0 - blue), 1.0 - red - blue);
    [[1.0, 0.0, to_red], [1.0, -blue * to_blue / green, -red * to_red / green], [1.0, to_blue, 0.0]]
}

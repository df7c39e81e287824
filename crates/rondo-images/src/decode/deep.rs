//! Rows of 16-bit samples that cannot simply be cut to 8 bits: HDR, which would show bands, and video levels.

use super::layout::Layout;
use super::plan::{Plan, Reserve};
use super::raster::Raster;
use super::reducer::Reducer;
use super::tone_map::ToneMap;
use crate::error::ImageErrorKind;

/// The samples that stand for black and for white.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Levels {
    Full,
    /// From 16 to 235 in 8 bits.
    Video,
}

/// A [`Reducer`] for rows of big-endian samples.
pub(super) struct DeepReducer {
    reducer: Reducer,
    channels: usize,
    levels: Levels,
    tone_map: Option<ToneMap>,
    row: Vec<[u8; 4]>,
}

impl DeepReducer {
    pub(super) fn new(
        plan: &Plan,
        layout: Layout,
        (levels, tone_map): (Levels, Option<ToneMap>),
        working: u64,
        reserve: Reserve<'_>,
    ) -> Result<Self, ImageErrorKind> {
        let reducer = Reducer::new(plan, Layout::Rgba, working + 4 * u64::from(plan.picture.width), reserve)?;
        let row = vec![[0; 4]; plan.picture.width as usize];
        Ok(Self { reducer, channels: layout.bytes_per_pixel(), levels, tone_map, row })
    }

    pub(super) fn rows_needed(&self) -> usize {
        self.reducer.rows_needed()
    }

    pub(super) fn row_bytes(&self) -> usize {
        2 * self.channels * self.row.len()
    }

    pub(super) fn push(&mut self, row: &[u8]) {
        let (black, step) = match self.levels {
            Levels::Full => (0.0, 1.0 / 65535.0),
            Levels::Video => (16.0 * 256.0, 1.0 / (219.0 * 256.0)),
        };
        for (pixel, samples) in self.row.iter_mut().zip(row.as_chunks::<2>().0.chunks_exact(self.channels)) {
            let (color, [alpha, _]) = match *samples {
                [grey] => ([grey; 3], [255; 2]),
                [grey, alpha] => ([grey; 3], alpha),
                [red, green, blue] => ([red, green, blue], [255; 2]),
                _ => ([samples[0], samples[1], samples[2]], samples[3]),
            };
            let signals = color.map(|sample| (f32::from(u16::from_be_bytes(sample)) - black) * step);
            let [red, green, blue] = match &self.tone_map {
                Some(tone_map) => tone_map.apply(signals),
                None => signals.map(|signal| (signal * 255.0 + 0.5) as u8),
            };
            *pixel = [red, green, blue, alpha];
        }
        self.reducer.push(self.row.as_flattened());
    }

    /// Takes all the rows at once.
    pub(super) fn finish_with(mut self, rows: &[u8]) -> Raster {
        rows.chunks_exact(self.row_bytes()).take(self.rows_needed()).for_each(|row| self.push(row));
        self.finish()
    }

    pub(super) fn finish(self) -> Raster {
        self.reducer.finish()
    }
}

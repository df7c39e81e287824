//! Reducing a picture row by row as it is decoded, so that it is never in memory as a whole.

use bytemuck::cast_slice;

use super::color::Channels;
use super::layout::Layout;
use super::plan::{Plan, Reserve, area};
use super::raster::Raster;
use crate::error::ImageErrorKind;
use crate::pixel_rect::PixelRect;
use crate::pixel_size::PixelSize;

/// Plain averaging stops at this multiple of the output's size, and leaves the rest to the better filter.
const OVERSAMPLING: u32 = 3;
/// The sum of so many bytes fits in sixteen bits.
const MAX_REDUCTION: u32 = 256;
/// For a row of sums, one of widened pixels and one of averages.
const BYTES_PER_COLUMN: u64 = 16;

/// How many of the picture's pixels, each way, may be averaged into one.
pub(super) fn reduction(plan: &Plan) -> u32 {
    (plan.spare_resolution() / OVERSAMPLING).clamp(1, MAX_REDUCTION)
}

/// For a decoder that only yields whole pictures: `read` writes every row, and uses `working` bytes of its own.
pub(super) fn read_whole(
    plan: &Plan,
    layout: Layout,
    working: u64,
    reserve: Reserve<'_>,
    read: impl FnOnce(&mut [u8]) -> Result<(), ImageErrorKind>,
) -> Result<Raster, ImageErrorKind> {
    // Short of this, the reduced copy would take more memory than it saves the filter.
    if reduction(plan) < 3 && area(plan.needed().size()) > area(plan.picture) / 4 {
        reserve(plan.memory(plan.picture, working)?)?;
        let pixels = layout.read_widened(plan.picture.area(), read)?;
        return Ok(Raster::whole(plan.picture.width, pixels, Channels::PremultipliedRgba));
    }
    let bytes = area(plan.picture) * layout.bytes_per_pixel() as u64;
    let mut reducer = Reducer::new(plan, layout, working + bytes, reserve)?;
    let mut samples = vec![0; bytes as usize];
    read(&mut samples)?;
    let rows = samples.chunks_exact(plan.picture.width as usize * layout.bytes_per_pixel());
    rows.take(reducer.rows_needed()).for_each(|row| reducer.push(row));
    Ok(reducer.finish())
}

pub(super) struct Reducer {
    /// The part of the picture that is needed. It starts at a multiple of the reduction.
    window: PixelRect,
    /// How many of the rows above that are still to come.
    rows_to_pass: u32,
    layout: Layout,
    reduction: u32,
    widened: Vec<u32>,
    /// For each byte of a row, its sum over the last `rows` rows.
    sums: Vec<u16>,
    rows: u32,
    averages: Vec<u8>,
    pixels: Vec<u32>,
}

impl Reducer {
    /// Reserves its memory together with the decoder's `working` bytes.
    pub(super) fn new(plan: &Plan, layout: Layout, working: u64, reserve: Reserve<'_>) -> Result<Self, ImageErrorKind> {
        let (reduction, needed, picture) = (reduction(plan), plan.needed(), plan.picture);
        let (x, y) = (needed.x - needed.x % reduction, needed.y - needed.y % reduction);
        let end = |end: u32, whole: u32| end.next_multiple_of(reduction).min(whole);
        let (width, height) = (end(needed.right(), picture.width) - x, end(needed.bottom(), picture.height) - y);
        let reduced = PixelSize::new(width.div_ceil(reduction), height.div_ceil(reduction));
        reserve(plan.memory(reduced, working.saturating_add(BYTES_PER_COLUMN * u64::from(picture.width)))?)?;
        Ok(Self {
            window: PixelRect::new(x, y, width, height),
            rows_to_pass: y,
            layout,
            reduction,
            widened: vec![0; width as usize],
            sums: vec![0; width as usize * summed(layout).bytes_per_pixel()],
            rows: 0,
            averages: Vec::new(),
            pixels: Vec::with_capacity(reduced.area()),
        })
    }

    /// How many rows to push, from the top.
    pub(super) fn rows_needed(&self) -> usize {
        self.window.bottom() as usize
    }

    /// Takes the next row. Any padding after it is ignored.
    pub(super) fn push(&mut self, row: &[u8]) {
        if let Some(rows) = self.rows_to_pass.checked_sub(1) {
            return self.rows_to_pass = rows;
        }
        let row = row.get(self.window.x as usize * self.layout.bytes_per_pixel()..).unwrap_or_default();
        if self.reduction == 1 {
            return append(&mut self.pixels, self.layout, row, self.window.width as usize);
        }
        let row = if self.layout.has_straight_alpha() {
            self.layout.widen(row, &mut self.widened);
            cast_slice(&self.widened)
        } else {
            row
        };
        self.sums.iter_mut().zip(row).for_each(|(sum, &sample)| *sum += u16::from(sample));
        self.rows += 1;
        if self.rows == self.reduction {
            self.flush();
        }
    }

    pub(super) fn finish(mut self) -> Raster {
        if self.rows > 0 {
            self.flush();
        }
        let Self { window, pixels, reduction, .. } = self;
        let (width, origin) = (window.width.div_ceil(reduction), (window.x / reduction, window.y / reduction));
        Raster { width, pixels, channels: Channels::PremultipliedRgba, reduction, origin }
    }

    fn flush(&mut self) {
        let (layout, width) = (summed(self.layout), self.window.width.div_ceil(self.reduction) as usize);
        self.averages.resize(width * layout.bytes_per_pixel(), 0);
        match layout {
            Layout::Grey => self.average::<1>(),
            Layout::Rgb => self.average::<3>(),
            _ => self.average::<4>(),
        }
        append(&mut self.pixels, layout, &self.averages, width);
        self.sums.fill(0);
        self.rows = 0;
    }

    fn average<const CHANNELS: usize>(&mut self) {
        // Multiplying by a share, with 32 bits of fraction, is several times faster than dividing.
        let share_of = |columns: usize| (1 << 32) / (columns as u64 * u64::from(self.rows));
        let (full, groups) = (self.reduction as usize, self.sums.as_chunks::<CHANNELS>().0);
        let full_share = share_of(full);
        for (average, columns) in self.averages.as_chunks_mut().0.iter_mut().zip(groups.chunks(full)) {
            let share = if columns.len() == full { full_share } else { share_of(columns.len()) };
            let mut totals = [0; CHANNELS];
            for column in columns {
                totals.iter_mut().zip(column).for_each(|(total, &sum)| *total += u32::from(sum));
            }
            *average = totals.map(|total| ((u64::from(total) * share + (1 << 31)) >> 32) as u8);
        }
    }
}

/// The layout in which rows are added up.
fn summed(layout: Layout) -> Layout {
    if layout.has_straight_alpha() { Layout::Raster } else { layout }
}

fn append(pixels: &mut Vec<u32>, layout: Layout, row: &[u8], width: usize) {
    let start = pixels.len();
    pixels.resize(start + width, 0);
    layout.widen(row, &mut pixels[start..]);
}

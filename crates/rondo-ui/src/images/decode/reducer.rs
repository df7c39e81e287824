//! Reducing a picture row by row as it is decoded, so that it is never in memory as a whole.

use super::color::Channels;
use super::plan::Plan;
use super::raster::Raster;
use crate::geometry::PixelSize;

/// Plain averaging stops at this multiple of the output's size, and leaves the rest to the better filter.
const OVERSAMPLING: u32 = 3;

/// How many of the picture's pixels, each way, may be averaged into one.
pub(super) fn reduction(plan: &Plan) -> u32 {
    (plan.spare_resolution() / OVERSAMPLING).max(1)
}

pub(super) struct Reducer {
    size: PixelSize,
    reduction: u32,
    /// For each byte of a row, its sum over the last `rows` rows.
    sums: Vec<u32>,
    rows: u32,
    bytes: Vec<u8>,
}

impl Reducer {
    pub(super) fn new(plan: &Plan) -> Self {
        let reduction = reduction(plan);
        let (size, sums) = (plan.reduced(reduction), vec![0; plan.picture.width as usize * 4]);
        Self { size, reduction, sums, rows: 0, bytes: Vec::with_capacity(size.area() * 4) }
    }

    /// Takes the next row, as premultiplied RGBA.
    pub(super) fn push(&mut self, row: &[u8]) {
        if self.reduction == 1 {
            return self.bytes.extend_from_slice(row);
        }
        self.sums.iter_mut().zip(row).for_each(|(sum, &sample)| *sum += u32::from(sample));
        self.rows += 1;
        if self.rows == self.reduction {
            self.flush();
        }
    }

    pub(super) fn finish(mut self, icc_profile: Option<Vec<u8>>) -> Raster {
        if self.rows > 0 {
            self.flush();
        }
        let Self { size, bytes, reduction, .. } = self;
        Raster { size, bytes, channels: Channels::PremultipliedRgba, icc_profile, reduction }
    }

    fn flush(&mut self) {
        let (groups, rows) = (self.sums.as_chunks().0.chunks(self.reduction as usize), std::mem::take(&mut self.rows));
        self.bytes.extend(groups.flat_map(|columns| average(columns, rows)));
        self.sums.fill(0);
    }
}

/// The average pixel of some columns, each of which is the sum of so many rows.
fn average(columns: &[[u32; 4]], rows: u32) -> [u8; 4] {
    let count = columns.len() as u64 * u64::from(rows);
    std::array::from_fn(|channel| {
        let sum: u64 = columns.iter().map(|column| u64::from(column[channel])).sum();
        ((sum + count / 2) / count) as u8
    })
}

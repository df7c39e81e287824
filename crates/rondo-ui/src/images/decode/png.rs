//! A large PNG, reduced row by row as it is inflated, so that it is never in memory as a whole.

use png::{DecodingError, Transformations};

use super::color::{self, Channels};
use super::input::Input;
use super::plan::{self, Plan, Reserve};
use super::raster::{Raster, widen};
use crate::geometry::PixelSize;
use crate::images::error::ImageErrorKind;
use crate::images::target::Target;

/// Plain averaging stops at this multiple of the output's size, and leaves the rest to the better filter.
const OVERSAMPLING: u32 = 3;

/// Returns `None` for a picture that is interlaced, or too small to gain.
pub(super) fn decode(
    input: &mut Input,
    target: Target,
    reserve: Reserve<'_>,
) -> Result<Option<(Raster, Plan)>, ImageErrorKind> {
    let mut decoder = png::Decoder::new(input);
    decoder.set_transformations(Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    let mut reader = decoder.read_info().map_err(cause)?;
    let info = reader.info();
    let orientation = plan::orientation(info.exif_metadata.as_deref());
    let plan = Plan::new(PixelSize::new(info.width, info.height), orientation, target)?;
    let reduction = plan.spare_resolution() / OVERSAMPLING;
    if info.interlaced || reduction < 2 {
        return Ok(None);
    }
    const DECODER_BYTES: u64 = 1 << 20;
    const BYTES_PER_COLUMN: u64 = 64;
    let size = plan.reduced(reduction);
    reserve(plan.memory(size, DECODER_BYTES + BYTES_PER_COLUMN * u64::from(info.width))?)?;

    let icc_profile = info.icc_profile.as_deref().map(<[u8]>::to_vec);
    let samples = reader.output_color_type().0.samples();
    let (mut row, mut sums) = (Vec::new(), vec![0; plan.picture.width as usize * 4]);
    let mut bytes = Vec::with_capacity(size.area() * 4);
    for top in (0..plan.picture.height).step_by(reduction as usize) {
        let rows = reduction.min(plan.picture.height - top);
        sums.fill(0);
        for _ in 0..rows {
            reader.next_row().map_err(cause)?.ok_or(ImageErrorKind::Truncated)?.data().clone_into(&mut row);
            widen(&mut row, samples);
            if matches!(samples, 2 | 4) {
                color::premultiply(row.as_chunks_mut().0);
            }
            sums.iter_mut().zip(&row).for_each(|(sum, &sample)| *sum += u32::from(sample));
        }
        bytes.extend(sums.as_chunks().0.chunks(reduction as usize).flat_map(|columns| average(columns, rows)));
    }
    Ok(Some((Raster { size, bytes, channels: Channels::PremultipliedRgba, icc_profile, reduction }, plan)))
}

/// The average pixel of some columns, each of which is the sum of so many rows.
fn average(columns: &[[u32; 4]], rows: u32) -> [u8; 4] {
    let count = columns.len() as u64 * u64::from(rows);
    std::array::from_fn(|channel| {
        let sum: u64 = columns.iter().map(|column| u64::from(column[channel])).sum();
        ((sum + count / 2) / count) as u8
    })
}

fn cause(error: DecodingError) -> ImageErrorKind {
    match error {
        DecodingError::IoError(error) => error.into(),
        DecodingError::LimitsExceeded => ImageErrorKind::Unsupported(error.to_string()),
        _ => ImageErrorKind::damaged(error),
    }
}

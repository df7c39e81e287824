//! A large PNG, reduced row by row as it is inflated, so that it is never in memory as a whole.

use png::{DecodingError, Transformations};

use super::color;
use super::input::Input;
use super::plan::{self, Plan, Reserve};
use super::raster::{Raster, widen};
use super::reducer::{self, Reducer};
use crate::geometry::PixelSize;
use crate::images::error::ImageErrorKind;
use crate::images::target::Target;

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
    let reduction = reducer::reduction(&plan);
    if info.interlaced || reduction < 2 {
        return Ok(None);
    }
    const DECODER_BYTES: u64 = 1 << 20;
    const BYTES_PER_COLUMN: u64 = 64;
    let size = plan.reduced(reduction);
    reserve(plan.memory(size, DECODER_BYTES + BYTES_PER_COLUMN * u64::from(info.width))?)?;

    let icc_profile = info.icc_profile.as_deref().map(<[u8]>::to_vec);
    let samples = reader.output_color_type().0.samples();
    let (mut row, mut reducer) = (Vec::new(), Reducer::new(&plan));
    for _ in 0..plan.picture.height {
        reader.next_row().map_err(cause)?.ok_or(ImageErrorKind::Truncated)?.data().clone_into(&mut row);
        widen(&mut row, samples);
        if matches!(samples, 2 | 4) {
            color::premultiply(row.as_chunks_mut().0);
        }
        reducer.push(&row);
    }
    Ok(Some((reducer.finish(icc_profile), plan)))
}

fn cause(error: DecodingError) -> ImageErrorKind {
    match error {
        DecodingError::IoError(error) => error.into(),
        DecodingError::LimitsExceeded => ImageErrorKind::Unsupported(error.to_string()),
        _ => ImageErrorKind::damaged(error),
    }
}

//! PNG, reduced row by row as it is inflated, unless it is interlaced.

use png::{ColorType, DecodingError, Transformations};

use super::input::Input;
use super::layout::Layout;
use super::orientation::Orientation;
use super::plan::{Plan, Reserve};
use super::raster::Decoded;
use super::reducer::{self, Reducer};
use crate::error::ImageErrorKind;
use crate::pixel_size::PixelSize;
use crate::target::Target;

const DECODER_BYTES: u64 = 1 << 20;
const DECODER_BYTES_PER_COLUMN: u64 = 48;

pub(super) fn decode(input: Input, target: Target, reserve: Reserve<'_>) -> Result<Decoded, ImageErrorKind> {
    let mut decoder = png::Decoder::new(input);
    decoder.set_transformations(Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    let mut reader = decoder.read_info().map_err(cause)?;
    let info = reader.info();
    let orientation = Orientation::from_exif(info.exif_metadata.as_deref());
    let plan = Plan::new(PixelSize::new(info.width, info.height), orientation, target)?;
    let icc_profile = info.icc_profile.as_deref().map(<[u8]>::to_vec);
    let layout = match reader.output_color_type().0 {
        ColorType::Grayscale => Layout::Grey,
        ColorType::GrayscaleAlpha => Layout::GreyAlpha,
        ColorType::Rgb | ColorType::Indexed => Layout::Rgb,
        ColorType::Rgba => Layout::Rgba,
    };
    let working = DECODER_BYTES + DECODER_BYTES_PER_COLUMN * u64::from(info.width);

    let raster = if info.interlaced {
        reducer::read_whole(&plan, layout, working, reserve, |rows| reader.next_frame(rows).map(drop).map_err(cause))?
    } else {
        let mut reducer = Reducer::new(&plan, layout, working, reserve)?;
        for _ in 0..reducer.rows_needed() {
            reducer.push(reader.next_row().map_err(cause)?.ok_or(ImageErrorKind::Truncated)?.data());
        }
        reducer.finish()
    };
    Ok(Decoded { raster, plan, icc_profile })
}

fn cause(error: DecodingError) -> ImageErrorKind {
    match error {
        DecodingError::IoError(error) => error.into(),
        DecodingError::LimitsExceeded => ImageErrorKind::Unsupported(error.to_string()),
        _ => ImageErrorKind::damaged(error),
    }
}

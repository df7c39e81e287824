//! Tiles in AV1, the codec of AVIF.
//!
//! `oxideav-av1` is slower than `rav1d`, but its panics unwind. Those of `rav1d` meet a C interface, and end the process.

use oxideav_av1::decoder::SpecDecodeSession;
use oxideav_av1::{ObuIter, ObuType, parse_sequence_header};

use super::planes::{Plane, Planes, Signal};
use crate::decode::cicp::Cicp;
use crate::error::ImageErrorKind;
use crate::pixel_size::PixelSize;

/// `config` is the content of the item's `av1C` property.
pub(super) fn bytes_per_pixel(config: &[u8]) -> u64 {
    const HALF_CHROMA_BOTH_WAYS: u8 = 0b1100;
    if config.get(2).is_some_and(|flags| flags & HALF_CHROMA_BOTH_WAYS == HALF_CHROMA_BOTH_WAYS) { 16 } else { 28 }
}

pub(super) fn decode(config: &[u8], data: &[u8], max_pixels: u64) -> Result<Planes, ImageErrorKind> {
    let sequence_header =
        |units| ObuIter::new(units).map_while(Result::ok).find(|unit| unit.obu_type == ObuType::SequenceHeader);
    let mut session = SpecDecodeSession::new();
    session.set_max_picture_size(max_pixels.try_into().unwrap_or(u32::MAX));
    let units_of_config = config.get(4..).unwrap_or_default();
    let header = match sequence_header(data) {
        Some(header) => header,
        None => {
            session.decode_temporal_unit(units_of_config).map_err(ImageErrorKind::damaged)?;
            sequence_header(units_of_config).ok_or_else(|| ImageErrorKind::damaged("a tile has no header"))?
        }
    };
    let color = parse_sequence_header(header.payload).map_err(ImageErrorKind::damaged)?.color_config;
    // The last of several layers is the finest.
    let frame = session.decode_temporal_unit(data).map_err(ImageErrorKind::damaged)?.pop();
    let no_picture = || ImageErrorKind::damaged("a tile has no picture");
    let frame = frame.ok_or_else(no_picture)?;
    let bits = frame.bit_depth;
    let mut planes = frame.planes.into_iter().zip(frame.plane_dims).map(|(bytes, (width, height))| {
        let samples = match bits {
            8 => bytes.into_iter().map(u16::from).collect(),
            _ => bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect(),
        };
        Plane { samples, size: PixelSize::new(width, height), bits }
    });
    let space = Cicp { primaries: color.color_primaries, transfer: color.transfer_characteristics };
    Ok(Planes {
        luma: planes.next().ok_or_else(no_picture)?,
        chroma: planes.next().zip(planes.next()).map(<[Plane; 2]>::from),
        signal: Signal { space, matrix: color.matrix_coefficients, is_full_range: color.color_range },
    })
}

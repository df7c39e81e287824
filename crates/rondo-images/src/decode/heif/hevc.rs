//! Tiles in HEVC, the codec of HEIC.

use heifer_hevc_dec::decoder::{DecodeOptions, decode_picture};
use heifer_hevc_dec::nal::NalUnit;
use heifer_hevc_dec::params::ParameterSets;
use heifer_hevc_dec::recon::Frame;
use heifer_isobmff::boxes::HevcConfig;

use super::planes::{Plane, Planes, Signal};
use crate::decode::cicp::Cicp;
use crate::error::ImageErrorKind;
use crate::pixel_size::PixelSize;

const START_CODE: [u8; 4] = [0, 0, 0, 1];

pub(super) fn bytes_per_pixel(config: &HevcConfig) -> u64 {
    [6, 8, 10, 14][usize::from(config.chroma_format % 4)]
}

/// The filters that smooth the edges of blocks make no difference to a picture that is much reduced.
pub(super) fn decode(
    config: &HevcConfig,
    mut data: &[u8],
    max_pixels: u64,
    reduction: u32,
) -> Result<Planes, ImageErrorKind> {
    // The file puts its length before each unit, and the decoder wants a start code.
    let mut stream = Vec::with_capacity(data.len() + 256);
    config.nal_units.iter().for_each(|unit| stream.extend(START_CODE.iter().chain(unit)));
    while let Some((length, rest)) = data.split_at_checked(config.nal_length_size.into()) {
        let length = length.iter().fold(0, |length, &byte| length << 8 | usize::from(byte));
        let (unit, rest) =
            rest.split_at_checked(length).ok_or_else(|| ImageErrorKind::damaged("a tile is cut short"))?;
        stream.extend(START_CODE);
        stream.extend(unit);
        data = rest;
    }
    let options = DecodeOptions { skip_loop_filters: reduction >= 4, verify_hash: false, max_pixels };
    let Frame { widths, heights, planes: [luma, blue, red], bit_depth, full_range, matrix_coeffs, .. } =
        decode_picture(&stream, options).map_err(cause)?;
    let plane =
        |samples, nth: usize| Plane { samples, size: PixelSize::new(widths[nth], heights[nth]), bits: bit_depth[nth] };
    let space = color_space(config).unwrap_or(Cicp::SRGB);
    Ok(Planes {
        luma: plane(luma, 0),
        chroma: (widths[1] > 0).then(|| [plane(blue, 1), plane(red, 1)]),
        signal: Signal { space, matrix: matrix_coeffs, is_full_range: full_range },
    })
}

fn color_space(config: &HevcConfig) -> Option<Cicp> {
    let mut sets = ParameterSets::default();
    for unit in &config.nal_units {
        sets.add(&NalUnit::parse(unit).ok()?).ok()?;
    }
    let usability = sets.sps.iter().flatten().find_map(|sequence| sequence.vui.as_ref())?;
    Some(Cicp { primaries: usability.colour_primaries, transfer: usability.transfer_characteristics })
}

fn cause(error: heifer_hevc_dec::Error) -> ImageErrorKind {
    match error {
        heifer_hevc_dec::Error::Unimplemented(what) => ImageErrorKind::Unsupported(what.into()),
        _ => ImageErrorKind::damaged(error),
    }
}

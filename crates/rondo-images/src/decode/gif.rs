//! A GIF's first frame on its transparent canvas, reduced row by row as it is decompressed.

use bytemuck::cast_slice;
use gif::{Decoder, DecodingError};

use super::decoder::ImageDecoder;
use super::decoding::Decoding;
use super::header::ImageHeader;
use super::input::Input;
use super::layout::Layout;
use super::orientation::Orientation;
use super::output::DecodedImage;
use super::plan::{Plan, Reserve, area};
use super::raster::Decoded;
use super::reducer::Reducer;
use crate::error::ImageErrorKind;
use crate::format::ImageFormat;
use crate::pixel_size::PixelSize;
use crate::target::Target;

const TRANSPARENT: u32 = 0;

pub(super) fn decode(input: Input, target: Target, reserve: Reserve<'_>) -> Result<Decoded, ImageErrorKind> {
    let mut decoder = Decoder::new(input).map_err(cause)?;
    let canvas = PixelSize::new(decoder.width().into(), decoder.height().into());
    let plan = Plan::new(canvas, Orientation::default(), target)?;
    let frame = decoder.next_frame_info().map_err(cause)?.cloned();
    let frame = frame.ok_or_else(|| ImageErrorKind::damaged("it has no frame"))?;
    let icc_profile = decoder.icc_profile().map(<[u8]>::to_vec);

    let mut colors = [TRANSPARENT; 256];
    Layout::Rgb.widen(decoder.palette().map_err(cause)?, &mut colors);
    if let Some(index) = frame.transparent {
        colors[usize::from(index)] = TRANSPARENT;
    }

    // The rows of an interlaced frame come out of order, so all their indices are held.
    let held = PixelSize::new(frame.width.into(), if frame.interlaced { frame.height.into() } else { 1 });
    let mut reducer = Reducer::new(&plan, Layout::Raster, area(held) + 4 * u64::from(canvas.width), reserve)?;
    let (mut indices, mut pixels) = (vec![0; held.area()], vec![TRANSPARENT; canvas.width as usize]);
    if frame.interlaced {
        decoder.read_into_buffer(&mut indices).map_err(cause)?;
    }
    let [left, top, width, height] = [frame.left, frame.top, frame.width, frame.height].map(usize::from);
    for y in 0..reducer.rows_needed() {
        let row = match y.checked_sub(top).filter(|&y| y < height && width > 0) {
            Some(y) if frame.interlaced => &indices[y * width..][..width],
            Some(_) if decoder.fill_buffer(&mut indices).map_err(cause)? => &indices[..],
            Some(_) => return Err(ImageErrorKind::Truncated),
            None => {
                pixels.fill(TRANSPARENT);
                &[]
            }
        };
        let covered = pixels.get_mut(left..).unwrap_or_default();
        covered.iter_mut().zip(row).for_each(|(pixel, &index)| *pixel = colors[usize::from(index)]);
        reducer.push(cast_slice(&pixels));
    }
    Ok(Decoded { raster: reducer.finish(), plan, icc_profile })
}

fn cause(error: DecodingError) -> ImageErrorKind {
    match error {
        DecodingError::Io(error) => error.into(),
        DecodingError::UnexpectedEof => ImageErrorKind::Truncated,
        _ => ImageErrorKind::damaged(error),
    }
}

pub(super) struct Gif;

impl ImageDecoder for Gif {
    fn format(&self) -> ImageFormat {
        ImageFormat::GIF
    }

    fn recognizes(&self, input: &mut Input) -> bool {
        matches!(input.start().first_chunk(), Some(b"GIF87a" | b"GIF89a"))
    }

    fn decode(&self, input: Input, decoding: &mut Decoding<'_>) -> Result<DecodedImage, ImageErrorKind> {
        let decoded = decode(input, decoding.target, decoding.reserve)?;
        decoding.scale(decoded)
    }

    fn header(&self, input: Input) -> Result<ImageHeader, ImageErrorKind> {
        let mut options = gif::DecodeOptions::new();
        options.skip_frame_decoding(true);
        let mut decoder = options.read_info(input).map_err(cause)?;
        let size = PixelSize::new(decoder.width().into(), decoder.height().into());
        let is_animated = (0..2).all(|_| matches!(decoder.next_frame_info(), Ok(Some(_))));
        Ok(ImageHeader::new(size).animated(is_animated))
    }
}

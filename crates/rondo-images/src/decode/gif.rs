//! GIF. As a still, its first frame is reduced row by row as it is decompressed. Only playing it takes a canvas.

use std::time::Duration;

use bytemuck::cast_slice;
use gif::{Decoder, DecodingError, DisposalMethod, Repeat};

use super::canvas::{Canvas, Disposal, TRANSPARENT};
use super::decoder::ImageDecoder;
use super::decoding::Decoding;
use super::frames::{ImageFrames, Plays};
use super::header::ImageHeader;
use super::input::ImageInput;
use super::layout::Layout;
use super::orientation::Orientation;
use super::output::DecodedImage;
use super::plan::{Plan, Reserve, area};
use super::raster::Decoded;
use super::reducer::Reducer;
use crate::error::ImageErrorKind;
use crate::format::ImageFormat;
use crate::pixel_rect::PixelRect;
use crate::pixel_size::PixelSize;
use crate::target::Target;

/// For the decoder's tables and buffers, and a row of the greatest width.
const DECODER_BYTES: u64 = 160 << 10;

fn decode_first_frame(
    decoder: &mut Decoder<ImageInput>,
    target: Target,
    reserve: Reserve<'_>,
) -> Result<Decoded, ImageErrorKind> {
    let canvas = PixelSize::new(decoder.width().into(), decoder.height().into());
    let plan = Plan::new(canvas, Orientation::default(), target)?;
    let frame = decoder.next_frame_info().map_err(cause)?.cloned();
    let frame = frame.ok_or_else(|| ImageErrorKind::damaged("it has no frame"))?;
    let icc_profile = decoder.icc_profile().map(<[u8]>::to_vec);
    let colors = colors(decoder, frame.transparent)?;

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

/// The palette of the present frame.
fn colors(decoder: &Decoder<ImageInput>, transparent: Option<u8>) -> Result<[u32; 256], ImageErrorKind> {
    let mut colors = [TRANSPARENT; 256];
    Layout::Rgb.widen(decoder.palette().map_err(cause)?, &mut colors);
    if let Some(index) = transparent {
        colors[usize::from(index)] = TRANSPARENT;
    }
    Ok(colors)
}

struct Frames {
    decoder: Decoder<ImageInput>,
    canvas: Canvas,
}

impl ImageFrames for Frames {
    /// The file counts the plays after the first.
    fn plays(&self) -> Plays {
        match self.decoder.repeat() {
            Repeat::Infinite => Plays::Forever,
            Repeat::Finite(repeats) => Plays::from_count(u32::from(repeats) + 1),
        }
    }

    fn advance(&mut self) -> Result<Option<Duration>, ImageErrorKind> {
        let Some(frame) = self.decoder.next_frame_info().map_err(cause)?.cloned() else { return Ok(None) };
        let colors = colors(&self.decoder, frame.transparent)?;
        let [left, top, width, height] = [frame.left, frame.top, frame.width, frame.height].map(u32::from);
        let disposal = match frame.dispose {
            DisposalMethod::Any | DisposalMethod::Keep => Disposal::Keep,
            DisposalMethod::Background => Disposal::Clear,
            DisposalMethod::Previous => Disposal::Restore,
        };
        self.canvas.begin_frame(PixelRect::new(left, top, width, height), disposal);

        // Each pass has a first row and a stride.
        let passes: &[_] = if frame.interlaced { &[(0, 8), (4, 8), (2, 4), (1, 2)] } else { &[(0, 1)] };
        let mut indices = vec![0; width as usize];
        for y in passes.iter().flat_map(|&(first, stride)| (first..height).step_by(stride)) {
            // Browsers play a frame whose data stops early, and so such files are about.
            if width == 0 || !self.decoder.fill_buffer(&mut indices).map_err(cause)? {
                break;
            }
            for (pixel, &index) in self.canvas.row_mut(y).iter_mut().zip(&indices) {
                let color = colors[usize::from(index)];
                *pixel = if color == TRANSPARENT { *pixel } else { color };
            }
        }
        Ok(Some(Duration::from_millis(10 * u64::from(frame.delay))))
    }

    fn picture(&mut self, decoding: &mut Decoding<'_>) -> Result<DecodedImage, ImageErrorKind> {
        self.canvas.picture(decoding)
    }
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

    fn recognizes(&self, input: &mut ImageInput) -> bool {
        super::signature::is_gif(input)
    }

    fn decode(&self, input: ImageInput, decoding: &mut Decoding<'_>) -> Result<DecodedImage, ImageErrorKind> {
        let mut decoder = Decoder::new(input).map_err(cause)?;
        let decoded = decode_first_frame(&mut decoder, decoding.target, decoding.reserve)?;
        // Nothing but a second frame tells. What is left of the first is passed over, and not decompressed.
        let is_animated = matches!(decoder.next_frame_info(), Ok(Some(_)));
        Ok(decoding.scale(decoded)?.animated(is_animated))
    }

    fn frames(
        &self,
        input: ImageInput,
        decoding: &mut Decoding<'_>,
    ) -> Result<Option<Box<dyn ImageFrames>>, ImageErrorKind> {
        let decoder = Decoder::new(input).map_err(cause)?;
        let size = PixelSize::new(decoder.width().into(), decoder.height().into());
        let look = (Orientation::default(), decoder.icc_profile().map(<[u8]>::to_vec));
        Ok(Some(Box::new(Frames { canvas: Canvas::new(size, look, DECODER_BYTES, decoding)?, decoder })))
    }

    fn header(&self, input: ImageInput) -> Result<ImageHeader, ImageErrorKind> {
        let mut options = gif::DecodeOptions::new();
        options.skip_frame_decoding(true);
        let mut decoder = options.read_info(input).map_err(cause)?;
        let size = PixelSize::new(decoder.width().into(), decoder.height().into());
        let is_animated = (0..2).all(|_| matches!(decoder.next_frame_info(), Ok(Some(_))));
        Ok(ImageHeader::new(size).animated(is_animated))
    }
}

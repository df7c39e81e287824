//! Drawing an SVG.

use std::io::Seek;
use std::{panic, thread};

use bytemuck::cast_slice_mut;
use resvg::tiny_skia::{PixmapMut, Transform};
use resvg::usvg::Tree;

use super::prolog::{self, GZIP};
use super::{document, expansion, layers, work};
use crate::bitmap::Bitmap;
use crate::decode::plan::{MAX_DECODE_BYTES, area};
use crate::decode::{DecodedImage, Decoding, ImageDecoder, ImageHeader, ImageInput};
use crate::error::ImageErrorKind;
use crate::format::ImageFormat;
use crate::pixel_size::PixelSize;

/// Ample for one level of a document, even unoptimised and with other drawings embedded. Only what is used is memory.
const STACK_PER_LEVEL: usize = 128 << 10;
/// What parsing holds for each byte of an ordinary file.
const PARSING_BYTES: u64 = 10;
/// Lines and shapes much thinner than a pixel come out too faint or too strong. So a thumbnail is drawn up to this
/// large, with up to so many samples each way for a pixel.
const FINE_SIDE: u32 = 256;
const MOST_SAMPLES: u32 = 4;

pub(in crate::decode) struct Svg;

impl ImageDecoder for Svg {
    fn format(&self) -> ImageFormat {
        ImageFormat::SVG
    }

    fn recognizes(&self, input: &mut ImageInput) -> bool {
        prolog::recognizes(input)
    }

    fn decode(&self, input: ImageInput, decoding: &mut Decoding<'_>) -> Result<DecodedImage, ImageErrorKind> {
        let text = read(input)?;
        (decoding.reserve)((text.len() as u64 * PARSING_BYTES).min(MAX_DECODE_BYTES) as usize)?;
        let (tree, tree_bytes) = with_deep_stack(move || document::convert(&text))?;
        decoding.pause()?;
        let (width, height) = (tree.size().width(), tree.size().height());
        // How much memory it takes is known only with the size.
        let Decoding { target, cancellation, reserve } = decoding;
        let mut unreserved = Decoding { target: *target, cancellation, reserve: &mut |_| Ok(()) };
        unreserved.draw(width.into(), height.into(), |scaled, part| {
            let samples = (FINE_SIDE / scaled.width.max(scaled.height)).clamp(1, MOST_SAMPLES);
            let canvas = PixelSize::new(part.width * samples, part.height * samples);
            let (across, down) = (scaled.width as f32 / width, scaled.height as f32 / height);
            let transform = Transform::from_row(across, 0.0, 0.0, down, -(part.x as f32), -(part.y as f32))
                .post_scale(samples as f32, samples as f32);
            let layer_bytes = with_deep_stack(|| {
                // This comes first, because it also bounds the walk that estimates the memory.
                if !work::is_within_limit(tree.root(), transform, canvas) {
                    return Err(ImageErrorKind::TooLarge(scaled));
                }
                Ok(layers::peak_bytes(tree.root(), transform, canvas))
            })?;
            match layer_bytes.saturating_add(tree_bytes + 4 * area(canvas)) {
                bytes @ ..=MAX_DECODE_BYTES => reserve(bytes as usize)?,
                _ => return Err(ImageErrorKind::TooLarge(scaled)),
            }
            let pixels = with_deep_stack(move || draw(&tree, transform, canvas))?;
            Ok(Bitmap::new(part.size(), averaged(pixels, part.size(), samples as usize)))
        })
    }

    fn header(&self, mut input: ImageInput) -> Result<ImageHeader, ImageErrorKind> {
        let stated =
            document::stated_size(input.start()).or_else(|| document::stated_size(&prolog::read_prolog(&mut input)));
        let size = match stated {
            Some(size) => size,
            None => {
                input.rewind()?;
                let text = read(input)?;
                with_deep_stack(|| Ok(document::convert(&text)?.0.size()))?
            }
        };
        let side = |length: f32| (length.round() as u32).max(1);
        Ok(ImageHeader::new(PixelSize::new(side(size.width()), side(size.height()))).scalable())
    }
}

fn read(input: ImageInput) -> Result<Vec<u8>, ImageErrorKind> {
    let is_packed = input.start().starts_with(GZIP);
    document::read(input, is_packed)
}

fn draw(tree: &Tree, transform: Transform, size: PixelSize) -> Result<Vec<u32>, ImageErrorKind> {
    let mut pixels = vec![0_u32; size.area()];
    let mut canvas = PixmapMut::from_bytes(cast_slice_mut(&mut pixels), size.width, size.height)
        .ok_or(ImageErrorKind::TooLarge(size))?;
    resvg::render(tree, transform, &mut canvas);
    pixels.iter_mut().for_each(|pixel| *pixel = u32::from_be(*pixel).rotate_right(8));
    Ok(pixels)
}

/// A plain average keeps an edge sharp if it lies between two pixels.
fn averaged(pixels: Vec<u32>, size: PixelSize, samples: usize) -> Vec<u32> {
    if samples == 1 {
        return pixels;
    }
    let (width, count) = (size.width as usize, samples * samples);
    let average = |nth: usize| {
        let rows = pixels.chunks_exact(width * samples).skip(nth / width * samples).take(samples);
        let mut sums = [count / 2; 4];
        for pixel in rows.flat_map(|row| &row[nth % width * samples..][..samples]) {
            sums.iter_mut().zip(pixel.to_ne_bytes()).for_each(|(sum, level)| *sum += usize::from(level));
        }
        u32::from_ne_bytes(sums.map(|sum| (sum / count) as u8))
    };
    (0..size.area()).map(average).collect()
}

/// The stack of a worker, or of whoever decodes without one, may be too small for a deep document.
fn with_deep_stack<T: Send>(work: impl FnOnce() -> Result<T, ImageErrorKind> + Send) -> Result<T, ImageErrorKind> {
    let thread =
        thread::Builder::new().name("rondo-svg".into()).stack_size(expansion::MAX_DEPTH as usize * STACK_PER_LEVEL);
    thread::scope(|scope| {
        let running = thread.spawn_scoped(scope, work).map_err(|error| ImageErrorKind::NoWorker(error.into()))?;
        running.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
    })
}

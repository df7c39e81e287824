//! Animated WebP. `image-webp` decodes each frame as a picture of its own, since on its own canvas it clears too much
//! before a frame of full size, and it reads no frame of a file that is cut short.

use std::io::{Cursor, Read, Seek, SeekFrom};
use std::time::Duration;

use image_webp::WebPDecoder;

use super::chunks::{FIRST_CHUNK, cause, read_chunk_header};
use crate::decode::canvas::{Blend, Canvas, Disposal};
use crate::decode::decoding::Decoding;
use crate::decode::frames::{ImageFrames, Plays};
use crate::decode::input::{self, ImageInput};
use crate::decode::layout::Layout;
use crate::decode::orientation::Orientation;
use crate::decode::output::DecodedImage;
use crate::decode::plan::MAX_PROFILE_BYTES;
use crate::error::ImageErrorKind;
use crate::pixel_rect::PixelRect;
use crate::pixel_size::PixelSize;

/// Of the chunk VP8X.
const FLAGS_AT: usize = 20;
const HAS_ANIMATION: u8 = 0x02;
const HAS_EXIF: u8 = 0x08;
const HAS_ALPHA: u8 = 0x10;
/// Of a frame.
const IS_CLEARED: u8 = 0x01;
const IS_NOT_BLENDED: u8 = 0x02;

/// What an animation's chunks say, apart from its frames.
pub(super) struct Outline {
    pub(super) size: PixelSize,
    pub(super) exif: Option<Vec<u8>>,
    pub(super) has_second_frame: bool,
    icc_profile: Option<Vec<u8>>,
    plays: Plays,
    /// Of the file, as it states it.
    end: u64,
}

impl Outline {
    /// `None` for a file that is no animation, of which nothing is then read.
    pub(super) fn read(input: &mut ImageInput) -> Result<Option<Self>, ImageErrorKind> {
        let Some(&start) = input.start().first_chunk::<30>() else { return Ok(None) };
        if start[FIRST_CHUNK as usize..][..4] != *b"VP8X" || start[FLAGS_AT] & HAS_ANIMATION == 0 {
            return Ok(None);
        }
        let size = PixelSize::new(number(&start[24..27]) + 1, number(&start[27..30]) + 1);
        let end = u64::from(number(&start[4..8])) + 8;
        let mut outline =
            Self { size, exif: None, has_second_frame: false, icc_profile: None, plays: Plays::Forever, end };
        let mut has_frame = false;
        input.seek(SeekFrom::Start(FIRST_CHUNK))?;
        // EXIF data comes after all the frames.
        let mut position = FIRST_CHUNK;
        while position < end && (!outline.has_second_frame || start[FLAGS_AT] & HAS_EXIF != 0) {
            let (name, length) = match read_chunk_header(input).map_err(ImageErrorKind::from) {
                Err(ImageErrorKind::Truncated) => break,
                header => header?,
            };
            let mut data = Vec::new();
            if matches!(&name, b"ANIM" | b"EXIF" | b"ICCP") && length <= MAX_PROFILE_BYTES as u64 {
                input.take(length).read_to_end(&mut data)?;
            }
            input.seek_relative((length.next_multiple_of(2) - data.len() as u64) as i64)?;
            position += 8 + length.next_multiple_of(2);
            match &name {
                b"ANIM" => outline.plays = Plays::from_count(data.get(4..6).map_or(0, number)),
                b"ANMF" => outline.has_second_frame = std::mem::replace(&mut has_frame, true),
                b"EXIF" => outline.exif = Some(data),
                b"ICCP" => outline.icc_profile = Some(data),
                _ => {}
            }
        }
        Ok(Some(outline))
    }
}

pub(super) struct Frames {
    input: ImageInput,
    /// How many bytes the file should have after the position of `input`.
    left: u64,
    plays: Plays,
    canvas: Canvas,
}

impl Frames {
    /// `working` bytes are reserved beside the canvas.
    pub(super) fn new(
        mut input: ImageInput,
        outline: Outline,
        working: u64,
        decoding: &mut Decoding<'_>,
    ) -> Result<Self, ImageErrorKind> {
        let look = (Orientation::from_exif(outline.exif.as_deref()), outline.icc_profile);
        let canvas = Canvas::new(outline.size, look, working, decoding)?;
        input.seek(SeekFrom::Start(FIRST_CHUNK))?;
        Ok(Self { input, left: outline.end.saturating_sub(FIRST_CHUNK), plays: outline.plays, canvas })
    }

    fn read_next_frame(&mut self) -> Result<Option<Vec<u8>>, ImageErrorKind> {
        while self.left > 0 {
            let (name, length) = read_chunk_header(&mut self.input)?;
            let padded = length.next_multiple_of(2);
            self.left = self.left.saturating_sub(8 + padded);
            if name == *b"ANMF" {
                let mut data = Vec::new();
                self.input.by_ref().take(padded).read_to_end(&mut data)?;
                return if (data.len() as u64) < length { Err(ImageErrorKind::Truncated) } else { Ok(Some(data)) };
            }
            self.input.seek_relative(padded as i64)?;
        }
        Ok(None)
    }
}

impl ImageFrames for Frames {
    fn plays(&self) -> Plays {
        self.plays
    }

    fn advance(&mut self) -> Result<Option<Duration>, ImageErrorKind> {
        let Some(data) = self.read_next_frame()? else { return Ok(None) };
        let (head, chunks) =
            data.split_first_chunk::<16>().ok_or_else(|| ImageErrorKind::damaged("a frame is empty"))?;
        let ([x, y, width, height, delay], flags) =
            (std::array::from_fn(|nth| number(&head[3 * nth..][..3])), head[15]);
        let (frame, canvas) = (PixelRect::new(2 * x, 2 * y, width + 1, height + 1), self.canvas.size());
        if frame.right() > canvas.width || frame.bottom() > canvas.height {
            return Err(ImageErrorKind::damaged("a frame lies outside the picture"));
        }
        let layout = if chunks.starts_with(b"VP8 ") { Layout::Rgb } else { Layout::Rgba };
        let mut samples = vec![0; frame.size().area() * layout.bytes_per_pixel()];
        // The decoder is large, and would be compiled again for another type of reader.
        let mut file =
            input::open(Box::new(Cursor::new(as_still(&head[6..12], layout, chunks))), self.input.cancellation())?;
        WebPDecoder::new(&mut file).and_then(|mut decoder| decoder.read_image(&mut samples)).map_err(cause)?;

        self.canvas.begin_frame(frame, if flags & IS_CLEARED == 0 { Disposal::Keep } else { Disposal::Clear });
        let blend = if flags & IS_NOT_BLENDED == 0 { Blend::Over } else { Blend::Replace };
        self.canvas.draw(samples.chunks_exact(frame.width as usize * layout.bytes_per_pixel()), layout, blend);
        Ok(Some(Duration::from_millis(delay.into())))
    }

    fn picture(&mut self, decoding: &mut Decoding<'_>) -> Result<DecodedImage, ImageErrorKind> {
        self.canvas.picture(decoding)
    }
}

/// A file of one frame's `chunks`. Its `size` is coded as in a frame's head.
fn as_still(size: &[u8], layout: Layout, chunks: &[u8]) -> Vec<u8> {
    let flags = if layout == Layout::Rgba { HAS_ALPHA } else { 0 };
    let length = (chunks.len() as u32).saturating_add(22).to_le_bytes();
    [&b"RIFF"[..], &length, b"WEBPVP8X\x0A\0\0\0", &[flags, 0, 0, 0], size, chunks].concat()
}

/// From up to four bytes, the lowest first.
fn number(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u32::from(byte))
}

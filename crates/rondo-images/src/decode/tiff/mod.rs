//! TIFF, reduced as it is read, one band of strips or tiles at a time.
//!
//! The `tiff` crate parses the file and decompresses its chunks. What their samples mean is worked out here.

mod fax;
mod file;
mod samples;

use tiff::decoder::ifd::Value;
use tiff::tags::{PlanarConfiguration, Tag};

use self::fax::Fax;
use self::file::{Tiff, cause, number};
use self::samples::Samples;
use super::decoder::ImageDecoder;
use super::decoding::Decoding;
use super::exif::DateTaken;
use super::header::ImageHeader;
use super::input::ImageInput;
use super::orientation::Orientation;
use super::output::DecodedImage;
use super::plan::{Plan, Reserve, area};
use super::raster::Decoded;
use super::reducer::Reducer;
use crate::error::ImageErrorKind;
use crate::format::ImageFormat;
use crate::pixel_size::PixelSize;

/// A decompressed strip or tile.
struct Chunk {
    bytes: Vec<u8>,
    stride: usize,
}

/// Makes the output of `plan`, which is for a larger picture of the same shape, from the directory at that position.
#[cfg(feature = "raw")]
pub(super) fn decode_embedded(
    input: ImageInput,
    directory: u64,
    plan: Plan,
    reserve: Reserve<'_>,
) -> Result<Decoded, ImageErrorKind> {
    decode(file::open(input, Some(directory))?, plan, reserve)
}

/// The picture's size in square pixels before it is turned, and the way up.
fn measure(tiff: &mut Tiff) -> Result<(PixelSize, Orientation), ImageErrorKind> {
    /// Beyond this, a resolution is a mistake.
    const MOST_STRETCH: f64 = 16.0;
    let (width, height) = tiff.dimensions().map_err(cause)?;
    let [across, down] = [Tag::XResolution, Tag::YResolution].map(|tag| match tiff.find_tag(tag) {
        Ok(Some(Value::Rational(dots, unit))) => f64::from(dots) / f64::from(unit),
        _ => f64::NAN,
    });
    // The coarser axis is stretched, so that the finer loses nothing.
    let stretch = |length: u32, factor: f64| {
        if (1.0..=MOST_STRETCH).contains(&factor) { (f64::from(length) * factor).round() as u32 } else { length }
    };
    let orientation = number(tiff, Tag::Orientation).map(Orientation::from_tag).unwrap_or_default();
    Ok((PixelSize::new(stretch(width, down / across), stretch(height, across / down)), orientation))
}

fn decode(mut tiff: Tiff, plan: Plan, reserve: Reserve<'_>) -> Result<Decoded, ImageErrorKind> {
    let (width, height) = tiff.dimensions().map_err(cause)?;
    let plan = Plan { picture: PixelSize::new(width, height), ..plan };
    let mut icc_profile = tiff.get_tag_u8_vec(Tag::IccProfile).ok();
    let samples = Samples::new(&mut tiff, &mut icc_profile)?;
    let fax = Fax::new(&mut tiff)?;

    let is_planar = number(&mut tiff, Tag::PlanarConfiguration) == Some(PlanarConfiguration::Planar.to_u16());
    let planes = if is_planar { samples.per_pixel } else { 1 };
    let (chunk_width, chunk_height) = tiff.chunk_dimensions();
    let (across, down) = (width.div_ceil(chunk_width), height.div_ceil(chunk_height));
    // A strip may claim more rows than the picture has. The tiles of later planes are read with all their padding.
    let band_height = if is_planar && tiff.tile_count().is_ok() { chunk_height } else { chunk_height.min(height) };
    let band = PixelSize::new(across.saturating_mul(chunk_width), band_height);
    let band_bytes = area(band).saturating_mul((samples.per_pixel * samples.depth.bits()) as u64) / 8;
    // Some decompressors hold a second copy of a chunk.
    let working = band_bytes.saturating_mul(2).saturating_add(u64::from(width) * (4 + samples.per_pixel as u64));
    let mut reducer = Reducer::new(&plan, samples.layout(), working, reserve)?;
    let rows = reducer.rows_needed() as u32;

    file::start_on_pixels(&mut tiff);
    let (mut levels, mut pixels) = (vec![0; width as usize * samples.per_pixel], vec![[0; 4]; width as usize]);
    for band in 0..rows.div_ceil(chunk_height) {
        let indices = (0..planes as u32).flat_map(|plane| (0..across).map(move |x| (plane * down + band) * across + x));
        let chunks = indices.map(|index| read_chunk(&mut tiff, fax.as_ref(), index)).collect::<Result<Vec<_>, _>>()?;
        for y in 0..chunk_height.min(rows - band * chunk_height) as usize {
            for (plane, chunks) in chunks.chunks(across as usize).enumerate() {
                for (chunk, levels) in chunks.iter().zip(levels.chunks_mut(chunk_width as usize * samples.per_pixel)) {
                    samples.unpack(&chunk.bytes[y * chunk.stride..], &mut levels[plane..], planes);
                }
            }
            reducer.push(samples.to_pixels(&levels, &mut pixels));
        }
    }
    Ok(Decoded { raster: reducer.finish(), plan, icc_profile })
}

fn read_chunk(tiff: &mut Tiff, fax: Option<&Fax>, index: u32) -> Result<Chunk, ImageErrorKind> {
    if let Some(fax) = fax {
        let (bytes, stride) = fax.read(tiff, index)?;
        return Ok(Chunk { bytes, stride });
    }
    let layout = tiff.image_chunk_buffer_layout(index).map_err(cause)?;
    let mut bytes = vec![0; layout.len];
    tiff.read_chunk_bytes(index, &mut bytes).map_err(cause)?;
    Ok(Chunk { bytes, stride: layout.row_stride.map_or(0, usize::from) })
}

pub(super) struct TiffDecoder;

impl ImageDecoder for TiffDecoder {
    fn format(&self) -> ImageFormat {
        ImageFormat::TIFF
    }

    fn recognizes(&self, input: &mut ImageInput) -> bool {
        super::signature::is_tiff(input)
    }

    fn decode(&self, input: ImageInput, decoding: &mut Decoding<'_>) -> Result<DecodedImage, ImageErrorKind> {
        let mut tiff = file::open(input, None)?;
        let (size, orientation) = measure(&mut tiff)?;
        let decoded = decode(tiff, Plan::new(size, orientation, decoding.target)?, decoding.reserve)?;
        Ok(decoding.scale(decoded)?.standing_for(orientation.turned(size)))
    }

    fn header(&self, mut input: ImageInput) -> Result<ImageHeader, ImageErrorKind> {
        let date_taken = DateTaken::from_structure(&mut input, 0);
        input.return_to_start()?;
        let (size, orientation) = measure(&mut file::open(input, None)?)?;
        Ok(ImageHeader { date_taken, ..ImageHeader::new(orientation.turned(size)) })
    }
}

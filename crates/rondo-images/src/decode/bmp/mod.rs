//! BMP. Rows of 16, 24 or 32 bits a pixel are reduced as they are read; the `image` crate decodes the other kinds whole.

mod header;
mod rows;

use std::io::Seek;

use bytemuck::{cast_slice, cast_slice_mut};
use image::codecs::bmp::BmpDecoder;
use image::{ImageDecoder as _, ImageError};

use self::header::Header;
use self::rows::Rows;
use super::decoder::ImageDecoder;
use super::decoding::Decoding;
use super::header::ImageHeader;
use super::input::ImageInput;
use super::layout::Layout;
use super::orientation::Orientation;
use super::output::DecodedImage;
use super::plan::{Plan, Reserve};
use super::raster::{Decoded, Raster};
use super::reducer::{self, Reducer};
use crate::error::ImageErrorKind;
use crate::format::ImageFormat;
use crate::pixel_size::PixelSize;
use crate::target::Target;

pub(super) fn decode(mut input: ImageInput, target: Target, reserve: Reserve<'_>) -> Result<Decoded, ImageErrorKind> {
    let header = Header::read(&mut input)?;
    let icc_profile = header.icc_profile(&mut input);
    input.rewind()?;
    // This also checks the header.
    let decoder = BmpDecoder::new(&mut input).map_err(cause)?;
    let (width, height) = decoder.dimensions();
    let plan = Plan::new(PixelSize::new(width, height), Orientation::default(), target)?;
    let raster = match header.bits_per_pixel() {
        Some(24) => reduce_triples(&mut input, &header, &plan, reserve)?,
        Some(16 | 32) => reduce_words(&mut input, &header, &plan, reserve)?,
        _ => reducer::read_whole(&plan, Layout::Rgb, 0, reserve, |rows| decoder.read_image(rows).map_err(cause))?,
    };
    Ok(Decoded { raster, plan, icc_profile })
}

fn reduce_triples(
    input: &mut ImageInput,
    header: &Header,
    plan: &Plan,
    reserve: Reserve<'_>,
) -> Result<Raster, ImageErrorKind> {
    let mut rows = Rows::new(input, header, plan.picture);
    let mut reducer = Reducer::new(plan, Layout::Rgb, rows.band_bytes(), reserve)?;
    for y in 0..reducer.rows_needed() {
        reducer.push(rows.get(y)?);
    }
    let mut raster = reducer.finish();
    // Blue comes first in the file.
    cast_slice_mut::<_, [u8; 4]>(&mut raster.pixels).iter_mut().for_each(|pixel| pixel.swap(0, 2));
    Ok(raster)
}

fn reduce_words(
    input: &mut ImageInput,
    header: &Header,
    plan: &Plan,
    reserve: Reserve<'_>,
) -> Result<Raster, ImageErrorKind> {
    let mut rows = Rows::new(input, header, plan.picture);
    let mut words = vec![0; plan.picture.width as usize];
    let masks @ [.., alpha_mask] = header.masks();
    // Some writers declare alpha and then leave it zero throughout. Browsers show such a picture opaque.
    let mut has_alpha = false;
    for y in 0..plan.picture.height as usize {
        if alpha_mask == 0 || has_alpha {
            break;
        }
        rows.get_words(y, &mut words)?;
        has_alpha = words.iter().any(|word| word & alpha_mask != 0);
    }

    let (layout, least_alpha) = if has_alpha { (Layout::Rgba, 0) } else { (Layout::Raster, 255) };
    let mut reducer = Reducer::new(plan, layout, rows.band_bytes() + size_of_val(&*words) as u64, reserve)?;
    let [red, green, blue, alpha] = masks.map(level_within);
    for y in 0..reducer.rows_needed() {
        rows.get_words(y, &mut words)?;
        for word in &mut words {
            *word = (red(*word) | green(*word) << 8 | blue(*word) << 16 | (alpha(*word) | least_alpha) << 24).to_le();
        }
        reducer.push(cast_slice(&words));
    }
    Ok(reducer.finish())
}

/// The function that takes the bits under `mask` from a word, and stretches them to a level from 0 to 255.
fn level_within(mask: u32) -> impl Fn(u32) -> u32 {
    let shift = (mask.trailing_zeros() % u32::BITS).max(24u32.saturating_sub(mask.leading_zeros()));
    let greatest = mask >> shift;
    let stretch = (255u32 << 16).checked_div(greatest).unwrap_or(0);
    move |word| ((word >> shift & greatest) * stretch + (1 << 15)) >> 16
}

fn cause(error: ImageError) -> ImageErrorKind {
    match error {
        ImageError::IoError(error) => error.into(),
        ImageError::Unsupported(_) => ImageErrorKind::Unsupported(error.to_string()),
        _ => ImageErrorKind::damaged(error),
    }
}

pub(super) struct Bmp;

impl ImageDecoder for Bmp {
    fn format(&self) -> ImageFormat {
        ImageFormat::BMP
    }

    fn recognizes(&self, input: &mut ImageInput) -> bool {
        super::signature::is_bmp(input)
    }

    fn decode(&self, input: ImageInput, decoding: &mut Decoding<'_>) -> Result<DecodedImage, ImageErrorKind> {
        let decoded = decode(input, decoding.target, decoding.reserve)?;
        decoding.scale(decoded)
    }

    fn header(&self, input: ImageInput) -> Result<ImageHeader, ImageErrorKind> {
        let (width, height) = BmpDecoder::new(input).map_err(cause)?.dimensions();
        Ok(ImageHeader::new(PixelSize::new(width, height)))
    }
}

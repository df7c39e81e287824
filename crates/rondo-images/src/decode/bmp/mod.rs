//! BMP. Plain rows are reduced as they are read, and a picture that is coded in runs is decoded whole.

mod header;
mod indexed;
mod rows;

use bytemuck::{cast_slice, cast_slice_mut};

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
use crate::target::Target;

pub(super) fn decode(mut input: ImageInput, target: Target, reserve: Reserve<'_>) -> Result<Decoded, ImageErrorKind> {
    let header = Header::read(&input)?;
    let plan = Plan::new(header.size(), Orientation::default(), target)?;
    let icc_profile = header.icc_profile(&mut input);
    let raster = match header.bits_per_pixel() {
        24 => reduce_triples(&mut input, &header, &plan, reserve)?,
        16 | 32 => reduce_words(&mut input, &header, &plan, reserve)?,
        _ => reduce_indices(&mut input, &header, &plan, reserve)?,
    };
    Ok(Decoded { raster, plan, icc_profile })
}

fn reduce_indices(
    input: &mut ImageInput,
    header: &Header,
    plan: &Plan,
    reserve: Reserve<'_>,
) -> Result<Raster, ImageErrorKind> {
    let palette = header.palette(input)?;
    if header.has_runs() {
        let read = |rows: &mut [u8]| Ok(indexed::read_runs(input, header, &palette, cast_slice_mut(rows))?);
        return reducer::read_whole(plan, Layout::Rgb, 0, reserve, read);
    }
    let mut rows = Rows::new(input, header);
    let mut reducer = Reducer::new(plan, Layout::Rgb, rows.band_bytes() + 3 * u64::from(plan.picture.width), reserve)?;
    let mut pixels = vec![[0; 3]; plan.picture.width as usize];
    for y in 0..reducer.rows_needed() {
        indexed::look_up(rows.get(y)?, header.bits_per_pixel(), &palette, &mut pixels);
        reducer.push(pixels.as_flattened());
    }
    Ok(reducer.finish())
}

fn reduce_triples(
    input: &mut ImageInput,
    header: &Header,
    plan: &Plan,
    reserve: Reserve<'_>,
) -> Result<Raster, ImageErrorKind> {
    let mut rows = Rows::new(input, header);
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
    let mut rows = Rows::new(input, header);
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
        Ok(ImageHeader::new(Header::read(&input)?.size()))
    }
}

//! HEIC and AVIF, which are two codecs in one container, HEIF.
//!
//! The [`container`] lists items. An item's picture is a [`tile_grid`] of tiles, each of which its [`codec`] decodes to
//! [`planes`]. Those are averaged onto a small [`canvas`] one at a time, so the whole picture is never in memory.

#[cfg(feature = "avif")]
mod av1;
mod canvas;
mod codec;
mod container;
#[cfg(feature = "heic")]
mod hevc;
mod planes;
mod tile_grid;

use std::ops::Range;

use bytemuck::cast_slice_mut;
use heifer_isobmff::boxes::{ColorInfo, Property};

use self::canvas::{Canvas, Content};
use self::container::Container;
use self::tile_grid::TileGrid;
use super::color::{self, Channels};
use super::decoder::ImageDecoder;
use super::decoding::Decoding;
use super::header::ImageHeader;
use super::input::ImageInput;
use super::output::DecodedImage;
use super::plan::{Plan, area};
use super::raster::{Decoded, Raster};
use super::{boxes, signature};
use crate::error::ImageErrorKind;
use crate::format::ImageFormat;
use crate::pixel_rect::PixelRect;
use crate::pixel_size::PixelSize;

const MAX_THUMBNAILS: usize = 8;
const MAX_EXIF_BYTES: u64 = 1 << 20;
/// A canvas that would have more cells gives up resolution that only the filter wants, and not the output.
const AMPLE_CELLS: u64 = 16 << 20;
/// The sum of so many samples of 16 bits, each way, fits in 32 bits.
const MAX_REDUCTION: u32 = 256;

/// The decoder of one of the two formats.
pub(super) struct Heif(pub(super) ImageFormat);

impl ImageDecoder for Heif {
    fn format(&self) -> ImageFormat {
        self.0
    }

    fn recognizes(&self, input: &mut ImageInput) -> bool {
        if self.0 == ImageFormat::AVIF { signature::is_avif(input) } else { signature::is_heic(input) }
    }

    fn decode(&self, mut input: ImageInput, decoding: &mut Decoding<'_>) -> Result<DecodedImage, ImageErrorKind> {
        let (container, input) = (&Container::read(&mut input)?, &mut input);
        let picture = Layers::read(container, container.primary, input)?;
        let scaled = decoding.scaled_size(picture.color.upright_size())?;
        let thumbnail = container
            .referrers(container.primary, b"thmb")
            .take(MAX_THUMBNAILS)
            .filter_map(|item| Layers::read(container, item, input).ok())
            .filter(|thumbnail| thumbnail.can_stand_for(&picture, scaled))
            .min_by_key(|thumbnail| area(thumbnail.color.crop.size()));
        match thumbnail.map(|thumbnail| thumbnail.decode_as(&picture, container, input, decoding)) {
            Some(Ok(decoded)) => Ok(decoded),
            // The picture itself may be sound where its thumbnail is not.
            _ => picture.decode_as(&picture, container, input, decoding),
        }
    }

    fn header(&self, mut input: ImageInput) -> Result<ImageHeader, ImageErrorKind> {
        let container = Container::read(&mut input)?;
        let size = TileGrid::read(&container, container.primary, &mut input)?.upright_size();
        let is_exif =
            |&item: &u32| matches!(container.kind(item), Ok(b"Exif")) && container.data_bytes(item) <= MAX_EXIF_BYTES;
        let item = container.referrers(container.primary, b"cdsc").find(is_exif);
        let exif = item.and_then(|item| container.data(item, &mut input).ok());
        let is_sequence = matches!(input.start().get(8..12), Some(b"avis" | b"msf1" | b"hevc" | b"hevx"));
        Ok(ImageHeader::new(size).animated(is_sequence).with_exif(exif.as_deref().and_then(boxes::exif_within)))
    }
}

/// The primary picture or a thumbnail.
struct Layers {
    color: TileGrid,
    alpha: Option<TileGrid>,
}

impl Layers {
    fn read(container: &Container, item: u32, input: &mut ImageInput) -> Result<Self, ImageErrorKind> {
        let color = TileGrid::read(container, item, input)?;
        Ok(Self { alpha: color.alpha(container, input)?, color })
    }

    /// A thumbnail of another shape has black bars, or is a crop. Its sides may be rounded to whole blocks, though.
    fn can_stand_for(&self, picture: &Self, scaled: PixelSize) -> bool {
        const SHAPE_TOLERANCE: f64 = 0.015;
        let (own, whole) = (self.color.upright_size(), picture.color.upright_size());
        let shape = |size: PixelSize| f64::from(size.width) / f64::from(size.height);
        let is_enough = |own: u32, scaled: u32| f64::from(own) * (1.0 + SHAPE_TOLERANCE) >= f64::from(scaled);
        (shape(own) / shape(whole) - 1.0).abs() <= SHAPE_TOLERANCE
            && (own.width >= scaled.width || own.height >= scaled.height)
            && is_enough(own.width, scaled.width)
            && is_enough(own.height, scaled.height)
            && area(own) < area(whole)
            && self.alpha.is_some() == picture.alpha.is_some()
    }

    /// Makes from these layers what is wanted of `picture`.
    fn decode_as(
        &self,
        picture: &Self,
        container: &Container,
        input: &mut ImageInput,
        decoding: &mut Decoding<'_>,
    ) -> Result<DecodedImage, ImageErrorKind> {
        let (grid, upright) = (&self.color, picture.color.upright_size());
        let stored = grid.orientation.turned(upright);
        let plan = Plan::new(stored, grid.orientation, decoding.target)?.for_part(stored.into(), grid.crop.size())?;
        let part = within_own_tiles(&plan, grid);
        let plan = plan.for_part(part, part.size())?;

        // Colours that are averaged apart from their alpha would let invisible pixels show.
        let spare = plan.spare_resolution().clamp(1, MAX_REDUCTION);
        let least = if self.alpha.is_some() { 1 } else { (spare / 2).max(1) };
        let reduction = (least..spare).find(|&each| area(plan.reduced(each)) <= AMPLE_CELLS).unwrap_or(spare);
        let window = PixelRect { x: grid.crop.x + part.x, y: grid.crop.y + part.y, ..part };
        let colors = Canvas { container, grid, content: Content::Color, window, reduction };
        let alpha = self.alpha.as_ref().map(|alpha| alpha_canvas(&colors, alpha));
        let working = match &alpha {
            Some(alpha) => alpha.working_bytes()?.saturating_add(area(alpha.size()).saturating_mul(4)),
            None => 0,
        };
        let bytes = plan.memory(colors.size(), working.max(colors.working_bytes()?));
        (decoding.reserve)(bytes.map_err(|_| ImageErrorKind::TooLarge(upright))?)?;

        let mut painted = colors.paint(input)?;
        let pixels = cast_slice_mut(&mut painted.cells);
        if let Some(alpha) = &alpha {
            add_alpha(pixels, colors.size(), &alpha.paint(input)?.cells, alpha.size());
        }
        let is_premultiplied = !container.targets(grid.item, b"prem").is_empty();
        if (alpha.is_some() || grid.background[3] < 255) && !is_premultiplied {
            color::premultiply(pixels);
        }
        let icc_profile = painted.space.and_then(|space| {
            let stated = [grid, &picture.color].into_iter().find_map(|grid| icc_profile(container, grid));
            stated.or_else(|| space.icc_profile())
        });
        let raster =
            Raster { reduction, ..Raster::whole(colors.size().width, painted.cells, Channels::PremultipliedRgba) };
        Ok(decoding.scale(Decoded { raster, plan, icc_profile })?.standing_for(upright))
    }
}

/// What the plan needs, but without tiles that only the fringe of the filter would reach. For a region of one tile,
/// there would be eight of those.
fn within_own_tiles(plan: &Plan, grid: &TileGrid) -> PixelRect {
    /// Far more than the error of a fraction, and far less than a pixel.
    const SLACK: f64 = 1e-3;
    let narrowed = |needed: Range<u32>, shown: &Range<f64>, whole: u32, crop: u32, pitch: u32| {
        let seams =
            |fraction: f64, slack: f64| (f64::from(crop) + fraction * f64::from(whole) + slack) / f64::from(pitch);
        let at = |seam: f64| (seam * f64::from(pitch) - f64::from(crop)) as u32;
        needed.start.max(at(seams(shown.start, SLACK).floor()))..needed.end.min(at(seams(shown.end, -SLACK).ceil()))
    };
    let (needed, TileGrid { crop, pitch, .. }) = (plan.needed(), grid);
    let across = narrowed(needed.x..needed.right(), &plan.across, crop.width, crop.x, pitch.width);
    let down = narrowed(needed.y..needed.bottom(), &plan.down, crop.height, crop.y, pitch.height);
    PixelRect::new(across.start, down.start, across.len() as u32, down.len() as u32)
}

/// The same part of `alpha`, which may have another resolution.
fn alpha_canvas<'a>(colors: &Canvas<'a>, alpha: &'a TileGrid) -> Canvas<'a> {
    let (from, to, window) = (colors.grid.crop, alpha.crop, colors.window);
    let span = |start: u32, length: u32, from: u32, to: u32| {
        let scaled = |pixels: u32| u64::from(pixels) * u64::from(to);
        let first = (scaled(start) / u64::from(from)) as u32;
        (first, scaled(start + length).div_ceil(from.into()) as u32 - first)
    };
    let (x, width) = span(window.x - from.x, window.width, from.width, to.width);
    let (y, height) = span(window.y - from.y, window.height, from.height, to.height);
    Canvas {
        grid: alpha,
        content: Content::Alpha,
        window: PixelRect::new(to.x + x, to.y + y, width, height),
        ..*colors
    }
}

fn add_alpha(pixels: &mut [[u8; 4]], size: PixelSize, alpha: &[u32], alpha_size: PixelSize) {
    let nearest = |nth: usize, from: u32, to: u32| (nth as u64 * u64::from(to) / u64::from(from)) as usize;
    let columns: Vec<_> = (0..size.width as usize).map(|x| nearest(x, size.width, alpha_size.width)).collect();
    for (y, row) in pixels.chunks_exact_mut(size.width as usize).enumerate() {
        let levels = &alpha[nearest(y, size.height, alpha_size.height) * alpha_size.width as usize..];
        row.iter_mut().zip(&columns).for_each(|(pixel, &x)| pixel[3] = levels[x].to_ne_bytes()[0]);
    }
}

fn icc_profile(container: &Container, grid: &TileGrid) -> Option<Vec<u8>> {
    let mut properties = container.properties(grid.item).chain(container.properties(grid.tiles[0].item));
    properties.find_map(|property| match property {
        Property::Color(ColorInfo::Icc(profile)) if !profile.is_empty() => Some(profile.clone()),
        _ => None,
    })
}

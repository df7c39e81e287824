//! From a TIFF's samples to pixels.

use tiff::ColorType;
use tiff::tags::{SampleFormat, Tag};

use super::file::{self, Tiff, cause, number};
use crate::decode::color::{self, Channels, Conversion};
use crate::decode::layout::Layout;
use crate::error::ImageErrorKind;

#[derive(Clone, Copy)]
pub(super) enum Depth {
    /// One, two or four bits.
    Packed(usize),
    Byte,
    /// So many bytes.
    Wide(usize),
    Float,
}

impl Depth {
    pub(super) fn bits(self) -> usize {
        match self {
            Self::Packed(bits) => bits,
            Self::Byte => 8,
            Self::Wide(bytes) => 8 * bytes,
            Self::Float => 32,
        }
    }
}

enum Colors {
    /// The colour of each level of a single sample. This covers grey too.
    Table(Box<[[u8; 4]; 256]>),
    Rgb,
    YCbCr,
    Cmyk(Option<Conversion>),
}

#[derive(Clone, Copy, PartialEq)]
enum Alpha {
    None,
    /// The sample at this index, by which the colours have been multiplied.
    Associated(usize),
    Straight(usize),
}

pub(super) struct Samples {
    pub(super) per_pixel: usize,
    pub(super) depth: Depth,
    colors: Colors,
    alpha: Alpha,
}

impl Samples {
    /// Takes the profile if it is one for inks. Those leave no room for alpha, so they are converted before scaling.
    pub(super) fn new(tiff: &mut Tiff, icc_profile: &mut Option<Vec<u8>>) -> Result<Self, ImageErrorKind> {
        let color_type = tiff.colortype().map_err(cause)?;
        let format = number(tiff, Tag::SampleFormat).map_or(SampleFormat::Uint, SampleFormat::from_u16_exhaustive);
        let unsupported = || ImageErrorKind::Unsupported(format!("a TIFF of {color_type:?} in {format:?} samples"));
        let depth = match (format, usize::from(color_type.bit_depth())) {
            (SampleFormat::Uint, bits @ (1 | 2 | 4)) => Depth::Packed(bits),
            (SampleFormat::Uint, 8) => Depth::Byte,
            _ if file::has_palette(tiff) => return Err(unsupported()),
            (SampleFormat::Uint, bits @ (16 | 32)) => Depth::Wide(bits / 8),
            (SampleFormat::IEEEFP, 32) => Depth::Float,
            _ => return Err(unsupported()),
        };
        let (colors, color_samples) = match color_type {
            ColorType::Gray(_) | ColorType::Multiband { .. } => (Colors::Table(table(tiff, depth)?), 1),
            ColorType::RGB(_) | ColorType::RGBA(_) => (Colors::Rgb, 3),
            ColorType::YCbCr(_) => (Colors::YCbCr, 3),
            ColorType::CMYK(_) | ColorType::CMYKA(_) => {
                (Colors::Cmyk(icc_profile.take().and_then(Conversion::cached)), 4)
            }
            _ => return Err(unsupported()),
        };
        const UNSPECIFIED: u16 = 0;
        const ASSOCIATED: u16 = 1;
        let per_pixel = usize::from(color_type.num_samples());
        let alpha = match number(tiff, Tag::ExtraSamples) {
            _ if per_pixel == color_samples => Alpha::None,
            Some(UNSPECIFIED) => Alpha::None,
            Some(ASSOCIATED) => Alpha::Associated(color_samples),
            _ => Alpha::Straight(color_samples),
        };
        Ok(Self { per_pixel, depth, colors, alpha })
    }

    /// That of the rows from [`to_pixels`](Self::to_pixels).
    pub(super) fn layout(&self) -> Layout {
        if matches!(self.colors, Colors::Rgb) && self.per_pixel == 3 { Layout::Rgb } else { Layout::Raster }
    }

    /// Brings the samples at the start of `bytes` to levels from 0 to 255, which it puts `step` apart.
    pub(super) fn unpack(&self, bytes: &[u8], levels: &mut [u8], step: usize) {
        // Without the stepping, the usual case is a plain copy.
        match step {
            1 => self.unpack_into(bytes, levels.iter_mut()),
            _ => self.unpack_into(bytes, levels.iter_mut().step_by(step)),
        }
    }

    fn unpack_into<'a>(&self, bytes: &[u8], levels: impl Iterator<Item = &'a mut u8>) {
        match self.depth {
            Depth::Byte => levels.zip(bytes).for_each(|(level, &byte)| *level = byte),
            Depth::Packed(bits) => {
                let greatest = (1 << bits) - 1;
                for (level, at) in levels.zip((0..).step_by(bits)) {
                    *level = (bytes[at / 8] >> (8 - bits - at % 8) & greatest) * (u8::MAX / greatest);
                }
            }
            Depth::Wide(size) => {
                let highest = if cfg!(target_endian = "big") { 0 } else { size - 1 };
                levels.zip(bytes.chunks_exact(size)).for_each(|(level, sample)| *level = sample[highest]);
            }
            Depth::Float => {
                let level_of = |sample| (f32::from_ne_bytes(sample) * 255.0).round() as u8;
                levels.zip(bytes.as_chunks().0).for_each(|(level, &sample)| *level = level_of(sample));
            }
        }
    }

    /// A row of levels as the reducer takes it. `pixels` is room for those that have to be converted.
    pub(super) fn to_pixels<'a>(&self, levels: &'a [u8], pixels: &'a mut [[u8; 4]]) -> &'a [u8] {
        if self.layout() == Layout::Rgb {
            return levels;
        }
        self.premultiplied_rgba(levels, pixels);
        pixels.as_flattened()
    }

    fn premultiplied_rgba(&self, levels: &[u8], pixels: &mut [[u8; 4]]) {
        let pairs = pixels.iter_mut().zip(levels.chunks_exact(self.per_pixel));
        match &self.colors {
            Colors::Table(table) => pairs.for_each(|(pixel, levels)| *pixel = table[usize::from(levels[0])]),
            Colors::Rgb | Colors::YCbCr => pairs.for_each(|(pixel, s)| *pixel = [s[0], s[1], s[2], u8::MAX]),
            Colors::Cmyk(_) => pairs.for_each(|(pixel, levels)| pixel.copy_from_slice(&levels[..4])),
        }
        match &self.colors {
            Colors::YCbCr => color::to_srgb(pixels, Channels::YCbCr, None),
            Colors::Cmyk(conversion) => color::to_srgb(pixels, Channels::Cmyk, conversion.as_ref()),
            Colors::Table(_) | Colors::Rgb => {}
        }
        let (Alpha::Associated(index) | Alpha::Straight(index)) = self.alpha else { return };
        pixels.iter_mut().zip(levels.chunks_exact(self.per_pixel)).for_each(|(pixel, levels)| pixel[3] = levels[index]);
        // Thinner inks give lighter colours, which are not the premultiplied ones.
        if self.alpha == Alpha::Straight(index) || matches!(self.colors, Colors::Cmyk(_)) {
            color::premultiply(pixels);
        }
    }
}

fn table(tiff: &mut Tiff, depth: Depth) -> Result<Box<[[u8; 4]; 256]>, ImageErrorKind> {
    if !file::has_palette(tiff) {
        return Ok(Box::new(std::array::from_fn(|level| [level as u8, level as u8, level as u8, u8::MAX])));
    }
    // All the reds, then the greens, then the blues.
    let (map, count) = (tiff.get_tag_u16_vec(Tag::ColorMap).map_err(cause)?, 1 << depth.bits());
    if map.len() < 3 * count {
        return Err(ImageErrorKind::damaged("its palette is too short"));
    }
    Ok(Box::new(std::array::from_fn(|level| {
        let [red, green, blue] = [0, 1, 2].map(|nth| (map[nth * count + (level >> (8 - depth.bits()))] >> 8) as u8);
        [red, green, blue, u8::MAX]
    })))
}

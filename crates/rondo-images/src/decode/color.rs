//! From a picture's own colours to premultiplied sRGB.

use std::sync::Arc;

use fast_image_resize::MulDiv;
use fast_image_resize::images::TypedImage;
use fast_image_resize::pixels::U8x4;
use fearless_simd::{Level, dispatch};
use hashlink::LruCache;
use moxcms::{CmsError, ColorProfile, DataColorSpace, Layout, Transform8BitExecutor, TransformOptions};
use parking_lot::Mutex;

use super::tone_map::ToneMap;
use crate::bitmap::unpremultiplied;

type Pixel = [u8; 4];

/// What the four bytes of a pixel mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Channels {
    /// Also every opaque RGB or grey picture.
    PremultipliedRgba,
    /// The fourth byte is 255.
    YCbCr,
    /// The same with levels from 16 to 235 or 240, as in video and in lossy WebP.
    #[cfg_attr(not(feature = "webp"), expect(dead_code, reason = "only WebP has it"))]
    StudioYCbCr,
    #[cfg_attr(not(feature = "tiff"), expect(dead_code, reason = "only TIFF has it"))]
    Cmyk,
    /// As JPEG stores inks: 255 is none.
    InvertedCmyk,
    /// Cyan, magenta and yellow coded as if they were red, green and blue, then inverted black.
    Ycck,
}

/// A conversion that is for other channels is ignored.
pub(super) fn to_srgb(pixels: &mut [Pixel], channels: Channels, conversion: Option<&Conversion>) {
    match channels {
        Channels::PremultipliedRgba | Channels::Cmyk => {}
        Channels::YCbCr => update(pixels, ycbcr_to_rgb),
        Channels::StudioYCbCr => update(pixels, studio_ycbcr_to_rgb),
        Channels::InvertedCmyk => update(pixels, |inks| inks.map(|ink| !ink)),
        Channels::Ycck => update(pixels, |[y, cb, cr, black]| ycbcr_to_rgb([y, cb, cr, !black])),
    }
    let is_ink = matches!(channels, Channels::Cmyk | Channels::InvertedCmyk | Channels::Ycck);
    match conversion.filter(|conversion| is_ink == (conversion.space == DataColorSpace::Cmyk)) {
        Some(conversion) if is_ink => {
            conversion.apply(pixels);
            update(pixels, |[red, green, blue, _]| [red, green, blue, 255]);
        }
        Some(conversion) if pixels.iter().all(|pixel| pixel[3] == 255) => conversion.apply(pixels),
        Some(conversion) => {
            update(pixels, unpremultiplied);
            conversion.apply(pixels);
            premultiply(pixels);
        }
        None if is_ink => update(pixels, |[c, m, y, k]| [times(!c, !k), times(!m, !k), times(!y, !k), 255]),
        None => {}
    }
}

pub(super) fn premultiply(pixels: &mut [Pixel]) {
    let row = TypedImage::<U8x4>::from_buffer(pixels.len() as u32, 1, pixels.as_flattened_mut());
    MulDiv::new().multiply_alpha_inplace_typed(&mut row.expect("bytes are aligned")).expect("U8x4 has alpha");
}

fn update(pixels: &mut [Pixel], convert: impl Fn(Pixel) -> Pixel) {
    dispatch!(Level::new(), _ => for pixel in pixels {
        *pixel = convert(*pixel);
    });
}

/// The product of two fractions of 255.
fn times(a: u8, b: u8) -> u8 {
    ((u16::from(a) * u16::from(b) + 127) / 255) as u8
}

/// JFIF's formulas, with 16 bits of fraction.
fn ycbcr_to_rgb([y, cb, cr, fourth]: Pixel) -> Pixel {
    let (cb, cr) = (i32::from(cb) - 128, i32::from(cr) - 128);
    let channel = |chroma: i32| (i32::from(y) + ((chroma + (1 << 15)) >> 16)).clamp(0, 255) as u8;
    [channel(91_881 * cr), channel(-22_553 * cb - 46_802 * cr), channel(116_130 * cb), fourth]
}

/// The formulas of ITU-R BT.601, with 16 bits of fraction.
fn studio_ycbcr_to_rgb([y, cb, cr, fourth]: Pixel) -> Pixel {
    let (y, cb, cr) = (i32::from(y) - 16, i32::from(cb) - 128, i32::from(cr) - 128);
    let channel = |chroma: i32| ((76_309 * y + chroma + (1 << 15)) >> 16).clamp(0, 255) as u8;
    [channel(104_597 * cr), channel(-25_675 * cb - 53_279 * cr), channel(132_201 * cb), fourth]
}

/// The way from one ICC profile to sRGB.
#[derive(Clone)]
pub(super) struct Conversion {
    space: DataColorSpace,
    method: Method,
}

#[derive(Clone)]
enum Method {
    Transform(Arc<Transform8BitExecutor>),
    /// A transform would make 10,000 cd/m² white, and so the picture dark.
    ToneMap(ToneMap),
}

impl Conversion {
    /// Returns `None` for a profile that cannot be read.
    ///
    /// The photos of a folder share few profiles, and preparing one can take longer than decoding a thumbnail.
    pub(super) fn cached(icc_profile: Vec<u8>) -> Option<Self> {
        static RECENT: Mutex<Option<LruCache<Vec<u8>, Option<Conversion>>>> = Mutex::new(None);
        if let Some(known) = RECENT.lock().as_mut().and_then(|recent| recent.get(&icc_profile)) {
            return known.clone();
        }
        let conversion = Self::new(&icc_profile).inspect_err(|error| log::debug!("ICC profile ignored: {error}")).ok();
        RECENT.lock().get_or_insert_with(|| LruCache::new(4)).insert(icc_profile, conversion.clone());
        conversion
    }

    fn new(icc_profile: &[u8]) -> Result<Self, CmsError> {
        let profile = ColorProfile::new_from_slice(icc_profile)?;
        if let Some(tone_map) = ToneMap::for_profile(&profile) {
            return Ok(Self { space: DataColorSpace::Rgb, method: Method::ToneMap(tone_map) });
        }
        let layout = match profile.color_space {
            DataColorSpace::Gray => Layout::GrayAlpha,
            DataColorSpace::Rgb | DataColorSpace::Cmyk => Layout::Rgba,
            _ => return Err(CmsError::UnsupportedProfileConnection),
        };
        let srgb = ColorProfile::new_srgb();
        let transform = profile.create_transform_8bit(layout, &srgb, Layout::Rgba, TransformOptions::default())?;
        Ok(Self { space: profile.color_space, method: Method::Transform(transform) })
    }

    fn apply(&self, pixels: &mut [Pixel]) {
        /// The transform cannot work in place, so it gets copies of so many pixels.
        const RUN: usize = 4096;
        let transform = match &self.method {
            Method::Transform(transform) => transform,
            Method::ToneMap(tone_map) => {
                return update(pixels, |[red, green, blue, alpha]| {
                    let [red, green, blue] = tone_map.apply([red, green, blue].map(|level| f32::from(level) / 255.0));
                    [red, green, blue, alpha]
                });
            }
        };
        let is_grey = self.space == DataColorSpace::Gray;
        if is_grey && pixels.iter().any(|&[red, green, blue, _]| red != green || red != blue) {
            return;
        }
        for pixels in pixels.chunks_mut(RUN) {
            let source = match is_grey {
                true => pixels.iter().flat_map(|&[grey, _, _, alpha]| [grey, alpha]).collect(),
                false => pixels.as_flattened().to_vec(),
            };
            if let Err(error) = transform.transform(&source, pixels.as_flattened_mut()) {
                return log::debug!("ICC profile ignored: {error}");
            }
        }
    }
}

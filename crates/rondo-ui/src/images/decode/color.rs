//! From a picture's own colours to premultiplied sRGB.

use std::sync::Arc;

use hashlink::LruCache;
use moxcms::{CmsError, ColorProfile, DataColorSpace, Layout, Transform8BitExecutor, TransformOptions};
use parking_lot::Mutex;

type Pixel = [u8; 4];

/// What the four bytes of a pixel mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Channels {
    StraightRgba,
    /// Also every opaque RGB or grey picture.
    PremultipliedRgba,
    /// The fourth byte is 255.
    YCbCr,
    Cmyk,
    /// As JPEG stores inks: 255 is none.
    InvertedCmyk,
    /// Cyan, magenta and yellow coded as if they were red, green and blue, then inverted black.
    Ycck,
}

/// A conversion that is for other channels is ignored.
pub(super) fn to_srgb(pixels: &mut [Pixel], channels: Channels, conversion: Option<&Conversion>) {
    match channels {
        Channels::StraightRgba => premultiply(pixels),
        Channels::PremultipliedRgba | Channels::Cmyk => {}
        Channels::YCbCr => update(pixels, ycbcr_to_rgb),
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
    update(pixels, |[r, g, b, a]| [times(r, a), times(g, a), times(b, a), a]);
}

fn unpremultiplied([red, green, blue, alpha]: Pixel) -> Pixel {
    let divisor = u16::from(alpha.max(1));
    let divide = |value: u8| ((u16::from(value.min(alpha)) * 255 + divisor / 2) / divisor) as u8;
    [divide(red), divide(green), divide(blue), alpha]
}

fn update(pixels: &mut [Pixel], convert: impl Fn(Pixel) -> Pixel) {
    pixels.iter_mut().for_each(|pixel| *pixel = convert(*pixel));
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

/// The way from one ICC profile to sRGB.
#[derive(Clone)]
pub(super) struct Conversion {
    space: DataColorSpace,
    transform: Arc<Transform8BitExecutor>,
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
        let layout = match profile.color_space {
            DataColorSpace::Gray => Layout::GrayAlpha,
            DataColorSpace::Rgb | DataColorSpace::Cmyk => Layout::Rgba,
            _ => return Err(CmsError::UnsupportedProfileConnection),
        };
        let srgb = ColorProfile::new_srgb();
        let transform = profile.create_transform_8bit(layout, &srgb, Layout::Rgba, TransformOptions::default())?;
        Ok(Self { space: profile.color_space, transform })
    }

    fn apply(&self, pixels: &mut [Pixel]) {
        let source = match self.space {
            DataColorSpace::Gray if pixels.iter().any(|&[red, green, blue, _]| red != green || red != blue) => return,
            DataColorSpace::Gray => pixels.iter().flat_map(|&[grey, _, _, alpha]| [grey, alpha]).collect(),
            _ => pixels.as_flattened().to_vec(),
        };
        if let Err(error) = self.transform.transform(&source, pixels.as_flattened_mut()) {
            log::debug!("ICC profile ignored: {error}");
        }
    }
}

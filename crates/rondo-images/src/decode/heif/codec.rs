//! Which codec a tile is in.

use heifer_isobmff::ItemId;
use heifer_isobmff::boxes::Property;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::container::Container;
use super::planes::{Plane, Planes, Signal};
use crate::decode::cicp::Cicp;
use crate::error::ImageErrorKind;
use crate::pixel_size::PixelSize;

/// Each holds the headers that the file keeps apart from the tile's data.
pub(super) enum Codec<'a> {
    #[cfg(feature = "heic")]
    Hevc(&'a heifer_isobmff::boxes::HevcConfig),
    #[cfg(feature = "avif")]
    Av1(&'a [u8]),
    /// Some cameras' thumbnails.
    Jpeg(&'a [u8]),
}

impl<'a> Codec<'a> {
    pub(super) fn of(container: &'a Container, item: ItemId) -> Result<Self, ImageErrorKind> {
        let config = |wanted: &[u8; 4]| {
            let content = container.properties(item).find_map(|property| match property {
                Property::Unknown(name, content) if name.0 == *wanted => Some(content.as_slice()),
                _ => None,
            });
            content.unwrap_or_default()
        };
        match container.kind(item)? {
            #[cfg(feature = "heic")]
            b"hvc1" => container
                .properties(item)
                .find_map(
                    |property| {
                        if let Property::HevcConfig(config) = property { Some(Self::Hevc(config)) } else { None }
                    },
                )
                .ok_or_else(|| ImageErrorKind::damaged("a tile has no header")),
            #[cfg(not(feature = "heic"))]
            b"hvc1" => Err(ImageErrorKind::FeatureOff { format: crate::format::ImageFormat::HEIC, feature: "heic" }),
            #[cfg(feature = "avif")]
            b"av01" => Ok(Self::Av1(config(b"av1C"))),
            #[cfg(not(feature = "avif"))]
            b"av01" => Err(ImageErrorKind::FeatureOff { format: crate::format::ImageFormat::AVIF, feature: "avif" }),
            b"jpeg" => Ok(Self::Jpeg(config(b"jpgC"))),
            other => Err(ImageErrorKind::Unsupported(format!("a HEIF tile of the kind `{}`", other.escape_ascii()))),
        }
    }

    /// The memory that decoding takes at its peak.
    pub(super) fn bytes_per_pixel(&self) -> u64 {
        match self {
            #[cfg(feature = "heic")]
            Self::Hevc(config) => super::hevc::bytes_per_pixel(config),
            #[cfg(feature = "avif")]
            Self::Av1(config) => super::av1::bytes_per_pixel(config),
            Self::Jpeg(_) => 16,
        }
    }

    /// The result has at least the pixels of `size`. A tile whose data claims many more is refused unseen.
    #[cfg_attr(not(feature = "heic"), expect(unused_variables, reason = "only HEVC saves work when reduced"))]
    pub(super) fn decode(&self, data: &[u8], size: PixelSize, reduction: u32) -> Result<Planes, ImageErrorKind> {
        let planes = match self {
            #[cfg(feature = "heic")]
            Self::Hevc(config) => super::hevc::decode(config, data, coded_pixels(size), reduction)?,
            #[cfg(feature = "avif")]
            Self::Av1(config) => super::av1::decode(config, data, coded_pixels(size))?,
            Self::Jpeg(config) => decode_jpeg(&[config, data].concat(), size)?,
        };
        if planes.luma.size.width < size.width || planes.luma.size.height < size.height {
            return Err(ImageErrorKind::damaged("a tile is smaller than it says"));
        }
        Ok(planes)
    }
}

/// The most pixels that a tile of that size may have with its padding.
pub(super) fn coded_pixels(size: PixelSize) -> u64 {
    const PADDING: u64 = 128;
    (u64::from(size.width) + PADDING).saturating_mul(u64::from(size.height) + PADDING).max(512 * 512)
}

fn decode_jpeg(data: &[u8], size: PixelSize) -> Result<Planes, ImageErrorKind> {
    let options = DecoderOptions::default().set_max_width(size.width as usize).set_max_height(size.height as usize);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(data), options);
    let rgb = decoder.decode().map_err(ImageErrorKind::damaged)?;
    if rgb.len() != 3 * size.area() {
        return Err(ImageErrorKind::damaged("a tile is smaller than it says"));
    }
    let plane = |nth: usize| Plane {
        samples: rgb[nth..].iter().step_by(3).map(|&level| level.into()).collect(),
        size,
        bits: 8,
    };
    let signal = Signal { space: Cicp::SRGB, matrix: 0, is_full_range: true };
    Ok(Planes { luma: plane(1), chroma: Some([plane(2), plane(0)]), signal })
}

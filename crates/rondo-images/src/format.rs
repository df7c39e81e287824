//! The names of file formats.

use std::fmt;

/// An image file format.
///
/// The constants exist whether or not their cargo features are on. [`supported_formats`](crate::supported_formats)
/// lists the formats that this program can decode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageFormat {
    name: &'static str,
    extensions: &'static [&'static str],
}

impl ImageFormat {
    /// Baseline, progressive or arithmetic JPEG.
    pub const JPEG: Self = Self::new("JPEG", &["jpg", "jpeg", "jpe", "jfif"]);
    /// PNG and APNG.
    pub const PNG: Self = Self::new("PNG", &["png", "apng"]);
    /// Lossy, lossless or animated WebP.
    pub const WEBP: Self = Self::new("WebP", &["webp"]);
    /// Still or animated GIF.
    pub const GIF: Self = Self::new("GIF", &["gif"]);
    /// Windows bitmaps.
    pub const BMP: Self = Self::new("BMP", &["bmp", "dib"]);
    /// TIFF and BigTIFF.
    pub const TIFF: Self = Self::new("TIFF", &["tif", "tiff"]);
    /// HEVC pictures in a HEIF container, with the feature `heic`.
    pub const HEIC: Self = Self::new("HEIC", &["heic", "heif", "hif"]);
    /// AV1 pictures in a HEIF container, with the feature `avif`.
    pub const AVIF: Self = Self::new("AVIF", &["avif"]);
    /// JPEG XL, with the feature `jpeg-xl`.
    pub const JPEG_XL: Self = Self::new("JPEG XL", &["jxl"]);
    /// Camera RAW files, with the feature `raw`.
    pub const RAW: Self = Self::new(
        "camera RAW",
        &[
            "dng", "cr2", "cr3", "nef", "nrw", "arw", "raf", "orf", "rw2", "pef", "srw", "rwl", "sr2", "erf", "3fr",
            "dcr", "kdc", "mef", "iiq",
        ],
    );
    /// Plain or compressed SVG, with the feature `svg`.
    pub const SVG: Self = Self::new("SVG", &["svg", "svgz"]);
    /// Windows icons, with the feature `ico`.
    pub const ICO: Self = Self::new("ICO", &["ico", "cur"]);

    /// Describes a format of your own. Give the extensions in lower case, without the dot.
    pub const fn new(name: &'static str, extensions: &'static [&'static str]) -> Self {
        Self { name, extensions }
    }

    /// The format's common name, which is also how it displays.
    pub const fn name(self) -> &'static str {
        self.name
    }

    /// The usual file extensions, for example for a file dialog's filter. Decoding ignores them, and looks at the
    /// content.
    pub const fn extensions(self) -> &'static [&'static str] {
        self.extensions
    }
}

impl fmt::Display for ImageFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

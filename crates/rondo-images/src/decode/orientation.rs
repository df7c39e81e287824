//! The way from a picture as it is stored to the picture upright.

use std::io::Cursor;

use super::exif::Directory;
use crate::pixel_rect::PixelRect;
use crate::pixel_size::PixelSize;

/// The mirroring comes first. The default leaves a picture as it is.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Orientation {
    pub(super) mirrors_across: bool,
    pub(super) mirrors_down: bool,
    /// Whether rows become columns.
    pub(super) transposes: bool,
}

impl Orientation {
    /// From the value of the tag that TIFF and EXIF share.
    pub(super) fn from_tag(value: u16) -> Self {
        Self {
            mirrors_across: matches!(value, 2 | 3 | 7 | 8),
            mirrors_down: matches!(value, 3 | 4 | 6 | 7),
            transposes: matches!(value, 5..=8),
        }
    }

    /// What a block of EXIF data, if there is one, says about the way up.
    pub(super) fn from_exif(exif: Option<&[u8]>) -> Self {
        const TAG: u16 = 0x0112;
        // Some writers of other formats keep the prefix that the data has in a JPEG.
        exif.map(|exif| exif.strip_prefix(b"Exif\0\0").unwrap_or(exif))
            .and_then(|exif| Directory::first(&mut Cursor::new(exif), 0)?.number(TAG)?.try_into().ok())
            .map_or_else(Self::default, Self::from_tag)
    }

    /// The upright size for a stored one, and the other way round.
    pub(super) fn turned(self, size: PixelSize) -> PixelSize {
        if self.transposes { PixelSize::new(size.height, size.width) } else { size }
    }

    /// The same for a part of a picture. It is not mirrored.
    pub(super) fn turned_rect(self, rect: PixelRect) -> PixelRect {
        if self.transposes { PixelRect::new(rect.y, rect.x, rect.height, rect.width) } else { rect }
    }

    /// This, and after it `next`.
    #[cfg(any(feature = "avif", feature = "heic"))]
    pub(super) fn then(self, next: Self) -> Self {
        let Self { mirrors_across, mirrors_down, transposes } = next;
        let (across, down) =
            if self.transposes { (mirrors_down, mirrors_across) } else { (mirrors_across, mirrors_down) };
        Self {
            mirrors_across: self.mirrors_across != across,
            mirrors_down: self.mirrors_down != down,
            transposes: self.transposes != transposes,
        }
    }

    /// Turns stored rows of `width` pixels upright.
    pub(super) fn apply(self, mut pixels: Vec<u32>, width: usize) -> Vec<u32> {
        // Reversing all the pixels mirrors both ways.
        if self.mirrors_down {
            pixels.reverse();
        }
        if self.mirrors_across != self.mirrors_down {
            pixels.chunks_exact_mut(width).for_each(<[u32]>::reverse);
        }
        if self.transposes { transposed(&pixels, width) } else { pixels }
    }
}

fn transposed(pixels: &[u32], width: usize) -> Vec<u32> {
    /// So many rows at a time stay in the processor's cache.
    const BAND: usize = 64;
    let mut columns = vec![0; pixels.len()];
    for (nth, band) in pixels.chunks(BAND * width).enumerate() {
        for (x, column) in columns.chunks_exact_mut(pixels.len() / width).enumerate() {
            column[nth * BAND..].iter_mut().zip(band[x..].iter().step_by(width)).for_each(|(to, &from)| *to = from);
        }
    }
    columns
}

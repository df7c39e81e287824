//! Decoded pictures as entries.
//!
//! The head is five little-endian `u32`: the width and height, those of the source, and 1 if the provider chose its
//! data for the size. One more byte may follow, which is 1 for an animation and 0 for a still. Readers that do not know
//! it ignore it. The body is the pixels as they are, which is exact and takes no time to decode.

use std::path::Path;
use std::sync::Arc;

use super::source_entries::SourceEntries;
use crate::bitmap::{Bitmap, Motion};
use crate::digest::Digest;
use crate::format::ImageFormat;
use crate::picture::{Origin, Picture};
use crate::pixel_size::PixelSize;
use crate::target::{ContentMode, Fidelity, Target};

/// A larger picture is no thumbnail, and would evict many.
const MOST_PIXELS: usize = 4 << 20;
/// Part of every thumbnail's name. It stays the same, so that an upgrade keeps the thumbnails.
const FIRST_RELEASE: &[u8] = b"0.1.0";

/// The place on disk for one content of a source, at one size.
pub(crate) struct Thumbnail {
    disk_entries: SourceEntries,
    variant: Digest,
    target: Target,
    pub(crate) fingerprint: Vec<u8>,
}

impl Thumbnail {
    pub(crate) fn new(disk_entries: SourceEntries, fingerprint: Vec<u8>, target: Target) -> Self {
        Self { disk_entries, variant: variant(&fingerprint, target), target, fingerprint }
    }

    /// `name` is that of the source.
    pub(crate) fn read(&self, name: &str, stamp: Option<u64>) -> Option<Picture> {
        let mut entry = self.disk_entries.read::<u32>(self.variant)?;
        let (numbers, rest) = entry.head.as_chunks();
        let head = <[[u8; 4]; 5]>::try_from(numbers).ok()?;
        let [width, height, source_width, source_height, was_chosen] = head.map(u32::from_le_bytes);
        let (size, source_size) = (PixelSize::new(width, height), PixelSize::new(source_width, source_height));
        if size.area() != entry.body.len() || rest.is_empty() && was_decoded_otherwise(name) {
            return None;
        }
        if cfg!(target_endian = "big") {
            entry.body.iter_mut().for_each(|pixel| *pixel = pixel.swap_bytes());
        }
        let origin = if was_chosen == 0 { Origin::Source } else { Origin::SizedSource };
        let bitmap = Arc::new(Bitmap::new(size, entry.body));
        bitmap.set_motion(match rest {
            [0, ..] => Motion::Still,
            [1, ..] => Motion::Animated,
            _ => Motion::Unknown,
        });
        Some(Picture { bitmap, stamp, target: self.target, source_size, origin })
    }

    pub(crate) fn write(&self, picture: &Picture) {
        let (size, source) = (picture.bitmap.size(), picture.source_size);
        if size.area() > MOST_PIXELS {
            return;
        }
        let was_chosen = u32::from(picture.origin != Origin::Source);
        let mut head =
            [size.width, size.height, source.width, source.height, was_chosen].map(u32::to_le_bytes).concat();
        head.extend(match picture.bitmap.motion() {
            Motion::Still => Some(0),
            Motion::Animated => Some(1),
            Motion::Unknown => None,
        });
        if cfg!(target_endian = "big") {
            let body: Vec<_> = picture.bitmap.pixels().iter().flat_map(|pixel| pixel.to_le_bytes()).collect();
            self.disk_entries.write(self.variant, head, body);
        } else {
            self.disk_entries.write(self.variant, head, Pixels(picture.bitmap.clone()));
        }
    }
}

/// Whether a thumbnail without the last byte of the head may be wrong. The builds that wrote those did not stretch
/// faxes, and showed a RAW file's smallest preview.
fn was_decoded_otherwise(name: &str) -> bool {
    let extension = Path::new(name).extension().unwrap_or_default();
    let mut changed = [ImageFormat::TIFF, ImageFormat::RAW].into_iter().flat_map(|format| format.extensions());
    changed.any(|changed| extension.eq_ignore_ascii_case(changed))
}

pub(super) fn variant(fingerprint: &[u8], target: Target) -> Digest {
    let mode = match target.mode {
        ContentMode::Fit => "fit",
        ContentMode::Fill => "fill",
    };
    let fidelity = match target.fidelity {
        Fidelity::Exact => "exact",
        Fidelity::ForDisplay => "display",
    };
    let request = format!("{}x{} {mode} {fidelity}", target.size.width, target.size.height);
    Digest::of([b"thumbnail", FIRST_RELEASE, fingerprint, request.as_bytes()])
}

struct Pixels(Arc<Bitmap>);

impl AsRef<[u8]> for Pixels {
    fn as_ref(&self) -> &[u8] {
        bytemuck::cast_slice(self.0.pixels())
    }
}

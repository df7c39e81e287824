//! An icon's entry of the old kind: a BMP without its file header, then one bit a pixel for transparency.

use std::io::Read;

use crate::bitmap::Bitmap;
use crate::decode::ImageInput;
use crate::error::ImageErrorKind;
use crate::pixel_size::PixelSize;

/// For the rows as they are stored, with straight alpha, and as a bitmap.
pub(super) const BYTES_PER_PIXEL: u64 = 16;

pub(super) fn decode(mut data: ImageInput, size: PixelSize, depth: u16) -> Result<Bitmap, ImageErrorKind> {
    const HEADER_BYTES: usize = 40;
    const BIT_FIELDS: u32 = 3;
    let (width, height, depth) = (size.width as usize, size.height as usize, usize::from(depth));
    let stride = |depth: usize| (width * depth).div_ceil(32) * 4;
    let mut read = |length: usize| {
        let mut bytes = Vec::new();
        data.by_ref().take(length as u64).read_to_end(&mut bytes)?;
        if bytes.len() == length { Ok(bytes) } else { Err(ImageErrorKind::Truncated) }
    };

    let header: Vec<_> = read(HEADER_BYTES)?.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    let (header_length, compression, colors_used) = (header[0] as usize, header[4], header[8] as usize);
    let rest_of_header = match (compression, depth) {
        (0, _) => header_length,
        // The masks follow a short header. Icons have only the usual ones.
        (BIT_FIELDS, 32) => header_length.max(HEADER_BYTES + 12),
        _ => return Err(ImageErrorKind::Unsupported("an icon with a compressed bitmap".into())),
    };
    read(rest_of_header.saturating_sub(HEADER_BYTES))?;
    let palette = read(4 * if colors_used == 0 && depth <= 8 { 1 << depth } else { colors_used.min(256) })?;
    let rows = read(stride(depth) * height)?;
    // Icons from before Windows XP leave the fourth byte at zero. Later ones may do without the mask.
    let has_alpha = depth == 32 && rows.as_chunks().0.iter().any(|&[_, _, _, alpha]| alpha > 0);
    let mask = if has_alpha { Vec::new() } else { read(stride(1) * height)? };

    let bits = |row: &[u8], x: usize, depth: usize| usize::from(row[x * depth / 8] << (x * depth % 8) >> (8 - depth));
    let mut rgba = Vec::with_capacity(4 * size.area());
    for (y, row) in rows.chunks_exact(stride(depth)).enumerate().rev() {
        for x in 0..width {
            let at = x * depth / 8;
            let [blue, green, red] = match depth {
                24 | 32 => [row[at], row[at + 1], row[at + 2]],
                16 => [0, 5, 10]
                    .map(|shift| ((u16::from_le_bytes([row[at], row[at + 1]]) >> shift & 31) * 255 / 31) as u8),
                _ => palette.get(4 * bits(row, x, depth)..).and_then(<[u8]>::first_chunk).copied().unwrap_or_default(),
            };
            let alpha = if has_alpha { row[at + 3] } else { [255, 0][bits(&mask[y * stride(1)..], x, 1)] };
            rgba.extend([red, green, blue, alpha]);
        }
    }
    Ok(Bitmap::from_rgba8(size, &rgba))
}

//! How a window's visual lays out a pixel.

use std::borrow::Cow;

use x11rb::errors::ParseError;
use x11rb::image::{BitsPerPixel, Image, PixelLayout, ScanlinePad};
use x11rb::protocol::xproto::{ImageOrder, Setup, Visualid};

use crate::pixels::PixelRect;

pub(super) struct Format {
    depth: u8,
    bits: BitsPerPixel,
    /// The bits of each level of red, of green and of blue.
    levels: [[u32; 256]; 3],
    /// Whether the server can read a window's buffer as it is.
    pub(super) is_ours: bool,
}

impl Format {
    pub(super) fn of(setup: &Setup, depth: u8, visual: Visualid) -> Result<Self, ParseError> {
        let mut visuals = setup.roots.iter().flat_map(|root| &root.allowed_depths).flat_map(|depth| &depth.visuals);
        let visual = visuals.find(|each| each.visual_id == visual).ok_or(ParseError::InvalidValue)?;
        let format = setup.pixmap_formats.iter().find(|each| each.depth == depth).ok_or(ParseError::InvalidValue)?;
        let (layout, bits) = (PixelLayout::from_visual_type(*visual)?, format.bits_per_pixel.try_into()?);
        // Bits beyond the colours are alpha.
        let opaque = (u32::MAX >> (32 - depth)) & !layout.encode((u16::MAX, u16::MAX, u16::MAX));
        let levels = [(257, 0, 0), (0, 257, 0), (0, 0, 257)].map(|(red, green, blue)| {
            std::array::from_fn(|level| level as u16)
                .map(|level| layout.encode((red * level, green * level, blue * level)) | opaque)
        });
        let order = if cfg!(target_endian = "little") { ImageOrder::LSB_FIRST } else { ImageOrder::MSB_FIRST };
        let is_ours = levels.map(|channel| channel[1]) == [1 << 16, 1 << 8, 1]
            && (bits, setup.image_byte_order) == (BitsPerPixel::B32, order);
        Ok(Self { depth, bits, levels, is_ours })
    }

    /// The part `rect` of a buffer whose rows are `stride` pixels long.
    pub(super) fn encode(&self, buffer: &[u32], stride: usize, rect: PixelRect) -> Result<Image<'static>, ParseError> {
        let (size, [red, green, blue]) = (rect.size(), &self.levels);
        let length = usize::from(self.bits).div_ceil(8);
        let row_length = (size.width as usize * length).next_multiple_of(4);
        let mut bytes = vec![0; row_length * size.height as usize];
        for (y, row) in (rect.top as usize..).zip(bytes.chunks_exact_mut(row_length)) {
            let pixels = buffer[y * stride + rect.left as usize..][..size.width as usize].iter().map(|pixel| {
                let [_, r, g, b] = pixel.to_be_bytes().map(usize::from);
                (red[r] | green[g] | blue[b]).to_le_bytes()
            });
            match length {
                4 => row.as_chunks_mut().0.iter_mut().zip(pixels).for_each(|(place, pixel)| *place = pixel),
                _ => row
                    .chunks_exact_mut(length)
                    .zip(pixels)
                    .for_each(|(place, pixel)| place.copy_from_slice(&pixel[..length])),
            }
        }
        let (width, height, order) = (size.width as u16, size.height as u16, x11rb::image::ImageOrder::LsbFirst);
        Image::new(width, height, ScanlinePad::Pad32, self.depth, self.bits, order, Cow::Owned(bytes))
    }
}

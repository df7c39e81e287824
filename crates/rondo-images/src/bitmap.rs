//! Pixels in memory.

use std::sync::atomic::{AtomicU8, Ordering};

use crate::pixel_size::PixelSize;

/// A picture in memory, which cannot be changed.
///
/// The pixels are in sRGB, row by row from the top. Each is a `u32` of the form `0xAARRGGBB`, with the colours
/// premultiplied by the alpha.
///
/// ```
/// # use rondo_images::*;
/// let bitmap = Bitmap::from_rgba8(PixelSize::new(2, 1), &[255, 0, 0, 255, 255, 255, 255, 128]);
/// assert_eq!(bitmap.pixels(), [0xFFFF_0000, 0x8080_8080]);
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Bitmap {
    size: PixelSize,
    pixels: Box<[u32]>,
    opaque: bool,
    motion: MotionNote,
}

/// Whether the file that a picture came from is an animation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Motion {
    Unknown,
    Still,
    Animated,
}

/// A [`Motion`] that can be corrected while the bitmap is shared. It has no bearing on equality.
#[derive(Default)]
struct MotionNote(AtomicU8);

impl Clone for MotionNote {
    fn clone(&self) -> Self {
        Self(self.0.load(Ordering::Relaxed).into())
    }
}

impl PartialEq for MotionNote {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for MotionNote {}

impl Bitmap {
    /// Creates a bitmap from premultiplied `0xAARRGGBB` pixels.
    ///
    /// # Panics
    /// If the number of pixels is not `size.area()`.
    #[track_caller]
    pub fn new(size: PixelSize, pixels: Vec<u32>) -> Self {
        assert_eq!(pixels.len(), size.area(), "wrong number of pixels for a bitmap of {size:?}");
        let opaque = pixels.iter().fold(u32::MAX, |all, pixel| all & pixel) >> 24 == 0xFF;
        Self { size, pixels: pixels.into(), opaque, motion: MotionNote::default() }
    }

    /// Creates a bitmap from R, G, B, A bytes with straight alpha, which is what most image decoders give.
    ///
    /// # Panics
    /// If there are not four bytes for each pixel of `size`.
    #[track_caller]
    pub fn from_rgba8(size: PixelSize, bytes: &[u8]) -> Self {
        assert_eq!(bytes.len(), 4 * size.area(), "wrong number of bytes for a bitmap of {size:?}");
        let premultiplied = |&[red, green, blue, alpha]: &[u8; 4]| {
            let times = |level: u8| ((u16::from(level) * u16::from(alpha) + 127) / 255) as u8;
            u32::from_be_bytes([alpha, times(red), times(green), times(blue)])
        };
        Self::new(size, bytes.as_chunks().0.iter().map(premultiplied).collect())
    }

    /// The width and height.
    pub fn size(&self) -> PixelSize {
        self.size
    }

    /// All pixels, row by row.
    pub fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    /// The pixel in column `x` of row `y`.
    ///
    /// # Panics
    /// If that is outside the bitmap.
    #[track_caller]
    pub fn pixel(&self, x: u32, y: u32) -> u32 {
        self.row(y as usize)[x as usize]
    }

    /// Returns whether every pixel is fully opaque.
    pub fn is_opaque(&self) -> bool {
        self.opaque
    }

    /// Returns `false` if the loader knows that the picture's file has no other frames. Otherwise, pass the picture to
    /// [`ImageLoader::animate`](crate::ImageLoader::animate) to play it.
    pub fn may_be_animated(&self) -> bool {
        self.motion() != Motion::Still
    }

    pub(crate) fn motion(&self) -> Motion {
        [Motion::Unknown, Motion::Still, Motion::Animated][usize::from(self.motion.0.load(Ordering::Relaxed))]
    }

    pub(crate) fn set_motion(&self, motion: Motion) {
        self.motion.0.store(motion as u8, Ordering::Relaxed);
    }

    /// Returns the pixels as R, G, B, A bytes with straight alpha, which is what most image encoders take.
    pub fn to_rgba8(&self) -> Vec<u8> {
        self.pixels.iter().flat_map(|argb| unpremultiplied(argb.rotate_left(8).to_be_bytes())).collect()
    }

    /// The pixels of row `y`.
    ///
    /// # Panics
    /// If there is no such row.
    #[track_caller]
    #[inline]
    pub fn row(&self, y: usize) -> &[u32] {
        &self.pixels[y * self.size.width as usize..][..self.size.width as usize]
    }
}

/// From premultiplied R, G, B, A to straight alpha.
pub(crate) fn unpremultiplied([red, green, blue, alpha]: [u8; 4]) -> [u8; 4] {
    let divisor = u16::from(alpha.max(1));
    let divide = |level: u8| ((u16::from(level.min(alpha)) * 255 + divisor / 2) / divisor) as u8;
    if alpha == 255 { [red, green, blue, alpha] } else { [divide(red), divide(green), divide(blue), alpha] }
}

impl std::fmt::Debug for Bitmap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Bitmap").field("size", &self.size).field("opaque", &self.opaque).finish_non_exhaustive()
    }
}

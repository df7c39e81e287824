//! How decoders lay out a pixel, and the way from there to the four bytes that it has in a raster.

use bytemuck::{cast_slice, cast_slice_mut};

use super::color;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layout {
    Grey,
    /// With straight alpha.
    GreyAlpha,
    /// Or any other three channels.
    Rgb,
    /// With straight alpha.
    Rgba,
    /// Four bytes that can be averaged as they are: premultiplied RGBA, or inks.
    Raster,
}

impl Layout {
    pub(super) fn bytes_per_pixel(self) -> usize {
        match self {
            Self::Grey => 1,
            Self::GreyAlpha => 2,
            Self::Rgb => 3,
            Self::Rgba | Self::Raster => 4,
        }
    }

    /// Such pixels have to be widened before they are averaged, or invisible ones would lend their colour.
    pub(super) fn has_straight_alpha(self) -> bool {
        matches!(self, Self::GreyAlpha | Self::Rgba)
    }

    /// Fills `pixels` from the start of `samples`, and multiplies in any alpha.
    pub(super) fn widen(self, samples: &[u8], pixels: &mut [u32]) {
        fn each<const N: usize>(samples: &[u8], pixels: &mut [u32], widen: impl Fn([u8; N]) -> [u8; 4]) {
            let pairs = pixels.iter_mut().zip(samples.as_chunks().0);
            pairs.for_each(|(pixel, &samples)| *pixel = u32::from_ne_bytes(widen(samples)));
        }
        match self {
            Self::Grey => each(samples, pixels, |[grey]| [grey, grey, grey, 255]),
            Self::GreyAlpha => each(samples, pixels, |[grey, alpha]| [grey, grey, grey, alpha]),
            Self::Rgb => each(samples, pixels, |[red, green, blue]| [red, green, blue, 255]),
            Self::Rgba | Self::Raster => each(samples, pixels, |pixel| pixel),
        }
        if self.has_straight_alpha() {
            color::premultiply(cast_slice_mut(pixels));
        }
    }

    /// So many pixels, widened from the samples that `read` writes, with no second buffer.
    pub(super) fn read_widened<E>(
        self,
        count: usize,
        read: impl FnOnce(&mut [u8]) -> Result<(), E>,
    ) -> Result<Vec<u32>, E> {
        const RUN: usize = 1024;
        let (mut pixels, size) = (vec![0; count], self.bytes_per_pixel());
        read(&mut cast_slice_mut(&mut pixels)[..count * size])?;
        if self != Self::Raster {
            // From the back, a run of pixels never covers the samples of those before it.
            let mut samples = Vec::new();
            for run in (0..count).step_by(RUN).rev().map(|start| start..count.min(start + RUN)) {
                cast_slice::<_, u8>(&pixels)[run.start * size..run.end * size].clone_into(&mut samples);
                self.widen(&samples, &mut pixels[run]);
            }
        }
        Ok(pixels)
    }
}

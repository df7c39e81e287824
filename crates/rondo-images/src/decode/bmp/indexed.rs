//! Pixels that are indices into a palette, either in plain rows or in runs.

use std::io::{self, Read, Seek, SeekFrom};

use super::header::{Header, Palette};
use crate::decode::input::ImageInput;

/// Fills `pixels` with the colours of `indices`, which are packed from the highest bit down.
pub(super) fn look_up(indices: &[u8], bits: u32, palette: &Palette, pixels: &mut [[u8; 3]]) {
    if bits == u8::BITS {
        return pixels.iter_mut().zip(indices).for_each(|(pixel, &index)| *pixel = palette[usize::from(index)]);
    }
    for (pixels, &byte) in pixels.chunks_mut((u8::BITS / bits) as usize).zip(indices) {
        for (pixel, nth) in pixels.iter_mut().zip(0..) {
            *pixel = palette[usize::from(byte << (nth * bits) >> (u8::BITS - bits))];
        }
    }
}

/// Decodes a whole picture. Pixels that the runs skip are left as they are, and runs past a row's end are cut off.
pub(super) fn read_runs(
    input: &mut ImageInput,
    header: &Header,
    palette: &Palette,
    pixels: &mut [[u8; 3]],
) -> io::Result<()> {
    const END_OF_ROW: [u8; 2] = [0, 0];
    const END_OF_PICTURE: [u8; 2] = [0, 1];
    const SKIP: [u8; 2] = [0, 2];
    let (width, height, bits) = (header.size().width as usize, header.size().height as usize, header.bits_per_pixel());
    let (mut x, mut row, mut code, mut indices) = (0, 0, [0; 2], [0; 256]);
    input.seek(SeekFrom::Start(header.pixels_start.into()))?;
    while row < height {
        input.read_exact(&mut code)?;
        let count = match code {
            END_OF_PICTURE => break,
            END_OF_ROW => {
                (x, row) = (0, row + 1);
                continue;
            }
            SKIP => {
                input.read_exact(&mut code)?;
                (x, row) = (width.min(x + usize::from(code[0])), row + usize::from(code[1]));
                continue;
            }
            [0, count] => {
                // The indices are padded to a whole number of pairs of bytes.
                input.read_exact(&mut indices[..2 * (usize::from(count) * bits as usize).div_ceil(16)])?;
                count
            }
            [count, repeated] => {
                indices[..count.into()].fill(repeated);
                count
            }
        };
        let (start, end) = (header.place_of_row(row) * width, width.min(x + usize::from(count)));
        look_up(&indices, bits, palette, &mut pixels[start + x..start + end]);
        x = end;
    }
    Ok(())
}

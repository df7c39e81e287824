//! A part of a grid at a lower resolution, filled in one tile at a time.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use heifer_isobmff::boxes::{ColorInfo, Property};

use super::codec::{self, Codec};
use super::container::Container;
use super::planes::{Cells, Matrix, Planes, Signal};
use super::tile_grid::{Tile, TileGrid};
use crate::decode::cicp::Cicp;
use crate::decode::input::{self, ImageInput};
use crate::decode::tone_map::ToneMap;
use crate::error::ImageErrorKind;
use crate::pixel_rect::PixelRect;
use crate::pixel_size::PixelSize;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Color,
    /// The luma is opacity.
    Alpha,
}

pub(super) struct Canvas<'a> {
    pub(super) container: &'a Container,
    pub(super) grid: &'a TileGrid,
    pub(super) content: Content,
    /// In the coordinates of the tiles.
    pub(super) window: PixelRect,
    /// How many pixels each way become one cell.
    pub(super) reduction: u32,
}

/// RGBA cells, and the colour space that they are in.
pub(super) struct Painted {
    pub(super) cells: Vec<u32>,
    /// It is `None` once HDR has been mapped to sRGB.
    pub(super) space: Option<Cicp>,
}

impl Canvas<'_> {
    pub(super) fn size(&self) -> PixelSize {
        PixelSize::new(self.window.width.div_ceil(self.reduction), self.window.height.div_ceil(self.reduction))
    }

    /// What the most costly tile takes to decode.
    pub(super) fn working_bytes(&self) -> Result<u64, ImageErrorKind> {
        self.tiles().try_fold(0, |most: u64, (tile, ..)| {
            let pixels =
                codec::coded_pixels(tile.size).saturating_mul(Codec::of(self.container, tile.item)?.bytes_per_pixel());
            Ok(most.max(pixels.saturating_add(self.container.data_bytes(tile.item).saturating_mul(3))))
        })
    }

    pub(super) fn paint(&self, input: &mut ImageInput) -> Result<Painted, ImageErrorKind> {
        let width = self.size().width as usize;
        let mut cells = vec![u32::from_ne_bytes(self.grid.background); self.size().area()];
        let mut colors = None;
        for (tile, (left, columns), (top, rows)) in self.tiles() {
            input::pause(input.cancellation())?;
            let codec = Codec::of(self.container, tile.item)?;
            let mut planes = codec.decode(&self.container.data(tile.item, input)?, tile.size, self.reduction)?;
            let mut signal = self.stated_signal(tile, planes.signal);
            if matches!(codec, Codec::Jpeg(_)) {
                signal = Signal { space: signal.space, ..planes.signal };
            }
            if self.content == Content::Alpha {
                (planes.chroma, signal.space) = (None, Cicp::SRGB);
            }
            let (_, tone_map) = colors.get_or_insert_with(|| (signal.space, ToneMap::new(signal.space)));
            let lines = cells[top * width..].chunks_mut(width).map(|line| &mut line[left..]);
            paint_tile(&planes, planes.matrix(signal), tone_map.as_ref(), (&columns, &rows), lines);
        }
        Ok(Painted { cells, space: colors.and_then(|(space, tone_map)| tone_map.is_none().then_some(space)) })
    }

    /// The tiles in the window, each with its first cell and its cells' pixels, across and down.
    fn tiles(&self) -> impl Iterator<Item = (&Tile, (usize, Cells), (usize, Cells))> {
        self.grid.tiles.iter().filter_map(|tile| {
            let across = self.cells(self.window.x..self.window.right(), tile.x, tile.size.width)?;
            Some((tile, across, self.cells(self.window.y..self.window.bottom(), tile.y, tile.size.height)?))
        })
    }

    /// A cell that lies across a seam is taken from the tile in which it starts.
    fn cells(&self, window: Range<u32>, tile_start: i64, tile_length: u32) -> Option<(usize, Cells)> {
        let step = u64::from(self.reduction);
        let first = ((tile_start - i64::from(window.start)).max(0) as u64).div_ceil(step);
        let start = i64::from(window.start) + (first * step) as i64 - tile_start;
        let end = (i64::from(window.end) - tile_start).min(tile_length.into());
        (start < end).then_some((first as usize, Cells { pixels: start as usize..end as usize, step: step as usize }))
    }

    /// What the container says goes before what the codec does.
    fn stated_signal(&self, tile: &Tile, coded: Signal) -> Signal {
        let mut properties = self.container.properties(self.grid.item).chain(self.container.properties(tile.item));
        let stated = properties.find_map(|property| match *property {
            Property::Color(ColorInfo::Nclx { primaries, transfer, matrix, full_range }) => {
                let or =
                    |stated: u16, coded: u8| if stated == u16::from(Cicp::UNSPECIFIED) { coded } else { stated as u8 };
                let space = Cicp {
                    primaries: or(primaries, coded.space.primaries),
                    transfer: or(transfer, coded.space.transfer),
                };
                Some(Signal { space, matrix: or(matrix, coded.matrix), is_full_range: full_range })
            }
            _ => None,
        });
        stated.unwrap_or(coded)
    }
}

fn paint_tile<'a>(
    planes: &Planes,
    matrix: Matrix,
    tone_map: Option<&ToneMap>,
    (columns, rows): (&Cells, &Cells),
    lines: impl Iterator<Item = &'a mut [u32]>,
) {
    /// Adding this leaves a number from 0 to 255, rounded, in the lowest bits. Unlike a cast, that can be vectorised.
    const ROUNDER: f32 = (1 << 23) as f32;
    let (mut sums, mut means) = (Vec::new(), [(); 3].map(|()| vec![0.0; columns.iter().count()]));
    dispatch!(Level::new(), _ => for (line, rows) in lines.zip(rows.iter()) {
        for (plane, means) in [&planes.luma].into_iter().chain(planes.chroma.iter().flatten()).zip(&mut means) {
            plane.sample(planes.luma.size, columns, rows.clone(), &mut sums, means);
        }
        let cells = line.iter_mut().zip(means[0].iter().zip(&means[1]).zip(&means[2]));
        let signal = |nth: usize, ((y, cb), cr): ((&f32, &f32), &f32)| {
            matrix[nth][0] * y + matrix[nth][1] * cb + matrix[nth][2] * cr + matrix[nth][3]
        };
        match tone_map {
            Some(tone_map) => for (cell, samples) in cells {
                let [red, green, blue] = tone_map.apply([signal(0, samples), signal(1, samples), signal(2, samples)]);
                *cell = u32::from_ne_bytes([red, green, blue, 255]);
            },
            None => for (cell, samples) in cells {
                let level = |nth| (signal(nth, samples).clamp(0.0, 1.0) * 255.0 + ROUNDER).to_bits() & 255;
                *cell = (level(0) | level(1) << 8 | level(2) << 16 | 255 << 24).to_le();
            },
        }
    });
}

//! Writing pixels. No pixel depends on the clip, so a partial repaint equals a full one.

use fearless_simd::Level;
use rondo_images::Bitmap;

use super::stencil::Stencil;
use super::stretch::Stretch;
use super::{DisplayList, Paint, PixelMove};
use crate::color::{RGB, mix, over};
use crate::geometry::PixelSize;
use crate::pixels::{Offset, PixelRect};

/// Window pixels have no alpha of their own.
pub(crate) fn window_bitmap(size: PixelSize, mut pixels: Vec<u32>) -> Bitmap {
    pixels.iter_mut().for_each(|pixel| *pixel |= !RGB);
    Bitmap::new(size, pixels)
}

/// A window's buffer. Every rectangle passed in must lie inside it.
pub(crate) struct Surface<'a> {
    pixels: &'a mut [u32],
    stride: usize,
    /// The pixels under the open groups, innermost last.
    saved: Vec<u32>,
    level: Level,
}

impl<'a> Surface<'a> {
    pub(crate) fn new(pixels: &'a mut [u32], size: PixelSize) -> Self {
        Self { pixels, stride: size.width as usize, saved: Vec::new(), level: Level::new() }
    }

    pub(crate) fn move_pixels(&mut self, PixelMove { destination, shift }: PixelMove) {
        let width = destination.size().width as usize;
        let move_row = |y: i32| {
            let from = (y - shift.y) as usize * self.stride + (destination.left - shift.x) as usize;
            self.pixels.copy_within(from..from + width, y as usize * self.stride + destination.left as usize);
        };
        let rows = destination.top..destination.bottom;
        if shift.y > 0 { rows.rev().for_each(move_row) } else { rows.for_each(move_row) }
    }

    /// Paints the part of `list` inside `clip`, with the list's origin at `at`.
    pub(crate) fn replay(&mut self, list: &DisplayList, at: Offset, clip: PixelRect) {
        let clip = clip.intersection(list.ink() + at);
        if clip.is_empty() {
            return;
        }
        for item in list.items() {
            let area = clip.intersection(item.bounds + at);
            if area.is_empty() {
                continue;
            }
            match &item.paint {
                Paint::Fill(color) => self.fill(area, *color),
                Paint::Mask { mask, origin, color } => {
                    let start = area.origin() - at - *origin;
                    let stride = mask.size.width as usize;
                    self.stencil(area, &mask.coverage[start.y as usize * stride + start.x as usize..], stride, *color);
                }
                Paint::Image { bitmap, frame } => self.image(area, bitmap, *frame + at),
                Paint::Save => self.save(area),
                Paint::Fade(opacity) => self.fade(area, *opacity),
                Paint::Trim { mask, origin } => {
                    let start = area.origin() - at - *origin;
                    self.restore(area, |x, y| mask.row(y + start.y as usize)[x + start.x as usize]);
                }
            }
        }
    }

    pub(crate) fn fill(&mut self, area: PixelRect, color: u32) {
        if color >> 24 != 0xFF {
            self.rows(area).for_each(|row| row.iter_mut().for_each(|pixel| *pixel = over(color, *pixel)));
        } else if area.right - area.left == 1 {
            // A rule down a table would spend its time starting and ending rows.
            for y in area.top as usize..area.bottom as usize {
                self.pixels[y * self.stride + area.left as usize] = color & RGB;
            }
        } else {
            self.rows(area).for_each(|row| row.fill(color & RGB));
        }
    }

    #[inline]
    fn stencil(&mut self, area: PixelRect, coverage: &[u8], coverage_stride: usize, color: u32) {
        let pixels = &mut self.pixels[area.top as usize * self.stride + area.left as usize..];
        let (width, height) = ((area.right - area.left) as usize, (area.bottom - area.top) as usize);
        Stencil { pixels, pixel_stride: self.stride, coverage, coverage_stride, width, height }
            .blend(self.level, color);
    }

    /// Opens a group, which [`fade`](Self::fade) closes.
    pub(crate) fn save(&mut self, area: PixelRect) {
        let mut saved = std::mem::take(&mut self.saved);
        self.rows(area).for_each(|row| saved.extend_from_slice(row));
        self.saved = saved;
    }

    pub(crate) fn fade(&mut self, area: PixelRect, opacity: u8) {
        self.restore(area, |_, _| opacity);
    }

    fn restore(&mut self, area: PixelRect, keep: impl Fn(usize, usize) -> u8) {
        let mut saved = std::mem::take(&mut self.saved);
        let start = saved.len() - area.size().area();
        let saved_rows = saved[start..].chunks_exact(area.size().width as usize);
        for (y, (row, saved_row)) in self.rows(area).zip(saved_rows).enumerate() {
            for (x, (pixel, under)) in row.iter_mut().zip(saved_row).enumerate() {
                *pixel = mix(*under, *pixel, keep(x, y).into());
            }
        }
        saved.truncate(start);
        self.saved = saved;
    }

    fn image(&mut self, area: PixelRect, bitmap: &Bitmap, frame: PixelRect) {
        let start = area.origin() - frame.origin();
        let rows = self.rows(area).zip(start.y as usize..);
        if frame.size() == bitmap.size() {
            for (row, y) in rows {
                let pairs = row.iter_mut().zip(&bitmap.row(y)[start.x as usize..]);
                if bitmap.is_opaque() {
                    pairs.for_each(|(pixel, source)| *pixel = source & RGB);
                } else {
                    pairs.for_each(|(pixel, source)| *pixel = over(*source, *pixel));
                }
            }
            return;
        }
        let columns = start.x as usize..start.x as usize + area.size().width as usize;
        let (mut stretch, mut stretched) = (Stretch::new(bitmap, frame.size(), columns), Vec::new());
        for (row, y) in rows {
            if bitmap.is_opaque() {
                stretch.row(y, RGB, row);
            } else {
                stretched.resize(row.len(), 0);
                stretch.row(y, u32::MAX, &mut stretched);
                row.iter_mut().zip(&stretched).for_each(|(pixel, source)| *pixel = over(*source, *pixel));
            }
        }
    }

    fn rows(&mut self, area: PixelRect) -> impl Iterator<Item = &mut [u32]> {
        let rows = &mut self.pixels[area.top as usize * self.stride..area.bottom as usize * self.stride];
        rows.chunks_exact_mut(self.stride).map(move |row| &mut row[area.left as usize..area.right as usize])
    }
}

//! Writing pixels. No pixel depends on the clip, so a partial repaint equals a full one.

use fearless_simd::Level;
use rondo_images::Bitmap;

use super::display_list::Ink;
use super::shader::Shader;
use super::shape::{Cover, Shape};
use super::stencil::Stencil;
use super::stretch::Stretch;
use super::{DisplayList, Paint, PixelMove};
use crate::color::{RGB, attenuate, mix, over};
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
    bounds: PixelRect,
    /// The pixels under the open groups, innermost last.
    saved: Vec<u32>,
    /// One row of a shader's colours.
    shaded: Vec<u32>,
    level: Level,
}

impl<'a> Surface<'a> {
    pub(crate) fn new(pixels: &'a mut [u32], size: PixelSize) -> Self {
        Self {
            pixels,
            stride: size.width as usize,
            bounds: PixelRect::of(size),
            saved: Vec::new(),
            shaded: Vec::new(),
            level: Level::new(),
        }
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
        list.follow(self.bounds + -at);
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
                Paint::Shade(shader) => self.shade(area, at, shader, Cover::Full),
                Paint::Shape { shape, ink } => self.shape(area, at, shape, ink),
                Paint::TrimToShape(shape) => self.trim_to_shape(area, at, shape),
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

    #[inline(never)]
    fn shape(&mut self, area: PixelRect, at: Offset, shape: &Shape, ink: &Ink) {
        shape.visit(area + -at, |part, cover| match (ink, cover) {
            (Ink::Color(color), Cover::Full) => self.fill(part + at, *color),
            (Ink::Color(color), Cover::Partial { coverage, stride }) => {
                self.stencil(part + at, coverage, stride, *color)
            }
            (Ink::Shader(shader), cover) => self.shade(part + at, at, shader, cover),
        });
    }

    #[inline(never)]
    fn shade(&mut self, area: PixelRect, at: Offset, shader: &Shader, cover: Cover<'_>) {
        let mut colors = std::mem::take(&mut self.shaded);
        colors.resize(area.size().width as usize, 0);
        for (y, row) in self.rows(area).enumerate() {
            shader.row(area.origin() - at + Offset::new(0, y as i32), &mut colors);
            if let Cover::Partial { coverage, stride } = cover {
                let covered = colors.iter_mut().zip(&coverage[y * stride..]);
                covered.for_each(|(color, &amount)| *color = attenuate(*color, amount.into()));
            }
            row.iter_mut().zip(&colors).for_each(|(pixel, color)| *pixel = over(*color, *pixel));
        }
        self.shaded = colors;
    }

    /// Lays what the shape covers over the saved pixels, and puts those back.
    #[inline(never)]
    fn trim_to_shape(&mut self, area: PixelRect, at: Offset, shape: &Shape) {
        let mut saved = std::mem::take(&mut self.saved);
        let (start, width) = (saved.len() - area.size().area(), area.size().width as usize);
        shape.visit(area + -at, |part, cover| {
            let inset = part.origin() + at - area.origin();
            for (y, row) in self.rows(part + at).enumerate() {
                let under = &mut saved[start + (inset.y as usize + y) * width + inset.x as usize..][..row.len()];
                match cover {
                    Cover::Full => under.copy_from_slice(row),
                    Cover::Partial { coverage, stride } => {
                        for ((under, pixel), &amount) in under.iter_mut().zip(&*row).zip(&coverage[y * stride..]) {
                            *under = mix(*under, *pixel, amount.into());
                        }
                    }
                }
            }
        });
        self.rows(area).zip(saved[start..].chunks_exact(width)).for_each(|(row, kept)| row.copy_from_slice(kept));
        saved.truncate(start);
        self.saved = saved;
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

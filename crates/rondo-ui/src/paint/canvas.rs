//! What a view draws with.

use std::rc::Rc;
use std::sync::Arc;

use rondo_images::Bitmap;

use super::path::Path;
use super::shapes::RoundedRect;
use super::{DisplayList, Paint};
use crate::color::{Appearance, Color, coverage};
use crate::geometry::{PixelSize, Point, Rect, clamp_length};
use crate::mask::Mask;
use crate::pixels::{Offset, PixelRect, Scale};
use crate::text::{GlyphImage, LineEditor, Mark, TextLayout};

/// Records a view's drawing, in the view's own logical coordinates.
///
/// Rectangles snap to device pixels, and everything is clipped to the view. The recording is kept until the view
/// calls [`set_needs_display`](crate::View::set_needs_display) or changes size, so moving a view does not draw it again.
pub struct Canvas<'a> {
    list: &'a mut DisplayList,
    size: PixelSize,
    clip: PixelRect,
    scale: Scale,
    appearance: Appearance,
}

impl<'a> Canvas<'a> {
    pub(crate) fn new(list: &'a mut DisplayList, size: PixelSize, scale: Scale, appearance: Appearance) -> Self {
        Self { list, size, clip: PixelRect::of(size), scale, appearance }
    }

    /// The whole view.
    pub fn bounds(&self) -> Rect {
        self.scale.logical_rect(PixelRect::of(self.size))
    }

    /// Device pixels per logical pixel.
    pub fn scale_factor(&self) -> f64 {
        self.scale.factor()
    }

    /// Fills a rectangle.
    pub fn fill_rect(&mut self, rect: Rect, color: Color) {
        self.fill(self.snap(rect), color);
    }

    /// Fills a rectangle with round corners. A radius of half its shorter side, or more, gives a capsule or a disc.
    pub fn fill_rounded_rect(&mut self, rect: Rect, radius: f64, color: Color) {
        self.fill_shape(&RoundedRect::filled(self.snap(rect), self.snap_length(radius)), color);
    }

    /// Draws a border of `width`, at least one device pixel, just inside a rectangle with round corners.
    pub fn stroke_rounded_rect(&mut self, rect: Rect, radius: f64, width: f64, color: Color) {
        let shape = RoundedRect::outlined(self.snap(rect), self.snap_length(radius), self.snap_length(width).max(1));
        self.fill_shape(&shape, color);
    }

    /// Fills the inside of `path`, by the non-zero winding rule. Paths do not snap to device pixels.
    ///
    /// The recording takes a byte for each device pixel of the view that the path spans. Past 2²⁶ of them, the path is
    /// left out and an error is logged.
    pub fn fill_path(&mut self, path: &Path, color: Color) {
        self.path(path, None, color);
    }

    /// Draws a line of `width`, at most 1024 device pixels, along `path`, with round ends and joins.
    pub fn stroke_path(&mut self, path: &Path, width: f64, color: Color) {
        if width > 0.0 {
            self.path(path, Some(width), color);
        }
    }

    /// Stretches `bitmap` over `rect`. It is copied when the sizes agree, and otherwise filtered bilinearly, which
    /// suits reductions of up to a half. An [`ImageView`](crate::ImageView) decodes at the size it shows.
    pub fn draw_image(&mut self, bitmap: &Arc<Bitmap>, rect: Rect) {
        if bitmap.size().area() > 0 {
            self.image(bitmap, self.snap(rect));
        }
    }

    /// Lays `text` out in the width of `rect`, and draws it centred between the top and the bottom.
    pub fn draw_text(&mut self, text: &TextLayout, rect: Rect) {
        text.for_each_mark(self.snap(rect), self.clip, self.scale, &mut |mark| self.mark(mark));
    }

    /// Draws the text of `editor`, with its top left corner at `origin`. The selection and the caret are the caller's
    /// to draw.
    pub fn draw_editor(&mut self, editor: &LineEditor, origin: Point) {
        let origin = Offset::new(self.scale.snap(origin.x), self.scale.snap(origin.y));
        editor.for_each_mark(origin, self.clip, &mut |mark| self.mark(mark));
    }

    /// Clips whatever `draw` draws to a rectangle, whose corners may be round.
    pub fn with_clip(&mut self, rect: Rect, corner_radius: f64, draw: impl FnOnce(&mut Self)) {
        let (outer, rect) = (self.clip, self.snap(rect));
        self.clip = outer.intersection(rect);
        let corners: Vec<_> = RoundedRect::filled(rect, self.snap_length(corner_radius)).corners().collect();
        corners.iter().for_each(|(square, _)| self.push(*square, Paint::Save));
        draw(self);
        for (square, mask) in corners.into_iter().rev() {
            self.push(square, Paint::Trim { mask, origin: square.origin() });
        }
        self.clip = outer;
    }

    /// Fades whatever `draw` draws, as one picture, to an opacity from 0 to 1.
    pub fn with_opacity(&mut self, opacity: f64, draw: impl FnOnce(&mut Self)) {
        let opacity = coverage(opacity);
        if opacity == u8::MAX {
            return draw(self);
        }
        self.push(self.clip, Paint::Save);
        draw(self);
        self.push(self.clip, Paint::Fade(opacity));
    }

    fn mark(&mut self, mark: Mark<'_>) {
        match mark {
            Mark::Glyph(GlyphImage::Mask(mask), origin, color) => self.stencil(mask.clone(), origin, color),
            Mark::Glyph(GlyphImage::Color(bitmap), origin, _) => {
                self.image(bitmap, PixelRect::at(origin, bitmap.size()))
            }
            Mark::Rule(rect, color) => self.fill(rect, color),
        }
    }

    fn path(&mut self, path: &Path, stroke_width: Option<f64>, color: Color) {
        for (origin, mask) in path.rasterise(stroke_width, self.scale, self.clip) {
            self.stencil(Rc::new(mask), origin, color);
        }
    }

    fn fill_shape(&mut self, shape: &RoundedRect, color: Color) {
        shape.solids().for_each(|solid| self.fill(solid, color));
        shape.corners().for_each(|(square, mask)| self.stencil(mask, square.origin(), color));
    }

    fn fill(&mut self, rect: PixelRect, color: Color) {
        if let Some(color) = self.visible(color) {
            self.push(rect, Paint::Fill(color));
        }
    }

    fn stencil(&mut self, mask: Rc<Mask>, origin: Offset, color: Color) {
        if let Some(color) = self.visible(color) {
            self.push(PixelRect::at(origin, mask.size), Paint::Mask { mask, origin, color });
        }
    }

    fn image(&mut self, bitmap: &Arc<Bitmap>, frame: PixelRect) {
        self.push(frame, Paint::Image { bitmap: bitmap.clone(), frame });
    }

    fn push(&mut self, bounds: PixelRect, paint: Paint) {
        self.list.push(bounds.intersection(self.clip), paint);
    }

    fn visible(&self, color: Color) -> Option<u32> {
        Some(color.to_pixel(self.appearance)).filter(|&pixel| pixel != 0)
    }

    fn snap(&self, rect: Rect) -> PixelRect {
        self.scale.snap_rect(rect.clamped())
    }

    fn snap_length(&self, length: f64) -> i32 {
        self.scale.snap(clamp_length(length))
    }
}

//! Recording text. It is laid out in the view's own device pixels, so that a transform does not change its lines.

use super::Canvas;
use crate::color::Color;
use crate::geometry::{Point, Rect};
use crate::paint::placement::{exact, is_upright, pixels_around, uniform_scale};
use crate::pixels::{Offset, PixelRect};
use crate::text::{GlyphImage, GlyphRow, LineEditor, Mark, Pass, TextFlow, TextLayout, TextLine};
use crate::transform::Transform;

impl Canvas<'_> {
    /// Draws `text`, laid out in the width of `rect` and centred vertically in it.
    pub fn draw_text(&mut self, text: &TextLayout, rect: Rect) {
        let (scale, font) = (self.placement.scale, *self.theme.font());
        text.for_each_mark(&font, scale.snap_rect(rect.clamped()), self.text_clip(), scale, &mut |mark| {
            self.mark(mark)
        });
    }

    /// Draws the text of `editor`, with its top left corner at `origin`. This does not draw the selection or the caret.
    pub fn draw_editor(&mut self, editor: &LineEditor, origin: Point) {
        let (flow, corner) = (editor.flow(), editor.corner());
        self.draw_flow(flow, origin - corner);
        for rect in editor.underlines() {
            self.fill_rect(Rect::at(rect.origin() + origin - corner, rect.size()), flow.color());
        }
    }

    /// Draws `flow`, with its top left corner at `origin`. Only the visible lines are laid out.
    ///
    /// Give the flow this canvas's [scale factor](TextFlow::set_scale_factor) first.
    pub fn draw_flow(&mut self, flow: &TextFlow, origin: Point) {
        let scale = self.placement.scale;
        let origin = Offset::new(scale.snap(origin.x), scale.snap(origin.y));
        flow.for_each_mark(origin, self.text_clip(), &mut |mark| self.mark(mark));
    }

    /// Draws one `line` of `flow`, with the top left corner of the line's [`rect`](TextLine::rect) at `origin`.
    ///
    /// `behind` is called after the text's backgrounds are drawn and before its glyphs are. Use it to draw a selection.
    pub fn draw_text_line(&mut self, flow: &TextFlow, line: &TextLine, origin: Point, behind: impl FnOnce(&mut Self)) {
        let clip = self.text_clip();
        flow.for_each_mark_of(line, Pass::Backgrounds, origin, clip, &mut |mark| self.mark(mark));
        behind(self);
        flow.for_each_mark_of(line, Pass::Glyphs, origin, clip, &mut |mark| self.mark(mark));
    }

    /// The clip, in the pixels that text is laid out in.
    fn text_clip(&self) -> PixelRect {
        if let Some(shift) = self.placement.shift {
            return self.clip + -shift;
        }
        let from_device = self.text_to_logical().then(self.placement.to_device).inverse();
        from_device.map_or(PixelRect::EMPTY, |back| pixels_around(back.apply_to_rect(exact(self.clip))))
    }

    fn text_to_logical(&self) -> Transform {
        Transform::scale(1.0 / self.scale_factor(), 1.0 / self.scale_factor())
    }

    fn mark(&mut self, mark: Mark<'_>) {
        match (mark, self.placement.shift) {
            (Mark::Glyphs(row, color), Some(shift)) => {
                let color = self.visible(color);
                row.images(|image, at| self.glyph(image, at + shift, color));
            }
            (Mark::Glyphs(row, color), None) => self.transformed_glyphs(row, color),
            (Mark::Rule(rect, color), Some(shift)) => self.fill(rect + shift, color),
            (Mark::Rule(rect, color), None) => self.fill_rect(self.placement.scale.logical_rect(rect), color),
            (Mark::Image(bitmap, rect), _) => self.draw_image(bitmap, self.placement.scale.logical_rect(rect)),
        }
    }

    fn transformed_glyphs(&mut self, row: GlyphRow<'_>, color: Color) {
        let to_device = self.text_to_logical().then(self.placement.to_device);
        if is_upright(to_device) && uniform_scale(to_device).is_some_and(|zoom| row.has_images_at(zoom)) {
            let color = self.visible(color);
            return row.zoomed_images(to_device, |image, at| self.glyph(image, at, color));
        }
        self.with_transform(self.text_to_logical(), |canvas| {
            let outlines = row.outlines(to_device.magnification(), |bitmap, rect| canvas.draw_image(bitmap, rect));
            canvas.fill_path(&outlines, color);
        });
    }

    #[inline]
    fn glyph(&mut self, image: &GlyphImage, origin: Offset, color: Option<u32>) {
        match image {
            GlyphImage::Mask(mask) => self.stencil(mask.clone(), origin, color),
            GlyphImage::Color(bitmap) => self.image(bitmap, PixelRect::at(origin, bitmap.size())),
        }
    }
}

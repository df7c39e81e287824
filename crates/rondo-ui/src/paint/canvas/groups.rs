//! Recording transforms, clips and fades, which apply to whatever is drawn within them.

use std::rc::Rc;

use super::Canvas;
use crate::color::coverage;
use crate::geometry::Rect;
use crate::paint::display_list::Paint;
use crate::paint::rounded_rect::RoundedRect;
use crate::paint::shape::Shape;
use crate::path::Path;
use crate::pixels::PixelRect;
use crate::transform::Transform;

impl Canvas<'_> {
    /// Calls `draw`, and applies `transform` to everything that it draws. In nested calls, the inner transform applies
    /// first.
    ///
    /// Text keeps its line breaks, and is drawn sharp at its new size. Rectangles that stay axis-aligned still snap to
    /// device pixels. If the transform has no inverse, nothing is drawn.
    pub fn with_transform(&mut self, transform: Transform, draw: impl FnOnce(&mut Self)) {
        let outer = (self.placement, self.clip);
        match self.placement.within(transform) {
            Some(placement) => self.placement = placement,
            None => self.clip = PixelRect::EMPTY,
        }
        draw(self);
        (self.placement, self.clip) = outer;
    }

    /// Calls `draw`, and clips everything that it draws to `rect`, whose corners may be round.
    pub fn with_clip(&mut self, rect: Rect, corner_radius: f64, draw: impl FnOnce(&mut Self)) {
        let Some((rect, radius)) = self.snap_rounded(rect, corner_radius) else {
            return self.clip_to(self.rounded_outline(rect, corner_radius), draw);
        };
        let outer = self.clip;
        self.clip = outer.intersection(rect);
        let corners: Vec<_> = RoundedRect::filled(rect, radius).corners().collect();
        corners.iter().for_each(|(square, _)| self.push(*square, Paint::Save));
        draw(self);
        for (square, mask) in corners.into_iter().rev() {
            self.push(square, Paint::Trim { mask, origin: square.origin() });
        }
        self.clip = outer;
    }

    /// Calls `draw`, and clips everything that it draws to the inside of `path`.
    pub fn with_clip_path(&mut self, path: &Path, draw: impl FnOnce(&mut Self)) {
        self.clip_to(path.transformed(self.placement.to_device), draw);
    }

    /// Calls `draw`, and fades everything that it draws as one picture. The opacity runs from 0 to 1.
    pub fn with_opacity(&mut self, opacity: f64, draw: impl FnOnce(&mut Self)) {
        let opacity = coverage(opacity);
        if opacity == u8::MAX {
            return draw(self);
        }
        self.push(self.clip, Paint::Save);
        draw(self);
        self.push(self.clip, Paint::Fade(opacity));
    }

    /// The path is in device pixels.
    fn clip_to(&mut self, path: Path, draw: impl FnOnce(&mut Self)) {
        let (outer, shape) = (self.clip, Shape::new(path, None, self.clip));
        self.clip = shape.as_ref().map_or(PixelRect::EMPTY, Shape::bounds);
        self.push(self.clip, Paint::Save);
        draw(self);
        if let Some(shape) = shape {
            self.push(self.clip, Paint::TrimToShape(Rc::new(shape)));
        }
        self.clip = outer;
    }
}

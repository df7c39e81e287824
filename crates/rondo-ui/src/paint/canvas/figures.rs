//! Recording rectangles, paths and shadows.

use super::Canvas;
use crate::color::Color;
use crate::geometry::{Point, Rect, clamp_length};
use crate::paint::brush::{Brush, Gradient, GradientShape};
use crate::paint::display_list::{Ink, Paint};
use crate::paint::placement::{exact, pixels_around, uniform_scale};
use crate::paint::rounded_rect::RoundedRect;
use crate::paint::shader::{Pattern, Ramp, Shader, Shadow};
use crate::paint::shape::Pen;
use crate::paint::stroke::Stroke;
use crate::path::{FillRule, Path, clamp_rect};
use crate::pixels::{PixelRect, Scale};
use crate::transform::Transform;

/// A zoom passes through every radius, and the masks of large corners are too costly to make for one frame.
const MAX_ZOOMED_RADIUS: i32 = 64;
/// In device pixels. A shadow with no blur still has smooth edges.
const LEAST_DEVIATION: f64 = 0.3;

impl Canvas<'_> {
    /// Fills a rectangle with a colour or a gradient.
    pub fn fill_rect<'b>(&mut self, rect: Rect, brush: impl Into<Brush<'b>>) {
        self.fill_box(rect, brush.into());
    }

    /// Fills a rectangle with round corners. A radius of half its shorter side, or more, gives a capsule or a disc.
    pub fn fill_rounded_rect<'b>(&mut self, rect: Rect, radius: f64, brush: impl Into<Brush<'b>>) {
        self.fill_rounded_box(rect, radius, brush.into());
    }

    /// Draws a border just inside a rectangle with round corners. The border is `width` wide, but at least one device
    /// pixel.
    pub fn stroke_rounded_rect(&mut self, rect: Rect, radius: f64, width: f64, color: Color) {
        if let (Some((rect, radius)), Some(width)) = (self.snap_rounded(rect, radius), self.snap_length(width)) {
            return self.fill_pieces(&RoundedRect::outlined(rect, radius, width.max(1)), color);
        }
        let (rect, to_device) = (clamp_rect(rect), self.placement.to_device);
        let width = clamp_length(width).max(1.0 / to_device.magnification());
        let hole = Path::rounded_rect(rect.inset(width, width), radius - width);
        self.fill_path(&Path::rounded_rect(rect, radius).append(&hole).with_fill_rule(FillRule::EvenOdd), color);
    }

    /// Fills the inside of `path`, by its [`FillRule`]. Paths do not snap to device pixels.
    pub fn fill_path<'b>(&mut self, path: &Path, brush: impl Into<Brush<'b>>) {
        self.path(path, None, brush.into());
    }

    /// Draws a line along `path`. Pass a [`Stroke`], or just a number for a solid line of that width with round ends.
    ///
    /// The width is limited to 8192 device pixels.
    pub fn stroke_path<'b>(&mut self, path: &Path, stroke: impl Into<Stroke>, brush: impl Into<Brush<'b>>) {
        if let Some(pen) = Pen::new(&stroke.into(), self.placement.to_device) {
            self.path(path, Some(pen), brush.into());
        }
    }

    /// Draws the shadow of a rectangle with round corners. Call it before you draw the rectangle itself.
    ///
    /// As in CSS, `blur` is twice the standard deviation of a Gaussian blur. The shadow extends up to one and a half
    /// times `blur` beyond the rectangle. Like all drawing, it is clipped to the view.
    pub fn draw_shadow(&mut self, rect: Rect, corner_radius: f64, blur: f64, color: Color) {
        let (rect, to_device) = (clamp_rect(rect), self.placement.to_device);
        let deviation = (clamp_length(blur) / 2.0).max(LEAST_DEVIATION / to_device.magnification());
        let reach = Shadow::REACH * deviation;
        let bounds = pixels_around(to_device.apply_to_rect(rect.inset(-reach, -reach))).intersection(self.clip);
        let own = Transform::new(deviation, 0.0, 0.0, deviation, rect.center().x, rect.center().y);
        if let (Some(color), Some(from_device)) = (self.visible(color), own.then(to_device).inverse())
            && !bounds.is_empty()
        {
            let half = Point::new(rect.width / 2.0 / deviation, rect.height / 2.0 / deviation);
            let pattern = Pattern::Shadow(Shadow::new(half, clamp_length(corner_radius) / deviation, color));
            self.push(bounds, Paint::Shade(Box::new(Shader { from_device, pattern })));
        }
    }

    /// The pixels and the radius of a rounded rectangle, if it is still an upright one on the device.
    pub(super) fn snap_rounded(&self, rect: Rect, radius: f64) -> Option<(PixelRect, i32)> {
        let pixels = self.placement.snap(rect)?;
        let radius = if radius > 0.0 { self.snap_length(radius)? } else { 0 };
        (self.placement.shift.is_some() || radius <= MAX_ZOOMED_RADIUS).then_some((pixels, radius))
    }

    /// The outline in device pixels of a rounded rectangle, snapped if it can be.
    pub(super) fn rounded_outline(&self, rect: Rect, radius: f64) -> Path {
        match (self.placement.snap(rect), self.snap_length(radius)) {
            (Some(pixels), Some(radius)) => Path::rounded_rect(exact(pixels), radius.into()),
            _ => Path::rounded_rect(rect, radius).transformed(self.placement.to_device),
        }
    }

    /// `None` if lengths depend on their direction.
    fn snap_length(&self, length: f64) -> Option<i32> {
        match self.placement.shift {
            Some(_) => Some(self.placement.scale.snap(clamp_length(length))),
            None => uniform_scale(self.placement.to_device).map(|by| Scale::ONE.snap(clamp_length(length) * by)),
        }
    }

    fn fill_box(&mut self, rect: Rect, brush: Brush<'_>) {
        match (self.placement.snap(rect), brush) {
            (Some(pixels), Brush::Color(color)) => self.fill(pixels, color),
            (Some(pixels), _) if pixels.intersection(self.clip).is_empty() => {}
            (Some(pixels), Brush::Gradient(gradient)) => self.push(pixels, Paint::Shade(self.shader(gradient))),
            (None, _) => self.path(&Path::rect(rect), None, brush),
        }
    }

    fn fill_rounded_box(&mut self, rect: Rect, radius: f64, brush: Brush<'_>) {
        match (self.snap_rounded(rect, radius), brush) {
            (Some((rect, radius)), Brush::Color(color)) => self.fill_pieces(&RoundedRect::filled(rect, radius), color),
            _ => self.shape(self.rounded_outline(rect, radius), None, |canvas| canvas.ink(brush)),
        }
    }

    fn fill_pieces(&mut self, shape: &RoundedRect, color: Color) {
        shape.solids().for_each(|solid| self.fill(solid, color));
        let color = self.visible(color);
        shape.corners().for_each(|(square, mask)| self.stencil(mask, square.origin(), color));
    }

    fn path(&mut self, path: &Path, pen: Option<Pen>, brush: Brush<'_>) {
        self.shape(path.transformed(self.placement.to_device), pen, |canvas| canvas.ink(brush));
    }

    fn ink(&self, brush: Brush<'_>) -> Option<Ink> {
        match brush {
            Brush::Color(color) => self.visible(color).map(Ink::Color),
            Brush::Gradient(gradient) => Some(Ink::Shader(self.shader(gradient))),
        }
    }

    fn shader(&self, gradient: &Gradient) -> Box<Shader> {
        let ramp = Ramp::new(&gradient.stops, |color| self.theme.pixel(color, self.appearance));
        let (pattern, origin, unit) = match gradient.shape {
            GradientShape::Linear { start, end } => (Pattern::Linear(ramp), start, end - start),
            GradientShape::Radial { center, radius } => (Pattern::Radial(ramp), center, Point::new(radius, 0.0)),
        };
        let to_device =
            Transform::new(unit.x, unit.y, -unit.y, unit.x, origin.x, origin.y).then(self.placement.to_device);
        let past_the_end = Transform::new(0.0, 0.0, 0.0, 0.0, 2.0, 0.0);
        Box::new(Shader { from_device: to_device.inverse().unwrap_or(past_the_end), pattern })
    }
}

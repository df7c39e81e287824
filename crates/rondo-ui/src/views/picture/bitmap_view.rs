//! A view for one bitmap of the picture. Each has its own view, so that its arrival repaints nothing else.

use std::cell::Cell;
use std::rc::Rc;

use rondo_images::{ImagePart, PixelRect};

use super::picture_geometry::exact;
use super::placement::Placement;
use crate::color::Color;
use crate::geometry::{Point, Rect};
use crate::paint::Canvas;
use crate::transform::Transform;
use crate::tree::{Behavior, View};

/// How a bitmap of another size than its place is stretched.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stretching {
    /// To the nearest whole pixels, which is several times as fast.
    Quick,
    /// So that it joins its neighbours.
    Exact,
}

#[derive(Clone, Copy, PartialEq)]
struct Appearance {
    /// Where the bitmap lies in the picture as it is shown, and the way from there to the view.
    rect: Rect,
    to_view: Transform,
    stretching: Stretching,
    matte: Color,
}

struct Pixels {
    part: ImagePart,
    appearance: Cell<Option<Appearance>>,
}

/// The view leaves its superview when this is dropped.
pub(super) struct BitmapView {
    pub(super) view: View,
    pixels: Rc<Pixels>,
}

impl BitmapView {
    pub(super) fn new(part: ImagePart) -> Self {
        let pixels = Rc::new(Pixels { part, appearance: Cell::default() });
        Self { view: View::with_behavior(pixels.clone()), pixels }
    }

    pub(super) fn part(&self) -> &ImagePart {
        &self.pixels.part
    }

    /// Positions the view so that it shows the part of its bitmap that lies in `square`.
    pub(super) fn place(&self, placement: Placement, square: PixelRect, stretching: Stretching, matte: Color) {
        let ImagePart { bitmap, region, scaled_size, .. } = self.part();
        let frame = placement.to_container().apply_to_rect(placement.snap(square, *scaled_size));
        let rect = placement.locate(*region, *scaled_size);
        let stretching = if rect.size() == exact(bitmap.size()) { Stretching::Quick } else { stretching };
        let to_view = placement.to_container().then(Transform::translation(-frame.x, -frame.y));
        let appearance = Some(Appearance { rect, to_view, stretching, matte });
        self.view.set_frame(frame);
        if self.pixels.appearance.replace(appearance) != appearance {
            self.view.set_needs_display();
        }
    }
}

impl Drop for BitmapView {
    fn drop(&mut self) {
        self.view.remove_from_superview();
    }
}

impl Behavior for Pixels {
    fn draw(&self, _: &View, canvas: &mut Canvas<'_>) {
        let (Some(Appearance { rect, to_view, stretching, matte }), bitmap) =
            (self.appearance.get(), &self.part.bitmap)
        else {
            return;
        };
        if !bitmap.is_opaque() {
            // Otherwise the coarser bitmaps behind it would show through.
            canvas.fill_rect(canvas.bounds(), Color::BACKGROUND);
            canvas.fill_rect(canvas.bounds(), matte);
        }
        canvas.with_transform(to_view, |canvas| match stretching {
            Stretching::Quick => canvas.draw_image(bitmap, rect),
            Stretching::Exact => {
                // The canvas would snap `rect`, so it is given whole pixels and the part of the bitmap that they show.
                const NOISE: f64 = 1e-6;
                let start = Point::new((rect.x - NOISE).ceil(), (rect.y - NOISE).ceil());
                let end = Point::new((rect.right() + NOISE).floor(), (rect.bottom() + NOISE).floor());
                let (whole, own) =
                    (Rect::new(start.x, start.y, end.x - start.x, end.y - start.y), exact(bitmap.size()));
                let to_bitmap = Transform::translation(-rect.x, -rect.y)
                    .then(Transform::scale(own.width / rect.width, own.height / rect.height));
                canvas.draw_image_part(bitmap, to_bitmap.apply_to_rect(whole), whole);
            }
        });
    }

    fn type_name(&self) -> &'static str {
        "PicturePiece"
    }
}

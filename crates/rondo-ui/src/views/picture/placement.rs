//! Where the picture lies in one frame, and which of its tiles show.

use rondo_images::PixelRect;

use super::picture_geometry::{PictureGeometry, exact};
use crate::geometry::{PixelSize, Point, Rect};
use crate::transform::Transform;

/// The side of a tile, in pixels. Larger tiles would decode more pixels that are out of view.
const TILE: u32 = 256;

/// A square of the picture when that is scaled to `level`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Tile {
    pub(super) level: PixelSize,
    pub(super) square: PixelRect,
}

impl Tile {
    /// The square and one pixel of each neighbour. Without that border, a stretched tile would have a seam.
    pub(super) fn region(self) -> PixelRect {
        let (x, y) = (self.square.x.saturating_sub(1), self.square.y.saturating_sub(1));
        PixelRect::new(x, y, self.square.right() + 1 - x, self.square.bottom() + 1 - y)
    }
}

/// Rectangles here are in device pixels of the upright picture at the size shown, unless said otherwise.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub(super) geometry: PictureGeometry,
    pub(super) shown: PixelSize,
    viewport: Rect,
}

impl Placement {
    /// `corner` is where in the view the top left corner of the turned picture lies.
    pub(super) fn new(geometry: PictureGeometry, scale: f64, corner: Point) -> Self {
        let side = |length: u32| ((f64::from(length) * scale).round() as u32).max(1);
        let shown = PixelSize::new(side(geometry.original.size.width), side(geometry.original.size.height));
        let corner = Point::new((corner.x * geometry.scale_factor).round(), (corner.y * geometry.scale_factor).round());
        let unturn = geometry.turn.transform(exact(shown)).inverse().unwrap_or_default();
        Self {
            geometry,
            shown,
            viewport: unturn.apply_to_rect(Rect::at(Point::ZERO - corner, exact(geometry.viewport))),
        }
    }

    /// The size at which tiles are wanted. They are then copied to the screen as they are, and painting only enlarges.
    pub(super) fn level(self) -> PixelSize {
        let original = self.geometry.original;
        if original.is_drawing || self.shown.area() < original.size.area() { self.shown } else { original.size }
    }

    /// What is in the middle of the viewport, in fractions of the upright picture.
    pub(super) fn middle(self) -> Point {
        let (middle, shown) = (self.viewport.center(), exact(self.shown));
        Point::new(middle.x / shown.width, middle.y / shown.height)
    }

    /// The transform to the logical coordinates of the turned picture.
    pub(super) fn to_container(self) -> Transform {
        let pixel = 1.0 / self.geometry.scale_factor;
        self.geometry.turn.transform(exact(self.shown)).then(Transform::scale(pixel, pixel))
    }

    /// Where a `part` of the picture at `level` lies.
    pub(super) fn locate(self, part: PixelRect, level: PixelSize) -> Rect {
        let at = |edge: u32, shown: u32, whole: u32| f64::from(edge) * f64::from(shown) / f64::from(whole);
        let [left, right] = [part.x, part.right()].map(|x| at(x, self.shown.width, level.width));
        let [top, bottom] = [part.y, part.bottom()].map(|y| at(y, self.shown.height, level.height));
        Rect::new(left, top, right - left, bottom - top)
    }

    /// As [`locate`](Self::locate), but in whole pixels, so that neighbours meet exactly.
    pub(super) fn snap(self, part: PixelRect, level: PixelSize) -> Rect {
        let corner = |x, y| self.locate(PixelRect::new(x, y, 0, 0), level).origin();
        let (start, end) = (corner(part.x, part.y), corner(part.right(), part.bottom()));
        Rect::new(start.x.round(), start.y.round(), end.x.round() - start.x.round(), end.y.round() - start.y.round())
    }

    pub(super) fn shows(self, tile: Tile) -> bool {
        let (rect, seen) = (self.snap(tile.square, tile.level), self.viewport);
        rect.x < seen.right() && seen.x < rect.right() && rect.y < seen.bottom() && seen.y < rect.bottom()
    }

    /// The visible tiles of the present [level](Self::level), row by row.
    pub(super) fn tiles(self) -> Vec<Tile> {
        let (level, seen) = (self.level(), self.viewport);
        let starts = |start: f64, end: f64, whole: u32, shown: u32| {
            let [start, end] = [start - 1.0, end + 1.0].map(|at| (at * f64::from(whole) / f64::from(shown)) as u32);
            (start - start % TILE..whole.min(end.saturating_add(1))).step_by(TILE as usize)
        };
        let tile = |x: u32, y: u32| Tile {
            level,
            square: PixelRect::new(x, y, TILE.min(level.width - x), TILE.min(level.height - y)),
        };
        let row = |y| starts(seen.x, seen.right(), level.width, self.shown.width).map(move |x| tile(x, y));
        let rows = starts(seen.y, seen.bottom(), level.height, self.shown.height);
        rows.flat_map(row).filter(|&tile| self.shows(tile)).collect()
    }
}

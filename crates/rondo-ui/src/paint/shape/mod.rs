//! Filled and stroked paths, as coverage of pixels.
//!
//! A shape keeps its outline, and works out coverage a tile at a time, when the tile is first painted. Tiles have
//! fixed places, so a pixel is the same whichever repaint asks for it, and a tile can be dropped and made again.

mod coverage;
mod dashes;
mod envelope;
mod pen;
mod polygons;
mod stroker;
mod trim;

use std::cell::RefCell;

pub(super) use coverage::Cover;
use coverage::Coverage;
pub(super) use pen::Pen;
use polygons::Polygons;
use trim::{Piece, Trimmer};

use super::placement::{exact, pixels_around};
use crate::geometry::Point;
use crate::path::{FillRule, Path};
use crate::pixels::PixelRect;

/// Each tile costs a pass over the outline, and the first pixel painted in it pays for all the others.
const TILE: i32 = 1024;

pub(crate) struct Shape {
    /// In device pixels.
    path: Path,
    pen: Option<Pen>,
    bounds: PixelRect,
    tiles: RefCell<Vec<(PixelRect, Coverage)>>,
}

impl Shape {
    /// The part in `clip` of the inside of `path`, or of the line that `pen` draws along it, if there is any.
    pub(super) fn new(path: Path, pen: Option<Pen>, clip: PixelRect) -> Option<Self> {
        let reach = pen.as_ref().map_or(0.0, Pen::reach);
        let bounds = pixels_around(path.hull()?.inset(-reach, -reach)).intersection(clip);
        (!bounds.is_empty()).then(|| Self { path, pen, bounds, tiles: RefCell::default() })
    }

    pub(super) fn bounds(&self) -> PixelRect {
        self.bounds
    }

    /// Hands over the covered parts of `area`, which lies within the bounds.
    pub(super) fn visit(&self, area: PixelRect, mut visit: impl FnMut(PixelRect, Cover<'_>)) {
        let mut tiles = self.tiles.borrow_mut();
        let starts = |origin: i32, from: i32, to| (from - (from - origin) % TILE..to).step_by(TILE as usize);
        for top in starts(self.bounds.top, area.top, area.bottom) {
            for left in starts(self.bounds.left, area.left, area.right) {
                let tile = PixelRect::new(left, top, left + TILE, top + TILE).intersection(self.bounds);
                let index = tiles.iter().position(|(known, _)| *known == tile).unwrap_or_else(|| {
                    tiles.push((tile, self.cover(tile)));
                    tiles.len() - 1
                });
                let part = area.intersection(tile) + -tile.origin();
                tiles[index].1.visit(part, |span, cover| visit(span + tile.origin(), cover));
            }
        }
    }

    /// Drops the coverage of every tile that does not touch `near`.
    pub(super) fn keep_only(&self, near: PixelRect) {
        self.tiles.borrow_mut().retain(|(tile, _)| !tile.intersection(near).is_empty());
    }

    fn cover(&self, tile: PixelRect) -> Coverage {
        let (area, mut polygons) = (exact(tile), Polygons::default());
        let Some(pen) = &self.pen else {
            let trimmer = Trimmer::new(area, 0.0);
            for contour in self.path.contours() {
                polygons.push(trimmer.pull_near(contour.points[0]));
                trimmer.trim(contour, true, &mut |piece| {
                    let end: Point = match piece {
                        Piece::Seen(_, end) => end,
                        Piece::Unseen(points) => trimmer.pull_near(points[points.len() - 1]),
                    };
                    polygons.push(end);
                });
                polygons.close();
            }
            return Coverage::new(&polygons, self.path.fill_rule(), tile);
        };
        for contour in self.path.contours() {
            if envelope::suits(contour, pen) {
                envelope::outline(contour.points, pen.radius, area, &mut polygons);
            } else {
                stroker::outline(contour, pen, area, &mut polygons);
            }
        }
        Coverage::new(&polygons, FillRule::NonZero, tile)
    }
}

//! The pieces that show a picture: one for all of it, and in front of that sharp tiles for what is in sight.

use rondo_images::{ImageError, ImageLoader, ImagePart, ImagePriority, ImageRequest, ImageSource, ImageTask};

use super::piece::{Piece, Stretching};
use super::scene::{Scene, Tile};
use crate::color::Color;
use crate::geometry::PixelSize;
use crate::tree::View;

/// Reduced by more than this, a tile of an earlier level would look worse than the overview.
const MOST_REDUCTION: usize = 2;

#[derive(Default)]
pub(super) struct Mosaic {
    /// All of the picture, or for a start whatever the cache had of it.
    overview: Option<Piece>,
    /// From back to front. Those of earlier levels stay until the present one is complete.
    tiles: Vec<(Tile, Piece)>,
    /// The tiles of the pass that is under way.
    loads: Vec<(Tile, ImageTask)>,
    /// A level that could not be decoded, and is not asked for again.
    failed: Option<PixelSize>,
    lacking: Vec<Tile>,
}

impl Mosaic {
    pub(super) fn overview(&self) -> Option<&ImagePart> {
        self.overview.as_ref().map(Piece::part)
    }

    /// Forgets all else, since that may be of an older file.
    pub(super) fn start_with(&mut self, sheet: &View, overview: ImagePart) {
        let piece = Piece::new(overview);
        sheet.add_subview(&piece.view);
        *self = Self { overview: Some(piece), ..Self::default() };
    }

    /// Whether it had every tile that showed when it was last [arranged](Self::arrange).
    pub(super) fn is_complete(&self) -> bool {
        self.lacking.is_empty()
    }

    pub(super) fn receive(&mut self, sheet: &View, tile: Tile, result: Result<ImagePart, ImageError>) {
        self.loads.retain(|(other, _)| *other != tile);
        match result {
            Ok(part) => {
                let piece = Piece::new(part);
                sheet.add_subview(&piece.view);
                self.tiles.push((tile, piece));
            }
            Err(_) => (self.failed, self.loads) = (Some(tile.level), Vec::new()),
        }
    }

    /// Takes what the cache has of the tiles that have come into sight.
    pub(super) fn take_cached(&mut self, sheet: &View, scene: Scene, loader: &ImageLoader, source: &ImageSource) {
        for tile in self.missing(scene) {
            if !self.lacking.contains(&tile)
                && let Some(part) = loader.cached_part(&request(source, tile))
            {
                self.receive(sheet, tile, Ok(part));
            }
        }
    }

    /// Drops the tiles and loads that are no longer of use, and puts the rest in their places.
    pub(super) fn arrange(&mut self, sheet: &View, scene: Scene, stretching: Stretching, matte: Color) {
        let level = scene.level();
        self.lacking = self.missing(scene);
        self.loads.retain(|(tile, _)| self.lacking.contains(tile));
        // One earlier level is enough: the one that came last.
        let earlier = self.tiles.iter().map(|(tile, _)| tile.level).rfind(|&other| other != level).filter(|other| {
            let is_sharper = self.overview().is_none_or(|overview| other.area() > overview.scaled_size.area());
            !self.is_complete() && is_sharper && other.area() <= MOST_REDUCTION.pow(2) * level.area()
        });
        self.tiles.retain(|&(tile, _)| (tile.level == level || Some(tile.level) == earlier) && scene.shows(tile));
        if !self.tiles.is_sorted_by_key(|(tile, _)| tile.level == level) {
            self.tiles.sort_by_key(|(tile, _)| tile.level == level);
            self.tiles.iter().for_each(|(_, piece)| sheet.add_subview(&piece.view));
        }
        self.overview.iter().for_each(|piece| piece.place(scene, piece.part().region, Stretching::Quick, matte));
        for (tile, piece) in &self.tiles {
            piece.place(scene, tile.square, if tile.level == level { stretching } else { Stretching::Quick }, matte);
        }
    }

    /// Starts a pass for the tiles that it lacks. While one is under way they wait, and so share the next.
    pub(super) fn load(
        &mut self,
        (loader, source, priority): (&ImageLoader, &ImageSource, ImagePriority),
        on_tile: impl Fn(Tile, Result<ImagePart, ImageError>) + 'static,
    ) {
        if self.loads.is_empty() && self.lacking.first().is_some_and(|tile| Some(tile.level) != self.failed) {
            let (requests, tiles) = (self.lacking.iter().map(|&tile| request(source, tile)), self.lacking.clone());
            let tasks = loader.load_parts(requests, priority, move |index, result| on_tile(tiles[index], result));
            self.loads = self.lacking.iter().copied().zip(tasks).collect();
        }
    }

    fn missing(&self, scene: Scene) -> Vec<Tile> {
        if self
            .overview()
            .is_some_and(|overview| overview.region == scene.level().into() && overview.scaled_size == scene.level())
        {
            return Vec::new();
        }
        let mut tiles = scene.tiles();
        tiles.retain(|tile| self.tiles.iter().all(|(other, _)| other != tile));
        tiles
    }
}

fn request(source: &ImageSource, tile: Tile) -> ImageRequest {
    ImageRequest::for_region(source, tile.level, tile.region())
}

//! The views that show a picture: one for the overview, and in front of it sharp tiles for the visible part.
//!
//! A *level* is a size to which the whole picture is scaled before it is cut into tiles.

use rondo_images::{ImageError, ImageLoader, ImagePart, ImagePriority, ImageRequest, ImageSource, ImageTask};

use super::bitmap_view::{BitmapView, Stretching};
use super::placement::{Placement, Tile};
use crate::color::Color;
use crate::geometry::PixelSize;
use crate::tree::View;

/// Reduced by more than this, a tile of an earlier level would appearance worse than the overview.
const MOST_REDUCTION: usize = 2;

#[derive(Default)]
pub(super) struct TileSet {
    /// All of the picture, or for a start whatever the cache had of it.
    overview: Option<BitmapView>,
    /// From back to front. Those of earlier levels stay until the present one is complete.
    tiles: Vec<(Tile, BitmapView)>,
    /// The tiles that are being decoded together.
    loads: Vec<(Tile, ImageTask)>,
    /// A level that could not be decoded, and is not asked for again.
    failed: Option<PixelSize>,
    missing_tiles: Vec<Tile>,
}

impl TileSet {
    pub(super) fn overview(&self) -> Option<&ImagePart> {
        self.overview.as_ref().map(BitmapView::part)
    }

    /// Shows `overview` and drops all tiles, since they may be of an older version of the file.
    pub(super) fn start_with(&mut self, container: &View, overview: ImagePart) {
        let tile_view = BitmapView::new(overview);
        container.add_subview(&tile_view.view);
        *self = Self { overview: Some(tile_view), ..Self::default() };
    }

    /// Whether it had every tile that showed when it was last [arranged](Self::arrange).
    pub(super) fn is_complete(&self) -> bool {
        self.missing_tiles.is_empty()
    }

    pub(super) fn receive(&mut self, container: &View, tile: Tile, result: Result<ImagePart, ImageError>) {
        self.loads.retain(|(other, _)| *other != tile);
        match result {
            Ok(part) => {
                let tile_view = BitmapView::new(part);
                container.add_subview(&tile_view.view);
                self.tiles.push((tile, tile_view));
            }
            Err(_) => (self.failed, self.loads) = (Some(tile.level), Vec::new()),
        }
    }

    /// Takes what the cache has of the tiles that have come into sight.
    pub(super) fn take_cached(
        &mut self,
        container: &View,
        placement: Placement,
        loader: &ImageLoader,
        source: &ImageSource,
    ) {
        for tile in self.missing(placement) {
            if !self.missing_tiles.contains(&tile)
                && let Some(part) = loader.cached_part(&request(source, tile))
            {
                self.receive(container, tile, Ok(part));
            }
        }
    }

    /// Drops the tiles and loads that are no longer of use, and puts the rest in their places.
    pub(super) fn arrange(&mut self, container: &View, placement: Placement, stretching: Stretching, matte: Color) {
        let level = placement.level();
        self.missing_tiles = self.missing(placement);
        self.loads.retain(|(tile, _)| self.missing_tiles.contains(tile));
        // One earlier level is enough: the one that came last.
        let earlier = self.tiles.iter().map(|(tile, _)| tile.level).rfind(|&other| other != level).filter(|other| {
            let is_sharper = self.overview().is_none_or(|overview| other.area() > overview.scaled_size.area());
            !self.is_complete() && is_sharper && other.area() <= MOST_REDUCTION.pow(2) * level.area()
        });
        self.tiles.retain(|&(tile, _)| (tile.level == level || Some(tile.level) == earlier) && placement.shows(tile));
        if !self.tiles.is_sorted_by_key(|(tile, _)| tile.level == level) {
            self.tiles.sort_by_key(|(tile, _)| tile.level == level);
            self.tiles.iter().for_each(|(_, tile_view)| container.add_subview(&tile_view.view));
        }
        self.overview
            .iter()
            .for_each(|tile_view| tile_view.place(placement, tile_view.part().region, Stretching::Quick, matte));
        for (tile, tile_view) in &self.tiles {
            tile_view.place(
                placement,
                tile.square,
                if tile.level == level { stretching } else { Stretching::Quick },
                matte,
            );
        }
    }

    /// Starts one decode for all the missing tiles. Tiles that come into view while it runs wait, and share the next
    /// one.
    pub(super) fn load(
        &mut self,
        (loader, source, priority): (&ImageLoader, &ImageSource, ImagePriority),
        on_tile: impl Fn(Tile, Result<ImagePart, ImageError>) + 'static,
    ) {
        if self.loads.is_empty() && self.missing_tiles.first().is_some_and(|tile| Some(tile.level) != self.failed) {
            let (requests, tiles) =
                (self.missing_tiles.iter().map(|&tile| request(source, tile)), self.missing_tiles.clone());
            let tasks = loader.load_parts(requests, priority, move |index, result| on_tile(tiles[index], result));
            self.loads = self.missing_tiles.iter().copied().zip(tasks).collect();
        }
    }

    fn missing(&self, placement: Placement) -> Vec<Tile> {
        if self.overview().is_some_and(|overview| {
            overview.region == placement.level().into() && overview.scaled_size == placement.level()
        }) {
            return Vec::new();
        }
        let mut tiles = placement.tiles();
        tiles.retain(|tile| self.tiles.iter().all(|(other, _)| other != tile));
        tiles
    }
}

fn request(source: &ImageSource, tile: Tile) -> ImageRequest {
    ImageRequest::for_region(source, tile.level, tile.region())
}

//! Square tiles of photos, each with a tag whose colour tells its number.

use std::io;
use std::path::Path;

use rondo_ui::{Color, GridView, ImageView, Rect, View};

const LEAST_TILE: f64 = 200.0;
const GAP: f64 = 4.0;
const FIRST_TAG: u32 = 0xC0_0000;

rondo_ui::cell! {
    struct Tile {
        view: View,
        image: ImageView,
        tag: View,
    }
}

impl Tile {
    fn new() -> Self {
        let tile = Self { view: View::new(), image: ImageView::new(), tag: View::new() };
        tile.view.place(&tile.image, |cell| Rect { width: cell.height, ..cell });
        tile.view.place(&tile.tag, |_| Rect::new(0.0, 0.0, 8.0, 8.0));
        tile
    }
}

pub(crate) fn new(folder: &Path) -> io::Result<View> {
    let mut files = fs_err::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.sort();
    let grid = GridView::new(Tile::new);
    grid.set_cell_size(LEAST_TILE, GAP, f64::floor);
    grid.set_rows(files.len(), move |tile, index| {
        tile.image.load(&files[index]);
        tile.tag.set_background(Color::hex(FIRST_TAG + index as u32));
    });
    // A grid leaves half a gap above its first line and below its last.
    let page = View::new();
    page.place(grid, |bounds| bounds.inset(0.0, GAP / 2.0));
    Ok(page)
}

//! One collection of tiles in sections, shown in each layout in turn. The masonry is the example's own.

mod masonry;

use rondo_ui::{App, Axis, CollectionView, Color, GridLayout, JustifiedLayout, Label, ListLayout, SegmentedControl};
use rondo_ui::{SelectionMode, Size, TextAlignment, TextStyle, View};

use crate::masonry::Masonry;

const ALBUMS: usize = 200;
const TILES_IN_ALBUM: usize = 50;
const SHAPES: [f64; 7] = [1.5, 0.75, 1.0, 1.78, 0.67, 1.33, 1.5];
const TINTS: [u32; 5] = [0x3A_6E_A5, 0x2F_7D_6B, 0xA8_5A_3C, 0x6F_57_A0, 0x8A_6D_25];

fn scatter(row: usize) -> usize {
    fastrand::Rng::with_seed(row as u64).usize(..)
}

fn aspect_ratio(row: usize) -> f64 {
    SHAPES[scatter(row) % SHAPES.len()]
}

fn make_tile() -> Label {
    let tile = Label::styled("", TextStyle::new().size(20.0).color(Color::rgb(255, 255, 255)));
    tile.set_alignment(TextAlignment::Center);
    tile
}

fn fill_tile(tile: &Label, row: usize) {
    let [_, red, green, blue] = TINTS[scatter(row) % TINTS.len()].to_be_bytes();
    tile.set_background(Color::rgb(red, green, blue));
    tile.set_text((row + 1).to_string());
}

fn make_header() -> (View, Label) {
    let (header, title) = (View::new(), Label::default());
    header.place(&title, |bounds| bounds.inset(8.0, 0.0));
    (header, title)
}

fn show_layout(tiles: &CollectionView<Label>, index: usize) {
    let is_strip = index == 3;
    match index {
        0 => tiles.set_layout(Masonry { min_width: 170.0, aspect_ratio }),
        1 => tiles.set_layout(JustifiedLayout::new(140.0, 8.0, aspect_ratio)),
        2 => tiles.set_layout(GridLayout::default()),
        _ => tiles.set_layout(ListLayout::varied(|row| 240.0 * aspect_ratio(row))),
    }
    tiles.set_axis(if is_strip { Axis::Horizontal } else { Axis::Vertical });
    let length = if is_strip { 96.0 } else { 32.0 };
    tiles.set_section_headers(length, make_header, |header, album| header.1.set_text(format!("Album {}", album + 1)));
}

fn main() -> Result<(), rondo_ui::Error> {
    let app = App::new()?;
    let tiles = CollectionView::new(GridLayout::default(), make_tile);
    tiles.set_rows(ALBUMS * TILES_IN_ALBUM, fill_tile);
    tiles.set_section_sizes(&[TILES_IN_ALBUM; ALBUMS]);
    tiles.set_selection_mode(SelectionMode::Multiple);
    show_layout(&tiles, 0);

    let (page, layouts) = (View::new(), SegmentedControl::new(["Masonry", "Justified", "Grid", "Strip"]));
    page.place(&layouts, |bounds| bounds.split_top(52.0).0.centered(Size::new(400.0, 32.0)));
    page.place(&tiles, |bounds| bounds.split_top(52.0).1);
    layouts.set_selected_index(Some(0));
    layouts.on_change(move |index| show_layout(&tiles, index));
    app.open_window("Layouts", Size::new(960.0, 680.0))?.set_content(page);
    app.run()
}

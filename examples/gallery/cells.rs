//! One photo, as a row of the list or a tile of the grid.

use rondo_ui::{Color, ImageView, Label, Rect, TextStyle, View};

use crate::photos::Photo;

pub(crate) const ROW_HEIGHT: f64 = 96.0;
const TILE_PADDING: f64 = 8.0;
const CAPTION_HEIGHT: f64 = 46.0;

rondo_ui::cell! {
    pub(crate) struct PhotoCell {
        view: View,
        image: ImageView,
        name: Label,
        detail: Label,
    }
}

impl PhotoCell {
    pub(crate) fn row() -> Self {
        let cell = Self::new(15.0);
        cell.view.place(&cell.image, |_| Rect::new(24.0, 8.0, 120.0, 80.0));
        cell.view.place(&cell.name, |row| Rect::new(162.0, 26.0, row.width - 186.0, 22.0));
        cell.view.place(&cell.detail, |row| Rect::new(162.0, 49.0, row.width - 186.0, 20.0));
        let separator = View::new();
        separator.set_background(Color::SEPARATOR.with_alpha(0.6));
        cell.view.place(separator, |row| Rect::new(162.0, row.height - 1.0, row.width - 186.0, 1.0));
        cell
    }

    pub(crate) fn tile() -> Self {
        let cell = Self::new(13.0);
        let parts = |tile: Rect| {
            tile.inset(TILE_PADDING, TILE_PADDING).split_top(tile.height - 2.0 * TILE_PADDING - CAPTION_HEIGHT)
        };
        cell.view.place(&cell.image, move |tile| parts(tile).0);
        cell.view.place(&cell.name, move |tile| parts(tile).1.inset(2.0, 0.0).split_top(8.0).1.split_top(20.0).0);
        cell.view.place(&cell.detail, move |tile| parts(tile).1.inset(2.0, 0.0).split_top(28.0).1);
        cell
    }

    pub(crate) fn tile_height(width: f64) -> f64 {
        ((width - 2.0 * TILE_PADDING) * 2.0 / 3.0).round() + 2.0 * TILE_PADDING + CAPTION_HEIGHT
    }

    fn new(font_size: f64) -> Self {
        let image = ImageView::new();
        image.set_corner_radius(8.0);
        let name = Label::styled("", TextStyle::new().size(font_size).weight(600));
        let detail = Label::styled("", TextStyle::new().size(font_size - 1.5).color(Color::SECONDARY_LABEL));
        Self { view: View::new(), image, name, detail }
    }

    pub(crate) fn show(&self, photo: &Photo) {
        self.image.load(photo.source());
        self.name.set_text(&photo.name);
        self.detail.set_text(photo.detail());
    }
}

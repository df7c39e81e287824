//! The photos in justified rows, under a heading for each month.

use std::ops::RangeInclusive;
use std::rc::Rc;

use rondo_ui::{CollectionView, Color, ImageView, JustifiedLayout, Label, Stack, bind};

use super::album::Album;
use super::style::{CAPTION, HEADING};
use super::wording;

pub(crate) const THUMBNAIL_HEIGHTS: RangeInclusive<f64> = 70.0..=360.0;
const SPACING: f64 = 4.0;
const MARGIN: f64 = 8.0;
const HEADING_HEIGHT: f64 = 44.0;

pub(crate) fn new(album: &Rc<Album>, thumbnail_height: f64) -> CollectionView<ImageView> {
    let grid = CollectionView::new(layout(album, thumbnail_height), thumbnail);
    grid.set_rows(0, bind(album, fill_thumbnail));
    grid.set_section_headers(HEADING_HEIGHT, heading, bind(album, fill_heading));
    grid.set_section_sizes(&[]);
    grid.set_side_margins(MARGIN);
    grid
}

pub(crate) fn layout(album: &Rc<Album>, thumbnail_height: f64) -> JustifiedLayout {
    JustifiedLayout::new(thumbnail_height, SPACING, bind!(album, |album, row| album.photo(row).aspect_ratio()))
}

pub(crate) fn thumbnail() -> ImageView {
    let image = ImageView::new();
    image.set_corner_radius(4.0);
    // It shows through a picture that is transparent.
    image.set_background(Color::SECONDARY_BACKGROUND);
    image.set_animates(false);
    image
}

pub(crate) fn fill_thumbnail(album: &Album, image: &ImageView, row: usize) {
    let photo = album.photo(row);
    image.load(photo.source());
    image.set_accessibility_label(&photo.name);
}

fn heading() -> (Stack, Label, Label) {
    let (month, count) = (Label::styled("", HEADING), Label::styled("", CAPTION));
    let row = Stack::row().padding((MARGIN + SPACING, 0.0)).gap(10.0).with(&month).with(&count);
    row.set_background(Color::BACKGROUND);
    (row, month, count)
}

fn fill_heading(album: &Album, (_, month, count): &(Stack, Label, Label), section: usize) {
    let section = &album.rows().sections[section];
    month.set_text(wording::month(section.month));
    count.set_text(wording::pictures(section.count));
}

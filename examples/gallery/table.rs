//! The photos in a table.

use std::rc::Rc;

use rondo_ui::{
    Color, Column, ImageView, Label, SizeLimits, Sizing, Stack, TableView, TextAlignment, TextStyle, Truncation, bind,
};

use super::album::Album;
use super::grid;
use super::photo::Photo;
use super::rows::Field;
use super::wording::{self, UNKNOWN};

type NameCell = (Stack, ImageView, Label);

pub(crate) fn new(album: &Rc<Album>) -> TableView {
    let text_column = |field: Field, text_of: fn(&Photo) -> Option<String>| {
        let text = bind!(album, |album, row| text_of(&album.photo(row)).unwrap_or_else(|| UNKNOWN.to_owned()));
        Column::text(field.title(), text)
            .text_style(TextStyle::new().color(Color::SECONDARY_LABEL))
            .sortable_from(field.first_direction())
    };
    let name = Column::new(Field::Name.title(), name_cell, bind(album, fill_name)).sortable().always_shown();
    let date = text_column(Field::Date, |photo| photo.date().map(wording::date));
    let size = text_column(Field::Size, |photo| photo.file_size.map(wording::file_size));
    let dimensions = text_column(Field::Dimensions, |photo| Some(wording::dimensions(photo.header()?.size)));
    let kind = text_column(Field::Kind, |photo| Some(photo.header()?.kind.into()));

    let table = TableView::new();
    table.add_column(name.width(180.0).flexible(1.0));
    table.add_column(date.width(164.0));
    table.add_column(size.width(88.0).alignment(TextAlignment::End));
    table.add_column(dimensions.width(124.0).alignment(TextAlignment::End));
    table.add_column(kind.width(104.0));
    table.set_row_height(38.0);
    table.set_row_count(0);
    table
}

fn name_cell() -> NameCell {
    let (image, name) = (grid::thumbnail(), Label::default());
    name.set_truncation(Truncation::Middle);
    let row = Stack::row().gap(10.0).with_limited(&image, Sizing::Fixed(40.0), SizeLimits::height(30.0..=30.0));
    (row.with(&name), image, name)
}

fn fill_name(album: &Album, (_, image, name): &NameCell, row: usize) {
    let photo = album.photo(row);
    image.load(photo.source());
    name.set_text(&photo.name);
}

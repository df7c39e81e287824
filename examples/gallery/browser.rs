//! The grid and the table, of which one shows at a time. They share their order and their selection.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use rondo_ui::{
    Animation, AnyCollectionView, CollectionView, ImageState, ImageView, RowAlignment, Selection, SelectionMode,
    TableView, View, bind,
};

use super::album::Album;
use super::{grid, table};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Presentation {
    #[default]
    Grid,
    Table,
}

pub(crate) struct Browser {
    pub(crate) view: View,
    pub(crate) grid: CollectionView<ImageView>,
    pub(crate) table: TableView,
    album: Rc<Album>,
    presentation: Cell<Presentation>,
}

impl Browser {
    pub(crate) fn new(album: &Rc<Album>, thumbnail_height: f64) -> Self {
        let (grid, table) = (grid::new(album, thumbnail_height), table::new(album));
        let this = Self { view: View::new(), grid, table, album: album.clone(), presentation: Cell::default() };
        for list in this.both() {
            list.set_accessibility_label("Pictures");
            list.set_selection_mode(SelectionMode::Multiple);
            list.set_row_keys(bind(album, Album::key));
            list.set_row_text(bind!(album, |album, row| album.photo(row).name.clone()));
        }
        this.view.place(&this.grid, |bounds| bounds);
        this.view.place(&this.table, |bounds| bounds);
        this.table.set_hidden(true);
        this
    }

    pub(crate) fn both(&self) -> [&AnyCollectionView; 2] {
        [&self.grid, &self.table]
    }

    pub(crate) fn shown(&self) -> &AnyCollectionView {
        match self.presentation() {
            Presentation::Grid => &self.grid,
            Presentation::Table => &self.table,
        }
    }

    pub(crate) fn presentation(&self) -> Presentation {
        self.presentation.get()
    }

    /// Switches between the grid and the table, keeping the selection and the place.
    pub(crate) fn set_presentation(&self, presentation: Presentation) {
        let (selection, visible, top_row) = (self.selection(), self.visible_rows(), self.shown().top_row());
        if self.presentation.replace(presentation) == presentation {
            return;
        }
        self.grid.set_hidden(presentation != Presentation::Grid);
        self.table.set_hidden(presentation != Presentation::Table);
        match selection.rows().find(|row| visible.contains(row)) {
            Some(row) => self.scroll_to(row, RowAlignment::Center),
            None => self.scroll_to(top_row.unwrap_or(0), RowAlignment::Top),
        }
        self.select(selection);
    }

    pub(crate) fn set_thumbnail_height(&self, height: f64) {
        self.grid.set_layout(grid::layout(&self.album, height));
    }

    /// Shows the album's new rows. Whoever has scrolled or selected stays with the same photo, and anyone else at the top.
    pub(crate) fn reload(&self) {
        let sizes: Vec<_> = self.album.rows().sections.iter().map(|section| section.count).collect();
        self.both().iter().for_each(|list| list.reload_all(self.album.row_count()));
        self.grid.set_section_sizes(&sizes);
        self.shown().set_sticks_to_top(self.selection().is_empty());
    }

    pub(crate) fn show_headers(&self, rows: Range<usize>) {
        self.grid
            .invalidate_row_sizes(rows.clone())
            .and(self.table.reload_rows(rows))
            .expect("they are the album's rows");
    }

    pub(crate) fn selection(&self) -> Selection {
        self.shown().selection()
    }

    pub(crate) fn select(&self, rows: impl Into<Selection>) {
        self.shown().set_selection(rows).expect("they are the album's rows");
    }

    /// Does nothing if there is no such row.
    pub(crate) fn scroll_to(&self, row: usize, alignment: RowAlignment) {
        self.shown().scroll_to_row(row, alignment, Animation::Immediate).ok();
    }

    pub(crate) fn visible_rows(&self) -> Range<usize> {
        self.shown().visible_rows()
    }

    pub(crate) fn focus(&self) {
        self.shown().focus();
    }

    /// Whether there are rows in sight, and none of the grid's is waiting for its picture.
    pub(crate) fn has_full_screen(&self) -> bool {
        let is_loaded = |image: &ImageView| matches!(image.state(), ImageState::Ready(_) | ImageState::Failed(_));
        let shows =
            |row| self.presentation() == Presentation::Table || self.grid.with_cell(row, is_loaded) == Some(true);
        !self.visible_rows().is_empty() && self.visible_rows().all(shows)
    }
}

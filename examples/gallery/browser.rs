//! The grid and the table, of which one shows at a time. They share their order and their selection.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use rondo_ui::{
    Animation, CollectionView, ImageState, ImageView, Menu, RowAlignment, Selection, SelectionMode, TableView, View,
    bind,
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

/// Runs the same code for the list that shows, or for both. It is a macro because their cells differ in type.
macro_rules! with_list {
    (shown by $browser:expr, |$list:ident| $body:expr) => {
        match ($browser.presentation.get(), &$browser.grid, &$browser.table) {
            (Presentation::Grid, $list, _) => $body,
            (Presentation::Table, _, $list) => $body,
        }
    };
    (each of $browser:expr, |$list:ident| $body:expr) => {{
        let $list = &$browser.grid;
        $body;
        let $list = &$browser.table;
        $body;
    }};
}

impl Browser {
    pub(crate) fn new(album: &Rc<Album>, thumbnail_height: f64) -> Self {
        let (grid, table) = (grid::new(album, thumbnail_height), table::new(album));
        let this = Self { view: View::new(), grid, table, album: album.clone(), presentation: Cell::default() };
        with_list!(each of this, |list| {
            list.set_accessibility_label("Pictures");
            list.set_selection_mode(SelectionMode::Multiple);
            list.set_row_keys(bind(album, Album::key));
            list.set_row_text(bind!(album, |album, row| album.photo(row).name.clone()));
        });
        this.view.place(&this.grid, |bounds| bounds);
        this.view.place(&this.table, |bounds| bounds);
        this.table.set_hidden(true);
        this
    }

    pub(crate) fn on_activate(&self, handler: impl Fn(usize) + Clone + 'static) {
        with_list!(each of self, |list| list.on_activate(handler.clone()));
    }

    pub(crate) fn on_selection_change(&self, handler: impl Fn(Selection) + Clone + 'static) {
        with_list!(each of self, |list| list.on_selection_change(handler.clone()));
    }

    pub(crate) fn set_row_menu(&self, menu: &Menu) {
        with_list!(each of self, |list| {
            let menu = menu.clone();
            list.on_row_menu(move |_| menu.clone());
        });
    }

    pub(crate) fn presentation(&self) -> Presentation {
        self.presentation.get()
    }

    /// Switches between the grid and the table, keeping the selection and the place.
    pub(crate) fn set_presentation(&self, presentation: Presentation) {
        let (selection, visible) = (self.selection(), self.visible_rows());
        let top_row = match self.presentation() {
            Presentation::Grid => grid::top_row(&self.grid).unwrap_or(0),
            Presentation::Table => visible.start,
        };
        if self.presentation.replace(presentation) == presentation {
            return;
        }
        self.grid.set_hidden(presentation != Presentation::Grid);
        self.table.set_hidden(presentation != Presentation::Table);
        match selection.rows().find(|row| visible.contains(row)) {
            Some(row) => self.scroll_to(row, RowAlignment::Center),
            None => self.scroll_to(top_row, RowAlignment::Top),
        }
        self.select(selection);
    }

    pub(crate) fn set_thumbnail_height(&self, height: f64) {
        self.grid.set_layout(grid::layout(&self.album, height));
    }

    /// Shows the album's new rows. Whoever has scrolled or selected stays with the same photo, and anyone else at the top.
    pub(crate) fn reload(&self) {
        let sizes: Vec<_> = self.album.rows().sections.iter().map(|section| section.count).collect();
        with_list!(each of self, |list| list.reload_all(self.album.row_count()));
        self.grid.set_section_sizes(&sizes);
        with_list!(shown by self, |list| list.set_sticks_to_top(list.selection().is_empty()));
    }

    pub(crate) fn show_headers(&self, rows: Range<usize>) {
        self.grid
            .invalidate_row_sizes(rows.clone())
            .and(self.table.reload_rows(rows))
            .expect("they are the album's rows");
    }

    pub(crate) fn selection(&self) -> Selection {
        with_list!(shown by self, |list| list.selection())
    }

    pub(crate) fn select(&self, rows: impl Into<Selection>) {
        with_list!(shown by self, |list| list.set_selection(rows).expect("they are the album's rows"));
    }

    /// Does nothing if there is no such row.
    pub(crate) fn scroll_to(&self, row: usize, alignment: RowAlignment) {
        with_list!(shown by self, |list| list.scroll_to_row(row, alignment, Animation::Immediate).ok());
    }

    pub(crate) fn visible_rows(&self) -> Range<usize> {
        with_list!(shown by self, |list| list.visible_rows())
    }

    pub(crate) fn focus(&self) {
        with_list!(shown by self, |list| list.focus());
    }

    /// Whether there are rows in sight, and none of the grid's is waiting for its picture.
    pub(crate) fn has_full_screen(&self) -> bool {
        let is_loaded = |image: &ImageView| matches!(image.state(), ImageState::Ready(_) | ImageState::Failed(_));
        let shows =
            |row| self.presentation() == Presentation::Table || self.grid.with_cell(row, is_loaded) == Some(true);
        !self.visible_rows().is_empty() && self.visible_rows().all(shows)
    }
}

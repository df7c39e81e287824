//! The window's content, and the state behind it.

use std::cell::Cell;
use std::rc::{Rc, Weak};

use rondo_ui::{
    Animation, CollectionView, Color, GridView, Label, ListView, Rect, RowAlignment, SelectionMode, TextAlignment,
    TextStyle, View, Window, bind,
};

use crate::cells::{PhotoCell, ROW_HEIGHT};
use crate::header::{self, Header};
use crate::photos::{Album, Photo};
use crate::switch::{Arrangement, switch};
use crate::viewer::{Request, Viewer};

pub(crate) struct Gallery {
    window: Window,
    photos: Vec<Photo>,
    header: Header,
    list: ListView<PhotoCell>,
    grid: GridView<PhotoCell>,
    arrangement: Cell<Arrangement>,
    viewer: Viewer,
}

impl Gallery {
    pub(crate) fn open(window: &Window, Album { title, photos }: Album) -> Rc<Self> {
        let count = photos.len();
        let subtitle = format!("{count} picture{}", if count == 1 { "" } else { "s" });
        let this = Rc::new_cyclic(|this: &Weak<Self>| Self {
            window: window.clone(),
            photos,
            header: Header::new(&title, &subtitle, &switch(bind(this, Self::arrange))),
            list: ListView::new(PhotoCell::row),
            grid: GridView::new(PhotoCell::tile),
            arrangement: Cell::default(),
            viewer: Viewer::new(bind(this, Self::steer_viewer)),
        });
        this.list.set_row_height(ROW_HEIGHT);
        this.grid.set_cell_size(220.0, 12.0, PhotoCell::tile_height);
        this.grid.set_hidden(true);

        let (page, below_header) = (View::new(), |bounds: Rect| bounds.split_top(header::HEIGHT).1);
        page.place(&this.header.view, |bounds| bounds.split_top(header::HEIGHT).0);
        for rows in [&*this.list, &*this.grid] {
            rows.set_rows(count, bind(&this, Self::fill));
            rows.set_selection_mode(SelectionMode::Single);
            rows.on_activate(bind(&this, Self::view_large));
            page.place(rows, below_header);
        }
        if count == 0 {
            let notice =
                Label::styled("This folder has no pictures", TextStyle::new().size(17.0).color(Color::SECONDARY_LABEL));
            notice.set_alignment(TextAlignment::Center);
            page.place(notice, below_header);
        }
        window.set_title(&format!("{title} – Gallery"));
        window.set_content(page);
        this
    }

    fn rows(&self) -> &CollectionView<PhotoCell> {
        match self.arrangement.get() {
            Arrangement::List => &self.list,
            Arrangement::Grid => &self.grid,
        }
    }

    fn fill(&self, cell: &PhotoCell, index: usize) {
        cell.show(&self.photos[index]);
    }

    /// Switches between the list and the grid, keeping the selection and the place.
    fn arrange(&self, arrangement: Arrangement) {
        let old = self.rows();
        self.arrangement.set(arrangement);
        let new = self.rows();
        old.set_hidden(true);
        new.set_hidden(false);
        // Both fail only when there are no rows.
        new.set_selection(old.selection()).ok();
        new.scroll_to_row(old.visible_rows().start, RowAlignment::Top, Animation::Immediate).ok();
    }

    fn view_large(&self, index: usize) {
        self.viewer.show(&self.photos[index], self.rows().with_cell(index, PhotoCell::thumbnail).flatten());
        self.window.add_overlay(&self.viewer.view);
        self.viewer.view.focus();
    }

    fn steer_viewer(&self, request: Request) {
        let (rows, shown) = (self.rows(), self.rows().selection().first().unwrap_or(0));
        let index = match request {
            Request::Close => return self.viewer.view.remove_from_superview(),
            Request::Previous => shown.saturating_sub(1),
            Request::Next => shown + 1,
        };
        // Past the last picture there is no row to select.
        if rows.set_selection(index..index + 1).is_ok() {
            rows.scroll_to_row(index, RowAlignment::Nearest, Animation::Immediate).ok();
            self.view_large(index);
        }
    }
}

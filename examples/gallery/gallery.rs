//! The window's content, and the state behind it.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use rondo_ui::{
    Animation, App, CollectionView, Color, Command, Error, GridView, Key, Label, ListView, Rect, RowAlignment,
    SegmentedControl, SelectionMode, Shortcut, Size, TextAlignment, TextField, TextStyle, View, Window, bind,
};

use crate::cells::{PhotoCell, ROW_HEIGHT};
use crate::header::{self, Header};
use crate::photos::{Album, Photo};
use crate::viewer::{Request, Viewer};

const SIZE: Size = Size::new(1040.0, 720.0);
const MIN_SIZE: Size = Size::new(820.0, 320.0);

#[derive(Clone, Copy, Default, PartialEq)]
enum Arrangement {
    #[default]
    List,
    Grid,
}

/// In the order of the header's segments.
const ARRANGEMENTS: [(Arrangement, &str); 2] = [(Arrangement::List, "List"), (Arrangement::Grid, "Grid")];

pub(crate) struct Gallery {
    pub(crate) window: Window,
    photos: Vec<Photo>,
    /// For each row, the index of its photo, which is also its key.
    matches: RefCell<Vec<usize>>,
    header: Header,
    filter: TextField,
    list: ListView<PhotoCell>,
    grid: GridView<PhotoCell>,
    arrangement: Cell<Arrangement>,
    notice: Label,
    viewer: Viewer,
}

impl Gallery {
    pub(crate) fn open(app: &App, Album { title, photos }: Album) -> Result<Rc<Self>, Error> {
        let window = app.open_window(&format!("{title} – Gallery"), SIZE)?;
        window.set_size_limits(Some(MIN_SIZE), None)?;
        let (filter, switch) = (TextField::new(), SegmentedControl::new(ARRANGEMENTS.map(|(_, title)| title)));
        switch.set_accessibility_label("Arrangement");
        let this = Rc::new_cyclic(|this: &Weak<Self>| Self {
            window,
            photos,
            matches: RefCell::default(),
            header: Header::new(&title, &filter, &switch),
            filter,
            list: ListView::new(PhotoCell::row),
            grid: GridView::new(PhotoCell::tile),
            arrangement: Cell::default(),
            notice: Label::styled("", TextStyle::new().size(17.0).color(Color::SECONDARY_LABEL)),
            viewer: Viewer::new(bind(this, Self::steer_viewer)),
        });
        switch.on_change(bind!(&this, |this, index| this.arrange(ARRANGEMENTS[index].0)));
        this.build_content();
        this.add_shortcuts(app.clone());
        this.apply_filter(String::new());
        Ok(this)
    }

    fn build_content(self: &Rc<Self>) {
        self.filter.set_placeholder("Filter by name");
        self.filter.on_change(bind(self, Self::apply_filter));
        self.filter.on_submit(bind!(self, |this, _| this.rows().focus()));
        self.list.set_row_height(ROW_HEIGHT);
        self.grid.set_cell_size(220.0, 12.0, PhotoCell::tile_height);
        self.grid.set_hidden(true);
        self.notice.set_alignment(TextAlignment::Center);

        let (page, below_header) = (View::new(), |bounds: Rect| bounds.split_top(header::HEIGHT).1);
        page.place(&self.header.view, |bounds| bounds.split_top(header::HEIGHT).0);
        for rows in [&*self.list, &*self.grid] {
            rows.set_rows(0, bind(self, Self::fill));
            rows.set_row_keys(bind(self, Self::key));
            rows.set_selection_mode(SelectionMode::Single);
            rows.on_activate(bind(self, Self::view_large));
            page.place(rows, below_header);
        }
        page.place(&self.notice, below_header);
        self.window.set_content(page);
    }

    fn add_shortcuts(self: &Rc<Self>, app: App) {
        let quit = Command::new("Quit", move || app.quit()).shortcut(Shortcut::command('q'));
        self.window.add_command(&quit);
        // The window's shortcuts rest under the viewer.
        self.viewer.view.add_command(quit);
        self.window.on_shortcut(Shortcut::command('f'), bind(self, Self::start_filtering));
        let toggle = bind!(&self.window, |window| window.set_shows_diagnostics(!window.shows_diagnostics()));
        self.window.on_shortcut(Key::Function(12), toggle);
        self.window.on_shortcut(Key::Escape, bind(self, Self::clear_filter));
    }

    fn rows(&self) -> &CollectionView<PhotoCell> {
        match self.arrangement.get() {
            Arrangement::List => &self.list,
            Arrangement::Grid => &self.grid,
        }
    }

    fn key(&self, row: usize) -> usize {
        self.matches.borrow()[row]
    }

    fn photo(&self, row: usize) -> &Photo {
        &self.photos[self.key(row)]
    }

    fn fill(&self, cell: &PhotoCell, row: usize) {
        cell.show(self.photo(row));
    }

    fn apply_filter(&self, text: String) {
        let (words, total) = (text.to_lowercase(), self.photos.len());
        self.matches.replace((0..total).filter(|&index| self.photos[index].matches(&words)).collect());
        let count = self.matches.borrow().len();
        self.list.reload_all(count);
        self.grid.reload_all(count);
        let all = format!("{total} picture{}", if total == 1 { "" } else { "s" });
        self.header.subtitle.set_text(if count == total { all } else { format!("{count} of {all}") });
        self.notice.set_text(if total == 0 { "This folder has no pictures" } else { "No picture has such a name" });
        self.notice.set_hidden(count > 0);
    }

    fn start_filtering(&self) {
        self.filter.focus();
        self.filter.select_all();
    }

    fn clear_filter(&self) {
        self.filter.set_text("");
        self.apply_filter(String::new());
        self.rows().focus();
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

    fn view_large(&self, row: usize) {
        self.viewer.show(self.photo(row));
        let neighbours = [row + 1, row.wrapping_sub(1)].into_iter().filter(|&row| row < self.matches.borrow().len());
        neighbours.for_each(|row| self.viewer.prefetch(self.photo(row)));
        self.window.add_overlay(&self.viewer.view);
        self.viewer.focus();
    }

    fn steer_viewer(&self, request: Request) {
        let (rows, shown) = (self.rows(), self.rows().selection().first().unwrap_or(0));
        let row = match request {
            Request::Close => return self.viewer.view.remove_from_superview(),
            Request::Previous => shown.saturating_sub(1),
            Request::Next => shown + 1,
        };
        // Past the last picture there is no row to select.
        if rows.set_selection(row..row + 1).is_ok() {
            rows.scroll_to_row(row, RowAlignment::Nearest, Animation::Immediate).ok();
            self.view_large(row);
        }
    }
}

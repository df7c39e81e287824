//! The window.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::rc::Rc;

use rondo_ui::{
    Animation, App, Checkbox, Color, Column, Command, Drag, DragOperation, Error, Key, Menu, OutlineView, Reorder,
    Selection, SelectionMode, Size, SizeLimits, Sizing, Sort, SplitView, TableView, TextAlignment, TextField, Window,
    bind,
};

use super::library::{self, Playlist, Song};

#[derive(Clone, Copy, Hash, PartialEq)]
enum Source {
    Folder,
    Playlist(usize),
}

struct DraggedSongs(Vec<usize>);

pub(crate) struct Player {
    pub(crate) window: Window,
    pub(crate) songs: RefCell<Vec<Song>>,
    pub(crate) playlists: RefCell<Vec<Playlist>>,
    pub(crate) table: TableView,
    sidebar: OutlineView<Source, TextField>,
    shown: Cell<usize>,
}

impl Player {
    pub(crate) fn open(app: &App) -> Result<Rc<Self>, Error> {
        let this = Rc::new(Self {
            window: app.open_window("Playlists", Size::new(820.0, 480.0))?,
            songs: library::songs().into(),
            playlists: library::playlists().into(),
            table: TableView::new(),
            sidebar: OutlineView::new(TextField::inline),
            shown: Cell::new(0),
        });
        this.set_up_sidebar();
        this.set_up_table();
        this.show(0);
        let split = SplitView::row()
            .with_limited(&this.sidebar, Sizing::Fixed(200.0), SizeLimits::width(140.0..=360.0))
            .with(&this.table);
        split.set_collapsible(&this.sidebar, true);
        this.window.set_content(split);
        Ok(this)
    }

    fn set_up_sidebar(self: &Rc<Self>) {
        let (sidebar, count) = (&self.sidebar, self.playlists.borrow().len());
        let children = move |parent| match parent {
            None => vec![Source::Playlist(0), Source::Folder],
            Some(_) => (1..count).map(Source::Playlist).collect(),
        };
        sidebar.set_nodes(children, |source| source == Source::Folder, bind(self, Self::fill_source));
        sidebar.expand(&Source::Folder).and(sidebar.select([&Source::Playlist(0)])).expect("both are at the top level");
        sidebar.set_accessibility_label("Sources");
        sidebar.set_background(Color::SECONDARY_BACKGROUND);
        sidebar.rows().set_edit_animation(Animation::Animated);
        sidebar.on_selection_change(bind!(self, |this, sources| {
            if let [Source::Playlist(playlist)] = sources[..] {
                this.show(playlist);
            }
        }));
        sidebar
            .rows()
            .on_drop_on_row(bind!(self, |this, dragged: &DraggedSongs, drop| this.add(&dragged.0, drop.row)))
            .only_if(bind!(self, |this, _: &DraggedSongs, drop| this.playlist_at(drop.row).is_some()))
            .only(DragOperation::Copy);
    }

    fn fill_source(self: &Rc<Self>, field: &TextField, source: Source) {
        field.set_editable(source != Source::Folder);
        let Source::Playlist(playlist) = source else { return field.set_text("Playlists") };
        field.set_text(&self.playlists.borrow()[playlist].name);
        field.on_end_editing(bind!(self, |this, name| this.playlists.borrow_mut()[playlist].name = name));
    }

    fn set_up_table(self: &Rc<Self>) {
        let table = &self.table;
        let title = || bind!(self, |this, row| this.songs.borrow()[this.id(row)].title.clone());
        let rename = bind!(self, |this, row, title| this.songs.borrow_mut()[this.id(row)].title = title);
        let genre = bind!(self, |this, row| this.songs.borrow()[this.id(row)].genre);
        let time = bind!(self, |this, row| {
            let seconds = this.songs.borrow()[this.id(row)].seconds;
            format!("{}:{:02}", seconds / 60, seconds % 60)
        });
        table.add_column(Column::editable("Title", title(), rename).width(200.0).flexible(1.0).sortable());
        table.add_column(Column::text("Genre", genre).sortable());
        table.add_column(Column::text("Time", time).width(80.0).alignment(TextAlignment::End).sortable());
        table.add_column(Column::new("Liked", || Checkbox::new(""), bind(self, Self::fill_liked)).width(70.0));
        table.set_accessibility_label("Songs");
        table.set_selection_mode(SelectionMode::Multiple);
        table.set_edit_animation(Animation::Animated);
        table.set_row_keys(bind!(self, |this, row| this.id(row)));
        table.set_row_text(title());
        table.on_sort(bind(self, Self::sort));
        table.on_reorder(bind(self, Self::reorder));
        table.on_drag_rows(bind!(self, |this, rows: Selection| {
            Some(Drag::new(DraggedSongs(rows.rows().map(|row| this.id(row)).collect())))
        }));
        let remove = Command::new("Remove", bind(self, Self::remove_selected)).shortcut(Key::Delete);
        table.add_command(&remove);
        table.on_row_menu(move |_| Menu::new().item(&remove));
    }

    fn fill_liked(self: &Rc<Self>, checkbox: &Checkbox, row: usize) {
        let id = self.id(row);
        checkbox.set_accessibility_label("Liked");
        checkbox.set_checked(self.songs.borrow()[id].is_liked);
        checkbox.on_change(bind!(self, |this, is_liked| this.songs.borrow_mut()[id].is_liked = is_liked));
    }

    fn id(&self, row: usize) -> usize {
        self.playlists.borrow()[self.shown.get()].songs[row]
    }

    /// Any but the one that shows.
    fn playlist_at(&self, row: usize) -> Option<usize> {
        let Source::Playlist(playlist) = self.sidebar.node_at_row(row)? else { return None };
        (playlist != self.shown.get()).then_some(playlist)
    }

    fn show(&self, playlist: usize) {
        self.shown.set(playlist);
        self.table.set_sort(None).expect("no column is named");
        self.table.set_row_count(self.playlists.borrow()[playlist].songs.len());
    }

    fn add(&self, songs: &[usize], row: usize) {
        let Some(playlist) = self.playlist_at(row) else { return };
        let held = &mut self.playlists.borrow_mut()[playlist].songs;
        let known: HashSet<_> = held.iter().copied().collect();
        held.extend(songs.iter().filter(|id| !known.contains(id)));
    }

    fn sort(&self, sort: Sort) {
        let songs = self.songs.borrow();
        self.change(|ids| {
            ids.sort_by(|&a, &b| {
                sort.direction.apply(match sort.column.as_str() {
                    "Title" => songs[a].title.cmp(&songs[b].title),
                    "Genre" => songs[a].genre.cmp(songs[b].genre),
                    _ => songs[a].seconds.cmp(&songs[b].seconds),
                })
            });
        });
    }

    fn reorder(&self, reorder: Reorder) {
        reorder.apply(&mut self.playlists.borrow_mut()[self.shown.get()].songs);
        self.table.set_sort(None).expect("no column is named");
    }

    fn remove_selected(&self) {
        let (selection, mut rows) = (self.table.selection(), 0..);
        self.change(|ids| ids.retain(|_| rows.next().is_some_and(|row| !selection.contains(row))));
    }

    fn change(&self, change: impl FnOnce(&mut Vec<usize>)) {
        let ids = &mut self.playlists.borrow_mut()[self.shown.get()].songs;
        change(ids);
        self.table.reload_all(ids.len());
    }
}

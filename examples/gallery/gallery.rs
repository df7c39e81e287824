//! The window's controller. It puts the parts together, and keeps them in step with the album and with each other.

use std::cell::Cell;
use std::ops::Range;
use std::path::Path;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use rondo_ui::{
    Animation, Appearance, Color, EmptyState, FileDialog, Icon, MenuBar, RowAlignment, Selection, Separator,
    SizeLimits, Sizing, Sort, SplitView, Stack, Toast, View, Window, bind,
};

use super::album::{Album, AlbumDelegate, Progress};
use super::browser::{Browser, Presentation};
use super::folder::Place;
use super::info_panel::InfoPanel;
use super::photo::Photo;
use super::rows::Query;
use super::sidebar::Sidebar;
use super::status_bar::StatusBar;
use super::toolbar::Toolbar;
use super::viewer::Viewer;
use super::{notice, wording};

const THUMBNAIL_HEIGHT: f64 = 150.0;
/// In the order of the toolbar's segments.
const PRESENTATIONS: [Presentation; 2] = [Presentation::Grid, Presentation::Table];

pub(crate) struct Gallery {
    pub(crate) window: Window,
    pub(crate) album: Rc<Album>,
    pub(crate) sidebar: Rc<Sidebar>,
    pub(crate) toolbar: Toolbar,
    pub(crate) browser: Browser,
    pub(crate) viewer: Viewer,
    pub(crate) info: InfoPanel,
    pub(crate) status: StatusBar,
    /// The sidebar beside the browser. The viewer takes its place.
    pub(crate) sidebar_split: SplitView,
    /// All the rest beside the info panel.
    pub(crate) info_split: SplitView,
    /// `None` follows the system.
    appearance: Cell<Option<Appearance>>,
    notice: EmptyState,
}

impl Gallery {
    pub(crate) fn new(window: Window, sidebar: Rc<Sidebar>) -> Rc<Self> {
        let this = Rc::new_cyclic(|this: &Weak<Self>| {
            let album = Album::new(this.clone());
            Self {
                window,
                sidebar,
                toolbar: Toolbar::new(),
                browser: Browser::new(&album, THUMBNAIL_HEIGHT),
                viewer: Viewer::new(&album),
                info: InfoPanel::new(),
                status: StatusBar::new(),
                sidebar_split: SplitView::row(),
                info_split: SplitView::row(),
                appearance: Cell::default(),
                notice: EmptyState::new(Icon::picture(), ""),
                album,
            }
        });
        this.toolbar.size.set_value(THUMBNAIL_HEIGHT);
        this.arrange_panes();
        this.connect();
        this
    }

    fn arrange_panes(&self) {
        let (sidebar, info, pages) = (&self.sidebar.view, &self.info.view, View::new());
        self.browser.view.place(&self.notice, |bounds| bounds);
        self.sidebar_split.insert(0, sidebar, Sizing::Fixed(210.0));
        self.sidebar_split.insert(1, &self.browser.view, Sizing::Grow(1.0));
        self.sidebar_split.set_limits(sidebar, SizeLimits::width(140.0..=420.0));
        self.sidebar_split.set_collapsible(sidebar, true);

        pages.place(&self.sidebar_split, |bounds| bounds);
        pages.place(&self.viewer.view, |bounds| bounds);
        self.info_split.insert(0, pages, Sizing::Grow(1.0));
        self.info_split.insert(1, info, Sizing::Fixed(240.0));
        self.info_split.set_limits(info, SizeLimits::width(180.0..=420.0));
        self.info_split.set_collapsible(info, true);
        self.info_split.set_collapsed(info, true);
    }

    pub(crate) fn show_under(&self, menu_bar: MenuBar) {
        menu_bar.set_background(Color::SECONDARY_BACKGROUND);
        let bars = Stack::column().with(menu_bar).with(&self.toolbar.view).with(&self.viewer.toolbar);
        let content = bars.with(Separator::new()).with_sized(&self.info_split, Sizing::Grow(1.0));
        self.window.set_content(content.with(Separator::new()).with(&self.status.view));
    }

    fn connect(self: &Rc<Self>) {
        self.window.on_file_dropped(bind!(self, |this, path| this.open_folder_of(&path)));
        self.window.on_active_change(bind!(&self.album, |album, is_active| if is_active {
            album.reload_if_changed()
        }));
        self.sidebar.on_choose(bind(self, Self::show_place));
        self.toolbar.size.on_change(bind(self, Self::set_thumbnail_height));
        self.toolbar.presentation.on_change(bind!(self, |this, index| this.set_presentation(PRESENTATIONS[index])));
        self.toolbar.filter.on_change(bind!(self, |this, text| this.album.change_query(|query| query.filter = text)));
        self.toolbar.filter.on_submit(bind!(self, |this, _| this.browser.focus()));
        for list in self.browser.both() {
            list.on_activate(bind!(self, |this, row| this.open_viewer(row)));
            list.on_selection_change(bind!(self, |this, _| this.describe_selection()));
        }
        self.browser.table.on_sort(bind(self, Self::sort));
        self.viewer.strip.on_selection_change(bind(self, Self::follow_film_strip));
    }

    pub(crate) fn appearance(&self) -> Option<Appearance> {
        self.appearance.get()
    }

    pub(crate) fn set_appearance(&self, appearance: Option<Appearance>) {
        self.appearance.set(appearance);
        self.window.set_appearance(appearance);
    }

    // Places

    pub(crate) fn open(&self, place: Place) {
        self.sidebar.reveal(&place);
        self.load(place);
        self.browser.focus();
    }

    pub(crate) async fn pick_folder(&self) {
        let dialog = match self.album.place() {
            Place::Folder(folder) => FileDialog::new().folder(folder),
            Place::Samples => FileDialog::new(),
        };
        match dialog.title("Open Folder").pick_folder(&self.window).await {
            Ok(folder) => folder.into_iter().for_each(|folder| self.open(Place::Folder(folder))),
            Err(error) => _ = Toast::new(format!("Cannot choose a folder: {error}")).show(&self.window),
        }
    }

    pub(crate) fn reload(&self) {
        self.album.reload();
        self.sidebar.reload();
    }

    fn open_folder_of(&self, path: &Path) {
        let folder = path.ancestors().find(|path| path.is_dir());
        folder.inspect(|folder| self.open(Place::Folder(folder.to_path_buf())));
    }

    fn show_place(&self, place: Place) {
        if place != self.album.place() {
            self.load(place);
        }
    }

    fn load(&self, place: Place) {
        self.window.set_title(&format!("{} – Gallery", place.title()));
        self.toolbar.title.set_text(place.title());
        self.clear_filter();
        self.album.open(place);
    }

    // Browsing

    pub(crate) fn set_presentation(&self, presentation: Presentation) {
        self.close_viewer();
        self.browser.set_presentation(presentation);
        self.toolbar.presentation.set_selected_index(PRESENTATIONS.iter().position(|&each| each == presentation));
        self.toolbar.size.set_hidden(presentation != Presentation::Grid);
        if !self.toolbar.view.contains_focus() {
            self.browser.focus();
        }
    }

    pub(crate) fn set_thumbnail_height(&self, height: f64) {
        self.toolbar.size.set_value(height);
        self.browser.set_thumbnail_height(self.toolbar.size.value());
    }

    /// Zooms the viewer's picture, or else the grid.
    pub(crate) fn zoom(&self, steps: i32) {
        if self.viewer.is_open() {
            self.viewer.picture.step_zoom(steps, Animation::Animated);
        } else {
            self.set_thumbnail_height(self.toolbar.size.value() * 1.25_f64.powi(steps));
        }
    }

    pub(crate) fn sort(&self, sort: Sort) {
        self.browser.table.set_sort(sort.clone()).expect("each field has a column");
        self.album.change_query(|query| query.sort = sort);
    }

    pub(crate) fn start_filtering(&self) {
        self.close_viewer();
        self.toolbar.filter.focus();
        self.toolbar.filter.select_all();
    }

    pub(crate) fn clear_filter(&self) {
        self.toolbar.filter.set_text("");
        self.album.change_query(|query| query.filter.clear());
    }

    pub(crate) fn selected_photos(&self) -> Vec<Arc<Photo>> {
        self.browser.selection().rows().map(|row| self.album.photo(row)).collect()
    }

    pub(crate) fn copy_paths(&self) {
        let photos = self.selected_photos();
        let paths: Vec<_> = photos.iter().filter_map(|photo| Some(photo.path()?.to_string_lossy())).collect();
        if let Some(Err(error)) = self.browser.view.clipboard().map(|clipboard| clipboard.set_text(&paths.join("\n"))) {
            Toast::new(format!("Cannot copy: {error}")).show(&self.window);
        }
    }

    fn describe_selection(&self) {
        let photos = self.selected_photos();
        self.info.show(&photos);
        self.status.message.set_text(match &photos[..] {
            [] => String::new(),
            [photo] => photo.name.clone(),
            _ => format!("{} selected", wording::pictures(photos.len())),
        });
    }

    // The viewer, which shows the browser's selected photo

    pub(crate) fn open_viewer(&self, row: usize) {
        self.view(row);
        self.viewer.picture.focus();
    }

    /// The row that is `offset` away from the viewer's, if the viewer is open and there is such a row.
    pub(crate) fn row_beside_viewer(&self, offset: isize) -> Option<usize> {
        let shown = self.viewer.is_open().then(|| self.browser.selection().first())??;
        shown.checked_add_signed(offset).filter(|&row| row < self.album.row_count())
    }

    pub(crate) fn step_viewer(&self, offset: isize) {
        self.row_beside_viewer(offset).inspect(|&row| self.open_viewer(row));
    }

    pub(crate) fn close_viewer(&self) {
        if self.viewer.is_open() {
            self.viewer.close();
            self.sidebar_split.set_hidden(false);
            self.toolbar.view.set_hidden(false);
            self.browser.selection().first().inspect(|&row| self.browser.scroll_to(row, RowAlignment::Nearest));
            self.browser.focus();
        }
    }

    fn view(&self, row: usize) {
        self.browser.select(row..row + 1);
        self.sidebar_split.set_hidden(true);
        self.toolbar.view.set_hidden(true);
        self.viewer.show(row);
        self.describe_selection();
    }

    fn follow_film_strip(&self, selection: Selection) {
        // A click beside the thumbnails selects nothing, and leaves the photo as it is.
        if let Some(row) = selection.first().or(self.row_beside_viewer(0)).filter(|_| self.viewer.is_open()) {
            self.view(row);
        }
    }
}

impl AlbumDelegate for Gallery {
    fn rows_changed(&self, former_query: &Query) {
        self.browser.reload();
        self.viewer.strip.reload_all(self.album.row_count());
        let selected = self.browser.selection().first();
        if *former_query != self.album.rows().query {
            self.browser.scroll_to(selected.unwrap_or(0), RowAlignment::Center);
        }
        match selected {
            Some(row) if self.viewer.is_open() => self.viewer.show(row),
            _ => self.close_viewer(),
        }
        self.describe_selection();
        self.progress_changed();
    }

    fn headers_read(&self, rows: Range<usize>) {
        if self.browser.selection().first().is_some_and(|row| rows.contains(&row)) {
            self.describe_selection();
        }
        self.browser.show_headers(rows);
    }

    fn progress_changed(&self) {
        let (count, total) = (self.album.row_count(), self.album.total());
        let all = wording::pictures(total);
        let shown = if count == total { all } else { format!("{} of {all}", wording::number(count)) };
        self.toolbar.subtitle.set_text(match self.album.progress() {
            Progress::Listing { found: 0 } => "Reading the folder…".into(),
            Progress::Listing { found } => format!("Reading the folder… {}", wording::number(found)),
            Progress::ReadingHeaders { percent } => format!("{shown} · reading dates, {percent}%"),
            Progress::Done | Progress::Failed(_) => shown,
        });
        notice::update(&self.notice, &self.album);
    }

    fn row_in_sight(&self) -> usize {
        self.row_beside_viewer(0).unwrap_or_else(|| self.browser.visible_rows().start)
    }

    fn has_full_screen(&self) -> bool {
        !self.notice.is_hidden() || self.browser.has_full_screen()
    }
}

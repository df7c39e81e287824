//! One photo, large, above a film strip of the others. Zooming and turning change only how it is shown.

use std::rc::Rc;

use rondo_ui::{
    Animation, Axis, CollectionView, Color, GridLayout, ImageView, Label, PictureView, PictureZoom, RowAlignment,
    SelectionMode, Sizing, Stack, bind,
};

use super::album::Album;
use super::style::{self, CAPTION};
use super::{grid, wording};

const STRIP_HEIGHT: f64 = 80.0;

pub(crate) struct Viewer {
    pub(crate) toolbar: Stack,
    pub(crate) view: Stack,
    pub(crate) picture: PictureView,
    pub(crate) strip: CollectionView<ImageView>,
    album: Rc<Album>,
    name: Label,
    position: Label,
}

impl Viewer {
    pub(crate) fn new(album: &Rc<Album>) -> Self {
        let (toolbar, name, position) = style::titled_bar();
        let this = Self {
            toolbar,
            view: Stack::column(),
            picture: PictureView::new(),
            strip: CollectionView::new(GridLayout::with_columns(1, 6.0, |height| 1.25 * height), grid::thumbnail),
            album: album.clone(),
            name,
            position,
        };
        this.picture.set_background(Color::hex(0x111215));
        // While the viewer is open the picture nearly always has the keys, so a ring would only frame it.
        this.picture.set_wants_focus_ring(false);
        this.picture.set_matte(Color::SECONDARY_BACKGROUND);
        this.strip.set_side_margins(6.0);
        this.strip.set_axis(Axis::Horizontal);
        this.strip.set_accessibility_label("Film strip");
        this.strip.set_selection_mode(SelectionMode::Single);
        this.strip.set_rows(0, bind(album, grid::fill_thumbnail));
        this.strip.set_row_keys(bind(album, Album::key));

        let zoom = Label::styled("", CAPTION);
        this.picture.on_zoom(bind!(&zoom, |zoom, scale| zoom.set_text(format!("{:.0}%", 100.0 * scale))));
        this.picture.on_load(bind!(&zoom, |zoom, result| zoom.set_hidden(result.is_err())));
        this.toolbar.push(zoom, Sizing::Rigid);
        this.view.push(&this.picture, Sizing::Grow(1.0));
        this.view.push(&this.strip, Sizing::Fixed(STRIP_HEIGHT));
        this.close();
        this
    }

    pub(crate) fn is_open(&self) -> bool {
        !self.view.is_hidden()
    }

    /// Shows the photo of `row`. Its thumbnail is in the cache, and stands in until the sharp picture is ready.
    pub(crate) fn show(&self, row: usize) {
        let (photo, count) = (self.album.photo(row), self.album.row_count());
        let animation = if self.is_open() { Animation::Animated } else { Animation::Immediate };
        self.view.set_hidden(false);
        self.toolbar.set_hidden(false);
        self.strip.set_selection(row..row + 1).expect("it is one of the album's rows");
        self.strip.scroll_to_row(row, RowAlignment::Center, animation).expect("it is one of the album's rows");
        self.name.set_text(&photo.name);
        self.position.set_text(format!("{} of {}", wording::number(row + 1), wording::number(count)));
        // A photo that is already shown keeps its zoom, and is decoded again only if its file has changed.
        self.picture.load(photo.source());
        self.picture.set_accessibility_label(&photo.name);
        for neighbor in [row + 1, row.wrapping_sub(1)].into_iter().filter(|&row| row < count) {
            self.picture.prefetch(self.album.photo(neighbor).source());
        }
    }

    pub(crate) fn set_zoom(&self, zoom: PictureZoom) {
        self.picture.set_picture_zoom(zoom, Animation::Animated);
    }

    pub(crate) fn close(&self) {
        self.view.set_hidden(true);
        self.toolbar.set_hidden(true);
        self.picture.clear();
    }
}

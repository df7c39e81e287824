//! The state of a picture view, and the work that it does before and after each layout of its scroll view.
//!
//! The scroll view's content is an empty view that only has the picture's size. The pixels are in a container view
//! behind it. The container follows the content without a transform, so that tiles lie on whole device pixels.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::time::Duration;

use accesskit::Role;
use rondo_images::{ImageError, ImagePart, ImagePriority, ImageSource};

use super::bitmap_view::Stretching;
use super::overview_load::{OverviewLoad, overview_request};
use super::picture_geometry::{Original, PictureGeometry, Turn};
use super::placement::{Placement, Tile};
use super::tile_set::TileSet;
use super::zoom_keeper::ZoomKeeper;
use crate::accessibility::Description;
use crate::callback::Slot;
use crate::color::Color;
use crate::cursor::Cursor;
use crate::geometry::{PixelSize, Rect};
use crate::image_loaders::ViewLoader;
use crate::paint::Canvas;
use crate::transform::Transform;
use crate::tree::{Behavior, DisplayLink, View, Visibility, WeakView};
use crate::views::image::{ImageView, Prefetches, draw_broken_mark, draw_progress, lay_out_after};
use crate::views::scroll::{ScrollDelegate, ScrollView};

/// A size has settled once it has stayed the same for this long.
const SETTLING_TIME: Duration = Duration::from_millis(100);

pub(super) struct State {
    this: Weak<Self>,
    pub(super) scroll: RefCell<WeakView>,
    pub(super) container: View,
    pub(super) loader: ViewLoader,
    pub(super) turn: Cell<Turn>,
    pub(super) matte: Cell<Color>,
    pub(super) on_load: Slot<dyn Fn(Result<PixelSize, ImageError>)>,
    pub(super) zoom_keeper: ZoomKeeper,
    pub(super) prefetches: Prefetches,
    overview_load: RefCell<Option<Rc<OverviewLoad>>>,
    /// The full size of the picture, as the last overview reported it.
    source_size: Cell<Option<PixelSize>>,
    tile_set: RefCell<TileSet>,
    /// Shows an animated picture, in place of the tiles.
    player: RefCell<Option<ImageView>>,
    placement: Cell<Option<Placement>>,
    /// Runs until the size shown has settled.
    settling: RefCell<Option<DisplayLink>>,
}

impl State {
    pub(super) fn new() -> Rc<Self> {
        let (scroll, loader, turn, on_load, zoom_keeper, prefetches, overview_load) = Default::default();
        let (source_size, tile_set, player, placement, settling) = Default::default();
        let (container, matte) = (View::new(), Cell::new(Color::BACKGROUND));
        Rc::new_cyclic(|this| Self {
            this: this.clone(),
            scroll,
            container,
            loader,
            turn,
            matte,
            on_load,
            zoom_keeper,
            prefetches,
            overview_load,
            source_size,
            tile_set,
            player,
            placement,
            settling,
        })
    }

    pub(super) fn overview_load(&self) -> Option<Rc<OverviewLoad>> {
        self.overview_load.borrow().clone()
    }

    pub(super) fn set_source(&self, scroll: &ScrollView, source: Option<ImageSource>) {
        self.release();
        let this = self.this.clone();
        let on_change = move || _ = this.upgrade().inspect(|this| this.set_needs_layout());
        drop(self.overview_load.replace(source.map(|source| OverviewLoad::new(source, self.loader.get(), on_change))));
        self.source_size.take();
        self.start_over(scroll);
    }

    pub(super) fn start_over(&self, scroll: &ScrollView) {
        self.turn.take();
        self.zoom_keeper.reset(scroll);
        scroll.content().set_cursor(None);
        scroll.content().set_needs_display();
    }

    pub(super) fn original(&self) -> Option<Original> {
        let (load, size) = (self.overview_load()?, self.source_size.get()?);
        let drawing = load.info.borrow().as_ref().filter(|info| info.is_scalable()).map(|info| info.size());
        Some(Original { size: drawing.unwrap_or(size), is_drawing: drawing.is_some() })
    }

    pub(super) fn is_sharp(&self) -> bool {
        let has_overview = self.overview_load().is_some_and(|load| load.is_done()) && self.placement.get().is_some();
        has_overview && (self.player.borrow().is_some() || self.tile_set.borrow().is_complete())
    }

    fn set_needs_layout(&self) {
        self.scroll.borrow().upgrade().inspect(View::set_needs_layout);
    }

    /// Cancels the loads, and leaves it to the cache whether the pixels stay in memory.
    fn release(&self) {
        self.overview_load().inspect(|load| load.cancel());
        self.player.take().inspect(|player| player.remove_from_superview());
        drop((self.tile_set.take(), self.placement.take(), self.settling.take()));
    }

    fn adopt(&self, overview: ImagePart) {
        let mut tile_set = self.tile_set.take();
        if tile_set.overview().is_none_or(|old| !Arc::ptr_eq(&old.bitmap, &overview.bitmap)) {
            self.source_size.set(Some(overview.source_size));
            tile_set.start_with(&self.container, overview);
        }
        self.tile_set.replace(tile_set);
    }

    /// Records `placement`, and returns whether it may be only one step of a zoom or a resize, and so not worth tiles
    /// of its own.
    fn is_changing(&self, scroll: &ScrollView, placement: Placement) -> bool {
        let is_settling = || self.settling.borrow().as_ref().is_some_and(DisplayLink::is_running);
        if let Some(last) = self.placement.replace(Some(placement)).filter(|last| last.shown != placement.shown)
            && (is_settling()
                || scroll.is_tracking()
                || scroll.zoom() != scroll.target_zoom()
                || last.geometry.viewport != placement.geometry.viewport)
        {
            self.settling.replace(Some(lay_out_after(scroll, SETTLING_TIME)));
        }
        is_settling()
    }

    fn show_tiles(&self, scroll: &ScrollView, load: &OverviewLoad, placement: Placement, is_changing: bool) {
        // The tile set is taken out of its `RefCell`, because adding and removing views may call back into this state.
        let mut tile_set = self.tile_set.take();
        if load.is_done() {
            tile_set.take_cached(&self.container, placement, &load.loader, &load.source);
        }
        tile_set.arrange(
            &self.container,
            placement,
            if is_changing { Stretching::Quick } else { Stretching::Exact },
            self.matte.get(),
        );
        if load.is_done() && (!is_changing || placement.level() == placement.geometry.original.size) {
            let this = self.this.clone();
            let receive = move |tile, result| _ = this.upgrade().map(|this| this.receive(tile, result));
            tile_set.load((&load.loader, &load.source, priority(scroll)), receive);
        }
        self.tile_set.replace(tile_set);
    }

    fn receive(&self, tile: Tile, result: Result<ImagePart, ImageError>) {
        if let (Err(error), Some(load)) = (&result, self.overview_load()) {
            log::warn!("{error}");
            load.error.replace(Some(error.clone()));
        }
        let mut tile_set = self.tile_set.take();
        tile_set.receive(&self.container, tile, result);
        self.tile_set.replace(tile_set);
        self.set_needs_layout();
    }

    fn play(&self, load: &OverviewLoad, placement: Placement) {
        let overview = self.tile_set.take().overview().map(|overview| overview.bitmap.clone());
        let player = self.player.take().unwrap_or_else(|| {
            let player = ImageView::new();
            player.set_loader(&load.loader);
            player.load(&load.source);
            overview.into_iter().for_each(|overview| player.set_preview(overview));
            self.container.add_subview(&player);
            player
        });
        let size = placement.geometry.logical(placement.shown);
        player.set_background(self.matte.get());
        player.set_frame(Rect::new(0.0, 0.0, size.width, size.height));
        // A view is transformed about its middle.
        let corner = Transform::translation(size.width / 2.0, size.height / 2.0);
        let back = corner.inverse().unwrap_or_default();
        player.set_transform(corner.then(placement.geometry.turn.transform(size)).then(back));
        self.player.replace(Some(player));
    }

    fn report(&self, scroll: &ScrollView, load: &Rc<OverviewLoad>) {
        let Some(result) = load.error.borrow().clone().map(Err).or(self.original().map(|original| Ok(original.size)))
        else {
            return;
        };
        let (this, load) = (self.this.clone(), Rc::downgrade(load));
        scroll.post_for_item(move |_| {
            // The load is dropped when the view gets another source, and its result is then of no interest.
            let handler = this.upgrade().filter(|_| load.strong_count() > 0).and_then(|this| this.on_load.get());
            handler.inspect(|handler| handler(result));
        });
    }
}

impl ScrollDelegate for State {
    fn will_lay_out(&self, scroll: &ScrollView) {
        let (bounds, scale_factor, turn) = (scroll.bounds(), scroll.scale_factor(), self.turn.get());
        let pixels = |length: f64| (length * scale_factor).round() as u32;
        let viewport = PixelSize::new(pixels(bounds.width), pixels(bounds.height));
        if viewport.area() == 0 {
            return;
        }
        self.prefetches.start(|source| Some(self.loader.get().prefetch(overview_request(source, viewport))));
        let Some(load) = self.overview_load() else { return };
        if !scroll.is_near_sight() {
            return self.release();
        }
        load.update(turn.size(viewport), priority(scroll));
        load.overview.take().into_iter().for_each(|overview| self.adopt(overview));
        if self.zoom_keeper.geometry().is_none() {
            scroll.content().set_needs_display();
        }
        self.original().inspect(|&original| {
            self.zoom_keeper.set_geometry(scroll, PictureGeometry { original, turn, viewport, scale_factor })
        });
    }

    fn did_lay_out(&self, scroll: &ScrollView) {
        let Some(load) = self.overview_load().filter(|_| scroll.is_near_sight()) else { return };
        if let Some(geometry) = self.zoom_keeper.geometry() {
            let corner = scroll.content().frame().origin();
            let placement = Placement::new(geometry, scroll.zoom(), corner);
            let turned = geometry.turn.size(placement.shown);
            self.zoom_keeper.follow(placement);
            self.container.set_frame(Rect::at(corner, geometry.logical(turned)));
            let can_pan = turned.width > geometry.viewport.width || turned.height > geometry.viewport.height;
            scroll.content().set_cursor(can_pan.then_some(Cursor::Grab));
            let is_changing = self.is_changing(scroll, placement);
            if load.info.borrow().as_ref().is_some_and(|info| info.is_animated()) {
                self.play(&load, placement);
            } else {
                self.player.take().inspect(|player| player.remove_from_superview());
                self.show_tiles(scroll, &load, placement, is_changing);
            }
        }
        if load.take_ending() {
            self.report(scroll, &load);
        }
    }
}

/// The behaviour of the scroll view's content, which fills the viewport while there is no picture.
impl Behavior for State {
    fn draw(&self, _: &View, canvas: &mut Canvas<'_>) {
        match self.overview_load().filter(|_| self.source_size.get().is_none()) {
            Some(load) if load.error.borrow().is_some() => draw_broken_mark(canvas, Color::CLEAR),
            Some(load) => draw_progress(canvas, load.progress.get()),
            None => {}
        }
    }

    fn visibility_changed(&self, _: &View, visibility: Visibility) {
        if visibility == Visibility::Absent {
            self.release();
        } else if self.placement.get().is_none() {
            self.set_needs_layout();
        }
    }

    fn nearness_changed(&self, _: &View) {
        self.set_needs_layout();
    }

    fn describe(&self, _: &View) -> Option<Description> {
        Some(Description::new(Role::Image))
    }

    fn type_name(&self) -> &'static str {
        "Picture"
    }
}

fn priority(view: &View) -> ImagePriority {
    view.distance_from_sight().map_or(ImagePriority::Visible, |distance| ImagePriority::Ahead(distance as u32))
}

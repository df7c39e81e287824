//! What a picture view does around each layout of its scroll view.
//!
//! The scroll view's content is an empty view that only has the picture's size. The pixels are on a sheet behind it, which
//! follows it without a transform, so that tiles lie on whole device pixels.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::time::Duration;

use accesskit::Role;
use rondo_images::{ImageError, ImageLoader, ImagePart, ImagePriority, ImageSource};
use rondo_loop::RunLoop;

use super::feed::{Feed, overview_request};
use super::framing::Framing;
use super::mosaic::Mosaic;
use super::piece::Stretching;
use super::scene::{Scene, Tile};
use super::stage::{Stage, Subject, Turn};
use crate::accessibility::Description;
use crate::callback::Slot;
use crate::color::Color;
use crate::cursor::Cursor;
use crate::geometry::{PixelSize, Rect};
use crate::paint::Canvas;
use crate::transform::Transform;
use crate::tree::{Behavior, DisplayLink, View, Visibility, WeakView};
use crate::views::image::{ImageView, Prefetches, draw_broken_mark, draw_progress};
use crate::views::scroll::{ScrollDelegate, ScrollView};

/// A size has settled once it has stayed the same for this long.
const SETTLING_TIME: Duration = Duration::from_millis(100);

pub(super) struct State {
    this: Weak<Self>,
    pub(super) scroll: RefCell<WeakView>,
    pub(super) sheet: View,
    pub(super) given_loader: RefCell<Option<Rc<ImageLoader>>>,
    pub(super) turn: Cell<Turn>,
    pub(super) matte: Cell<Color>,
    pub(super) on_load: Slot<dyn Fn(Result<PixelSize, ImageError>)>,
    pub(super) framing: Framing,
    pub(super) prefetches: Prefetches,
    feed: RefCell<Option<Rc<Feed>>>,
    /// What the last overview was made from.
    source_size: Cell<Option<PixelSize>>,
    mosaic: RefCell<Mosaic>,
    /// Takes the place of the mosaic for an animation.
    player: RefCell<Option<ImageView>>,
    scene: Cell<Option<Scene>>,
    /// Runs until the size shown has settled.
    settling: RefCell<Option<DisplayLink>>,
}

impl State {
    pub(super) fn new() -> Rc<Self> {
        let (scroll, given_loader, turn, on_load, framing, prefetches, feed) = Default::default();
        let (source_size, mosaic, player, scene, settling) = Default::default();
        let (sheet, matte) = (View::new(), Cell::new(Color::BACKGROUND));
        Rc::new_cyclic(|this| Self {
            this: this.clone(),
            scroll,
            sheet,
            given_loader,
            turn,
            matte,
            on_load,
            framing,
            prefetches,
            feed,
            source_size,
            mosaic,
            player,
            scene,
            settling,
        })
    }

    pub(super) fn feed(&self) -> Option<Rc<Feed>> {
        self.feed.borrow().clone()
    }

    pub(super) fn set_source(&self, scroll: &ScrollView, source: Option<ImageSource>) {
        self.let_go();
        let this = self.this.clone();
        let on_change = move || _ = this.upgrade().inspect(|this| this.set_needs_layout());
        drop(self.feed.replace(source.map(|source| Feed::new(source, self.loader(), on_change))));
        self.source_size.take();
        self.start_over(scroll);
    }

    pub(super) fn start_over(&self, scroll: &ScrollView) {
        self.turn.take();
        self.framing.reset(scroll);
        scroll.content().set_cursor(None);
        scroll.content().set_needs_display();
    }

    pub(super) fn subject(&self) -> Option<Subject> {
        let (feed, size) = (self.feed()?, self.source_size.get()?);
        let drawing = feed.info.borrow().as_ref().filter(|info| info.is_scalable()).map(|info| info.size());
        Some(Subject { size: drawing.unwrap_or(size), is_drawing: drawing.is_some() })
    }

    pub(super) fn is_sharp(&self) -> bool {
        let has_overview = self.feed().is_some_and(|feed| feed.is_done()) && self.scene.get().is_some();
        has_overview && (self.player.borrow().is_some() || self.mosaic.borrow().is_complete())
    }

    fn loader(&self) -> ImageLoader {
        self.given_loader.borrow().as_deref().cloned().unwrap_or_else(ImageLoader::current)
    }

    fn set_needs_layout(&self) {
        self.scroll.borrow().upgrade().inspect(View::set_needs_layout);
    }

    /// Ends the loads, and leaves the pixels to the cache.
    fn let_go(&self) {
        self.feed().inspect(|feed| feed.rest());
        self.player.take().inspect(|player| player.remove_from_superview());
        drop((self.mosaic.take(), self.scene.take(), self.settling.take()));
    }

    fn adopt(&self, overview: ImagePart) {
        let mut mosaic = self.mosaic.take();
        if mosaic.overview().is_none_or(|old| !Arc::ptr_eq(&old.bitmap, &overview.bitmap)) {
            self.source_size.set(Some(overview.source_size));
            mosaic.start_with(&self.sheet, overview);
        }
        self.mosaic.replace(mosaic);
    }

    /// Whether `scene` may be only a step of a zoom or of a resize, and not worth tiles of its own.
    fn is_passing(&self, scroll: &ScrollView, scene: Scene) -> bool {
        let is_settling = || self.settling.borrow().as_ref().is_some_and(DisplayLink::is_running);
        if let Some(last) = self.scene.replace(Some(scene)).filter(|last| last.shown != scene.shown)
            && (is_settling()
                || scroll.is_tracking()
                || scroll.zoom() != scroll.target_zoom()
                || last.stage.viewport != scene.stage.viewport)
        {
            let (settled, view) = (RunLoop::current().now() + SETTLING_TIME, scroll.downgrade());
            self.settling.replace(Some(DisplayLink::start(scroll, move |time| {
                if time < settled {
                    return ControlFlow::Continue(());
                }
                view.upgrade().inspect(View::set_needs_layout);
                ControlFlow::Break(())
            })));
        }
        is_settling()
    }

    fn show_tiles(&self, scroll: &ScrollView, feed: &Feed, scene: Scene, is_passing: bool) {
        // It is out of its cell while views come and go, since that may call back.
        let mut mosaic = self.mosaic.take();
        if feed.is_done() {
            mosaic.take_cached(&self.sheet, scene, &feed.loader, &feed.source);
        }
        mosaic.arrange(
            &self.sheet,
            scene,
            if is_passing { Stretching::Quick } else { Stretching::Exact },
            self.matte.get(),
        );
        if feed.is_done() && (!is_passing || scene.level() == scene.stage.subject.size) {
            let this = self.this.clone();
            let receive = move |tile, result| _ = this.upgrade().map(|this| this.receive(tile, result));
            mosaic.load((&feed.loader, &feed.source, priority(scroll)), receive);
        }
        self.mosaic.replace(mosaic);
    }

    fn receive(&self, tile: Tile, result: Result<ImagePart, ImageError>) {
        if let (Err(error), Some(feed)) = (&result, self.feed()) {
            log::warn!("{error}");
            feed.error.replace(Some(error.clone()));
        }
        let mut mosaic = self.mosaic.take();
        mosaic.receive(&self.sheet, tile, result);
        self.mosaic.replace(mosaic);
        self.set_needs_layout();
    }

    fn play(&self, feed: &Feed, scene: Scene) {
        let overview = self.mosaic.take().overview().map(|overview| overview.bitmap.clone());
        let player = self.player.take().unwrap_or_else(|| {
            let player = ImageView::new();
            player.set_loader(&feed.loader);
            player.load(&feed.source);
            overview.into_iter().for_each(|overview| player.set_preview(overview));
            self.sheet.add_subview(&player);
            player
        });
        let size = scene.stage.logical(scene.shown);
        player.set_background(self.matte.get());
        player.set_frame(Rect::new(0.0, 0.0, size.width, size.height));
        // A view is transformed about its middle.
        let corner = Transform::translation(size.width / 2.0, size.height / 2.0);
        let back = corner.inverse().unwrap_or_default();
        player.set_transform(corner.then(scene.stage.turn.transform(size)).then(back));
        self.player.replace(Some(player));
    }

    fn report(&self, scroll: &ScrollView, feed: &Rc<Feed>) {
        let Some(result) = feed.error.borrow().clone().map(Err).or(self.subject().map(|subject| Ok(subject.size)))
        else {
            return;
        };
        let (this, feed) = (self.this.clone(), Rc::downgrade(feed));
        scroll.post_for_item(move |_| {
            // A feed lives no longer than its source is the view's.
            let handler = this.upgrade().filter(|_| feed.strong_count() > 0).and_then(|this| this.on_load.get());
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
        self.prefetches.start(|source| Some(self.loader().prefetch(overview_request(source, viewport))));
        let Some(feed) = self.feed() else { return };
        if !scroll.is_near_sight() {
            return self.let_go();
        }
        feed.update(turn.size(viewport), priority(scroll));
        feed.overview.take().into_iter().for_each(|overview| self.adopt(overview));
        if self.framing.stage().is_none() {
            scroll.content().set_needs_display();
        }
        self.subject()
            .inspect(|&subject| self.framing.set_stage(scroll, Stage { subject, turn, viewport, scale_factor }));
    }

    fn did_lay_out(&self, scroll: &ScrollView) {
        let Some(feed) = self.feed().filter(|_| scroll.is_near_sight()) else { return };
        if let Some(stage) = self.framing.stage() {
            let corner = scroll.content().frame().origin();
            let scene = Scene::new(stage, scroll.zoom(), corner);
            let turned = stage.turn.size(scene.shown);
            self.framing.follow(scene);
            self.sheet.set_frame(Rect::at(corner, stage.logical(turned)));
            let can_pan = turned.width > stage.viewport.width || turned.height > stage.viewport.height;
            scroll.content().set_cursor(can_pan.then_some(Cursor::Grab));
            let is_passing = self.is_passing(scroll, scene);
            if feed.info.borrow().as_ref().is_some_and(|info| info.is_animated()) {
                self.play(&feed, scene);
            } else {
                self.player.take().inspect(|player| player.remove_from_superview());
                self.show_tiles(scroll, &feed, scene, is_passing);
            }
        }
        if feed.take_ending() {
            self.report(scroll, &feed);
        }
    }
}

/// That of the scroll view's content, which fills the viewport while there is no picture.
impl Behavior for State {
    fn draw(&self, _: &View, canvas: &mut Canvas<'_>) {
        match self.feed().filter(|_| self.source_size.get().is_none()) {
            Some(feed) if feed.error.borrow().is_some() => draw_broken_mark(canvas, Color::CLEAR),
            Some(feed) => draw_progress(canvas, feed.progress.get()),
            None => {}
        }
    }

    fn visibility_changed(&self, _: &View, visibility: Visibility) {
        if visibility == Visibility::Absent {
            self.let_go();
        } else if self.scene.get().is_none() {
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

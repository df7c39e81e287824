//! The picture view's methods, and its input.

use std::rc::Rc;

use rondo_images::{ImageError, ImageLoader, ImageSource};

use super::picture_geometry::{PictureZoom, Turn};
use super::state::State;
use crate::binding::WeakHandle;
use crate::color::Color;
use crate::event::{Event, Key, KeyEvent, Modifiers, Response};
use crate::geometry::{PixelSize, Point};
use crate::image_loaders;
use crate::shortcut::Shortcut;
use crate::tree::{Interaction, Refill, View};
use crate::view_handle::view_handle;
use crate::views::scroll::{Animation, ScrollAxes, ScrollView};

/// Shows one picture of any size, which the user zooms, pans and turns.
///
/// It shows the best that the cache has at once, and then decodes only the tiles that are in sight, at the size shown.
/// As a [`ScrollView`], its [zoom](ScrollView::zoom) is the device's pixels to each of the picture's. It sets that view's
/// content size, zoom limits and delegate by itself.
#[derive(Clone)]
pub struct PictureView {
    scroll: ScrollView,
    state: Rc<State>,
}

view_handle!(PictureView, scroll: ScrollView, state);

impl PictureView {
    /// A view with no picture.
    pub fn new() -> Self {
        let state = State::new();
        let scroll = ScrollView::new(View::with_behavior(state.clone()), ScrollAxes::Both);
        scroll.insert_subview(&state.container, 0).expect("the container is new");
        scroll.set_delegate(state.clone());
        scroll.set_pans_with_mouse(true);
        scroll.set_zooms_with_wheel(true);
        state.scroll.replace(scroll.downgrade());
        state.start_over(&scroll);
        let this = Self { scroll, state };
        let weak = this.weak();
        this.on_double_tap(move |tap| _ = weak.upgrade().inspect(|this| this.zoom_in_or_out(tap.location)));
        this.add_interaction(Rc::new(KeyControls(this.weak())));
        this
    }

    /// Shows the picture from `source`, such as a path, upright and fitted. Loading starts at the next commit.
    ///
    /// Given the source that it already shows, the view stays as it is while it checks whether the file has changed.
    pub fn load(&self, source: impl Into<ImageSource>) {
        let source = source.into();
        match self.state.load().filter(|load| load.source == source) {
            Some(load) if load.is_done() && self.refill() != Some(Refill::Moved) => load.recheck(),
            Some(_) => {}
            None => self.state.set_source(self, Some(source)),
        }
    }

    /// Brings a picture into the cache at the size that fits, so that a later [`load`](Self::load) shows it sharp in the
    /// first frame. It starts at the view's next layout, and the latest 16 are kept going. Errors go unreported.
    pub fn prefetch(&self, source: impl Into<ImageSource>) {
        self.state.prefetches.add(source.into());
        self.set_needs_layout();
    }

    /// Shows nothing, and drops any load.
    pub fn clear(&self) {
        self.state.set_source(self, None);
    }

    /// Loads through `loader` instead of the thread's [shared one](ImageLoader::current). A source that the view has is
    /// loaded anew.
    pub fn set_loader(&self, loader: &ImageLoader) {
        drop(self.state.given_loader.replace(Some(image_loaders::enlist(loader))));
        if let Some(load) = self.state.load().filter(|load| load.loader != *loader) {
            self.state.set_source(self, Some(load.source.clone()));
        }
    }

    /// The picture's size in pixels, upright and whatever the turn, once that is known.
    pub fn picture_size(&self) -> Option<PixelSize> {
        self.state.original().map(|original| original.size)
    }

    /// Whether the last frame showed all that is in sight as sharp as it will get.
    pub fn is_sharp(&self) -> bool {
        self.state.is_sharp()
    }

    /// Why the picture, or some of its tiles, could not be decoded. The view goes on showing whatever it has.
    pub fn error(&self) -> Option<ImageError> {
        self.state.load()?.error.borrow().clone()
    }

    /// Calls `handler` from the loop, in the common modes, with the picture's size once all of it shows, or with the
    /// error that the load has ended in. It may start a nested run.
    pub fn on_load(&self, handler: impl Fn(Result<PixelSize, ImageError>) + 'static) {
        self.state.on_load.set(Rc::new(handler));
    }

    /// The zoom at which the view rests, or is about to. It is kept when the view is resized or the picture is turned.
    pub fn picture_zoom(&self) -> PictureZoom {
        self.state.zoom_keeper.zoom(self)
    }

    /// Zooms about the middle. Called after [`load`](Self::load), it also holds for a picture that has not arrived yet.
    pub fn set_picture_zoom(&self, zoom: PictureZoom, animation: Animation) {
        self.state.zoom_keeper.zoom_about(self, zoom, self.bounds().center(), animation);
    }

    /// How often the upright picture is turned a quarter clockwise, from 0 to 3.
    pub fn quarter_turns(&self) -> i32 {
        self.state.turn.get().quarters()
    }

    /// Shows the picture turned so many quarters clockwise from upright, or anticlockwise if the number is negative.
    pub fn set_quarter_turns(&self, quarters: i32) {
        self.state.turn.set(Turn::new(quarters));
        self.set_needs_layout();
    }

    /// Turns the picture on by so many `quarters`. What is in the middle stays there.
    pub fn turn(&self, quarters: i32) {
        self.set_quarter_turns(self.quarter_turns().wrapping_add(quarters));
    }

    /// Sets the colour that shows where the picture is transparent. The default is [`Color::BACKGROUND`].
    pub fn set_matte(&self, color: Color) {
        self.state.matte.set(color);
        self.set_needs_layout();
    }

    /// From the fitted picture to its actual size, or to twice as large if that would gain little, and from any other zoom back.
    fn zoom_in_or_out(&self, pivot: Point) {
        let zoom = match (self.picture_zoom(), 2.0 * self.target_zoom()) {
            (PictureZoom::Fit, ..=1.6) => PictureZoom::ActualSize,
            (PictureZoom::Fit, twice) => PictureZoom::Scale(twice),
            _ => PictureZoom::Fit,
        };
        if self.picture_size().is_some() {
            self.state.zoom_keeper.zoom_about(self, zoom, pivot, Animation::Animated);
        }
    }

    /// Returns whether `key` is one of the picture's.
    fn follow_key(&self, key: &KeyEvent) -> bool {
        let held = |each: char| if each.is_alphabetic() { key.modifiers & Modifiers::SHIFT } else { Modifiers::NONE };
        let meant =
            |shortcut| "+=-01fr".chars().find(|&each| Shortcut::new(Key::Character(each), held(each)) == shortcut);
        let Some(character) = Shortcut::meant_by(key).find_map(meant) else { return false };
        match character {
            _ if self.picture_size().is_none() => return false,
            '+' | '=' => self.step_zoom(1, Animation::Animated),
            '-' => self.step_zoom(-1, Animation::Animated),
            '0' => self.set_picture_zoom(PictureZoom::Fit, Animation::Animated),
            '1' => self.set_picture_zoom(PictureZoom::ActualSize, Animation::Animated),
            'f' => self.set_picture_zoom(PictureZoom::Fill, Animation::Animated),
            'r' => self.turn(if key.modifiers.contains(Modifiers::SHIFT) { -1 } else { 1 }),
            _ => return false,
        }
        true
    }
}

impl Default for PictureView {
    fn default() -> Self {
        Self::new()
    }
}

struct KeyControls(WeakHandle<PictureView>);

impl Interaction for KeyControls {
    fn handle_event(&self, _: &View, event: &Event) -> Response {
        let Event::KeyDown(key) = event else { return Response::Ignored };
        Response::handled_if(self.0.upgrade().is_some_and(|picture| picture.follow_key(key)))
    }

    /// The source stays, since the cell may have been given it for good.
    fn prepare_for_reuse(&self, _: &View) {
        self.0.upgrade().inspect(|picture| picture.state.start_over(picture));
    }
}

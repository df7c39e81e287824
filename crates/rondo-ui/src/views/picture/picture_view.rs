//! The picture view's methods, and its input.

use std::rc::Rc;

use rondo_images::{ImageError, ImageLoader, ImageSource};

use super::picture_geometry::{PictureZoom, Turn};
use super::state::State;
use crate::binding::WeakHandle;
use crate::color::Color;
use crate::event::{Event, Key, KeyEvent, Modifiers, Response};
use crate::geometry::{PixelSize, Point};
use crate::shortcut::Shortcut;
use crate::tree::{Interaction, Refill, View};
use crate::view_handle::view_handle;
use crate::views::scroll::{Animation, ScrollAxes, ScrollView};

/// A view in which the user zooms, pans and turns one picture of any size.
///
/// ```
/// # use rondo_ui::*; use std::path::Path; fn demo() {
/// let picture = PictureView::new();
/// picture.load(Path::new("panorama.jpg"));
/// picture.set_picture_zoom(PictureZoom::ActualSize, Animation::Immediate);
/// # }
/// ```
///
/// The view first shows the best size of the picture that the cache has. It then decodes only the visible tiles, at the
/// size shown.
///
/// It dereferences to a [`ScrollView`] whose [zoom](ScrollView::zoom) is 1 at the picture's actual size. The picture
/// view sets that scroll view's content size, zoom limits and delegate, so do not set them yourself.
#[derive(Clone)]
pub struct PictureView {
    scroll: ScrollView,
    state: Rc<State>,
}

view_handle!(PictureView, scroll: ScrollView, state);

impl PictureView {
    /// Creates a view with no picture.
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

    /// Shows the picture from `source`, such as a path, upright and fitted to the view. Loading starts when the window
    /// next lays out its views.
    ///
    /// If the view already has this source, it keeps its zoom and position, and checks whether the file has changed.
    pub fn load(&self, source: impl Into<ImageSource>) {
        let source = source.into();
        match self.state.overview_load().filter(|load| load.source == source) {
            Some(load) if load.is_done() && self.refill() != Some(Refill::Moved) => load.recheck(),
            Some(_) => {}
            None => self.state.set_source(self, Some(source)),
        }
    }

    /// Loads a picture into the cache at the size that fits this view, so that a later [`load`](Self::load) shows it
    /// sharp in the first frame.
    ///
    /// The prefetch starts at the view's next layout. The view keeps its latest 16 prefetches going. Errors are not
    /// reported.
    pub fn prefetch(&self, source: impl Into<ImageSource>) {
        self.state.prefetches.add(source.into());
        self.set_needs_layout();
    }

    /// Removes the picture and cancels any load.
    pub fn clear(&self) {
        self.state.set_source(self, None);
    }

    /// Makes the view load through `loader` instead of the thread's [shared loader](ImageLoader::current). If the view
    /// has a source, the new loader loads it again.
    pub fn set_loader(&self, loader: &ImageLoader) {
        self.state.loader.set(loader);
        if let Some(load) = self.state.overview_load().filter(|load| load.loader != *loader) {
            self.state.set_source(self, Some(load.source.clone()));
        }
    }

    /// Returns the size in pixels of the upright picture, once that is known. Turning the picture does not change it.
    pub fn picture_size(&self) -> Option<PixelSize> {
        self.state.original().map(|original| original.size)
    }

    /// Returns whether the last frame showed the whole visible part at full sharpness. This stays `false` if a tile
    /// could not be decoded.
    pub fn is_sharp(&self) -> bool {
        self.state.is_sharp()
    }

    /// Returns the reason why the picture, or some of its tiles, could not be decoded. The view keeps showing the
    /// pixels that it has.
    pub fn error(&self) -> Option<ImageError> {
        self.state.overview_load()?.error.borrow().clone()
    }

    /// Calls `handler` with the picture's size once the whole picture shows, or with the error if the load fails.
    ///
    /// The handler runs on this thread's loop, in the common modes, and may start a nested run.
    pub fn on_load(&self, handler: impl Fn(Result<PixelSize, ImageError>) + 'static) {
        self.state.on_load.set(Rc::new(handler));
    }

    /// Returns the present zoom, or during an animation the zoom at its end. The view keeps this zoom when it is
    /// resized or the picture is turned.
    pub fn picture_zoom(&self) -> PictureZoom {
        self.state.zoom_keeper.zoom(self)
    }

    /// Zooms about the middle of the view. If you call this after [`load`](Self::load) and before the picture has
    /// arrived, the picture starts at this zoom.
    pub fn set_picture_zoom(&self, zoom: PictureZoom, animation: Animation) {
        self.state.zoom_keeper.zoom_about(self, zoom, self.bounds().center(), animation);
    }

    /// Returns the number of clockwise quarter turns from upright, from 0 to 3.
    pub fn quarter_turns(&self) -> i32 {
        self.state.turn.get().quarters()
    }

    /// Sets the number of clockwise quarter turns from upright. A negative number turns anticlockwise.
    pub fn set_quarter_turns(&self, quarters: i32) {
        self.state.turn.set(Turn::new(quarters));
        self.set_needs_layout();
    }

    /// Turns the picture by `quarters` more quarter turns clockwise. The point in the middle of the view stays there.
    pub fn turn(&self, quarters: i32) {
        self.set_quarter_turns(self.quarter_turns().wrapping_add(quarters));
    }

    /// Sets the colour that shows where the picture is transparent. The default is [`Color::BACKGROUND`].
    pub fn set_matte(&self, color: Color) {
        self.state.matte.set(color);
        self.set_needs_layout();
    }

    /// Handles a double click. A fitted picture goes to its actual size, or doubles if it is already close to that. Any
    /// other zoom goes back to fitted.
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

    /// Acts on `key` if it is one of the view's shortcuts, and returns whether it was.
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

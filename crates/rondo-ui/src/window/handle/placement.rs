//! A window's size, position and state, and telling its program when they change.

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::{State, Window};
use crate::callback::Slot;
use crate::error::Error;
use crate::geometry::{MAX_WINDOW_LENGTH, PixelSize, Point, Size};
use crate::platform::{Placement, Screen, WindowChange, WindowGeometry, WindowStates, check_position, check_size};
use crate::window::normal_frame::{Frame, NormalFrame};

/// More than a title bar and a border come to, in logical pixels.
const MOST_DECORATION: f64 = 50.0;

bitflags::bitflags! {
    /// The reasons why nobody can see a window. Each comes and goes by itself.
    #[derive(Clone, Copy)]
    pub(super) struct HiddenReasons: u8 {
        const COVERED = 1;
        const UNMAPPED = 1 << 1;
        /// How Windows minimises.
        const EMPTY = 1 << 2;
    }
}

pub(super) struct PlacementState {
    position: Cell<Option<Point>>,
    states: Cell<WindowStates>,
    normal: Cell<NormalFrame>,
    /// The saved position of a window that opened maximised or full screen, until it first has its normal size.
    saved_position: Cell<Option<Point>>,
    hidden_reasons: Cell<HiddenReasons>,
    on_resize: ChangeHandler<Size>,
    on_geometry_change: ChangeHandler<WindowGeometry>,
    on_visibility_change: ChangeHandler<bool>,
    on_active_change: ChangeHandler<bool>,
}

impl PlacementState {
    pub(super) fn new(geometry: WindowGeometry) -> Self {
        Self {
            position: Cell::new(geometry.position),
            states: Cell::new(geometry.states()),
            normal: Cell::new(NormalFrame::new(Frame { position: geometry.position, size: geometry.size })),
            saved_position: Cell::new(geometry.position.filter(|_| !geometry.states().is_empty())),
            hidden_reasons: Cell::new(HiddenReasons::empty()),
            on_resize: ChangeHandler::default(),
            on_geometry_change: ChangeHandler::default(),
            on_visibility_change: ChangeHandler::default(),
            on_active_change: ChangeHandler::default(),
        }
    }

    pub(super) fn clear_handlers(&self) {
        self.on_resize.handler.clear();
        self.on_geometry_change.handler.clear();
        self.on_visibility_change.handler.clear();
        self.on_active_change.handler.clear();
    }
}

/// A handler, and the last value that it was told of.
struct ChangeHandler<T> {
    handler: Slot<dyn Fn(T)>,
    known: Cell<Option<T>>,
}

impl<T> Default for ChangeHandler<T> {
    fn default() -> Self {
        Self { handler: Slot::default(), known: Cell::default() }
    }
}

impl<T: Copy + PartialEq> ChangeHandler<T> {
    fn tell(&self, value: T) {
        if let Some(handler) = self.handler.get().filter(|_| self.known.replace(Some(value)) != Some(value)) {
            handler(value);
        }
    }
}

impl Window {
    /// The size of the content, in logical pixels.
    pub fn size(&self) -> Size {
        self.0.root.bounds().size()
    }

    /// Asks the window system to resize the content area. The system may choose another size, or ignore the request.
    ///
    /// # Errors
    /// Fails if a side is not between 1 and [`MAX_WINDOW_LENGTH`].
    pub fn set_size(&self, size: Size) -> Result<(), Error> {
        check_size(size).map(|()| self.change(WindowChange::Size(size)))
    }

    /// Sets the minimum and maximum size to which the user can resize the window. `None` removes a limit.
    ///
    /// # Errors
    /// Fails if a size is out of range, or if `min` is wider or higher than `max`.
    pub fn set_size_limits(&self, min: Option<Size>, max: Option<Size>) -> Result<(), Error> {
        min.into_iter().chain(max).try_for_each(check_size)?;
        if min.zip(max).is_some_and(|(min, max)| min.width > max.width || min.height > max.height) {
            return Err(Error::SizeLimits);
        }
        self.change(WindowChange::SizeLimits { min, max });
        Ok(())
    }

    /// The top left corner of the window's frame, in [the desktop's units](Screen). It is `None` until the system has
    /// placed the window, and always on Wayland.
    pub fn position(&self) -> Option<Point> {
        self.0.placement.position.get()
    }

    /// Asks the window system to move the window. Wayland ignores the request.
    ///
    /// # Errors
    /// Fails if a coordinate is not between -32767 and 32767.
    pub fn set_position(&self, position: Point) -> Result<(), Error> {
        check_position(position).map(|()| self.change(WindowChange::Position(position)))
    }

    /// The desktop's screens, with the primary one first. The list is empty once the window has closed.
    pub fn screens(&self) -> Vec<Screen> {
        self.platform().map(|platform| platform.screens()).unwrap_or_default()
    }

    /// The time between two refreshes of the window's screen. It is a 60th of a second while the true rate is unknown.
    pub fn refresh_interval(&self) -> Duration {
        self.0.context.clock.interval()
    }

    /// Whether the window system has maximised the window.
    pub fn is_maximized(&self) -> bool {
        self.is(WindowStates::MAXIMIZED)
    }

    /// Asks the window system to maximise the window, or to give it back its normal size.
    pub fn set_maximized(&self, maximized: bool) {
        self.change(WindowChange::Maximized(maximized));
    }

    /// Whether the window fills its screen, with no frame.
    pub fn is_full_screen(&self) -> bool {
        self.is(WindowStates::FULL_SCREEN)
    }

    /// Asks the window system to let the window fill its screen, or to put it back as it was.
    pub fn set_full_screen(&self, full_screen: bool) {
        self.change(WindowChange::FullScreen(full_screen));
    }

    /// Whether the window is minimised. This is always `false` on Wayland.
    pub fn is_minimized(&self) -> bool {
        self.is(WindowStates::MINIMIZED)
    }

    /// Asks the window system to minimise the window. [`raise`](Self::raise) brings it back.
    pub fn minimize(&self) {
        self.change(WindowChange::Minimize);
    }

    /// Brings the window to the front and activates it, restoring it if it is minimised.
    ///
    /// Some systems, including Wayland, do not allow that. There the window asks for the user's attention instead.
    pub fn raise(&self) {
        self.change(WindowChange::Raise);
    }

    /// Whether the user can see the window, as far as the system reports. Rondo draws nothing in a window that is not
    /// visible.
    ///
    /// A window is not visible while it is closed, minimised, on another workspace or completely covered.
    pub fn is_visible(&self) -> bool {
        self.is_open() && self.0.placement.hidden_reasons.get().is_empty()
    }

    /// The window's size, position and state. Save it, and pass it to
    /// [`App::open_window_at`](crate::App::open_window_at) to restore the window.
    ///
    /// After the window has closed, this still returns its last geometry.
    pub fn geometry(&self) -> WindowGeometry {
        let Frame { position, size } = self.0.placement.normal.get().get();
        let [width, height] = [size.width, size.height].map(|length| length.clamp(1.0, MAX_WINDOW_LENGTH));
        WindowGeometry {
            size: Size::new(width, height),
            position: position.filter(|position| check_position(*position).is_ok()),
            is_maximized: self.is_maximized(),
            is_full_screen: self.is_full_screen(),
        }
    }

    /// Calls `handler` with the new [size](Self::size) whenever the user or the app has resized the window. You do not
    /// need it for layout, which happens automatically.
    pub fn on_resize(&self, handler: impl Fn(Size) + 'static) {
        self.watch(&self.0.placement.on_resize, self.size(), Rc::new(handler));
    }

    /// Calls `handler` with each new [geometry](Self::geometry): when the window has moved or been resized, or has
    /// entered or left the maximised or the full-screen state.
    pub fn on_geometry_change(&self, handler: impl Fn(WindowGeometry) + 'static) {
        self.watch(&self.0.placement.on_geometry_change, self.geometry(), Rc::new(handler));
    }

    /// Calls `handler` with the new value of [`is_visible`](Self::is_visible) whenever that changes while the window is
    /// open.
    pub fn on_visibility_change(&self, handler: impl Fn(bool) + 'static) {
        self.watch(&self.0.placement.on_visibility_change, self.is_visible(), Rc::new(handler));
    }

    /// Whether this window gets the keyboard's input, and not another window or another program.
    pub fn is_active(&self) -> bool {
        self.is_open() && self.0.root.is_in_active_window()
    }

    /// Calls `handler` with the new value of [`is_active`](Self::is_active) whenever that changes while the window is
    /// open. The user's return is a good time to look for files that other programs have changed.
    pub fn on_active_change(&self, handler: impl Fn(bool) + 'static) {
        self.watch(&self.0.placement.on_active_change, self.is_active(), Rc::new(handler));
    }

    /// An empty window keeps its layout, for when it comes back.
    pub(super) fn take_size(&self, size: PixelSize) {
        let is_empty = size == PixelSize::default();
        self.set_hidden_for(HiddenReasons::EMPTY, is_empty);
        if !is_empty && self.0.size.replace(size) != size {
            self.repaint_all();
        }
    }

    pub(super) fn take_placement(&self, Placement { position, size, states }: Placement, time: Instant) {
        let PlacementState { normal, states: known_states, .. } = &self.0.placement;
        // Windows parks a minimised window far off the screen, and forgets meanwhile that it is maximised.
        if states.contains(WindowStates::MINIMIZED) || size == PixelSize::default() {
            known_states.set(known_states.get() & WindowStates::ENLARGED | states);
        } else {
            let size = self.0.context.scale.get().logical_size(size);
            self.0.placement.position.set(position);
            // Openbox takes this state from a window that fills the screen, and gives it back afterwards.
            let was_maximized = states.contains(WindowStates::FULL_SCREEN) && self.is_maximized();
            known_states.set(if was_maximized { states | WindowStates::MAXIMIZED } else { states });
            normal.set(normal.get().after(Frame { position, size }, states, time));
            if !states.intersects(WindowStates::ENLARGED) && size == normal.get().get().size {
                self.restore_saved_position();
            }
        }
        self.set_hidden_for(HiddenReasons::UNMAPPED, states.intersects(WindowStates::UNSEEN));
    }

    pub(super) fn set_hidden_for(&self, reason: HiddenReasons, holds: bool) {
        let State { placement, context, dispatcher, .. } = &*self.0;
        let mut reasons = placement.hidden_reasons.get();
        reasons.set(reason, holds);
        if placement.hidden_reasons.replace(reasons).is_empty() != reasons.is_empty() {
            context.clock.set_hidden(holds);
            self.0.root.announce_window_visibility();
            if holds { dispatcher.interrupt() } else { self.request_what_is_owed() }
        }
    }

    /// Calls the handlers whose values have changed. A live resize arrives inside a commit, so the next event reports
    /// it.
    pub(super) fn tell_of_placement(&self) {
        let PlacementState { on_resize, on_geometry_change, on_visibility_change, on_active_change, .. } =
            &self.0.placement;
        if !self.is_committing() {
            on_resize.tell(self.size());
            on_geometry_change.tell(self.geometry());
            on_visibility_change.tell(self.is_visible());
            on_active_change.tell(self.is_active());
        }
    }

    /// xfwm4 computes the normal position of a window that opens maximised from the thinner frame that it has then. The
    /// window would drift at each start, so this moves it back. A window that is further away was dragged by the user.
    fn restore_saved_position(&self) {
        if let Some((saved_position, now)) = self.0.placement.saved_position.take().zip(self.position())
            && now != saved_position
            && (now - saved_position).length() <= MOST_DECORATION * self.scale_factor()
        {
            self.change(WindowChange::Position(saved_position));
        }
    }

    fn is(&self, state: WindowStates) -> bool {
        self.0.placement.states.get().contains(state)
    }

    fn watch<T>(&self, watch: &ChangeHandler<T>, now: T, handler: Rc<dyn Fn(T)>) {
        if self.is_open() {
            watch.known.set(Some(now));
            watch.handler.set(handler);
        }
    }
}

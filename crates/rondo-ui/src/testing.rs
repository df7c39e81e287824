//! Driving an app with no display, on a virtual clock.

use std::any::Any;
use std::rc::Rc;
use std::time::Duration;

use rondo_loop::{RunLoop, VirtualClock};

use crate::app::App;
use crate::bitmap::Bitmap;
use crate::event::{Key, KeyEvent, Modifiers, PointerButton, ScrollDelta, ScrollPhase};
use crate::geometry::{Point, Rect, Size};
use crate::images::ImageLoader;
use crate::pixels::Scale;
use crate::platform::headless::{Display, Headless, HeadlessWindow};
use crate::platform::{Input, PlatformEvent, QueuedEvent};
use crate::text::{FontSource, use_fonts};
use crate::view::View;
use crate::window::{Desktop, Window};

/// An app that is still busy after this much virtual time will never settle.
const SETTLE_LIMIT: Duration = Duration::from_secs(60);

/// An [`App`] whose windows are buffers in memory, and whose time passes only when told to.
///
/// Everything else is the code that runs on a real display: input goes through the same queue, gestures switch the same
/// modes, and frames are paced, damaged and presented in the same way. Use one per thread; tests may run in parallel.
///
/// ```
/// use rondo_ui::testing::Harness;
/// use rondo_ui::{Label, ListView, Size};
///
/// let harness = Harness::new();
/// let list = ListView::new(Label::default);
/// list.set_row_height(30.0);
/// list.set_rows(1000, |label, index| label.set_text(format!("Row {index}")));
/// let window = harness.show(&list, Size::new(300.0, 300.0));
///
/// window.move_pointer((150.0, 150.0));
/// window.wheel(2.0);
/// harness.settle();
/// assert_eq!(list.visible_rows(), 4..14);
/// ```
pub struct Harness {
    app: App,
    clock: VirtualClock,
}

impl Harness {
    /// A harness with only the bundled fonts, so that its pixels are the same on every machine.
    ///
    /// # Panics
    /// Inside a run of this thread's loop.
    pub fn new() -> Self {
        Self::with_fonts(FontSource::Bundled)
    }

    /// As [`new`](Self::new), with the fonts that a real window would use.
    pub fn with_system_fonts() -> Self {
        Self::with_fonts(FontSource::System)
    }

    fn with_fonts(fonts: FontSource) -> Self {
        let clock = VirtualClock::install();
        use_fonts(fonts);
        let desktop = Desktop::new(|_| Ok(Headless::default())).expect("the headless platform cannot fail");
        Self { app: App(desktop), clock }
    }

    /// The app, for the code under test.
    pub fn app(&self) -> &App {
        &self.app
    }

    /// The clock. Advancing it directly stands for a callback that takes time.
    pub fn clock(&self) -> &VirtualClock {
        &self.clock
    }

    /// Opens a window with `content`, and runs the loop until its first frame has been presented.
    ///
    /// # Panics
    /// If `size` is not one that a window can have.
    #[track_caller]
    pub fn show(&self, content: impl AsRef<View>, size: Size) -> TestWindow {
        let window = self.app.open_window("Test", size).unwrap_or_else(|error| panic!("{error}"));
        window.set_content(content);
        self.next_frame();
        self.window(&window)
    }

    /// The user's side of one of the app's windows.
    ///
    /// # Panics
    /// If the window is closed, or is not this harness's.
    #[track_caller]
    pub fn window(&self, window: &Window) -> TestWindow {
        let platform = window.platform().and_then(|platform| (platform as Rc<dyn Any>).downcast().ok());
        TestWindow {
            window: window.clone(),
            platform: platform.expect("an open headless window"),
            app: self.app.clone(),
        }
    }

    /// Runs the loop while `duration` passes.
    #[track_caller]
    pub fn advance(&self, duration: Duration) {
        self.run_until(|| false, duration);
    }

    /// Runs the loop until `condition` holds, for at most `timeout`. Returns whether it does.
    ///
    /// # Panics
    /// Inside layout, drawing or a frame callback.
    #[track_caller]
    pub fn run_until(&self, mut condition: impl FnMut() -> bool, timeout: Duration) -> bool {
        self.app.0.run_until(&mut condition, timeout).unwrap_or_else(|error| panic!("{error}"));
        condition()
    }

    /// Delivers the input that waits, and runs the loop until each window has committed once, or owes nothing.
    #[track_caller]
    pub fn next_frame(&self) {
        let count = || self.app.windows().into_iter().map(|window| (window.commits(), window)).collect();
        let mut before: Vec<_> = count();
        let committed = || {
            if self.app.0.queue().len() > 0 {
                before = count();
                return false;
            }
            before.iter().all(|(commits, window)| !window.owes_commit() || window.commits() > *commits)
        };
        self.run_until(committed, SETTLE_LIMIT);
    }

    /// Runs the loop until no input waits, no gesture or animation goes on, no image is loading, and all of that is on
    /// screen. The app's own timers do not count.
    ///
    /// # Panics
    /// If that takes more than a minute of virtual time.
    #[track_caller]
    pub fn settle(&self) {
        let is_busy = |window: &Window| window.owes_commit() || window.is_tracking();
        let is_idle = || {
            self.app.0.queue().len() == 0 && ImageLoader::current().is_idle() && !self.app.windows().iter().any(is_busy)
        };
        // Blocks posted in the last turn may have more to do.
        for _ in 0..2 {
            self.advance(Duration::ZERO);
            assert!(self.run_until(is_idle, SETTLE_LIMIT), "the app is still busy after {SETTLE_LIMIT:?}");
        }
    }
}

impl Default for Harness {
    fn default() -> Self {
        Self::new()
    }
}

/// A headless window from the outside: its user's hands, its window system, and its screen.
///
/// Input is only queued. It is delivered when the loop next runs, as real input is.
#[derive(Clone)]
pub struct TestWindow {
    window: Window,
    platform: Rc<HeadlessWindow>,
    app: App,
}

impl std::ops::Deref for TestWindow {
    type Target = Window;

    fn deref(&self) -> &Window {
        &self.window
    }
}

impl TestWindow {
    /// Moves the mouse to a point in the window, or outside it.
    pub fn move_pointer(&self, to: impl Into<Point>) {
        self.input(Input::PointerMoved(to.into()));
    }

    /// Presses the primary button at a point.
    pub fn press(&self, at: impl Into<Point>) {
        self.move_pointer(at);
        self.input(Input::PointerDown(PointerButton::Primary));
    }

    /// Releases the primary button.
    pub fn release(&self) {
        self.input(Input::PointerUp(PointerButton::Primary));
    }

    /// Presses and releases the primary button at a point.
    pub fn click(&self, at: impl Into<Point>) {
        self.press(at);
        self.release();
    }

    /// Turns the wheel down by some notches, or up if they are negative.
    pub fn wheel(&self, notches: f64) {
        self.scroll(ScrollDelta::Notches(Point::new(0.0, notches)), ScrollPhase::Moved);
    }

    /// Sends any wheel or touchpad event.
    pub fn scroll(&self, delta: ScrollDelta, phase: ScrollPhase) {
        self.input(Input::Scroll(delta, phase));
    }

    /// Sets the modifier keys that are held during later pointer and wheel events.
    pub fn hold(&self, modifiers: Modifiers) {
        self.input(Input::Modifiers(modifiers));
    }

    /// Presses and releases a key.
    pub fn key(&self, key: Key) {
        self.key_with(key, Modifiers::NONE);
    }

    /// Presses and releases a key with modifiers held.
    pub fn key_with(&self, key: Key, modifiers: Modifiers) {
        let text = if let Key::Character(character) = key { Some(character.to_string()) } else { None };
        let event = KeyEvent { key, text, modifiers };
        self.input(Input::KeyDown(event.clone()));
        self.input(Input::KeyUp(event));
    }

    /// Resizes the window and sets its scale factor, as a drag to another monitor might.
    pub fn resize(&self, size: Size, scale_factor: f64) {
        let scale = Scale::new(scale_factor);
        self.send(PlatformEvent::ScaleChanged(scale));
        self.send(PlatformEvent::Resized(scale.snap_size(size.clamped())));
    }

    /// Gives the keyboard to another program.
    pub fn lose_focus(&self) {
        self.send(PlatformEvent::FocusLost);
    }

    /// Minimises or covers the window.
    pub fn hide(&self) {
        self.send(PlatformEvent::Hidden);
    }

    /// Brings the window back after [`hide`](Self::hide).
    pub fn reveal(&self) {
        self.send(PlatformEvent::Shown);
    }

    /// Clicks the close button.
    pub fn request_close(&self) {
        self.send(PlatformEvent::CloseRequested);
    }

    /// Sets how many frames old the buffer for each frame is: 1 as on X11 and Windows, which is the default, 2 as on
    /// Wayland, or 0 for a new buffer as on macOS.
    pub fn set_buffer_age(&self, age: usize) {
        self.platform.display.borrow_mut().buffer_age = age;
    }

    /// Sets the time between the display's refreshes. The default is that of 60 Hz.
    pub fn set_refresh_interval(&self, interval: Duration) {
        self.platform.display.borrow_mut().refresh_interval = Some(interval);
        self.send(PlatformEvent::Moved);
    }

    /// What the display shows: the sum of all frames presented, each only where it reported damage.
    pub fn screenshot(&self) -> Bitmap {
        let Display { size, screen, .. } = &*self.platform.display.borrow();
        Bitmap::from_window(*size, screen.clone())
    }

    /// The number of frames presented.
    pub fn frames(&self) -> u64 {
        self.platform.display.borrow().frames
    }

    /// The rectangles that the last frame reported as changed.
    pub fn damage(&self) -> Vec<Rect> {
        let scale = Scale::new(self.scale_factor());
        self.platform.display.borrow().last_damage.rects().map(|rect| scale.logical_rect(rect)).collect()
    }

    fn input(&self, input: Input) {
        self.send(PlatformEvent::Input(input));
    }

    fn send(&self, event: PlatformEvent) {
        self.app.0.queue().push(QueuedEvent::Window(self.window.id(), event, RunLoop::current().now()));
    }
}

//! A test window, and what the window system does to it.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::{Rc, Weak};

use rondo_loop::{Activity, Observer, RunLoop};

use crate::app::App;
use crate::color::Appearance;
use crate::cursor::Cursor;
use crate::geometry::{Rect, Size};
use crate::pixels::Scale;
use crate::platform::PlatformEvent;
use crate::platform::headless::HeadlessWindow;
use crate::platform::headless_resize::BorderDrags;
use crate::window::Window;

/// A [`Harness`](super::Harness)'s window, on which a test plays the user and the window system. It dereferences to the
/// [`Window`].
///
/// Input is only queued, as real input is. The app receives it when the loop next runs, for example in
/// [`Harness::settle`](super::Harness::settle). Points are in the window's coordinates.
#[derive(Clone)]
pub struct TestWindow {
    pub(super) window: Window,
    pub(super) platform: Rc<HeadlessWindow>,
    pub(super) app: App,
    pub(super) border_drags: BorderDrags,
    pub(super) dialog_watchers: Weak<RefCell<Vec<Observer>>>,
}

impl std::ops::Deref for TestWindow {
    type Target = Window;

    fn deref(&self) -> &Window {
        &self.window
    }
}

impl TestWindow {
    /// Calls `user` from the loop once the app's next dialog has opened, so that it can answer the dialog.
    ///
    /// [`run_modal`](crate::Dialog::run_modal) returns only when its dialog is answered, so call this before the click
    /// that opens the dialog. If no dialog opens, `user` is dropped with the harness.
    pub fn on_next_dialog(&self, user: impl FnOnce(&TestWindow) + 'static) {
        let (opened, mut waiting) = (self.app.0.dialogs_opened(), Some((self.clone(), user)));
        let watch = move |_| {
            if let Some((window, user)) = waiting.take_if(|(window, _)| window.app.0.dialogs_opened() > opened) {
                RunLoop::current().post(move || user(&window));
            }
        };
        if let Some(watchers) = self.dialog_watchers.upgrade() {
            watchers.borrow_mut().push(Observer::new(Activity::BEFORE_WAITING).start(watch));
        }
    }

    /// Drops a file on the window.
    pub fn drop_file(&self, path: impl Into<PathBuf>) {
        self.send(PlatformEvent::FileDropped(path.into()));
    }

    /// Resizes the window and sets its scale factor, as a drag to another monitor might.
    pub fn resize(&self, size: Size, scale_factor: f64) {
        self.platform.set_scale(Scale::new(scale_factor));
        self.platform.resize(size.clamped());
    }

    /// Resizes the window as Windows and macOS do at each step of a border drag: at once, with no turn of the loop.
    /// [`live_resize`](Self::live_resize) plays a whole drag.
    pub fn drag_border(&self, size: Size) {
        self.platform.resize(size.clamped());
        self.app.0.queue().redraw_now();
    }

    /// Switches the system between light and dark.
    pub fn set_system_appearance(&self, appearance: Appearance) {
        self.send(PlatformEvent::AppearanceChanged(appearance));
    }

    /// Returns whether the title bar is light or dark.
    pub fn title_bar_appearance(&self) -> Appearance {
        self.platform.properties.borrow().title_bar
    }

    /// Takes the keyboard back after [`lose_focus`](Self::lose_focus).
    pub fn gain_focus(&self) {
        self.send(PlatformEvent::FocusGained);
    }

    /// Gives the keyboard to another program.
    pub fn lose_focus(&self) {
        self.send(PlatformEvent::FocusLost);
    }

    /// Puts the window out of sight, as covering it or switching to another workspace does.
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

    /// Makes the command key with Q, in this window, ask all the app's windows to close, as it does on macOS.
    pub fn enable_quit_key(&self) {
        self.platform.properties.borrow_mut().has_quit_key = true;
    }

    /// Returns how often the app has asked to bring this window to the front.
    pub fn times_raised(&self) -> u64 {
        self.platform.properties.borrow().raises
    }

    /// Returns the mouse pointer's shape.
    pub fn cursor(&self) -> Cursor {
        self.platform.properties.borrow().cursor
    }

    /// Returns how often the input method has been told to discard the text that it was composing.
    pub fn discarded_compositions(&self) -> u64 {
        self.platform.properties.borrow().discarded_compositions
    }

    /// Returns the rectangle beside which an input method would put its window, or `None` if input methods are off.
    pub fn text_input_area(&self) -> Option<Rect> {
        self.platform.properties.borrow().text_input_area
    }

    pub(super) fn send(&self, event: PlatformEvent) {
        self.platform.send(event);
    }
}

impl std::fmt::Debug for TestWindow {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("TestWindow").field(&self.window).finish()
    }
}

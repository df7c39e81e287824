//! An app with no display, and the passing of its time.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use rondo_loop::{Mode, Observer, Timer, VirtualClock};

use super::window::TestWindow;
use crate::app::App;
use crate::color::Appearance;
use crate::geometry::Size;
use crate::image_loaders;
use crate::platform::QueuedEvent;
use crate::platform::headless::Headless;
use crate::platform::headless_clipboard::{ClipboardOwner, HeadlessClipboard};
use crate::platform::headless_desktop::HeadlessDesktop;
use crate::platform::headless_resize::BorderDrags;
use crate::text::{FontSource, use_fonts};
use crate::theme::DesktopSettings;
use crate::tree::{Census, View};
use crate::window::{Desktop, Root, Window};

/// An app that is still busy after this much virtual time will never settle.
const SETTLE_LIMIT: Duration = Duration::from_secs(60);

/// Runs an [`App`] in a test. Its windows are buffers in memory, and its time passes only when you say so.
///
/// Everything else is the code that runs on a real display: input goes through the same queue, and frames are laid out,
/// painted and paced in the same way. Make one harness in each test. Tests may run in parallel.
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
    /// The observers of `on_next_dialog`. They hold the app, so the app must not own them.
    dialog_watchers: Rc<RefCell<Vec<Observer>>>,
    app: App,
    clock: VirtualClock,
    border_drags: BorderDrags,
    clipboard: Rc<HeadlessClipboard>,
    pub(super) desktop: Rc<HeadlessDesktop>,
    census: Rc<Census>,
}

impl Harness {
    /// Makes a harness that has only the bundled fonts, so that its pixels are the same on every machine.
    ///
    /// # Panics
    /// If this thread's loop is running.
    pub fn new() -> Self {
        Self::with_fonts(FontSource::Bundled)
    }

    /// Like [`new`](Self::new), but with the fonts that a real window would use.
    pub fn with_system_fonts() -> Self {
        Self::with_fonts(FontSource::System)
    }

    fn with_fonts(fonts: FontSource) -> Self {
        let clock = VirtualClock::install();
        let border_drags = BorderDrags::install(clock.clone());
        use_fonts(fonts);
        let clipboard = Rc::new(HeadlessClipboard::new(clock.clone()));
        let desktop = Rc::new(HeadlessDesktop::default());
        let app = Desktop::new(|queue| Ok(Headless::new(queue, clipboard.clone(), desktop.clone())))
            .expect("the headless platform cannot fail");
        Self {
            dialog_watchers: Rc::default(),
            app: App(app),
            clock,
            border_drags,
            clipboard,
            desktop,
            census: Census::start(),
        }
    }

    /// Returns the app, to pass to the code under test.
    pub fn app(&self) -> &App {
        &self.app
    }

    /// Returns the virtual clock. Advance it inside a callback to pretend that the callback takes time.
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

    /// Returns the [`TestWindow`] for a window that the code under test has opened.
    ///
    /// # Panics
    /// If the window is closed, or is not a harness's window.
    #[track_caller]
    pub fn window(&self, window: &Window) -> TestWindow {
        let platform = window.platform().and_then(|platform| (platform as Rc<dyn Any>).downcast().ok());
        TestWindow {
            window: window.clone(),
            platform: platform.expect("an open headless window"),
            app: self.app.clone(),
            border_drags: self.border_drags.clone(),
            dialog_watchers: Rc::downgrade(&self.dialog_watchers),
        }
    }

    /// Returns the views that were made after this harness, are still alive, and are in no open window. Of a tree of
    /// such views, only the top one is listed.
    ///
    /// Close the windows and drop your own handles first. Any view that is left is held by a reference cycle, most
    /// often by a handler that owns its own view.
    pub fn leaked_views(&self) -> Vec<View> {
        let is_window_root = |view: &View| view.behavior::<Root>().is_some();
        View::alive_in(&self.census)
            .into_iter()
            .filter(|view| view.superview().is_none() && !is_window_root(view))
            .collect()
    }

    /// Sets how quickly text arrives from the clipboard and the primary selection, in all later reads.
    pub fn set_clipboard_owner(&self, owner: ClipboardOwner) {
        self.clipboard.owner.set(owner);
    }

    /// Changes the desktop's settings, as a user would. They start at their defaults, whatever the real desktop's
    /// settings are.
    pub fn change_desktop_settings(&self, change: impl FnOnce(&mut DesktopSettings)) {
        let mut settings = self.desktop.settings.get();
        change(&mut settings);
        // A desktop that no longer prefers an appearance is light.
        let light = self.desktop.settings.get().appearance.map(|_| Appearance::Light);
        settings.appearance = settings.appearance.or(light);
        self.desktop.settings.set(settings);
        self.app.0.queue().push(QueuedEvent::SettingsChanged);
    }

    /// Cuts the connection to the display, as if the compositor had crashed.
    pub fn lose_display(&self) {
        self.app.0.queue().push(QueuedEvent::DisplayLost);
    }

    /// Runs the loop until `duration` has passed on the virtual clock. Timers fire at their exact times, and nothing
    /// really sleeps.
    ///
    /// # Panics
    /// As [`run_until`](Self::run_until) does.
    #[track_caller]
    pub fn advance(&self, duration: Duration) {
        self.run_until(|| false, duration);
    }

    /// Runs the loop until `condition` holds, or `timeout` has passed. Returns whether the condition holds.
    ///
    /// # Panics
    /// If it is called during layout, drawing or a frame callback, or if a [`run_modal`](crate::Dialog::run_modal) is
    /// still unanswered a minute after `timeout`.
    #[track_caller]
    pub fn run_until(&self, mut condition: impl FnMut() -> bool, timeout: Duration) -> bool {
        let _watchdog = Timer::after(timeout.saturating_add(SETTLE_LIMIT))
            .in_modes(Mode::MODAL)
            .start(|_| panic!("nobody answers the dialog; say what the user does with `on_next_dialog` first"));
        self.app.0.run_until(&mut condition, timeout).unwrap_or_else(|error| panic!("{error}"));
        condition()
    }

    /// Delivers the queued input, and runs the loop until each window that has pending changes has laid them out and
    /// drawn them once.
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

    /// Runs the loop until an animated picture shows its next frame, and returns whether that happened.
    ///
    /// It returns `false` at once if no picture is playing. It also returns `false` if the last one finishes first, or
    /// none moves within a minute. The clock stands still while a frame is decoded, so the same time passes on every
    /// machine.
    #[track_caller]
    pub fn next_image_frame(&self) -> bool {
        let statistics = || image_loaders::all().map(|loader| loader.statistics());
        let frames = || statistics().map(|each| each.animation_frames).sum::<u64>();
        let before = frames();
        self.run_until(|| frames() != before || statistics().all(|each| each.playing_animations == 0), SETTLE_LIMIT);
        let has_moved = frames() != before;
        self.next_frame();
        has_moved
    }

    /// Runs the loop until the app is at rest: all input is delivered, all gestures, animations, pastes and image loads
    /// are over, and the result is on screen.
    ///
    /// This does not wait for the app's own timers and background work, or for further frames of animated pictures. Use
    /// [`advance`](Self::advance) or [`run_until`](Self::run_until) for those.
    ///
    /// # Panics
    /// If the app is still busy after a minute of virtual time.
    #[track_caller]
    pub fn settle(&self) {
        let is_idle = || {
            self.app.0.queue().len() == 0
                && image_loaders::all().all(|loader| loader.is_idle())
                && !self.app.windows().iter().any(Window::is_busy)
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

impl std::fmt::Debug for Harness {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Harness").field("app", &self.app).finish_non_exhaustive()
    }
}

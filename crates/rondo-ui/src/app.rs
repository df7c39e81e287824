//! The entry point of a program with windows.

use std::borrow::Cow;
use std::rc::Rc;
use std::time::Duration;

use rondo_images::Bitmap;

use crate::error::Error;
use crate::geometry::Size;
use crate::platform::winit::Winit;
use crate::platform::{Clipboard, WindowChange, WindowGeometry};
use crate::text::{FontError, FontFamily, FontSource, add_font, font_names, use_fonts};
use crate::theme::{DesktopSettings, Theme};
use crate::window::{Desktop, UrlOpening, Window};

/// A program's connection to the desktop. Make one, on the main thread; clones are handles to the same app.
///
/// It makes the thread's [`RunLoop`](rondo_loop::RunLoop) wait for the display, marks the Tracking and Modal modes as
/// common, and installs the observer that commits layout and drawing before each wait.
#[derive(Clone)]
pub struct App(pub(crate) Rc<Desktop>);

impl App {
    /// Connects to the display. For an app that needs none, see [`Harness`](crate::testing::Harness).
    ///
    /// # Errors
    /// If there is no display, a library or an X extension that it needs is missing, this is not the main thread, or the
    /// process already has an app.
    pub fn new() -> Result<Self, Error> {
        use_fonts(FontSource::System);
        Desktop::new(Winit::connect).map(Self)
    }

    /// Opens a window whose content has `size`, in logical pixels.
    ///
    /// # Errors
    /// If the size is out of range, or the window system refuses.
    pub fn open_window(&self, title: &str, size: Size) -> Result<Window, Error> {
        self.open_window_at(title, WindowGeometry::new(size))
    }

    /// Opens a window as one [was](Window::geometry). It appears in its place and state at once. If the screens have
    /// changed so that it would be out of reach there, it is moved, and shrunk if need be.
    ///
    /// # Errors
    /// If the size or the position is out of range, or the window system refuses.
    pub fn open_window_at(&self, title: &str, geometry: WindowGeometry) -> Result<Window, Error> {
        self.0.open_window(title, geometry)
    }

    /// The name that the desktop knows the app by: the one that was [set](Self::set_id), or else the program's file name.
    pub fn id(&self) -> String {
        self.0.platform().identity().borrow().id()
    }

    /// Names the app to the desktop, for the windows that open from now on. It is their app id on Wayland, and their class
    /// on X11 and Windows. Linux's desktops find the app's name and icon in the file `ID.desktop`.
    ///
    /// # Errors
    /// Unless `id` is 1 to 255 ASCII letters, digits, dots, hyphens and underscores, such as `org.example.Notes`.
    pub fn set_id(&self, id: &str) -> Result<(), Error> {
        self.0.platform().identity().borrow_mut().set_id(id)
    }

    /// The icon that was last [set](Self::set_icon).
    pub fn icon(&self) -> Option<Bitmap> {
        self.0.platform().identity().borrow().icon().cloned()
    }

    /// Gives every window this icon on X11 and Windows, also those that open later. Wayland takes the icon from the app's
    /// [desktop file](Self::set_id), and macOS from its bundle.
    ///
    /// # Errors
    /// If a side is not from 1 to 1024 pixels.
    pub fn set_icon(&self, icon: &Bitmap) -> Result<(), Error> {
        self.0.platform().identity().borrow_mut().set_icon(icon)?;
        for window in self.windows().iter().filter_map(Window::platform) {
            window.change(WindowChange::Icon(icon.clone()));
        }
        Ok(())
    }

    /// Opens `url` in the user's program for it, such as a browser for `https:`. Await the result to learn of a failure.
    ///
    /// The URL goes to that program as one argument, never through a shell, with spaces, quotes and the like escaped as
    /// `%20`. Any scheme is passed on, and `file:` can start a program, so check the scheme of a URL that a stranger wrote.
    pub fn open_url(&self, url: &str) -> UrlOpening {
        UrlOpening::start(url, |url| self.0.platform().open_url(url))
    }

    /// The open windows, oldest first.
    pub fn windows(&self) -> Vec<Window> {
        self.0.windows()
    }

    /// The theme that was last [set](Self::set_theme).
    pub fn theme(&self) -> Theme {
        self.0.theme()
    }

    /// Restyles every window, also those that open later. A window or a view can override any part of it.
    pub fn set_theme(&self, theme: Theme) {
        self.0.set_theme(theme);
    }

    /// What the user has chosen in the desktop's settings. Views follow it by themselves, through their theme.
    pub fn desktop_settings(&self) -> DesktopSettings {
        self.0.settings()
    }

    /// Adds the fonts in a TTF, OTF or TTC file, and returns the family of the first. Text in open windows is laid out
    /// again. Fonts with one family name form one family, which hides an installed family of that name.
    ///
    /// # Errors
    /// If the bytes are not such a file. Nothing has changed then.
    pub fn add_font(&self, bytes: impl Into<Cow<'static, [u8]>>) -> Result<FontFamily, FontError> {
        add_font(bytes.into()).inspect(|_| self.0.font_added())
    }

    /// The names of the installed and the added font families in alphabetical order, for [`FontFamily::from_name`].
    pub fn font_names(&self) -> Vec<String> {
        font_names()
    }

    /// The system's clipboard.
    pub fn clipboard(&self) -> Clipboard {
        self.0.clipboard()
    }

    /// Runs the loop until [`quit`](Self::quit) or until no window is open, and then closes the windows.
    ///
    /// Before they close, dialogs end and woken tasks are [polled](rondo_loop::RunLoop::flush_tasks), so a task that
    /// awaits a dialog gets its error. Nothing waits for a task that then sleeps or stays busy.
    ///
    /// # Errors
    /// If the display is lost, or a frame cannot be presented.
    pub fn run(&self) -> Result<(), Error> {
        let outcome = self.0.run_until(|| self.0.is_finished(), Duration::MAX);
        if !matches!(outcome, Err(Error::RunInsideCommit)) {
            self.0.finish();
        }
        outcome
    }

    /// Ends every dialog, and makes [`run`](Self::run) return once the current turn, and any run nested in it, has
    /// ended.
    pub fn quit(&self) {
        self.0.quit();
    }
}

impl std::fmt::Debug for App {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("App").field("windows", &self.windows()).finish()
    }
}

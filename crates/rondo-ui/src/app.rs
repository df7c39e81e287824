//! The entry point of a program with windows.

use std::borrow::Cow;
use std::rc::Rc;
use std::time::Duration;

use rondo_images::Bitmap;

use crate::binding::{BindTarget, WeakHandle};
use crate::color::Appearance;
use crate::error::Error;
use crate::geometry::Size;
use crate::platform::winit::Winit;
use crate::platform::{Clipboard, WindowChange, WindowGeometry};
use crate::text::{FontError, FontFamily, FontSource, add_font, font_names, use_fonts};
use crate::theme::{DesktopSettings, Theme};
use crate::window::{Desktop, UrlOpening, Window};

/// A program's connection to the desktop. It opens windows and runs the loop that delivers their events.
///
/// ```no_run
/// use rondo_ui::{App, Label, Size};
///
/// let app = App::new()?;
/// app.open_window("Hello", Size::new(320.0, 120.0))?.set_content(Label::new("Hello, Rondo"));
/// app.run()?;
/// # Ok::<(), rondo_ui::Error>(())
/// ```
///
/// Create one app, on the main thread. A clone is another handle to the same app.
///
/// The app uses the thread's [`RunLoop`](rondo_loop::RunLoop). It adds [`Mode::TRACKING`](rondo_loop::Mode::TRACKING)
/// and [`Mode::MODAL`](rondo_loop::Mode::MODAL) to the loop's common modes, so that timers and tasks keep running
/// during a scroll or a dialog. It also lays out and draws the windows each time the loop is about to wait.
#[derive(Clone)]
pub struct App(pub(crate) Rc<Desktop>);

impl App {
    /// Connects to the display. In tests, use [`Harness`](crate::testing::Harness), which needs no display.
    ///
    /// # Errors
    /// Fails if there is no display, if a required library or X extension is missing, if this is not the main thread,
    /// or if the process already has an app.
    pub fn new() -> Result<Self, Error> {
        use_fonts(FontSource::System);
        Desktop::new(Winit::connect).map(Self)
    }

    /// Opens a window whose content area has `size`, in logical pixels.
    ///
    /// # Errors
    /// Fails if a side is not between 1 and [`MAX_WINDOW_LENGTH`](crate::MAX_WINDOW_LENGTH), or if the window system
    /// refuses.
    pub fn open_window(&self, title: &str, size: Size) -> Result<Window, Error> {
        self.open_window_at(title, WindowGeometry::new(size))
    }

    /// Opens a window with the size, position and state that you saved from [`Window::geometry`].
    ///
    /// If the screens have changed so that the user could not reach the window there, Rondo moves it, and shrinks it if
    /// necessary.
    ///
    /// # Errors
    /// Fails if the size or the position is out of range, or if the window system refuses.
    pub fn open_window_at(&self, title: &str, geometry: WindowGeometry) -> Result<Window, Error> {
        self.0.open_window(title, geometry)
    }

    /// The id by which the desktop knows the app. It is the program's file name until you call
    /// [`set_id`](Self::set_id).
    pub fn id(&self) -> String {
        self.0.platform().identity().borrow().id()
    }

    /// Sets the id by which the desktop knows the app, such as `org.example.Notes`. Call it before you open a window.
    ///
    /// The id becomes the app id of new windows on Wayland, and their window class on X11 and Windows. Linux desktops
    /// look up the app's name and icon in the file `<id>.desktop`.
    ///
    /// # Errors
    /// Fails unless `id` consists of 1 to 255 ASCII letters, digits, dots, hyphens and underscores.
    pub fn set_id(&self, id: &str) -> Result<(), Error> {
        self.0.platform().identity().borrow_mut().set_id(id)
    }

    /// The icon that was last [set](Self::set_icon).
    pub fn icon(&self) -> Option<Bitmap> {
        self.0.platform().identity().borrow().icon().cloned()
    }

    /// Sets the icon of all present and future windows, on X11 and Windows.
    ///
    /// Wayland takes the icon from the app's [desktop file](Self::set_id) instead, and macOS takes it from the app's
    /// bundle.
    ///
    /// # Errors
    /// Fails if the width or the height is not between 1 and 1024 pixels.
    pub fn set_icon(&self, icon: &Bitmap) -> Result<(), Error> {
        self.0.platform().identity().borrow_mut().set_icon(icon)?;
        for window in self.windows().iter().filter_map(Window::platform) {
            window.change(WindowChange::Icon(icon.clone()));
        }
        Ok(())
    }

    /// Opens `url` in the user's default program, such as the browser for an `https:` URL. Await the result if you want
    /// to know whether that worked.
    ///
    /// The URL is passed as one argument, never through a shell. Spaces, quotes and similar characters are
    /// percent-encoded. Every scheme is accepted, and a `file:` URL can start a program, so check the scheme of any URL
    /// that you do not trust.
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

    /// Sets the theme of all present and future windows. A window or a view can override any part of it.
    pub fn set_theme(&self, theme: Theme) {
        self.0.set_theme(theme);
    }

    /// The appearance that was last [set](Self::set_appearance), or `None` if the app follows the system.
    pub fn appearance(&self) -> Option<Appearance> {
        self.0.appearance()
    }

    /// Makes all present and future windows light or dark. With `None`, they follow the system's setting.
    ///
    /// A window can override this with [`Window::set_appearance`].
    pub fn set_appearance(&self, appearance: Option<Appearance>) {
        self.0.set_appearance(appearance);
    }

    /// What the user has chosen in the desktop's settings. Views already follow these settings through their theme.
    pub fn desktop_settings(&self) -> DesktopSettings {
        self.0.settings()
    }

    /// Adds the fonts in a TTF, OTF or TTC file, and returns the family of the first font.
    ///
    /// Text in open windows is laid out again. Fonts with the same family name form one family, which hides any
    /// installed family of that name.
    ///
    /// # Errors
    /// Fails, and changes nothing, if the bytes are not a font file.
    pub fn add_font(&self, bytes: impl Into<Cow<'static, [u8]>>) -> Result<FontFamily, FontError> {
        add_font(bytes.into()).inspect(|_| self.0.font_added())
    }

    /// The names of all installed and added font families, in alphabetical order. Pass one to
    /// [`FontFamily::from_name`].
    pub fn font_names(&self) -> Vec<String> {
        font_names()
    }

    /// The system's clipboard.
    pub fn clipboard(&self) -> Clipboard {
        self.0.clipboard()
    }

    /// Runs the app until the last window closes or [`quit`](Self::quit) is called. It then closes any remaining
    /// windows.
    ///
    /// Before the windows close, open dialogs end and woken tasks are [polled](rondo_loop::RunLoop::flush_tasks). A
    /// task that awaits a dialog therefore sees the dialog's error. Rondo does not wait for tasks that are still
    /// unfinished after that.
    ///
    /// # Errors
    /// Fails if the connection to the display is lost, or if a frame cannot be shown.
    pub fn run(&self) -> Result<(), Error> {
        let outcome = self.0.run_until(|| self.0.is_finished(), Duration::MAX);
        if !matches!(outcome, Err(Error::RunInsideCommit)) {
            self.0.finish();
        }
        outcome
    }

    /// Ends every open dialog, and makes [`run`](Self::run) return once the loop has finished its current turn.
    pub fn quit(&self) {
        self.0.quit();
    }
}

impl BindTarget for App {
    type Strong = Self;

    fn weak(&self) -> WeakHandle<Self> {
        let desktop = Rc::downgrade(&self.0);
        WeakHandle::new(move || desktop.upgrade().map(Self))
    }
}

impl std::fmt::Debug for App {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("App").field("windows", &self.windows()).finish()
    }
}

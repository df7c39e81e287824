//! What can go wrong between an app and its display.

use crate::geometry::{MAX_WINDOW_LENGTH, PixelSize, Point, Size};

/// An error in starting an app, opening a window, using the clipboard or running the loop.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no display to connect to.
    #[error("no display: {0}")]
    NoDisplay(String),
    /// A library that the window system needs is not installed.
    #[error("cannot load {library}: install it (on Debian and Ubuntu, the package {package})")]
    MissingLibrary {
        /// The library's file name.
        library: &'static str,
        /// The Debian package that holds it.
        package: &'static str,
    },
    /// The X server lacks an extension, or has too old a version of it.
    #[error("the X server lacks the extension {0}")]
    MissingExtension(&'static str),
    /// [`App::new`](crate::App::new) was called on a thread other than the main one.
    #[error("an App must be made on the main thread")]
    NotMainThread,
    /// The window system refused something.
    #[error("cannot {action}: {cause}")]
    Platform {
        /// What Rondo tried to do.
        action: &'static str,
        /// The window system's error message.
        cause: String,
    },
    /// A window's width or height is not between 1 and [`MAX_WINDOW_LENGTH`].
    #[error("a window cannot be {} x {}: each side must be from 1 to {MAX_WINDOW_LENGTH}", .0.width, .0.height)]
    WindowSize(Size),
    /// A window's minimum size is wider or higher than its maximum size.
    #[error("a window's least size must not be wider or higher than its greatest")]
    SizeLimits,
    /// A coordinate of a window's position is not between -32767 and 32767.
    #[error("a window cannot be at {}, {}: each coordinate must be from -32767 to 32767", .0.x, .0.y)]
    WindowPosition(Point),
    /// The text could not be parsed as a [`WindowGeometry`](crate::WindowGeometry).
    #[error("the text is not a window's geometry, such as `800x600 at 40,30 maximized`")]
    MalformedGeometry,
    /// An app's id is empty, is too long, or contains a character that is not allowed.
    #[error("an app's id must be 1 to 255 ASCII letters, digits, dots, hyphens or underscores")]
    AppId,
    /// An icon's width or height is not between 1 and 1024 pixels.
    #[error("an icon cannot be {} x {}: each side must be from 1 to 1024 pixels", .0.width, .0.height)]
    IconSize(PixelSize),
    /// The connection to the display ended while the app ran.
    #[error("the connection to the display was lost")]
    DisplayLost,
    /// The program that owns the clipboard did not send its text in time.
    #[error("cannot read the clipboard: the program that copied did not answer in time")]
    ClipboardTimedOut,
    /// The program that owns the clipboard exited before it had sent all of its text.
    #[error("cannot read the clipboard: the program that copied went away")]
    ClipboardInterrupted,
    /// The clipboard holds more than 1 GiB of text.
    #[error("cannot read the clipboard: it holds more than 1 GiB of text")]
    ClipboardTooLarge,
    /// The process already has an app, or the app was created while the run loop was running.
    #[error("an App must be made outside any run of the loop, and only one per process can use a display")]
    AppExists,
    /// The loop was run from inside layout, drawing or a frame callback. Post the work to the loop instead.
    #[error("a run cannot start inside layout, drawing or a frame callback; post the work to the loop instead")]
    RunInsideCommit,
}

impl Error {
    pub(crate) fn platform<Cause: std::fmt::Display>(action: &'static str) -> impl Fn(Cause) -> Self {
        move |cause| Self::Platform { action, cause: cause.to_string() }
    }
}

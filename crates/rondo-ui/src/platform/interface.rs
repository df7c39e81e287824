//! What the toolkit asks of a platform, and what a platform reports.

use std::any::Any;
use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use accesskit::{ActionRequest, TreeUpdate};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use rondo_images::Bitmap;

use super::clipboard::Clipboard;
use super::frame::Frame;
use super::identity::Identity;
use super::placement::{Placement, Screen, WindowGeometry};
use super::queue::EventQueue;
use super::services::{Chosen, FileRequest, OpenUrlError, Pending, Url};
use crate::color::Appearance;
use crate::cursor::Cursor;
use crate::error::Error;
use crate::event::{ImeEvent, KeyEvent, Modifiers, PointerButton, PointerId, PointerKind, ScrollDelta, ScrollPhase};
use crate::geometry::{PixelSize, Point, Rect, Size};
use crate::pixels::Scale;
use crate::theme::DesktopSettings;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct WindowId(pub(super) u64);

pub(crate) trait Platform {
    /// The window is hidden until [`WindowChange::Show`].
    fn open_window(&self, title: &str, geometry: WindowGeometry) -> Result<Rc<dyn PlatformWindow>, Error>;

    /// What new windows are given.
    fn identity(&self) -> &RefCell<Identity>;

    /// The URL opens whether or not the future is polled.
    fn open_url(&self, url: Url) -> Pending<Result<(), OpenUrlError>>;

    fn clipboard(&self) -> Clipboard;

    /// Just after the start it may wait a moment for the desktop to answer.
    fn settings(&self) -> DesktopSettings;

    /// Sends what was presented or changed to the display now, instead of at the loop's next wait.
    fn flush(&self);
}

pub(crate) trait PlatformWindow: Any + HasWindowHandle + HasDisplayHandle {
    fn id(&self) -> WindowId;
    /// Where its events wait.
    fn queue(&self) -> &EventQueue;
    /// Whether the command key with Q quits any app on this system.
    fn has_quit_key(&self) -> bool;
    fn size(&self) -> PixelSize;
    fn scale(&self) -> Scale;
    fn appearance(&self) -> Appearance;
    fn refresh_interval(&self) -> Option<Duration>;
    /// What was asked for, [fitted](WindowGeometry::fitted) to the screens.
    fn first_geometry(&self) -> WindowGeometry;
    /// The primary one comes first.
    fn screens(&self) -> Vec<Screen>;
    /// Dropping the future closes the dialog, where the system allows it.
    fn choose_files(&self, request: FileRequest) -> Pending<Chosen>;
    /// As [`Platform::open_url`].
    fn open_url(&self, url: Url) -> Pending<Result<(), OpenUrlError>>;
    /// The change may wait for the end of the turn.
    fn change(&self, change: WindowChange);
    /// `spoken` is what the update makes a screen reader announce.
    fn update_accessibility(&self, update: TreeUpdate, spoken: Vec<String>);
    /// Orca before version 45 does not.
    fn reader_hears_announcements(&self) -> bool;
    /// The frame's size is not empty.
    fn present(&self, frame: &Frame<'_>) -> Result<NextFrame, Error>;
}

/// Lengths are logical.
#[derive(Clone, Debug)]
pub(crate) enum WindowChange {
    Title(String),
    Icon(Bitmap),
    /// In the desktop's units.
    Position(Point),
    Maximized(bool),
    FullScreen(bool),
    Minimize,
    Size(Size),
    SizeLimits {
        min: Option<Size>,
        max: Option<Size>,
    },
    Cursor(Cursor),
    /// For the title bar: what the app has chosen, and what it knows of the system.
    Appearance {
        chosen: Option<Appearance>,
        system: Appearance,
    },
    /// Turns input methods on with the caret here, or off, which drops what they were composing.
    TextInput(Option<Rect>),
    /// Has the input method forget what it is composing.
    DiscardComposition,
    Show,
    Hide,
    /// Brings it forward, or where that is not allowed asks for attention.
    Raise,
}

/// Who says when the next frame may be presented.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NextFrame {
    AfterRefreshInterval,
    AfterDisplayReady,
}

#[derive(Clone, Debug)]
pub(crate) enum PlatformEvent {
    Resized(PixelSize),
    ScaleChanged(Scale),
    AppearanceChanged(Appearance),
    /// The window may be on another monitor.
    Moved,
    /// It follows each move, resize and change of state.
    Placed(Placement),
    /// The display has lost the window's pixels.
    Exposed,
    DisplayReady,
    Hidden,
    Shown,
    FocusGained,
    FocusLost,
    CloseRequested,
    FileDropped(PathBuf),
    ScreenReaderConnected,
    ScreenReaderDisconnected,
    Accessibility(ActionRequest),
    Input(Input),
}

impl PlatformEvent {
    /// Whether it can change the window's size, geometry or visibility. A new scale is followed by its size.
    pub(crate) fn is_about_placement(&self) -> bool {
        matches!(
            self,
            Self::Resized(_) | Self::Placed(_) | Self::Hidden | Self::Shown | Self::FocusGained | Self::FocusLost
        )
    }

    /// Whether it calls for a new frame, and for no handler.
    pub(crate) fn is_redraw(&self) -> bool {
        matches!(self, Self::Resized(_) | Self::ScaleChanged(_) | Self::Exposed)
    }
}

/// Positions and pixel deltas are logical.
#[derive(Clone, Debug)]
pub(crate) enum Input {
    PointerMoved(Point),
    PointerLeft,
    PointerDown(PointerButton),
    PointerUp(PointerButton),
    Touch(Touch),
    Scroll(ScrollDelta, ScrollPhase),
    Magnify(f64, ScrollPhase),
    KeyDown(KeyEvent),
    KeyUp(KeyEvent),
    Ime(ImeEvent),
    Modifiers(Modifiers),
}

impl Input {
    pub(crate) fn is_press(&self) -> bool {
        matches!(self, Self::PointerDown(_) | Self::Touch(Touch { phase: TouchPhase::Began, .. }))
    }

    /// A step of a pinch. One that is no number changes nothing.
    pub(crate) fn magnify(factor: f64, phase: ScrollPhase) -> Self {
        let phase = if phase == ScrollPhase::Moved { phase } else { ScrollPhase::Lifted };
        Self::Magnify(if factor.is_nan() { 1.0 } else { factor.clamp(0.01, 100.0) }, phase)
    }
}

/// A finger or a pen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    pub(crate) id: PointerId,
    pub(crate) kind: PointerKind,
    pub(crate) phase: TouchPhase,
    pub(crate) position: Point,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TouchPhase {
    Began,
    Moved,
    Ended,
    Cancelled,
}

//! What the toolkit asks of a platform, and what a platform reports.

use std::any::Any;
use std::rc::Rc;
use std::time::Duration;

use crate::color::Appearance;
use crate::error::Error;
use crate::event::{KeyEvent, Modifiers, PointerButton, ScrollDelta, ScrollPhase};
use crate::geometry::{PixelSize, Point, Size};
use crate::paint::Region;
use crate::pixels::Scale;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct WindowId(pub(super) u64);

pub(crate) trait Platform {
    fn open_window(&self, title: &str, size: Size) -> Result<Rc<dyn PlatformWindow>, Error>;

    /// Sends what was presented to the display now, instead of at the loop's next wait.
    fn flush(&self);
}

/// Brings a buffer of some age up to date, and returns what differs from the frame on screen. Age 0 is a new buffer.
pub(crate) type PaintBuffer<'a> = &'a mut dyn FnMut(&mut [u32], usize) -> Region;

pub(crate) trait PlatformWindow: Any {
    fn id(&self) -> WindowId;
    fn size(&self) -> PixelSize;
    fn scale(&self) -> Scale;
    fn appearance(&self) -> Appearance;
    fn refresh_interval(&self) -> Option<Duration>;
    fn set_title(&self, title: &str);
    /// `size` is not empty.
    fn present(&self, size: PixelSize, paint: PaintBuffer<'_>) -> Result<NextFrame, Error>;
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
    /// The display has lost the window's pixels.
    Exposed,
    DisplayReady,
    Hidden,
    Shown,
    FocusLost,
    CloseRequested,
    Input(Input),
}

/// Positions and pixel deltas are logical.
#[derive(Clone, Debug)]
pub(crate) enum Input {
    PointerMoved(Point),
    PointerLeft,
    PointerDown(PointerButton),
    PointerUp(PointerButton),
    PointerCancelled,
    Scroll(ScrollDelta, ScrollPhase),
    KeyDown(KeyEvent),
    KeyUp(KeyEvent),
    Modifiers(Modifiers),
}

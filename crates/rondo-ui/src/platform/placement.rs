//! Where windows are on the desktop: as the window system reports it, and as an app saves it.

use std::fmt;
use std::str::FromStr;

use crate::error::Error;
use crate::geometry::{MAX_WINDOW_LENGTH, PixelSize, Point, Rect, Size};

/// X11 has 16 bits for a coordinate.
const MAX_COORDINATE: f64 = i16::MAX as f64;
/// Enough of a title bar to drag, in logical pixels. No system tells its height before the window shows.
const GRIP: Size = Size::new(100.0, 40.0);
/// How far a frame may reach beyond the top of a screen, as the invisible borders of Windows do.
const OVERHANG: f64 = 10.0;

bitflags::bitflags! {
    /// They combine: a maximised window that fills the screen or is minimised comes back maximised.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct WindowStates: u8 {
        const MAXIMIZED = 1;
        const FULL_SCREEN = 1 << 1;
        const MINIMIZED = 1 << 2;
        /// Taken off the screen by the window manager, as on another workspace.
        const UNMAPPED = 1 << 3;
    }
}

impl WindowStates {
    pub(crate) const ENLARGED: Self = Self::MAXIMIZED.union(Self::FULL_SCREEN);
    pub(crate) const UNSEEN: Self = Self::MINIMIZED.union(Self::UNMAPPED);
}

/// A window as it is now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement {
    pub(crate) position: Option<Point>,
    pub(crate) size: PixelSize,
    pub(crate) states: WindowStates,
}

/// One monitor's part of the desktop.
///
/// Screens and window positions are measured in the desktop's own units. Those are device pixels on X11, Wayland and
/// Windows, and points on macOS. Logical pixels would be ambiguous, because neighbouring screens can have different
/// scale factors.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Screen {
    /// The screen's area on the desktop, including any panels and docks.
    pub frame: Rect,
    /// How many of the desktop's units make one logical pixel on this screen.
    pub scale: f64,
}

impl Screen {
    /// Creates a screen for [`Harness::set_screens`](crate::testing::Harness::set_screens).
    pub const fn new(frame: Rect, scale: f64) -> Self {
        Self { frame, scale }
    }
}

/// A window's size, position and state, from [`Window::geometry`](crate::Window::geometry).
///
/// Save it with `to_string`, read it back with `parse`, and pass it to
/// [`App::open_window_at`](crate::App::open_window_at).
///
/// ```
/// use rondo_ui::{Point, Size, WindowGeometry};
///
/// let geometry: WindowGeometry = "800x600 at 40,30 maximized".parse()?;
/// assert_eq!((geometry.size, geometry.position), (Size::new(800.0, 600.0), Some(Point::new(40.0, 30.0))));
/// # Ok::<(), rondo_ui::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WindowGeometry {
    /// The size of the content in logical pixels, while the window is neither maximised nor full screen.
    pub size: Size,
    /// The top left corner of the frame in that normal state, in [the desktop's units](Screen). With `None`, the system
    /// places the window.
    pub position: Option<Point>,
    /// Whether the window is maximised.
    pub is_maximized: bool,
    /// Whether the window is full screen.
    pub is_full_screen: bool,
}

impl WindowGeometry {
    /// Creates the geometry of a normal window of `size`, which the system places.
    pub const fn new(size: Size) -> Self {
        Self { size, position: None, is_maximized: false, is_full_screen: false }
    }

    pub(crate) fn states(self) -> WindowStates {
        let mut states = WindowStates::empty();
        states.set(WindowStates::MAXIMIZED, self.is_maximized);
        states.set(WindowStates::FULL_SCREEN, self.is_full_screen);
        states
    }

    pub(crate) fn check(self) -> Result<(), Error> {
        check_size(self.size).and(self.position.map_or(Ok(()), check_position))
    }

    /// Keeps the geometry if the user can reach the window there. Otherwise the window moves onto the screen that shows
    /// most of it, or to the middle of the primary screen.
    pub(crate) fn fitted(self, screens: &[Screen]) -> Self {
        let Some(position) = self.position else { return self };
        let frame_on = |screen: &Screen| Rect::at(position, scaled(self.size, screen.scale));
        let share = |screen: &Screen| area(overlap(frame_on(screen), screen.frame)) / area(frame_on(screen).size());
        let Some(home) = screens.iter().rev().max_by(|a, b| share(a).total_cmp(&share(b))) else { return self };
        let frame = frame_on(home);
        let has_grip_on = |screen: &Screen| {
            let tops = screen.frame.y - OVERHANG * screen.scale..=screen.frame.bottom() - GRIP.height * screen.scale;
            tops.contains(&frame.y) && overlap(frame, screen.frame).width >= frame.width.min(GRIP.width * screen.scale)
        };
        let extent = |start: fn(Rect) -> f64, end: fn(Rect) -> f64| {
            let frames = || screens.iter().map(|screen| screen.frame);
            frames().map(end).fold(f64::MIN, f64::max) - frames().map(start).fold(f64::MAX, f64::min)
        };
        if screens.iter().any(has_grip_on)
            && screens.iter().map(share).sum::<f64>() >= 0.5
            && frame.width <= extent(|frame| frame.x, Rect::right)
            && frame.height <= extent(|frame| frame.y, Rect::bottom)
        {
            return self;
        }
        let room = Rect { height: home.frame.height - GRIP.height * home.scale, ..home.frame };
        let most = scaled(room.size(), home.scale.recip());
        let size = Size::new(self.size.width.min(most.width).max(1.0), self.size.height.min(most.height).max(1.0));
        let taken = scaled(size, home.scale);
        let wanted = if share(home) > 0.0 { position } else { room.centered(taken).origin() };
        let x = wanted.x.min(room.right() - taken.width).max(room.x);
        let y = wanted.y.min(room.bottom() - taken.height).max(room.y);
        Self { size, position: Some(Point::new(x.floor(), y.floor())), ..self }
    }
}

impl fmt::Display for WindowGeometry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.size.width, self.size.height)?;
        if let Some(Point { x, y }) = self.position {
            write!(f, " at {x},{y}")?;
        }
        let words = [(self.is_maximized, " maximized"), (self.is_full_screen, " full-screen")];
        words.into_iter().filter(|(holds, _)| *holds).try_for_each(|(_, word)| f.write_str(word))
    }
}

impl FromStr for WindowGeometry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let geometry = parse(text).ok_or(Error::MalformedGeometry)?;
        geometry.check().map(|()| geometry)
    }
}

fn parse(text: &str) -> Option<WindowGeometry> {
    let pair = |word: &str, between| word.split_once(between).and_then(|(a, b)| a.parse().ok().zip(b.parse().ok()));
    let mut words = text.split_whitespace().peekable();
    let size = pair(words.next()?, 'x').map(|(width, height)| Size::new(width, height))?;
    let position = match words.next_if_eq(&"at") {
        Some(_) => Some(pair(words.next()?, ',').map(|(x, y)| Point::new(x, y))?),
        None => None,
    };
    let [is_maximized, is_full_screen] = ["maximized", "full-screen"].map(|word| words.next_if_eq(&word).is_some());
    words.next().is_none().then_some(WindowGeometry { size, position, is_maximized, is_full_screen })
}

pub(crate) fn check_size(size: Size) -> Result<(), Error> {
    let allowed = 1.0..=MAX_WINDOW_LENGTH;
    if allowed.contains(&size.width) && allowed.contains(&size.height) { Ok(()) } else { Err(Error::WindowSize(size)) }
}

pub(crate) fn check_position(position: Point) -> Result<(), Error> {
    let is_allowed = position.x.abs() <= MAX_COORDINATE && position.y.abs() <= MAX_COORDINATE;
    if is_allowed { Ok(()) } else { Err(Error::WindowPosition(position)) }
}

fn scaled(size: Size, factor: f64) -> Size {
    Size::new(size.width * factor, size.height * factor)
}

fn overlap(a: Rect, b: Rect) -> Size {
    let (width, height) = (a.right().min(b.right()) - a.x.max(b.x), a.bottom().min(b.bottom()) - a.y.max(b.y));
    Size::new(width.max(0.0), height.max(0.0))
}

fn area(size: Size) -> f64 {
    size.width * size.height
}

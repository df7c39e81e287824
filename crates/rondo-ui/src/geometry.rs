//! Logical geometry, which views use, and device-pixel geometry, which painting uses.

use std::ops::{Add, Mul, Sub};

pub use rondo_images::PixelSize;

/// A position or a displacement, in logical pixels. `y` grows downwards.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// Distance to the right.
    pub x: f64,
    /// Distance down.
    pub y: f64,
}

impl Point {
    /// The origin.
    pub const ZERO: Self = Self::new(0.0, 0.0);

    /// Creates a point.
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// The distance from the origin.
    pub fn length(self) -> f64 {
        self.x.hypot(self.y)
    }
}

impl From<(f64, f64)> for Point {
    fn from((x, y): (f64, f64)) -> Self {
        Self::new(x, y)
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

/// One of the two directions of the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    /// From left to right.
    Horizontal,
    /// From top to bottom.
    Vertical,
}

impl Axis {
    /// The horizontal axis, and then the vertical one.
    pub const BOTH: [Self; 2] = [Self::Horizontal, Self::Vertical];

    /// The coordinate of `point` on this axis.
    pub fn of(self, point: Point) -> f64 {
        match self {
            Self::Horizontal => point.x,
            Self::Vertical => point.y,
        }
    }

    /// A displacement of `length` along this axis.
    pub fn vector(self, length: f64) -> Point {
        match self {
            Self::Horizontal => Point::new(length, 0.0),
            Self::Vertical => Point::new(0.0, length),
        }
    }

    /// The axis along which `delta` mostly goes.
    pub fn dominant(delta: Point) -> Self {
        if delta.x.abs() > delta.y.abs() { Self::Horizontal } else { Self::Vertical }
    }
}

/// A width and a height, in logical pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Size {
    /// The width.
    pub width: f64,
    /// The height.
    pub height: f64,
}

impl Size {
    /// A size with no width and no height.
    pub const ZERO: Self = Self::new(0.0, 0.0);

    /// Creates a size.
    pub const fn new(width: f64, height: f64) -> Self {
        Self { width, height }
    }

    pub(crate) fn clamped(self) -> Self {
        Self::new(clamp_length(self.width), clamp_length(self.height))
    }
}

/// A rectangle, in logical pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The left edge.
    pub x: f64,
    /// The top edge.
    pub y: f64,
    /// The width.
    pub width: f64,
    /// The height.
    pub height: f64,
}

impl Rect {
    /// Creates a rectangle from its top left corner, its width and its height.
    pub const fn new(x: f64, y: f64, width: f64, height: f64) -> Self {
        Self { x, y, width, height }
    }

    /// A rectangle of `size` whose top left corner is `origin`.
    pub const fn at(origin: Point, size: Size) -> Self {
        Self::new(origin.x, origin.y, size.width, size.height)
    }

    /// The top left corner.
    pub fn origin(self) -> Point {
        Point::new(self.x, self.y)
    }

    /// The width and the height.
    pub fn size(self) -> Size {
        Size::new(self.width, self.height)
    }

    /// The right edge.
    pub fn right(self) -> f64 {
        self.x + self.width
    }

    /// The bottom edge.
    pub fn bottom(self) -> f64 {
        self.y + self.height
    }

    /// The middle.
    pub fn center(self) -> Point {
        Point::new(self.x + self.width / 2.0, self.y + self.height / 2.0)
    }

    /// Whether `point` is inside the rectangle. Points on the right and bottom edges count as outside.
    pub fn contains(self, point: Point) -> bool {
        (self.x..self.right()).contains(&point.x) && (self.y..self.bottom()).contains(&point.y)
    }

    /// Moves the left and right edges inwards by `dx`, and the top and bottom edges by `dy`. Negative values move them
    /// outwards.
    pub fn inset(self, dx: f64, dy: f64) -> Self {
        Self::new(self.x + dx, self.y + dy, (self.width - 2.0 * dx).max(0.0), (self.height - 2.0 * dy).max(0.0))
    }

    /// A rectangle of `size` that is centred in this one.
    pub fn centered(self, size: Size) -> Self {
        Self::at(self.center() - Point::new(size.width / 2.0, size.height / 2.0), size)
    }

    /// Cuts `height` off the top, and returns that part and the remainder.
    pub fn split_top(self, height: f64) -> (Self, Self) {
        let height = clamp_length(height).min(self.height);
        (Self { height, ..self }, Self { y: self.y + height, height: self.height - height, ..self })
    }

    /// Cuts `width` off the left side, and returns that part and the remainder.
    pub fn split_left(self, width: f64) -> (Self, Self) {
        let width = clamp_length(width).min(self.width);
        (Self { width, ..self }, Self { x: self.x + width, width: self.width - width, ..self })
    }

    pub(crate) fn clamped(self) -> Self {
        Self::at(Point::new(clamp_coordinate(self.x), clamp_coordinate(self.y)), self.size().clamped())
    }
}

/// Space to leave inside each edge of a rectangle, in logical pixels.
///
/// A number converts into the same space on every side. A pair converts into horizontal and vertical space, in that
/// order.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Insets {
    /// Inside the left edge.
    pub left: f64,
    /// Inside the top edge.
    pub top: f64,
    /// Inside the right edge.
    pub right: f64,
    /// Inside the bottom edge.
    pub bottom: f64,
}

impl From<f64> for Insets {
    fn from(all: f64) -> Self {
        (all, all).into()
    }
}

impl From<(f64, f64)> for Insets {
    fn from((horizontal, vertical): (f64, f64)) -> Self {
        Self { left: horizontal, top: vertical, right: horizontal, bottom: vertical }
    }
}

/// The largest length or coordinate of a view, in logical pixels. Larger values are clamped to it. A negative or NaN
/// length counts as zero.
pub const MAX_LENGTH: f64 = 1e8;

/// The largest width or height that you can ask a window to have, in logical pixels.
pub const MAX_WINDOW_LENGTH: f64 = 16384.0;

pub(crate) fn clamp_length(length: f64) -> f64 {
    clamp_coordinate(length).max(0.0)
}

pub(crate) fn clamp_coordinate(value: f64) -> f64 {
    if value.is_nan() { 0.0 } else { value.clamp(-MAX_LENGTH, MAX_LENGTH) }
}

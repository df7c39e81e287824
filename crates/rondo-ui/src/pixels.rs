//! Whole device pixels, and the one rule by which logical lengths snap to them.

use std::ops::{Add, Neg, Sub};

use crate::geometry::{PixelSize, Point, Rect, Size};

/// Device coordinates stay this small, so that the sum of a few of them cannot overflow.
const LIMIT: f64 = (1 << 28) as f64;

/// Device pixels per logical pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Scale(f64);

impl Scale {
    pub(crate) const ONE: Self = Self(1.0);

    pub(crate) fn new(factor: f64) -> Self {
        if factor.is_finite() { Self(factor.clamp(0.25, 16.0)) } else { Self::ONE }
    }

    pub(crate) fn factor(self) -> f64 {
        self.0
    }

    /// Rounds halves up on both sides of zero, so that moving by whole pixels never changes a size. The small bias
    /// keeps rounding errors from deciding an exact half.
    fn round(self, logical: f64) -> f64 {
        (logical * self.0 + 0.500_1).floor()
    }

    pub(crate) fn snap(self, logical: f64) -> i32 {
        self.round(logical).clamp(-LIMIT, LIMIT) as i32
    }

    /// The nearest logical length that is a whole number of device pixels.
    pub(crate) fn align(self, logical: f64) -> f64 {
        self.round(logical) / self.0
    }

    pub(crate) fn snap_rect(self, rect: Rect) -> PixelRect {
        PixelRect::new(self.snap(rect.x), self.snap(rect.y), self.snap(rect.right()), self.snap(rect.bottom()))
    }

    pub(crate) fn snap_size(self, size: Size) -> PixelSize {
        self.snap_rect(Rect::at(Point::ZERO, size)).size()
    }

    pub(crate) fn logical_size(self, size: PixelSize) -> Size {
        Size::new(f64::from(size.width) / self.0, f64::from(size.height) / self.0)
    }

    pub(crate) fn logical_rect(self, rect: PixelRect) -> Rect {
        let origin = Point::new(f64::from(rect.left) / self.0, f64::from(rect.top) / self.0);
        Rect::at(origin, self.logical_size(rect.size()))
    }
}

/// A position or a displacement in device pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Offset {
    pub(crate) x: i32,
    pub(crate) y: i32,
}

impl Offset {
    pub(crate) const ZERO: Self = Self::new(0, 0);

    pub(crate) const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }
}

impl Add for Offset {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Offset {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Neg for Offset {
    type Output = Self;
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

/// A rectangle of device pixels. The right and bottom edges are outside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PixelRect {
    pub(crate) left: i32,
    pub(crate) top: i32,
    pub(crate) right: i32,
    pub(crate) bottom: i32,
}

impl PixelRect {
    pub(crate) const EMPTY: Self = Self::new(0, 0, 0, 0);

    pub(crate) const fn new(left: i32, top: i32, right: i32, bottom: i32) -> Self {
        Self { left, top, right, bottom }
    }

    pub(crate) fn at(origin: Offset, size: PixelSize) -> Self {
        Self::new(origin.x, origin.y, origin.x + size.width as i32, origin.y + size.height as i32)
    }

    pub(crate) fn of(size: PixelSize) -> Self {
        Self::at(Offset::ZERO, size)
    }

    pub(crate) fn origin(self) -> Offset {
        Offset::new(self.left, self.top)
    }

    pub(crate) fn size(self) -> PixelSize {
        PixelSize::new((self.right - self.left).max(0) as u32, (self.bottom - self.top).max(0) as u32)
    }

    pub(crate) fn area(self) -> i64 {
        i64::from(self.size().width) * i64::from(self.size().height)
    }

    pub(crate) fn is_empty(self) -> bool {
        self.left >= self.right || self.top >= self.bottom
    }

    pub(crate) fn intersection(self, other: Self) -> Self {
        let (left, top) = (self.left.max(other.left), self.top.max(other.top));
        let common = Self::new(left, top, self.right.min(other.right), self.bottom.min(other.bottom));
        if common.is_empty() { Self::EMPTY } else { common }
    }

    /// The smallest rectangle around both.
    pub(crate) fn hull(self, other: Self) -> Self {
        if self.is_empty() {
            return other;
        }
        if other.is_empty() {
            return self;
        }
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self::new(left, top, self.right.max(other.right), self.bottom.max(other.bottom))
    }

    /// What is left of this rectangle without `hole`, in at most four pieces.
    pub(crate) fn without(self, hole: Self) -> impl Iterator<Item = Self> {
        let hole = self.intersection(hole);
        let pieces = if hole.is_empty() {
            [self, Self::EMPTY, Self::EMPTY, Self::EMPTY]
        } else {
            [
                Self { bottom: hole.top, ..self },
                Self { top: hole.bottom, ..self },
                Self { left: self.left, right: hole.left, ..hole },
                Self { left: hole.right, right: self.right, ..hole },
            ]
        };
        pieces.into_iter().filter(|piece| !piece.is_empty())
    }
}

impl Add<Offset> for PixelRect {
    type Output = Self;
    fn add(self, by: Offset) -> Self {
        Self::new(self.left + by.x, self.top + by.y, self.right + by.x, self.bottom + by.y)
    }
}

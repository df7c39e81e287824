//! The least and the most room that a stack gives a subview.

use std::ops::{Bound, RangeBounds};

use crate::geometry::{MAX_LENGTH, Size, clamp_length};

/// The sizes that a [`Stack`](crate::Stack) may give one of its subviews, whatever its [`Sizing`](crate::Sizing) and
/// the stack's [`Align`](crate::Align) say.
///
/// ```
/// # use rondo_ui::SizeLimits;
/// let sidebar = SizeLimits::width(160.0..=320.0);
/// let notes = SizeLimits::new(200.0.., ..=120.0);
/// ```
///
/// A minimum wins over a smaller maximum. A negative limit counts as zero, and NaN as no limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SizeLimits {
    min: Size,
    max: Size,
}

impl SizeLimits {
    /// Any size.
    pub const NONE: Self = Self { min: Size::ZERO, max: Size::new(MAX_LENGTH, MAX_LENGTH) };

    /// Limits on both lengths. The end of a range always belongs to it.
    pub fn new(width: impl RangeBounds<f64>, height: impl RangeBounds<f64>) -> Self {
        let ((min_width, max_width), (min_height, max_height)) = (ends(width), ends(height));
        Self { min: Size::new(min_width, min_height), max: Size::new(max_width, max_height) }
    }

    /// Limits on the width alone.
    pub fn width(width: impl RangeBounds<f64>) -> Self {
        Self::new(width, ..)
    }

    /// Limits on the height alone.
    pub fn height(height: impl RangeBounds<f64>) -> Self {
        Self::new(.., height)
    }

    /// The least width and height.
    pub fn min(self) -> Size {
        self.min
    }

    /// The greatest width and height. Where there is no limit, it is [`MAX_LENGTH`].
    pub fn max(self) -> Size {
        self.max
    }
}

impl Default for SizeLimits {
    fn default() -> Self {
        Self::NONE
    }
}

fn ends(range: impl RangeBounds<f64>) -> (f64, f64) {
    let length = |bound| match bound {
        Bound::Included(&length) | Bound::Excluded(&length) if !f64::is_nan(length) => Some(clamp_length(length)),
        _ => None,
    };
    let min = length(range.start_bound()).unwrap_or(0.0);
    (min, length(range.end_bound()).unwrap_or(MAX_LENGTH).max(min))
}

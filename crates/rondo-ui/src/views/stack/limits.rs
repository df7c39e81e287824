//! The least and the most room that a stack gives a subview.

use std::ops::{Bound, RangeBounds};

use crate::geometry::{MAX_LENGTH, Size, clamp_length};

/// The minimum and maximum size of a subview in a [`Stack`](crate::Stack) or a [`SplitView`](crate::SplitView). The
/// limits override the subview's [`Sizing`](crate::Sizing) and the stack's [`Align`](crate::Align).
///
/// ```
/// # use rondo_ui::SizeLimits;
/// let sidebar = SizeLimits::width(160.0..=320.0);
/// let notes = SizeLimits::new(200.0.., ..=120.0);
/// ```
///
/// If a maximum is below its minimum, the minimum wins. A negative limit counts as zero, and NaN means no limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SizeLimits {
    min: Size,
    max: Size,
}

impl SizeLimits {
    /// No limits.
    pub const NONE: Self = Self { min: Size::ZERO, max: Size::new(MAX_LENGTH, MAX_LENGTH) };

    /// Limits both the width and the height. The end of a range is always included, even if you write `..`.
    pub fn new(width: impl RangeBounds<f64>, height: impl RangeBounds<f64>) -> Self {
        let ((min_width, max_width), (min_height, max_height)) = (ends(width), ends(height));
        Self { min: Size::new(min_width, min_height), max: Size::new(max_width, max_height) }
    }

    /// Limits only the width.
    pub fn width(width: impl RangeBounds<f64>) -> Self {
        Self::new(width, ..)
    }

    /// Limits only the height.
    pub fn height(height: impl RangeBounds<f64>) -> Self {
        Self::new(.., height)
    }

    /// The minimum width and height.
    pub fn min(self) -> Size {
        self.min
    }

    /// The maximum width and height. A side with no limit gives [`MAX_LENGTH`].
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

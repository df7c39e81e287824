//! What a layout depends on, apart from its text.

use crate::pixels::Scale;
use crate::text::style::TextStyle;

/// The horizontal alignment of lines of text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TextAlignment {
    /// Aligns to the left, or to the right in a right-to-left paragraph.
    #[default]
    Start,
    /// Centres each line.
    Center,
    /// Aligns to the right, or to the left in a right-to-left paragraph.
    End,
    /// Aligns to the left in any paragraph.
    Left,
    /// Aligns to the right in any paragraph.
    Right,
}

/// Where the ellipsis goes when text has more lines than its limit allows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Truncation {
    /// Keeps the start of the text: `A long file na…`.
    #[default]
    End,
    /// Keeps the start and the end of the text: `A long…name.jpg`.
    Middle,
}

#[derive(Clone, Copy)]
pub(super) struct Options {
    /// With the font that it leaves unset.
    pub(super) style: TextStyle,
    pub(super) scale: Scale,
    pub(super) is_masked: bool,
    /// In whole device pixels.
    pub(super) width: Option<f32>,
    pub(super) wraps: bool,
    pub(super) line_limit: Option<usize>,
    pub(super) truncation: Truncation,
    pub(super) alignment: TextAlignment,
}

impl Options {
    pub(super) fn new(style: TextStyle) -> Self {
        let (width, line_limit, truncation, alignment) = Default::default();
        Self { style, scale: Scale::ONE, is_masked: false, width, wraps: true, line_limit, truncation, alignment }
    }

    /// The font size in device pixels.
    pub(super) fn em(&self) -> f64 {
        f64::from(self.style.font_size()) * self.scale.factor()
    }

    /// Whether a line is as long as its text. A line limit needs wrapping.
    pub(super) fn is_unwrapped(&self) -> bool {
        !self.wraps && self.line_limit.is_none()
    }

    /// The width at which lines wrap.
    pub(super) fn limit(&self) -> f32 {
        /// No screen shows more of a line that may be cut, so the rest need not be shaped.
        const MAX_EMS: f64 = 2048.0;
        match self.width.filter(|_| !self.is_unwrapped()) {
            None if self.line_limit.is_some() => (MAX_EMS * self.em()) as f32,
            width => width.unwrap_or(f32::INFINITY),
        }
    }

    /// The left edge of a line of `width`. One that is too long starts at the edge where its paragraph does.
    pub(super) fn left_of(&self, width: f64, is_rtl: bool) -> f64 {
        let spare = self.width.map_or(0.0, |room| f64::from(room) - width);
        match (if spare < 0.0 { TextAlignment::Start } else { self.alignment }, is_rtl) {
            (TextAlignment::Left, _) | (TextAlignment::Start, false) | (TextAlignment::End, true) => 0.0,
            (TextAlignment::Center, _) => spare / 2.0,
            _ => spare,
        }
    }
}

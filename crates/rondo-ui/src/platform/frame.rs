//! A frame on its way to a display, and the ways in which a buffer can be brought up to it.

use crate::geometry::PixelSize;
use crate::paint::{Damage, DamageHistory, Region};

/// So many new buffers in a row mean that the display never hands one back.
const NEVER_REUSED: u32 = 4;

pub(crate) struct Frame<'a> {
    pub(crate) size: PixelSize,
    /// This frame's damage is the newest.
    pub(crate) history: &'a DamageHistory,
    /// Makes moves and paints in a buffer of the frame's size. Painting reads no old pixels.
    pub(crate) apply: &'a dyn Fn(&mut [u32], &Damage),
}

impl Frame<'_> {
    /// What turns the frame on screen into this one.
    pub(crate) fn damage(&self) -> Damage {
        self.history.since(1, self.size)
    }

    /// Whether nothing is known of what the screen shows, as after a resize.
    pub(crate) fn is_first(&self) -> bool {
        self.history.len() == 1
    }

    /// For a buffer that holds the frame of `age` frames ago. Age 0 is a new buffer.
    pub(crate) fn update(&self, buffer: &mut [u32], age: usize) {
        (self.apply)(buffer, &self.history.since(age, self.size));
    }

    /// For a display that makes the moves itself. The buffer is then right only in `region`.
    pub(crate) fn paint(&self, buffer: &mut [u32], region: Region) {
        (self.apply)(buffer, &Damage { moves: Vec::new(), repaint: region });
    }
}

/// Fills a display's buffers. Where each is new, as on macOS, it keeps one of its own and copies that, so that a
/// blinking caret does not repaint the window.
#[derive(Default)]
pub(crate) struct BufferFiller {
    new_in_a_row: u32,
    own: Vec<u32>,
}

impl BufferFiller {
    pub(crate) fn fill(&mut self, frame: &Frame<'_>, buffer: &mut [u32], age: usize) {
        self.new_in_a_row = if age == 0 && !frame.is_first() { self.new_in_a_row.saturating_add(1) } else { 0 };
        if self.new_in_a_row < NEVER_REUSED {
            self.own = Vec::new();
            return frame.update(buffer, age);
        }
        let own_age = usize::from(!self.own.is_empty());
        self.own.resize(buffer.len(), 0);
        frame.update(&mut self.own, own_age);
        buffer.copy_from_slice(&self.own);
    }
}

//! What one view drew, in its own device pixels. Repainting replays it, and so runs no user code.

use std::rc::Rc;
use std::sync::Arc;

use rondo_images::Bitmap;

use crate::mask::Mask;
use crate::pixels::{Offset, PixelRect};

/// Colours are premultiplied `0xAARRGGBB`.
pub(crate) enum Paint {
    Fill(u32),
    Mask {
        mask: Rc<Mask>,
        origin: Offset,
        color: u32,
    },
    /// The whole bitmap, stretched over `frame`.
    Image {
        bitmap: Arc<Bitmap>,
        frame: PixelRect,
    },
    /// Remembers the pixels, for the matching `Fade` or `Trim`.
    Save,
    /// Keeps this much of what was painted since the matching `Save`.
    Fade(u8),
    /// Keeps what was painted since the matching `Save` only where the mask covers it.
    Trim {
        mask: Rc<Mask>,
        origin: Offset,
    },
}

pub(crate) struct Item {
    /// The pixels touched, with the canvas's clip already applied.
    pub(crate) bounds: PixelRect,
    pub(crate) paint: Paint,
}

#[derive(Default)]
pub(crate) struct DisplayList {
    items: Vec<Item>,
    ink: PixelRect,
}

impl DisplayList {
    pub(crate) fn push(&mut self, bounds: PixelRect, paint: Paint) {
        if bounds.is_empty() {
            return;
        }
        if matches!(paint, Paint::Fill(_) | Paint::Mask { .. } | Paint::Image { .. }) {
            self.ink = self.ink.hull(bounds);
        }
        self.items.push(Item { bounds, paint });
    }

    pub(crate) fn clear(&mut self) {
        self.items.clear();
        self.ink = PixelRect::EMPTY;
    }

    pub(crate) fn items(&self) -> &[Item] {
        &self.items
    }

    /// The smallest rectangle around every pixel that the list can change.
    pub(crate) fn ink(&self) -> PixelRect {
        self.ink
    }
}

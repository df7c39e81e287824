//! What one view drew, in its own device pixels. Repainting replays it, and so runs no user code.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use rondo_images::Bitmap;

use super::shader::Shader;
use super::shape::Shape;
use crate::mask::Mask;
use crate::pixels::{Offset, PixelRect};

/// Shapes keep their coverage this far round the window, and are looked over when it has moved as far.
const NEAR: i32 = 256;

/// What a shape is painted with.
pub(crate) enum Ink {
    Color(u32),
    Shader(Box<Shader>),
}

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
    Shade(Box<Shader>),
    Shape {
        shape: Rc<Shape>,
        ink: Ink,
    },
    /// Remembers the pixels, for the matching `Fade`, `Trim` or `TrimToShape`.
    Save,
    /// Keeps this much of what was painted since the matching `Save`.
    Fade(u8),
    /// Keeps what was painted since the matching `Save` only where the mask covers it.
    Trim {
        mask: Rc<Mask>,
        origin: Offset,
    },
    /// Keeps what was painted since the matching `Save` only where the shape covers it.
    TrimToShape(Rc<Shape>),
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
    shapes: Vec<Rc<Shape>>,
    /// Around the window, when the shapes were last looked over.
    near: Cell<PixelRect>,
}

impl DisplayList {
    pub(crate) fn push(&mut self, bounds: PixelRect, paint: Paint) {
        if bounds.is_empty() {
            return;
        }
        if let Paint::Shape { shape, .. } | Paint::TrimToShape(shape) = &paint {
            self.shapes.push(shape.clone());
        }
        if !matches!(paint, Paint::Save | Paint::Fade(_) | Paint::Trim { .. } | Paint::TrimToShape(_)) {
            self.ink = self.ink.hull(bounds);
        }
        self.items.push(Item { bounds, paint });
    }

    pub(crate) fn clear(&mut self) {
        self.items.clear();
        self.shapes.clear();
        self.ink = PixelRect::EMPTY;
    }

    /// Drops the coverage of shapes far from `window`, which is in the list's own pixels.
    #[inline]
    pub(super) fn follow(&self, window: PixelRect) {
        if !self.shapes.is_empty() && self.near.get().intersection(window) != window {
            let near = PixelRect::new(window.left - NEAR, window.top - NEAR, window.right + NEAR, window.bottom + NEAR);
            self.near.set(near);
            self.shapes.iter().for_each(|shape| shape.keep_only(near));
        }
    }

    pub(crate) fn items(&self) -> &[Item] {
        &self.items
    }

    /// The smallest rectangle around every pixel that the list can change.
    pub(crate) fn ink(&self) -> PixelRect {
        self.ink
    }
}

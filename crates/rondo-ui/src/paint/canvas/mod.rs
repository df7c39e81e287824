//! What a view draws with.

mod figures;
mod groups;
mod pictures;
mod text;

use std::rc::Rc;

use super::display_list::Ink;
use super::placement::Placement;
use super::shape::{Pen, Shape};
use super::{DisplayList, Paint};
use crate::color::{Appearance, Color};
use crate::geometry::{PixelSize, Rect};
use crate::mask::Mask;
use crate::path::Path;
use crate::pixels::{Offset, PixelRect, Scale};
use crate::theme::Theme;

/// What a view draws on. Rondo passes one to [`Behavior::draw`](crate::Behavior::draw); see
/// [`Behavior`](crate::Behavior) for an example.
///
/// Coordinates are logical pixels from the view's top left corner. Axis-aligned rectangles snap to device pixels, and
/// everything is clipped to the view.
///
/// The canvas records your calls, and Rondo replays them whenever it repaints. Moving or scrolling a view therefore
/// does not make it draw again. Call [`set_needs_display`](crate::View::set_needs_display) when the drawing should
/// change.
pub struct Canvas<'a> {
    list: &'a mut DisplayList,
    size: PixelSize,
    clip: PixelRect,
    placement: Placement,
    appearance: Appearance,
    theme: Theme,
}

impl<'a> Canvas<'a> {
    pub(crate) fn new(list: &'a mut DisplayList, size: PixelSize, scale: Scale, appearance: Appearance) -> Self {
        Self {
            list,
            size,
            clip: PixelRect::of(size),
            placement: Placement::new(scale),
            appearance,
            theme: Theme::new(),
        }
    }

    pub(crate) fn with_theme(self, theme: Theme) -> Self {
        Self { theme, ..self }
    }

    /// For a view that is recorded under a transform, and so needs other pixels than its own size gives.
    pub(crate) fn with_room(self, room: PixelSize) -> Self {
        Self { clip: PixelRect::of(room), ..self }
    }

    /// The view's whole area. This ignores any [`with_transform`](Self::with_transform) in effect.
    pub fn bounds(&self) -> Rect {
        self.placement.scale.logical_rect(PixelRect::of(self.size))
    }

    /// Device pixels per logical pixel. This ignores any [`with_transform`](Self::with_transform) in effect.
    pub fn scale_factor(&self) -> f64 {
        self.placement.scale.factor()
    }

    /// The theme of the view, in which named colours and the font are looked up.
    pub fn theme(&self) -> &Theme {
        &self.theme
    }

    fn fill(&mut self, rect: PixelRect, color: Color) {
        if let Some(color) = self.visible(color) {
            self.push(rect, Paint::Fill(color));
        }
    }

    /// The colour is what [`visible`](Self::visible) gave, once for a whole row of glyphs.
    fn stencil(&mut self, mask: Rc<Mask>, origin: Offset, color: Option<u32>) {
        if let Some(color) = color {
            self.push(PixelRect::at(origin, mask.size), Paint::Mask { mask, origin, color });
        }
    }

    /// The path is in device pixels.
    fn shape(&mut self, path: Path, pen: Option<Pen>, ink: impl FnOnce(&Self) -> Option<Ink>) {
        if let Some(shape) = Shape::new(path, pen, self.clip)
            && let Some(ink) = ink(self)
        {
            self.push(shape.bounds(), Paint::Shape { shape: Rc::new(shape), ink });
        }
    }

    fn push(&mut self, bounds: PixelRect, paint: Paint) {
        self.list.push(bounds.intersection(self.clip), paint);
    }

    fn visible(&self, color: Color) -> Option<u32> {
        Some(self.theme.pixel(color, self.appearance)).filter(|&pixel| pixel != 0)
    }
}

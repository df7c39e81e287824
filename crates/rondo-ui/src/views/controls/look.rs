//! What makes the controls look like one family.

use crate::color::Color;
use crate::geometry::Rect;
use crate::paint::Canvas;
use crate::tree::View;

pub(super) const HEIGHT: f64 = 32.0;
pub(super) const RADIUS: f64 = 6.0;
pub(super) const RING_WIDTH: f64 = 2.0;
/// The room that a ring around a shape needs.
pub(super) const RING_ROOM: f64 = RING_WIDTH + 1.0;
pub(super) const TRACK: Color = Color::dynamic(Color::SEPARATOR, Color::hex(0x454951));

/// Draws with `draw`, faded if the control is disabled.
pub(super) fn draw_control(view: &View, canvas: &mut Canvas<'_>, draw: impl FnOnce(&mut Canvas<'_>)) {
    canvas.with_opacity(if view.is_enabled() { 1.0 } else { 0.45 }, draw);
}

/// Draws a ring around `shape`, if the control shows the focus.
pub(super) fn draw_focus_ring(view: &View, canvas: &mut Canvas<'_>, shape: Rect, radius: f64) {
    if view.shows_focus() {
        canvas.stroke_rounded_rect(shape.inset(-RING_ROOM, -RING_ROOM), radius + RING_ROOM, RING_WIDTH, Color::ACCENT);
    }
}

/// How the pointer is touching a control.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Touch {
    None,
    Hovered,
    Pressed,
}

impl Touch {
    /// To lay over the control's face.
    pub(super) fn tint(self) -> Color {
        Color::LABEL.with_alpha(match self {
            Self::None => 0.0,
            Self::Hovered => 0.07,
            Self::Pressed => 0.16,
        })
    }
}

//! What makes the controls look like one family.

use crate::color::Color;
use crate::geometry::Rect;
use crate::paint::Canvas;
use crate::theme::Theme;
use crate::tree::View;

/// The sizes and drawing helpers that the ready-made controls share. Use them to make a control of your own match.
///
/// ```
/// # use rondo_ui::{Canvas, Color, ControlLook, View};
/// fn draw_swatch(view: &View, canvas: &mut Canvas<'_>) {
///     let look = ControlLook::of(view);
///     let face = canvas.bounds().inset(ControlLook::RING_ROOM, ControlLook::RING_ROOM);
///     look.draw(canvas, |canvas| {
///         canvas.fill_rounded_rect(face, 4.0, Color::ACCENT);
///         look.draw_focus_ring(canvas, face, 4.0);
///     });
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct ControlLook<'a>(&'a View);

impl<'a> ControlLook<'a> {
    /// The width of a focus ring's line.
    pub const RING_WIDTH: f64 = 2.0;
    /// The room that [a ring](Self::draw_focus_ring) needs on each side of its shape.
    pub const RING_ROOM: f64 = Self::RING_WIDTH + 1.0;
    /// The opacity of a control that is disabled.
    pub const DISABLED_OPACITY: f64 = 0.45;

    /// Returns the look for `view`, under its current theme.
    pub fn of(view: &'a View) -> Self {
        Self(view)
    }

    /// Scales a `length` that was chosen for the default text size to the theme's text size. The result is a whole
    /// number, and at least 1.
    pub fn scaled(self, length: f64) -> f64 {
        (length * self.0.theme().text_size() / Theme::new().text_size()).round().max(1.0)
    }

    /// Rounds `length` to a whole number of device pixels. That keeps a shape symmetrical at a fractional scale factor.
    pub fn snapped(self, length: f64) -> f64 {
        (length * self.0.scale_factor()).round() / self.0.scale_factor()
    }

    /// The side of a checkbox's box, a radio button's circle or a slider's knob.
    pub fn mark_size(self) -> f64 {
        2.0 * self.scaled(9.0)
    }

    /// The [mark size](Self::mark_size) plus room for a focus ring on both sides.
    pub fn mark_room(self) -> f64 {
        self.mark_size() + 2.0 * Self::RING_ROOM
    }

    /// The padding at each end of a field's text. It grows with the theme's spacing and corner radius.
    pub fn text_inset(self) -> f64 {
        let theme = self.0.theme();
        let corner = theme.corner_radius().min(theme.control_height() / 2.0);
        (1.25 * theme.spacing()).max(0.75 * corner).max(4.0).round()
    }

    /// Calls `draw`, and fades what it draws if the view is disabled.
    pub fn draw(self, canvas: &mut Canvas<'_>, draw: impl FnOnce(&mut Canvas<'_>)) {
        canvas.with_opacity(if self.0.is_enabled() { 1.0 } else { Self::DISABLED_OPACITY }, draw);
    }

    /// Draws a ring around `shape`, whose corners have `radius`, if the view [shows the focus](View::shows_focus).
    pub fn draw_focus_ring(self, canvas: &mut Canvas<'_>, shape: Rect, radius: f64) {
        if self.0.shows_focus() {
            let ring = shape.inset(-Self::RING_ROOM, -Self::RING_ROOM);
            canvas.stroke_rounded_rect(ring, radius + Self::RING_ROOM, Self::RING_WIDTH, Color::FOCUS_RING);
        }
    }
}

/// What the pointer is doing to a control.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PressState {
    /// The pointer is not over the control.
    #[default]
    Idle,
    /// The pointer is over the control.
    Hovered,
    /// The pointer is pressing the control.
    Pressed,
}

impl PressState {
    /// The translucent colour to draw over the control in this state.
    pub fn tint(self) -> Color {
        match self {
            Self::Idle => Color::CLEAR,
            Self::Hovered => Color::HOVER_TINT,
            Self::Pressed => Color::PRESSED_TINT,
        }
    }
}

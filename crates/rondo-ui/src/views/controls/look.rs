//! What makes the controls look like one family.

use crate::color::Color;
use crate::geometry::Rect;
use crate::paint::Canvas;
use crate::theme::Theme;
use crate::tree::View;

/// The sizes and the ways of drawing that the ready-made controls share, for one view under its theme.
#[derive(Clone, Copy, Debug)]
pub struct ControlLook<'a>(&'a View);

impl<'a> ControlLook<'a> {
    /// The width of a focus ring's line.
    pub const RING_WIDTH: f64 = 2.0;
    /// The room that [a ring](Self::draw_focus_ring) needs on each side of its shape.
    pub const RING_ROOM: f64 = Self::RING_WIDTH + 1.0;
    /// The opacity of a control that is disabled.
    pub const DISABLED_OPACITY: f64 = 0.45;

    /// The look of `view`.
    pub fn of(view: &'a View) -> Self {
        Self(view)
    }

    /// A `length` that suits the default text size, in proportion to the theme's. It is a whole number, and at least 1.
    pub fn scaled(self, length: f64) -> f64 {
        (length * self.0.theme().text_size() / Theme::new().text_size()).round().max(1.0)
    }

    /// The nearest length that is a whole number of the view's device pixels. Shapes that are made of such lengths stay
    /// symmetrical at a fractional scale.
    pub fn snapped(self, length: f64) -> f64 {
        (length * self.0.scale_factor()).round() / self.0.scale_factor()
    }

    /// The side of a checkbox's box, a radio button's circle or a slider's knob.
    pub fn mark_size(self) -> f64 {
        2.0 * self.scaled(9.0)
    }

    /// The same, with room for a focus ring around it.
    pub fn mark_room(self) -> f64 {
        self.mark_size() + 2.0 * Self::RING_ROOM
    }

    /// The room at each end of a field's text, which also keeps it clear of very round corners.
    pub fn text_inset(self) -> f64 {
        let theme = self.0.theme();
        let corner = theme.corner_radius().min(theme.control_height() / 2.0);
        (1.25 * theme.spacing()).max(0.75 * corner).max(4.0).round()
    }

    /// Draws with `draw`, faded if the view is disabled.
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
    /// Nothing.
    #[default]
    Idle,
    /// It is over the control.
    Hovered,
    /// It is pressing the control.
    Pressed,
}

impl PressState {
    /// The colour to lay over the control's face.
    pub fn tint(self) -> Color {
        match self {
            Self::Idle => Color::CLEAR,
            Self::Hovered => Color::HOVER_TINT,
            Self::Pressed => Color::PRESSED_TINT,
        }
    }
}

//! How buttons of every kind are drawn.

use super::caption::Caption;
use super::look::{ControlLook, PressState};
use crate::color::Color;
use crate::paint::Canvas;
use crate::tree::View;

/// The look of a [`Button`](crate::Button) or a [`ToggleButton`](crate::ToggleButton).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ButtonStyle {
    /// An ordinary button with a border.
    #[default]
    Plain,
    /// A button in the accent colour, for the action that the user most likely wants.
    Primary,
    /// A red button, for an action that deletes or discards something.
    Destructive,
    /// A button for a toolbar or a row. It has a background only while the pointer is over it.
    Borderless,
}

/// The colours of a button.
pub(super) struct Face {
    fill: Color,
    border: Color,
    ink: Color,
}

impl Face {
    pub(super) fn of(style: ButtonStyle) -> Self {
        let (fill, border, ink) = match style {
            ButtonStyle::Plain => (Color::CONTROL, Color::CONTROL_BORDER, Color::LABEL),
            ButtonStyle::Primary => (Color::ACCENT, Color::CLEAR, Color::ON_ACCENT),
            ButtonStyle::Destructive => (Color::DESTRUCTIVE, Color::CLEAR, Color::ON_DESTRUCTIVE),
            ButtonStyle::Borderless => (Color::CLEAR, Color::CLEAR, Color::LABEL),
        };
        Self { fill, border, ink }
    }

    pub(super) fn of_toggle(style: ButtonStyle, is_on: bool) -> Self {
        match (style, is_on) {
            (ButtonStyle::Plain, true) => {
                Self { fill: Color::SELECTION, border: Color::ACCENT.with_alpha(0.55), ..Self::of(style) }
            }
            (ButtonStyle::Borderless, true) => Self { fill: Color::SELECTION, ..Self::of(style) },
            (ButtonStyle::Primary | ButtonStyle::Destructive, false) => Self::of(ButtonStyle::Plain),
            _ => Self::of(style),
        }
    }

    pub(super) fn draw(&self, view: &View, canvas: &mut Canvas<'_>, press: PressState, caption: &Caption) {
        const RING: f64 = ControlLook::RING_WIDTH;
        ControlLook::of(view).draw(canvas, |canvas| {
            let (bounds, radius) = (canvas.bounds(), view.theme().corner_radius());
            canvas.fill_rounded_rect(bounds, radius, self.fill);
            canvas.fill_rounded_rect(bounds, radius, press.tint());
            if !view.shows_focus() {
                canvas.stroke_rounded_rect(bounds, radius, 1.0, self.border);
            } else if self.ink == Color::LABEL {
                canvas.stroke_rounded_rect(bounds, radius, RING, Color::FOCUS_RING);
            } else {
                // The ring's own colour would not show on a coloured face.
                canvas.stroke_rounded_rect(bounds.inset(RING, RING), radius - RING, 1.5, self.ink);
            }
            caption.draw_on_face(view, canvas, self.ink);
        });
    }
}

//! How a dialog looks: a card over a shaded window.

use accesskit::Role;

use crate::accessibility::Description;
use crate::color::Color;
use crate::event::{Event, Response};
use crate::geometry::{Rect, Size};
use crate::paint::Canvas;
use crate::shortcut::Shortcuts;
use crate::tree::{Behavior, View};

const MARGIN: f64 = 16.0;
const PADDING: f64 = 20.0;
const RADIUS: f64 = 12.0;
const SHADE: Color = Color::dynamic(Color::BLACK.with_alpha(0.3), Color::BLACK.with_alpha(0.5));
const CARD: Color = Color::dynamic(Color::BACKGROUND, Color::SECONDARY_BACKGROUND);

/// Shades the window, and draws the card under the content.
pub(super) struct Sheet {
    pub(super) content: View,
    pub(super) title: Option<String>,
    pub(super) width: Option<f64>,
    pub(super) height: Option<f64>,
    pub(super) shortcuts: Shortcuts,
}

impl Behavior for Sheet {
    fn layout(&self, view: &View) {
        let room = view.bounds().inset(MARGIN + PADDING, MARGIN + PADDING);
        let width = self.width.unwrap_or_else(|| self.content.size_that_fits(Some(room.width)).width).min(room.width);
        let height = self.height.unwrap_or_else(|| self.content.height_that_fits(width)).min(room.height);
        let frame = room.centered(Size::new(width, height));
        if self.content.frame() != frame {
            self.content.set_frame(frame);
            view.set_needs_display();
        }
    }

    fn draw(&self, _: &View, canvas: &mut Canvas<'_>) {
        let card = self.content.frame().inset(-PADDING, -PADDING);
        canvas.fill_rect(canvas.bounds(), SHADE);
        for spread in [2.0, 4.0, 6.0, 8.0, 10.0, 12.0] {
            let shadow = Rect { y: card.y + 4.0, ..card }.inset(-spread, -spread);
            canvas.fill_rounded_rect(shadow, RADIUS + spread, Color::BLACK.with_alpha(0.02));
        }
        canvas.fill_rounded_rect(card, RADIUS, CARD);
        canvas.stroke_rounded_rect(card, RADIUS, 1.0, Color::dynamic(Color::CLEAR, Color::SEPARATOR));
    }

    fn handle_event(&self, _: &View, event: &Event) -> Response {
        if let Event::KeyDown(key) = event { self.shortcuts.perform(key) } else { Response::Ignored }
    }

    fn describe(&self, _: &View) -> Option<Description> {
        let mut description = Description::new(Role::Dialog);
        description.set_modal();
        if let Some(title) = &self.title {
            description.set_label(title.as_str());
        }
        Some(description)
    }

    fn type_name(&self) -> &'static str {
        "Dialog"
    }
}

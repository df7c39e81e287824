//! A cell that measures itself: a bubble around some text, and perhaps a picture.

use std::rc::Rc;

use rondo_ui::{Behavior, Canvas, Color, ImageView, Label, Rect, Size, Text, TextStyle, View};

use crate::messages::{Kind, Message};

const MARGIN: f64 = 18.0;
const PADDING: f64 = 11.0;
const GAP: f64 = 4.0;

rondo_ui::cell! {
    pub(crate) struct Bubble {
        view: View,
        parts: Rc<Parts>,
    }
}

struct Parts {
    kind: Kind,
    image: ImageView,
    label: Label,
}

struct Frames {
    bubble: Rect,
    image: Rect,
    label: Rect,
}

impl Bubble {
    pub(crate) fn new(kind: Kind) -> Self {
        let parts = Rc::new(Parts { kind, image: ImageView::new(), label: Label::default() });
        parts.label.set_style(TextStyle::new().size(15.0).color(parts.colors().1));
        parts.label.set_line_limit(None);
        let view = View::with_behavior(parts.clone());
        view.add_subview(&parts.label);
        if kind == Kind::Picture {
            parts.image.set_size_limit(Size::new(320.0, 320.0));
            parts.image.set_corner_radius(8.0);
            view.add_subview(&parts.image);
        }
        Self { view, parts }
    }

    pub(crate) fn show(&self, message: &Message) {
        let small = TextStyle::new().size(11.0).color(self.parts.colors().1.with_alpha(0.6));
        self.parts.label.set_text(Text::from(&message.text).span(format!("  #{}", message.number), small));
        if let Some(picture) = message.picture() {
            self.parts.image.load(picture);
        }
    }
}

impl Parts {
    /// The bubble's and the text's.
    fn colors(&self) -> (Color, Color) {
        if self.kind == Kind::Sent {
            (Color::ACCENT, Color::ON_ACCENT)
        } else {
            (Color::SECONDARY_BACKGROUND, Color::LABEL)
        }
    }

    fn frames(&self, width: f64) -> Frames {
        let room = Some(0.75 * width - 2.0 * PADDING);
        let (picture, text) = (self.image.size_that_fits(room), self.label.size_that_fits(room));
        let inner_width = picture.width.max(text.width);
        let left = if self.kind == Kind::Sent { width - MARGIN - PADDING - inner_width } else { MARGIN + PADDING };
        let image = Rect::new(left, GAP + PADDING, picture.width, picture.height);
        let text_top = image.bottom() + if picture.height > 0.0 { 2.0 * GAP } else { 0.0 };
        let label = Rect::new(left, text_top, inner_width, text.height);
        let bubble = Rect::new(left - PADDING, GAP, inner_width + 2.0 * PADDING, label.bottom() + PADDING - GAP);
        Frames { bubble, image, label }
    }
}

impl Behavior for Parts {
    fn size_that_fits(&self, _: &View, max_width: Option<f64>) -> Size {
        let width = max_width.unwrap_or(520.0);
        Size::new(width, self.frames(width).bubble.bottom() + GAP)
    }

    fn layout(&self, view: &View) {
        let frames = self.frames(view.bounds().width);
        self.image.set_frame(frames.image);
        self.label.set_frame(frames.label);
        view.set_needs_display();
    }

    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        canvas.fill_rounded_rect(self.frames(view.bounds().width).bubble, 16.0, self.colors().0);
    }
}

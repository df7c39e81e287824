//! A two-way switch between the list and the grid: a small custom view.

use std::cell::Cell;
use std::rc::Rc;

use rondo_ui::{Behavior, Canvas, Color, Event, Rect, Response, TextAlignment, TextLayout, TextStyle, View};

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Arrangement {
    #[default]
    List,
    Grid,
}

struct Switch {
    segments: [(Arrangement, TextLayout); 2],
    chosen: Cell<Arrangement>,
    on_change: Box<dyn Fn(Arrangement)>,
}

pub(crate) fn switch(on_change: impl Fn(Arrangement) + 'static) -> View {
    let segments = [(Arrangement::List, "List"), (Arrangement::Grid, "Grid")].map(|(arrangement, name)| {
        let mut text = TextLayout::new(name, TextStyle::new().size(13.0));
        text.set_alignment(TextAlignment::Center);
        (arrangement, text)
    });
    View::with_behavior(Rc::new(Switch { segments, chosen: Cell::default(), on_change: Box::new(on_change) }))
}

fn halves(bounds: Rect) -> [Rect; 2] {
    bounds.split_left(bounds.width / 2.0).into()
}

impl Behavior for Switch {
    fn draw(&self, _: &View, canvas: &mut Canvas<'_>) {
        canvas.fill_rounded_rect(canvas.bounds(), 8.0, Color::SEPARATOR.with_alpha(0.7));
        for ((arrangement, text), half) in self.segments.iter().zip(halves(canvas.bounds())) {
            if *arrangement == self.chosen.get() {
                canvas.fill_rounded_rect(half.inset(2.0, 2.0), 6.0, Color::BACKGROUND);
            }
            canvas.draw_text(text, half);
        }
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        let Event::PointerDown(pointer) = event else { return Response::Ignored };
        let (chosen, _) = self.segments[usize::from(halves(view.bounds())[1].contains(pointer.position))];
        if self.chosen.replace(chosen) != chosen {
            view.set_needs_display();
            (self.on_change)(chosen);
        }
        Response::Handled
    }
}

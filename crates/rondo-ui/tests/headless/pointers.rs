//! Several pointers at once, and claims on them.

use std::rc::Rc;

use rondo_ui::testing::Harness;
use rondo_ui::{
    Button, Event, EventPhase, Interaction, Point, PointerId, PointerKind, Rect, Response, Slider, Stack, View,
};

use crate::support::*;

/// Claims a pointer that goes past the window's middle.
struct Watcher(Box<dyn Fn(&'static str)>);

impl Interaction for Watcher {
    fn phase(&self) -> EventPhase {
        EventPhase::Capture
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        match event {
            Event::PointerDown(_) => self.0("down"),
            Event::PointerDragged(pointer) if pointer.position.x > MIDDLE.x => {
                assert!(view.claim_pointer_for(self, pointer.id));
                self.0("claim");
            }
            Event::PointerUp(_) => self.0("up"),
            Event::Cancelled => self.0("cancelled"),
            _ => {}
        }
        Response::Ignored
    }
}

#[test]
fn events_say_which_pointer_and_where_a_scroll_is() {
    let (harness, log, page, inner) = (Harness::new(), Log::new(), View::new(), View::new());
    page.place(&inner, |_| Rect::new(100.0, 50.0, 200.0, 200.0));
    let (window, record) = (harness.show(&page, SIZE), log.writer());
    inner.on_event(move |event| {
        match event {
            Event::PointerDown(pointer) => {
                record((Some((pointer.kind, pointer.id == PointerId::MOUSE)), pointer.position))
            }
            Event::Scroll(scroll) => record((None, scroll.position)),
            _ => {}
        }
        Response::Ignored
    });
    window.click(MIDDLE);
    window.touch_down(7, (110.0, 60.0));
    window.touch_up(7);
    window.pen_down(7, (120.0, 70.0));
    window.touch_up(7);
    window.wheel(1.0);
    harness.settle();
    let kinds = [(PointerKind::Mouse, true), (PointerKind::Touch, false), (PointerKind::Pen, false)].map(Some);
    let places = [100.0, 10.0, 20.0, 100.0].map(|length| Point::new(length, length));
    assert_eq!(log.take(), kinds.into_iter().chain([None]).zip(places).collect::<Vec<_>>());
}

#[test]
fn two_fingers_work_two_sliders_but_one_slider_hears_only_the_first() {
    let (harness, [upper, lower]) = (Harness::new(), [(); 2].map(|()| Slider::new(0.0..=1.0)));
    let window = harness.show(Stack::column().with(&upper).with(&lower), SIZE);
    let [high, low] = [&upper, &lower].map(|slider| slider.frame_in_window().center());
    window.touch_down(1, high);
    window.touch_down(2, low);
    window.touch_down(3, (0.0, high.y));
    window.touch_up(3);
    window.touch_move(1, (400.0, high.y));
    window.touch_move(2, (0.0, low.y));
    [1, 2].into_iter().for_each(|finger| window.touch_up(finger));
    harness.settle();
    assert_eq!((upper.value(), lower.value()), (1.0, 0.0));
}

#[test]
fn a_claim_cancels_the_view_and_the_other_watchers() {
    let (harness, log, button, page) = (Harness::new(), Log::new(), Button::new("Go"), View::new());
    page.place(&button, |bounds| bounds);
    for (name, view) in [("outer", &page), ("inner", &*button)] {
        let record = log.writer();
        view.add_interaction(Rc::new(Watcher(Box::new(move |what| record(format!("{name} {what}"))))));
    }
    let record = log.writer();
    button.on_click(move || record("click".into()));
    let window = harness.show(&page, SIZE);
    window.click((50.0, 50.0));
    harness.settle();
    assert_eq!(log.take(), ["outer down", "inner down", "outer up", "inner up", "click"]);
    window.press((50.0, 50.0));
    window.move_pointer((300.0, 50.0));
    window.release();
    harness.settle();
    assert_eq!(log.take(), ["outer down", "inner down", "inner cancelled", "outer claim", "outer up"]);
}

//! Which view gets a scroll gesture, and how the gesture begins and ends.

use rondo_loop::{Mode, RunLoop};
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{Alert, Animation, Key, Point, Rect, ScrollAxes, ScrollDelta, ScrollPhase, ScrollView, Size, View};

use crate::modes::GESTURES;
use crate::scrolling::{at_rest, scroll_view, show};
use crate::support::*;

fn nested(harness: &Harness, inner_axes: ScrollAxes) -> (ScrollView, ScrollView, TestWindow) {
    let (outer, window) = show(harness, ScrollAxes::Vertical);
    let inner = scroll_view(inner_axes, Size::new(1000.0, 380.0));
    outer.content().place(&inner, |_| Rect::new(0.0, 100.0, 380.0, 200.0));
    harness.settle();
    (outer, inner, window)
}

#[test]
fn a_gesture_stays_with_the_view_it_began_in() {
    let harness = Harness::new();
    let (outer, inner, window) = nested(&harness, ScrollAxes::Vertical);
    let turn = |notches: u32| {
        for _ in 0..notches {
            window.wheel(1.0);
            harness.advance(ms(100));
        }
        (at_rest(&harness, &outer), inner.scroll_offset().y)
    };
    window.move_pointer((200.0, 50.0));
    assert_eq!(turn(3), (180.0, 0.0), "the inner view passed under the pointer");
    assert_eq!(turn(6), (180.0, 180.0), "the inner view reached its end");
    assert_eq!(turn(1), (240.0, 180.0), "a new gesture that the inner view cannot follow");
}

#[test]
fn a_drag_goes_to_the_view_that_can_move_that_way() {
    for (axes, to, outer_offset, inner_offset) in [
        (ScrollAxes::Horizontal, (150.0, 145.0), 20.0, (50.0, 0.0)),
        (ScrollAxes::Horizontal, (195.0, 100.0), 70.0, (0.0, 0.0)),
        (ScrollAxes::Vertical, (200.0, 100.0), 20.0, (0.0, 50.0)),
        (ScrollAxes::Vertical, (200.0, 160.0), 10.0, (0.0, 0.0)),
    ] {
        let harness = Harness::new();
        let (outer, inner, window) = nested(&harness, axes);
        outer.scroll_to(Point::new(0.0, 20.0), Animation::Immediate);
        harness.settle();
        window.press(MIDDLE);
        window.move_pointer(to);
        window.release();
        assert_eq!(
            (at_rest(&harness, &outer), inner.scroll_offset()),
            (outer_offset, inner_offset.into()),
            "{axes:?} to {to:?}"
        );
    }
}

#[test]
fn a_gesture_reports_its_begin_its_moves_and_its_end() {
    for (name, gesture) in GESTURES {
        let (harness, log) = (Harness::new(), Log::new());
        let (view, window) = show(&harness, ScrollAxes::Vertical);
        let (begin, moved, end) = (log.writer(), log.writer(), log.writer());
        view.on_scroll_begin(move || begin("begin"));
        view.on_scroll(move |_| moved("move"));
        view.on_scroll_end(move || end("end"));
        for step in 0..5 {
            gesture(&window, step);
            harness.advance(ms(30));
        }
        window.release();
        harness.settle();
        let mut events = log.take();
        events.dedup();
        assert_eq!(events, ["begin", "move", "end"], "{name}");
    }
}

type Ending = fn(&TestWindow, &View);

const ENDINGS: [(&str, Ending); 7] = [
    ("release", |window, _| window.release()),
    ("focus loss", |window, _| window.lose_focus()),
    ("view removed", |_, view| view.remove_from_superview()),
    ("view hidden", |_, view| view.set_hidden(true)),
    ("content replaced", |window, _| window.set_content(View::new())),
    ("window hidden", |window, _| window.hide()),
    ("window closed", |window, _| window.request_close()),
];

#[test]
fn every_way_to_end_every_gesture_leaves_tracking_once_both_windows_are_done() {
    for ((name, gesture), (ending_name, ending)) in
        GESTURES.into_iter().flat_map(|one| ENDINGS.map(|other| (one, other)))
    {
        let (harness, log) = (Harness::new(), Log::new());
        let context = format!("{name}, {ending_name}");
        let [(first, first_window), (second, second_window)] = [(); 2].map(|()| show(&harness, ScrollAxes::Vertical));
        for (view, index) in [(&first, 1), (&second, 2)] {
            let end = log.writer();
            view.on_scroll_end(move || end(index));
        }
        gesture(&first_window, 0);
        gesture(&second_window, 0);
        assert_eq!(mode(&harness), Mode::TRACKING, "{context}");

        // The gesture that began first ends first.
        ending(&first_window, &first);
        for step in 1..10 {
            gesture(&second_window, step);
            harness.advance(ms(100));
        }
        assert_eq!((mode(&harness), log.take()), (Mode::TRACKING, vec![1]), "{context}");
        ending(&second_window, &second);
        if ending_name == "release" {
            harness.settle();
        }
        assert_eq!((mode(&harness), log.take()), (Mode::DEFAULT, vec![2]), "{context}");
    }
}

#[test]
fn a_modal_dialog_ends_the_gestures_of_every_window() {
    for (name, gesture) in GESTURES {
        let (harness, log) = (Harness::new(), Log::new());
        let scrolling = [(); 2].map(|()| show(&harness, ScrollAxes::Vertical));
        for (view, window) in &scrolling {
            let end = log.writer();
            view.on_scroll_end(move || end(()));
            gesture(window, 0);
        }
        assert_eq!(mode(&harness), Mode::TRACKING, "{name}");
        let seen = Log::new();
        let record = seen.writer();
        scrolling[0].1.on_next_dialog(move |user| {
            record((RunLoop::current().current_mode(), log.take().len()));
            user.key(Key::Enter);
        });
        Alert::new("Stop").run_modal(&scrolling[0].1).unwrap();
        assert_eq!((seen.take(), mode(&harness)), (vec![(Some(Mode::MODAL), 2)], Mode::DEFAULT), "{name}");
    }
}

#[test]
fn focus_loss_ends_a_drag_with_no_release_and_leaves_nothing_stretched() {
    let harness = Harness::new();
    let (view, window) = show(&harness, ScrollAxes::Vertical);
    view.set_pans_with_mouse(true);
    window.press(MIDDLE);
    window.move_pointer((-300.0, 900.0));
    harness.next_frame();
    assert!(view.scroll_offset().y < -100.0);
    window.lose_focus();
    window.move_pointer((200.0, 0.0));
    assert_eq!((at_rest(&harness, &view), mode(&harness)), (0.0, Mode::DEFAULT));
}

#[test]
fn a_press_that_stops_an_inner_view_can_still_drag_the_outer_one() {
    let harness = Harness::new();
    let (outer, inner, window) = nested(&harness, ScrollAxes::Horizontal);
    for phase in [ScrollPhase::Moved, ScrollPhase::Moved, ScrollPhase::Lifted] {
        window.scroll(ScrollDelta::Pixels(Point::new(10.0, 0.0)), phase);
        harness.advance(ms(10));
    }
    window.press(MIDDLE);
    harness.advance(ms(20));
    let stopped = inner.scroll_offset();
    for y in [149.0, 140.0, 100.0] {
        window.move_pointer((200.0, y));
    }
    harness.advance(ms(200));
    window.release();
    assert_eq!((at_rest(&harness, &outer), inner.scroll_offset()), (50.0, stopped));
    assert_eq!(mode(&harness), Mode::DEFAULT);
}

//! Gestures, modes and nested runs.

use std::cell::Cell;
use std::rc::Rc;

use rondo_loop::{Mode, RunLoop, Timer};
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{Color, Key, Point, Rect, ScrollDelta, ScrollPhase, View};

use crate::support::*;

type Gesture = fn(&TestWindow, u32);

/// Each takes one more step of a gesture that goes on for as long as it is called.
pub(crate) const GESTURES: [(&str, Gesture); 5] = [
    ("wheel", |window, _| window.wheel(1.0)),
    ("keys", |window, _| window.key(Key::Down)),
    ("touchpad", |window, _| window.scroll(ScrollDelta::Pixels(Point::new(0.0, 7.0)), ScrollPhase::Moved)),
    ("drag", |window, step| drag(window, step, Point::new(200.0, 280.0), -10.0)),
    ("scrollbar", |window, step| drag(window, step, Point::new(394.0, 10.0), 2.0)),
];

fn drag(window: &TestWindow, step: u32, from: Point, stride: f64) {
    if step == 0 {
        window.press(from);
    }
    window.move_pointer(from + Point::new(0.0, f64::from(step + 1) * stride));
}

#[test]
fn during_a_gesture_the_mode_is_tracking_and_only_common_timers_fire() {
    for (name, gesture) in GESTURES {
        let (harness, log) = (Harness::new(), Log::new());
        let (list, window) = show_list(&harness, 1000);
        list.set_pans_with_mouse(true);
        let _timers = [Mode::COMMON, Mode::DEFAULT].map(|modes| {
            let record = log.writer();
            Timer::every(ms(10)).in_modes(modes).start(move |_| record((modes, RunLoop::current().current_mode())))
        });
        for step in 0..20 {
            gesture(&window, step);
            harness.advance(ms(51));
        }
        assert_eq!(log.take(), [(Mode::COMMON, Some(Mode::TRACKING)); 102], "{name}");
        assert!(list.scroll_offset().y > 100.0, "{name}");

        window.release();
        harness.settle();
        log.take();
        harness.advance(ms(100));
        assert!(
            log.take().iter().filter(|entry| **entry == (Mode::DEFAULT, Some(Mode::DEFAULT))).count() >= 9,
            "{name}"
        );
    }
}

#[test]
fn a_run_nested_in_a_click_handler_lays_out_paints_and_takes_input() {
    let (harness, log, dismissed) = (Harness::new(), Log::new(), Rc::new(Cell::new(false)));
    let (page, panel, dismiss) = (View::new(), View::new(), dismissed.clone());
    let close = Scripted::default().click(move |_| dismiss.set(true)).view();
    close.set_background(Color::ACCENT);
    panel.place(&close, |bounds| bounds.inset(20.0, 20.0));
    let (record, weak_page) = (log.writer(), page.downgrade());
    let open = Scripted::default().click(move |own_view| {
        own_view.set_background(Color::BLACK);
        weak_page.upgrade().unwrap().place(&panel, |_| Rect::new(200.0, 0.0, 200.0, 200.0));
        record("entered".to_owned());
        RunLoop::current().run_until(|| dismissed.get(), ms(10_000));
        record(format!("left, dismissed: {}", dismissed.get()));
    });
    page.place(open.view(), |_| Rect::new(0.0, 0.0, 100.0, 100.0));
    let window = harness.show(&page, SIZE);

    let (user, record) = (window.clone(), log.writer());
    let _later = Timer::after(ms(500)).start(move |_| {
        let screen = user.screenshot();
        record(format!("{:08X} {:08X} {:08X}", screen.pixel(50, 50), screen.pixel(219, 100), screen.pixel(220, 100)));
        user.click((300.0, 100.0));
    });
    window.click((50.0, 50.0));
    harness.advance(ms(1000));
    let painted = format!("FF000000 FFFFFFFF {:08X}", pixel(Color::ACCENT));
    assert_eq!(log.take(), ["entered", &painted, "left, dismissed: true"]);
}

#[test]
fn a_list_scrolls_inside_a_run_that_its_own_handler_started() {
    let (harness, log) = (Harness::new(), Log::new());
    let (list, window) = show_list(&harness, 1000);
    let (inner, user, record) = (list.clone(), window.clone(), log.writer());
    list.on_activate(move |row| {
        user.wheel(2.0);
        let result = RunLoop::current().run_until(|| false, ms(1000));
        assert_equals_full_repaint(&user, "inside the nested run");
        record((row, result, inner.scroll_offset().y));
    });
    window.click((50.0, 45.0));
    harness.settle();
    assert_eq!(log.take(), [(1, rondo_loop::RunResult::TimedOut, 120.0)]);
    assert_eq!(mode(&harness), Mode::DEFAULT);
}

#[test]
fn the_app_runs_until_its_last_window_closes_or_it_quits() {
    let harness = Harness::new();
    let windows = [harness.show(View::new(), SIZE), harness.show(View::new(), SIZE)];
    let start = harness.clock().now();
    let _timers = [(100, 0), (200, 1)].map(|(delay, index)| {
        let window = windows[index].clone();
        Timer::after(ms(delay)).start(move |_| window.request_close())
    });
    harness.app().run().unwrap();
    assert_eq!(harness.clock().now() - start, ms(200));

    let (window, app) = (harness.show(View::new(), SIZE), harness.app().clone());
    let _timer = Timer::after(ms(50)).start(move |_| app.quit());
    harness.app().run().unwrap();
    assert!(!window.is_open());
}

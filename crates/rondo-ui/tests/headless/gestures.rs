//! Gesture recognisers, alone and among buttons, scroll views and cells.

use std::cell::Cell;
use std::rc::Rc;

use rondo_loop::Mode;
use rondo_ui::GestureState::{Began, Cancelled, Changed, Ended};
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Alert, Axis, Button, Gesture, GestureKind, GestureRecognizer, GestureState, ListView, Point, PointerButton, Rect,
    ScrollAxes, ScrollPhase, ScrollView, SelectionMode, Size, Slider, Transform, View, bind,
};

use crate::support::*;

const LONG_PRESS: GestureKind = GestureKind::LongPress(std::time::Duration::from_millis(500));
const INNER: Rect = Rect::new(100.0, 100.0, 200.0, 100.0);

fn listen(view: &View, kind: GestureKind) -> Log<Gesture> {
    let log = Log::new();
    view.on_gesture(kind, log.writer());
    log
}

/// The states that were reported, with a run of changes as one.
fn states(log: &Log<Gesture>) -> Vec<GestureState> {
    let mut states: Vec<_> = log.take().iter().map(|gesture| gesture.state).collect();
    states.dedup_by(|a, b| (*a, *b) == (Changed, Changed));
    states
}

/// A window whose content has `inner` in its middle.
fn around(harness: &Harness, inner: impl AsRef<View>) -> (View, TestWindow) {
    let outer = View::new();
    outer.place(inner, |_| INNER);
    let window = harness.show(&outer, SIZE);
    (outer, window)
}

fn counted_button() -> (Button, Log<()>) {
    let (button, clicks) = (Button::new("Button"), Log::new());
    let click = clicks.writer();
    button.on_click(move || click(()));
    (button, clicks)
}

#[test]
fn a_tap_is_a_still_press_of_a_finger_or_the_primary_button() {
    let (harness, view) = (Harness::new(), View::new());
    let ((_, window), taps) = (around(&harness, &view), listen(&view, GestureKind::Tap(1)));
    window.click((110.0, 120.0));
    window.tap(MIDDLE);
    window.tap((10.0, 10.0));
    window.click_with(MIDDLE, PointerButton::Secondary);
    harness.drag(&window, MIDDLE, (220.0, 150.0), ms(100));
    let found: Vec<_> = taps.take().iter().map(|tap| (tap.state, tap.location)).collect();
    assert_eq!(found, [(Ended, Point::new(10.0, 20.0)), (Ended, Point::new(100.0, 50.0))]);
}

#[test]
fn a_single_tap_waits_for_a_double_one_on_the_same_view() {
    let (harness, view) = (Harness::new(), View::new());
    let (_, window) = around(&harness, &view);
    let [single, double] = [1, 2].map(|count| listen(&view, GestureKind::Tap(count)));
    let counts = |wait| {
        harness.advance(ms(wait));
        (single.take().len(), double.take().len())
    };
    window.tap(MIDDLE);
    assert_eq!([counts(290), counts(20)], [(0, 0), (1, 0)]);
    window.tap(MIDDLE);
    harness.advance(ms(200));
    window.tap((215.0, 150.0));
    assert_eq!([counts(1), counts(1000)], [(0, 1), (0, 0)]);
    window.tap(MIDDLE);
    window.tap((280.0, 150.0));
    assert_eq!([counts(1), counts(1000)], [(1, 0), (1, 0)]);
    window.tap(MIDDLE);
    harness.advance(ms(10));
    view.remove_from_superview();
    assert_eq!(counts(1000), (0, 0));
}

#[test]
fn an_ancestor_neither_steals_nor_doubles_the_click_of_a_button() {
    let (harness, (button, clicks)) = (Harness::new(), counted_button());
    let (outer, window) = around(&harness, &button);
    let logs =
        [GestureKind::Tap(1), GestureKind::Tap(2), LONG_PRESS, GestureKind::Pan].map(|kind| listen(&outer, kind));
    window.click(MIDDLE);
    window.double_tap(MIDDLE);
    harness.long_press(&window, MIDDLE);
    harness.advance(ms(1000));
    assert_eq!((clicks.take().len(), logs.each_ref().map(|log| log.take().len())), (4, [0; 4]));

    harness.pan(&window, MIDDLE, (250.0, 150.0), ms(100));
    assert_eq!((clicks.take().len(), states(&logs[3])), (0, vec![Began, Changed, Ended]));
}

#[test]
fn a_long_press_or_a_pan_on_a_button_itself_replaces_its_click() {
    let (harness, (button, clicks)) = (Harness::new(), counted_button());
    let (_, window) = around(&harness, &button);
    let [presses, pans] = [LONG_PRESS, GestureKind::Pan].map(|kind| listen(&button, kind));
    harness.long_press(&window, MIDDLE);
    harness.drag(&window, MIDDLE, (250.0, 150.0), ms(100));
    assert_eq!(
        (states(&presses), states(&pans), clicks.take().len()),
        (vec![Began, Ended], vec![Began, Changed, Ended], 0)
    );
    window.tap(MIDDLE);
    harness.advance(ms(1000));
    assert_eq!((states(&presses), clicks.take().len()), (vec![], 1));
}

#[test]
fn a_long_press_may_move_once_it_has_begun_and_is_then_no_pan_and_no_tap() {
    let (harness, view) = (Harness::new(), View::new());
    let (_, window) = around(&harness, &view);
    let [presses, pans, taps] = [LONG_PRESS, GestureKind::Pan, GestureKind::Tap(1)].map(|kind| listen(&view, kind));
    window.press(MIDDLE);
    harness.advance(ms(490));
    assert_eq!((mode(&harness), states(&presses)), (Mode::DEFAULT, vec![]));
    harness.advance(ms(20));
    assert_eq!((mode(&harness), states(&presses)), (Mode::TRACKING, vec![Began]));
    window.move_pointer((230.0, 150.0));
    window.release();
    assert_eq!(mode(&harness), Mode::DEFAULT);
    assert_eq!(presses.take().last().map(|last| (last.state, last.translation)), Some((Ended, Point::new(30.0, 0.0))));
    assert_eq!((states(&pans), states(&taps)), (vec![], vec![]));
    harness.drag(&window, MIDDLE, (300.0, 150.0), ms(2000));
    assert_eq!((states(&presses), states(&pans)), (vec![], vec![Began, Changed, Ended]));
}

#[test]
fn a_pan_reports_its_way_and_its_speed_while_its_view_follows_it() {
    let (harness, view, log) = (Harness::new(), View::new(), Log::new());
    let ((outer, window), record) = (around(&harness, &view), log.writer());
    outer.set_transform(Transform::scale(2.0, 2.0));
    view.on_pan(bind!(&view, |view, pan| {
        view.set_transform(Transform::translation(pan.translation.x, pan.translation.y));
        record((pan, view.is_tracking()));
    }));
    harness.drag(&window, MIDDLE, (300.0, 110.0), ms(100));
    let reports = log.take();
    let ((first, was_tracking), (last, _)) = (reports[0], reports[reports.len() - 1]);
    assert_eq!((first.state, first.translation, was_tracking), (Began, Point::new(5.0, -2.0), true));
    assert_eq!(
        (last.state, last.translation, last.location),
        (Ended, Point::new(50.0, -20.0), Point::new(100.0, 50.0))
    );
    assert!((last.velocity - Point::new(500.0, -200.0)).length() < 1e-6, "{last:?}");
    assert_eq!(mode(&harness), Mode::DEFAULT);
}

#[test]
fn a_pan_leaves_a_slider_its_drag() {
    let (harness, slider) = (Harness::new(), Slider::new(0.0..=1.0));
    let (outer, window) = around(&harness, &slider);
    let pans = listen(&outer, GestureKind::Pan);
    harness.drag(&window, MIDDLE, (390.0, 150.0), ms(100));
    assert_eq!((slider.value(), states(&pans)), (1.0, vec![]));
}

#[test]
fn every_kind_of_pinch_reports_its_scale() {
    let pinches: [fn(&Harness, &TestWindow); 3] = [
        |harness, window| harness.pinch(window, MIDDLE, 40.0, 160.0),
        |_, window| (0..2).for_each(|_| window.zoom_wheel(MIDDLE, 4.0)),
        |_, window| {
            window.move_pointer(MIDDLE);
            [ScrollPhase::Moved, ScrollPhase::Lifted].into_iter().for_each(|phase| window.magnify(2.0, phase));
        },
    ];
    for pinch in pinches {
        let (harness, view) = (Harness::new(), View::new());
        let (outer, window) = around(&harness, &view);
        let [log, outer_log] = [&view, &outer].map(|view| listen(view, GestureKind::Pinch));
        pinch(&harness, &window);
        harness.settle();
        let reports = log.take();
        let last = reports[reports.len() - 1];
        assert_eq!((reports[0].state, last.state, last.location), (Began, Ended, Point::new(100.0, 50.0)));
        assert!((last.scale - 4.0).abs() < 1e-9 && outer_log.take().is_empty(), "{last:?}");
    }
}

#[test]
fn a_second_finger_ends_a_pan_of_the_same_view_and_cancels_one_inside() {
    for (on_same_view, ending) in [(true, Ended), (false, Cancelled)] {
        let (harness, view) = (Harness::new(), View::new());
        let (outer, window) = around(&harness, &view);
        let pans = listen(&view, GestureKind::Pan);
        let pinches = listen(if on_same_view { &view } else { &outer }, GestureKind::Pinch);
        window.touch_down(1, MIDDLE);
        window.touch_move(1, (180.0, 150.0));
        window.touch_down(2, (220.0, 150.0));
        assert_eq!(mode(&harness), Mode::TRACKING);
        window.touch_move(2, (260.0, 150.0));
        (1..=2).for_each(|finger| window.touch_up(finger));
        harness.settle();
        assert_eq!((states(&pans), states(&pinches)), (vec![Began, ending], vec![Began, Changed, Ended]));
    }
}

#[test]
fn the_innermost_recogniser_of_a_kind_wins() {
    let (harness, view) = (Harness::new(), View::new());
    let (outer, window) = around(&harness, &view);
    let kinds = [GestureKind::Tap(1), LONG_PRESS, GestureKind::Pan];
    let [inner_logs, outer_logs] = [&view, &outer].map(|view| kinds.map(|kind| listen(view, kind)));
    for (at, winners, losers) in [(MIDDLE, &inner_logs, &outer_logs), (Point::new(9.0, 9.0), &outer_logs, &inner_logs)]
    {
        window.tap(at);
        harness.long_press(&window, at);
        harness.pan(&window, at, at + Point::new(50.0, 0.0), ms(100));
        assert_eq!(winners.each_ref().map(states), [vec![Ended], vec![Began, Ended], vec![Began, Changed, Ended]]);
        assert!(losers.iter().all(|log| log.take().is_empty()));
    }
}

#[test]
fn a_cell_is_swiped_sideways_while_its_list_still_scrolls_and_selects() {
    for selection in [SelectionMode::None, SelectionMode::Single] {
        let (harness, log, list) = (Harness::new(), Log::new(), ListView::new(View::new));
        let record = log.writer();
        list.set_row_height(50.0);
        list.set_selection_mode(selection);
        list.set_rows(100, move |cell, row| {
            for kind in [GestureKind::PanAlong(Axis::Horizontal), GestureKind::Tap(2)] {
                let record = record.clone();
                cell.on_gesture(kind, move |gesture| {
                    if gesture.state == Ended {
                        record((row, kind));
                    }
                });
            }
        });
        let window = harness.show(&list, SIZE);
        harness.pan(&window, (200.0, 75.0), (100.0, 95.0), ms(100));
        assert_eq!(log.take(), [(1, GestureKind::PanAlong(Axis::Horizontal))]);
        assert_eq!((list.scroll_offset().y, list.selection().first()), (0.0, None));

        window.touch_down(1, (200.0, 275.0));
        window.touch_move(1, (190.0, 175.0));
        window.touch_up(1);
        harness.settle();
        window.double_tap((200.0, 75.0));
        harness.settle();
        assert_eq!((log.take(), list.scroll_offset().y), (vec![(3, GestureKind::Tap(2))], 100.0));
        assert_eq!(list.selection().first(), (selection == SelectionMode::Single).then_some(3));
    }
}

#[test]
fn whatever_breaks_a_gesture_off_cancels_it_once_and_leaves_tracking() {
    type Input = fn(&TestWindow);
    let beginnings: [(GestureKind, Input); 5] = [
        (LONG_PRESS, |window| window.touch_down(1, MIDDLE)),
        (GestureKind::Pan, |window| (window.touch_down(1, MIDDLE), window.touch_move(1, (230.0, 150.0))).1),
        (GestureKind::Pinch, |window| (window.touch_down(1, MIDDLE), window.touch_down(2, (230.0, 150.0))).1),
        (GestureKind::Pinch, |window| (window.move_pointer(MIDDLE), window.magnify(2.0, ScrollPhase::Moved)).1),
        (GestureKind::Pinch, |window| window.zoom_wheel(MIDDLE, 1.0)),
    ];
    let endings: [fn(&TestWindow, &View, &GestureRecognizer); 8] = [
        |window, _, _| window.lose_focus(),
        |window, _, _| window.close(),
        |window, _, _| drop(Alert::new("Stop").show(window)),
        |_, view, _| view.remove_from_superview(),
        |_, view, _| view.set_hidden(true),
        |_, view, _| view.prepare_for_reuse(),
        |_, _, recognizer| recognizer.set_enabled(false),
        |_, _, recognizer| recognizer.remove(),
    ];
    for (first, (kind, begin)) in beginnings.into_iter().enumerate() {
        for (second, ending) in endings.into_iter().enumerate() {
            let (harness, view, log) = (Harness::new(), View::new(), Log::new());
            let ((_, window), recognizer) = (around(&harness, &view), view.on_gesture(kind, log.writer()));
            begin(&window);
            assert!(harness.run_until(|| recognizer.is_active(), ms(600)));
            assert_eq!(mode(&harness), Mode::TRACKING, "{first} {second}");
            ending(&window, &view, &recognizer);
            assert_eq!(mode(&harness), Mode::DEFAULT, "{first} {second}");
            (1..=2).for_each(|finger| window.touch_up(finger));
            harness.advance(ms(1000));
            assert_eq!(states(&log), [Began, Cancelled], "{first} {second}");
        }
    }
}

#[test]
fn a_recogniser_is_replaced_disabled_and_removed() {
    let (harness, view, log) = (Harness::new(), View::new(), Log::new());
    let (_, window) = around(&harness, &view);
    let write = |name: &'static str| {
        let write = log.writer();
        move |_| write(name)
    };
    let tap = || {
        window.tap(MIDDLE);
        harness.settle();
        log.take()
    };
    view.on_tap(write("first"));
    let (added, second) =
        (view.add_gesture_recognizer(GestureKind::Tap(0), write("added")), view.on_tap(write("second")));
    assert_eq!(tap(), ["second", "added"]);
    second.set_enabled(false);
    assert_eq!(tap(), ["added"]);
    second.set_enabled(true);
    added.remove();
    assert_eq!((tap(), added.is_enabled()), (vec!["second"], false));
}

#[test]
fn a_handler_may_run_a_dialog_and_hears_its_gesture_cancelled_meanwhile() {
    let (harness, view, log) = (Harness::new(), View::new(), Log::new());
    let ((_, window), record) = (around(&harness, &view), log.writer());
    view.on_long_press(bind!(&*window, |window, press| {
        record(press);
        if press.state == Began {
            Alert::new("Delete?").run_modal(window).ok();
        }
    }));
    window.on_next_dialog(|window| window.key(rondo_ui::Key::Enter));
    harness.long_press(&window, MIDDLE);
    harness.settle();
    assert_eq!((states(&log), mode(&harness)), (vec![Began, Cancelled], Mode::DEFAULT));
}

#[test]
fn under_random_input_every_gesture_ends_once_and_the_loop_leaves_tracking() {
    let kinds = [
        GestureKind::Tap(1),
        GestureKind::Tap(2),
        LONG_PRESS,
        GestureKind::Pan,
        GestureKind::PanAlong(Axis::Vertical),
        GestureKind::Pinch,
    ];
    let begun = Rc::new(Cell::new(0));
    for seed in 0..200 {
        let (harness, mut random) = (Harness::new(), fastrand::Rng::with_seed(seed));
        let (outer, content, card, inner) = (View::new(), View::new(), View::new(), View::new());
        let scroll = ScrollView::new(&content, ScrollAxes::Both);
        scroll.set_content_size(Size::new(120.0, 120.0));
        scroll.set_zoom_limits(0.5..=3.0);
        let button = (*Button::new("")).clone();
        let views = [outer, scroll.as_ref().clone(), content, card, inner, button];
        let put_back = |index: usize| views[index - 1].place(&views[index], |bounds| bounds.inset(8.0, 8.0));
        let movable = [1, 3, 4, 5];
        movable.into_iter().for_each(put_back);
        let mut recognizers = Vec::new();
        for (view, kind) in views.iter().flat_map(|view| kinds.map(|kind| (view, kind))) {
            if random.u8(..3) > 0 {
                continue;
            }
            let (is_open, removes, weak) = (Rc::new(Cell::new(false)), random.u8(..12) == 0, view.downgrade());
            let (open, begun, can_go) =
                (is_open.clone(), begun.clone(), movable.iter().any(|&index| views[index] == *view));
            let recognizer = view.on_gesture(kind, move |gesture| {
                let is_tap = matches!(kind, GestureKind::Tap(_));
                let was_open = open.replace(matches!(gesture.state, Began | Changed));
                assert_eq!(was_open, gesture.state != Began && !is_tap, "seed {seed}: {kind:?} {gesture:?}");
                assert!(gesture.scale > 0.0 && (gesture.translation + gesture.velocity).length().is_finite());
                begun.update(|count| count + u32::from(gesture.state == Began));
                weak.upgrade().filter(|_| removes && can_go).inspect(View::remove_from_superview);
            });
            recognizers.push((recognizer, is_open));
        }
        let window = harness.show(&views[0], Size::new(120.0, 120.0));
        for _ in 0..120 {
            let (at, finger) = (Point::new(random.f64(), random.f64()) * 120.0, random.u64(..3));
            match random.u8(..24) {
                0..=2 => window.touch_down(finger, at),
                3..=6 => window.touch_move(finger, at),
                7..=9 => window.touch_up(finger),
                10 => window.touch_cancel(finger),
                11 => window.press(at),
                12 => window.move_pointer(at),
                13 => window.release(),
                14 => window.wheel(random.f64() * 4.0 - 2.0),
                15 => window.zoom_wheel(at, random.f64() * 12.0 - 6.0),
                16 => window.magnify(random.f64() * 2.0, [ScrollPhase::Moved, ScrollPhase::Lifted][random.usize(..2)]),
                17 => window.tap(at),
                18 => views[movable[random.usize(..4)]].remove_from_superview(),
                19 | 20 => movable.into_iter().for_each(put_back),
                21 => recognizers
                    .iter()
                    .filter(|_| random.u8(..4) == 0)
                    .for_each(|(each, _)| each.set_enabled(!each.is_enabled())),
                22 => views[random.usize(..6)].prepare_for_reuse(),
                _ => harness.advance(ms(520)),
            }
            if random.bool() {
                harness.advance(ms(random.u64(..30)));
            }
        }
        (0..3).for_each(|finger| window.touch_up(finger));
        window.release();
        window.magnify(1.0, ScrollPhase::Lifted);
        harness.advance(ms(5000));
        assert_eq!(mode(&harness), Mode::DEFAULT, "seed {seed}");
        assert!(recognizers.iter().all(|(each, is_open)| !each.is_active() && !is_open.get()), "seed {seed}");
        assert!(scroll.zoom_limits().contains(&scroll.zoom()), "seed {seed}");
    }
    assert!(begun.get() > 500, "only {} gestures began", begun.get());
}

#[test]
fn a_touchpad_pinch_ends_even_if_its_last_event_goes_elsewhere() {
    let (harness, view) = (Harness::new(), View::new());
    let ((_, window), log) = (around(&harness, &view), listen(&view, GestureKind::Pinch));
    window.move_pointer(MIDDLE);
    window.magnify(2.0, ScrollPhase::Moved);
    window.move_pointer((5.0, 5.0));
    window.wheel(1.0);
    window.magnify(1.0, ScrollPhase::Lifted);
    harness.settle();
    assert_eq!((states(&log), mode(&harness)), (vec![Began, Ended], Mode::DEFAULT));
}

//! Animating frames, opacity, colours and transforms.

use std::f64::consts::PI;
use std::rc::Rc;
use std::time::Duration;

use rondo_loop::{Activity, Observer};
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Animation, Animator, Appearance, Color, Completion, Easing, ListView, Point, Rect, Size, Sizing, Spring, Stack,
    Transform, Tween, View,
};

use crate::support::*;

fn at(x: f64) -> Rect {
    Rect::new(x, 10.0, 40.0, 40.0)
}

/// Frames come every 10 ms.
fn show_card(harness: &Harness) -> (View, TestWindow) {
    let (page, card) = (View::new(), View::new());
    card.set_frame(at(0.0));
    page.add_subview(&card);
    let window = harness.show(&page, SIZE);
    window.set_refresh_interval(ms(10));
    harness.advance(ms(100));
    (card, window)
}

fn linear(milliseconds: u64) -> Animator {
    Animator::new(ms(milliseconds)).easing(Easing::Linear)
}

fn bouncy() -> Animator {
    Animator::spring(Spring::new(ms(400), 0.5))
}

#[test]
fn every_property_ends_exactly_on_its_target_and_then_no_timer_runs() {
    for animator in [linear(200), bouncy()] {
        let (harness, log, wakes) = (Harness::new(), Log::new(), Log::new());
        let (card, _window) = show_card(&harness);
        let (turn, color) = (Transform::rotation(0.3).then(Transform::scale(1.1, 0.7)), Color::ACCENT.with_alpha(0.02));
        animator
            .frame(at(100.1))
            .opacity(0.2)
            .background(color)
            .transform(turn)
            .on_completion(log.writer())
            .start(&card);
        harness.advance(ms(55));
        assert!(card.is_animating() && (5.0..95.0).contains(&card.frame().x) && log.take().is_empty());
        harness.settle();
        assert_eq!((card.frame(), card.opacity(), card.background(), card.transform()), (at(100.1), 0.2, color, turn));
        assert_eq!((log.take(), card.is_animating()), (vec![Completion::Finished], false));
        let _wakes = Observer::new(Activity::AFTER_WAITING).start(wakes.writer());
        harness.advance(ms(10_000));
        assert_eq!(wakes.take().len(), 1);
    }
}

#[test]
fn an_interrupted_animation_keeps_its_position_and_velocity() {
    let animators = [|| linear(400), || Animator::new(ms(400)), || Animator::new(ms(400)).easing(Easing::Out), bouncy];
    for (first, second) in (0..16).map(|index| (animators[index / 4], animators[index % 4])) {
        let (harness, log) = (Harness::new(), Log::new());
        let (card, window) = show_card(&harness);
        window.set_refresh_interval(ms(1));
        first().frame(at(300.0)).on_completion(log.writer()).start(&card);
        harness.advance(ms(80));
        let step = || {
            let before = card.frame().x;
            harness.next_frame();
            card.frame().x - before
        };
        let before = [step(), step()][1];
        second().frame(at(-50.0)).on_completion(log.writer()).start(&card);
        let after = step();
        assert!(before > 0.5 && (after - before).abs() < 0.06, "{before} and then {after} a frame");
        harness.settle();
        assert_eq!((card.frame(), log.take()), (at(-50.0), vec![Completion::Interrupted, Completion::Finished]));
    }
}

#[test]
fn the_course_does_not_depend_on_the_frame_rate() {
    let [slow, fast] = [50, 5].map(|interval| {
        let harness = Harness::new();
        let (card, window) = show_card(&harness);
        window.set_refresh_interval(ms(interval));
        bouncy().frame(at(300.0)).start(&card);
        harness.advance(ms(73));
        bouncy().frame(at(100.0)).start(&card);
        harness.advance(ms(128));
        card.frame().x
    });
    assert!((slow - fast).abs() < 1e-9 && slow > 110.0, "{slow} and {fast}");
}

#[test]
fn a_setter_ends_its_own_property_and_the_others_go_on() {
    let (harness, log) = (Harness::new(), Log::new());
    let (card, _window) = show_card(&harness);
    linear(200).frame(at(100.0)).opacity(0.0).on_completion(log.writer()).start(&card);
    harness.advance(ms(55));
    card.set_frame(at(7.0));
    harness.advance(ms(50));
    assert_eq!((card.frame(), (card.opacity() * 10.0).round(), log.take()), (at(7.0), 5.0, vec![]));
    harness.settle();
    assert_eq!((card.frame(), card.opacity(), log.take()), (at(7.0), 0.0, vec![Completion::Interrupted]));
}

#[test]
fn colours_animate_in_both_appearances_and_fade_without_darkening() {
    let harness = Harness::new();
    let (card, _window) = show_card(&harness);
    linear(200).background(Color::dynamic(Color::hex(0xFF0000), Color::hex(0x0000FF))).start(&card);
    harness.advance(ms(105));
    let pixels = [Appearance::Light, Appearance::Dark].map(|appearance| card.background().to_pixel(appearance));
    assert_eq!(pixels, [0x8080_0000, 0x8000_0080]);
}

#[test]
fn transforms_turn_the_shorter_way_and_mirrors_flip() {
    let (turn, scale) = (Transform::rotation, Transform::scale);
    for (from, to, halfway) in [
        (turn(0.0), turn(PI), turn(PI / 2.0)),
        (turn(3.0), turn(-3.0), turn(PI)),
        (scale(1.0, 1.0), scale(-1.0, 1.0), scale(0.0, 1.0)),
        (scale(1.0, -1.0), scale(1.0, 1.0), scale(1.0, 0.0)),
        (scale(-1.0, 1.0), scale(1.0, 1.0), scale(0.0, 1.0)),
        (scale(0.0, 0.0), turn(2.0), scale(0.5, 0.5).then(turn(1.0))),
        (turn(2.0), scale(0.0, 0.0), scale(0.5, 0.5).then(turn(1.0))),
    ] {
        let harness = Harness::new();
        let (card, _window) = show_card(&harness);
        card.set_transform(from);
        linear(200).transform(to).start(&card);
        harness.advance(ms(105));
        let mut pairs = card.transform().coefficients().into_iter().zip(halfway.coefficients());
        assert!(pairs.all(|(a, b)| (a - b).abs() < 1e-6), "{from:?} to {to:?} is halfway at {:?}", card.transform());
    }
}

#[test]
fn a_resize_steers_a_placed_view_to_its_new_place() {
    let (harness, page, panel, log) = (Harness::new(), View::new(), View::new(), Log::new());
    page.place(&panel, |bounds| at(bounds.width - 40.0));
    let window = harness.show(&page, SIZE);
    panel.set_frame(at(0.0));
    Animator::spring(Spring::default()).follow_layout().on_completion(log.writer()).start(&panel);
    harness.advance(ms(100));
    let before = panel.frame().x;
    window.resize(Size::new(600.0, 300.0), 1.0);
    harness.next_frame();
    assert!((100.0..300.0).contains(&before) && (before..before + 50.0).contains(&panel.frame().x));
    harness.settle();
    assert_eq!((panel.frame(), log.take()), (at(560.0), vec![Completion::Finished]));
}

#[test]
fn the_rows_of_a_stack_glide_into_a_gap() {
    let (harness, rows) = (Harness::new(), [View::new(), View::new()]);
    let stack = rows.iter().fold(Stack::column(), |stack, row| stack.with_sized(row, Sizing::Fixed(100.0)));
    let _window = harness.show(&stack, SIZE);
    rows[0].remove_from_superview();
    linear(200).follow_layout().start(&rows[1]);
    harness.advance(ms(110));
    assert!((30.0..90.0).contains(&rows[1].frame().y), "{:?}", rows[1]);
    harness.settle();
    assert_eq!(rows[1].frame().y, 0.0);
}

#[test]
fn leaving_the_window_ends_an_animation_on_its_target() {
    let (harness, log) = (Harness::new(), Log::new());
    let (card, _window) = show_card(&harness);
    bouncy().opacity(0.0).on_completion(log.writer()).start(&card);
    harness.advance(ms(30));
    card.superview().unwrap().remove_from_superview();
    harness.advance(ms(1));
    assert_eq!((card.opacity(), card.is_animating(), log.take()), (0.0, false, vec![Completion::Interrupted]));
}

#[test]
fn nothing_piles_up_on_a_view_outside_a_window() {
    let (harness, view, token) = (Harness::new(), View::new(), Rc::new(()));
    for _ in 0..100 {
        let held = [token.clone(), token.clone()];
        let [first, second] = held;
        linear(200).opacity(0.0).on_completion(move |_| drop(first)).start(&view);
        drop(Tween::new(0.0, 1.0, ms(200)).start(&view, move |_, _| _ = &second));
    }
    harness.advance(ms(1));
    assert_eq!(Rc::strong_count(&token), 3);
    let _window = harness.show(&view, SIZE);
    harness.settle();
    assert_eq!((view.opacity(), Rc::strong_count(&token)), (0.0, 1));
}

#[test]
fn an_animation_in_a_cell_ends_with_its_item() {
    let (harness, list, log) = (Harness::new(), ListView::new(View::new), Log::new());
    list.set_row_height(ROW_HEIGHT);
    list.set_rows(1000, |_, _| {});
    let _window = harness.show(&list, SIZE);
    let cell = list.with_cell(0, View::clone).unwrap();
    Animator::new(Duration::from_secs(60)).opacity(0.0).on_completion(log.writer()).start(&cell);
    list.scroll_to(Point::new(0.0, 9000.0), Animation::Immediate);
    harness.advance(ms(100));
    assert_eq!((cell.opacity(), cell.is_animating(), log.take()), (0.0, false, vec![]));
}

#[test]
fn a_tween_on_a_spring_overshoots_and_ends_on_its_target() {
    let (harness, log) = (Harness::new(), Log::new());
    let (card, _window) = show_card(&harness);
    let record = log.writer();
    Tween::spring(0.0, 10.0, Spring::new(ms(200), 0.3)).start(&card, move |_, value| record(value)).detach();
    harness.settle();
    let values = log.take();
    assert!(values.iter().any(|&value| value > 13.0) && values.last() == Some(&10.0), "{values:?}");
}

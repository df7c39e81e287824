//! Zooming a scroll view.

use rondo_loop::{Mode, RunLoop, RunResult};
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Animation, Button, Color, Key, Label, ListView, Modifiers, Point, Rect, ScrollAxes, ScrollPhase, ScrollView, Size,
    Theme, View,
};

use crate::support::*;

const CONTENT: Size = Size::new(800.0, 600.0);

fn zoomable(size: Size) -> ScrollView {
    let view = ScrollView::new(View::new(), ScrollAxes::Both);
    view.set_content_size(size);
    view.set_zoom_limits(0.25..=4.0);
    view
}

fn show(harness: &Harness) -> (ScrollView, TestWindow) {
    let view = zoomable(CONTENT);
    let window = harness.show(&view, SIZE);
    (view, window)
}

/// The point of the content that shows at a point of the window.
fn under(view: &ScrollView, at: impl Into<Point>) -> Point {
    view.content().convert_point_from_window(at.into()).unwrap()
}

#[track_caller]
fn assert_near(found: Point, expected: impl Into<Point>) {
    let expected = expected.into();
    assert!((found - expected).length() < 0.75, "{found:?} is not {expected:?}");
}

fn record(view: &ScrollView) -> Log<f64> {
    let log = Log::new();
    view.on_zoom(log.writer());
    log
}

#[test]
fn without_limits_the_wheel_scrolls_with_control_held_and_nothing_zooms() {
    let harness = Harness::new();
    let view = ScrollView::new(View::new(), ScrollAxes::Both);
    view.set_content_size(CONTENT);
    let window = harness.show(&view, SIZE);
    for _ in 0..2 {
        view.scroll_to(Point::ZERO, Animation::Immediate);
        view.set_zoom(2.0, Animation::Immediate);
        harness.settle();
        window.zoom_wheel(MIDDLE, -1.0);
        window.key_with(Key::Character('+'), Modifiers::COMMAND);
        harness.settle();
        assert_eq!((view.zoom(), view.scroll_offset().y), (1.0, 60.0));
        view.set_zoom_limits(1.0..=2.0);
        view.set_zoom_limits(1.0..=1.0);
    }
}

#[test]
fn the_wheel_zooms_about_the_pointer_in_tracking() {
    for scale_factor in [1.0, 1.5] {
        let harness = Harness::new();
        let (view, window) = show(&harness);
        window.resize(SIZE, scale_factor);
        for _ in 0..16 {
            window.zoom_wheel((310.0, 70.0), 0.25);
            assert_eq!(mode(&harness), Mode::TRACKING);
            harness.advance(ms(7));
            assert_near(under(&view, (310.0, 70.0)), (310.0, 70.0));
        }
        harness.settle();
        assert!((view.zoom() - 2.0).abs() < 1e-9);
        assert_near(view.scroll_offset(), (310.0, 70.0));
        assert_eq!(mode(&harness), Mode::DEFAULT);
    }
}

#[test]
fn two_fingers_zoom_and_carry_the_content_and_the_last_one_goes_on_carrying_it() {
    let harness = Harness::new();
    let (view, window) = show(&harness);
    window.touch_down(1, (150.0, 200.0));
    window.touch_down(2, (250.0, 200.0));
    window.touch_move(1, (50.0, 150.0));
    window.touch_move(2, (250.0, 150.0));
    harness.next_frame();
    assert!((view.zoom() - 2.0).abs() < 1e-9);
    assert_near(under(&view, (150.0, 150.0)), (200.0, 200.0));
    window.touch_up(2);
    window.touch_move(1, (20.0, 100.0));
    window.touch_up(1);
    harness.settle();
    assert_near(under(&view, (120.0, 100.0)), (200.0, 200.0));
}

#[test]
fn a_second_finger_turns_a_scroll_into_a_pinch() {
    let (harness, ends) = (Harness::new(), Log::new());
    let ((view, window), end) = (show(&harness), ends.writer());
    view.on_scroll_end(move || end(()));
    window.touch_down(1, (150.0, 200.0));
    window.touch_move(1, (150.0, 150.0));
    harness.next_frame();
    window.touch_down(2, (250.0, 150.0));
    assert_eq!((mode(&harness), ends.take().len()), (Mode::TRACKING, 1));
    window.touch_move(2, (300.0, 150.0));
    (1..=2).for_each(|finger| window.touch_up(finger));
    harness.settle();
    assert_eq!((view.zoom(), mode(&harness)), (1.5, Mode::DEFAULT));
    assert_near(under(&view, (150.0, 150.0)), (150.0, 200.0));
}

#[test]
fn past_a_limit_the_zoom_stretches_less_and_less_and_springs_back_in_tracking() {
    for (factor, limit) in [(2.0, 4.0), (0.5, 0.25)] {
        let harness = Harness::new();
        let (view, window) = show(&harness);
        window.move_pointer((100.0, 100.0));
        let [_, at_limit, first, second] = [(); 4].map(|()| {
            window.magnify(factor, ScrollPhase::Moved);
            harness.advance(ms(200));
            (view.zoom() / limit).ln().abs()
        });
        assert!(at_limit == 0.0 && first > 0.15 && second > first && second - first < first / 2.0, "{first} {second}");
        let log = record(&view);
        window.magnify(1.0, ScrollPhase::Lifted);
        harness.advance(ms(100));
        assert_eq!(mode(&harness), Mode::TRACKING);
        harness.settle();
        let stretches: Vec<_> = log.take().iter().map(|scale| (scale / limit).ln().abs()).collect();
        assert!(stretches.len() > 10 && stretches.is_sorted_by(|a, b| a >= b), "{stretches:?}");
        assert_eq!((view.zoom(), mode(&harness)), (limit, Mode::DEFAULT));
        if limit > 1.0 {
            assert_near(under(&view, (100.0, 100.0)), (100.0, 100.0));
        }
    }
}

#[test]
fn a_scroll_and_a_spring_overlap_and_tracking_lasts_until_both_are_done() {
    let harness = Harness::new();
    let (view, window) = show(&harness);
    harness.pinch(&window, MIDDLE, 20.0, 300.0);
    view.set_pans_with_mouse(true);
    window.press(MIDDLE);
    window.move_pointer((120.0, 150.0));
    harness.advance(ms(2000));
    assert_eq!((view.zoom(), mode(&harness)), (4.0, Mode::TRACKING));
    assert!((215.0..220.5).contains(&under(&view, MIDDLE).x), "{:?}", under(&view, MIDDLE));
    window.release();
    assert_eq!(mode(&harness), Mode::DEFAULT);
}

#[test]
fn whatever_breaks_off_a_pinch_or_its_spring_leaves_the_zoom_within_its_limits() {
    let endings: [fn(&TestWindow, &ScrollView); 4] = [
        |window, _| window.lose_focus(),
        |_, view| view.remove_from_superview(),
        |_, view| view.set_enabled(false),
        |_, view| view.set_zoom_limits(4.0..=4.0),
    ];
    for (index, ending) in endings.into_iter().enumerate() {
        for phase in [ScrollPhase::Moved, ScrollPhase::Lifted] {
            let harness = Harness::new();
            let (view, window) = show(&harness);
            window.move_pointer(MIDDLE);
            window.magnify(9.0, phase);
            harness.advance(ms(40));
            assert!(view.zoom() > 4.0);
            ending(&window, &view);
            harness.advance(ms(40));
            assert_eq!((view.zoom(), mode(&harness)), (4.0, Mode::DEFAULT), "{index} {phase:?}");
        }
    }
}

#[test]
fn keys_step_through_half_doublings_even_while_the_content_fits() {
    let (harness, view) = (Harness::new(), zoomable(Size::new(100.0, 100.0)));
    let window = harness.show(&view, SIZE);
    for (keys, scale) in [("+=", 2.0), ("++++++", 4.0), ("0", 1.0), ("--", 0.5)] {
        keys.chars().for_each(|key| window.key_with(Key::Character(key), Modifiers::COMMAND));
        assert_eq!(mode(&harness), Mode::TRACKING);
        harness.settle();
        assert_eq!((view.zoom(), mode(&harness)), (scale, Mode::DEFAULT), "{keys}");
    }
}

#[test]
fn content_that_is_smaller_than_the_viewport_is_centred() {
    let (harness, view) = (Harness::new(), zoomable(Size::new(200.0, 50.0)));
    harness.show(&view, SIZE);
    assert_eq!(view.content().frame_in_window(), Rect::new(100.0, 125.0, 200.0, 50.0));
    view.set_zoom(4.0, Animation::Immediate);
    harness.settle();
    assert_eq!(view.content().frame_in_window(), Rect::new(-200.0, 50.0, 800.0, 200.0));

    let page = ScrollView::new(View::new(), ScrollAxes::Vertical);
    page.set_zoom_limits(0.5..=2.0);
    page.set_zoom(0.5, Animation::Immediate);
    harness.show(&page, SIZE);
    assert_eq!(page.content().frame_in_window(), Rect::new(100.0, 75.0, 200.0, 150.0));
}

#[test]
fn zooming_to_a_point_or_a_rectangle_ends_in_the_same_place_with_or_without_a_glide() {
    for animation in [Animation::Immediate, Animation::Animated] {
        let harness = Harness::new();
        let (view, _window) = show(&harness);
        let log = record(&view);
        view.zoom_to_rect(Rect::new(400.0, 300.0, 200.0, 100.0), animation);
        assert_eq!(mode(&harness), Mode::DEFAULT);
        harness.settle();
        let scales = log.take();
        assert!(scales.is_sorted() && (scales.len() > 12) == (animation == Animation::Animated), "{scales:?}");
        assert_eq!((scales.last(), view.scroll_offset()), (Some(&2.0), Point::new(800.0, 550.0)));

        view.zoom_to_rect(Rect::new(100.0, 100.0, 200.0, 100.0), animation);
        harness.settle();
        assert_eq!((log.take().len(), view.scroll_offset()), (0, Point::new(200.0, 150.0)));

        view.set_zoom(0.25, animation);
        harness.settle();
        view.zoom_about(4.0, Point::new(150.0, 100.0), animation);
        harness.settle();
        assert_near(under(&view, (150.0, 100.0)), (200.0, 100.0));
    }
}

#[test]
fn a_zoom_and_an_offset_can_be_restored_before_the_first_frame() {
    let (harness, view) = (Harness::new(), zoomable(CONTENT));
    view.scroll_to(Point::new(1500.0, 900.0), Animation::Immediate);
    view.set_zoom(3.0, Animation::Immediate);
    harness.show(&view, SIZE);
    assert_near(under(&view, Point::ZERO), (500.0, 300.0));
}

#[test]
fn with_reduced_motion_nothing_glides() {
    let harness = Harness::new();
    let (view, window) = show(&harness);
    view.set_theme(Theme::default().with_reduced_motion(true));
    view.zoom_about(2.0, Point::ZERO, Animation::Animated);
    view.scroll_to(Point::new(0.0, 100.0), Animation::Animated);
    harness.next_frame();
    assert_eq!((view.zoom(), view.scroll_offset().y), (2.0, 100.0));
    window.move_pointer(MIDDLE);
    window.wheel(1.0);
    window.key(Key::PageDown);
    harness.next_frame();
    assert_eq!(view.scroll_offset().y, 430.0);
}

#[test]
fn on_zoom_may_start_a_nested_run() {
    let (harness, log) = (Harness::new(), Log::new());
    let ((view, _window), write) = (show(&harness), log.writer());
    view.on_zoom(move |scale| write((scale, RunLoop::current().run_until(|| false, ms(1)))));
    view.set_zoom(2.0, Animation::Immediate);
    harness.settle();
    assert_eq!(log.take(), [(2.0, RunResult::TimedOut)]);
}

#[test]
fn clicks_scrollbars_and_scrolling_into_view_follow_the_zoom() {
    let (harness, clicks, button) = (Harness::new(), Log::new(), Button::new("Far"));
    let ((view, window), click) = (show(&harness), clicks.writer());
    button.on_click(move || click(()));
    view.content().place(&button, |_| Rect::new(600.0, 400.0, 60.0, 30.0));
    view.set_zoom(3.0, Animation::Immediate);
    button.scroll_into_view();
    harness.next_frame();
    assert_eq!(button.frame_in_window(), Rect::new(220.0, 210.0, 180.0, 90.0));
    window.click((225.0, 215.0));
    window.click((215.0, 215.0));
    harness.settle();
    assert_eq!(clicks.take().len(), 1);

    window.press((394.0, 3.0 + 245.0 * 990.0 / 1500.0 + 20.0));
    window.move_pointer((394.0, 900.0));
    window.release();
    harness.settle();
    assert_eq!(view.content().frame_in_window().bottom(), SIZE.height);
}

#[test]
fn a_cell_that_is_reused_forgets_its_zoom_and_its_pinch() {
    let (harness, list) = (Harness::new(), ListView::new(|| zoomable(CONTENT)));
    list.set_row_height(300.0);
    list.set_rows(1, |_, _| {});
    let window = harness.show(&list, SIZE);
    let cell = list.with_cell(0, ScrollView::clone).unwrap();
    window.move_pointer(MIDDLE);
    window.magnify(2.0, ScrollPhase::Moved);
    harness.next_frame();
    assert_eq!(cell.zoom(), 2.0);
    list.set_rows(1, |_, _| {});
    harness.settle();
    assert_eq!((cell.zoom(), cell.content().frame_in_window()), (1.0, Rect::at(Point::ZERO, CONTENT)));
    assert_eq!(mode(&harness), Mode::DEFAULT);
}

#[test]
fn nonsense_scales_are_clamped_or_ignored() {
    let harness = Harness::new();
    let (view, window) = show(&harness);
    for (asked, reached) in [(f64::INFINITY, 4.0), (f64::NAN, 4.0), (-1.0, 0.25)] {
        view.zoom_about(asked, Point::new(asked, asked), Animation::Animated);
        harness.settle();
        assert_eq!(view.zoom(), reached);
    }
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 0.0] {
        view.zoom_to_rect(Rect::new(bad, bad, bad, bad), Animation::Immediate);
        harness.settle();
        window.zoom_wheel(MIDDLE, bad);
        window.magnify(bad, ScrollPhase::Lifted);
        harness.settle();
        assert!(view.zoom_limits().contains(&view.zoom()) && view.scroll_offset().length() < 4000.0, "{bad}");
    }
    view.set_zoom_limits(f64::NAN..=-2.0);
    assert_eq!((view.zoom_limits(), view.zoom()), (1.0..=1.0, 1.0));
    view.set_zoom_limits(0.0..=f64::INFINITY);
    assert_eq!(view.zoom_limits(), 1.0 / 1024.0..=1024.0);
}

#[test]
fn every_frame_of_random_zooming_and_scrolling_equals_a_full_repaint() {
    for seed in 0..4 {
        let (harness, mut random) = (Harness::new(), fastrand::Rng::with_seed(seed));
        let view = zoomable(Size::new(330.0, 250.0));
        view.set_zoom_limits(0.5..=6.0);
        view.content().set_background(Color::hex(0xDDEEFF));
        for index in 0..8 {
            let at = f64::from(index);
            view.content().place(Label::new("Sharp text"), move |_| Rect::new(at * 33.3, at * 30.0, 90.0, 20.0));
        }
        let window = harness.show(&view, SIZE);
        window.resize(Size::new(200.0, 150.0), [1.0, 1.25][seed as usize % 2]);
        window.set_buffer_age(1 + seed as usize / 2);
        for step in 0..30 {
            let at = Point::new(random.f64() * 180.0, random.f64() * 130.0);
            match random.u8(..5) {
                0 => window.zoom_wheel(at, random.f64() * 10.0 - 4.0),
                1 => view.zoom_about(random.f64() * 6.0, at, Animation::Animated),
                2 => view.scroll_to(at * view.zoom(), Animation::Immediate),
                _ => window.key([Key::Down, Key::Right, Key::Up][random.usize(..3)]),
            }
            for _ in 0..random.u8(1..6) {
                harness.next_frame();
                assert_equals_full_repaint(&window, format!("seed {seed}, step {step}"));
            }
        }
    }
}

#[test]
fn a_pinch_or_a_rectangle_takes_over_from_a_programmed_glide() {
    let harness = Harness::new();
    let (view, window) = show(&harness);
    view.scroll_to(Point::new(400.0, 300.0), Animation::Animated);
    harness.advance(ms(60));
    let held = under(&view, MIDDLE);
    harness.pinch(&window, MIDDLE, 100.0, 200.0);
    harness.settle();
    assert!((under(&view, MIDDLE) - held).length() < 25.0, "at most one more frame of the glide");

    view.scroll_to(Point::ZERO, Animation::Animated);
    harness.advance(ms(60));
    view.zoom_to_rect(Rect::new(400.0, 300.0, 100.0, 75.0), Animation::Immediate);
    harness.settle();
    assert_eq!(view.scroll_offset(), Point::new(1600.0, 1200.0));
}

#[test]
fn scrolling_zoomed_content_moves_its_pixels_and_a_closed_window_leaks_nothing() {
    let harness = Harness::new();
    let (view, window) = show(&harness);
    view.content().place(Label::new("Words ".repeat(600)).wrapping(), |bounds| bounds);
    view.on_double_tap(|_| {});
    window.let_display_scroll();
    view.set_zoom(1.7, Animation::Immediate);
    harness.settle();
    let sent = window.pixels_sent();
    view.scroll_to(view.scroll_offset() + Point::new(0.0, 10.0), Animation::Immediate);
    harness.settle();
    assert!(window.pixels_sent() - sent < 400 * 300 / 5, "{}", window.pixels_sent() - sent);
    assert_equals_full_repaint(&window, "after the scroll");

    harness.pinch(&window, MIDDLE, 20.0, 300.0);
    window.close();
    drop((view, window));
    harness.settle();
    assert_eq!(harness.leaked_views(), []);
}

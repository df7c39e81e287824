//! How content moves under each kind of input.

use std::rc::Rc;
use std::time::Duration;

use rondo_loop::Mode;
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Animation, Behavior, Color, Event, FocusPolicy, Key, Modifiers, Point, Rect, Response, ScrollAxes, ScrollDelta,
    ScrollPhase, ScrollView, Scrollable, Scroller, Size, Sizing, Stack, TextField, View,
};

use crate::support::*;

const CONTENT: Size = Size::new(3000.0, 9000.0);

pub(crate) fn scroll_view(axes: ScrollAxes, content: Size) -> ScrollView {
    let view = ScrollView::new(View::new(), axes);
    view.set_pans_with_mouse(true);
    view.set_content_size(content);
    view
}

pub(crate) fn show(harness: &Harness, axes: ScrollAxes) -> (ScrollView, TestWindow) {
    let view = scroll_view(axes, CONTENT);
    let window = harness.show(&view, SIZE);
    window.move_pointer(MIDDLE);
    harness.settle();
    (view, window)
}

fn fingers(window: &TestWindow, down: f64, phase: ScrollPhase) {
    window.scroll(ScrollDelta::Pixels(Point::new(0.0, down)), phase);
}

/// Ten steps of `stride`, 10 ms apart, and then the fingers lift.
pub(crate) fn swipe(harness: &Harness, window: &TestWindow, stride: f64, lift: ScrollPhase) {
    for _ in 0..10 {
        harness.advance(ms(10));
        fingers(window, stride, ScrollPhase::Moved);
    }
    fingers(window, 0.0, lift);
    harness.next_frame();
}

pub(crate) fn at_rest(harness: &Harness, view: &Scrollable) -> f64 {
    harness.settle();
    view.scroll_offset().y
}

/// The vertical offset in each frame until the gesture is over.
fn trace(harness: &Harness, view: &Scrollable) -> Vec<f64> {
    let log = Log::new();
    let record = log.writer();
    view.on_scroll(move |offset| record(offset.y));
    harness.settle();
    log.take()
}

#[test]
fn the_commit_after_a_notch_already_shows_motion_and_the_rest_is_animated() {
    let harness = Harness::new();
    let (list, window) = show_list(&harness, 1000);
    // Even straight after another frame.
    list.reload_rows(0..1).unwrap();
    harness.next_frame();
    let (before, time) = (window.screenshot(), harness.clock().now());
    window.wheel(1.0);
    harness.next_frame();
    assert_eq!(harness.clock().now(), time);
    assert!((4.0..30.0).contains(&list.scroll_offset().y) && window.screenshot() != before);
    let rest = trace(&harness, &list);
    assert!(rest.len() >= 8 && rest.is_sorted() && rest.last() == Some(&60.0), "{rest:?}");
}

#[test]
fn a_steadily_turning_wheel_gives_a_steady_speed() {
    let (harness, log) = (Harness::new(), Log::new());
    let (view, window) = show(&harness, ScrollAxes::Vertical);
    let record = log.writer();
    view.on_scroll(move |offset| record(offset.y));
    for _ in 0..30 {
        window.wheel(1.0);
        harness.advance(ms(67));
    }
    let steps: Vec<_> = log.take()[20..].windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(steps.iter().all(|step| (12.0..18.0).contains(step)), "{steps:?}");
}

#[test]
fn pixel_deltas_move_one_to_one_and_fractions_of_a_notch_add_up_at_any_scale() {
    for scale in [1.0, 1.25, 1.5, 2.0] {
        let harness = Harness::new();
        let (view, window) = show(&harness, ScrollAxes::Vertical);
        window.resize(SIZE, scale);
        for _ in 0..10 {
            window.wheel(0.1);
            harness.advance(ms(20));
        }
        assert!((at_rest(&harness, &view) - 60.0).abs() < 1e-9);
        fingers(&window, 12.0, ScrollPhase::Moved);
        harness.next_frame();
        assert_eq!(view.content().frame().y, -72.0, "scale {scale}");
    }
}

#[test]
fn lifting_at_speed_coasts_to_a_stop() {
    let harness = Harness::new();
    let (view, window) = show(&harness, ScrollAxes::Vertical);
    swipe(&harness, &window, 20.0, ScrollPhase::Lifted);
    let offsets = trace(&harness, &view);
    let steps: Vec<_> = offsets.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(
        (28.0..34.0).contains(&steps[0]) && steps.is_sorted_by(|a, b| a >= b) && steps.last() < Some(&0.5),
        "{steps:?}"
    );
    assert!((1000.0..1050.0).contains(offsets.last().unwrap()));
}

#[test]
fn a_drag_coasts_only_if_it_was_moving_when_released() {
    for (pause, coasts) in [(0, true), (200, false)] {
        let harness = Harness::new();
        let (view, window) = show(&harness, ScrollAxes::Vertical);
        view.set_pans_with_mouse(true);
        window.press((200.0, 280.0));
        for step in 1..=10 {
            harness.advance(ms(10));
            window.move_pointer((200.0, 280.0 - 20.0 * f64::from(step)));
        }
        harness.advance(ms(pause));
        window.release();
        let end = at_rest(&harness, &view);
        assert!(if coasts { end > 900.0 } else { end == 200.0 }, "{end}");
    }
}

#[test]
fn new_input_ends_momentum_and_a_press_that_stops_it_is_no_click() {
    type Input = fn(&TestWindow);
    let interruptions: [(Input, f64); 3] = [
        (|window| window.click(MIDDLE), 0.0),
        (|window| fingers(window, 1.0, ScrollPhase::Moved), 1.0),
        (|window| window.wheel(-1.0), -60.0),
    ];
    for (interrupt, further) in interruptions {
        let (harness, clicks) = (Harness::new(), Log::new());
        let (view, window) = show(&harness, ScrollAxes::Vertical);
        let click = clicks.writer();
        view.content().place(Scripted::default().click(move |_| click(())).view(), |bounds| bounds);
        swipe(&harness, &window, 20.0, ScrollPhase::Lifted);
        harness.advance(ms(200));
        let before = view.scroll_offset().y;
        interrupt(&window);
        assert_eq!((at_rest(&harness, &view), clicks.take().len()), (before + further, 0));
        window.click(MIDDLE);
        harness.settle();
        assert_eq!(clicks.take().len(), 1);
    }
}

#[test]
fn no_momentum_is_added_to_a_wheel_or_to_the_momentum_of_the_system() {
    let (harness, log) = (Harness::new(), Log::new());
    let (view, window) = show(&harness, ScrollAxes::Vertical);
    for _ in 0..20 {
        window.wheel(1.0);
        harness.advance(ms(5));
    }
    assert_eq!(at_rest(&harness, &view), 1200.0);

    let end = log.writer();
    view.on_scroll_end(move || end(()));
    swipe(&harness, &window, 20.0, ScrollPhase::LiftedWithSystemMomentum);
    swipe(&harness, &window, 10.0, ScrollPhase::LiftedWithSystemMomentum);
    assert_eq!((at_rest(&harness, &view), log.take().len()), (1500.0, 1));
}

#[test]
fn pulling_past_an_edge_stretches_less_and_less_and_springs_back() {
    let harness = Harness::new();
    let (view, window) = show(&harness, ScrollAxes::Vertical);
    view.set_pans_with_mouse(true);
    window.press((200.0, 0.0));
    let pull = |distance: f64| {
        window.move_pointer((200.0, distance));
        harness.advance(ms(100));
        -view.scroll_offset().y
    };
    let [first, second, furthest, back] = [100.0, 200.0, 5000.0, 100.0].map(pull);
    assert!(
        30.0 < first && first < 55.0 && second - first < first && furthest < SIZE.height,
        "{first} {second} {furthest}"
    );
    assert!((back - first).abs() < 1e-6);
    window.release();
    let offsets = trace(&harness, &view);
    assert!(offsets.len() > 10 && offsets.is_sorted() && offsets.last() == Some(&0.0), "{offsets:?}");
}

#[test]
fn a_fling_bounces_off_the_edge_and_a_wheel_stops_at_it() {
    let harness = Harness::new();
    let (view, window) = show(&harness, ScrollAxes::Vertical);
    view.scroll_to(Point::new(0.0, 900.0), Animation::Immediate);
    swipe(&harness, &window, -60.0, ScrollPhase::Lifted);
    let offsets = trace(&harness, &view);
    let furthest = offsets.iter().copied().fold(0.0, f64::min);
    assert!((-61.0..-20.0).contains(&furthest) && offsets.last() == Some(&0.0), "{offsets:?}");
    window.wheel(1.0);
    window.wheel(-5.0);
    assert!(trace(&harness, &view).iter().all(|offset| *offset >= 0.0));
}

#[test]
fn motion_is_the_same_at_any_refresh_rate() {
    let run = |hertz: u32| {
        let harness = Harness::new();
        let (view, window) = show(&harness, ScrollAxes::Vertical);
        let interval = Duration::from_secs(1) / hertz;
        window.set_refresh_interval(interval);
        swipe(&harness, &window, 20.0, ScrollPhase::Lifted);
        let (start, frames) = (harness.clock().now(), trace(&harness, &view).len());
        (view.scroll_offset().y, harness.clock().now() - start, frames as f64 / f64::from(hertz))
    };
    let (distance, duration, _) = run(144);
    for (other_distance, other_duration, seconds_of_frames) in [30, 60, 144].map(run) {
        assert_eq!(other_distance, distance);
        assert!(other_duration.abs_diff(duration) < ms(34));
        assert!((seconds_of_frames - duration.as_secs_f64()).abs() < 0.07, "one sample per frame");
    }
}

#[test]
fn the_scrollbar_drags_and_pages() {
    let harness = Harness::new();
    let (view, window) = show(&harness, ScrollAxes::Vertical);
    // The thumb is 32 long on a track of 294, so it travels 262.
    window.press((394.0, 20.0));
    window.move_pointer((900.0, 20.0 + 131.0));
    harness.next_frame();
    assert_eq!(view.scroll_offset().y, 8700.0 / 2.0);
    window.move_pointer((394.0, -500.0));
    window.release();
    assert_eq!(at_rest(&harness, &view), 0.0);

    window.click((394.0, 200.0));
    assert_eq!(at_rest(&harness, &view), 270.0);
    window.press((394.0, 200.0));
    harness.advance(ms(5000));
    let thumb = 3.0 + 262.0 * view.scroll_offset().y / 8700.0;
    assert!((thumb..thumb + 32.0).contains(&200.0), "a held press pages until the thumb is under it: {thumb}");
}

#[test]
fn keys_scroll_without_a_click_first() {
    let harness = Harness::new();
    let (view, window) = show(&harness, ScrollAxes::Both);
    for (key, x, y) in [
        (Key::Down, 0.0, 60.0),
        (Key::Right, 60.0, 60.0),
        (Key::PageDown, 60.0, 330.0),
        (Key::Up, 60.0, 270.0),
        (Key::End, 60.0, 8700.0),
        (Key::PageUp, 60.0, 8430.0),
        (Key::Left, 0.0, 8430.0),
        (Key::Home, 0.0, 0.0),
    ] {
        window.key(key);
        harness.settle();
        assert_eq!(view.scroll_offset(), Point::new(x, y), "{key:?}");
    }
}

#[test]
fn only_the_chosen_axes_scroll_and_shift_turns_the_wheel_sideways() {
    for (axes, x, y) in
        [(ScrollAxes::Vertical, 0.0, 30.0), (ScrollAxes::Horizontal, 90.0, 0.0), (ScrollAxes::Both, 100.0, 40.0)]
    {
        let harness = Harness::new();
        let (view, window) = show(&harness, axes);
        for delta in [Point::new(30.0, 10.0), Point::new(10.0, 30.0)] {
            window.scroll(ScrollDelta::Pixels(delta), ScrollPhase::Moved);
            harness.settle();
        }
        window.hold(Modifiers::SHIFT);
        window.wheel(1.0);
        harness.settle();
        assert_eq!(view.scroll_offset(), Point::new(x, y), "{axes:?}");
    }
}

#[test]
fn scroll_to_clamps_and_may_be_animated_and_is_no_gesture() {
    let harness = Harness::new();
    let (view, _window) = show(&harness, ScrollAxes::Both);
    for (asked, reached) in [(500.0, 500.0), (f64::NAN, 0.0), (f64::INFINITY, 8700.0), (-3.0, 0.0)] {
        view.scroll_to(Point::new(0.0, asked), Animation::Immediate);
        harness.next_frame();
        assert_eq!(view.scroll_offset().y, reached);
    }
    view.scroll_to(Point::new(100.0, 2000.0), Animation::Animated);
    assert_eq!(mode(&harness), Mode::DEFAULT);
    let offsets = trace(&harness, &view);
    assert!(offsets.len() > 12 && offsets.is_sorted());
    assert_eq!(view.scroll_offset(), Point::new(100.0, 2000.0));
}

#[test]
fn content_that_shrinks_or_has_no_real_size_is_clamped() {
    let harness = Harness::new();
    let (view, window) = show(&harness, ScrollAxes::Both);
    window.key(Key::End);
    harness.settle();
    for (length, offset) in [(1000.0, 700.0), (f64::INFINITY, 700.0), (f64::NAN, 0.0), (-1.0, 0.0)] {
        view.set_content_size(Size::new(length, length));
        assert_eq!(at_rest(&harness, &view), offset);
    }
    view.set_content_size(CONTENT);
    for delta in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        window.wheel(delta);
        fingers(&window, delta, ScrollPhase::Lifted);
        assert!((0.0..=8700.0).contains(&at_rest(&harness, &view)));
    }
}

#[test]
fn using_one_scrollbar_does_not_leave_the_other_axis_stretched() {
    let harness = Harness::new();
    let (view, window) = show(&harness, ScrollAxes::Both);
    window.scroll(ScrollDelta::Pixels(Point::new(-80.0, 0.0)), ScrollPhase::Moved);
    window.click((394.0, 10.0));
    harness.settle();
    assert_eq!(view.scroll_offset(), Point::ZERO);
}

/// A strip of tiles that scrolls sideways, made of public parts alone.
struct Strip {
    scroller: Rc<Scroller>,
    tiles: Vec<View>,
}

impl Behavior for Strip {
    fn layout(&self, _: &View) {
        // It is too high as well, but was given only one axis.
        self.scroller.lay_out(Size::new(100.0 * self.tiles.len() as f64, 900.0), |corner| {
            for (index, tile) in self.tiles.iter().enumerate() {
                tile.set_frame(Rect::new(corner.x + 100.0 * index as f64, corner.y, 90.0, 200.0));
            }
        });
    }

    fn capture_event(&self, view: &View, event: &Event) -> Response {
        self.scroller.capture_event(view, event)
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        self.scroller.handle_event(view, event)
    }

    fn scroll_to_show(&self, _: &View, rect: Rect) {
        self.scroller.scroll_to_show(rect);
    }

    fn focus_policy(&self) -> FocusPolicy {
        self.scroller.focus_policy()
    }
}

#[test]
fn a_view_made_of_public_parts_scrolls_like_a_scroll_view() {
    let (harness, scroller, ends) = (Harness::new(), Scroller::new(), Log::new());
    let tiles: Vec<_> = (0..20).map(|_| View::new()).collect();
    let view = View::with_behavior(Rc::new(Strip { scroller: scroller.clone(), tiles: tiles.clone() }));
    for tile in &tiles {
        tile.set_background(Color::ACCENT);
        view.add_subview(tile);
    }
    let (strip, end) = (Scrollable::new(view, &scroller, ScrollAxes::Horizontal), ends.writer());
    strip.set_pans_with_mouse(true);
    strip.on_scroll_end(move || end(()));
    let window = harness.show(&strip, SIZE);
    let scrolled = || {
        harness.settle();
        assert_equals_full_repaint(&window, "the strip");
        Point::ZERO - tiles[0].frame().origin()
    };

    window.key(Key::Right);
    assert_eq!(mode(&harness), Mode::TRACKING);
    assert_eq!((scrolled(), ends.take().len()), (Point::new(60.0, 0.0), 1));
    window.press(MIDDLE);
    window.move_pointer((100.0, 100.0));
    window.release();
    assert_eq!(scrolled(), Point::new(160.0, 0.0));
    window.click((390.0, 294.0));
    assert_eq!(scrolled().x, 520.0, "a press on the scrollbar's track");
    tiles[19].scroll_into_view();
    assert_eq!((scrolled().x, mode(&harness)), (1590.0, Mode::DEFAULT));
}

#[test]
fn a_view_that_cannot_scroll_takes_no_tab_no_click_and_no_keys() {
    let (harness, field) = (Harness::new(), TextField::new());
    let (still, long) = (scroll_view(ScrollAxes::Vertical, Size::ZERO), scroll_view(ScrollAxes::Vertical, CONTENT));
    let page = Stack::column().with_sized(&still, Sizing::Grow(1.0)).with(&field).with_sized(&long, Sizing::Grow(1.0));
    let window = harness.show(page, SIZE);
    window.key(Key::Down);
    assert_eq!(at_rest(&harness, &long), 60.0);
    window.type_text("\ta");
    window.click((200.0, 20.0));
    window.type_text("b");
    harness.settle();
    assert_eq!(field.text(), "ab");

    still.set_content_size(CONTENT);
    harness.settle();
    window.click((200.0, 20.0));
    harness.settle();
    assert!(still.has_focus());
}

#[test]
fn a_focused_view_that_stops_being_scrollable_gives_the_keys_up() {
    let harness = Harness::new();
    let [first, second] = [(); 2].map(|()| scroll_view(ScrollAxes::Vertical, CONTENT));
    let page = Stack::column().with_sized(&first, Sizing::Grow(1.0)).with_sized(&second, Sizing::Grow(1.0));
    let window = harness.show(page, SIZE);
    first.focus();
    first.set_content_size(Size::ZERO);
    harness.settle();
    window.key(Key::Down);
    assert_eq!((at_rest(&harness, &second), first.has_focus()), (60.0, false));
}

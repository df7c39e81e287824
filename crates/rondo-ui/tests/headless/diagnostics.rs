//! The diagnostics overlay.

use rondo_loop::{Activity, Observer};
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{Color, Rect, Size, View};

use crate::support::*;

const WINDOW: Size = Size::new(600.0, 400.0);

/// The columns of the pixels in a rectangle that differ from the content's.
fn annotated(window: &TestWindow, area: Rect) -> Vec<u32> {
    let (shown, content) = (window.screenshot(), window.snapshot());
    let pixels =
        (area.x as u32..area.right() as u32).flat_map(|x| (area.y as u32..area.bottom() as u32).map(move |y| (x, y)));
    let mut columns: Vec<_> =
        pixels.filter(|&(x, y)| shown.pixel(x, y) != content.pixel(x, y)).map(|(x, _)| x).collect();
    columns.dedup();
    columns
}

#[test]
fn what_is_repainted_flashes_and_the_overlay_itself_does_not() {
    let (harness, page, patch) = (Harness::new(), View::new(), View::new());
    page.place(&patch, |_| Rect::new(20.0, 20.0, 10.0, 10.0));
    let window = harness.show(&page, WINDOW);
    window.set_shows_diagnostics(true);
    harness.advance(ms(1010));
    let top = Rect::new(0.0, 0.0, 600.0, 200.0);
    assert_eq!((annotated(&window, top), annotated(&window, Rect::new(0.0, 300.0, 600.0, 1.0)).len()), (vec![], 240));

    patch.set_background(Color::BLACK);
    harness.next_frame();
    assert_eq!(annotated(&window, top), Vec::from_iter(20..30));
    harness.advance(ms(500));
    assert_eq!(annotated(&window, top), [0; 0]);
}

#[test]
fn a_slow_frame_is_a_full_red_bar() {
    let harness = Harness::new();
    let clock = harness.clock().clone();
    let window = harness.show(Scripted::default().draw(move |_| clock.advance(ms(20))).view(), WINDOW);
    window.set_shows_diagnostics(true);
    let red_pixels = || window.screenshot().pixels().iter().filter(|&&pixel| pixel == 0xFFF8_7171).count();
    harness.advance(ms(600));
    assert_eq!(red_pixels(), 0);
    window.set_appearance(Some(rondo_ui::Appearance::Dark));
    harness.advance(ms(600));
    assert_eq!(red_pixels(), 2 * 48);
}

#[test]
fn scrolling_under_the_overlay_leaves_nothing_of_it_behind_and_turning_it_off_ends_its_wake_ups() {
    for age in 0..3 {
        let (harness, wakes) = (Harness::new(), Log::new());
        let (list, window) = show_list(&harness, 1000);
        list.set_rows(1000, |label, row| label.set_text(format!("{row} ").repeat(60)));
        window.resize(WINDOW, 1.0);
        window.set_buffer_age(age);
        window.set_shows_diagnostics(true);
        for notches in [3.0, 5.0, -4.0] {
            window.wheel(notches);
            harness.advance(ms(600));
            assert_eq!(annotated(&window, Rect::new(0.0, 0.0, 600.0, 220.0)), [0; 0], "age {age}");
        }
        window.set_shows_diagnostics(false);
        harness.settle();
        assert_equals_full_repaint(&window, age);
        let _wakes = Observer::new(Activity::AFTER_WAITING).start(wakes.writer());
        harness.advance(ms(10_000));
        assert_eq!(wakes.take().len(), 1);
    }
}

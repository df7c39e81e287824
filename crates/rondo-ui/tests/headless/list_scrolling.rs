//! Scrolling through rows of unknown height, and hearing which rows are coming.

use rondo_loop::RunLoop;
use rondo_ui::testing::Harness;
use rondo_ui::{Animation, Key, Label, ListView, Point, RowAlignment, ScrollDelta, ScrollPhase, View, bind};

use crate::lists::{frame_of, paragraphs, stripes};
use crate::support::*;

#[test]
fn a_jump_fills_only_the_rows_that_it_shows() {
    let (harness, filled) = (Harness::new(), Log::new());
    let (list, note) = (ListView::new(Label::default), filled.writer());
    list.set_rows(1_000_000, move |_, row| note(row));
    let _window = harness.show(&list, SIZE);
    harness.settle();
    filled.take();
    list.scroll_to_row(654_321, RowAlignment::Top, Animation::Immediate).unwrap();
    harness.next_frame();
    assert_eq!(filled.take(), Vec::from_iter(list.visible_rows()));
}

#[test]
fn any_row_of_unknown_height_can_be_brought_to_any_edge() {
    for animation in [Animation::Immediate, Animation::Animated] {
        let (harness, list) = (Harness::new(), paragraphs(1_000_000));
        let _window = harness.show(&list, SIZE);
        let go = |row: usize, alignment: RowAlignment| {
            list.scroll_to_row(row, alignment, animation).unwrap();
            harness.settle();
            frame_of(&list, row)
        };
        assert_eq!(go(500_001, RowAlignment::Top).y, 0.0);
        assert_eq!(go(123_457, RowAlignment::Bottom).bottom(), 300.0);
        assert!((go(123_400, RowAlignment::Center).center().y - 150.0).abs() <= 0.5);
        assert_eq!(frame_of(&list, 123_401), go(123_401, RowAlignment::Nearest));
        assert_eq!(go(800_002, RowAlignment::Nearest).bottom(), 300.0);
        assert_eq!(go(999_999, RowAlignment::Top).bottom(), 300.0);
        assert_eq!(go(0, RowAlignment::Bottom).y, 0.0);
    }
}

#[test]
fn home_end_and_the_scrollbar_reach_the_ends_of_rows_of_unknown_height() {
    let (harness, list) = (Harness::new(), paragraphs(1_000_000));
    let window = harness.show(&list, SIZE);
    window.key(Key::End);
    harness.next_frame();
    assert_eq!(frame_of(&list, 999_999).bottom(), 300.0);
    window.key(Key::Home);
    harness.next_frame();
    assert_eq!(frame_of(&list, 0).y, 0.0);
    window.press((394.0, 10.0));
    window.move_pointer((394.0, 141.0));
    harness.next_frame();
    assert!((499_000..501_000).contains(&list.visible_rows().start));
    window.move_pointer((394.0, 400.0));
    harness.next_frame();
    assert_eq!(frame_of(&list, 999_999).bottom(), 300.0);
}

#[test]
fn scrolling_up_into_unmeasured_rows_moves_by_exactly_the_distance_asked() {
    let (harness, list) = (Harness::new(), paragraphs(5000));
    let window = harness.show(&list, SIZE);
    window.move_pointer(MIDDLE);
    window.key(Key::End);
    harness.next_frame();
    for _ in 0..100 {
        let row = list.visible_rows().start;
        let before = frame_of(&list, row).y;
        window.scroll(ScrollDelta::Pixels(Point::new(0.0, -170.0)), ScrollPhase::Moved);
        harness.next_frame();
        assert_eq!(frame_of(&list, row).y, before + 170.0);
    }
}

#[test]
fn rows_are_announced_once_and_before_they_are_filled() {
    let (harness, log) = (Harness::new(), Log::new());
    let (list, window) = show_list(&harness, 1000);
    let (announce, fill) = (log.writer(), log.writer());
    list.on_prefetch(move |rows| rows.for_each(|row| announce(("announced", row))));
    list.set_rows(1000, move |_, row| fill(("filled", row)));
    for _ in 0..50 {
        window.wheel(1.0);
        harness.advance(ms(40));
    }
    harness.settle();
    let events = log.take();
    let announced: Vec<_> = events.iter().filter(|event| event.0 == "announced").map(|event| event.1).collect();
    assert_eq!(announced, Vec::from_iter(announced[0]..150));
    let place = |event| events.iter().position(|other| *other == event).unwrap();
    assert!(announced[0] <= 11 && (25..110).all(|row| place(("announced", row)) < place(("filled", row))));
}

#[test]
fn nearing_an_end_is_reported_once_until_rows_arrive_there() {
    let (harness, log) = (Harness::new(), Log::new());
    let (list, window) = show_list(&harness, 100);
    let (start, end) = (log.writer(), log.writer());
    list.on_near_start(move || start("start"));
    list.on_near_end(move || end("end"));
    let after = |notches: f64| {
        window.wheel(notches);
        harness.settle();
        log.take()
    };
    assert_eq!([after(1.0), after(30.0), after(6.0), after(3.0)], [vec!["start"], vec![], vec!["end"], vec![]]);
    list.insert_rows(100..102).unwrap();
    assert_eq!(after(0.0), ["end"]);
    list.insert_rows(102..200).unwrap();
    assert_eq!([after(1.0), after(50.0), after(-99.0)], [vec![], vec!["end"], vec!["start"]]);
}

#[test]
fn an_animated_scroll_reaches_either_end_of_rows_of_unknown_height() {
    for count in [300, 1_000_000] {
        let (harness, list) = (Harness::new(), ListView::new(View::new));
        list.set_row_heights(move |row| if row.abs_diff(count / 2) < 40 { 20.0 } else { 70.0 });
        for (offset, row, top) in [(0.0, 0, 0.0), (f64::INFINITY, count - 1, 230.0)] {
            list.set_rows(count, |_, _| {});
            list.scroll_to_row(count / 2, RowAlignment::Top, Animation::Immediate).unwrap();
            let _window = harness.show(&list, SIZE);
            list.scroll_to(Point::new(0.0, offset), Animation::Animated);
            harness.settle();
            assert_eq!(frame_of(&list, row).y, top);
        }
    }
}

#[test]
fn a_glide_to_a_row_takes_over_from_momentum_and_gives_way_to_the_wheel() {
    let (harness, list) = (Harness::new(), paragraphs(100_000));
    let window = harness.show(&list, SIZE);
    window.move_pointer(MIDDLE);
    crate::scrolling::swipe(&harness, &window, 20.0, ScrollPhase::Lifted);
    list.scroll_to_row(50_001, RowAlignment::Top, Animation::Animated).unwrap();
    harness.settle();
    assert_eq!(frame_of(&list, 50_001).y, 0.0);

    list.scroll_to(Point::ZERO, Animation::Animated);
    harness.advance(ms(50));
    window.wheel(1.0);
    harness.settle();
    assert!(list.visible_rows().start > 10_000, "the wheel stops the glide where it is");
}

#[test]
fn taking_hold_of_the_thumb_moves_nothing() {
    let harness = Harness::new();
    let (list, window) = show_list(&harness, 1_000_000);
    list.scroll_to_row(501_234, RowAlignment::Top, Animation::Immediate).unwrap();
    harness.settle();
    window.press((394.0, 150.0));
    window.move_pointer((393.0, 150.0));
    harness.next_frame();
    assert_eq!(frame_of(&list, 501_234).y, 0.0);
}

#[test]
fn the_same_number_of_rows_in_answer_to_nearing_the_end_lets_the_list_rest() {
    for later in [false, true] {
        let (harness, asked) = (Harness::new(), Log::new());
        let (list, window) = show_list(&harness, 5);
        let note = asked.writer();
        list.on_near_end(bind!(&list, |list| {
            note(());
            let answer = bind!(list, |list| list.set_rows(5, |_, _| {}));
            if later { RunLoop::current().post(answer) } else { answer() }
        }));
        harness.advance(ms(2000));
        assert_eq!(asked.take().len(), 1 + usize::from(later));

        // The user opens another folder with as many rows.
        window.click(MIDDLE);
        harness.settle();
        list.set_rows(5, |_, _| {});
        harness.advance(ms(2000));
        assert_eq!(asked.take().len(), 1);
    }
}

#[test]
fn a_thumb_moves_the_content_one_way_and_reaches_both_ends() {
    let heights: [fn(usize) -> f64; 4] = [
        |row| if row < 30 { 200.0 } else { 20.0 },
        |row| if row < 30 { 20.0 } else { 200.0 },
        |row| if row < 3 { 900.0 } else { 6.0 },
        |row| [8.0, 700.0, 30.0, 30.0, 120.0][row * row / 7 % 5],
    ];
    for (case, height_of) in heights.into_iter().enumerate() {
        let (harness, list) = (Harness::new(), stripes(60));
        list.set_row_heights(height_of);
        let window = harness.show(&list, SIZE);
        let drag = |y: i32| {
            window.move_pointer((394.0, f64::from(y)));
            harness.next_frame();
            let first = list.visible_rows().start;
            (0..first).map(height_of).sum::<f64>() - frame_of(&list, first).y
        };
        window.press((394.0, 10.0));
        let (down, up): (Vec<_>, Vec<_>) = ((10..310).map(drag).collect(), (0..310).rev().map(drag).collect());
        assert!(down.is_sorted() && up.iter().rev().is_sorted(), "case {case}: {down:?} {up:?}");
        assert_eq!((down[299], up[309]), ((0..60).map(height_of).sum::<f64>() - 300.0, 0.0), "case {case}");
    }
}

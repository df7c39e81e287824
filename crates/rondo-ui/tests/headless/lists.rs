//! What lists and grids show, and what that costs.

use std::ops::Range;
use std::rc::Rc;

use rondo_loop::RunLoop;
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Animation, Behavior, CollectionView, Color, GridView, Key, Label, ListView, MAX_ROWS, Point, Rect, RowAlignment,
    RowError, ScrollDelta, ScrollPhase, SelectionMode, Size, View, bind,
};

use crate::support::*;

#[track_caller]
pub(crate) fn frame_of<C: AsRef<View> + 'static>(list: &CollectionView<C>, row: usize) -> Rect {
    list.with_cell(row, |cell| cell.as_ref().frame_in_window()).unwrap_or_else(|| panic!("row {row} has no cell"))
}

fn stripe(row: usize) -> Color {
    Color::hex(row as u32 % 0xFF_FFFF)
}

/// A list whose rows are filled with the colour of their index.
fn stripes(count: usize) -> ListView<View> {
    let list = ListView::new(View::new);
    list.set_rows(count, |cell, row| cell.set_background(stripe(row)));
    list
}

/// A list of labels that are one to four lines high.
pub(crate) fn paragraphs(count: usize) -> ListView<Label> {
    let list = ListView::new(Label::default);
    list.set_rows(count, |label, row| {
        label.set_line_limit(None);
        label.set_text(format!("{row}{}", "\nmore".repeat(row * 7 % 4)));
    });
    list
}

fn column(window: &TestWindow) -> Vec<u32> {
    let screen = window.screenshot();
    (0..screen.size().height).map(|y| screen.pixel(1, y) & 0xFF_FFFF).collect()
}

#[test]
fn near_the_end_of_a_hundred_million_rows_one_pixel_is_one_pixel() {
    let (harness, list) = (Harness::new(), stripes(100_000_000));
    list.set_row_height(96.0);
    let window = harness.show(&list, SIZE);
    window.move_pointer(MIDDLE);
    window.key(Key::End);
    harness.settle();
    assert_eq!((list.visible_rows().end, frame_of(&list, 99_999_999).bottom()), (100_000_000, 300.0));
    for _ in 0..200 {
        let before = column(&window);
        window.scroll(ScrollDelta::Pixels(Point::new(0.0, -1.0)), ScrollPhase::Moved);
        harness.next_frame();
        assert_eq!(column(&window)[1..], before[..299]);
    }
}

#[test]
fn at_fractional_scales_rows_meet_exactly_and_everything_moves_as_one() {
    for (scale, measured) in [1.25, 1.5, 1.75].into_iter().flat_map(|scale| [(scale, false), (scale, true)]) {
        let (harness, list) = (Harness::new(), ListView::new(Label::default));
        if !measured {
            list.set_row_height(25.0);
        }
        list.set_rows(10_000, |label, row| {
            label.set_text(format!("  Row {row}"));
            label.set_background(stripe(row));
        });
        let window = harness.show(&list, SIZE);
        window.resize(SIZE, scale);
        window.move_pointer(MIDDLE);
        harness.settle();
        for _ in 0..40 {
            let (before, offset) = (window.screenshot(), list.scroll_offset().y);
            window.scroll(ScrollDelta::Pixels(Point::new(0.0, 3.3)), ScrollPhase::Moved);
            harness.next_frame();
            let rows = column(&window);
            assert!(rows.windows(2).all(|pair| pair[1] == pair[0] || pair[1] == pair[0] + 1), "a seam at {scale}");
            let moved = ((list.scroll_offset().y * scale + 1e-6).round() - (offset * scale + 1e-6).round()) as u32;
            let after = window.snapshot();
            let same = |y: u32| (0..200).all(|x| after.pixel(x, y) == before.pixel(x, y + moved));
            assert!((0..after.size().height - moved).all(same), "shimmer at {scale}");
        }
    }
}

#[test]
fn at_4k_a_change_in_a_clipped_row_touches_only_that_row() {
    let (harness, list) = (Harness::new(), stripes(1000));
    list.set_row_height(96.0);
    let window = harness.show(&list, SIZE);
    window.resize(Size::new(1920.0, 1080.0), 2.0);
    harness.settle();
    list.with_cell(3, |cell| cell.set_corner_radius(12.0));
    harness.next_frame();
    assert_eq!(window.damage(), [Rect::new(0.0, 288.0, 1920.0, 96.0)]);
}

#[test]
fn cells_are_reused_within_their_kind() {
    let (harness, made) = (Harness::new(), Log::new());
    let note = made.writer();
    let list = ListView::with_kinds(
        |row| row % 3 == 0,
        move |is_title| {
            note(());
            Label::new(if is_title { "title" } else { "body" })
        },
    );
    list.set_row_height(ROW_HEIGHT);
    list.set_rows(100_000, |label, row| assert_eq!(label.text().as_str() == "title", row % 3 == 0));
    let window = harness.show(&list, SIZE);
    window.move_pointer(MIDDLE);
    for _ in 0..200 {
        window.wheel(2.0);
        harness.advance(ms(20));
    }
    harness.settle();
    assert_eq!(list.visible_rows(), 800..810);
    assert!(made.take().len() < 60);
}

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
fn given_heights_are_followed() {
    let (harness, list) = (Harness::new(), stripes(1000));
    list.set_row_heights(|row| (10 + row % 3 * 20) as f64);
    let window = harness.show(&list, SIZE);
    let expected: Vec<_> = (0..).flat_map(|row| vec![row; 10 + row as usize % 3 * 20]).take(300).collect();
    assert_eq!(column(&window), expected);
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
fn a_header_sticks_until_the_next_pushes_it_out() {
    let (harness, list) = (Harness::new(), stripes(100));
    list.set_row_height(ROW_HEIGHT);
    list.set_section_headers(20.0, View::new, |header, section| header.set_background(stripe(1000 + section)));
    list.set_section_sizes(&[3, 0, 97]);
    let window = harness.show(&list, SIZE);
    let top_at = |offset: f64| {
        list.scroll_to(Point::new(0.0, offset), Animation::Immediate);
        harness.next_frame();
        column(&window).chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).take(4).collect::<Vec<_>>()
    };
    assert_eq!(top_at(0.0), [(1000, 20), (0, 30), (1, 30), (2, 30)]);
    assert_eq!(top_at(45.0), [(1000, 20), (1, 15), (2, 30), (1001, 20)]);
    assert_eq!(top_at(95.0), [(1000, 15), (1001, 20), (1002, 20), (3, 30)]);
    assert_eq!(top_at(1000.0), [(1002, 20), (32, 30), (33, 30), (34, 30)]);
    list.scroll_to_row(50, RowAlignment::Top, Animation::Immediate).unwrap();
    harness.next_frame();
    assert_eq!((frame_of(&list, 50).y, list.row_at(Point::new(5.0, 10.0))), (20.0, None));
}

#[test]
fn grid_columns_follow_the_width_and_keep_the_place() {
    let (harness, grid) = (Harness::new(), GridView::new(View::new));
    grid.set_cell_size(100.0, 10.0, |width| width / 2.0);
    grid.set_rows(10_000, |_, _| {});
    let window = harness.show(&grid, SIZE);
    assert_eq!((grid.columns(), frame_of(&grid, 4)), (3, Rect::new(140.0, 75.0, 120.0, 60.0)));
    grid.scroll_to_row(5000, RowAlignment::Top, Animation::Immediate).unwrap();
    harness.settle();
    for (width, columns) in [(900.0, 8), (450.0, 4), (449.0, 3), (50.0, 1), (1500.0, 13), (400.0, 3)] {
        window.resize(Size::new(width, 300.0), 1.0);
        harness.settle();
        assert_eq!((grid.columns(), frame_of(&grid, 5000).y), (columns, 5.0));
    }
}

#[test]
fn each_section_of_a_grid_starts_a_new_line() {
    let (harness, grid) = (Harness::new(), GridView::new(View::new));
    grid.set_cell_size(100.0, 0.0, |_| 50.0);
    grid.set_section_headers(20.0, View::new, |_, _| {});
    grid.set_section_sizes(&[5, 2, 93]);
    grid.set_rows(100, |_, _| {});
    let _window = harness.show(&grid, SIZE);
    let corners = [3, 4, 5, 6, 7].map(|row| frame_of(&grid, row).origin());
    assert_eq!(corners, [(300.0, 20.0), (0.0, 70.0), (0.0, 140.0), (100.0, 140.0), (0.0, 210.0)].map(Point::from));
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
fn indices_out_of_range_are_errors_that_change_nothing() {
    let harness = Harness::new();
    let (list, window) = show_list(&harness, 10);
    let before = window.screenshot();
    let backwards = Range { start: 5, end: 2 };
    for rows in [11..12, backwards, usize::MAX - 1..usize::MAX] {
        let error = Err(RowError::OutOfRange { rows: rows.clone(), count: 10 });
        let results = [list.insert_rows(rows.clone()), list.remove_rows(rows.clone()), list.reload_rows(rows.clone())];
        assert_eq!(results, [error.clone(), error.clone(), error.clone()]);
        assert_eq!(list.move_rows(rows, 0), error);
    }
    assert!(list.move_rows(0..3, 8).is_err() && list.move_rows(0..3, usize::MAX).is_err());
    assert!(
        list.set_selection(5..11).is_err() && list.set_selection(rondo_ui::Selection::from_iter([usize::MAX])).is_err()
    );
    assert!(
        [10, usize::MAX].iter().all(|&row| list.scroll_to_row(row, RowAlignment::Top, Animation::Immediate).is_err())
    );
    assert_eq!(list.insert_rows(0..usize::MAX), Err(RowError::TooMany));
    harness.settle();
    assert_eq!((list.row_count(), window.screenshot()), (10, before));
}

#[test]
fn impossible_counts_and_sizes_are_clamped() {
    for length in [f64::NAN, -5.0, 0.0, f64::INFINITY] {
        let height = if length > 0.0 { 1e6 } else { 1.0 };
        let (harness, fixed, given, grid) =
            (Harness::new(), stripes(usize::MAX), stripes(usize::MAX), GridView::new(View::new));
        fixed.set_row_height(length);
        given.set_row_heights(move |_| length);
        grid.set_rows(usize::MAX, |_, _| {});
        grid.set_cell_size(length, length, move |_| length);
        grid.set_section_headers(length, View::new, |_, _| {});
        grid.set_section_sizes(&[1, usize::MAX, usize::MAX]);
        for list in [&*fixed, &*given, &*grid] {
            let window = harness.show(list, Size::new(100.0, 50.0));
            window.key(Key::End);
            harness.settle();
            assert_eq!((list.row_count(), list.visible_rows().end), (MAX_ROWS, MAX_ROWS), "{length}");
        }
        assert_eq!([&fixed, &given].map(|list| frame_of(list, MAX_ROWS - 1).height), [height; 2]);
    }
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
fn headers_that_come_later_do_not_cover_the_first_row() {
    let harness = Harness::new();
    let (list, _window) = show_list(&harness, 100);
    for height in [20.0, 50.0, 10.0] {
        list.set_section_headers(height, View::new, |_, _| {});
        harness.settle();
        assert_eq!((frame_of(&list, 0).y, list.scroll_offset().y), (height, 0.0));
    }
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
fn an_infinite_frame_gets_a_bounded_number_of_cells() {
    let (harness, page, list, grid) = (Harness::new(), View::new(), stripes(100_000_000), GridView::new(View::new));
    list.set_row_height(128.0);
    grid.set_cell_size(128.0, 0.0, |_| 300.0);
    grid.set_rows(100_000_000, |_, _| {});
    page.place(&list, |bounds| Rect { height: f64::INFINITY, ..bounds });
    page.place(&grid, |bounds| Rect { width: f64::INFINITY, ..bounds });
    let _window = harness.show(&page, SIZE);
    assert_eq!((list.visible_rows(), grid.visible_rows()), (0..256, 0..256));
}

#[test]
fn a_cell_is_measured_at_the_width_that_it_gets() {
    struct Banner;
    impl Behavior for Banner {
        fn height_that_fits(&self, _: &View, width: f64) -> f64 {
            width / 4.0
        }
    }
    let (harness, list) = (Harness::new(), ListView::new(|| View::with_behavior(Rc::new(Banner))));
    list.set_rows(10, |_, _| {});
    let _window = harness.show(&list, SIZE);
    assert_eq!(frame_of(&list, 1), Rect::new(0.0, 100.0, 400.0, 100.0));
}

#[test]
fn a_row_that_only_touches_the_viewport_is_not_visible() {
    let (harness, list) = (Harness::new(), stripes(1000));
    list.set_row_height(25.3);
    let _window = harness.show(&list, Size::new(40.0, 253.0));
    for row in (0..900).step_by(23) {
        list.scroll_to_row(row, RowAlignment::Top, Animation::Immediate).unwrap();
        harness.next_frame();
        assert_eq!(list.visible_rows(), row..row + 10);
    }
}

#[test]
fn with_no_sections_no_header_is_asked_for() {
    for rows in [0, 5] {
        let (harness, asked, list) = (Harness::new(), Log::new(), stripes(rows));
        let note = asked.writer();
        list.set_section_headers(20.0, View::new, move |_, section| note(section));
        list.set_section_sizes(&[]);
        let window = harness.show(&list, SIZE);
        let after = |sizes: &[usize]| {
            list.set_section_sizes(sizes);
            window.move_pointer((5.0, 5.0));
            harness.settle();
            (asked.take(), list.with_cell(0, |cell| cell.frame_in_window().y))
        };
        let top = |y: f64| (rows > 0).then_some(y);
        assert_eq!(
            [after(&[]), after(&[2, 3]), after(&[])],
            [(vec![], top(0.0)), (vec![0, 1], top(20.0)), (vec![], top(0.0))]
        );
    }
}

#[test]
fn a_list_settles_under_headers_of_any_height() {
    for (header, viewport, size) in
        [(100.0, 20.0, 3), (1000.0, 20.0, 1), (100.0, 100.0, 0), (299.0, 300.0, 2), (50.0, 5.0, 7)]
    {
        let (harness, list, grid) = (Harness::new(), stripes(60), GridView::new(View::new));
        list.set_row_heights(|row| (10 + row % 3 * 20) as f64);
        grid.set_cell_size(40.0, 2.0, |_| 30.0);
        grid.set_rows(60, |_, _| {});
        for rows in [&*list, &*grid] {
            rows.set_section_headers(header, View::new, |_, _| {});
            rows.set_section_sizes(&[size; 20]);
            let window = harness.show(rows, Size::new(100.0, viewport));
            for mode in [SelectionMode::None, SelectionMode::Single] {
                rows.set_selection_mode(mode);
                for key in [Key::Down; 8].into_iter().chain([Key::PageDown, Key::End, Key::Up, Key::PageUp, Key::Home])
                {
                    window.key(key);
                    harness.settle();
                }
            }
            assert_eq!(rows.selection().first(), Some(0));
        }
    }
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

#[test]
fn an_emptied_list_keeps_few_cells() {
    let (harness, alive) = (Harness::new(), Rc::new(()));
    struct Counted(View, #[expect(dead_code, reason = "it is only counted")] Rc<()>);
    impl AsRef<View> for Counted {
        fn as_ref(&self) -> &View {
            &self.0
        }
    }
    let grid = GridView::new({
        let alive = alive.clone();
        move || Counted(View::new(), alive.clone())
    });
    grid.set_cell_size(20.0, 0.0, |_| 20.0);
    grid.set_rows(10_000, |_, _| {});
    let _window = harness.show(&grid, SIZE);
    assert!(Rc::strong_count(&alive) > 300);
    grid.reload_all(0);
    harness.settle();
    assert!(Rc::strong_count(&alive) <= 10);
}

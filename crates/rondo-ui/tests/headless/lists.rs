//! What lists and grids show, and what that costs.

use std::ops::Range;
use std::rc::Rc;

use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Animation, Behavior, CollectionView, Color, GridView, Key, Label, ListView, MAX_ROWS, Point, Rect, RowAlignment,
    RowError, ScrollDelta, ScrollPhase, SelectionMode, Size, View,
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
pub(crate) fn stripes(count: usize) -> ListView<View> {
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
fn given_heights_are_followed() {
    let (harness, list) = (Harness::new(), stripes(1000));
    list.set_row_heights(|row| (10 + row % 3 * 20) as f64);
    let window = harness.show(&list, SIZE);
    let expected: Vec<_> = (0..).flat_map(|row| vec![row; 10 + row as usize % 3 * 20]).take(300).collect();
    assert_eq!(column(&window), expected);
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

#[test]
fn the_empty_view_shows_in_the_middle_only_while_there_are_no_rows() {
    let harness = Harness::new();
    let ((list, window), empty) = (show_list(&harness, 1), Label::new("Nothing here"));
    list.set_selection_mode(SelectionMode::Single);
    list.set_empty_view(&empty);
    window.click((50.0, 10.0));
    harness.settle();
    assert!(empty.is_hidden());
    list.remove_rows(0..1).unwrap();
    harness.settle();
    assert!(!empty.is_hidden() && list.has_focus());
    assert!((empty.frame().center() - MIDDLE).length() < 1.0 && empty.frame().width < 200.0);
    list.insert_rows(0..1).unwrap();
    harness.settle();
    assert!(empty.is_hidden());
    assert_equals_full_repaint(&window, "a row again");
}

#[test]
fn side_margins_narrow_the_rows_of_any_layout() {
    let (harness, grid) = (Harness::new(), GridView::new(View::new));
    grid.set_side_margins(20.0);
    grid.set_cell_size(100.0, 0.0, |_| 50.0);
    grid.set_rows(100, |_, _| {});
    let _window = harness.show(&grid, SIZE);
    assert_eq!([0, 2].map(|row| frame_of(&grid, row)), [20.0, 260.0].map(|x| Rect::new(x, 0.0, 120.0, 50.0)));
    assert_eq!([10.0, 30.0].map(|x| grid.rows_in_rect(Rect::new(x, 10.0, 5.0, 5.0)).first()), [None, Some(0)]);
    grid.set_layout(rondo_ui::ListLayout::varied(|_| 30.0));
    grid.set_side_margins(10.0);
    harness.settle();
    assert_eq!(frame_of(&grid, 1), Rect::new(10.0, 30.0, 380.0, 30.0));
}

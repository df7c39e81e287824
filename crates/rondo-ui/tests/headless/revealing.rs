//! Scrolling so that a view shows.

use rondo_ui::testing::Harness;
use rondo_ui::{Animation, Key, ListView, Point, Rect, ScrollAxes, ScrollView, Sizing, Stack, TextField, View};

use crate::support::*;

/// A scroll view around ten rows that are 100 high.
fn page() -> (ScrollView, Stack) {
    let column = (0..10).fold(Stack::column(), |column, _| column.with_sized(View::new(), Sizing::Fixed(100.0)));
    (ScrollView::new(&column, ScrollAxes::Vertical), column)
}

#[test]
fn a_view_that_was_just_added_resized_or_unhidden_shows_in_the_very_next_frame() {
    let (harness, (scroll, column), late) = (Harness::new(), page(), View::new());
    let window = harness.show(&scroll, SIZE);
    let reveal = || {
        late.scroll_into_view();
        let frames = window.frames();
        harness.next_frame();
        assert!(window.frames() <= frames + 1);
        scroll.scroll_offset().y
    };
    column.push(&late, Sizing::Fixed(50.0));
    assert_eq!(reveal(), 750.0);
    column.set_sizing(&late, Sizing::Fixed(120.0));
    assert_eq!(reveal(), 820.0);
    late.set_hidden(true);
    scroll.scroll_to(Point::ZERO, Animation::Immediate);
    assert_eq!(reveal(), 0.0);
    late.set_hidden(false);
    harness.settle();
    assert_eq!(scroll.scroll_offset().y, 0.0, "the request did not linger");
    late.set_hidden(true);
    harness.settle();
    late.set_hidden(false);
    assert_eq!(reveal(), 820.0);
}

#[test]
fn a_request_waits_for_a_window_and_goes_through_nested_views() {
    let (harness, (outer, outer_column), (inner, inner_column)) = (Harness::new(), page(), page());
    outer_column.insert(6, &inner, Sizing::Fixed(250.0));
    let wanted = inner_column.subviews()[7].clone();
    wanted.scroll_into_view();
    harness.show(View::new(), SIZE);
    harness.show(&outer, SIZE);
    assert_eq!((inner.scroll_offset().y, outer.scroll_offset().y), (550.0, 550.0));
    assert_eq!(wanted.frame_in_window(), Rect::new(0.0, 200.0, 400.0, 100.0));
}

#[test]
fn a_part_of_a_view_can_be_shown_and_what_shows_already_moves_nothing() {
    let (harness, (scroll, column)) = (Harness::new(), page());
    harness.show(&scroll, SIZE);
    for (top, height, offset) in
        [(700.0, 20.0, 420.0), (500.0, 20.0, 420.0), (100.0, 500.0, 100.0), (f64::NAN, -1.0, 0.0)]
    {
        column.scroll_rect_into_view(Rect::new(0.0, top, 10.0, height));
        harness.next_frame();
        assert_eq!(scroll.scroll_offset().y, offset);
    }
}

#[test]
fn the_later_of_two_requests_wins() {
    let (harness, (scroll, column), offsets) = (Harness::new(), page(), Log::new());
    harness.show(&scroll, SIZE);
    let (rows, record) = (column.subviews(), offsets.writer());
    scroll.on_scroll(move |offset| record(offset.y));
    [9, 8, 5].into_iter().for_each(|row| rows[row].scroll_into_view());
    harness.settle();
    assert_eq!(offsets.take(), [300.0]);
    rows[9].scroll_into_view();
    scroll.scroll_to(Point::new(0.0, 10.0), Animation::Immediate);
    harness.settle();
    assert_eq!(offsets.take(), [10.0]);
    scroll.scroll_to(Point::new(0.0, 700.0), Animation::Immediate);
    rows[0].scroll_into_view();
    harness.settle();
    assert_eq!(scroll.scroll_offset().y, 0.0);
}

#[test]
fn a_view_that_was_just_added_to_a_cell_shows_through_the_list_and_the_view_around_it() {
    let (harness, (outer, column), late) = (Harness::new(), page(), View::new());
    let list = ListView::new(|| Stack::column().with_sized(View::new(), Sizing::Fixed(50.0)));
    list.set_rows(100, |_, _| {});
    column.insert(5, &list, Sizing::Fixed(200.0));
    harness.show(&outer, SIZE);
    list.with_cell(2, |cell| cell.push(&late, Sizing::Fixed(400.0))).unwrap();
    late.scroll_rect_into_view(Rect::new(0.0, 380.0, 10.0, 20.0));
    harness.next_frame();
    assert_eq!((list.scroll_offset().y, late.frame_in_window().bottom()), (350.0, 300.0));
}

#[test]
fn typing_brings_back_a_field_that_is_scrolled_away() {
    let (harness, (scroll, column), field) = (Harness::new(), page(), TextField::new());
    column.insert(1, &field, Sizing::Fit);
    let window = harness.show(&scroll, SIZE);
    field.focus();
    scroll.scroll_to(Point::new(0.0, 600.0), Animation::Immediate);
    harness.settle();
    window.key(Key::Character('a'));
    harness.next_frame();
    assert_eq!(scroll.scroll_offset().y, 100.0);
}

#[test]
fn typing_brings_back_a_field_that_barely_shows() {
    let (harness, (scroll, column), field) = (Harness::new(), page(), TextField::new());
    column.insert(1, &field, Sizing::Fit);
    let window = harness.show(&scroll, SIZE);
    field.focus();
    scroll.scroll_to(Point::new(0.0, field.frame().bottom() - 2.0), Animation::Immediate);
    harness.settle();
    window.key(Key::Character('a'));
    harness.next_frame();
    assert_eq!(scroll.scroll_offset().y, 100.0);
}

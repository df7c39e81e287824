//! Reading, selecting, editing and scrolling text of many lines.

use rondo_loop::Mode;
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Animation, Color, Cursor, FieldAction, ImeEvent, Key, ListView, Modifiers, Point, PointerButton, ScrollAxes,
    ScrollDelta, ScrollPhase, ScrollView, Size, Stack, SubmitKey, Text, TextField, TextStyle, TextView,
};

use crate::support::*;

const LINE: f64 = 16.0;

fn show(text: impl Into<Text>) -> (Harness, TestWindow, TextView) {
    let (harness, view) = (Harness::new(), TextView::new());
    view.set_text(text);
    let window = harness.show(&view, SIZE);
    view.focus();
    window.move_pointer(MIDDLE);
    harness.settle();
    (harness, window, view)
}

/// Paragraphs that all differ, and whose heights are hard to guess.
fn prose(paragraphs: usize, separator: &str) -> String {
    (0..paragraphs)
        .map(|index| format!("{index} {}{separator}", ["WWW MMM ", "ill it "][index % 2].repeat(index * 7 % 31)))
        .collect()
}

fn at(view: &TextView, byte: usize) -> Point {
    view.caret_rect(byte).center() + Point::new(1.0, 0.0)
}

fn command(window: &TestWindow, letter: char) {
    window.key_with(Key::Character(letter), Modifiers::COMMAND);
}

fn damaged_area(window: &TestWindow) -> f64 {
    window.damage().iter().map(|rect| rect.width * rect.height).sum()
}

#[test]
fn text_comes_back_as_it_went_in() {
    let text = "one\r\ntwo\rthree\n\0\t\u{2029}שלום 👩‍👩‍👧\r\n";
    let (harness, window, view) = show(text);
    "acvv".chars().for_each(|letter| command(&window, letter));
    harness.settle();
    assert_eq!((harness.app().clipboard().text().unwrap(), view.text()), (text.into(), text.repeat(2)));
}

#[test]
fn handlers_hear_only_of_the_users_changes() {
    let ((harness, window, view), changes, selections) = (show("ab"), Log::new(), Log::new());
    view.on_change(changes.writer());
    view.on_selection_change(selections.writer());
    view.append("c");
    view.set_selection(1..2);
    window.type_text("é");
    window.key(Key::Enter);
    window.key_with(Key::Up, Modifiers::SHIFT);
    harness.settle();
    assert_eq!(view.text(), "aé\nc");
    assert_eq!(
        Vec::from_iter(changes.take().into_iter().map(|it| (it.replaced, it.inserted))),
        [(1..2, 1..3), (3..3, 3..4)]
    );
    assert_eq!(selections.take(), [3..3, 4..4, 0..4]);
}

#[test]
fn undo_goes_by_lines_and_pauses_and_restores_styles() {
    let first = Text::from("a ").span("bold", TextStyle::new().bold());
    let (harness, window, view) = show(first.clone());
    view.set_selection(2..6);
    window.type_text("one");
    window.key(Key::Enter);
    window.type_text("two");
    harness.advance(ms(2500));
    window.type_text("!");
    harness.settle();
    assert!(view.text_in(..).style_at(8).is_bold());
    let undo = || {
        view.perform(FieldAction::Undo);
        view.text()
    };
    assert_eq!([undo(), undo(), undo()], ["a one\ntwo", "a one\n", "a bold"]);
    assert_eq!((view.text_in(..), view.selection(), view.can_undo()), (first, 2..6, false));
}

#[test]
fn clicks_select_words_and_paragraphs_and_drags_extend_them() {
    let (harness, window, view) = show("one two\nthree four\nfive");
    for (clicks, selected) in [(1, "wo\nth"), (2, "two\nthree"), (3, "one two\nthree four\n")] {
        (1..clicks).for_each(|_| window.click(at(&view, 5)));
        window.press(at(&view, 5));
        window.move_pointer(at(&view, 10));
        window.release();
        harness.advance(ms(600));
        assert_eq!(view.selected_text().unwrap(), selected);
    }
    window.click_with(at(&view, 5), PointerButton::Secondary);
    harness.settle();
    window.click_on("Cut");
    harness.settle();
    assert_eq!(view.text(), "five");
}

#[test]
fn a_drag_that_is_held_past_an_edge_keeps_scrolling() {
    for (wraps, separator, beyond) in [(true, "\n", (200.0, 302.0)), (false, " ", (402.0, 15.0))] {
        let (harness, window, view) = show(prose(200, separator));
        view.set_wraps(wraps);
        window.press((12.0, 15.0));
        window.move_pointer(beyond);
        let after_a_while = || {
            harness.advance(ms(400));
            (view.scroll_offset().length(), view.selection().end)
        };
        let (first, second) = (after_a_while(), after_a_while());
        assert!(first.0 > 50.0 && second.0 > first.0 + 50.0 && second.1 > first.1, "{first:?} {second:?}");
        window.release();
        assert_eq!(after_a_while(), after_a_while());
    }
}

#[test]
fn a_finger_scrolls_and_a_tap_places_the_caret() {
    let (harness, window, view) = show(prose(200, "\n"));
    harness.pan(&window, (200.0, 250.0), (200.0, 50.0), ms(300));
    harness.settle();
    assert!(view.scroll_offset().y >= 200.0 && view.selection() == (0..0));
    let byte = view.byte_at(MIDDLE);
    window.tap(MIDDLE);
    harness.settle();
    assert_eq!(view.selection(), byte..byte);
}

#[test]
fn a_composition_is_underlined_and_its_active_clause_more_thickly() {
    let (harness, window, view) = show("");
    window.ime(ImeEvent::Compose { text: "nnnn".into(), cursor: Some((2, 4)) });
    harness.settle();
    let (screen, line) = (window.screenshot(), view.caret_rect(0));
    let bottom = line.bottom() as u32;
    let thickness = |x| (bottom - 3..bottom).filter(|&y| screen.pixel(x, y) == pixel(Color::LABEL)).count();
    assert_eq!((view.text(), thickness(15), thickness(35), thickness(60)), ("".into(), 1, 2, 0));
    window.ime(ImeEvent::Commit("日本".into()));
    harness.settle();
    assert_eq!(view.text(), "日本");
}

#[test]
fn links_follow_clicks_and_keys() {
    let (harness, view, next, opened) = (Harness::new(), TextView::new(), TextField::new(), Log::new());
    view.set_text(
        Text::from("see ").link("this", "first").span("\n".repeat(50), TextStyle::new()).link("that", "second"),
    );
    view.on_link(opened.writer());
    let window = harness.show(Stack::column().with(&view).with(&next), SIZE);
    let click = |held| {
        window.hold(held);
        window.click(at(&view, 5));
        window.hold(Modifiers::NONE);
        harness.advance(ms(600));
        opened.take()
    };
    assert_eq!([click(Modifiers::NONE), click(Modifiers::COMMAND)], [vec![], vec!["first"]]);
    view.set_editable(false);
    assert_eq!(click(Modifiers::NONE), ["first"]);
    window.move_pointer(at(&view, 6));
    [Key::Tab, Key::Enter, Key::Tab, Key::Enter, Key::Backspace].into_iter().for_each(|key| window.key(key));
    harness.settle();
    assert_eq!((opened.take(), window.cursor()), (vec!["first".into(), "second".into()], Cursor::PointingHand));
    assert_eq!((view.visible_range().end, view.len()), (62, 62));
    window.key(Key::Tab);
    harness.settle();
    assert!(next.has_focus());
}

#[test]
fn a_composer_grows_to_its_limit_and_submits_on_enter() {
    let (harness, view, sent) = (Harness::new(), TextView::new(), Log::new());
    view.set_visible_lines(1..=3);
    view.set_placeholder("Message");
    view.on_submit(sent.writer());
    let window = harness.show(Stack::column().with(&view), SIZE);
    let empty = window.screenshot();
    window.click_on("Message");
    let mut found = Vec::new();
    for _ in 0..4 {
        window.type_text("a");
        harness.settle();
        found.push((view.frame().height, view.scroll_offset().y));
        window.key_with(Key::Enter, Modifiers::SHIFT);
    }
    assert_eq!(found, [(32.0, 0.0), (48.0, 0.0), (64.0, 0.0), (64.0, LINE)]);
    window.key(Key::Enter);
    harness.settle();
    view.set_submit_key(SubmitKey::CommandEnter);
    window.key(Key::Enter);
    window.key_with(Key::Enter, Modifiers::COMMAND);
    harness.settle();
    assert_eq!(sent.take(), ["a\na\na\na\n", "a\na\na\na\n\n"]);
    view.set_text("");
    view.resign_focus();
    harness.advance(ms(3000));
    assert!(window.screenshot() == empty);
    view.set_placeholder("");
    harness.settle();
    assert!(window.screenshot() != empty);
}

#[test]
fn a_view_that_grows_without_limit_has_its_caret_shown_by_the_view_around_it() {
    let (harness, view) = (Harness::new(), TextView::new());
    view.set_visible_lines(1..=usize::MAX);
    let outer = ScrollView::new(&view, ScrollAxes::Vertical);
    let window = harness.show(&outer, SIZE);
    view.focus();
    for _ in 0..30 {
        window.key(Key::Enter);
        harness.settle();
    }
    assert_eq!((view.scroll_offset().y, outer.scroll_offset().y), (0.0, 32.0 * LINE - SIZE.height));
}

#[test]
fn nothing_jumps_while_estimates_give_way_to_measurements() {
    for separator in ["\n", " "] {
        let (harness, window, view) = show(prose(5000, separator));
        view.scroll_to_range(view.len() / 2..view.len() / 2);
        harness.settle();
        for _ in 0..200 {
            let byte = view.byte_at(Point::new(30.0, 100.0));
            let before = view.caret_rect(byte);
            window.scroll(ScrollDelta::Pixels(Point::new(0.0, -47.0)), ScrollPhase::Moved);
            harness.next_frame();
            assert_eq!(view.caret_rect(byte).origin(), before.origin() + Point::new(0.0, 47.0));
        }
        assert_eq!(mode(&harness), Mode::TRACKING);
        harness.settle();
        let (top, before) = (view.visible_range().start, view.caret_rect(view.visible_range().start));
        view.replace_range(..5000, "short\n");
        harness.settle();
        assert_eq!(view.caret_rect(top - 4994), before);
        window.resize(Size::new(250.0, 300.0), 1.0);
        harness.settle();
        assert_eq!(view.caret_rect(top - 4994).y, before.y);
    }
}

#[test]
fn both_ends_can_be_reached_exactly() {
    let (harness, window, view) = show(prose(5000, "\n"));
    let ends = || {
        harness.settle();
        [view.caret_rect(0).y == 8.0, view.caret_rect(view.len()).bottom() == 292.0]
    };
    for animation in [Animation::Immediate, Animation::Animated] {
        view.scroll_to(Point::new(0.0, f64::INFINITY), animation);
        assert_eq!(ends(), [false, true]);
        view.scroll_to(Point::ZERO, animation);
        assert_eq!(ends(), [true, false]);
    }
    window.key_with(Key::End, Modifiers::COMMAND);
    assert_eq!((ends(), view.selection().end), ([false, true], view.len()));
    view.set_editable(false);
    window.key(Key::Home);
    assert_eq!(ends(), [true, false]);
}

#[test]
fn a_page_key_keeps_the_caret_where_it_is_on_screen() {
    let (harness, window, view) = show("line\n".repeat(200));
    view.set_selection(12..12);
    let before = view.caret_rect(12);
    window.key(Key::PageDown);
    harness.settle();
    assert_eq!((view.selection().end, view.caret_rect(view.selection().end)), (12 + 18 * 5, before));
}

#[test]
fn a_key_repaints_its_line_and_a_scroll_its_strip() {
    let (harness, window, view) = show(prose(500, "\n"));
    window.type_text("a");
    harness.settle();
    window.type_text("b");
    harness.next_frame();
    assert!((1.0..=60.0 * LINE).contains(&damaged_area(&window)), "{:?}", window.damage());
    view.scroll_to(Point::new(0.0, 500.0), Animation::Immediate);
    harness.settle();
    window.let_display_scroll();
    let before = window.pixels_sent();
    view.scroll_to(view.scroll_offset() + Point::new(0.0, 20.0), Animation::Immediate);
    harness.next_frame();
    let sent = window.pixels_sent() - before;
    assert!((1..=400 * 40).contains(&sent), "{sent} pixels");
}

#[test]
fn highlights_move_with_their_text() {
    let (harness, window, view) = show("a   b");
    view.set_highlights([(1..4, Color::DESTRUCTIVE)]);
    view.replace_range(..0, "first\n");
    harness.settle();
    let is_lit = |byte| {
        window.screenshot().pixel(at(&view, byte).x as u32, at(&view, byte).y as u32) == pixel(Color::DESTRUCTIVE)
    };
    assert_eq!([2, 8, 11].map(is_lit), [false, true, false]);
}

#[test]
fn tab_is_typed_only_where_it_is_accepted() {
    let (harness, window, view) = show("");
    window.key(Key::Tab);
    harness.settle();
    view.set_accepts_tab(true);
    window.key(Key::Tab);
    harness.settle();
    assert_eq!(view.text(), "\t");
}

#[test]
fn a_cell_keeps_its_draft_when_rows_move_and_forgets_it_when_reused() {
    let (harness, list) = (Harness::new(), ListView::new(TextView::new));
    list.set_row_height(100.0);
    list.set_rows(100, |view, _| view.set_text("note"));
    let window = harness.show(&list, SIZE);
    window.click((200.0, 150.0));
    window.type_text("!");
    harness.settle();
    let edited = || {
        (0..101)
            .filter(|&row| list.with_cell(row, |view| view.text() != "note" || view.can_undo()) == Some(true))
            .collect::<Vec<_>>()
    };
    list.insert_rows(0..1).unwrap();
    harness.settle();
    assert_eq!(edited(), [2]);
    list.remove_rows(2..3).unwrap();
    harness.settle();
    assert_eq!(edited(), [0; 0]);
}

#[test]
fn unwrapped_text_of_either_direction_scrolls_sideways_to_its_caret() {
    for unit in ["one two ", "שלום לך "] {
        let (harness, window, view) = show(format!("{}\nshort", unit.repeat(5000)));
        view.set_wraps(false);
        for (key, byte) in [(Key::End, 5000 * unit.len()), (Key::Down, view.len()), (Key::Up, 5000 * unit.len())] {
            window.key(key);
            harness.settle();
            let is_short_line_at_left = key == Key::Down && !unit.is_ascii();
            let byte = if is_short_line_at_left { view.len() - 5 } else { byte };
            assert_eq!(view.selection(), byte..byte, "{unit} {key:?}");
            assert!((9.0..=391.0).contains(&view.caret_rect(byte).x), "{unit} {key:?}");
        }
        for _ in 0..250 {
            let (byte, way) = (view.byte_at(Point::new(200.0, 15.0)), if unit.is_ascii() { -90.0 } else { 90.0 });
            let before = view.caret_rect(byte).x;
            window.scroll(ScrollDelta::Pixels(Point::new(way, 0.0)), ScrollPhase::Moved);
            harness.next_frame();
            assert!((view.caret_rect(byte).x - before + way).abs() < 1.0, "{unit}");
        }
    }
}

#[test]
fn a_drag_of_the_scrollbar_reaches_the_end_and_leaves_the_selection() {
    let (harness, window, view) = show(prose(5000, "\n"));
    window.press((395.0, 10.0));
    for y in (20..400).step_by(20) {
        window.move_pointer((395.0, f64::from(y)));
        harness.next_frame();
    }
    window.release();
    harness.settle();
    assert_eq!((view.caret_rect(view.len()).bottom(), view.selection()), (292.0, 0..0));
}

#[test]
fn a_view_is_freed_with_its_window_even_in_the_middle_of_a_drag() {
    let (harness, window, view) = show(prose(100, "\n"));
    window.press(MIDDLE);
    window.move_pointer((200.0, 400.0));
    harness.advance(ms(100));
    window.close();
    drop((window, view));
    harness.advance(ms(100));
    assert_eq!(harness.leaked_views(), []);
}

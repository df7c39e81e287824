//! Selecting and activating rows.

use std::cell::Cell;
use std::rc::Rc;

use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Button, Color, EditAction, GridView, Key, Label, ListView, Modifiers, Selection, SelectionMode, Size, Sizing,
    Stack, View,
};

use crate::lists::frame_of;
use crate::support::*;

fn click_row(window: &TestWindow, row: u32, modifiers: Modifiers) {
    window.hold(modifiers);
    window.click((300.0, (f64::from(row) + 0.5) * ROW_HEIGHT));
}

#[test]
fn the_mouse_selects_extends_and_toggles() {
    let steps = [
        (2, Modifiers::NONE),
        (5, Modifiers::SHIFT),
        (3, Modifiers::COMMAND),
        (8, Modifiers::COMMAND),
        (7, Modifiers::SHIFT),
    ];
    let multiple: [&[usize]; 5] = [&[2], &[2, 3, 4, 5], &[2, 4, 5], &[2, 4, 5, 8], &[7, 8]];
    for (mode, expected) in [
        (SelectionMode::Multiple, multiple),
        (SelectionMode::Single, [&[2], &[5], &[3], &[8], &[7]]),
        (SelectionMode::None, [&[]; 5]),
    ] {
        let (harness, changes) = (Harness::new(), Log::new());
        let (list, window) = show_list(&harness, 100);
        let note = changes.writer();
        list.set_selection_mode(mode);
        list.on_selection_change(move |_| note(()));
        for ((row, modifiers), expected) in steps.into_iter().zip(expected) {
            click_row(&window, row, modifiers);
            harness.settle();
            let screen = window.screenshot();
            let lit: Vec<_> =
                (0..10).filter(|&row| screen.pixel(300, row as u32 * 30) == pixel(Color::SELECTION)).collect();
            assert_eq!((&list.selection().rows().collect::<Vec<_>>()[..], &lit[..]), (expected, expected), "{mode:?}");
            assert_eq!(changes.take().len(), usize::from(mode != SelectionMode::None));
        }
    }
}

#[test]
fn the_keys_move_the_selection_and_keep_it_in_sight() {
    let harness = Harness::new();
    let (list, window) = show_list(&harness, 100_000_000);
    list.set_selection_mode(SelectionMode::Multiple);
    for (key, modifiers, selected, first_visible) in [
        (Key::Down, Modifiers::NONE, 0..1, 0),
        (Key::Up, Modifiers::NONE, 0..1, 0),
        (Key::PageDown, Modifiers::NONE, 9..10, 0),
        (Key::Down, Modifiers::SHIFT, 9..11, 1),
        (Key::End, Modifiers::SHIFT, 9..100_000_000, 99_999_990),
        (Key::Up, Modifiers::NONE, 99_999_998..99_999_999, 99_999_990),
        (Key::Character('a'), Modifiers::COMMAND, 0..100_000_000, 99_999_990),
        (Key::Home, Modifiers::NONE, 0..1, 0),
    ] {
        window.key_with(key, modifiers);
        harness.settle();
        assert_eq!((list.selection(), list.visible_rows().start), (selected.into(), first_visible), "{key:?}");
    }
}

#[test]
fn arrows_move_through_a_grid_in_both_directions() {
    let (harness, grid) = (Harness::new(), GridView::new(View::new));
    grid.set_cell_size(100.0, 0.0, |_| 100.0);
    grid.set_rows(14, |_, _| {});
    grid.set_selection_mode(SelectionMode::Single);
    let window = harness.show(&grid, SIZE);
    window.click((250.0, 50.0));
    let keys = [Key::Right, Key::Right, Key::Left, Key::Down, Key::Down, Key::Down, Key::Down, Key::Up];
    let rows = keys.map(|key| {
        window.key(key);
        harness.settle();
        grid.selection().first().unwrap()
    });
    assert_eq!((rows, frame_of(&grid, 13).bottom()), ([3, 4, 3, 7, 11, 13, 13, 9], 300.0));
}

#[test]
fn a_double_click_or_enter_activates_and_a_drag_does_neither() {
    let (harness, log) = (Harness::new(), Log::new());
    let (list, window) = show_list(&harness, 100);
    list.set_selection_mode(SelectionMode::Single);
    list.on_activate(log.writer());
    for pause in [1000, 100, 1000] {
        click_row(&window, 4, Modifiers::NONE);
        harness.advance(ms(pause));
    }
    assert_eq!(log.take(), [4]);
    window.key(Key::Down);
    window.key(Key::Enter);
    list.set_pans_with_mouse(true);
    window.press(MIDDLE);
    window.move_pointer((200.0, 50.0));
    window.release();
    harness.settle();
    assert_eq!((log.take(), list.selection()), (vec![5], (5..6).into()));
}

#[test]
fn a_click_acts_on_the_row_that_was_pressed_although_rows_arrived_meanwhile() {
    let (harness, log) = (Harness::new(), Log::new());
    let (list, window) = show_list(&harness, 100);
    list.on_activate(log.writer());
    window.press((50.0, 45.0));
    harness.next_frame();
    list.insert_rows(0..10).unwrap();
    window.release();
    harness.settle();
    assert_eq!(log.take(), [11]);
}

#[test]
fn a_click_survives_a_reload_unless_another_row_has_come_under_it() {
    for (keyed, keys_shift, expected) in [(false, 0, &[1][..]), (true, 0, &[1]), (true, 50, &[])] {
        let (harness, log, shift) = (Harness::new(), Log::new(), Rc::new(Cell::new(0)));
        let (list, window) = show_list(&harness, 100);
        list.on_activate(log.writer());
        if keyed {
            let shift = shift.clone();
            list.set_row_keys(move |row| if row == 1 { 1000 + shift.get() } else { row });
        }
        harness.settle();
        window.press((50.0, 45.0));
        harness.next_frame();
        shift.set(keys_shift);
        list.reload_all(100);
        harness.next_frame();
        window.release();
        harness.settle();
        assert_eq!(log.take(), expected);
    }
}

#[test]
fn select_all_asks_a_long_keyed_list_for_no_keys() {
    let (harness, asked) = (Harness::new(), Rc::new(Cell::new(0)));
    let (list, window) = show_list(&harness, 100_000_000);
    let counter = asked.clone();
    list.set_selection_mode(SelectionMode::Multiple);
    list.set_row_keys(move |row| {
        counter.update(|asked| asked + 1);
        assert!(counter.get() < 1000, "keys are asked for by the row");
        row
    });
    window.key_with(Key::Character('a'), Modifiers::COMMAND);
    harness.settle();
    assert_eq!(list.selection(), (0..100_000_000).into());
    window.key(Key::Home);
    window.key_with(Key::End, Modifiers::SHIFT);
    window.key_with(Key::Up, Modifiers::SHIFT);
    harness.settle();
    assert_eq!(list.selection(), (0..99_999_999).into());
}

#[test]
fn a_selection_too_large_for_keys_never_comes_to_hold_other_rows() {
    const ROWS: usize = 100_001;
    let (harness, changes, step) = (Harness::new(), Log::new(), Rc::new(Cell::new(1)));
    let (list, _window) = show_list(&harness, ROWS);
    let (note, every) = (changes.writer(), step.clone());
    list.on_selection_change(move |_| note(()));
    list.set_row_keys(move |row| row * every.get());
    let reload = |every: usize, count: usize| {
        step.set(every);
        list.reload_all(count);
        harness.settle();
        (list.selection(), changes.take().len())
    };
    list.set_selection(0..ROWS).unwrap();
    assert_eq!(reload(1, ROWS), ((0..ROWS).into(), 0));
    assert_eq!(reload(2, ROWS), ((0..ROWS / 2 + 1).into(), 1), "the other half are new rows");

    for (selected, count) in [(0..2_000_000, 2_000_000), (0..2_000_000, 10), (5..1_500_000, 10)] {
        list.set_rows(2_000_000, |_, _| {});
        list.set_selection(selected).unwrap();
        assert_eq!(reload(3, count), (Selection::default(), 1));
    }
}

#[test]
fn a_list_shows_a_ring_while_the_keys_work_it() {
    let (harness, list) = (Harness::new(), ListView::new(Label::default));
    list.set_row_height(ROW_HEIGHT);
    list.set_rows(100, |label, row| label.set_text(row.to_string()));
    let page = Stack::column().padding(20.0).with_sized(&list, Sizing::Grow(1.0)).with(Button::new("Next"));
    let window = harness.show(page, SIZE);
    let has_ring = || {
        harness.settle();
        assert_equals_full_repaint(&window, "the ring");
        let (screen, frame) = (window.screenshot(), list.frame_in_window());
        let corners = [(frame.x, frame.y), (frame.right() - 1.0, frame.bottom() - 1.0)];
        corners.map(|(x, y)| screen.pixel(x as u32, y as u32)) == [pixel(Color::ACCENT); 2]
    };
    assert!(!has_ring());
    window.key(Key::Tab);
    assert!(has_ring());
    window.key(Key::PageDown);
    window.resize(Size::new(300.0, 350.0), 1.0);
    assert!(has_ring());
    window.key(Key::Tab);
    assert!(!has_ring());
    window.key(Key::Tab);
    assert!(has_ring());
    window.click((100.0, 100.0));
    assert!(!has_ring() && list.has_focus());
}

#[test]
fn the_edit_menu_selects_all_rows_only_where_many_can_be_selected() {
    let (harness, heard) = (Harness::new(), Log::new());
    let (list, window) = show_list(&harness, 50);
    list.on_selection_change(heard.writer());
    for (mode, can) in [(SelectionMode::Single, false), (SelectionMode::Multiple, true)] {
        list.set_selection_mode(mode);
        list.focus();
        harness.settle();
        assert_eq!(window.can_perform_edit(EditAction::SelectAll), can);
        assert!(!window.can_perform_edit(EditAction::Copy));
        window.perform_edit(EditAction::SelectAll);
        harness.settle();
        assert_eq!(heard.take(), Vec::from_iter(can.then(|| Selection::from(0..50))));
    }
}

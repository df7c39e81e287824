//! Cells belong to items: what the user does in one reaches the item that it shows.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::rc::Rc;

use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Alert, Animation, Behavior, Button, Checkbox, DisplayLink, Event, FocusPolicy, ImeEvent, Key, Label, ListView,
    Modifiers, Point, Rect, Refill, Response, RowAlignment, SelectionMode, TextField, Tween, View, bind,
};

use crate::notes::{Notes, Row, Saves, Shape};
use crate::support::*;

impl Notes {
    fn middle_of(&self, id: u32, part: fn(&Row) -> &View) -> Point {
        self.rows.with_cell(self.row_of(id).unwrap(), |cell| part(cell).frame_in_window().center()).unwrap()
    }

    fn button_of(&self, id: u32) -> Point {
        self.middle_of(id, |cell| &cell.delete)
    }

    fn type_into(&self, harness: &Harness, id: u32, text: &str) {
        self.window.click(self.middle_of(id, |cell| &cell.field));
        self.window.key(Key::End);
        self.window.type_text(text);
        harness.settle();
    }

    fn go_to(&self, harness: &Harness, row: usize) {
        self.rows.scroll_to_row(row, RowAlignment::Top, Animation::Immediate).unwrap();
        harness.settle();
    }

    fn altered(&self) -> Vec<String> {
        self.items.borrow().iter().filter(|(id, text)| *text != format!("n{id}")).map(|item| item.1.clone()).collect()
    }
}

fn each_kind(saves: Saves, count: usize, test: impl Fn(&Harness, &Rc<Notes>, bool)) {
    for (shape, keyed) in [(Shape::List, false), (Shape::List, true), (Shape::Grid, false), (Shape::Grid, true)] {
        println!("{shape:?}, keyed: {keyed}");
        let harness = Harness::new();
        test(&harness, &Notes::new(&harness, shape, keyed, saves, count), keyed);
    }
}

fn undo(window: &TestWindow) {
    window.key_with(Key::Character('z'), Modifiers::COMMAND);
}

fn compose(window: &TestWindow, text: &str) {
    window.ime(ImeEvent::Compose { text: text.into(), cursor: None });
}

#[test]
fn a_handler_that_captured_its_row_deletes_the_item_that_was_clicked() {
    each_kind(Saves::OnChange, 6, |harness, notes, _| {
        for id in [0, 1] {
            notes.window.click(notes.button_of(id));
            harness.settle();
        }
        // No frame comes between these, and the second is on a cell whose item has gone.
        [2, 2, 4, 3].map(|id| notes.button_of(id)).into_iter().for_each(|at| notes.window.click(at));
        harness.settle();
        assert_eq!(notes.deleted.take(), [0, 1, 2, 4, 3]);
    });
}

#[test]
fn a_refill_keeps_unsaved_text_with_its_caret_composition_and_undo() {
    each_kind(Saves::OnSubmit, 4, |harness, notes, keyed| {
        notes.type_into(harness, 2, "AD");
        notes.window.key(Key::Left);
        notes.window.type_text("B");
        compose(&notes.window, "c");
        harness.settle();
        notes.insert(0);
        harness.settle();
        notes.reload(|items| items.insert(if keyed { 0 } else { 5 }, notes.new_item()));
        notes.rows.reload_rows(0..6).unwrap();
        notes.window.ime(ImeEvent::Commit("C".into()));
        notes.window.key(Key::Enter);
        harness.settle();
        assert_eq!(notes.altered(), ["n2ABCD"]);

        notes.insert(0);
        harness.settle();
        undo(&notes.window);
        notes.window.key(Key::Enter);
        harness.settle();
        assert_eq!((notes.saved(2).unwrap(), notes.altered().len()), ("n2AD".into(), 1));
    });
}

#[test]
fn a_reload_shows_new_or_refused_text_also_in_the_focused_field() {
    for (saves, text) in [(Saves::OnSubmit, "new"), (Saves::OnChange, "n1")] {
        each_kind(saves, 4, |harness, notes, _| {
            notes.type_into(harness, 1, "AB");
            notes.reload(|items| items[1].1 = text.into());
            harness.settle();
            assert_eq!(notes.rows.with_cell(1, |cell| cell.field.text()).unwrap(), text);
        });
    }
}

#[test]
fn typing_and_a_press_follow_their_key_through_a_reload() {
    for (shape, count, waits) in [(Shape::List, 4, true), (Shape::List, 100, false), (Shape::Grid, 100, true)] {
        let harness = Harness::new();
        let notes = Notes::new(&harness, shape, true, Saves::OnChange, count);
        let reload = || {
            notes.reload(|items| items.insert(0, notes.new_item()));
            if waits {
                harness.settle();
            }
        };
        notes.type_into(&harness, 1, "AB");
        reload();
        notes.window.type_text("CD");
        harness.settle();
        assert_eq!(notes.altered(), ["n1ABCD"]);

        notes.window.press(notes.button_of(2));
        harness.settle();
        reload();
        notes.window.release();
        harness.settle();
        assert_eq!(notes.deleted.take(), [2]);
    }
}

#[test]
fn reloaded_rows_that_have_swapped_take_their_cells_and_the_selection_along() {
    let harness = Harness::new();
    let notes = Notes::new(&harness, Shape::List, true, Saves::OnChange, 6);
    notes.rows.set_selection(1..2).unwrap();
    notes.type_into(&harness, 1, "A");
    notes.items.borrow_mut().swap(1, 3);
    notes.rows.reload_rows(1..2).and(notes.rows.reload_rows(3..4)).unwrap();
    notes.insert(2);
    notes.window.type_text("B");
    harness.settle();
    assert_eq!((notes.altered(), notes.rows.selection().first()), (vec!["n1AB".into()], Some(4)));
}

#[test]
fn nothing_of_a_former_item_survives_reuse() {
    each_kind(Saves::OnChange, 400, |harness, notes, _| {
        notes.reload(|items| items.iter_mut().for_each(|item| item.1.clear()));
        notes.type_into(harness, 0, "secret");
        (0..6).for_each(|_| notes.window.key(Key::Backspace));
        let field = notes.rows.with_cell(0, |cell| cell.field.clone()).unwrap();
        harness.settle();
        notes.rows.focus();
        let reused = (100..300).step_by(7).any(|row| {
            notes.go_to(harness, row);
            (row..row + 10).any(|row| notes.rows.with_cell(row, |cell| *cell.field == *field) == Some(true))
        });
        field.focus();
        undo(&notes.window);
        harness.settle();
        assert!(reused && field.has_focus() && notes.items.borrow().iter().all(|item| item.1.is_empty()));
    });
}

#[test]
fn a_cell_in_use_is_never_recycled_and_typing_brings_it_back() {
    each_kind(Saves::OnChange, 1000, |harness, notes, _| {
        notes.type_into(harness, 0, "a");
        for notches in [5.0, 50.0, -55.0, 80.0] {
            notes.window.wheel(notches);
            harness.settle();
        }
        notes.window.type_text("b");
        harness.settle();
        assert_eq!((notes.altered(), notes.rows.visible_rows().start), (vec!["n0ab".into()], 0));

        // A dialog has the focus for a while.
        let alert = Alert::new("Wait").show(&notes.window);
        notes.go_to(harness, 500);
        notes.insert(0);
        drop(alert);
        notes.window.type_text("c");
        harness.settle();
        assert_eq!(notes.altered(), ["n0abc"]);

        notes.window.press(notes.button_of(1));
        harness.settle();
        notes.rows.focus();
        notes.go_to(harness, 500);
        notes.go_to(harness, 1);
        notes.window.release();
        harness.settle();
        assert_eq!(notes.deleted.take(), [1]);
    });
}

#[test]
fn a_press_that_the_user_scrolls_away_is_no_click() {
    each_kind(Saves::OnChange, 100, |harness, notes, _| {
        notes.window.press(notes.button_of(1));
        notes.window.wheel(2.0);
        harness.settle();
        notes.window.release();
        harness.settle();
        assert!(notes.deleted.take().is_empty());
    });
}

#[test]
fn what_was_begun_on_an_item_that_has_gone_reaches_no_other() {
    each_kind(Saves::OnChange, 6, |harness, notes, _| {
        notes.type_into(harness, 1, "");
        compose(&notes.window, "ka");
        harness.settle();
        notes.remove(1);
        notes.window.type_text("x");
        harness.settle();
        assert!(notes.rows.has_focus());

        notes.window.press(notes.button_of(2));
        harness.settle();
        notes.remove(1);
        notes.window.release();
        harness.settle();

        notes.type_into(harness, 3, "");
        let alert = Alert::new("Wait").show(&notes.window);
        notes.remove(1);
        notes.insert(1);
        harness.settle();
        drop(alert);
        notes.window.type_text("y");
        harness.settle();
        assert_eq!((notes.altered(), notes.deleted.take()), (vec![], vec![]));
    });
}

#[test]
fn the_focus_can_be_moved_in_the_middle_of_an_edit() {
    each_kind(Saves::OnChange, 4, |harness, notes, _| {
        notes.type_into(harness, 1, "");
        compose(&notes.window, "ka");
        harness.settle();
        let mut items = notes.items.borrow_mut();
        items.insert(0, notes.new_item());
        notes.rows.insert_rows(0..1).unwrap();
        notes.rows.focus();
        drop(items);
        harness.settle();
        assert_eq!((notes.saved(1).unwrap(), notes.altered().len()), ("n1ka".into(), 1));
    });
}

#[test]
fn an_items_animations_and_switches_end_with_it_and_the_cells_own_go_on() {
    let (harness, ticks) = (Harness::new(), Log::new());
    let tick = ticks.writer();
    let list = ListView::new(move || {
        let (cell, tick) = (Checkbox::new(""), tick.clone());
        DisplayLink::start(&cell, move |_| {
            tick("own");
            ControlFlow::Continue(())
        })
        .detach();
        cell
    });
    list.set_rows(1, |_, _| {});
    let window = harness.show(&list, SIZE);
    let (cell, tick) = (list.with_cell(0, Checkbox::clone).unwrap(), ticks.writer());
    Tween::new(0.0, 1.0, ms(5000)).start(&cell, View::set_opacity).detach();
    DisplayLink::start(&cell, move |_| {
        tick("item's");
        ControlFlow::Continue(())
    })
    .detach();
    window.click((10.0, 10.0));
    harness.advance(ms(100));
    assert!(cell.is_checked() && cell.opacity() < 0.5);

    list.set_rows(1, |_, _| {});
    harness.next_frame();
    ticks.take();
    harness.next_frame();
    assert_eq!(list.with_cell(0, |now| **now == *cell), Some(true));
    assert_eq!((cell.is_checked(), cell.opacity(), ticks.take()), (false, 1.0, vec!["own"]));
}

#[test]
fn a_header_hears_of_no_section_that_has_gone() {
    let (harness, log) = (Harness::new(), Log::new());
    let (list, window) = show_list(&harness, 4);
    let note = log.writer();
    list.set_section_headers(
        20.0,
        || Button::new(""),
        move |header, section| {
            let note = note.clone();
            header.on_click(move || note(section));
        },
    );
    list.set_section_sizes(&[2, 2]);
    harness.settle();
    list.set_section_sizes(&[4]);
    window.click((50.0, 90.0));
    window.click((50.0, 10.0));
    harness.settle();
    assert_eq!(log.take(), [0]);
}

#[test]
fn a_view_of_the_users_own_hears_that_its_item_has_left_before_it_loses_the_focus() {
    struct Editor(Box<dyn Fn(&'static str)>);
    impl Behavior for Editor {
        fn handle_event(&self, _: &View, event: &Event) -> Response {
            match event {
                Event::KeyDown(_) => self.0("key"),
                Event::FocusLost => self.0("focus lost"),
                _ => {}
            }
            Response::Handled
        }

        fn prepare_for_reuse(&self, _: &View) {
            self.0("reuse");
        }

        fn focus_policy(&self) -> FocusPolicy {
            FocusPolicy::OnRequest
        }
    }
    let (harness, log, refills) = (Harness::new(), Log::new(), Log::new());
    let (note, note_refill) = (log.writer(), refills.writer());
    let list = ListView::new(move || View::with_behavior(Rc::new(Editor(Box::new(note.clone())))));
    list.set_row_height(ROW_HEIGHT);
    list.set_rows(1, move |cell, row| note_refill((row, cell.refill())));
    let window = harness.show(&list, SIZE);
    window.click((50.0, 15.0));
    list.insert_rows(0..1).unwrap();
    harness.settle();
    list.reload_rows(1..2).unwrap();
    harness.settle();
    assert_eq!(refills.take(), [(0, None), (1, Some(Refill::Moved)), (0, None), (1, Some(Refill::Reloaded))]);
    list.remove_rows(1..2).unwrap();
    window.type_text("x");
    harness.settle();
    assert_eq!(log.take(), ["reuse", "focus lost"]);
}

#[test]
fn typing_shows_the_field_in_a_cell_that_is_higher_than_the_list() {
    let harness = Harness::new();
    let list = ListView::new(|| {
        let cell = View::new();
        cell.place(TextField::new(), |_| Rect::new(0.0, 500.0, 100.0, ROW_HEIGHT));
        cell
    });
    list.set_row_height(1000.0);
    list.set_rows(3, |_, _| {});
    let window = harness.show(&list, SIZE);
    let field = list.with_cell(0, |cell| cell.subviews()[0].clone()).unwrap();
    field.focus();
    for (offset, top) in [(0.0, SIZE.height - ROW_HEIGHT), (2500.0, 0.0), (400.0, 100.0)] {
        list.scroll_to(Point::new(0.0, offset), Animation::Immediate);
        harness.settle();
        window.type_text("a");
        harness.settle();
        assert_eq!(field.frame_in_window().y, top, "from {offset}");
    }
}

#[test]
fn typing_brings_a_header_back() {
    let harness = Harness::new();
    let (list, window) = show_list(&harness, 300);
    list.set_section_headers(ROW_HEIGHT, TextField::new, |_, _| {});
    list.set_section_sizes(&[5, 295]);
    harness.settle();
    window.click((50.0, 10.0));
    list.scroll_to_row(200, RowAlignment::Top, Animation::Immediate).unwrap();
    harness.settle();
    window.type_text("a");
    harness.settle();
    assert_eq!(list.visible_rows().start, 0);
}

#[test]
fn no_cell_that_can_be_reached_goes_on_showing_former_content() {
    for replaces in [true, false] {
        let (harness, prefix) = (Harness::new(), Rc::new(Cell::new("old")));
        let (list, window) = show_list(&harness, 0);
        let fill = bind!(&prefix, |prefix, label: &Label, _| label.set_text(prefix.get()));
        list.set_rows(1000, fill.clone());
        harness.settle();
        // Speed fills cells further ahead than rest does.
        window.wheel(3.0);
        harness.settle();
        prefix.set("new");
        if replaces {
            list.set_rows(1000, fill)
        } else {
            list.reload_all(1000)
        }
        harness.settle();
        assert_eq!(window.find_all("old").len(), 0, "replaces: {replaces}");
        assert!(list.subviews().iter().filter(|cell| !cell.is_hidden()).flat_map(View::subviews).count() > 10);
    }
}

#[test]
fn enter_in_one_rows_field_does_not_open_another_row() {
    each_kind(Saves::OnChange, 6, |harness, notes, _| {
        let opened = Log::new();
        notes.rows.set_selection_mode(SelectionMode::Single);
        notes.rows.set_selection(2..3).unwrap();
        notes.rows.on_activate(opened.writer());
        for (id, rows) in [(4, vec![]), (2, vec![2])] {
            notes.type_into(harness, id, "a");
            notes.window.key(Key::Enter);
            harness.settle();
            assert_eq!(opened.take(), rows);
        }
    });
}

//! Lists, outlines and scroll views inside the cells of another list.

use std::cell::Cell;
use std::rc::Rc;

use rondo_ui::testing::Harness;
use rondo_ui::{
    Animation, AnyCollectionView, Key, Label, ListView, OutlineView, RowAlignment, ScrollAxes, ScrollView,
    SelectionMode, Size, TextField, View, bind,
};

use crate::support::*;

#[test]
fn a_list_inside_a_cell_keeps_its_state_while_its_row_moves() {
    let (harness, opened) = (Harness::new(), Log::new());
    let (outer, note) = (ListView::new(|| ListView::new(Label::default)), opened.writer());
    outer.set_row_height(100.0);
    outer.set_rows(2, move |inner, row| {
        let note = note.clone();
        inner.set_row_height(20.0);
        inner.set_selection_mode(SelectionMode::Single);
        inner.set_rows(50, |_, _| {});
        inner.on_selection_change(move |rows| note((row, rows.first())));
    });
    let window = harness.show(&outer, SIZE);
    window.click((50.0, 110.0));
    window.key(Key::End);
    harness.settle();
    opened.take();
    outer.remove_rows(0..1).unwrap();
    window.key(Key::Up);
    harness.settle();
    assert_eq!((opened.take(), outer.with_cell(0, |inner| inner.visible_rows())), (vec![(0, Some(48))], Some(45..50)));
}

#[test]
fn scrolling_views_inside_cells_call_no_handler_with_a_stale_row() {
    let edits: [fn(&ListView<ListView<Label>>); 3] = [
        |outer| outer.remove_rows(0..20).unwrap(),
        |outer| outer.reload_all(20),
        |outer| outer.set_rows(20, |_, _| {}),
    ];
    for (case, edit) in edits.into_iter().enumerate() {
        let (harness, stale, era) = (Harness::new(), Log::new(), Rc::new(Cell::new(0)));
        let (outer, note, now) = (ListView::new(|| ListView::new(Label::default)), stale.writer(), era.clone());
        outer.set_row_height(100.0);
        outer.set_rows(40, move |inner, row| {
            let (note, now, then) = (note.clone(), now.clone(), now.get());
            inner.set_rows(3, |_, _| {});
            inner.set_row_heights(move |_| {
                if now.get() != then {
                    note(row);
                }
                20.0
            });
        });
        let window = harness.show(&outer, SIZE);
        outer.scroll_to_row(22, RowAlignment::Top, Animation::Immediate).unwrap();
        harness.settle();
        // The last fill leaves the inner lists as they are, and they must still be laid out for their new items.
        if case < 2 {
            era.set(1);
        }
        edit(&outer);
        window.resize(Size::new(300.0, 300.0), 1.0);
        harness.settle();
        assert_eq!(stale.take(), [0; 0], "case {case}");
        let shown = outer.visible_rows().map(|row| outer.with_cell(row, |inner| inner.visible_rows()).unwrap());
        assert_eq!(shown.collect::<Vec<_>>(), [0..3, 0..3, 0..3], "case {case}");
    }
}

#[test]
fn a_gesture_in_a_cell_is_not_reported_for_an_item_that_has_gone() {
    let (harness, log) = (Harness::new(), Log::new());
    let (list, note) = (ListView::new(|| ScrollView::new(View::new(), ScrollAxes::Vertical)), log.writer());
    list.set_row_height(100.0);
    list.set_rows(2, move |cell, row| {
        let note = note.clone();
        cell.set_content_size(Size::new(100.0, 1000.0));
        cell.on_scroll_end(move || note(row));
    });
    let window = harness.show(&list, SIZE);
    for (edit, ends) in
        [(AnyCollectionView::insert_rows as fn(_, _) -> _, vec![2]), (AnyCollectionView::remove_rows, vec![])]
    {
        window.move_pointer((50.0, 150.0));
        window.wheel(1.0);
        harness.next_frame();
        edit(&list, 1..2).unwrap();
        harness.settle();
        assert_eq!(log.take(), ends);
    }
    assert_eq!(mode(&harness), rondo_loop::Mode::DEFAULT);
}

#[test]
fn unsaved_text_in_a_list_inside_a_cell_stays_while_its_row_moves() {
    let harness = Harness::new();
    let outer = ListView::new(|| ListView::new(TextField::new));
    outer.set_row_height(100.0);
    outer.set_rows(1, |inner, _| inner.set_rows(2, |field, _| field.set_text("")));
    let window = harness.show(&outer, SIZE);
    window.click((50.0, 10.0));
    window.type_text("draft");
    harness.settle();
    outer.focus();
    outer.insert_rows(0..1).unwrap();
    harness.settle();
    assert_eq!(outer.with_cell(1, |inner| inner.with_cell(0, TextField::text)).flatten().unwrap(), "draft");
}

#[test]
fn a_list_inside_a_reloaded_cell_shows_new_data_and_keeps_its_place_and_selection() {
    let (harness, edition) = (Harness::new(), Rc::new(Cell::new(1)));
    let (outer, current) = (ListView::new(|| ListView::new(Label::default)), edition.clone());
    outer.set_row_height(100.0);
    let fill = move |inner: &ListView<Label>, _| {
        let edition = current.get();
        inner.set_row_height(20.0);
        inner.set_selection_mode(SelectionMode::Single);
        inner.set_rows(49 + edition, move |label, row| label.set_text(format!("{edition}.{row}")));
    };
    outer.set_rows(2, fill.clone());
    let window = harness.show(&outer, SIZE);
    window.click((50.0, 110.0));
    window.key(Key::End);
    harness.settle();
    let state = || {
        harness.settle();
        let text = |inner: &ListView<Label>| inner.with_cell(49, |label| label.text().as_str().to_owned());
        outer.with_cell(1, |inner| (inner.visible_rows(), inner.selection().first(), text(inner))).unwrap()
    };
    edition.set(2);
    outer.reload_rows(1..2).unwrap();
    assert_eq!(state(), (45..50, Some(49), Some("2.49".into())));
    edition.set(3);
    outer.reload_all(2);
    assert_eq!(state(), (45..50, Some(49), Some("3.49".into())));
    outer.set_rows(2, fill);
    assert_eq!(state(), (0..5, None, None), "other items start afresh");
}

#[test]
fn an_outline_inside_a_reloaded_cell_shows_new_children_and_stays_expanded() {
    let (harness, children) = (Harness::new(), Rc::new(Cell::new(2)));
    let (outer, current) = (ListView::new(|| OutlineView::<u32, _>::new(Label::default)), children.clone());
    outer.set_row_height(200.0);
    outer.set_rows(1, move |inner, _| {
        let count = current.get();
        inner.set_nodes(
            move |parent| Vec::from_iter(parent.map_or(0..1, |_| 1..1 + count)),
            |node| node == 0,
            |_, _| {},
        );
    });
    let _window = harness.show(&outer, SIZE);
    outer.with_cell(0, |inner| inner.select_path([0, 2]));
    children.set(3);
    outer.reload_all(1);
    harness.settle();
    assert_eq!(outer.with_cell(0, |inner| (inner.rows().row_count(), inner.selected_nodes())), Some((4, vec![2])));
}

#[test]
fn an_inner_list_whose_end_handler_reloads_its_cell_is_asked_once() {
    let (harness, asked) = (Harness::new(), Log::new());
    let (outer, note) = (ListView::new(|| ListView::new(Label::default)), asked.writer());
    let fill = bind!(&outer, |outer, inner: &ListView<Label>, row: usize| {
        let note = note.clone();
        inner.set_rows(3, |_, _| {});
        inner.on_near_end(bind!(outer, |outer| {
            note(row);
            outer.reload_rows(row..row + 1).unwrap();
        }));
    });
    outer.set_row_height(100.0);
    outer.set_rows(1, fill);
    let _window = harness.show(&outer, SIZE);
    harness.settle();
    assert_eq!(asked.take(), [0]);
}

//! Dragging the rows of lists and grids, and dropping on them.

use std::cell::RefCell;
use std::rc::Rc;

use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Alert, Animation, Axis, CollectionView, Color, Column, Cursor, Drag, DragOperation, DragOutcome, GridView,
    JustifiedLayout, Key, Label, ListView, Modifiers, Point, Rect, Selection, SelectionMode, Size, TableView, View,
    bind,
};

use crate::drag_and_drop::COPY_KEY;
use crate::support::{Log, assert_equals_full_repaint, ms, pixel};

type Items = Rc<RefCell<Vec<usize>>>;
const BIN: Point = Point::new(450.0, 150.0);

struct Scene {
    harness: Harness,
    window: TestWindow,
    list: CollectionView<Label>,
    items: Items,
    log: Log<String>,
}

fn column() -> CollectionView<Label> {
    let list = ListView::new(Label::default);
    list.set_row_height(30.0);
    (*list).clone()
}

/// A list of 400 by 300, with a bin for rows at its right.
fn scene(list: CollectionView<Label>, count: usize) -> Scene {
    let (harness, page, bin, log) = (Harness::new(), View::new(), View::new(), Log::new());
    let items = Items::new(RefCell::new((0..count).collect()));
    list.set_rows(count, bind!(&items, |items, label, row| label.set_text(items.borrow()[row].to_string())));
    list.set_selection_mode(SelectionMode::Multiple);
    list.on_drag_rows(|rows| Some(Drag::new(rows)));
    let (ended, binned) = (log.writer(), log.writer());
    list.on_drag_rows_end(move |rows, outcome| ended(format!("{outcome:?} {:?}", rows.ranges())));
    bin.on_drop(move |rows: &Selection, _| binned(format!("bin {:?}", rows.ranges())));
    page.place(&list, |bounds| bounds.split_left(400.0).0);
    page.place(&bin, |bounds| bounds.split_left(400.0).1);
    let window = harness.show(&page, Size::new(500.0, 300.0));
    harness.settle();
    Scene { harness, window, list, items, log }
}

fn reorderable(list: CollectionView<Label>, count: usize) -> Scene {
    let scene = scene(list, count);
    scene.list.on_reorder(bind!(&scene.items, |items, reorder| reorder.apply(&mut items.borrow_mut())));
    scene
}

fn middle(row: usize) -> Point {
    Point::new(100.0, 15.0 + 30.0 * row as f64)
}

impl Scene {
    fn select(&self, rows: impl IntoIterator<Item = usize>) {
        self.list.set_selection(Selection::from_iter(rows)).unwrap();
        self.harness.settle();
    }

    /// The first items, once the cells are known to agree.
    #[track_caller]
    fn order(&self, count: usize) -> Vec<usize> {
        self.harness.settle();
        for row in self.list.visible_rows() {
            let shown = self.list.with_cell(row, |label| label.text().as_str().to_string());
            assert_eq!(shown, Some(self.items.borrow()[row].to_string()));
        }
        assert_equals_full_repaint(&self.window, "in the new order");
        self.items.borrow()[..count].to_vec()
    }

    fn is_marked(&self, x: f64, y: f64) -> bool {
        self.window.screenshot().pixel(x as u32, y as u32) == pixel(Color::ACCENT)
    }
}

#[test]
fn a_scattered_selection_is_gathered_at_the_line_and_stays_selected() {
    let it = reorderable(column(), 10);
    it.select([1, 3, 8]);
    it.harness.begin_drag(&it.window, middle(3), (100.0, 176.0));
    assert!(it.is_marked(50.0, 179.0) && it.is_marked(50.0, 180.0) && !it.is_marked(50.0, 182.0));
    assert_equals_full_repaint(&it.window, "with the line");
    it.window.release();
    assert_eq!(it.order(10), [0, 2, 4, 5, 1, 3, 8, 6, 7, 9]);
    assert_eq!((it.list.selection(), it.log.take()), ((4..7).into(), vec!["Reordered [4..7]".to_string()]));
    assert!(it.harness.leaked_views().is_empty());
}

#[test]
fn room_past_the_last_row_means_the_end_and_a_drop_in_place_is_no_news() {
    let it = scene(column(), 4);
    let write = it.log.writer();
    it.list.on_reorder(move |reorder| write(format!("{:?}", reorder.moves())));
    it.harness.drag_and_drop(&it.window, middle(1), (160.0, 50.0));
    it.harness.drag_and_drop(&it.window, middle(1), (100.0, 250.0));
    assert_eq!(it.log.take(), ["Reordered [1..2]", "[(1..2, 3)]", "Reordered [3..4]"]);
}

#[test]
fn a_grid_has_upright_lines_and_keys_for_all_four_ways() {
    let grid = GridView::new(Label::default);
    grid.set_cell_size(80.0, 10.0, |_| 60.0);
    let it = reorderable((*grid).clone(), 10);
    let rect = |row| -> Rect { it.list.rect_for_row(row).unwrap() };
    it.harness.begin_drag(&it.window, rect(0).center(), (rect(6).x + 8.0, rect(6).bottom() + 3.0));
    assert!(it.is_marked(rect(6).x - 5.0, rect(6).y + 15.0));
    it.window.release();
    assert_eq!(it.order(10), [1, 2, 3, 4, 5, 0, 6, 7, 8, 9]);
    it.harness.drag_and_drop(&it.window, rect(0).center(), (380.0, rect(9).y + 5.0));
    assert_eq!(it.order(10), [2, 3, 4, 5, 0, 6, 7, 8, 9, 1]);
    it.select([9]);
    for (key, index) in [(Key::Up, 5), (Key::Left, 4), (Key::Down, 8), (Key::Right, 9), (Key::Right, 9)] {
        it.window.key_with(key, Modifiers::ALT);
        assert_eq!((it.order(10)[index], it.list.selection()), (1, (index..index + 1).into()), "{key:?}");
    }
}

#[test]
fn keys_move_the_selection_and_keep_it_in_sight_unless_it_cannot_be_dragged() {
    let it = reorderable(column(), 100);
    it.select([1, 3]);
    it.window.key_with(Key::Up, Modifiers::ALT);
    assert_eq!(it.order(5), [1, 3, 0, 2, 4]);
    (0..30).for_each(|_| it.window.key_with(Key::Down, Modifiers::ALT));
    assert_eq!((&it.order(32)[30..], it.list.visible_rows().end), (&[1, 3][..], 32));
    it.list.on_drag_rows(|_| None);
    it.window.key_with(Key::Down, Modifiers::ALT);
    assert_eq!(it.order(31)[30], 1);
}

#[test]
fn rows_join_the_section_in_which_the_line_showed() {
    let it = scene(column(), 6);
    it.list.set_section_headers(20.0, Label::default, |_, _| ());
    it.list.set_section_sizes(&[3, 3]);
    let write = it.log.writer();
    it.list.on_drag_rows_end(|_, _| ());
    it.list.on_reorder(move |reorder| write(format!("to {} in {}", reorder.to, reorder.section)));
    it.harness.settle();
    let top = |row| it.list.rect_for_row(row).unwrap().y;
    it.harness.drag_and_drop(&it.window, (100.0, top(5) + 15.0), (100.0, top(2) + 25.0));
    assert_eq!((top(3), top(4)), (110.0, 160.0));
    it.harness.drag_and_drop(&it.window, (100.0, top(3) + 15.0), (100.0, top(4) + 5.0));
    assert_eq!((top(3), top(4)), (130.0, 160.0));
    assert_eq!(it.log.take(), ["to 3 in 0", "to 3 in 1"]);
}

#[test]
fn the_middle_of_a_row_means_the_row_unless_it_refuses_or_is_dragged() {
    let it = scene(column(), 10);
    let (onto, between, rest) = (it.log.writer(), it.log.writer(), it.log.writer());
    it.list.on_drag_rows_end(|_, _| ());
    it.list.on_drop_on_row(move |_: &Selection, at| onto(format!("on {}", at.row))).only_if(|_, at| at.row != 6);
    it.list.on_drop_between_rows(move |_: &Selection, at| between(format!("at {} {:?}", at.row, at.nearest_row)));
    it.list.on_drag_rest_on_row(move |_, row| rest(format!("rest {row}")));
    for y in [122.0, 135.0, 148.0, 196.0, 44.0] {
        it.harness.drag_and_drop(&it.window, middle(1), (150.0, y));
    }
    assert_eq!(it.log.take(), ["at 4 Some(4)", "on 4", "at 5 Some(4)", "at 7 Some(6)", "at 1 Some(1)"]);

    it.harness.begin_drag(&it.window, middle(1), middle(4));
    assert!(it.is_marked(50.0, 120.0) && it.is_marked(50.0, 149.0));
    it.harness.advance(ms(800));
    // The release is on its way when rows come above the viewport's first.
    it.window.release();
    it.items.borrow_mut().splice(0..0, [10, 11, 12]);
    it.list.insert_rows(0..3).unwrap();
    it.harness.settle();
    assert_eq!(it.log.take(), ["rest 4", "on 7"]);
}

#[test]
fn dragged_rows_follow_their_items_through_edits_and_reloads() {
    let it = scene(column(), 100);
    it.list.set_row_keys(bind!(&it.items, |items, row: usize| items.borrow()[row]));
    it.select([1, 2, 5]);
    it.harness.begin_drag(&it.window, middle(2), BIN);
    it.list.set_selection(Selection::default()).unwrap();
    it.items.borrow_mut().remove(2);
    it.list.remove_rows(2..3).unwrap();
    it.harness.advance(ms(50));
    it.window.release();
    it.items.borrow_mut().reverse();
    it.list.reload_all(99);
    it.harness.settle();
    assert_eq!(it.log.take(), ["bin [94..95, 97..98]", "Moved [94..95, 97..98]"]);
}

#[test]
fn the_drag_ends_when_its_last_item_goes() {
    let ends: [fn(&Scene); 2] = [|it| it.list.remove_rows(2..3).unwrap(), |it| it.list.set_rows(10, |_, _| ())];
    for end in ends {
        let it = scene(column(), 10);
        it.harness.begin_drag(&it.window, middle(2), BIN);
        end(&it);
        it.harness.advance(ms(50));
        assert_eq!((it.log.take(), it.window.cursor()), (vec!["Cancelled []".to_string()], Cursor::Arrow));
        it.window.release();
        it.harness.settle();
        assert!(it.log.take().is_empty());
    }
}

#[test]
fn the_source_hears_the_rows_as_the_drop_handler_and_its_dialog_have_left_them() {
    let it = reorderable(column(), 10);
    let items = it.items.clone();
    it.list.on_drop_between_rows(bind!(&it.list, |list, _: &Selection, at| {
        Alert::new("Copy it?").run_modal(&list.window().unwrap()).unwrap();
        assert_eq!(at.operation, DragOperation::Copy);
        items.borrow_mut().insert(at.row, 50);
        list.insert_rows(at.row..at.row + 1).unwrap();
    }));
    it.window.on_next_dialog(|user| user.key(Key::Enter));
    it.harness.begin_drag(&it.window, middle(4), (100.0, 2.0));
    it.window.hold(COPY_KEY);
    it.window.release();
    assert_eq!((it.order(3), it.list.visible_rows().start), (vec![50, 0, 1], 0));
    assert_eq!(it.log.take(), [format!("{:?} [5..6]", DragOutcome::Copied)]);
}

#[test]
fn a_finger_pans_at_once_and_drags_after_a_long_press() {
    let it = reorderable(column(), 100);
    it.harness.drag_and_drop_by_touch(&it.window, middle(2), (100.0, 148.0));
    assert_eq!((it.order(6), it.list.scroll_offset().y), (vec![0, 1, 3, 4, 2, 5], 0.0));
    it.harness.pan(&it.window, middle(7), middle(2), ms(2000));
    assert_eq!((it.order(6), it.list.scroll_offset().y), (vec![0, 1, 3, 4, 2, 5], 150.0));
}

#[test]
fn the_wheel_brings_other_rows_under_a_drag_whose_cell_stays() {
    let it = reorderable(column(), 1000);
    it.harness.begin_drag(&it.window, middle(2), (100.0, 152.0));
    it.window.wheel(50.0);
    it.harness.advance(ms(400));
    assert_equals_full_repaint(&it.window, "after the wheel");
    assert!(it.is_marked(50.0, 150.0) && it.list.with_cell(2, |_| ()).is_some());
    it.window.release();
    assert_eq!(it.order(106)[103..], [104, 2, 105]);
}

#[test]
fn an_empty_list_takes_a_drop_at_its_start() {
    let it = scene(column(), 0);
    let (tag, write) = (Label::new("Tag"), it.log.writer());
    tag.on_drag(|_| Some(Drag::new(1_u8)));
    it.list.superview().unwrap().place(&tag, |bounds| bounds.split_left(400.0).1);
    it.list.on_drop_between_rows(move |_: &u8, at| write(format!("{} {:?}", at.row, at.nearest_row)));
    it.harness.settle();
    it.harness.drag_and_drop(&it.window, BIN, middle(4));
    assert_eq!(it.log.take(), ["0 None"]);
}

#[test]
fn a_press_on_a_selected_row_drags_them_all_and_one_on_another_only_that() {
    let it = scene(column(), 10);
    it.select([1, 2, 5]);
    it.harness.drag_and_drop(&it.window, middle(2), BIN);
    assert_eq!(it.list.selection().len(), 3);
    it.harness.drag_and_drop(&it.window, middle(7), BIN);
    assert_eq!(it.log.take(), ["bin [1..3, 5..6]", "Moved [1..3, 5..6]", "bin [7..8]", "Moved [7..8]"]);
    assert_eq!(it.list.selection(), (7..8).into());
}

#[test]
fn a_drag_at_the_edge_scrolls_to_the_end_and_rests_there() {
    let it = reorderable(column(), 40);
    it.harness.begin_drag(&it.window, middle(2), (100.0, 296.0));
    it.harness.advance(ms(600));
    it.window.move_pointer((100.0, 150.0));
    it.harness.advance(ms(50));
    let part_way = it.list.scroll_offset().y;
    it.harness.advance(ms(500));
    assert!((50.0..400.0).contains(&part_way) && it.list.scroll_offset().y == part_way, "{part_way}");

    it.window.move_pointer((100.0, 296.0));
    it.harness.advance(ms(5000));
    let frames = it.window.frames();
    it.harness.advance(ms(1000));
    assert_eq!((it.list.scroll_offset().y, it.window.frames()), (900.0, frames));
    assert_equals_full_repaint(&it.window, "at the end");
    it.window.release();
    assert_eq!(it.order(40)[38..], [39, 2]);
}

#[test]
fn payloads_name_the_dragged_items_after_any_edits() {
    for seed in 1..=40_u64 {
        let state = std::cell::Cell::new(seed);
        let below = |limit: usize| {
            state.update(|state| state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
            (state.get() >> 33) as usize % limit
        };
        let (it, dragged) = (scene(column(), 30), [0, 3, 4, 20]);
        it.list.set_row_keys(bind!(&it.items, |items, row: usize| items.borrow()[row]));
        it.select(dragged);
        it.harness.begin_drag(&it.window, middle(3), BIN);
        for new in 100..112 {
            let count = it.items.borrow().len();
            let (from, to, mut items) = (below(count), below(count), it.items.borrow_mut());
            match below(4) {
                0 => items.insert(from, new),
                1 => _ = items.remove(from),
                _ => {
                    let item = items.remove(from);
                    items.insert(to, item);
                }
            }
            let now = items.len();
            drop(items);
            match now.cmp(&count) {
                _ if below(3) == 0 => it.list.reload_all(now),
                std::cmp::Ordering::Greater => it.list.insert_rows(from..from + 1).unwrap(),
                std::cmp::Ordering::Less => it.list.remove_rows(from..from + 1).unwrap(),
                std::cmp::Ordering::Equal => it.list.move_rows(from..from + 1, to).unwrap(),
            }
            if below(2) == 0 {
                it.harness.advance(ms(20));
            }
        }
        it.window.release();
        it.harness.settle();
        let items = it.items.borrow();
        let rows: Selection = (0..items.len()).filter(|&row| dragged.contains(&items[row])).collect();
        assert_eq!(it.log.take(), ["bin", "Moved"].map(|what| format!("{what} {:?}", rows.ranges())), "seed {seed}");
    }
}

#[test]
fn lines_stand_upright_in_a_horizontal_list_and_in_justified_rows() {
    let strip = column();
    strip.set_axis(Axis::Horizontal);
    let justified = CollectionView::new(JustifiedLayout::new(60.0, 8.0, |row| [1.0, 1.6][row % 2]), Label::default);
    for (list, spacing) in [(strip, 0.0), (justified, 8.0)] {
        let it = reorderable(list, 100);
        it.list.set_edit_animation(Animation::Animated);
        let [first, third] = [0, 2].map(|row| it.list.rect_for_row(row).unwrap());
        it.harness.begin_drag(&it.window, first.center(), (third.right() - 5.0, third.bottom() - 5.0));
        assert!(it.is_marked((third.right() + spacing / 2.0).round(), third.y + 20.0), "{spacing}");
        it.window.release();
        assert_eq!(it.order(4), [1, 2, 0, 3]);
        it.window.key_with(Key::Right, Modifiers::ALT);
        assert_eq!(it.order(4), [1, 2, 3, 0]);
    }
}

#[test]
fn a_broad_table_reorders_under_its_header() {
    let (harness, table, log) = (Harness::new(), TableView::new(), Log::new());
    for column in 0..200 {
        table.add_column(Column::text(format!("Column {column}"), |row| row.to_string()));
    }
    table.set_row_count(100);
    let write = log.writer();
    table.on_reorder(move |reorder| write(reorder.moves()));
    let window = harness.show(&table, Size::new(400.0, 300.0));
    table.scroll_to(Point::new(3000.0, 0.0), Animation::Immediate);
    harness.settle();
    let top = |row| table.rect_for_row(row).unwrap().y;
    harness.begin_drag(&window, (150.0, top(1) + 9.0), (150.0, top(5) + 2.0));
    assert_eq!(window.screenshot().pixel(50, top(5) as u32), pixel(Color::ACCENT));
    assert_equals_full_repaint(&window, "over a table");
    window.release();
    harness.settle();
    assert_eq!(log.take(), [[(1..2, 4)]]);
}

//! Tables, outlines, split views, drags and animated edits where they meet each other and dialogs.

use std::cell::RefCell;
use std::rc::Rc;

use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::*;

use crate::support::*;

struct Files {
    names: RefCell<Vec<String>>,
    table: TableView,
    search: TextField,
    split: SplitView,
    window: TestWindow,
    _answer: Answer<()>,
}

impl Files {
    /// A search field over a sidebar and a table, all in a dialog that Escape closes.
    fn open(harness: &Harness) -> Rc<Self> {
        let (table, search, window) =
            (TableView::new(), TextField::new(), harness.show(View::new(), Size::new(800.0, 600.0)));
        let split = SplitView::row().with_sized(View::new(), Sizing::Fixed(100.0)).with(&table);
        let page = Stack::column().align(Align::Stretch).with(&search).with_sized(&split, Sizing::Fixed(300.0));
        let answer = Dialog::new(page).width(500.0).show(&window);
        let names = RefCell::new((0..100).map(|number| format!("File {number}")).collect());
        let this = Rc::new(Self { names, table, search, split, window, _answer: answer });
        let name = || bind!(&this, |this, row: usize| this.names.borrow()[row].clone());
        let rename = bind!(&this, |this, row, name| this.names.borrow_mut()[row] = name);
        this.table.add_column(Column::editable("Name", name(), rename).width(150.0));
        this.table.add_column(Column::text("Row", |row| row.to_string()));
        this.table.set_row_count(100);
        this.table.set_row_keys(name());
        this.table.set_selection_mode(SelectionMode::Multiple);
        this.table.set_edit_animation(Animation::Animated);
        this.table.on_reorder(bind!(&this, |this, reorder: Reorder| reorder.apply(&mut this.names.borrow_mut())));
        this.search.on_cancel_editing(|| {});
        harness.settle();
        this
    }

    fn row(&self, row: usize) -> Point {
        self.table.frame_in_window().origin() + self.table.rect_for_row(row).unwrap().center()
    }

    fn layout(&self) -> (Vec<String>, Selection, String, String) {
        let saved = (self.split.positions().to_string(), self.table.column_state().to_string());
        (self.names.borrow().clone(), self.table.selection(), saved.0, saved.1)
    }
}

#[test]
fn escape_takes_back_each_kind_of_drag_wherever_the_focus_is_and_leaves_the_dialog_open() {
    let harness = Harness::new();
    let files = Files::open(&harness);
    files.table.set_selection(2..3).unwrap();
    let (before, corner) = (files.layout(), files.table.frame_in_window().origin());
    let [divider, column_edge, title] = [(-0.5, 100.0), (150.0, 10.0), (60.0, 10.0)].map(|at| corner + at.into());
    for from in [divider, column_edge, title, files.row(2)] {
        files.search.focus();
        harness.advance(ms(600));
        harness.begin_drag(&files.window, from, from + Point::new(170.0, 80.0));
        assert_eq!(mode(&harness), rondo_loop::Mode::TRACKING, "{from:?}");
        files.search.focus();
        files.window.key(Key::Escape);
        files.window.release();
        harness.settle();
        assert!(files.layout() == before && files.table.visibility() == Visibility::OnScreen, "{from:?}");
        assert_equals_full_repaint(&files.window, format!("{from:?}"));
    }
}

#[test]
fn a_new_row_is_named_while_it_fades_in_and_escape_ends_only_the_edit() {
    let harness = Harness::new();
    let files = Files::open(&harness);
    files.names.borrow_mut().insert(3, "Untitled".into());
    files.table.insert_rows(3..4).unwrap();
    files.table.edit_row(3).unwrap();
    harness.next_frame();
    files.window.type_text("Notes");
    harness.next_frame();
    files.names.borrow_mut()[1..8].reverse();
    files.table.reload_all(101);
    files.window.type_text("!\n");
    harness.settle();
    assert_eq!(files.names.borrow()[3..7], ["File 4", "File 3", "Notes!", "File 2"]);

    files.window.click(files.row(0));
    files.window.key(Key::Function(2));
    harness.settle();
    files.window.type_text("Lost");
    files.window.key(Key::Escape);
    harness.settle();
    assert_eq!((files.names.borrow()[0].as_str(), files.table.visibility()), ("File 0", Visibility::OnScreen));
    files.window.key(Key::Escape);
    harness.settle();
    assert_eq!(files.table.visibility(), Visibility::Absent);
}

#[test]
fn collapsing_a_pane_commits_its_edit_and_ends_its_animation() {
    let harness = Harness::new();
    let files = Files::open(&harness);
    files.table.edit_row(1).unwrap();
    harness.settle();
    files.window.type_text("Kept");
    files.names.borrow_mut().remove(4);
    files.table.remove_rows(4..5).unwrap();
    harness.next_frame();
    files.split.set_collapsed(&files.table, true);
    harness.settle();
    assert_eq!(files.names.borrow()[1], "Kept");
    files.split.set_collapsed(&files.table, false);
    harness.next_frame();
    let shown = files.table.with_cell(4, |row| row.as_ref().frame_in_window().center().y);
    assert_eq!(shown, Some(files.row(4).y));
    assert_equals_full_repaint(&files.window, "opened again");
}

#[test]
fn the_window_may_change_its_size_and_scale_during_an_animated_edit() {
    let harness = Harness::new();
    let files = Files::open(&harness);
    files.names.borrow_mut().retain(|name| !name.ends_with(['2', '5']));
    files.table.reload_all(80);
    for frame in 0..20 {
        files.window.resize(Size::new(800.0 - f64::from(frame), 600.0), [1.0, 1.5, 2.0][frame as usize / 7]);
        harness.next_frame();
        assert_equals_full_repaint(&files.window, frame);
    }
    harness.settle();
    let animated = files.window.screenshot();
    files.table.set_row_count(80);
    harness.settle();
    assert!(animated == files.window.screenshot());
}

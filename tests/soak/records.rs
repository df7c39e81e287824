//! A table whose rows come and go under the user's sorting, ticking, menus and drags, and an outline to drop them on.
//! Every handler that is given a row checks that the row still holds the record that the user saw.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use rondo_loop::Timer;
use rondo_ui::{
    Animation, Checkbox, Column, Drag, Label, Menu, OutlineView, Reorder, Selection, SelectionMode, Sort, TableView,
    Toast, bind,
};

use crate::tally::{Action, Tally};

const RECORDS: u64 = 200;

struct Dragged(Vec<(usize, u64)>);

pub(crate) struct Records {
    pub(crate) table: TableView,
    pub(crate) folders: OutlineView<u32, Label>,
    ids: RefCell<Vec<u64>>,
    tally: Rc<Tally>,
}

impl Records {
    /// Records are replaced for as long as the timer is kept.
    pub(crate) fn new(tally: Rc<Tally>) -> (Rc<Self>, Timer) {
        let (table, folders) = (TableView::new(), OutlineView::new(Label::default));
        let this = Rc::new(Self { table, folders, ids: RefCell::new((0..RECORDS).collect()), tally });
        this.set_up_table();
        this.set_up_folders();
        let (mut random, mut new_ids) = (fastrand::Rng::with_seed(11), RECORDS..);
        let timer = Timer::every(Duration::from_millis(150)).start(bind!(&this, |this, _| {
            // Near the top, where the input mostly is.
            this.replace(random.usize(..30), random.usize(..30), new_ids.next().unwrap());
        }));
        (this, timer)
    }

    fn set_up_table(self: &Rc<Self>) {
        let table = &self.table;
        let id = || bind!(self, |this, row: usize| this.ids.borrow()[row].to_string());
        table.add_column(Column::new("Done", || Checkbox::new("Done"), bind(self, Self::fill_done)).fixed_width(90.0));
        table.add_column(Column::editable("Name", id(), |_, _| ()).flexible(1.0).sortable().always_shown());
        table.add_column(Column::text("Number", id()).sortable());
        table.set_row_count(self.ids.borrow().len());
        table.set_row_keys(bind!(self, |this, row| this.ids.borrow()[row]));
        table.set_selection_mode(SelectionMode::Multiple);
        table.set_edit_animation(Animation::Animated);
        table.on_sort(bind(self, Self::sort));
        table.on_reorder(bind(self, Self::reorder));
        table.on_row_menu(bind(self, Self::row_menu));
        table.on_drag_rows(bind!(self, |this, rows: Selection| {
            Some(Drag::new(Dragged(rows.rows().map(|row| (row, this.ids.borrow()[row])).collect())))
        }));
    }

    fn set_up_folders(self: &Rc<Self>) {
        let children = |parent: Option<u32>| (1..10).map(|child| 10 * parent.unwrap_or(0) + child).collect::<Vec<_>>();
        self.folders.set_nodes(children, |node| node < 100, |label, node| label.set_text(node.to_string()));
        self.folders.rows().on_drop_on_row(bind!(self, |this, dragged: &Dragged, _| {
            dragged.0.iter().for_each(|&(row, id)| this.assert_holds(row, id));
            this.tally.count(Action::Drops);
        }));
    }

    fn fill_done(self: &Rc<Self>, checkbox: &Checkbox, row: usize) {
        let id = self.ids.borrow()[row];
        checkbox.on_change(bind!(self, |this, _| {
            this.assert_holds(row, id);
            this.tally.count(Action::Ticks);
        }));
    }

    fn row_menu(self: &Rc<Self>, row: usize) -> Menu {
        let id = self.ids.borrow()[row];
        let show = || {
            bind!(self, |this| {
                this.assert_holds(row, id);
                this.tally.count(Action::RowCommands);
                Toast::new(format!("Record {id}")).show(&this.table.window().unwrap());
            })
        };
        Menu::new().action("Show", show()).submenu("More", Menu::new().action("Show Again", show()))
    }

    fn sort(&self, sort: Sort) {
        self.ids.borrow_mut().sort_by(|a, b| sort.direction.apply(a.cmp(b)));
        self.table.reload_all(self.ids.borrow().len());
        self.tally.count(Action::Sorts);
    }

    fn reorder(&self, reorder: Reorder) {
        reorder.apply(&mut self.ids.borrow_mut());
        self.tally.count(Action::Reorders);
    }

    fn replace(&self, old_row: usize, new_row: usize, id: u64) {
        self.ids.borrow_mut().remove(old_row);
        self.table.remove_rows(old_row..old_row + 1).unwrap();
        self.ids.borrow_mut().insert(new_row, id);
        self.table.insert_rows(new_row..new_row + 1).unwrap();
        assert_eq!(self.table.row_count(), self.ids.borrow().len());
    }

    #[track_caller]
    fn assert_holds(&self, row: usize, id: u64) {
        assert_eq!(self.ids.borrow()[row], id, "row {row} was stale");
    }
}

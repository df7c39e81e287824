//! An app of notes in any kind of list, for the tests of cells and items.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Appearance, Button, CollectionView, Color, GridView, ListView, OutlineView, Point, Rect, RowError, TextField, View,
    bind,
};

use crate::support::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    List,
    Grid,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Saves {
    OnChange,
    OnSubmit,
}

pub(crate) struct Row {
    view: View,
    pub(crate) field: TextField,
    pub(crate) delete: Button,
}

impl Row {
    /// It leaves a strip on its left, whose colour tells the item.
    pub(crate) fn new() -> Self {
        let row = Self { view: View::new(), field: TextField::new(), delete: Button::new("x") };
        row.view.place(&row.field, |_| Rect::new(20.0, 0.0, 100.0, ROW_HEIGHT));
        row.view.place(&row.delete, |_| Rect::new(130.0, 0.0, 40.0, ROW_HEIGHT));
        row
    }
}

impl AsRef<View> for Row {
    fn as_ref(&self) -> &View {
        &self.view
    }
}

/// Notes that can be edited and deleted, written in the obvious way: handlers capture their row.
pub(crate) struct Notes<C = Row> {
    pub(crate) items: RefCell<Vec<(u32, String)>>,
    pub(crate) rows: CollectionView<C>,
    /// If there is one, the edits go through it.
    outline: Option<OutlineView<u32, Row>>,
    pub(crate) window: TestWindow,
    pub(crate) deleted: RefCell<Vec<u32>>,
    next_id: Cell<u32>,
    saves: Saves,
}

impl Notes {
    pub(crate) fn new(harness: &Harness, shape: Shape, keyed: bool, saves: Saves, count: usize) -> Rc<Self> {
        let (list, grid) = (ListView::new(Row::new), GridView::new(Row::new));
        list.set_row_heights(|_| ROW_HEIGHT);
        grid.set_cell_size(200.0, 0.0, |_| ROW_HEIGHT);
        let rows = CollectionView::clone(if shape == Shape::List { &list } else { &grid });
        Self::in_collection(harness, rows, keyed, saves, count)
    }

    pub(crate) fn in_collection(
        harness: &Harness,
        rows: CollectionView<Row>,
        keyed: bool,
        saves: Saves,
        count: usize,
    ) -> Rc<Self> {
        Self::open(harness, (rows, None), keyed, saves, count, |this| this.rows.set_rows(count, bind(this, Self::fill)))
    }
}

impl<C: AsRef<View> + 'static> Notes<C> {
    /// `connect` has the view show the items.
    pub(crate) fn open(
        harness: &Harness,
        (rows, outline): (CollectionView<C>, Option<OutlineView<u32, Row>>),
        keyed: bool,
        saves: Saves,
        count: usize,
        connect: impl FnOnce(&Rc<Self>),
    ) -> Rc<Self> {
        let window = harness.show(outline.as_ref().map_or(View::clone(&rows), |outline| View::clone(outline)), SIZE);
        let (items, deleted, next_id) = Default::default();
        let this = Rc::new(Self { items, rows, outline, window, deleted, next_id, saves });
        this.items.replace((0..count).map(|_| this.new_item()).collect());
        connect(&this);
        if keyed && this.outline.is_none() {
            this.rows.set_row_keys(bind!(&this, |this, row| this.items.borrow()[row].0));
        }
        this.window.move_pointer((190.0, 150.0));
        harness.settle();
        this
    }

    pub(crate) fn new_item(&self) -> (u32, String) {
        let id = self.next_id.replace(self.next_id.get() + 1);
        (id, format!("n{id}"))
    }

    pub(crate) fn fill(self: &Rc<Self>, cell: &Row, row: usize) {
        self.fill_for(cell, move |_| row);
    }

    pub(crate) fn fill_for(self: &Rc<Self>, cell: &Row, row: impl Fn(&Self) -> usize + Copy + 'static) {
        let (id, text) = &self.items.borrow()[row(self)];
        cell.view.set_background(Color::hex(*id));
        cell.field.set_text(text);
        let save = bind!(self, |this, text| {
            let row = row(this);
            this.items.borrow_mut()[row].1 = text;
        });
        if self.saves == Saves::OnChange {
            cell.field.on_change(save)
        } else {
            cell.field.on_submit(save)
        }
        cell.delete.on_click(bind!(self, |this| {
            this.deleted.borrow_mut().push(this.items.borrow()[row(this)].0);
            this.remove(row(this));
        }));
    }

    /// A list's edits hold the data's borrow across the call, as a user's code would. An outline does not allow that.
    fn edit<R, E: std::fmt::Debug>(
        &self,
        change: impl FnOnce(&mut Vec<(u32, String)>) -> R,
        in_list: impl FnOnce(R) -> Result<(), RowError>,
        in_outline: impl FnOnce(&OutlineView<u32, Row>, R) -> Result<(), E>,
    ) {
        let mut items = self.items.borrow_mut();
        let result = change(&mut items);
        let Some(outline) = &self.outline else { return in_list(result).unwrap() };
        drop(items);
        in_outline(outline, result).unwrap();
    }

    pub(crate) fn insert(&self, row: usize) {
        let item = self.new_item();
        let id = item.0;
        self.edit(
            |items| items.insert(row, item),
            |()| self.rows.insert_rows(row..row + 1),
            |outline, ()| outline.insert_children(None, row, [id]),
        );
    }

    pub(crate) fn remove(&self, row: usize) {
        self.edit(
            |items| items.remove(row),
            |_| self.rows.remove_rows(row..row + 1),
            |outline, _| outline.remove_children(None, row..row + 1),
        );
    }

    pub(crate) fn move_to(&self, row: usize, to: usize) {
        let change = |items: &mut Vec<_>| {
            let item = items.remove(row);
            items.insert(to, item);
        };
        self.edit(change, |()| self.rows.move_rows(row..row + 1, to), |it, ()| it.move_child((None, row), (None, to)));
    }

    pub(crate) fn reload_rows(&self, rows: Range<usize>) {
        self.edit(
            |items| items[rows.clone()].to_vec(),
            |_| self.rows.reload_rows(rows.clone()),
            |outline, items| items.iter().try_for_each(|(id, _)| outline.reload_node(id)),
        );
    }

    pub(crate) fn reload(&self, change: impl FnOnce(&mut Vec<(u32, String)>)) {
        let change = |items: &mut Vec<_>| {
            change(items);
            items.len()
        };
        let reload_all = |count| {
            self.rows.reload_all(count);
            Ok(())
        };
        self.edit(change, reload_all, |outline, _| outline.reload_children(None));
    }

    pub(crate) fn row_of(&self, id: u32) -> Option<usize> {
        self.items.borrow().iter().position(|item| item.0 == id)
    }

    pub(crate) fn saved(&self, id: u32) -> Option<String> {
        Some(self.items.borrow()[self.row_of(id)?].1.clone())
    }

    /// The item that the screen shows in the cell whose corner is `corner`.
    pub(crate) fn shown_at(&self, corner: Point) -> Option<u32> {
        let pixel = self.window.screenshot().pixel(corner.x as u32 + 10, corner.y as u32);
        (pixel & 0xFF_0000 == 0 && pixel != Color::BACKGROUND.to_pixel(Appearance::Light)).then_some(pixel & 0xFFFF)
    }
}

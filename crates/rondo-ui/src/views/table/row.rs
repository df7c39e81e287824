//! One row of a table, which keeps cells for the columns in sight as a list does for rows.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::cell::TableCell;
use super::columns::{Entry, Presence};
use super::state::{GridLines, Table, hairline, line_height};
use crate::accessibility::Description;
use crate::color::Color;
use crate::event::{Event, Key, Modifiers, Response};
use crate::paint::Canvas;
use crate::tree::{Behavior, Interaction, View};
use crate::view_handle::view_handle;

/// A steady scroll needs only one or two. Whatever a jump frees, it uses again at once.
const MAX_SPARES: usize = 4;

/// The view that stands for a whole row of a [`TableView`](crate::TableView), and holds its cells.
#[derive(Clone)]
pub struct TableRow {
    view: View,
    state: Rc<Row>,
}

view_handle!(TableRow, view: View, state);

type CellView = (View, Rc<TableCell>);

pub(super) struct Row {
    table: Rc<Table>,
    index: Cell<Option<usize>>,
    cells: RefCell<Vec<CellView>>,
    /// Oldest first.
    spare: RefCell<Vec<CellView>>,
}

impl TableRow {
    pub(super) fn new(table: Rc<Table>) -> Self {
        let (index, cells, spare) = Default::default();
        let state = Rc::new(Row { table, index, cells, spare });
        let view = View::with_behavior(state.clone());
        view.add_interaction(Rc::new(FocusWatch));
        state.table.add_row(&view);
        Self { view, state }
    }

    /// Calls `inspect` with this row's view in the column with the id `column`, and returns its result. Returns `None`
    /// if the row has no view in that column now, or the view is not a `C`.
    pub fn with_cell<C: 'static, R>(&self, column: &str, inspect: impl FnOnce(&C) -> R) -> Option<R> {
        let entry = self.state.table.columns.borrow().find(column).ok()?;
        Some(inspect(&*self.state.cell_in(&entry)?.1.custom()?.cell()?))
    }

    /// Fills the cells for the row of that `index`. This may be for an event, which is meant for what the last frame
    /// showed, so only a row that has a new item gets other cells here.
    pub(super) fn show(&self, index: usize) {
        let row = &self.state;
        let former = row.index.replace(Some(index));
        if former.map(|former| former % 2) != Some(index % 2) {
            self.set_needs_display();
        }
        if former.is_none() {
            return row.arrange(self);
        }
        let cells = row.cells.borrow().clone();
        for (view, cell) in &cells {
            // One that is not filled after all, because its column has gone, must get no input.
            cell.row.take();
            view.set_outdated(true);
        }
        cells.iter().filter(|(_, cell)| cell.column().is_shown()).for_each(|held| row.fill(self, held));
    }
}

impl Row {
    fn cell_in(&self, entry: &Rc<Entry>) -> Option<CellView> {
        self.cells.borrow().iter().find(|(_, cell)| cell.is_in(entry)).cloned()
    }

    /// The width that this row would like `entry` to have, wherever that column is scrolled to.
    pub(super) fn natural_width(&self, view: &View, entry: &Rc<Entry>) -> f64 {
        if self.index.get().is_none() || !view.bring_up_to_date() {
            return 0.0;
        }
        let (cell_view, cell) = self.load(view, entry);
        view.set_needs_layout();
        cell.natural_width(&cell_view)
    }

    /// Makes sure that nothing reaches the closures of `entry`, which has been removed, before the next layout.
    pub(super) fn forget_column(&self, entry: &Rc<Entry>) {
        self.cell_in(entry).inspect(|(view, _)| view.set_outdated(true));
        // A spare row is not laid out, and would keep them alive.
        if self.index.get().is_none() {
            [self.cells.take(), self.spare.take()].iter().flatten().for_each(|(view, _)| view.remove_from_superview());
        }
    }

    fn arrange(&self, view: &View) {
        let wanted = self.wanted(view);
        let is_unwanted = |(view, cell): &mut CellView| {
            !(wanted.iter().any(|entry| cell.is_in(entry)) || cell.column().is_shown() && view.is_in_use())
        };
        let gone: Vec<_> = self.cells.borrow_mut().extract_if(.., is_unwanted).collect();
        gone.into_iter().for_each(|held| self.make_spare(held));
        wanted.iter().for_each(|entry| drop(self.load(view, entry)));
        let cells = self.cells.borrow().clone();
        for held @ (cell_view, cell) in &cells {
            self.fill(view, held);
            cell_view.set_frame(cell.column().place.get().frame(view.bounds().height));
        }
        self.trim_spares();
    }

    /// The columns in sight, those that always have cells, and those to which Tab could take the focus next.
    fn wanted(&self, view: &View) -> Vec<Rc<Entry>> {
        let shown = self.table.shown();
        let mut wanted = [&shown.entries[self.table.in_sight()], &shown.sizing].concat();
        wanted.extend(self.beside_focus(view, |entry| !entry.column.is_text()).into_iter().flatten());
        wanted
    }

    fn focused_column(&self, view: &View) -> Option<Rc<Entry>> {
        let (focused, cells) = (view.focused_view()?, self.cells.borrow());
        let (_, cell) = cells.iter().find(|(view, _)| focused.is_descendant_of(view))?;
        Some(cell.column()).filter(|entry| entry.is_shown())
    }

    /// The nearest columns that `qualify` to the left and the right of the one with the focus.
    fn beside_focus(&self, view: &View, qualify: fn(&&Rc<Entry>) -> bool) -> [Option<Rc<Entry>>; 2] {
        let (Some(focused), shown) = (self.focused_column(view), self.table.shown()) else { return [None, None] };
        let (before, after) = shown.entries.split_at(focused.place.get().index);
        [before.iter().rfind(qualify).cloned(), after[1..].iter().find(qualify).cloned()]
    }

    fn edit(&self, view: &View, entry: &Rc<Entry>) -> bool {
        self.table.reveal(entry.clone());
        view.set_needs_layout();
        self.load(view, entry).0.begin_editing()
    }

    /// Goes on from an edit to the row's next editable column, if there is one.
    fn edit_next(&self, view: &View, is_backwards: bool) -> bool {
        let [before, after] = self.beside_focus(view, |entry| entry.column.is_editable);
        let is_editing = self.focused_column(view).is_some_and(|entry| entry.column.is_editable);
        let Some(next) = if is_backwards { before } else { after }.filter(|_| is_editing) else { return false };
        // This commits, and the app may do anything then. The next edit gives the focus back to where it took it from.
        self.table.list().inspect(|list| list.focus());
        if view.bring_up_to_date() && next.is_shown() {
            self.edit(view, &next);
        }
        true
    }

    fn load(&self, view: &View, entry: &Rc<Entry>) -> CellView {
        let held = self.cell_in(entry).unwrap_or_else(|| {
            let held = self.reuse(entry).unwrap_or_else(|| {
                let held = TableCell::new(self.table.clone(), entry.clone());
                view.add_subview(&held.0);
                held
            });
            self.cells.borrow_mut().push(held.clone());
            if entry.column.sizes_rows {
                view.invalidate_size();
            }
            held
        });
        self.fill(view, &held);
        held
    }

    /// An earlier fill may have edited the rows, and the index is then no longer to be trusted.
    fn fill(&self, view: &View, (cell_view, cell): &CellView) {
        if let Some(index) = self.index.get()
            && cell.row.get() != Some(index)
            && cell.column().is_shown()
            && !view.is_outdated()
        {
            cell.fill(cell_view, index);
        }
    }

    fn reuse(&self, entry: &Rc<Entry>) -> Option<CellView> {
        let found = self.spare.borrow().iter().rposition(|(_, cell)| cell.suits(entry))?;
        let (view, cell) = self.spare.borrow_mut().remove(found);
        cell.assign(&view, entry.clone());
        view.set_hidden_in_place(false);
        Some((view, cell))
    }

    /// The keyboard stays with the table.
    fn make_spare(&self, (view, cell): CellView) {
        let had_focus = view.contains_focus();
        view.prepare_for_reuse();
        view.set_hidden_in_place(true);
        self.table.list().filter(|_| had_focus).inspect(|list| list.take_free_focus());
        self.spare.borrow_mut().push((view, cell));
    }

    fn trim_spares(&self) {
        let dropped: Vec<_> = {
            let mut spare = self.spare.borrow_mut();
            let excess = spare.len().saturating_sub(MAX_SPARES);
            let mut dropped: Vec<_> = spare.drain(..excess).collect();
            dropped.extend(spare.extract_if(.., |(_, cell)| cell.column().presence.get() == Presence::Removed));
            dropped
        };
        dropped.iter().for_each(|(view, _)| view.remove_from_superview());
    }
}

impl Behavior for Row {
    fn layout(&self, view: &View) {
        if view.ready_for_layout() {
            self.arrange(view);
        }
    }

    fn height_that_fits(&self, view: &View, _: f64) -> f64 {
        let height_in =
            |entry: &Rc<Entry>| Some(self.cell_in(entry)?.0.height_that_fits(entry.place.get().frame(0.0).width));
        self.table.shown().sizing.iter().filter_map(height_in).fold(line_height(view), f64::max)
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        match event {
            Event::PointerDown(pointer) => {
                self.table
                    .pressed
                    .replace(self.table.shown().at(pointer.position.x).map(Rc::downgrade).unwrap_or_default());
                Response::Ignored
            }
            Event::KeyDown(key) if key.key == Key::Tab && Modifiers::SHIFT.contains(key.modifiers) => {
                Response::handled_if(self.edit_next(view, key.modifiers == Modifiers::SHIFT))
            }
            _ => Response::Ignored,
        }
    }

    /// With no editable column, the cells that are there are asked next.
    fn begin_editing(&self, view: &View) -> Response {
        let (pressed, shown) = (self.table.pressed.borrow().upgrade(), self.table.shown());
        let entry = pressed.iter().chain(&shown.entries).find(|entry| entry.column.is_editable && entry.is_shown());
        Response::handled_if(entry.is_some_and(|entry| self.edit(view, entry)))
    }

    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        let (look, bounds) = (self.table.look.get(), canvas.bounds());
        // The selection's colour lies behind the row.
        if look.is_striped && self.index.get().is_some_and(|index| index % 2 == 1) && !view.cell_state().is_selected {
            canvas.fill_rect(bounds, Color::SECONDARY_BACKGROUND);
        }
        if matches!(look.grid_lines, GridLines::Horizontal | GridLines::Both) {
            canvas.fill_rect(bounds.split_top(bounds.height - hairline(view)).1, Color::SEPARATOR);
        }
    }

    fn prepare_for_reuse(&self, _: &View) {
        self.index.take();
    }

    fn describe_subview(&self, subview: &View) -> Option<Description> {
        let cell = subview.behavior::<TableCell>()?;
        let mut description = cell.description();
        description.set_row_index(self.index.get()? + self.table.header_rows());
        description.set_column_index(cell.column().place.get().index);
        Some(description)
    }

    fn sort_for_reading(&self, subviews: &mut [View]) {
        subviews.sort_by(|a, b| a.frame().x.total_cmp(&b.frame().x));
    }

    fn type_name(&self) -> &'static str {
        "TableRow"
    }
}

/// Which cells a row keeps depends on where the focus is.
struct FocusWatch;

impl Interaction for FocusWatch {
    fn focus_changed(&self, view: &View) {
        view.set_needs_layout();
    }
}

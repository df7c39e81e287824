//! What a table's rows and its header share.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::{Rc, Weak};

use super::column_state::{ColumnState, Sort};
use super::columns::{Columns, Entry, Place, Shown};
use crate::callback::Slot;
use crate::tree::{View, WeakView};
use crate::views::controls::ControlLook;

/// The lines between a table's cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GridLines {
    /// No lines.
    #[default]
    None,
    /// A line under each row.
    Horizontal,
    /// A line to the right of each column.
    Vertical,
    /// Both.
    Both,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Look {
    pub(super) grid_lines: GridLines,
    pub(super) is_striped: bool,
    pub(super) padding: Option<f64>,
}

impl Default for Look {
    fn default() -> Self {
        Self { grid_lines: GridLines::None, is_striped: true, padding: None }
    }
}

#[derive(Default)]
pub(super) struct Table {
    pub(super) list: RefCell<WeakView>,
    pub(super) header: RefCell<WeakView>,
    rows: RefCell<Vec<WeakView>>,
    pub(super) columns: RefCell<Columns>,
    /// Empty from a change of the columns until their places are next needed.
    shown: Slot<Shown>,
    /// The viewport's width and the scale factor for which they were placed.
    room: Cell<Option<(f64, f64)>>,
    /// The part of the content's width that is in the viewport.
    visible_span: RefCell<Range<f64>>,
    to_reveal: Slot<Entry>,
    /// The column in which a row was last pressed, where editing begins if it can.
    pub(super) pressed: RefCell<Weak<Entry>>,
    pub(super) sort: RefCell<Option<Sort>>,
    pub(super) look: Cell<Look>,
    pub(super) has_fixed_order: Cell<bool>,
    pub(super) on_sort: Slot<dyn Fn(Sort)>,
    pub(super) on_columns_change: Slot<dyn Fn(ColumnState)>,
}

impl Table {
    pub(super) fn list(&self) -> Option<View> {
        self.list.borrow().upgrade()
    }

    pub(super) fn header(&self) -> Option<View> {
        self.header.borrow().upgrade()
    }

    /// Every row that the list has made, also the spare ones.
    pub(super) fn rows(&self) -> Vec<View> {
        self.rows.borrow().iter().filter_map(WeakView::upgrade).collect()
    }

    pub(super) fn add_row(&self, row: &View) {
        let mut rows = self.rows.borrow_mut();
        rows.retain(|row| row.upgrade().is_some());
        rows.push(row.downgrade());
    }

    pub(super) fn shown(&self) -> Rc<Shown> {
        self.shown.get().unwrap_or_else(|| {
            let (width, scale_factor) = self.room.get().unwrap_or((0.0, 1.0));
            let shown = Rc::new(self.columns.borrow().place(width, scale_factor));
            self.shown.set(shown.clone());
            shown
        })
    }

    pub(super) fn place_of(&self, entry: &Entry) -> Option<Place> {
        self.shown();
        entry.is_shown().then(|| entry.place.get())
    }

    /// How many rows screen readers count before the first of the app's.
    pub(super) fn header_rows(&self) -> usize {
        usize::from(self.header().is_some_and(|header| !header.is_hidden()))
    }

    pub(super) fn visible_span(&self) -> Range<f64> {
        self.visible_span.borrow().clone()
    }

    /// The indices of the shown columns that are in the viewport.
    pub(super) fn in_sight(&self) -> Range<usize> {
        self.shown().within(self.visible_span())
    }

    /// The width of all the columns in a viewport that is `room` wide.
    pub(super) fn width_in(&self, room: f64) -> f64 {
        let room = Some((room, self.list().map_or(1.0, |list| list.scale_factor())));
        if self.room.replace(room) != room {
            self.forget_places();
        }
        self.shown().width()
    }

    /// Rows hear of a sideways scroll only when it brings another column into sight.
    pub(super) fn set_visible_span(&self, visible_span: Range<f64>) {
        let before = self.in_sight();
        self.visible_span.replace(visible_span);
        if self.in_sight() == before {
            // It may have a title that is being dragged.
            self.header().inspect(|header| header.set_needs_layout());
        } else {
            self.lay_out_cells();
        }
    }

    /// Changes the columns, and has all that shows them laid out.
    pub(super) fn change<R>(&self, change: impl FnOnce(&mut Columns) -> R) -> R {
        let result = change(&mut self.columns.borrow_mut());
        self.list().inspect(|list| list.set_needs_layout());
        self.forget_places();
        result
    }

    fn lay_out_cells(&self) {
        self.rows().into_iter().chain(self.header()).for_each(|view| view.set_needs_layout());
    }

    fn forget_places(&self) {
        // No row can have been laid out since they were last forgotten.
        if let Some(shown) = self.shown.get() {
            self.shown.clear();
            self.lay_out_cells();
            if !shown.sizing.is_empty() {
                self.rows().iter().for_each(View::invalidate_size);
            }
        }
    }

    pub(super) fn set_sort(&self, sort: Option<Sort>) {
        self.sort.replace(sort);
        self.header().inspect(|header| header.set_needs_layout());
    }

    pub(super) fn state(&self) -> ColumnState {
        ColumnState { columns: self.columns.borrow().save(), sort: self.sort.borrow().clone() }
    }

    pub(super) fn resize(&self, entry: &Entry, width: f64) {
        self.change(|_| entry.choose_width(Some(width)));
    }

    /// Moves `entry` to where the shown column of that `index` is.
    pub(super) fn move_among_shown(&self, entry: &Rc<Entry>, index: usize) {
        let shown = self.shown();
        if let Some(other) = shown.entries.get(index).filter(|other| !Rc::ptr_eq(other, entry)) {
            self.change(|columns| columns.index_of(other).map(|index| columns.move_to(entry, index)));
        }
    }

    /// Scrolls sideways as little as shows `entry`, once the viewport's width is known.
    pub(super) fn reveal(&self, entry: Rc<Entry>) {
        self.to_reveal.set(entry);
        self.list().inspect(|list| list.set_needs_layout());
    }

    /// The part of the content's width that [`reveal`](Self::reveal) has asked for.
    pub(super) fn take_part_to_reveal(&self) -> Option<Range<f64>> {
        let entry = self.to_reveal.get()?;
        self.to_reveal.clear();
        self.place_of(&entry).map(|place| place.left..place.right)
    }

    /// Makes a change for the user, and tells the app if it was one.
    pub(super) fn change_for_user(&self, change: impl FnOnce()) {
        let before = self.state();
        change();
        self.report_since(&before);
    }

    pub(super) fn report_since(&self, before: &ColumnState) {
        if self.state() != *before
            && self.list().is_some_and(|list| list.bring_up_to_date())
            && let Some(handler) = self.on_columns_change.get()
        {
            handler(self.state());
        }
    }

    /// Does what a click on the title of `entry` does.
    pub(super) fn sort_for_user(&self, entry: &Entry) {
        let Some(first) = entry.column.first_sort.filter(|_| entry.is_shown()) else { return };
        let present = self.sort.borrow().clone().filter(|sort| sort.column == entry.id);
        let sort = Sort::new(&entry.id, present.map_or(first, |sort| sort.direction.reversed()));
        self.change_for_user(|| {
            self.set_sort(Some(sort.clone()));
            self.on_sort.get().inspect(|handler| handler(sort));
        });
    }

    /// The room at each end of a cell's content.
    pub(super) fn padding(&self, view: &View) -> f64 {
        self.look.get().padding.unwrap_or_else(|| view.theme().spacing())
    }
}

/// The height of the header, and of a row unless the app sets another.
pub(super) fn line_height(view: &View) -> f64 {
    ControlLook::of(view).scaled(28.0)
}

/// The breadth of a grid line: about one logical pixel, and a whole number of the device's.
pub(super) fn hairline(view: &View) -> f64 {
    view.scale_factor().floor().max(1.0) / view.scale_factor()
}

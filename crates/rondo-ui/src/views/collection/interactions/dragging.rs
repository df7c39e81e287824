//! Dragging rows out of a list, and putting them in another order.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use super::gaps::{Gap, Side};
use crate::callback::Slot;
use crate::event::{Event, Key, Modifiers, Response};
use crate::geometry::Point;
use crate::tree::{Interaction, View};
use crate::views::collection::cells::CellStatus;
use crate::views::collection::handles::AnyCollectionView;
use crate::views::collection::layouts::Direction;
use crate::views::collection::rows::{Reorder, Selection};
use crate::views::collection::state::{Collection, RowAlignment};
use crate::views::drag::{Drag, DragDelegate, DragOperation, DragOutcome, DragRenewal};
use crate::views::scroll::Animation;

type EndHandler = dyn Fn(&Selection, DragOutcome);
type Mover = dyn Fn(Selection, Gap);

/// The rows themselves are in [`Collection::dragged`], where they follow their items.
#[derive(Default)]
pub(super) struct RowSource {
    begin: Slot<dyn Fn(Selection) -> Option<Drag>>,
    end: Slot<EndHandler>,
    /// Moves the rows, and tells the program.
    pub(super) mover: Slot<Mover>,
    /// The rows for which the payloads were made, and the list's version then.
    described: RefCell<Selection>,
    version: Cell<u64>,
}

impl AnyCollectionView {
    /// Lets the user drag rows. Dragging a selected row drags the whole selection, and dragging any other row drags
    /// that row alone.
    ///
    /// `begin` is called with the rows when a drag starts. It returns what they carry, or `None` if they can be neither
    /// dragged nor reordered.
    ///
    /// If the list changes during the drag, `begin` is called again with the items' new indices, so a payload may hold
    /// indices. The drag is cancelled when none of its items is left.
    pub fn on_drag_rows(&self, begin: impl Fn(Selection) -> Option<Drag> + 'static) {
        self.row_source().begin.set(Rc::new(begin));
    }

    /// Calls `handler` when a drag of rows has ended, after the drop handler has returned. It is given the indices that
    /// the remaining dragged items have then. Remove those items if the outcome is [`DragOutcome::Moved`].
    pub fn on_drag_rows_end(&self, handler: impl Fn(&Selection, DragOutcome) + 'static) {
        self.row_source().end.set(Rc::new(handler));
    }

    pub(super) fn set_reorder_handler(&self, handler: impl Fn(Reorder) + 'static) {
        let mover = crate::bind!(self, |list, rows: Selection, gap: Gap| list.reorder(rows, gap, &handler));
        self.row_source().mover.set(Rc::new(mover));
    }

    fn row_source(&self) -> Rc<RowSource> {
        let source = self.interaction_or_default::<RowSource>();
        self.set_drag_delegate(Some(source.clone()));
        source
    }

    fn reorder(&self, rows: Selection, gap: Gap, handler: impl Fn(Reorder)) {
        let sections: Vec<_> = (0..self.state.section_count()).map(|index| self.state.section_rows(index)).collect();
        let reorder = Reorder::new(rows, gap.index(), sections.partition_point(|section| section.end <= gap.row));
        let (moves, sizes) = (reorder.moves(), reorder.section_sizes(&sections));
        if moves.is_empty() && sections.iter().map(Range::len).eq(sizes.iter().copied()) {
            return;
        }
        if moves.into_iter().try_for_each(|(rows, to)| self.move_rows(rows, to)).is_err() {
            return;
        }
        // Left to themselves, rows at the end of a section would join the next.
        if sizes.len() > 1 {
            self.set_section_sizes(&sizes);
        }
        self.scroll_to_row(reorder.to, RowAlignment::Nearest, Animation::Immediate).ok();
        let laid_out = self.state.laid_out.get();
        handler(reorder);
        // A handler that ran a dialog has had the cells filled from data that was still in the old order.
        if self.state.laid_out.get() != laid_out {
            self.change(|state| state.cells.outdate(0..usize::MAX, CellStatus::Reloaded));
        }
    }
}

impl Collection {
    pub(super) fn dragged_rows(&self) -> Selection {
        self.follow_keys().ok();
        self.dragged.borrow_mut().rows()
    }

    /// The rows that the keyboard moves, and where one step in `direction` takes them.
    fn step(&self, direction: Direction) -> Option<(Selection, Gap)> {
        let focused = self.follow_keys().ok().and_then(|()| self.cells.find(View::contains_focus));
        let rows = self.rows_with(focused.map(|(row, _)| row));
        let (from, side) = match direction {
            Direction::Up | Direction::Left => (rows.first()?, Side::Before),
            Direction::Down | Direction::Right => (rows.rows().next_back()?, Side::After),
        };
        let row = self.row_toward(from, direction)?;
        Some((rows, Gap { row, side }))
    }

    /// The selection, unless `row` is outside it.
    fn rows_with(&self, row: Option<usize>) -> Selection {
        let selection = self.selection();
        row.filter(|&row| !selection.contains(row)).map_or(selection, |row| (row..row + 1).into())
    }
}

impl RowSource {
    fn ask(&self, rows: Selection) -> Option<Drag> {
        let count = Some(rows.len()).filter(|&count| count > 0)?;
        let drag = match self.begin.get() {
            Some(begin) => begin(rows)?,
            None => self.mover.get().map(|_| Drag::default().only(DragOperation::Move))?,
        };
        Some(if drag.count.is_some() { drag } else { drag.with_count(count) })
    }

    fn describe(&self, list: &Collection, rows: Selection) -> Option<Drag> {
        let drag = self.ask(rows.clone());
        self.described.replace(rows);
        self.version.set(list.version.get());
        drag
    }
}

impl DragDelegate for RowSource {
    fn begin(&self, view: &View, pressed: &View, _: Point) -> Option<Drag> {
        let list = view.behavior::<Collection>().filter(|list| list.follow_keys().is_ok())?;
        let (row, holder) = list.cells.find(|cell| pressed.is_descendant_of(cell))?;
        let rows = list.rows_with(Some(row));
        list.dragged.borrow_mut().set_rows(&rows);
        let Some(drag) = list.take_keys(&list.dragged).ok().and_then(|()| self.describe(&list, rows)) else {
            list.dragged.take();
            return None;
        };
        Some(if drag.image.is_some() { drag } else { drag.with_image(&holder.view) })
    }

    fn renew(&self, view: &View) -> DragRenewal {
        let Some(list) = view.behavior::<Collection>() else { return DragRenewal::Gone };
        list.follow_keys().ok();
        if self.version.get() == list.version.get() && list.dragged.borrow_mut().rows() == *self.described.borrow() {
            return DragRenewal::Unchanged;
        }
        self.describe(&list, list.dragged_rows()).map_or(DragRenewal::Gone, DragRenewal::Changed)
    }

    fn end(&self, view: &View, outcome: DragOutcome) {
        let Some(list) = view.behavior::<Collection>() else { return };
        view.bring_up_to_date();
        let rows = list.dragged_rows();
        list.dragged.take();
        self.described.take();
        self.end.get().inspect(|handler| handler(&rows, outcome));
    }
}

impl Interaction for RowSource {
    fn handle_event(&self, view: &View, event: &Event) -> Response {
        let Event::KeyDown(key) = event else { return Response::Ignored };
        let direction = match (key.key, key.modifiers) {
            (Key::Up, Modifiers::ALT) => Direction::Up,
            (Key::Down, Modifiers::ALT) => Direction::Down,
            (Key::Left, Modifiers::ALT) => Direction::Left,
            (Key::Right, Modifiers::ALT) => Direction::Right,
            _ => return Response::Ignored,
        };
        let Some((list, mover)) = view.behavior::<Collection>().zip(self.mover.get()) else { return Response::Ignored };
        let Some((rows, gap)) = list.step(direction) else { return Response::Ignored };
        // Rows that cannot be dragged stay put for the keys too.
        let check = list.change_guard();
        if self.ask(rows.clone()).is_some() && check().is_ok() {
            mover(rows, gap);
            // The row that leads the way has that index now.
            if gap.row < list.count() {
                list.request_scroll_to(gap.row, RowAlignment::Nearest, Animation::Immediate);
                view.set_needs_layout();
            }
        }
        Response::Handled
    }
}

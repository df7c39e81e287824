//! Dropping onto a list's rows, and between them.

use std::any::Any;
use std::rc::Rc;

use super::dragging::RowSource;
use super::gaps::{Gap, RowFlow, ends};
use crate::callback::Slot;
use crate::geometry::{Point, Rect};
use crate::tree::{Interaction, View};
use crate::views::collection::handles::AnyCollectionView;
use crate::views::collection::layouts::overlap;
use crate::views::collection::rows::Reorder;
use crate::views::collection::state::{Collection, RowAlignment};
use crate::views::drag::{DragOperation, DropDelegate, DropHandlers, DropInfo, DropMark, DropProposal, DropTarget};
use crate::views::scroll::Animation;

/// Where in a list a drop lands.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RowDrop {
    /// For a drop on a row, that row. For a drop between rows, the index to insert at, from 0 to the number of rows.
    pub row: usize,
    /// The row nearest to the pointer, or `None` in an empty list. Use it to tell the end of one section from the start
    /// of the next.
    pub nearest_row: Option<usize>,
    /// Whether to move or to copy.
    pub operation: DragOperation,
    /// Where the pointer is in the list.
    pub position: Point,
}

type RestHandler = dyn Fn(&DropInfo, usize);

#[derive(Default)]
struct RowTarget {
    onto: DropHandlers<RowDrop>,
    between: DropHandlers<RowDrop>,
    rest: Slot<RestHandler>,
}

impl AnyCollectionView {
    /// Lets the user reorder the rows, by dragging them or with Alt and the arrow keys.
    ///
    /// The list moves its own rows and updates the sizes of its sections. It then calls `handler`, which must reorder
    /// your data in the same way. The handler may start a nested run.
    ///
    /// ```
    /// # use std::{cell::RefCell, rc::Rc};
    /// # use rondo_ui::{Label, ListView};
    /// # let (list, songs) = (ListView::new(Label::default), Rc::new(RefCell::new(vec!["One", "Two"])));
    /// list.on_reorder(move |reorder| reorder.apply(&mut songs.borrow_mut()));
    /// ```
    pub fn on_reorder(&self, handler: impl Fn(Reorder) + 'static) {
        self.set_reorder_handler(handler);
        self.row_target();
    }

    /// Calls `handler` when a drag that carries a `T` is dropped on a row. The row under such a drag is highlighted,
    /// unless it is being dragged itself.
    ///
    /// The other rules are those of [`on_drop`](View::on_drop). A drop that no row takes is offered to the list's own
    /// `on_drop` handler.
    pub fn on_drop_on_row<T: Any>(&self, handler: impl Fn(&T, RowDrop) + 'static) -> DropTarget<T, RowDrop> {
        self.row_target().onto.set(handler)
    }

    /// Calls `handler` when a drag that carries a `T` is dropped between rows. A line shows where it would land. The
    /// handler should insert the new rows, and may start a nested run.
    ///
    /// If the list also [takes the drop on a row](Self::on_drop_on_row), the middle half of each row counts as the row,
    /// and the rest as the gaps beside it.
    pub fn on_drop_between_rows<T: Any>(&self, handler: impl Fn(&T, RowDrop) + 'static) -> DropTarget<T, RowDrop> {
        let reveal = crate::bind!(self, |list, row: usize| {
            // The row being read keeps its place, which would leave new rows just above it out of sight.
            if list.state.target.get().is_none() {
                list.scroll_to_row(row, RowAlignment::Nearest, Animation::Immediate).ok();
            }
        });
        let count = crate::bind!(self, |list| list.row_count());
        self.row_target().between.set(move |payload, drop: RowDrop| {
            let before = count();
            handler(payload, drop);
            if count() > before {
                reveal(drop.row);
            }
        })
    }

    /// Calls `handler` from the loop when any drag has rested on a row for 0.7 s, for example to open a folder. It is
    /// not called for a row that is being dragged.
    pub fn on_drag_rest_on_row(&self, handler: impl Fn(&DropInfo, usize) + 'static) {
        self.row_target().rest.set(Rc::new(handler));
    }

    fn row_target(&self) -> Rc<RowTarget> {
        let target = self.interaction_or_default::<RowTarget>();
        self.add_drop_delegate(target.clone());
        target
    }
}

impl Collection {
    /// The row at `point` and its frame, unless it is being dragged.
    fn row_to_drop_on(&self, point: Point) -> Option<(usize, Rect)> {
        let (row, holder) = self.cell_under(point)?;
        (!self.dragged.borrow_mut().contains(row)).then(|| (row, holder.view.frame()))
    }

    /// The frames that the last layout gave to the rows in sight, by the indices that their items have now.
    fn frames_in_sight(&self, bounds: Rect) -> Vec<(usize, Rect)> {
        let cells = self.cells.placed().into_iter();
        cells
            .filter_map(|(_, holder)| Some((holder.item()?, holder.view.frame())).filter(|it| overlap(it.1, bounds)))
            .collect()
    }

    fn row_flow(&self, cells: &[(usize, Rect)], bounds: Rect) -> RowFlow {
        let (flow, side) = (self.flow(), self.across());
        let breadth = |rect: Rect| ends(rect, side)[1] - ends(rect, side)[0];
        let has_room_beside = cells.len() == 1 && breadth(cells[0].1) < breadth(bounds) / 2.0;
        RowFlow::of(cells, if has_room_beside { side } else { flow })
    }

    /// A rule that marks `row`'s cell wherever later frames put it. With no row, it marks the whole list.
    fn mark(
        &self,
        row: Option<usize>,
        shape: impl Fn(Rect) -> DropMark + 'static,
    ) -> impl Fn(&View) -> Option<DropMark> + 'static {
        let cell =
            row.and_then(|row| self.cells.get(row)).map(|holder| (holder.view.reuse_count(), Rc::downgrade(&holder)));
        move |list| {
            let Some((reuse_count, holder)) = &cell else { return Some(DropMark::Highlight(list.bounds())) };
            holder
                .upgrade()
                .filter(|holder| holder.view.reuse_count() == *reuse_count)
                .map(|holder| shape(holder.view.frame()))
        }
    }
}

/// A drag over a list.
struct DragOverList<'a> {
    list: &'a Rc<Collection>,
    view: &'a View,
    drag: &'a DropInfo,
    row_flow: RowFlow,
    /// `None` in an empty list.
    gap: Option<Gap>,
}

impl DragOverList<'_> {
    fn place(row: usize, nearest_row: Option<usize>) -> impl Fn(DropInfo) -> RowDrop {
        move |drag| RowDrop { row, nearest_row, operation: drag.operation, position: drag.position }
    }

    fn line(&self) -> impl Fn(&View) -> Option<DropMark> + 'static {
        let (row_flow, gap) = (self.row_flow, self.gap);
        let line = move |frame| DropMark::Line(gap.map_or(frame, |gap| row_flow.line(frame, gap.side)));
        self.list.mark(gap.map(|gap| gap.row), line)
    }

    fn onto(&self, handlers: &DropHandlers<RowDrop>, row: usize) -> Option<DropProposal> {
        handlers.propose(self.drag, Self::place(row, Some(row)), self.list.mark(Some(row), DropMark::Highlight))
    }

    fn between(&self, handlers: &DropHandlers<RowDrop>) -> Option<DropProposal> {
        let place = Self::place(self.gap.map_or(self.list.count(), Gap::index), self.gap.map(|gap| gap.row));
        let insert = || handlers.propose(self.drag, &place, self.line());
        if self.drag.asks_for_copy() { insert().or_else(|| self.reorder()) } else { self.reorder().or_else(insert) }
    }

    fn reorder(&self) -> Option<DropProposal> {
        let is_own = self.drag.source().as_ref() == Some(self.view) && self.list.dragged.borrow().may_have_rows();
        let mover = self.view.interaction::<RowSource>().filter(|_| is_own)?.mover.get()?;
        let (list, gap) = (self.list.clone(), self.gap?);
        Some(DropProposal::reorder(move || mover(list.dragged_rows(), gap)).with_mark(self.line()))
    }
}

impl Interaction for RowTarget {}

impl DropDelegate for RowTarget {
    fn propose(&self, view: &View, drag: &DropInfo) -> Option<DropProposal> {
        let list = view.behavior::<Collection>().filter(|list| list.follow_keys().is_ok())?;
        let (cells, point, check) = (list.frames_in_sight(view.bounds()), drag.position, list.change_guard());
        let row_flow = list.row_flow(&cells, view.bounds());
        let over =
            DragOverList { list: &list, view, drag, row_flow, gap: row_flow.gap_at(&cells, list.count(), point) };
        let under = list.row_to_drop_on(point);
        // A rule that edits the list has made these indices wrong.
        let onto = || under.filter(|_| check().is_ok()).and_then(|(row, _)| over.onto(&self.onto, row));
        let between = || check().ok().and_then(|()| over.between(&self.between));
        let is_in_middle = under.is_some_and(|(_, frame)| row_flow.is_in_middle(frame, point));
        (if is_in_middle { onto().or_else(between) } else { between().or_else(onto) }).filter(|_| check().is_ok())
    }

    fn rest(&self, view: &View, drag: &DropInfo) {
        let under = view.behavior::<Collection>().and_then(|list| list.row_to_drop_on(drag.position));
        under.zip(self.rest.get()).inspect(|((row, _), handler)| handler(drag, *row));
    }
}

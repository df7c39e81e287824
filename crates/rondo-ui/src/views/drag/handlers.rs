//! Closures that make any view a source or a target.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use super::delegate::{DragDelegate, DragRenewal, DropDelegate, DropProposal};
use super::mark::DropMark;
use super::payload::{Drag, DragOutcome, DropInfo};
use super::target::{DropHandlers, DropTarget};
use crate::callback::Slot;
use crate::geometry::Point;
use crate::tree::{Interaction, ReuseCount, View};

type Begin = dyn Fn(Point) -> Option<Drag>;

impl View {
    /// Lets the user drag this view, with the mouse or with a finger after a long press.
    ///
    /// `begin` is called when a drag starts, with the point that was pressed. It returns what the drag carries, or
    /// `None` for no drag.
    ///
    /// ```
    /// # use rondo_ui::{Drag, Label};
    /// struct Tag(&'static str);
    /// let (tag, photo) = (Label::new("Holidays"), Label::new("Beach"));
    /// tag.on_drag(|_| Some(Drag::new(Tag("Holidays"))));
    /// photo.on_drop(|tag: &Tag, _| println!("tagged as {}", tag.0));
    /// ```
    ///
    /// If `begin` is replaced during a drag, as happens when a list fills the cell again, the new handler is asked for
    /// new payloads. A payload may therefore hold the row.
    pub fn on_drag(&self, begin: impl Fn(Point) -> Option<Drag> + 'static) {
        let handlers = self.interaction_or_default::<SourceHandlers>();
        handlers.begin.set(Rc::new(begin));
        self.set_drag_delegate(Some(handlers));
    }

    /// Calls `handler` when a drag from this view has ended, after the drop handler has returned.
    ///
    /// If this view is in a list's cell and the item has been removed by then, the outcome is `Cancelled`. A row that
    /// the handler has captured is out of date in that case.
    pub fn on_drag_end(&self, handler: impl Fn(DragOutcome) + 'static) {
        self.interaction_or_default::<SourceHandlers>().end.set(Rc::new(handler));
    }

    /// Calls `handler` when a drag that carries a `T` is dropped on this view. The view is highlighted while such a
    /// drag is over it. The handler may start a nested run.
    ///
    /// A view has one handler for each type, and this replaces only the one for `T`. A drag with several payloads goes
    /// to the handler whose type was added first.
    pub fn on_drop<T: Any>(&self, handler: impl Fn(&T, DropInfo) + 'static) -> DropTarget<T> {
        self.target_handlers().handlers.set(handler)
    }

    /// Calls `handler` with `true` when a drag that [`on_drop`](Self::on_drop) would take comes over this view, and
    /// with `false` when it leaves, is cancelled or is about to drop.
    pub fn on_drop_hover(&self, handler: impl Fn(bool) + 'static) {
        self.target_handlers().hover.set(Rc::new(handler));
    }

    /// Calls `handler` from the loop when any drag has rested on this view for 0.7 s, for example to open a folder.
    pub fn on_drag_rest(&self, handler: impl Fn(DropInfo) + 'static) {
        self.target_handlers().rest.set(Rc::new(handler));
    }

    fn target_handlers(&self) -> Rc<TargetHandlers> {
        self.interaction().unwrap_or_else(|| {
            let handlers = self.interaction_or_default::<TargetHandlers>();
            self.add_last_drop_delegate(handlers.clone());
            handlers
        })
    }
}

#[derive(Default)]
struct SourceHandlers {
    begin: Slot<Begin>,
    end: Slot<dyn Fn(DragOutcome)>,
    current: RefCell<Option<Dragged>>,
}

/// The item that is being dragged, with its own handlers: the view's may come to be another item's.
#[derive(Clone)]
struct Dragged {
    position: Point,
    reuse_count: ReuseCount,
    begin: Rc<Begin>,
    end: Option<Rc<dyn Fn(DragOutcome)>>,
}

impl Dragged {
    fn is_in(&self, view: &View) -> bool {
        view.bring_up_to_date() && view.reuse_count() == self.reuse_count
    }
}

impl SourceHandlers {
    fn ask(&self, view: &View, position: Point) -> Option<Drag> {
        let (begin, reuse_count) = (self.begin.get()?, view.reuse_count());
        let drag = begin(position)?;
        self.current.replace(Some(Dragged { position, reuse_count, begin, end: self.end.get() }));
        Some(drag)
    }
}

impl Interaction for SourceHandlers {}

impl DragDelegate for SourceHandlers {
    fn begin(&self, view: &View, _: &View, position: Point) -> Option<Drag> {
        self.ask(view, position)
    }

    fn renew(&self, view: &View) -> DragRenewal {
        let dragged = self.current.borrow().clone();
        match dragged.filter(|dragged| dragged.is_in(view)).zip(self.begin.get()) {
            Some((dragged, begin)) if Rc::ptr_eq(&dragged.begin, &begin) => DragRenewal::Unchanged,
            Some((dragged, _)) => self.ask(view, dragged.position).map_or(DragRenewal::Gone, DragRenewal::Changed),
            None => DragRenewal::Gone,
        }
    }

    fn end(&self, view: &View, outcome: DragOutcome) {
        let Some(dragged) = self.current.take() else { return };
        let (handler, outcome) =
            if dragged.is_in(view) { (self.end.get(), outcome) } else { (dragged.end, DragOutcome::Cancelled) };
        handler.inspect(|handler| handler(outcome));
    }
}

#[derive(Default)]
struct TargetHandlers {
    handlers: DropHandlers<DropInfo>,
    hover: Slot<dyn Fn(bool)>,
    rest: Slot<dyn Fn(DropInfo)>,
}

impl Interaction for TargetHandlers {}

impl DropDelegate for TargetHandlers {
    fn propose(&self, _: &View, drag: &DropInfo) -> Option<DropProposal> {
        self.handlers.propose(drag, |drag| drag, |view| Some(DropMark::Highlight(view.bounds())))
    }

    fn hover_changed(&self, _: &View, is_over: bool) {
        self.hover.get().inspect(|handler| handler(is_over));
    }

    fn rest(&self, _: &View, drag: &DropInfo) {
        self.rest.get().inspect(|handler| handler(drag.clone()));
    }
}

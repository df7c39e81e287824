//! Drop handlers, one for each type of payload.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::cargo::{DragOperation, DropInfo};
use super::delegate::DropProposal;
use super::mark::DropMark;
use crate::callback::Slot;
use crate::tree::View;

type Handler<T, P, R> = dyn Fn(&T, P) -> R;

/// The handler for payloads of type `T` that was just set, for narrowing what it takes. `P` says where a drop lands.
/// Its view owns the handler, so this need not be kept.
pub struct DropTarget<T, P = DropInfo>(Rc<Taker<T, P>>);

struct Taker<T, P> {
    handler: Box<Handler<T, P, ()>>,
    rule: Slot<Handler<T, P, bool>>,
    operation: Cell<Option<DragOperation>>,
    shows_mark: Cell<bool>,
}

impl<T, P> DropTarget<T, P> {
    /// Takes only what `rule` accepts. What it refuses is offered to the views around. It is asked at every move of the
    /// pointer, so it should be quick and change nothing.
    pub fn only_if(self, rule: impl Fn(&T, P) -> bool + 'static) -> Self {
        self.0.rule.set(Rc::new(rule));
        self
    }

    /// Always does `operation`, whatever keys are held, and refuses a drag whose source does not allow it.
    pub fn only(self, operation: DragOperation) -> Self {
        self.0.operation.set(Some(operation));
        self
    }

    /// Shows no highlight or insertion line, for a view that [draws its own](View::on_drop_hover).
    pub fn without_mark(self) -> Self {
        self.0.shows_mark.set(false);
        self
    }
}

impl<T, P> std::fmt::Debug for DropTarget<T, P> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("DropTarget").field(&std::any::type_name::<T>()).finish()
    }
}

trait AnyTaker<P>: Any {
    fn propose(self: Rc<Self>, drag: &DropInfo, place: &dyn Fn(DropInfo) -> P) -> Option<DropProposal>;
    fn shows_mark(&self) -> bool;
}

impl<T: Any, P: 'static> AnyTaker<P> for Taker<T, P> {
    fn propose(self: Rc<Self>, drag: &DropInfo, place: &dyn Fn(DropInfo) -> P) -> Option<DropProposal> {
        let mut drag = drag.clone();
        drag.operation = self.operation.get().unwrap_or(drag.operation);
        let payload = drag.payload().filter(|_| drag.allows(drag.operation))?;
        if self.rule.get().is_some_and(|rule| !rule(payload, place(drag.clone()))) {
            return None;
        }
        let place = place(drag.clone());
        Some(DropProposal::new(drag.operation, move || {
            if let Some(payload) = drag.payload() {
                (self.handler)(payload, place);
            }
        }))
    }

    fn shows_mark(&self) -> bool {
        self.shows_mark.get()
    }
}

/// In the order in which their types were first given, which is the order of preference.
pub(crate) struct Takers<P>(RefCell<Vec<Rc<dyn AnyTaker<P>>>>);

impl<P> Default for Takers<P> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<P: 'static> Takers<P> {
    pub(crate) fn set<T: Any>(&self, handler: impl Fn(&T, P) + 'static) -> DropTarget<T, P> {
        let (rule, operation) = Default::default();
        let taker = Rc::new(Taker { handler: Box::new(handler), rule, operation, shows_mark: Cell::new(true) });
        let index = self.0.borrow().iter().position(|each| (&**each as &dyn Any).is::<Taker<T, P>>());
        match index {
            Some(index) => {
                let _former = std::mem::replace(&mut self.0.borrow_mut()[index], taker.clone());
            }
            None => self.0.borrow_mut().push(taker.clone()),
        }
        DropTarget(taker)
    }

    /// The offer of the first handler that takes `drag`.
    pub(crate) fn propose(
        &self,
        drag: &DropInfo,
        place: impl Fn(DropInfo) -> P,
        mark: impl Fn(&View) -> Option<DropMark> + 'static,
    ) -> Option<DropProposal> {
        let takers = self.0.borrow().clone();
        let (taker, proposal) = takers.iter().find_map(|each| Some((each, each.clone().propose(drag, &place)?)))?;
        Some(if taker.shows_mark() { proposal.with_mark(mark) } else { proposal })
    }
}

//! Drop handlers, one for each type of payload.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::delegate::DropProposal;
use super::mark::DropMark;
use super::payload::{DragOperation, DropInfo};
use crate::callback::Slot;
use crate::tree::View;

type Handler<T, P, R> = dyn Fn(&T, P) -> R;

/// Options for the drop handler that was just set, as returned by [`View::on_drop`]. `T` is the payload's type, and `P`
/// describes where a drop lands.
///
/// The view owns the handler, so you need not keep this value.
pub struct DropTarget<T, P = DropInfo>(Rc<TypedHandler<T, P>>);

struct TypedHandler<T, P> {
    handler: Box<Handler<T, P, ()>>,
    rule: Slot<Handler<T, P, bool>>,
    operation: Cell<Option<DragOperation>>,
    shows_mark: Cell<bool>,
}

impl<T, P> DropTarget<T, P> {
    /// Takes only the drops that `rule` accepts. Other drags are offered to the view's other handlers, and then to its
    /// superviews. The rule runs at every move of the pointer, so it should be quick and change nothing.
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

trait AnyHandler<P>: Any {
    fn propose(self: Rc<Self>, drag: &DropInfo, place: &dyn Fn(DropInfo) -> P) -> Option<DropProposal>;
    fn shows_mark(&self) -> bool;
}

impl<T: Any, P: 'static> AnyHandler<P> for TypedHandler<T, P> {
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
pub(crate) struct DropHandlers<P>(RefCell<Vec<Rc<dyn AnyHandler<P>>>>);

impl<P> Default for DropHandlers<P> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<P: 'static> DropHandlers<P> {
    pub(crate) fn set<T: Any>(&self, handler: impl Fn(&T, P) + 'static) -> DropTarget<T, P> {
        let (rule, operation) = Default::default();
        let typed = Rc::new(TypedHandler { handler: Box::new(handler), rule, operation, shows_mark: Cell::new(true) });
        let index = self.0.borrow().iter().position(|each| (&**each as &dyn Any).is::<TypedHandler<T, P>>());
        match index {
            Some(index) => {
                let _former = std::mem::replace(&mut self.0.borrow_mut()[index], typed.clone());
            }
            None => self.0.borrow_mut().push(typed.clone()),
        }
        DropTarget(typed)
    }

    /// The offer of the first handler that takes `drag`.
    pub(crate) fn propose(
        &self,
        drag: &DropInfo,
        place: impl Fn(DropInfo) -> P,
        mark: impl Fn(&View) -> Option<DropMark> + 'static,
    ) -> Option<DropProposal> {
        let handlers = self.0.borrow().clone();
        let (typed, proposal) = handlers.iter().find_map(|each| Some((each, each.clone().propose(drag, &place)?)))?;
        Some(if typed.shows_mark() { proposal.with_mark(mark) } else { proposal })
    }
}

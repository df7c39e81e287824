//! Tells traces and watchdogs what the loop is doing. With none of them on, a span costs one test of a flag.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use crate::vocabulary::callout::{Callout, Label};
use crate::vocabulary::mode::Mode;

/// A stretch of the loop's time. Spans nest.
#[derive(Clone)]
pub(crate) enum Span {
    Turn(Mode),
    /// A wait that may block.
    Sleep,
    Callback(Callback),
}

#[derive(Clone)]
pub(crate) struct Callback {
    pub(crate) callout: Callout,
    pub(crate) label: Label,
    pub(crate) mode: Option<Mode>,
}

/// It is told of the end of exactly those spans whose beginning it was told of. It must call no user code.
pub(crate) trait Listener {
    fn begin(&self, span: &Span);
    fn end(&self);
}

type Listeners = Rc<Vec<Rc<dyn Listener>>>;

#[derive(Default)]
pub(crate) struct Monitor {
    is_on: Cell<bool>,
    listeners: RefCell<Listeners>,
}

impl Monitor {
    pub(crate) fn add(&self, listener: Rc<dyn Listener>) {
        self.edit(|listeners| listeners.push(listener));
    }

    pub(crate) fn remove<L: Listener>(&self, listener: &Rc<L>) {
        self.edit(|listeners| listeners.retain(|other| !std::ptr::addr_eq(Rc::as_ptr(other), Rc::as_ptr(listener))));
    }

    fn edit(&self, edit: impl FnOnce(&mut Vec<Rc<dyn Listener>>)) {
        let mut listeners = self.listeners.borrow_mut();
        edit(Rc::make_mut(&mut listeners));
        self.is_on.set(!listeners.is_empty());
    }

    /// The span lasts until the result is dropped.
    #[inline(always)]
    pub(crate) fn span(&self, describe: impl FnOnce() -> Span) -> OpenSpan {
        OpenSpan(if self.is_on.get() { Some(self.begin(describe)) } else { None })
    }

    #[cold]
    #[inline(never)]
    fn begin(&self, describe: impl FnOnce() -> Span) -> Listeners {
        let (span, listeners) = (describe(), self.listeners.borrow().clone());
        listeners.iter().for_each(|listener| listener.begin(&span));
        listeners
    }
}

pub(crate) struct OpenSpan(Option<Listeners>);

impl Drop for OpenSpan {
    #[inline(always)]
    fn drop(&mut self) {
        #[cold]
        #[inline(never)]
        fn end(listeners: Listeners) {
            listeners.iter().for_each(|listener| listener.end());
        }

        if let Some(listeners) = self.0.take() {
            end(listeners);
        }
    }
}

//! A list of the views made on this thread, kept only for tests that look for leaks.

use std::any::Any;
use std::cell::RefCell;
use std::rc::{Rc, Weak};

thread_local! {
    static CURRENT: RefCell<Weak<Census>> = RefCell::default();
}

/// Records every view that is made while it lives.
#[derive(Default)]
pub(crate) struct Census(pub(super) RefCell<Vec<Weak<dyn Any>>>);

impl Census {
    pub(crate) fn start() -> Rc<Self> {
        let census = Rc::default();
        CURRENT.set(Rc::downgrade(&census));
        census
    }

    pub(super) fn record<Node: Any>(node: &Rc<Node>) {
        let Ok(Some(census)) = CURRENT.try_with(|current| current.borrow().upgrade()) else { return };
        let mut nodes = census.0.borrow_mut();
        if nodes.len() == nodes.capacity() {
            nodes.retain(|node| node.strong_count() > 0);
            let alive = nodes.len();
            nodes.reserve(alive);
        }
        nodes.push(Rc::<Node>::downgrade(node));
    }
}

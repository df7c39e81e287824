//! The default waiter.

use std::io;
use std::rc::Rc;
use std::task::Waker;
use std::time::Instant;

use super::interface::{Wait, Waiter};
use super::reactor::Watcher;

/// The waiter that every loop starts with. It sleeps in calloop and watches descriptors on the loop's own thread.
///
/// It opens nothing until it first has to block or to watch a descriptor.
#[derive(Debug)]
pub struct CalloopWaiter(Watcher);

impl CalloopWaiter {
    pub(crate) fn has_descriptors(&self) -> bool {
        self.0.0.borrow().has_watches()
    }

    /// Whether a wait has found a ready descriptor that the loop has not yet seen.
    pub(crate) fn found_descriptor(&self) -> bool {
        !self.0.0.borrow().ready.is_empty()
    }
}

impl Default for CalloopWaiter {
    fn default() -> Self {
        Self(Watcher(Rc::default()))
    }
}

impl Waiter for CalloopWaiter {
    fn waker(&self) -> Waker {
        self.0.0.borrow().waker()
    }

    fn wait(&mut self, until: Wait) -> io::Result<()> {
        let mut reactor = self.0.0.borrow_mut();
        match until {
            Wait::Poll => reactor.poll(),
            Wait::Until(date) => reactor.sleep(Some(date.saturating_duration_since(Instant::now()))),
            Wait::Forever => reactor.sleep(None),
        }
    }

    fn watcher(&self) -> Option<Watcher> {
        Some(self.0.clone())
    }
}

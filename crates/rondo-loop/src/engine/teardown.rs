//! The end of a loop.

use std::mem;

use super::descriptors::Descriptors;
use super::state::State;
use crate::store::release_pools::PoolMark;
use crate::waiter::calloop_waiter::CalloopWaiter;
use crate::waiter::interface::Waiter;

impl State {
    /// Drops everything that the loop holds, which also breaks the cycles through callbacks that hold the loop.
    pub(crate) fn end(&self) {
        self.ended.set(true);
        // Timers go out of reach before any user code runs, since their handles can no longer cancel them.
        let (blocks, timers) = (self.blocks.take(), self.timers.borrow_mut().clear());
        self.inbox.close();
        drop(blocks);
        self.drain_pool(PoolMark::BOTTOM);
        drop(timers);
        let items = self.items.borrow().all();
        items.iter().for_each(|item| self.invalidate(item));
        self.descriptors.replace(Descriptors::new(None));
        self.first_reactor.take();
        let unused: Box<dyn Waiter> = Box::new(CalloopWaiter::default());
        // The borrow fails if the process is exiting from inside the waiter.
        let waiter = self.waiter.try_borrow_mut().map(|mut old| mem::replace(&mut *old, unused));
        drop(waiter);
    }
}

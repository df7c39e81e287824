//! The loop's replaceable way of sleeping.

use std::io;
use std::task::Waker;
use std::time::Instant;

use super::reactor::Watcher;
use crate::clock::Clock;

/// How long a [`Waiter`] may block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    /// Not at all: take in what has arrived and return.
    Poll,
    /// Until this time on the waiter's clock.
    Until(Instant),
    /// Until something happens.
    Forever,
}

/// Puts a loop's thread to sleep. Install one with [`RunLoop::set_waiter`](crate::RunLoop::set_waiter).
pub trait Waiter {
    /// A waker that ends the current wait, or else the next one.
    ///
    /// The loop asks at installation, and when a [`Host`](crate::Host) comes or goes. Any thread may invoke the waker,
    /// but only while the loop is in a blocking wait or on its way into or out of one.
    fn waker(&self) -> Waker;

    /// Blocks until the waker is invoked, the waiter has news of its own, or `until` says to stop.
    ///
    /// Every turn calls this at least once, with [`Wait::Poll`] if it has work. Returning early is harmless: if
    /// nothing is ready the loop waits again, and observers see no turn.
    ///
    /// The waiter may signal ports and sources, post blocks and start timers from in here, and the same turn
    /// sees them. None of that invokes the waker, so return afterwards instead of blocking. Starting a run fails with
    /// [`RunError::InsideWaiter`](crate::RunError::InsideWaiter), unless a
    /// [host is attached here](crate::Host::attach_inside_wait).
    ///
    /// # Errors
    /// The run finishes its turn and returns [`RunResult::Failed`](crate::RunResult::Failed). An outer or later run
    /// calls the waiter again, so keep returning an error that is final.
    fn wait(&mut self, until: Wait) -> io::Result<()>;

    /// The clock that dates timers and deadlines. The loop asks once, at installation.
    fn clock(&self) -> Clock {
        Clock::system()
    }

    /// The descriptors that [`wait`](Self::wait) watches. A waiter that wraps a
    /// [`CalloopWaiter`](crate::CalloopWaiter) passes on that one's.
    ///
    /// After a wait that finds n descriptors ready, up to n - 1 turns serve them without calling `wait`.
    ///
    /// With `None`, the first descriptor port starts a thread that does the watching.
    fn watcher(&self) -> Option<Watcher> {
        None
    }
}

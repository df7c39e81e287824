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

/// The way in which a loop sleeps. Implement it to sleep in a toolkit's event pump, and install it with
/// [`RunLoop::set_waiter`](crate::RunLoop::set_waiter).
///
/// ```
/// use rondo_loop::{RunLoop, Wait, Waiter};
/// use std::{io, sync::Arc, task::{Wake, Waker}, thread::{self, Thread}, time::Instant};
///
/// struct Unpark(Thread);
///
/// impl Wake for Unpark {
///     fn wake(self: Arc<Self>) {
///         self.0.unpark();
///     }
/// }
///
/// struct Parker;
///
/// impl Waiter for Parker {
///     fn waker(&self) -> Waker {
///         Arc::new(Unpark(thread::current())).into()
///     }
///
///     fn wait(&mut self, until: Wait) -> io::Result<()> {
///         match until {
///             Wait::Poll => {}
///             Wait::Until(date) => thread::park_timeout(date.saturating_duration_since(Instant::now())),
///             Wait::Forever => thread::park(),
///         }
///         Ok(())
///     }
/// }
///
/// RunLoop::current().set_waiter(Box::new(Parker))?;
/// # Ok::<(), rondo_loop::SetWaiterError>(())
/// ```
pub trait Waiter {
    /// Returns a waker that ends the present wait or, if there is none, the next one.
    ///
    /// The loop asks for it when the waiter is installed, and when a [`Host`](crate::Host) is attached or dropped. Any
    /// thread may invoke the waker, but only while the loop is in a blocking wait or on its way into or out of one.
    fn waker(&self) -> Waker;

    /// Blocks until the waker is invoked, the waiter has an event of its own, or the time in `until` has come.
    ///
    /// Every turn calls this at least once, with [`Wait::Poll`] if the loop has work, so a busy loop still takes in
    /// events. Returning early is harmless: if nothing is ready the loop waits again, and observers see no turn.
    ///
    /// From in here you may signal ports and sources, post blocks and start timers, and the same turn sees them. None
    /// of that invokes the waker, so return afterwards instead of blocking. Starting a run fails with
    /// [`RunError::InsideWaiter`](crate::RunError::InsideWaiter), unless a [host is attached
    /// here](crate::Host::attach_inside_wait).
    ///
    /// # Errors
    /// After an error, the run finishes its turn and returns [`RunResult::Failed`](crate::RunResult::Failed). An outer
    /// or later run calls the waiter again, so keep returning an error that is permanent.
    fn wait(&mut self, until: Wait) -> io::Result<()>;

    /// Returns the clock for timers and deadlines. The loop asks when the waiter is installed, and when a
    /// [`Host`](crate::Host) is attached or dropped.
    fn clock(&self) -> Clock {
        Clock::system()
    }

    /// Returns the set of descriptors that [`wait`](Self::wait) watches. If your waiter wraps a
    /// [`CalloopWaiter`](crate::CalloopWaiter), return that one's.
    ///
    /// After a wait that finds n descriptors ready, up to n - 1 turns serve them without calling `wait`.
    ///
    /// With `None`, the default, the first descriptor port starts a thread that does the watching.
    fn watcher(&self) -> Option<Watcher> {
        None
    }
}

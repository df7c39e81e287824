//! A loop as other threads see it.

use std::fmt;
use std::sync::{Arc, LazyLock};

use crate::store::inbox::{Inbox, InboxFlags};
use crate::vocabulary::callout::{Place, Urgency};
use crate::vocabulary::error::LoopEnded;
use crate::vocabulary::mode::Modes;

/// Lets any thread send work to a [`RunLoop`](crate::RunLoop). Get one from
/// [`RunLoop::handle`](crate::RunLoop::handle).
///
/// A handle does not keep the loop or a run alive. [`Handle::main`] has an example.
#[derive(Clone)]
pub struct Handle(pub(crate) Arc<Inbox>);

impl Handle {
    /// Returns the handle of the main thread's loop.
    ///
    /// You can post to it before the main thread has made its loop; the blocks wait. The main thread is recognised by
    /// its name, `main`. If several threads have that name, it is the first to use a loop.
    ///
    /// ```standalone_crate
    /// use rondo_loop::{Handle, RunLoop};
    /// use std::{sync::mpsc, thread};
    ///
    /// let (report, ran_on) = mpsc::channel();
    /// let on_main = move || report.send(thread::current().id()).unwrap();
    /// thread::spawn(move || Handle::main().post(on_main)).join().unwrap()?;
    /// assert!(Handle::main().is_current());
    /// RunLoop::current().run();
    /// assert_eq!(ran_on.try_recv(), Ok(thread::current().id()));
    /// # Ok::<(), rondo_loop::LoopEnded>(())
    /// ```
    pub fn main() -> Self {
        static MAIN: LazyLock<Handle> = LazyLock::new(|| Handle(Arc::new(Inbox::new())));
        MAIN.clone()
    }

    /// Queues `block` to run once on the loop's thread, in the common modes, and wakes the loop.
    ///
    /// Blocks run in the order in which they were queued. The loop works off a backlog 2 ms at a time, and serves
    /// timers and input in between. A block that is still queued when the loop's thread ends is dropped on that thread.
    ///
    /// # Errors
    /// The loop's thread has ended.
    #[inline]
    #[track_caller]
    pub fn post(&self, block: impl FnOnce() + Send + 'static) -> Result<(), LoopEnded> {
        self.post_in_modes(Modes::COMMON, block)
    }

    /// Like [`post`](Self::post), but the block waits for a run in one of `modes`.
    #[inline]
    #[track_caller]
    pub fn post_in_modes(
        &self,
        modes: impl Into<Modes>,
        block: impl FnOnce() + Send + 'static,
    ) -> Result<(), LoopEnded> {
        self.0.post(modes.into(), Urgency::Waking, Place::caller(), block)
    }

    /// Like [`post_in_modes`](Self::post_in_modes), but does not wake the loop. The block runs when something else
    /// does.
    #[track_caller]
    pub fn post_without_waking(
        &self,
        modes: impl Into<Modes>,
        block: impl FnOnce() + Send + 'static,
    ) -> Result<(), LoopEnded> {
        self.0.post(modes.into(), Urgency::Quiet, Place::caller(), block)
    }

    /// Wakes the loop, so that it finishes its turn and tests the run's condition. See
    /// [`RunLoop::wake_up`](crate::RunLoop::wake_up).
    pub fn wake_up(&self) {
        self.0.raise(InboxFlags::WAKE_UP);
    }

    /// Wakes the loop and ends its innermost run. See [`RunLoop::stop`](crate::RunLoop::stop).
    pub fn stop(&self) {
        self.0.raise(InboxFlags::STOP);
    }

    /// Returns whether the loop is asleep. It is not asleep during a turn, once something has woken it, or outside a
    /// run. The answer may be out of date at once, so use it only for monitoring.
    pub fn is_waiting(&self) -> bool {
        self.0.is_asleep()
    }

    /// Keeps a [`VirtualClock`](crate::VirtualClock) on this loop from skipping ahead, until the result is dropped.
    ///
    /// Give a hold to each job that you start on a thread of your own, and drop it after posting the job's result.
    /// Tests then wait for the job. On the real clock a hold has no effect.
    pub fn hold_clock(&self) -> ClockHold {
        self.0.hold_clock();
        ClockHold(self.clone())
    }
}

/// Handles are equal if they reach the same loop.
impl PartialEq for Handle {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Handle {}

impl fmt::Debug for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Handle").field(&Arc::as_ptr(&self.0)).finish()
    }
}

/// Makes a loop on the virtual clock wait in real time, for as long as it exists. See [`Handle::hold_clock`].
#[derive(Debug)]
#[must_use = "the clock is held only until this is dropped"]
pub struct ClockHold(Handle);

impl Drop for ClockHold {
    fn drop(&mut self) {
        self.0.0.release_clock();
    }
}

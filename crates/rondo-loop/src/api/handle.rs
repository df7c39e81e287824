//! A loop as other threads see it.

use std::fmt;
use std::sync::{Arc, LazyLock};

use crate::store::inbox::{Inbox, News};
use crate::vocabulary::callout::{Place, Urgency};
use crate::vocabulary::error::LoopEnded;
use crate::vocabulary::mode::Modes;

/// Reaches a [`RunLoop`](crate::RunLoop) from any thread. It keeps neither the loop nor a run alive.
#[derive(Clone)]
pub struct Handle(pub(crate) Arc<Inbox>);

impl Handle {
    /// The main thread's loop. Posting to it in the common modes is what the main dispatch queue is on Apple's systems.
    ///
    /// It works before that thread has made its loop, and the posts wait. The main thread is the first to use a loop
    /// among those named `main`, which is the name that Rust gives to the thread that runs `fn main`.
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
    /// Blocks run in the order in which they were queued. One that is still queued when the loop's thread ends is
    /// dropped there. A backlog is run 2 ms at a time, with the rest of the turn in between.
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

    /// Like [`post_in_modes`](Self::post_in_modes), but a sleeping loop sleeps on, as after `CFRunLoopPerformBlock`.
    #[track_caller]
    pub fn post_without_waking(
        &self,
        modes: impl Into<Modes>,
        block: impl FnOnce() + Send + 'static,
    ) -> Result<(), LoopEnded> {
        self.0.post(modes.into(), Urgency::Quiet, Place::caller(), block)
    }

    /// [`RunLoop::wake_up`](crate::RunLoop::wake_up), from any thread.
    pub fn wake_up(&self) {
        self.0.tell(News::WAKE_UP);
    }

    /// [`RunLoop::stop`](crate::RunLoop::stop), from any thread.
    pub fn stop(&self) {
        self.0.tell(News::STOP);
    }

    /// Whether the loop is asleep, as `CFRunLoopIsWaiting` says. It is not while it takes a turn, once something has
    /// woken it, or outside a run. The answer may be out of date at once, so use it only to watch a loop.
    pub fn is_waiting(&self) -> bool {
        self.0.is_asleep()
    }

    /// Keeps a [`VirtualClock`](crate::VirtualClock) from skipping ahead until the token is dropped.
    ///
    /// Give one to each job on another thread, and drop it after posting the result. On the real clock it only counts.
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

/// While one exists, a loop on the virtual clock really sleeps instead of advancing. See [`Handle::hold_clock`].
#[derive(Debug)]
#[must_use = "the clock is held only until this is dropped"]
pub struct ClockHold(Handle);

impl Drop for ClockHold {
    fn drop(&mut self) {
        self.0.0.release_clock();
    }
}

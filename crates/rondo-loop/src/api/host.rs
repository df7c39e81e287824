//! Driving the loop from another one.

use std::fmt;
use std::ops::ControlFlow;

use super::run_loop::RunLoop;
use crate::engine::hosted::HostedRun;
use crate::vocabulary::error::SetWaiterError;
use crate::vocabulary::mode::Mode;
use crate::vocabulary::run::RunResult;
use crate::waiter::interface::{Wait, Waiter};

/// Lets an event loop that already owns this thread, such as winit's `run_app`, drive the thread's [`RunLoop`].
///
/// The host calls [`resume`](Self::resume) each time that it is about to sleep, and sleeps no longer than it is told.
/// Observers see one long run, whose waits are the host's. The `hosted` example shows it with winit.
///
/// The host's own handlers are outside that run. They may post, start items, autorelease and stop it, and the next
/// `resume` sees that. A nested run sleeps in the loop's own [`Waiter`], and the host waits until it returns.
///
/// Dropping this ends the run, and leaves the loop able to run by itself again.
#[must_use = "the loop is hosted only until this is dropped"]
pub struct Host {
    run_loop: RunLoop,
    run: HostedRun,
}

impl Host {
    /// Attaches to this thread's loop, in the default mode.
    ///
    /// `wake` must end the host's present sleep, or else its next. Any thread may call it, at most once per sleep.
    ///
    /// # Errors
    /// A run is in progress, the loop has a host already, or its descriptor ports cannot be moved to a watcher thread.
    pub fn attach(wake: impl Fn() + Send + Sync + 'static) -> Result<Self, SetWaiterError> {
        let run_loop = RunLoop::current();
        Ok(Self { run: HostedRun::attach(&run_loop.0, wake)?, run_loop })
    }

    /// Attaches from inside [`Waiter::wait`], for when the system keeps the thread in a loop of its own there, as
    /// Windows and macOS do during a live resize. Drop the host when that loop ends, and then return from the wait.
    ///
    /// The hosted run is nested in the one that waits, and a stop ends both. The waiter's own waker wakes the host.
    /// Callbacks may start further runs, which sleep in `stand_in`, since the waiter is in use. The loop keeps its clock,
    /// and its descriptors stay with the waiter's [watcher](Waiter::watcher).
    ///
    /// # Errors
    /// The loop is not inside its waiter, or has a host already.
    pub fn attach_inside_wait(stand_in: Box<dyn Waiter>) -> Result<Self, SetWaiterError> {
        let run_loop = RunLoop::current();
        Ok(Self { run: HostedRun::attach_inside_wait(&run_loop.0, stand_in)?, run_loop })
    }

    /// Finishes the turn that was waiting, takes the next as far as its wait, and says how long the host may sleep.
    ///
    /// An empty mode does not end the run. A stop does, with `Break`, and the next call begins a new run. A stop that
    /// comes between two calls is kept for the second, unless it comes during another run, which it ends instead.
    pub fn resume(&mut self) -> ControlFlow<RunResult, Wait> {
        self.run.resume(&self.run_loop.0)
    }

    /// The mode that [`resume`](Self::resume) serves.
    pub fn mode(&self) -> Mode {
        self.run.mode()
    }

    /// Ends the run if it is in another mode, so that the next [`resume`](Self::resume) begins one in `mode`.
    pub fn set_mode(&mut self, mode: Mode) {
        self.run.set_mode(&self.run_loop.0, mode);
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        if let Err(error) = self.run.detach(&self.run_loop.0) {
            log::warn!("descriptor ports stay on their watcher thread: {error}");
        }
    }
}

impl fmt::Debug for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Host").field("mode", &self.mode()).finish_non_exhaustive()
    }
}

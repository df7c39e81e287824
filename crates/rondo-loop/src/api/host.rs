//! Driving the loop from another one.

use std::fmt;
use std::ops::ControlFlow;

use super::run_loop::RunLoop;
use crate::engine::hosted::HostedRun;
use crate::vocabulary::error::SetWaiterError;
use crate::vocabulary::mode::Mode;
use crate::vocabulary::run::RunResult;
use crate::waiter::interface::{Wait, Waiter};

/// Lets another event loop, such as winit's `run_app`, drive this thread's [`RunLoop`].
///
/// That other loop is the *host*. It calls [`resume`](Self::resume) each time that it is about to sleep, and sleeps no
/// longer than `resume` says. Observers see one long run. The `hosted` example does this with winit.
///
/// The host's own event handlers are outside that run. They may post blocks, start items, autorelease values and stop
/// the loop, and the next `resume` acts on it. A nested run sleeps in the loop's own [`Waiter`], so the host handles no
/// events until that run returns.
///
/// Dropping a `Host` ends the run. The loop can then run by itself again.
#[must_use = "the loop is hosted only until this is dropped"]
pub struct Host {
    run_loop: RunLoop,
    run: HostedRun,
}

impl Host {
    /// Attaches a host to this thread's loop, in the default mode.
    ///
    /// The loop calls `wake` when it has new work: from any thread, and at most once per sleep. `wake` must end the
    /// host's present sleep or, if the host is awake, its next one.
    ///
    /// # Errors
    /// A run is in progress, the loop has a host already, or its descriptor ports cannot be moved to a watcher thread.
    pub fn attach(wake: impl Fn() + Send + Sync + 'static) -> Result<Self, SetWaiterError> {
        let run_loop = RunLoop::current();
        Ok(Self { run: HostedRun::attach(&run_loop.0, wake)?, run_loop })
    }

    /// Attaches a host from inside [`Waiter::wait`].
    ///
    /// Use this when the system keeps the thread in a loop of its own during the wait, as Windows and macOS do while a
    /// window's border is dragged. Drop the host when the system's loop ends, and then return from the wait.
    ///
    /// The hosted run is nested in the run that is waiting, and a stop ends both. The waiter's own waker wakes the
    /// host. The waiter is in use, so any run that a callback starts sleeps in `nested_waiter` instead. The loop keeps
    /// its clock, and its descriptors stay with the waiter's [watcher](Waiter::watcher).
    ///
    /// # Errors
    /// The loop is not inside its waiter, or has a host already.
    pub fn attach_inside_wait(nested_waiter: Box<dyn Waiter>) -> Result<Self, SetWaiterError> {
        let run_loop = RunLoop::current();
        Ok(Self { run: HostedRun::attach_inside_wait(&run_loop.0, nested_waiter)?, run_loop })
    }

    /// Does the loop's pending work, and returns how long the host may sleep.
    ///
    /// It finishes the turn that was waiting, and takes the next turn as far as its wait. After a stop it returns
    /// `Break`, and the next call begins a new run. An empty mode does not end the run.
    ///
    /// A stop that comes between two calls makes the second call return `Break`. The exception is a stop during another
    /// run, which ends that run instead.
    pub fn resume(&mut self) -> ControlFlow<RunResult, Wait> {
        self.run.resume(&self.run_loop.0)
    }

    /// Returns the mode that [`resume`](Self::resume) serves.
    pub fn mode(&self) -> Mode {
        self.run.mode()
    }

    /// Sets the mode that [`resume`](Self::resume) serves. A run in another mode is ended now.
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

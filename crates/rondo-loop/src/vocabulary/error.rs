//! What can go wrong.

use std::io;

/// The loop's thread has ended. What was sent to it has been dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the run loop's thread has ended")]
pub struct LoopEnded;

/// Why a run returned [`RunResult::Failed`](crate::RunResult::Failed).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// The waiter returned an error.
    #[error("the run loop cannot wait: {0}")]
    Waiter(io::Error),
    /// The run was started from inside [`Waiter::wait`](crate::Waiter::wait).
    #[error("a run cannot start inside the loop's waiter; post the work or signal a port instead")]
    InsideWaiter,
    /// [`block_on`](crate::RunLoop::block_on) was given [`Mode::COMMON`](crate::Mode::COMMON), or its thread is ending.
    #[error("nothing can run in the common pseudo-mode, or on a thread that is ending")]
    CannotRun,
}

/// The system refused to watch a descriptor, for example because it is a regular file, or because descriptors or
/// threads have run out.
#[derive(Debug, thiserror::Error)]
#[error("cannot watch the descriptor: {0}")]
pub struct WatchError(pub io::Error);

/// Why the waiter was not replaced, or a [`Host`](crate::Host) not attached. The loop waits as it did before.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SetWaiterError {
    /// A run is in progress.
    #[error("the waiter cannot be replaced during a run")]
    Running,
    /// The loop has a [`Host`](crate::Host).
    #[error("the loop already has a host")]
    Hosted,
    /// [`Host::attach_inside_wait`](crate::Host::attach_inside_wait) was called outside
    /// [`Waiter::wait`](crate::Waiter::wait).
    #[error("the loop is not inside its waiter")]
    NotWaiting,
    /// The loop's descriptor ports could not be moved to the new waiter.
    #[error(transparent)]
    Watch(#[from] WatchError),
}

//! The vocabulary of runs and turns.

/// Why a run ended. When several reasons hold at once, the first in this list is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RunResult {
    /// The loop could not wait. [`RunLoop::take_error`](crate::RunLoop::take_error) says why.
    Failed,
    /// The run's condition held.
    ConditionMet,
    /// A source or port was called, in a run with [`AfterSource::Return`].
    HandledSource,
    /// The timeout passed.
    TimedOut,
    /// The run was stopped.
    Stopped,
    /// The mode is *empty*: it has no timer, source, port, block, perform, task or slicer task. Observers do not count.
    Finished,
}

/// Whether a run goes on after it has called a source or a port. Timers and blocks count as neither.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AfterSource {
    /// Keep running.
    Continue,
    /// Call no more signalled sources, finish the turn and return [`RunResult::HandledSource`].
    Return,
}

/// Identifies one turn of a loop. A turn that began later has a greater id, even in a nested run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TurnId(pub(crate) u64);

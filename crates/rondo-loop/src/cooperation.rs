//! Making a task yield when all that it awaits is ready.

use std::cell::Cell;
use std::pin::Pin;
use std::task::{Context, Poll};

use crate::api::run_loop::RunLoop;
use crate::vocabulary::run::TurnId;

/// How many operations one poll of a task gets before it is asked to yield. A power of two.
const BUDGET: u64 = 128;

thread_local! {
    static POLLS: Cell<u64> = const { Cell::new(0) };
    static CURRENT: Cell<Option<TaskPoll>> = const { Cell::new(None) };
}

/// The innermost poll that the loop is making on this thread.
#[derive(Clone, Copy)]
struct TaskPoll {
    serial: u64,
    turn: Option<TurnId>,
    attempts: u64,
}

impl TaskPoll {
    /// Refusing for good would hang another executor that blocks inside the poll. So stretches of refusals and grants
    /// alternate, and double: that executor wastes two polls an operation at most, and a `select` of any width still
    /// comes to a stretch that refuses all its branches.
    fn refuses(self) -> bool {
        (self.attempts / BUDGET).checked_ilog2().is_some_and(|stretch| stretch % 2 == 0)
            // The callbacks of a nested run are no part of the task.
            && RunLoop::current().current_turn() == self.turn
    }
}

/// Gives `poll` a budget of its own.
pub(crate) fn with_budget<R>(run_loop: &RunLoop, poll: impl FnOnce() -> R) -> R {
    struct Restore(Option<TaskPoll>);

    impl Drop for Restore {
        fn drop(&mut self) {
            CURRENT.set(self.0);
        }
    }

    let serial = POLLS.replace(POLLS.get() + 1);
    let _outer = Restore(CURRENT.replace(Some(TaskPoll { serial, turn: run_loop.current_turn(), attempts: 0 })));
    poll()
}

/// Returns a future that yields to the loop if this task has been busy for many operations, and is otherwise ready at
/// once.
///
/// Each poll of a task has a budget of 128 operations, and this counts as one. Rondo's own futures count themselves.
/// Await this in a loop over other crates' futures, which might always be ready and so keep timers and input waiting.
/// Outside a task or a [`block_on`](RunLoop::block_on) there is no budget.
pub fn cooperate() -> Cooperate {
    Cooperate(Progress::New)
}

/// The future of [`cooperate`]. Once ready it stays ready, so a hand-written future may poll it before each of its own
/// polls.
#[derive(Debug)]
#[must_use = "this does nothing unless it is awaited"]
pub struct Cooperate(Progress);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Progress {
    New,
    RefusedInPoll(u64),
    Granted,
}

impl Cooperate {
    /// Polls `operation` once the budget allows. Each result is counted, since a finished future may be awaited again.
    pub(crate) fn then<T>(
        &mut self,
        context: &mut Context<'_>,
        operation: impl FnOnce(&mut Context<'_>) -> Poll<T>,
    ) -> Poll<T> {
        std::task::ready!(Pin::new(&mut *self).poll(context));
        let poll = operation(context);
        if poll.is_ready() {
            *self = cooperate();
        }
        poll
    }
}

impl Future for Cooperate {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<()> {
        // What has yielded once goes on, or a busy branch of a `select` would starve those after it.
        if let Some(poll) = CURRENT.get()
            && (self.0 == Progress::New || self.0 == Progress::RefusedInPoll(poll.serial))
        {
            CURRENT.set(Some(TaskPoll { attempts: poll.attempts + 1, ..poll }));
            if poll.refuses() {
                self.0 = Progress::RefusedInPoll(poll.serial);
                context.waker().wake_by_ref();
                return Poll::Pending;
            }
        }
        self.0 = Progress::Granted;
        Poll::Ready(())
    }
}

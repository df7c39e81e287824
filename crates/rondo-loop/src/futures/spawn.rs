//! Spawning tasks and joining them.

use std::fmt;
use std::pin::Pin;
use std::task::{Context, Poll};

use super::executor::{FirstPoll, TaskRef};
use crate::api::registration::builder_verbs;
use crate::api::run_loop::RunLoop;
use crate::cooperation::{Cooperate, cooperate};
use crate::oneshot;
use crate::vocabulary::callout::{Label, Name, Place};
use crate::vocabulary::mode::Modes;

impl RunLoop {
    /// Runs `future` on this thread as a *task*, until it is done or the returned handle is dropped.
    ///
    /// The future need not be `Send`, and any thread may wake it. The task runs in the common modes, which do not count
    /// as empty until it ends. Woken tasks are polled in one batch, after a turn's wait.
    ///
    /// A task may start a nested run, in which other tasks advance and it does not. A panic ends the task and unwinds
    /// out of the run.
    ///
    /// ```
    /// use rondo_loop::{RunLoop, sleep, unblock};
    /// use std::time::Duration;
    ///
    /// let run_loop = RunLoop::current();
    /// let task = run_loop.spawn(async {
    ///     sleep(Duration::from_millis(1)).await;
    ///     unblock(|| 6 * 7).await
    /// });
    /// assert_eq!(run_loop.block_on(task)???, 42);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[track_caller]
    pub fn spawn<T: 'static>(&self, future: impl Future<Output = T> + 'static) -> JoinHandle<T> {
        self.task().spawn(future)
    }

    /// Returns a builder for a task, with which you can choose its modes or name it.
    pub fn task(&self) -> TaskBuilder {
        TaskBuilder { modes: Modes::COMMON, name: None }
    }
}

/// A task that has not been spawned. Its modes are also those of its sleeps and descriptor waits.
#[derive(Debug)]
#[must_use = "a task does nothing until it is spawned"]
pub struct TaskBuilder {
    modes: Modes,
    name: Name,
}

impl TaskBuilder {
    builder_verbs!();

    /// Spawns the task. See [`RunLoop::spawn`].
    #[track_caller]
    pub fn spawn<T: 'static>(self, future: impl Future<Output = T> + 'static) -> JoinHandle<T> {
        self.start(future, FirstPoll::FromLoop)
    }

    /// Like [`spawn`](Self::spawn), but runs the task up to its first wait inside this call, whatever the loop's mode.
    /// Use it when nothing else may happen between an event and the start of its task.
    #[track_caller]
    pub fn spawn_now<T: 'static>(self, future: impl Future<Output = T> + 'static) -> JoinHandle<T> {
        self.start(future, FirstPoll::Now)
    }

    #[track_caller]
    fn start<T: 'static>(self, future: impl Future<Output = T> + 'static, first: FirstPoll) -> JoinHandle<T> {
        let (sender, output) = oneshot::channel();
        // A detached task's output is dropped.
        let future = Box::pin(async move { sender.send(future.await) });
        let task = TaskRef::spawn(self.modes, Label::new(self.name, Place::caller()), future, first);
        JoinHandle { task, output, budget: cooperate() }
    }
}

/// The task ended without an output: it was cancelled, it panicked, or its thread is ending.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the task was cancelled or panicked")]
pub struct Abandoned;

/// The handle of a [task](RunLoop::spawn). Await it for the task's output. Dropping it cancels the task.
#[must_use = "dropping a join handle cancels the task; keep it, await it or call `detach`"]
pub struct JoinHandle<T> {
    task: TaskRef,
    output: oneshot::Receiver<T>,
    budget: Cooperate,
}

impl<T> JoinHandle<T> {
    /// Returns whether the task has completed, panicked or been cancelled.
    pub fn is_finished(&self) -> bool {
        !self.task.is_alive()
    }

    /// Cancels the task by dropping its future. If the task is being polled, that happens when the poll returns.
    pub fn cancel(&self) {
        self.task.cancel();
    }

    /// Gives up the handle and lets the task run to its end.
    pub fn detach(mut self) {
        self.task.forget();
    }
}

impl<T> Future for JoinHandle<T> {
    type Output = Result<T, Abandoned>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let Self { output, budget, .. } = &mut *self;
        budget.then(context, |context| output.poll(context)).map(|output| output.ok_or(Abandoned))
    }
}

impl<T> Drop for JoinHandle<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl<T> fmt::Debug for JoinHandle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("JoinHandle").field("is_finished", &self.is_finished()).finish()
    }
}

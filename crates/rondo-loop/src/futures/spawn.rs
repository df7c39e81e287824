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
    /// Starts a task that polls `future` on this thread, in the common modes, until the handle is dropped.
    ///
    /// The future need not be `Send`, and its waker works from any thread. Woken tasks are polled in one batch after
    /// the wait, as a port's messages are. A task keeps its modes from being empty until it ends. It may start a nested
    /// run, in which other tasks advance and it does not. A panic ends the task and unwinds out of the run.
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

    /// Begins describing a task, to give it other modes or a name.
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

    /// See [`RunLoop::spawn`].
    #[track_caller]
    pub fn spawn<T: 'static>(self, future: impl Future<Output = T> + 'static) -> JoinHandle<T> {
        self.start(future, FirstPoll::FromLoop)
    }

    /// As [`spawn`](Self::spawn), but the task runs up to its first wait inside this call, whatever the loop's mode.
    /// So nothing else happens between an event and the start of the task that it causes.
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

/// Awaits a task's output. Dropping it cancels the task.
#[must_use = "dropping a join handle cancels the task; keep it, await it or call `detach`"]
pub struct JoinHandle<T> {
    task: TaskRef,
    output: oneshot::Receiver<T>,
    budget: Cooperate,
}

impl<T> JoinHandle<T> {
    /// Whether the task has ended, in any way.
    pub fn is_finished(&self) -> bool {
        !self.task.is_alive()
    }

    /// Drops the task's future: now, or when a poll in progress returns.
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

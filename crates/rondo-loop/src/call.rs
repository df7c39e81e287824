//! Running a closure on another thread, and getting its result back.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::sync::mpsc;
use std::task::{Context, Poll};
use std::{fmt, io};

use crate::api::handle::{ClockHold, Handle};
use crate::api::run_loop::RunLoop;
use crate::cooperation::{Cooperate, cooperate};
use crate::oneshot;
use crate::vocabulary::mode::Modes;

/// Why a closure that was sent to another thread gave no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CallError {
    /// The loop's thread ended first, and the closure was dropped without running.
    #[error("the run loop's thread ended before the closure could run")]
    LoopEnded,
    /// The closure panicked, with this message. The thread that ran it goes on.
    #[error("the closure panicked: {0}")]
    Panicked(String),
    /// There is no worker thread, and none could be started. The closure was dropped without running.
    #[error("cannot start a worker thread: {0}")]
    NoWorker(io::Error),
    /// The closure's [`PoolJob`](crate::PoolJob) was cancelled or its [`WorkerPool`](crate::WorkerPool) was closed, and
    /// the closure was dropped without running.
    #[error("the closure was cancelled before it could run")]
    Cancelled,
}

/// Where a closure was sent, which explains why it may be dropped without running.
#[derive(Clone, Copy)]
pub(crate) enum Destination {
    Loop,
    Pool,
}

fn catch<R>(action: impl FnOnce() -> R) -> Result<R, CallError> {
    let message = |panic: Box<dyn Any + Send>| match panic.downcast::<String>() {
        Ok(message) => *message,
        Err(other) => other.downcast_ref::<&str>().copied().unwrap_or("its payload is not text").into(),
    };
    catch_unwind(AssertUnwindSafe(action)).map_err(|panic| CallError::Panicked(message(panic)))
}

/// A future for the result of a closure that runs on another thread. Any executor can await it.
///
/// [`unblock`](crate::unblock), [`Handle::call`] and [`WorkerPool::call`](crate::WorkerPool::call) return one. The
/// closure is queued at once, whether or not you await the call. Dropping the call cancels the closure, unless it has
/// begun.
#[must_use = "dropping a call cancels it; await it or call `detach`"]
pub struct Call<R> {
    result: oneshot::Receiver<Result<R, CallError>>,
    destination: Destination,
    budget: Cooperate,
}

/// The fields drop in order, so the caller has its result or its error before its virtual clock can move on.
struct Reply<R> {
    result: oneshot::Sender<Result<R, CallError>>,
    _hold: Option<ClockHold>,
}

impl<R: Send + 'static> Call<R> {
    /// Gives up the result and lets the closure run.
    pub fn detach(self) {
        self.result.detach();
    }

    /// The call, and the job that completes it.
    pub(crate) fn new(
        destination: Destination,
        hold: Option<ClockHold>,
        action: impl FnOnce() -> R + Send + 'static,
    ) -> (Self, impl FnOnce() + Send + 'static) {
        let (sender, result) = oneshot::channel();
        let reply = Reply { result: sender, _hold: hold };
        (Self { result, destination, budget: cooperate() }, move || reply.answer(action))
    }

    pub(crate) fn failed(error: CallError) -> Self {
        let (sender, result) = oneshot::channel();
        sender.send(Err(error));
        Self { result, destination: Destination::Pool, budget: cooperate() }
    }
}

impl<R> Reply<R> {
    fn answer(self, action: impl FnOnce() -> R) {
        if self.result.is_wanted() {
            self.result.send(catch(action));
        }
    }
}

impl<R> Future for Call<R> {
    type Output = Result<R, CallError>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let Self { result, budget, .. } = &mut *self;
        let poll = budget.then(context, |context| result.poll(context));
        poll.map(|result| {
            result.unwrap_or(Err(match self.destination {
                Destination::Loop => CallError::LoopEnded,
                Destination::Pool => CallError::Cancelled,
            }))
        })
    }
}

impl<R> fmt::Debug for Call<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Call").finish_non_exhaustive()
    }
}

impl Handle {
    /// Returns whether this handle reaches the calling thread's own loop.
    pub fn is_current(&self) -> bool {
        *self == RunLoop::current().handle()
    }

    /// Runs `action` on the loop's thread, as [`post`](Self::post) does, and returns its result as a future. A
    /// [`VirtualClock`](crate::VirtualClock) on the calling thread waits for it.
    #[track_caller]
    pub fn call<R: Send + 'static>(&self, action: impl FnOnce() -> R + Send + 'static) -> Call<R> {
        self.call_in_modes(Modes::COMMON, action)
    }

    /// Like [`call`](Self::call), but `action` waits for a run in one of `modes`.
    #[track_caller]
    pub fn call_in_modes<R: Send + 'static>(
        &self,
        modes: impl Into<Modes>,
        action: impl FnOnce() -> R + Send + 'static,
    ) -> Call<R> {
        let hold = (!self.is_current()).then(|| RunLoop::current().handle().hold_clock());
        let (call, job) = Call::new(Destination::Loop, hold, action);
        // A refused job is dropped, and the call reports that.
        _ = self.post_in_modes(modes, job);
        call
    }

    /// Runs `action` on the loop's thread, and blocks this thread until the result is there. If this is the loop's own
    /// thread, `action` runs at once, ahead of any queued block.
    ///
    /// The caller's loop does not run meanwhile, so two threads that wait for each other deadlock. Between two loops,
    /// await a [`call`](Self::call) instead.
    ///
    /// # Errors
    /// `action` panicked, or the loop's thread ended first.
    #[track_caller]
    pub fn post_and_wait<R: Send + 'static>(
        &self,
        action: impl FnOnce() -> R + Send + 'static,
    ) -> Result<R, CallError> {
        self.post_and_wait_in_modes(Modes::COMMON, action)
    }

    /// Like [`post_and_wait`](Self::post_and_wait), but from another thread `action` waits for a run in one of `modes`.
    #[track_caller]
    pub fn post_and_wait_in_modes<R: Send + 'static>(
        &self,
        modes: impl Into<Modes>,
        action: impl FnOnce() -> R + Send + 'static,
    ) -> Result<R, CallError> {
        if self.is_current() {
            return catch(action);
        }
        let (reply, answer) = mpsc::sync_channel(1);
        // A refused job is dropped, and `reply` with it.
        _ = self.post_in_modes(modes, move || drop(reply.send(catch(action))));
        answer.recv().unwrap_or(Err(CallError::LoopEnded))
    }
}

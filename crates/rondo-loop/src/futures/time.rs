//! Futures of time, on the loop's clock.

use std::future::poll_fn;
use std::mem;
use std::pin::{Pin, pin};
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use super::context::{Latch, task_modes};
use crate::api::run_loop::RunLoop;
use crate::api::timer::Timer;
use crate::cooperation::{Cooperate, cooperate};
use crate::vocabulary::mode::Modes;

/// Returns a future that is done `duration` from now, on the clock of this thread's loop. [`Duration::MAX`] means
/// never.
pub fn sleep(duration: Duration) -> Sleep {
    Sleep::new(RunLoop::current().now().checked_add(duration))
}

/// Returns a future that is done at `date`, on the clock of this thread's loop.
pub fn sleep_until(date: Instant) -> Sleep {
    Sleep::new(Some(date))
}

/// The future of [`sleep`] and [`sleep_until`].
///
/// Its first poll starts a [`Timer`] in the task's modes, so it always yields at least once.
#[derive(Debug)]
#[must_use = "a sleep does nothing unless it is awaited"]
pub struct Sleep {
    date: Option<Instant>,
    fired: Latch,
    timer: Option<(Timer, Modes)>,
    /// Present once the sleep has ended, after which it is always ready.
    budget: Option<Cooperate>,
}

impl Sleep {
    fn new(date: Option<Instant>) -> Self {
        Self { date, fired: Latch::default(), timer: None, budget: None }
    }
}

impl Future for Sleep {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<()> {
        if let Some(budget) = &mut self.budget {
            return budget.then(context, |_| Poll::Ready(()));
        }
        let (poll, modes) = (self.fired.poll(context), task_modes());
        // The modes differ if the sleep has been handed to another task.
        if let (Poll::Pending, Some(date)) = (poll, self.date)
            && self.timer.as_ref().is_none_or(|(_, timer_modes)| *timer_modes != modes)
        {
            let fired = self.fired.clone();
            self.timer = Some((Timer::at(date).in_modes(modes).start_once(move || fired.set()), modes));
        }
        self.budget = poll.is_ready().then(cooperate);
        poll
    }
}

/// The time given to [`timeout`] passed first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("timed out")]
pub struct TimedOut;

/// Awaits `future`, but gives up and drops it `duration` from now. If the future is ready at that moment, its output is
/// returned.
///
/// # Errors
/// [`TimedOut`], if the time ran out first.
pub fn timeout<F: IntoFuture>(duration: Duration, future: F) -> impl Future<Output = Result<F::Output, TimedOut>> {
    let mut limit = sleep(duration);
    async move {
        cooperate().await;
        let mut future = pin!(future.into_future());
        poll_fn(|context| match future.as_mut().poll(context) {
            Poll::Ready(output) => Poll::Ready(Ok(output)),
            Poll::Pending => Pin::new(&mut limit).poll(context).map(|()| Err(TimedOut)),
        })
        .await
    }
}

/// Lets the loop take a turn before the task goes on.
pub async fn yield_now() {
    let mut has_yielded = false;
    poll_fn(|context| {
        if mem::replace(&mut has_yielded, true) {
            return Poll::Ready(());
        }
        context.waker().wake_by_ref();
        Poll::Pending
    })
    .await;
}

//! Running the loop until a future is done.

use std::cell::Cell;
use std::pin::pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use super::context::with_task_modes;
use crate::api::port::Port;
use crate::api::run_loop::RunLoop;
use crate::cooperation::with_budget;
use crate::vocabulary::callout::{Callout, Label, Place};
use crate::vocabulary::error::RunError;
use crate::vocabulary::mode::Mode;
use crate::vocabulary::run::RunResult;

impl RunLoop {
    /// Runs the loop in the default mode until `future` is done, and returns its output. See
    /// [`block_on_in_mode`](Self::block_on_in_mode).
    ///
    /// # Errors
    /// The loop could not wait, or could not run at all. The future is dropped.
    #[track_caller]
    pub fn block_on<F: IntoFuture>(&self, future: F) -> Result<F::Output, RunError> {
        self.block_on_in_mode(Mode::DEFAULT, future)
    }

    /// Runs the loop in `mode` until `future` is done, and returns its output. The future may borrow from the caller.
    ///
    /// This is an ordinary run: the mode's other items go on, and you may call it inside a callback or a task. A
    /// [`stop`](Self::stop) does not make it return. To give up early, wrap the future in a
    /// [`timeout`](crate::timeout).
    ///
    /// # Errors
    /// The loop could not wait, or could not run at all. The future is dropped.
    #[track_caller]
    pub fn block_on_in_mode<F: IntoFuture>(&self, mode: Mode, future: F) -> Result<F::Output, RunError> {
        let (place, mut future) = (Place::caller(), pin!(future.into_future()));
        let woken = Rc::new(Cell::new(false));
        let its_woken = woken.clone();
        let port = Port::new().in_modes(mode).label("block_on").start(move || its_woken.set(true));
        port.signal();
        let waker = Waker::from(port.signaller());
        let mut poll = || with_task_modes(mode.into(), || future.as_mut().poll(&mut Context::from_waker(&waker)));
        let mut output = Poll::Pending;
        loop {
            // A callback must be `'static` and a condition need not, so the condition does the polling.
            let is_done = || {
                if output.is_pending() && woken.take() {
                    output = self.0.call_out(Callout::Future, || Label::Place(place), || with_budget(self, &mut poll));
                    // A run nested in the poll may have served the port, which then would not prevent the sleep.
                    if woken.get() {
                        self.wake_up();
                    }
                }
                output.is_ready()
            };
            let result = self.run_in_mode_until(mode, is_done, Duration::MAX);
            match (output, result) {
                (Poll::Ready(output), _) => return Ok(output),
                (_, RunResult::Failed) => return Err(self.take_error().unwrap_or(RunError::CannotRun)),
                (_, RunResult::Finished) => return Err(RunError::CannotRun),
                _ => output = Poll::Pending,
            }
        }
    }
}

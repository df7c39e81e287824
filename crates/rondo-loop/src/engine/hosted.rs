//! A run whose sleeping another loop does. It is put aside at the wait, and taken up again when the host calls.

use std::mem;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::task::{Wake, Waker};
use std::time::Duration;

use super::monitor::Span;
use super::state::{Frame, State};
use super::turn::{Run, Turn};
use super::waiting::{choose_event, next_wait, update_descriptors};
use crate::clock::Moment;
use crate::store::pools::PoolMark;
use crate::vocabulary::error::{SetWaiterError, WatchError};
use crate::vocabulary::mode::Mode;
use crate::vocabulary::run::{AfterSource, RunResult};
use crate::waiter::interface::Wait;

/// Wakes the host, and the loop's own waiter, in which nested runs still sleep.
struct BothWakers<F>(F, Waker);

impl<F: Fn()> Wake for BothWakers<F> {
    fn wake(self: Arc<Self>) {
        self.1.wake_by_ref();
        self.0();
    }
}

pub(crate) struct HostedRun {
    mode: Mode,
    /// It lasts while the host has the thread, and so takes in what the host's own handlers autorelease.
    pool: PoolMark,
    /// The run, and the turn that has reached its wait.
    paused: Option<(Frame, Turn)>,
    /// A stop has come that no run has answered.
    stopped: bool,
}

/// Whether a stop has come while no run was in progress. Runs that began since have left it in the outermost frame.
fn take_stray_stop(state: &State) -> bool {
    state.collect_requests();
    state.frame.mode.get().is_none() && state.frame.stopped.take()
}

impl HostedRun {
    pub(crate) fn attach(state: &State, wake: impl Fn() + Send + Sync + 'static) -> Result<Self, SetWaiterError> {
        state.check_waiter_is_free()?;
        let waiter = state.waiter.borrow();
        // With no watcher, a thread watches the descriptors.
        state.connect(Arc::new(BothWakers(wake, waiter.waker())).into(), waiter.clock(), None)?;
        state.hosted.set(true);
        // One from before there was a host was meant for no run.
        take_stray_stop(state);
        Ok(Self { mode: Mode::DEFAULT, pool: state.pools.mark(), paused: None, stopped: false })
    }

    pub(crate) fn detach(state: &State) -> Result<(), WatchError> {
        state.hosted.set(false);
        state.inbox.get_up();
        // From inside a wait, or on a loop that has ended, there is nothing to give back to.
        let Some(waiter) = state.waiter.try_borrow().ok().filter(|_| !state.has_ended()) else { return Ok(()) };
        state.connect(waiter.waker(), waiter.clock(), waiter.watcher())
    }

    pub(crate) fn mode(&self) -> Mode {
        self.mode
    }

    pub(crate) fn set_mode(&mut self, state: &State, mode: Mode) {
        if mode != self.mode {
            self.exit(state);
            self.mode = mode;
        }
    }

    fn push<'a>(&self, state: &'a State, frame: &'a Frame) -> Run<'a> {
        Run::push(state, frame, self.pool, self.mode, Duration::MAX, AfterSource::Continue)
    }

    /// Ends the run, if one is paused. The turn's event stays for a later run.
    pub(crate) fn exit(&mut self, state: &State) {
        if let Some((frame, turn)) = self.paused.take() {
            self.stopped |= take_stray_stop(state) | frame.stopped.get();
            let run = self.push(state, &frame);
            run.end_wait(&turn);
            run.exit();
        }
    }

    pub(crate) fn resume(&mut self, state: &State) -> ControlFlow<RunResult, Wait> {
        let mode = self.mode;
        if mode == Mode::COMMON || state.has_ended() {
            return ControlFlow::Break(RunResult::Finished);
        }
        state.inbox.get_up();
        let (frame, turn) = self.paused.take().unzip();
        let frame = frame.unwrap_or_else(|| Frame::new(mode, state.turns.get()));
        if take_stray_stop(state) | mem::take(&mut self.stopped) {
            frame.stopped.set(true);
        }
        let mut run = self.push(state, &frame);
        let result = match turn {
            None => run.enter(),
            Some(mut turn) => {
                let _span = state.monitor.span(|| Span::Turn(mode));
                state.collect_mail();
                update_descriptors(state, mode);
                run.after_wait(&mut turn, choose_event(state, mode));
                run.result(&turn, &mut || false)
            }
        };
        // The host keeps an empty mode going, since its handlers may add to it at any time.
        if let Some(result) = result.filter(|&result| result != RunResult::Finished) {
            run.exit();
            return ControlFlow::Break(result);
        }
        let span = state.monitor.span(|| Span::Turn(mode));
        let turn = run.before_wait();
        let wait = if turn.polls { Wait::Poll } else { next_wait(state, mode, Moment::NEVER) };
        drop((span, run));
        let sleeps = wait != Wait::Poll && !frame.stopped.get() && !frame.woken.get() && state.inbox.fall_asleep();
        self.paused = Some((frame, turn));
        ControlFlow::Continue(if sleeps { wait } else { Wait::Poll })
    }
}

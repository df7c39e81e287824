//! A run that another event loop does the sleeping for. It is paused at its wait, and resumed when the host calls.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::task::{Wake, Waker};
use std::time::Duration;
use std::{mem, thread};

use super::monitor::Span;
use super::state::{RunFrame, State};
use super::turn::{Run, Turn};
use super::waiting::{choose_event, next_wait, update_descriptors};
use crate::clock::Moment;
use crate::store::release_pools::PoolMark;
use crate::vocabulary::error::{SetWaiterError, WatchError};
use crate::vocabulary::mode::Mode;
use crate::vocabulary::run::{AfterSource, RunResult};
use crate::waiter::interface::{Wait, Waiter};

/// Wakes the host, and the loop's own waiter, in which nested runs still sleep.
struct BothWakers<F>(F, Waker);

impl<F: Fn()> Wake for BothWakers<F> {
    fn wake(self: Arc<Self>) {
        self.1.wake_by_ref();
        self.0();
    }
}

/// Where the host's loop runs.
enum HostLocation {
    /// Outside every run.
    Outside,
    /// Inside the wait of a run. This is the waker of that wait.
    InsideWait(Waker),
}

pub(crate) struct HostedRun {
    location: HostLocation,
    mode: Mode,
    /// It lasts while the host has the thread, and so takes in what the host's own handlers autorelease.
    pool: PoolMark,
    /// The run, and the turn that has reached its wait.
    paused: Option<(RunFrame, Turn)>,
    /// A stop has come that no run has answered.
    stopped: bool,
}

/// Whether a stop has come while no run was in progress. Runs that began since have left it in the outermost frame.
fn take_stray_stop(state: &State) -> bool {
    state.collect_requests();
    state.frame.mode.get().is_none() && state.frame.stopped.take()
}

/// Dropping this returns the loop to the wait that a host was in.
struct LeavingWait<'a>(&'a State, Waker);

impl Drop for LeavingWait<'_> {
    fn drop(&mut self) {
        let Self(state, waker) = self;
        state.hosted.set(false);
        state.inbox.mark_awake();
        state.inbox.set_waker(waker.clone());
        // The host's turns may have met the condition of the run that waits, or emptied its mode.
        state.frame.woken.set(true);
        let nested_waiter = state.nested_waiter.try_borrow_mut().map(|mut nested_waiter| nested_waiter.take());
        drop(nested_waiter);
    }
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
        Ok(Self::new(state, HostLocation::Outside))
    }

    pub(crate) fn attach_inside_wait(state: &State, nested_waiter: Box<dyn Waiter>) -> Result<Self, SetWaiterError> {
        if state.hosted.get() {
            return Err(SetWaiterError::Hosted);
        }
        if state.waiter.try_borrow_mut().is_ok() {
            return Err(SetWaiterError::NotWaiting);
        }
        let waker = state.inbox.waker();
        let location = HostLocation::InsideWait(waker.clone());
        state.inbox.set_waker(Arc::new(BothWakers(move || waker.wake_by_ref(), nested_waiter.waker())).into());
        state.nested_waiter.replace(Some(nested_waiter));
        state.hosted.set(true);
        Ok(Self::new(state, location))
    }

    fn new(state: &State, location: HostLocation) -> Self {
        Self { location, mode: Mode::DEFAULT, pool: state.pools.mark(), paused: None, stopped: false }
    }

    /// Gives the loop back. A run that is paused is ended, unless the thread is panicking.
    pub(crate) fn detach(&mut self, state: &State) -> Result<(), WatchError> {
        let outcome = match &self.location {
            HostLocation::Outside => Self::reconnect(state),
            HostLocation::InsideWait(waker) => {
                // The nested waiter stays for the last observers, which may start a run, and goes even if they panic.
                let _leaving = LeavingWait(state, waker.clone());
                self.exit_unless_panicking(state);
                state.frame.stopped.update(|stopped| stopped || self.stopped);
                Ok(())
            }
        };
        self.exit_unless_panicking(state);
        outcome
    }

    fn reconnect(state: &State) -> Result<(), WatchError> {
        state.hosted.set(false);
        state.inbox.mark_awake();
        // From inside a wait, or on a loop that has ended, there is nothing to give back to.
        let Some(waiter) = state.waiter.try_borrow().ok().filter(|_| !state.has_ended()) else { return Ok(()) };
        state.connect(waiter.waker(), waiter.clock(), waiter.watcher())
    }

    fn exit_unless_panicking(&mut self, state: &State) {
        if !thread::panicking() {
            self.exit(state);
        }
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

    fn push<'a>(&self, state: &'a State, frame: &'a RunFrame) -> Run<'a> {
        Run::push(state, frame, self.pool, self.mode, Duration::MAX, AfterSource::Continue)
    }

    /// Ends the run, if one is paused. The turn's event stays for a later run.
    fn exit(&mut self, state: &State) {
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
        state.inbox.mark_awake();
        let (frame, turn) = self.paused.take().unzip();
        let frame = frame.unwrap_or_else(|| RunFrame::new(mode, state.turns.get()));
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
            drop(run);
            if let HostLocation::InsideWait(_) = self.location {
                // Whoever stops the loop knows only of the run that waits.
                state.frame.stopped.set(true);
            }
            return ControlFlow::Break(result);
        }
        let span = state.monitor.span(|| Span::Turn(mode));
        let turn = run.before_wait();
        let wait = if turn.polls { Wait::Poll } else { next_wait(state, mode, Moment::NEVER) };
        drop((span, run));
        let sleeps = wait != Wait::Poll && !frame.stopped.get() && !frame.woken.get() && state.inbox.try_mark_asleep();
        self.paused = Some((frame, turn));
        ControlFlow::Continue(if sleeps { wait } else { Wait::Poll })
    }
}

//! Runs and turns.

use std::time::Duration;

use super::callouts::{do_blocks, do_port, do_sources, fire_timers, notify};
use super::monitor::Span;
use super::state::{RunFrame, State};
use super::waiting::{Event, choose_event, next_wait, update_descriptors, wait};
use crate::clock::Moment;
use crate::store::release_pools::PoolMark;
use crate::store::timers::DueList;
use crate::vocabulary::activity::Activity;
use crate::vocabulary::error::RunError;
use crate::vocabulary::mode::Mode;
use crate::vocabulary::run::{AfterSource, RunResult};
use crate::waiter::interface::Wait;

/// What a turn has learnt so far.
#[derive(Default)]
pub(super) struct Turn {
    /// It neither sleeps nor tells observers of a wait.
    pub(super) polls: bool,
    handled_source: bool,
    condition_met: bool,
    failed: bool,
}

/// The innermost run. Dropping it, by return or by panic, resumes the outer one.
pub(super) struct Run<'a> {
    state: &'a State,
    mode: Mode,
    timeout: Duration,
    deadline: Moment,
    after_source: AfterSource,
    /// Holds the outer run's frame meanwhile, and this run's before and after.
    outer: &'a RunFrame,
    pool: PoolMark,
    outer_timers: Option<DueList>,
}

pub(crate) fn run(
    state: &State,
    mode: Mode,
    timeout: Duration,
    after_source: AfterSource,
    condition: &mut dyn FnMut() -> bool,
) -> RunResult {
    if state.free_waiter().is_none() {
        fail(state, RunError::InsideWaiter);
        return RunResult::Failed;
    }
    state.collect_requests();
    if mode == Mode::COMMON || state.is_empty(mode) {
        return if condition() { RunResult::ConditionMet } else { RunResult::Finished };
    }
    let frame = RunFrame::new(mode, state.turns.get());
    let mut run = Run::push(state, &frame, state.pools.mark(), mode, timeout, after_source);
    let mut result = run.enter();
    let result = loop {
        if let Some(result) = result {
            break result;
        }
        let _span = state.monitor.span(move || Span::Turn(mode));
        let mut turn = run.before_wait();
        let event = run.wait(&mut turn, condition);
        run.after_wait(&mut turn, event);
        result = run.result(&turn, condition);
    };
    run.exit();
    result
}

#[cold]
fn fail(state: &State, error: RunError) {
    log::error!("{error}");
    state.error.set(Some(error));
}

impl<'a> Run<'a> {
    #[inline]
    pub(super) fn push(
        state: &'a State,
        frame: &'a RunFrame,
        pool: PoolMark,
        mode: Mode,
        timeout: Duration,
        after_source: AfterSource,
    ) -> Self {
        state.frame.swap(frame);
        let outer_timers = state.timers.borrow_mut().suspend_list();
        Self { state, mode, timeout, deadline: Moment::NEVER, after_source, outer: frame, pool, outer_timers }
    }

    /// Tells observers of the run, and only then starts its timeout.
    #[inline]
    pub(super) fn enter(&mut self) -> Option<RunResult> {
        notify(self.state, self.mode, Activity::ENTRY);
        self.state.collect_requests();
        if !self.timeout.is_zero() && self.timeout != Duration::MAX {
            self.deadline = self.state.now().plus(self.timeout);
        }
        self.state.frame.stopped.get().then_some(RunResult::Stopped)
    }

    #[inline]
    pub(super) fn exit(&self) {
        notify(self.state, self.mode, Activity::EXIT);
        self.state.drain_pool(self.pool);
    }

    /// The first half of a turn: observers, blocks and signalled sources.
    #[inline]
    pub(super) fn before_wait(&self) -> Turn {
        let Self { state, mode, .. } = *self;
        state.turns.update(|turns| turns + 1);
        state.frame.turn.set(state.turns.get());

        notify(state, mode, Activity::BEFORE_TIMERS);
        notify(state, mode, Activity::BEFORE_SOURCES);
        do_blocks(state, mode);
        let handled_source = do_sources(state, mode, self.after_source);
        if handled_source {
            do_blocks(state, mode);
        }
        let polls = handled_source || self.timeout.is_zero();
        if !polls {
            notify(state, mode, Activity::BEFORE_WAITING);
        }
        // A polling turn drains too, or a busy loop's pool would grow without end.
        state.drain_pool(self.pool);
        Turn { polls, handled_source, ..Turn::default() }
    }

    /// Waits until the turn has a reason to go on, however often the waiter returns without one.
    #[inline]
    fn wait(&self, turn: &mut Turn, condition: &mut dyn FnMut() -> bool) -> Option<Event> {
        let Self { state, mode, .. } = *self;
        loop {
            turn.condition_met = !turn.polls && condition();
            let until = if turn.polls || turn.condition_met {
                update_descriptors(state, mode);
                Wait::Poll
            } else {
                next_wait(state, mode, self.deadline)
            };
            if let Err(error) = wait(state, mode, until) {
                fail(state, RunError::Waiter(error));
                turn.failed = true;
            }
            if until != Wait::Poll {
                state.collect_mail();
            }
            update_descriptors(state, mode);
            let event = choose_event(state, mode);
            if event.is_some() || turn.failed || until == Wait::Poll {
                return event;
            }
            if next_wait(state, mode, self.deadline) == Wait::Poll {
                return choose_event(state, mode);
            }
        }
    }

    #[inline]
    pub(super) fn end_wait(&self, turn: &Turn) {
        if !turn.polls {
            notify(self.state, self.mode, Activity::AFTER_WAITING);
        }
    }

    /// The second half of a turn: the event, and blocks.
    #[inline]
    pub(super) fn after_wait(&self, turn: &mut Turn, event: Option<Event>) {
        let Self { state, mode, .. } = *self;
        self.end_wait(turn);
        match event {
            Some(Event::Timers) => fire_timers(state, mode),
            Some(Event::Port(port)) => turn.handled_source |= do_port(state, mode, &port),
            None => {}
        }
        do_blocks(state, mode);
    }

    /// Whether the turn ends the run.
    #[inline]
    pub(super) fn result(&self, turn: &Turn, condition: &mut dyn FnMut() -> bool) -> Option<RunResult> {
        let Self { state, mode, deadline, .. } = *self;
        let condition_met = turn.condition_met || condition();
        state.collect_requests();
        // The wait used up any earlier wake-up, and a later one is answered by the turn that follows.
        state.frame.woken.set(false);
        state.frame.served_waking_work.set(false);
        if turn.failed {
            Some(RunResult::Failed)
        } else if condition_met {
            Some(RunResult::ConditionMet)
        } else if turn.handled_source && self.after_source == AfterSource::Return {
            Some(RunResult::HandledSource)
        } else if self.timeout.is_zero() || deadline != Moment::NEVER && state.now() >= deadline {
            Some(RunResult::TimedOut)
        } else if state.frame.stopped.get() {
            Some(RunResult::Stopped)
        } else {
            state.is_empty(mode).then_some(RunResult::Finished)
        }
    }
}

impl Drop for Run<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        // Only a panic leaves anything here.
        self.state.drain_pool(self.pool);
        // A stop that was sent to this run must not reach the outer one.
        self.state.collect_requests();
        self.state.frame.swap(self.outer);
        self.state.timers.borrow_mut().resume_list(self.outer_timers.take());
    }
}

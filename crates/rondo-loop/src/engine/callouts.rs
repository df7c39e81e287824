//! The steps of a turn that call user code. Each lists its callbacks before the first call, and tidies up in a `Drop`
//! so that a panic leaves the loop consistent.

use std::collections::VecDeque;
use std::mem;
use std::ops::ControlFlow;
use std::rc::Rc;

use super::state::State;
use crate::ground::activity::Activity;
use crate::ground::budget::Budget;
use crate::ground::callout::{Callout, Label, Urgency};
use crate::ground::mode::Mode;
use crate::store::blocks::{Batch, Jobs};
use crate::store::items::{Item, ItemList, Kind};
use crate::store::job::Job;
use crate::store::timers::{Firing, Reusable, TimerCallback};

struct ItemCall<'a>(&'a State, &'a Rc<Item>);

impl Drop for ItemCall<'_> {
    #[inline]
    fn drop(&mut self) {
        let Self(state, item) = *self;
        item.calls_in_progress.update(|calls| calls - 1);
        if matches!(item.kind, Kind::Observer { repeats: false, .. }) {
            state.invalidate(item);
        }
    }
}

/// Calls an item if it is still valid.
#[inline(always)]
fn call(state: &State, item: &Rc<Item>, callout: Callout) {
    let Some(callbacks) = item.callbacks.borrow().clone() else { return };
    item.calls_in_progress.update(|calls| calls + 1);
    let _call = ItemCall(state, item);
    state.call_out(callout, || item.label.clone(), || (callbacks.call)(callout));
}

#[inline(always)]
pub(super) fn notify(state: &State, mode: Mode, activity: Activity) {
    if state.items.borrow().is_observed(mode, activity) {
        call_observers(state, mode, activity);
    }
}

#[inline(never)]
fn call_observers(state: &State, mode: Mode, activity: Activity) {
    let observers = state.items.borrow().observers(mode, activity);
    observers.iter().for_each(|observer| call(state, observer, Callout::Observer(activity)));
}

/// Calls the mode's signalled sources, or only the first if `proceed` says to break. Returns whether it called any.
#[inline(always)]
pub(super) fn do_sources(state: &State, mode: Mode, proceed: ControlFlow<()>) -> bool {
    if state.items.borrow().sources.is_empty() {
        return false;
    }
    let only = state.items.borrow_mut().sources.take_only(mode);
    match only {
        Some(source) => call(state, &source, Callout::Source),
        None => return call_sources(state, mode, proceed),
    }
    true
}

#[inline(never)]
fn call_sources(state: &State, mode: Mode, proceed: ControlFlow<()>) -> bool {
    let mut sources = ItemList::new();
    state.items.borrow_mut().sources.list(mode, &mut sources);
    let mut called = false;
    for source in sources.iter().filter(|source| source.take_signal()) {
        call(state, source, Callout::Source);
        called = true;
        if proceed.is_break() {
            break;
        }
    }
    state.items.borrow_mut().sources.trim();
    called
}

/// Returns whether the port was still there to be called.
pub(super) fn do_port(state: &State, mode: Mode, port: &Rc<Item>) -> bool {
    let deliver = port.is_in(mode) && port.take_signal();
    if deliver {
        state.items.borrow_mut().ports.trim();
        call(state, port, Callout::Port);
    }
    deliver
}

struct BlockBatch<'a>(&'a State, Batch);

impl Drop for BlockBatch<'_> {
    fn drop(&mut self) {
        self.0.blocks.borrow_mut().give_back(mem::take(&mut self.1));
    }
}

#[inline(always)]
pub(super) fn do_blocks(state: &State, mode: Mode) {
    state.collect_mail();
    if !state.blocks.borrow().is_empty() {
        run_blocks(state, mode);
    }
}

#[inline(never)]
fn run_blocks(state: &State, mode: Mode) {
    fn run<F: ?Sized>(state: &State, jobs: &mut VecDeque<Job<F>>, mut go_on: impl FnMut() -> bool) -> bool {
        while let Some(job) = jobs.pop_front() {
            state.call_out(Callout::Block, move || Label::Place(job.place), || job.closure.call());
            if !go_on() {
                return false;
            }
        }
        true
    }

    let taken = state.blocks.borrow_mut().take(|modes| state.common.borrow().matches(modes, mode));
    let mut batch = BlockBatch(state, taken);
    let mut budget = Budget::new();
    for segment in &mut batch.1 {
        state.frame.served_waking_work.update(|served| served || segment.urgency == Urgency::Waking);
        let go_on = match &mut segment.jobs {
            Jobs::Local(jobs) => run(state, jobs, || true),
            Jobs::Sent(jobs) if segment.urgency == Urgency::Quiet => run(state, jobs, || true),
            // Other threads can post faster than this one runs, and then each batch would be longer than the last.
            Jobs::Sent(jobs) => run(state, jobs, || budget.allows_another(|| state.now())),
        };
        if !go_on {
            break;
        }
    }
}

struct TimerCall<'a> {
    state: &'a State,
    firing: Firing,
    /// Dropped with the call, unless the timer goes on.
    reusable: Option<Box<Reusable>>,
}

impl Drop for TimerCall<'_> {
    #[inline]
    fn drop(&mut self) {
        self.state.timers.borrow_mut().finish(&self.firing, &mut self.reusable, || self.state.now());
    }
}

#[inline(never)]
pub(super) fn fire_timers(state: &State, mode: Mode) {
    state.timers.borrow_mut().list_due(mode, state.now());
    loop {
        let Some((firing, callback)) = state.timers.borrow_mut().start_next(|| state.now()) else { return };
        let mut call = TimerCall { state, firing, reusable: None };
        state.call_out(
            Callout::Timer,
            move || state.timers.borrow().label_of(&firing),
            || match callback {
                TimerCallback::Once(closure) => closure.call(),
                TimerCallback::Reusable(reusable) => (call.reusable.insert(reusable).call)(firing.key),
            },
        );
    }
}

//! The steps of a turn that call user code. Each lists its callbacks before the first call, and tidies up in a `Drop`
//! so that a panic leaves the loop consistent.

use std::collections::VecDeque;
use std::mem;
use std::rc::Rc;

use super::state::State;
use crate::budget::TimeBudget;
use crate::store::blocks::{Batch, Jobs};
use crate::store::items::{Item, ItemList, Kind, Signalled};
use crate::store::job::Job;
use crate::store::timers::{Firing, Reusable, TimerCallback, TimerKey};
use crate::vocabulary::activity::Activity;
use crate::vocabulary::callout::{Callout, Label, Urgency};
use crate::vocabulary::mode::Mode;
use crate::vocabulary::run::AfterSource;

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

/// Calls the mode's signalled sources, or only the first if the run returns after one. Returns whether it called any.
#[inline(always)]
pub(super) fn do_sources(state: &State, mode: Mode, after_source: AfterSource) -> bool {
    let mut items = state.items.borrow_mut();
    let Some(sources) = items.sources(mode) else { return false };
    if sources.may_be_several() && after_source == AfterSource::Continue {
        let listed = sources.list();
        drop(items);
        return call_sources(state, mode, listed);
    }
    let first = sources.take_first();
    drop(items);
    let Some(source) = first else { return false };
    call(state, &source, Callout::Source);
    true
}

#[inline(never)]
fn call_sources(state: &State, mode: Mode, listed: ItemList) -> bool {
    for source in listed.iter().filter(|source| source.take_signal()) {
        call(state, source, Callout::Source);
    }
    state.items.borrow_mut().sources(mode).into_iter().for_each(Signalled::trim);
    !listed.is_empty()
}

struct PortCall<'a>(&'a State, &'a Item);

impl Drop for PortCall<'_> {
    fn drop(&mut self) {
        self.0.reconsider_parking(self.1);
    }
}

/// Returns whether the port was still there to be called.
pub(super) fn do_port(state: &State, mode: Mode, port: &Rc<Item>) -> bool {
    let deliver = port.is_in(mode) && port.take_signal();
    if deliver {
        state.items.borrow_mut().ports(mode).into_iter().for_each(Signalled::trim);
        let _call = PortCall(state, port);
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
        while let Some(job) = jobs.pop_front_if(|_| go_on()) {
            state.call_out(Callout::Block, move || Label::Place(job.place), || job.closure.call());
        }
        jobs.is_empty()
    }

    let taken = state.blocks.borrow_mut().take(state.common.borrow().filter(mode));
    let mut batch = BlockBatch(state, taken);
    let mut budget = TimeBudget::default();
    for segment in &mut batch.1 {
        state.frame.served_waking_work.update(|served| served || segment.urgency == Urgency::Waking);
        let go_on = match &mut segment.jobs {
            Jobs::Local(jobs) => run(state, jobs, || true),
            Jobs::Sent(jobs) if segment.urgency == Urgency::Quiet => run(state, jobs, || true),
            // Other threads can post faster than this one runs, and then each batch would be longer than the last.
            Jobs::Sent(jobs) => run(state, jobs, || budget.allows_call(state.instant())),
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
        call_timer(state, firing, callback);
    }
}

pub(crate) fn fire_by_hand(state: &State, key: TimerKey) {
    let Some((firing, callback)) = state.timers.borrow_mut().start_by_hand(key) else { return };
    call_timer(state, firing, callback);
}

#[inline(always)]
fn call_timer(state: &State, firing: Firing, callback: TimerCallback) {
    let mut call = TimerCall { state, firing, reusable: None };
    state.call_out(
        Callout::Timer,
        move || state.timers.borrow().label_of(&firing),
        || match callback {
            TimerCallback::Once(closure) => closure.call(),
            TimerCallback::Reusable(reusable) => {
                call.reusable = reusable;
                call.reusable.iter_mut().for_each(|reusable| (reusable.call)(firing.key));
            }
        },
    );
}

//! The middle of a turn: deciding how long to wait, waiting, and choosing the one event to serve.

use std::io;
use std::rc::Rc;

use super::monitor::Span;
use super::state::{PreferredEvent, State};
use crate::clock::Moment;
use crate::store::inbox::Inbox;
use crate::store::items::{Item, Kind, Signalled};
use crate::vocabulary::callout::Urgency;
use crate::vocabulary::error::RunError;
use crate::vocabulary::mode::Mode;
use crate::waiter::interface::Wait;

pub(super) enum Event {
    Timers,
    Port(Rc<Item>),
}

#[inline(always)]
pub(super) fn update_descriptors(state: &State, mode: Mode) {
    let mut descriptors = state.descriptors.borrow_mut();
    if descriptors.need_sorting(mode) {
        descriptors.sort(mode, &mut state.items.borrow_mut());
    }
}

/// How long a run in `mode` may sleep. [`Wait::Poll`] means that it has a reason to go on.
pub(super) fn next_wait(state: &State, mode: Mode, deadline: Moment) -> Wait {
    state.collect_requests();
    state.collect_mail();
    let frame = &state.frame;
    // This can read more mail, so it must come before the look for work.
    let finished = frame.served_waking_work.get() && state.is_empty(mode);
    update_descriptors(state, mode);
    let has_work = {
        let mut items = state.items.borrow_mut();
        items.ports(mode).and_then(Signalled::first).is_some()
            || items.sources(mode).is_some_and(|sources| sources.any(Urgency::Waking, |_| true))
            || state.has_block(mode, Urgency::Waking)
    };
    if has_work || finished || frame.woken.get() || frame.stopped.get() {
        return Wait::Poll;
    }
    let mut timers = state.timers.borrow_mut();
    let first = timers.next_date(mode).min(deadline);
    if first != Moment::NEVER && first <= state.now() {
        return Wait::Poll;
    }
    timers.wake_date(mode).min(deadline).instant(state.epoch).map_or(Wait::Forever, Wait::Until)
}

struct Asleep<'a>(&'a Inbox);

impl Drop for Asleep<'_> {
    fn drop(&mut self) {
        self.0.mark_awake();
    }
}

/// Calls the waiter once.
#[inline(always)]
pub(super) fn wait(state: &State, mode: Mode, until: Wait) -> io::Result<()> {
    if until != Wait::Poll && state.inbox.try_mark_asleep() {
        let (_asleep, _span) = (Asleep(&state.inbox), state.monitor.span(|| Span::Sleep));
        return call_waiter(state, until);
    }
    if poll_is_answered(state, mode) {
        return Ok(());
    }
    if let Some(reactor) = &*state.first_reactor.borrow() {
        return reactor.0.borrow_mut().poll();
    }
    call_waiter(state, Wait::Poll)
}

#[inline]
fn call_waiter(state: &State, until: Wait) -> io::Result<()> {
    // There is none if a callback has dropped the host that let this run start.
    state.free_waiter().ok_or_else(|| io::Error::other(RunError::InsideWaiter))?.wait(until)
}

/// Whether descriptors from the last poll are still queued. Asking again would report them all again, which for n
/// ready descriptors is n² reports.
#[inline]
fn poll_is_answered(state: &State, mode: Mode) -> bool {
    // The walk comes last, or n ready ports of other kinds would each be walked n times.
    state.items.borrow_mut().ports(mode).is_some_and(|ports| {
        state.descriptors.borrow_mut().skip_poll() && ports.any(Urgency::Quiet, |port| port.kind == Kind::Descriptor)
    })
}

#[inline(always)]
pub(super) fn choose_event(state: &State, mode: Mode) -> Option<Event> {
    if state.timers.borrow().is_empty() && state.items.borrow_mut().ports(mode).is_none() {
        return None;
    }
    choose_in_rotation(state, mode)
}

#[inline(never)]
fn choose_in_rotation(state: &State, mode: Mode) -> Option<Event> {
    let timers = || {
        let date = state.timers.borrow_mut().next_date(mode);
        (date != Moment::NEVER && date <= state.now()).then_some(Event::Timers)
    };
    let port = || state.items.borrow_mut().ports(mode).and_then(Signalled::first).map(Event::Port);
    let event = match state.preferred_event.get() {
        PreferredEvent::Timers => timers().or_else(port),
        PreferredEvent::Ports => port().or_else(timers),
    }?;
    state.preferred_event.set(if matches!(event, Event::Timers) {
        PreferredEvent::Ports
    } else {
        PreferredEvent::Timers
    });
    Some(event)
}

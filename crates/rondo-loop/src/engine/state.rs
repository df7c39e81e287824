//! What a loop holds, and how it takes in work.
//!
//! Each part has a cell of its own, borrowed for one step at a time and never across user code or a user's `Drop`.

use std::cell::{Cell, RefCell, RefMut};
use std::sync::Arc;
use std::task::Waker;
use std::time::Instant;

use super::descriptors::Descriptors;
use super::monitor::{Callback, Monitor, Span};
use crate::clock::{Clock, Moment};
use crate::store::blocks::BlockQueue;
use crate::store::inbox::{Inbox, InboxFlags};
use crate::store::items::ItemTable;
use crate::store::job::LocalJob;
use crate::store::release_pools::{PoolMark, ReleasePools};
use crate::store::timers::TimerTable;
use crate::vocabulary::callout::{Callout, Label, Place, Urgency};
use crate::vocabulary::error::{RunError, SetWaiterError, WatchError};
use crate::vocabulary::mode::{CommonModes, Mode, Modes};
use crate::waiter::calloop_waiter::CalloopWaiter;
use crate::waiter::interface::Waiter;
use crate::waiter::reactor::Watcher;

/// The innermost run. Outer runs keep theirs on the stack, which is why a nested run cannot swallow their stop or
/// their wake-up.
#[derive(Default)]
pub(crate) struct RunFrame {
    pub(crate) mode: Cell<Option<Mode>>,
    pub(crate) turn: Cell<u64>,
    pub(crate) stopped: Cell<bool>,
    pub(crate) woken: Cell<bool>,
    /// This turn ran a waking block or a task. If that emptied the mode the run finishes, where CFRunLoop would sleep.
    pub(crate) served_waking_work: Cell<bool>,
}

impl RunFrame {
    #[inline]
    pub(super) fn new(mode: Mode, turn: u64) -> Self {
        Self { mode: Some(mode).into(), turn: turn.into(), ..Self::default() }
    }

    #[inline]
    pub(super) fn swap(&self, other: &Self) {
        self.mode.set(other.mode.replace(self.mode.get()));
        self.turn.set(other.turn.replace(self.turn.get()));
        self.stopped.set(other.stopped.replace(self.stopped.get()));
        self.woken.set(other.woken.replace(self.woken.get()));
        self.served_waking_work.set(other.served_waking_work.replace(self.served_waking_work.get()));
    }
}

/// Which kind of event wins when both are ready. It alternates, so that neither starves the other.
#[derive(Clone, Copy)]
pub(super) enum PreferredEvent {
    Timers,
    Ports,
}

pub(crate) struct State {
    pub(crate) frame: RunFrame,
    pub(crate) inbox: Arc<Inbox>,
    pub(crate) common: RefCell<CommonModes>,
    pub(crate) timers: RefCell<TimerTable>,
    pub(crate) items: RefCell<ItemTable>,
    pub(crate) monitor: Monitor,
    pub(crate) pools: ReleasePools,
    pub(super) blocks: RefCell<BlockQueue>,
    pub(super) descriptors: RefCell<Descriptors>,
    /// Borrowed throughout a wait. Nothing that a waiter may call needs it.
    pub(super) waiter: RefCell<Box<dyn Waiter>>,
    /// Where runs wait that start inside the waiter's wait. Only a host that is attached there allows them.
    pub(super) nested_waiter: RefCell<Option<Box<dyn Waiter>>>,
    /// The waiter's reactor, for as long as it is the one that the loop began with. Polling it directly saves a return
    /// across the system call, which the processor cannot predict.
    pub(super) first_reactor: RefCell<Option<Watcher>>,
    pub(super) preferred_event: Cell<PreferredEvent>,
    pub(crate) turns: Cell<u64>,
    pub(crate) error: Cell<Option<RunError>>,
    pub(crate) epoch: Instant,
    clock: RefCell<Clock>,
    pub(super) hosted: Cell<bool>,
    pub(super) ended: Cell<bool>,
}

impl State {
    pub(crate) fn new(inbox: Arc<Inbox>) -> Self {
        let waiter = CalloopWaiter::default();
        inbox.set_waiter(waiter.waker(), false);
        Self {
            frame: RunFrame::default(),
            inbox,
            common: RefCell::new(CommonModes::new()),
            timers: RefCell::default(),
            items: RefCell::default(),
            monitor: Monitor::default(),
            pools: ReleasePools::default(),
            blocks: RefCell::default(),
            descriptors: RefCell::new(Descriptors::new(waiter.watcher())),
            clock: RefCell::new(waiter.clock()),
            first_reactor: RefCell::new(waiter.watcher()),
            waiter: RefCell::new(Box::new(waiter)),
            nested_waiter: RefCell::default(),
            preferred_event: Cell::new(PreferredEvent::Timers),
            turns: Cell::new(0),
            error: Cell::new(None),
            epoch: Instant::now(),
            hosted: Cell::new(false),
            ended: Cell::new(false),
        }
    }

    #[inline]
    pub(crate) fn instant(&self) -> Instant {
        self.clock.borrow().now()
    }

    #[inline]
    pub(crate) fn now(&self) -> Moment {
        Moment::of(self.instant(), self.epoch)
    }

    /// A date in the past means now.
    pub(crate) fn date(&self, date: Instant) -> Moment {
        Moment::of(date, self.epoch).max(self.now())
    }

    #[inline]
    pub(crate) fn has_ended(&self) -> bool {
        self.ended.get()
    }

    /// Every callback is called through this, so that traces and watchdogs see it. The label is made only if one is
    /// listening.
    #[inline(always)]
    pub(crate) fn call_out<R>(&self, callout: Callout, label: impl FnOnce() -> Label, call: impl FnOnce() -> R) -> R {
        let _span = self
            .monitor
            .span(move || Span::Callback(Callback { callout, label: label(), mode: self.frame.mode.get() }));
        call()
    }

    /// Gives other threads' stop and wake-up to the run that is innermost now.
    #[inline]
    pub(super) fn collect_requests(&self) {
        let flags = self.inbox.take_flags(InboxFlags::WAKE_UP.union(InboxFlags::STOP));
        if !flags.is_empty() {
            self.frame.woken.update(|woken| woken || flags.contains(InboxFlags::WAKE_UP));
            self.frame.stopped.update(|stopped| stopped || flags.contains(InboxFlags::STOP));
        }
    }

    /// Reading the mail contends with its senders, so it is done only where the answer matters.
    #[inline]
    pub(super) fn collect_mail(&self) {
        if !self.inbox.take_flags(InboxFlags::MAIL).is_empty() {
            self.read_mail();
        }
    }

    #[inline(never)]
    fn read_mail(&self) {
        self.inbox.read_mail(|mail| {
            self.blocks.borrow_mut().receive(&mut mail.blocks);
            self.descriptors.borrow_mut().reported.append(&mut mail.ready_descriptors);
            let mut items = self.items.borrow_mut();
            for id in mail.take_signals() {
                if let Some(item) = items.get(id).cloned() {
                    items.signal(&item, Urgency::Waking);
                }
            }
        });
    }

    /// Drops the values that were autoreleased since `mark`, newest first, and any that those drops add.
    #[inline]
    pub(crate) fn drain_pool(&self, mark: PoolMark) {
        if self.pools.mark() > mark {
            self.release_values(mark);
        }
    }

    #[inline(never)]
    fn release_values(&self, mark: PoolMark) {
        self.call_out(
            Callout::Release,
            || Label::Name("release pool".into()),
            || {
                while let Some(value) = self.pools.pop_above(mark) {
                    drop(value);
                }
            },
        );
    }

    /// The job is made last, where it will be stored: moving a fresh one costs more than the rest of a post.
    #[inline]
    pub(crate) fn post(&self, modes: Modes, urgency: Urgency, place: Place, block: impl FnOnce() + 'static) {
        if !self.has_ended() {
            // Blocks that other threads have already sent are older.
            self.collect_mail();
            self.blocks.borrow_mut().push(modes, urgency, || LocalJob::local(place, block));
        }
    }

    /// Whether a block of at least this urgency could run in `mode`.
    #[inline]
    pub(super) fn has_block(&self, mode: Mode, urgency: Urgency) -> bool {
        self.blocks.borrow().any(urgency, self.common.borrow().filter(mode))
    }

    #[inline(always)]
    pub(super) fn is_empty(&self, mode: Mode) -> bool {
        !self.items.borrow().has_source_or_port(mode) && self.has_no_timer_or_block(mode)
    }

    #[inline(never)]
    fn has_no_timer_or_block(&self, mode: Mode) -> bool {
        !self.timers.borrow().has_timer(mode) && {
            self.collect_mail();
            !self.has_block(mode, Urgency::Quiet)
        }
    }

    /// The waiter that a run can call now, if there is one.
    #[inline]
    pub(super) fn free_waiter(&self) -> Option<RefMut<'_, Box<dyn Waiter>>> {
        self.waiter.try_borrow_mut().ok().or_else(|| self.free_nested_waiter())
    }

    #[cold]
    fn free_nested_waiter(&self) -> Option<RefMut<'_, Box<dyn Waiter>>> {
        RefMut::filter_map(self.nested_waiter.try_borrow_mut().ok()?, Option::as_mut).ok()
    }

    /// The date of the first of `mode`'s timers that is not in mid-callback.
    pub(crate) fn next_fire_date(&self, mode: Mode) -> Option<Instant> {
        let mut timers = self.timers.borrow_mut();
        timers.next_date(mode).min(timers.next_listed_date(mode)).instant(self.epoch)
    }

    pub(crate) fn set_waiter(&self, waiter: Box<dyn Waiter>) -> Result<Box<dyn Waiter>, SetWaiterError> {
        self.check_waiter_is_free()?;
        self.connect(waiter.waker(), waiter.clock(), waiter.watcher())?;
        self.first_reactor.take();
        Ok(self.waiter.replace(waiter))
    }

    pub(super) fn check_waiter_is_free(&self) -> Result<(), SetWaiterError> {
        if self.frame.mode.get().is_some() {
            Err(SetWaiterError::Running)
        } else if self.hosted.get() {
            Err(SetWaiterError::Hosted)
        } else {
            Ok(())
        }
    }

    pub(super) fn connect(&self, waker: Waker, clock: Clock, watcher: Option<Watcher>) -> Result<(), WatchError> {
        let descriptors = self.descriptors.borrow().moved_to(watcher, &self.inbox).map_err(WatchError)?;
        self.descriptors.replace(descriptors);
        self.inbox.set_waiter(waker, clock.is_manual());
        self.clock.replace(clock);
        Ok(())
    }
}

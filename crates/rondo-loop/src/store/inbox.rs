//! The only part of a loop that other threads touch.
//!
//! One atomic word holds both the flags that senders raise and the fact that the loop is asleep. The loop may only go
//! to sleep by swapping "no flags" for `ASLEEP`, and a sender raises its flag before it looks for `ASLEEP`. So either
//! the loop sees the flag or the sender sees the sleeper, and a sender to an awake loop makes no system call.

use std::mem;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::task::Waker;

use super::blocks::Posts;
use super::items::ItemId;
use super::job::SendJob;
use crate::sync::checked::atomic::{AtomicBool, AtomicU8, AtomicUsize};
use crate::sync::checked::{Mutex, lock};
use crate::vocabulary::callout::{Place, Urgency};
use crate::vocabulary::error::LoopEnded;
use crate::vocabulary::mode::Modes;
use crate::waiter::descriptor::WatchId;

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    pub(crate) struct InboxFlags: u8 {
        const WAKE_UP = 1;
        const STOP = 1 << 1;
        const MAIL = 1 << 2;
    }
}

const ASLEEP: u8 = 1 << 7;

/// A source or port as other threads see it.
pub(crate) struct RemoteItem {
    id: ItemId,
    /// Touched only under the mail's lock. It merges repeated signals, so the mail cannot grow with them.
    in_mail: AtomicBool,
}

impl RemoteItem {
    pub(crate) fn new(id: ItemId) -> Self {
        Self { id, in_mail: AtomicBool::new(false) }
    }
}

#[derive(Default)]
pub(crate) struct Mail {
    pub(crate) blocks: Posts<SendJob>,
    pub(crate) ready_descriptors: Vec<WatchId>,
    signals: Vec<Arc<RemoteItem>>,
    /// The most urgent announcement since the loop last looked. Repeating it would tell the loop nothing.
    announced: Option<Urgency>,
    closed: bool,
}

impl Mail {
    /// The items that were signalled, oldest signal first.
    pub(crate) fn take_signals(&mut self) -> impl Iterator<Item = ItemId> {
        self.signals.drain(..).map(|item| {
            item.in_mail.store(false, Relaxed);
            item.id
        })
    }
}

/// Keeps the mail, which senders write all the time, off the cache line that the loop reads all the time.
#[repr(align(128))]
struct OwnCacheLine<T>(T);

pub(crate) struct Inbox {
    state: AtomicU8,
    waker: Mutex<Waker>,
    clock_holds: AtomicUsize,
    clock_is_manual: AtomicBool,
    mail: OwnCacheLine<Mutex<Mail>>,
}

impl Inbox {
    pub(crate) fn new() -> Self {
        Self {
            state: AtomicU8::new(0),
            waker: Mutex::new(Waker::noop().clone()),
            clock_holds: AtomicUsize::new(0),
            clock_is_manual: AtomicBool::new(false),
            mail: OwnCacheLine(Mutex::default()),
        }
    }

    #[inline]
    pub(crate) fn post(
        &self,
        modes: Modes,
        urgency: Urgency,
        place: Place,
        block: impl FnOnce() + Send + 'static,
    ) -> Result<(), LoopEnded> {
        self.deliver(urgency, |mail| mail.blocks.push(modes, urgency, || SendJob::send(place, block)))
    }

    pub(crate) fn signal(&self, item: &Arc<RemoteItem>) -> Result<(), LoopEnded> {
        self.deliver(Urgency::Waking, |mail| {
            if !item.in_mail.swap(true, Relaxed) {
                mail.signals.push(item.clone());
            }
        })
    }

    /// Adds to the mail. If the loop has ended, `add` is dropped uncalled, outside the lock.
    #[inline]
    pub(crate) fn deliver(&self, urgency: Urgency, add: impl FnOnce(&mut Mail)) -> Result<(), LoopEnded> {
        let mut mail = lock(&self.mail.0);
        if mail.closed {
            drop(mail);
            return Err(LoopEnded);
        }
        add(&mut mail);
        if mail.announced < Some(urgency) {
            mail.announced = Some(urgency);
            // Under the lock, so that a sender who skips this can rely on it having been done.
            self.state.fetch_or(InboxFlags::MAIL.bits(), SeqCst);
            drop(mail);
            if urgency == Urgency::Waking {
                self.wake_if_asleep();
            }
        }
        Ok(())
    }

    pub(crate) fn raise(&self, flags: InboxFlags) {
        self.state.fetch_or(flags.bits(), SeqCst);
        self.wake_if_asleep();
    }

    /// Ends the wait, if there is one. Of several callers only the first invokes the waker.
    fn wake_if_asleep(&self) {
        if self.is_asleep() && self.state.fetch_and(!ASLEEP, SeqCst) & ASLEEP != 0 {
            self.waker().wake();
        }
    }

    /// Clears these flags, and returns those of them that were raised.
    #[inline]
    pub(crate) fn take_flags(&self, kinds: InboxFlags) -> InboxFlags {
        if self.state.load(SeqCst) & kinds.bits() == 0 {
            return InboxFlags::empty();
        }
        InboxFlags::from_bits_retain(self.state.fetch_and(!kinds.bits(), SeqCst) & kinds.bits())
    }

    pub(crate) fn read_mail(&self, read: impl FnOnce(&mut Mail)) {
        let mut mail = lock(&self.mail.0);
        mail.announced = None;
        read(&mut mail);
    }

    /// Returns false, and leaves the loop awake, if any flag is raised.
    pub(crate) fn try_mark_asleep(&self) -> bool {
        // A hosted loop counts as asleep while its host has the thread, and the host may start a run.
        matches!(self.state.compare_exchange(0, ASLEEP, SeqCst, SeqCst), Ok(_) | Err(ASLEEP))
    }

    pub(crate) fn mark_awake(&self) {
        self.state.fetch_and(!ASLEEP, SeqCst);
    }

    pub(crate) fn is_asleep(&self) -> bool {
        self.state.load(SeqCst) & ASLEEP != 0
    }

    pub(crate) fn waker(&self) -> Waker {
        lock(&self.waker).clone()
    }

    pub(crate) fn set_waker(&self, waker: Waker) {
        let old = mem::replace(&mut *lock(&self.waker), waker);
        drop(old);
    }

    pub(crate) fn set_waiter(&self, waker: Waker, clock_is_manual: bool) {
        self.clock_is_manual.store(clock_is_manual, SeqCst);
        self.set_waker(waker);
    }

    pub(crate) fn hold_clock(&self) {
        self.clock_holds.fetch_add(1, SeqCst);
    }

    pub(crate) fn release_clock(&self) {
        if self.clock_holds.fetch_sub(1, SeqCst) == 1 && self.clock_is_manual.load(SeqCst) {
            self.wake_if_asleep();
        }
    }

    pub(crate) fn clock_is_held(&self) -> bool {
        self.clock_holds.load(SeqCst) > 0
    }

    /// Refuses further mail and drops what was not read.
    pub(crate) fn close(&self) {
        let unread = mem::replace(&mut *lock(&self.mail.0), Mail { closed: true, ..Mail::default() });
        self.set_waiter(Waker::noop().clone(), false);
        drop(unread);
    }
}

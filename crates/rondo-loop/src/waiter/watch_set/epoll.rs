//! Descriptors in an epoll set of our own, which calloop watches as one. Taking the ready ones is one system call, where
//! a dispatch that does not wait is five.

use std::cell::Cell;
use std::collections::HashMap;
use std::io;
use std::os::fd::OwnedFd;
use std::rc::Rc;
use std::time::Duration;

use calloop::generic::Generic;
use calloop::{Interest, Mode, PostAction, RegistrationToken};
use rustix::buffer::spare_capacity;
use rustix::event::{Timespec, epoll};

use super::Calloop;
use crate::waiter::descriptor::{Descriptor, WatchId};

/// If more are ready, the kernel reports the others first next time.
const TAKEN_AT_ONCE: usize = 1024;

/// After this many finds with no sleep between them, calloop stops watching the set until the next sleep. While it
/// watches, the kernel passes each event on to it for nothing.
const LONG_STREAK: u32 = 64;

struct Watch {
    descriptor: Descriptor,
    /// It is out of the set, because epoll reports a hang-up even to those who ask for nothing.
    parked: bool,
}

pub(in crate::waiter) struct WatchSet {
    set: Rc<OwnedFd>,
    watches: HashMap<WatchId, Watch>,
    events: Vec<epoll::Event>,
    /// The last look found something, so the next probably will too.
    busy: bool,
    /// Looks that found something since the last sleep, up to [`LONG_STREAK`].
    streak: u32,
    token: RegistrationToken,
    /// The set has ended a sleep.
    ended_sleep: Rc<Cell<bool>>,
}

impl WatchSet {
    pub(in crate::waiter) fn new(calloop: &Calloop) -> io::Result<Self> {
        let (set, ended_sleep) = (Rc::new(epoll::create(epoll::CreateFlags::CLOEXEC)?), Rc::new(Cell::new(false)));
        let (source, its_ended_sleep) = (Generic::new(set.clone(), Interest::READ, Mode::Level), ended_sleep.clone());
        let note = move |_, _: &mut _, _: &mut _| {
            its_ended_sleep.set(true);
            Ok(PostAction::Continue)
        };
        let token = calloop.handle().insert_source(source, note).map_err(|failure| failure.error)?;
        Ok(Self {
            set,
            watches: HashMap::new(),
            events: Vec::with_capacity(TAKEN_AT_ONCE),
            busy: false,
            streak: 0,
            token,
            ended_sleep,
        })
    }

    #[inline]
    pub(in crate::waiter) fn is_empty(&self) -> bool {
        self.watches.is_empty()
    }

    pub(in crate::waiter) fn add(&mut self, id: WatchId, descriptor: Descriptor) -> io::Result<()> {
        register(&self.set, id, &descriptor)?;
        self.watches.insert(id, Watch { descriptor, parked: false });
        Ok(())
    }

    pub(in crate::waiter) fn remove(&mut self, id: WatchId) {
        // Closing the duplicate would not take it out of the set, since its original is still open.
        if let Err(error) = self.set_parked(id, true) {
            log::error!("cannot end the watch on a descriptor port: {error}");
        }
        self.watches.remove(&id);
    }

    pub(in crate::waiter) fn set_parked(&mut self, id: WatchId, parked: bool) -> io::Result<()> {
        let Some(watch) = self.watches.get_mut(&id).filter(|watch| watch.parked != parked) else { return Ok(()) };
        if parked {
            epoll::delete(&self.set, &watch.descriptor.owned)?;
        } else {
            register(&self.set, id, &watch.descriptor)?;
        }
        watch.parked = parked;
        Ok(())
    }

    #[inline(always)]
    pub(in crate::waiter) fn poll(&mut self, calloop: &mut Calloop, ready: &mut Vec<WatchId>) -> io::Result<()> {
        // It does not block, so no signal interrupts it.
        self.busy = epoll::wait(&self.set, spare_capacity(&mut self.events), Some(&Timespec::default()))? > 0;
        if self.busy { self.take_events(calloop, ready) } else { Ok(()) }
    }

    #[inline]
    fn take_events(&mut self, calloop: &Calloop, ready: &mut Vec<WatchId>) -> io::Result<()> {
        ready.extend(self.events.iter().map(|event| WatchId({ event.data }.u64())));
        self.events.clear();
        if self.streak == LONG_STREAK - 1 {
            calloop.handle().disable(&self.token)?;
        }
        self.streak = LONG_STREAK.min(self.streak + 1);
        Ok(())
    }

    pub(in crate::waiter) fn sleep(
        &mut self,
        calloop: &mut Calloop,
        timeout: Option<Duration>,
        ready: &mut Vec<WatchId>,
    ) -> io::Result<()> {
        if self.busy {
            self.poll(calloop, ready)?;
        }
        if !self.busy {
            if self.streak == LONG_STREAK {
                calloop.handle().enable(&self.token)?;
            }
            self.streak = 0;
            calloop.dispatch(timeout, ready)?;
        }
        if self.ended_sleep.take() { self.poll(calloop, ready) } else { Ok(()) }
    }
}

fn register(set: &OwnedFd, id: WatchId, descriptor: &Descriptor) -> io::Result<()> {
    use epoll::EventFlags as Flags;
    let wanted = if descriptor.interest.readable { Flags::IN | Flags::PRI } else { Flags::OUT };
    Ok(epoll::add(set, &descriptor.owned, epoll::EventData::new_u64(id.0), wanted)?)
}

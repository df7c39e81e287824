//! Sleeps in calloop, and records which descriptors are ready. No user code runs inside a dispatch, because a dispatch
//! cannot be re-entered.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::task::{Wake, Waker};
use std::time::Duration;
use std::{fmt, io};

use calloop::LoopSignal;

use super::descriptor::{Descriptor, WatchId};
#[cfg(windows)]
use super::fine_timer::FineTimer;
use super::watch_set::{Calloop, WatchSet};
use crate::sync::lock;

/// Ends a reactor's wait from any thread, even before its calloop exists.
#[derive(Default)]
pub(crate) struct ReactorWaker(Mutex<WakerState>);

#[derive(Default)]
struct WakerState {
    signal: Option<LoopSignal>,
    woken_early: bool,
}

impl ReactorWaker {
    fn connect(&self, signal: LoopSignal) {
        let mut state = lock(&self.0);
        if state.woken_early {
            signal.wakeup();
        }
        state.signal = Some(signal);
    }
}

impl Wake for ReactorWaker {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        let mut state = lock(&self.0);
        match &state.signal {
            Some(signal) => signal.wakeup(),
            None => state.woken_early = true,
        }
    }
}

/// The set of descriptors that a [`CalloopWaiter`](crate::CalloopWaiter) watches.
/// See [`Waiter::watcher`](crate::Waiter::watcher).
#[derive(Clone)]
pub struct Watcher(pub(crate) Rc<RefCell<Reactor>>);

impl fmt::Debug for Watcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watcher").finish_non_exhaustive()
    }
}

/// A calloop that is made on first need. Descriptors are level-triggered.
#[derive(Default)]
pub(crate) struct Reactor {
    calloop: Option<Calloop>,
    watches: Option<WatchSet>,
    waker: Arc<ReactorWaker>,
    #[cfg(windows)]
    fine_timer: FineTimer,
    /// Ready descriptors that the owner has yet to take.
    pub(crate) ready: Vec<WatchId>,
}

impl Reactor {
    pub(crate) fn with_waker(waker: Arc<ReactorWaker>) -> Self {
        Self { waker, ..Self::default() }
    }

    pub(crate) fn waker(&self) -> Waker {
        self.waker.clone().into()
    }

    fn open<'a>(slot: &'a mut Option<Calloop>, waker: &ReactorWaker) -> io::Result<&'a mut Calloop> {
        match slot {
            Some(calloop) => Ok(calloop),
            None => {
                let calloop = Calloop::try_new()?;
                waker.connect(calloop.get_signal());
                Ok(slot.insert(calloop))
            }
        }
    }

    pub(crate) fn watch(&mut self, id: WatchId, descriptor: Descriptor) -> io::Result<()> {
        let watches = match &mut self.watches {
            Some(watches) => watches,
            slot => slot.insert(WatchSet::new(Self::open(&mut self.calloop, &self.waker)?)?),
        };
        watches.add(id, descriptor)
    }

    pub(crate) fn has_watches(&self) -> bool {
        self.watches.as_ref().is_some_and(|watches| !watches.is_empty())
    }

    pub(crate) fn unwatch(&mut self, id: WatchId) {
        self.watches.iter_mut().for_each(|watches| watches.remove(id));
    }

    /// A parked descriptor is not reported, and so cannot make a wait spin.
    pub(crate) fn set_parked(&mut self, id: WatchId, parked: bool) {
        if let Some(Err(error)) = self.watches.as_mut().map(|watches| watches.set_parked(id, parked)) {
            log::error!("cannot change the watch on a descriptor port: {error}");
        }
    }

    #[inline(always)]
    pub(crate) fn poll(&mut self) -> io::Result<()> {
        match (&mut self.watches, &mut self.calloop) {
            (Some(watches), Some(calloop)) if !watches.is_empty() => watches.poll(calloop, &mut self.ready),
            _ => Ok(()),
        }
    }

    pub(crate) fn sleep(&mut self, timeout: Option<Duration>) -> io::Result<()> {
        #[cfg(windows)]
        self.fine_timer.set(timeout, || self.waker.clone().into());
        let calloop = Self::open(&mut self.calloop, &self.waker)?;
        match &mut self.watches {
            Some(watches) => watches.sleep(calloop, timeout, &mut self.ready),
            None => Ok(calloop.dispatch(timeout, &mut self.ready)?),
        }
    }
}

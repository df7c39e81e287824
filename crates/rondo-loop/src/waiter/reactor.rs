//! The only module that drives calloop: it sleeps and records which descriptors are ready. No user code runs inside
//! a dispatch, because a dispatch cannot be re-entered.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::task::{Wake, Waker};
use std::time::Duration;
use std::{fmt, io};

use calloop::generic::Generic;
use calloop::{EventLoop, Interest, LoopSignal, PostAction, RegistrationToken};

use super::probe::Probe;
use crate::sync::lock;

#[cfg(unix)]
pub(crate) use std::os::fd::{AsFd as AsDescriptor, OwnedFd as OwnedDescriptor};
#[cfg(windows)]
pub(crate) use std::os::windows::io::{AsSocket as AsDescriptor, OwnedSocket as OwnedDescriptor};

/// A descriptor and the readiness that is wanted of it.
#[derive(Clone, Debug)]
pub(crate) struct Descriptor {
    /// A duplicate: it cannot be closed while watched, and one socket can have a port for each direction.
    owned: Arc<OwnedDescriptor>,
    interest: Interest,
}

impl Descriptor {
    pub(crate) fn readable(descriptor: &impl AsDescriptor) -> io::Result<Self> {
        Self::duplicate(descriptor, Interest::READ)
    }

    pub(crate) fn writable(descriptor: &impl AsDescriptor) -> io::Result<Self> {
        Self::duplicate(descriptor, Interest::WRITE)
    }

    fn duplicate(descriptor: &impl AsDescriptor, interest: Interest) -> io::Result<Self> {
        #[cfg(unix)]
        let borrowed = descriptor.as_fd();
        #[cfg(windows)]
        let borrowed = descriptor.as_socket();
        Ok(Self { owned: Arc::new(borrowed.try_clone_to_owned()?), interest })
    }
}

/// Names a watched descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct WatchId(pub(crate) u64);

/// Ends a reactor's wait from any thread, even before its calloop exists.
#[derive(Default)]
pub(crate) struct Bell(Mutex<BellState>);

#[derive(Default)]
struct BellState {
    signal: Option<LoopSignal>,
    rung_early: bool,
}

impl Bell {
    fn connect(&self, signal: LoopSignal) {
        let mut state = lock(&self.0);
        if state.rung_early {
            signal.wakeup();
        }
        state.signal = Some(signal);
    }
}

impl Wake for Bell {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        let mut state = lock(&self.0);
        match &state.signal {
            Some(signal) => signal.wakeup(),
            None => state.rung_early = true,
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

struct Watch {
    token: RegistrationToken,
    parked: bool,
}

/// A calloop that is made on first need. Descriptors are level-triggered.
#[derive(Default)]
pub(crate) struct Reactor {
    event_loop: Option<EventLoop<'static, Vec<WatchId>>>,
    probe: Option<Probe>,
    bell: Arc<Bell>,
    watches: HashMap<WatchId, Watch>,
    /// The last dispatch found something, so the next probably will, and asking first would be a wasted call.
    busy: bool,
    /// Ready descriptors that the owner has yet to take.
    pub(crate) ready: Vec<WatchId>,
}

impl Reactor {
    pub(crate) fn with_bell(bell: Arc<Bell>) -> Self {
        Self { bell, ..Self::default() }
    }

    pub(crate) fn waker(&self) -> Waker {
        self.bell.clone().into()
    }

    fn open<'a>(
        slot: &'a mut Option<EventLoop<'static, Vec<WatchId>>>,
        bell: &Bell,
    ) -> io::Result<&'a mut EventLoop<'static, Vec<WatchId>>> {
        match slot {
            Some(event_loop) => Ok(event_loop),
            None => {
                let event_loop = EventLoop::try_new()?;
                bell.connect(event_loop.get_signal());
                Ok(slot.insert(event_loop))
            }
        }
    }

    pub(crate) fn watch(&mut self, id: WatchId, descriptor: Descriptor) -> io::Result<()> {
        let event_loop = Self::open(&mut self.event_loop, &self.bell)?;
        if self.probe.is_none() {
            self.probe = Some(Probe::new(event_loop)?);
        }
        let source = Generic::new(descriptor.owned, descriptor.interest, calloop::Mode::Level);
        let record = move |_, _: &mut _, ready: &mut Vec<WatchId>| {
            ready.push(id);
            Ok(PostAction::Continue)
        };
        let token = event_loop.handle().insert_source(source, record).map_err(|failure| failure.error)?;
        self.watches.insert(id, Watch { token, parked: false });
        Ok(())
    }

    pub(crate) fn has_watches(&self) -> bool {
        !self.watches.is_empty()
    }

    pub(crate) fn unwatch(&mut self, id: WatchId) {
        // calloop logs a warning when it removes a disabled source.
        self.set_parked(id, false);
        if let (Some(watch), Some(event_loop)) = (self.watches.remove(&id), &self.event_loop) {
            event_loop.handle().remove(watch.token);
        }
    }

    /// A parked descriptor is not reported, and so cannot make a wait spin.
    pub(crate) fn set_parked(&mut self, id: WatchId, parked: bool) {
        let (Some(watch), Some(event_loop)) = (self.watches.get_mut(&id), &self.event_loop) else { return };
        if watch.parked != parked {
            let handle = event_loop.handle();
            match if parked { handle.disable(&watch.token) } else { handle.enable(&watch.token) } {
                Ok(()) => watch.parked = parked,
                Err(error) => log::error!("cannot change the watch on a descriptor port: {error}"),
            }
        }
    }

    #[inline(always)]
    pub(crate) fn poll(&mut self) -> io::Result<()> {
        if self.watches.is_empty() || !self.busy && self.probe.as_ref().is_some_and(Probe::is_quiet) {
            return Ok(());
        }
        self.sleep(Some(Duration::ZERO))
    }

    pub(crate) fn sleep(&mut self, timeout: Option<Duration>) -> io::Result<()> {
        Self::open(&mut self.event_loop, &self.bell)?.dispatch(timeout, &mut self.ready)?;
        self.busy = !self.ready.is_empty();
        Ok(())
    }
}

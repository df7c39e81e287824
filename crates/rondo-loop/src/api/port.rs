//! Ports: CFRunLoop's version 1 sources.

use std::io;

use super::registration::{Registration, item_verbs};
use super::signaller::Signaller;
use crate::store::items::{Hooks, Kind};
use crate::vocabulary::callout::{Name, Urgency};
use crate::vocabulary::error::WatchError;
use crate::vocabulary::mode::{Mode, Modes};
use crate::waiter::descriptor::{AsDescriptor, Descriptor};

/// A callback that ends a turn's wait and runs after it. Dropping the handle invalidates it.
///
/// A turn serves one port. Ready ports take turns with each other and with due timers.
#[derive(Debug)]
#[must_use = "dropping a port invalidates it; keep it or call `detach`"]
pub struct Port(pub(crate) Registration);

item_verbs!(Port, PortBuilder, DescriptorPortBuilder);

impl Port {
    /// Begins describing a port that only [`signal`](Self::signal) makes ready.
    #[expect(clippy::new_ret_no_self, reason = "every item is described first and then started")]
    pub fn new() -> PortBuilder {
        PortBuilder { modes: Modes::COMMON, name: None }
    }

    /// Begins describing a port that is ready while `descriptor` can be read, has hung up or has failed.
    ///
    /// It takes an `AsFd` on Unix and an `AsSocket` on Windows. The port watches a duplicate, so a peer sees the
    /// connection close only once the port is invalid too.
    pub fn readable(descriptor: &impl AsDescriptor) -> DescriptorPortBuilder {
        DescriptorPortBuilder { modes: Modes::COMMON, name: None, descriptor: Descriptor::readable(descriptor) }
    }

    /// Like [`readable`](Self::readable), but ready while `descriptor` can be written.
    pub fn writable(descriptor: &impl AsDescriptor) -> DescriptorPortBuilder {
        DescriptorPortBuilder { modes: Modes::COMMON, name: None, descriptor: Descriptor::writable(descriptor) }
    }

    /// Makes the port ready until its next call begins. Repeats merge.
    ///
    /// It may be called from inside [`Waiter::wait`](crate::Waiter::wait), and then the same turn sees it.
    pub fn signal(&self) {
        self.0.signal(Urgency::Waking);
    }

    /// A way to [`signal`](Self::signal) it from any thread.
    pub fn signaller(&self) -> Signaller {
        self.0.signaller()
    }
}

/// A [`Port`] that is ready when it is signalled, and has not started.
#[derive(Debug)]
#[must_use = "a port does nothing until it is started"]
pub struct PortBuilder {
    modes: Modes,
    pub(crate) name: Name,
}

impl PortBuilder {
    /// Adds the port to this thread's loop, until the handle is dropped.
    ///
    /// `callback` runs on this thread, in the port's modes. It may signal the port again, and a nested run can
    /// re-enter it.
    #[track_caller]
    pub fn start(self, callback: impl Fn() + 'static) -> Port {
        Port(Registration::new(Kind::Port, 0, self.modes, self.name, Hooks::default(), move |_| callback()))
    }
}

/// A [`Port`] on a descriptor or socket that has not started.
#[derive(Debug)]
#[must_use = "a port does nothing until it is started"]
pub struct DescriptorPortBuilder {
    modes: Modes,
    name: Name,
    descriptor: io::Result<Descriptor>,
}

impl DescriptorPortBuilder {
    /// Adds the port to this thread's loop, until the handle is dropped.
    ///
    /// `callback` runs on this thread, in the port's modes, again and again while the descriptor stays ready.
    /// Readiness does not re-enter it in a nested run. Make the descriptor non-blocking, since another callback may
    /// have used up the readiness first.
    ///
    /// # Errors
    /// The descriptor cannot be duplicated or watched.
    #[track_caller]
    pub fn start(self, callback: impl Fn() + 'static) -> Result<Port, WatchError> {
        let descriptor = self.descriptor.map_err(WatchError)?;
        let port = Registration::new(Kind::Descriptor, 0, self.modes, self.name, Hooks::default(), move |_| callback());
        port.run_loop.0.watch(&port.item, descriptor)?;
        Ok(Port(port))
    }
}

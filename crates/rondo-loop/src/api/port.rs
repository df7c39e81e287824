//! Ports: CFRunLoop's version 1 sources.

use std::io;

use super::registration::{Registration, item_verbs};
use super::signaller::Signaller;
use crate::store::items::{Hooks, Kind};
use crate::vocabulary::callout::{Name, Urgency};
use crate::vocabulary::error::WatchError;
use crate::vocabulary::mode::{Mode, Modes};
use crate::waiter::descriptor::{AsDescriptor, Descriptor};

/// A callback that the loop calls when something has arrived from outside. Dropping the handle removes it.
///
/// A port waits for a [channel's messages](Self::receive), for a [socket or pipe](Self::readable), or for a plain
/// [signal](Self::new). It is called in the second half of a turn, after the wait. Each turn serves one port, and ready
/// ports take turns with each other and with due timers.
///
/// ```no_run
/// use rondo_loop::{Port, RunLoop};
/// use std::net::UdpSocket;
///
/// let socket = UdpSocket::bind("127.0.0.1:0")?;
/// socket.set_nonblocking(true)?;
/// let _port = Port::readable(&socket).start(move || {
///     let mut packet = [0; 1500];
///     if let Ok(length) = socket.recv(&mut packet) {
///         println!("{length} bytes");
///     }
/// })?;
/// RunLoop::current().run();
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[must_use = "dropping a port invalidates it; keep it or call `detach`"]
pub struct Port(pub(crate) Registration);

item_verbs!(Port, PortBuilder, DescriptorPortBuilder);

impl Port {
    /// Returns a builder for a port that is called after each [`signal`](Self::signal).
    #[expect(clippy::new_ret_no_self, reason = "every item is described first and then started")]
    pub fn new() -> PortBuilder {
        PortBuilder { modes: Modes::COMMON, name: None }
    }

    /// Returns a builder for a port that is called while `descriptor` can be read, has hung up or has failed.
    ///
    /// `descriptor` is any `AsFd` on Unix, and any `AsSocket` on Windows. The port watches a duplicate of it, so the
    /// peer sees the connection close only when the port has been dropped or invalidated too.
    pub fn readable(descriptor: &impl AsDescriptor) -> DescriptorPortBuilder {
        DescriptorPortBuilder { modes: Modes::COMMON, name: None, descriptor: Descriptor::readable(descriptor) }
    }

    /// Like [`readable`](Self::readable), but the port is called while `descriptor` can be written.
    pub fn writable(descriptor: &impl AsDescriptor) -> DescriptorPortBuilder {
        DescriptorPortBuilder { modes: Modes::COMMON, name: None, descriptor: Descriptor::writable(descriptor) }
    }

    /// Has the loop call the port once. Further signals before that call change nothing.
    ///
    /// A [`Waiter`](crate::Waiter) may call this from inside its wait, and the same turn then sees the signal.
    pub fn signal(&self) {
        self.0.signal(Urgency::Waking);
    }

    /// Returns a value that can [`signal`](Self::signal) this port from any thread.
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
    /// `callback` runs on this thread, in the port's modes. It may signal the port again. If it does and then starts a
    /// nested run, that run calls it again.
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
    /// `callback` runs on this thread, in the port's modes, again and again for as long as the descriptor is ready. A
    /// nested run does not call it again for that readiness. Make the descriptor non-blocking, because another callback
    /// may have read or written it first.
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

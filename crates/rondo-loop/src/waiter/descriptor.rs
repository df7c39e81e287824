//! What a reactor watches.

use std::io;
use std::sync::Arc;

use calloop::Interest;

#[cfg(unix)]
pub(crate) use std::os::fd::{AsFd as AsDescriptor, OwnedFd as OwnedDescriptor};
#[cfg(windows)]
pub(crate) use std::os::windows::io::{AsSocket as AsDescriptor, OwnedSocket as OwnedDescriptor};

/// A descriptor and the readiness that is wanted of it.
#[derive(Clone, Debug)]
pub(crate) struct Descriptor {
    /// A duplicate: it cannot be closed while watched, and one socket can have a port for each direction.
    pub(super) owned: Arc<OwnedDescriptor>,
    pub(super) interest: Interest,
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

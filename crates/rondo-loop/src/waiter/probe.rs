//! Asks whether calloop has anything to report. That takes one system call, and an empty dispatch takes five.

#[cfg(target_os = "linux")]
mod imp {
    use std::io;
    use std::mem::MaybeUninit;
    use std::os::fd::OwnedFd;

    use rustix::event::{Timespec, epoll};

    /// An epoll set whose one member is calloop's.
    pub(crate) struct Probe(OwnedFd);

    impl Probe {
        pub(crate) fn new<Data>(event_loop: &calloop::EventLoop<'_, Data>) -> io::Result<Self> {
            let outer = epoll::create(epoll::CreateFlags::CLOEXEC)?;
            epoll::add(&outer, event_loop, epoll::EventData::new_u64(0), epoll::EventFlags::IN)?;
            Ok(Self(outer))
        }

        #[inline(always)]
        pub(crate) fn is_quiet(&self) -> bool {
            let mut events = [MaybeUninit::uninit()];
            epoll::wait(&self.0, &mut events, Some(&Timespec::default())).is_ok_and(|(ready, _)| ready.is_empty())
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod imp {
    /// Only epoll is known to answer for another poller, so elsewhere every poll is a dispatch.
    pub(crate) struct Probe;

    impl Probe {
        pub(crate) fn new<Data>(_: &calloop::EventLoop<'_, Data>) -> std::io::Result<Self> {
            Ok(Self)
        }

        pub(crate) fn is_quiet(&self) -> bool {
            false
        }
    }
}

pub(crate) use imp::Probe;

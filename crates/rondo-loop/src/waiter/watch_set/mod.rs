//! The descriptors that a reactor watches, in the quickest form that the system has.

#[cfg(target_os = "linux")]
mod epoll;
#[cfg(not(target_os = "linux"))]
mod sources;

#[cfg(target_os = "linux")]
pub(super) use epoll::WatchSet;
#[cfg(not(target_os = "linux"))]
pub(super) use sources::WatchSet;

/// A dispatch adds the descriptors that it finds ready to a list.
pub(super) type Calloop = calloop::EventLoop<'static, Vec<super::descriptor::WatchId>>;

//! Connecting to D-Bus.
//!
//! zbus would open the socket on the `blocking` crate's thread pool. In version 1.7 of that crate the pool's last thread
//! never ends and wakes twice a second, so an app would never be idle again. The socket is opened here instead.

use std::os::unix::net::UnixStream;
use std::path::PathBuf;

use async_io::Async;
use zbus::address::transport::{Transport, UnixSocket};
use zbus::connection::Builder;
use zbus::{Address, Connection};

use crate::platform::Pending;

pub(super) async fn session() -> zbus::Result<Connection> {
    connect(Address::session()?).await
}

/// Boxed, or zbus's large future would be compiled again for each caller.
#[inline(never)]
pub(super) fn connect(address: Address) -> Pending<zbus::Result<Connection>> {
    Box::pin(async move {
        let builder = match socket_path(&address) {
            Some(path) => Builder::async_io_unix_stream(Async::<UnixStream>::connect(path).await?.into_inner()?),
            None => Builder::address(address)?,
        };
        builder.build().await
    })
}

/// `None` for a bus that is not on a Unix socket.
fn socket_path(address: &Address) -> Option<PathBuf> {
    let Transport::Unix(unix) = address.transport() else { return None };
    match unix.path() {
        UnixSocket::File(path) => Some(path.clone()),
        // async-io takes a leading NUL to mean an abstract name.
        #[cfg(target_os = "linux")]
        UnixSocket::Abstract(name) => Some(std::ffi::OsString::from_iter(["\0".as_ref(), &**name]).into()),
        _ => None,
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn both_kinds_of_unix_socket_are_opened_without_the_pool() {
        let path = |address: &str| socket_path(&address.parse().unwrap());
        assert_eq!(path("unix:path=/run/user/7/bus"), Some("/run/user/7/bus".into()));
        assert_eq!(path("unix:abstract=/tmp/dbus-a"), Some("\0/tmp/dbus-a".into()));
        assert_eq!(path("tcp:host=localhost,port=1"), None);
    }
}

//! Handing a URL to the program that the user has chosen for it.

use std::io;

use rondo_loop::unblock;

use crate::platform::services::{OpenUrlError, Pending, Url};

/// `ERROR_NO_ASSOCIATION`.
const NO_PROGRAM_ON_WINDOWS: i32 = 1155;

pub(super) fn open_url(url: Url) -> Pending<Result<(), OpenUrlError>> {
    // Opening waits a moment to see whether the opener fails.
    let opened = unblock(move || open(url.as_str()));
    Box::pin(async move {
        opened.await.map_err(|error| OpenUrlError::Failed(error.to_string()))?.map_err(|error| match error.kind() {
            _ if cfg!(windows) && error.raw_os_error() == Some(NO_PROGRAM_ON_WINDOWS) => OpenUrlError::NoOpener,
            io::ErrorKind::NotFound if cfg!(unix) => OpenUrlError::NoOpener,
            _ => OpenUrlError::Failed(error.to_string()),
        })
    })
}

#[cfg(not(freedesktop))]
fn open(url: &str) -> io::Result<()> {
    open::that_detached(url)
}

/// `xdg-open` finds the desktop's own opener. It may run for as long as the browser does, so it counts
/// as a success unless it fails soon.
#[cfg(freedesktop)]
fn open(url: &str) -> io::Result<()> {
    use std::os::unix::process::CommandExt;
    use std::process::{Command, Stdio};

    const TIME_TO_FAIL: std::time::Duration = std::time::Duration::from_millis(250);
    let mut command = Command::new("xdg-open");
    // In a group of its own, the browser survives a Ctrl+C that ends the app.
    command.arg(url).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0);
    let (mut child, (sender, exit)) = (command.spawn()?, std::sync::mpsc::channel());
    std::thread::Builder::new().name("rondo-opener".into()).spawn(move || sender.send(child.wait()))?;
    match exit.recv_timeout(TIME_TO_FAIL) {
        Ok(Ok(status)) if !status.success() => Err(io::Error::other(format!("xdg-open ended with {status}"))),
        _ => Ok(()),
    }
}

//! Each system's file dialogs, and its way to open a URL.

#[cfg(all(unix, not(target_vendor = "apple")))]
mod file_portal;
#[cfg(all(unix, not(target_vendor = "apple")))]
mod filters;
#[cfg(any(windows, target_vendor = "apple"))]
mod system;
#[cfg(all(unix, not(target_vendor = "apple")))]
mod zenity;

use std::io;

use rondo_loop::unblock;

#[cfg(any(windows, target_vendor = "apple"))]
pub(super) use self::system::choose_files;
use crate::platform::services::{OpenUrlError, Pending, Url};

/// `ERROR_NO_ASSOCIATION`.
const NO_PROGRAM_ON_WINDOWS: i32 = 1155;

pub(super) fn open_url(url: Url) -> Pending<Result<(), OpenUrlError>> {
    // It waits a moment to see whether the opener fails.
    let opened = unblock(move || open::that_detached(url.as_str()));
    Box::pin(async move {
        opened.await.map_err(|error| OpenUrlError::Failed(error.to_string()))?.map_err(|error| match error.kind() {
            _ if cfg!(windows) && error.raw_os_error() == Some(NO_PROGRAM_ON_WINDOWS) => OpenUrlError::NoOpener,
            io::ErrorKind::NotFound if cfg!(unix) => OpenUrlError::NoOpener,
            _ => OpenUrlError::Failed(error.to_string()),
        })
    })
}

/// `rfd` would do this too, but could neither tell a failure from a cancel nor close its dialog.
#[cfg(all(unix, not(target_vendor = "apple")))]
pub(super) fn choose_files(
    request: crate::platform::FileRequest,
    parent: &winit::window::Window,
    _: &super::pump::Pump,
) -> Pending<crate::platform::Chosen> {
    let parent = super::x11::window_id(parent);
    Box::pin(async move {
        match file_portal::choose(&request, parent).await {
            Err(crate::platform::FileDialogError::Unavailable) => zenity::choose(&request, parent).await,
            chosen => chosen,
        }
    })
}

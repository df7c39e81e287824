//! Each system's file dialogs.

#[cfg(freedesktop)]
mod filters;
#[cfg(freedesktop)]
mod portal;
#[cfg(not(freedesktop))]
mod system;
#[cfg(freedesktop)]
mod zenity;

#[cfg(not(freedesktop))]
pub(super) use self::system::choose_files;

/// `rfd` would do this too, but could neither tell a failure from a cancel nor close its dialog.
#[cfg(freedesktop)]
pub(super) fn choose_files(
    request: crate::platform::FileRequest,
    parent: &winit::window::Window,
    _: &super::pump::Pump,
) -> crate::platform::Pending<crate::platform::Chosen> {
    let parent = super::convert::x11_window_id(parent);
    Box::pin(async move {
        match portal::choose(&request, parent).await {
            Err(crate::platform::FileDialogError::Unavailable) => zenity::choose(&request, parent).await,
            chosen => chosen,
        }
    })
}

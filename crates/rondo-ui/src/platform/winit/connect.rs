//! Connecting to the display, with errors that say what to do.

use std::rc::Rc;

use winit::error::EventLoopError;
use winit::event_loop::EventLoop;

use super::placing::{Placer, WinitPlacer};
use crate::error::Error;
use crate::platform::EventQueue;

/// Whatever winit would panic for is ruled out first. It allows one try per process, and that is not used up either.
#[cfg_attr(any(windows, target_vendor = "apple"), expect(unused_variables, reason = "only X11 reports by itself"))]
pub(super) fn connect<T>(queue: &Rc<EventQueue>) -> Result<(EventLoop<T>, Rc<dyn Placer>), Error> {
    if !is_main_thread() {
        return Err(Error::NotMainThread);
    }
    let mut builder = EventLoop::with_user_event();
    #[cfg(windows)]
    winit::platform::windows::EventLoopBuilderExtWindows::with_any_thread(&mut builder, true);
    #[cfg(all(unix, not(target_vendor = "apple")))]
    winit::platform::x11::EventLoopBuilderExtX11::with_any_thread(&mut builder, true);
    #[cfg(all(unix, not(target_vendor = "apple")))]
    let server = unix::Server::from_environment()?;
    #[cfg(all(unix, not(target_vendor = "apple")))]
    let x11 = server.check_x11()?;
    let event_loop = builder.build().map_err(|error| match error {
        EventLoopError::RecreationAttempt => Error::AppExists,
        #[cfg(all(unix, not(target_vendor = "apple")))]
        EventLoopError::Os(_) => server.explain_failure(),
        other => Error::platform("connect to the display")(other),
    })?;
    #[cfg(all(unix, not(target_vendor = "apple")))]
    if let Some(connection) = x11 {
        return Ok((event_loop, Rc::new(super::x11::WindowManager::new(connection, queue.clone())?)));
    }
    Ok((event_loop, Rc::new(WinitPlacer)))
}

#[cfg(target_os = "macos")]
fn is_main_thread() -> bool {
    objc2::MainThreadMarker::new().is_some()
}

/// On Linux that thread has the process's id. Elsewhere there is only the name that Rust gives it.
#[cfg(not(target_os = "macos"))]
fn is_main_thread() -> bool {
    match cfg!(target_os = "linux").then(|| std::fs::read_link("/proc/thread-self")) {
        Some(Ok(process_task_thread)) => process_task_thread.iter().next() == process_task_thread.file_name(),
        _ => std::thread::current().name() == Some("main"),
    }
}

#[cfg(all(unix, not(target_vendor = "apple")))]
mod unix {
    use x11rb::connection::RequestConnection;
    use x11rb::protocol::{randr, xinput, xkb};
    use x11rb::rust_connection::RustConnection;

    use crate::error::Error;

    /// The variable that names a display server, and its value.
    pub(super) struct Server(&'static str, String);

    impl Server {
        /// Chooses as winit does. Its keyboard libraries are checked first, since winit panics without them.
        pub(super) fn from_environment() -> Result<Self, Error> {
            let server = ["WAYLAND_DISPLAY", "WAYLAND_SOCKET", "DISPLAY"]
                .into_iter()
                .find_map(|name| Some(Self(name, std::env::var(name).ok().filter(|value| !value.is_empty())?)))
                .ok_or_else(|| Error::NoDisplay("neither DISPLAY nor WAYLAND_DISPLAY is set".into()))?;
            require(xkbcommon_dl::xkbcommon_option().is_some(), "libxkbcommon.so.0", "libxkbcommon0")?;
            if server.is_x11() {
                let loaded = xkbcommon_dl::x11::xkbcommon_x11_option().is_some();
                require(loaded, "libxkbcommon-x11.so.0", "libxkbcommon-x11-0")?;
            }
            Ok(server)
        }

        /// Connects to an X server, and sees that it has what winit takes for granted.
        pub(super) fn check_x11(&self) -> Result<Option<(RustConnection, usize)>, Error> {
            if !self.is_x11() {
                return Ok(None);
            }
            let (connection, screen) = RustConnection::connect(None).map_err(|_| self.explain_failure())?;
            for name in [randr::X11_EXTENSION_NAME, xinput::X11_EXTENSION_NAME, xkb::X11_EXTENSION_NAME] {
                connection.prefetch_extension_information(name).map_err(|_| self.explain_failure())?;
            }
            let (randr, xinput, xkb) = (
                randr::query_version(&connection, 1, 3).ok(),
                xinput::xi_query_version(&connection, 2, 3).ok(),
                xkb::use_extension(&connection, 1, 0).ok(),
            );
            let randr = randr.and_then(|asked| asked.reply().ok()).map(|has| (has.major_version, has.minor_version));
            let found = [
                ("RANDR 1.3", randr >= Some((1, 3))),
                ("XInput 2", xinput.is_some_and(|asked| asked.reply().is_ok_and(|has| has.major_version >= 2))),
                ("XKEYBOARD", xkb.is_some_and(|asked| asked.reply().is_ok_and(|has| has.supported))),
            ];
            match found.into_iter().find(|(_, is_there)| !is_there) {
                Some((name, _)) => Err(Error::MissingExtension(name)),
                None => Ok(Some((connection, screen))),
            }
        }

        /// winit's own error names neither the missing library nor the display.
        pub(super) fn explain_failure(&self) -> Error {
            let unreachable = || Error::NoDisplay(format!("cannot connect to {}={:?}", self.0, self.1));
            self.check_libraries().err().unwrap_or_else(unreachable)
        }

        fn check_libraries(&self) -> Result<(), Error> {
            if !self.is_x11() {
                let loaded = wayland_sys::client::is_lib_available();
                return require(loaded, "libwayland-client.so.0", "libwayland-client0");
            }
            require(x11_dl::xlib::Xlib::open().is_ok(), "libX11.so.6", "libx11-6")?;
            require(x11_dl::xcursor::Xcursor::open().is_ok(), "libXcursor.so.1", "libxcursor1")?;
            require(x11_dl::xlib_xcb::Xlib_xcb::open().is_ok(), "libX11-xcb.so.1", "libx11-xcb1")?;
            require(x11_dl::xinput2::XInput2::open().is_ok(), "libXi.so.6", "libxi6")
        }

        fn is_x11(&self) -> bool {
            self.0 == "DISPLAY"
        }
    }

    fn require(loaded: bool, library: &'static str, package: &'static str) -> Result<(), Error> {
        if loaded { Ok(()) } else { Err(Error::MissingLibrary { library, package }) }
    }
}

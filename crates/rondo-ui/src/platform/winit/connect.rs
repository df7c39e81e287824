//! Connecting to the display, with errors that say what to do.

use winit::error::EventLoopError;
use winit::event_loop::EventLoop;

use crate::error::Error;

pub(super) fn event_loop<T>() -> Result<EventLoop<T>, Error> {
    #[cfg(all(unix, not(target_vendor = "apple")))]
    let server = unix::Server::from_environment()?;
    EventLoop::with_user_event().build().map_err(|error| match error {
        EventLoopError::RecreationAttempt => Error::AppExists,
        #[cfg(all(unix, not(target_vendor = "apple")))]
        EventLoopError::Os(_) => server.explain_failure(),
        other => Error::platform("connect to the display")(other),
    })
}

#[cfg(all(unix, not(target_vendor = "apple")))]
mod unix {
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

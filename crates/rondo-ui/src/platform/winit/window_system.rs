//! Which of X11 and Wayland the app uses, and whether the libraries for it are installed.

use crate::error::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum WindowSystem {
    Wayland,
    X11,
}

impl WindowSystem {
    const COMPILED: &[Self] = &[
        #[cfg(wayland)]
        Self::Wayland,
        #[cfg(x11)]
        Self::X11,
    ];

    fn feature(self) -> &'static str {
        match self {
            Self::Wayland => "wayland",
            Self::X11 => "x11",
        }
    }
}

/// The display server that an environment variable names.
pub(super) struct Server {
    pub(super) system: WindowSystem,
    variable: &'static str,
    value: String,
}

impl Server {
    /// Chooses as winit does.
    pub(super) fn from_environment() -> Result<Self, Error> {
        Self::choose(WindowSystem::COMPILED, |variable| std::env::var(variable).ok())
    }

    fn choose(compiled: &[WindowSystem], read: impl Fn(&str) -> Option<String>) -> Result<Self, Error> {
        use WindowSystem::{Wayland, X11};
        let mut error = "neither DISPLAY nor WAYLAND_DISPLAY is set".to_owned();
        for (system, variable) in [(Wayland, "WAYLAND_DISPLAY"), (Wayland, "WAYLAND_SOCKET"), (X11, "DISPLAY")] {
            let Some(value) = read(variable).filter(|value| !value.is_empty()) else { continue };
            if compiled.contains(&system) {
                return Ok(Self { system, variable, value });
            }
            let feature = system.feature();
            error =
                format!("only {variable} is set, and this program was built without rondo-ui's `{feature}` feature");
        }
        Err(Error::NoDisplay(error))
    }

    /// winit panics without these.
    pub(super) fn check_keyboard_libraries(&self) -> Result<(), Error> {
        require(xkbcommon_dl::xkbcommon_option().is_some(), "libxkbcommon.so.0", "libxkbcommon0")?;
        #[cfg(x11)]
        if self.system == WindowSystem::X11 {
            let loaded = xkbcommon_dl::x11::xkbcommon_x11_option().is_some();
            require(loaded, "libxkbcommon-x11.so.0", "libxkbcommon-x11-0")?;
        }
        Ok(())
    }

    /// winit's own error names neither the missing library nor the display.
    pub(super) fn explain_failure(&self) -> Error {
        let unreachable = || Error::NoDisplay(format!("cannot connect to {}={:?}", self.variable, self.value));
        self.check_libraries().err().unwrap_or_else(unreachable)
    }

    fn check_libraries(&self) -> Result<(), Error> {
        #[cfg(wayland)]
        if self.system == WindowSystem::Wayland {
            require(wayland_sys::client::is_lib_available(), "libwayland-client.so.0", "libwayland-client0")?;
        }
        #[cfg(x11)]
        if self.system == WindowSystem::X11 {
            require(x11_dl::xlib::Xlib::open().is_ok(), "libX11.so.6", "libx11-6")?;
            require(x11_dl::xcursor::Xcursor::open().is_ok(), "libXcursor.so.1", "libxcursor1")?;
            require(x11_dl::xlib_xcb::Xlib_xcb::open().is_ok(), "libX11-xcb.so.1", "libx11-xcb1")?;
            require(x11_dl::xinput2::XInput2::open().is_ok(), "libXi.so.6", "libxi6")?;
        }
        Ok(())
    }
}

fn require(loaded: bool, library: &'static str, package: &'static str) -> Result<(), Error> {
    if loaded { Ok(()) } else { Err(Error::MissingLibrary { library, package }) }
}

#[cfg(test)]
mod tests {
    use super::WindowSystem::{Wayland, X11};
    use super::*;

    fn choose(compiled: &[WindowSystem], set: &[&str]) -> Result<WindowSystem, String> {
        let server = Server::choose(compiled, |variable| set.contains(&variable).then(|| "0".into()));
        server.map(|server| server.system).map_err(|error| error.to_string())
    }

    #[test]
    fn wayland_comes_first_if_it_is_compiled_in() {
        assert_eq!(choose(&[Wayland, X11], &["DISPLAY", "WAYLAND_DISPLAY"]), Ok(Wayland));
        assert_eq!(choose(&[X11], &["DISPLAY", "WAYLAND_DISPLAY"]), Ok(X11));
    }

    #[test]
    fn a_display_that_is_compiled_out_names_its_feature() {
        assert!(choose(&[X11], &["WAYLAND_DISPLAY"]).unwrap_err().contains("`wayland` feature"));
        assert!(choose(&[Wayland], &["DISPLAY"]).unwrap_err().contains("`x11` feature"));
    }
}

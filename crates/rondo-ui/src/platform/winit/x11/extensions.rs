//! Checking that the X server has the extensions that winit would panic without.

use x11rb::connection::RequestConnection;
use x11rb::protocol::{randr, xinput, xkb};
use x11rb::rust_connection::RustConnection;

use crate::error::Error;
use crate::platform::winit::window_system::Server;

/// Returns the connection and the number of its screen.
pub(in crate::platform::winit) fn connect_checked(server: &Server) -> Result<(RustConnection, usize), Error> {
    let (connection, screen) = RustConnection::connect(None).map_err(|_| server.explain_failure())?;
    for name in [randr::X11_EXTENSION_NAME, xinput::X11_EXTENSION_NAME, xkb::X11_EXTENSION_NAME] {
        connection.prefetch_extension_information(name).map_err(|_| server.explain_failure())?;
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
        None => Ok((connection, screen)),
    }
}

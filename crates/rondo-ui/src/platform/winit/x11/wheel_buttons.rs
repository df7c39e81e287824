//! Under VNC or xdotool a notch of the wheel is a click of a button, and winit reports its press and its release alike.

use std::cell::OnceCell;
use std::time::{Duration, Instant};

use x11rb::protocol::xinput::{ConnectionExt, Device, DeviceClassData};
use x11rb::rust_connection::RustConnection;

use crate::geometry::Point;

/// After such a pause, the hand may be on another device.
const PAUSE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(in crate::platform::winit) struct WheelButtons {
    /// The last event, if it may have been a press.
    pressed: Option<Point>,
    /// Whether the device has buttons for a wheel, and when it last turned.
    device: Option<(bool, Instant)>,
    connection: OnceCell<Option<RustConnection>>,
}

impl WheelButtons {
    /// The server is asked only at a second event, so that the first is never late.
    pub(in crate::platform::winit) fn is_release(&mut self, lines: Point) -> bool {
        if self.pressed.take() != Some(lines) {
            self.pressed = Some(lines).filter(|lines| lines.length() == 1.0);
            return false;
        }
        let known = self.device.filter(|(_, turned)| turned.elapsed() < PAUSE);
        let has_buttons = known.map_or_else(|| self.has_scroll_axes() == Some(false), |(known, _)| known);
        self.device = Some((has_buttons, Instant::now()));
        has_buttons
    }

    /// The pointer takes on the axes of the device that was used last.
    fn has_scroll_axes(&self) -> Option<bool> {
        let connect = || {
            let (connection, _) = RustConnection::connect(None).ok()?;
            connection.xinput_xi_query_version(2, 1).ok()?.reply().ok()?;
            Some(connection)
        };
        let connection = self.connection.get_or_init(connect).as_ref()?;
        let devices = connection.xinput_xi_query_device(Device::ALL_MASTER).ok()?.reply().ok()?.infos;
        let mut classes = devices.iter().flat_map(|device| &device.classes);
        Some(classes.any(|class| matches!(class.data, DeviceClassData::Scroll(_))))
    }
}

//! Making a line of winit's mean one notch everywhere.

use winit::window::Window;

use crate::geometry::Point;

/// macOS reports lines of text, which it has accelerated. Other systems scroll three of them for a notch.
const NOTCHES_PER_LINE: f64 = if cfg!(target_os = "macos") { 1.0 / 3.0 } else { 1.0 };

pub(super) struct Wheel {
    #[cfg(all(unix, not(target_vendor = "apple")))]
    buttons: Option<buttons::WheelButtons>,
}

impl Wheel {
    #[cfg_attr(any(windows, target_vendor = "apple"), expect(unused_variables, reason = "only X11 differs"))]
    pub(super) fn new(window: &Window) -> Self {
        Self {
            #[cfg(all(unix, not(target_vendor = "apple")))]
            buttons: super::convert::is_on_x11(window).then(Default::default),
        }
    }

    /// `None` if the wheel has not turned.
    pub(super) fn notches(&mut self, lines: Point) -> Option<Point> {
        #[cfg(all(unix, not(target_vendor = "apple")))]
        if self.buttons.as_mut().is_some_and(|buttons| buttons.is_release(lines)) {
            return None;
        }
        Some(Point::new(lines.x * NOTCHES_PER_LINE, lines.y * NOTCHES_PER_LINE))
    }
}

/// Under VNC or xdotool a notch is a click of a button, and winit reports its press and its release alike.
#[cfg(all(unix, not(target_vendor = "apple")))]
mod buttons {
    use std::cell::OnceCell;
    use std::time::{Duration, Instant};

    use x11rb::protocol::xinput::{ConnectionExt, Device, DeviceClassData};
    use x11rb::rust_connection::RustConnection;

    use crate::geometry::Point;

    /// After such a pause, the hand may be on another device.
    const PAUSE: Duration = Duration::from_millis(500);

    #[derive(Default)]
    pub(super) struct WheelButtons {
        /// The last event, if it may have been a press.
        pressed: Option<Point>,
        /// Whether the device has buttons for a wheel, and when it last turned.
        device: Option<(bool, Instant)>,
        connection: OnceCell<Option<RustConnection>>,
    }

    impl WheelButtons {
        /// The server is asked only at a second event, so that the first is never late.
        pub(super) fn is_release(&mut self, lines: Point) -> bool {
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
}

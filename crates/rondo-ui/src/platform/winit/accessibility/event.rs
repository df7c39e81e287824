//! What a screen reader's side tells the app, from a thread of its own.

use std::sync::Arc;

use winit::window::WindowId;

use crate::platform::PlatformEvent;

#[cfg_attr(not(feature = "accessibility"), expect(dead_code, reason = "no adapter reports"))]
pub(in crate::platform::winit) enum ReaderEvent {
    /// The desktop has turned accessibility on, so the adapters that were waiting for that can start.
    #[cfg_attr(all(feature = "accessibility", not(freedesktop)), expect(dead_code, reason = "no adapter waits"))]
    Enabled,
    Window(WindowId, Request),
}

#[cfg_attr(not(feature = "accessibility"), expect(dead_code, reason = "no adapter reports"))]
pub(in crate::platform::winit) enum Request {
    Connect,
    Disconnect,
    Act(accesskit::ActionRequest),
}

impl From<Request> for PlatformEvent {
    fn from(request: Request) -> Self {
        match request {
            Request::Connect => Self::ScreenReaderConnected,
            Request::Disconnect => Self::ScreenReaderDisconnected,
            Request::Act(action) => Self::Accessibility(action),
        }
    }
}

/// Sends an event to the main thread.
pub(in crate::platform::winit) type Report = Arc<dyn Fn(ReaderEvent) + Send + Sync>;

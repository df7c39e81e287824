//! Screen readers on Linux and the BSDs, through AT-SPI.
//!
//! AccessKit connects to D-Bus in the way that `bus.rs` avoids, which can keep an app from ever being idle. So it is
//! started only once the desktop has turned accessibility on, and until then a thread of ours waits for that.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

use accesskit::{Rect, TreeUpdate};
use futures_lite::StreamExt;
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;
use zbus::Proxy;

use super::super::bus;
use super::event::{ReaderEvent, Report};
use super::handler::Handler;
use super::orca;

/// Once set it stays set. From then on AccessKit follows the desktop's switch itself.
static WAS_ENABLED: AtomicBool = AtomicBool::new(false);

pub(in crate::platform::winit) struct Adapter {
    started: Option<accesskit_unix::Adapter>,
    handler: Handler,
    has_reader: bool,
}

impl Adapter {
    pub(in crate::platform::winit) fn new(_: &ActiveEventLoop, window: &Window, report: Report) -> Self {
        static WATCHER: Once = Once::new();
        WATCHER.call_once(|| watch_switch(report.clone()));
        let mut this = Self { started: None, handler: Handler { window: window.id(), report }, has_reader: false };
        if WAS_ENABLED.load(Ordering::Relaxed) {
            this.start(window);
        }
        this
    }

    pub(in crate::platform::winit) fn start(&mut self, window: &Window) {
        let handler = || self.handler.clone();
        let adapter = self.started.get_or_insert_with(|| accesskit_unix::Adapter::new(handler(), handler(), handler()));
        adapter.update_window_focus_state(window.has_focus());
    }

    pub(in crate::platform::winit) fn observe(&mut self, window: &Window, event: &WindowEvent) {
        match (event, &mut self.started) {
            (WindowEvent::Focused(has_focus), Some(adapter)) => adapter.update_window_focus_state(*has_focus),
            (WindowEvent::Moved(_) | WindowEvent::Resized(_), _) => self.send_bounds(window),
            _ => {}
        }
    }

    pub(in crate::platform::winit) fn set_connected(&mut self, window: &Window, has_reader: bool) {
        self.has_reader = has_reader;
        self.send_bounds(window);
    }

    pub(in crate::platform::winit) fn update(&mut self, update: TreeUpdate) {
        if let Some(adapter) = &mut self.started {
            adapter.update_if_active(|| update);
        }
    }

    pub(in crate::platform::winit) fn reader_hears_announcements() -> bool {
        !orca::misses_announcements()
    }

    /// Learning the bounds takes round trips to the X server, so it is done only while a reader is connected.
    fn send_bounds(&mut self, window: &Window) {
        if let Some(adapter) = self.started.as_mut().filter(|_| self.has_reader) {
            let rect = |at: PhysicalPosition<i32>, size: PhysicalSize<u32>| {
                Rect::from_origin_size((at.x.into(), at.y.into()), (size.width.into(), size.height.into()))
            };
            adapter.set_root_window_bounds(
                rect(window.outer_position().unwrap_or_default(), window.outer_size()),
                rect(window.inner_position().unwrap_or_default(), window.inner_size()),
            );
        }
    }
}

fn watch_switch(report: Report) {
    let work = move || match futures_lite::future::block_on(wait_until_enabled()) {
        Ok(()) => {
            WAS_ENABLED.store(true, Ordering::Relaxed);
            report(ReaderEvent::Enabled);
        }
        Err(error) => log::debug!("no screen reader can connect: {error}"),
    };
    if let Err(error) = std::thread::Builder::new().name("rondo-a11y".into()).spawn(work) {
        log::warn!("no screen reader can connect: {error}");
    }
}

async fn wait_until_enabled() -> zbus::Result<()> {
    let status = Proxy::new(&bus::session().await?, orca::BUS, orca::BUS_PATH, "org.a11y.Status").await?;
    // The stream begins with the present value.
    let mut changes = status.receive_property_changed::<bool>("IsEnabled").await;
    while let Some(change) = changes.next().await {
        if change.get().await? {
            return Ok(());
        }
    }
    Err(zbus::Error::Failure("the session bus has gone".into()))
}

//! Turning accessibility on, with the test playing AT-SPI's launcher and registry.

use std::sync::{Arc, OnceLock};

use futures_lite::future::block_on;
use zbus::zvariant::{ObjectPath, OwnedObjectPath};
use zbus::{Connection, Proxy};

use super::desktop::{Desktop, Process, poll};
use super::session_bus::SessionBus;
use super::xvfb::Xvfb;
use crate::support::*;

const LAUNCHER: &str = "/org/a11y/bus";
const ROOT: &str = "/org/a11y/atspi/accessible/root";

/// The name of a connection, and a path there.
type Object = (String, OwnedObjectPath);

struct Status(bool);

#[zbus::interface(name = "org.a11y.Status")]
impl Status {
    #[zbus(property)]
    fn is_enabled(&self) -> bool {
        self.0
    }
}

struct Launcher(String);

#[zbus::interface(name = "org.a11y.Bus")]
impl Launcher {
    fn get_address(&self) -> String {
        self.0.clone()
    }
}

struct Registry(Arc<OnceLock<Object>>);

#[zbus::interface(name = "org.a11y.atspi.Socket")]
impl Registry {
    fn embed(&self, app: Object) -> (Object,) {
        self.0.set(app).ok();
        ((":1.0".into(), ObjectPath::from_static_str_unchecked(ROOT).into()),)
    }
}

struct Scene {
    app: Process,
    services: Connection,
    registered: Arc<OnceLock<Object>>,
    _servers: (SessionBus, Xvfb),
}

impl Scene {
    fn start(status: Status) -> Self {
        let (desktop, bus, registered) = (Xvfb::start(), SessionBus::start(), Arc::<OnceLock<_>>::default());
        let services = (bus.client().name("org.a11y.Bus"))
            .and_then(|it| it.name("org.a11y.atspi.Registry")?.serve_at(LAUNCHER, status))
            .and_then(|it| it.serve_at(LAUNCHER, Launcher(bus.address.clone())))
            .and_then(|it| it.serve_at(ROOT, Registry(registered.clone())));
        let services = block_on(services.unwrap().build()).unwrap();
        Self { app: bus.launch(&desktop, example("hello")), services, registered, _servers: (bus, desktop) }
    }

    fn enable(&self) {
        block_on(async {
            let status = self.services.object_server().interface::<_, Status>(LAUNCHER).await.unwrap();
            status.get_mut().await.0 = true;
            status.get().await.is_enabled_changed(status.signal_emitter()).await.unwrap();
        });
    }

    /// The name of the app's window, as a screen reader would learn it.
    fn window_name(&self) -> Option<String> {
        let accessible = |(owner, path): Object| Proxy::new(&self.services, owner, path, "org.a11y.atspi.Accessible");
        poll(|| {
            block_on(async {
                let app = accessible(self.registered.get()?.clone()).await.ok()?;
                let mut windows: Vec<Object> = app.call("GetChildren", &()).await.ok()?;
                accessible(windows.pop()?).await.ok()?.get_property("Name").await.ok()
            })
        })
    }
}

#[test]
#[ignore = "needs Xvfb and dbus-daemon"]
fn an_app_sleeps_until_accessibility_is_turned_on_and_then_shows_its_window() {
    let scene = Scene::start(Status(false));
    scene.app.assert_falls_asleep();
    assert!(scene.registered.get().is_none());
    scene.enable();
    assert_eq!(scene.window_name().as_deref(), Some("Hello"));
}

#[test]
#[ignore = "needs Xvfb and dbus-daemon"]
fn a_reader_that_was_there_first_finds_the_window() {
    assert_eq!(Scene::start(Status(true)).window_name().as_deref(), Some("Hello"));
}

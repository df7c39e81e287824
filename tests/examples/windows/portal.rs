//! Following the desktop's appearance, on a private session bus with a settings portal of the test's own.

use futures_lite::future::block_on;
use rondo_ui::Appearance;
use zbus::zvariant::Value;

use super::controls::Twin;
use super::desktop::Desktop;
use super::session_bus::SessionBus;
use super::xvfb::Xvfb;
use crate::support::*;

const PATH: &str = "/org/freedesktop/portal/desktop";

struct DarkSettings;

#[zbus::interface(name = "org.freedesktop.portal.Settings")]
impl DarkSettings {
    fn read(&self, namespace: &str, key: &str) -> Value<'static> {
        let is_asked = (namespace, key) == ("org.freedesktop.appearance", "color-scheme");
        Value::Value(Box::new(u32::from(is_asked).into()))
    }
}

#[test]
#[ignore = "needs Xvfb and dbus-daemon"]
fn windows_follow_the_portal_and_still_sleep() {
    let (desktop, bus) = (Xvfb::start(), SessionBus::start());
    let portal = bus.client().name("org.freedesktop.portal.Desktop").unwrap();
    let portal = block_on(portal.serve_at(PATH, DarkSettings).unwrap().build()).unwrap();

    let app = bus.launch(&desktop, example("controls"));
    let twin = Twin::new();
    twin.window.set_system_appearance(Appearance::Dark);
    twin.expect_on(&desktop, "the dark form");
    app.assert_falls_asleep();

    let light = ("org.freedesktop.appearance", "color-scheme", Value::U32(2));
    block_on(portal.emit_signal(None::<&str>, PATH, "org.freedesktop.portal.Settings", "SettingChanged", &light))
        .unwrap();
    twin.window.set_system_appearance(Appearance::Light);
    twin.expect_on(&desktop, "the light form");
}

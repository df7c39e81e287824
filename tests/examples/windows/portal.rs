//! Following the desktop's appearance, on a private session bus with a settings portal of the test's own.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use futures_lite::future::block_on;
use rondo_ui::Appearance;
use zbus::zvariant::Value;

use super::controls::Twin;
use super::desktop::{Desktop, Process};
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
    let (desktop, folder) = (Xvfb::start(), tempfile::tempdir().unwrap());
    let (config, socket) = (folder.path().join("bus.conf"), folder.path().join("bus"));
    let policy = r#"<policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy>"#;
    std::fs::write(&config, format!("<busconfig><listen>unix:path={}</listen>{policy}</busconfig>", socket.display()))
        .unwrap();
    let mut command = Command::new("dbus-daemon");
    let mut daemon = Process::spawn(
        command.arg("--print-address").arg("--config-file").arg(config).stdout(Stdio::piped()).stderr(Stdio::null()),
    );
    let address = BufReader::new(daemon.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    let portal = zbus::connection::Builder::address(&*address).unwrap().name("org.freedesktop.portal.Desktop").unwrap();
    let portal = block_on(portal.serve_at(PATH, DarkSettings).unwrap().build()).unwrap();

    let app = Process::spawn(desktop.connect(&mut example("controls")).env("DBUS_SESSION_BUS_ADDRESS", &address));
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

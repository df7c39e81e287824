//! Following the desktop's settings, through the real portal, a stand-in for KDE's, and xsettingsd.

use std::collections::HashMap;

use futures_lite::future::block_on;
use zbus::zvariant::Value;

use crate::desktop::{Process, poll};
use crate::running::Probe;
use crate::session::Session;

const PORTAL: &str = "org.freedesktop.portal.Desktop";
const PATH: &str = "/org/freedesktop/portal/desktop";
const STANDARD: &str = "org.freedesktop.appearance";

fn gnome() -> Session {
    let mut session = Session::start();
    session.set_env("GSETTINGS_BACKEND", "keyfile");
    session.set_env("XDG_CURRENT_DESKTOP", "GNOME");
    session.set_env("NO_AT_BRIDGE", "1");
    session.write(".config/glib-2.0/settings/keyfile", "[org/gnome/desktop/interface]\ncolor-scheme='prefer-dark'\n");
    session
}

fn start_portal(session: &mut Session) {
    session.spawn(&mut session.command("/usr/libexec/xdg-desktop-portal-gtk"));
    session.await_bus_name("org.freedesktop.impl.portal.desktop.gtk");
    session.spawn(&mut session.command("/usr/libexec/xdg-desktop-portal"));
    session.await_bus_name(PORTAL);
}

#[track_caller]
fn first_frame(app: &Probe) -> String {
    poll(|| Some(app.ask("first")).filter(|answer| answer != "None")).expect("nothing was drawn")
}

#[track_caller]
fn await_title_bar(session: &Session, variant: &str) {
    let window = session.window("Look").to_string();
    let has_it = || session.output("xprop", &["-id", &window, "_GTK_THEME_VARIANT"]).contains(variant);
    assert!(poll(|| has_it().then_some(())).is_some(), "the title bar is not {variant}");
}

#[test]
#[ignore = "needs xdg-desktop-portal and its GTK backend"]
fn a_window_starts_dark_and_follows_the_keys_of_gnome() {
    let mut session = gnome();
    start_portal(&mut session);
    let app = session.probe(&["look"]);
    assert_eq!(first_frame(&app), "Some(Dark)");
    await_title_bar(&session, "dark");
    for (choice, variant) in [("choose light", "light"), ("choose neither", "dark")] {
        app.send(choice);
        await_title_bar(&session, variant);
    }
    for (schema, key, value, question, answer) in [
        ("interface", "color-scheme", "default", "appearance", "Light"),
        ("interface", "font-name", "DejaVu Serif Bold 12", "font DejaVu Serif", "true"),
        ("interface", "text-scaling-factor", "1.5", "size", "24"),
        ("interface", "enable-animations", "false", "still", "true"),
        ("interface", "cursor-blink-time", "700", "blink", "350ms"),
        ("interface", "cursor-blink", "false", "blink", "0ns"),
        ("a11y.interface", "high-contrast", "true", "contrast", "true"),
    ] {
        assert_ne!(app.ask(question), answer);
        session.output("gsettings", &["set", &format!("org.gnome.desktop.{schema}"), key, value]);
        app.await_answer(question, answer);
    }
    await_title_bar(&session, "light");
    app.process.assert_falls_asleep();
}

#[test]
#[ignore = "needs xdg-desktop-portal and its GTK backend"]
fn a_portal_that_starts_after_the_app_is_followed() {
    let mut session = gnome();
    let app = session.probe(&["look"]);
    assert_eq!((first_frame(&app), app.ask("size")), ("Some(Light)".into(), "14".into()));
    await_title_bar(&session, "light");
    start_portal(&mut session);
    app.await_answer("appearance", "Dark");
}

/// It answers once the test has let go of the channel's other end.
struct SlowKde(std::sync::Mutex<std::sync::mpsc::Receiver<()>>);

#[zbus::interface(name = "org.freedesktop.portal.Settings")]
impl SlowKde {
    fn read_all(&self, namespaces: Vec<String>) -> HashMap<&str, HashMap<&str, Value<'_>>> {
        self.0.lock().unwrap().recv().ok();
        let mut all = HashMap::from([
            (STANDARD, HashMap::from([("color-scheme", 1u32.into()), ("accent-color", (0.0, 0.4, 0.2).into())])),
            ("org.kde.kdeglobals.General", HashMap::from([("font", "DejaVu Serif,9,-1,5,50,0,0,0,0,0".into())])),
            ("org.kde.kdeglobals.KDE", HashMap::from([("DoubleClickInterval", "650".into())])),
        ]);
        all.retain(|namespace, _| namespaces.iter().any(|asked| asked == namespace));
        all
    }
}

#[test]
#[ignore = "needs Xvfb and dbus-daemon"]
fn a_slow_portal_holds_up_no_frame_and_the_keys_of_kde_are_followed() {
    let (session, (hold, held)) = (Session::start(), std::sync::mpsc::channel());
    let portal = zbus::connection::Builder::address(&*session.bus_address()).unwrap().name(PORTAL).unwrap();
    let portal = block_on(portal.serve_at(PATH, SlowKde(held.into())).unwrap().build()).unwrap();
    let app = session.probe(&["look"]);
    assert_eq!(first_frame(&app), "Some(Light)");
    drop(hold);
    app.await_answer("appearance", "Dark");
    let answers = ["accent", "font DejaVu Serif", "size", "click"].map(|question| app.ask(question));
    assert_eq!(answers, ["FF006633", "true", "12", "650ms"]);

    for (key, question) in [("contrast", "contrast"), ("reduced-motion", "still")] {
        assert_eq!(app.ask(question), "false");
        let (interface, change) = ("org.freedesktop.portal.Settings", (STANDARD, key, Value::U32(1)));
        block_on(portal.emit_signal(None::<&str>, PATH, interface, "SettingChanged", &change)).unwrap();
        app.await_answer(question, "true");
    }
}

#[test]
#[ignore = "needs xsettingsd"]
fn without_a_portal_xsettings_are_followed_from_one_manager_to_the_next() {
    let session = Session::start();
    let start_manager = || Process::spawn(&mut session.command("xsettingsd"));
    session.write(".xsettingsd", "Net/ThemeName \"Adwaita-dark\"\nGtk/FontName \"DejaVu Serif 15\"\n");
    let (manager, app) = (start_manager(), session.probe(&["look"]));
    app.await_answer("size", "20");
    assert_eq!(first_frame(&session.probe(&["look"])), "Some(Dark)");

    session.write(".xsettingsd", "Net/ThemeName \"HighContrast\"\nNet/DoubleClickTime 250\nGtk/EnableAnimations 0\n");
    let pid = rustix::process::Pid::from_child(&manager.0);
    rustix::process::kill_process(pid, rustix::process::Signal::HUP).unwrap();
    app.await_answer("click", "250ms");
    assert_eq!(["appearance", "contrast", "still", "size"].map(|it| app.ask(it)), ["Light", "true", "true", "14"]);

    drop(manager);
    session.write(".xsettingsd", "Net/CursorBlinkTime 900\n");
    let _manager = start_manager();
    app.await_answer("blink", "450ms");
    app.process.assert_falls_asleep();
}

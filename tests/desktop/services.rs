//! File dialogs from the real portal and from zenity, and URLs given to a stand-in.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use rustix::process::{Pid, Signal, kill_process};

use crate::desktop::poll;
use crate::running::Probe;
use crate::session::Session;

fn start_portal(session: &mut Session) -> Pid {
    session.set_env("XDG_CURRENT_DESKTOP", "GNOME");
    session.spawn(&mut session.command("/usr/libexec/xdg-desktop-portal-gtk"));
    session.await_bus_name("org.freedesktop.impl.portal.desktop.gtk");
    let portal = session.spawn(&mut session.command("/usr/libexec/xdg-desktop-portal"));
    session.await_bus_name("org.freedesktop.portal.Desktop");
    portal
}

fn session_for_gtk() -> Session {
    let mut session = Session::with_window_manager("openbox");
    session.set_env("GSETTINGS_BACKEND", "memory");
    session.set_env("NO_AT_BRIDGE", "1");
    session.write("files/a é%.TXT", "");
    session.write("files/b.txt", "");
    session.write("files/c.png", "");
    session
}

/// Leaves the app no program to find but those in the folder `bin`.
fn without_programs(session: &mut Session) -> Probe {
    let path = std::env::var_os("PATH").unwrap();
    session.set_env("PATH", session.home().join("bin"));
    let app = session.probe(&["windows", "400x300"]);
    session.set_env("PATH", path);
    app
}

fn show(session: &Session, app: &Probe, command: &str) -> u32 {
    session.await_no_window("Choose");
    app.send(&format!("{command} {}", session.home().join("files").display()));
    let dialog = session.window("Choose");
    session.activate(dialog);
    app.await_answer("ticks", "true");
    dialog
}

/// GTK takes no answer until it has read the folder.
fn answer(session: &Session, app: &Probe, keys: &str, expected: &str) {
    poll(|| {
        session.x.xdotool(&format!("{keys} sleep 1"));
        Some(()).filter(|()| !app.ask("outcome").is_empty())
    });
    assert_eq!(app.ask("outcome"), expected.replace('~', &session.home().join("files").to_string_lossy()));
}

fn go_through_the_dialogs(session: &Session, app: &Probe) {
    // Portals before 1.18 take a first folder only for saving.
    let go_to_files = |command| {
        let dialog = show(session, app, command);
        session.x.xdotool("sleep 1 key alt+Home sleep 0.5 key ctrl+l sleep 0.5");
        session.x.xdotool(&format!("type --delay 30 {}/files/", session.home().display()));
        session.x.xdotool("sleep 1 key Return sleep 1");
        // The first row of the list, in which the filter leaves two files.
        format!("mousemove --window {dialog} 400 85 click 1 sleep 0.3")
    };
    answer(session, app, &format!("{} key Return", go_to_files("open")), r#"Ok(Some("~/a é%.TXT"))"#);
    let both = r#"Ok(["~/a é%.TXT", "~/b.txt"])"#;
    answer(session, app, &format!("{} key ctrl+a Return", go_to_files("open-many")), both);
    show(session, app, "save");
    answer(session, app, "key Return", r#"Ok(Some("~/new.txt"))"#);
    go_to_files("folder");
    answer(session, app, "key alt+s", r#"Ok(Some("~"))"#);
    for keys in ["key alt+c", "key Escape"] {
        show(session, app, "open");
        answer(session, app, keys, "Ok(None)");
    }
    show(session, app, "open");
    app.send("give-up");
    session.await_no_window("Choose");
    app.process.assert_falls_asleep();
}

#[test]
#[ignore = "needs openbox and xdg-desktop-portal-gtk"]
fn the_portal_opens_saves_and_picks_while_timers_tick_and_its_loss_is_an_error() {
    let mut session = session_for_gtk();
    let portal = start_portal(&mut session);
    let app = without_programs(&mut session);
    go_through_the_dialogs(&session, &app);
    show(&session, &app, "open");
    kill_process(portal, Signal::KILL).unwrap();
    app.await_answer("outcome", r#"Err(Failed("the desktop portal went away"))"#);
    app.send("open");
    app.await_answer("outcome", "Err(Unavailable)");
}

#[test]
#[ignore = "needs openbox and zenity"]
fn zenity_stands_in_for_a_missing_portal() {
    let session = session_for_gtk();
    go_through_the_dialogs(&session, &session.probe(&["windows", "400x300"]));
}

#[test]
#[ignore = "needs Xvfb"]
fn a_url_reaches_the_opener_as_one_argument_and_its_failure_is_told() {
    let mut session = Session::start();
    let app = without_programs(&mut session);
    app.send("url rondo-test:a");
    app.await_answer("outcome", "Err(NoOpener)");

    let install = |script: &str| {
        session.write("bin/xdg-open", &format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(session.home().join("bin/xdg-open"), fs::Permissions::from_mode(0o755)).unwrap();
    };
    install(r#"printf '[%s]' "$@" >> "$HOME/opened""#);
    app.send("url rondo-test:a b;'c'&$(d)*");
    app.await_answer("outcome", "Ok(())");
    let opened = poll(|| fs::read_to_string(session.home().join("opened")).ok().filter(|text| !text.is_empty()));
    assert_eq!(opened.unwrap(), "[rondo-test:a%20b;'c'&$(d)*]");

    install("exit 4");
    app.send("url rondo-test:a");
    let outcome = poll(|| Some(app.ask("outcome")).filter(|outcome| !outcome.is_empty())).unwrap();
    assert!(outcome.starts_with("Err(Failed(") && outcome.contains("xdg-open"), "{outcome}");
}

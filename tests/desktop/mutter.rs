//! GNOME's compositor, nested in the session's X server.

use crate::desktop::{Process, poll};
use crate::session::Session;

#[test]
#[ignore = "needs mutter and wl-clipboard"]
fn the_first_paste_finds_what_was_copied_before_the_app_started() {
    let mut session = Session::start();
    let mut mutter = session.command("mutter");
    mutter.args(["--nested", "--wayland", "--no-x11", "--sm-disable", "--wayland-display", "wayland"]);
    session.spawn(mutter.env("GSETTINGS_BACKEND", "memory").env("NO_AT_BRIDGE", "1"));
    poll(|| session.home().join("run/wayland").exists().then_some(())).expect("mutter did not start");
    session.await_bus_name("org.gnome.Mutter.DisplayConfig");
    session.set_env("WAYLAND_DISPLAY", "wayland");

    let _owner = Process::feed(session.command("wl-copy").args(["--foreground", "--type", "text/plain"]), "héllo");
    let pasted = || crate::support::finish(session.command("wl-paste").arg("--no-newline")).stdout;
    poll(|| {
        // The click gives mutter the keyboard, but only once its own window is up.
        session.x.xdotool("mousemove 700 500 click 1");
        (pasted() == "héllo".as_bytes()).then_some(())
    })
    .expect("wl-copy did not copy");

    let app = session.probe(&["keys", "Keys"]);
    // A shortcut shows when the window has the keyboard.
    poll(|| {
        session.x.xdotool("key ctrl+1");
        Some(()).filter(|()| !app.ask("commands").is_empty())
    });
    session.x.xdotool("key ctrl+v");
    app.await_answer("fields", "héllo|");

    session.x.xdotool("key --delay 40 x ctrl+a ctrl+c End ctrl+v");
    app.await_answer("fields", "hélloxhéllox|");
    assert_eq!(pasted(), "héllox".as_bytes());
}

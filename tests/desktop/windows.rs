//! Windows under real window managers, and servers that an app cannot use.

use std::process::Command;
use std::time::Duration;

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{AtomEnum, ChangeWindowAttributesAux, ConnectionExt, EventMask};

use crate::desktop::{Desktop, SCREEN, poll};
use crate::running::{Probe, example_path};
use crate::session::Session;
use crate::sway::Sway;
use crate::xvfb::Xvfb;

const SAVED: &str = "400x300 at 120,90";

/// Runs each of these functions under each window manager.
macro_rules! under_each_manager {
    ($($test:ident),* $(,)?) => {
        under_each_manager!(@ openbox "needs openbox" $($test)*);
        under_each_manager!(@ xfwm4 "needs xfwm4" $($test)*);
    };
    (@ $manager:ident $reason:literal $($test:ident)*) => {
        mod $manager {$(
            #[test]
            #[ignore = $reason]
            fn $test() {
                super::$test(&crate::session::Session::with_window_manager(stringify!($manager)));
            }
        )*}
    };
}

under_each_manager!(
    a_window_has_its_class_and_icon_and_goes_where_it_is_put,
    the_normal_frame_outlasts_each_state_whoever_asks_for_it,
    a_saved_window_appears_in_its_place_and_state_without_a_jump,
    a_window_that_is_minimised_or_on_another_workspace_stops_animating,
);

fn open(session: &Session, geometry: &str) -> (Probe, u32) {
    (session.probe(&["windows", geometry]), session.window("Placed"))
}

fn property(session: &Session, window: u32, name: &str) -> Vec<u8> {
    let x = &session.x.connection;
    let name = x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
    x.get_property(false, window, name, AtomEnum::ANY, 0, 100).unwrap().reply().unwrap().value
}

fn frame_of(session: &Session, window: u32) -> u32 {
    session.x.connection.query_tree(window).unwrap().reply().unwrap().parent
}

/// Where the window manager's own frame is.
fn corner(session: &Session, window: u32) -> (i16, i16) {
    let frame = session.x.connection.get_geometry(frame_of(session, window)).unwrap().reply().unwrap();
    (frame.x, frame.y)
}

fn wmctrl(session: &Session, option: &str, window: u32, more: &[&str]) {
    session.output("wmctrl", &[&["-i", option, &window.to_string()], more].concat());
}

fn a_window_has_its_class_and_icon_and_goes_where_it_is_put(session: &Session) {
    let (app, window) = open(session, SAVED);
    assert_eq!(property(session, window, "WM_CLASS"), b"org.example.Probe\0org.example.Probe\0");
    let icon = [2, 1, 0xFF11_2233, 0x80FF_0000].map(u32::to_ne_bytes);
    assert_eq!(property(session, window, "_NET_WM_ICON"), icon.as_flattened());

    app.send("move");
    app.await_answer("geometry", "400x300 at 300,200");
    assert_eq!(corner(session, window), (300, 200));
    wmctrl(session, "-r", window, &["-e", "0,50,60,500,350"]);
    app.await_answer("geometry", "500x350 at 50,60");
    app.await_answer("resized", "true");
    wmctrl(session, "-c", window, &[]);
    app.await_line("closed as 500x350 at 50,60");
}

fn the_normal_frame_outlasts_each_state_whoever_asks_for_it(session: &Session) {
    let (app, window) = open(session, SAVED);
    let user = |change: &str| wmctrl(session, "-r", window, &["-b", change]);
    let expect = |state: &str| {
        poll(|| (app.ask("size").starts_with("400x") == state.is_empty()).then_some(())).expect("the size is wrong");
        app.await_answer("geometry", &format!("{SAVED}{state}"));
    };
    app.send("maximize on");
    expect(" maximized");
    user("add,fullscreen");
    expect(" maximized full-screen");
    app.await_answer("size", &format!("{}x{}", SCREEN.0, SCREEN.1));
    app.send("fill off");
    expect(" maximized");
    user("remove,maximized_vert,maximized_horz");
    expect("");
    app.send("fill on");
    expect(" full-screen");
    user("remove,fullscreen");
    expect("");
    user("add,maximized_vert,maximized_horz");
    expect(" maximized");
    app.send("maximize off");
    expect("");
    assert_eq!(corner(session, window), (120, 90));
}

fn a_saved_window_appears_in_its_place_and_state_without_a_jump(session: &Session) {
    let x = &session.x.connection;
    let events = ChangeWindowAttributesAux::new().event_mask(EventMask::SUBSTRUCTURE_NOTIFY);
    x.change_window_attributes(x.setup().roots[0].root, &events).unwrap().check().unwrap();
    for (saved, normal, state, at) in [
        (SAVED, SAVED, "", (120, 90)),
        (SAVED, SAVED, " maximized", (120, 90)),
        (SAVED, SAVED, " full-screen", (120, 90)),
        ("400x300 at 3000,90", "400x300 at 440,230", "", (440, 230)),
        ("2000x300 at -3000,90", "1280x300 at 0,230", "", (0, 230)),
    ] {
        let (app, window) = open(session, &format!("{saved}{state}"));
        let frame = frame_of(session, window);
        app.await_answer("geometry", &format!("{normal}{state}"));
        std::thread::sleep(Duration::from_millis(500));
        assert_eq!(app.ask("size").starts_with(normal.split(' ').next().unwrap()), state.is_empty(), "{saved}{state}");

        let (mut place, mut seen) = (None, None::<Vec<_>>);
        while let Some(event) = x.poll_for_event().unwrap() {
            match event {
                Event::ConfigureNotify(it) if it.window == frame => place = Some((it.x, it.y, it.width, it.height)),
                Event::MapNotify(it) if it.window == frame => _ = seen.get_or_insert_default(),
                _ => continue,
            }
            seen.iter_mut().for_each(|seen| seen.push(place));
        }
        let mut seen = seen.expect("the frame was mapped");
        seen.dedup();
        assert_eq!(seen.len(), 1, "{saved}{state} was seen at {seen:?}");

        app.send("maximize off");
        app.send("fill off");
        app.await_answer("size", normal.split(' ').next().unwrap());
        app.await_answer("geometry", normal);
        poll(|| (corner(session, window) == at).then_some(())).unwrap_or_else(|| panic!("{saved}{state} is astray"));
        drop(app);
        session.await_no_window("Placed");
    }
}

fn a_window_that_is_minimised_or_on_another_workspace_stops_animating(session: &Session) {
    let (app, window) = open(session, SAVED);
    // A hidden window's animations go on at 10 Hz, so that they end.
    let is_drawing = || {
        let commits = || (app.ask("commits").parse::<f64>().unwrap(), std::time::Instant::now());
        let before = commits();
        std::thread::sleep(Duration::from_secs(1));
        let after = commits();
        (after.0 - before.0) / (after.1 - before.1).as_secs_f64() > 15.0
    };
    let expect_shown = || {
        app.await_answer("seen", "visible true, minimized false");
        poll(|| is_drawing().then_some(())).expect("the window does not animate");
    };
    app.send("animate");
    expect_shown();
    app.send("minimize");
    app.await_answer("seen", "visible false, minimized true");
    assert!(!is_drawing());
    app.send("raise");
    expect_shown();
    let is_active = || session.output("xdotool", &["getwindowfocus"]).trim() == window.to_string();
    poll(|| is_active().then_some(())).expect("the raised window has no keyboard");

    session.output("wmctrl", &["-s", "1"]);
    app.await_answer("seen", "visible false, minimized false");
    assert!(!is_drawing());
    session.output("wmctrl", &["-s", "0"]);
    expect_shown();
    assert_eq!(app.ask("geometry"), SAVED);
}

#[test]
#[ignore = "needs sway"]
fn wayland_learns_the_app_id_the_refresh_rate_and_the_full_screen() {
    let sway = Sway::start();
    sway.swaymsg("output HEADLESS-1 mode --custom 1280x800@90Hz");
    let app = Probe::spawn(sway.connect(&mut Command::new(example_path("desktop_probe"))).args(["windows", SAVED]));
    app.send("animate");
    app.await_answer("hertz", "90");
    sway.swaymsg("output HEADLESS-1 mode --custom 1280x800@30Hz");
    app.await_answer("hertz", "30");
    sway.swaymsg(r#"[app_id="org.example.Probe"] floating enable, resize set 500 400"#);
    app.await_answer("geometry", "500x400");
    app.send("fill on");
    app.await_answer("size", "1280x800");
    app.await_answer("geometry", "500x400 full-screen");
}

#[test]
#[ignore = "needs Xvfb"]
fn another_thread_or_a_server_without_randr_gives_an_error() {
    let lacking = "the X server lacks the extension RANDR 1.3";
    for (options, outcome) in [(&[][..], "connected"), (&["-extension", "RANDR"], lacking)] {
        let server = Xvfb::with(SCREEN, 24, options);
        let mut app = Probe::spawn(server.connect(&mut Command::new(example_path("desktop_probe"))).arg("connect"));
        assert_eq!([app.next_line(), app.next_line()], ["an App must be made on the main thread", outcome]);
        assert_eq!(app.process.exit_code(), Some(0));
    }
}

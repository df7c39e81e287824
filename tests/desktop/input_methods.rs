//! Composing with a real fcitx5 and IBus: through D-Bus, through XIM, and on Wayland.
//!
//! In Korean, `gksrmf` is 한글 and `dk` 아.

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use x11rb::connection::Connection;

use crate::desktop::{Desktop, Process, poll};
use crate::form::*;
use crate::session::Session;
use crate::support::finish;

const NOBODY: u32 = 65534;
const SERVICE: &str = "org.freedesktop.portal.Fcitx";

/// fcitx5 as it is installed, but for having `engine` on from the start.
fn fcitx(session: &Session, engine: &str, disabled: &str) -> Command {
    let group = format!("[Groups/0]\nName=Only\nDefault Layout=us\nDefaultIM={engine}\n[GroupOrder]\n0=Only\n");
    let items = format!("[Groups/0/Items/0]\nName=keyboard-us\n[Groups/0/Items/1]\nName={engine}\n");
    session.write(".config/fcitx5/profile", &(group + &items));
    session.write(".config/fcitx5/config", "[Behavior]\nActiveByDefault=True\n");
    let mut command = session.command("fcitx5");
    command.arg(format!("--disable=notificationitem,cloudpinyin,{disabled}"));
    command
}

fn session_with(engine: &str) -> (Session, Pid) {
    let mut session = Session::with_window_manager("openbox");
    session.set_env("XMODIFIERS", "@im=fcitx");
    let process = session.spawn(&mut fcitx(&session, engine, "wayland"));
    session.await_bus_name(SERVICE);
    (session, process)
}

#[track_caller]
fn await_xim(session: &Session) {
    poll(|| session.output("xprop", &["-root", "XIM_SERVERS"]).contains("@server").then_some(())).expect("no XIM");
}

#[track_caller]
fn begin_word(form: &Form<'_>) {
    form.keys("g k s r m f");
    form.app.await_answer("composition", "글");
}

fn the_last_syllable_is_kept(session: &Session) {
    let other = Form::open(session, "Other");
    session.x.xdotool(&format!("windowmove {} 0 0", other.window));
    let form = Form::open(session, "Keys");
    form.keys("g k s space r m f 1");
    form.expect_fields("한 글1", "");
    form.keys("ctrl+a BackSpace");

    begin_word(&form);
    form.click(BUTTON);
    form.app.await_answer("commands", "한글");

    form.click(END_OF_FIRST_FIELD);
    begin_word(&form);
    form.click(START_OF_FIRST_FIELD);
    form.keys("d k space End");
    form.expect_fields("아 한글한글", "");

    begin_word(&form);
    other.activate();
    other.keys("d k space");
    other.expect_fields("아 ", "");
    form.expect_fields("아 한글한글한글", "");
    form.activate();
    form.keys("d k");
    form.app.await_answer("composition", "아");

    form.click(SECOND_FIELD);
    form.keys("g k s space");
    form.expect_fields("아 한글한글한글아", "한 ");
}

#[test]
#[ignore = "needs openbox and fcitx5-hangul"]
fn the_last_syllable_is_kept_with_fcitx_as_installed() {
    the_last_syllable_is_kept(&session_with("hangul").0);
}

#[test]
#[ignore = "needs openbox and ibus-hangul"]
fn the_last_syllable_is_kept_with_ibus() {
    let mut session = Session::with_window_manager("openbox");
    session.set_env("XMODIFIERS", "@im=ibus");
    session.write(
        ".config/glib-2.0/settings/keyfile",
        "[org/freedesktop/ibus/engine/hangul]\ninitial-input-mode='hangul'\n",
    );
    let mut ibus = session.command("ibus-daemon");
    ibus.args(["--xim", "--panel=disable", "--emoji-extension=disable"]);
    session.spawn(ibus.env("GSETTINGS_BACKEND", "keyfile").env("NO_AT_BRIDGE", "1"));
    await_xim(&session);
    poll(|| {
        finish(session.command("ibus").args(["engine", "hangul"]));
        (finish(session.command("ibus").arg("engine")).stdout == b"hangul\n").then_some(())
    })
    .expect("IBus did not turn to Korean");
    the_last_syllable_is_kept(&session);
}

#[test]
#[ignore = "needs sway and fcitx5-hangul"]
fn the_last_syllable_is_kept_on_wayland() {
    let (folder, mut session) = (tempfile::tempdir().unwrap(), Session::start());
    let config = folder.path().join("config");
    std::fs::write(&config, "default_border none\nxwayland disable\nfocus_follows_mouse no\n").unwrap();
    let mut sway = session.command("sway");
    sway.env("XDG_RUNTIME_DIR", folder.path()).envs([("WLR_BACKENDS", "x11"), ("WLR_RENDERER", "pixman")]);
    // sway refuses to run as root.
    if rustix::process::geteuid().is_root() {
        std::os::unix::fs::chown(folder.path(), Some(NOBODY), Some(NOBODY)).unwrap();
        sway.uid(NOBODY).gid(NOBODY).current_dir(folder.path());
    }
    session.spawn(sway.arg("-c").arg(config));
    let (screen, socket) = (session.x.connection.setup().roots[0].root, folder.path().join("wayland-1"));
    poll(|| socket.exists().then_some(())).expect("sway did not start");
    session.set_env("WAYLAND_DISPLAY", socket);
    session.spawn(fcitx(&session, "hangul", "xim,xcb").env_remove("DISPLAY"));
    session.await_bus_name(SERVICE);

    let form = Form::new(&session, session.probe(&["keys", "Keys"]), screen);
    session.x.expect("the form", |screen| screen.get_pixel(100, 48).0 == [255; 3]);
    // Nothing tells when the input method has got the keyboard.
    let click = |at| {
        form.click(at);
        std::thread::sleep(Duration::from_secs(1));
    };
    click(END_OF_FIRST_FIELD);
    begin_word(&form);
    click(START_OF_FIRST_FIELD);
    form.keys("d k");
    form.app.await_answer("composition", "아");
    click(SECOND_FIELD);
    begin_word(&form);

    let other = session.probe(&["keys", "Other"]);
    form.expect_fields("아한글", "한글");
    drop(other);
    form.app.await_answer("active", "true");
    click(END_OF_FIRST_FIELD);
    form.keys("d k space");
    form.expect_fields("아한글아 ", "한글");
}

/// The x, y, width and height of a window.
fn geometry(session: &Session, window: u32) -> [i32; 4] {
    let report = session.output("xwininfo", &["-id", &window.to_string()]);
    ["Absolute upper-left X:", "Absolute upper-left Y:", "Width:", "Height:"]
        .map(|name| report.lines().find_map(|line| line.trim().strip_prefix(name)).unwrap().trim().parse().unwrap())
}

fn the_candidates_lie_just_below_the_field(session: &Session) {
    let form = Form::open(session, "Keys");
    form.click(SECOND_FIELD);
    form.keys("n i h a o");
    form.app.await_answer("composition", "ni hao");
    let (candidates, [left, top, ..]) = (session.window("Fcitx5 Input Window"), geometry(session, form.window));
    let place = || (geometry(session, candidates)[0] - left, geometry(session, candidates)[1] - top);
    let is_below = |(x, y): &(i32, i32)| (0..80).contains(x) && (64..80).contains(y);
    assert!(poll(|| Some(place()).filter(is_below)).is_some(), "they are at {:?}", place());
    form.keys("space");
    form.expect_fields("", "你好");

    form.keys("m a");
    form.app.await_answer("composition", "ma");
    form.keys("Escape Home Delete");
    form.expect_fields("", "好");
}

#[test]
#[ignore = "needs openbox and fcitx5-pinyin"]
fn the_candidates_lie_just_below_the_field_with_fcitx_as_installed() {
    the_candidates_lie_just_below_the_field(&session_with("pinyin").0);
}

#[test]
#[ignore = "needs openbox and fcitx5-pinyin"]
fn the_candidates_lie_just_below_the_field_through_xim() {
    let mut session = Session::with_window_manager("openbox");
    session.set_env("XMODIFIERS", "@im=fcitx");
    session.write(".config/fcitx5/conf/xim.conf", "UseOnTheSpot=True\n");
    session.spawn(&mut fcitx(&session, "pinyin", "wayland,dbusfrontend"));
    await_xim(&session);
    session.await_bus_name("org.fcitx.Fcitx5");
    the_candidates_lie_just_below_the_field(&session);
}

#[test]
#[ignore = "needs openbox and fcitx5-pinyin"]
fn a_candidate_can_be_clicked_and_shift_switches_to_english() {
    let (session, _) = session_with("pinyin");
    let form = Form::open(&session, "Keys");
    form.keys("n i h a o");
    form.app.await_answer("composition", "ni hao");
    let candidates = session.window("Fcitx5 Input Window");
    session.click(candidates, 20, geometry(&session, candidates)[3] as u32 / 2);
    form.expect_fields("你好", "");
    form.keys("Shift_L o k");
    form.expect_fields("你好ok", "");
}

#[test]
#[ignore = "needs openbox and fcitx5-hangul"]
fn a_burst_of_keys_and_clicks_keeps_its_order_and_then_the_app_sleeps() {
    let (session, _) = session_with("hangul");
    let form = Form::open(&session, "Keys");
    let click = format!("mousemove --window {} 3 16 click 1 sleep 0.3", form.window);
    // A stopped app gets all of it at once.
    let app = Pid::from_child(&form.app.process.0);
    kill_process(app, Signal::STOP).unwrap();
    session.x.xdotool(&format!("key --delay 0 g k s r m f {click} key --delay 0 d k Tab g k s space ctrl+q"));
    kill_process(app, Signal::CONT).unwrap();
    form.expect_fields("아한글", "한 ");
    form.app.await_answer("commands", "q");
    form.app.process.assert_falls_asleep();
}

#[test]
#[ignore = "needs openbox and fcitx5-hangul"]
fn typing_goes_on_when_fcitx_hangs_ends_and_comes_back() {
    let (session, process) = session_with("hangul");
    let form = Form::open(&session, "Keys");
    begin_word(&form);
    kill_process(process, Signal::STOP).unwrap();
    form.keys("a b");
    let start = Instant::now();
    assert_eq!(form.app.ask("fields"), "한|");
    assert!(start.elapsed() < Duration::from_secs(1), "the loop waited for fcitx");
    form.expect_fields("한글ab", "");
    kill_process(process, Signal::CONT).unwrap();
    // By its answer to this, it has answered the app too.
    session.output("fcitx5-remote", &["-n"]);

    begin_word(&form);
    kill_process(process, Signal::KILL).unwrap();
    let is_gone = || !finish(session.command("fcitx5-remote").arg("--check")).status.success();
    poll(|| is_gone().then_some(())).expect("fcitx did not end");
    form.keys("c");
    form.expect_fields("한글ab한글c", "");

    let _again = Process::feed(&mut fcitx(&session, "hangul", "wayland"), "");
    session.await_bus_name(SERVICE);
    form.keys("d k space");
    form.expect_fields("한글ab한글c아 ", "");
}

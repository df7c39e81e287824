//! Copying and pasting with other programs: large texts, and owners that are slow, stopped or ending.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::*;
use x11rb::wrapper::ConnectionExt as _;

use super::desktop::{Desktop, Process, poll};
use super::sway::Sway;
use super::xvfb::Xvfb;
use crate::support::example;

const READ: &str = "F1";
const READ_ASYNC: &str = "F2";
const COPY: &str = "F3";
const PING: &str = "F4";

struct Probe<D> {
    app: Process,
    lines: Receiver<String>,
    desktop: D,
}

impl<D: Desktop> Probe<D> {
    fn start() -> Self {
        let (mut desktop, (sender, lines)) = (D::start(), mpsc::channel());
        let mut app = desktop.launch(example("clipboard_probe").stdin(Stdio::piped()).stdout(Stdio::piped()));
        let output = BufReader::new(app.0.stdout.take().unwrap());
        std::thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        desktop.expect("the probe", |screen| screen.get_pixel(100, 20).0 == [255; 3]);
        desktop.activate("Probe");
        let mut probe = Self { app, lines, desktop };
        // The first keys may come before the window has the keyboard.
        poll(|| {
            probe.desktop.key(PING);
            probe.lines.recv_timeout(Duration::from_secs(3)).ok()
        });
        probe
    }

    #[track_caller]
    fn next_line(&self) -> String {
        self.lines.recv_timeout(Duration::from_secs(60)).expect("the probe said nothing")
    }

    #[track_caller]
    fn ask(&mut self, key: &str) -> String {
        self.desktop.key(key);
        self.next_line()
    }

    fn copy_elsewhere(&self, text: &str) -> Process {
        let owner = self.desktop.copy(text);
        poll(|| (self.desktop.clipboard() == text).then_some(())).expect("the other program did not copy");
        owner
    }
}

fn signal(process: &Process, signal: Signal) {
    kill_process(Pid::from_child(&process.0), signal).unwrap();
}

/// No two pieces of it are alike, and pieces end inside its characters.
fn long_text(megabytes: usize) -> String {
    let filler = "Zoë→".repeat(141);
    (0..megabytes * 1000).map(|index| format!("{index:013}{filler}")).collect()
}

fn large_texts_go_both_ways<D: Desktop>() {
    let mut probe = Probe::<D>::start();
    assert_eq!(probe.ask(READ), r#"read """#);
    for (megabytes, key) in [(17, READ), (170, READ_ASYNC)] {
        let text = long_text(megabytes);
        let owner = probe.copy_elsewhere(&text);
        let start = Instant::now();
        assert_eq!(probe.ask(key), format!("read {megabytes}000000 bytes"));
        println!("{megabytes} MB came in {:?}", start.elapsed());
        assert_eq!(probe.ask(COPY), "copied Ok(())");
        assert_eq!(probe.ask(key), format!("read {megabytes}000000 bytes"));
        drop(owner);
        assert!(probe.desktop.clipboard() == text);
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn large_texts_go_both_ways_on_x11() {
    large_texts_go_both_ways::<Xvfb>();
}

#[test]
#[ignore = "needs sway, grim, wtype and wl-clipboard"]
fn large_texts_go_both_ways_on_wayland() {
    large_texts_go_both_ways::<Sway>();
}

fn a_stopped_owner_is_an_error_that_spoils_no_later_read<D: Desktop>() {
    let mut probe = Probe::<D>::start();
    let stopped = probe.copy_elsewhere("old");
    signal(&stopped, Signal::STOP);
    let start = Instant::now();
    assert_eq!(probe.ask(READ), "ClipboardTimedOut");
    assert!((2..4).contains(&start.elapsed().as_secs()), "{:?}", start.elapsed());
    probe.desktop.key(READ_ASYNC);
    assert_eq!([probe.ask(PING), probe.next_line()], ["awake", "ClipboardTimedOut"]);

    // Any other reader would hang, if it asked before the new owner had taken over.
    let owner = probe.desktop.copy("new");
    poll(|| (probe.ask(READ) == r#"read "new""#).then_some(())).expect("the new owner was never read");
    assert_eq!(probe.ask(READ_ASYNC), r#"read "new""#);
    signal(&owner, Signal::STOP);
    probe.desktop.key(READ_ASYNC);
    signal(&stopped, Signal::CONT);
    assert_eq!(probe.ask(PING), "awake");
    signal(&owner, Signal::CONT);
    assert_eq!(probe.next_line(), r#"read "new""#);
    probe.app.assert_falls_asleep();
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn a_stopped_owner_is_an_error_that_spoils_no_later_read_on_x11() {
    a_stopped_owner_is_an_error_that_spoils_no_later_read::<Xvfb>();
}

#[test]
#[ignore = "needs sway, grim, wtype and wl-clipboard"]
fn a_stopped_owner_is_an_error_that_spoils_no_later_read_on_wayland() {
    a_stopped_owner_is_an_error_that_spoils_no_later_read::<Sway>();
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn an_owner_that_we_gave_up_on_can_still_serve_on_x11() {
    let mut probe = Probe::<Xvfb>::start();
    let owner = probe.copy_elsewhere(&long_text(17));
    signal(&owner, Signal::STOP);
    assert_eq!(probe.ask(READ), "ClipboardTimedOut");
    signal(&owner, Signal::CONT);
    probe.app.assert_falls_asleep();
    assert_eq!(probe.ask(READ), "read 17000000 bytes");
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn a_picture_is_no_text_on_x11() {
    let mut probe = Probe::<Xvfb>::start();
    let mut xclip = Command::new("xclip");
    xclip.args(["-quiet", "-selection", "clipboard", "-target", "image/png"]);
    let _owner = Process::feed(probe.desktop.connect(&mut xclip), "PNG");
    let (connection, clipboard) = (&probe.desktop.connection, atom(&probe.desktop, "CLIPBOARD"));
    poll(|| (connection.get_selection_owner(clipboard).unwrap().reply().unwrap().owner != 0).then_some(())).unwrap();
    assert_eq!(probe.ask(READ), r#"read """#);
}

fn atom(desktop: &Xvfb, name: &str) -> Atom {
    desktop.connection.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
}

/// An old program that has only Latin-1, and sends it in pieces when the test says so.
struct PieceByPiece {
    window: Window,
    request: SelectionRequestEvent,
}

impl PieceByPiece {
    fn asked_by(probe: &mut Probe<Xvfb>) -> Self {
        let connection = &probe.desktop.connection;
        let (window, root) = (connection.generate_id().unwrap(), connection.setup().roots[0].root);
        connection.create_window(0, window, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &<_>::default()).unwrap();
        connection.set_selection_owner(window, atom(&probe.desktop, "CLIPBOARD"), 0u32).unwrap().check().unwrap();
        probe.desktop.xdotool(&format!("key {READ_ASYNC}"));
        loop {
            let request = Self::next(&probe.desktop, |event| match event {
                Event::SelectionRequest(request) => Some(request),
                _ => None,
            });
            let SelectionRequestEvent { time, requestor, selection, target, mut property, .. } = request;
            if target == Atom::from(AtomEnum::STRING) {
                let watch = ChangeWindowAttributesAux::new().event_mask(EventMask::PROPERTY_CHANGE);
                connection.change_window_attributes(requestor, &watch).unwrap();
                let incr = atom(&probe.desktop, "INCR");
                connection.change_property32(PropMode::REPLACE, requestor, property, incr, &[1]).unwrap();
            } else {
                property = x11rb::NONE;
            }
            let response_type = SELECTION_NOTIFY_EVENT;
            let answer =
                SelectionNotifyEvent { response_type, sequence: 0, time, requestor, selection, target, property };
            connection.send_event(false, requestor, EventMask::NO_EVENT, answer).unwrap().check().unwrap();
            if property != x11rb::NONE {
                return Self { window, request };
            }
        }
    }

    fn send(&self, desktop: &Xvfb, piece: &[u8]) {
        let SelectionRequestEvent { requestor, property, target, .. } = self.request;
        Self::next(desktop, |event| {
            matches!(event, Event::PropertyNotify(change) if change.state == Property::DELETE && change.window == requestor)
                .then_some(())
        });
        let change = desktop.connection.change_property8(PropMode::REPLACE, requestor, property, target, piece);
        change.unwrap().check().unwrap();
    }

    fn next<T>(desktop: &Xvfb, wanted: impl Fn(Event) -> Option<T>) -> T {
        poll(|| desktop.connection.poll_for_event().unwrap().and_then(&wanted)).expect("the probe did not ask")
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_slow_owner_is_waited_for_and_one_that_ends_midway_is_an_error_on_x11() {
    let mut probe = Probe::<Xvfb>::start();
    let owner = PieceByPiece::asked_by(&mut probe);
    for piece in [&b"Z"[..], b"o", b"\xEB", b""] {
        // The probe has a clock of its own. Together these pauses are longer than any one may be.
        std::thread::sleep(Duration::from_millis(1200));
        owner.send(&probe.desktop, piece);
    }
    assert_eq!(probe.next_line(), r#"read "Zoë""#);

    let owner = PieceByPiece::asked_by(&mut probe);
    owner.send(&probe.desktop, b"half");
    probe.desktop.connection.destroy_window(owner.window).unwrap().check().unwrap();
    assert_eq!(probe.next_line(), "ClipboardInterrupted");
}

fn a_fields_paste_holds_its_keys_and_not_the_loop<D: Desktop>() {
    let mut probe = Probe::<D>::start();
    let owner = probe.copy_elsewhere("Ada");
    signal(&owner, Signal::STOP);
    let paste_and_type = |probe: &mut Probe<D>| {
        ["ctrl+v", "x", "Return"].into_iter().for_each(|key| probe.desktop.key(key));
        writeln!(probe.app.0.stdin.as_ref().unwrap()).unwrap();
        assert_eq!(probe.next_line(), "awake");
    };
    paste_and_type(&mut probe);
    assert_eq!([probe.next_line(), probe.next_line()], ["ClipboardTimedOut", r#"submitted "x""#]);
    paste_and_type(&mut probe);
    signal(&owner, Signal::CONT);
    assert_eq!(probe.next_line(), r#"submitted "xAdax""#);

    let _owner = probe.copy_elsewhere(&long_text(17));
    probe.desktop.key("ctrl+v");
    assert_eq!(probe.ask("Return"), "submitted 17000005 bytes");
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn a_fields_paste_holds_its_keys_and_not_the_loop_on_x11() {
    a_fields_paste_holds_its_keys_and_not_the_loop::<Xvfb>();
}

#[test]
#[ignore = "needs sway, grim, wtype and wl-clipboard"]
fn a_fields_paste_holds_its_keys_and_not_the_loop_on_wayland() {
    a_fields_paste_holds_its_keys_and_not_the_loop::<Sway>();
}

fn the_primary_selection_goes_both_ways_and_leaves_the_clipboard_alone<D: Desktop>() {
    let mut probe = Probe::<D>::start();
    let _copier = probe.copy_elsewhere("copied");
    probe.desktop.type_text("Ada");
    probe.desktop.key("shift+Home");
    poll(|| (probe.desktop.primary_selection() == "Ada").then_some(())).expect("the selection was not offered");
    probe.desktop.move_pointer(300, 50);
    probe.desktop.middle_click();
    assert_eq!(probe.ask("Return"), r#"submitted "AdaAda""#);

    let select_elsewhere = |desktop: &D, text: &str| {
        let owner = desktop.select(text);
        poll(|| (desktop.primary_selection() == text).then_some(())).expect("the other program did not select");
        owner
    };
    let owner = select_elsewhere(&probe.desktop, "Zoë ");
    probe.desktop.move_pointer(3, 50);
    probe.desktop.middle_click();
    probe.desktop.key("shift+Insert");
    assert_eq!(probe.ask("Return"), r#"submitted "Zoë copiedAdaAda""#);
    signal(&owner, Signal::STOP);
    probe.desktop.middle_click();
    assert_eq!(probe.next_line(), "ClipboardTimedOut");
    drop(owner);

    ["shift+End", "shift+Delete"].into_iter().for_each(|key| probe.desktop.key(key));
    assert_eq!(probe.ask("Return"), r#"submitted """#);
    poll(|| (probe.desktop.clipboard() == "Zoë copiedAdaAda").then_some(())).expect("nothing was cut");

    let text = long_text(17);
    let _owner = select_elsewhere(&probe.desktop, &text);
    probe.desktop.middle_click();
    assert_eq!(probe.ask("Return"), "submitted 17000000 bytes");
    ["x", "ctrl+a"].into_iter().for_each(|key| probe.desktop.key(key));
    let text = text + "x";
    poll(|| (probe.desktop.primary_selection() == text).then_some(())).expect("the long selection was not offered");
    assert_eq!(probe.desktop.clipboard(), "Zoë copiedAdaAda");
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn the_primary_selection_goes_both_ways_and_leaves_the_clipboard_alone_on_x11() {
    the_primary_selection_goes_both_ways_and_leaves_the_clipboard_alone::<Xvfb>();
}

#[test]
#[ignore = "needs sway, grim, wtype and wl-clipboard"]
fn the_primary_selection_goes_both_ways_and_leaves_the_clipboard_alone_on_wayland() {
    the_primary_selection_goes_both_ways_and_leaves_the_clipboard_alone::<Sway>();
}

//! What an X server shows, and what it is sent: covered, composited, remote and at other depths.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::os::unix::net::UnixStream;
use std::process::{ChildStdout, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use x11rb::connection::Connection;
use x11rb::protocol::composite::{ConnectionExt as _, Redirect};
use x11rb::protocol::xproto::{ConfigureWindowAux, ConnectionExt, CreateWindowAux, Rectangle, WindowClass};

use super::desktop::{Desktop, Process, SCREEN, poll};
use super::xvfb::Xvfb;
use crate::support::example;

const WINDOW: (u32, u32) = (600, 400);
const NOWHERE: Rectangle = Rectangle { x: 0, y: 0, width: 0, height: 0 };

struct Probe<'a> {
    desktop: &'a Xvfb,
    process: Process,
    answers: BufReader<ChildStdout>,
    /// By how many levels the display's depth may change a colour.
    tolerance: u8,
}

impl<'a> Probe<'a> {
    fn start(desktop: &'a Xvfb, display: Option<&str>, (width, height): (u32, u32), tolerance: u8) -> Self {
        let mut command = example("frames_probe");
        desktop.connect(&mut command).envs(display.map(|display| ("DISPLAY", display)));
        let mut process = Process::spawn(
            command.args([width, height].map(|side| side.to_string())).stdin(Stdio::piped()).stdout(Stdio::piped()),
        );
        let mut probe = Self { desktop, answers: BufReader::new(process.0.stdout.take().unwrap()), process, tolerance };
        probe.expect_snapshot((0, 0), NOWHERE);
        probe
    }

    fn ask(&mut self, command: &str) {
        writeln!(self.process.0.stdin.as_mut().unwrap(), "{command}").unwrap();
        assert_ne!(self.answers.read_line(&mut String::new()).unwrap(), 0, "the app has ended");
    }

    fn scroll_at_random(&mut self, random: &mut fastrand::Rng) {
        (0..8).for_each(|_| self.ask(&format!("scroll {} {}", random.i32(-60..150), random.i32(-60..150))));
    }

    /// Waits until the screen, but for `cover`, shows the window with its corner at `corner`.
    #[track_caller]
    fn expect_snapshot(&mut self, corner: (i32, i32), cover: Rectangle) {
        let file = tempfile::Builder::new().suffix(".png").tempfile().unwrap();
        self.ask(&format!("snapshot {}", file.path().display()));
        let snapshot = image::open(&file).unwrap().into_rgb8();
        let is_covered = |x: i32, y: i32| {
            (0..cover.width.into()).contains(&(x - i32::from(cover.x)))
                && (0..cover.height.into()).contains(&(y - i32::from(cover.y)))
        };
        self.desktop.expect("the window's snapshot", |screen| {
            snapshot.enumerate_pixels().all(|(x, y, expected)| {
                let (x, y) = (x as i32 + corner.0, y as i32 + corner.1);
                let shown = screen.get_pixel_checked(x as u32, y as u32).filter(|_| !is_covered(x, y));
                shown.is_none_or(|shown| shown.0.iter().zip(expected.0).all(|(a, b)| a.abs_diff(b) <= self.tolerance))
            })
        });
    }
}

fn scroll_under_a_moving_cover_and_off_the_screen(desktop: &Xvfb, tolerance: u8) {
    let (mut probe, mut random) = (Probe::start(desktop, None, WINDOW, tolerance), fastrand::Rng::with_seed(1));
    let (connection, root) = (&desktop.connection, desktop.connection.setup().roots[0].root);
    probe.scroll_at_random(&mut random);
    probe.expect_snapshot((0, 0), NOWHERE);

    let (cover, black) = (connection.generate_id().unwrap(), CreateWindowAux::new().background_pixel(0));
    connection.create_window(0, cover, root, 0, 0, 150, 90, 0, WindowClass::INPUT_OUTPUT, 0, &black).unwrap();
    connection.map_window(cover).unwrap();
    for round in 0..6 {
        // Every other time it is clear of the window, so that moves begin and end.
        let place =
            Rectangle { x: random.i16(0..450) + 700 * (round % 2), y: random.i16(0..320), width: 150, height: 90 };
        probe.ask("scroll 40 70");
        connection
            .configure_window(cover, &ConfigureWindowAux::new().x(i32::from(place.x)).y(i32::from(place.y)))
            .unwrap();
        connection.flush().unwrap();
        probe.scroll_at_random(&mut random);
        probe.expect_snapshot((0, 0), place);
    }
    for corner in [(-100, -150), (0, SCREEN.1 as i32 - 200), (0, 0)] {
        desktop.xdotool(&format!("search --name Frames windowmove -- {} {}", corner.0, corner.1));
        probe.scroll_at_random(&mut random);
        probe.expect_snapshot(corner, NOWHERE);
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_window_equals_its_snapshot_after_scrolling_under_a_cover() {
    scroll_under_a_moving_cover_and_off_the_screen(&Xvfb::start(), 0);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn it_does_so_under_a_compositor() {
    let desktop = Xvfb::start();
    let root = desktop.connection.setup().roots[0].root;
    desktop.connection.composite_redirect_subwindows(root, Redirect::AUTOMATIC).unwrap().check().unwrap();
    scroll_under_a_moving_cover_and_off_the_screen(&desktop, 0);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn it_does_so_without_shared_memory_and_at_other_depths() {
    for (depth, options, tolerance) in [(24, &["-extension", "MIT-SHM"][..], 0), (16, &[], 8), (30, &[], 0)] {
        scroll_under_a_moving_cover_and_off_the_screen(&Xvfb::with(SCREEN, depth, options), tolerance);
    }
}

/// A display on a loopback port that leads to `desktop`, as `ssh -X` makes one, and the bytes sent to it so far.
fn tunnel(desktop: &Xvfb) -> (String, Arc<AtomicUsize>) {
    const FIRST_X_PORT: u16 = 6000;
    let (listener, sent) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<AtomicUsize>::default());
    let display = format!("127.0.0.1:{}", listener.local_addr().unwrap().port() - FIRST_X_PORT);
    let (socket, count) = (desktop.socket(), sent.clone());
    thread::spawn(move || {
        for mut client in listener.incoming().map(Result::unwrap) {
            let (mut server, count) = (UnixStream::connect(&socket).unwrap(), count.clone());
            let (mut replies, mut back) = (server.try_clone().unwrap(), client.try_clone().unwrap());
            thread::spawn(move || io::copy(&mut replies, &mut back));
            thread::spawn(move || {
                let mut buffer = vec![0; 1 << 16];
                while let Ok(length @ 1..) = client.read(&mut buffer) {
                    count.fetch_add(length, Ordering::Relaxed);
                    server.write_all(&buffer[..length])?;
                }
                io::Result::Ok(())
            });
        }
    });
    (display, sent)
}

#[test]
#[ignore = "needs Xvfb"]
fn a_remote_display_is_sent_only_what_differs_and_takes_a_window_of_any_size() {
    let desktop = Xvfb::with_screen((2880, 1800));
    let (display, sent) = tunnel(&desktop);
    let mut probe = Probe::start(&desktop, Some(&display), (2880, 1800), 0);
    let mut cost = |command: &str| {
        let before = sent.load(Ordering::Relaxed);
        probe.ask(command);
        probe.expect_snapshot((0, 0), NOWHERE);
        sent.load(Ordering::Relaxed) - before
    };
    // The first frames may still be on their way.
    poll(|| (cost("text Letter") == 0).then_some(())).unwrap();
    assert!((100..2000).contains(&cost("text Letters")));
    let strip = 2880 * 20 * 4;
    assert!((strip / 2..strip * 11 / 10).contains(&cost("scroll 20 20")));
}

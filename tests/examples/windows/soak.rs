//! Random input against a busy app, for `RONDO_SOAK_SECONDS`. The app's side is in `tests/soak`.

use std::ops::Range;
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use fastrand::Rng;
use image::{Rgb, RgbImage};

use super::desktop::{Desktop, poll};
use super::xvfb::Xvfb;
use crate::support::{example, write_photos};

const FILES: usize = 300;
#[rustfmt::skip]
const KEYS: [&str; 25] = [
    "Up", "Down", "Left", "Right", "Prior", "Next", "Home", "End", "shift+Down", "alt+Down", "Tab", "Return", "Escape",
    "space", "x", "r", "BackSpace", "F2", "F10", "Menu", "ctrl+a", "ctrl+c", "ctrl+x", "ctrl+v", "ctrl+z",
];
/// Enough for the input to reach every feature, however slow the machine is.
const MIN_ROUNDS: usize = 120;
/// What may come and go, and so how far each figure may wander without growing.
const RESOURCES: [(&str, u64); 3] = [("KB of memory", 4096), ("threads", 0), ("descriptors", 0)];

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name)
        .map_or(default, |value| value.parse().unwrap_or_else(|_| panic!("{name} must be a whole number")))
}

/// Makes xdotool commands. Wheel turns, drags and keys overlap freely, and a press may last through a dialog or a resize.
struct User {
    random: Rng,
    window: (u32, u32),
}

impl User {
    fn next_command(&mut self) -> String {
        let random = &mut self.random;
        match random.u8(..30) {
            0..5 => format!("click --repeat {} --delay 8 {}", random.u8(1..8), random.u8(4..=5)),
            5..10 => format!("mousemove {} {} sleep 0.01", random.u32(..900), random.u32(..700)),
            10..12 => "mousedown 1".into(),
            12..14 => "mouseup 1".into(),
            14..17 => format!("key {}", random.choice(KEYS).unwrap()),
            17 => {
                let least = if random.u8(..4) == 0 { (60, 60) } else { (600, 450) };
                self.window = (random.u32(least.0..1000), random.u32(least.1..750));
                format!("search --name ^Soak$ windowsize {} {} windowfocus", self.window.0, self.window.1)
            }
            18..20 => format!("sleep 0.{:03}", random.u32(..400)),
            _ => format!("mouseup 1 {}", self.aimed_command()),
        }
    }

    /// Something that takes several steps in the right places, which chance alone would rarely find.
    fn aimed_command(&mut self) -> String {
        let (row, other_row) = (self.point_in(80..95, 22..45), self.point_in(60..95, 22..45));
        let (text, picture) = (self.point_in(5..28, 60..90), self.point_in(38..62, 60..90));
        let (folder, photo) = (self.point_in(75..95, 56..75), self.point_in(5..45, 15..45));
        let checkbox = format!("{} {}", self.window.0 / 2 + 30, self.random.u32(25..45) * self.window.1 / 100);
        let drag = |to| {
            format!(
                "mousemove {row} mousedown 1 mousemove_relative 0 10 sleep 0.03 mousemove {to} sleep 0.05 mouseup 1"
            )
        };
        match self.random.u8(..9) {
            0 => drag(other_row),
            1 => drag(folder),
            2 => format!("mousemove {row} click 3 sleep 0.05 key Down Return"),
            3 => format!("mousemove {checkbox} click 1"),
            4 => format!("mousemove {} 45 click 1", self.window.0 * 9 / 10),
            5 => format!("mousemove {text} click 1 key w o r d {}", self.random.choice(KEYS).unwrap()),
            6 => format!("mousemove {picture} click --repeat 6 --delay 8 {}", self.random.u8(4..=5)),
            7 => format!("mousemove {photo} click --repeat 6 --delay 8 {}", self.random.u8(4..=5)),
            _ => format!("key F10 {} Return", self.random.choice(["Down", "End"]).unwrap()),
        }
    }

    /// The ranges are in hundredths of the window.
    fn point_in(&mut self, across: Range<u32>, down: Range<u32>) -> String {
        format!("{} {}", self.random.u32(across) * self.window.0 / 100, self.random.u32(down) * self.window.1 / 100)
    }
}

/// Makes a file vanish, or appear whole, cut short or empty.
fn disturb(folder: &Path, photo: &[u8], random: &mut Rng) {
    let path = folder.join(format!("photo-{:03}.jpg", random.usize(..FILES)));
    match random.u8(..4) {
        0 => _ = std::fs::remove_file(path),
        1 => std::fs::write(path, &photo[..random.usize(..photo.len())]).unwrap(),
        _ => std::fs::write(path, photo).unwrap(),
    }
}

fn resources(pid: u32) -> [u64; 3] {
    let count = |folder: &str| std::fs::read_dir(format!("/proc/{pid}/{folder}")).unwrap().count() as u64;
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    let memory = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).expect("the app has ended");
    [memory.trim_end_matches("kB").trim().parse().unwrap(), count("task"), count("fd")]
}

#[test]
#[ignore = "needs Xvfb and xdotool, and keeps every core busy"]
fn soak() {
    let (seconds, seed) = (setting("RONDO_SOAK_SECONDS", 30), setting("RONDO_SEED", 1));
    let (desktop, folder, mut random) = (Xvfb::start(), tempfile::tempdir().unwrap(), Rng::with_seed(seed));
    let photo = std::fs::read(&write_photos(folder.path(), FILES)[5]).unwrap();
    let large = tempfile::Builder::new().suffix(".jpg").tempfile().unwrap();
    RgbImage::from_fn(2000, 1500, |x, y| Rgb([x as u8, y as u8, (x ^ y) as u8])).save(&large).unwrap();
    let mut user = User { random: random.fork(), window: (800, 600) };
    let mut app = desktop.launch(example("soak").arg(folder.path()).arg(large.path()).stdin(Stdio::piped()));
    desktop.xdotool("search --sync --onlyvisible --name ^Soak$ windowfocus mousemove 30 30");

    let (end, mut samples) = (Instant::now() + Duration::from_secs(seconds), Vec::new());
    while Instant::now() < end || samples.len() < MIN_ROUNDS {
        assert_eq!(app.0.try_wait().unwrap(), None, "the app ended early");
        samples.push(resources(app.0.id()));
        (0..10).for_each(|_| disturb(folder.path(), &photo, &mut random));
        (0..8).for_each(|_| desktop.xdotool(&user.next_command()));
    }
    // The size lets the picture show, and the keys close the menus, each of which holds the loop in Tracking.
    desktop.xdotool("search --name ^Soak$ windowsize 800 600 windowfocus mouseup 1 sleep 2 key Escape Escape Escape");
    drop(app.0.stdin.take());
    assert!(poll(|| app.0.try_wait().unwrap()).expect("the app did not wind down").success());

    // What only fluctuates comes back down: its least in the last quarter is within its most in the second.
    let quarter = samples.len() / 4;
    for (index, (name, slack)) in RESOURCES.into_iter().enumerate() {
        let early = samples[quarter..2 * quarter].iter().map(|sample| sample[index]).max().unwrap();
        let late = samples[3 * quarter..].iter().map(|sample| sample[index]).min().unwrap();
        println!("{name}: at most {early} in the second quarter, at least {late} in the last");
        assert!(late <= early + slack, "{name} kept growing");
    }
}

//! Random input against a busy app, for `RONDO_SOAK_SECONDS`. The app's side is in `tests/soak`.

use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use fastrand::Rng;

use super::desktop::{Desktop, poll};
use super::xvfb::Xvfb;
use crate::support::{example, write_photos};

const FILES: usize = 300;
const KEYS: [&str; 13] =
    ["Up", "Down", "Prior", "Next", "Home", "End", "shift+Down", "ctrl+a", "Tab", "Return", "Escape", "space", "x"];
/// What may come and go, and so how far each figure may wander without growing.
const RESOURCES: [(&str, u64); 3] = [("KB of memory", 4096), ("threads", 0), ("descriptors", 0)];

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name)
        .map_or(default, |value| value.parse().unwrap_or_else(|_| panic!("{name} must be a whole number")))
}

/// One xdotool command. Wheel turns, drags and keys overlap freely, and a press may last through a dialog or a resize.
fn random_input(random: &mut Rng) -> String {
    match random.u8(..20) {
        0..5 => format!("click --repeat {} --delay 8 {}", random.u8(1..8), random.u8(4..=5)),
        5..10 => format!("mousemove {} {} sleep 0.01", random.u32(..900), random.u32(..700)),
        10..12 => "mousedown 1".into(),
        12..14 => "mouseup 1".into(),
        14..17 => format!("key {}", random.choice(KEYS).unwrap()),
        17 => format!("search --name ^Soak$ windowsize {} {} windowfocus", random.u32(60..1000), random.u32(60..750)),
        _ => format!("sleep 0.{:03}", random.u32(..400)),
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
    let mut app = desktop.launch(example("soak").arg(folder.path()).stdin(Stdio::piped()));
    desktop.xdotool("search --sync --onlyvisible --name ^Soak$ windowfocus mousemove 30 30");

    let (end, mut samples) = (Instant::now() + Duration::from_secs(seconds), Vec::new());
    while Instant::now() < end || samples.len() < 8 {
        assert_eq!(app.0.try_wait().unwrap(), None, "the app ended early");
        samples.push(resources(app.0.id()));
        (0..10).for_each(|_| disturb(folder.path(), &photo, &mut random));
        (0..8).for_each(|_| desktop.xdotool(&random_input(&mut random)));
    }
    desktop.xdotool("mouseup 1");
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

//! The gallery under a user's hands.

use serde_json::Value;

use super::desktop::{Desktop, poll};
use super::xvfb::Xvfb;
use crate::gallery::photos::{starts_with, write_album};
use crate::support::*;

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn browsing_filtering_and_viewing_leave_a_trace() {
    let (mut desktop, folder) = (Xvfb::start(), tempfile::tempdir().unwrap());
    let trace = folder.path().join("trace.json");
    write_album(folder.path(), 30);
    let user = tempfile::tempdir().unwrap();
    let gallery = || {
        let mut command = example("gallery");
        command.arg(folder.path()).env("HOME", user.path()).env_remove("XDG_CONFIG_HOME").env_remove("XDG_CACHE_HOME");
        command
    };
    let mut app = desktop.launch(gallery().arg("--trace").arg(&trace));
    // Over the heading, since a photo under the pointer is tinted.
    desktop.move_pointer(500, 104);
    desktop.expect("the grid", |screen| starts_with(screen, 0..16));
    desktop.wheel(7);
    desktop.expect("three lines further", |screen| starts_with(screen, 12..28));

    desktop.xdotool("search --name Gallery windowfocus --sync mousemove 766 52 click 1");
    let table_row = |row: u32| (240, 128 + 38 * row);
    desktop.expect("the same place in the table", |screen| {
        shows_photo(screen, table_row(0), 12) && shows_photo(screen, table_row(3), 15)
    });
    desktop.xdotool("key ctrl+f 0 2 Return");
    let is_filtered = |screen: &_| shows_photo(screen, table_row(0), 2) && shows_photo(screen, table_row(1), 20);
    desktop.expect("the filtered table", is_filtered);
    desktop.xdotool("mousemove 390 166 click 1 key Return Right");
    desktop.expect("the next picture, large", |screen| {
        [(200, 100), (850, 600)].iter().all(|&at| shows_photo(screen, at, 21))
    });
    desktop.xdotool("key Escape F12 mousemove 500 52");
    desktop.expect("the overlay over the table", |screen| {
        is_filtered(screen) && ink(screen, 800..1000, 560..690) > 20_000
    });
    desktop.xdotool("key ctrl+q");
    assert!(poll(|| app.0.try_wait().unwrap()).expect("the gallery did not quit").success());
    assert!(user.path().join(".cache/rondo-gallery/rondo-images-v1").is_dir());
    let _again = desktop.launch(&mut gallery());
    desktop.expect("the table again", |screen| (0..4).all(|row| shows_photo(screen, table_row(row), row as usize)));

    let trace: Value = serde_json::from_slice(&std::fs::read(trace).unwrap()).unwrap();
    let events = trace["traceEvents"].as_array().unwrap();
    let named = |name: &'static str| events.iter().filter(move |event| event["ph"] == "X" && event["name"] == name);
    assert!(["default", "tracking"].iter().all(|mode| named("turn").any(|turn| turn["args"]["mode"] == *mode)));
    assert!(named("commit").any(|commit| commit["cat"] == "observer" && commit["args"]["activity"].is_string()));
    let start = |event: &Value| event["ts"].as_f64().unwrap();
    let images_in = |turn: &Value| {
        let span = start(turn)..start(turn) + turn["dur"].as_f64().unwrap();
        named("image").filter(|image| span.contains(&start(image))).count()
    };
    assert!(named("image").count() >= 30 && named("turn").map(images_in).max() == Some(1));
}

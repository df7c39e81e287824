//! The gallery under a user's hands.

use serde_json::Value;

use super::desktop::{Desktop, poll};
use super::xvfb::Xvfb;
use crate::support::*;

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn browsing_filtering_and_viewing_leave_a_trace() {
    let (mut desktop, folder) = (Xvfb::start(), tempfile::tempdir().unwrap());
    let trace = folder.path().join("trace.json");
    write_photos(folder.path(), 30);
    let mut app = desktop.launch(example("gallery").arg(folder.path()).arg("--trace").arg(&trace));
    desktop.expect("the list", |screen| shows_photo(screen, (84, 120), 0));
    desktop.move_pointer(500, 400);
    desktop.wheel(8);
    desktop.expect("five rows further", |screen| shows_photo(screen, (84, 120), 5));

    desktop.xdotool("search --name Gallery windowfocus --sync mousemove 672 36 click 1");
    desktop.expect("the same place in the grid", |screen| {
        shows_photo(screen, (130, 150), 4) && shows_photo(screen, (900, 150), 7)
    });
    desktop.xdotool("key ctrl+f 0 2 Return");
    desktop.expect("the filtered grid", |screen| {
        shows_photo(screen, (130, 150), 2) && shows_photo(screen, (390, 150), 20)
    });
    desktop.xdotool("mousemove 390 150 click 1 key Return Right");
    desktop.expect("the next picture, large", |screen| {
        [(200, 100), (850, 600)].iter().all(|&at| shows_photo(screen, at, 21))
    });
    desktop.xdotool("key Escape F12");
    desktop.expect("the overlay over the grid", |screen| {
        shows_photo(screen, (130, 150), 2) && ink(screen, 800..1000, 560..690) > 20_000
    });
    desktop.xdotool("key ctrl+q");
    assert!(poll(|| app.0.try_wait().unwrap()).expect("the gallery did not quit").success());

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

//! The loop inside a plain winit application.

use super::desktop::Desktop;
use super::xvfb::Xvfb;
use crate::support::*;

#[test]
#[ignore = "needs Xvfb and winit's run-time libraries"]
fn hosted_serves_slices_timers_and_workers_under_winit() {
    let desktop = Xvfb::start();
    let output = succeed(desktop.connect(&mut example("hosted")));
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    let text = String::from_utf8(output.stdout).unwrap();
    // A slow start can make the timer due between two slices.
    assert_eq!(text.replacen("timer\n", "", 1), "ENTRY\nslice 1\nslice 2\nslice 3\nworker: Ok(42)\nEXIT\n");
    assert!(text.contains("timer\n"));
}

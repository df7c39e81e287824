//! Starting on a desktop that lacks something.

use super::desktop::Desktop;
use super::sway::Sway;
use super::xvfb::Xvfb;
use crate::support::*;

/// Xlib's libraries cannot be hidden this way, because their loader also tries the folder that it saw when it was built.
fn each_missing_library_is_named<D: Desktop>(libraries: &[(&str, &str)]) {
    let desktop = D::start();
    for (library, package) in libraries {
        // The loader finds these empty files first, and fails as it would without the library.
        let folder = tempfile::tempdir().unwrap();
        for name in [library, library.trim_end_matches(|c: char| c == '.' || c.is_ascii_digit())] {
            std::fs::write(folder.path().join(name), "").unwrap();
        }
        assert_refuses(
            desktop.connect(&mut example("gallery")).env("LD_LIBRARY_PATH", folder.path()),
            &[library, package],
        );
    }
}

#[test]
#[ignore = "needs Xvfb and winit's run-time libraries"]
fn each_missing_library_is_named_on_x11() {
    each_missing_library_is_named::<Xvfb>(&[
        ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
        ("libxkbcommon.so.0", "libxkbcommon0"),
    ]);
}

#[test]
#[ignore = "needs sway and winit's run-time libraries"]
fn each_missing_library_is_named_on_wayland() {
    each_missing_library_is_named::<Sway>(&[
        ("libxkbcommon.so.0", "libxkbcommon0"),
        ("libwayland-client.so.0", "libwayland-client0"),
    ]);
}

#[test]
#[ignore = "needs winit's run-time libraries"]
fn a_display_that_does_not_answer_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let socket = folder.path().join("gone");
    assert_refuses(example("gallery").env("WAYLAND_DISPLAY", socket), &["WAYLAND_DISPLAY", "gone", "--screenshot"]);
    assert_refuses(example("gallery").env("DISPLAY", "not a display"), &["not a display", "--screenshot"]);
}

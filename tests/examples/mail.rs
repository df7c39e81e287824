//! The `mail` example's command line. The tests of the app itself are in `examples/mail/tests.rs`.

use crate::support::*;

#[test]
fn a_screenshot_needs_no_display_and_shows_all_three_panes() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("mail.png");
    succeed(example("mail").arg("--screenshot").arg(&file));
    let screen = image::open(file).unwrap().into_rgb8();
    assert_eq!(screen.dimensions(), (1160, 720));
    for pane in [10..190, 270..570, 600..1150] {
        assert!(ink(&screen, pane.clone(), 100..250) > 200, "{pane:?}");
    }
}

#[test]
fn a_screenshot_that_cannot_be_written_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let output = finish(example("mail").arg("--screenshot").arg(folder.path().join("missing/mail.png")));
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write the screenshot"));
}

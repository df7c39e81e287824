//! The gallery without a display.

use std::path::Path;
use std::process::Command;

use image::RgbImage;

use crate::support::*;

fn screenshot(command: &mut Command) -> RgbImage {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("shot.png");
    succeed(command.arg("--screenshot").arg(&file));
    image::open(file).unwrap().into_rgb8()
}

/// The middle of a row's thumbnail.
fn thumbnail(row: usize) -> (u32, u32) {
    (84, 120 + 96 * row as u32)
}

#[test]
fn help_names_the_options() {
    let help = String::from_utf8(succeed(example("gallery").arg("--help")).stdout).unwrap();
    assert!(help.contains("[DIR]") && help.contains("--screenshot <FILE.png>"), "{help}");
}

#[test]
fn a_screenshot_waits_for_the_samples() {
    let screen = screenshot(&mut example("gallery"));
    for (x, y) in (0..6).map(thumbnail) {
        assert_ne!(screen.get_pixel(x, y - 30), screen.get_pixel(x, y + 30), "a flat thumbnail at {y}");
    }
}

#[test]
fn a_broken_file_spoils_only_its_own_row() {
    let folder = tempfile::tempdir().unwrap();
    let photos = write_photos(folder.path(), 6);
    std::fs::write(&photos[2], "not a picture").unwrap();
    std::fs::rename(&photos[4], folder.path().join("photo-004 (copy).JPG")).unwrap();
    std::fs::write(folder.path().join("notes.txt"), "not listed").unwrap();
    let screen = screenshot(example("gallery").arg(folder.path()));
    let shown: Vec<_> = (0..6).map(|row| shows_photo(&screen, thumbnail(row), row)).collect();
    assert_eq!(shown, [true, true, false, true, true, true]);
    assert!(ink(&screen, 60..110, 290..335) > 100, "no broken-image mark");
}

#[test]
fn an_empty_folder_says_so_even_with_no_system_fonts() {
    let folder = tempfile::tempdir().unwrap();
    let no_fonts = folder.path().join(".fonts.conf");
    std::fs::write(&no_fonts, "<fontconfig></fontconfig>").unwrap();
    let screen = screenshot(example("gallery").arg(folder.path()).env("FONTCONFIG_FILE", no_fonts));
    assert!(ink(&screen, 380..660, 380..412) > 200);
}

#[test]
fn a_folder_that_cannot_be_read_is_named() {
    assert_refuses(example("gallery").arg("no such\nfolder"), &["no such\\nfolder", "pass a folder that exists"]);
    assert_refuses(example("gallery").arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("Cargo.toml")), &["Cargo.toml"]);
    assert_refuses(example("gallery").args(["--screenshot", "no/such/shot.png"]), &["no/such/shot.png"]);
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_message_names_the_screenshot_option() {
    assert_refuses(&mut example("gallery"), &["no display", "--screenshot"]);
}

//! The gallery as a program.

use std::path::Path;
use std::process::Command;

use image::RgbImage;

use super::photos::{JUNE_2020, set_modified, tile, write_album};
use crate::support::*;

fn screenshot(command: &mut Command) -> RgbImage {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("shot.png");
    succeed(command.arg("--screenshot").arg(&file));
    image::open(file).unwrap().into_rgb8()
}

#[test]
fn help_names_the_options() {
    let help = String::from_utf8(succeed(example("gallery").arg("--help")).stdout).unwrap();
    assert!(help.contains("[DIR]") && help.contains("--screenshot <FILE.png>"), "{help}");
}

#[test]
fn a_screenshot_waits_for_the_samples() {
    let screen = screenshot(&mut example("gallery"));
    for (x, y) in (0..6).map(tile) {
        assert_ne!(screen.get_pixel(x, y - 30), screen.get_pixel(x, y + 30), "a flat thumbnail at {y}");
    }
}

#[test]
fn a_broken_file_spoils_only_its_own_cell() {
    let folder = tempfile::tempdir().unwrap();
    let photos = write_album(folder.path(), 6);
    std::fs::write(&photos[2], "not a picture").unwrap();
    set_modified(&photos[2], JUNE_2020 - 120);
    std::fs::rename(&photos[4], folder.path().join("photo-004 (copy).JPG")).unwrap();
    std::fs::write(folder.path().join("notes.txt"), "not listed").unwrap();
    let screen = screenshot(example("gallery").arg(folder.path()));
    let shown: Vec<_> = (0..6).map(|row| shows_photo(&screen, tile(row as u32), row)).collect();
    assert_eq!(shown, [true, true, false, true, true, true]);
    assert!(ink(&screen, 703..753, 170..215) > 100, "no broken-image mark");
}

#[test]
fn an_empty_folder_says_so_even_with_no_system_fonts() {
    let folder = tempfile::tempdir().unwrap();
    let no_fonts = folder.path().join(".fonts.conf");
    std::fs::write(&no_fonts, "<fontconfig></fontconfig>").unwrap();
    let screen = screenshot(example("gallery").arg(folder.path()).env("FONTCONFIG_FILE", no_fonts));
    assert!(ink(&screen, 490..760, 385..420) > 200);
}

#[test]
#[cfg(target_os = "linux")]
fn a_screenshot_neither_reads_nor_writes_the_settings_or_the_cache() {
    let (folder, user) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    write_album(folder.path(), 1);
    let settings = user.path().join("config/rondo-gallery/settings.txt");
    std::fs::create_dir_all(settings.parent().unwrap()).unwrap();
    std::fs::write(&settings, "window = 800x500").unwrap();
    let folders = [("XDG_CONFIG_HOME", user.path().join("config")), ("XDG_CACHE_HOME", user.path().join("cache"))];
    assert_eq!(screenshot(example("gallery").arg(folder.path()).envs(folders)).dimensions(), (1040, 720));
    assert_eq!(std::fs::read_to_string(settings).unwrap(), "window = 800x500");
    assert!(!user.path().join("cache/rondo-gallery").exists());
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

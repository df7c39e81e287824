//! Building and running examples, and making files for them.

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use image::{Rgb, RgbImage};
use process_control::{ChildExt, Control};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Profile {
    Debug,
    Release,
}

/// A command for an example, with no display.
pub(crate) fn example(name: &str) -> Command {
    example_in(Profile::Debug, name)
}

pub(crate) fn example_in(profile: Profile, name: &str) -> Command {
    // `--workspace` gives the features of the README's test command, and so reuses what that has built.
    let build = escargot::CargoBuild::new().example(name).arg("--workspace");
    let build = if profile == Profile::Release { build.release() } else { build }.run();
    let mut command = build.unwrap_or_else(|error| panic!("cannot build {name}: {error}")).command();
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    command
}

/// Runs `command` to its end. One that hangs is killed, and so fails its test.
#[track_caller]
pub(crate) fn finish(command: &mut Command) -> Output {
    let child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let child = child.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let output = child.controlled_with_output().time_limit(Duration::from_secs(90)).terminate_for_timeout().wait();
    output.unwrap().unwrap_or_else(|| panic!("{command:?} did not end")).into_std_lossy()
}

#[track_caller]
pub(crate) fn succeed(command: &mut Command) -> Output {
    let output = finish(command);
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output
}

/// Asserts that `command` fails without a panic, with one line that holds each of `words`.
#[track_caller]
pub(crate) fn assert_refuses(command: &mut Command, words: &[&str]) {
    let output = finish(command);
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!((output.status.code(), message.lines().count()), (Some(1), 1), "{message}");
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

/// Neighbouring photos have colours that are far apart, and none is grey.
pub(crate) fn photo_color(index: usize) -> Rgb<u8> {
    Rgb([(index % 4 * 60) as u8, (index / 4 % 8 * 30) as u8, 250])
}

/// Writes JPEG files of one colour each, whose names sort in order.
pub(crate) fn write_photos(folder: &Path, count: usize) -> Vec<PathBuf> {
    let write = |index| {
        let path = folder.join(format!("photo-{index:03}.jpg"));
        RgbImage::from_pixel(96, 64, photo_color(index)).save(&path).unwrap();
        path
    };
    (0..count).map(write).collect()
}

/// Whether a pixel shows that photo, allowing for JPEG's loss.
pub(crate) fn shows_photo(screen: &RgbImage, (x, y): (u32, u32), index: usize) -> bool {
    screen.get_pixel(x, y).0.iter().zip(photo_color(index).0).all(|(found, expected)| found.abs_diff(expected) <= 6)
}

/// The number of pixels in a rectangle that are dark enough to be text.
pub(crate) fn ink(screen: &RgbImage, columns: std::ops::Range<u32>, rows: std::ops::Range<u32>) -> usize {
    let pixels = rows.flat_map(|y| columns.clone().map(move |x| screen.get_pixel(x, y)));
    pixels.filter(|pixel| pixel.0.iter().all(|&channel| channel < 160)).count()
}

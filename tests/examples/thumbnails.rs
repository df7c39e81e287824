//! Thumbnails for a folder, good files and bad.

use std::fs;
use std::path::Path;
use std::process::Command;

use image::RgbImage;

use crate::support::*;

fn thumbnails(fit: u32, folder: &Path) -> Command {
    let mut command = example("thumbnails");
    command.arg("--fit").arg(fit.to_string()).arg(folder).arg(folder.join("out"));
    command
}

#[track_caller]
fn written(folder: &Path, name: impl AsRef<Path>) -> RgbImage {
    image::open(folder.join("out").join(name).with_added_extension("png")).unwrap().into_rgb8()
}

#[test]
fn every_picture_is_fitted_and_never_enlarged() {
    let folder = tempfile::tempdir().unwrap();
    let photos = write_photos(folder.path(), 30);
    for (fit, size) in [(48, (48, 32)), (500, (96, 64))] {
        succeed(&mut thumbnails(fit, folder.path()));
        for (index, photo) in photos.iter().enumerate() {
            let thumbnail = written(folder.path(), photo.file_name().unwrap());
            assert!(thumbnail.dimensions() == size && shows_photo(&thumbnail, (9, 9), index), "{photo:?} at {fit}");
        }
    }
}

#[test]
fn each_bad_file_is_named_with_its_cause_and_the_rest_are_written() {
    let folder = tempfile::tempdir().unwrap();
    let (path, photos) = (|name| folder.path().join(name), write_photos(folder.path(), 3));
    fs::rename(&photos[0], path("z with spaces.JPG")).unwrap();
    fs::write(path("half.jpg"), &fs::read(&photos[1]).unwrap()[..650]).unwrap();
    fs::write(path("empty.png"), "").unwrap();
    fs::write(path("notes.gif"), "no picture").unwrap();
    fs::create_dir(path("folder.jpg")).unwrap();
    fs::create_dir_all(path("out/photo-002.jpg.png")).unwrap();
    let output = finish(&mut thumbnails(16, folder.path()));
    let errors = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), errors.lines().count()), (Some(1), 6), "{errors}");
    for expected in [
        "half.jpg\": is cut short",
        "empty.png\": is empty",
        "notes.gif\": is not a JPEG",
        "folder.jpg\": is not a regular file",
        "photo-002.jpg\": cannot write",
        "5 of 7 files failed",
    ] {
        assert!(errors.contains(expected), "{errors}");
    }
    assert!(shows_photo(&written(folder.path(), "z with spaces.JPG"), (0, 0), 0));
    assert!(shows_photo(&written(folder.path(), "photo-001.jpg"), (0, 0), 1));
}

#[test]
#[cfg(target_os = "linux")]
fn pipes_dead_links_and_names_that_are_not_utf8_do_not_stop_it() {
    use std::os::unix::ffi::OsStrExt;
    let (folder, name) = (tempfile::tempdir().unwrap(), std::ffi::OsStr::from_bytes(b"caf\xE9.jpg"));
    fs::rename(&write_photos(folder.path(), 1)[0], folder.path().join(name)).unwrap();
    succeed(Command::new("mkfifo").arg(folder.path().join("a pipe.jpg")));
    std::os::unix::fs::symlink("gone", folder.path().join("a\nlink.jpg")).unwrap();
    let errors = String::from_utf8(finish(&mut thumbnails(16, folder.path())).stderr).unwrap();
    assert!(errors.contains("a pipe.jpg\": is not a regular file"), "{errors}");
    assert!(errors.contains("a\\nlink.jpg\": cannot be read"), "{errors}");
    assert!(shows_photo(&written(folder.path(), name), (0, 0), 0));
}

#[test]
fn unusable_folders_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    assert_refuses(&mut thumbnails(16, &folder.path().join("missing")), &["missing"]);
    assert_refuses(example("thumbnails").arg("--fit=16").args([folder.path(), &folder.path().join(".")]), &["IN_DIR"]);
    assert_eq!(finish(&mut thumbnails(0, folder.path())).status.code(), Some(2));
}

/// A mid-grey JPEG in full colour, whose every code is one zero bit. It has data for so many pixels.
#[cfg(target_os = "linux")]
fn grey_jpeg(frame_marker: u8, (width, height): (u16, u16), pixels: usize) -> Vec<u8> {
    let segment = |marker, body: &[u8]| [&[0xFF, marker, 0, body.len() as u8 + 2], body].concat();
    let one_code = |slot| segment(0xC4, &[&[slot, 1][..], &[0; 16]].concat());
    let components = [3, 1, 0x11, 0, 2, 0x11, 0, 3, 0x11, 0];
    let (last_coefficient, codes_per_block) = if frame_marker == 0xC0 { (63, 2) } else { (0, 1) };
    [
        vec![0xFF, 0xD8],
        segment(0xDB, &[&[0][..], &[1; 64]].concat()),
        segment(frame_marker, &[&[8][..], &height.to_be_bytes(), &width.to_be_bytes(), &components].concat()),
        one_code(0x00),
        one_code(0x10),
        segment(0xDA, &[3, 1, 0, 2, 0, 3, 0, 0, last_coefficient, 0]),
        vec![0; pixels / 64 * 3 * codes_per_block / 8],
        vec![0xFF, 0xD9],
    ]
    .concat()
}

#[test]
#[cfg(target_os = "linux")]
fn within_a_gigabyte_200_megapixels_load_and_a_picture_past_the_limit_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    for (name, marker) in [("baseline", 0xC0), ("progressive", 0xC2)] {
        fs::write(folder.path().join(name), grey_jpeg(marker, (20_000, 10_000), 200_000_000)).unwrap();
        fs::write(folder.path().join(format!("vast {name}")), grey_jpeg(marker, (60_000, 60_000), 0)).unwrap();
    }
    let unlimited = thumbnails(64, folder.path());
    let mut limited = Command::new("sh");
    limited
        .args(["-c", "ulimit -d 1000000 && exec \"$@\"", "sh"])
        .arg(unlimited.get_program())
        .args(unlimited.get_args());
    let errors = String::from_utf8(finish(&mut limited).stderr).unwrap();
    assert_eq!(errors.matches("is too large to decode (60000 x 60000 pixels)").count(), 2, "{errors}");
    for name in ["baseline", "progressive"] {
        assert_eq!(written(folder.path(), name), RgbImage::from_pixel(64, 32, image::Rgb([128; 3])));
    }

    // A full decoder would need 1.2 GB for the coefficients that this size asks for.
    fs::remove_file(folder.path().join("baseline")).unwrap();
    finish(&mut thumbnails(2600, folder.path()));
    assert_eq!(written(folder.path(), "progressive").dimensions(), (2600, 1300));
}

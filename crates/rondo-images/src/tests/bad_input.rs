//! Each kind of bad input costs one picture, and its error names the source and the cause.

use std::fs;
use std::io::{self, Read, Seek, SeekFrom};

use image::ImageFormat;

use super::support::*;
use crate::pixel_size::PixelSize;
use crate::*;

fn every_format() -> Vec<Vec<u8>> {
    use ImageFormat::{Bmp, Gif, Png, Tiff, WebP};
    let picture = photo(96, 64, 30);
    let mut files = Vec::from([Bmp, Gif, Png, Tiff, WebP].map(|format| encode(picture.clone(), format)));
    files.push(lossy_webp(&picture, &[]));
    files.push(jpeg(&picture, |_| {}));
    files.push(jpeg(&picture, |encoder| encoder.set_restart_interval(3)));
    files.push(jpeg(&picture, |encoder| encoder.set_progressive(true)));
    files
}

#[test]
fn errors_name_the_file_and_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("empty.jpg"), "").unwrap();
    fs::write(path("my notes.JPG"), "not a picture").unwrap();
    fs::write(path("half.jpg"), &jpeg(&photo(96, 64, 30), |_| {})[..1500]).unwrap();
    fs::create_dir(path("folder.png")).unwrap();
    for (name, cause) in [
        ("empty.jpg", "is empty"),
        ("my notes.JPG", "is not a JPEG, PNG"),
        ("half.jpg", "is cut short"),
        ("folder.png", "is not a regular file"),
        ("gone.png", "cannot be read: "),
    ] {
        let message = load(fit(path(name), 8)).unwrap_err().to_string();
        assert!(message.starts_with(&format!("{}: {cause}", path(name).display())), "{message}");
    }
}

#[test]
#[cfg(unix)]
fn a_named_pipe_is_refused_without_blocking() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("pipe.jpg");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    assert!(matches!(load(fit(pipe, 8)).unwrap_err().kind(), ImageErrorKind::NotAFile));
}

#[test]
#[cfg(target_os = "linux")]
fn names_that_are_not_utf8_load_and_stay_apart() {
    use std::os::unix::ffi::OsStrExt;
    let folder = tempfile::tempdir().unwrap();
    for (name, side) in [(b"\xFE.png", 3), (b"\xFF.png", 5)] {
        let path = folder.path().join(std::ffi::OsStr::from_bytes(name));
        fs::write(&path, encode(photo(side, side, 0), ImageFormat::Png)).unwrap();
        assert!(ImageLoader::current().cached(&fit(&path, 8)).is_none());
        assert_eq!(load(fit(path, 8)).unwrap().size(), PixelSize::new(side, side));
    }
}

#[test]
fn a_truncated_file_gives_an_error_or_the_whole_picture() {
    for (index, file) in every_format().iter().enumerate() {
        for side in [8, 40, 96] {
            let whole = load(fit(bytes(file), side)).unwrap();
            for length in (0..file.len()).step_by(file.len() / 23).chain([file.len() - 2]) {
                match load(fit(bytes(&file[..length]), side)) {
                    Ok(bitmap) => assert_eq!(bitmap, whole, "file {index} cut to {length} bytes, at {side}"),
                    Err(error) => assert!(!matches!(error.kind(), ImageErrorKind::Panicked(_)), "{error}"),
                }
            }
        }
    }
}

#[test]
fn a_file_with_changed_bytes_causes_no_panic() {
    let mut random = fastrand::Rng::with_seed(7);
    for file in every_format() {
        for _ in 0..300 {
            let mut file = file.clone();
            let reach = [60, 700, file.len()][random.usize(..3)].min(file.len());
            file[random.usize(..reach)] = random.u8(..);
            if let Err(error) = load(fit(bytes(&file), 8)) {
                assert!(!matches!(error.kind(), ImageErrorKind::Panicked(_)), "{error}");
            }
        }
    }
}

#[test]
fn a_picture_past_the_limits_is_refused_from_its_header() {
    let mut huge_jpeg = jpeg(&photo(8, 8, 0), |_| {});
    let frame = memchr::memmem::find(&huge_jpeg, &[0xFF, 0xC0]).unwrap();
    huge_jpeg[frame + 5..][..4].copy_from_slice(&[60_000u16.to_be_bytes(); 2].concat());
    let mut huge_bmp = encode(photo(8, 8, 0), ImageFormat::Bmp);
    huge_bmp[18..26].copy_from_slice(&[40_000u32.to_le_bytes(); 2].concat());
    for (file, side) in [(huge_jpeg, 60_000), (huge_bmp, 40_000)] {
        let error = load(fit(bytes(&file), 64)).unwrap_err();
        assert!(matches!(error.kind(), ImageErrorKind::TooLarge(size) if size.width == side), "{error}");
    }
}

#[test]
fn absurd_request_sizes_are_errors() {
    let source = bytes(&encode(photo(8, 4, 0), ImageFormat::Png));
    assert!(matches!(load(fill(&source, 0, 8)).unwrap_err().kind(), ImageErrorKind::ZeroSize));
    assert!(matches!(load(fill(&source, u32::MAX, u32::MAX)).unwrap_err().kind(), ImageErrorKind::TooLarge(_)));
    assert_eq!(load(fit(&source, u32::MAX)).unwrap().size(), PixelSize::new(8, 4));
}

#[test]
fn a_failing_provider_or_decoder_costs_one_picture() {
    struct Explosive;
    impl Read for Explosive {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("boom")
        }
    }
    impl Seek for Explosive {
        fn seek(&mut self, _: SeekFrom) -> io::Result<u64> {
            Ok(0)
        }
    }
    let loader = loader(1);
    let message =
        |provide: fn(ImageDelivery)| load_with(&loader, fit(provided("a", provide), 4)).unwrap_err().to_string();
    assert_eq!(message(drop), "a: was abandoned by its provider");
    assert_eq!(message(|delivery| delivery.complete(Err(ImageErrorKind::provider("offline")))), "a: offline");
    assert_eq!(message(|_| panic!("boom")), "a: caused a panic while loading: in its provider");
    assert_eq!(
        message(|delivery| delivery.complete(Ok(ImageData::from_reader(Explosive)))),
        "a: caused a panic while loading: boom"
    );
    assert_eq!(*load_with(&loader, fit(red("a"), 4)).unwrap(), solid(4, RED));
}

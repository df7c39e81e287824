//! Headers, telling pictures from other files, and decoding without a loop.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, SystemTime};

use rondo_loop::{RunLoop, RunResult};

use super::counted_download::Download;
use super::support::*;
use super::tags::Value::{Children, Short, Text};
use super::tags::*;
use crate::*;

type Infos = Rc<RefCell<Option<Vec<Result<ImageInfo, ImageError>>>>>;

fn ask(loader: &ImageLoader, sources: impl IntoIterator<Item = ImageSource>) -> (InfoTask, Infos) {
    let infos = Infos::default();
    let slot = infos.clone();
    (loader.infos(sources, move |found| *slot.borrow_mut() = Some(found)), infos)
}

fn png(width: u32, height: u32) -> Vec<u8> {
    encode(photo(width, height, 0), image::ImageFormat::Png)
}

fn jpeg_with(tags: Tags) -> Vec<u8> {
    let exif = [&b"Exif\0\0"[..], &structure(*b"MM\0*", &[tags])].concat();
    jpeg(&photo(30, 20, 0), |encoder| encoder.add_app_segment(1, exif).unwrap())
}

fn date(exif: Tags) -> Option<DateTaken> {
    let file = jpeg_with(vec![(0x132, Text("2024:01:01 00:00:00")), (0x8769, Children(vec![exif]))]);
    ImageInfo::read_blocking(bytes(&file)).unwrap().date_taken()
}

#[test]
fn each_format_tells_its_upright_size_its_date_and_whether_it_moves() {
    let turned = || vec![(274, Short(6)), dated(vec![])];
    let (exif, mut png, mut webp) = (structure(*b"II*\0", &[turned()]), Vec::new(), Vec::new());
    let mut header = png::Info::with_size(30, 20);
    header.exif_metadata = Some(exif.clone().into());
    png::Encoder::with_info(&mut png, header).unwrap().write_header().unwrap().write_image_data(&[0; 600]).unwrap();
    let mut encoder = image_webp::WebPEncoder::new(&mut webp);
    encoder.set_exif_metadata(exif);
    encoder.encode(&[0; 1800], 30, 20, image_webp::ColorType::Rgb8).unwrap();
    let tiff = structure(*b"MM\0*", &[[plain_rgb(30, 20, [0; 3]), turned()].concat()]);
    let gif = |frames| gif_of((20, 30), vec![gif::Frame::from_indexed_pixels(20, 30, [0; 600], None); frames]);
    for (file, format, is_animated, taken) in [
        (jpeg_with(turned()), ImageFormat::JPEG, false, Some(TAKEN)),
        (png, ImageFormat::PNG, false, Some(TAKEN)),
        (webp, ImageFormat::WEBP, false, Some(TAKEN)),
        (tiff, ImageFormat::TIFF, false, Some(TAKEN)),
        (encode(photo(20, 30, 0), image::ImageFormat::Bmp), ImageFormat::BMP, false, None),
        (gif(1), ImageFormat::GIF, false, None),
        (gif(2), ImageFormat::GIF, true, None),
    ] {
        let info = ImageInfo::read_blocking(bytes(&file)).unwrap();
        assert_eq!(
            (info.format(), info.size(), info.is_animated()),
            (Some(format), PixelSize::new(20, 30), is_animated)
        );
        assert_eq!(info.date_taken().map(|date| date.to_string()).as_deref(), taken, "{format}");
        assert_eq!(fit(bytes(&file), 100).decode_blocking().unwrap().size(), info.size(), "{format}");
        assert_damage_is_survived(&file);
    }
}

#[test]
fn a_date_has_its_fraction_and_zone_and_must_exist() {
    let full =
        date(vec![(0x9003, Text("2021:07:24 14:23:06")), (0x9291, Text("58")), (0x9011, Text("-07:00"))]).unwrap();
    assert_eq!((full.millisecond, full.utc_offset_minutes), (580, Some(-420)));
    assert_eq!(full.to_system_time(), Some(SystemTime::UNIX_EPOCH + Duration::from_millis(1_627_161_786_580)));
    let scanned = date(vec![(0x9004, Text("2020-02-29T23:59:59"))]).unwrap();
    assert_eq!((scanned.to_string().as_str(), scanned.to_system_time()), ("2020-02-29 23:59:59", None));
    assert!(scanned < full);
    for text in ["0000:00:00 00:00:00", "    :  :     :  :  ", "2021:02:29 10:00:00", "2021:07:24 24:00:00", "2021"] {
        assert_eq!(date(vec![(0x9003, Text(text))]), None, "{text}");
    }
}

#[test]
fn many_headers_arrive_together_in_order_and_each_failure_is_its_own() {
    let loader = loader(2);
    let others = [
        bytes(b"words"),
        provided("broken", |_| panic!("on purpose")),
        provided("pixels", |order| order.complete(Ok(solid(7, RED).into()))),
    ];
    let (task, infos) = ask(&loader, (1..=100).map(|width| bytes(&png(width, 2))).chain(others));
    task.detach();
    assert!(!loader.is_idle() && infos.borrow().is_none());
    // The run lasts exactly as long as there is something to wait for.
    assert_eq!(RunLoop::current().run_until(|| false, Duration::from_secs(1)), RunResult::Finished);
    let infos = infos.take().unwrap();
    assert!(infos[..100].iter().map(|info| info.as_ref().unwrap().size().width).eq(1..=100));
    assert!(matches!(infos[100].as_ref().unwrap_err().kind(), ImageErrorKind::UnknownFormat));
    assert_eq!(infos[101].as_ref().unwrap_err().to_string(), "broken: caused a panic while loading: on purpose");
    assert_eq!(infos[102].as_ref().map(|info| (info.format(), info.size().width)).unwrap(), (None, 7));
    assert!(loader.is_idle());
    assert_eq!(loader.statistics().installs, 0);

    let (_task, none) = ask(&loader, []);
    run_until(|| none.borrow().as_ref().is_some_and(Vec::is_empty));
}

#[test]
fn a_provider_may_answer_later_and_dropping_the_task_cancels() {
    let (loader, (source, deliveries)) = (loader(1), by_hand("later"));
    let (_task, infos) = ask(&loader, [source.clone()]);
    let delivery = deliveries.recv_timeout(PATIENCE).unwrap();
    pass(Duration::from_millis(10));
    assert!(infos.borrow().is_none());
    delivery.complete(Ok(ImageData::from_bytes(png(5, 3))));
    run_until(|| loader.is_idle());
    assert_eq!(infos.take().unwrap()[0].as_ref().unwrap().size(), PixelSize::new(5, 3));

    let (task, infos) = ask(&loader, [source]);
    let delivery = deliveries.recv_timeout(PATIENCE).unwrap();
    drop(task);
    assert!(delivery.is_cancelled() && loader.is_idle());
    delivery.complete(Ok(ImageData::from_bytes(png(5, 3))));
    pass(Duration::from_millis(10));
    assert!(infos.borrow().is_none());
}

#[test]
fn a_download_serves_both_its_header_and_its_picture() {
    let (loader, downloads) = (loader(1), Arc::new(AtomicUsize::new(0)));
    let source = ImageSource::from_provider(Download(png(40, 30), downloads.clone()));
    for _ in 0..2 {
        let (_task, infos) = ask(&loader, [source.clone()]);
        run_until(|| loader.is_idle());
        assert_eq!(infos.take().unwrap()[0].as_ref().unwrap().aspect_ratio(), 4.0 / 3.0);
    }
    assert_eq!(load_with(&loader, fit(source, 8)).unwrap().size(), PixelSize::new(8, 6));
    assert_eq!(downloads.load(Ordering::Relaxed), 1);
}

#[test]
fn a_picture_is_told_by_its_name_or_by_its_content() {
    assert_eq!(ImageFormat::for_file_name("a/IMG_1.JPG"), Some(ImageFormat::JPEG));
    assert_eq!(ImageFormat::for_file_name("b.NEF"), cfg!(feature = "raw").then_some(ImageFormat::RAW));
    assert_eq!(["jpg", "a.jpg.xmp", "film.mov"].map(ImageFormat::for_file_name), [None; 3]);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("misnamed.jpg");
    std::fs::write(&path, png(3, 3)).unwrap();
    assert_eq!(ImageFormat::detect_blocking(&path).unwrap(), ImageFormat::PNG);
    assert!(matches!(ImageFormat::detect_blocking(folder.path()).unwrap_err().kind(), ImageErrorKind::NotAFile));
    assert!(matches!(ImageFormat::detect_blocking(bytes(b"words")).unwrap_err().kind(), ImageErrorKind::UnknownFormat));
}

#[test]
fn a_blocking_decode_equals_a_load_and_waits_for_its_provider() {
    let elsewhere = provided("elsewhere", |order| {
        drop(std::thread::spawn(|| order.complete(Ok(ImageData::from_bytes(png(90, 60))))))
    });
    assert_eq!(fill(elsewhere, 20, 30).decode_blocking().unwrap(), *load(fill(bytes(&png(90, 60)), 20, 30)).unwrap());
    assert_eq!(
        fit(provided("mute", drop), 8).decode_blocking().unwrap_err().to_string(),
        "mute: was abandoned by its provider"
    );
}

//! Regions of a picture, alone and together.

use std::cell::RefCell;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use image::{ImageFormat as Format, RgbImage};
use jpeg_encoder::SamplingFactor;

use super::support::*;
use crate::*;

fn region(source: &ImageSource, size: PixelSize, (x, y, width, height): (u32, u32, u32, u32)) -> ImageRequest {
    ImageRequest::for_region(source, size, PixelRect::new(x, y, width, height))
}

/// The greatest difference, in levels, between `part` and the pixels at its place in `whole`.
fn worst_difference(part: &Bitmap, place: PixelRect, whole: &Bitmap) -> u8 {
    assert_eq!(part.size(), place.size());
    let row = |y: u32| part.row(y as usize).iter().zip(&whole.row((place.y + y) as usize)[place.x as usize..]);
    let levels = |(a, b): (&u32, &u32)| a.to_be_bytes().into_iter().zip(b.to_be_bytes()).map(|(a, b)| a.abs_diff(b));
    (0..place.height).flat_map(row).flat_map(levels).max().unwrap()
}

fn oriented(picture: &RgbImage, orientation: u8) -> Vec<u8> {
    let exif = [&b"Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"[..], &[orientation], &[0; 6]].concat();
    jpeg(picture, |encoder| encoder.add_app_segment(1, exif).unwrap())
}

/// What a source has been asked for.
#[derive(Default)]
struct Reads {
    files: AtomicUsize,
    bytes: AtomicUsize,
}

struct Counted(Cursor<Arc<[u8]>>, Arc<Reads>);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| _ = self.1.bytes.fetch_add(count, Relaxed))
    }
}

impl Seek for Counted {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

fn counted(file: &[u8]) -> (ImageSource, Arc<Reads>) {
    let (file, reads) = (Arc::<[u8]>::from(file), Arc::new(Reads::default()));
    let shared = reads.clone();
    let source = provided("counted", move |delivery| {
        shared.files.fetch_add(1, Relaxed);
        delivery.complete(Ok(ImageData::from_reader(Counted(Cursor::new(file.clone()), shared.clone()))));
    });
    (source, reads)
}

type Results = Rc<RefCell<Vec<(usize, Result<ImagePart, ImageError>)>>>;

fn start(loader: &ImageLoader, requests: &[ImageRequest]) -> (Vec<ImageTask>, Results) {
    let results = Results::default();
    let shared = results.clone();
    let note = move |index, result| shared.borrow_mut().push((index, result));
    (loader.load_parts(requests.to_vec(), ImagePriority::Visible, note), results)
}

#[test]
fn a_region_of_any_format_at_any_scale_is_that_part_of_the_whole() {
    let (picture, mut random) = (photo(300, 200, 60), fastrand::Rng::with_seed(1));
    let mut files = Vec::from(
        [Format::Png, Format::Bmp, Format::Tiff, Format::WebP, Format::Gif]
            .map(|format| (format!("{format:?}"), bytes(&encode(picture.clone(), format)))),
    );
    files.push(("lossy WebP".into(), bytes(&lossy_webp(&picture, &[]))));
    files.push(("progressive".into(), bytes(&jpeg(&picture, |encoder| encoder.set_progressive(true)))));
    files.extend((1..=8).map(|way| (format!("orientation {way}"), bytes(&oriented(&picture, way)))));
    let pixels = load(fit(&files[0].1, 300)).unwrap();
    files.push(("pixels".into(), provided("pixels", move |delivery| delivery.complete(Ok((*pixels).clone().into())))));

    for (name, source) in files {
        let own = load(fit(&source, 1000)).unwrap().size();
        for percent in [10, 37, 50, 80, 100, 200] {
            let size = PixelSize::new(own.width * percent / 100, own.height * percent / 100);
            let whole = load(fill(&source, size.width, size.height)).unwrap();
            for _ in 0..4 {
                let (x, y) = (random.u32(..size.width), random.u32(..size.height));
                let request = region(&source, size, (x, y, random.u32(1..150), random.u32(1..150)));
                let worst = worst_difference(&load(request.clone()).unwrap(), request.region().unwrap(), &whole);
                // From more than half its size, a whole JPEG is the work of another decoder.
                let is_jpeg = name.starts_with(['o', 'p']) && name != "pixels";
                assert!(worst <= if is_jpeg { 8 } else { 2 }, "{name} at {percent}%: {worst} levels in {request:?}");
            }
        }
    }
}

#[test]
fn a_region_is_clipped_and_an_empty_one_is_refused() {
    let (source, size) = (bytes(&encode(photo(40, 30, 0), Format::Png)), PixelSize::new(40, 30));
    assert_eq!(load(region(&source, size, (30, 10, u32::MAX, 5))).unwrap().size(), PixelSize::new(10, 5));
    for empty in [(40, 0, 5, 5), (0, 0, 0, 5), (u32::MAX, u32::MAX, u32::MAX, u32::MAX)] {
        assert!(matches!(load(region(&source, size, empty)).unwrap_err().kind(), ImageErrorKind::ZeroSize));
    }
    let (vast, far) = (PixelSize::new(u32::MAX, u32::MAX), u32::MAX - 4);
    for source in [source, bytes(&jpeg(&photo(40, 30, 0), |_| {}))] {
        assert_eq!(load(region(&source, vast, (far, far, 9, 9))).unwrap().size(), PixelSize::new(4, 4));
        assert!(matches!(
            load(region(&source, vast, (0, 0, far, far))).unwrap_err().kind(),
            ImageErrorKind::TooLarge(_)
        ));
    }
}

#[test]
fn a_jpeg_is_read_from_just_above_a_region_once_it_has_been_passed_over() {
    use SamplingFactor::{F_1_1, F_1_2, F_2_2};
    let (picture, size) = (photo(600, 6000, 80), PixelSize::new(600, 6000));
    for (interval, sampling) in [(0, F_2_2), (1, F_1_1), (7, F_1_2), (38, F_2_2), (2000, F_1_1)] {
        let file = jpeg(&picture, |encoder| {
            encoder.set_restart_interval(interval);
            encoder.set_sampling_factor(sampling);
        });
        let ((source, reads), loader) = (counted(&file), loader(1));
        load_with(&loader, fit(&source, 300)).unwrap();
        for (times, top) in [(1, 5900), (1, 1234), (1, 3000), (3, 1500), (1, 4444), (20, 295)] {
            let (size, part) = (PixelSize::new(size.width / times, size.height / times), (20, top, 300, 100 / times));
            reads.bytes.store(0, Relaxed);
            let resumed = load_with(&loader, region(&source, size, part)).unwrap();
            let read = reads.bytes.load(Relaxed);
            assert!(
                read < 100_000 + file.len() / 5,
                "{read} of {} bytes for row {top}, interval {interval}",
                file.len()
            );
            assert!(resumed == load(region(&bytes(&file), size, part)).unwrap(), "row {top}, interval {interval}");
        }
        loader.invalidate(&source);
        reads.bytes.store(0, Relaxed);
        load_with(&loader, region(&source, size, (0, 5900, 100, 100))).unwrap();
        assert!(reads.bytes.load(Relaxed) >= file.len());
    }
}

#[test]
fn regions_that_are_wanted_together_take_one_pass_and_an_install_each() {
    let ((source, reads), loader) = (counted(&encode(photo(300, 200, 60), Format::Png)), loader(2));
    let size = PixelSize::new(300, 200);
    let requests = Vec::from_iter((0..6).map(|nth| region(&source, size, (nth % 3 * 128, nth / 3 * 128, 128, 128))));
    let (mut tasks, results) = start(&loader, &requests);
    drop(tasks.remove(0));
    run_until(|| loader.is_idle());
    assert_eq!((reads.files.load(Relaxed), loader.statistics().installs), (1, 5));
    assert!(loader.nearest_cached(&fit(&source, 100)).is_none(), "a region stands in for no whole picture");

    let whole = load(fit(&source, 300)).unwrap();
    assert_eq!(Vec::from_iter(results.borrow().iter().map(|(index, _)| *index)), [1, 2, 3, 4, 5]);
    for (index, part) in results.take() {
        let (part, request) = (part.unwrap(), &requests[index]);
        assert_eq!((Some(part.region), part.source_size, part.scaled_size), (request.region(), size, size));
        assert_eq!(worst_difference(&part.bitmap, part.region, &whole), 0);
        assert!(Arc::ptr_eq(&loader.cached(request).unwrap(), &part.bitmap));
    }
}

#[test]
fn a_pass_ends_with_its_last_region_starts_again_as_one_and_fails_for_all() {
    let ((source, deliveries), loader) = (by_hand("pass"), loader(1));
    let requests = [0, 10].map(|x| region(&source, PixelSize::new(20, 20), (x, 0, 10, 10)));
    let (mut tasks, _) = start(&loader, &requests);
    let delivery = deliveries.recv_timeout(PATIENCE).unwrap();
    tasks.pop();
    assert!(!delivery.is_cancelled());
    tasks.pop();
    assert!(delivery.is_cancelled() && loader.is_idle());

    let (_tasks, results) = start(&loader, &requests);
    let outdated = deliveries.recv_timeout(PATIENCE).unwrap();
    loader.invalidate(&source);
    assert!(outdated.is_cancelled());
    deliveries.recv_timeout(PATIENCE).unwrap().complete(Err(ImageErrorKind::Empty));
    run_until(|| loader.is_idle());
    assert_eq!(results.borrow().iter().filter(|(_, result)| result.is_err()).count(), 2);
}

#[test]
fn regions_that_nobody_uses_do_not_fill_the_cache() {
    let (source, loader) = (bytes(&encode(photo(8, 8, 0), Format::Png)), loader(1));
    loader.set_budget(1 << 30);
    for nth in 0..20 {
        load_with(&loader, region(&source, PixelSize::new(20 * 512, 512), (nth * 512, 0, 512, 512))).unwrap();
    }
    assert_eq!(loader.statistics().cached_bytes >> 20, 12);
}

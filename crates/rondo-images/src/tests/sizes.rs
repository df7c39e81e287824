//! What the sizes of one source share: its bytes, and each other's pixels.

use std::sync::{Arc, mpsc};

use image::ImageFormat;
use parking_lot::Mutex;

use super::support::*;
use crate::*;

/// A slow provider that hands its deliveries to the test.
struct Download(Mutex<mpsc::Sender<ImageDelivery>>);

impl ImageProvider for Download {
    fn key(&self) -> ImageKey {
        ImageKey::new("download", 0)
    }

    fn pace(&self) -> ImagePace {
        ImagePace::Slow
    }

    fn provide(&self, delivery: ImageDelivery) {
        self.0.lock().send(delivery).unwrap();
    }
}

fn download() -> (ImageSource, mpsc::Receiver<ImageDelivery>) {
    let (sender, deliveries) = mpsc::channel();
    (ImageSource::from_provider(Download(Mutex::new(sender))), deliveries)
}

fn file() -> Vec<u8> {
    encode(photo(60, 40, 0), ImageFormat::Bmp)
}

fn width(load: Watched) -> u32 {
    load.wait().unwrap().size().width
}

/// Starts loads at these sides, and lets the workers get as far as they can.
fn start<const N: usize>(loader: &ImageLoader, source: &ImageSource, sides: [u32; N]) -> [Watched; N] {
    let loads = sides.map(|side| Watched::start(loader, fit(source, side), ImagePriority::Visible));
    pass(PATIENCE);
    loads
}

#[test]
fn sizes_share_one_download_that_outlives_the_one_that_began_it() {
    let (loader, (source, deliveries)) = (loader(1), download());
    let [first, second, third] = start(&loader, &source, [10, 20, 30]);
    let delivery = deliveries.try_recv().unwrap();
    drop(first);
    delivery.complete(Ok(ImageData::from_original(file())));
    assert_eq!([second, third].map(width), [20, 30]);
    assert!(deliveries.try_recv().is_err());
}

#[test]
fn a_request_takes_a_download_over_from_one_that_is_dropped_straight_after() {
    let (loader, (source, deliveries)) = (loader(1), download());
    let [mut load] = start(&loader, &source, [10]);
    let delivery = deliveries.try_recv().unwrap();
    for side in 11..=40 {
        load = Watched::start(&loader, fit(&source, side), ImagePriority::Visible);
    }
    assert!(!delivery.is_cancelled());
    delivery.complete(Ok(ImageData::from_original(file())));
    assert_eq!(width(load), 40);
    assert!(deliveries.try_recv().is_err());
}

#[test]
fn a_shared_download_ends_with_its_last_size_and_its_error_reaches_all_but_no_later_one() {
    let (loader, (source, deliveries)) = (loader(1), download());
    drop(start(&loader, &source, [10, 20]));
    assert!(deliveries.try_recv().unwrap().is_cancelled());

    let loads = start(&loader, &source, [10, 20]);
    deliveries.try_recv().unwrap().complete(Err(ImageErrorKind::HttpStatus(401)));
    let [later] = start(&loader, &source, [30]);
    assert!(loads.into_iter().all(|load| matches!(load.wait().unwrap_err().kind(), ImageErrorKind::HttpStatus(401))));
    deliveries.try_recv().unwrap().complete(Ok(ImageData::from_original(file())));
    assert_eq!(width(later), 30);
}

#[test]
fn a_provider_that_looks_at_the_size_or_answers_with_pixels_is_asked_for_each() {
    for looks in [true, false] {
        let (loader, (source, deliveries)) = (loader(1), download());
        let loads = start(&loader, &source, [10, 20]);
        for color in [RED, BLUE] {
            let delivery = deliveries.recv_timeout(PATIENCE).unwrap();
            let side = if looks { delivery.size().width } else { 20 };
            delivery.complete(Ok(solid(side, color).into()));
        }
        assert_eq!(loads.map(|load| load.wait().unwrap()), [solid(10, RED), solid(20, BLUE)].map(Arc::new));
    }
}

#[test]
fn a_picture_for_display_has_the_shape_asked_for_but_no_more_pixels_than_its_source() {
    let (loader, source) = (loader(1), bytes(&file()));
    let load = |width, height| load_with(&loader, fill(&source, width, height).for_display()).unwrap();
    let sizes = [(600, 400), (400, 400), (6000, 1000), (30, 30), (100_000, 1)].map(|(w, h)| load(w, h).size());
    assert_eq!(sizes, [(60, 40), (40, 40), (60, 10), (30, 30), (60, 1)].map(|(w, h)| PixelSize::new(w, h)));
    assert!(Arc::ptr_eq(&load(600, 400), &loader.cached(&fill(&source, 90_000, 60_000).for_display()).unwrap()));
    assert_eq!(load_with(&loader, fill(&source, 600, 400)).unwrap().size(), PixelSize::new(600, 400));
}

#[test]
fn a_picture_for_display_is_reduced_from_a_larger_one_that_shows_all_of_it() {
    let (loader, (asked, questions)) = (loader(1), mpsc::channel());
    let source = provided("photo", move |delivery| {
        asked.send(()).unwrap();
        delivery.complete(Ok(ImageData::from_bytes(encode(photo(600, 400, 0), ImageFormat::Bmp))));
    });
    let asks_for = |request: ImageRequest| {
        let exact = load(ImageRequest::new(
            bytes(&encode(photo(600, 400, 0), ImageFormat::Bmp)),
            request.size(),
            request.mode(),
        ));
        let (bitmap, exact) = (load_with(&loader, request).unwrap().to_rgba8(), exact.unwrap().to_rgba8());
        assert!(bitmap.len() == exact.len() && bitmap.iter().zip(exact).all(|(a, b)| a.abs_diff(b) <= 3));
        questions.try_recv().is_ok()
    };
    let shown = |width, height| fill(&source, width, height).for_display();
    assert_eq!([shown(200, 200), shown(150, 150), shown(90, 180)].map(asks_for), [true, false, false]);
    assert_eq!([shown(150, 100), shown(210, 210), fill(&source, 150, 150)].map(asks_for), [true; 3]);
    let nearest = |width, height| loader.nearest_cached(&shown(width, height)).unwrap().size();
    assert_eq!([nearest(400, 400), nearest(300, 200)], [PixelSize::new(210, 210), PixelSize::new(150, 100)]);
}

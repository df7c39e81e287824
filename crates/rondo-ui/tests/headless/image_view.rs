//! One image view: how it draws, and when it loads.

use std::path::Path;
use std::sync::Arc;

use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::*;

use crate::pictures::*;
use crate::support::*;

const RED: u32 = 0xFFFF_0000;
const GREEN: u32 = 0xFF00_FF00;
const BLUE: u32 = 0xFF00_00FF;

/// A view of 100 x 100 in the window's corner, after the first frame.
fn show(harness: &Harness, prepare: impl FnOnce(&ImageView)) -> (ImageView, TestWindow) {
    let (page, image) = (View::new(), ImageView::new());
    page.place(&image, |_| Rect::new(0.0, 0.0, 100.0, 100.0));
    prepare(&image);
    (image, harness.show(&page, SIZE))
}

/// Red, green and blue side by side, each a square of `side` pixels.
fn flag(side: u32) -> ImageSource {
    let stripe = |x: u32, _| image::Rgb([0, 1, 2].map(|channel| if x / side == channel { 255u8 } else { 0 }));
    let mut file = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_fn(3 * side, side, stripe).write_to(&mut file, image::ImageFormat::Png).unwrap();
    ImageSource::from_bytes(file.into_inner())
}

fn write(path: &Path, color: u32) {
    let [_, red, green, blue] = color.to_be_bytes();
    // The length differs too, since two writes may fall within one tick of the file system's clock.
    image::RgbImage::from_pixel(8, 8 + color.trailing_zeros(), image::Rgb([red, green, blue])).save(path).unwrap();
}

fn middle(window: &TestWindow) -> u32 {
    window.screenshot().pixel(50, 50)
}

#[test]
fn fill_crops_and_fit_leaves_margins_whatever_the_pictures_size() {
    let background = pixel(Color::BACKGROUND);
    for side in [10, 200] {
        let harness = Harness::new();
        let (image, window) = show(&harness, |image| image.load(flag(side)));
        let at = |points: [(u32, u32); 5]| points.map(|(x, y)| window.screenshot().pixel(x, y));
        harness.settle();
        assert_eq!(
            at([(30, 0), (50, 50), (70, 99), (100, 50), (50, 100)]),
            [GREEN, GREEN, GREEN, background, background]
        );
        image.set_content_mode(ContentMode::Fit);
        harness.settle();
        assert_eq!(at([(0, 50), (50, 35), (99, 64), (50, 31), (50, 68)]), [RED, GREEN, BLUE, background, background]);
        assert_equals_full_repaint(&window, side);
    }
}

#[test]
fn rounded_corners_cut_the_placeholder_and_the_picture_smoothly() {
    let (harness, pictures, background) = (Harness::new(), Pictures::by_hand(), pixel(Color::BACKGROUND));
    let (_image, window) = show(&harness, |image| {
        image.set_corner_radius(20.0);
        image.load(pictures.source(7));
    });
    for inside in [pixel(Color::PLACEHOLDER), item_color(7)] {
        harness.advance(ms(50));
        let screen = window.screenshot();
        assert_eq!([(2, 2), (97, 2), (2, 97), (97, 97)].map(|(x, y)| screen.pixel(x, y)), [background; 4]);
        assert_eq!([(8, 8), (50, 0), (99, 50)].map(|(x, y)| screen.pixel(x, y)), [inside; 3]);
        assert!((0..20).any(|x| ![background, inside].contains(&screen.pixel(x, 1))), "the edge is jagged");
        pictures.take_deliveries().into_iter().for_each(deliver);
    }
}

#[test]
fn the_placeholder_shows_with_no_picture_and_while_one_loads() {
    let (harness, pictures, loads) = (Harness::new(), Pictures::by_hand(), Log::new());
    let (image, window) = show(&harness, |image| image.set_placeholder(Color::hex(0x00FF00)));
    let record = loads.writer();
    image.on_load(move |_| record(()));
    assert!(matches!((image.state(), middle(&window)), (ImageState::Empty, GREEN)));
    image.load(pictures.source(7));
    harness.advance(ms(50));
    assert!(matches!((image.state(), middle(&window), loads.take().len()), (ImageState::Loading, GREEN, 0)));
    pictures.take_deliveries().into_iter().for_each(deliver);
    harness.settle();
    assert_eq!((middle(&window), loads.take().len()), (item_color(7), 1));
    image.clear();
    harness.next_frame();
    assert_eq!(middle(&window), GREEN);
}

#[test]
fn a_preview_stands_in_until_the_picture_is_ready_and_is_then_let_go() {
    let (harness, pictures) = (Harness::new(), Pictures::by_hand());
    let preview = Arc::new(solid(PixelSize::new(4, 4), RED));
    let (image, window) = show(&harness, |image| image.load(pictures.source(7)));
    image.set_preview(preview.clone());
    harness.advance(ms(50));
    assert_eq!([(0, 0), (99, 99)].map(|(x, y)| window.screenshot().pixel(x, y)), [RED; 2]);
    pictures.take_deliveries().into_iter().for_each(deliver);
    harness.settle();
    assert_eq!((middle(&window), Arc::strong_count(&preview)), (item_color(7), 1));

    image.load(pictures.source(8));
    image.set_preview(preview);
    image.load(pictures.source(9));
    harness.next_frame();
    assert_eq!(middle(&window), pixel(Color::PLACEHOLDER), "a preview belongs to one source");
}

#[test]
fn with_a_size_limit_the_picture_decides_the_size() {
    let harness = Harness::new();
    let (image, window) = show(&harness, |image| image.set_size_limit(Size::new(150.0, 80.0)));
    for (side, scale, fitted) in [(200, 1.0, (150.0, 50.0)), (10, 1.0, (30.0, 10.0)), (200, 2.0, (150.0, 50.0))] {
        window.resize(SIZE, scale);
        image.load(flag(side));
        assert_eq!(image.size_that_fits(None), Size::new(150.0, 40.0));
        harness.settle();
        assert_eq!(image.size_that_fits(None), Size::new(fitted.0, fitted.1));
        assert_eq!(image.size_that_fits(Some(15.0)), Size::new(15.0, 5.0));
        assert!(
            matches!(image.state(), ImageState::Ready(bitmap) if f64::from(bitmap.size().width) == fitted.0 * scale)
        );
    }
}

#[test]
fn a_picture_fades_in_only_if_asked_and_never_from_the_cache() {
    let (harness, pictures) = (Harness::new(), Pictures::default());
    let (image, window) = show(&harness, |image| image.set_placeholder(Color::WHITE));
    let levels_while_loading = |item| {
        image.load(pictures.source(item));
        let level = |_| {
            harness.advance(ms(17));
            middle(&window) >> 16 & 0xFF
        };
        let mut levels: Vec<_> = (0..20).map(level).skip_while(|&level| level == 255).collect();
        levels.dedup();
        levels
    };
    assert_eq!(levels_while_loading(1), [0]);
    image.set_fade_in(ms(200));
    let levels = levels_while_loading(2);
    assert!(levels.len() > 6 && levels.is_sorted_by(|a, b| a > b) && levels.ends_with(&[0]), "{levels:?}");
    assert_eq!(levels_while_loading(1), [0]);
    let frames = window.frames();
    harness.advance(ms(200));
    assert_eq!(window.frames(), frames);
}

#[test]
fn the_old_size_shows_until_the_new_one_is_ready() {
    let (harness, pictures) = (Harness::new(), Pictures::by_hand());
    let (_image, window) = show(&harness, |image| image.load(pictures.source(7)));
    harness.advance(ms(50));
    pictures.take_deliveries().into_iter().for_each(deliver);
    harness.settle();
    window.resize(SIZE, 2.0);
    harness.advance(ms(50));
    assert_eq!((window.screenshot().pixel(199, 199), pictures.take_deliveries().len()), (item_color(7), 1));
}

#[test]
fn progress_shows_as_a_bar_on_the_placeholder() {
    let (harness, pictures) = (Harness::new(), Pictures::by_hand());
    let (image, window) = show(&harness, |image| image.load(pictures.source(7)));
    harness.advance(ms(50));
    let [order] = pictures.take_deliveries().try_into().unwrap();
    for received in [100, 300, 600] {
        order.1.report_progress(ImageProgress { received, total: Some(1000) });
    }
    harness.advance(ms(50));
    assert_eq!(image.progress().and_then(ImageProgress::fraction), Some(0.6));
    assert_eq!([59, 60].map(|x| window.screenshot().pixel(x, 99)), [Color::ACCENT, Color::PLACEHOLDER].map(pixel));
    deliver(order);
    harness.settle();
    assert_eq!((image.progress(), window.screenshot().pixel(10, 99)), (None, item_color(7)));
}

#[test]
fn loading_a_file_again_shows_its_changes_with_no_placeholder_between() {
    let (harness, folder) = (Harness::new(), tempfile::tempdir().unwrap());
    let path = folder.path().join("a.bmp");
    let (image, window) = show(&harness, |image| image.load(&path));
    harness.settle();
    assert!(matches!(image.state(), ImageState::Failed(_)));
    write(&path, RED);
    image.load(&path);
    harness.settle();
    let frames = window.frames();
    image.load(&path);
    harness.settle();
    assert_eq!((middle(&window), window.frames()), (RED, frames), "an unchanged file costs no frame");

    write(&path, BLUE);
    image.load(&path);
    let is_new = || {
        assert!([RED, BLUE].contains(&middle(&window)));
        middle(&window) == BLUE
    };
    assert!(harness.run_until(is_new, ms(50)));

    let results = Log::new();
    image.on_load(results.writer());
    std::fs::remove_file(&path).unwrap();
    image.load(&path);
    harness.settle();
    assert!(matches!(&results.take()[..], [Err(error)] if matches!(error.kind(), ImageErrorKind::Io(_))));
    window.resize(SIZE, 2.0);
    harness.settle();
    assert!(matches!((image.state(), middle(&window)), (ImageState::Ready(_), BLUE)) && results.take().is_empty());
}

#[test]
fn an_outdated_cache_hit_is_soon_replaced() {
    let (harness, folder) = (Harness::new(), tempfile::tempdir().unwrap());
    let path = folder.path().join("a.bmp");
    write(&path, RED);
    let (image, window) = show(&harness, |image| image.load(&path));
    harness.settle();
    image.clear();
    write(&path, BLUE);
    image.load(&path);
    harness.advance(ms(50));
    assert_eq!(middle(&window), RED);
    harness.advance(ms(550));
    assert_eq!(middle(&window), BLUE);
}

#[test]
fn an_invalidated_source_is_loaded_anew_at_once_or_when_its_view_comes_back() {
    let (harness, pictures) = (Harness::new(), Pictures::by_hand());
    let (image, window) = show(&harness, |image| image.load(pictures.source(7)));
    let answer_with = |item| {
        harness.advance(ms(50));
        let [(_, delivery)] = pictures.take_deliveries().try_into().unwrap();
        deliver((item, delivery));
        harness.settle();
        assert_eq!(middle(&window), item_color(item));
    };
    answer_with(1);
    ImageLoader::current().invalidate(&pictures.source(7));
    answer_with(2);
    ImageLoader::current().invalidate(&pictures.source(7));
    image.load(pictures.source(7));
    answer_with(3);

    image.set_hidden(true);
    ImageLoader::current().invalidate(&pictures.source(7));
    harness.advance(ms(50));
    assert!(pictures.take_deliveries().is_empty());
    image.set_hidden(false);
    answer_with(4);
}

#[test]
fn a_view_that_is_hidden_or_dropped_cancels_its_load() {
    let (harness, pictures) = (Harness::new(), Pictures::by_hand());
    let (image, window) = show(&harness, |image| image.load(pictures.source(7)));
    let pending = || {
        harness.advance(ms(50));
        let [(_, delivery)] = pictures.take_deliveries().try_into().unwrap();
        assert!(!delivery.is_cancelled());
        delivery
    };
    let first = pending();
    image.set_hidden(true);
    assert!(first.is_cancelled());
    image.set_hidden(false);
    let second = pending();
    drop(image);
    window.set_content(View::new());
    assert!(second.is_cancelled());
}

#[test]
fn the_broken_mark_lies_on_the_chosen_placeholder() {
    let harness = Harness::new();
    let (_image, window) = show(&harness, |image| {
        image.set_placeholder(Color::hex(0x00FF00));
        image.load(ImageSource::from_bytes(*b"no picture"));
    });
    harness.settle();
    assert_eq!(
        [(5, 5), (50, 47)].map(|(x, y)| window.screenshot().pixel(x, y)),
        [GREEN, pixel(Color::SECONDARY_LABEL)]
    );
}

#[test]
fn a_view_holds_no_more_pixels_than_its_source_at_any_zoom() {
    let (harness, page, image) = (Harness::new(), View::new(), ImageView::new());
    page.add_subview(&image);
    image.load(flag(40));
    let window = harness.show(&page, SIZE);
    for zoom in [4.0, 8.0, 1000.0] {
        image.set_frame(Rect::new(50.0 - 60.0 * zoom, 50.0 - 20.0 * zoom, 120.0 * zoom, 40.0 * zoom));
        harness.settle();
        assert!(matches!(image.state(), ImageState::Ready(bitmap) if bitmap.size() == PixelSize::new(120, 40)));
        assert_eq!((middle(&window), ImageLoader::current().statistics().installs), (GREEN, 1));
    }
}

#[test]
fn a_view_can_be_given_a_loader_which_then_follows_the_windows() {
    let (harness, loader) = (Harness::new(), ImageLoader::new());
    let (image, window) = show(&harness, |image| {
        image.load(flag(10));
        image.set_loader(&loader);
    });
    harness.settle();
    let installs = [&loader, &ImageLoader::current()].map(|loader| loader.statistics().installs);
    assert!(matches!((image.state(), installs), (ImageState::Ready(_), [1, 0])));
    let budget_at = |size: Size| {
        window.resize(size, 2.0);
        harness.settle();
        [&loader, &ImageLoader::current()].map(|loader| loader.statistics().budget_bytes)
    };
    assert_eq!(budget_at(Size::new(1000.0, 600.0)), [5 * 4 * 2000 * 1200; 2]);
    assert_eq!(budget_at(SIZE), [ImageLoader::DEFAULT_BUDGET; 2]);
}

//! The picture view: its zooms, its input, and the tiles that sharpen it.

use std::io::Cursor;
use std::sync::{Arc, Mutex};

use image::{ImageFormat as Format, Rgba, RgbaImage};
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::*;

use crate::support::*;

const LARGE: PixelSize = PixelSize::new(1600, 900);

/// No two pixels near each other are alike.
fn color_at(x: u32, y: u32) -> u32 {
    0xFF00_0000 | (x * 7 % 256) << 16 | (y * 11 % 256) << 8 | (x / 256 * 32 + y / 256)
}

fn bitmap(size: PixelSize, color: impl Fn(u32, u32) -> u32) -> Bitmap {
    Bitmap::new(size, (0..size.area() as u32).map(|nth| color(nth % size.width, nth / size.width)).collect())
}

/// A source that keeps its orders back while it is held.
#[derive(Clone)]
struct Gate(Arc<Mutex<Orders>>);

struct Orders {
    picture: Bitmap,
    held: Option<Vec<ImageDelivery>>,
    count: usize,
}

impl ImageProvider for Gate {
    fn key(&self) -> ImageKey {
        ImageKey::new("gate", Arc::as_ptr(&self.0).addr() as u64)
    }

    fn provide(&self, delivery: ImageDelivery) {
        let orders = &mut *self.0.lock().unwrap();
        orders.count += 1;
        match &mut orders.held {
            Some(held) => held.push(delivery),
            None => delivery.complete(Ok(orders.picture.clone().into())),
        }
    }
}

impl Gate {
    fn new(picture: Bitmap) -> Self {
        Self(Arc::new(Mutex::new(Orders { picture, held: None, count: 0 })))
    }

    fn source(&self) -> ImageSource {
        ImageSource::from_provider(self.clone())
    }

    fn hold(&self) -> Vec<ImageDelivery> {
        self.0.lock().unwrap().held.replace(Vec::new()).unwrap_or_default()
    }

    fn open(&self) {
        let held = self.0.lock().unwrap().held.take();
        held.into_iter().flatten().for_each(|delivery| self.provide(delivery));
    }

    fn take_count(&self) -> usize {
        std::mem::take(&mut self.0.lock().unwrap().count)
    }
}

fn show(harness: &Harness, source: ImageSource) -> (PictureView, TestWindow) {
    let picture = PictureView::new();
    picture.load(source);
    let window = harness.show(&picture, SIZE);
    window.move_pointer(MIDDLE);
    harness.settle();
    (picture, window)
}

fn show_large(harness: &Harness) -> (PictureView, TestWindow, Gate) {
    let gate = Gate::new(bitmap(LARGE, color_at));
    let (picture, window) = show(harness, gate.source());
    (picture, window, gate)
}

/// Each pixel of the window, short of the scrollbars.
fn pixels(window: &TestWindow) -> impl Iterator<Item = (u32, u32, u32)> + use<> {
    let screen = window.screenshot();
    let (width, height) = (screen.size().width - 40, screen.size().height - 40);
    (0..width * height).map(move |nth| (nth % width, nth / width, screen.pixel(nth % width, nth / width)))
}

#[track_caller]
fn assert_shows(window: &TestWindow, expected: impl Fn(u32, u32) -> u32) {
    assert_eq!(pixels(window).find(|&(x, y, found)| found != expected(x, y)), None);
    assert_equals_full_repaint(window, "a picture");
}

#[track_caller]
fn assert_zoom(picture: &PictureView, zoom: PictureZoom, scale: f64) {
    assert!((picture.zoom() - scale).abs() < 1e-6, "{} is not {scale}", picture.zoom());
    match (picture.picture_zoom(), zoom) {
        (PictureZoom::Scale(found), PictureZoom::Scale(wanted)) => assert!((found - wanted).abs() < 1e-6),
        (found, wanted) => assert_eq!(found, wanted),
    }
}

#[test]
fn a_picture_fits_or_fills_through_resizes_and_turns() {
    let (harness, log) = (Harness::new(), Log::new());
    let (picture, window, gate) = show_large(&harness);
    assert_eq!((picture.picture_size(), picture.is_sharp()), (Some(LARGE), true));
    assert_zoom(&picture, PictureZoom::Fit, 0.25);
    let rows = |window: &TestWindow| {
        let screen = window.screenshot();
        Vec::from_iter((0..screen.size().height).filter(|&y| screen.pixel(5, y) != pixel(Color::BACKGROUND)))
    };
    assert_eq!(rows(&window), Vec::from_iter(38..263));

    gate.take_count();
    for step in 1..=20 {
        window.resize(Size::new(400.0 + 4.0 * f64::from(step), 300.0), 1.0);
        harness.advance(ms(20));
        assert_zoom(&picture, PictureZoom::Fit, 0.25 + 0.0025 * f64::from(step));
    }
    assert_eq!((gate.take_count(), picture.is_sharp()), (0, false));
    harness.settle();
    assert_eq!((gate.take_count(), picture.is_sharp(), rows(&window).len()), (1, true, 270));

    picture.turn(-1);
    harness.settle();
    assert_eq!(picture.quarter_turns(), 3);
    assert_zoom(&picture, PictureZoom::Fit, 300.0 / 1600.0);
    picture.set_picture_zoom(PictureZoom::Fill, Animation::Animated);
    harness.settle();
    window.resize(SIZE, 2.0);
    harness.settle();
    assert_zoom(&picture, PictureZoom::Fill, 800.0 / 900.0);
    assert_eq!(rows(&window).len(), 600);

    // The next picture starts afresh, and a small one is enlarged.
    let write = log.writer();
    picture.on_load(move |size| write(size.unwrap()));
    picture.load(Gate::new(bitmap(PixelSize::new(40, 30), color_at)).source());
    harness.settle();
    assert_zoom(&picture, PictureZoom::Fit, 20.0);
    assert_eq!((log.take(), picture.quarter_turns()), (vec![PixelSize::new(40, 30)], 0));
    picture.set_picture_zoom(PictureZoom::ActualSize, Animation::Immediate);
    harness.settle();
    assert_eq!(window.screenshot().pixel(380, 285), color_at(0, 0));
}

#[test]
fn at_its_actual_size_every_pixel_is_the_pictures_at_any_scale_factor_and_turn() {
    let harness = Harness::new();
    let (picture, window, _) = show_large(&harness);
    picture.set_picture_zoom(PictureZoom::ActualSize, Animation::Immediate);
    for factor in [1.0, 1.5, 2.0] {
        window.resize(SIZE, factor);
        let (half_width, half_height) = ((200.0 * factor) as u32, (150.0 * factor) as u32);
        for turns in 0..4 {
            picture.set_quarter_turns(turns);
            harness.settle();
            assert_zoom(&picture, PictureZoom::ActualSize, 1.0);
            assert_shows(&window, |x, y| match turns {
                0 => color_at(800 + x - half_width, 450 + y - half_height),
                1 => color_at(800 + y - half_height, 449 + half_width - x),
                2 => color_at(799 + half_width - x, 449 + half_height - y),
                _ => color_at(799 + half_height - y, 450 + x - half_width),
            });
        }
    }
}

#[test]
fn tiles_join_without_a_seam_when_reduced_and_when_enlarged() {
    let harness = Harness::new();
    let (picture, window, gate) = show_large(&harness);
    picture.set_zoom(0.7, Animation::Immediate);
    picture.scroll_to(Point::new(400.0, 330.0), Animation::Immediate);
    harness.settle();
    let whole = ImageRequest::new(gate.source(), PixelSize::new(1120, 630), ContentMode::Fill);
    ImageLoader::current().prefetch(whole.clone()).detach();
    harness.settle();
    let whole = ImageLoader::current().cached(&whole).unwrap();
    let levels = |pixel: u32| pixel.to_be_bytes().map(f64::from);
    let worst = |expected: &dyn Fn(u32, u32) -> [f64; 4]| {
        let error = |(x, y, found)| levels(found).into_iter().zip(expected(x, y)).map(|(a, b)| (a - b).abs());
        pixels(&window).flat_map(error).fold(0.0, f64::max)
    };
    assert!(worst(&|x, y| levels(whole.pixel(400 + x, 330 + y))) <= 1.0);

    picture.set_zoom(3.3, Animation::Immediate);
    picture.scroll_to(Point::new(1500.0, 1550.0), Animation::Immediate);
    harness.settle();
    let interpolated = |x: u32, y: u32| {
        let [x, y] = [1500 + x, 1550 + y].map(|at| (f64::from(at) + 0.5) / 3.3 - 0.5);
        let around = |at: f64| [(at as u32, 1.0 - at.fract()), (at as u32 + 1, at.fract())];
        let row = |y, nth: usize| around(x).map(|(x, share)| share * levels(color_at(x, y))[nth]).iter().sum::<f64>();
        std::array::from_fn(|nth| around(y).map(|(y, share)| share * row(y, nth)).iter().sum())
    };
    assert!(worst(&interpolated) <= 3.0, "{}", worst(&interpolated));
}

#[test]
fn only_tiles_in_sight_load_in_one_pass_and_those_scrolled_away_are_cancelled() {
    let harness = Harness::new();
    let (picture, window, gate) = show_large(&harness);
    let installs = || ImageLoader::current().statistics().installs;
    let before = installs();
    gate.hold();
    picture.set_zoom(1.0, Animation::Immediate);
    picture.scroll_to(Point::ZERO, Animation::Immediate);
    harness.advance(ms(50));
    let [first] = <[_; 1]>::try_from(gate.hold()).unwrap();
    assert!(!picture.is_sharp() && pixels(&window).all(|(.., found)| found != pixel(Color::BACKGROUND)));

    picture.scroll_to(Point::new(900.0, 400.0), Animation::Immediate);
    harness.advance(ms(50));
    assert!(first.is_cancelled());
    assert_eq!(ImageLoader::current().statistics().jobs, 6);
    gate.take_count();
    gate.open();
    harness.settle();
    assert_eq!((gate.take_count(), installs() - before, picture.is_sharp()), (1, 6, true));
    assert_shows(&window, |x, y| color_at(900 + x, 400 + y));

    // Tiles that come back are in the cache, and a pan paints only what it uncovers.
    picture.scroll_to(Point::new(1100.0, 400.0), Animation::Immediate);
    harness.settle();
    picture.scroll_to(Point::new(1020.0, 400.0), Animation::Immediate);
    harness.advance(ms(20));
    assert_eq!((gate.take_count(), picture.is_sharp()), (0, true));
    let sent = (window.let_display_scroll(), harness.settle(), window.pixels_sent()).2;
    picture.scroll_to(Point::new(1010.0, 400.0), Animation::Immediate);
    harness.advance(ms(20));
    assert!(window.pixels_sent() - sent < 400 * 300 / 4, "{}", window.pixels_sent() - sent);
    assert_shows(&window, |x, y| color_at(1010 + x, 400 + y));
}

#[test]
fn a_cached_thumbnail_shows_in_the_first_frame_where_it_belongs() {
    let (harness, gate) = (Harness::new(), Gate::new(bitmap(LARGE, |_, _| 0xFF12_3456)));
    ImageLoader::current()
        .prefetch(ImageRequest::new(gate.source(), PixelSize::new(90, 90), ContentMode::Fill))
        .detach();
    harness.settle();
    gate.hold();
    let picture = PictureView::new();
    picture.load(gate.source());
    let window = harness.show(&picture, SIZE);
    let width = || pixels(&window).filter(|&(_, y, found)| (y, found) == (150, 0xFF12_3456)).count();
    assert_eq!((width(), picture.picture_size(), picture.is_sharp()), (225, Some(LARGE), false));
    gate.open();
    harness.settle();
    assert_eq!((width(), picture.is_sharp()), (360, true));
}

#[test]
fn a_prefetched_picture_is_sharp_in_its_first_frame() {
    let harness = Harness::new();
    let ((picture, window, _), next) = (show_large(&harness), Gate::new(bitmap(LARGE, |_, _| 0xFF12_3456)));
    picture.prefetch(next.source());
    harness.settle();
    next.hold();
    picture.load(next.source());
    harness.next_frame();
    assert_eq!((picture.is_sharp(), window.screenshot().pixel(0, 150)), (true, 0xFF12_3456));
}

#[cfg(feature = "svg")]
#[test]
fn a_drawing_has_its_own_size_and_is_sharp_at_any_zoom() {
    let drawing = r#"<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30">
        <rect width="40" height="30" fill="red"/><rect width="20" height="15" fill="blue"/></svg>"#;
    let harness = Harness::new();
    let (picture, window) = show(&harness, ImageSource::from_bytes(drawing.as_bytes()));
    assert_eq!(picture.picture_size(), Some(PixelSize::new(40, 30)));
    for (zoom, scale) in [(PictureZoom::Fit, 10.0), (PictureZoom::Scale(50.0), 50.0)] {
        picture.set_picture_zoom(zoom, Animation::Immediate);
        harness.settle();
        assert_zoom(&picture, zoom, scale);
        assert_shows(&window, |x, y| if x < 200 && y < 150 { 0xFF00_00FF } else { 0xFFFF_0000 });
    }
}

#[test]
fn an_animation_plays_zoomed_and_turned() {
    let mut file = Vec::new();
    let mut encoder = gif::Encoder::new(&mut file, 8, 4, &[255, 0, 0, 0, 0, 255, 0, 255, 0]).unwrap();
    encoder.set_repeat(gif::Repeat::Infinite).unwrap();
    for index in [0, 1] {
        // The right half is green throughout.
        let row = [[index; 4], [2; 4]].concat();
        let frame = gif::Frame { delay: 50, ..gif::Frame::from_indexed_pixels(8, 4, row.repeat(4), None) };
        encoder.write_frame(&frame).unwrap();
    }
    drop(encoder);
    let harness = Harness::new();
    let (picture, window) = show(&harness, ImageSource::from_bytes(file));
    picture.turn(1);
    harness.settle();
    for top in [0xFF00_00FF, 0xFFFF_0000] {
        assert!(harness.run_until(|| window.screenshot().pixel(130, 5) == top, ms(1100)), "{top:08X} never shows");
        let screen = window.screenshot();
        assert_eq!([screen.pixel(270, 295), screen.pixel(120, 5)], [0xFF00_FF00, pixel(Color::BACKGROUND)]);
    }
}

#[test]
fn in_a_list_each_cell_shows_its_own_item_fitted() {
    let (harness, list) = (Harness::new(), ListView::new(PictureView::new));
    let color = |row: usize| 0xFF00_0000 | row as u32;
    let source = |row| Gate::new(bitmap(PixelSize::new(80, 30), |_, _| color(row))).source();
    let sources = Vec::from_iter((0..50).map(source));
    list.set_row_height(150.0);
    list.set_rows(sources.len(), move |picture, row| picture.load(&sources[row]));
    let window = harness.show(&list, SIZE);
    for row in [0, 30, 7, 40] {
        list.scroll_to_row(row, RowAlignment::Top, Animation::Immediate).unwrap();
        harness.settle();
        assert_shows(&window, |_, y| color(row + y as usize / 150));
        for row in list.visible_rows() {
            let picture = list.with_cell(row, PictureView::clone).unwrap();
            assert_zoom(&picture, PictureZoom::Fit, 5.0);
            assert_eq!(picture.quarter_turns(), 0);
            picture.turn(1);
            picture.set_zoom(7.0, Animation::Immediate);
        }
        harness.settle();
    }
}

#[test]
fn arrow_keys_go_on_to_the_views_around_a_picture_that_cannot_move() {
    let (harness, log) = (Harness::new(), Log::new());
    let (picture, write) = (PictureView::new(), log.writer());
    let outer = Scripted::default()
        .event(move |_, event| {
            if let Event::KeyDown(key) = event {
                write(key.key);
            }
            Response::Ignored
        })
        .view();
    outer.place(&picture, |bounds| bounds);
    picture.load(Gate::new(bitmap(PixelSize::new(1001, 703), color_at)).source());
    let window = harness.show(&outer, SIZE);
    picture.focus();
    for key in [Key::Right, Key::Character('1'), Key::Right] {
        harness.settle();
        window.key(key);
    }
    harness.settle();
    assert_eq!(log.take(), [Key::Right]);
}

#[test]
fn the_wheel_a_double_click_a_pinch_a_drag_and_the_keys_steer_it() {
    let harness = Harness::new();
    let (picture, window, _) = show_large(&harness);
    let at = Point::new(120.0, 140.0);
    let under_pointer = || picture.content().convert_point_from_window(at).unwrap();
    let before = under_pointer();
    window.move_pointer(at);
    window.wheel(-4.0);
    harness.settle();
    assert_zoom(&picture, PictureZoom::Scale(0.5), 0.5);
    assert!((under_pointer() - before).length() < 3.0 && window.cursor() == rondo_ui::Cursor::Grab);
    window.wheel(40.0);
    harness.settle();
    assert_zoom(&picture, PictureZoom::Fit, 0.25);

    window.double_tap(at);
    harness.settle();
    assert_zoom(&picture, PictureZoom::ActualSize, 1.0);
    assert!((under_pointer() - before).length() < 3.0);
    window.press(MIDDLE);
    window.move_pointer(MIDDLE - Point::new(30.0, 20.0));
    harness.advance(ms(300));
    window.release();
    harness.settle();
    assert!((under_pointer() - before - Point::new(30.0, 20.0)).length() < 3.0);
    harness.pinch(&window, MIDDLE, 100.0, 200.0);
    harness.settle();
    assert_zoom(&picture, PictureZoom::Scale(2.0), 2.0);
    window.double_tap(at);
    harness.settle();
    assert_zoom(&picture, PictureZoom::Fit, 0.25);

    use PictureZoom::{ActualSize, Fill, Fit, Scale};
    for (keys, zoom, scale) in [
        ("1", ActualSize, 1.0),
        ("++", Scale(2.0), 2.0),
        ("----", Scale(0.5), 0.5),
        ("f", Fill, 1.0 / 3.0),
        ("0r", Fit, 0.1875),
    ] {
        keys.chars().for_each(|key| window.key(Key::Character(key)));
        harness.settle();
        assert_zoom(&picture, zoom, scale);
        assert!(picture.is_sharp());
    }
    window.key_with(Key::Character('r'), Modifiers::SHIFT);
    harness.settle();
    assert_eq!(picture.quarter_turns(), 0);

    window.key_in_layout('r', ['к', 'К'], Modifiers::NONE);
    window.key_in_layout('1', ['&', '1'], Modifiers::NONE);
    harness.settle();
    assert_eq!(picture.quarter_turns(), 1);
    assert_zoom(&picture, ActualSize, 1.0);
}

#[test]
fn every_frame_of_random_use_equals_a_full_repaint() {
    let (harness, mut random) = (Harness::new(), fastrand::Rng::with_seed(3));
    let (picture, window, _) = show_large(&harness);
    for step in 0..60 {
        match random.u8(..6) {
            0 => window.wheel(f64::from(random.i8(-6..4))),
            1 => picture.turn(1),
            2 => window.resize(Size::new(random.u32(150..300).into(), 200.0), [1.0, 1.25][random.usize(..2)]),
            _ => window.key([Key::Left, Key::Right, Key::Up, Key::Down][random.usize(..4)]),
        }
        harness.advance(ms(random.u64(..150)));
        harness.next_frame();
        assert_equals_full_repaint(&window, step);
    }
    harness.settle();
    assert!(picture.is_sharp());
}

#[test]
fn a_zoom_holds_for_a_picture_on_its_way_and_transparency_shows_the_matte_once() {
    let (harness, mut file) = (Harness::new(), Cursor::new(Vec::new()));
    RgbaImage::from_pixel(900, 700, Rgba([255, 0, 0, 51])).write_to(&mut file, Format::Png).unwrap();
    let picture = PictureView::new();
    picture.set_matte(Color::BLACK);
    picture.load(ImageSource::from_bytes(file.into_inner()));
    picture.set_picture_zoom(PictureZoom::ActualSize, Animation::Animated);
    let window = harness.show(&picture, SIZE);
    harness.settle();
    assert_eq!(picture.scroll_offset(), Point::new(250.0, 200.0));
    assert_shows(&window, |_, _| 0xFF33_0000);
}

#[test]
fn a_changed_source_is_shown_anew_at_the_same_place() {
    let harness = Harness::new();
    let (picture, window, gate) = show_large(&harness);
    picture.set_zoom(1.0, Animation::Immediate);
    harness.settle();
    gate.0.lock().unwrap().picture = bitmap(LARGE, |x, y| color_at(y, x));
    ImageLoader::current().invalidate(&gate.source());
    harness.settle();
    assert_shows(&window, |x, y| color_at(300 + y, 600 + x));
}

#[test]
fn errors_are_reported_once_and_nothing_is_retried() {
    let (harness, log) = (Harness::new(), Log::new());
    let (picture, window, gate) = show_large(&harness);
    gate.hold();
    picture.set_zoom(1.0, Animation::Immediate);
    harness.advance(ms(50));
    gate.hold().into_iter().for_each(|delivery| delivery.complete(Err(ImageErrorKind::Truncated)));
    harness.settle();
    assert!(matches!(picture.error().unwrap().kind(), ImageErrorKind::Truncated) && !picture.is_sharp());

    let write = log.writer();
    picture.on_load(move |result| write(matches!(result.unwrap_err().kind(), ImageErrorKind::UnknownFormat)));
    picture.load(ImageSource::from_bytes(*b"no picture"));
    harness.settle();
    assert_eq!((log.take(), picture.picture_size()), (vec![true], None));
    assert!(pixels(&window).any(|(.., found)| found != pixel(Color::BACKGROUND)), "it shows the broken mark");
    picture.clear();
    harness.settle();
    assert_shows(&window, |_, _| pixel(Color::BACKGROUND));
}

#[test]
fn a_hidden_view_lets_go_of_its_pixels_and_a_dropped_one_leaks_nothing() {
    let harness = Harness::new();
    let (picture, window, _) = show_large(&harness);
    picture.set_zoom(1.0, Animation::Immediate);
    harness.settle();
    picture.set_hidden(true);
    harness.settle();
    ImageLoader::current().set_budget(0);
    assert_eq!(ImageLoader::current().statistics().cached_bytes, 0);
    picture.set_hidden(false);
    harness.settle();
    assert_shows(&window, |x, y| color_at(600 + x, 300 + y));
    window.request_close();
    drop((picture, window));
    harness.settle();
    assert_eq!(harness.leaked_views(), []);
}

//! Images in lists.

use std::cell::Cell;
use std::collections::HashSet;
use std::rc::Rc;
use std::sync::{Mutex, mpsc};

use jpeg_encoder::ColorType;
use rondo_loop::{Activity, Mode, Observer, RunLoop};
use rondo_ui::testing::Harness;
use rondo_ui::*;

use crate::pictures::*;
use crate::support::*;

fn jpeg(samples: &[u8], size: (u16, u16), color: ColorType, segments: &[(u8, &[u8])]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = jpeg_encoder::Encoder::new(&mut file, 95);
    segments.iter().for_each(|&(number, content)| encoder.add_app_segment(number, content.to_vec()).unwrap());
    encoder.encode(samples, size.0, size.1, color).unwrap();
    file
}

#[test]
fn no_frame_shows_another_rows_image_whatever_the_order_of_loads() {
    const ROWS: usize = 300;
    let (harness, pictures, shift) = (Harness::new(), Pictures::by_hand(), Rc::new(Cell::new(0)));
    // So small that rows which come back have to load again.
    ImageLoader::current().set_budget(1 << 20);
    let (source, shifted) = (pictures.clone(), shift.clone());
    let (list, window) = show_images(&harness, ROWS, move |row| source.source(row + shifted.get()));
    let (mut random, mut pending, mut mixed_frames) = (fastrand::Rng::with_seed(5), Vec::new(), 0);
    for _ in 0..300 {
        match random.u8(..12) {
            0 => list.scroll_to_row(random.usize(..ROWS), RowAlignment::Top, Animation::Immediate).unwrap(),
            1..=3 => window.wheel(f64::from(random.i8(-8..=8))),
            4 => {
                shift.set(random.usize(..20));
                list.reload_all(ROWS);
            }
            _ => {}
        }
        // Those that were cancelled are answered too.
        pending.extend(pictures.take_deliveries());
        random.shuffle(&mut pending);
        pending.drain(..pending.len().div_ceil(3)).for_each(deliver);
        harness.next_frame();
        let waiting = placeholders_among(&list, &window, |row| row + shift.get());
        mixed_frames += usize::from((1..SIZE.height as usize).contains(&waiting));
    }
    assert!(mixed_frames > 20, "only {mixed_frames} frames had both pictures and placeholders");
}

#[test]
fn a_fling_over_large_photos_stays_within_the_budget() {
    const BUDGET: usize = 4 << 20;
    let (harness, folder) = (Harness::new(), tempfile::tempdir().unwrap());
    // At full size, one of these would take 12 MB.
    let file = folder.path().join("0");
    std::fs::write(&file, jpeg(&vec![90; 3200 * 960], (3200, 960), ColorType::Luma, &[])).unwrap();
    (1..200).for_each(|row| std::fs::hard_link(&file, folder.path().join(row.to_string())).unwrap());
    ImageLoader::current().set_budget(BUDGET);
    let log = Log::new();
    let record = log.writer();
    let _turns = Observer::new(Activity::all()).start(move |_| record(ImageLoader::current().statistics()));

    let (list, window) = show_images(&harness, 200, move |row| folder.path().join(row.to_string()).into());
    for _ in 0..10 {
        window.wheel(5.0);
        harness.advance(ms(30));
    }
    harness.settle();
    let seen = log.take();
    let most = seen.iter().map(|now| now.cached_bytes + now.waiting_bytes).max().unwrap();
    let workers = std::thread::available_parallelism().unwrap().get();
    assert!(seen.iter().all(|now| now.decoding_bytes < workers * BUDGET / 2), "a photo is decoded at full size");
    assert!((BUDGET * 3 / 4..=BUDGET).contains(&most), "{most} bytes");
    assert!(seen.last().unwrap().installs as usize * 400 * 30 * 4 > BUDGET, "the fling was too short to evict");
    for row in list.visible_rows() {
        let Some(ImageState::Ready(bitmap)) = list.with_cell(row, ImageView::state) else { panic!("row {row}") };
        assert_eq!(*bitmap, solid(PixelSize::new(400, 30), 0xFF5A_5A5A));
    }
}

/// Keeps every worker busy, each until one of the returned senders is dropped.
fn occupy_the_workers() -> Vec<mpsc::Sender<()>> {
    struct Blocker(u64, Mutex<mpsc::Receiver<()>>, mpsc::Sender<()>);
    impl ImageProvider for Blocker {
        fn key(&self) -> ImageKey {
            ImageKey::new("blocker", self.0)
        }
        fn provide(&self, _: ImageDelivery) {
            self.2.send(()).unwrap();
            self.1.lock().unwrap().recv().ok();
        }
    }
    let occupy = |nth| {
        let ((release, released), (start, started)) = (mpsc::channel(), mpsc::channel());
        let source = ImageSource::from_provider(Blocker(nth as u64, Mutex::new(released), start));
        ImageLoader::current().prefetch(ImageRequest::new(source, PixelSize::new(1, 1), ContentMode::Fit)).detach();
        started.recv_timeout(ms(30_000)).unwrap();
        release
    };
    (0..std::thread::available_parallelism().unwrap().get()).map(occupy).collect()
}

#[test]
fn after_a_jump_the_visible_rows_load_next_and_those_left_behind_never() {
    let (harness, pictures) = (Harness::new(), Pictures::default());
    let mut blockers = occupy_the_workers();
    let (list, window) = pictures.show(&harness, 1000);
    // Busy workers hold the clock, so it is moved by hand.
    let clock = harness.clock().clone();
    let ticking = Observer::new(Activity::BEFORE_WAITING).start(move |_| {
        clock.advance(ms(1));
        RunLoop::current().wake_up();
    });
    harness.advance(ms(100));
    for row in [500, 990] {
        list.scroll_to_row(row, RowAlignment::Top, Animation::Immediate).unwrap();
        harness.advance(ms(100));
    }
    drop(ticking);
    assert!(ImageLoader::current().statistics().jobs > blockers.len() + 10, "no rows wait beside the visible ones");

    // A single worker takes the jobs in a definite order.
    blockers.pop();
    assert!(harness.run_until(|| ImageLoader::current().statistics().jobs == blockers.len(), ms(1000)));
    let mut order: Vec<_> = pictures.take_orders().into_iter().map(|(row, _)| row).collect();
    order[..10].sort_unstable();
    assert_eq!(order[..10], Vec::from_iter(990..1000));
    assert!(order.iter().all(|&row| row > 950), "{order:?}");
    drop(blockers);
    harness.settle();
    assert_eq!(placeholders(&list, &window), 0);
}

#[test]
fn rows_share_one_load_that_lasts_while_any_of_them_wants_it() {
    let (harness, pictures) = (Harness::new(), Pictures::by_hand());
    let source = pictures.clone();
    let (list, window) = show_images(&harness, 1000, move |row| source.source(row / 200));
    let jump = |row| {
        list.scroll_to_row(row, RowAlignment::Top, Animation::Immediate).unwrap();
        harness.advance(ms(200));
    };
    // Each step leaves behind some of the rows that asked, and in the end all that asked first.
    (0..100).step_by(5).for_each(jump);
    let [shared] = pictures.take_deliveries().try_into().unwrap();
    assert!(!shared.1.is_cancelled());
    deliver(shared);
    harness.settle();
    assert_eq!((placeholders_among(&list, &window, |_| 0), ImageLoader::current().statistics().installs), (0, 1));

    jump(300);
    let [(_, unwanted)] = pictures.take_deliveries().try_into().unwrap();
    jump(50);
    assert!(unwanted.is_cancelled());
}

#[test]
fn rows_honour_orientation_profile_inks_and_content() {
    let (harness, folder) = (Harness::new(), tempfile::tempdir().unwrap());
    let turn_right = b"Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    let display_p3 = [b"ICC_PROFILE\0\x01\x01", &moxcms::ColorProfile::new_display_p3().encode().unwrap()[..]].concat();
    let black_over_white = [[0; 32 * 16], [255; 32 * 16]].concat();
    let files = [
        (jpeg(&black_over_white, (32, 32), ColorType::Luma, &[(1, turn_right)]), [0xFFFFFF, 0x000000]),
        (jpeg(&[200, 100, 50].repeat(64), (8, 8), ColorType::Rgb, &[(2, &display_p3)]), [0xD75D1F; 2]),
        (jpeg(&[255, 102, 0, 51].repeat(64), (8, 8), ColorType::Cmyk, &[]), [0x007ACC; 2]),
        (jpeg(&[255, 102, 0, 51].repeat(64), (8, 8), ColorType::CmykAsYcck, &[]), [0x007ACC; 2]),
    ];
    let paths = [0, 1, 2, 3].map(|row| folder.path().join(format!("not a {row}.PNG")));
    paths.iter().zip(&files).for_each(|(path, (file, _))| std::fs::write(path, file).unwrap());
    let (_list, window) = show_images(&harness, files.len(), move |row| (&paths[row]).into());
    harness.settle();
    let screen = window.screenshot();
    for (row, (_, left_and_right)) in (0..).zip(files) {
        for (x, expected) in [50, 350].into_iter().zip(left_and_right) {
            let found = screen.pixel(x, row * 30 + 15) & 0xFF_FFFF;
            let mut channels = found.to_be_bytes().into_iter().zip(u32::to_be_bytes(expected));
            assert!(channels.all(|(a, b)| a.abs_diff(b) <= 3), "row {row} shows {found:06X}, not {expected:06X}");
        }
    }
}

#[test]
fn no_turn_installs_two_images() {
    let (harness, log) = (Harness::new(), Log::new());
    let record = log.writer();
    let _turns = Observer::new(Activity::BEFORE_TIMERS | Activity::EXIT)
        .start(move |_| record(ImageLoader::current().statistics().installs));
    let (list, window) = Pictures::default().show(&harness, 1000);
    window.wheel(30.0);
    harness.settle();
    let installs = log.take();
    assert!(*installs.last().unwrap() >= 30);
    assert_eq!(installs.windows(2).map(|turn| turn[1] - turn[0]).max(), Some(1));
    assert_eq!(placeholders(&list, &window), 0);
}

#[test]
fn images_arrive_during_a_drag() {
    let harness = Harness::new();
    let (list, window) = Pictures::default().show(&harness, 1000);
    list.set_pans_with_mouse(true);
    window.press(MIDDLE);
    window.move_pointer((200.0, -6000.0));
    harness.advance(ms(100));
    assert_eq!((mode(&harness), placeholders(&list, &window)), (Mode::TRACKING, 0));
    assert!(list.visible_rows().start > 200);
}

#[test]
fn images_arrive_during_a_touchpad_scroll() {
    let harness = Harness::new();
    let (list, window) = Pictures::default().show(&harness, 1000);
    window.scroll(ScrollDelta::Pixels(Point::new(0.0, 6000.0)), ScrollPhase::Moved);
    harness.advance(ms(60));
    assert_eq!((mode(&harness), placeholders(&list, &window)), (Mode::TRACKING, 0));
    assert!(list.visible_rows().start > 150);
}

#[test]
fn one_setting_holds_images_back_until_the_drag_ends() {
    let (harness, pictures) = (Harness::new(), Pictures::default());
    ImageLoader::current().set_install_policy(InstallPolicy::AfterTracking);
    let (list, window) = pictures.show(&harness, 1000);
    harness.settle();
    list.set_pans_with_mouse(true);
    window.press(MIDDLE);
    window.move_pointer((200.0, -6000.0));
    harness.advance(ms(500));
    assert_eq!((mode(&harness), placeholders(&list, &window)), (Mode::TRACKING, SIZE.height as usize));
    assert!(pictures.take_orders().iter().any(|(row, _)| list.visible_rows().contains(row)), "decoding goes on");
    window.release();
    harness.settle();
    assert_eq!(placeholders(&list, &window), 0);
}

#[test]
fn a_prefetched_image_shows_in_the_first_frame_even_while_installs_are_held_back() {
    let (harness, pictures) = (Harness::new(), Pictures::default());
    ImageLoader::current().set_install_policy(InstallPolicy::AfterTracking);
    for row in (0..10).chain(190..230) {
        let request = ImageRequest::new(pictures.source(row), PixelSize::new(400, 30), ContentMode::Fill);
        ImageLoader::current().prefetch(request).detach();
    }
    harness.settle();
    let (list, window) = pictures.show(&harness, 1000);
    assert_eq!((window.frames(), placeholders(&list, &window)), (1, 0));
    list.set_pans_with_mouse(true);
    window.press(MIDDLE);
    window.move_pointer((200.0, -6000.0));
    harness.next_frame();
    assert!(list.visible_rows().start > 190);
    assert_eq!((placeholders(&list, &window), mode(&harness)), (0, Mode::TRACKING));
}

#[test]
fn a_cached_image_shows_in_the_first_frame_that_asks_for_it() {
    let (harness, pictures) = (Harness::new(), Pictures::default());
    let (list, window) = pictures.show(&harness, 1000);
    harness.settle();
    window.key(Key::End);
    harness.settle();
    pictures.take_orders();
    window.key(Key::Home);
    harness.next_frame();
    assert_eq!((list.visible_rows(), placeholders(&list, &window)), (0..10, 0));
    list.reload_all(1000);
    harness.next_frame();
    assert_eq!((placeholders(&list, &window), pictures.take_orders()), (0, vec![]));
}

#[test]
fn images_are_decoded_at_the_size_shown_and_again_when_it_grows() {
    let (harness, pictures) = (Harness::new(), Pictures::default());
    let (_list, window) = pictures.show(&harness, 100);
    harness.settle();
    let sizes = || pictures.take_orders().into_iter().map(|(_, size)| size).collect::<HashSet<_>>();
    assert_eq!(sizes(), [PixelSize::new(400, 30)].into());
    window.resize(SIZE, 2.0);
    harness.settle();
    assert_eq!(sizes(), [PixelSize::new(800, 60)].into());
}

#[test]
fn a_file_that_cannot_be_decoded_marks_its_row_and_no_other() {
    let (harness, folder) = (Harness::new(), tempfile::tempdir().unwrap());
    let path = |row: usize| folder.path().join(format!("{row}.png"));
    for row in [0, 2] {
        image::RgbImage::from_pixel(40, 30, image::Rgb([0, 0, 200])).save(path(row)).unwrap();
    }
    std::fs::write(path(1), "not a picture").unwrap();
    let (list, paths) = (ListView::new(ImageView::new), [0, 1, 2].map(path));
    list.set_row_height(100.0);
    list.set_rows(3, move |image, row| image.load(&paths[row]));
    let window = harness.show(&list, SIZE);
    harness.settle();

    let Some(ImageState::Failed(error)) = list.with_cell(1, ImageView::state) else { panic!("row 1 did not fail") };
    assert!(error.to_string().contains("1.png"), "{error}");
    let screen = window.screenshot();
    assert_eq!([screen.pixel(200, 50), screen.pixel(200, 250)], [0xFF00_00C8; 2]);
    assert_eq!(
        [screen.pixel(20, 150), screen.pixel(200, 147)],
        [Color::SECONDARY_BACKGROUND, Color::SECONDARY_LABEL].map(pixel)
    );
}

#[test]
fn rows_that_are_set_again_and_again_load_each_picture_once() {
    for (first, shifts) in [(0, false), (10, true)] {
        let (harness, pictures) = (Harness::new(), Pictures::by_hand());
        let (list, window) = pictures.show(&harness, 0);
        let mut held = Vec::new();
        for round in 0..5 {
            let (pictures_now, shift) = (pictures.clone(), if shifts { round } else { 0 });
            list.set_rows(3, move |image, row| image.load(pictures_now.source(first + (row + shift) % 3)));
            window.move_pointer((10.0, 10.0 + round as f64));
            harness.advance(ms(100));
            held.extend(pictures.take_deliveries());
        }
        assert_eq!(held.len(), 3);
        held.into_iter().for_each(deliver);
        harness.settle();
        assert_eq!(pictures.take_orders().len(), 3);
        assert!((0..3).all(|row| list.with_cell(row, |image| matches!(image.state(), ImageState::Ready(_))).unwrap()));
    }
}

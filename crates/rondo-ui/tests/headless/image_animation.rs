//! Animated pictures in image views.

use std::cell::Cell;
use std::rc::Rc;

use rondo_ui::rondo_loop::{Activity, Observer};
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    AnimationPolicy, ImageLoader, ImageSource, ImageView, ListView, Point, ScrollDelta, ScrollPhase, Size, Theme,
};

use crate::pictures::show_images;
use crate::support::*;

/// Each frame lasts 100 ms. Its red is its number, and its blue is `item`.
fn counting_gif(item: u8, frames: u8, repeat: gif::Repeat) -> Vec<u8> {
    let palette: Vec<_> = (0..=255).flat_map(|frame| [frame, 0, item]).collect();
    let mut encoder = gif::Encoder::new(Vec::new(), 64, 64, &palette).unwrap();
    encoder.set_repeat(repeat).unwrap();
    for frame in (0..frames).map(|frame| gif::Frame::from_indexed_pixels(64, 64, [frame; 64 * 64], None)) {
        encoder.write_frame(&gif::Frame { delay: 10, ..frame }).unwrap();
    }
    encoder.into_inner().unwrap()
}

pub(crate) fn endless(item: u8) -> ImageSource {
    ImageSource::from_bytes(counting_gif(item, 50, gif::Repeat::Infinite))
}

/// The item and the frame that show at the top of the window.
fn shown(window: &TestWindow) -> (u8, u8) {
    let [_, frame, _, item] = window.screenshot().pixel(10, 10).to_be_bytes();
    (item, frame)
}

fn show(harness: &Harness, source: impl Into<ImageSource>) -> (ImageView, TestWindow) {
    let image = ImageView::new();
    image.load(source);
    let window = harness.show(&image, Size::new(60.0, 60.0));
    harness.settle();
    (image, window)
}

fn step(harness: &Harness, frames: usize) {
    (0..frames).for_each(|_| assert!(harness.next_image_frame()));
}

/// How often the loop wakes in ten seconds, once the workers are done, apart from the wake that ends them.
fn wakes(harness: &Harness) -> usize {
    harness.advance(ms(1010));
    let count = Rc::new(Cell::new(0));
    let counter = count.clone();
    let _observer = Observer::new(Activity::AFTER_WAITING).start(move |_| counter.set(counter.get() + 1));
    harness.advance(ms(10_000));
    count.get() - 1
}

#[test]
fn it_plays_by_itself_with_one_install_and_one_wake_for_each_frame() {
    let harness = Harness::new();
    let (image, window) = show(&harness, ImageSource::from_bytes(counting_gif(7, 3, gif::Repeat::Infinite)));
    assert_eq!((shown(&window), image.is_animated(), image.is_playing()), ((7, 0), true, true));
    step(&harness, 1);
    let start = harness.clock().now();
    for frame in [2, 0, 1] {
        step(&harness, 1);
        harness.settle();
        assert_eq!((shown(&window), image.frame_index()), ((7, frame), frame.into()));
        assert_equals_full_repaint(&window, frame);
    }
    step(&harness, 1);
    assert_eq!(harness.clock().now() - start, ms(400));
    assert_eq!((wakes(&harness), ImageLoader::current().statistics().installs), (100, 1));
}

#[test]
fn it_stops_on_its_last_frame_and_play_begins_it_again() {
    let harness = Harness::new();
    let (image, window) = show(&harness, ImageSource::from_bytes(counting_gif(7, 3, gif::Repeat::Finite(1))));
    for _ in 0..2 {
        step(&harness, 5);
        assert!(!harness.next_image_frame());
        assert_eq!((shown(&window), image.is_playing(), wakes(&harness)), ((7, 2), false, 0));
        image.play();
        harness.next_frame();
        assert_eq!(shown(&window), (7, 0));
    }
}

#[test]
fn it_costs_nothing_while_paused_unseen_or_turned_off() {
    type Switch = fn(&ImageView, &TestWindow, bool);
    let switches: [(Switch, u8); 5] = [
        (|image, _, stops| if stops { image.pause() } else { image.play() }, 3),
        (|_, window, stops| if stops { window.hide() } else { window.reveal() }, 3),
        (|image, _, stops| image.set_hidden(stops), 0),
        (|image, _, stops| image.set_animates(!stops), 0),
        (|image, _, stops| image.set_theme(Theme::default().with_reduced_motion(stops)), 0),
    ];
    let harness = Harness::new();
    for (nth, (switch, resumes_at)) in switches.into_iter().enumerate() {
        let (image, window) = show(&harness, endless(7));
        step(&harness, 3);
        switch(&image, &window, true);
        harness.settle();
        assert_eq!((image.is_playing(), wakes(&harness)), (false, 0), "{nth}");
        assert_eq!(ImageLoader::current().statistics().frame_bytes == 0, resumes_at == 0, "{nth}");
        switch(&image, &window, false);
        harness.settle();
        assert_eq!(shown(&window), (7, resumes_at), "{nth}");
        step(&harness, 1);
        assert_eq!(shown(&window), (7, resumes_at + 1), "{nth}");
        window.close();
    }
}

#[test]
fn it_pauses_when_its_frames_are_not_drawn() {
    let harness = Harness::new();
    let (image, window) = show(&harness, endless(7));
    image.set_size_limit(Size::new(60.0, 60.0));
    window.resize(Size::ZERO, 1.0);
    assert_eq!((wakes(&harness), image.is_playing()), (0, false));
    window.resize(Size::new(60.0, 60.0), 1.0);
    harness.settle();
    assert!(image.is_playing());
}

fn show_endless_list(harness: &Harness) -> (ListView<ImageView>, TestWindow) {
    let sources: Vec<_> =
        (0..200).map(|item| ImageSource::from_bytes(counting_gif(item, 9, gif::Repeat::Infinite))).collect();
    let shown = show_images(harness, 200, move |row| sources[row].clone());
    harness.settle();
    shown
}

#[test]
fn only_rows_on_screen_play_and_a_recycled_cell_starts_afresh() {
    let harness = Harness::new();
    let (list, window) = show_endless_list(&harness);
    let playing = || ImageLoader::current().statistics().playing_animations;
    assert!(harness.run_until(|| shown(&window) == (0, 3), ms(350)));
    assert_eq!(playing(), 10);
    list.with_cell(0, ImageView::pause).unwrap();
    for row in [100, 0, 150] {
        list.scroll_to(Point::new(0.0, f64::from(row) * ROW_HEIGHT), rondo_ui::Animation::Immediate);
        for frame in 0..3 {
            assert!(harness.run_until(|| shown(&window) == (row, frame), ms(120)), "{row}: {:?}", shown(&window));
        }
        assert_eq!(playing(), 10);
    }
    window.close();
    drop((list, window));
    harness.settle();
    assert_eq!((harness.leaked_views().len(), ImageLoader::current().statistics().frame_bytes), (0, 0));
}

#[test]
fn it_goes_on_during_a_scroll_unless_told_not_to() {
    let harness = Harness::new();
    let (_list, window) = show_endless_list(&harness);
    assert!(harness.run_until(|| shown(&window) == (0, 2), ms(250)));
    for policy in [AnimationPolicy::Always, AnimationPolicy::OutsideTracking] {
        ImageLoader::current().set_animation_policy(policy);
        let end = harness.clock().now() + ms(330);
        while harness.clock().now() < end {
            harness.advance(ms(10));
            window.scroll(ScrollDelta::Pixels(Point::new(0.0, 0.25)), ScrollPhase::Moved);
            harness.next_frame();
            assert_equals_full_repaint(&window, "in a scroll");
        }
        assert_eq!(shown(&window), (0, 5), "{policy:?}");
    }
}

#[test]
fn it_keeps_its_place_through_a_resize_and_starts_again_for_a_changed_file() {
    let (harness, folder) = (Harness::new(), tempfile::tempdir().unwrap());
    let path = folder.path().join("a.gif");
    std::fs::write(&path, counting_gif(7, 50, gif::Repeat::Infinite)).unwrap();
    // Too little to keep the frames.
    ImageLoader::current().set_budget(100_000);
    let (image, window) = show(&harness, &path);
    step(&harness, 3);
    window.resize(Size::new(30.0, 30.0), 1.0);
    for frame in 4..12 {
        step(&harness, 1);
        assert_eq!(shown(&window), (7, frame));
    }
    harness.advance(ms(1));
    assert_eq!(ImageLoader::current().statistics().frame_bytes, 3 * (30 * 30 * 4 + 256));

    std::fs::write(&path, counting_gif(8, 4, gif::Repeat::Infinite)).unwrap();
    assert!(harness.run_until(|| shown(&window).0 == 8, ms(6000)));
    assert_eq!(image.frame_index(), 0);
    step(&harness, 2);
    assert_eq!(shown(&window), (8, 2));
}

//! What it costs to scroll a grid in which 50 different GIFs play, headless, with presenting included.

use std::time::{Duration, Instant};

use rondo_ui::testing::Harness;
use rondo_ui::{GridView, ImageLoader, ImageSource, ImageView, Point, ScrollDelta, ScrollPhase, Size};

/// Ten columns and five rows.
const WINDOW: Size = Size::new(1280.0, 640.0);
const CELL: f64 = 128.0;
const ITEMS: usize = 500;
const SIDE: u16 = 320;
const REFRESH: Duration = Duration::from_nanos(1_000_000_000 / 60 + 1);
const REFRESHES: usize = 600;

/// 40 frames of 50 ms, in each of which every pixel changes.
fn gif() -> Vec<u8> {
    let palette: Vec<_> = (0..=255_u8).flat_map(|index| [index, index.wrapping_mul(3), !index]).collect();
    let mut encoder = gif::Encoder::new(Vec::new(), SIDE, SIDE, &palette).unwrap();
    encoder.set_repeat(gif::Repeat::Infinite).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    for frame in 0..40 {
        let pixels = (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| (x + y) / 4 + frame * 6));
        let indices: Vec<_> = pixels.map(|level| (level as u8).wrapping_add(random.u8(..2))).collect();
        encoder
            .write_frame(&gif::Frame { delay: 5, ..gif::Frame::from_indexed_pixels(SIDE, SIDE, indices, None) })
            .unwrap();
    }
    encoder.into_inner().unwrap()
}

/// The virtual clock waits for the workers, so a refresh takes as long as its drawing and all its decoding together.
fn measure(name: &str, file: &[u8], scale: f64, speed: f64, animates: bool) {
    let (harness, loader) = (Harness::new(), ImageLoader::current());
    let file: std::sync::Arc<[u8]> = file.into();
    let sources: Vec<_> = (0..ITEMS).map(|_| ImageSource::from_bytes(file.clone())).collect();
    let grid = GridView::new(ImageView::new);
    grid.set_cell_size(CELL, 0.0, |width| width);
    grid.set_rows(ITEMS, move |image, item| {
        image.set_animates(animates);
        image.load(&sources[item]);
    });
    let window = harness.show(&grid, WINDOW);
    window.resize(WINDOW, scale);
    window.move_pointer((100.0, 100.0));
    harness.settle();

    let (before, mut playing, mut bytes) = ((window.frames(), loader.statistics().animation_frames), 0, 0);
    let refresh = |_| {
        let start = Instant::now();
        window.scroll(ScrollDelta::Pixels(Point::new(0.0, speed / 60.0)), ScrollPhase::Moved);
        harness.advance(REFRESH);
        let (time, statistics) = (start.elapsed(), loader.statistics());
        playing += statistics.playing_animations;
        bytes = bytes.max(statistics.frame_bytes + statistics.animation_decoder_bytes);
        time.as_secs_f64() * 1e3
    };
    let mut times: Vec<_> = (0..REFRESHES).map(refresh).collect();
    times.sort_by(f64::total_cmp);
    let seconds = REFRESH.as_secs_f64() * REFRESHES as f64;
    println!(
        "{name:<26}{:>8.2}{:>8.2}{:>8.2}{:>9}{:>11.0}{:>10.0}{:>6}",
        times.iter().sum::<f64>() / REFRESHES as f64,
        times[REFRESHES / 2],
        times[REFRESHES * 99 / 100],
        playing / REFRESHES,
        (window.frames() - before.0) as f64 / seconds,
        (loader.statistics().animation_frames - before.1) as f64 / seconds,
        bytes >> 20,
    );
}

fn main() {
    let file = gif();
    println!("Milliseconds for each refresh of 16.67, waits for decoding included");
    println!("{:<26}    mean  median     99%  playing  presents/s  frames/s   MiB", "");
    for (name, scale, speed, animates) in [
        ("stills, scrolling", 1.0, 480.0, false),
        ("playing, scrolling", 1.0, 480.0, true),
        ("playing, at rest", 1.0, 0.0, true),
        ("playing, scrolling at 2x", 2.0, 480.0, true),
    ] {
        // Each has a loader and a cache of its own.
        std::thread::scope(|scope| drop(scope.spawn(|| measure(name, &file, scale, speed, animates))));
    }
}

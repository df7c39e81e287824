//! Timing frames on the headless platform.

use std::time::{Duration, Instant};

use rondo_ui::testing::Harness;

/// The median of `count` runs of `run`, in microseconds. `prepare` comes before each, and is not timed.
pub(crate) fn median(count: usize, mut prepare: impl FnMut(), mut run: impl FnMut(usize)) -> f64 {
    let time = |index| {
        prepare();
        let start = Instant::now();
        run(index);
        start.elapsed()
    };
    let mut times: Vec<_> = (0..count).map(time).collect();
    times.sort_unstable();
    times[count / 2].as_secs_f64() * 1e6
}

/// The median time of `change` and the frame that shows it, in microseconds.
pub(crate) fn frame_time(harness: &Harness, frames: usize, mut change: impl FnMut(usize)) -> f64 {
    let next_refresh = || harness.advance(Duration::from_millis(20));
    median(frames, next_refresh, |frame| {
        change(frame);
        harness.next_frame();
    })
}

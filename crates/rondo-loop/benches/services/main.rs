//! What is built on the loop, and how costs grow with the number of items. `benches/loops` compares the core with other
//! loops. An argument keeps only the rows whose names hold it.

mod growth;
mod operations;

use std::time::{Duration, Instant};

fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// The median of five samples, in nanoseconds for each of `count` operations.
fn median(count: usize, mut sample: impl FnMut() -> Duration) -> f64 {
    let mut times = [(); 5].map(|()| sample());
    times.sort_unstable();
    times[2].as_secs_f64() * 1e9 / count as f64
}

fn main() {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    operations::report(&filter);
    println!();
    growth::report(&filter);
}

//! Peak memory of a callback that autoreleases many buffers, without and with a pool around each.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rondo_loop::{RunLoop, autorelease, autorelease_pool};

const MIB: usize = 1 << 20;

static LIVE: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

/// Memory that is counted for as long as it is held.
struct Buffer(Vec<u8>);

impl Buffer {
    fn new(size: usize) -> Self {
        PEAK.fetch_max(LIVE.fetch_add(size, Relaxed) + size, Relaxed);
        Self(vec![1; size])
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        LIVE.fetch_sub(self.0.len(), Relaxed);
    }
}

fn process_photo() {
    autorelease(Buffer::new(MIB));
}

fn measure(title: &str, step: fn()) {
    let run_loop = RunLoop::current();
    run_loop.post(move || (0..100).for_each(|_| step()));
    run_loop.run();
    println!("{title}: peak {} MiB, {} MiB after the run", PEAK.swap(0, Relaxed) / MIB, LIVE.load(Relaxed) / MIB);
}

fn main() {
    measure("the loop's pool alone", process_photo);
    measure("a pool for each photo", || autorelease_pool(process_photo));
}

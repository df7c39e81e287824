//! Four threads that post numbered blocks as fast as the loop takes them.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use rondo_loop::{RunLoop, sleep, unblock};

const THREADS: usize = 4;
/// A queue that is filled faster than it can be emptied must grow, which would hide a real leak.
const MAX_IN_FLIGHT: u64 = 2000;

static RECEIVED: [AtomicU64; THREADS] = [const { AtomicU64::new(0) }; THREADS];
static STOP: AtomicBool = AtomicBool::new(false);

/// Each thread ends with the number that it sent.
pub(crate) struct Posters(Vec<JoinHandle<u64>>);

impl Posters {
    pub(crate) fn start() -> Self {
        let post_until_stopped = |received: &'static AtomicU64| {
            let main = RunLoop::current().handle();
            thread::spawn(move || {
                let mut sent = 0;
                while !STOP.load(Relaxed) {
                    if sent - received.load(Relaxed) == MAX_IN_FLIGHT {
                        thread::yield_now();
                        continue;
                    }
                    let arrive = move || {
                        assert_eq!(received.fetch_add(1, Relaxed), sent, "a post was lost, repeated or reordered")
                    };
                    main.post(arrive).expect("the main loop is alive");
                    sent += 1;
                }
                sent
            })
        };
        Self(RECEIVED.iter().map(post_until_stopped).collect())
    }

    /// Returns the number of posts, once all have run.
    pub(crate) async fn finish(self) -> u64 {
        STOP.store(true, Relaxed);
        let sent: u64 = unblock(|| self.0.into_iter().map(|thread| thread.join().unwrap()).sum()).await.unwrap();
        while RECEIVED.iter().map(|received| received.load(Relaxed)).sum::<u64>() != sent {
            sleep(Duration::from_millis(10)).await;
        }
        sent
    }
}

//! Asks the kernel whether a thread is being woken.

use std::thread;
use std::time::Duration;

/// Several times the period of any poll that somebody might think too slow to matter.
const STRETCH: Duration = Duration::from_secs(4);

/// Waits for a stretch in which the kernel does not run the thread of that name at all.
pub(crate) fn assert_thread_rests(name: &str) {
    assert!(thread_rests(name, 5), "{name} keeps waking up");
}

pub(crate) fn thread_rests(name: &str, attempts: usize) -> bool {
    let sample = || {
        let threads = std::fs::read_dir("/proc/self/task").unwrap();
        let mut statuses =
            threads.filter_map(|thread| std::fs::read_to_string(thread.ok()?.path().join("status")).ok());
        let status = statuses.find(|status| status.starts_with(&format!("Name:\t{name}\n"))).expect("no such thread");
        let switches: String = status.lines().filter(|line| line.contains("ctxt_switches")).collect();
        status.contains("(sleeping)").then_some(switches)
    };
    let rests = |_| {
        // It may still be on its way to sleep.
        thread::sleep(Duration::from_millis(300));
        let before = sample();
        thread::sleep(STRETCH);
        before.is_some() && sample() == before
    };
    (0..attempts).any(rests)
}

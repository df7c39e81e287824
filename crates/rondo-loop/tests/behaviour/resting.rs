//! Asks the kernel whether a thread is being woken.

use std::thread;
use std::time::Duration;

/// Waits for a stretch in which the kernel does not run the thread of that name at all.
pub(crate) fn assert_thread_rests(name: &str) {
    let sample = || {
        let threads = std::fs::read_dir("/proc/self/task").unwrap();
        let mut statuses =
            threads.filter_map(|thread| std::fs::read_to_string(thread.ok()?.path().join("status")).ok());
        let status = statuses.find(|status| status.starts_with(&format!("Name:\t{name}\n"))).expect("no such thread");
        let switches: String = status.lines().filter(|line| line.contains("ctxt_switches")).collect();
        status.contains("(sleeping)").then_some(switches)
    };
    let rests = |_| {
        let before = sample();
        thread::sleep(Duration::from_millis(600));
        before.is_some() && sample() == before
    };
    assert!((0..30).any(rests), "{name} keeps waking up");
}

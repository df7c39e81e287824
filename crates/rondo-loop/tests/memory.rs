//! Churn must not make the loop grow. This reads the process's size, so it has a test binary to itself.
#![cfg(target_os = "linux")]

use std::time::Duration;

use rondo_loop::{Mode, Port, RunLoop, Source, Timer};

fn resident_kib() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
    line.trim_end_matches("kB").trim().parse().unwrap()
}

/// The smallest thing that could pile up, a heap entry, would take 16 MB over a million rounds.
#[test]
fn cancelled_and_rearmed_items_do_not_pile_up() {
    let hour = Duration::from_secs(3600);
    let (moved, toggled) = (Timer::every(hour).start(|_| ()), Timer::every(hour).start(|_| ()));
    let signalled = Source::new().start(|| ());
    signalled.signal();
    let churn = |rounds: u32| {
        for round in 0..rounds {
            drop(Timer::after(hour).start(|_| ()));
            moved.set_fire_date(RunLoop::current().now() + hour);
            if round % 4 == 0 {
                toggled.add_to_mode(Mode::MODAL);
                toggled.remove_from_mode(Mode::MODAL);
                signalled.add_to_mode(Mode::MODAL);
                signalled.remove_from_mode(Mode::MODAL);
                drop(RunLoop::current().spawn(async {}));
            }
            if round % 16 == 0 {
                Source::new().start(|| ()).signal();
                Port::new().start(|| ()).signal();
            }
        }
    };
    churn(1000);
    let before = resident_kib();
    churn(1_000_000);
    let growth = resident_kib().saturating_sub(before);
    assert!(growth < 1024, "grew by {growth} KiB");
}

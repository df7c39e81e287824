//! The watchdog as the kernel sees it. This stops the whole process, so it has a test binary to itself.
#![cfg(target_os = "linux")]

use std::process::Command;
use std::sync::mpsc;
use std::time::Duration;

use rondo_loop::{RunLoop, Watchdog};

#[path = "behaviour/resting.rs"]
mod resting;

#[test]
fn a_suspended_process_is_no_hang_and_the_watchdog_rests_with_the_loop() {
    let (report, reports) = mpsc::channel();
    let watchdog =
        Watchdog::new(Duration::from_secs(2)).on_hang(move |hang| report.send(hang).unwrap()).start().unwrap();
    let run_loop = RunLoop::current();
    run_loop.post(|| {
        // The last pause lets the watchdog look while the callback is still running.
        let script = "kill -STOP $PPID; sleep 2.5; kill -CONT $PPID; sleep 0.1";
        assert!(Command::new("sh").args(["-c", script]).status().unwrap().success());
    });
    run_loop.run();

    run_loop.block_on(rondo_loop::unblock(|| resting::assert_thread_rests("rondo-watchdog"))).unwrap().unwrap();
    drop(watchdog);
    assert_eq!(reports.recv().ok(), None);
}

//! Setting the wall clock. This stands in for the C library's clock, so it has a test binary to itself.
#![cfg(all(target_os = "linux", target_env = "gnu", target_pointer_width = "64"))]
#![expect(unsafe_code, reason = "the machine's own clock is not a test's to set")]

use std::cell::Cell;
use std::ffi::c_int;
use std::rc::Rc;
use std::sync::atomic::{AtomicI64, Ordering::SeqCst};
use std::time::{Duration, Instant, SystemTime};

use rondo_loop::{RunLoop, RunResult, Timer};
use rustix::time::{ClockId, Timespec};

const DAY: i64 = 24 * 60 * 60;

/// Seconds that are added to the wall clock.
static SHIFT: AtomicI64 = AtomicI64::new(0);

// SAFETY: it has the signature of the C library's function, whose `timespec` is this one on the targets above.
#[unsafe(no_mangle)]
extern "C" fn clock_gettime(clock: c_int, time: &mut std::mem::MaybeUninit<Timespec>) -> c_int {
    let is_wall = [ClockId::Realtime as c_int, ClockId::RealtimeCoarse as c_int].contains(&clock);
    let time = time.write(rustix::time::clock_gettime(if is_wall { ClockId::Realtime } else { ClockId::Monotonic }));
    time.tv_sec += if is_wall { SHIFT.load(SeqCst) } else { 0 };
    0
}

#[test]
fn setting_the_wall_clock_makes_no_timer_early_or_late() {
    const DELAY: Duration = Duration::from_millis(200);
    for shift in [DAY, -DAY] {
        let (run_loop, fired) = (RunLoop::current(), Rc::new(Cell::new(None)));
        let (wall, start, its_fired) = (SystemTime::now(), Instant::now(), fired.clone());
        let _timer = Timer::after(DELAY).start_once(move || its_fired.set(Some(start.elapsed())));
        run_loop.post(move || SHIFT.store(shift, SeqCst));
        // A deadline on a clock that was set back would never come, so the limit is kept from outside.
        let handle = run_loop.handle();
        std::thread::spawn(move || (std::thread::sleep(Duration::from_secs(60)), handle.stop()));

        assert_eq!(run_loop.run(), RunResult::Finished);
        let moved = wall.elapsed().unwrap_or_else(|backwards| backwards.duration());
        assert!(moved.as_secs() > DAY as u64 / 2, "the wall clock moved by only {moved:?}");
        assert!(fired.get().unwrap() >= DELAY, "it fired after {:?}", fired.get());
    }
}

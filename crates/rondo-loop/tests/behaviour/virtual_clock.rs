//! The virtual clock.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use rondo_loop::{Activity, Mode, Observer, RunLoop, RunResult, Timer, VirtualClock};

use crate::support::*;

#[test]
fn a_sleep_jumps_to_the_next_date() {
    let clock = VirtualClock::install();
    let (start, year) = (clock.now(), Duration::from_secs(365 * 24 * 3600));
    let _timer = Timer::after(year).start(|_| ());
    assert_eq!(RunLoop::current().run(), RunResult::Finished);
    assert_eq!(RunLoop::current().now() - start, year);
    clock.advance(Duration::MAX);
    assert!(clock.now() > start + year * 50);
}

#[test]
fn the_clock_does_not_outrun_a_job_that_holds_it() {
    thread_local!(static LOG: Log = Log::default());
    let (_clock, log) = (VirtualClock::install(), LOG.with(Log::clone));
    for _ in 0..200 {
        let handle = RunLoop::current().handle();
        let (hold, (go, wait)) = (handle.hold_clock(), mpsc::channel());
        thread::spawn(move || {
            wait.recv().unwrap();
            handle.post(|| LOG.with(|log| log.push("job"))).unwrap();
            drop(hold);
        });
        let _starter = Observer::new(Activity::BEFORE_WAITING).once().start(move |_| go.send(()).unwrap());
        let _timer = Timer::after(ms(1)).start_once(log.says("timer"));
        RunLoop::current().run();
        assert_eq!(log.take(), "job timer");
    }
}

#[test]
#[should_panic(expected = "would sleep for ever")]
fn a_sleep_that_nothing_could_end_panics_at_once() {
    VirtualClock::install();
    keep_alive(Mode::DEFAULT);
    RunLoop::current().run();
}

#[test]
#[should_panic(expected = "no timer and no deadline")]
fn a_sleep_that_no_handle_ends_panics_in_the_end() {
    VirtualClock::install().set_patience(ms(1));
    keep_alive(Mode::DEFAULT);
    let _handle = RunLoop::current().handle();
    RunLoop::current().run();
}

#[test]
#[should_panic(expected = "`ClockHold` is still out")]
fn a_forgotten_hold_panics_in_the_end() {
    VirtualClock::install().set_patience(ms(1));
    keep_alive(Mode::DEFAULT);
    let _hold = RunLoop::current().handle().hold_clock();
    run_for(10);
}

//! Posts from other threads, to a loop that really sleeps.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::thread;

use rondo_loop::{Activity, ClockHold, Handle, Mode, Observer, RunLoop, RunResult, Timer};

use crate::support::*;

thread_local!(static RUNS: Cell<u32> = const { Cell::new(0) });

fn count() {
    RUNS.set(RUNS.get() + 1);
}

fn post_from_another_thread() {
    let handle = RunLoop::current().handle();
    thread::spawn(move || handle.post(count).unwrap()).join().unwrap();
}

#[test]
fn handles_and_holds_cross_threads() {
    fn crosses<T: Send + Sync>(_: T) {}
    let handle: Handle = RunLoop::current().handle();
    let hold: ClockHold = handle.hold_clock();
    crosses((handle.clone(), hold));
    assert_eq!(thread::spawn(move || handle.post(count)).join().unwrap(), Ok(()));
}

#[test]
fn a_post_runs_wherever_in_the_turn_it_lands() {
    keep_alive(Mode::DEFAULT);
    post_from_another_thread();
    run_until(|| RUNS.get() == 1);
    for activity in Activity::all().difference(Activity::EXIT) {
        RUNS.set(0);
        let _sender = Observer::new(activity).once().start(|_| post_from_another_thread());
        let _first_wait_ends = (activity == Activity::AFTER_WAITING).then(|| Kind::Port.arrange(|| ()));
        run_until(|| RUNS.get() == 1);
    }
}

#[test]
fn no_wake_up_is_lost_in_a_race_with_the_sleep() {
    const ROUNDS: u32 = 5000;
    keep_alive(Mode::DEFAULT);
    let handle = RunLoop::current().handle();
    let poster = thread::spawn(move || {
        for _ in 0..ROUNDS {
            let (done, wait) = mpsc::channel::<()>();
            handle.post(move || drop((count(), done))).unwrap();
            wait.recv().unwrap_err();
        }
    });
    run_until(|| RUNS.get() == ROUNDS);
    poster.join().unwrap();
}

#[test]
fn posts_from_many_threads_each_run_once_and_in_order() {
    const EACH: u32 = 20_000;
    thread_local!(static NEXT: [Cell<u32>; 4] = Default::default());
    keep_alive(Mode::DEFAULT);
    for sender in 0..4 {
        let handle = RunLoop::current().handle();
        let check = move |n| NEXT.with(|next| assert_eq!(next[sender].replace(n + 1), n));
        thread::spawn(move || (0..EACH).for_each(|n| handle.post(move || check(n)).unwrap()));
    }
    run_until(|| NEXT.with(|next| next.iter().all(|n| n.get() == EACH)));
}

#[test]
fn a_producer_that_never_lets_the_queue_empty_starves_nothing() {
    /// Before it returns, another thread has posted its successor.
    fn flood() {
        let handle = RunLoop::current().handle();
        thread::spawn(move || handle.post(flood).unwrap()).join().unwrap();
    }
    let log = Log::default();
    flood();
    let _timer = Timer::after(ms(1)).start_once(log.says("timer"));
    let _others = [Kind::Port, Kind::Source, Kind::Observer, Kind::Task].map(|kind| kind.arrange(log.says("other")));
    run_until(|| log.len() == 5);
}

#[test]
fn a_wake_up_makes_a_sleeping_run_test_its_condition() {
    keep_alive(Mode::DEFAULT);
    let (flag, handle) = (Arc::new(AtomicBool::new(false)), RunLoop::current().handle());
    let raised = flag.clone();
    thread::spawn(move || {
        raised.store(true, SeqCst);
        handle.wake_up();
    });
    run_until(|| flag.load(SeqCst));
}

#[test]
fn a_stop_sent_outside_a_run_does_not_reach_the_next() {
    RunLoop::current().handle().stop();
    let _timer = Timer::after(ms(1)).start_once(count);
    assert_eq!((RunLoop::current().run(), RUNS.get()), (RunResult::Finished, 1));
}

#[test]
fn a_loop_is_waiting_only_while_it_sleeps() {
    let handle = RunLoop::current().handle();
    keep_alive(Mode::DEFAULT);
    assert!(!handle.is_waiting());
    let watcher = handle.clone();
    std::thread::spawn(move || {
        while !watcher.is_waiting() {
            std::thread::yield_now();
        }
        watcher.post(|| {
            assert!(!RunLoop::current().handle().is_waiting());
            RunLoop::current().stop();
        })
    });
    assert_eq!((run_mode(Mode::DEFAULT, LONG), handle.is_waiting()), (rondo_loop::RunResult::Stopped, false));
}

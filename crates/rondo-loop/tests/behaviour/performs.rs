//! The `performSelector` family, and resident threads.

use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Duration;

use rondo_loop::{
    CallError, LoopEnded, LoopThread, Mode, Perform, PerformKey, RunLoop, RunResult, Timer, VirtualClock,
};

use crate::support::*;

#[test]
fn performs_run_now_by_order_or_after_their_delay_and_then_the_run_finishes() {
    let (_clock, log) = (VirtualClock::install(), Log::default());
    let _performs = [
        Perform::after(ms(7)).start(log.stamps("late")),
        Perform::after(Duration::ZERO).start(log.says("soon")),
        Perform::ordered(2).start(log.says("c")),
        Perform::ordered(-1).start(log.says("a")),
        Perform::ordered(-1).start(log.says("b")),
        Perform::ordered(-9).in_modes(Mode::MODAL).start(log.says("modal")),
    ];
    Perform::now(log.says("now"));
    assert_eq!(RunLoop::current().run(), RunResult::Finished);
    assert_eq!(run_mode(Mode::MODAL, LONG), RunResult::Finished);
    assert_eq!(log.take(), "now a b c soon late@7 modal");
}

#[test]
fn a_handle_cancels_one_perform_and_a_key_all_that_share_it() {
    let (_clock, log) = (VirtualClock::install(), Log::default());
    let (key, other) = (PerformKey::new(), PerformKey::new());
    let its_key = key.clone();
    let first = Perform::ordered(0).key(&key).start(move || its_key.cancel_all());
    Perform::ordered(1).key(&key).start(log.says("ordered")).detach();
    Perform::after(ms(0)).key(&key).start(log.says("delayed")).detach();
    Perform::after(ms(1)).key(&other).start(log.says("kept")).detach();
    drop(Perform::ordered(0).key(&other).start(log.says("dropped")));
    let cancelled = Perform::after(LONG).key(&other).start(log.says("cancelled"));
    cancelled.cancel();
    assert_eq!((key.pending(), other.pending(), first.is_pending(), cancelled.is_pending()), (3, 1, true, false));
    RunLoop::current().run();
    assert_eq!((log.take().as_str(), key.pending(), other.pending(), first.is_pending()), ("kept", 0, 0, false));
}

#[test]
fn waiting_for_a_result_is_inline_on_the_loops_own_thread() {
    let resident = LoopThread::spawn("resident").unwrap();
    let own = resident.handle().clone();
    assert!(!own.is_current());
    let name =
        resident.handle().post_and_wait(move || own.post_and_wait(|| thread::current().name().map(String::from)));
    assert_eq!(name.unwrap().unwrap().as_deref(), Some("resident"));
}

#[test]
fn a_waiting_caller_hears_of_a_panic_and_of_the_loops_end() {
    let resident = LoopThread::spawn("resident").unwrap();
    let handle = resident.handle().clone();
    let panicked = handle.post_and_wait(|| panic!("number {}", 7));
    assert!(matches!(panicked, Err(CallError::Panicked(message)) if message == "number 7"));
    let call = handle.call_in_modes(Mode::MODAL, || ());
    let waiter = thread::spawn(move || handle.post_and_wait_in_modes(Mode::MODAL, || ()));
    resident.join().unwrap();
    assert!(matches!(waiter.join().unwrap(), Err(CallError::LoopEnded)));
    assert!(matches!(RunLoop::current().block_on(call).unwrap(), Err(CallError::LoopEnded)));
}

#[test]
fn joining_runs_what_was_posted_and_drops_the_rest_on_the_thread() {
    let (resident, seen) = (LoopThread::spawn("resident").unwrap(), Arc::new(Mutex::new(Vec::new())));
    let (handle, its_seen) = (resident.handle().clone(), seen.clone());
    let capture = OnDrop(move || its_seen.lock().unwrap().push(-1));
    resident.post(move || Timer::after(LONG).start_once(move || drop(capture)).detach()).unwrap();
    for number in 0..1000 {
        let seen = seen.clone();
        resident.post(move || seen.lock().unwrap().push(number)).unwrap();
    }
    resident.join().unwrap();
    assert_eq!(*seen.lock().unwrap(), (0..1000).chain([-1]).collect::<Vec<_>>());
    assert_eq!(handle.post(|| ()), Err(LoopEnded));
}

#[test]
fn a_resident_thread_outlasts_a_stop_and_a_panic_and_reports_the_panic() {
    let resident = LoopThread::spawn("resident").unwrap();
    resident.post(|| RunLoop::current().stop()).unwrap();
    resident.post(|| panic!("on purpose")).unwrap();
    assert_eq!(resident.handle().post_and_wait(|| 1).unwrap(), 1);
    assert_eq!(resident.join().unwrap_err().downcast_ref(), Some(&"on purpose"));
}

#[test]
fn a_resident_thread_may_drop_itself() {
    let (resident, (ended, end)) = (LoopThread::spawn("resident").unwrap(), mpsc::channel::<()>());
    let handle = resident.handle().clone();
    handle.post_in_modes(Mode::MODAL, move || drop(ended)).unwrap();
    handle.post(move || drop(resident)).unwrap();
    assert_eq!(end.recv_timeout(LONG), Err(mpsc::RecvTimeoutError::Disconnected));
}

#[test]
#[cfg(target_os = "linux")]
fn an_idle_resident_thread_is_never_scheduled() {
    let resident = LoopThread::spawn("idle").unwrap();
    resident.handle().post_and_wait(|| ()).unwrap();
    let ticking = LoopThread::spawn("ticking").unwrap();
    ticking.handle().post_and_wait(|| rondo_loop::Timer::every(ms(1000)).start(|_| ()).detach()).unwrap();
    let control = std::thread::spawn(|| crate::resting::thread_rests("ticking", 1));
    crate::resting::assert_thread_rests("idle");
    assert!(!control.join().unwrap(), "the check would not notice a wake-up each second");
}

#[test]
fn a_name_that_no_thread_can_have_is_refused() {
    assert_eq!(LoopThread::spawn("a\0b").unwrap_err().kind(), std::io::ErrorKind::InvalidInput);
}

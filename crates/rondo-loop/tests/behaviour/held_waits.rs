//! Turns from inside a wait, where the system keeps the thread in a loop of its own.

use std::io;
use std::ops::ControlFlow;
use std::thread;

use rondo_loop::{
    Activity, CalloopWaiter, Host, Mode, Observer, RunError, RunLoop, RunResult, SetWaiterError, Timer, Wait, sleep,
    unblock,
};

use crate::support::*;

/// Makes the first wait call `system` with a host in Tracking. Later waits are ordinary.
fn hold_first_wait(system: impl FnOnce(&mut Host) + 'static) {
    RunLoop::current().add_common_mode(Mode::TRACKING);
    keep_alive(Mode::DEFAULT);
    let mut system = Some(system);
    install_waiter(move |until| {
        let Some(system) = system.take() else { return park(until) };
        let mut host = Host::attach_inside_wait(Box::new(CalloopWaiter::default())).map_err(io::Error::other)?;
        host.set_mode(Mode::TRACKING);
        system(&mut host);
        Ok(())
    });
}

fn resume_until(host: &mut Host, done: impl Fn() -> bool) {
    while let ControlFlow::Continue(wait) = host.resume()
        && !done()
    {
        park(wait).unwrap();
    }
}

#[test]
fn a_held_wait_serves_its_own_mode_and_then_the_waiting_run_tests_its_condition() {
    let log = Log::default();
    let writer = log.clone();
    let note = move |activity| writer.push(format!("{activity}:{}", RunLoop::current().current_mode().unwrap()));
    let _observer = Observer::new(Activity::ENTRY | Activity::EXIT).start(note);
    let seen = log.clone();
    hold_first_wait(move |host| {
        RunLoop::current().post_in_modes(Mode::MODAL, seen.says("paused"));
        let _timer = Timer::after(ms(5)).start_once(seen.says("timer"));
        resume_until(host, || seen.len() == 3);
    });
    run_until(|| log.len() == 4);
    let [entry, exit] = [Activity::ENTRY, Activity::EXIT];
    assert_eq!(log.take(), format!("{entry}:default {entry}:tracking timer {exit}:tracking {exit}:default"));
}

#[test]
fn every_kind_of_callback_runs_in_a_held_wait_and_may_block_on_a_worker() {
    Kind::each(|kind| {
        let log = Log::default();
        let writer = log.clone();
        hold_first_wait(move |host| {
            let seen = writer.clone();
            let _handle = kind.arrange(move || {
                let work = async {
                    sleep(ms(1)).await;
                    unblock(|| (thread::sleep(ms(20)), 7).1).await.unwrap()
                };
                writer.push(RunLoop::current().block_on(work).unwrap());
            });
            resume_until(host, || seen.len() == 1);
            seen.push("released");
        });
        run_until(|| log.len() == 2);
        assert_eq!(log.take(), "7 released");
    });
}

#[test]
fn another_thread_wakes_a_held_wait_and_the_waits_after_it() {
    let handle = RunLoop::current().handle();
    let post_to_sleeper = move |block: fn()| {
        let handle = handle.clone();
        thread::spawn(move || {
            while !handle.is_waiting() {
                thread::yield_now();
            }
            handle.post(block).unwrap();
        });
    };
    let post = post_to_sleeper.clone();
    hold_first_wait(move |host| {
        assert_eq!(host.resume(), ControlFlow::Continue(Wait::Forever));
        post(|| RunLoop::current().stop());
        resume_until(host, || false);
    });
    assert_eq!(run_mode(Mode::DEFAULT, LONG), RunResult::Stopped, "the stop reaches the run that waits");
    post_to_sleeper(|| RunLoop::current().stop());
    assert_eq!(run_mode(Mode::DEFAULT, LONG), RunResult::Stopped);
}

#[test]
fn a_panic_in_a_held_wait_leaves_the_loop_as_it_was() {
    hold_first_wait(|host| {
        RunLoop::current().post(|| panic!("on purpose"));
        _ = host.resume();
    });
    assert!(panics(|| run_for(10)));
    install_waiter(|_| {
        assert_eq!(RunLoop::current().run(), RunResult::Failed);
        Ok(())
    });
    assert_eq!(run_for(0), RunResult::TimedOut);
    assert!(matches!(RunLoop::current().take_error(), Some(RunError::InsideWaiter)));
}

#[test]
fn only_one_host_attaches_and_only_inside_a_wait() {
    let attach = || Host::attach_inside_wait(Box::new(CalloopWaiter::default()));
    assert!(matches!(attach(), Err(SetWaiterError::NotWaiting)));
    hold_first_wait(move |_| assert!(matches!(attach(), Err(SetWaiterError::Hosted))));
    assert_eq!(run_for(0), RunResult::TimedOut);
}

//! The loop's side of the contract with a foreign waiter.

use std::io;
use std::rc::Rc;
use std::time::Duration;

use rondo_loop::{
    Activity, CalloopWaiter, Mode, Port, RunError, RunLoop, RunResult, SetWaiterError, Timer, VirtualClock, Wait,
};

use crate::support::*;

#[test]
fn a_port_triggered_inside_the_wait_is_served_by_the_same_turn() {
    let log = Log::default();
    let port = Port::new().start(log.says("port"));
    log.observe(Activity::BEFORE_TIMERS, "turn");
    let unparker = install_waiter(move |_| {
        port.signal();
        Ok(())
    });
    run_until(|| log.len() == 2);
    run_for(0);
    assert_eq!((log.take().as_str(), unparker.wakes()), ("turn port turn port", 0));
}

#[test]
fn anything_may_be_started_inside_the_wait() {
    Kind::each(|kind| {
        let log = Log::default();
        keep_alive(Mode::DEFAULT);
        let (say, mut handle) = (log.says("ran"), None);
        install_waiter(move |_| {
            handle.get_or_insert_with(|| {
                if matches!(kind, Kind::Observer) {
                    RunLoop::current().wake_up();
                }
                kind.arrange(say.clone())
            });
            Ok(())
        });
        run_until(|| log.len() == 1);
    });
}

#[test]
fn every_busy_turn_polls_the_waiter() {
    let log = Log::default();
    let writer = log.clone();
    install_waiter(move |until| {
        writer.push(format!("{until:?}"));
        Ok(())
    });
    for kind in [Kind::Timer, Kind::Source, Kind::Port] {
        let _handle = kind.arrange(|| RunLoop::current().stop());
        RunLoop::current().run();
        assert_eq!(log.take(), "Poll", "{kind:?}");
    }
}

#[test]
fn the_waiter_is_told_the_earliest_date() {
    let (log, date) = (Log::default(), RunLoop::current().now() + LONG);
    let writer = log.clone();
    let _timers = [date + LONG, date].map(|date| Timer::at(date).start(|_| ()));
    install_waiter(move |until| {
        writer.push(until == Wait::Until(date));
        RunLoop::current().stop();
        Ok(())
    });
    RunLoop::current().run();
    assert_eq!(log.take(), "true");
}

#[test]
fn only_the_first_post_to_a_sleeping_loop_invokes_the_waker() {
    keep_alive(Mode::DEFAULT);
    let handle = RunLoop::current().handle();
    let sender = handle.clone();
    let unparker = install_waiter(move |until| {
        if until == Wait::Forever {
            (0..10).for_each(|_| sender.post(|| RunLoop::current().stop()).unwrap());
        }
        park(until)
    });
    handle.post(|| ()).unwrap();
    handle.wake_up();
    drop(handle.hold_clock());
    assert_eq!(unparker.wakes(), 0);
    assert_eq!((RunLoop::current().run(), unparker.wakes()), (RunResult::Stopped, 1));
}

#[test]
fn a_waiters_error_ends_every_run() {
    let (log, run_loop) = (Log::default(), RunLoop::current());
    keep_alive(Mode::DEFAULT);
    log.observe(Activity::EXIT, "exit");
    install_waiter(|_| Err(io::Error::other("the display is gone")));
    let writer = log.clone();
    run_loop.post(move || writer.push(format!("{:?}", RunLoop::current().run())));
    assert_eq!(run_loop.run(), RunResult::Failed);
    assert_eq!(log.take(), "exit Failed exit");
    assert_eq!(run_loop.take_error().unwrap().to_string(), "the run loop cannot wait: the display is gone");
}

#[test]
fn a_run_inside_the_waiter_is_refused() {
    keep_alive(Mode::DEFAULT);
    install_waiter(|_| {
        assert_eq!(RunLoop::current().run(), RunResult::Failed);
        Ok(())
    });
    assert_eq!(run_for(0), RunResult::TimedOut);
    assert!(matches!(RunLoop::current().take_error(), Some(RunError::InsideWaiter)));
}

#[test]
fn the_waiter_cannot_change_during_a_run() {
    let log = Log::default();
    let writer = log.clone();
    RunLoop::current().post(move || {
        let result = RunLoop::current().set_waiter(Box::new(CalloopWaiter::default()));
        writer.push(matches!(result, Err(SetWaiterError::Running)));
    });
    run_for(0);
    assert_eq!(log.take(), "true");
}

#[test]
fn items_and_handles_survive_a_change_of_waiter() {
    let (run_loop, log) = (RunLoop::current(), Log::default());
    let (handle, hour) = (run_loop.handle(), Duration::from_secs(3600));
    let timer = Rc::new(Timer::after(hour).start_once(log.says("timer")));
    let date = timer.fire_date();
    let clock = VirtualClock::install();
    assert_eq!(run_loop.run(), RunResult::Finished);
    assert_eq!((log.take().as_str(), Some(clock.now())), ("timer", date));

    keep_alive(Mode::DEFAULT);
    install_waiter(park);
    std::thread::spawn(move || handle.post(|| RunLoop::current().stop()));
    assert_eq!(run_loop.run(), RunResult::Stopped);
}

//! Conditions, timeouts and fairness.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use std::time::Duration;

use rondo_loop::{Activity, Mode, Port, RunLoop, RunResult, Timer, VirtualClock};

use crate::support::*;

#[test]
fn a_condition_made_true_before_waiting_prevents_the_sleep() {
    let (clock, log) = (VirtualClock::install(), Log::default());
    keep_alive(Mode::DEFAULT);
    log.observe(Activity::BEFORE_WAITING, "before");
    log.observe(Activity::AFTER_WAITING, "after");
    let start = clock.now();
    // False again by the end of the turn: having held once is enough.
    assert_eq!(RunLoop::current().run_until(|| log.len() == 1, Duration::MAX), RunResult::ConditionMet);
    assert_eq!((log.take().as_str(), clock.now()), ("before after", start));
}

#[test]
fn a_condition_that_never_holds_times_out() {
    let clock = VirtualClock::install();
    keep_alive(Mode::DEFAULT);
    let start = clock.now();
    assert_eq!(RunLoop::current().run_until(|| false, ms(70)), RunResult::TimedOut);
    assert_eq!(clock.now() - start, ms(70));
}

#[test]
fn an_empty_mode_finishes_unless_the_condition_holds() {
    assert_eq!(RunLoop::current().run_until(|| false, Duration::MAX), RunResult::Finished);
    assert_eq!(RunLoop::current().run_until(|| true, Duration::MAX), RunResult::ConditionMet);
}

#[test]
fn huge_timeouts_still_serve_timers() {
    let (_clock, log) = (VirtualClock::install(), Log::default());
    for timeout in [Duration::MAX, Duration::MAX - ms(1), Duration::from_secs(1 << 34), Duration::from_secs(1 << 33)] {
        let _timer = Timer::after(ms(1)).start_once(log.says("fired"));
        assert_eq!(run_mode(Mode::DEFAULT, timeout), RunResult::Finished);
        assert_eq!(log.take(), "fired");
    }
}

#[test]
fn busy_ports_and_timers_take_turns() {
    let (clock, log) = (VirtualClock::install(), Log::default());
    for name in ["a", "b"] {
        let (port, say) = (Rc::new(OnceCell::<Port>::new()), log.says(name));
        let this = port.clone();
        let callback = move || {
            say();
            this.get().unwrap().signal();
        };
        port.get_or_init(|| Port::new().start(callback)).signal();
    }
    let say = log.says("timer");
    let _timer = Timer::after(ms(0)).repeating(ms(1)).start(move |timer| {
        say();
        timer.set_fire_date(clock.now());
    });
    run_until(|| log.len() == 8);
    assert_eq!(log.take(), "timer a timer b timer a timer b");
}

#[test]
fn triggers_merge() {
    let calls = Rc::new(Cell::new(0));
    let counter = calls.clone();
    let _clock = VirtualClock::install();
    let port = Port::new().start(move || counter.update(|calls| calls + 1));
    (0..3).for_each(|_| port.signal());
    run_for(10);
    assert_eq!(calls.get(), 1);
}

#[test]
fn a_run_until_a_date_ends_at_it_and_takes_one_turn_if_it_has_passed() {
    let (clock, log) = (VirtualClock::install(), Log::default());
    let date = clock.now() + ms(30);
    keep_alive(Mode::DEFAULT);
    assert_eq!((RunLoop::current().run_until_date(date), clock.now()), (RunResult::TimedOut, date));
    log.observe(Activity::BEFORE_TIMERS, "turn");
    assert_eq!((RunLoop::current().run_until_date(date - ms(1)), log.len()), (RunResult::TimedOut, 1));
}

#[test]
fn the_dump_lists_each_modes_items_and_counts_a_crowd() {
    let _clock = VirtualClock::install();
    let (line, _timer) = (line!(), Timer::every(ms(16)).in_modes(Mode::named("mine")).start(|_| ()));
    let _source = Kind::Source.arrange(|| ());
    (0..103).for_each(|_| RunLoop::current().post(|| ()));
    let dump = format!("{:#?}", RunLoop::current());
    let (default, mine) = dump.split_once("mine: [").unwrap();
    assert!(default.contains("default: [") && default.contains("order 0, signalled") && default.contains("and 3 more"));
    assert!(mine.contains(&format!("runs.rs:{line}:")) && mine.contains("due in 16ms, every 16ms"), "{dump}");
}

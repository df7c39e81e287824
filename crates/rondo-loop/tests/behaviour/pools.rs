//! Release pools.

use std::sync::mpsc;
use std::thread;

use rondo_loop::{Activity, Mode, Observer, RunLoop, Source, Timer, VirtualClock, autorelease, autorelease_pool};

use crate::support::*;

fn release(log: &Log, word: &'static str) {
    autorelease(OnDrop(log.says(word)));
}

#[test]
fn a_runs_pool_surrounds_even_the_first_and_last_observers() {
    let (_clock, log) = (VirtualClock::install(), Log::default());
    for (order, name) in [(i32::MIN, "first"), (i32::MAX, "last")] {
        let log = log.clone();
        let observer = Observer::new(Activity::ENTRY | Activity::BEFORE_WAITING | Activity::EXIT).order(order);
        observer
            .start(move |activity| {
                log.push(activity);
                release(&log, name);
            })
            .detach();
    }
    log.observe(Activity::AFTER_WAITING, "woke");
    let writer = log.clone();
    let _timer = Timer::after(ms(1)).start_once(move || release(&writer, "timer"));
    RunLoop::current().run();
    assert_eq!(
        log.take(),
        "ENTRY ENTRY BEFORE_WAITING BEFORE_WAITING last first last first woke EXIT EXIT last first timer"
    );
}

#[test]
fn scopes_nest_and_a_drop_may_autorelease() {
    let log = Log::default();
    autorelease_pool(|| {
        release(&log, "outer");
        let writer = log.clone();
        autorelease_pool(|| autorelease(OnDrop(move || release(&writer, "inner"))));
        log.push("between");
    });
    assert_eq!(log.take(), "inner between outer");
}

#[test]
fn a_nested_run_drains_only_its_own_pool() {
    Kind::each(|kind| {
        let (_clock, log) = (VirtualClock::install(), Log::default());
        keep_alive(Mode::DEFAULT);
        let writer = log.clone();
        let _handle = kind.arrange(move || {
            release(&writer, "outer");
            let inner = writer.clone();
            RunLoop::current().post_in_modes(Mode::MODAL, move || release(&inner, "inner"));
            run_mode(Mode::MODAL, LONG);
            writer.push("returned");
        });
        run_for(5);
        assert_eq!(log.take(), "inner returned outer");
    });
}

#[test]
fn a_loop_that_never_waits_drains_every_turn() {
    let log = Log::default();
    log.observe(Activity::BEFORE_WAITING, "waiting");
    let writer = log.clone();
    signal_for_ever(move || {
        writer.push("call");
        release(&writer, "drop");
    });
    run_until(|| log.len() >= 6);
    assert_eq!(log.take(), "call drop call drop call drop");
}

#[test]
fn a_thread_that_never_runs_its_loop_drains_at_its_end() {
    let (sender, drops) = mpsc::channel();
    let late = sender.clone();
    let body = move || {
        autorelease(OnDrop(move || {
            let late = late.clone();
            autorelease(OnDrop(move || late.send("dropped").unwrap()));
        }));
        sender.send("returned").unwrap();
    };
    thread::spawn(body).join().unwrap();
    assert_eq!(drops.try_iter().collect::<Vec<_>>(), ["returned", "dropped"]);
}

#[test]
fn a_panic_in_a_callback_or_in_a_drop_leaves_nothing_in_the_pool() {
    let log = Log::default();
    let writer = log.clone();
    let source = Source::new().start(move || {
        release(&writer, "callback");
        panic!("on purpose");
    });
    source.signal();
    assert!(panics(|| run_for(0)));
    assert!(panics(|| autorelease_pool(|| {
        release(&log, "behind");
        autorelease(OnDrop(|| panic!("on purpose")));
    })));
    assert_eq!(log.take(), "callback behind");
}

//! One task per turn.

use std::cell::OnceCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use rondo_loop::{Activity, Mode, Observer, RunLoop, RunResult, Slicer, Source, VirtualClock};

use crate::support::*;

/// A slicer with a task for each word, and a log in which `|` begins a turn.
fn slicer_of(words: &[&'static str]) -> (VirtualClock, Slicer, Log) {
    let (clock, slicer, log) = (VirtualClock::install(), Slicer::new(), Log::default());
    log.observe(Activity::BEFORE_TIMERS, "|");
    words.iter().for_each(|&word| slicer.push(log.says(word)).detach());
    (clock, slicer, log)
}

#[test]
fn tasks_drain_one_per_turn_without_sleeping_and_then_the_loop_rests() {
    let (clock, slicer, log) = slicer_of(&["a", "b", "c"]);
    keep_alive(Mode::DEFAULT);
    let start = clock.now();
    let _at_rest = Observer::new(Activity::BEFORE_WAITING).start(move |_| assert_eq!(clock.now(), start));
    assert_eq!(slicer.len(), 3);
    run_for(1000);
    assert_eq!((log.take().as_str(), slicer.is_empty()), ("| a | b | c", true));
}

#[test]
fn a_cancelled_task_uses_no_turn() {
    let (_clock, slicer, log) = slicer_of(&["a"]);
    let cancelled = slicer.push(log.says("cancelled"));
    slicer.push(log.says("b")).detach();
    drop(cancelled);
    assert_eq!(slicer.len(), 2);
    run_until(|| slicer.is_empty());
    assert_eq!(log.take(), "| a | b");
}

#[test]
fn its_modes_are_non_empty_exactly_while_it_has_work() {
    let (_clock, slicer, log) = slicer_of(&[]);
    let task = slicer.push(|| ());
    assert_eq!(run_for(0), RunResult::TimedOut);
    drop(task);
    assert_eq!(run_for(0), RunResult::Finished);
    assert_eq!(log.take(), "|");
}

#[test]
fn a_run_that_only_the_slicer_kept_going_finishes_with_the_last_task() {
    let (_clock, _slicer, log) = slicer_of(&["a", "b"]);
    assert_eq!(RunLoop::current().run(), RunResult::Finished);
    assert_eq!(log.take(), "| a | b");
}

#[test]
fn it_pauses_outside_its_modes_until_they_are_changed() {
    let (_clock, slicer, log) = slicer_of(&["a", "b"]);
    let slicer = slicer.in_modes(Mode::DEFAULT);
    RunLoop::current().add_common_mode(Mode::TRACKING);
    keep_alive(Mode::TRACKING);
    run_mode(Mode::TRACKING, ms(100));
    assert_eq!(log.take(), "|");
    slicer.set_modes(Mode::COMMON);
    run_mode(Mode::TRACKING, ms(100));
    assert_eq!(log.take(), "| a | b");
}

#[test]
fn a_task_pushed_by_a_later_observer_runs_without_a_sleep() {
    let (clock, slicer, log) = slicer_of(&["a"]);
    let (start, pusher, say) = (clock.now(), slicer.clone(), log.says("b"));
    let commit = Observer::new(Activity::BEFORE_WAITING).order(Slicer::ORDER + 1).once();
    let _commit = commit.start(move |_| pusher.push(say.clone()).detach());
    run_until(|| log.len() == 4);
    assert_eq!((log.take().as_str(), clock.now()), ("| a | b", start));
}

#[test]
fn busy_sources_delay_a_task_by_about_a_frame() {
    let (clock, slicer, log) = slicer_of(&["a", "b"]);
    let source = Rc::new(OnceCell::<Source>::new());
    let this = source.clone();
    let busy = move || {
        clock.advance(ms(6));
        this.get().unwrap().signal();
    };
    source.get_or_init(|| Source::new().start(busy)).signal();
    run_until(|| slicer.is_empty());
    assert_eq!(log.take(), "| | | a | | | b");
}

#[test]
fn a_slow_turn_does_not_get_a_second_task_from_the_guard() {
    let (clock, slicer, log) = slicer_of(&["a", "b", "c"]);
    let commit = Observer::new(Activity::BEFORE_WAITING).order(Slicer::ORDER + 1);
    let _slow_commit = commit.start(move |_| clock.advance(ms(40)));
    run_until(|| slicer.is_empty());
    assert_eq!(log.take(), "| a | b | c");
}

#[test]
fn later_tasks_go_on_under_a_task_that_runs_the_loop() {
    let (_clock, slicer, log) = slicer_of(&[]);
    let say = log.says("returned");
    let nest = move || {
        run_for(100);
        say();
    };
    slicer.push(nest).detach();
    ["a", "b"].iter().for_each(|&word| slicer.push(log.says(word)).detach());
    run_until(|| slicer.is_empty());
    assert_eq!(log.take(), "| | a | b returned");
}

#[test]
fn the_queue_outlasts_a_panic() {
    let (_clock, slicer, log) = slicer_of(&[]);
    slicer.push(|| panic!("on purpose")).detach();
    slicer.push(log.says("a")).detach();
    assert!(catch_unwind(AssertUnwindSafe(|| run_for(10))).is_err());
    run_until(|| slicer.is_empty());
    assert_eq!(log.take(), "| | a");
}

#[test]
fn dropping_the_last_clone_drops_the_tasks() {
    let (_clock, slicer, log) = slicer_of(&[]);
    let captured = OnDrop(log.says("freed"));
    let _task = slicer.push(move || drop(captured));
    drop(slicer);
    assert_eq!((log.take().as_str(), run_for(10)), ("freed", RunResult::Finished));
}

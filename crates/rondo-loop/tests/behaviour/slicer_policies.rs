//! A slicer's priorities, bound and deadline.

use std::time::Duration;

use rondo_loop::{Activity, Observer, RunLoop, Slicer, Timer, VirtualClock};

use crate::support::*;

#[test]
fn tasks_run_by_priority_and_then_by_age() {
    let (log, slicer) = (Log::default(), Slicer::new());
    let tasks = [("d", 0), ("b", 5), ("e", 0), ("a", -1), ("c", 5)];
    let tasks = tasks.map(|(name, priority)| slicer.push_with_priority(priority, log.says(name)));
    tasks[3].set_priority(6);
    RunLoop::current().run();
    assert_eq!(log.take(), "a b c d e");
}

#[test]
fn the_bound_drops_the_oldest_whatever_its_priority() {
    let (log, slicer) = (Log::default(), Slicer::new().bounded(3));
    let tasks = [9, 1, 2, 3].map(|priority| slicer.push_with_priority(priority, log.says(priority)));
    assert_eq!(tasks.each_ref().map(|task| task.is_pending()), [false, true, true, true]);
    slicer.set_bound(Some(2));
    RunLoop::current().run();
    assert_eq!(log.take(), "3 2");
}

/// Frames as a toolkit makes them: a timer makes one due and moves the deadline on, and a later observer draws it.
fn draw_frames(slicer: &Slicer, log: &Log, period: Duration) -> Timer {
    let (slicer, stamp, run_loop) = (slicer.clone(), log.stamps("frame"), RunLoop::current());
    slicer.set_deadline(Some(run_loop.now() + period));
    Timer::every(period).start(move |_| {
        slicer.set_deadline(Some(run_loop.now() + period));
        let stamp = stamp.clone();
        Observer::new(Activity::BEFORE_WAITING).order(Slicer::ORDER + 1).once().start(move |_| stamp()).detach();
    })
}

fn push_tasks(slicer: &Slicer, clock: &VirtualClock, log: &Log, count: usize, cost: Duration) {
    for _ in 0..count {
        let (clock, stamp) = (clock.clone(), log.stamps("task"));
        slicer.push(move || (stamp(), clock.advance(cost)).1).detach();
    }
}

#[test]
fn a_task_that_would_delay_a_frame_runs_straight_after_it() {
    let (clock, log, slicer) = (VirtualClock::install(), Log::default(), Slicer::new());
    let _frames = draw_frames(&slicer, &log, ms(16));
    push_tasks(&slicer, &clock, &log, 7, ms(5));
    run_for(40);
    assert_eq!(log.take(), "task@0 task@5 task@10 frame@16 task@16 task@21 task@26 frame@32 task@32");
}

#[test]
fn a_deadline_that_is_always_near_still_lets_a_task_run_each_frame() {
    let (clock, log, slicer) = (VirtualClock::install(), Log::default(), Slicer::new());
    let _frames = draw_frames(&slicer, &log, ms(2));
    push_tasks(&slicer, &clock, &log, 3, ms(0));
    run_for(7);
    assert_eq!(log.take(), "frame@2 task@2 frame@4 task@4 frame@6 task@6");
}

#[test]
fn a_held_task_sleeps_and_a_later_deadline_or_none_releases_it() {
    for later in [Some(ms(50)), None] {
        let (clock, log, slicer) = (VirtualClock::install(), Log::default(), Slicer::new());
        let (start, say) = (clock.now(), log.says("|"));
        let _observer = Observer::new(Activity::AFTER_WAITING).start(move |_| say());
        slicer.set_deadline(Some(start + ms(2)));
        push_tasks(&slicer, &clock, &log, 1, ms(0));
        let moved = slicer.clone();
        let _move = Timer::after(ms(1)).start_once(move || moved.set_deadline(later.map(|later| start + later)));
        run_for(3);
        assert_eq!(log.take(), "| task@1 |");
    }
}

#[test]
fn a_deadline_that_has_passed_holds_nothing_back() {
    let (clock, log, slicer) = (VirtualClock::install(), Log::default(), Slicer::new());
    slicer.set_deadline(Some(clock.now()));
    push_tasks(&slicer, &clock, &log, 2, ms(0));
    RunLoop::current().run();
    assert_eq!(log.take(), "task@0 task@0");
}

#[test]
fn busy_sources_and_a_deadline_together_do_not_starve_a_task() {
    let (clock, log, slicer) = (VirtualClock::install(), Log::default(), Slicer::new());
    let _frames = draw_frames(&slicer, &log, ms(17));
    push_tasks(&slicer, &clock, &log, 2, ms(0));
    signal_for_ever(move || clock.advance(ms(1)));
    run_for(50);
    assert_eq!(log.take(), "task@21 task@37");
}

#[test]
fn a_task_is_cancelled_through_a_handle_that_is_kept() {
    let (log, slicer) = (Log::default(), Slicer::new());
    let tasks = ["a", "b"].map(|name| slicer.push(log.says(name)));
    tasks[0].cancel();
    assert_eq!(tasks.each_ref().map(|task| task.is_pending()), [false, true]);
    RunLoop::current().run();
    assert_eq!((log.take().as_str(), RunLoop::current().turn_count()), ("b", 1));
}

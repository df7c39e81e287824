//! Far more work than usual.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use rondo_loop::{
    Activity, AfterSource, Mode, Observer, RunLoop, RunResult, Slicer, Timer, VirtualClock, autorelease, sleep,
};

use crate::support::*;

#[test]
fn under_a_source_that_signals_itself_for_ever_all_else_goes_on() {
    let (clock, log, live) = (VirtualClock::install(), Log::default(), Rc::new(()));
    log.observe(Activity::BEFORE_WAITING, "waited");
    signal_for_ever(move || {
        assert_eq!(Rc::strong_count(&live), 1, "the pool was not drained");
        autorelease(live.clone());
        clock.advance(ms(1));
    });
    let (slicer, run_loop, awoke) = (Slicer::new(), RunLoop::current(), log.says("future"));
    let _task = slicer.push(log.says("task"));
    let _future = run_loop.spawn(async move { (sleep(ms(30)).await, awoke()) });
    let _timer = Timer::after(ms(50)).start_once(log.stamps("timer"));
    let _port = Kind::Port.arrange(log.says("port"));
    let _stop = Timer::after(ms(1000)).start_once(move || run_loop.handle().stop());
    assert_eq!(RunLoop::current().run(), RunResult::Stopped);
    assert_eq!(log.take(), "port task future timer@50");
}

#[test]
fn a_million_timers_fire_in_order_and_on_time() {
    let (clock, mut rng) = (VirtualClock::install(), fastrand::Rng::with_seed(1));
    let fired = Rc::new((Cell::new(0), Cell::new(Duration::ZERO), clock.now()));
    let start = |_| {
        let (delay, fired) = (ms(rng.u64(1..=1000)), fired.clone());
        Timer::after(delay).start_once(move || {
            let (count, last, start) = &*fired;
            assert!(last.replace(delay) <= delay && RunLoop::current().now() == *start + delay);
            count.update(|count| count + 1);
        })
    };
    let mut timers: Vec<_> = (0..1_000_000).map(start).collect();
    timers.truncate(900_000);
    assert_eq!(RunLoop::current().run(), RunResult::Finished);
    assert_eq!((fired.0.get(), Rc::strong_count(&fired), RunLoop::current().turn_count()), (900_000, 1, 1000));
}

/// Enough that work for each pair of them would not end.
const MANY: usize = 100_000;

#[test]
fn many_observers_keep_their_order_as_most_come_and_go() {
    let (calls, mut rng) = (Rc::new(RefCell::new(Vec::new())), fastrand::Rng::with_seed(1));
    let start = |number| {
        let (order, calls) = (rng.i32(0..100), calls.clone());
        Observer::new(Activity::ENTRY).order(order).start(move |_| calls.borrow_mut().push((order, number)))
    };
    let mut observers: Vec<_> = (0..MANY).map(start).collect();
    rng.shuffle(&mut observers);
    observers.truncate(1000);
    keep_alive(Mode::DEFAULT);
    run_for(0);
    assert!(calls.borrow().len() == 1000 && calls.borrow().is_sorted());
}

#[test]
fn much_work_waits_through_many_turns_of_another_mode_and_then_runs_in_order() {
    for kind in [Kind::Block, Kind::Source, Kind::Port] {
        let (run_loop, calls) = (RunLoop::current(), Rc::new(Cell::new(0)));
        let arrange = |number| {
            let calls = calls.clone();
            // It keeps the blocks from being stored as one run of like ones.
            run_loop.post_in_modes(Mode::DEFAULT, || ());
            kind.arrange(move || assert_eq!(calls.replace(number + 1), number))
        };
        let _items: Vec<_> = (0..MANY).map(arrange).collect();
        keep_alive(Mode::MODAL);
        (0..MANY).for_each(|_| assert_eq!(run_mode(Mode::MODAL, Duration::ZERO), RunResult::TimedOut));
        assert_eq!(calls.get(), 0);
        while calls.get() < MANY {
            assert_ne!(run_loop.run_in_mode(Mode::DEFAULT, Duration::ZERO, AfterSource::Return), RunResult::Finished);
        }
    }
}

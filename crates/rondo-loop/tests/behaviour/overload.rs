//! Far more work than usual.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use rondo_loop::{Activity, RunLoop, RunResult, Slicer, Timer, VirtualClock, autorelease, sleep};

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

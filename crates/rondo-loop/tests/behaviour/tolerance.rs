//! Timers that may be late, to share a wake-up.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use rondo_loop::{Activity, Mode, Observer, RunLoop, Timer, VirtualClock};

use crate::support::*;

#[test]
fn overlapping_tolerances_share_one_wake_up() {
    let (_clock, log) = (VirtualClock::install(), Log::default());
    log.observe(Activity::AFTER_WAITING, "woke");
    for (date, tolerance) in [(100, 50), (120, 100), (150, 0), (151, 9)] {
        Timer::after(ms(date)).tolerance(ms(tolerance)).start_once(log.stamps(date)).detach();
    }
    RunLoop::current().run();
    assert_eq!(log.take(), "woke 100@150 120@150 150@150 woke 151@160");
}

#[test]
fn a_repeating_timer_keeps_its_grid_and_skips_no_tick() {
    let (_clock, log) = (VirtualClock::install(), Log::default());
    let stamp = log.stamps("tick");
    let _timer = Timer::every(ms(10)).tolerance(Duration::MAX).start(move |_| stamp());
    run_for(39);
    assert_eq!(log.take(), "tick@15 tick@25 tick@35");
}

#[test]
fn tolerance_can_change_and_follows_the_timer_between_modes() {
    let (_clock, log) = (VirtualClock::install(), Log::default());
    let [a, b] = ["a", "b"].map(|name| Timer::after(ms(10)).tolerance(ms(50)).start_once(log.stamps(name)));
    a.set_tolerance(Duration::ZERO);
    b.set_tolerance(ms(20));
    b.add_to_mode(Mode::MODAL);
    b.remove_from_mode(Mode::COMMON);
    assert_eq!((a.tolerance(), b.tolerance()), (ms(0), ms(20)));
    RunLoop::current().run();
    b.set_fire_date(RunLoop::current().now() + ms(5));
    run_mode(Mode::MODAL, LONG);
    assert_eq!(log.take(), "a@10 b@35");
}

/// Waking at the earliest end of a window, again and again, is known to be optimal.
#[test]
fn random_timers_fire_within_their_windows_with_the_fewest_wake_ups() {
    let clock = VirtualClock::install();
    for seed in 0..50 {
        let (mut rng, start) = (fastrand::Rng::with_seed(seed), clock.now());
        let (wake_ups, fired) = (Rc::new(Cell::new(0)), Rc::new(RefCell::new(Vec::new())));
        let counter = wake_ups.clone();
        let _observer = Observer::new(Activity::AFTER_WAITING).start(move |_| counter.update(|count| count + 1));
        let mut windows = Vec::new();
        for _ in 0..300 {
            let (date, tolerance) = (rng.u64(1..1000), rng.u64(0..100));
            let (fired, clock, window) = (fired.clone(), clock.clone(), date..=date + tolerance);
            let timer = Timer::after(ms(date)).tolerance(ms(rng.u64(0..100))).start_once(move || {
                fired.borrow_mut().push(window.contains(&((clock.now() - start).as_millis() as u64)));
            });
            timer.set_tolerance(ms(tolerance));
            if rng.bool() {
                timer.detach();
                windows.push((date + tolerance, date));
            }
        }
        RunLoop::current().run();
        assert_eq!(fired.take(), vec![true; windows.len()], "seed {seed}");
        windows.sort_unstable();
        let wake = |(count, last), &(end, date)| if date > last { (count + 1, end) } else { (count, last) };
        assert_eq!(wake_ups.get(), windows.iter().fold((0, 0), wake).0, "seed {seed}");
    }
}

//! Timers.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use rondo_loop::{Mode, Modes, RunLoop, RunResult, Source, Timer, VirtualClock};

use crate::support::*;

#[test]
fn a_repeating_timer_keeps_its_grid_through_a_stall() {
    let (clock, log) = (VirtualClock::install(), Log::default());
    let (start, writer) = (clock.now(), log.clone());
    let _timer = Timer::every(ms(10)).start({
        let clock = clock.clone();
        move |_| {
            writer.push((clock.now() - start).as_millis());
            clock.advance(ms(3));
        }
    });
    run_for(25);
    clock.advance(ms(1000));
    run_for(20);
    assert_eq!(log.take(), "10 20 1025 1030 1040");
}

#[test]
fn a_zero_delay_timer_that_rearms_itself_does_not_hold_the_loop() {
    fn rearm(log: Log, source: Rc<Source>) {
        let fire = move || {
            log.push("timer");
            source.signal();
            rearm(log, source);
        };
        Timer::after(Duration::ZERO).start_once(fire).detach();
    }
    let (_clock, log) = (VirtualClock::install(), Log::default());
    let say = log.says("source");
    let source = Source::new().start(move || {
        say();
        RunLoop::current().stop();
    });
    rearm(log.clone(), Rc::new(source));
    assert_eq!(RunLoop::current().run(), RunResult::Stopped);
    assert_eq!(log.take(), "timer source timer");
}

#[test]
fn a_zero_period_fires_once_a_turn() {
    let (clock, log) = (VirtualClock::install(), Log::default());
    let say = log.says("tick");
    let _timer = Timer::every(Duration::ZERO).start(move |_| say());
    run_for(0);
    clock.advance(LONG);
    run_for(0);
    assert_eq!(log.take(), "tick tick");
}

#[test]
fn far_dates_never_come_and_do_not_disturb_near_ones() {
    let log = Log::default();
    let never = Timer::every(Duration::MAX).start(|_| unreachable!());
    let _far = Timer::at(Instant::now() + Duration::from_secs(1 << 33)).start(|_| unreachable!());
    let say = log.says("once");
    let once = Timer::after(ms(1)).repeating(Duration::MAX).start(move |_| say());
    run_until(|| log.len() == 1);
    assert_eq!((never.fire_date(), once.fire_date(), once.is_valid()), (None, None, true));

    // The real waiter now sleeps towards the far date.
    let _stopper = Kind::Observer.arrange(|| {
        let handle = RunLoop::current().handle();
        std::thread::spawn(move || handle.stop());
    });
    assert_eq!(RunLoop::current().run(), RunResult::Stopped);
}

#[test]
fn a_timer_started_in_a_batch_waits_for_the_next_turn_even_in_a_reused_slot() {
    let (_clock, log) = (VirtualClock::install(), Log::default());
    let victim = Rc::new(RefCell::new(None));
    let (slot, say) = (victim.clone(), log.says("new"));
    let _first = Timer::after(ms(0)).start_once(move || {
        slot.take();
        Timer::after(ms(0)).start_once(say).detach();
    });
    victim.replace(Some(Timer::after(ms(0)).start_once(log.says("victim"))));
    run_for(0);
    assert_eq!(log.take(), "");
    run_for(0);
    assert_eq!(log.take(), "new");
}

/// Enough timers, edits and lateness to go through the heap's sweeps and its bulk path.
#[test]
fn many_timers_fire_in_order_after_random_edits() {
    for seed in 0..20 {
        let (clock, mut rng) = (VirtualClock::install(), fastrand::Rng::with_seed(seed));
        let fired = Rc::new(RefCell::new(Vec::new()));
        // Each is (date, when it was dated, name, handle).
        let mut model: Vec<(Instant, usize, usize, Timer)> = Vec::new();
        for step in 0..6000 {
            let date = clock.now() + Duration::from_micros(rng.u64(..200) * 250);
            let chosen = rng.usize(..model.len().max(1));
            match rng.u8(..100) {
                _ if model.len() < 20 + 50 * seed as usize => {
                    let fired = fired.clone();
                    model.push((date, step, step, Timer::at(date).start_once(move || fired.borrow_mut().push(step))));
                }
                0..40 => drop(model.swap_remove(chosen)),
                40..70 => {
                    model[chosen].3.set_fire_date(date);
                    (model[chosen].0, model[chosen].1) = (date, step);
                }
                70..85 => model[chosen].3.add_to_mode(Mode::MODAL),
                85..99 => model[chosen].3.remove_from_mode(Mode::MODAL),
                _ => {
                    clock.advance(ms(rng.u64(..30)));
                    run_for(0);
                    model.sort_by_key(|timer| (timer.0, timer.1));
                    let due: Vec<_> = model.extract_if(.., |timer| timer.0 <= clock.now()).map(|t| t.2).collect();
                    assert_eq!(fired.take(), due, "seed {seed}, step {step}");
                }
            }
        }
    }
}

/// Setting the wall clock takes privileges, so this shows instead that dates come from a clock that ignores it.
#[test]
fn the_real_clock_is_the_monotonic_one() {
    let before = std::time::Instant::now();
    let timer = Timer::after(LONG).start(|_| ());
    let (date, after) = (timer.fire_date().unwrap(), std::time::Instant::now());
    assert!((before + LONG..=after + LONG).contains(&date));
}

#[test]
fn equal_dates_are_ordered_by_when_the_timers_joined_the_mode_that_runs() {
    for (mode, expected) in [(Mode::DEFAULT, "a b c"), (Mode::MODAL, "b a c"), (Mode::TRACKING, "a c b")] {
        let (clock, log) = (VirtualClock::install(), Log::default());
        let date = clock.now() + ms(10);
        let [a, b, c] = ["a", "b", "c"].map(|name| Timer::at(date).in_modes(Modes::NONE).start_once(log.says(name)));
        [&c, &b, &a].into_iter().for_each(|timer| timer.add_to_mode(Mode::MODAL));
        [&a, &b, &c].into_iter().for_each(|timer| timer.add_to_mode(Mode::COMMON));
        [&b, &a, &c].into_iter().for_each(|timer| timer.add_to_mode(Mode::TRACKING));
        c.set_fire_date(date);
        b.remove_from_mode(Mode::TRACKING);
        b.add_to_mode(Mode::TRACKING);
        run_mode(mode, LONG);
        assert_eq!(log.take(), expected, "in {mode}");
    }
}

#[test]
fn a_timer_prints_itself_and_not_its_loop() {
    let timers = ["one", "other"].map(|name| Timer::after(LONG).label(name).in_modes(Mode::MODAL).start(|_| ()));
    let text = format!("{:?}", timers[0]);
    assert!(text.contains("{modal}") && !text.contains("other"), "{text}");
}

#[test]
fn firing_by_hand_keeps_a_repeating_timers_dates_and_uses_up_a_one_shot() {
    let (_clock, log) = (VirtualClock::install(), Log::default());
    let tick = log.stamps("tick");
    let repeating = Timer::every(ms(10)).start(move |timer| {
        tick();
        timer.fire();
        // A nested run takes the date of a timer that is in mid-call out of the queue.
        run_for(1);
    });
    let once = Timer::after(LONG).in_modes(Mode::MODAL).start_once(log.stamps("once"));
    run_for(4);
    [&repeating, &once, &once, &repeating].into_iter().for_each(Timer::fire);
    assert_eq!((log.take().as_str(), repeating.is_valid(), once.is_valid()), ("tick@4 once@5 tick@5", true, false));
    run_for(20);
    assert_eq!(log.take(), "tick@10 tick@20");
}

#[test]
fn a_due_timer_that_another_fires_by_hand_is_called_again_only_if_it_repeats() {
    let (_clock, log) = (VirtualClock::install(), Log::default());
    let others = std::rc::Rc::new(std::cell::OnceCell::<[Timer; 2]>::new());
    let (its_others, tick) = (others.clone(), log.stamps("tick"));
    let _first = Timer::after(ms(10)).start_once(move || its_others.get().unwrap().iter().for_each(Timer::fire));
    others.get_or_init(|| {
        [Timer::after(ms(10)).start_once(log.stamps("once")), Timer::every(ms(10)).start(move |_| tick())]
    });
    run_for(25);
    assert_eq!(log.take(), "once@10 tick@10 tick@10 tick@20");
}

#[test]
fn a_modes_next_fire_date_is_that_of_its_first_timer_even_in_the_middle_of_a_batch() {
    let (clock, log, run_loop) = (VirtualClock::install(), Log::default(), RunLoop::current());
    let start = clock.now();
    let next = move |mode| RunLoop::current().next_fire_date(mode).map(|date| (date - start).as_millis());
    assert_eq!(next(Mode::DEFAULT), None);
    let _modal = Timer::after(ms(5)).in_modes(Mode::MODAL).start_once(|| ());
    let timers = [10, 15, 20, 90].map(|delay| {
        let log = log.clone();
        Timer::after(ms(delay)).tolerance(ms(1)).start_once(move || log.push(format!("{:?}", next(Mode::DEFAULT))))
    });
    timers[1].invalidate();
    assert_eq!([Mode::DEFAULT, Mode::MODAL, Mode::TRACKING].map(next), [Some(10), Some(5), None]);
    clock.advance(ms(30));
    run_loop.run();
    assert_eq!(log.take(), "Some(20) Some(90) None");
}

//! Display links and tweens.

use std::ops::ControlFlow;
use std::time::Duration;

use rondo_loop::{Activity, Observer};
use rondo_ui::testing::Harness;
use rondo_ui::{DisplayLink, Easing, Tween, View};

use crate::support::*;

#[test]
fn a_display_link_ticks_once_per_refresh_on_an_even_grid_and_costs_nothing_once_dropped() {
    let (harness, view, ticks, wakes) = (Harness::new(), View::new(), Log::new(), Log::new());
    let window = harness.show(&view, SIZE);
    window.set_refresh_interval(ms(10));
    harness.advance(ms(100));
    let (tick, clock) = (ticks.writer(), harness.clock().clone());
    let link = DisplayLink::start(&view, move |time| {
        tick(time);
        clock.advance(ms(3));
        ControlFlow::Continue(())
    });
    harness.advance(ms(995));
    let times = ticks.take();
    assert!(times.len() == 100 && times.windows(2).all(|pair| pair[1] - pair[0] == ms(10)));

    drop(link);
    harness.settle();
    let _wakes = Observer::new(Activity::AFTER_WAITING).start(wakes.writer());
    harness.advance(ms(10_000));
    assert_eq!((ticks.take().len(), wakes.take().len()), (0, 1));
}

#[test]
fn a_display_link_waits_for_a_window_and_ends_with_its_view() {
    let (harness, view, log) = (Harness::new(), View::new(), Log::new());
    let tick = log.writer();
    let link = DisplayLink::start(&view, move |time| {
        tick(time);
        ControlFlow::Continue(())
    });
    harness.advance(ms(100));
    assert_eq!(log.take(), Vec::<std::time::Instant>::new());
    let window = harness.show(view, SIZE);
    assert!(link.is_running() && log.take().len() == 1);
    window.close();
    assert!(!link.is_running());
}

#[test]
fn a_tween_follows_the_clock_and_ends_on_its_target_even_while_hidden() {
    for (hertz, hidden, frames) in [(25, false, 6), (125, false, 26), (125, true, 3)] {
        let (harness, view, log) = (Harness::new(), View::new(), Log::new());
        let window = harness.show(&view, SIZE);
        window.set_refresh_interval(Duration::from_secs(1) / hertz);
        if hidden {
            window.hide();
        }
        harness.advance(ms(500));
        let (record, clock, start) = (log.writer(), harness.clock().clone(), harness.clock().now());
        let tween = Tween::new(10.0, 210.0, ms(200)).easing(Easing::Linear);
        tween.start(&view, move |_, value| record((value.round(), (clock.now() - start).as_millis()))).detach();
        harness.settle();
        let values = log.take();
        assert_eq!((values.len(), values.last()), (frames, Some(&(210.0, 200))));
        assert!(values.iter().all(|&(value, elapsed)| value == 10.0 + elapsed as f64), "{values:?}");
    }
}

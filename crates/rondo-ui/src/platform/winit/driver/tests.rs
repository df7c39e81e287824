//! Each back end's order of events, scripted from `pump_events` in winit 0.30.13's `platform_impl`.

use std::rc::Rc;
use std::time::{Duration, Instant};

use self::Step::*;
use super::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Step {
    NewEvents,
    Resumed,
    /// Where a window's or a proxy's event is delivered, if one has come.
    Events,
    AboutToWait,
    /// Where the thread sleeps, unless the flow is `Poll`.
    Sleep,
    Exit,
}

/// The first pumps. The last one repeats.
type Script = &'static [&'static [Step]];

/// `linux/x11/mod.rs`: an `Init` iteration goes before the first poll.
const X11: Script = &[
    &[NewEvents, Resumed, Events, AboutToWait, Sleep, NewEvents, Events, AboutToWait],
    &[Sleep, NewEvents, Events, AboutToWait],
];
/// `linux/wayland/event_loop/mod.rs`: the same, with a proxy's events before those of windows.
const WAYLAND: Script = &[
    &[NewEvents, Resumed, Events, Events, AboutToWait, Sleep, NewEvents, Events, Events, AboutToWait],
    &[Sleep, NewEvents, Events, Events, AboutToWait],
];
/// `windows/event_loop.rs` and its runner: every pump wakes, prepares to wait, waits, and does both again.
const WINDOWS: Script = &[
    &[NewEvents, Resumed, Events, AboutToWait, Sleep, NewEvents, Events, AboutToWait],
    &[NewEvents, Events, AboutToWait, Sleep, NewEvents, Events, AboutToWait],
];
/// `macos/event_loop.rs` and `app_state.rs`: the first pump stops at the launch, and the others after a wait.
const MACOS: Script = &[&[NewEvents, Resumed], &[Events, AboutToWait, Sleep, NewEvents, Events]];
/// `handle_redraw` stops the app too, before the observer that sends `AboutToWait`.
const MACOS_REDRAWING: Script = &[MACOS[0], &[Events], &[Events], MACOS[1]];
const ALL: [Script; 5] = [X11, WAYLAND, WINDOWS, MACOS, MACOS_REDRAWING];

#[derive(Default)]
struct BackEnd {
    script: Script,
    driver: Driver,
    pumps: Cell<usize>,
    sleeps: Cell<usize>,
    has_event: Cell<bool>,
    step: Rc<Cell<Option<Step>>>,
}

impl BackEnd {
    fn new(script: Script) -> Self {
        Self { script, ..Self::default() }
    }

    fn run(&self, purpose: Purpose<'_, ()>) {
        let is_wait = matches!(purpose, Purpose::Wait(_));
        self.driver.run(purpose, |mut flow, call| {
            let index = self.pumps.replace(self.pumps.get() + 1);
            assert!(index < 100, "the purpose never ends");
            for &step in self.script[index.min(self.script.len() - 1)] {
                self.step.set(Some(step));
                assert_eq!(call.is_waiting(), is_wait, "at {step:?}");
                match step {
                    Events if self.has_event.take() => flow = call.after_event(),
                    AboutToWait => call.about_to_wait(&()),
                    Sleep if flow != ControlFlow::Poll && !self.has_event.get() => {
                        self.sleeps.update(|count| count + 1)
                    }
                    Exit => return PumpStatus::Exit(1),
                    _ => {}
                }
            }
            self.step.set(None);
            PumpStatus::Continue
        });
    }

    /// The cell says at which step the change was made.
    fn defer(&self) -> Rc<Cell<Option<Step>>> {
        let (made, step) = (Rc::new(Cell::new(None)), self.step.clone());
        let report = made.clone();
        self.driver.defer(move || report.set(step.get()));
        made
    }
}

#[test]
fn the_first_window_opens_on_every_back_end_without_sleeping() {
    for script in ALL {
        let back_end = BackEnd::new(script);
        for _ in 0..2 {
            let (earlier_change, mut seen) = (back_end.defer(), None);
            back_end.run(Purpose::Command(Box::new(|()| seen = earlier_change.get().and(back_end.step.get()))));
            assert_eq!((seen, back_end.sleeps.get()), (Some(AboutToWait), 0), "{script:?}");
        }
    }
}

#[test]
fn a_flush_makes_the_changes_before_it_returns() {
    for script in ALL {
        let back_end = BackEnd::new(script);
        let change = back_end.defer();
        back_end.run(Purpose::Flush);
        assert_eq!((change.get(), back_end.sleeps.get()), (Some(AboutToWait), 0), "{script:?}");
    }
}

#[test]
fn a_wait_sleeps_only_with_no_change_to_make_and_no_event_to_deliver() {
    for script in ALL {
        let back_end = BackEnd::new(script);
        let wait = || {
            let before = back_end.pumps.get();
            back_end.run(Purpose::Wait(ControlFlow::Wait));
            assert_eq!(back_end.pumps.get(), before + 1);
        };
        let change = back_end.defer();
        while change.get().is_none() {
            wait();
        }
        back_end.has_event.set(true);
        wait();
        assert_eq!((back_end.has_event.get(), back_end.sleeps.get()), (false, 0), "{script:?}");
        wait();
        assert_eq!(back_end.sleeps.get(), 1, "{script:?}");
    }
}

/// Wayland's poll gives up before its iteration if the compositor is gone.
#[test]
fn a_lost_display_ends_the_errand_and_is_never_pumped_again() {
    let back_end = BackEnd::new(const { &[WAYLAND[0], &[Exit]] });
    back_end.run(Purpose::Flush);
    for _ in 0..2 {
        back_end.run(Purpose::Command(Box::new(|()| panic!("there is no display"))));
    }
    assert_eq!((back_end.driver.is_lost(), back_end.pumps.get()), (true, 2));
}

/// What the handler hears in one pump, which began at `start`: the milliseconds of events, and the alarm whenever it is
/// due before `end`. Returns when the pump was found to be held, and the flow at its end.
fn play(driver: &Driver, flow: ControlFlow, start: Instant, events: &[u64], end: u64) -> (Option<u64>, ControlFlow) {
    let mut outcome = (None, flow);
    driver.run(Purpose::<()>::Wait(flow), |flow, call| {
        let mut alarm = HoldDetector::first_alarm(flow, start);
        for millis in 0..end {
            let now = start + Duration::from_millis(millis);
            let heard = if alarm.take_if(|date| *date <= now).is_some() {
                call.detector.on_alarm(now)
            } else if events.contains(&millis) {
                call.detector.on_event(now)
            } else {
                continue;
            };
            alarm = heard.or(alarm);
            outcome = (outcome.0.or((call.detector == HoldDetector::Held).then_some(millis)), call.after_event());
        }
        PumpStatus::Continue
    });
    outcome
}

#[test]
fn a_pump_that_stays_after_an_event_or_its_deadline_is_held_and_stops_polling() {
    use ControlFlow::{Poll, Wait, WaitUntil};
    let (driver, start) = (Driver::default(), Instant::now());
    let (soon, drag) = (WaitUntil(start + Duration::from_millis(100)), Vec::from_iter(40..200));
    assert_eq!(play(&driver, Wait, start, &drag, 500), (Some(55), Wait));
    assert_eq!(play(&driver, soon, start, &[], 500), (Some(115), Wait), "a border that is held still");
    assert_eq!(play(&driver, Poll, start, &[], 500), (Some(15), Wait));
    assert_eq!(play(&driver, Wait, start, &[], 500), (None, Wait), "an idle app");
    assert_eq!(play(&driver, soon, start, &[90, 91], 102), (None, Poll), "a slow pump");
}

#[test]
fn an_errand_inside_a_held_pump_is_done_at_once_and_after_earlier_changes() {
    let (driver, changed, mut seen) = (Driver::default(), Rc::new(Cell::new(false)), None);
    let its_changed = changed.clone();
    driver.defer(move || its_changed.set(true));
    driver.run_inside(Purpose::Command(Box::new(|lent| seen = Some((*lent, changed.get())))), &7);
    assert_eq!(seen, Some((7, true)));
}

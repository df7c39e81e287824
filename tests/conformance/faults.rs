//! The faults that `SEMANTICS.md` lists in CFRunLoop. These traces follow from its rules and were not recorded.

use std::cell::Cell;
use std::rc::Rc;
use std::task::Waker;

use rondo_loop::{Activity, Observer, Port, RunLoop, RunResult, Wait, Waiter};

#[track_caller]
fn assert_trace(program: &[&str], trace: &[&str]) {
    assert_eq!(crate::check(&[program, &["---"], trace].concat().join("\n")), Ok(()));
}

/// A program whose `before-waiting` observer does `first` and then runs a nested loop for 100 ms.
fn nests_before_waiting<'a>(first: &'a str, run: &'a str) -> Vec<&'a str> {
    let setup = ["observer o before-waiting 0 once", "port keep", first, "on o 1 run modal 100", "at 150 print asleep"];
    [&setup[..], &["add o default", "add keep default", "add keep modal", run]].concat()
}

#[test]
fn a_nested_run_does_not_swallow_a_stop() {
    assert_trace(
        &nests_before_waiting("on o 1 stop", "run default forever"),
        &["observer o default before-waiting", "result modal timed-out", "result default stopped"],
    );
}

#[test]
fn a_nested_run_does_not_swallow_a_deadline() {
    assert_trace(
        &nests_before_waiting("", "run default 50"),
        &["observer o default before-waiting", "result modal timed-out", "result default timed-out"],
    );
}

#[test]
fn a_timer_that_sets_its_own_date_goes_on_firing_in_its_other_mode() {
    assert_trace(
        &[
            "timer t 50 1000",
            "on t 1 set-fire t 200",
            "on t 2 set-fire t 400",
            "add t default",
            "add t tracking",
            "run default 100",
            "run tracking 200",
            "run default 200",
        ],
        &[
            "timer t default",
            "result default timed-out",
            "timer t tracking",
            "result tracking timed-out",
            "timer t default",
            "result default timed-out",
        ],
    );
}

#[test]
fn invalidating_the_last_listed_source_does_not_hide_the_earlier_ones() {
    assert_trace(
        &[
            "source a 0",
            "source b 1",
            "observer o before-waiting 0 repeat",
            "on a 1 invalidate b",
            "on a 1 stop",
            "add o default",
            "add a default",
            "add b default",
            "signal a",
            "signal b",
            "run default 100",
        ],
        // The turn called a source, so it polls and `o` hears nothing.
        &["schedule a default", "schedule b default", "source a default", "cancel b default", "result default stopped"],
    );
}

#[test]
fn a_removed_timer_causes_no_turn() {
    assert_trace(
        &[
            "timer t 100 0",
            "port p",
            "observer o after-waiting 0 repeat",
            "on p 1 remove t default",
            "at 50 send p",
            "at 150 print asleep",
            "add t default",
            "add p default",
            "add o default",
            "run default 200",
        ],
        &[
            "observer o default after-waiting",
            "port p default",
            "print asleep",
            "observer o default after-waiting",
            "result default timed-out",
        ],
    );
}

/// calloop does leave its kernel timer armed when a timed wait ends early, so its next wait returns for nothing.
#[test]
fn a_wait_that_ends_for_nothing_causes_no_turn() {
    /// Returns at once every time, and stops the run the third time.
    struct Restless(Rc<Cell<u32>>);

    impl Waiter for Restless {
        fn waker(&self) -> Waker {
            Waker::noop().clone()
        }

        fn wait(&mut self, until: Wait) -> std::io::Result<()> {
            assert_eq!(until, Wait::Forever);
            self.0.update(|waits| waits + 1);
            if self.0.get() == 3 {
                RunLoop::current().stop();
            }
            Ok(())
        }
    }

    let run_loop = RunLoop::current();
    let (waits, turns) = (Rc::new(Cell::new(0)), Rc::new(Cell::new(0)));
    run_loop.set_waiter(Box::new(Restless(waits.clone()))).unwrap();
    let counter = turns.clone();
    let _turns = Observer::new(Activity::AFTER_WAITING).start(move |_| counter.update(|turns| turns + 1));
    let _keep = Port::new().start(|| ());
    assert_eq!(run_loop.run(), RunResult::Stopped);
    assert_eq!((waits.get(), turns.get()), (3, 1));
}

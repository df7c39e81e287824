//! A panic unwinds out of the run and leaves the loop usable.

use rondo_loop::{Mode, Port, RunLoop, RunResult, Source, Timer, VirtualClock};

use crate::support::*;

#[test]
fn work_listed_behind_a_panic_runs_once_afterwards() {
    Kind::each(|kind| {
        let (_clock, log) = (VirtualClock::install(), Log::default());
        keep_alive(Mode::DEFAULT);
        let _handles =
            [kind.arrange(|| panic!("on purpose")), kind.arrange(log.says("a")), kind.arrange(log.says("b"))];
        assert!(panics(|| run_for(50)));
        assert_eq!((RunLoop::current().current_mode(), log.len()), (None, 0));
        assert_eq!(run_for(50), RunResult::TimedOut);
        assert_eq!(log.take(), "a b");
    });
}

#[test]
fn a_panic_caught_around_a_nested_run_leaves_the_outer_run_going() {
    Kind::each(|kind| {
        let (_clock, log) = (VirtualClock::install(), Log::default());
        let writer = log.clone();
        let _first = Timer::after(ms(0)).in_modes(Mode::MODAL).start_once(move || {
            keep_alive(Mode::DEFAULT);
            let _bomb = kind.arrange(|| panic!("on purpose"));
            assert!(panics(|| run_for(5)));
            writer.push(RunLoop::current().current_mode().unwrap());
        });
        let _second = Timer::after(ms(0)).in_modes(Mode::MODAL).start_once(log.says("second"));
        assert_eq!(run_mode(Mode::MODAL, LONG), RunResult::Finished);
        assert_eq!(log.take(), "modal second");
    });
}

#[test]
fn a_repeating_timer_that_panics_stays_on_its_grid() {
    let clock = VirtualClock::install();
    let start = clock.now();
    let timer = Timer::every(ms(10)).start(|_| panic!("on purpose"));
    for tick in 1..4 {
        assert!(panics(|| RunLoop::current().run()));
        assert_eq!(timer.fire_date(), Some(start + ms(10 * (tick + 1))));
    }
}

#[test]
fn a_panic_in_the_waiter_leaves_the_loop_awake_and_usable() {
    let mut first = true;
    let unparker =
        install_waiter(move |until| if std::mem::take(&mut first) { panic!("on purpose") } else { park(until) });
    keep_alive(Mode::DEFAULT);
    assert!(panics(|| RunLoop::current().run()));
    RunLoop::current().handle().post(|| RunLoop::current().stop()).unwrap();
    assert_eq!((RunLoop::current().run(), unparker.wakes()), (RunResult::Stopped, 0));
}

#[test]
fn a_panic_in_a_hook_a_condition_or_a_descriptor_port_leaves_nothing_behind() {
    let (_clock, run_loop) = (VirtualClock::install(), RunLoop::current());
    assert!(panics(|| Source::new().on_schedule(|_| panic!("on purpose")).start(|| ())));
    assert!(panics(|| drop(Source::new().on_cancel(|_| panic!("on purpose")).start(|| ()))));

    let closing = Port::receive(rondo_loop::channel::<()>().1).on_close(|| panic!("on purpose")).start(|()| ());
    assert!(panics(|| run_loop.run()) && !closing.is_valid());

    let socket = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let port = Port::writable(&socket).start(|| panic!("on purpose")).unwrap();
    assert!(panics(|| run_loop.run()) && panics(|| run_loop.run()));
    drop(port);

    run_loop.post(|| ());
    assert!(panics(|| run_loop.run_until(|| panic!("on purpose"), LONG)));
    assert_eq!((run_loop.current_mode(), run_loop.run()), (None, RunResult::Finished));
}

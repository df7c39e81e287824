//! Modes.

use rondo_loop::{Mode, Modes, RunLoop, Source, Timer, VirtualClock};

use crate::support::*;

#[test]
fn names_identify_modes() {
    assert_eq!(Mode::named("tracking"), Mode::TRACKING);
    assert_eq!(std::thread::spawn(|| Mode::named("mine")).join().unwrap(), Mode::named("mine"));
    assert_eq!(
        format!("{} {:?}", Mode::named("mine"), Modes::from([Mode::MODAL, Mode::COMMON])),
        "mine {common, modal}"
    );
}

#[test]
fn whatever_names_no_mode_joins_the_common_modes() {
    Kind::each(|kind| {
        let (_clock, log) = (VirtualClock::install(), Log::default());
        let _handle = kind.arrange(log.says("ran"));
        keep_alive(Mode::TRACKING);
        run_mode(Mode::TRACKING, ms(50));
        assert_eq!(log.take(), "");
        RunLoop::current().add_common_mode(Mode::TRACKING);
        run_mode(Mode::TRACKING, ms(50));
        assert_eq!(log.take(), "ran");
    });
}

#[test]
fn there_is_no_limit_on_the_number_of_modes() {
    let (_clock, log) = (VirtualClock::install(), Log::default());
    let modes: Vec<_> = (0..200).map(|n| Mode::named(&format!("mode {n}"))).collect();
    for (n, &mode) in modes.iter().enumerate() {
        let timer = Timer::after(ms(1)).in_modes([mode, modes[199]]).start_once(log.says(n));
        timer.remove_from_mode(modes[199]);
        timer.add_to_mode(mode);
        timer.detach();
        RunLoop::current().post_in_modes(mode, log.says("block"));
    }
    for (n, &mode) in modes.iter().enumerate().rev() {
        run_mode(mode, LONG);
        assert_eq!(log.take(), format!("block {n}"));
    }
}

#[test]
fn a_signal_keeps_its_place_while_its_source_changes_modes() {
    let log = Log::default();
    let sources = ["a", "b", "c"].map(|name| Source::new().in_modes(Mode::DEFAULT).start(log.says(name)));
    sources.iter().for_each(Source::signal);
    for source in [&sources[2], &sources[0], &sources[1], &sources[0]] {
        source.remove_from_mode(Mode::MODAL);
        source.add_to_mode(Mode::MODAL);
    }
    sources[1].remove_from_mode(Mode::MODAL);
    run_mode(Mode::MODAL, ms(0));
    assert_eq!(log.take(), "a c");
    run_for(0);
    assert_eq!(log.take(), "b");
}

#[test]
fn a_block_that_was_passed_over_runs_once_its_mode_is_common() {
    let log = Log::default();
    keep_alive(Mode::MODAL);
    RunLoop::current().post(log.says("ran"));
    run_mode(Mode::MODAL, ms(0));
    assert_eq!(log.take(), "");
    RunLoop::current().add_common_mode(Mode::MODAL);
    run_mode(Mode::MODAL, ms(0));
    assert_eq!(log.take(), "ran");
}

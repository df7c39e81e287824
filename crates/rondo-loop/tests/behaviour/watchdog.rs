//! The watchdog. It measures real time, so a stuck callback here is one that waits for its own report.

use std::rc::Rc;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use rondo_loop::{Hang, HangPhase, Mode, Timer, Watchdog, labelled};

use crate::support::*;

fn watch(threshold: Duration) -> (Watchdog, Rc<Receiver<Hang>>) {
    let (report, reports) = mpsc::channel();
    (Watchdog::new(threshold).on_hang(move |hang| _ = report.send(hang)).start().unwrap(), Rc::new(reports))
}

#[test]
fn any_stuck_callback_is_reported_while_it_is_stuck_and_again_with_its_total() {
    Kind::each(|kind| {
        let ((watchdog, reports), log) = (watch(ms(100)), Log::default());
        keep_alive(Mode::DEFAULT);
        let (its_reports, writer) = (reports.clone(), log.clone());
        let _handle = kind.arrange(move || {
            let hang = its_reports.recv_timeout(LONG).unwrap();
            assert_eq!((hang.phase, hang.mode), (HangPhase::Stuck, Some(Mode::DEFAULT)));
            assert!(hang.duration >= ms(100), "{hang}");
            thread::sleep(ms(10));
            writer.push(hang.label);
        });
        run_until(|| log.len() == 1);
        drop(watchdog);
        let (total, label) = (reports.recv().unwrap(), log.take());
        assert!(label.contains("support.rs:"), "{label}");
        assert_eq!((total.phase, &total.label), (HangPhase::Over, &label));
        assert!(total.duration >= ms(110), "{total}");
    });
}

#[test]
fn sleeping_and_a_nested_run_are_no_hang_but_being_stuck_after_one_is() {
    let (_watchdog, reports) = watch(ms(300));
    keep_alive(Mode::DEFAULT);
    run_for(450);
    let _tick = Timer::every(ms(5)).in_modes(Mode::MODAL).start(|_| ());
    let dialog = Timer::after(ms(0)).label("dialog").start_once(move || {
        run_mode(Mode::MODAL, ms(450));
        run_for(450);
        assert_eq!(reports.try_recv().ok(), None);
        let hang = reports.recv_timeout(LONG).unwrap();
        assert!(hang.to_string().starts_with("timer \"dialog\" has held the run loop for "), "{hang}");
    });
    run_until(|| !dialog.is_valid());
}

#[test]
fn a_long_callback_is_blamed_rather_than_the_short_ones_in_it() {
    let (_watchdog, reports) = watch(ms(300));
    let hang = labelled("long", || (0..60_000).find_map(|_| labelled("short", || reports.recv_timeout(ms(1)).ok())));
    assert_eq!(hang.unwrap().label, "long");
}

#[test]
fn extreme_thresholds_and_a_panicking_hook_do_no_harm() {
    let (never, silent) = watch(Duration::MAX);
    let (report, reports) = mpsc::channel();
    let hook = move |hang: Hang| {
        report.send(hang.phase).unwrap();
        panic!("on purpose");
    };
    let _always = Watchdog::new(Duration::ZERO).on_hang(hook).start().unwrap();
    assert_eq!(labelled("stuck", || reports.recv_timeout(LONG)), Ok(HangPhase::Stuck));
    assert_eq!(reports.recv_timeout(LONG), Ok(HangPhase::Over));
    drop(never);
    assert_eq!(silent.recv().ok(), None);
}

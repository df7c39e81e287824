//! Posted blocks.

use rondo_loop::{Activity, Mode, Observer, RunLoop, RunResult, VirtualClock};

use crate::support::*;

#[test]
fn local_and_sent_blocks_share_one_order() {
    thread_local!(static LOG: Log = Log::default());
    let run_loop = RunLoop::current();
    run_loop.add_common_mode(Mode::TRACKING);
    for n in 0..12 {
        let mode = if n % 3 == 0 { Mode::COMMON } else { Mode::DEFAULT };
        let block = move || LOG.with(|log| log.push(n));
        if n % 4 < 2 {
            run_loop.post_in_modes(mode, block);
        } else {
            run_loop.handle().post_in_modes(mode, block).unwrap();
        }
    }
    run_mode(Mode::TRACKING, LONG);
    assert_eq!(LOG.with(Log::take), "0 3 6 9");
    run_loop.post(|| LOG.with(|log| log.push("last")));
    assert_eq!(run_loop.run(), RunResult::Finished);
    assert_eq!(LOG.with(Log::take), "1 2 4 5 7 8 10 11 last");
}

#[test]
fn a_run_finishes_once_its_only_block_has_run() {
    let (_clock, log) = (VirtualClock::install(), Log::default());
    RunLoop::current().post(log.says("ran"));
    assert_eq!((RunLoop::current().run(), log.len()), (RunResult::Finished, 1));
}

#[test]
fn large_and_overaligned_closures_run() {
    #[repr(align(64))]
    struct Aligned(u8);

    let (log, large, aligned) = (Log::default(), [7u64; 100], Aligned(9));
    let writer = log.clone();
    RunLoop::current().post(move || {
        let aligned = aligned;
        writer.push(large.iter().sum::<u64>() + u64::from(aligned.0));
    });
    run_for(0);
    assert_eq!(log.take(), "709");
}

#[test]
fn waking_work_survives_a_nested_run_that_cannot_serve_it() {
    Kind::each(|kind| {
        let (clock, log) = (VirtualClock::install(), Log::default());
        keep_alive(Mode::DEFAULT);
        keep_alive(Mode::MODAL);
        let (say, mut handles) = (log.says("ran"), Vec::new());
        let _sender = Observer::new(Activity::BEFORE_WAITING).start(move |_| {
            if handles.is_empty() {
                handles.push(kind.arrange(say.clone()));
                if matches!(kind, Kind::Observer) {
                    RunLoop::current().wake_up(); // Adding an observer is not a waking form.
                }
                run_mode(Mode::MODAL, ms(5));
            }
        });
        let start = clock.now();
        run_until(|| log.len() == 1);
        assert_eq!(clock.now() - start, ms(5));
    });
}

#[test]
fn a_post_for_another_mode_causes_no_turn() {
    let (clock, log) = (VirtualClock::install(), Log::default());
    keep_alive(Mode::DEFAULT);
    log.observe(Activity::AFTER_WAITING, "turn");
    let handle = RunLoop::current().handle();
    clock.schedule(clock.now() + ms(1), move || handle.post_in_modes(Mode::MODAL, || ()).unwrap());
    run_for(10);
    assert_eq!(log.take(), "turn");
}

#[test]
fn a_block_that_posts_itself_does_not_hold_the_turn() {
    fn again(log: Log) {
        log.push("block");
        RunLoop::current().post(|| again(log));
    }
    let log = Log::default();
    again(log.clone());
    log.take();
    assert_eq!(run_for(0), RunResult::TimedOut);
    assert_eq!(log.take(), "block block");
}

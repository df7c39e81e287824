//! Tasks and what they await.

use std::cell::{Cell, RefCell};
use std::future::{pending, poll_fn};
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::rc::Rc;
use std::sync::{Arc, Barrier};
use std::task::Poll;
use std::thread;
use std::time::Duration;

use rondo_loop::{
    Abandoned, Activity, CallError, LoopThread, Mode, RunError, RunLoop, RunResult, TimedOut, VirtualClock, channel,
    readable, sleep, timeout, unblock, writable, yield_now,
};

use crate::support::*;

fn block_on<T>(future: impl Future<Output = T>) -> T {
    RunLoop::current().block_on(timeout(LONG, future)).unwrap().unwrap()
}

#[test]
fn woken_tasks_share_a_turn_and_keep_the_run_going_until_they_end() {
    let (_clock, log) = (VirtualClock::install(), Log::default());
    log.observe(Activity::BEFORE_WAITING, "|");
    for name in ["a", "b"] {
        let say = log.says(name);
        let task = async move {
            say();
            yield_now().await;
            say();
        };
        RunLoop::current().spawn(task).detach();
    }
    assert_eq!(RunLoop::current().run(), RunResult::Finished);
    assert_eq!(log.take(), "| a b | a b");
}

#[test]
fn a_task_and_its_sleeps_keep_to_its_modes() {
    let (_clock, log) = (VirtualClock::install(), Log::default());
    let stamp = log.stamps("modal");
    let task = RunLoop::current().task().in_modes(Mode::MODAL).spawn(async move {
        stamp();
        sleep(ms(10)).await;
        stamp();
    });
    block_on(async { sleep(ms(5)).await });
    assert!(!task.is_finished());
    assert_eq!(run_mode(Mode::MODAL, LONG), RunResult::Finished);
    assert_eq!((log.take().as_str(), task.is_finished()), ("modal@5 modal@15", true));
}

#[test]
fn a_join_handle_gives_the_output_or_says_that_there_is_none() {
    let (_clock, run_loop) = (VirtualClock::install(), RunLoop::current());
    let (fine, cancelled) = (run_loop.spawn(async { Rc::new(7) }), run_loop.spawn(pending::<()>()));
    let panicking = run_loop.spawn(async { panic!("on purpose") });
    assert!(panics(|| run_for(1)));
    cancelled.cancel();
    assert_eq!((block_on(fine), block_on(cancelled)), (Ok(Rc::new(7)), Err(Abandoned)));
    assert_eq!(block_on(panicking), Err::<(), _>(Abandoned));
    assert_eq!(run_loop.run(), RunResult::Finished);
}

#[test]
fn a_timeout_drops_the_future_and_its_timers() {
    let clock = VirtualClock::install();
    let start = clock.now();
    assert_eq!(block_on(timeout(ms(10), sleep(Duration::MAX))), Err(TimedOut));
    assert_eq!(block_on(timeout(Duration::MAX, sleep(ms(10)))), Ok(()));
    assert_eq!(block_on(timeout(ms(10), sleep(ms(10)))), Ok(()));
    assert_eq!(block_on(timeout(Duration::ZERO, async { 1 })), Ok(1));
    assert_eq!((RunLoop::current().run(), clock.now() - start), (RunResult::Finished, ms(30)));
}

#[test]
fn a_run_nested_in_a_task_advances_other_tasks_and_keeps_the_tasks_own_wake_up() {
    let (_clock, log, polls) = (VirtualClock::install(), Log::default(), Cell::new(0));
    let writer = log.clone();
    let task = RunLoop::current().spawn(poll_fn(move |context| {
        writer.push("poll");
        if polls.replace(1) == 1 {
            return Poll::Ready(());
        }
        context.waker().wake_by_ref();
        let say = writer.says("other");
        block_on(RunLoop::current().spawn(async move { (sleep(ms(5)).await, say()) })).unwrap();
        writer.push("returned");
        Poll::Pending
    }));
    block_on(task).unwrap();
    assert_eq!(log.take(), "poll other returned poll");
}

#[test]
fn block_on_borrows_outlasts_a_stop_and_refuses_the_common_label() {
    let (_clock, run_loop, mut count) = (VirtualClock::install(), RunLoop::current(), 0);
    block_on(async {
        run_loop.stop();
        sleep(ms(1)).await;
        count += 1;
    });
    assert_eq!(count, 1);
    assert!(matches!(run_loop.block_on_in_mode(Mode::COMMON, async {}), Err(RunError::CannotRun)));
}

#[test]
fn a_task_awaits_a_channel_and_a_socket() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut near = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    near.set_nonblocking(true).unwrap();
    let (sender, receiver) = channel();
    thread::spawn(move || {
        let (mut far, mut byte) = (listener.accept().unwrap().0, [0]);
        far.read_exact(&mut byte).unwrap();
        sender.send(byte[0]).unwrap();
        far.write_all(b"b").unwrap();
    });
    block_on(async {
        assert_eq!(timeout(ms(1), readable(&near)).await.err(), Some(TimedOut));
        writable(&near).await.unwrap();
        near.write_all(b"a").unwrap();
        assert_eq!((receiver.recv().await, receiver.recv().await), (Some(b'a'), None));
        readable(&near).await.unwrap();
        assert_eq!(near.read(&mut [0]).unwrap(), 1);
    });
}

#[test]
fn the_virtual_clock_waits_for_workers_and_other_loops() {
    let (clock, resident) = (VirtualClock::install(), LoopThread::spawn("resident").unwrap());
    let start = clock.now();
    let name = || thread::current().name().unwrap().to_owned();
    for _ in 0..200 {
        assert_eq!(block_on(unblock(name)).unwrap(), "rondo-worker");
        assert_eq!(block_on(resident.call(name)).unwrap(), "resident");
    }
    assert!(matches!(block_on(unblock(|| panic!("on purpose"))), Err::<(), _>(CallError::Panicked(_))));
    assert_eq!(clock.now(), start);
}

#[test]
fn workers_run_side_by_side() {
    let barrier = Arc::new(Barrier::new(8));
    let calls = [(); 8].map(|()| barrier.clone()).map(|barrier| unblock(move || barrier.wait().is_leader()));
    assert_eq!(calls.map(|call| block_on(call).unwrap()).iter().filter(|&&leader| leader).count(), 1);
}

#[test]
fn a_dropped_call_does_not_begin_and_a_detached_one_does() {
    thread_local!(static RAN: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) });
    let handle = RunLoop::current().handle();
    let [dropped, detached, kept] =
        [1, 2, 3].map(|number| handle.call(move || RAN.with_borrow_mut(|ran| ran.push(number))));
    drop(dropped);
    detached.detach();
    block_on(kept).unwrap();
    assert_eq!(RAN.take(), [2, 3]);
}

#[test]
fn block_on_keeps_wake_ups_that_come_in_runs_nested_in_its_future() {
    let (clock, mut polls) = (VirtualClock::install(), 0);
    let _limit = rondo_loop::Timer::after(LONG).start_once(|| panic!("a wake-up was lost"));
    let start = clock.now();
    let future = poll_fn(|context| {
        polls += 1;
        if polls == 5 {
            return Poll::Ready(());
        }
        context.waker().wake_by_ref();
        run_for(0);
        Poll::Pending
    });
    RunLoop::current().block_on(future).unwrap();
    assert_eq!(clock.now(), start);
}

#[test]
fn a_stale_waker_or_handle_does_not_reach_a_later_task() {
    let (_clock, log, run_loop) = (VirtualClock::install(), Log::default(), RunLoop::current());
    let mut first = run_loop.spawn(poll_fn(|context| Poll::Ready(context.waker().clone())));
    let waker = block_on(&mut first).unwrap();
    let say = log.says("poll");
    let later = run_loop.spawn(poll_fn(move |_| (say(), Poll::<()>::Pending).1));
    run_for(1);
    waker.wake();
    drop(first);
    run_for(1);
    assert_eq!((log.take().as_str(), later.is_finished()), ("poll", false));
}

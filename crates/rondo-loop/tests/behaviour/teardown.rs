//! The end of a loop's thread.

use std::cell::RefCell;
use std::sync::{Arc, mpsc};
use std::thread;

use rondo_loop::{LoopEnded, RunLoop, RunResult, Slicer, Timer};

use crate::support::*;

#[test]
fn posting_to_an_ended_loop_fails_and_drops_the_block() {
    let handle = thread::spawn(|| RunLoop::current().handle()).join().unwrap();
    let (token, inner) = (Arc::new(()), handle.clone());
    let held = token.clone();
    let captured = OnDrop(move || assert_eq!(inner.post(|| ()), Err(LoopEnded)));
    assert_eq!(handle.post(move || drop((held, captured))), Err(LoopEnded));
    handle.wake_up();
    handle.stop();
    drop(handle.hold_clock());
    assert_eq!(Arc::strong_count(&token), 1);
}

#[test]
fn a_caller_waiting_on_a_queued_block_is_released() {
    let ((give, take), (leave, told)) = (mpsc::channel(), mpsc::channel::<()>());
    thread::spawn(move || {
        give.send(RunLoop::current().handle()).unwrap();
        told.recv().unwrap_err();
    });
    let (reply, answer) = mpsc::channel();
    take.recv().unwrap().post(move || reply.send("ran").unwrap()).unwrap();
    drop(leave);
    assert_eq!(answer.recv_timeout(LONG), Err(mpsc::RecvTimeoutError::Disconnected));
}

#[test]
fn callbacks_that_hold_the_loop_are_dropped_with_the_thread() {
    let token = Arc::new(());
    let held = token.clone();
    let fill = move || {
        for kind in [
            Kind::Block,
            Kind::Timer,
            Kind::Source,
            Kind::Port,
            Kind::Observer,
            Kind::Message,
            Kind::Ordered,
            Kind::Future,
        ] {
            let captured = (RunLoop::current(), held.clone());
            let handle = kind.arrange(move || drop(captured.clone()));
            Timer::after(LONG).start_once(move || drop(handle)).detach();
        }
    };
    thread::spawn(fill).join().unwrap();
    assert_eq!(Arc::strong_count(&token), 1);
}

#[test]
fn destructors_may_use_the_loop_while_it_ends() {
    let (report, reports) = mpsc::channel();
    let fill = move || {
        let run_loop = RunLoop::current();
        let captured = OnDrop(move || {
            run_loop.post(|| unreachable!());
            let _handles = [Kind::Timer, Kind::Source, Kind::Task, Kind::Delayed, Kind::Future]
                .map(|kind| kind.arrange(|| unreachable!()));
            report.send((Timer::after(ms(0)).start(|_| ()).is_valid(), RunLoop::current().run())).unwrap();
        });
        Timer::after(LONG).start_once(move || drop(captured)).detach();
    };
    thread::spawn(fill).join().unwrap();
    assert_eq!(reports.try_recv(), Ok((false, RunResult::Finished)));
}

#[test]
fn handles_may_outlive_the_loop() {
    thread_local!(static KEPT: RefCell<Vec<Box<dyn std::any::Any>>> = RefCell::default());
    Kind::each(|kind| {
        // Touched before the loop exists, so on most platforms destroyed after it.
        KEPT.with_borrow_mut(|kept| kept.push(kind.arrange(|| unreachable!())));
    });
}

#[test]
fn tasks_that_hold_their_slicer_are_dropped_with_the_thread() {
    let token = Arc::new(());
    let held = token.clone();
    let fill = move || {
        let slicer = Slicer::new();
        let captured = (slicer.clone(), slicer.push(|| unreachable!()), held);
        slicer.push(move || drop(captured)).detach();
    };
    thread::spawn(fill).join().unwrap();
    assert_eq!(Arc::strong_count(&token), 1);
}

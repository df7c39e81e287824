//! Typed messages, and signals from other threads.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::thread;

use rondo_loop::{
    Activity, LoopEnded, LoopThread, Mode, Port, RunLoop, RunResult, SendError, Source, VirtualClock, bounded_channel,
    channel,
};

use crate::support::*;

#[test]
fn signals_from_another_thread_merge_and_keep_their_rank() {
    let log = Log::default();
    let [a, b, gone] = ["a", "b", "gone"].map(|name| Source::new().start(log.says(name)));
    let port = Port::new().start(log.says("port"));
    let signallers = [port.signaller(), b.signaller(), gone.signaller(), a.signaller(), b.signaller()];
    drop(gone);
    thread::spawn(move || signallers.iter().cycle().take(50).for_each(|item| item.signal().unwrap())).join().unwrap();
    run_for(0);
    run_for(0);
    assert_eq!(log.take(), "b a port");
}

#[test]
fn a_signal_wakes_a_sleeping_loop_and_fails_once_it_has_ended() {
    let resident = LoopThread::spawn("signalled").unwrap();
    let (sender, calls) = std::sync::mpsc::channel();
    let start = move || {
        let source = Source::new().start(move || sender.send(()).unwrap());
        (source.signaller(), source.detach()).0
    };
    let signaller = resident.handle().post_and_wait(start).unwrap();
    for _ in 0..500 {
        signaller.signal().unwrap();
        calls.recv_timeout(LONG).unwrap();
    }
    drop(resident);
    assert_eq!(signaller.signal(), Err(LoopEnded));
}

#[test]
fn a_turn_delivers_what_was_queued_when_it_began() {
    let (_clock, log, (sender, receiver)) = (VirtualClock::install(), Log::default(), channel());
    log.observe(Activity::BEFORE_WAITING, "|");
    (1..=3).for_each(|number| sender.send(number).unwrap());
    let writer = log.clone();
    let _port = Port::receive(receiver).start(move |number| {
        writer.push(number);
        if number < 10 {
            sender.send(number * 10).unwrap();
        }
    });
    run_for(5);
    assert_eq!(log.take(), "| 1 2 3 | 10 20 30 |");
}

#[test]
fn messages_wait_for_their_mode_and_the_port_ends_with_the_senders() {
    let (_clock, log, (sender, receiver)) = (VirtualClock::install(), Log::default(), channel());
    let writer = log.clone();
    let port =
        Port::receive(receiver).in_modes(Mode::MODAL).on_close(log.says("closed")).start(move |x| writer.push(x));
    sender.clone().send("last").unwrap();
    drop(sender);
    keep_alive(Mode::DEFAULT);
    assert_eq!((run_for(5), log.len()), (RunResult::TimedOut, 0));
    assert_eq!(run_mode(Mode::MODAL, LONG), RunResult::Finished);
    assert_eq!((log.take().as_str(), port.is_valid()), ("last closed", false));
}

#[test]
fn a_nested_run_and_the_run_after_a_panic_carry_on_with_the_queue() {
    let (_clock, log, (sender, receiver)) = (VirtualClock::install(), Log::default(), channel());
    ["nest", "a", "b"].into_iter().for_each(|word| sender.send(word).unwrap());
    let writer = log.clone();
    let _port = Port::receive(receiver).start(move |word| {
        match word {
            "nest" => drop(run_for(1)),
            "panic" => panic!("on purpose"),
            _ => {}
        }
        writer.push(word);
    });
    run_for(5);
    ["panic", "c"].into_iter().for_each(|word| sender.send(word).unwrap());
    assert!(panics(|| run_for(5)));
    run_for(5);
    assert_eq!(log.take(), "a b nest c");
}

#[test]
fn a_bounded_channel_holds_back_blocking_and_async_senders_and_loses_nothing() {
    const EACH: u32 = 2000;
    let (sender, receiver) = bounded_channel(2);
    let next = Rc::new([const { Cell::new(0) }; 3]);
    let its_next = next.clone();
    let port = Port::receive(receiver)
        .start(move |(from, number): (usize, u32)| assert_eq!(its_next[from].replace(number + 1), number));
    for from in 0..2 {
        let sender = sender.clone();
        thread::spawn(move || (0..EACH).for_each(|number| sender.send((from, number)).unwrap()));
    }
    let _task = RunLoop::current().spawn(async move {
        for number in 0..EACH {
            sender.send_async((2, number)).await.unwrap();
        }
    });
    run_until(|| !port.is_valid());
    assert_eq!(next.each_ref().map(Cell::get), [EACH; 3]);
}

#[test]
fn a_full_channel_refuses_a_send_that_could_only_deadlock() {
    let (sender, receiver) = bounded_channel(1);
    let _port = Port::receive(receiver).start(|_| ());
    assert_eq!(sender.send(1), Ok(()));
    assert_eq!((sender.try_send(2), sender.send(3)), (Err(SendError::Full(2)), Err(SendError::Full(3))));
}

#[test]
fn dropping_the_port_drops_the_queue_and_releases_a_blocked_sender() {
    let ((sender, receiver), token) = (bounded_channel(1), Arc::new(()));
    let port = Port::receive(receiver).start(|_| unreachable!());
    sender.send(token.clone()).unwrap();
    let (blocked, message) = (sender.clone(), token.clone());
    let thread = thread::spawn(move || matches!(blocked.send(message), Err(SendError::Closed(_))));
    drop(port);
    assert!(thread.join().unwrap() && sender.is_closed());
    assert_eq!(Arc::strong_count(&token), 1);
}

#[test]
fn a_backlog_of_slow_posts_or_messages_does_not_hold_up_a_timer() {
    for as_messages in [false, true] {
        thread_local!(static CLOCK: VirtualClock = VirtualClock::install());
        let (log, handle, (sender, receiver)) = (Log::default(), RunLoop::current().handle(), channel());
        let (clock, runs) = (CLOCK.with(Clone::clone), Arc::new(std::sync::atomic::AtomicU32::new(0)));
        let work = |(runs, number): (Arc<std::sync::atomic::AtomicU32>, u32)| {
            assert_eq!(runs.fetch_add(1, std::sync::atomic::Ordering::Relaxed), number);
            CLOCK.with(|clock| clock.advance(ms(1) / 100));
        };
        let _port = Port::receive(receiver).start(work);
        for message in (0..100_000).map(|number| (runs.clone(), number)) {
            if as_messages { sender.send(message).unwrap() } else { handle.post(move || work(message)).unwrap() }
        }
        let (start, _timer) = (clock.now(), rondo_loop::Timer::after(ms(10)).start_once(log.says("fired")));
        run_until(|| log.len() == 1);
        assert!(clock.now() - start < ms(20), "{:?} of a backlog of a second", clock.now() - start);
        run_until(|| Arc::strong_count(&runs) == 1);
    }
}

#[test]
fn a_slow_post_message_or_poll_ends_its_batch_however_many_quick_ones_came_first() {
    thread_local!(static CLOCK: VirtualClock = VirtualClock::install());
    fn work(cost: u64) {
        CLOCK.with(|clock| clock.advance(ms(cost)));
    }
    let (clock, run_loop, log) = (CLOCK.with(Clone::clone), RunLoop::current(), Log::default());
    let (sender, receiver) = channel();
    let _port = Port::receive(receiver).start(work);
    let ways: [(&dyn Fn(u64), &str); 3] = [
        // A turn runs blocks before and after its wait.
        (&|cost| run_loop.handle().post(move || work(cost)).unwrap(), "frame@5 frame@15 frame@25"),
        (&|cost| sender.send(cost).unwrap(), "frame@0 frame@5 frame@10 frame@15 frame@20 frame@25"),
        (
            &|cost| run_loop.spawn(async move { work(cost) }).detach(),
            "frame@0 frame@5 frame@10 frame@15 frame@20 frame@25",
        ),
    ];
    for (send, frames) in ways {
        let (start, stamp) = (clock.now(), log.stamps("frame"));
        let _frames = rondo_loop::Observer::new(rondo_loop::Activity::BEFORE_WAITING).start(move |_| stamp());
        [0; 1000].into_iter().chain([5; 6]).for_each(send);
        run_until(|| clock.now() == start + ms(30));
        assert_eq!(log.take(), frames);
    }
}

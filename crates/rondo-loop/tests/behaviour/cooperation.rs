//! Tasks that are always ready, and polling tasks after the last run.

use std::cell::Cell;
use std::future::{pending, poll_fn};
use std::pin::{Pin, pin};
use std::rc::Rc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use rondo_loop::{
    Mode, Receiver, RunLoop, TimedOut, Timer, VirtualClock, channel, cooperate, sleep, timeout, yield_now,
};

use crate::support::*;

/// A loop that never yields fails at this many rounds.
const ENDLESS: u32 = 20_000;

fn flood() -> Receiver<u32> {
    let (sender, receiver) = channel();
    (0..ENDLESS).for_each(|number| sender.send(number).unwrap());
    receiver
}

/// Repeats `step`, which takes 1 ms, under `timeout` and beside a timer: in a task, in `block_on`, and nested.
fn assert_yields<S: AsyncFnMut() + 'static>(make_step: impl Fn() -> S) {
    let (clock, run_loop) = (Rc::new(VirtualClock::install()), RunLoop::current());
    for place in ["task", "block_on", "nested"] {
        let (mut step, its_clock, ticks) = (make_step(), clock.clone(), Rc::new(Cell::new(0)));
        let (start, count) = (clock.now(), ticks.clone());
        let _timer = Timer::every(ms(10)).start(move |_| count.update(|ticks| ticks + 1));
        let busy = timeout(ms(200), async move {
            for _ in 0..ENDLESS {
                step().await;
                its_clock.advance(ms(1));
            }
        });
        let outcome = match place {
            "task" => run_loop.block_on(run_loop.spawn(busy)).unwrap().unwrap(),
            "block_on" => run_loop.block_on(busy).unwrap(),
            _ => run_loop.block_on(async { run_loop.block_on(busy) }).unwrap().unwrap(),
        };
        assert_eq!(outcome, Err(TimedOut), "{place}");
        assert!(ticks.get() > 0 && clock.now() - start < ms(600), "{place}: {:?}", clock.now() - start);
    }
}

#[test]
fn a_timeout_ends_a_loop_over_a_busy_or_closed_channel() {
    for make in [flood, || channel().1] {
        assert_yields(|| {
            let receiver = make();
            async move || _ = receiver.recv().await
        });
    }
    assert_yields(|| {
        let ends = channel();
        async move || {
            let (sender, _receiver) = &ends;
            sender.send_async(()).await.unwrap();
        }
    });
}

#[test]
fn whatever_is_always_ready_yields() {
    assert_yields(|| async || cooperate().await);
    assert_yields(|| async || sleep(Duration::ZERO).await);
    assert_yields(|| async || timeout(LONG, async {}).await.unwrap());
    assert_yields(|| {
        let mut elapsed = sleep(Duration::ZERO);
        async move || (&mut elapsed).await
    });
    assert_yields(|| {
        let mut call = RunLoop::current().handle().call(|| ());
        async move || _ = (&mut call).await
    });
    assert_yields(|| {
        async || {
            let task = RunLoop::current().spawn(pending::<()>());
            task.cancel();
            task.await.unwrap_err();
        }
    });
}

#[test]
#[cfg(unix)]
fn a_ready_descriptor_yields() {
    assert_yields(|| {
        let pair = Rc::new(std::os::unix::net::UnixStream::pair().unwrap());
        async move || rondo_loop::writable(&pair.0).await.unwrap()
    });
}

/// Ends with the first of `branches` that is ready, and gives its index.
async fn race(mut branches: Vec<Pin<Box<dyn Future<Output = ()> + '_>>>) -> usize {
    let mut first_ready =
        |context: &mut Context<'_>| branches.iter_mut().position(|branch| branch.as_mut().poll(context).is_ready());
    poll_fn(|context| first_ready(context).map_or(Poll::Pending, Poll::Ready)).await
}

#[test]
fn a_busy_branch_does_not_starve_the_next() {
    let (_clock, busy, other) = (VirtualClock::install(), flood(), flood());
    let busy = Box::pin(async { while busy.recv().await.is_some() {} });
    let winner = RunLoop::current().block_on(race(vec![busy, Box::pin(async { _ = other.recv().await })]));
    assert_eq!(winner.unwrap(), 1);
}

#[test]
fn a_race_with_more_ready_branches_than_the_budget_yields() {
    let (_clock, log) = (VirtualClock::install(), Log::default());
    let say = log.says("other");
    let racing = async {
        RunLoop::current().post(say);
        for _ in 0..2000 {
            race((0..300).map(|_| Box::pin(cooperate()) as _).collect()).await;
        }
        log.push("done");
    };
    RunLoop::current().block_on(racing).unwrap();
    assert_eq!(log.take(), "other done");
}

/// Receives a whole flood as another executor would, and returns how often that was pending.
fn pendings_in_a_flood() -> u32 {
    let (receiver, mut pendings) = (flood(), 0);
    let mut all = pin!(async {
        for number in 0..ENDLESS {
            assert_eq!(receiver.recv().await, Some(number));
        }
    });
    while all.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending() {
        pendings += 1;
        assert!(pendings <= 2 * ENDLESS, "it spins");
    }
    pendings
}

#[test]
fn another_executor_is_not_held_up_even_inside_a_task() {
    let (_clock, run_loop) = (VirtualClock::install(), RunLoop::current());
    let tasks = async {
        pendings_in_a_flood();
        let in_nested_run = run_loop.handle().call(pendings_in_a_flood);
        run_for(0);
        in_nested_run.await.unwrap()
    };
    assert_eq!((run_loop.block_on(tasks).unwrap(), pendings_in_a_flood()), (0, 0));
    let (runtime, receiver) = (tokio::runtime::Builder::new_current_thread().build().unwrap(), flood());
    run_loop.block_on(async { runtime.block_on(async { while receiver.recv().await.is_some() {} }) }).unwrap();
    assert_eq!(receiver.try_recv(), None);
}

#[test]
fn a_flush_follows_a_chain_of_any_length_and_serves_nothing_else() {
    let (clock, log, run_loop) = (Rc::new(VirtualClock::install()), Log::default(), RunLoop::current());
    let ((sender, receiver), its_clock) = (channel::<()>(), clock.clone());
    let mut task = run_loop.spawn(async move {
        receiver.recv().await;
        its_clock.advance(ms(500));
        yield_now().await;
    });
    for _ in 0..500 {
        task = run_loop.spawn(async move { task.await.unwrap() });
    }
    run_for(1);
    let (_timer, say) = (Timer::after(ms(1)).start_once(log.says("timer")), log.says("private"));
    let _private = run_loop.task().in_modes(Mode::MODAL).spawn(async move { say() });
    drop(sender);
    run_loop.flush_tasks();
    assert_eq!((task.is_finished(), log.take().as_str()), (true, ""));
}

#[test]
fn a_flush_leaves_busy_tasks_to_a_later_run() {
    fn respawn(left: u32) {
        assert!(left > 0, "the flush does not end");
        RunLoop::current().spawn(async move { respawn(left - 1) }).detach();
    }
    let (clock, run_loop) = (Rc::new(VirtualClock::install()), RunLoop::current());
    let busy = [0, 10].map(|cost| {
        let (clock, polls) = (clock.clone(), Rc::new(Cell::new(0)));
        let count = polls.clone();
        let task = async move {
            for _ in 0..ENDLESS {
                count.update(|polls| polls + 1);
                clock.advance(ms(cost));
                yield_now().await;
            }
        };
        run_loop.spawn(task).detach();
        polls
    });
    respawn(ENDLESS);
    run_loop.flush_tasks();
    assert_eq!((busy[0].get(), busy[1].get()), (128, 3));
    run_for(30);
    assert!(busy[0].get() > 128 && busy[1].get() > 3);
}

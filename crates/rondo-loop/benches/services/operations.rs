//! Each service beside the same job on tokio's current-thread runtime, in wall time.

use std::cell::Cell;
use std::hint::black_box;
use std::rc::Rc;
use std::thread;
use std::time::Duration;

use rondo_loop::{
    LoopThread, Port, Receiver, RunLoop, Sender, Slicer, autorelease, autorelease_pool, bounded_channel, channel,
    unblock, yield_now,
};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::{mpsc, oneshot};
use tokio::task::{LocalSet, spawn_blocking, spawn_local};

use crate::{median, time};

/// Counts the operations that have been done.
#[derive(Clone, Default)]
struct Done(Rc<Cell<usize>>);

impl Done {
    fn one(&self) -> impl Fn() + use<> {
        let count = self.0.clone();
        move || count.update(|count| count + 1)
    }

    fn wait_for(&self, count: usize) {
        RunLoop::current().run_until(|| self.0.get() == count, Duration::from_secs(60));
        assert_eq!(self.0.get(), count);
    }
}

struct Case {
    name: &'static str,
    count: usize,
    rondo: fn(usize),
    peer: fn(usize),
}

fn runtime() -> Runtime {
    Builder::new_current_thread().enable_all().build().unwrap()
}

fn on_rondo(future: impl Future<Output = ()>) {
    RunLoop::current().block_on(future).unwrap();
}

fn on_tokio(future: impl Future<Output = ()>) {
    thread_local!(static RUNTIME: Runtime = runtime());
    RUNTIME.with(|runtime| LocalSet::new().block_on(runtime, future));
}

/// Starts `count` jobs and then awaits each.
async fn at_once<F: Future<Output = Result<usize, impl std::fmt::Debug>>>(count: usize, start: fn(usize) -> F) {
    for (value, job) in (0..count).map(start).collect::<Vec<_>>().into_iter().enumerate() {
        assert_eq!(job.await.unwrap(), value);
    }
}

/// Awaits each of `count` jobs before it starts the next.
async fn in_turn<F: Future<Output = Result<usize, impl std::fmt::Debug>>>(count: usize, start: fn(usize) -> F) {
    for value in 0..count {
        assert_eq!(start(value).await.unwrap(), value);
    }
}

async fn yields<F: Future>(count: usize, yield_now: fn() -> F) {
    for _ in 0..count {
        yield_now().await;
    }
}

fn messages((sender, receiver): (Sender<usize>, Receiver<usize>), count: usize) {
    let done = Done::default();
    let one = done.one();
    let _port = Port::receive(receiver).start(move |_| one());
    thread::spawn(move || (0..count).for_each(|value| sender.send(value).unwrap()));
    done.wait_for(count);
}

const CASES: [Case; 10] = [
    Case {
        name: "autorelease and drain (peer: a Vec)",
        count: 10_000,
        rondo: |count| autorelease_pool(|| (0..count).for_each(|value| autorelease(Box::new(value)))),
        peer: |count| drop(black_box((0..count).map(Box::new).collect::<Vec<_>>())),
    },
    Case {
        name: "spawn and join, all at once",
        count: 10_000,
        rondo: |count| on_rondo(at_once(count, |value| RunLoop::current().spawn(async move { value }))),
        peer: |count| on_tokio(at_once(count, |value| spawn_local(async move { value }))),
    },
    Case {
        name: "spawn and join, one at a time",
        count: 10_000,
        rondo: |count| on_rondo(in_turn(count, |value| RunLoop::current().spawn(async move { value }))),
        peer: |count| on_tokio(in_turn(count, |value| spawn_local(async move { value }))),
    },
    Case {
        name: "yield in a task, a turn each",
        count: 10_000,
        rondo: |count| on_rondo(async { RunLoop::current().spawn(yields(count, yield_now)).await.unwrap() }),
        peer: |count| on_tokio(async { spawn_local(yields(count, tokio::task::yield_now)).await.unwrap() }),
    },
    Case {
        name: "slicer task (peer: a box and a yield)",
        count: 10_000,
        rondo: |count| {
            let (slicer, done) = (Slicer::new(), Done::default());
            (0..count).for_each(|_| slicer.push(done.one()).detach());
            done.wait_for(count);
        },
        peer: |count| {
            let done = Done::default();
            let tasks: Vec<Box<dyn FnOnce()>> = (0..count).map(|_| Box::new(done.one()) as _).collect();
            on_tokio(async {
                for task in tasks {
                    task();
                    tokio::task::yield_now().await;
                }
            });
        },
    },
    Case {
        name: "message from a thread",
        count: 100_000,
        rondo: |count| messages(channel(), count),
        peer: |count| {
            let (sender, mut receiver) = mpsc::unbounded_channel();
            thread::spawn(move || (0..count).for_each(|value| sender.send(value).unwrap()));
            on_tokio(async { while receiver.recv().await.is_some() {} });
        },
    },
    Case {
        name: "message, at most 1,024 queued",
        count: 100_000,
        rondo: |count| messages(bounded_channel(1024), count),
        peer: |count| {
            let (sender, mut receiver) = mpsc::channel(1024);
            thread::spawn(move || (0..count).for_each(|value| sender.blocking_send(value).unwrap()));
            on_tokio(async { while receiver.recv().await.is_some() {} });
        },
    },
    Case {
        name: "unblock, all at once",
        count: 1000,
        rondo: |count| on_rondo(at_once(count, |value| unblock(move || value))),
        peer: |count| on_tokio(at_once(count, |value| spawn_blocking(move || value))),
    },
    Case {
        name: "unblock, one at a time",
        count: 1000,
        rondo: |count| on_rondo(in_turn(count, |value| unblock(move || value))),
        peer: |count| on_tokio(in_turn(count, |value| spawn_blocking(move || value))),
    },
    Case {
        name: "round trip to a resident thread",
        count: 1000,
        rondo: |count| {
            let thread = LoopThread::spawn("echo").unwrap();
            (0..count).for_each(|value| assert_eq!(thread.handle().post_and_wait(move || value).unwrap(), value));
        },
        peer: |count| {
            let (sender, mut jobs) = mpsc::unbounded_channel::<Box<dyn FnOnce() + Send>>();
            let serve = async move {
                while let Some(job) = jobs.recv().await {
                    job();
                }
            };
            thread::spawn(move || runtime().block_on(serve));
            for value in 0..count {
                let (reply, answer) = oneshot::channel();
                sender.send(Box::new(move || reply.send(value).unwrap())).unwrap();
                assert_eq!(answer.blocking_recv(), Ok(value));
            }
        },
    },
];

pub(crate) fn report(filter: &str) {
    println!("{:<40}{:>8}{:>8}{:>8}{:>14}{:>8}", "ns each", "count", "rondo", "tokio", "at ten times", "tokio");
    for Case { name, count, rondo, peer } in CASES.into_iter().filter(|case| case.name.contains(filter)) {
        let [[ours, theirs], [ours_at_ten, theirs_at_ten]] =
            [count, 10 * count].map(|count| [rondo, peer].map(|run| median(count, || time(|| run(count)))));
        println!("{name:<40}{count:>8}{ours:>8.0}{theirs:>8.0}{ours_at_ten:>14.0}{theirs_at_ten:>8.0}");
    }
}

//! What is built on the loop, per operation, beside a plain post. `benches/loops` compares the core with other loops.

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use rondo_loop::{
    LoopThread, Port, RunLoop, Slicer, autorelease, autorelease_pool, bounded_channel, channel, unblock, yield_now,
};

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

type Case = fn(usize, &Done);

const CASES: [(&str, usize, Case); 9] = [
    ("post", 10_000, |count, done| {
        (0..count).for_each(|_| RunLoop::current().post(done.one()));
        done.wait_for(count);
    }),
    ("autorelease and drain", 10_000, |count, _| {
        autorelease_pool(|| (0..count).for_each(|value| autorelease(Box::new(value))))
    }),
    ("spawn and finish a task", 10_000, |count, done| {
        for one in (0..count).map(|_| done.one()) {
            RunLoop::current().spawn(async move { one() }).detach();
        }
        done.wait_for(count);
    }),
    ("yield, a turn each", 10_000, |count, _| {
        let yields = async move {
            for _ in 0..count {
                yield_now().await;
            }
        };
        RunLoop::current().block_on(yields).unwrap();
    }),
    ("slicer task, a turn each", 10_000, |count, done| {
        let slicer = Slicer::new();
        (0..count).for_each(|_| slicer.push(done.one()).detach());
        done.wait_for(count);
    }),
    ("message from a thread", 100_000, |count, done| messages(channel(), count, done)),
    ("the same, at most 1,024 queued", 100_000, |count, done| messages(bounded_channel(1024), count, done)),
    ("unblock, all at once", 1000, |count, _| {
        let calls: Vec<_> = (0..count).map(|value| unblock(move || value)).collect();
        let all = async {
            for call in calls {
                call.await.unwrap();
            }
        };
        RunLoop::current().block_on(all).unwrap();
    }),
    ("round trip to a resident thread", 1000, |count, _| {
        let thread = LoopThread::spawn("echo").unwrap();
        (0..count).for_each(|value| assert_eq!(thread.handle().post_and_wait(move || value).unwrap(), value));
    }),
];

fn messages((sender, receiver): (rondo_loop::Sender<usize>, rondo_loop::Receiver<usize>), count: usize, done: &Done) {
    let one = done.one();
    let _port = Port::receive(receiver).start(move |_| one());
    std::thread::spawn(move || (0..count).for_each(|value| sender.send(value).unwrap()));
    done.wait_for(count);
}

/// The median of five runs, in nanoseconds of wall time.
fn per_operation(case: Case, count: usize) -> f64 {
    let mut times = [(); 5].map(|()| {
        let start = Instant::now();
        case(count, &Done::default());
        start.elapsed()
    });
    times.sort_unstable();
    times[2].as_secs_f64() * 1e9 / count as f64
}

fn main() {
    println!("{:<34}{:>8}{:>10}{:>14}", "", "count", "ns each", "at ten times");
    for (name, count, case) in CASES {
        println!("{name:<34}{count:>8}{:>10.0}{:>14.0}", per_operation(case, count), per_operation(case, 10 * count));
    }
}

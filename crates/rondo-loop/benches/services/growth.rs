//! The cost of one operation among 1,000, 10,000 and 100,000 items. A row should stay flat, but for cache misses.

use std::cell::Cell;
use std::future::pending;
use std::net::UdpSocket;
use std::rc::Rc;
use std::thread;
use std::time::Duration;

use rondo_loop::{Activity, AfterSource, Host, Mode, Observer, Perform, Port, RunLoop, Slicer, Source, Timer};

use crate::{median, time};

const HOUR: Duration = Duration::from_secs(3600);
const COUNTS: [usize; 3] = [1000, 10_000, 100_000];
/// Each socket takes one of the system's ephemeral port numbers.
const SOCKET_COUNTS: [usize; 2] = [1000, 10_000];

/// Prints a row. Each sample has a thread, and so a loop, of its own.
fn row(filter: &str, name: &str, counts: &[usize], sample: impl Fn(usize) -> Duration + Sync) {
    if name.contains(filter) {
        let on_a_new_loop = |count| thread::scope(|scope| scope.spawn(|| sample(count)).join().unwrap());
        print!("{name:<40}");
        counts.iter().for_each(|&count| print!("{:>10.0}", median(count, || on_a_new_loop(count))));
        println!();
    }
}

fn shuffled<T>(count: usize, start: impl Fn() -> T) -> Vec<T> {
    let mut items: Vec<_> = (0..count).map(|_| start()).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut items);
    items
}

fn add_and_remove<T>(filter: &str, kind: &str, counts: &[usize], start: fn() -> T) {
    row(filter, &format!("{kind}: add"), counts, |count| {
        let mut items = Vec::with_capacity(count);
        time(|| items.extend((0..count).map(|_| start())))
    });
    row(filter, &format!("{kind}: remove"), counts, |count| {
        let items = shuffled(count, start);
        time(|| drop(items))
    });
}

/// The items share their verbs but no trait.
macro_rules! item_rows {
    ($filter:expr, $kind:literal, $counts:expr, $start:expr) => {
        add_and_remove($filter, $kind, $counts, $start);
        row($filter, concat!($kind, ": join and leave a mode"), $counts, |count| {
            let items = shuffled(count, $start);
            time(|| {
                items.iter().for_each(|item| item.add_to_mode(Mode::MODAL));
                items.iter().for_each(|item| item.remove_from_mode(Mode::MODAL));
            })
        });
    };
}

fn turn(mode: Mode, after_source: AfterSource) {
    RunLoop::current().run_in_mode(mode, Duration::ZERO, after_source);
}

/// A port that is always ready.
fn writable(callback: impl Fn() + 'static) -> Port {
    Port::writable(&UdpSocket::bind("127.0.0.1:0").unwrap()).start(callback).unwrap()
}

fn signalled(callback: impl Fn() + 'static) -> Source {
    let source = Source::new().order(fastrand::i32(..)).start(callback);
    source.signal();
    source
}

fn ready(callback: impl Fn() + 'static) -> Port {
    let port = Port::new().start(callback);
    port.signal();
    port
}

/// Takes turns in a mode that none of the items is in, until all their readiness has been seen.
fn pause(count: usize) -> Port {
    let keep_alive = Port::new().in_modes(Mode::MODAL).start(|| ());
    (0..=count / 100).for_each(|_| turn(Mode::MODAL, AfterSource::Continue));
    keep_alive
}

fn turns_beside<T>(filter: &str, kind: &str, counts: &[usize], start: fn() -> T) {
    row(filter, &format!("a turn beside paused {kind}"), counts, |count| {
        let _items = (shuffled(count, start), pause(count));
        time(|| (0..count).for_each(|_| turn(Mode::MODAL, AfterSource::Continue)))
    });
}

/// Takes steps until as many calls have been made as there are items.
fn serve<T>(count: usize, start: fn(Box<dyn Fn()>) -> T, mut step: impl FnMut()) -> Duration {
    let calls = Rc::new(Cell::new(0));
    let _items = shuffled(count, || {
        let calls = calls.clone();
        start(Box::new(move || calls.update(|calls| calls + 1)))
    });
    time(|| {
        while calls.get() < count {
            step();
        }
    })
}

#[cfg(target_os = "linux")]
fn allow_many_descriptors() {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    let maximum = getrlimit(Resource::Nofile).maximum;
    setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum }).unwrap();
}

pub(crate) fn report(filter: &str) {
    #[cfg(target_os = "linux")]
    allow_many_descriptors();
    println!("{:<40}{:>10}{:>10}{:>10}", "ns each, among", COUNTS[0], COUNTS[1], COUNTS[2]);

    item_rows!(filter, "timer", &COUNTS, || Timer::after(HOUR).start_once(|| ()));
    item_rows!(filter, "signalled source", &COUNTS, || signalled(|| ()));
    item_rows!(filter, "ready port", &COUNTS, || ready(|| ()));
    item_rows!(filter, "observer", &COUNTS, || Observer::new(Activity::EXIT).order(fastrand::i32(..)).start(|_| ()));
    item_rows!(filter, "socket port", &SOCKET_COUNTS, || writable(|| ()));
    row(filter, "parked socket port: remove", &SOCKET_COUNTS, |count| {
        let (ports, _keep_alive) = (shuffled(count, || writable(|| ())), pause(count));
        time(|| drop(ports))
    });
    add_and_remove(filter, "delayed perform", &COUNTS, || Perform::after(HOUR).start(|| ()));
    add_and_remove(filter, "ordered perform", &COUNTS, || Perform::ordered(fastrand::i32(..)).start(|| ()));
    add_and_remove(filter, "task", &COUNTS, || RunLoop::current().spawn(pending::<()>()));
    add_and_remove(filter, "slicer task", &COUNTS, || {
        thread_local!(static SLICER: Slicer = Slicer::new());
        SLICER.with(|slicer| slicer.push_with_priority(fastrand::i32(..), || ()))
    });

    turns_beside(filter, "timers", &COUNTS, || Timer::after(Duration::ZERO).start_once(|| ()));
    turns_beside(filter, "sources", &COUNTS, || signalled(|| ()));
    turns_beside(filter, "ports", &COUNTS, || ready(|| ()));
    turns_beside(filter, "sockets", &SOCKET_COUNTS, || writable(|| ()));
    turns_beside(filter, "blocks", &COUNTS, || {
        RunLoop::current().post_in_modes(fastrand::choice([Mode::DEFAULT, Mode::TRACKING]).unwrap(), || ());
    });

    let one_source = || turn(Mode::DEFAULT, AfterSource::Return);
    row(filter, "serve sources, a run each", &COUNTS, |count| serve(count, signalled, one_source));
    row(filter, "serve ports", &COUNTS, |count| serve(count, ready, one_source));
    row(filter, "serve sockets", &SOCKET_COUNTS, |count| serve(count, writable, one_source));
    row(filter, "serve sockets under a host", &SOCKET_COUNTS, |count| {
        let mut host = Host::attach(|| ()).unwrap();
        serve(count, writable, || _ = host.resume())
    });
}

//! Rondo, through its ordinary public API. A turn is a whole run, entry and exit included.

use rondo_loop::{AfterSource, Handle, Mode, Port, RunLoop, Source, Timer};
use std::cell::RefCell;
use std::os::fd::OwnedFd;
use std::time::{Duration, Instant};

struct Rondo {
    run_loop: RunLoop,
    /// A port watches a duplicate, and the workloads go on using the original.
    descriptors: Vec<OwnedFd>,
}

/// Sources and ports take `Fn`, because a nested run can re-enter them.
fn shared(f: impl FnMut()) -> impl Fn() {
    let f = RefCell::new(f);
    move || f.borrow_mut()()
}

impl loop_bench::Loop for Rondo {
    type Local = RunLoop;
    type Remote = Handle;
    type Timer = Timer;
    type Signal = Source;

    fn new() -> Self {
        Self { run_loop: RunLoop::current(), descriptors: Vec::new() }
    }
    fn turn(&mut self, block: bool) {
        if block {
            let before = loop_bench::done();
            self.run_loop.run_until(|| loop_bench::done() != before, Duration::MAX);
        } else {
            self.run_loop.run_in_mode(Mode::DEFAULT, Duration::ZERO, AfterSource::Continue);
        }
    }
    fn local(&mut self) -> RunLoop {
        self.run_loop.clone()
    }
    fn post(to: &RunLoop, f: impl FnOnce() + 'static) {
        to.post(f);
    }
    fn remote(&mut self) -> Handle {
        self.run_loop.handle()
    }
    fn send(to: &Handle, f: impl FnOnce() + Send + 'static) {
        to.post(f).unwrap();
    }
    fn timer(&mut self, delay: Duration, f: impl FnOnce() + 'static) -> Timer {
        Timer::after(delay).start_once(f)
    }
    fn cancel(&mut self, timer: Timer) {
        drop(timer);
    }
    fn repeat(&mut self, first: Instant, period: Duration, mut f: impl FnMut() + 'static) {
        Timer::at(first).repeating(period).start(move |_| f()).detach();
    }
    fn source(&mut self, f: impl FnMut() + 'static) -> Source {
        Source::new().start(shared(f))
    }
    fn signal(&mut self, source: &Source) {
        source.signal();
    }
    fn watch(&mut self, fd: OwnedFd, f: impl FnMut() + 'static) {
        Port::readable(&fd).start(shared(f)).unwrap().detach();
        self.descriptors.push(fd);
    }
}

fn main() {
    loop_bench::run::<Rondo>("rondo", loop_bench::workload());
}

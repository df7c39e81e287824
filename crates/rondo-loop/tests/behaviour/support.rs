//! Shared by the tests.

use std::cell::{OnceCell, RefCell};
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::task::{Wake, Waker};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use rondo_loop::{
    Activity, AfterSource, Mode, Observer, Perform, Port, RunLoop, RunResult, Slicer, Source, Timer, Wait, Waiter,
};

/// Bounds a real wait that only a bug could make long.
pub(crate) const LONG: Duration = Duration::from_secs(60);

pub(crate) fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

pub(crate) fn run_mode(mode: Mode, timeout: Duration) -> RunResult {
    RunLoop::current().run_in_mode(mode, timeout, AfterSource::Continue)
}

pub(crate) fn run_for(millis: u64) -> RunResult {
    run_mode(Mode::DEFAULT, ms(millis))
}

#[track_caller]
pub(crate) fn run_until(condition: impl FnMut() -> bool) {
    let (run_loop, start) = (RunLoop::current(), RunLoop::current().now());
    assert_eq!(run_loop.run_until(condition, LONG), RunResult::ConditionMet);
    assert!(run_loop.now() < start + LONG, "only the deadline woke the loop");
}

/// Keeps `mode` from being empty.
pub(crate) fn keep_alive(mode: Mode) {
    Port::new().in_modes(mode).start(|| unreachable!("nothing signals it")).detach();
}

pub(crate) fn panics<T>(f: impl FnOnce() -> T) -> bool {
    catch_unwind(AssertUnwindSafe(f)).is_err()
}

/// Starts a source that signals itself again after each call, so that the loop never waits.
pub(crate) fn signal_for_ever(callback: impl Fn() + 'static) {
    let source = Rc::new(OnceCell::<Source>::new());
    let own = source.clone();
    source.get_or_init(|| Source::new().start(move || (callback(), own.get().unwrap().signal()).1)).signal();
}

/// Words that callbacks wrote, in order.
#[derive(Clone, Default)]
pub(crate) struct Log(Rc<RefCell<Vec<String>>>);

impl Log {
    pub(crate) fn push(&self, word: impl ToString) {
        self.0.borrow_mut().push(word.to_string());
    }

    /// A callback that writes `word`.
    pub(crate) fn says<W: ToString>(&self, word: W) -> impl Fn() + Clone + use<W> {
        let (log, word) = (self.clone(), word.to_string());
        move || log.push(&word)
    }

    /// A callback that writes `word@N`, where N is the milliseconds from now until the call.
    pub(crate) fn stamps<W: ToString>(&self, word: W) -> impl Fn() + Clone + use<W> {
        let (log, word, start) = (self.clone(), word.to_string(), RunLoop::current().now());
        move || log.push(format!("{word}@{}", (RunLoop::current().now() - start).as_millis()))
    }

    /// Writes `word` whenever the loop reaches `activity`.
    pub(crate) fn observe(&self, activity: Activity, word: &'static str) {
        let say = self.says(word);
        Observer::new(activity).start(move |_| say()).detach();
    }

    pub(crate) fn len(&self) -> usize {
        self.0.borrow().len()
    }

    pub(crate) fn take(&self) -> String {
        self.0.take().join(" ")
    }
}

/// Calls a closure when it is dropped.
pub(crate) struct OnDrop<F: FnMut()>(pub(crate) F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Block,
    Timer,
    Source,
    Port,
    Observer,
    Task,
    Message,
    Delayed,
    Ordered,
    Future,
}

impl Kind {
    /// Runs `test` for each kind of callback, on a fresh loop.
    pub(crate) fn each(test: fn(Self)) {
        use Kind::*;
        for kind in [Block, Timer, Source, Port, Observer, Task, Message, Delayed, Ordered, Future] {
            let thread = thread::Builder::new().name(format!("{kind:?}")).spawn(move || test(kind)).unwrap();
            assert!(thread.join().is_ok(), "failed for {kind:?}");
        }
    }

    /// Arranges one call of `callback` in the next turn that waits. The result is the item's handle.
    pub(crate) fn arrange(self, callback: impl Fn() + 'static) -> Box<dyn std::any::Any> {
        match self {
            Self::Block => {
                RunLoop::current().post(callback);
                Box::new(())
            }
            Self::Timer => Box::new(Timer::after(Duration::ZERO).start_once(callback)),
            Self::Source => {
                let source = Source::new().start(callback);
                source.signal();
                Box::new(source)
            }
            Self::Port => {
                let port = Port::new().start(callback);
                port.signal();
                Box::new(port)
            }
            Self::Observer => Box::new(Observer::new(Activity::BEFORE_WAITING).once().start(move |_| callback())),
            Self::Task => {
                let slicer = Slicer::new();
                slicer.push(callback).detach();
                Box::new(slicer)
            }
            Self::Message => {
                let (sender, receiver) = rondo_loop::channel();
                sender.send(()).unwrap();
                Box::new(Port::receive(receiver).start(move |()| callback()))
            }
            Self::Delayed => Box::new(Perform::after(Duration::ZERO).start(callback)),
            Self::Ordered => Box::new(Perform::ordered(0).start(callback)),
            Self::Future => Box::new(RunLoop::current().spawn(async move { callback() })),
        }
    }
}

/// Unparks a thread, and counts how often.
pub(crate) struct Unparker {
    thread: Thread,
    wakes: AtomicUsize,
}

impl Unparker {
    pub(crate) fn wakes(&self) -> usize {
        self.wakes.load(SeqCst)
    }
}

impl Wake for Unparker {
    fn wake(self: Arc<Self>) {
        self.wakes.fetch_add(1, SeqCst);
        self.thread.unpark();
    }
}

struct Foreign<F>(Arc<Unparker>, F);

impl<F: FnMut(Wait) -> io::Result<()>> Waiter for Foreign<F> {
    fn waker(&self) -> Waker {
        self.0.clone().into()
    }

    fn wait(&mut self, until: Wait) -> io::Result<()> {
        self.1(until)
    }
}

/// Installs a waiter that, like a toolkit's, cannot watch descriptors.
pub(crate) fn install_waiter(wait: impl FnMut(Wait) -> io::Result<()> + 'static) -> Arc<Unparker> {
    let unparker = Arc::new(Unparker { thread: thread::current(), wakes: AtomicUsize::new(0) });
    RunLoop::current().set_waiter(Box::new(Foreign(unparker.clone(), wait))).unwrap();
    unparker
}

/// A real wait for [`install_waiter`].
pub(crate) fn park(until: Wait) -> io::Result<()> {
    match until {
        Wait::Poll => {}
        Wait::Until(date) => thread::park_timeout(date.saturating_duration_since(Instant::now())),
        Wait::Forever => thread::park(),
    }
    Ok(())
}

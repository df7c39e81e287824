//! A second thread that notices a stuck callback.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle, Thread};
use std::time::{Duration, Instant};
use std::{fmt, io, mem};

use super::hangs::{Hang, HangDetector};
use crate::api::run_loop::RunLoop;
use crate::engine::monitor::{Listener, Span};
use crate::sync::lock;

/// Reports any callback that holds this thread's loop for too long, while the callback is still stuck. Dropping it ends
/// the watch.
///
/// Time in which the loop sleeps, a nested run takes turns, or the process is suspended does not count. The watchdog
/// has a thread, which checks eight times per threshold while callbacks run, and once more after the last. That thread
/// then sleeps for as long as the loop does.
///
/// ```
/// let _watchdog = rondo_loop::Watchdog::new(std::time::Duration::from_millis(100)).start()?;
/// # Ok::<(), std::io::Error>(())
/// ```
#[must_use = "dropping a watchdog ends the watch"]
pub struct Watchdog {
    run_loop: RunLoop,
    listener: Rc<LoopListener>,
    thread: Option<JoinHandle<()>>,
}

impl Watchdog {
    /// Returns a builder for a watchdog that reports callbacks which last longer than `threshold`, in real time.
    #[expect(clippy::new_ret_no_self, reason = "every item is described first and then started")]
    pub fn new(threshold: Duration) -> WatchdogBuilder {
        WatchdogBuilder { threshold, hook: Box::new(|hang| log::warn!("{hang}")) }
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        self.run_loop.0.monitor.remove(&self.listener);
        lock(&self.listener.shared).quit = true;
        self.listener.thread.unpark();
        // A loop ends in a thread-local destructor, where joining deadlocks on Windows.
        if let Some(thread) = self.thread.take().filter(|_| !self.run_loop.0.has_ended()) {
            _ = thread.join();
        }
    }
}

impl fmt::Debug for Watchdog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watchdog").finish_non_exhaustive()
    }
}

type Hook = Box<dyn FnMut(Hang) + Send>;

/// A [`Watchdog`] that has not started.
#[must_use = "a watchdog does nothing until it is started"]
pub struct WatchdogBuilder {
    threshold: Duration,
    hook: Hook,
}

impl WatchdogBuilder {
    /// Gives the reports to `hook` instead of logging them as warnings.
    ///
    /// `hook` runs on the watchdog's thread. It must not wait for the loop, because dropping the watchdog waits for the
    /// hook.
    pub fn on_hang(mut self, hook: impl FnMut(Hang) + Send + 'static) -> Self {
        self.hook = Box::new(hook);
        self
    }

    /// Watches the callbacks that begin from now on, in every mode.
    ///
    /// # Errors
    /// The thread cannot be started.
    pub fn start(self) -> io::Result<Watchdog> {
        let shared =
            Arc::new(Mutex::new(Shared { detector: HangDetector::new(self.threshold), is_parked: false, quit: false }));
        let its_shared = shared.clone();
        let thread =
            thread::Builder::new().name("rondo-watchdog".into()).spawn(move || watch(&its_shared, self.hook))?;
        let (run_loop, listener) =
            (RunLoop::current(), Rc::new(LoopListener { shared, thread: thread.thread().clone() }));
        run_loop.0.monitor.add(listener.clone());
        Ok(Watchdog { run_loop, listener, thread: Some(thread) })
    }
}

impl fmt::Debug for WatchdogBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WatchdogBuilder").field("threshold", &self.threshold).finish_non_exhaustive()
    }
}

struct Shared {
    detector: HangDetector,
    /// The watchdog waits with no timeout, and the loop must wake it.
    is_parked: bool,
    quit: bool,
}

/// Runs on the loop's thread, and tells the watchdog's thread which callbacks begin and end.
struct LoopListener {
    shared: Arc<Mutex<Shared>>,
    thread: Thread,
}

impl LoopListener {
    fn update(&self, update: impl FnOnce(&mut HangDetector, Instant)) {
        let mut shared = lock(&self.shared);
        update(&mut shared.detector, Instant::now());
        if shared.detector.is_in_callback() && mem::take(&mut shared.is_parked) || !shared.detector.reports.is_empty() {
            drop(shared);
            self.thread.unpark();
        }
    }
}

impl Listener for LoopListener {
    fn begin(&self, span: &Span) {
        self.update(|detector, now| detector.begin(span, now));
    }

    fn end(&self) {
        self.update(HangDetector::end);
    }
}

fn watch(shared: &Mutex<Shared>, mut hook: Hook) {
    let mut was_parked = false;
    loop {
        let mut state = lock(shared);
        // Having been woken, it stays up for one interval. Otherwise each short callback would cost a system call.
        let pause = state.detector.look(Instant::now()).or(was_parked.then(|| state.detector.interval()));
        (state.is_parked, was_parked) = (pause.is_none(), pause.is_none());
        let (reports, quit) = (mem::take(&mut state.detector.reports), state.quit);
        drop(state);
        if reports.is_empty() && !quit {
            pause.map_or_else(thread::park, thread::park_timeout);
        }
        // The hook may itself park and so use up a wake-up, which is why a look follows it at once.
        for hang in reports {
            _ = catch_unwind(AssertUnwindSafe(|| hook(hang)));
        }
        if quit {
            return;
        }
    }
}

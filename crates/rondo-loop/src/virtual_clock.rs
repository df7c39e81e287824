//! A clock for tests, on which sleeping takes no time.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use std::task::Waker;
use std::time::{Duration, Instant};
use std::{fmt, io};

use crate::api::run_loop::RunLoop;
use crate::clock::{CENTURY, Clock};
use crate::store::inbox::Inbox;
use crate::waiter::calloop_waiter::CalloopWaiter;
use crate::waiter::interface::{Wait, Waiter};
use crate::waiter::reactor::Watcher;

const DEFAULT_PATIENCE: Duration = Duration::from_secs(30);

type OutsideEvent = Box<dyn FnOnce()>;

struct Timeline {
    now: Rc<Cell<Instant>>,
    /// By date, then by when they were scheduled.
    events: RefCell<BTreeMap<(Instant, u64), OutsideEvent>>,
    scheduled: Cell<u64>,
    patience: Cell<Duration>,
}

impl Timeline {
    fn next_event(&self) -> Option<Instant> {
        self.events.borrow().first_key_value().map(|((date, _), _)| *date)
    }

    fn advance_to(&self, target: Instant) {
        while self.next_event().is_some_and(|date| date <= target) {
            let Some(((date, _), action)) = self.events.borrow_mut().pop_first() else { break };
            self.now.update(|now| now.max(date));
            action();
        }
        self.now.update(|now| now.max(target));
    }
}

/// A clock for tests, on which the loop skips its sleeps. Clones are the same clock.
///
/// Whenever the loop would sleep, this clock jumps to the next timer or deadline instead. Otherwise it moves only when
/// you [`advance`](Self::advance) it.
///
/// ```
/// use rondo_loop::{RunLoop, Timer, VirtualClock};
/// use std::time::Duration;
///
/// let clock = VirtualClock::install();
/// let (start, hour) = (clock.now(), Duration::from_secs(3600));
/// let _timer = Timer::after(hour).start_once(|| println!("an hour later"));
/// RunLoop::current().run(); // It returns at once.
/// assert_eq!(clock.now() - start, hour);
/// ```
///
/// The loop really waits only while a [`ClockHold`](crate::ClockHold) exists, or when there is no date to jump to.
/// Descriptor ports work, and are polled before each jump.
///
/// # Panics
/// A run panics instead of hanging the test. It does so when one real wait outlasts the clock's
/// [patience](Self::set_patience). It does so at once when nothing could end the wait: no timer or deadline, no
/// descriptor port and no [`Handle`](crate::Handle).
#[derive(Clone)]
pub struct VirtualClock(Rc<Timeline>);

impl VirtualClock {
    /// Puts this thread's loop on a new virtual clock, by replacing its waiter. The clock starts at the loop's present
    /// time, and stays installed when the result is dropped.
    ///
    /// # Panics
    /// If [`RunLoop::set_waiter`] fails, as it does during a run.
    #[track_caller]
    pub fn install() -> Self {
        let run_loop = RunLoop::current();
        let now = Rc::new(Cell::new(run_loop.now()));
        let timeline = Rc::new(Timeline {
            now,
            events: RefCell::default(),
            scheduled: Cell::new(0),
            patience: Cell::new(DEFAULT_PATIENCE),
        });
        let inbox = run_loop.0.inbox.clone();
        let waiter = VirtualWaiter { timeline: timeline.clone(), inbox, real: CalloopWaiter::default() };
        if let Err(error) = run_loop.set_waiter(Box::new(waiter)) {
            panic!("cannot install the virtual clock: {error}");
        }
        Self(timeline)
    }

    /// Returns the time on this clock.
    pub fn now(&self) -> Instant {
        self.0.now.get()
    }

    /// Moves the clock forward, as if the thread had been busy for `duration` (at most a century). Timers that become
    /// due fire when the loop next runs.
    pub fn advance(&self, duration: Duration) {
        self.0.advance_to(self.now() + duration.min(CENTURY));
    }

    /// Simulates an outside event: calls `action` on this thread when the clock reaches `date`.
    ///
    /// Unlike a timer's callback, `action` runs in any mode, in the middle of a sleep or an [`advance`](Self::advance),
    /// and cannot be cancelled. It may do [what a waiter may](Waiter::wait). The loop goes on sleeping unless the
    /// action gives it work.
    pub fn schedule(&self, date: Instant, action: impl FnOnce() + 'static) {
        self.0.scheduled.update(|count| count + 1);
        self.0.events.borrow_mut().insert((date, self.0.scheduled.get()), Box::new(action));
    }

    /// Sets how long one wait may last in real time before the run panics. The default is 30 seconds.
    pub fn set_patience(&self, patience: Duration) {
        self.0.patience.set(patience.min(CENTURY));
    }
}

impl fmt::Debug for VirtualClock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("VirtualClock").field(&self.now()).finish()
    }
}

struct VirtualWaiter {
    timeline: Rc<Timeline>,
    inbox: Arc<Inbox>,
    real: CalloopWaiter,
}

impl VirtualWaiter {
    fn was_woken(&self) -> bool {
        !self.inbox.is_asleep() || self.real.found_descriptor()
    }

    fn block(&mut self, reason: &str) -> io::Result<()> {
        let patience = self.timeline.patience.get();
        let limit = Instant::now() + patience;
        while !self.was_woken() {
            assert!(Instant::now() < limit, "the loop on the virtual clock has slept for {patience:?}: {reason}");
            self.real.wait(Wait::Until(limit))?;
        }
        Ok(())
    }
}

impl Waiter for VirtualWaiter {
    fn waker(&self) -> Waker {
        self.real.waker()
    }

    fn wait(&mut self, until: Wait) -> io::Result<()> {
        self.real.wait(Wait::Poll)?;
        let deadline = match until {
            Wait::Poll => return Ok(()),
            Wait::Until(date) => Some(date),
            Wait::Forever => None,
        };
        // Read before `was_woken`: a worker posts first, and only then lets go of its hold and its handle.
        let held = self.inbox.clock_is_held();
        let has_handles = Arc::strong_count(&self.inbox) > 2; // The loop's own reference, and this waiter's.
        std::sync::atomic::fence(std::sync::atomic::Ordering::Acquire);
        if self.was_woken() {
            return Ok(());
        }
        if held {
            return self.block("a `ClockHold` is still out");
        }
        let Some(date) = deadline.into_iter().chain(self.timeline.next_event()).min() else {
            const REASON: &str = "it has no timer and no deadline";
            assert!(has_handles || self.real.has_descriptors(), "the loop would sleep for ever: {REASON}");
            return self.block(REASON);
        };
        self.timeline.advance_to(date);
        Ok(())
    }

    fn clock(&self) -> Clock {
        Clock::manual(self.timeline.now.clone())
    }

    fn watcher(&self) -> Option<Watcher> {
        self.real.watcher()
    }
}

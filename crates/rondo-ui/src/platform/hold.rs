//! Turns of the loop while the system holds the thread inside a wait, as Windows and macOS do during a live resize.

use std::cell::Cell;
use std::io;
use std::ops::ControlFlow;
use std::rc::Rc;
use std::task::Waker;
use std::time::{Duration, Instant};

use rondo_loop::{Host, Mode, RunLoop, Wait, Waiter};

use super::queue::EventQueue;

/// How long a busy loop leaves the thread to the system, which moves the border only when it has nothing else to do.
pub(crate) const BREATHER: Duration = Duration::from_millis(1);
/// A busy loop takes turns for this long between two breathers. The count is for clocks that stand still.
const LONGEST_BURST: (Duration, usize) = (Duration::from_millis(4), 256);
/// How long a callback may wait for a dialog during a live resize. After this long, Windows reports the app as hung.
const DIALOG_TIMEOUT: Duration = Duration::from_secs(5);

/// A run in Tracking whose waits are the system's. Drop it when the system lets go.
pub(crate) struct Hold {
    host: Host,
    queue: Rc<EventQueue>,
    burst_began: Rc<Cell<Instant>>,
}

impl Hold {
    /// Starts the run. If a callback starts a nested run, that run waits in `stand_in`.
    ///
    /// Returns `None` if user code is running, or if the waiting run is in a private mode that keeps the common items
    /// out.
    pub(crate) fn begin(queue: &Rc<EventQueue>, stand_in: Box<dyn Waiter>) -> Option<Self> {
        let run_loop = RunLoop::current();
        run_loop.current_mode().filter(|&mode| run_loop.common_modes().contains(mode))?;
        let burst_began = Rc::new(Cell::new(run_loop.now()));
        let stand_in = NestedRunWaiter { waiter: stand_in, queue: queue.clone(), burst_began: burst_began.clone() };
        let mut host = Host::attach_inside_wait(Box::new(stand_in)).ok()?;
        host.set_mode(Mode::TRACKING);
        queue.set_held(true);
        Some(Self { host, queue: queue.clone(), burst_began })
    }

    /// Takes turns until the loop would sleep, and returns for how long. After [`Wait::Poll`], come back in a
    /// [`BREATHER`]. `flush` makes the changes to windows that a turn asked for.
    pub(crate) fn take_turns(&mut self, flush: impl Fn()) -> Wait {
        let (run_loop, (time, turns)) = (RunLoop::current(), LONGEST_BURST);
        self.burst_began.set(run_loop.now());
        for _ in 0..turns {
            let next = self.host.resume();
            flush();
            match next {
                ControlFlow::Continue(wait) if wait != Wait::Poll && self.queue.len() == 0 => return wait,
                _ if run_loop.now() >= self.burst_began.get() + time => break,
                _ => {}
            }
        }
        Wait::Poll
    }
}

/// No input reaches a nested run, so one that waits for a dialog's answer would hang the app and the drag with it.
struct NestedRunWaiter {
    waiter: Box<dyn Waiter>,
    queue: Rc<EventQueue>,
    burst_began: Rc<Cell<Instant>>,
}

impl Waiter for NestedRunWaiter {
    fn waker(&self) -> Waker {
        self.waiter.waker()
    }

    fn wait(&mut self, until: Wait) -> io::Result<()> {
        let limit = self.burst_began.get() + DIALOG_TIMEOUT;
        let until = match until {
            _ if !self.queue.awaits_answer() => until,
            _ if RunLoop::current().now() >= limit => {
                return Err(io::Error::other("a dialog gets no answer during a live resize; await it in a task"));
            }
            Wait::Poll => Wait::Poll,
            Wait::Until(date) => Wait::Until(date.min(limit)),
            Wait::Forever => Wait::Until(limit),
        };
        self.waiter.wait(until)
    }
}

/// The host keeps this waiter until its last observer has run.
impl Drop for NestedRunWaiter {
    fn drop(&mut self) {
        self.queue.set_held(false);
    }
}

//! The thread's loop.

use std::fmt;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::handle::Handle;
use crate::engine::dump::Dump;
use crate::engine::state::State;
use crate::engine::turn;
use crate::store::inbox::Inbox;
use crate::sync::checked;
use crate::vocabulary::callout::{Place, Urgency};
use crate::vocabulary::error::{RunError, SetWaiterError};
use crate::vocabulary::mode::{Mode, Modes};
use crate::vocabulary::run::{AfterSource, RunResult, TurnId};
use crate::waiter::interface::Waiter;

/// Ends the loop with its thread, however many clones of it remain.
struct Owner(RunLoop);

impl Drop for Owner {
    fn drop(&mut self) {
        self.0.0.end();
    }
}

checked::thread_local! {
    static CURRENT: Owner = Owner(RunLoop(Rc::new(State::new(inbox_for_this_thread()))));
}

fn inbox_for_this_thread() -> Arc<Inbox> {
    static MAIN_IS_TAKEN: AtomicBool = AtomicBool::new(false);
    let is_main = std::thread::current().name() == Some("main") && !MAIN_IS_TAKEN.swap(true, Ordering::Relaxed);
    // loom's threads all have the name of the test's.
    if is_main && !cfg!(test) { Handle::main().0 } else { Arc::new(Inbox::new()) }
}

/// A thread's event loop. The [crate's front page](crate) has an example.
///
/// Clones are the same loop. A `RunLoop` stays on its thread, and other threads use its [`Handle`].
///
/// Any callback may start a nested run, in any mode. The outer run is suspended meanwhile. Its timeout, its condition
/// and any request to stop it take effect at the end of its own turn.
///
/// When the thread ends, the loop's items are invalidated and its queued blocks are dropped without running.
///
/// Print a loop with `{:#?}` to see each mode's items, and where they were started.
#[derive(Clone)]
pub struct RunLoop(pub(crate) Rc<State>);

impl RunLoop {
    /// Returns this thread's loop, which is made on first use.
    ///
    /// While the thread is ending, the result may be a loop that has ended, which drops whatever it is given.
    #[inline]
    pub fn current() -> Self {
        Self::with_current(Self::clone).unwrap_or_else(Self::ended)
    }

    /// `None` once the thread's loop has begun to end.
    #[inline]
    pub(super) fn with_current<R>(action: impl FnOnce(&Self) -> R) -> Option<R> {
        CURRENT.try_with(|owner| action(&owner.0)).ok()
    }

    #[cold]
    fn ended() -> Self {
        let state = State::new(Arc::new(Inbox::new()));
        state.end();
        Self(Rc::new(state))
    }

    /// Returns the time on the loop's clock, by which timers fire.
    ///
    /// This is [`Instant::now`], unless a [`VirtualClock`](crate::VirtualClock) or another waiter supplies the clock.
    /// Use it in code that tests should be able to speed up.
    pub fn now(&self) -> Instant {
        self.0.instant()
    }

    /// Returns a handle through which other threads can reach this loop.
    pub fn handle(&self) -> Handle {
        Handle(self.0.inbox.clone())
    }

    /// Returns the mode of the innermost run, or `None` outside a run.
    pub fn current_mode(&self) -> Option<Mode> {
        self.0.frame.mode.get()
    }

    /// Returns the turn that the innermost run is taking, or `None` outside a run.
    pub fn current_turn(&self) -> Option<TurnId> {
        self.is_running().then(|| TurnId(self.0.frame.turn.get()))
    }

    /// Returns how many turns the loop has begun, in all its runs. The call only reads a counter.
    pub fn turn_count(&self) -> u64 {
        self.0.turns.get()
    }

    /// Returns whether a run is in progress.
    pub fn is_running(&self) -> bool {
        self.current_mode().is_some()
    }

    /// Returns when the first of `mode`'s timers is due, which may be in the past.
    ///
    /// Sleeping tasks and delayed performs count as timers. A timer whose callback is running does not count, and
    /// tolerances are ignored.
    pub fn next_fire_date(&self, mode: Mode) -> Option<Instant> {
        self.0.next_fire_date(mode)
    }

    /// Makes `mode` one of the [common modes](Mode::COMMON), and adds the common items to it. This cannot be undone.
    pub fn add_common_mode(&self, mode: Mode) {
        self.0.add_common_mode(mode);
    }

    /// Returns the modes that [`Mode::COMMON`] stands for.
    pub fn common_modes(&self) -> Modes {
        self.0.common.borrow().modes()
    }

    /// Queues the closure `block` to run once on this thread, in the common modes, before the loop next sleeps in one
    /// of them.
    ///
    /// Blocks run in the order in which they were queued, and cannot be cancelled. The loop runs all that this thread
    /// has queued in one go, however long they take, so give slow work to a [`Slicer`](crate::Slicer).
    #[inline]
    #[track_caller]
    pub fn post(&self, block: impl FnOnce() + 'static) {
        self.post_in_modes(Modes::COMMON, block);
    }

    /// Like [`post`](Self::post), but the block waits for a run in one of `modes`.
    #[inline]
    #[track_caller]
    pub fn post_in_modes(&self, modes: impl Into<Modes>, block: impl FnOnce() + 'static) {
        self.0.post(modes.into(), Urgency::Waking, Place::caller(), block);
    }

    /// Like [`post_in_modes`](Self::post_in_modes), but the loop may go to sleep with the block still queued.
    #[track_caller]
    pub fn post_without_waking(&self, modes: impl Into<Modes>, block: impl FnOnce() + 'static) {
        self.0.post(modes.into(), Urgency::Quiet, Place::caller(), block);
    }

    /// Keeps the present turn of the innermost run from sleeping. This does nothing after that turn's wait, or outside
    /// a run.
    pub fn wake_up(&self) {
        self.0.frame.woken.set(true);
    }

    /// Ends the innermost run when its present turn is complete.
    ///
    /// Outside a run this does nothing, unless the loop has a [`Host`](crate::Host). If a request to stop must not be
    /// missed, keep it in a flag and test that with [`run_until`](Self::run_until).
    pub fn stop(&self) {
        self.0.frame.stopped.set(true);
    }

    /// Runs the loop in the default mode, until it is [stopped](Self::stop) or the mode has [nothing
    /// left](RunResult::Finished) to wait for.
    pub fn run(&self) -> RunResult {
        self.run_in_mode(Mode::DEFAULT, Duration::MAX, AfterSource::Continue)
    }

    /// Like [`run`](Self::run), but returns at `deadline` at the latest. With a deadline in the past, it takes one
    /// turn.
    pub fn run_until_date(&self, deadline: Instant) -> RunResult {
        self.run_in_mode(Mode::DEFAULT, deadline.saturating_duration_since(self.now()), AfterSource::Continue)
    }

    /// Runs the loop in `mode`, until `timeout` has passed, the run is stopped, or the mode is empty.
    ///
    /// A zero `timeout` takes one turn without sleeping, and [`Duration::MAX`] sets no limit. If the mode is empty to
    /// begin with, this returns [`RunResult::Finished`] at once and calls no observer.
    #[inline]
    pub fn run_in_mode(&self, mode: Mode, timeout: Duration, after_source: AfterSource) -> RunResult {
        turn::run(&self.0, mode, timeout, after_source, &mut || false)
    }

    /// Runs the default mode until `condition` holds. See [`run_in_mode_until`](Self::run_in_mode_until).
    pub fn run_until(&self, condition: impl FnMut() -> bool, timeout: Duration) -> RunResult {
        self.run_in_mode_until(Mode::DEFAULT, condition, timeout)
    }

    /// Runs `mode` until `condition` holds, `timeout` has passed, the run is stopped, or the mode is empty.
    ///
    /// The loop tests the condition at the end of each turn, and before each sleep (after the
    /// [`BEFORE_WAITING`](crate::Activity::BEFORE_WAITING) observers). Once the condition has held, the turn is
    /// completed without sleeping. Another thread that makes the condition true must then call [`Handle::wake_up`].
    ///
    /// An empty mode does not wait for other threads' posts. To make it wait, keep a [`Port`](crate::Port) in it.
    pub fn run_in_mode_until(&self, mode: Mode, mut condition: impl FnMut() -> bool, timeout: Duration) -> RunResult {
        turn::run(&self.0, mode, timeout, AfterSource::Continue, &mut condition)
    }

    /// Takes the error behind the last [`RunResult::Failed`]. The error has also been logged.
    pub fn take_error(&self) -> Option<RunError> {
        self.0.error.take()
    }

    /// Replaces the [`Waiter`] in which the loop sleeps, and returns the previous one. Items and handles stay valid,
    /// and timers keep their dates.
    ///
    /// # Errors
    /// A run is in progress, the loop has a [`Host`](crate::Host), or the descriptor ports cannot be moved.
    pub fn set_waiter(&self, waiter: Box<dyn Waiter>) -> Result<Box<dyn Waiter>, SetWaiterError> {
        self.0.set_waiter(waiter)
    }
}

impl fmt::Debug for RunLoop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Dump::of(&self.0).fmt(f)
    }
}

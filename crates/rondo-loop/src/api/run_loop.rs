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

/// A thread's run loop. Clones are the same loop; other threads use its [`Handle`].
///
/// Any callback may start a nested run, in any mode. The outer run is suspended meanwhile, and its timeout, condition
/// and stop request wait for the end of its own turn.
///
/// When the thread ends, the loop's items are invalidated and its queued blocks are dropped without running.
///
/// Its [`Debug`] form lists each mode's items, as `CFCopyDescription` does. Print it with `{:#?}`.
#[derive(Clone)]
pub struct RunLoop(pub(crate) Rc<State>);

impl RunLoop {
    /// This thread's loop, made on first use.
    ///
    /// While the thread is ending this may be a loop that has ended, which drops whatever it is given.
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

    /// The time on the loop's clock, which dates its timers: [`Instant::now`], unless the waiter has its own.
    pub fn now(&self) -> Instant {
        self.0.instant()
    }

    /// The loop's face for other threads.
    pub fn handle(&self) -> Handle {
        Handle(self.0.inbox.clone())
    }

    /// The mode of the innermost run.
    pub fn current_mode(&self) -> Option<Mode> {
        self.0.frame.mode.get()
    }

    /// The turn that the innermost run is taking.
    pub fn current_turn(&self) -> Option<TurnId> {
        self.is_running().then(|| TurnId(self.0.frame.turn.get()))
    }

    /// How many turns the loop has begun, in all its runs. It only reads a counter.
    pub fn turn_count(&self) -> u64 {
        self.0.turns.get()
    }

    /// Whether a run is in progress.
    pub fn is_running(&self) -> bool {
        self.current_mode().is_some()
    }

    /// When the first of `mode`'s timers is due, as `CFRunLoopGetNextTimerFireDate` says. That may be in the past.
    ///
    /// Sleeping tasks and delayed performs count as timers. One that is in mid-callback does not count, and tolerances
    /// are ignored.
    pub fn next_fire_date(&self, mode: Mode) -> Option<Instant> {
        self.0.next_fire_date(mode)
    }

    /// Makes `mode` a common mode, for good, and adds the common items to it.
    pub fn add_common_mode(&self, mode: Mode) {
        self.0.add_common_mode(mode);
    }

    /// The modes that [`Mode::COMMON`] stands for.
    pub fn common_modes(&self) -> Modes {
        self.0.common.borrow().modes()
    }

    /// Queues `block` to run once on this thread, in the common modes. No run sleeps while it could run the block.
    ///
    /// Blocks run in the order in which they were queued, and cannot be cancelled. One step of a turn runs all that
    /// this thread has queued, however long they take, so give slow work to a [`Slicer`](crate::Slicer).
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

    /// Like [`post_in_modes`](Self::post_in_modes), but the loop may sleep with the block queued, as after
    /// `CFRunLoopPerformBlock`.
    #[track_caller]
    pub fn post_without_waking(&self, modes: impl Into<Modes>, block: impl FnOnce() + 'static) {
        self.0.post(modes.into(), Urgency::Quiet, Place::caller(), block);
    }

    /// Keeps the innermost run's present turn from sleeping. It does nothing once that turn's wait is over, or outside
    /// a run.
    pub fn wake_up(&self) {
        self.0.frame.woken.set(true);
    }

    /// Ends the innermost run once its turn is complete.
    ///
    /// Outside a run it does nothing, unless the loop has a [`Host`](crate::Host). Where a request must not be missed,
    /// keep it in a flag and use [`run_until`](Self::run_until).
    pub fn stop(&self) {
        self.0.frame.stopped.set(true);
    }

    /// Runs the default mode until it is stopped or empty.
    pub fn run(&self) -> RunResult {
        self.run_in_mode(Mode::DEFAULT, Duration::MAX, AfterSource::Continue)
    }

    /// Runs the default mode until `deadline` on the loop's clock, or until it is stopped or empty. With a deadline in
    /// the past it takes one turn.
    pub fn run_until_date(&self, deadline: Instant) -> RunResult {
        self.run_in_mode(Mode::DEFAULT, deadline.saturating_duration_since(self.now()), AfterSource::Continue)
    }

    /// Runs `mode`, as `CFRunLoopRunInMode` does.
    ///
    /// A zero `timeout` takes one turn without sleeping, and [`Duration::MAX`] sets no deadline. An empty mode returns
    /// [`RunResult::Finished`] at once, and observers hear nothing.
    #[inline]
    pub fn run_in_mode(&self, mode: Mode, timeout: Duration, after_source: AfterSource) -> RunResult {
        turn::run(&self.0, mode, timeout, after_source, &mut || false)
    }

    /// [`run_in_mode_until`](Self::run_in_mode_until) in the default mode.
    pub fn run_until(&self, condition: impl FnMut() -> bool, timeout: Duration) -> RunResult {
        self.run_in_mode_until(Mode::DEFAULT, condition, timeout)
    }

    /// Runs `mode` until `condition` holds, the timeout passes, or the run is stopped or its mode is empty.
    ///
    /// The condition is tested at the end of each turn, and before each sleep, after the
    /// [`BEFORE_WAITING`](crate::Activity::BEFORE_WAITING) observers. Once it has held, the turn is completed without
    /// sleeping. A thread that makes it true must then call [`Handle::wake_up`].
    ///
    /// An empty mode does not wait for other threads' posts: keep a [`Port`](crate::Port) in it for that.
    pub fn run_in_mode_until(&self, mode: Mode, mut condition: impl FnMut() -> bool, timeout: Duration) -> RunResult {
        turn::run(&self.0, mode, timeout, AfterSource::Continue, &mut condition)
    }

    /// Why the last run that returned [`RunResult::Failed`] did so. The error is also logged.
    pub fn take_error(&self) -> Option<RunError> {
        self.0.error.take()
    }

    /// Replaces the loop's way of sleeping, and returns the previous one. Items and handles are kept, and timers keep
    /// their dates.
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

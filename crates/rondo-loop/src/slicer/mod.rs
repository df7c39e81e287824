//! Work spread over turns.

mod backlog;
mod gate;
mod queue;
pub(crate) mod task;

use std::fmt;
use std::rc::{Rc, Weak};
use std::time::Instant;

use self::backlog::TaskId;
use self::queue::{OBSERVER_ORDER, Queue};
use self::task::SlicerTask;
use crate::store::job::LocalJob;
use crate::vocabulary::callout::Place;
use crate::vocabulary::mode::Modes;

/// A queue of closures of which the loop runs one per turn, so that input and timers are served in between.
///
/// Use it for many small pieces of work that have to run on the loop's own thread. Each closure is a *task*.
///
/// A task runs just before the loop would sleep, at [`BEFORE_WAITING`](crate::Activity::BEFORE_WAITING). If busy
/// sources keep the loop from that point for 16 ms, a timer runs one task instead. While a slicer has tasks, its modes
/// do not count as empty. Without tasks it never wakes the loop.
///
/// Clones are the same queue. Tasks that have not run are dropped with the last clone, or when the thread ends.
///
/// ```
/// use rondo_loop::{Mode, RunLoop, Slicer};
///
/// let slicer = Slicer::new().in_modes(Mode::DEFAULT); // It pauses during a scroll.
/// for page in 1..=3 {
///     slicer.push(move || println!("page {page}")).detach();
/// }
/// RunLoop::current().run();
/// assert_eq!(RunLoop::current().turn_count(), 3);
/// ```
#[derive(Clone)]
pub struct Slicer(Rc<Queue>);

impl Slicer {
    /// The [order](crate::ObserverBuilder::order) of the observer that runs a slicer's tasks. Give your own observer a
    /// greater order if it must see a task's effects in the same turn.
    pub const ORDER: i32 = OBSERVER_ORDER;

    /// Makes an empty slicer on this thread's loop, in the common modes.
    pub fn new() -> Self {
        Self(Rc::new(Queue::new()))
    }

    /// Sets the modes in which tasks run, and returns the slicer. See [`set_modes`](Self::set_modes).
    #[must_use]
    pub fn in_modes(self, modes: impl Into<Modes>) -> Self {
        self.set_modes(modes);
        self
    }

    /// Changes the modes in which tasks run, those already queued included.
    pub fn set_modes(&self, modes: impl Into<Modes>) {
        self.0.set_modes(modes.into());
    }

    /// Sets the name under which traces and the watchdog show its tasks. The default is the file and line of each
    /// `push`.
    #[must_use]
    pub fn label(self, name: impl AsRef<str>) -> Self {
        self.0.name.replace(Some(name.as_ref().into()));
        self
    }

    /// Limits how many tasks may wait, and returns the slicer. See [`set_bound`](Self::set_bound).
    ///
    /// # Panics
    /// If `bound` is zero.
    #[must_use]
    #[track_caller]
    pub fn bounded(self, bound: usize) -> Self {
        self.set_bound(Some(bound));
        self
    }

    /// Limits how many tasks may wait. Beyond that the oldest is dropped without running, whatever its priority.
    ///
    /// # Panics
    /// If `bound` is zero.
    #[track_caller]
    pub fn set_bound(&self, bound: Option<usize>) {
        assert!(bound != Some(0), "a slicer's bound must be at least 1");
        self.0.bound.set(bound);
        self.0.enforce_bound();
    }

    /// Tells the slicer when the next frame is due, so that it starts no task that would delay the frame.
    ///
    /// The slicer pauses before the deadline for as long as recent tasks have taken, from 2 to 8 ms. After the deadline
    /// it skips one [`BEFORE_WAITING`](crate::Activity::BEFORE_WAITING), in which the frame is drawn. The next turn
    /// runs a task even if the new deadline is already near, so at least one task runs per frame.
    pub fn set_deadline(&self, deadline: Option<Instant>) {
        if self.0.gate.borrow_mut().set_deadline(deadline, self.0.run_loop.now()) {
            self.0.wake_up();
        }
    }

    /// Queues `task` to run on this thread, in the slicer's modes, with priority 0. Dropping the returned
    /// handle cancels it, and a cancelled task uses no turn.
    ///
    /// A task may start a nested run. Later tasks go on in it, at least one every 16 ms.
    #[track_caller]
    pub fn push(&self, task: impl FnOnce() + 'static) -> SlicerTask {
        self.push_with_priority(0, task)
    }

    /// Like [`push`](Self::push), with a priority. Higher priorities run first, and equal ones oldest first.
    #[track_caller]
    pub fn push_with_priority(&self, priority: i32, task: impl FnOnce() + 'static) -> SlicerTask {
        if self.0.run_loop.0.has_ended() {
            return SlicerTask { queue: Weak::new(), id: TaskId::default() };
        }
        let id = self.0.tasks.borrow_mut().push(priority, LocalJob::local(Place::caller(), task));
        let task = SlicerTask { queue: Rc::downgrade(&self.0), id };
        self.0.update_drivers();
        self.0.enforce_bound();
        task
    }

    /// Drops every waiting task.
    pub fn clear(&self) {
        self.0.clear();
    }

    /// Returns how many tasks are waiting.
    pub fn len(&self) -> usize {
        self.0.tasks.borrow().len()
    }

    /// Returns whether no task is waiting.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl Default for Slicer {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Slicer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Slicer").field("modes", &self.0.modes.get()).field("len", &self.len()).finish()
    }
}

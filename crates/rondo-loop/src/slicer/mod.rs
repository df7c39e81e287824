//! Work spread over turns.

mod backlog;
mod gate;
mod queue;
pub(crate) mod task;

use std::fmt;
use std::rc::{Rc, Weak};
use std::time::Instant;

use self::backlog::Ticket;
use self::queue::{OBSERVER_ORDER, Queue};
use self::task::SlicerTask;
use crate::store::job::LocalJob;
use crate::vocabulary::callout::Place;
use crate::vocabulary::mode::Modes;

/// A queue of tasks of which one runs per turn, so that input and timers are served between any two.
///
/// A task runs at [`BEFORE_WAITING`](crate::Activity::BEFORE_WAITING), and the loop is woken only while tasks remain. If busy
/// sources keep the loop from that point for 16 ms, a timer runs one task instead. The slicer keeps its modes from
/// being empty exactly while it has tasks.
///
/// Clones are the same queue. Dropping the last one drops the tasks that have not run, as does the thread's end.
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
    /// The order of a slicer's observer. An observer that must see the task's effects in the same turn, as a commit
    /// must, takes a greater one.
    pub const ORDER: i32 = OBSERVER_ORDER;

    /// An empty slicer on this thread's loop, in the common modes.
    pub fn new() -> Self {
        Self(Rc::new(Queue::new()))
    }

    /// [`set_modes`](Self::set_modes), for use while building.
    #[must_use]
    pub fn in_modes(self, modes: impl Into<Modes>) -> Self {
        self.set_modes(modes);
        self
    }

    /// Changes the modes in which tasks run, those already queued included.
    pub fn set_modes(&self, modes: impl Into<Modes>) {
        self.0.set_modes(modes.into());
    }

    /// Names its tasks in traces and the watchdog's reports, instead of the places where they are pushed.
    #[must_use]
    pub fn label(self, name: impl AsRef<str>) -> Self {
        self.0.name.replace(Some(name.as_ref().into()));
        self
    }

    /// [`set_bound`](Self::set_bound), for use while building.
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

    /// Says when the next frame is due, so that no task is started just before it.
    ///
    /// "Just before" is as long as recent tasks have taken, from 2 to 8 ms. Once the deadline has come, the slicer
    /// lets one [`BEFORE_WAITING`](crate::Activity::BEFORE_WAITING) go by, for the frame to be drawn in. The turn after that
    /// runs a task wherever the deadline has moved meanwhile, so at least one runs per frame.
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

    /// Like [`push`](Self::push). Tasks run by descending priority, and then oldest first.
    #[track_caller]
    pub fn push_with_priority(&self, priority: i32, task: impl FnOnce() + 'static) -> SlicerTask {
        if self.0.run_loop.0.has_ended() {
            return SlicerTask { queue: Weak::new(), ticket: Ticket::default() };
        }
        let ticket = self.0.tasks.borrow_mut().push(priority, LocalJob::local(Place::caller(), task));
        let task = SlicerTask { queue: Rc::downgrade(&self.0), ticket };
        self.0.update_drivers();
        self.0.enforce_bound();
        task
    }

    /// Drops every waiting task.
    pub fn clear(&self) {
        self.0.clear();
    }

    /// How many tasks are waiting.
    pub fn len(&self) -> usize {
        self.0.tasks.borrow().len()
    }

    /// Whether no task is waiting.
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

//! Work spread over turns.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::fmt;
use std::rc::{Rc, Weak};
use std::time::Duration;

use crate::api::observer::Observer;
use crate::api::run_loop::RunLoop;
use crate::api::timer::Timer;
use crate::engine::turn::TurnId;
use crate::ground::activity::Activity;
use crate::ground::callout::{Callout, Label};
use crate::ground::mode::Modes;
use crate::store::job::LocalJob;

/// How long busy sources may keep a task waiting: about a frame.
const STARVATION_LIMIT: Duration = Duration::from_millis(16);

/// A queue of tasks of which one runs per turn, so that input and timers are served between any two.
///
/// A task runs at [`BEFORE_WAITING`](Activity::BEFORE_WAITING), and the loop is woken only while tasks remain. If busy
/// sources keep the loop from that point for 16 ms, a timer runs one task instead. The slicer keeps its modes from
/// being empty exactly while it has tasks.
///
/// Clones are the same queue. Dropping the last one drops the tasks that have not run.
#[derive(Clone)]
pub struct Slicer(Rc<Queue>);

struct Queue {
    run_loop: RunLoop,
    modes: Cell<Modes>,
    /// By ticket, so oldest first.
    tasks: RefCell<BTreeMap<u64, LocalJob>>,
    next_ticket: Cell<u64>,
    last_turn: Cell<Option<TurnId>>,
    /// Present exactly while there are tasks.
    drivers: RefCell<Option<(Observer, Timer)>>,
}

impl Slicer {
    /// The order of a slicer's observer. An observer that must see the task's effects in the same turn, as a commit
    /// must, takes a greater one.
    pub const ORDER: i32 = 1_000_000;

    /// An empty slicer on this thread's loop, in the common modes.
    pub fn new() -> Self {
        Self(Rc::new(Queue {
            run_loop: RunLoop::current(),
            modes: Cell::new(Modes::COMMON),
            tasks: RefCell::default(),
            next_ticket: Cell::new(0),
            last_turn: Cell::new(None),
            drivers: RefCell::new(None),
        }))
    }

    /// [`set_modes`](Self::set_modes), for use while building.
    #[must_use]
    pub fn in_modes(self, modes: impl Into<Modes>) -> Self {
        self.set_modes(modes);
        self
    }

    /// Changes the modes in which tasks run, those already queued included.
    pub fn set_modes(&self, modes: impl Into<Modes>) {
        let modes = modes.into();
        if self.0.modes.replace(modes) != modes {
            self.0.drivers.take();
            self.0.update_drivers();
        }
    }

    /// Queues `task` to run on this thread, in the slicer's modes, after those already queued. Dropping the returned
    /// handle cancels it, and a cancelled task uses no turn.
    ///
    /// A task may start a nested run. Later tasks go on in it, at least one every 16 ms.
    #[track_caller]
    pub fn push(&self, task: impl FnOnce() + 'static) -> SlicerTask {
        let ticket = self.0.next_ticket.replace(self.0.next_ticket.get() + 1);
        self.0.tasks.borrow_mut().insert(ticket, LocalJob::local(Label::caller(), task));
        self.0.update_drivers();
        SlicerTask { queue: Rc::downgrade(&self.0), ticket }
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

impl Queue {
    fn update_drivers(self: &Rc<Self>) {
        if self.tasks.borrow().is_empty() {
            self.drivers.take();
        } else if self.drivers.borrow().is_none() {
            self.drivers.replace(Some(self.start_drivers()));
            // This turn's observers may have been listed already.
            self.wake_up();
        }
    }

    fn start_drivers(self: &Rc<Self>) -> (Observer, Timer) {
        let modes = self.modes.get();
        let queue = Rc::downgrade(self);
        let step = move || queue.upgrade().iter().for_each(Self::run_one);
        let guard_step = step.clone();
        (
            Observer::new(Activity::BEFORE_WAITING).order(Slicer::ORDER).in_modes(modes).start(move |_| step()),
            Timer::every(STARVATION_LIMIT).in_modes(modes).start(move |_| guard_step()),
        )
    }

    /// Asks for another turn, if it could run a task.
    fn wake_up(&self) {
        if let (Some((observer, _)), Some(mode)) = (&*self.drivers.borrow(), self.run_loop.current_mode())
            && observer.is_in_mode(mode)
        {
            self.run_loop.wake_up();
        }
    }

    fn postpone_guard(&self) {
        if let Some((_, guard)) = &*self.drivers.borrow() {
            guard.set_fire_date(self.run_loop.now() + STARVATION_LIMIT);
        }
    }

    fn run_one(self: &Rc<Self>) {
        let turn = self.run_loop.current_turn();
        if self.last_turn.get() < turn {
            self.last_turn.set(turn);
            let Some((_, task)) = self.tasks.borrow_mut().pop_first() else { return };
            self.update_drivers();
            self.postpone_guard();
            self.run_loop.0.call_out(Callout::Task, task.label, || task.closure.call());
            self.postpone_guard();
            self.run_loop.0.frame.served_waking_work.set(true);
        }
        self.wake_up();
    }
}

/// A task in a [`Slicer`]. Dropping it cancels the task, unless that has begun.
#[derive(Debug)]
#[must_use = "dropping a task cancels it; keep it or call `detach`"]
pub struct SlicerTask {
    queue: Weak<Queue>,
    ticket: u64,
}

impl SlicerTask {
    /// Gives up the handle and lets the task run.
    pub fn detach(mut self) {
        self.queue = Weak::new();
    }
}

impl Drop for SlicerTask {
    fn drop(&mut self) {
        if let Some(queue) = self.queue.upgrade() {
            let task = queue.tasks.borrow_mut().remove(&self.ticket);
            queue.update_drivers();
            drop(task);
        }
    }
}

//! Work spread over turns.

mod backlog;
mod gate;

use std::cell::{Cell, RefCell};
use std::fmt;
use std::num::NonZeroUsize;
use std::rc::{Rc, Weak};
use std::time::{Duration, Instant};

use self::backlog::{Backlog, Ticket};
use self::gate::{Driver, Gate, Verdict};
use crate::api::observer::Observer;
use crate::api::run_loop::RunLoop;
use crate::api::timer::Timer;
use crate::ground::activity::Activity;
use crate::ground::callout::{Callout, Label, Name, Place};
use crate::ground::mode::Modes;
use crate::ground::run::TurnId;
use crate::store::job::LocalJob;

/// How long busy sources may keep a task waiting: about a frame.
const STARVATION_LIMIT: Duration = Duration::from_millis(16);

/// A queue of tasks of which one runs per turn, so that input and timers are served between any two.
///
/// A task runs at [`BEFORE_WAITING`](Activity::BEFORE_WAITING), and the loop is woken only while tasks remain. If busy
/// sources keep the loop from that point for 16 ms, a timer runs one task instead. The slicer keeps its modes from
/// being empty exactly while it has tasks.
///
/// Clones are the same queue. Dropping the last one drops the tasks that have not run, as does the thread's end.
#[derive(Clone)]
pub struct Slicer(Rc<Queue>);

struct Queue {
    run_loop: RunLoop,
    modes: Cell<Modes>,
    tasks: RefCell<Backlog>,
    bound: Cell<Option<NonZeroUsize>>,
    gate: RefCell<Gate>,
    name: RefCell<Name>,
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
            bound: Cell::new(None),
            gate: RefCell::default(),
            name: RefCell::default(),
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
        self.set_bound(Some(NonZeroUsize::new(bound).expect("a slicer's bound must be at least 1")));
        self
    }

    /// Limits how many tasks may wait. Beyond that the oldest is dropped without running, whatever its priority.
    pub fn set_bound(&self, bound: Option<NonZeroUsize>) {
        self.0.bound.set(bound);
        self.0.enforce_bound();
    }

    /// Says when the next frame is due, so that no task is started just before it.
    ///
    /// "Just before" is as long as recent tasks have taken, from 2 to 8 ms. Once the deadline has come, the slicer
    /// lets one [`BEFORE_WAITING`](Activity::BEFORE_WAITING) go by, for the frame to be drawn in. The turn after that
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
        let tasks = self.0.tasks.borrow_mut().clear();
        self.0.update_drivers();
        drop(tasks);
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
    fn enforce_bound(&self) {
        while self.bound.get().is_some_and(|bound| self.tasks.borrow().len() > bound.get()) {
            let oldest = self.tasks.borrow_mut().pop_oldest();
            drop(oldest);
        }
    }

    fn update_drivers(self: &Rc<Self>) {
        if self.tasks.borrow().len() == 0 {
            self.drivers.take();
            self.gate.borrow_mut().reopen();
        } else if self.drivers.borrow().is_none() {
            self.drivers.replace(Some(self.start_drivers()));
            // This turn's observers may have been listed already.
            self.wake_up();
        }
    }

    fn start_drivers(self: &Rc<Self>) -> (Observer, Timer) {
        let modes = self.modes.get();
        let (observers, guards) = (Link(Rc::downgrade(self)), Link(Rc::downgrade(self)));
        (
            Observer::new(Activity::BEFORE_WAITING)
                .order(Slicer::ORDER)
                .in_modes(modes)
                .label("slicer")
                .start(move |_| observers.step(Driver::BeforeWaiting)),
            Timer::every(STARVATION_LIMIT).in_modes(modes).label("slicer").start(move |_| guards.step(Driver::Guard)),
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

    fn set_guard(&self, date: Instant) {
        if let Some((_, guard)) = &*self.drivers.borrow() {
            guard.set_fire_date(date);
        }
    }

    fn step(self: &Rc<Self>, driver: Driver) {
        let turn = self.run_loop.current_turn();
        if self.last_turn.get() < turn {
            let now = self.run_loop.now();
            let verdict = self.gate.borrow_mut().judge(driver, now);
            if let Verdict::WaitUntil(date) = verdict {
                return self.set_guard(date);
            }
            self.last_turn.set(turn);
            self.set_guard(now + STARVATION_LIMIT);
            if verdict == Verdict::Run {
                self.run_one(now);
            }
        }
        self.wake_up();
    }

    fn run_one(self: &Rc<Self>, start: Instant) {
        let Some(task) = self.tasks.borrow_mut().pop_next() else { return };
        self.update_drivers();
        let label = || Label::new(self.name.borrow().clone(), task.place);
        self.run_loop.0.call_out(Callout::Task, label, || task.closure.call());
        let end = self.run_loop.now();
        self.gate.borrow_mut().record_task(end - start);
        self.set_guard(end + STARVATION_LIMIT);
        self.run_loop.0.frame.served_waking_work.set(true);
    }
}

/// How a driver reaches its queue.
struct Link(Weak<Queue>);

impl Link {
    fn step(&self, driver: Driver) {
        self.0.upgrade().inspect(|queue| queue.step(driver));
    }
}

impl Drop for Link {
    /// Tasks end with the loop, or one that holds its own slicer would never be dropped.
    fn drop(&mut self) {
        if let Some(queue) = self.0.upgrade().filter(|queue| queue.run_loop.0.has_ended()) {
            Slicer(queue).clear();
        }
    }
}

/// A task in a [`Slicer`]. Dropping it cancels the task, unless that has begun.
#[derive(Debug)]
#[must_use = "dropping a task cancels it; keep it or call `detach`"]
pub struct SlicerTask {
    queue: Weak<Queue>,
    ticket: Ticket,
}

impl SlicerTask {
    /// Whether it has yet to begin, and has not been dropped by the slicer.
    pub fn is_waiting(&self) -> bool {
        self.queue.upgrade().is_some_and(|queue| queue.tasks.borrow().contains(self.ticket))
    }

    /// Changes its priority, if it is still waiting. It keeps its age.
    pub fn set_priority(&self, priority: i32) {
        if let Some(queue) = self.queue.upgrade() {
            queue.tasks.borrow_mut().set_priority(self.ticket, priority);
        }
    }

    /// Gives up the handle and lets the task run.
    pub fn detach(mut self) {
        self.queue = Weak::new();
    }
}

impl Drop for SlicerTask {
    fn drop(&mut self) {
        if let Some(queue) = self.queue.upgrade() {
            let task = queue.tasks.borrow_mut().remove(self.ticket);
            queue.update_drivers();
            drop(task);
        }
    }
}

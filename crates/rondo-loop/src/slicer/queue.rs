//! Drives a slicer's tasks from the loop: an observer runs one a turn, and a timer guards against starvation.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::{Duration, Instant};

use super::backlog::Backlog;
use super::gate::{Decision, Driver, FrameGate};
use crate::api::observer::Observer;
use crate::api::run_loop::RunLoop;
use crate::api::timer::Timer;
use crate::vocabulary::activity::Activity;
use crate::vocabulary::callout::{Callout, Label, Name};
use crate::vocabulary::mode::Modes;
use crate::vocabulary::run::TurnId;

pub(super) const OBSERVER_ORDER: i32 = 1_000_000;

/// How long busy sources may keep a task waiting: about a frame.
const STARVATION_LIMIT: Duration = Duration::from_millis(16);

pub(super) struct Queue {
    pub(super) run_loop: RunLoop,
    pub(super) modes: Cell<Modes>,
    pub(super) tasks: RefCell<Backlog>,
    pub(super) bound: Cell<Option<usize>>,
    pub(super) gate: RefCell<FrameGate>,
    pub(super) name: RefCell<Name>,
    last_turn: Cell<Option<TurnId>>,
    /// Present exactly while there are tasks.
    drivers: RefCell<Option<(Observer, Timer)>>,
}

impl Queue {
    pub(super) fn new() -> Self {
        Self {
            run_loop: RunLoop::current(),
            modes: Cell::new(Modes::COMMON),
            tasks: RefCell::default(),
            bound: Cell::new(None),
            gate: RefCell::default(),
            name: RefCell::default(),
            last_turn: Cell::new(None),
            drivers: RefCell::new(None),
        }
    }

    pub(super) fn set_modes(self: &Rc<Self>, modes: Modes) {
        if self.modes.replace(modes) != modes {
            self.drivers.take();
            self.update_drivers();
        }
    }

    pub(super) fn clear(self: &Rc<Self>) {
        let tasks = self.tasks.borrow_mut().clear();
        self.update_drivers();
        drop(tasks);
    }

    pub(super) fn enforce_bound(&self) {
        while self.bound.get().is_some_and(|bound| self.tasks.borrow().len() > bound) {
            let oldest = self.tasks.borrow_mut().pop_oldest();
            drop(oldest);
        }
    }

    pub(super) fn update_drivers(self: &Rc<Self>) {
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
        let (for_observer, for_timer) = (QueueRef(Rc::downgrade(self)), QueueRef(Rc::downgrade(self)));
        (
            Observer::new(Activity::BEFORE_WAITING)
                .order(OBSERVER_ORDER)
                .in_modes(modes)
                .label("slicer")
                .start(move |_| for_observer.step(Driver::BeforeWaiting)),
            Timer::every(STARVATION_LIMIT)
                .in_modes(modes)
                .label("slicer")
                .start(move |_| for_timer.step(Driver::StarvationTimer)),
        )
    }

    /// Asks for another turn, if it could run a task.
    pub(super) fn wake_up(&self) {
        if let (Some((observer, _)), Some(mode)) = (&*self.drivers.borrow(), self.run_loop.current_mode())
            && observer.is_in_mode(mode)
        {
            self.run_loop.wake_up();
        }
    }

    fn set_starvation_timer(&self, date: Instant) {
        if let Some((_, timer)) = &*self.drivers.borrow() {
            timer.set_fire_date(date);
        }
    }

    fn step(self: &Rc<Self>, driver: Driver) {
        let turn = self.run_loop.current_turn();
        if self.last_turn.get() < turn {
            let now = self.run_loop.now();
            let decision = self.gate.borrow_mut().decide(driver, now);
            if let Decision::WaitUntil(date) = decision {
                return self.set_starvation_timer(date);
            }
            self.last_turn.set(turn);
            self.set_starvation_timer(now + STARVATION_LIMIT);
            if decision == Decision::Run {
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
        self.set_starvation_timer(end + STARVATION_LIMIT);
        self.run_loop.0.frame.served_waking_work.set(true);
    }
}

/// How a driver reaches its queue.
struct QueueRef(Weak<Queue>);

impl QueueRef {
    fn step(&self, driver: Driver) {
        self.0.upgrade().inspect(|queue| queue.step(driver));
    }
}

impl Drop for QueueRef {
    /// Tasks end with the loop, or one that holds its own slicer would never be dropped.
    fn drop(&mut self) {
        if let Some(queue) = self.0.upgrade().filter(|queue| queue.run_loop.0.has_ended()) {
            queue.clear();
        }
    }
}

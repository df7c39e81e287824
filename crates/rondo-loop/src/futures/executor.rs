//! Polls tasks. Those with the same modes share a queue of woken tasks, and so one port and one batch a turn.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::VecDeque;
use std::mem;
use std::pin::Pin;
use std::rc::{Rc, Weak};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{AcqRel, Relaxed};
use std::sync::{Arc, Mutex};
use std::task::{Context, Wake, Waker};

use slab::Slab;

use super::context::with_task_modes;
use crate::api::port::Port;
use crate::api::run_loop::RunLoop;
use crate::api::signaller::Signaller;
use crate::budget::TimeBudget;
use crate::cooperation::with_budget;
use crate::sync::lock;
use crate::vocabulary::callout::{Callout, Label};
use crate::vocabulary::mode::{Mode, Modes};

/// The room that an executor keeps while it is idle, in tasks.
const SPARE_LIMIT: usize = 1 << 10;

thread_local! {
    static EXECUTORS: RefCell<Vec<(Modes, Weak<Executor>)>> = const { RefCell::new(Vec::new()) };
}

/// Slots are reused, serial numbers are not.
#[derive(Clone, Copy, Debug)]
struct TaskId {
    slot: usize,
    serial: u64,
}

/// The tasks to poll, in the order in which they were woken.
struct Woken {
    ids: Mutex<VecDeque<TaskId>>,
    port: Signaller,
}

impl Woken {
    /// Returns whether the port has to be told. Behind another task it has not: it stays ready until all are taken.
    fn push(&self, id: TaskId) -> bool {
        let mut ids = lock(&self.ids);
        ids.push_back(id);
        ids.len() == 1
    }
}

struct TaskWaker {
    id: TaskId,
    is_queued: AtomicBool,
    woken: Arc<Woken>,
}

impl Wake for TaskWaker {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        if !self.is_queued.swap(true, AcqRel) && self.woken.push(self.id) {
            // If the loop has ended, so has the task.
            _ = self.woken.port.signal();
        }
    }
}

/// What a poll takes out of its task.
struct Body {
    future: Pin<Box<dyn Future<Output = ()>>>,
    waker: Arc<TaskWaker>,
    label: Label,
}

impl Drop for Body {
    /// Wakers that outlive the task do nothing.
    fn drop(&mut self) {
        self.waker.is_queued.store(true, Relaxed);
    }
}

struct Task {
    serial: u64,
    /// Absent during a poll.
    body: Option<Body>,
    /// Its turn came in a run that it had started itself.
    missed_turn: bool,
}

/// Owned by its port's callback. The port is in the executor's modes exactly while there are tasks.
pub(super) struct Executor {
    modes: Modes,
    tasks: RefCell<Slab<Task>>,
    last_serial: Cell<u64>,
    woken: Arc<Woken>,
    port: Port,
}

#[derive(Clone, Copy)]
pub(super) enum FirstPoll {
    Now,
    FromLoop,
}

/// Reaches a task without keeping it.
#[derive(Debug)]
pub(super) struct TaskRef(Weak<Executor>, TaskId);

impl TaskRef {
    pub(super) fn spawn(
        modes: Modes,
        label: Label,
        future: Pin<Box<dyn Future<Output = ()>>>,
        first: FirstPoll,
    ) -> Self {
        let executor = Executor::for_modes(modes);
        let id = executor.insert(label, future);
        match first {
            FirstPoll::Now => executor.poll(id),
            FirstPoll::FromLoop => executor.enqueue(id),
        }
        Self(Rc::downgrade(&executor), id)
    }

    pub(super) fn is_alive(&self) -> bool {
        self.0.upgrade().is_some_and(|executor| executor.with_task(self.1, |_| ()).is_some())
    }

    pub(super) fn cancel(&self) {
        self.0.upgrade().inspect(|executor| executor.remove(self.1));
    }

    pub(super) fn forget(&mut self) {
        self.0 = Weak::new();
    }
}

/// Removes a task that has finished or panicked.
struct Ending<'a>(&'a Executor, TaskId);

impl Drop for Ending<'_> {
    fn drop(&mut self) {
        self.0.remove(self.1);
    }
}

impl Executor {
    fn for_modes(modes: Modes) -> Rc<Self> {
        let find = |table: &RefCell<Vec<(Modes, Weak<Self>)>>| {
            table.borrow().iter().find(|(known, _)| *known == modes).and_then(|(_, executor)| executor.upgrade())
        };
        // While the thread is ending there may be no table, and then each task has an executor to itself.
        EXECUTORS.try_with(find).ok().flatten().unwrap_or_else(|| {
            let executor = Self::start(modes);
            _ = EXECUTORS.try_with(|table| table.borrow_mut().push((modes, Rc::downgrade(&executor))));
            executor
        })
    }

    /// This thread's executors, oldest first.
    pub(super) fn all() -> Vec<Rc<Self>> {
        let all = EXECUTORS.try_with(|table| table.borrow().iter().filter_map(|(_, weak)| weak.upgrade()).collect());
        all.unwrap_or_default()
    }

    /// Whether a run in some common mode would poll its tasks.
    pub(super) fn is_common(&self) -> bool {
        self.modes.contains(Mode::COMMON) || self.run_loop().common_modes().iter().any(|mode| self.modes.contains(mode))
    }

    /// That of the newest task.
    pub(super) fn last_serial(&self) -> u64 {
        self.last_serial.get()
    }

    fn start(modes: Modes) -> Rc<Self> {
        let owner = Rc::new(OnceCell::<Rc<Self>>::new());
        let own = owner.clone();
        let port = Port::new().in_modes(Modes::NONE).label("futures").start(move || {
            own.get().inspect(|executor| executor.poll_batch());
        });
        let woken = Arc::new(Woken { ids: Mutex::default(), port: port.signaller() });
        let executor = Self { modes, tasks: RefCell::default(), last_serial: Cell::new(0), woken, port };
        owner.get_or_init(|| Rc::new(executor)).clone()
    }

    fn run_loop(&self) -> &RunLoop {
        &self.port.0.run_loop
    }

    fn with_task<R>(&self, id: TaskId, action: impl FnOnce(&mut Task) -> R) -> Option<R> {
        self.tasks.borrow_mut().get_mut(id.slot).filter(|task| task.serial == id.serial).map(action)
    }

    fn insert(&self, label: Label, future: Pin<Box<dyn Future<Output = ()>>>) -> TaskId {
        self.last_serial.update(|serial| serial + 1);
        let id = TaskId { slot: self.tasks.borrow().vacant_key(), serial: self.last_serial.get() };
        if self.tasks.borrow().is_empty() {
            self.port.0.set_modes(self.modes);
        }
        let waker = Arc::new(TaskWaker { id, is_queued: AtomicBool::new(true), woken: self.woken.clone() });
        let body = Some(Body { future, waker, label });
        self.tasks.borrow_mut().insert(Task { serial: id.serial, body, missed_turn: false });
        id
    }

    fn enqueue(&self, id: TaskId) {
        self.woken.push(id);
        self.port.signal();
    }

    fn remove(&self, id: TaskId) {
        let task = self.with_task(id, |_| ()).map(|()| self.tasks.borrow_mut().remove(id.slot));
        if task.is_some() && self.tasks.borrow().is_empty() {
            self.port.0.set_modes(Modes::NONE);
            let mut ids = lock(&self.woken.ids);
            ids.clear();
            ids.shrink_to(SPARE_LIMIT);
            if self.tasks.borrow().capacity() > SPARE_LIMIT {
                self.tasks.take();
            }
        }
        drop(task);
    }

    fn poll_batch(&self) {
        let (woken, mut budget) = (lock(&self.woken.ids).len(), TimeBudget::default());
        for _ in (0..woken).take_while(|_| woken == 1 || budget.allows_call(self.run_loop().now())) {
            let Some(id) = self.take_woken() else { return };
            self.poll(id);
        }
    }

    /// Gives `offer` the serial number of each task that is woken now, and a way to poll it. Others stay woken.
    pub(super) fn offer_woken(&self, mut offer: impl FnMut(u64, &mut dyn FnMut())) {
        let woken = lock(&self.woken.ids).len();
        for id in (0..woken).map_while(|_| self.take_woken()) {
            let mut unpolled = Some(id);
            offer(id.serial, &mut || unpolled.take().into_iter().for_each(|id| self.poll(id)));
            unpolled.into_iter().for_each(|id| self.enqueue(id));
        }
    }

    fn take_woken(&self) -> Option<TaskId> {
        let mut ids = lock(&self.woken.ids);
        let id = ids.pop_front()?;
        // Before the poll, so that a nested run, or the run after a panic, carries on with the queue.
        if ids.is_empty() {
            self.port.0.item.take_signal();
        } else {
            self.port.signal();
        }
        Some(id)
    }

    fn poll(&self, id: TaskId) {
        let begin = |task: &mut Task| {
            task.missed_turn = task.body.is_none();
            task.body.take()
        };
        let Some(Some(mut body)) = self.with_task(id, begin) else { return };
        body.waker.is_queued.swap(false, AcqRel);
        let (waker, ending) = (Waker::from(body.waker.clone()), Ending(self, id));
        let poll = || with_task_modes(self.modes, || body.future.as_mut().poll(&mut Context::from_waker(&waker)));
        let poll = || with_budget(self.run_loop(), poll);
        if self.run_loop().0.call_out(Callout::Future, || body.label.clone(), poll).is_pending() {
            mem::forget(ending);
            // A task that was cancelled meanwhile is dropped here, outside the borrow.
            let mut body = Some(body);
            let end = |task: &mut Task| {
                task.body = body.take();
                task.missed_turn
            };
            if self.with_task(id, end) == Some(true) {
                self.enqueue(id);
            }
        }
    }
}

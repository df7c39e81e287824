//! Polls tasks. Those with the same modes share a channel of woken tasks, and so one port and one batch a turn.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::pin::Pin;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::AcqRel};
use std::task::{Context, Wake, Waker};

use super::context::with_task_modes;
use crate::api::port::Port;
use crate::api::run_loop::RunLoop;
use crate::channel::ends::{Sender, channel};
use crate::ground::callout::{Callout, Label};
use crate::ground::mode::Modes;

thread_local! {
    static EXECUTORS: RefCell<HashMap<Modes, Weak<Executor>>> = RefCell::default();
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct TaskId(u64);

struct TaskWaker {
    id: TaskId,
    is_queued: AtomicBool,
    queue: Sender<TaskId>,
}

impl TaskWaker {
    fn enqueue(&self) {
        // If the executor is gone, so is the task.
        _ = self.queue.try_send(self.id);
    }
}

impl Wake for TaskWaker {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        if !self.is_queued.swap(true, AcqRel) {
            self.enqueue();
        }
    }
}

struct Task {
    /// Absent during a poll.
    future: Cell<Option<Pin<Box<dyn Future<Output = ()>>>>>,
    /// Its turn came in a run that it had started itself.
    missed_turn: Cell<bool>,
    waker: Arc<TaskWaker>,
    label: Label,
}

/// Owned by its port's callback. The port is valid exactly while there are tasks.
struct Executor {
    run_loop: RunLoop,
    modes: Modes,
    tasks: RefCell<BTreeMap<TaskId, Rc<Task>>>,
    last_id: Cell<u64>,
    queue: Sender<TaskId>,
    port: OnceCell<Port>,
}

/// Reaches a task without keeping it.
#[derive(Debug)]
pub(super) struct TaskRef(Weak<Executor>, TaskId);

impl TaskRef {
    pub(super) fn spawn(modes: Modes, label: Label, future: Pin<Box<dyn Future<Output = ()>>>) -> Self {
        let executor = Executor::for_modes(modes);
        executor.last_id.update(|id| id + 1);
        let id = TaskId(executor.last_id.get());
        let waker = Arc::new(TaskWaker { id, is_queued: AtomicBool::new(false), queue: executor.queue.clone() });
        waker.wake_by_ref();
        let task = Task { future: Cell::new(Some(future)), missed_turn: Cell::new(false), waker, label };
        executor.tasks.borrow_mut().insert(id, Rc::new(task));
        Self(Rc::downgrade(&executor), id)
    }

    pub(super) fn is_alive(&self) -> bool {
        self.0.upgrade().is_some_and(|executor| executor.tasks.borrow().contains_key(&self.1))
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
        // While the thread is ending there may be no table, and then each task has an executor to itself.
        let known = EXECUTORS.try_with(|table| table.borrow().get(&modes).and_then(Weak::upgrade)).ok().flatten();
        known.filter(|known| known.port.get().is_some_and(Port::is_valid)).unwrap_or_else(|| {
            let executor = Self::start(modes);
            _ = EXECUTORS.try_with(|table| table.borrow_mut().insert(modes, Rc::downgrade(&executor)));
            executor
        })
    }

    fn start(modes: Modes) -> Rc<Self> {
        let (queue, woken) = channel();
        let (run_loop, port) = (RunLoop::current(), OnceCell::new());
        let executor = Rc::new(Self { run_loop, modes, tasks: RefCell::default(), last_id: Cell::new(0), queue, port });
        let own = executor.clone();
        executor
            .port
            .get_or_init(|| Port::receive(woken).in_modes(modes).label("futures").start(move |id| own.poll(id)));
        executor
    }

    fn remove(&self, id: TaskId) {
        let task = self.tasks.borrow_mut().remove(&id);
        if self.tasks.borrow().is_empty() {
            self.port.get().inspect(|port| port.invalidate());
        }
        drop(task);
    }

    fn poll(&self, id: TaskId) {
        let Some(task) = self.tasks.borrow().get(&id).cloned() else { return };
        let Some(mut future) = task.future.take() else { return task.missed_turn.set(true) };
        task.waker.is_queued.swap(false, AcqRel);
        let (waker, ending) = (Waker::from(task.waker.clone()), Ending(self, id));
        let poll = || with_task_modes(self.modes, || future.as_mut().poll(&mut Context::from_waker(&waker)));
        if self.run_loop.0.call_out(Callout::Future, || task.label.clone(), poll).is_pending() {
            std::mem::forget(ending);
            task.future.set(Some(future));
            if task.missed_turn.take() {
                task.waker.enqueue();
            }
        }
    }
}

//! The handle of a slicer's task.

use std::rc::Weak;

use super::backlog::TaskId;
use super::queue::Queue;

/// A task in a [`Slicer`](crate::Slicer). Dropping it cancels the task, unless that has begun.
#[derive(Debug)]
#[must_use = "dropping a task cancels it; keep it or call `detach`"]
pub struct SlicerTask {
    pub(super) queue: Weak<Queue>,
    pub(super) id: TaskId,
}

impl SlicerTask {
    /// Drops the task, unless it has begun.
    pub fn cancel(&self) {
        if let Some(queue) = self.queue.upgrade() {
            let task = queue.tasks.borrow_mut().remove(self.id);
            queue.update_drivers();
            drop(task);
        }
    }

    /// Returns whether the task is still waiting to run.
    pub fn is_pending(&self) -> bool {
        self.queue.upgrade().is_some_and(|queue| queue.tasks.borrow().contains(self.id))
    }

    /// Changes the task's priority, if it is still waiting. Among tasks of the new priority, it is placed by when it
    /// was pushed.
    pub fn set_priority(&self, priority: i32) {
        if let Some(queue) = self.queue.upgrade() {
            queue.tasks.borrow_mut().set_priority(self.id, priority);
        }
    }

    /// Gives up the handle and lets the task run.
    pub fn detach(mut self) {
        self.queue = Weak::new();
    }
}

impl Drop for SlicerTask {
    fn drop(&mut self) {
        self.cancel();
    }
}

//! The handle of a slicer's task.

use std::rc::Weak;

use super::backlog::Ticket;
use super::queue::Queue;

/// A task in a [`Slicer`](crate::Slicer). Dropping it cancels the task, unless that has begun.
#[derive(Debug)]
#[must_use = "dropping a task cancels it; keep it or call `detach`"]
pub struct SlicerTask {
    pub(super) queue: Weak<Queue>,
    pub(super) ticket: Ticket,
}

impl SlicerTask {
    /// Drops the task, unless it has begun.
    pub fn cancel(&self) {
        if let Some(queue) = self.queue.upgrade() {
            let task = queue.tasks.borrow_mut().remove(self.ticket);
            queue.update_drivers();
            drop(task);
        }
    }

    /// Whether it has yet to begin, and has been neither cancelled nor dropped by the slicer.
    pub fn is_pending(&self) -> bool {
        self.queue.upgrade().is_some_and(|queue| queue.tasks.borrow().contains(self.ticket))
    }

    /// Changes its priority, if it is still pending. It keeps its age.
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
        self.cancel();
    }
}

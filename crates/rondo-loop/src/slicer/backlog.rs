//! A slicer's waiting tasks, by priority and by age.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use crate::store::job::LocalJob;

/// Names a task. An older task has a smaller one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TaskId(u64);

/// Tasks are handed back, to be dropped outside the borrow.
#[derive(Default)]
pub(super) struct Backlog {
    by_age: BTreeMap<TaskId, (i32, LocalJob)>,
    by_priority: BTreeSet<(Reverse<i32>, TaskId)>,
    last_id: TaskId,
}

impl Backlog {
    pub(super) fn len(&self) -> usize {
        self.by_age.len()
    }

    pub(super) fn contains(&self, id: TaskId) -> bool {
        self.by_age.contains_key(&id)
    }

    pub(super) fn push(&mut self, priority: i32, task: LocalJob) -> TaskId {
        self.last_id.0 += 1;
        self.insert(self.last_id, priority, task);
        self.last_id
    }

    fn insert(&mut self, id: TaskId, priority: i32, task: LocalJob) {
        self.by_age.insert(id, (priority, task));
        self.by_priority.insert((Reverse(priority), id));
    }

    pub(super) fn set_priority(&mut self, id: TaskId, priority: i32) {
        if let Some(task) = self.remove(id) {
            self.insert(id, priority, task);
        }
    }

    pub(super) fn remove(&mut self, id: TaskId) -> Option<LocalJob> {
        let (priority, task) = self.by_age.remove(&id)?;
        self.by_priority.remove(&(Reverse(priority), id));
        Some(task)
    }

    pub(super) fn pop_next(&mut self) -> Option<LocalJob> {
        self.remove(self.by_priority.first()?.1)
    }

    pub(super) fn pop_oldest(&mut self) -> Option<LocalJob> {
        self.remove(*self.by_age.first_key_value()?.0)
    }

    pub(super) fn clear(&mut self) -> Self {
        mem::replace(self, Self { last_id: self.last_id, ..Self::default() })
    }
}

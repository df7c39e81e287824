//! A slicer's waiting tasks, by priority and by age.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use crate::store::job::LocalJob;

/// Names a task. An older task has a smaller one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ticket(u64);

/// Tasks are handed back, to be dropped outside the borrow.
#[derive(Default)]
pub(super) struct Backlog {
    by_age: BTreeMap<Ticket, (i32, LocalJob)>,
    by_priority: BTreeSet<(Reverse<i32>, Ticket)>,
    last_ticket: Ticket,
}

impl Backlog {
    pub(super) fn len(&self) -> usize {
        self.by_age.len()
    }

    pub(super) fn contains(&self, ticket: Ticket) -> bool {
        self.by_age.contains_key(&ticket)
    }

    pub(super) fn push(&mut self, priority: i32, task: LocalJob) -> Ticket {
        self.last_ticket.0 += 1;
        self.insert(self.last_ticket, priority, task);
        self.last_ticket
    }

    fn insert(&mut self, ticket: Ticket, priority: i32, task: LocalJob) {
        self.by_age.insert(ticket, (priority, task));
        self.by_priority.insert((Reverse(priority), ticket));
    }

    pub(super) fn set_priority(&mut self, ticket: Ticket, priority: i32) {
        if let Some(task) = self.remove(ticket) {
            self.insert(ticket, priority, task);
        }
    }

    pub(super) fn remove(&mut self, ticket: Ticket) -> Option<LocalJob> {
        let (priority, task) = self.by_age.remove(&ticket)?;
        self.by_priority.remove(&(Reverse(priority), ticket));
        Some(task)
    }

    pub(super) fn pop_next(&mut self) -> Option<LocalJob> {
        self.remove(self.by_priority.first()?.1)
    }

    pub(super) fn pop_oldest(&mut self) -> Option<LocalJob> {
        self.remove(*self.by_age.first_key_value()?.0)
    }

    pub(super) fn clear(&mut self) -> Self {
        mem::replace(self, Self { last_ticket: self.last_ticket, ..Self::default() })
    }
}

//! The app's stack of modes, and the driver that keeps the loop in the top one.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use rondo_loop::{Mode, RunLoop, RunResult};

use crate::error::Error;

#[derive(Default)]
pub(crate) struct ModeStack {
    entries: RefCell<Vec<(EntryId, Mode)>>,
    next_id: Cell<u64>,
    committing: Cell<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct EntryId(u64);

/// Keeps a mode on the stack. Guards can be dropped in any order, since gestures overlap.
pub(crate) struct ModeGuard {
    stack: Rc<ModeStack>,
    id: EntryId,
}

impl Drop for ModeGuard {
    fn drop(&mut self) {
        self.stack.entries.borrow_mut().retain(|(id, _)| *id != self.id);
    }
}

impl ModeStack {
    pub(crate) fn push(self: &Rc<Self>, mode: Mode) -> ModeGuard {
        let id = EntryId(self.next_id.replace(self.next_id.get() + 1));
        self.entries.borrow_mut().push((id, mode));
        ModeGuard { stack: self.clone(), id }
    }

    pub(crate) fn top(&self) -> Mode {
        self.entries.borrow().last().map_or(Mode::DEFAULT, |&(_, mode)| mode)
    }

    /// Runs the loop in the top mode until `done` or the timeout, and starts a new run whenever the top mode changes.
    ///
    /// Gestures do not nest runs of their own, so an earlier gesture can end while a later one goes on.
    pub(crate) fn drive(&self, mut done: impl FnMut() -> bool, timeout: Duration) -> Result<(), Error> {
        if self.is_committing() {
            return Err(Error::RunInsideCommit);
        }
        let run_loop = RunLoop::current();
        let deadline = run_loop.now().checked_add(timeout);
        while !done() {
            let mode = self.top();
            let left = deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(run_loop.now()));
            match run_loop.run_in_mode_until(mode, || done() || self.top() != mode, left) {
                RunResult::TimedOut | RunResult::Finished => break,
                RunResult::Failed => {
                    return run_loop.take_error().map(Error::platform("wait for events")).map_or(Ok(()), Err);
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub(crate) fn is_committing(&self) -> bool {
        self.committing.get()
    }

    /// Calls `commit`, during which `is_committing` is true. A panic resets that too.
    pub(crate) fn while_committing<R>(&self, commit: impl FnOnce() -> R) -> R {
        struct Restore<'a>(&'a Cell<bool>, bool);
        impl Drop for Restore<'_> {
            fn drop(&mut self) {
                self.0.set(self.1);
            }
        }
        let _restore = Restore(&self.committing, self.committing.replace(true));
        commit()
    }
}

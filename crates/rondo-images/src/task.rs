//! The handle of a load.

use std::rc::{Rc, Weak};

use crate::loads::{Loads, Requester};
use crate::priority::ImagePriority;
use crate::provider::ImageProgress;

/// The handle of a load. Dropping it cancels the load, and also the decode unless another task shares it.
#[derive(Debug)]
#[must_use = "dropping a task cancels the load; keep it or call `detach`"]
pub struct ImageTask {
    loads: Weak<Loads>,
    requester: Weak<Requester>,
}

impl ImageTask {
    pub(crate) fn new(loads: &Rc<Loads>, requester: &Rc<Requester>) -> Self {
        Self { loads: Rc::downgrade(loads), requester: Rc::downgrade(requester) }
    }

    /// Changes the priority of a load that is still waiting. A shared job has the priority of its most urgent task.
    pub fn set_priority(&self, priority: ImagePriority) {
        if let Some((loads, requester)) = self.loads.upgrade().zip(self.requester.upgrade()) {
            loads.set_priority(&requester, priority);
        }
    }

    /// Calls `handler` with each progress report of the provider, until the load ends or is cancelled. Downloads report
    /// progress, and files do not.
    ///
    /// The handler runs on this thread, in the common modes, and may start a nested run.
    pub fn on_progress(&self, handler: impl Fn(ImageProgress) + 'static) {
        if let Some(requester) = self.requester.upgrade() {
            drop(requester.on_progress.replace(Some(Rc::new(handler))));
        }
    }

    /// Lets the load finish without this handle.
    pub fn detach(mut self) {
        self.requester = Weak::new();
    }
}

impl Drop for ImageTask {
    fn drop(&mut self) {
        if let Some((loads, requester)) = self.loads.upgrade().zip(self.requester.upgrade()) {
            loads.leave(&requester);
        }
    }
}

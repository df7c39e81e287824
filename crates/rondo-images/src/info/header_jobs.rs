//! Keeps track, on the loop's thread, of the headers that a loader is reading.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use rondo_loop::Port;
use rustc_hash::FxHashMap;

use super::header_job::{HeaderJob, Infos};
use crate::context::LoaderContext;
use crate::priority::Ticket;
use crate::source::ImageSource;

#[derive(Default)]
pub(crate) struct HeaderJobs(RefCell<FxHashMap<Ticket, Pending>>);

struct Pending {
    job: Arc<HeaderJob>,
    callback: Option<Box<dyn FnOnce(Infos)>>,
    /// It also keeps a run from finishing first.
    _port: Port,
}

impl Drop for Pending {
    fn drop(&mut self) {
        self.job.cancel();
    }
}

impl HeaderJobs {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    pub(crate) fn start(
        self: &Rc<Self>,
        context: Arc<LoaderContext>,
        sources: Vec<ImageSource>,
        callback: Box<dyn FnOnce(Infos)>,
    ) -> InfoTask {
        let ((sender, receiver), ticket, this) = (rondo_loop::channel(), Ticket::next(), Rc::downgrade(self));
        let port = Port::receive(receiver).label("image info").start(move |infos| {
            if let Some(callback) = Self::remove(&this, ticket).and_then(|mut pending| pending.callback.take()) {
                callback(infos);
            }
        });
        let job = HeaderJob::start(context, sources, sender);
        self.0.borrow_mut().insert(ticket, Pending { job, callback: Some(callback), _port: port });
        InfoTask { header_jobs: Rc::downgrade(self), ticket }
    }

    fn remove(this: &Weak<Self>, ticket: Ticket) -> Option<Pending> {
        this.upgrade()?.0.borrow_mut().remove(&ticket)
    }
}

/// The handle of [`ImageLoader::info`](crate::ImageLoader::info) or [`infos`](crate::ImageLoader::infos). Dropping it
/// cancels the reading.
#[derive(Debug)]
#[must_use = "dropping a task cancels it; keep it or call `detach`"]
pub struct InfoTask {
    header_jobs: Weak<HeaderJobs>,
    ticket: Ticket,
}

impl InfoTask {
    /// Lets the reading finish without this handle.
    pub fn detach(mut self) {
        self.header_jobs = Weak::new();
    }
}

impl Drop for InfoTask {
    fn drop(&mut self) {
        HeaderJobs::remove(&self.header_jobs, self.ticket);
    }
}

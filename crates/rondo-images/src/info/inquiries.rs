//! A loader's books of the headers that are being read, kept on the loop's thread.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use rondo_loop::Port;
use rustc_hash::FxHashMap;

use super::inquiry::{Infos, Inquiry};
use crate::pool::Ticket;
use crate::source::ImageSource;
use crate::workshop::Workshop;

#[derive(Default)]
pub(crate) struct Inquiries(RefCell<FxHashMap<Ticket, Pending>>);

struct Pending {
    inquiry: Arc<Inquiry>,
    callback: Option<Box<dyn FnOnce(Infos)>>,
    /// It also keeps a run from finishing first.
    _port: Port,
}

impl Drop for Pending {
    fn drop(&mut self) {
        self.inquiry.cancel();
    }
}

impl Inquiries {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    pub(crate) fn start(
        self: &Rc<Self>,
        workshop: Arc<Workshop>,
        sources: Vec<ImageSource>,
        callback: Box<dyn FnOnce(Infos)>,
    ) -> InfoTask {
        let ((sender, receiver), ticket, this) = (rondo_loop::channel(), Ticket::next(), Rc::downgrade(self));
        let port = Port::receive(receiver).label("image info").start(move |infos| {
            if let Some(callback) = Self::remove(&this, ticket).and_then(|mut pending| pending.callback.take()) {
                callback(infos);
            }
        });
        let inquiry = Inquiry::start(workshop, sources, sender);
        self.0.borrow_mut().insert(ticket, Pending { inquiry, callback: Some(callback), _port: port });
        InfoTask { inquiries: Rc::downgrade(self), ticket }
    }

    fn remove(this: &Weak<Self>, ticket: Ticket) -> Option<Pending> {
        this.upgrade()?.0.borrow_mut().remove(&ticket)
    }
}

/// The reading of headers that [`ImageLoader::info`](crate::ImageLoader::info) or
/// [`infos`](crate::ImageLoader::infos) has started. Dropping it cancels that.
#[derive(Debug)]
#[must_use = "dropping a task cancels it; keep it or call `detach`"]
pub struct InfoTask {
    inquiries: Weak<Inquiries>,
    ticket: Ticket,
}

impl InfoTask {
    /// Gives up the handle and lets the reading finish.
    pub fn detach(mut self) {
        self.inquiries = Weak::new();
    }
}

impl Drop for InfoTask {
    fn drop(&mut self) {
        Inquiries::remove(&self.inquiries, self.ticket);
    }
}

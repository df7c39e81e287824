//! Hands one value to a future: a task's output, or the result of a call.

use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker};

use crate::sync::lock;

struct Shared<T> {
    value: Option<T>,
    waker: Option<Waker>,
    sender_is_done: bool,
    is_wanted: bool,
}

pub(crate) fn channel<T>() -> (Sender<T>, Receiver<T>) {
    let shared = Arc::new(Mutex::new(Shared { value: None, waker: None, sender_is_done: false, is_wanted: true }));
    (Sender(Some(shared.clone())), Receiver { shared, is_detached: false })
}

/// Dropping it completes the receiver, with or without a value.
pub(crate) struct Sender<T>(Option<Arc<Mutex<Shared<T>>>>);

impl<T> Sender<T> {
    /// Whether the receiver exists, or was detached.
    pub(crate) fn is_wanted(&self) -> bool {
        self.0.as_ref().is_some_and(|shared| lock(shared).is_wanted)
    }

    pub(crate) fn send(mut self, value: T) {
        self.complete(Some(value));
    }

    fn complete(&mut self, value: Option<T>) {
        let Some(shared) = self.0.take() else { return };
        let mut shared = lock(&shared);
        (shared.value, shared.sender_is_done) = (value, true);
        let waker = shared.waker.take();
        drop(shared);
        waker.into_iter().for_each(Waker::wake);
    }
}

impl<T> Drop for Sender<T> {
    fn drop(&mut self) {
        self.complete(None);
    }
}

pub(crate) struct Receiver<T> {
    shared: Arc<Mutex<Shared<T>>>,
    is_detached: bool,
}

impl<T> Receiver<T> {
    /// Gives `None` if the sender was dropped unused, or the value has been taken before.
    pub(crate) fn poll(&self, context: &Context<'_>) -> Poll<Option<T>> {
        let mut shared = lock(&self.shared);
        if shared.sender_is_done {
            return Poll::Ready(shared.value.take());
        }
        let _old_waker = shared.waker.replace(context.waker().clone());
        drop(shared);
        Poll::Pending
    }

    /// Drops the receiver without telling the sender to give up.
    pub(crate) fn detach(mut self) {
        self.is_detached = true;
    }
}

impl<T> Drop for Receiver<T> {
    fn drop(&mut self) {
        let mut shared = lock(&self.shared);
        shared.is_wanted = self.is_detached;
        let _unused = (shared.value.take(), shared.waker.take());
        drop(shared);
    }
}

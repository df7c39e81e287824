//! Delivers a channel's messages to a callback.

use std::cell::{Cell, OnceCell};
use std::fmt;
use std::rc::{Rc, Weak};

use super::ends::Receiver;
use crate::api::port::Port;
use crate::api::registration::builder_verbs;
use crate::api::run_loop::RunLoop;
use crate::budget::TimeBudget;
use crate::store::items::Item;
use crate::vocabulary::callout::{Name, Urgency};
use crate::vocabulary::mode::Modes;

impl Port {
    /// Returns a builder for a port that is called with each of `receiver`'s messages. [`channel`](crate::channel) has
    /// an example.
    pub fn receive<T>(receiver: Receiver<T>) -> ChannelPortBuilder<T> {
        ChannelPortBuilder { receiver, modes: Modes::COMMON, name: None, on_close: None }
    }
}

/// A [`Port`] on a [`channel`](crate::channel) that has not started.
#[must_use = "a port does nothing until it is started"]
pub struct ChannelPortBuilder<T> {
    receiver: Receiver<T>,
    modes: Modes,
    name: Name,
    on_close: Option<Box<dyn FnOnce()>>,
}

impl<T: 'static> ChannelPortBuilder<T> {
    builder_verbs!();

    /// Calls `callback` from the loop once the senders are gone and every message has been delivered.
    pub fn on_close(mut self, callback: impl FnOnce() + 'static) -> Self {
        self.on_close = Some(Box::new(callback));
        self
    }

    /// Adds the port to this thread's loop, until the handle is dropped or the channel is closed and empty.
    ///
    /// `callback` runs on this thread, in the port's modes, once for each message. One turn delivers the messages that
    /// were queued when the first was delivered, and stops early after 2 ms. If the callback starts a nested run, that
    /// run calls it with the next message. Invalidating the port drops the receiver.
    #[track_caller]
    pub fn start(self, callback: impl Fn(T) + 'static) -> Port {
        let Self { receiver, modes, name, on_close } = self;
        let delivery = Rc::new(Delivery {
            run_loop: RunLoop::current(),
            item: OnceCell::new(),
            receiver,
            on_close: on_close.into(),
        });
        let own = delivery.clone();
        let mut builder = Port::new().in_modes(modes);
        builder.name = name;
        let port = builder.start(move || own.deliver(&callback));
        delivery.item.get_or_init(|| Rc::downgrade(&port.0.item));
        delivery.receiver.notifier.connect(port.signaller());
        delivery.update_readiness(&port.0.item);
        port
    }
}

impl<T> fmt::Debug for ChannelPortBuilder<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ChannelPortBuilder").field("modes", &self.modes).finish_non_exhaustive()
    }
}

struct Delivery<T> {
    run_loop: RunLoop,
    item: OnceCell<Weak<Item>>,
    receiver: Receiver<T>,
    on_close: Cell<Option<Box<dyn FnOnce()>>>,
}

impl<T> Delivery<T> {
    fn deliver(&self, callback: &impl Fn(T)) {
        let Some(port) = self.item.get().and_then(Weak::upgrade) else { return };
        let (state, queue) = (&self.run_loop.0, &self.receiver.queue);
        let mut budget = TimeBudget::default();
        for _ in (0..queue.len().max(1)).take_while(|_| budget.allows_call(state.instant())) {
            let message = self.receiver.try_recv();
            // Before the call, so that a nested run, or the run after a panic, carries on with the queue.
            self.update_readiness(&port);
            let Some(message) = message else { break };
            callback(message);
            if !port.is_valid() {
                return;
            }
        }
        if queue.is_closed() && queue.is_empty() {
            state.invalidate(&port);
            if let Some(on_close) = self.on_close.take() {
                on_close();
            }
        }
    }

    /// Leaves the port signalled if it has more to do, and otherwise the notifier armed.
    fn update_readiness(&self, port: &Rc<Item>) {
        let has_more = || !self.receiver.queue.is_empty() || self.receiver.queue.is_closed();
        if has_more() || {
            self.receiver.notifier.rearm();
            has_more()
        } {
            self.run_loop.0.items.borrow_mut().signal(port, Urgency::Waking);
        } else {
            port.take_signal();
        }
    }
}

//! The two ends of a channel.

use std::fmt;
use std::sync::atomic::Ordering::AcqRel;
use std::sync::{Arc, OnceLock};
use std::thread::{self, ThreadId};

use async_channel::TrySendError;

use crate::api::signaller::Signaller;
use crate::cooperation::cooperate;
use crate::sync::checked::atomic::AtomicBool;

/// Makes a channel with no limit on its length, which carries values from any thread to a loop.
///
/// Give the receiver to [`Port::receive`](crate::Port::receive) for a callback, or await [`Receiver::recv`] in a task.
///
/// ```
/// use rondo_loop::{Port, RunLoop, channel};
///
/// let (sender, receiver) = channel();
/// let _port = Port::receive(receiver).start(|line: String| println!("{line}"));
/// std::thread::spawn(move || sender.send("hello".into()));
/// RunLoop::current().run(); // It finishes once the last sender has gone.
/// ```
pub fn channel<T>() -> (Sender<T>, Receiver<T>) {
    wrap(async_channel::unbounded())
}

/// Makes a channel that holds at most `capacity` messages, so that a fast sender waits for the receiver. The room for
/// them is allocated now.
///
/// # Panics
/// If `capacity` is zero.
#[track_caller]
pub fn bounded_channel<T>(capacity: usize) -> (Sender<T>, Receiver<T>) {
    assert!(capacity > 0, "a channel's capacity must be at least 1");
    wrap(async_channel::bounded(capacity))
}

fn wrap<T>((sender, receiver): (async_channel::Sender<T>, async_channel::Receiver<T>)) -> (Sender<T>, Receiver<T>) {
    let notifier = Arc::new(PortNotifier { has_notified: AtomicBool::new(true), port: OnceLock::new() });
    (Sender(Arc::new(Senders { queue: sender, notifier: notifier.clone() })), Receiver { queue: receiver, notifier })
}

/// Signals the receiver's port on a send, but only once until the port has found the queue empty.
pub(super) struct PortNotifier {
    has_notified: AtomicBool,
    port: OnceLock<(Signaller, ThreadId)>,
}

impl PortNotifier {
    fn notify(&self) {
        if !self.has_notified.swap(true, AcqRel)
            && let Some((port, _)) = self.port.get()
        {
            // A loop that ends drops the receiver, which is how senders learn of it.
            _ = port.signal();
        }
    }

    pub(super) fn connect(&self, port: Signaller) {
        self.port.get_or_init(|| (port, thread::current().id()));
    }

    /// Look at the queue after this: a message is either seen then or notifies the port again.
    pub(super) fn rearm(&self) {
        self.has_notified.swap(false, AcqRel);
    }
}

/// Why a message was not sent. It holds the message.
#[derive(Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum SendError<T> {
    /// The channel is full, and the send could not wait.
    #[error("the channel is full")]
    Full(T),
    /// The receiver has been dropped, its port invalidated, or its thread has ended.
    #[error("the channel's receiver is gone")]
    Closed(T),
}

impl<T> SendError<T> {
    /// The message that was not sent.
    pub fn into_message(self) -> T {
        let (Self::Full(message) | Self::Closed(message)) = self;
        message
    }
}

impl<T> fmt::Debug for SendError<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if matches!(self, Self::Full(_)) { "Full(..)" } else { "Closed(..)" })
    }
}

struct Senders<T> {
    queue: async_channel::Sender<T>,
    notifier: Arc<PortNotifier>,
}

impl<T> Drop for Senders<T> {
    fn drop(&mut self) {
        self.queue.close();
        self.notifier.notify();
    }
}

/// Sends messages from any thread. The channel closes when the last clone is dropped.
pub struct Sender<T>(Arc<Senders<T>>);

impl<T> Sender<T> {
    /// Sends `message`. If the channel is bounded and full, this blocks the thread until there is room.
    ///
    /// # Errors
    /// [`SendError::Closed`] if the receiver is gone, or goes during the wait. [`SendError::Full`] only on the thread
    /// of the channel's own port, where the wait could never end.
    pub fn send(&self, message: T) -> Result<(), SendError<T>> {
        let is_ports_thread =
            || self.0.notifier.port.get().is_some_and(|(_, thread)| *thread == thread::current().id());
        match self.try_send(message) {
            Err(SendError::Full(message)) if !is_ports_thread() => self.sent(self.0.queue.send_blocking(message)),
            result => result,
        }
    }

    /// Sends `message` if there is room now.
    ///
    /// # Errors
    /// The channel is full or closed.
    pub fn try_send(&self, message: T) -> Result<(), SendError<T>> {
        self.0.queue.try_send(message).map(|()| self.0.notifier.notify()).map_err(|error| match error {
            TrySendError::Full(message) => SendError::Full(message),
            TrySendError::Closed(message) => SendError::Closed(message),
        })
    }

    /// Sends `message` once there is room, on any executor. Dropping the future before then drops the message.
    ///
    /// # Errors
    /// [`SendError::Closed`].
    pub async fn send_async(&self, message: T) -> Result<(), SendError<T>> {
        cooperate().await;
        self.sent(self.0.queue.send(message).await)
    }

    fn sent(&self, result: Result<(), async_channel::SendError<T>>) -> Result<(), SendError<T>> {
        result.map(|()| self.0.notifier.notify()).map_err(|error| SendError::Closed(error.0))
    }

    /// Returns whether the receiver is gone.
    pub fn is_closed(&self) -> bool {
        self.0.queue.is_closed()
    }
}

impl<T> Clone for Sender<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> fmt::Debug for Sender<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sender").field("queued", &self.0.queue.len()).finish_non_exhaustive()
    }
}

/// Receives a channel's messages, oldest first. Dropping it drops those still queued and releases waiting senders.
pub struct Receiver<T> {
    pub(super) queue: async_channel::Receiver<T>,
    pub(super) notifier: Arc<PortNotifier>,
}

impl<T> Receiver<T> {
    /// Waits for the next message. Returns `None` once the senders are gone and the queue is empty. Dropping the future
    /// loses no message.
    ///
    /// While messages are queued, this yields to the loop only when the task's [budget](crate::cooperate) is spent.
    pub async fn recv(&self) -> Option<T> {
        cooperate().await;
        self.queue.recv().await.ok()
    }

    /// Returns the next message if one is queued, without waiting.
    pub fn try_recv(&self) -> Option<T> {
        self.queue.try_recv().ok()
    }
}

impl<T> Drop for Receiver<T> {
    fn drop(&mut self) {
        self.queue.close();
        while self.try_recv().is_some() {}
    }
}

impl<T> fmt::Debug for Receiver<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Receiver").field("queued", &self.queue.len()).finish_non_exhaustive()
    }
}

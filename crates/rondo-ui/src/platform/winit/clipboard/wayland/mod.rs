//! The clipboard through Wayland's core protocol, which every compositor has, and the primary selection through an
//! extension. A thread speaks them, on winit's connection.

mod offer;
mod pipes;
mod selection;

use std::cell::OnceCell;
use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use wayland_backend::client::Backend;
use wayland_client::{Connection, DispatchError, EventQueue, QueueHandle};
use winit::event_loop::OwnedDisplayHandle;

use self::selection::Selections;
use super::{READ, WRITE, spawn};
use crate::error::Error;
use crate::platform::clipboard::{Board, PlatformClipboard};
use crate::platform::transfer::Feed;

const GONE: &str = "the connection to the compositor has ended";

enum Order {
    Read(Board, Feed),
    Copy(Board, Arc<str>),
    Stop,
}

pub(super) struct WaylandClipboard {
    /// Made at the first use, because its thread then wakes for everything that the compositor sends.
    worker: OnceCell<Worker>,
    display: NonNull<c_void>,
    handle: OwnedDisplayHandle,
}

impl WaylandClipboard {
    /// `None` if the display is not Wayland's.
    pub(super) fn new(handle: OwnedDisplayHandle) -> Option<Self> {
        let RawDisplayHandle::Wayland(raw) = handle.display_handle().ok()?.as_raw() else { return None };
        Some(Self { worker: OnceCell::new(), display: raw.display, handle })
    }

    fn worker(&self) -> &Worker {
        self.worker.get_or_init(|| {
            #[expect(unsafe_code, reason = "winit lends its display only as a pointer")]
            // SAFETY: `handle` keeps the display open. Both users of the backend have one that outlives their use: ours
            // is declared after `worker`, and the thread drops its own last.
            let backend = unsafe { Backend::from_foreign_display(self.display.as_ptr().cast()) };
            let connection = Connection::from_backend(backend);
            let (events, (orders, inbox), handle) =
                (connection.new_event_queue(), mpsc::channel(), self.handle.clone());
            let queue = events.handle();
            connection.display().get_registry(&queue, ());
            let work = move || {
                serve(events, inbox).unwrap_or_else(|error| log::debug!("the clipboard is lost: {error}"));
                drop(handle);
            };
            spawn(work).unwrap_or_else(|error| log::warn!("the clipboard has no thread: {error}"));
            Worker { orders, queue, connection }
        })
    }
}

impl PlatformClipboard for WaylandClipboard {
    fn read(&self, board: Board, feed: Feed) {
        if let Err(Order::Read(_, feed)) = self.worker().send(Order::Read(board, feed)) {
            feed.fail(Error::platform(READ)(GONE));
        }
    }

    fn set_text(&self, board: Board, text: &str) -> Result<(), Error> {
        self.worker().send(Order::Copy(board, text.into())).map_err(|_| Error::platform(WRITE)(GONE))
    }
}

struct Worker {
    orders: Sender<Order>,
    queue: QueueHandle<Selections>,
    connection: Connection,
}

impl Worker {
    fn send(&self, order: Order) -> Result<(), Order> {
        self.orders.send(order).map_err(|unsent| unsent.0)?;
        // The compositor's reply wakes the thread. If the socket is full, the loop's next wait flushes it.
        self.connection.display().sync(&self.queue, ());
        self.connection.flush().ok();
        Ok(())
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.send(Order::Stop).ok();
    }
}

fn serve(mut events: EventQueue<Selections>, inbox: Receiver<Order>) -> Result<(), DispatchError> {
    let mut selections = Selections::default();
    // First the seats arrive, and then their devices.
    events.roundtrip(&mut selections)?;
    events.roundtrip(&mut selections)?;
    loop {
        for order in inbox.try_iter() {
            // Whatever came before the order must count: the focus, the key's serial, and our own last copy.
            events.roundtrip(&mut selections)?;
            match order {
                Order::Read(board, feed) => selections.read(board, feed),
                Order::Copy(board, text) => selections.copy(board, text, &events.handle()),
                Order::Stop => return Ok(()),
            }
        }
        events.blocking_dispatch(&mut selections)?;
    }
}

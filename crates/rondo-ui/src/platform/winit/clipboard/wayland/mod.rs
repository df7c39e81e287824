//! The clipboard through Wayland's core protocol, which every compositor has, and the primary selection through an
//! extension. A thread speaks them, on winit's connection.

mod offer;
mod pipes;
mod selection;

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use rondo_loop::{Activity, Observer};
use wayland_backend::client::Backend;
use wayland_client::{Connection, DispatchError, EventQueue, QueueHandle};
use winit::event_loop::OwnedDisplayHandle;

use self::selection::Selections;
use super::{READ, WRITE, spawn};
use crate::error::Error;
use crate::platform::clipboard::{Board, PlatformClipboard};
use crate::platform::transfer::Feed;

const GONE: &str = "the connection to the compositor has ended";

enum Request {
    Read(Board, Feed),
    Copy(Board, Arc<str>),
    Stop,
}

pub(super) struct WaylandClipboard {
    /// Made at the first use, because its thread then wakes for everything that the compositor sends.
    worker: OnceCell<Worker>,
    /// Until the worker starts, the main thread handles the compositor's offers whenever it is awake anyway.
    offer_observer: Cell<Option<Observer>>,
    unused: Rc<RefCell<Option<Listener>>>,
    queue: QueueHandle<Selections>,
    connection: Connection,
    handle: OwnedDisplayHandle,
}

type Listener = (EventQueue<Selections>, Selections);

impl WaylandClipboard {
    /// `None` if the display is not Wayland's. Call it before a window opens: mutter tells of the selection only as
    /// the focus arrives, and only to the devices that exist by then.
    pub(super) fn new(handle: OwnedDisplayHandle) -> Option<Self> {
        let RawDisplayHandle::Wayland(raw) = handle.display_handle().ok()?.as_raw() else { return None };
        #[expect(unsafe_code, reason = "winit lends its display only as a pointer")]
        // SAFETY: `handle` keeps the display open. Both users of the backend have one that outlives their use: ours is
        // the last field, and the thread drops its own last.
        let backend = unsafe { Backend::from_foreign_display(raw.display.as_ptr().cast()) };
        let connection = Connection::from_backend(backend);
        let (mut events, mut selections) = (connection.new_event_queue(), Selections::default());
        let queue = events.handle();
        connection.display().get_registry(&queue, ());
        events.roundtrip(&mut selections).inspect_err(note_loss).ok();

        let unused = Rc::new(RefCell::new(Some((events, selections))));
        let listener = Rc::downgrade(&unused);
        let offer_observer = Observer::new(Activity::BEFORE_WAITING).label("clipboard").start(move |_| {
            if let Some(listener) = listener.upgrade()
                && let Some((events, selections)) = &mut *listener.borrow_mut()
            {
                events.dispatch_pending(selections).ok();
            }
        });
        Some(Self {
            worker: OnceCell::new(),
            offer_observer: Cell::new(Some(offer_observer)),
            unused,
            queue,
            connection,
            handle,
        })
    }

    fn worker(&self) -> &Worker {
        self.worker.get_or_init(|| {
            self.offer_observer.take();
            let ((requests, inbox), listener, handle) = (mpsc::channel(), self.unused.take(), self.handle.clone());
            let (running, ended) = mpsc::channel();
            let work = move || {
                if let Some(listener) = listener {
                    serve(listener, inbox).inspect_err(note_loss).ok();
                }
                drop((handle, running));
            };
            spawn(work).unwrap_or_else(|error| log::warn!("the clipboard has no thread: {error}"));
            Worker { requests, ended, queue: self.queue.clone(), connection: self.connection.clone() }
        })
    }
}

fn note_loss(error: &DispatchError) {
    log::debug!("the clipboard is lost: {error}");
}

impl PlatformClipboard for WaylandClipboard {
    fn read(&self, board: Board, feed: Feed) {
        if let Err(Request::Read(_, feed)) = self.worker().send(Request::Read(board, feed)) {
            feed.fail(Error::platform(READ)(GONE));
        }
    }

    fn set_text(&self, board: Board, text: &str) -> Result<(), Error> {
        self.worker().send(Request::Copy(board, text.into())).map_err(|_| Error::platform(WRITE)(GONE))
    }
}

struct Worker {
    requests: Sender<Request>,
    /// Disconnects when the thread ends.
    ended: Receiver<()>,
    queue: QueueHandle<Selections>,
    connection: Connection,
}

impl Worker {
    fn send(&self, request: Request) -> Result<(), Request> {
        self.requests.send(request).map_err(|unsent| unsent.0)?;
        // The compositor's reply wakes the thread. If the socket is full, the loop's next wait flushes it.
        self.connection.display().sync(&self.queue, ());
        self.connection.flush().ok();
        Ok(())
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.send(Request::Stop).ok();
        // wayland-backend prints a lost connection on each thread that meets it. The app's own report should come last.
        if self.connection.backend().last_error().is_some() {
            self.ended.recv_timeout(Duration::from_secs(1)).ok();
        }
    }
}

fn serve((mut events, mut selections): Listener, inbox: Receiver<Request>) -> Result<(), DispatchError> {
    // First the seats say what they have, and then their keyboards where the focus is.
    events.roundtrip(&mut selections)?;
    let spare_devices = selections.follow_input(&events.handle());
    events.roundtrip(&mut selections)?;
    spare_devices.iter().for_each(|device| device.release());
    loop {
        for request in inbox.try_iter() {
            // Whatever came before the request must count: the focus, the key's serial, and our own last copy.
            events.roundtrip(&mut selections)?;
            match request {
                Request::Read(board, feed) => selections.read(board, feed),
                Request::Copy(board, text) => selections.copy(board, text, &events.handle()),
                Request::Stop => return Ok(()),
            }
        }
        events.blocking_dispatch(&mut selections)?;
    }
}

//! The clipboards of X11: two selections, which a thread serves and fetches on a connection of its own.

mod connection;
mod reading;
mod serving;

use std::cell::OnceCell;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use parking_lot::Mutex;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::ConnectionExt;
use x11rb::rust_connection::RustConnection;
use x11rb::{CURRENT_TIME, NONE};

use self::connection::{ClipboardConnection, Outcome};
use self::reading::Read;
use self::serving::Server;
use super::{READ, WRITE, spawn};
use crate::error::Error;
use crate::platform::clipboard::{Board, PlatformClipboard};
use crate::platform::transfer::{Feed, utf8};

const CONNECT: &str = "connect to the clipboard";
/// How long a clipboard manager may keep the app from ending.
const LONGEST_HANDOVER: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct X11Clipboard(OnceCell<Session>);

impl X11Clipboard {
    fn session(&self) -> Result<&Session, Error> {
        match self.0.get() {
            Some(session) => Ok(session),
            None => Session::start().map(|session| self.0.get_or_init(|| session)),
        }
    }
}

impl PlatformClipboard for X11Clipboard {
    fn read(&self, board: Board, feed: Feed) {
        match self.session() {
            Ok(session) => session.read(board, feed).unwrap_or_else(|error| log::warn!("cannot {READ}: {error}")),
            Err(error) => feed.fail(error),
        }
    }

    fn set_text(&self, board: Board, text: &str) -> Result<(), Error> {
        self.session()?.state.lock().server.own(board, text).map_err(Error::platform(WRITE))
    }
}

struct State {
    server: Server,
    reads: Vec<Read>,
}

struct Session {
    shared: Arc<ClipboardConnection>,
    state: Arc<Mutex<State>>,
    handed_over: mpsc::Receiver<()>,
}

impl Session {
    fn start() -> Result<Self, Error> {
        let (connection, _) = RustConnection::connect(None).map_err(Error::platform(CONNECT))?;
        let shared = ClipboardConnection::new(connection).map_err(Error::platform(CONNECT))?;
        let server = Server::new(shared.clone()).map_err(Error::platform(CONNECT))?;
        let (state, (report, handed_over)) =
            (Arc::new(Mutex::new(State { server, reads: Vec::new() })), mpsc::channel());
        let session = Self { shared: shared.clone(), state: state.clone(), handed_over };
        let work = move || {
            listen(&shared, &state, &report).unwrap_or_else(|error| log::warn!("the clipboard is lost: {error}"));
            state.lock().reads.clear();
        };
        spawn(work).map_err(Error::platform(CONNECT))?;
        Ok(session)
    }

    fn read(&self, board: Board, mut feed: Feed) -> Outcome {
        let mut state = self.state.lock();
        match self.shared.owner(board)? {
            NONE => feed.finish(utf8),
            owner if owner == state.server.window => {
                feed.push(state.server.texts[board].as_deref().unwrap_or_default().as_bytes());
                feed.finish(utf8);
            }
            owner => state.reads.push(Read::start(&self.shared, board, owner, feed)?),
        }
        Ok(self.shared.connection.flush()?)
    }

    /// Lets a clipboard manager take what we copied. If there is none, the X server refuses at once.
    fn end(&self) -> Outcome {
        let (ClipboardConnection { connection, atoms, .. }, window) = (&*self.shared, self.state.lock().server.window);
        if self.shared.owner(Board::Clipboard)? == window {
            let (manager, save) = (atoms.CLIPBOARD_MANAGER, atoms.SAVE_TARGETS);
            connection.convert_selection(window, manager, save, atoms.RONDO_CLIPBOARD, CURRENT_TIME)?;
            connection.flush()?;
            self.handed_over.recv_timeout(LONGEST_HANDOVER).ok();
        }
        connection.destroy_window(window)?;
        Ok(connection.flush()?)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.end().unwrap_or_else(|error| log::debug!("cannot hand the clipboard over: {error}"));
    }
}

/// Returns once the server's window has been destroyed.
fn listen(shared: &ClipboardConnection, state: &Mutex<State>, handed_over: &mpsc::Sender<()>) -> Outcome {
    loop {
        let event = shared.connection.wait_for_event()?;
        let State { server, reads } = &mut *state.lock();
        match &event {
            Event::DestroyNotify(gone) if gone.window == server.window => return Ok(()),
            Event::SelectionNotify(answer) if answer.requestor == server.window => _ = handed_over.send(()),
            _ => {}
        }
        server.handle(&event)?;
        reads.retain_mut(|read| {
            read.handle(&event).inspect_err(|error| log::warn!("cannot {READ}: {error}")).is_ok() && !read.is_over()
        });
        shared.connection.flush()?;
    }
}

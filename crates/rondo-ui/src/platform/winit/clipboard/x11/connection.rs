//! The clipboard's own connection to the X server.

use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use x11rb::connection::Connection;
use x11rb::errors::ReplyOrIdError;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ChangeWindowAttributesAux, ConnectionExt, CreateWindowAux, EventMask, Window, WindowClass,
};
use x11rb::rust_connection::RustConnection;

use crate::platform::clipboard::Board;

pub(super) type Outcome<T = ()> = Result<T, ReplyOrIdError>;

x11rb::atom_manager! {
    pub(super) Atoms: AtomsCookie {
        CLIPBOARD,
        CLIPBOARD_MANAGER,
        SAVE_TARGETS,
        TARGETS,
        INCR,
        UTF8_STRING,
        STRING,
        TEXT,
        PLAIN: b"text/plain",
        PLAIN_UTF8: b"text/plain;charset=utf-8",
        PLAIN_UTF8_CAPITALS: b"text/plain;charset=UTF-8",
        RONDO_CLIPBOARD,
    }
}

pub(super) struct ClipboardConnection {
    pub(super) connection: RustConnection,
    pub(super) atoms: Atoms,
    /// How many [`Watch`]es each window has.
    watched: Mutex<FxHashMap<Window, usize>>,
}

impl ClipboardConnection {
    pub(super) fn new(connection: RustConnection) -> Outcome<Arc<Self>> {
        let atoms = Atoms::new(&connection)?.reply()?;
        Ok(Arc::new(Self { connection, atoms, watched: Mutex::default() }))
    }

    pub(super) fn create_window(&self) -> Outcome<Window> {
        let (window, root) = (self.connection.generate_id()?, self.connection.setup().roots[0].root);
        let events = CreateWindowAux::new().event_mask(events());
        self.connection.create_window(0, window, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &events)?;
        Ok(window)
    }

    pub(super) fn selection(&self, board: Board) -> Atom {
        match board {
            Board::Clipboard => self.atoms.CLIPBOARD,
            Board::Primary => AtomEnum::PRIMARY.into(),
        }
    }

    pub(super) fn board(&self, selection: Atom) -> Option<Board> {
        [Board::Clipboard, Board::Primary].into_iter().find(|&board| self.selection(board) == selection)
    }

    pub(super) fn owner(&self, board: Board) -> Outcome<Window> {
        Ok(self.connection.get_selection_owner(self.selection(board))?.reply()?.owner)
    }

    pub(super) fn watch(self: &Arc<Self>, window: Window) -> Watch {
        *self.watched.lock().entry(window).or_default() += 1;
        self.select(window, events());
        Watch { shared: self.clone(), window }
    }

    fn select(&self, window: Window, events: EventMask) {
        // A broken connection shows at the next request.
        self.connection.change_window_attributes(window, &ChangeWindowAttributesAux::new().event_mask(events)).ok();
    }
}

fn events() -> EventMask {
    EventMask::PROPERTY_CHANGE | EventMask::STRUCTURE_NOTIFY
}

/// While this lives, another program's window reports its properties and its end. Afterwards it wakes us no more.
pub(super) struct Watch {
    shared: Arc<ClipboardConnection>,
    pub(super) window: Window,
}

impl Drop for Watch {
    fn drop(&mut self) {
        let mut watched = self.shared.watched.lock();
        if *watched.entry(self.window).and_modify(|count| *count -= 1).or_default() == 0 {
            watched.remove(&self.window);
            self.shared.select(self.window, EventMask::NO_EVENT);
        }
    }
}

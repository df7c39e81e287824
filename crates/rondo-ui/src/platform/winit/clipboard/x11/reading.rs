//! Fetching another program's selection, whole or in pieces (ICCCM 2.4 and 2.7.2).
//!
//! Each read has a window of its own, so that a late answer is never taken for a newer one. A read that nobody wants any
//! more is still seen through, because a simple owner dies if the window is gone, and serves nobody else until it has
//! finished.

use std::sync::Arc;

use x11rb::protocol::Event;
use x11rb::protocol::xproto::{Atom, AtomEnum, ConnectionExt, GetPropertyReply, Property, Window};
use x11rb::{CURRENT_TIME, NONE};

use super::connection::{ClipboardConnection, Outcome, Watch};
use crate::platform::clipboard::Board;
use crate::platform::transfer::{Feed, MAX_BYTES, utf8};

enum Stage {
    /// The owner has been asked for the text target with this index.
    Asked(usize),
    InPieces {
        kind: Atom,
        bytes: usize,
    },
}

pub(super) struct Read {
    shared: Arc<ClipboardConnection>,
    board: Board,
    window: Window,
    owner: Watch,
    stage: Stage,
    /// `None` once the read is over.
    feed: Option<Feed>,
}

impl Read {
    pub(super) fn start(shared: &Arc<ClipboardConnection>, board: Board, owner: Window, feed: Feed) -> Outcome<Self> {
        let (window, owner) = (shared.create_window()?, shared.watch(owner));
        let mut read = Self { shared: shared.clone(), board, window, owner, stage: Stage::Asked(0), feed: Some(feed) };
        read.ask(0)?;
        Ok(read)
    }

    pub(super) fn is_over(&self) -> bool {
        self.feed.is_none()
    }

    pub(super) fn handle(&mut self, event: &Event) -> Outcome {
        let atoms = self.shared.atoms;
        match (event, &self.stage) {
            (Event::DestroyNotify(gone), _) if gone.window == self.owner.window => self.feed = None,
            (Event::SelectionNotify(answer), &Stage::Asked(index)) if answer.requestor == self.window => {
                let reply = self.take_property()?;
                if answer.property == NONE {
                    self.ask(index + 1)?;
                } else if reply.type_ == atoms.INCR {
                    self.stage = Stage::InPieces { kind: NONE, bytes: 0 };
                    self.push(NONE, &[]);
                } else {
                    self.push(reply.type_, &reply.value);
                    self.finish(reply.type_);
                }
            }
            (Event::PropertyNotify(change), &Stage::InPieces { kind, bytes })
                if (change.window, change.atom, change.state)
                    == (self.window, atoms.RONDO_CLIPBOARD, Property::NEW_VALUE) =>
            {
                let reply = self.take_property()?;
                match reply.value.len() {
                    // An owner that appended twice was read at its first notice.
                    _ if reply.type_ == NONE => {}
                    0 => self.finish(kind),
                    _ if bytes > MAX_BYTES => self.feed = None,
                    length => {
                        self.stage = Stage::InPieces { kind: reply.type_, bytes: bytes + length };
                        self.push(reply.type_, &reply.value);
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Best first.
    fn text_targets(&self) -> [Atom; 6] {
        let atoms = &self.shared.atoms;
        [atoms.UTF8_STRING, atoms.PLAIN_UTF8, atoms.PLAIN_UTF8_CAPITALS, atoms.STRING, atoms.TEXT, atoms.PLAIN]
    }

    fn ask(&mut self, index: usize) -> Outcome {
        self.stage = Stage::Asked(index);
        let ClipboardConnection { connection, atoms, .. } = &*self.shared;
        match self.text_targets().get(index) {
            Some(&target) => {
                connection.convert_selection(
                    self.window,
                    self.shared.selection(self.board),
                    target,
                    atoms.RONDO_CLIPBOARD,
                    CURRENT_TIME,
                )?;
            }
            None => self.finish(NONE),
        }
        Ok(())
    }

    /// Deleting the property asks for the next piece.
    fn take_property(&self) -> Outcome<GetPropertyReply> {
        let ClipboardConnection { connection, atoms, .. } = &*self.shared;
        Ok(connection
            .get_property(true, self.window, atoms.RONDO_CLIPBOARD, AtomEnum::ANY, 0, u32::MAX / 4)?
            .reply()?)
    }

    /// Some owners answer every request with what they have, even a picture.
    fn push(&mut self, kind: Atom, piece: &[u8]) {
        let text = if self.text_targets().contains(&kind) { piece } else { &[] };
        self.feed.iter_mut().for_each(|feed| feed.push(text));
    }

    fn finish(&mut self, kind: Atom) {
        let latin1 = |bytes: Vec<u8>| Ok(bytes.into_iter().map(char::from).collect());
        if let Some(feed) = self.feed.take() {
            feed.finish(if kind == self.shared.atoms.STRING { latin1 } else { utf8 });
        }
    }
}

impl Drop for Read {
    fn drop(&mut self) {
        self.shared.connection.destroy_window(self.window).ok();
    }
}

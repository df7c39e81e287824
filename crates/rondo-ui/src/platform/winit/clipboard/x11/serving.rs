//! Owning the selections, and sending them to whoever asks (ICCCM 2.2 and 2.7.2).

use std::sync::Arc;
use std::time::{Duration, Instant};

use x11rb::connection::RequestConnection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ConnectionExt, EventMask, PropMode, Property, SELECTION_NOTIFY_EVENT, SelectionNotifyEvent,
    SelectionRequestEvent, Window,
};
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

use super::connection::{ClipboardConnection, Outcome, Watch};
use crate::platform::clipboard::{Board, PerBoard};

const LONGEST_PIECE: usize = 1 << 20;
/// More than the head of a request that changes a property.
const REQUEST_HEAD: usize = 64;
/// A program that has taken no piece for this long has given up.
const LONGEST_SILENCE: Duration = Duration::from_secs(60);

/// Text that is too long for one request, on its way to one program.
struct Delivery {
    requestor: Watch,
    property: Atom,
    target: Atom,
    text: Arc<str>,
    sent: usize,
    last_heard: Instant,
}

pub(super) struct Server {
    shared: Arc<ClipboardConnection>,
    pub(super) window: Window,
    pub(super) texts: PerBoard<Option<Arc<str>>>,
    deliveries: Vec<Delivery>,
}

impl Server {
    pub(super) fn new(shared: Arc<ClipboardConnection>) -> Outcome<Self> {
        Ok(Self { window: shared.create_window()?, shared, texts: PerBoard::default(), deliveries: Vec::new() })
    }

    pub(super) fn own(&mut self, board: Board, text: &str) -> Outcome {
        self.texts[board] = Some(text.into());
        Ok(self
            .shared
            .connection
            .set_selection_owner(self.window, self.shared.selection(board), CURRENT_TIME)?
            .check()?)
    }

    pub(super) fn handle(&mut self, event: &Event) -> Outcome {
        self.deliveries.retain(|delivery| delivery.last_heard.elapsed() < LONGEST_SILENCE);
        match event {
            Event::SelectionRequest(request) => self.answer(request)?,
            Event::SelectionClear(clear) => {
                // We may have copied again since.
                if let Some(board) = self.shared.board(clear.selection)
                    && self.shared.owner(board)? != self.window
                {
                    self.texts[board] = None;
                }
            }
            Event::PropertyNotify(change) if change.state == Property::DELETE => {
                self.send_piece(change.window, change.atom)?;
            }
            Event::DestroyNotify(gone) => self.deliveries.retain(|delivery| delivery.requestor.window != gone.window),
            _ => {}
        }
        Ok(())
    }

    fn answer(&mut self, request: &SelectionRequestEvent) -> Outcome {
        let &SelectionRequestEvent { time, requestor, selection, target, property, .. } = request;
        // The oldest programs name no property.
        let property = if property == NONE { target } else { property };
        let property = if self.convert(selection, requestor, property, target)? { property } else { NONE };
        let response_type = SELECTION_NOTIFY_EVENT;
        let answer = SelectionNotifyEvent { response_type, sequence: 0, time, requestor, selection, target, property };
        self.shared.connection.send_event(false, requestor, EventMask::NO_EVENT, answer)?;
        Ok(())
    }

    /// Returns whether we have `target`.
    fn convert(&mut self, selection: Atom, requestor: Window, property: Atom, target: Atom) -> Outcome<bool> {
        self.take_delivery(requestor, property);
        let ClipboardConnection { connection, atoms, .. } = &*self.shared;
        let Some(text) = self.shared.board(selection).and_then(|board| self.texts[board].clone()) else {
            return Ok(false);
        };
        let text_targets = [atoms.UTF8_STRING, atoms.PLAIN_UTF8, atoms.PLAIN_UTF8_CAPITALS];
        if target == atoms.TARGETS {
            let targets = [&text_targets[..], &[atoms.TARGETS, atoms.SAVE_TARGETS]].concat();
            connection.change_property32(PropMode::REPLACE, requestor, property, AtomEnum::ATOM, &targets)?;
        } else if !text_targets.contains(&target) {
            return Ok(false);
        } else if text.len() <= self.room() {
            connection.change_property8(PropMode::REPLACE, requestor, property, target, text.as_bytes())?;
        } else {
            let (watch, length) = (self.shared.watch(requestor), u32::try_from(text.len()).unwrap_or(u32::MAX));
            connection.change_property32(PropMode::REPLACE, requestor, property, atoms.INCR, &[length])?;
            let last_heard = Instant::now();
            self.deliveries.push(Delivery { requestor: watch, property, target, text, sent: 0, last_heard });
        }
        Ok(true)
    }

    /// An empty piece is the last.
    fn send_piece(&mut self, requestor: Window, property: Atom) -> Outcome {
        let Some(delivery) = self.take_delivery(requestor, property) else { return Ok(()) };
        let sent = delivery.text.floor_char_boundary(delivery.sent + self.room().min(LONGEST_PIECE));
        let piece = &delivery.text.as_bytes()[delivery.sent..sent];
        self.shared.connection.change_property8(PropMode::REPLACE, requestor, property, delivery.target, piece)?;
        if !piece.is_empty() {
            self.deliveries.push(Delivery { sent, last_heard: Instant::now(), ..delivery });
        }
        Ok(())
    }

    fn take_delivery(&mut self, requestor: Window, property: Atom) -> Option<Delivery> {
        let is_it = |delivery: &Delivery| (delivery.requestor.window, delivery.property) == (requestor, property);
        self.deliveries.iter().position(is_it).map(|index| self.deliveries.swap_remove(index))
    }

    fn room(&self) -> usize {
        self.shared.connection.maximum_request_bytes() - REQUEST_HEAD
    }
}

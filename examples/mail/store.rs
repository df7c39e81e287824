//! All of the mail, and which of it the list shows. There are no views here.

use std::sync::Arc;

use crate::message::{Mailbox, Message};
use crate::search::Search;

/// The place of a message in the order of arrival. Unlike its row, it never changes.
pub(crate) type MessageId = usize;

#[derive(Default)]
pub(crate) struct Store {
    /// Messages never change, so a search can share them with its worker.
    pub(crate) messages: Arc<Vec<Arc<Message>>>,
    pub(crate) states: Vec<State>,
    pub(crate) shown_mailbox: Mailbox,
    pub(crate) search: Search,
    /// The messages of the shown mailbox that the search finds, newest first.
    pub(crate) rows: Vec<MessageId>,
}

pub(crate) struct State {
    pub(crate) mailbox: Mailbox,
    pub(crate) is_unread: bool,
}

impl Store {
    pub(crate) fn add(&mut self, message: Message, mailbox: Mailbox) -> MessageId {
        self.states.push(State { mailbox, is_unread: !message.is_outgoing });
        Arc::make_mut(&mut self.messages).push(Arc::new(message));
        self.messages.len() - 1
    }

    pub(crate) fn unread_count(&self, mailbox: Mailbox) -> usize {
        self.states.iter().filter(|state| state.is_unread && state.mailbox == mailbox).count()
    }

    pub(crate) fn shows(&self, id: MessageId) -> bool {
        self.states[id].mailbox == self.shown_mailbox && self.search.finds(id, &self.messages[id])
    }

    pub(crate) fn update_rows(&mut self) {
        self.rows = (0..self.messages.len()).rev().filter(|&id| self.shows(id)).collect();
    }

    pub(crate) fn row_of(&self, id: MessageId) -> Option<usize> {
        self.rows.binary_search_by(|other| id.cmp(other)).ok()
    }
}

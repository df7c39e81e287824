//! The controller. Each method changes the store, and then brings the panes up to date.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use rondo_loop::{JoinHandle, Port, Receiver, RunLoop};
use rondo_ui::{Animation, App, RowAlignment, Selection, Sizing, Stack, Toast, UndoManager, Window, bind};

use crate::compose::Compose;
use crate::list::{MessageList, count_messages};
use crate::message::{Mailbox, Message};
use crate::reader;
use crate::search::Search;
use crate::sidebar::{self, MAILBOXES, Sidebar};
use crate::store::{MessageId, Store};

pub(crate) struct Mail {
    app: App,
    pub(crate) window: Window,
    pub(crate) store: Rc<RefCell<Store>>,
    pub(crate) sidebar: Sidebar,
    pub(crate) list: MessageList,
    pub(crate) reader: Stack,
    pub(crate) history: UndoManager,
    running_search: Cell<Option<JoinHandle<()>>>,
    _incoming: Port,
}

impl Mail {
    pub(crate) fn new(app: &App, window: &Window, store: Rc<RefCell<Store>>, incoming: Receiver<Message>) -> Rc<Self> {
        let this = Rc::new_cyclic(|this: &Weak<Self>| Self {
            app: app.clone(),
            window: window.clone(),
            sidebar: sidebar::new(bind!(&store, |store, mailbox| store.borrow().unread_count(mailbox))),
            list: MessageList::new(&store),
            reader: Stack::column(),
            store,
            history: UndoManager::new(),
            running_search: Cell::default(),
            _incoming: Port::receive(incoming).start(bind!(this, |this, message| this.add(message, Mailbox::Inbox))),
        });
        this.sidebar.on_selection_change(bind(&this, Self::open_mailbox));
        this.list.search.on_change(bind(&this, Self::search));
        this.list.rows.on_selection_change(bind!(&this, |this, _| this.read_selection()));
        this.reload();
        this
    }

    pub(crate) fn selected(&self) -> Vec<MessageId> {
        self.list.rows.selection().rows().map(|row| self.store.borrow().rows[row]).collect()
    }

    pub(crate) fn compose(self: &Rc<Self>, in_reply_to: Option<MessageId>) {
        let original = in_reply_to.map(|id| self.store.borrow().messages[id].clone());
        let send = bind!(self, |this, message| {
            this.add(message, Mailbox::Sent);
            Toast::new("Your message is in Sent").show(&this.window);
        });
        if let Err(error) = Compose::open(&self.app, original.as_deref(), send) {
            Toast::new(format!("Cannot open a window: {error}")).show(&self.window);
        }
    }

    pub(crate) fn set_selection_unread(&self, is_unread: bool) {
        self.selected().into_iter().for_each(|id| self.store.borrow_mut().states[id].is_unread = is_unread);
        for rows in self.list.rows.selection().ranges() {
            self.list.rows.reload_rows(rows.clone()).expect("selected rows exist");
        }
        self.show_counts();
    }

    pub(crate) fn archive(self: &Rc<Self>) {
        self.move_selection(Mailbox::Archive, "Archive", "archived");
    }

    pub(crate) fn delete(self: &Rc<Self>) {
        let is_in_trash = self.store.borrow().shown_mailbox == Mailbox::Trash;
        self.move_selection(if is_in_trash { Mailbox::Erased } else { Mailbox::Trash }, "Delete", "deleted");
    }

    /// The history holds ids, so Undo is right whatever has been searched for or has arrived in the meantime.
    fn move_selection(self: &Rc<Self>, to: Mailbox, action: &str, outcome: &str) {
        let (ids, from) = (self.selected(), self.store.borrow().shown_mailbox);
        let moving = |ids: Vec<_>, mailbox| bind!(self, |this| this.move_messages(&ids, mailbox));
        self.history.perform(action, moving(ids.clone(), to), moving(ids.clone(), from));
        self.history.show_toast(&self.window, format!("{} {outcome}", count_messages(ids.len())));
    }

    /// Selects the messages if they come into the list, and the next one if the selection leaves it.
    fn move_messages(&self, ids: &[MessageId], to: Mailbox) {
        let (rows, first_selected) = (&self.list.rows, self.list.rows.selection().first());
        ids.iter().for_each(|&id| self.store.borrow_mut().states[id].mailbox = to);
        self.reload();
        let arrived: Selection = ids.iter().filter_map(|&id| self.store.borrow().row_of(id)).collect();
        if let Some(first) = arrived.first() {
            rows.set_selection(arrived).expect("the store has these rows");
            rows.scroll_to_row(first, RowAlignment::Nearest, Animation::Immediate).expect("it is one of them");
            self.show_selection();
        } else if let Some(row) = first_selected.filter(|_| rows.selection().is_empty() && rows.row_count() > 0) {
            rows.choose_row(row.min(rows.row_count() - 1)).expect("it is no further than the last row");
        }
    }

    fn add(&self, message: Message, mailbox: Mailbox) {
        let id = self.store.borrow_mut().add(message, mailbox);
        if self.store.borrow().shows(id) {
            self.store.borrow_mut().rows.insert(0, id);
            self.list.rows.insert_rows(0..1).expect("every list has a start");
        }
        self.show_counts();
    }

    fn open_mailbox(&self, selection: Selection) {
        self.store.borrow_mut().shown_mailbox = MAILBOXES[selection.first().unwrap_or(0)];
        self.reload();
    }

    /// Replacing the task's handle cancels the search for the previous text.
    fn search(self: &Rc<Self>, query: String) {
        let (this, messages) = (Rc::downgrade(self), self.store.borrow().messages.clone());
        self.running_search.set(Some(RunLoop::current().spawn(async move {
            if let (Ok(search), Some(this)) = (Search::run(&query, messages).await, this.upgrade()) {
                this.store.borrow_mut().search = search;
                this.reload();
            }
        })));
    }

    fn read_selection(&self) {
        self.show_selection();
        if self.list.rows.selection().len() == 1 {
            self.set_selection_unread(false);
        }
    }

    fn show_selection(&self) {
        if self.reader.contains_focus() {
            self.list.rows.focus();
        }
        self.reader.remove_all();
        let selected = self.selected();
        let [id] = selected[..] else {
            return self.reader.push(reader::placeholder(selected.len()), Sizing::Grow(1.0));
        };
        self.reader.push(reader::page(&self.store.borrow().messages[id], &self.window), Sizing::Grow(1.0));
    }

    fn reload(&self) {
        self.store.borrow_mut().update_rows();
        self.list.rows.reload_all(self.store.borrow().rows.len());
        self.show_counts();
    }

    fn show_counts(&self) {
        self.sidebar.reload_all(MAILBOXES.len());
        self.list.show_summary(&self.store.borrow());
    }
}

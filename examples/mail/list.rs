//! The middle pane: a search field over the messages of one mailbox.

use std::cell::RefCell;
use std::rc::Rc;

use rondo_ui::{
    Animation, EmptyState, Icon, Label, ListView, SelectionMode, Sizing, Stack, TextField, TextStyle, bind,
};

use crate::cell::{CAPTION, MessageCell};
use crate::store::Store;

pub(crate) struct MessageList {
    pub(crate) pane: Stack,
    pub(crate) search: TextField,
    pub(crate) rows: ListView<MessageCell>,
    title: Label,
    count: Label,
    empty: EmptyState,
}

impl MessageList {
    pub(crate) fn new(store: &Rc<RefCell<Store>>) -> Self {
        let (rows, empty) = (ListView::new(MessageCell::new), EmptyState::new(Icon::inbox(), ""));
        rows.set_rows(0, bind(store, fill));
        // With keys, the selection and the place in the list stay with their messages through every reload.
        rows.set_row_keys(bind!(store, |store, row| store.borrow().rows[row]));
        rows.set_accessibility_label("Messages");
        rows.set_selection_mode(SelectionMode::Multiple);
        rows.set_edit_animation(Animation::Animated);
        rows.set_sticks_to_top(true);
        rows.set_row_corner_radius(8.0);
        rows.set_empty_view(&empty);

        let title = Label::styled("", TextStyle::new().relative_size(1.3).bold());
        let (count, search) = (Label::styled("", CAPTION), TextField::search());
        search.on_submit(bind!(&rows, |rows, _| rows.focus()));
        let heading = Stack::row().with(&title).with_spacer().with(&count);
        let header = Stack::column().padding((14.0, 10.0)).gap(10.0).with(heading).with(&search);
        let pane = Stack::column().padding((6.0, 0.0)).with(header).with_sized(&rows, Sizing::Grow(1.0));
        Self { pane, search, rows, title, count, empty }
    }

    pub(crate) fn show_summary(&self, store: &Store) {
        let is_searching = !store.search.words.is_empty();
        self.title.set_text(format!("{:?}", store.shown_mailbox));
        self.count.set_text(count_messages(store.rows.len()) + if is_searching { " found" } else { "" });
        self.empty.set_icon(if is_searching { Icon::search() } else { Icon::inbox() });
        self.empty.set_title(if is_searching { "No Results" } else { "No Messages" });
        self.empty.set_message(if is_searching { "Try other words, or another mailbox." } else { "" });
    }
}

fn fill(store: &RefCell<Store>, cell: &MessageCell, row: usize) {
    let store = store.borrow();
    cell.show(&store.messages[store.rows[row]], store.states[store.rows[row]].is_unread);
}

pub(crate) fn count_messages(count: usize) -> String {
    match count {
        1 => "1 message".into(),
        ..1000 => format!("{count} messages"),
        _ => format!("{},{:03} messages", count / 1000, count % 1000),
    }
}

//! A chat of wrapped text and pictures of unknown height, to which a worker thread adds at both ends while you scroll.
//!
//! At the bottom the list follows new messages. Anywhere else, what you are reading stays where it is.

mod bubble;
mod messages;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use rondo_loop::{Port, Sender};
use rondo_ui::{App, ListView, Size};

use crate::bubble::Bubble;
use crate::messages::Message;

enum Update {
    Newer(Message),
    Older(Message),
}

fn main() -> Result<(), rondo_ui::Error> {
    let app = App::new()?;
    let messages = Rc::new(RefCell::new((0..30).map(Message::numbered).collect::<VecDeque<_>>()));
    let (kinds, rows) = (messages.clone(), messages.clone());
    let list = ListView::with_kinds(move |row| kinds.borrow()[row].kind(), Bubble::new);
    list.set_accessibility_label("Messages");
    list.set_sticks_to_bottom(true);
    list.set_rows(messages.borrow().len(), move |bubble, row| bubble.show(&rows.borrow()[row]));
    app.open_window("Feed", Size::new(520.0, 720.0))?.set_content(&list);

    let (sender, receiver) = rondo_loop::channel();
    let _updates = Port::receive(receiver).start(move |update| {
        let mut messages = messages.borrow_mut();
        let (row, message) = match update {
            Update::Newer(message) => (messages.len(), message),
            Update::Older(message) => (0, message),
        };
        messages.insert(row, message);
        list.insert_rows(row..row + 1).expect("both ends are in range");
    });
    std::thread::spawn(move || produce(&sender));
    app.run()
}

/// Stands for a network: live messages arrive while the history is still being fetched.
fn produce(sender: &Sender<Update>) {
    let updates =
        (0..).flat_map(|n| [Update::Older(Message::numbered(-1 - n)), Update::Newer(Message::numbered(30 + n))]);
    for update in updates {
        std::thread::sleep(Duration::from_millis(400));
        if sender.send(update).is_err() {
            return;
        }
    }
}

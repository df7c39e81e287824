//! The list of mailboxes, with their unread counts.

use rondo_ui::{Badge, Color, Icon, IconView, Label, ListView, SelectionMode, Stack};

use crate::message::Mailbox;

pub(crate) const MAILBOXES: [Mailbox; 4] = [Mailbox::Inbox, Mailbox::Sent, Mailbox::Archive, Mailbox::Trash];
const ICONS: [fn() -> Icon; 4] = [Icon::inbox, Icon::send, Icon::archive, Icon::trash];

pub(crate) type Sidebar = ListView<(Stack, IconView, Label, Badge)>;

pub(crate) fn new(unread_count: impl Fn(Mailbox) -> usize + 'static) -> Sidebar {
    let list = ListView::new(|| {
        let (icon, name, unread) = (IconView::default(), Label::default(), Badge::default());
        icon.set_color(Color::ACCENT);
        unread.set_meaning("unread");
        let row = Stack::row().padding((10.0, 7.0)).gap(10.0).with(&icon).with(&name).with_spacer().with(&unread);
        (row, icon, name, unread)
    });
    list.set_rows(MAILBOXES.len(), move |(_, icon, name, unread), row| {
        icon.set_icon(Some(ICONS[row]()));
        name.set_text(format!("{:?}", MAILBOXES[row]));
        unread.set_count(unread_count(MAILBOXES[row]));
    });
    list.set_accessibility_label("Mailboxes");
    list.set_row_corner_radius(6.0);
    list.set_selection_mode(SelectionMode::Single);
    list.set_requires_selection(true);
    list.set_selection(0..1).expect("there is an inbox");
    list
}

//! A message, and the mailboxes that it can be in.

#[derive(Clone)]
pub(crate) struct Message {
    /// Who it came from, or whom the user sent it to. Each is `Name <address>` or an address, with commas between.
    pub(crate) people: String,
    pub(crate) is_outgoing: bool,
    pub(crate) date: jiff::ZonedDateTime,
    pub(crate) subject: String,
    pub(crate) body: String,
    pub(crate) picture: Option<rondo_ui::InlineImage>,
}

impl Message {
    /// The name and the address of the first of its people.
    pub(crate) fn person(&self) -> (&str, &str) {
        let first = self.people.split(',').next().unwrap_or_default().trim();
        first.trim_end_matches('>').split_once(" <").unwrap_or((first, first))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Mailbox {
    #[default]
    Inbox,
    Sent,
    Archive,
    Trash,
    /// What was deleted from the trash. It shows nowhere, and is kept only for Undo.
    Erased,
}

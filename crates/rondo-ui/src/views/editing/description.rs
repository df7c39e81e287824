//! What text is to a screen reader.

use accesskit::{Action, Role};

use super::interaction::{TextAccess, TextInteraction};
use crate::accessibility::Description;
use crate::tree::View;

impl TextInteraction {
    /// Describes the text and the selection to a screen reader, with `role`. Call it from
    /// [`Behavior::describe`](crate::Behavior::describe).
    pub fn describe(&self, view: &View, role: Role) -> Description {
        let (mut description, corner) = (Description::new(role), self.text_frame(view).origin());
        let editor = self.editor();
        let anchor = if editor.is_composing() { editor.caret().byte } else { editor.selection().0 };
        description.set_text(
            editor.flow(),
            corner,
            (self.access() != TextAccess::Links).then(|| (anchor, editor.caret())),
        );
        self.focused_link().inspect(|link| description.set_focused_link(link.range.start));
        if self.access() != TextAccess::Links {
            description.add_action(Action::ShowContextMenu);
            description.add_action(Action::SetTextSelection);
        }
        if self.is_editable() {
            description.add_action(Action::SetValue);
        } else {
            description.set_read_only();
        }
        description
    }
}

//! What text is to a screen reader.

use accesskit::{Action, Role};

use super::interaction::{TextAccess, TextInteraction};
use crate::accessibility::Description;
use crate::tree::View;

impl TextInteraction {
    /// A description with `role`, the text and the selection. It is for [`Behavior::describe`](crate::Behavior::describe).
    pub fn describe(&self, _view: &View, role: Role) -> Description {
        let (mut description, editor) = (Description::new(role), self.editor());
        let (anchor, caret) = editor.selection();
        if !editor.flow().is_masked() {
            description.set_editable_text(editor.text(), anchor, caret);
        }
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

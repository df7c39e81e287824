//! Reaching and following links with the keys.

use super::interaction::TextInteraction;
use crate::event::{Key, KeyEvent, Modifiers, Response};
use crate::text::TextLink;
use crate::tree::View;

impl TextInteraction {
    /// The link that Tab has moved to, if any. Enter follows it.
    pub fn focused_link(&self) -> Option<TextLink> {
        self.focused_link.borrow().clone()
    }

    /// Tab and Enter serve links in text that cannot be edited. In any text, Alt+Enter follows the link at the caret.
    pub(super) fn link_key(&self, view: &View, key: &KeyEvent) -> Response {
        let at_caret = || {
            let caret = self.editor().caret().byte;
            self.editor()
                .flow()
                .links(caret.saturating_sub(1)..caret + char::MAX_LEN_UTF8)
                .into_iter()
                .rfind(|link| link.range.start <= caret)
        };
        let link = match (key.key, key.modifiers, self.is_editable()) {
            (Key::Tab, Modifiers::NONE, false) => return self.focus_next_link(view),
            (Key::Tab, Modifiers::SHIFT, false) => {
                let end = self.focused_link().map_or(0, |link| link.range.start);
                let previous = self.editor().flow().links(0..end).pop();
                return self.focus_link(view, previous);
            }
            (Key::Enter, Modifiers::NONE, false) => self.focused_link(),
            (Key::Enter, Modifiers::ALT, _) => at_caret(),
            _ => None,
        };
        let Some(link) = link else { return Response::Ignored };
        if !key.is_repeat {
            self.notify_delegate(|delegate| delegate.open_link(view, &link.target));
        }
        Response::Handled
    }

    /// Starts at the top of what is in sight, and skips links that an ellipsis hides.
    pub(super) fn focus_next_link(&self, view: &View) -> Response {
        let next = {
            let editor = self.editor();
            let flow = editor.flow();
            let start = self.focused_link().map_or_else(|| flow.visible_range().start, |link| link.range.end);
            let shows = |link: &TextLink| {
                let first =
                    flow.characters(link.range.start..link.range.end.min(link.range.start + char::MAX_LEN_UTF8));
                flow.line_limit().is_none() || first.first().is_some_and(|first| first.range.start == link.range.start)
            };
            flow.links(start..usize::MAX).into_iter().find(shows)
        };
        self.focus_link(view, next)
    }

    /// With no link left, the key goes on to move the focus.
    fn focus_link(&self, view: &View, link: Option<TextLink>) -> Response {
        let start = link.as_ref().map(|link| link.range.start);
        self.focused_link.replace(link);
        start.inspect(|&start| self.show(view, start.into()));
        self.notify_delegate(|delegate| delegate.redraw(view));
        Response::handled_if(start.is_some())
    }
}

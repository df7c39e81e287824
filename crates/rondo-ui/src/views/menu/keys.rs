//! Working a menu with the keyboard.

use std::rc::Rc;
use std::time::Duration;

use rondo_loop::RunLoop;

use super::command::Command;
use super::entries::Menu;
use super::panel::Panel;
use crate::event::{Key, KeyEvent, Modifiers, Response};
use crate::layers::Edge;

/// After this long a letter starts a new search.
const TYPING_PAUSE: Duration = Duration::from_secs(1);

impl Panel {
    pub(super) fn key(self: &Rc<Self>, key: &KeyEvent) -> Response {
        // The pointer has gone on to another item, and the submenu was only waiting to close.
        let has_moved_on =
            |panel: &Rc<Self>| panel.submenu().is_some_and(|(index, _)| panel.highlighted.get() != Some(index));
        if let Some(panel) = self.with_parents().filter(has_moved_on).last().filter(|_| key.key != Key::Escape) {
            panel.submenu().inspect(|(_, submenu)| submenu.close());
            return panel.key(key);
        }
        let now = RunLoop::current().now();
        let typed = self.typed.take().filter(|(_, time)| now < *time + TYPING_PAUSE).map(|(text, _)| text);
        if let Some(text) = key.typed_text().filter(|text| *text != " " || typed.is_some()) {
            let text = typed.unwrap_or_default() + &text.to_lowercase();
            self.move_to(self.search(&text));
            self.typed.replace(Some((text, now)));
            return Response::Handled;
        }
        if key.modifiers != Modifiers::NONE || self.items.is_empty() {
            return Response::Ignored;
        }
        let (count, at) = (self.items.len(), self.highlighted.get());
        let page = (self.scroll_view.bounds().height / self.items[0].0.bounds().height.max(1.0)) as usize;
        let (page_up, page_down) = (at.unwrap_or(0).saturating_sub(page), (at.unwrap_or(0) + page).min(count - 1));
        match key.key {
            Key::Down => self.move_among(self.round_from(at.map_or(0, |at| at + 1))),
            Key::Up => self.move_among(self.round_from(at.unwrap_or(0)).rev()),
            Key::Home => self.move_among(0..count),
            Key::End => self.move_among((0..count).rev()),
            Key::PageUp => self.move_among(page_up..count),
            Key::PageDown => self.move_among((0..=page_down).rev()),
            Key::Left if self.parent.strong_count() > 0 => self.close(),
            Key::Left => self.go_sideways(Edge::Left),
            Key::Right if !self.enter_submenu() => self.go_sideways(Edge::Right),
            Key::Enter | Key::Character(' ') if !key.is_repeat => self.activate(),
            Key::Menu | Key::Function(10) if !key.is_repeat => self.root().close(),
            Key::Right | Key::Enter | Key::Character(' ') | Key::Menu | Key::Function(10) => {}
            _ => return Response::Ignored,
        }
        Response::Handled
    }

    /// The shortcuts that the menu shows also work while it is open.
    pub(super) fn shortcut(self: &Rc<Self>, key: &KeyEvent) -> Response {
        let find = |menu: &Menu| Command::for_key(&menu.keyed_commands(), key);
        let command = find(&self.root().menu).filter(|_| !key.is_repeat && key.key != Key::Escape);
        Response::handled_if(command.map(|command| self.finish(command, find)).is_some())
    }

    pub(super) fn enter_submenu(self: &Rc<Self>) -> bool {
        self.expand().inspect(|submenu| submenu.move_among(0..submenu.items.len())).is_some()
    }

    fn go_sideways(self: &Rc<Self>, edge: Edge) {
        if let Some(handler) = self.root().on_sideways.get() {
            handler(edge);
        }
    }

    /// Every index once, from `start` round to the one before it.
    fn round_from(&self, start: usize) -> impl DoubleEndedIterator<Item = usize> + Clone + use<> {
        (start..self.items.len()).chain(0..start)
    }

    fn move_among(&self, mut indices: impl Iterator<Item = usize>) {
        self.move_to(indices.find(|&index| self.is_enabled(index)));
    }

    /// The item that starts with `text`. One letter, even if it is typed again, steps through the items that start with it.
    fn search(&self, text: &str) -> Option<usize> {
        let at = self.highlighted.get();
        let find = |prefix: &str, start: usize| {
            let matches = |&index: &usize| self.items[index].1.title.to_lowercase().starts_with(prefix);
            self.round_from(start).filter(matches).find(|&index| self.is_enabled(index))
        };
        let letter = text.chars().next()?;
        let whole = (text.len() > letter.len_utf8()).then(|| find(text, at.unwrap_or(0))).flatten();
        let is_one_letter = text.chars().all(|each| each == letter);
        whole.or_else(|| find(&letter.to_string(), at.map_or(0, |at| at + 1)).filter(|_| is_one_letter))
    }
}

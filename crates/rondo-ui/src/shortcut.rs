//! Keys that stand for commands.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::event::{Key, KeyEvent, Modifiers, Response};

/// A key with its modifiers, for [`Window::on_shortcut`](crate::Window::on_shortcut). A plain [`Key`] converts into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shortcut {
    key: Key,
    modifiers: Modifiers,
}

impl Shortcut {
    /// `key` with exactly these modifiers. A sign such as `?` also matches where the keyboard needs Shift to type it.
    pub fn new(key: Key, modifiers: Modifiers) -> Self {
        let key = match key {
            Key::Character(character) => Key::Character(character.to_lowercase().next().unwrap_or(character)),
            named => named,
        };
        Self { key, modifiers }
    }

    /// `character` with Command on macOS, and with Control elsewhere.
    pub fn command(character: char) -> Self {
        Self::new(Key::Character(character), Modifiers::COMMAND)
    }
}

impl From<Key> for Shortcut {
    fn from(key: Key) -> Self {
        Self::new(key, Modifiers::NONE)
    }
}

#[derive(Default)]
pub(crate) struct Shortcuts(RefCell<FxHashMap<Shortcut, Rc<dyn Fn()>>>);

impl Shortcuts {
    pub(crate) fn set(&self, shortcut: Shortcut, handler: Rc<dyn Fn()>) {
        let _replaced = self.0.borrow_mut().insert(shortcut, handler);
    }

    pub(crate) fn remove(&self, shortcut: Shortcut) {
        let _removed = self.0.borrow_mut().remove(&shortcut);
    }

    pub(crate) fn clear(&self) {
        drop(self.0.take());
    }

    /// A held key does not run its command again, or Enter would answer the very dialog that it opened.
    pub(crate) fn perform(&self, event: &KeyEvent) -> Response {
        let find = |modifiers| self.0.borrow().get(&Shortcut::new(event.key, modifiers)).cloned();
        let is_sign = matches!(event.key, Key::Character(sign) if !sign.is_alphabetic() && sign != ' ');
        let handler = find(event.modifiers).or_else(|| find(event.modifiers - Modifiers::SHIFT).filter(|_| is_sign));
        if let Some(handler) = handler.as_ref().filter(|_| !event.is_repeat) {
            handler();
        }
        Response::handled_if(handler.is_some())
    }
}

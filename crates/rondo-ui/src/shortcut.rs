//! Keys that stand for commands.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::event::{Key, KeyEvent, Modifiers, Response};

/// A key combination, such as Ctrl+S. A plain [`Key`] converts into a shortcut with no modifiers.
///
/// Register one with [`Window::on_shortcut`](crate::Window::on_shortcut).
///
/// ```
/// use rondo_ui::{Key, Modifiers, Shortcut};
///
/// let save = Shortcut::command('s');
/// let save_as = Shortcut::new(Key::Character('s'), Modifiers::COMMAND | Modifiers::SHIFT);
/// let help = Shortcut::from(Key::Function(1));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shortcut {
    key: Key,
    modifiers: Modifiers,
}

impl Shortcut {
    /// A shortcut for `key` with exactly these modifiers. A symbol such as `?` also matches if the user needs Shift to
    /// type it.
    pub fn new(key: Key, modifiers: Modifiers) -> Self {
        let key = match key {
            Key::Character(character) => Key::Character(character.to_lowercase().next().unwrap_or(character)),
            named => named,
        };
        Self { key, modifiers }
    }

    /// A shortcut for `character` with Command on macOS, and with Control elsewhere.
    pub fn command(character: char) -> Self {
        Self::new(Key::Character(character), Modifiers::COMMAND)
    }

    /// Whether `event` is a press of this shortcut.
    pub fn matches(self, event: &KeyEvent) -> bool {
        Self::meant_by(event).any(|meant| meant == self)
    }

    /// All the shortcuts that `event` [matches](Self::matches), the most exact first.
    ///
    /// There can be several. A symbol such as `+` may have needed Shift, and a key of another layout may stand for the
    /// key that a US keyboard has in the same position.
    pub fn meant_by(event: &KeyEvent) -> impl Iterator<Item = Self> + use<> {
        let is_sign = matches!(event.key, Key::Character(sign) if !sign.is_alphabetic() && sign != ' ');
        let unshifted = is_sign.then(|| Self::new(event.key, event.modifiers - Modifiers::SHIFT));
        let aliases = event.aliases.clone().into_iter().map(|(key, modifiers)| Self::new(key, modifiers));
        [Self::new(event.key, event.modifiers)].into_iter().chain(unshifted).chain(aliases)
    }

    fn spelled(self, convention: Convention) -> String {
        let pick =
            |elsewhere: &'static str, mac: &'static str| if convention == Convention::Mac { mac } else { elsewhere };
        let held = [
            (Modifiers::CONTROL, pick("Ctrl+", "⌃")),
            (Modifiers::ALT, pick("Alt+", "⌥")),
            (Modifiers::SHIFT, pick("Shift+", "⇧")),
            (Modifiers::SUPER, if convention == Convention::Windows { "Win+" } else { pick("Super+", "⌘") }),
        ];
        let held: String =
            held.iter().filter(|(each, _)| self.modifiers.contains(*each)).map(|(_, name)| *name).collect();
        let key = match self.key {
            Key::Character(' ') => "Space",
            Key::Character(character) => return format!("{held}{}", character.to_uppercase()),
            Key::Function(number) => return format!("{held}F{number}"),
            Key::Up => pick("Up", "↑"),
            Key::Down => pick("Down", "↓"),
            Key::Left => pick("Left", "←"),
            Key::Right => pick("Right", "→"),
            Key::PageUp => pick("Page Up", "⇞"),
            Key::PageDown => pick("Page Down", "⇟"),
            Key::Home => pick("Home", "↖"),
            Key::End => pick("End", "↘"),
            Key::Enter => pick("Enter", "↩"),
            Key::Escape => pick("Esc", "⎋"),
            Key::Tab => pick("Tab", "⇥"),
            Key::Backspace => pick("Backspace", "⌫"),
            Key::Delete => pick("Delete", "⌦"),
            Key::Insert => "Insert",
            Key::Menu => "Menu",
            Key::Other => "",
        };
        held + key
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Convention {
    Mac,
    Windows,
    Unix,
}

/// Formats the shortcut as the platform's menus do: `Ctrl+Shift+S`, or `⇧⌘S` on macOS.
impl std::fmt::Display for Shortcut {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let elsewhere = if cfg!(windows) { Convention::Windows } else { Convention::Unix };
        f.pad(&self.spelled(if cfg!(target_os = "macos") { Convention::Mac } else { elsewhere }))
    }
}

impl From<Key> for Shortcut {
    fn from(key: Key) -> Self {
        Self::new(key, Modifiers::NONE)
    }
}

/// What a shortcut does while its key is held down.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum HeldKey {
    /// Repeats are swallowed, or a held Enter would answer the dialog that it has just opened.
    #[default]
    ActsOnce,
    Repeats,
}

impl HeldKey {
    pub(crate) fn acts_on(self, event: &KeyEvent) -> bool {
        self == Self::Repeats || !event.is_repeat
    }
}

#[derive(Default)]
pub(crate) struct Shortcuts(RefCell<FxHashMap<Shortcut, Binding>>);

#[derive(Clone)]
struct Binding {
    held_key: HeldKey,
    applies: Rc<dyn Fn() -> bool>,
    handler: Rc<dyn Fn()>,
}

impl Shortcuts {
    pub(crate) fn set(&self, shortcut: Shortcut, handler: Rc<dyn Fn()>) {
        self.set_if(shortcut, HeldKey::ActsOnce, Rc::new(|| true), handler);
    }

    pub(crate) fn set_if(
        &self,
        shortcut: Shortcut,
        held_key: HeldKey,
        applies: Rc<dyn Fn() -> bool>,
        handler: Rc<dyn Fn()>,
    ) {
        let _replaced = self.0.borrow_mut().insert(shortcut, Binding { held_key, applies, handler });
    }

    pub(crate) fn remove(&self, shortcut: Shortcut) {
        let _removed = self.0.borrow_mut().remove(&shortcut);
    }

    pub(crate) fn clear(&self) {
        drop(self.0.take());
    }

    /// Runs the handler for `event`.
    pub(crate) fn perform(&self, event: &KeyEvent) -> Response {
        let mut bindings = Shortcut::meant_by(event).filter_map(|shortcut| self.0.borrow().get(&shortcut).cloned());
        let binding = bindings.find(|binding| (binding.applies)());
        if let Some(binding) = binding.as_ref().filter(|binding| binding.held_key.acts_on(event)) {
            (binding.handler)();
        }
        Response::handled_if(binding.is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_platform_has_its_spelling() {
        let all = |shortcut: Shortcut| {
            [Convention::Unix, Convention::Windows, Convention::Mac].map(|convention| shortcut.spelled(convention))
        };
        let save_as = Shortcut::new(Key::Character('s'), Modifiers::SUPER | Modifiers::SHIFT);
        assert_eq!(all(save_as), ["Shift+Super+S", "Shift+Win+S", "⇧⌘S"]);
        let erase = Shortcut::new(Key::Backspace, Modifiers::CONTROL | Modifiers::ALT);
        assert_eq!(all(erase), ["Ctrl+Alt+Backspace", "Ctrl+Alt+Backspace", "⌃⌥⌫"]);
        assert_eq!(all(Key::Function(5).into()), ["F5"; 3]);
    }
}

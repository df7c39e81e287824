//! What keys mean in a text field, by each platform's custom.

use crate::event::{Key, KeyEvent, Modifiers};
use crate::text::Motion;

const IS_MAC: bool = cfg!(target_os = "macos");
const BY_WORD: Modifiers = if IS_MAC { Modifiers::ALT } else { Modifiers::CONTROL };

pub(super) enum Command<'a> {
    Type(&'a str),
    Move(Motion),
    Extend(Motion),
    Delete(Motion),
    SelectAll,
    Cut,
    Copy,
    Paste,
    Undo,
    Redo,
    Submit,
}

pub(super) fn command(event: &KeyEvent) -> Option<Command<'_>> {
    if let Some(text) = event.typed_text() {
        return Some(Command::Type(text));
    }
    let (shift, held) = (event.modifiers.contains(Modifiers::SHIFT), event.modifiers - Modifiers::SHIFT);
    let toward = |character, word, end| match held {
        Modifiers::NONE => Some(character),
        BY_WORD => Some(word),
        Modifiers::SUPER if IS_MAC => Some(end),
        _ => None,
    };
    let left = toward(Motion::Left, Motion::WordLeft, Motion::Start);
    let right = toward(Motion::Right, Motion::WordRight, Motion::End);
    let go = if shift { Command::Extend } else { Command::Move };
    Some(match (event.key, held, shift) {
        (Key::Left, ..) => go(left?),
        (Key::Right, ..) => go(right?),
        (Key::Home, Modifiers::NONE | Modifiers::COMMAND, _) => go(Motion::Start),
        (Key::End, Modifiers::NONE | Modifiers::COMMAND, _) => go(Motion::End),
        (Key::Backspace, ..) => Command::Delete(left?),
        (Key::Delete, ..) => Command::Delete(right?),
        (Key::Enter, Modifiers::NONE, _) => Command::Submit,
        (Key::Character('a'), Modifiers::COMMAND, false) => Command::SelectAll,
        (Key::Character('x'), Modifiers::COMMAND, false) => Command::Cut,
        (Key::Character('c'), Modifiers::COMMAND, false) => Command::Copy,
        (Key::Character('v'), Modifiers::COMMAND, false) => Command::Paste,
        (Key::Character('z'), Modifiers::COMMAND, false) => Command::Undo,
        (Key::Character('z'), Modifiers::COMMAND, true) => Command::Redo,
        (Key::Character('y'), Modifiers::COMMAND, false) if !IS_MAC => Command::Redo,
        _ => return None,
    })
}

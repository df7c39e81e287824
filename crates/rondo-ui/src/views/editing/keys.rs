//! What keys mean in a text field, by each platform's custom.

use crate::event::{EditAction, Key, KeyEvent, Modifiers};
use crate::text::Motion;

const IS_MAC: bool = cfg!(target_os = "macos");
const BY_WORD: Modifiers = if IS_MAC { Modifiers::ALT } else { Modifiers::CONTROL };

/// An editing command, such as typing, moving the caret or pasting.
///
/// [`for_key`](Self::for_key) finds the command for a key on this platform.
/// [`TextView::perform`](crate::TextView::perform) and [`TextInteraction::perform`](crate::TextInteraction::perform)
/// carry one out.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum FieldAction<'a> {
    /// Insert this text.
    Type(&'a str),
    /// Move the caret.
    Move(Motion),
    /// Move the caret, and select what it passes.
    Extend(Motion),
    /// Delete the selection, or what the caret would pass.
    Delete(Motion),
    /// Select all of the text.
    SelectAll,
    /// Move the selection to the clipboard.
    Cut,
    /// Copy the selection to the clipboard.
    Copy,
    /// Insert the clipboard's text.
    Paste,
    /// Undo the last edit.
    Undo,
    /// Redo the edit that was last undone.
    Redo,
    /// Finish editing, as Enter does.
    Submit,
}

impl<'a> FieldAction<'a> {
    /// Returns the command that `event` means in a one-line field on this platform, or `None` if the field should
    /// ignore the key.
    pub fn for_key(event: &'a KeyEvent) -> Option<Self> {
        if let Some(text) = event.typed_text() {
            return Some(Self::Type(text));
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
        let go = if shift { Self::Extend } else { Self::Move };
        Some(match (event.key, held, shift) {
            (Key::Left, ..) => go(left?),
            (Key::Right, ..) => go(right?),
            (Key::Home, Modifiers::NONE | Modifiers::COMMAND, _) => go(Motion::Start),
            (Key::End, Modifiers::NONE | Modifiers::COMMAND, _) => go(Motion::End),
            (Key::Backspace, ..) => Self::Delete(left?),
            (Key::Delete, Modifiers::NONE, true) if !IS_MAC => Self::Cut,
            (Key::Insert, Modifiers::CONTROL, false) => Self::Copy,
            (Key::Insert, Modifiers::NONE, true) => Self::Paste,
            (Key::Delete, ..) => Self::Delete(right?),
            (Key::Enter, Modifiers::NONE, _) => Self::Submit,
            (Key::Character('a'), Modifiers::COMMAND, false) => Self::SelectAll,
            (Key::Character('x'), Modifiers::COMMAND, false) => Self::Cut,
            (Key::Character('c'), Modifiers::COMMAND, false) => Self::Copy,
            (Key::Character('v'), Modifiers::COMMAND, false) => Self::Paste,
            (Key::Character('z'), Modifiers::COMMAND, false) => Self::Undo,
            (Key::Character('z'), Modifiers::COMMAND, true) => Self::Redo,
            (Key::Character('y'), Modifiers::COMMAND, false) if !IS_MAC => Self::Redo,
            _ => return None,
        })
    }

    /// Returns the command that `event` means in text of several lines, where Up, Down, Page Up and Page Down also move
    /// the caret.
    pub fn for_multiline_key(event: &'a KeyEvent) -> Option<Self> {
        let (shift, held) = (event.modifiers.contains(Modifiers::SHIFT), event.modifiers - Modifiers::SHIFT);
        let motion = match (event.key, held) {
            (Key::Up, Modifiers::NONE) => Motion::Up,
            (Key::Down, Modifiers::NONE) => Motion::Down,
            (Key::Up, BY_WORD) => Motion::ParagraphStart,
            (Key::Down, BY_WORD) => Motion::ParagraphEnd,
            (Key::PageUp, Modifiers::NONE) => Motion::PageUp,
            (Key::PageDown, Modifiers::NONE) => Motion::PageDown,
            (Key::Home, Modifiers::NONE) => Motion::LineStart,
            (Key::End, Modifiers::NONE) => Motion::LineEnd,
            (Key::Up, Modifiers::SUPER) if IS_MAC => Motion::Start,
            (Key::Down, Modifiers::SUPER) if IS_MAC => Motion::End,
            (Key::Left, Modifiers::SUPER) if IS_MAC => Motion::LineStart,
            (Key::Right, Modifiers::SUPER) if IS_MAC => Motion::LineEnd,
            (Key::Backspace, Modifiers::SUPER) if IS_MAC => return Some(Self::Delete(Motion::LineStart)),
            (Key::Delete, Modifiers::SUPER) if IS_MAC => return Some(Self::Delete(Motion::LineEnd)),
            _ => return Self::for_key(event),
        };
        Some(if shift { Self::Extend(motion) } else { Self::Move(motion) })
    }
}

impl From<EditAction> for FieldAction<'_> {
    fn from(action: EditAction) -> Self {
        match action {
            EditAction::Undo => Self::Undo,
            EditAction::Redo => Self::Redo,
            EditAction::Cut => Self::Cut,
            EditAction::Copy => Self::Copy,
            EditAction::Paste => Self::Paste,
            EditAction::SelectAll => Self::SelectAll,
        }
    }
}

//! Keys in X11's terms, which are those of fcitx.

use winit::keyboard::{Key as WinitKey, KeyLocation, NamedKey, NativeKey};
use winit::platform::scancode::PhysicalKeyExtScancode;
use xkeysym::Keysym;

use super::super::super::input;
use crate::event::{KeyEvent, Modifiers};

/// X11 numbers keys from here, and the kernel from 0.
const FIRST_KEY_CODE: u32 = 8;
const CAPS_LOCK: u32 = 1 << 1;
const MODIFIERS: [(Modifiers, u32); 4] =
    [(Modifiers::SHIFT, 1), (Modifiers::CONTROL, 1 << 2), (Modifiers::ALT, 1 << 3), (Modifiers::SUPER, 1 << 6)];

/// The keys that winit names, and input methods use.
const NAMED: [(NamedKey, Keysym); 42] = [
    (NamedKey::Space, Keysym::space),
    (NamedKey::Backspace, Keysym::BackSpace),
    (NamedKey::Tab, Keysym::Tab),
    (NamedKey::Enter, Keysym::Return),
    (NamedKey::Escape, Keysym::Escape),
    (NamedKey::Delete, Keysym::Delete),
    (NamedKey::Insert, Keysym::Insert),
    (NamedKey::Home, Keysym::Home),
    (NamedKey::End, Keysym::End),
    (NamedKey::PageUp, Keysym::Page_Up),
    (NamedKey::PageDown, Keysym::Page_Down),
    (NamedKey::ArrowLeft, Keysym::Left),
    (NamedKey::ArrowRight, Keysym::Right),
    (NamedKey::ArrowUp, Keysym::Up),
    (NamedKey::ArrowDown, Keysym::Down),
    (NamedKey::ContextMenu, Keysym::Menu),
    (NamedKey::Shift, Keysym::Shift_L),
    (NamedKey::Control, Keysym::Control_L),
    (NamedKey::Alt, Keysym::Alt_L),
    (NamedKey::Super, Keysym::Super_L),
    (NamedKey::CapsLock, Keysym::Caps_Lock),
    (NamedKey::KanjiMode, Keysym::Kanji),
    (NamedKey::Convert, Keysym::Henkan_Mode),
    (NamedKey::NonConvert, Keysym::Muhenkan),
    (NamedKey::Romaji, Keysym::Romaji),
    (NamedKey::Hiragana, Keysym::Hiragana),
    (NamedKey::HiraganaKatakana, Keysym::Hiragana_Katakana),
    (NamedKey::ZenkakuHankaku, Keysym::Zenkaku_Hankaku),
    (NamedKey::KanaMode, Keysym::Kana_Lock),
    (NamedKey::Alphanumeric, Keysym::Eisu_toggle),
    (NamedKey::F1, Keysym::F1),
    (NamedKey::F2, Keysym::F2),
    (NamedKey::F3, Keysym::F3),
    (NamedKey::F4, Keysym::F4),
    (NamedKey::F5, Keysym::F5),
    (NamedKey::F6, Keysym::F6),
    (NamedKey::F7, Keysym::F7),
    (NamedKey::F8, Keysym::F8),
    (NamedKey::F9, Keysym::F9),
    (NamedKey::F10, Keysym::F10),
    (NamedKey::F11, Keysym::F11),
    (NamedKey::F12, Keysym::F12),
];

/// A press or a release.
#[derive(Clone, Copy)]
pub(super) struct Stroke {
    pub(super) symbol: u32,
    pub(super) code: u32,
    pub(super) state: u32,
    pub(super) is_release: bool,
}

impl Stroke {
    /// `None` for a dead key, which winit has composed itself, and for keys that input methods have no use for.
    pub(super) fn of(event: &winit::event::KeyEvent) -> Option<Self> {
        let symbol = match (&event.logical_key, event.location) {
            (WinitKey::Named(named), location) => {
                let symbol = NAMED.iter().find(|(name, _)| name == named)?.1;
                // Each modifier on the right follows its twin.
                symbol.raw() + u32::from(location == KeyLocation::Right)
            }
            (WinitKey::Character(text), location) => match (text.parse().ok()?, location) {
                (digit @ '0'..='9', KeyLocation::Numpad) => Keysym::KP_0.raw() + digit.to_digit(10)?,
                (character, _) => Keysym::from_char(character).raw(),
            },
            (WinitKey::Unidentified(NativeKey::Xkb(symbol)), _) => *symbol,
            _ => return None,
        };
        let code = event.physical_key.to_scancode().map_or(0, |code| code + FIRST_KEY_CODE);
        Some(Self { symbol, code, state: 0, is_release: !event.state.is_pressed() })
    }

    pub(super) fn with(self, held: Modifiers) -> Self {
        let state: u32 = MODIFIERS.iter().filter(|(each, _)| held.contains(*each)).map(|(_, bit)| bit).sum();
        // winit does not report Caps Lock, but a letter's case betrays it.
        let letter = Keysym::new(self.symbol).key_char().filter(char::is_ascii_alphabetic);
        let is_locked = letter.is_some_and(|letter| letter.is_ascii_uppercase() != held.contains(Modifiers::SHIFT));
        Self { state: state | if is_locked { CAPS_LOCK } else { 0 }, ..self }
    }
}

/// A key that the input method has made up.
pub(super) fn key_event(symbol: u32, state: u32) -> KeyEvent {
    let symbol = Keysym::new(symbol);
    let text = symbol.key_char().filter(|character| !character.is_control()).map(String::from);
    let key = match NAMED.iter().find(|(_, each)| *each == symbol) {
        Some((name, _)) => WinitKey::Named(*name),
        None => WinitKey::Character(text.as_deref().unwrap_or_default().into()),
    };
    let modifiers = MODIFIERS.iter().filter(|(_, bit)| state & bit != 0).map(|(each, _)| *each).collect();
    KeyEvent::new(input::key(&key), text, modifiers)
}

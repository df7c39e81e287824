//! Which shortcuts a key stands for, where the keyboard's layout is not the one that they were written for.

use crate::event::{Key, KeyEvent, Modifiers};

/// The signs and digits of the US layout, without and with Shift.
const US_SIGNS: [&str; 2] = ["`1234567890-=[]\\;',./", "~!@#$%^&*()_+{}|:\"<>?"];
/// Where the Greek, Hebrew and Cyrillic layouts have an ASCII sign in another's place: the place, and that sign.
const DISPLACED_SIGNS: [(char, char); 6] = [('q', ';'), ('q', '/'), ('w', '\''), ('/', '.'), ('\'', ','), ('`', ';')];

/// A key of the keyboard's main block.
#[derive(Clone, Copy)]
pub(crate) struct KeyCap {
    /// What the key in this place types in the US layout.
    pub(crate) place: char,
    /// What it types in the user's, with no modifiers. A dead key types nothing.
    pub(crate) plain: Option<char>,
}

/// What the keys so far have shown of the layout, which winit does not name.
#[derive(Default)]
pub(crate) struct KeyLayout {
    /// Whether it is a Latin one like Dvorak, where a sign in a letter's place is only that sign.
    has_moved_letters: bool,
}

impl KeyLayout {
    /// Adds to `event`, which came from `cap`, the other shortcuts that the user may mean by it.
    pub(crate) fn interpret(&mut self, cap: KeyCap, event: &mut KeyEvent) {
        self.learn(cap);
        let (typed, held) = (event.key, event.modifiers);
        let is_command = held.intersects(Modifiers::CONTROL | Modifiers::SUPER);
        let is_meant = match typed {
            // Otherwise AltGr has chosen another character.
            Key::Character(typed) => Some(typed) == cap.plain || held.intersects(Modifiers::SHIFT | Modifiers::ALT),
            Key::Other => is_command,
            _ => false,
        };
        if !is_meant {
            return;
        }
        let stands_in = self.stands_for_place(cap);
        if stands_in && is_command && cap.place.is_ascii_lowercase() {
            event.key = Key::Character(cap.place);
            event.aliases.push((typed, held));
        }
        event.aliases.extend(cap.plain.map(|plain| (Key::Character(plain), held)));
        if stands_in {
            event.aliases.push((Key::Character(cap.place), held));
            // Every layout has signs of its own above the digits.
            let is_shifted = held.contains(Modifiers::SHIFT) && !cap.place.is_ascii_digit();
            if let Some(sign) = shifted(cap.place).filter(|_| is_shifted) {
                event.aliases.extend([held, held - Modifiers::SHIFT].map(|held| (Key::Character(sign), held)));
            }
        }
        event.aliases.retain(|alias| *alias != (event.key, held) && alias.0 != Key::Other);
    }

    fn learn(&mut self, KeyCap { place, plain }: KeyCap) {
        match plain {
            Some(letter @ 'a'..='z') if letter != place => self.has_moved_letters = true,
            Some(other) if is_of_another_script(other) => self.has_moved_letters = false,
            _ => {}
        }
    }

    /// Whether the key also stands for what the US layout has in its place.
    fn stands_for_place(&self, KeyCap { place, plain }: KeyCap) -> bool {
        match plain {
            Some(plain) if plain.is_ascii_alphanumeric() => false,
            Some(plain) if is_of_another_script(plain) || place.is_ascii_digit() => true,
            Some(sign) if sign.is_ascii() => !self.has_moved_letters && DISPLACED_SIGNS.contains(&(place, sign)),
            // A Latin layout has all the letters somewhere, but gives up signs for its accents.
            _ => !place.is_ascii_lowercase(),
        }
    }
}

/// The Latin letters end where the Greek ones begin. Typographic signs and currencies belong to no script.
fn is_of_another_script(character: char) -> bool {
    character >= '\u{370}' && !('\u{1e00}'..'\u{2c00}').contains(&character)
}

fn shifted(place: char) -> Option<char> {
    US_SIGNS[0].find(place).map(|index| US_SIGNS[1].as_bytes()[index].into())
}

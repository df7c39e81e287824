//! Single events of the mouse, fingers and keyboard.

use super::window::TestWindow;
use crate::event::{
    ImeEvent, Key, KeyEvent, Modifiers, PointerButton, PointerId, PointerKind, ScrollDelta, ScrollPhase,
};
use crate::geometry::Point;
use crate::platform::key_layout::KeyCap;
use crate::platform::{Input, PlatformEvent, Touch, TouchPhase};

impl TestWindow {
    /// Moves the mouse to a point in the window, or outside it.
    pub fn move_pointer(&self, to: impl Into<Point>) {
        self.input(Input::PointerMoved(to.into()));
    }

    /// Presses the primary button at a point.
    pub fn press(&self, at: impl Into<Point>) {
        self.move_pointer(at);
        self.input(Input::PointerDown(PointerButton::Primary));
    }

    /// Releases the primary button.
    pub fn release(&self) {
        self.input(Input::PointerUp(PointerButton::Primary));
    }

    /// Presses and releases the primary button at a point.
    pub fn click(&self, at: impl Into<Point>) {
        self.click_with(at, PointerButton::Primary);
    }

    /// Presses and releases any button at a point.
    pub fn click_with(&self, at: impl Into<Point>, button: PointerButton) {
        self.move_pointer(at);
        self.input(Input::PointerDown(button));
        self.input(Input::PointerUp(button));
    }

    /// Presses any button where the mouse is.
    pub fn press_with(&self, button: PointerButton) {
        self.input(Input::PointerDown(button));
    }

    /// Releases any button.
    pub fn release_with(&self, button: PointerButton) {
        self.input(Input::PointerUp(button));
    }

    /// Puts a finger on the screen. `finger` is any number that tells it apart from the other fingers.
    pub fn touch_down(&self, finger: u64, at: impl Into<Point>) {
        self.contact(finger, PointerKind::Touch, TouchPhase::Began, at.into());
    }

    /// Puts a pen on the screen. Move and lift it with the `touch_` methods and the same number.
    pub fn pen_down(&self, finger: u64, at: impl Into<Point>) {
        self.contact(finger, PointerKind::Pen, TouchPhase::Began, at.into());
    }

    /// Moves a finger that is down.
    pub fn touch_move(&self, finger: u64, to: impl Into<Point>) {
        self.go_on_touching(finger, TouchPhase::Moved, Some(to.into()));
    }

    /// Lifts a finger.
    pub fn touch_up(&self, finger: u64) {
        self.go_on_touching(finger, TouchPhase::Ended, None);
    }

    /// Cancels a finger's touch, as the system does when it takes over for a gesture of its own.
    pub fn touch_cancel(&self, finger: u64) {
        self.go_on_touching(finger, TouchPhase::Cancelled, None);
    }

    /// Sends one step of a pinch on a touchpad, as macOS does. Pass `Moved` while the pinch goes on, and `Lifted` at
    /// its end.
    pub fn magnify(&self, factor: f64, phase: ScrollPhase) {
        self.input(Input::magnify(factor, phase));
    }

    /// Turns the wheel down by some notches, or up if they are negative.
    pub fn wheel(&self, notches: f64) {
        self.scroll(ScrollDelta::Notches(Point::new(0.0, notches)), ScrollPhase::Moved);
    }

    /// Sends any wheel or touchpad event. A positive `y` scrolls down, towards the end of the content, as in
    /// [`wheel`](Self::wheel).
    pub fn scroll(&self, delta: ScrollDelta, phase: ScrollPhase) {
        self.input(Input::Scroll(delta, phase));
    }

    /// Sets the modifier keys that are held during later pointer and wheel events.
    pub fn hold(&self, modifiers: Modifiers) {
        self.input(Input::Modifiers(modifiers));
    }

    /// Presses and releases a key.
    pub fn key(&self, key: Key) {
        self.key_with(key, Modifiers::NONE);
    }

    /// Presses and releases a key with modifiers held.
    pub fn key_with(&self, key: Key, modifiers: Modifiers) {
        self.stroke(key_event(key, modifiers));
    }

    /// Presses and releases a key in a keyboard layout other than the US one.
    ///
    /// `place` is the character that the US layout has on that key. `types` is what the other layout types there,
    /// without and with Shift. For example, the Russian key beside Enter is `']', ['ъ', 'Ъ']`.
    pub fn key_in_layout(&self, place: char, types: [char; 2], modifiers: Modifiers) {
        let typed = types[usize::from(modifiers.contains(Modifiers::SHIFT))];
        let key = Key::Character(typed.to_lowercase().next().unwrap_or(typed));
        let mut event = KeyEvent::new(key, Some(typed.into()), modifiers);
        let cap = KeyCap { place, plain: Some(types[0]) };
        self.platform.properties.borrow_mut().key_layout.interpret(cap, &mut event);
        self.stroke(event);
    }

    /// Sends one more press of a key that is being held.
    pub fn repeat_key(&self, key: Key) {
        self.input(Input::KeyDown(KeyEvent { is_repeat: true, ..key_event(key, Modifiers::NONE) }));
    }

    /// Types `text`, a key at a time. A line feed presses Enter, and a tab Tab.
    pub fn type_text(&self, text: &str) {
        for character in text.chars() {
            let (key, text) = match character {
                '\n' => (Key::Enter, None),
                '\t' => (Key::Tab, None),
                _ => (Key::Character(character.to_lowercase().next().unwrap_or(character)), Some(character.into())),
            };
            let modifiers = if character.is_uppercase() { Modifiers::SHIFT } else { Modifiers::NONE };
            self.stroke(KeyEvent::new(key, text, modifiers));
        }
    }

    /// Sends an event from an input method, such as composed or committed text.
    pub fn ime(&self, event: ImeEvent) {
        self.input(Input::Ime(event));
    }

    fn go_on_touching(&self, finger: u64, phase: TouchPhase, to: Option<Point>) {
        let last = self.platform.properties.borrow_mut().contacts.remove(&finger);
        if let Some(last) = last {
            self.contact(finger, last.kind, phase, to.unwrap_or(last.position));
        }
    }

    fn contact(&self, finger: u64, kind: PointerKind, phase: TouchPhase, position: Point) {
        let touch = Touch { id: PointerId::contact(finger), kind, phase, position };
        if let TouchPhase::Began | TouchPhase::Moved = phase {
            self.platform.properties.borrow_mut().contacts.insert(finger, touch);
        }
        self.input(Input::Touch(touch));
    }

    fn stroke(&self, event: KeyEvent) {
        self.input(Input::KeyDown(event.clone()));
        self.input(Input::KeyUp(event));
    }

    fn input(&self, input: Input) {
        self.send(PlatformEvent::Input(input));
    }
}

fn key_event(key: Key, modifiers: Modifiers) -> KeyEvent {
    let text = if let Key::Character(character) = key { Some(character.to_string()) } else { None };
    KeyEvent::new(key, text, modifiers)
}

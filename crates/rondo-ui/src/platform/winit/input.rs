//! winit's window events in our own terms.

use winit::dpi::PhysicalPosition;
use winit::event::{ElementState, Force, Ime, MouseButton, MouseScrollDelta, Touch, TouchPhase, WindowEvent};
use winit::keyboard::{self, KeyCode, ModifiersState, NamedKey, PhysicalKey};
use winit::window::Window;

use super::convert::{appearance, next_frame};
use crate::event::{
    ImeEvent, Key, KeyEvent, Modifiers, PointerButton, PointerId, PointerKind, ScrollDelta, ScrollPhase,
};
use crate::geometry::{PixelSize, Point};
use crate::pixels::Scale;
use crate::platform::{self, Input, NextFrame, PlatformEvent};

/// What must be remembered between one window's events.
pub(super) struct Translator {
    scale: Scale,
    next_frame: NextFrame,
    modifiers: Modifiers,
}

impl Translator {
    pub(super) fn new(window: &Window) -> Self {
        let scale = Scale::new(window.scale_factor());
        Self { scale, next_frame: next_frame(window), modifiers: Modifiers::NONE }
    }

    pub(super) fn translate(&mut self, event: WindowEvent, emit: &mut dyn FnMut(PlatformEvent)) {
        let event = match event {
            WindowEvent::Resized(size) => PlatformEvent::Resized(PixelSize::new(size.width, size.height)),
            WindowEvent::ScaleFactorChanged { scale_factor, .. } => {
                self.scale = Scale::new(scale_factor);
                PlatformEvent::ScaleChanged(self.scale)
            }
            WindowEvent::ThemeChanged(theme) => PlatformEvent::AppearanceChanged(appearance(theme)),
            WindowEvent::Moved(_) => PlatformEvent::Moved,
            WindowEvent::RedrawRequested => match self.next_frame {
                NextFrame::AfterDisplayReady => PlatformEvent::DisplayReady,
                NextFrame::AfterRefreshInterval => PlatformEvent::Exposed,
            },
            WindowEvent::Occluded(true) => PlatformEvent::Hidden,
            WindowEvent::Occluded(false) => {
                // X11 also says this when a window comes to be partly covered, where a move may have just left holes.
                emit(PlatformEvent::Exposed);
                PlatformEvent::Shown
            }
            WindowEvent::DroppedFile(path) => PlatformEvent::FileDropped(path),
            WindowEvent::Focused(true) => PlatformEvent::FocusGained,
            WindowEvent::Focused(false) => PlatformEvent::FocusLost,
            WindowEvent::CloseRequested => PlatformEvent::CloseRequested,
            other => match self.input(other) {
                Some(input) => PlatformEvent::Input(input),
                None => return,
            },
        };
        emit(event);
    }

    fn input(&mut self, event: WindowEvent) -> Option<Input> {
        Some(match event {
            WindowEvent::CursorMoved { position, .. } => Input::PointerMoved(self.logical(position)),
            WindowEvent::CursorLeft { .. } => Input::PointerLeft,
            WindowEvent::MouseInput { state: ElementState::Pressed, button, .. } => {
                Input::PointerDown(pointer(button)?)
            }
            WindowEvent::MouseInput { state: ElementState::Released, button, .. } => Input::PointerUp(pointer(button)?),
            WindowEvent::MouseWheel { delta, phase, .. } => Input::Scroll(self.scroll(delta), scroll_phase(phase)),
            WindowEvent::Touch(touch) => Input::Touch(self.touch(touch)),
            WindowEvent::PinchGesture { delta, phase, .. } => Input::magnify(1.0 + delta, scroll_phase(phase)),
            WindowEvent::ModifiersChanged(held) => {
                self.modifiers = modifiers(held.state());
                Input::Modifiers(self.modifiers)
            }
            // Synthetic presses are keys that were already down when the window got the focus.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                let text = event.text.map(String::from).filter(|text| !text.chars().any(char::is_control));
                let is_command = self.modifiers.intersects(Modifiers::CONTROL | Modifiers::SUPER);
                let key = match key(&event.logical_key) {
                    key @ Key::Character(typed) if is_command && is_of_another_script(typed) => {
                        latin_letter(event.physical_key).map_or(key, Key::Character)
                    }
                    key => key,
                };
                let key = KeyEvent { key, text, modifiers: self.modifiers, is_repeat: event.repeat };
                if event.state.is_pressed() { Input::KeyDown(key) } else { Input::KeyUp(key) }
            }
            WindowEvent::Ime(Ime::Preedit(text, cursor)) => Input::Ime(ImeEvent::Compose { text, cursor }),
            WindowEvent::Ime(Ime::Commit(text)) => Input::Ime(ImeEvent::Commit(text)),
            _ => return None,
        })
    }

    fn touch(&self, touch: Touch) -> platform::Touch {
        let phase = match touch.phase {
            TouchPhase::Started => platform::TouchPhase::Began,
            TouchPhase::Moved => platform::TouchPhase::Moved,
            TouchPhase::Ended => platform::TouchPhase::Ended,
            TouchPhase::Cancelled => platform::TouchPhase::Cancelled,
        };
        // Only a pen has a tilt, and winit tells nothing else about the tool.
        let is_pen = matches!(touch.force, Some(Force::Calibrated { altitude_angle: Some(_), .. }));
        let kind = if is_pen { PointerKind::Pen } else { PointerKind::Touch };
        platform::Touch { id: PointerId::contact(touch.id), kind, phase, position: self.logical(touch.location) }
    }

    /// winit's deltas say where the content goes, and ours where the viewport goes.
    fn scroll(&self, delta: MouseScrollDelta) -> ScrollDelta {
        match delta {
            MouseScrollDelta::LineDelta(x, y) => ScrollDelta::Notches(Point::new((-x).into(), (-y).into())),
            MouseScrollDelta::PixelDelta(delta) => ScrollDelta::Pixels(Point::ZERO - self.logical(delta)),
        }
    }

    fn logical(&self, position: PhysicalPosition<f64>) -> Point {
        Point::new(position.x / self.scale.factor(), position.y / self.scale.factor())
    }
}

fn scroll_phase(phase: TouchPhase) -> ScrollPhase {
    match phase {
        TouchPhase::Started | TouchPhase::Moved => ScrollPhase::Moved,
        TouchPhase::Ended | TouchPhase::Cancelled if cfg!(target_os = "macos") => ScrollPhase::LiftedWithSystemMomentum,
        TouchPhase::Ended | TouchPhase::Cancelled => ScrollPhase::Lifted,
    }
}

fn pointer(button: MouseButton) -> Option<PointerButton> {
    match button {
        MouseButton::Left => Some(PointerButton::Primary),
        MouseButton::Right => Some(PointerButton::Secondary),
        MouseButton::Middle => Some(PointerButton::Middle),
        _ => None,
    }
}

fn modifiers(state: ModifiersState) -> Modifiers {
    let held = [
        (state.shift_key(), Modifiers::SHIFT),
        (state.control_key(), Modifiers::CONTROL),
        (state.alt_key(), Modifiers::ALT),
        (state.super_key(), Modifiers::SUPER),
    ];
    held.into_iter().filter_map(|(down, modifier)| down.then_some(modifier)).collect()
}

/// The Latin letters end where the Greek ones begin.
fn is_of_another_script(character: char) -> bool {
    character >= '\u{370}'
}

/// The letter that a key has in the US layout, so that Control+C also copies under a Russian or Greek one.
fn latin_letter(key: PhysicalKey) -> Option<char> {
    use KeyCode::*;
    let codes = [
        KeyA, KeyB, KeyC, KeyD, KeyE, KeyF, KeyG, KeyH, KeyI, KeyJ, KeyK, KeyL, KeyM, KeyN, KeyO, KeyP, KeyQ, KeyR,
        KeyS, KeyT, KeyU, KeyV, KeyW, KeyX, KeyY, KeyZ,
    ];
    ('a'..='z').zip(codes).find_map(|(letter, code)| (key == code).then_some(letter))
}

fn key(key: &keyboard::Key) -> Key {
    use NamedKey::{F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12};
    let named = match key {
        keyboard::Key::Named(named) => named,
        keyboard::Key::Character(text) => return text.to_lowercase().chars().next().map_or(Key::Other, Key::Character),
        _ => return Key::Other,
    };
    match named {
        NamedKey::Space => Key::Character(' '),
        NamedKey::ArrowUp => Key::Up,
        NamedKey::ArrowDown => Key::Down,
        NamedKey::ArrowLeft => Key::Left,
        NamedKey::ArrowRight => Key::Right,
        NamedKey::PageUp => Key::PageUp,
        NamedKey::PageDown => Key::PageDown,
        NamedKey::Home => Key::Home,
        NamedKey::End => Key::End,
        NamedKey::Enter => Key::Enter,
        NamedKey::Escape => Key::Escape,
        NamedKey::Tab => Key::Tab,
        NamedKey::Backspace => Key::Backspace,
        NamedKey::Delete => Key::Delete,
        NamedKey::Insert => Key::Insert,
        NamedKey::ContextMenu => Key::Menu,
        other => (1..)
            .zip([F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12])
            .find_map(|(number, key)| (key == *other).then_some(Key::Function(number)))
            .unwrap_or(Key::Other),
    }
}

//! winit's window events in our own terms.

use winit::dpi::PhysicalPosition;
use winit::event::{ElementState, Force, Ime, MouseButton, MouseScrollDelta, Touch, TouchPhase, WindowEvent};
use winit::keyboard::{self, KeyCode, ModifiersState, NamedKey, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;
use winit::window::Window;

use super::convert::{appearance, next_frame};
use super::wheel::Wheel;
use crate::event::{
    ImeEvent, Key, KeyEvent, Modifiers, PointerButton, PointerId, PointerKind, ScrollDelta, ScrollPhase,
};
use crate::geometry::{PixelSize, Point};
use crate::pixels::Scale;
use crate::platform::key_layout::{KeyCap, KeyLayout};
use crate::platform::{self, Input, NextFrame, PlatformEvent};

/// What must be remembered between one window's events.
pub(super) struct Translator {
    scale: Scale,
    next_frame: NextFrame,
    modifiers: Modifiers,
    layout: KeyLayout,
    wheel: Wheel,
}

impl Translator {
    pub(super) fn new(window: &Window) -> Self {
        let scale = Scale::new(window.scale_factor());
        Self {
            scale,
            next_frame: next_frame(window),
            modifiers: Modifiers::NONE,
            layout: KeyLayout::default(),
            wheel: Wheel::new(window),
        }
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
            WindowEvent::MouseWheel { delta, phase, .. } => Input::Scroll(self.scroll(delta)?, scroll_phase(phase)),
            WindowEvent::Touch(touch) => Input::Touch(self.touch(touch)),
            WindowEvent::PinchGesture { delta, phase, .. } => Input::magnify(1.0 + delta, scroll_phase(phase)),
            WindowEvent::ModifiersChanged(held) => {
                self.modifiers = modifiers(held.state());
                Input::Modifiers(self.modifiers)
            }
            // Synthetic presses are keys that were already down when the window got the focus.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                let key = self.key_event(&event);
                if event.state.is_pressed() { Input::KeyDown(key) } else { Input::KeyUp(key) }
            }
            WindowEvent::Ime(Ime::Preedit(text, cursor)) => Input::Ime(ImeEvent::Compose { text, cursor }),
            WindowEvent::Ime(Ime::Commit(text)) => Input::Ime(ImeEvent::Commit(text)),
            WindowEvent::Ime(Ime::Disabled) => Input::Ime(ImeEvent::Interrupted),
            _ => return None,
        })
    }

    fn key_event(&mut self, event: &winit::event::KeyEvent) -> KeyEvent {
        let text = event.text.as_deref().filter(|text| !text.chars().any(char::is_control)).map(String::from);
        let mut ours =
            KeyEvent { is_repeat: event.repeat, ..KeyEvent::new(key(&event.logical_key), text, self.modifiers) };
        if let Some(place) = place(event.physical_key) {
            let plain =
                if let Key::Character(plain) = key(&event.key_without_modifiers()) { Some(plain) } else { None };
            self.layout.interpret(KeyCap { place, plain }, &mut ours);
        }
        ours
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
    fn scroll(&mut self, delta: MouseScrollDelta) -> Option<ScrollDelta> {
        match delta {
            MouseScrollDelta::LineDelta(x, y) => {
                self.wheel.notches(Point::new((-x).into(), (-y).into())).map(ScrollDelta::Notches)
            }
            MouseScrollDelta::PixelDelta(delta) => Some(ScrollDelta::Pixels(Point::ZERO - self.logical(delta))),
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

/// What a key of the main block types in the US layout.
fn place(key: PhysicalKey) -> Option<char> {
    use KeyCode::*;
    let codes = [
        KeyA,
        KeyB,
        KeyC,
        KeyD,
        KeyE,
        KeyF,
        KeyG,
        KeyH,
        KeyI,
        KeyJ,
        KeyK,
        KeyL,
        KeyM,
        KeyN,
        KeyO,
        KeyP,
        KeyQ,
        KeyR,
        KeyS,
        KeyT,
        KeyU,
        KeyV,
        KeyW,
        KeyX,
        KeyY,
        KeyZ,
        Digit0,
        Digit1,
        Digit2,
        Digit3,
        Digit4,
        Digit5,
        Digit6,
        Digit7,
        Digit8,
        Digit9,
        Backquote,
        Minus,
        Equal,
        BracketLeft,
        BracketRight,
        Backslash,
        Semicolon,
        Quote,
        Comma,
        Period,
        Slash,
    ];
    let characters = ('a'..='z').chain('0'..='9').chain("`-=[]\\;',./".chars());
    characters.zip(codes).find_map(|(character, code)| (key == code).then_some(character))
}

pub(super) fn key(key: &keyboard::Key) -> Key {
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

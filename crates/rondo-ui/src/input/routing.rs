//! The entry point for each kind of input.

use std::time::Instant;

use super::dispatcher::{Dispatcher, Latch, LatchKind};
use crate::event::{Event, MagnifyEvent, Modifiers, PointerId, Response, ScrollEvent, ScrollPhase};
use crate::platform::Input;
use crate::scroll_physics::GESTURE_QUIET;

impl Dispatcher {
    /// Returns whether a key was handled.
    pub(crate) fn route(&self, input: Input, time: Instant) -> Response {
        self.deliver_deferred();
        if input.is_press() {
            self.end_composition();
        }
        // A move or a modifier before a press must not close the layer, or the press would hit what is behind it.
        let is_prelude = matches!(input, Input::PointerMoved(_) | Input::Modifiers(_)) && !self.is_pointer_down();
        let has_lost_layer = !is_prelude && self.close_layers_of_gone_items();
        self.review();
        if input.is_press() || matches!(input, Input::KeyDown(_)) {
            self.press_count.update(|count| count + 1);
            // The press was meant for the layer that has just closed, not for what was behind it.
            if has_lost_layer {
                return Response::Handled;
            }
        }
        let (position, modifiers) = (self.hover.mouse.get(), self.modifiers.get());
        match input {
            Input::KeyDown(key) => return self.key_down(key),
            Input::KeyUp(key) => _ = self.send(&self.key_target(), &Event::KeyUp(key)),
            Input::Ime(ime) => self.compose(ime, time),
            Input::Modifiers(modifiers) => {
                self.modifiers.set(modifiers);
                self.grab().inspect(|grab| grab.modifiers_changed());
            }
            Input::PointerMoved(position) => self.mouse_moved(position, time),
            Input::PointerDown(button) => self.mouse_down(button, time),
            Input::PointerUp(button) => self.pointer_up(PointerId::MOUSE, button, time),
            Input::PointerLeft => self.hover_at(None),
            Input::Touch(touch) => self.touch(touch, time),
            Input::Scroll(delta, phase) => {
                let zooms = modifiers.intersects(Modifiers::CONTROL | Modifiers::COMMAND);
                let scroll = ScrollEvent { delta, phase, position, window_position: position, modifiers, time };
                let kind = if zooms { LatchKind::ZoomScroll } else { LatchKind::Scroll };
                self.send_latched(&Event::Scroll(scroll), kind, phase, time);
            }
            Input::Magnify(factor, phase) => {
                let magnify = MagnifyEvent { factor, phase, position, window_position: position, time };
                self.send_latched(&Event::Magnify(magnify), LatchKind::Magnify, phase, time);
            }
        }
        Response::Handled
    }

    /// Whoever handles the first event of a wheel or touchpad gesture gets the rest.
    fn send_latched(&self, event: &Event, kind: LatchKind, phase: ScrollPhase, time: Instant) {
        self.presses.borrow().iter().for_each(|press| press.place.set(None));
        // A pinch says when it ends, whereas a wheel only pauses.
        let goes_on = |latch: &Latch| {
            latch.kind == kind && (kind == LatchKind::Magnify || time < latch.last_event + GESTURE_QUIET)
        };
        let place = if kind == LatchKind::Magnify { &self.pinch_latch } else { &self.scroll_latch };
        let latched = place.take().filter(goes_on).map(|latch| latch.recipient);
        let recipient = match latched.filter(|recipient| recipient.view().is_some_and(|view| self.is_ready(&view))) {
            Some(recipient) => {
                recipient.offer(event);
                Some(recipient)
            }
            None => self.layers.hit_test(self.hover.mouse.get()).and_then(|target| self.send(&target, event)),
        };
        if phase != ScrollPhase::Lifted {
            place.replace(recipient.map(|recipient| Latch { recipient, kind, last_event: time }));
        }
    }
}

//! Decides which views get each piece of input.
//!
//! An event goes down through its target's ancestors, which may capture it, and then up from the target until a view
//! handles it. All state is settled before any handler runs, because a handler may start a nested run that routes more.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::{Duration, Instant};

use crate::event::{Event, Modifiers, PointerButton, PointerEvent, Response, ScrollEvent, ScrollPhase};
use crate::geometry::Point;
use crate::platform::Input;
use crate::scroll_physics::GESTURE_QUIET;
use crate::view::{FocusPolicy, Host, View, WeakView};

const DOUBLE_CLICK_TIME: Duration = Duration::from_millis(400);
const DOUBLE_CLICK_DISTANCE: f64 = 5.0;

pub(super) struct Router {
    root: View,
    host: Rc<Host>,
    /// The pointer's last position, which a drag needs after the pointer has left.
    position: Cell<Point>,
    inside: Cell<bool>,
    modifiers: Cell<Modifiers>,
    /// The press that is held, or else the last one.
    press: Cell<Option<PointerEvent>>,
    /// The views under the pointer, innermost first.
    hovered: RefCell<Vec<WeakView>>,
    /// The view that has the wheel or touchpad gesture, and the time of its last event.
    scrolling: RefCell<Option<(WeakView, Instant)>>,
}

impl Router {
    pub(super) fn new(root: View, host: Rc<Host>) -> Self {
        let (position, inside, modifiers, press, hovered, scrolling) = Default::default();
        Self { root, host, position, inside, modifiers, press, hovered, scrolling }
    }

    pub(super) fn route(&self, input: Input, time: Instant) -> Response {
        let handler = match input {
            Input::PointerMoved(position) => self.pointer_moved(position, time),
            Input::PointerDown(button) => self.pointer_down(button, time),
            Input::PointerUp(button) => self.pointer_up(button, time),
            Input::Scroll(delta, phase) => {
                self.scroll(ScrollEvent { delta, phase, modifiers: self.modifiers.get(), time })
            }
            Input::KeyDown(key) => self.send(&self.key_target(), &Event::KeyDown(key)),
            Input::KeyUp(key) => self.send(&self.key_target(), &Event::KeyUp(key)),
            Input::PointerLeft => {
                self.inside.set(false);
                self.update_hover();
                None
            }
            Input::PointerCancelled => {
                self.host.cancel_gestures(&self.root);
                None
            }
            Input::Modifiers(modifiers) => {
                self.modifiers.set(modifiers);
                None
            }
        };
        Response::handled_if(handler.is_some())
    }

    /// Tells views that the pointer has come or gone, which also happens when they move under it.
    pub(super) fn update_hover(&self) {
        let under = self.inside.get().then(|| self.root.hit_test(self.position.get())).flatten();
        let new: Vec<_> = under.iter().flat_map(View::ancestry).collect();
        let old = self.hovered.replace(new.iter().map(View::downgrade).collect());
        for view in old.iter().filter_map(WeakView::upgrade).filter(|view| !new.contains(view)) {
            view.deliver(&Event::PointerExited);
        }
        for view in new.iter().rev().filter(|view| !old.iter().any(|old| old.is(view))) {
            view.deliver(&Event::PointerEntered);
        }
    }

    fn pointer_moved(&self, position: Point, time: Instant) -> Option<View> {
        self.position.set(position);
        self.inside.set(true);
        self.update_hover();
        let Some((pressed, pointer)) = self.held(time) else {
            let event = Event::PointerMoved(self.pointer(PointerButton::Primary, 0, time));
            return self.send(&self.root.hit_test(position)?, &event);
        };
        let handler = self.send(&pressed, &Event::PointerDragged(pointer))?;
        self.hand_press(&pressed, &handler);
        Some(handler)
    }

    fn pointer_down(&self, button: PointerButton, time: Instant) -> Option<View> {
        match self.held(time) {
            // The release went missing.
            Some((_, held)) if held.button == button => self.host.cancel_gestures(&self.root),
            Some(_) => return None,
            None => {}
        }
        let target = self.root.hit_test(self.position.get())?;
        let previous = self.press.get().filter(|last| {
            last.button == button
                && time.saturating_duration_since(last.time) <= DOUBLE_CLICK_TIME
                && (last.window_position - self.position.get()).length() <= DOUBLE_CLICK_DISTANCE
        });
        let pointer = self.pointer(button, previous.map_or(0, |last| last.click_count) + 1, time);
        self.press.set(Some(pointer));
        self.host.pressed.replace(target.downgrade());
        if let Some(focusable) = target.ancestry().find(|view| view.focus_policy() != FocusPolicy::Never) {
            focusable.focus();
        }
        let handler = self.send(&target, &Event::PointerDown(pointer))?;
        self.hand_press(&target, &handler);
        Some(handler)
    }

    fn pointer_up(&self, button: PointerButton, time: Instant) -> Option<View> {
        let (pressed, pointer) = self.held(time).filter(|(_, pointer)| pointer.button == button)?;
        self.host.pressed.take();
        self.send(&pressed, &Event::PointerUp(pointer))
    }

    /// Gives the press to the view that handled one of its events, unless it ended meanwhile.
    fn hand_press(&self, from: &View, to: &View) {
        if from != to && self.host.pressed.borrow().is(from) {
            self.host.pressed.replace(to.downgrade());
            for view in from.ancestry().take_while(|view| view != to) {
                view.deliver(&Event::Cancelled);
            }
        }
    }

    fn scroll(&self, scroll: ScrollEvent) -> Option<View> {
        let latched = self.scrolling.take().filter(|(_, last)| scroll.time < *last + GESTURE_QUIET);
        let handler = match latched.and_then(|(view, _)| view.upgrade()).filter(|view| self.reaches(view)) {
            Some(view) => {
                view.deliver(&Event::Scroll(scroll));
                view
            }
            None => self.send(&self.root.hit_test(self.position.get())?, &Event::Scroll(scroll))?,
        };
        if scroll.phase != ScrollPhase::Lifted {
            self.scrolling.replace(Some((handler.downgrade(), scroll.time)));
        }
        Some(handler)
    }

    fn key_target(&self) -> View {
        fn by_default(view: &View) -> Option<View> {
            match view.focus_policy() {
                _ if view.is_hidden() => None,
                FocusPolicy::ByDefault => Some(view.clone()),
                _ => view.shared_subviews().iter().find_map(by_default),
            }
        }
        let focused = self.host.focused.borrow().upgrade();
        focused.or_else(|| by_default(&self.root)).unwrap_or_else(|| self.root.clone())
    }

    /// Returns the view that handled `event`.
    fn send(&self, target: &View, event: &Event) -> Option<View> {
        let path: Vec<_> = target.ancestry().collect();
        let captures = |view: &&View| self.reaches(view) && view.offer_capture(event) == Response::Handled;
        let handles = |view: &&View| self.reaches(view) && view.deliver(event) == Response::Handled;
        path[1..].iter().rev().find(captures).or_else(|| path.iter().find(handles)).cloned()
    }

    /// A handler may have taken views out of the window.
    fn reaches(&self, view: &View) -> bool {
        view.host().is_some_and(|host| Rc::ptr_eq(&host, &self.host))
    }

    fn held(&self, time: Instant) -> Option<(View, PointerEvent)> {
        let (view, press) = (self.host.pressed.borrow().upgrade()?, self.press.get()?);
        Some((view, self.pointer(press.button, press.click_count, time)))
    }

    fn pointer(&self, button: PointerButton, click_count: u32, time: Instant) -> PointerEvent {
        let position = self.position.get();
        PointerEvent { position, window_position: position, button, click_count, modifiers: self.modifiers.get(), time }
    }
}

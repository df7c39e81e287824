//! Routes a press from its beginning to its end.

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use rondo_loop::Timer;

use super::dispatcher::Dispatcher;
use super::press::{Press, PressedArea};
use super::recipient::Recipient;
use crate::event::{Event, Modifiers, PointerButton, PointerEvent, PointerId, PointerKind, Response};
use crate::geometry::Point;
use crate::platform::{Touch, TouchPhase};
use crate::tree::View;

/// How long a finger must stay still to ask for a context menu. A long-press recogniser fires sooner.
const REST_TIME: Duration = Duration::from_millis(600);

/// How far a pointer may stray and still be in the same place.
fn slop(kind: PointerKind) -> f64 {
    if kind == PointerKind::Touch { 20.0 } else { 5.0 }
}

impl Dispatcher {
    pub(super) fn mouse_moved(&self, position: Point, time: Instant) {
        self.hover.mouse.set(position);
        self.hover_at(Some(position));
        if let Some(press) = self.press(PointerId::MOUSE) {
            self.drag(&press, position, time);
        } else if let Some(target) = self.layers.hit_test(position) {
            self.send(&target, &Event::PointerMoved(self.mouse_event(position, time)));
        }
    }

    pub(super) fn mouse_down(&self, button: PointerButton, time: Instant) {
        self.pointer_down(PointerEvent { button, ..self.mouse_event(self.hover.mouse.get(), time) });
    }

    /// The first finger hovers too, for as long as it is down.
    pub(super) fn touch(&self, Touch { id, kind, phase, position }: Touch, time: Instant) {
        let is_first = self.press(id).map_or(self.presses.borrow().is_empty(), |press| press.is_first());
        if is_first {
            self.hover_at(Some(position));
        }
        match (phase, self.press(id)) {
            (TouchPhase::Began, _) => self.pointer_down(PointerEvent { id, kind, ..self.mouse_event(position, time) }),
            (TouchPhase::Moved, Some(press)) => self.drag(&press, position, time),
            (TouchPhase::Ended, Some(press)) => {
                if press.position.get() != position {
                    self.drag(&press, position, time);
                }
                self.pointer_up(id, PointerButton::Primary, time);
            }
            (TouchPhase::Cancelled, Some(press)) => self.cancel_press(&press),
            (_, None) => {}
        }
        if is_first && matches!(phase, TouchPhase::Ended | TouchPhase::Cancelled) {
            self.hover_at(None);
        }
    }

    pub(super) fn pointer_down(&self, mut down: PointerEvent) {
        match self.press(down.id) {
            // The release went missing.
            Some(press) if press.down.button == down.button => self.cancel_press(&press),
            Some(_) => return,
            None => {}
        }
        let asks_for_menu = down.button == PointerButton::Secondary
            || cfg!(target_os = "macos") && down.modifiers == Modifiers::CONTROL;
        let is_swallowed = self.presses.borrow().is_empty() && self.dismiss_layers_outside(down.window_position);
        let Some(target) = self.layers.hit_test(down.window_position).filter(|_| asks_for_menu || !is_swallowed) else {
            return;
        };
        // The second half of a double click on a menu's item is no double click on what lay behind.
        let layer = target.ancestry().find(View::is_layer).map(|layer| layer.downgrade());
        let previous = self.last_down.take().filter(|(last, its_layer)| {
            *its_layer == layer
                && (last.button, last.kind) == (down.button, down.kind)
                && down.time.saturating_duration_since(last.time) <= target.theme().double_click_time()
                && (last.window_position - down.window_position).length() <= slop(down.kind)
        });
        down.click_count = previous.map_or(0, |(last, _)| last.click_count) + 1;
        self.last_down.set(Some((down, layer)));
        let Some(press) = self.begin_press(&target, down) else { return };
        if asks_for_menu {
            self.ask_for_menu(&press, &target);
        } else if down.kind != PointerKind::Mouse && press.is_first() {
            let (this, resting, target) = (self.this.clone(), Rc::downgrade(&press), target.downgrade());
            press.rest.set(Some(Timer::after(REST_TIME).label("long press").start_once(move || {
                if let (Some(this), Some(press), Some(target)) = (this.upgrade(), resting.upgrade(), target.upgrade()) {
                    this.ask_for_menu(&press, &target);
                }
            })));
        }
    }

    /// Returns the press, unless it has ended already.
    pub(super) fn begin_press(&self, target: &View, down: PointerEvent) -> Option<Rc<Press>> {
        // A view that is enabled later must not hear the rest of a press whose beginning it missed.
        let target = &target.ancestry().find(View::is_enabled)?;
        let holders: Vec<_> = self.presses.borrow().iter().filter_map(|press| press.holder().view()).collect();
        let busy = holders.iter().flat_map(View::ancestry).map(|view| view.downgrade()).collect();
        let (press, first_holder) = (Rc::new(Press::new(down, target, busy)), Recipient::of(target));
        self.presses.borrow().iter().for_each(|earlier| drop(earlier.rest.take()));
        self.presses.borrow_mut().push(press.clone());
        if press.is_first() {
            self.set_focus_shown(false);
            if let Some(view) = target.ancestry().find(View::takes_focus_on_click).filter(|view| self.can_focus(view)) {
                self.set_focus(Some(&view));
            }
        }
        // A handler may end the press. A view that got `PointerDown` after that would never get the matching end.
        let handler = self.send_where(target, &Event::PointerDown(down), |recipient| {
            let hears = press.is_held_by(&first_holder) && press.is_heard_by(recipient);
            if hears && recipient.is_watcher() {
                press.watchers.borrow_mut().push(recipient.clone());
            }
            hears
        });
        if let Some(handler) = handler {
            press.place.set(handler.view().filter(|_| press.is_held_by(&first_holder)).as_ref().map(PressedArea::of));
            self.follow_handler(&press, &first_holder, handler);
        }
        Some(press).filter(|press| !press.is_over.get())
    }

    fn drag(&self, press: &Rc<Press>, position: Point, time: Instant) {
        press.position.set(position);
        if (position - press.down.window_position).length() > slop(press.down.kind) {
            press.rest.take();
        }
        let (holder, event) = (press.holder(), Event::PointerDragged(press.event(self.modifiers.get(), time)));
        let watchers = press.watchers.borrow().clone();
        let is_watching = |watcher: &Recipient| press.watchers.borrow().contains(watcher);
        let handler = watchers.into_iter().find(|watcher| self.takes(watcher, &event, is_watching)).or_else(|| {
            self.send_to_holder(&holder, &event, |recipient| press.is_held_by(&holder) && press.is_heard_by(recipient))
        });
        let Some((view, handler)) = handler.and_then(|handler| Some((handler.view()?, handler))) else { return };
        press.place.take();
        press.rest.take();
        self.follow_handler(press, &holder, handler);
        // Watchers around a view that drags may still claim the pointer from it, but not those inside it.
        let is_inside =
            |watcher: &Recipient| watcher.view().is_none_or(|its| its != view && its.is_descendant_of(&view));
        self.cancel_all(press.take_watchers(is_inside));
    }

    pub(super) fn pointer_up(&self, id: PointerId, button: PointerButton, time: Instant) {
        let Some(press) = self.press(id).filter(|press| press.down.button == button) else { return };
        self.forget_press(&press);
        let (holder, mut up) = (press.holder(), press.event(self.modifiers.get(), time));
        let mut watchers = press.watchers.take().into_iter();
        let mut is_taken = false;
        for watcher in watchers.by_ref() {
            let arrived = Cell::new(false);
            is_taken = self.takes(&watcher, &Event::PointerUp(up), |_| !arrived.replace(true));
            self.cancel_all((!arrived.get()).then_some(watcher));
            if is_taken {
                break;
            }
        }
        self.cancel_all(watchers);
        if !press.is_heard_by(&holder) {
            return;
        }
        // If the program has moved the view from under a still pointer, the user has clicked it all the same.
        if let Some((view, inside)) =
            holder.view().zip(press.place.take().and_then(|then| then.find(up.window_position)))
            && PressedArea::of(&view).find(up.window_position).is_none()
        {
            up.window_position = view.convert_point_to_window(inside);
        }
        // The holder must get `Cancelled` if the release does not reach it.
        let arrived = Cell::new(false);
        self.send_to_holder(&holder, &Event::PointerUp(up), |recipient| {
            arrived.update(|arrived| arrived || !is_taken && *recipient == holder);
            !is_taken && press.is_heard_by(recipient)
        });
        self.cancel_all((!arrived.get()).then_some(holder));
    }

    /// Watchers have had their turn by now.
    fn send_to_holder(
        &self,
        holder: &Recipient,
        event: &Event,
        admits: impl Fn(&Recipient) -> bool,
    ) -> Option<Recipient> {
        if holder.is_watcher() {
            return self.takes(holder, event, admits).then(|| holder.clone());
        }
        self.send_where(&holder.view()?, event, |recipient| !recipient.is_watcher() && admits(recipient))
    }

    fn takes(&self, recipient: &Recipient, event: &Event, admits: impl Fn(&Recipient) -> bool) -> bool {
        recipient.view().is_some_and(|view| self.is_ready(&view))
            && admits(recipient)
            && recipient.offer(event) == Response::Handled
    }

    /// Gives the press to whoever handled one of its events. If the press has ended or moved on since `holder` had it,
    /// the handler gets `Cancelled` instead.
    fn follow_handler(&self, press: &Press, holder: &Recipient, handler: Recipient) {
        if press.is_held_by(holder) {
            self.hand_over(press, handler);
        } else if !handler.is_watcher() && handler != *holder && !press.is_held_by(&handler) {
            self.cancel_all([handler]);
        }
    }

    fn ask_for_menu(&self, press: &Press, target: &View) {
        if !press.is_over.get() && !press.holder().is_watcher() {
            self.request_menu(target, press.position.get());
        }
    }

    pub(crate) fn is_pointer_down(&self) -> bool {
        !self.presses.borrow().is_empty()
    }

    pub(super) fn press(&self, id: PointerId) -> Option<Rc<Press>> {
        self.presses.borrow().iter().find(|press| press.down.id == id).cloned()
    }

    pub(super) fn mouse_event(&self, position: Point, time: Instant) -> PointerEvent {
        PointerEvent {
            id: PointerId::MOUSE,
            kind: PointerKind::Mouse,
            position,
            window_position: position,
            button: PointerButton::Primary,
            click_count: 0,
            modifiers: self.modifiers.get(),
            time,
        }
    }
}

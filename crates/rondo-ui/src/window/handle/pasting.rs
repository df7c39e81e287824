//! Keeps a window's input in order while a paste waits for its text.
//!
//! Keys wait for as long as the paste does. A press waits only briefly, so that a click on Save right after a paste
//! sees the text. A press that waited longer would seem lost, and might hit something else.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::{Duration, Instant};

use rondo_loop::{Port, RunLoop, Timer};

use super::{State, Window};
use crate::event::{Event, Key};
use crate::input::HeldKeys;
use crate::platform::{Input, PlatformEvent};

/// Counted from the start of the paste.
const LONGEST_WAIT_OF_PRESS: Duration = Duration::from_millis(250);

/// What waits for pastes, apart from their keys.
#[derive(Default)]
pub(super) struct HeldInput {
    /// A press, and all that the user has done since.
    events: RefCell<Vec<(PlatformEvent, Instant)>>,
    timer: Cell<Option<Timer>>,
    close_request: Cell<Option<Instant>>,
}

impl Window {
    pub(super) fn watch_pastes(&self) {
        self.0
            .dispatcher
            .pastes
            .on_end
            .get_or_init(|| Port::new().label("paste").start(self.weakly(Self::finish_pastes)));
    }

    /// Whether a paste, input behind one, or an offer of the selection is still to come.
    pub(super) fn is_pasting(&self) -> bool {
        let State { dispatcher, held, .. } = &*self.0;
        dispatcher.pastes.latest_start().is_some()
            || dispatcher.will_publish_selection()
            || !held.events.borrow().is_empty()
            || held.close_request.get().is_some()
    }

    /// Keeps `event` if it must wait for a paste, and returns whether it did.
    pub(super) fn hold_for_paste(&self, event: &PlatformEvent, time: Instant) -> bool {
        use PlatformEvent::{Accessibility, CloseRequested, FileDropped, FocusGained, FocusLost};
        let State { dispatcher, held, .. } = &*self.0;
        let is_users = matches!(
            event,
            PlatformEvent::Input(_) | Accessibility(_) | CloseRequested | FileDropped(_) | FocusGained | FocusLost
        );
        if is_users && !held.events.borrow().is_empty() {
            held.events.borrow_mut().push((event.clone(), time));
            return true;
        }
        let Some(end_of_wait) = dispatcher.pastes.latest_start().map(|start| start + LONGEST_WAIT_OF_PRESS) else {
            return false;
        };
        let is_press =
            matches!(event, Accessibility(_)) || matches!(event, PlatformEvent::Input(input) if input.is_press());
        match event {
            PlatformEvent::Input(key @ (Input::KeyDown(_) | Input::KeyUp(_) | Input::Ime(_))) => {
                return dispatcher.pastes.hold(&dispatcher.key_target(), key, time);
            }
            _ if is_press && RunLoop::current().now() < end_of_wait => {
                held.events.borrow_mut().push((event.clone(), time));
                held.timer
                    .set(Some(Timer::at(end_of_wait).label("paste").start_once(self.weakly(Self::release_press))));
            }
            CloseRequested => held.close_request.set(Some(time)),
            _ => return false,
        }
        true
    }

    /// Finishes the pastes whose text has arrived. The held events go back into the queue before any handler runs, so
    /// that a nested run delivers them in order.
    pub(super) fn finish_pastes(&self) {
        while let Some((finish, HeldKeys { target, keys })) = self.0.dispatcher.pastes.take_arrived() {
            self.release_all();
            if target.is(&self.0.dispatcher.key_target()) {
                self.put_back(keys.into_iter().map(|(key, time)| (PlatformEvent::Input(key), time)).collect());
                finish();
            } else {
                finish();
                self.deliver_late_keys(HeldKeys { target, keys });
            }
        }
        if self.0.dispatcher.pastes.latest_start().is_none() {
            self.release_all();
        }
    }

    /// Delivers keys that were typed before the focus moved. The focus returns for them, unless a layer has taken it.
    fn deliver_late_keys(&self, HeldKeys { target, keys }: HeldKeys) {
        let Some(target) = target.upgrade().filter(|view| view.context().is_some() && !keys.is_empty()) else { return };
        let dispatcher = &self.0.dispatcher;
        if dispatcher.focus_reaches(&target) {
            let focus = dispatcher.focused().map(|view| (view.reuse_count(), view));
            dispatcher.set_focus_quietly(&target);
            keys.into_iter().for_each(|(key, time)| self.handle(PlatformEvent::Input(key), time));
            match focus.filter(|(reuse_count, view)| view.reuse_count() == *reuse_count) {
                Some((_, view)) if dispatcher.focus_reaches(&view) => dispatcher.set_focus_quietly(&view),
                focus => focus.iter().for_each(|(_, view)| view.focus()),
            }
            return;
        }
        for (key, _) in keys {
            dispatcher.offer_late_key(
                &target,
                &match key {
                    Input::KeyDown(key) if key.key != Key::Tab => Event::KeyDown(key),
                    Input::KeyUp(key) => Event::KeyUp(key),
                    Input::Ime(ime) => Event::Ime(ime),
                    _ => return,
                },
            );
        }
    }

    fn release_all(&self) {
        self.release_press();
        self.put_back(
            self.0.held.close_request.take().map(|time| (PlatformEvent::CloseRequested, time)).into_iter().collect(),
        );
    }

    fn release_press(&self) {
        self.0.held.timer.take();
        self.put_back(self.0.held.events.take());
    }

    fn put_back(&self, events: Vec<(PlatformEvent, Instant)>) {
        if let Some(platform) = self.platform().filter(|_| !events.is_empty()) {
            platform.queue().put_back(self.id(), events);
        }
    }

    fn weakly(&self, action: fn(&Self)) -> impl Fn() + use<> {
        let state = Rc::downgrade(&self.0);
        move || state.upgrade().map(Self).iter().for_each(action)
    }
}

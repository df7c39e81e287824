//! Offering what the user selects as the primary selection, once it has stopped changing.

use std::time::Duration;

use rondo_loop::Timer;

use super::dispatcher::Dispatcher;
use crate::platform::{Input, PlatformEvent, Touch, TouchPhase};
use crate::tree::View;

/// Longer than the time between the repeats of a key.
const DELAY: Duration = Duration::from_millis(100);

impl View {
    /// Makes what the user has selected in this view the [primary selection](crate::Clipboard::primary_selection).
    ///
    /// Call it at each step of a drag. Only the last `text` is called, when the button or the key comes up or else a
    /// tenth of a second later, so a long selection is copied once. With `None` or empty text, the primary selection stays
    /// as it was. Outside a window, and on systems without one, nothing happens.
    pub fn offer_primary_selection(&self, text: impl FnOnce(&View) -> Option<String> + 'static) {
        let Some(dispatcher) = self.dispatcher().filter(|it| it.context.clipboard.primary_selection().is_some()) else {
            return;
        };
        let weak = dispatcher.this.clone();
        let at_rest = move || {
            weak.upgrade().filter(|it| it.presses.borrow().is_empty()).inspect(|dispatcher| dispatcher.make_offer());
        };
        dispatcher.offer.timer.set(Some(Timer::after(DELAY).label("primary selection").start_once(at_rest)));
        dispatcher.offer.source.replace(Some((self.downgrade(), Box::new(text))));
    }
}

impl Dispatcher {
    /// Makes the offer that waits, if `event` shows that the user is done with that selection.
    pub(crate) fn make_offer_before(&self, event: &PlatformEvent) {
        let is_done = match event {
            PlatformEvent::Input(Input::KeyDown(key)) => !key.is_repeat,
            PlatformEvent::Input(Input::Touch(Touch { phase, .. })) => !matches!(phase, TouchPhase::Moved),
            PlatformEvent::Input(Input::KeyUp(_) | Input::PointerDown(_) | Input::PointerUp(_)) => true,
            _ => matches!(event, PlatformEvent::FocusLost),
        };
        if is_done {
            self.make_offer();
        }
    }

    /// Whether an offer will be made with no further input.
    pub(crate) fn owes_offer(&self) -> bool {
        let timer = self.offer.timer.take();
        let is_due = timer.as_ref().is_some_and(Timer::is_valid);
        self.offer.timer.set(timer);
        is_due
    }

    pub(super) fn make_offer(&self) {
        self.offer.timer.take();
        let Some((view, source)) = self.offer.source.take() else { return };
        let text = view.upgrade().and_then(|view| source(&view)).filter(|text| !text.is_empty());
        if let Some((text, primary)) = text.zip(self.context.clipboard.primary_selection()) {
            primary.set_text(&text).unwrap_or_else(|error| log::warn!("{error}"));
        }
    }
}

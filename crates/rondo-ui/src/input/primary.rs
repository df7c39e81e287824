//! Publishes the user's selection as the primary selection, once it has stopped changing.

use std::time::Duration;

use rondo_loop::Timer;

use super::dispatcher::Dispatcher;
use crate::platform::{Input, PlatformEvent, Touch, TouchPhase};
use crate::tree::View;

/// Longer than the time between the repeats of a key.
const DELAY: Duration = Duration::from_millis(100);

impl View {
    /// Publishes this view's selected text as the [primary selection](crate::Clipboard::primary_selection).
    ///
    /// You can call this at every step of a drag. Rondo calls only the latest `text` closure, when the button or the
    /// key is released, or otherwise after a tenth of a second. A long selection is therefore copied only once.
    ///
    /// If the closure returns `None` or empty text, the primary selection stays as it is. Nothing happens outside a
    /// window, or on a system without a primary selection.
    pub fn offer_primary_selection(&self, text: impl FnOnce(&View) -> Option<String> + 'static) {
        let Some(dispatcher) = self.dispatcher().filter(|it| it.context.clipboard.primary_selection().is_some()) else {
            return;
        };
        let weak = dispatcher.this.clone();
        let at_rest = move || {
            weak.upgrade()
                .filter(|it| it.presses.borrow().is_empty())
                .inspect(|dispatcher| dispatcher.publish_selection());
        };
        dispatcher.selection.timer.set(Some(Timer::after(DELAY).label("primary selection").start_once(at_rest)));
        dispatcher.selection.source.replace(Some((self.downgrade(), Box::new(text))));
    }
}

impl Dispatcher {
    /// Publishes the pending selection, if `event` shows that the user has finished selecting.
    pub(crate) fn publish_selection_before(&self, event: &PlatformEvent) {
        let is_done = match event {
            PlatformEvent::Input(Input::KeyDown(key)) => !key.is_repeat,
            PlatformEvent::Input(Input::Touch(Touch { phase, .. })) => !matches!(phase, TouchPhase::Moved),
            PlatformEvent::Input(Input::KeyUp(_) | Input::PointerDown(_) | Input::PointerUp(_)) => true,
            _ => matches!(event, PlatformEvent::FocusLost),
        };
        if is_done {
            self.publish_selection();
        }
    }

    /// Whether a timer will publish the pending selection without further input.
    pub(crate) fn will_publish_selection(&self) -> bool {
        let timer = self.selection.timer.take();
        let is_due = timer.as_ref().is_some_and(Timer::is_valid);
        self.selection.timer.set(timer);
        is_due
    }

    pub(super) fn publish_selection(&self) {
        self.selection.timer.take();
        let Some((view, source)) = self.selection.source.take() else { return };
        let text = view.upgrade().and_then(|view| source(&view)).filter(|text| !text.is_empty());
        if let Some((text, primary)) = text.zip(self.context.clipboard.primary_selection()) {
            primary.set_text(&text).unwrap_or_else(|error| log::warn!("{error}"));
        }
    }
}

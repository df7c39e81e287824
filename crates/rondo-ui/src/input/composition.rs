//! Tracks the text that an input method is composing. An interruption commits that text exactly once.

use std::time::{Duration, Instant};

use rondo_loop::RunLoop;

use super::dispatcher::{Composition, Dispatcher};
use super::recipient::Recipient;
use crate::event::{Event, ImeEvent};
use crate::tree::View;

/// Some input methods send their own commit after an interruption. Within this time it is dropped as a duplicate.
const LATEST_ECHO: Duration = Duration::from_secs(1);

impl Composition {
    pub(super) fn note_typing(&self) {
        self.interrupted.take();
    }

    fn interrupt(&self) -> Option<String> {
        let text = Some(self.text.take()).filter(|text| !text.is_empty())?;
        self.interrupted.set(Some((text.clone(), RunLoop::current().now())));
        Some(text)
    }

    fn is_echo(&self, text: &str, time: Instant) -> bool {
        self.interrupted.take().is_some_and(|(kept, since)| kept == text && time < since + LATEST_ECHO)
    }
}

impl Dispatcher {
    pub(super) fn compose(&self, step: ImeEvent, time: Instant) {
        let text = match &step {
            ImeEvent::Interrupted => return self.keep(self.composition.interrupt()),
            ImeEvent::Commit(text) if self.composition.is_echo(text, time) => return,
            ImeEvent::Commit(_) => "",
            ImeEvent::Compose { text, .. } => text,
        };
        let Some(target) = self.typing_focus() else { return };
        if !text.is_empty() {
            self.composition.note_typing();
        }
        self.composition.text.replace(text.to_owned());
        self.send(&target, &Event::Ime(step));
    }

    /// Commits the unfinished text, and resets the input method.
    pub(crate) fn end_composition(&self) {
        self.keep(self.discard_composition());
    }

    /// A menu turns the input method off while the focus stays, so nothing else would end what it was composing.
    pub(super) fn review_composition(&self) {
        if !self.composition.text.borrow().is_empty() && self.typing_focus().is_none() {
            self.end_composition();
        }
    }

    /// Resets the input method if it is composing, and returns the unfinished text.
    pub(super) fn discard_composition(&self) -> Option<String> {
        let text = self.composition.interrupt()?;
        self.composition.needs_discard.set(true);
        self.request_commit();
        Some(text)
    }

    /// Returns whether the input method must be reset, and clears that request.
    pub(crate) fn take_discard(&self) -> bool {
        self.composition.needs_discard.take()
    }

    fn keep(&self, text: Option<String>) {
        if let Some((text, view)) = text.zip(self.focused()) {
            self.notify(Recipient::of(&view), Event::Ime(ImeEvent::Commit(text)));
        }
    }
}

impl View {
    /// Tells the input method to forget the text that it is composing in this view.
    ///
    /// Call it when your view ends a composition itself, for example because the program has replaced the view's text.
    /// [`TextInteraction`](crate::TextInteraction) does this for you.
    pub fn discard_composition(&self) {
        if let Some(dispatcher) = self.dispatcher().filter(|_| self.has_focus()) {
            dispatcher.discard_composition();
        }
    }
}

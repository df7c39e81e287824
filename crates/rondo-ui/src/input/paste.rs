//! Pastes whose text is still on its way, and the keys that were typed after them.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::task::{Context, Poll, Waker};
use std::time::Instant;

use rondo_loop::{JoinHandle, Port, RunLoop};

use crate::error::Error;
use crate::platform::{Clipboard, Input};
use crate::tree::{View, WeakView};

/// Keys that wait for a paste.
#[derive(Default)]
pub(crate) struct HeldKeys {
    /// The view that had the keyboard.
    pub(crate) target: WeakView,
    pub(crate) keys: Vec<(Input, Instant)>,
}

type PasteOutcome = Result<String, Error>;
type PasteHandler = Box<dyn FnOnce(&View, PasteOutcome)>;

struct Paste {
    view: WeakView,
    start: Instant,
    outcome: Rc<RefCell<Option<PasteOutcome>>>,
    handler: PasteHandler,
    typing: HeldKeys,
    _task: Option<JoinHandle<()>>,
}

/// A window's pastes, oldest first.
#[derive(Default)]
pub(crate) struct Pastes {
    pending: RefCell<Vec<Paste>>,
    /// Signalled when a paste's text has arrived, or a paste has been cancelled.
    pub(crate) on_end: OnceCell<Port>,
}

impl View {
    /// Reads the clipboard's text without blocking, and then calls `handler` with this view and the text.
    ///
    /// Use this to implement Paste in a view of your own. The handler is never called before this method returns. It
    /// gets the result of [`Clipboard::text_async`].
    ///
    /// Keys for this view and those inside it are held back until the text arrives, so that they apply after the paste.
    /// A request to close the window waits too, and a press waits for up to a quarter of a second.
    ///
    /// The paste is [cancelled](Self::cancel_paste) if this view is removed, hidden, disabled or
    /// [reused](Self::prepare_for_reuse). If the view is not in a window, nothing happens.
    pub fn paste(&self, handler: impl FnOnce(&View, Result<String, Error>) + 'static) {
        if let Some(clipboard) = self.clipboard() {
            self.paste_from(&clipboard, Box::new(handler));
        }
    }

    /// Like [`paste`](Self::paste), but reads the [primary selection](Clipboard::primary_selection), as a middle click
    /// does. On systems without a primary selection, nothing happens.
    pub fn paste_primary_selection(&self, handler: impl FnOnce(&View, Result<String, Error>) + 'static) {
        if let Some(primary) = self.clipboard().and_then(|clipboard| clipboard.primary_selection()) {
            self.dispatcher().inspect(|dispatcher| dispatcher.publish_selection());
            self.paste_from(&primary, Box::new(handler));
        }
    }

    fn paste_from(&self, clipboard: &Clipboard, handler: PasteHandler) {
        let Some(dispatcher) = self.live_dispatcher() else { return };
        let (run_loop, outcome) = (RunLoop::current(), Rc::new(RefCell::new(None)));
        let (mut text, place, weak) = (Box::pin(clipboard.text_async()), outcome.clone(), Rc::downgrade(&dispatcher));
        let arrive = move |text| {
            place.replace(Some(text));
            weak.upgrade().inspect(|dispatcher| dispatcher.pastes.report_end());
        };
        // Text that is available at once is pasted as part of the event that asked for it.
        let task = match text.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(text) => {
                arrive(text);
                None
            }
            Poll::Pending => Some(run_loop.task().label("paste").spawn(async move { arrive(text.await) })),
        };
        let (view, typing) = (self.downgrade(), HeldKeys::default());
        dispatcher.pastes.pending.borrow_mut().push(Paste {
            view,
            start: run_loop.now(),
            outcome,
            handler,
            typing,
            _task: task,
        });
    }

    /// Cancels the pending [pastes](Self::paste) of this view and those inside it. Their handlers are dropped, and so
    /// are the keys that were waiting for them.
    pub fn cancel_paste(&self) {
        if let Some(dispatcher) = self.dispatcher() {
            dispatcher.pastes.cancel(self);
        }
    }
}

impl Pastes {
    /// When the latest began.
    pub(crate) fn latest_start(&self) -> Option<Instant> {
        self.pending.borrow().last().map(|paste| paste.start)
    }

    pub(super) fn involves(&self, is_it: impl Fn(&WeakView) -> bool) -> bool {
        self.pending.borrow().iter().any(|paste| is_it(&paste.view))
    }

    /// Holds back a key for `target` if a paste must finish first, and returns whether it did.
    pub(crate) fn hold(&self, target: &View, key: &Input, time: Instant) -> bool {
        let mut pending = self.pending.borrow_mut();
        let is_ahead = |paste: &&mut Paste| paste.view.upgrade().is_some_and(|view| target.is_descendant_of(&view));
        let Some(Paste { typing, .. }) = pending.iter_mut().rfind(is_ahead) else { return false };
        if typing.keys.is_empty() {
            // The matching key press has already been delivered.
            if matches!(key, Input::KeyUp(_)) {
                return false;
            }
            typing.target = target.downgrade();
        }
        typing.keys.push((key.clone(), time));
        true
    }

    /// Takes a paste whose text has arrived. Returns a closure that calls its handler, and the keys that waited for it.
    pub(crate) fn take_arrived(&self) -> Option<(impl FnOnce() + use<>, HeldKeys)> {
        loop {
            let arrived = |paste: &&Paste| paste.outcome.borrow().is_some();
            let (view, outcome) = self
                .pending
                .borrow()
                .iter()
                .find(arrived)
                .map(|paste| (paste.view.upgrade(), paste.outcome.clone()))?;
            // Filling its cell again may show that its item has gone, and may cancel it.
            let view = view.filter(View::bring_up_to_date);
            let paste = self.pending.borrow_mut().extract_if(.., |paste| Rc::ptr_eq(&paste.outcome, &outcome)).next();
            if let (Some(view), Some(Paste { handler, typing, .. }), Some(text)) = (view, paste, outcome.take()) {
                return Some((move || handler(&view, text), typing));
            }
        }
    }

    pub(super) fn cancel(&self, subtree: &View) {
        let inside = |view: &WeakView| view.upgrade().is_none_or(|view| view.is_descendant_of(subtree));
        let mut pending = self.pending.borrow_mut();
        let cancelled: Vec<_> = pending.extract_if(.., |paste| inside(&paste.view)).collect();
        pending.iter_mut().filter(|paste| inside(&paste.typing.target)).for_each(|paste| paste.typing.keys.clear());
        drop(pending);
        if !cancelled.is_empty() {
            self.report_end();
        }
    }

    fn report_end(&self) {
        self.on_end.get().inspect(|port| port.signal());
    }
}

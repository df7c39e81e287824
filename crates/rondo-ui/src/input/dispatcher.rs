//! What a window knows about its input. The other files of this module are its methods, by subject.
//!
//! All state is settled before any handler runs, because a handler may start a nested run that routes more.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};
use std::time::Instant;

use rondo_loop::Timer;

use super::layer_stack::LayerStack;
use super::paste::Pastes;
use super::press::Press;
use super::recipient::Recipient;
use crate::event::{KeyEvent, Modifiers, PointerEvent};
use crate::geometry::Point;
use crate::schedule::ModeGuard;
use crate::tree::{InputOwner, View, Visibility, WeakView, WindowContext};

pub(crate) struct Dispatcher {
    pub(super) this: Weak<Self>,
    pub(super) root: View,
    pub(super) context: Rc<WindowContext>,
    pub(super) layers: LayerStack,
    pub(super) focus: Focus,
    pub(super) composition: Composition,
    pub(super) hover: Hover,
    pub(super) presses: RefCell<Vec<Rc<Press>>>,
    /// The latest press and the layer that it was on, for counting clicks.
    pub(super) last_down: Cell<Option<(PointerEvent, Option<WeakView>)>>,
    /// A touchpad can scroll and pinch at once.
    pub(super) scroll_latch: RefCell<Option<Latch>>,
    pub(super) pinch_latch: RefCell<Option<Latch>>,
    pub(super) tracking: RefCell<Vec<(WeakView, ModeGuard)>>,
    pub(super) modifiers: Cell<Modifiers>,
    pub(super) deferred: RefCell<VecDeque<DeferredNotification>>,
    /// How many keys and buttons the user has pressed.
    pub(super) press_count: Cell<u64>,
    pub(crate) pastes: Pastes,
    pub(super) selection: PendingSelection,
    pub(super) grab: RefCell<Option<Weak<dyn Grab>>>,
    /// The views that are being dragged.
    pub(super) kept: RefCell<Vec<Weak<WeakView>>>,
}

/// Receives all of a window's keys for as long as it lives, as a drag does. No view is hovered meanwhile.
pub(crate) trait Grab {
    fn key_down(&self, key: &KeyEvent);
    fn modifiers_changed(&self);
    /// Called inside the commit, after the views have been laid out.
    fn laid_out(&self);
}

#[derive(Default)]
pub(super) struct Focus {
    /// The focused view and its ancestors at the time, so that those can be notified even after it has been removed.
    pub(super) path: RefCell<Vec<WeakView>>,
    /// The view that has been told that it has the focus.
    pub(super) told: RefCell<WeakView>,
    /// Whether the user last moved about with keys rather than with the pointer.
    pub(super) is_shown: Cell<bool>,
    /// Whether another window has the keyboard.
    pub(super) is_away: Cell<bool>,
    /// The views that have called `gets_keys` since its result last changed. They are laid out again when it does.
    pub(super) key_watchers: RefCell<Vec<WeakView>>,
}

/// What an input method is composing.
#[derive(Default)]
pub(super) struct Composition {
    /// The unfinished text that the focused view shows.
    pub(super) text: RefCell<String>,
    /// The text that was last interrupted, and when, unless the user has typed since.
    pub(super) interrupted: Cell<Option<(String, Instant)>>,
    /// Whether the input method has still to be reset.
    pub(super) needs_discard: Cell<bool>,
}

#[derive(Default)]
pub(super) struct Hover {
    /// Where the mouse last was, which a drag needs after it has left.
    pub(super) mouse: Cell<Point>,
    /// Where the mouse or the first finger is, while it is over the window.
    pub(super) position: Cell<Option<Point>>,
    /// The views under it, innermost first.
    pub(super) views: RefCell<Vec<WeakView>>,
    /// The views that have been sent `PointerEntered`. This lags behind `views` while the handlers run.
    pub(super) entered: RefCell<Vec<WeakView>>,
    /// Set while a commit has moved other views under the pointer, and they have not been told.
    pub(super) timer: RefCell<Option<Timer>>,
}

type SelectionSource = Box<dyn FnOnce(&View) -> Option<String>>;

/// A primary selection whose text has not been asked for yet.
#[derive(Default)]
pub(super) struct PendingSelection {
    pub(super) source: RefCell<Option<(WeakView, SelectionSource)>>,
    pub(super) timer: Cell<Option<Timer>>,
}

/// The recipient of the current wheel or touchpad gesture.
pub(super) struct Latch {
    pub(super) recipient: Recipient,
    pub(super) kind: LatchKind,
    pub(super) last_event: Instant,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum LatchKind {
    Scroll,
    /// A scroll with the key that makes it zoom.
    ZoomScroll,
    Magnify,
}

/// A notification that could not be delivered at once.
pub(super) struct DeferredNotification {
    pub(super) tell: Box<dyn FnOnce()>,
    /// Keeps the view's ancestors alive, since one of them may have to refill it.
    pub(super) _path: Vec<View>,
    pub(super) focus_is_shown: bool,
}

impl Dispatcher {
    /// Takes charge of the input of `root`, whose window is `context`'s.
    pub(crate) fn new(root: View, context: Rc<WindowContext>) -> Rc<Self> {
        let dispatcher = Rc::new_cyclic(|this| Self {
            this: this.clone(),
            layers: LayerStack::new(&root),
            root,
            context,
            focus: Focus::default(),
            composition: Composition::default(),
            hover: Hover::default(),
            presses: RefCell::default(),
            last_down: Cell::default(),
            scroll_latch: RefCell::default(),
            pinch_latch: RefCell::default(),
            tracking: RefCell::default(),
            modifiers: Cell::default(),
            deferred: RefCell::default(),
            press_count: Cell::default(),
            pastes: Pastes::default(),
            selection: PendingSelection::default(),
            grab: RefCell::default(),
            kept: RefCell::default(),
        });
        dispatcher.context.input.get_or_init(|| dispatcher.this.clone());
        dispatcher
    }

    /// Does nothing once the window has closed.
    pub(super) fn request_commit(&self) {
        if self.root.context().is_some() {
            self.context.clock.request_commit();
        }
    }

    /// Whether `view` is in this window, and neither hidden nor disabled.
    pub(super) fn is_live(&self, view: &View) -> bool {
        self.is_present(view) && view.is_enabled()
    }

    pub(super) fn is_present(&self, view: &View) -> bool {
        view.visibility() != Visibility::Absent && view.context().is_some_and(|its| Rc::ptr_eq(&its, &self.context))
    }
}

impl InputOwner for Dispatcher {
    fn release(&self, subtree: &View) {
        self.pastes.cancel(subtree);
        self.cancel_gestures(subtree);
        self.review();
    }

    fn end_item(&self, subtree: &View) {
        self.pastes.cancel(subtree);
        self.cancel_gestures(subtree);
        self.take_focus_from(subtree);
        self.review();
        self.deliver_deferred();
    }

    fn is_using(&self, subtree: &View) -> bool {
        let inside = |view: &WeakView| view.upgrade().is_some_and(|view| view.is_descendant_of(subtree));
        self.focus.path.borrow().first().is_some_and(inside)
            || self.presses.borrow().iter().any(|press| press.involves(inside))
            || self.tracking.borrow().iter().any(|(view, _)| inside(view))
            || self.layers.involves(inside)
            || self.pastes.involves(inside)
            || self.kept.borrow().iter().filter_map(Weak::upgrade).any(|view| inside(&view))
    }
}

impl View {
    pub(crate) fn dispatcher(&self) -> Option<Rc<Dispatcher>> {
        (self.input_owner()? as Rc<dyn Any>).downcast().ok()
    }

    /// The window's dispatcher, if this view is neither hidden nor disabled.
    pub(super) fn live_dispatcher(&self) -> Option<Rc<Dispatcher>> {
        self.dispatcher().filter(|dispatcher| dispatcher.is_live(self))
    }

    /// Whether this view can receive input now. Check this before you act on an event after a delay.
    ///
    /// The view must be in a window, must be neither hidden nor disabled, and must not be behind a dialog, a menu or
    /// another layer that blocks input.
    pub fn is_in_reach(&self) -> bool {
        self.live_dispatcher().is_some_and(|dispatcher| dispatcher.layers.input_reaches(self))
    }

    /// How many keys and buttons the user has pressed in this view's window so far.
    ///
    /// Compare two readings to tell whether the user has done anything in between. A list does this before it asks
    /// again for rows that failed to arrive.
    pub fn user_press_count(&self) -> u64 {
        self.dispatcher().map_or(0, |dispatcher| dispatcher.press_count.get())
    }
}

//! The dialogs that are open in an app, and which views that leaves to take input.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rondo_loop::Mode;

use crate::schedule::{ModeGuard, ModeStack};
use crate::tree::{View, WeakView};

/// Why a dialog ended with no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unanswered {
    /// The user pressed Escape, or the program [dismissed](crate::DialogHandle::dismiss) it.
    #[error("the dialog was dismissed")]
    Dismissed,
    /// Its window closed.
    #[error("the dialog's window closed")]
    WindowClosed,
    /// The app is quitting, or has lost its display.
    #[error("the app is quitting")]
    Quitting,
    /// It was to run from layout, drawing or a frame callback, where no run can start.
    #[error("a dialog cannot run inside layout, drawing or a frame callback; post the work to the loop instead")]
    InsideCommit,
}

#[derive(Default)]
pub(crate) struct Modality {
    pub(super) modes: Rc<ModeStack>,
    /// Oldest first. Only the last takes input.
    layers: RefCell<Vec<Layer>>,
    roots: RefCell<Vec<WeakView>>,
    opened: Cell<u64>,
    quitting: Cell<bool>,
}

struct Layer {
    /// Covers its window.
    view: View,
    previous_focus: WeakView,
    abandon: Rc<dyn Fn(Unanswered)>,
    _mode: ModeGuard,
}

impl Modality {
    pub(super) fn add_window(&self, root: &View) {
        let mut roots = self.roots.borrow_mut();
        roots.retain(|root| root.upgrade().is_some());
        roots.push(root.downgrade());
    }

    /// How many dialogs have been opened so far.
    pub(crate) fn opened(&self) -> u64 {
        self.opened.get()
    }

    pub(super) fn has_dialog(&self) -> bool {
        !self.layers.borrow().is_empty()
    }

    /// The part of a window that takes input: all of it, its top dialog, or nothing.
    pub(super) fn scope(&self, root: &View) -> Option<View> {
        match self.layers.borrow().last() {
            Some(top) => Some(top.view.clone()).filter(|view| view.is_descendant_of(root)),
            None => Some(root.clone()),
        }
    }

    /// Gives all input to `view`, which is in a window. `abandon` must [`close`](Self::close) it.
    pub(super) fn open(&self, view: &View, abandon: Rc<dyn Fn(Unanswered)>) {
        let previous_focus = view.context().map(|context| context.borrow_focus()).unwrap_or_default();
        let layer = Layer { view: view.clone(), previous_focus, abandon, _mode: self.modes.push(Mode::MODAL) };
        self.layers.borrow_mut().push(layer);
        if let Some(context) = view.context() {
            context.dialog.replace(view.downgrade());
        }
        self.opened.update(|opened| opened + 1);
        let roots = self.roots.borrow().clone();
        for root in roots.iter().filter_map(WeakView::upgrade) {
            if let Some(context) = root.context() {
                context.cancel_gestures(&root);
            }
        }
    }

    pub(super) fn close(&self, view: &View) {
        let mut layers = self.layers.borrow_mut();
        let Some(index) = layers.iter().position(|layer| layer.view == *view) else { return };
        let Layer { mut previous_focus, abandon: _abandon, .. } = layers.remove(index);
        // A dialog that opened over this one in the same window now has the focus to give back.
        if let Some(above) = layers[index..].iter_mut().find(|layer| layer.view.superview() == view.superview()) {
            above.previous_focus = std::mem::take(&mut previous_focus);
        }
        let (context, top) = (view.context(), layers.iter().rfind(|layer| layer.view.superview() == view.superview()));
        if let Some(context) = &context {
            context.dialog.replace(top.map(|layer| layer.view.downgrade()).unwrap_or_default());
        }
        drop(layers);
        view.remove_from_superview();
        if let Some(previous) = previous_focus.upgrade() {
            previous.restore_focus();
        }
        if let Some(waiting) = context.and_then(|context| context.awaiting_focus.take().upgrade()) {
            waiting.focus();
        }
    }

    pub(super) fn window_is_closing(&self, root: &View) {
        self.abandon(Unanswered::WindowClosed, |view| view.is_descendant_of(root));
    }

    pub(super) fn is_quitting(&self) -> bool {
        self.quitting.get()
    }

    /// Ends every dialog, and refuses new ones until [`resume`](Self::resume).
    pub(super) fn quit(&self) {
        self.quitting.set(true);
        self.abandon(Unanswered::Quitting, |_| true);
    }

    pub(super) fn resume(&self) {
        self.quitting.set(false);
    }

    fn abandon(&self, reason: Unanswered, which: impl Fn(&View) -> bool) {
        let chosen: Vec<_> =
            self.layers.borrow().iter().filter(|layer| which(&layer.view)).map(|layer| layer.abandon.clone()).collect();
        chosen.iter().rev().for_each(|abandon| abandon(reason));
    }
}

//! A window's focus, presses and gestures, and telling views of changes to them.

use std::rc::Rc;

use rondo_loop::RunLoop;

use super::node::{Notice, View, WeakView, WindowContext};
use crate::event::Event;

impl WindowContext {
    pub(crate) fn is_tracking(&self) -> bool {
        !self.tracking.borrow().is_empty()
    }

    pub(crate) fn set_focus(self: &Rc<Self>, view: Option<&View>) {
        let old = self.focused.replace(view.map(View::downgrade).unwrap_or_default()).upgrade();
        if old.as_ref() == view {
            return;
        }
        // The commit tells input methods and screen readers.
        self.clock.request_commit();
        if let Some(old) = old {
            self.notify(&old, Event::FocusLost);
        }
        if let Some(view) = view.filter(|view| view.has_focus()) {
            self.notify(view, Event::FocusGained);
        }
    }

    pub(crate) fn focused(&self) -> Option<View> {
        self.focused.borrow().upgrade()
    }

    pub(crate) fn set_focus_shown(&self, shown: bool) {
        if self.focus_is_shown.replace(shown) != shown
            && let Some(view) = self.focused()
        {
            view.set_needs_display();
        }
    }

    pub(crate) fn set_active(self: &Rc<Self>, active: bool) {
        if self.active.replace(active) != active
            && let Some(view) = self.focused()
        {
            self.notify(&view, if active { Event::WindowActivated } else { Event::WindowDeactivated });
        }
    }

    /// Ends the press and the gestures inside `subtree`. Their modes are popped here, whatever the views do.
    pub(crate) fn cancel_gestures(self: &Rc<Self>, subtree: &View) {
        let inside = |view: &WeakView| view.upgrade().is_none_or(|view| view.is_descendant_of(subtree));
        let mut tracking = self.tracking.borrow_mut();
        let ended = tracking.extract_if(.., |(view, _)| inside(view));
        let mut views: Vec<_> = ended.filter_map(|(view, _guard)| view.upgrade()).collect();
        drop(tracking);
        if inside(&self.pressed.borrow()) {
            views.extend(self.pressed.take().upgrade().filter(|pressed| !views.contains(pressed)));
        }
        for view in views {
            self.notify(&view, Event::Cancelled);
        }
    }

    /// Takes every kind of input from `subtree`.
    pub(super) fn release(self: &Rc<Self>, subtree: &View) {
        self.pastes.cancel(subtree);
        self.cancel_gestures(subtree);
        if self.focused().is_some_and(|view| view.is_descendant_of(subtree)) {
            self.set_focus(None);
        }
    }

    /// The focused view, for a dialog to [give the focus back](View::restore_focus) to.
    pub(crate) fn borrow_focus(&self) -> WeakView {
        let (focused, mut owed) = (self.focused.borrow().clone(), self.owed_focus.borrow_mut());
        owed.retain(|view| view.upgrade().is_some());
        owed.push(focused.clone());
        focused
    }

    /// The views that have input, or will get it back.
    pub(super) fn engaged(&self) -> Vec<View> {
        let held = [&self.focused, &self.pressed, &self.awaiting_focus].map(|view| view.borrow().clone());
        let (tracking, owed) = (self.tracking.borrow(), self.owed_focus.borrow());
        held.iter()
            .chain(tracking.iter().map(|(view, _)| view))
            .chain(&*owed)
            .chain(&self.pastes.views())
            .filter_map(WeakView::upgrade)
            .collect()
    }

    /// Sees to it that no dialog's end gives the focus to a view in `subtree`.
    pub(super) fn forget_claims(&self, subtree: &View) {
        let outside = |view: &WeakView| view.upgrade().is_some_and(|view| !view.is_descendant_of(subtree));
        self.owed_focus.borrow_mut().retain(outside);
        if !outside(&self.awaiting_focus.borrow()) {
            self.awaiting_focus.take();
        }
    }

    /// The program may be in the middle of changing its data, where no cell can be filled. So an outdated view is
    /// told later, but before any other event.
    fn notify(self: &Rc<Self>, view: &View, event: Event) {
        if self.notices.borrow().is_empty() {
            if !view.is_outdated() {
                view.deliver(&event);
                return;
            }
            let this = self.clone();
            RunLoop::current().post(move || this.deliver_notices());
        }
        let notice = Notice { path: view.ancestry().collect(), event, focus_is_shown: self.focus_is_shown.get() };
        self.notices.borrow_mut().push_back(notice);
    }

    pub(crate) fn deliver_notices(&self) {
        let next = || self.notices.borrow_mut().pop_front();
        while let Some(Notice { path, event, focus_is_shown }) = next() {
            // A view acts on whether the focus came by Tab.
            let shown = self.focus_is_shown.replace(focus_is_shown);
            path[0].deliver(&event);
            self.set_focus_shown(shown);
        }
    }
}

//! The keyboard focus.

use super::dispatcher::Dispatcher;
use super::recipient::Recipient;
use crate::event::Event;
use crate::tree::{View, WeakView};

impl Dispatcher {
    pub(crate) fn focused(&self) -> Option<View> {
        self.focus.path.borrow().first()?.upgrade()
    }

    pub(super) fn can_focus(&self, view: &View) -> bool {
        self.is_live(view) && self.layers.focus_reaches(view)
    }

    pub(super) fn set_focus(&self, new: Option<&View>) {
        let old = self.focused();
        if old.as_ref() == new && (new.is_some() || self.focus.path.borrow().is_empty()) {
            return;
        }
        let path: Vec<_> = new.into_iter().flat_map(View::ancestry).map(|view| view.downgrade()).collect();
        let old_path = self.focus.path.replace(path.clone());
        self.discard_composition();
        self.invalidate_key_watchers();
        self.layers.note_focus_move(old.as_ref().filter(|old| self.is_live(old)), new);
        // The commit tells input methods and screen readers.
        self.request_commit();
        if let Some(told) = self.focus.told.take().upgrade() {
            self.notify(Recipient::of(&told), Event::FocusLost);
        }
        // That handler may have moved the focus again.
        if let Some(view) = self.focused().filter(|view| !self.focus.told.borrow().is(view)) {
            self.focus.told.replace(view.downgrade());
            self.notify(Recipient::of(&view), Event::FocusGained);
        }
        let concerned = old_path.iter().filter(|view| !path.contains(view)).chain(&path);
        for view in concerned.filter_map(WeakView::upgrade).filter(|view| view.interactions().next().is_some()) {
            let its = view.clone();
            self.when_safe(&view, move || {
                if its.bring_up_to_date() {
                    its.interactions().for_each(|interaction| interaction.focus_changed(&its));
                }
            });
        }
    }

    /// Moves the focus as a click would. A field that got the focus by Tab would select its text.
    pub(crate) fn set_focus_quietly(&self, view: &View) {
        self.with_focus_shown(false, || self.set_focus(Some(view)));
    }

    /// Moves the focus out of any view that keys no longer reach, and restores the saved focus of the frontmost layer.
    pub(super) fn review_focus(&self) {
        let scope = self.layers.focus_scope();
        let is_new = !scope.has_had_focus.replace(true);
        if self.focused().is_some_and(|view| self.can_focus(&view)) {
            return;
        }
        let wanted = scope.saved_focus.take().upgrade().filter(|view| self.can_focus(view));
        match wanted {
            Some(view) if !is_new => self.set_focus_quietly(&view),
            _ if is_new => {
                // Content that scrolls takes the focus only if nothing inside it does.
                let mut candidates = scope.content.unhidden_tree().skip(1).chain([scope.content.clone()]);
                let first = wanted.or_else(|| candidates.find(View::takes_first_focus));
                first.iter().for_each(View::scroll_into_view);
                self.set_focus(first.as_ref());
            }
            _ => self.set_focus(None),
        }
    }

    /// Takes the focus from `subtree`, and keeps any layer from restoring the focus to it.
    pub(super) fn take_focus_from(&self, subtree: &View) {
        self.layers.forget_saved_focus(subtree);
        if subtree.contains_focus() {
            self.set_focus(None);
        }
    }

    pub(super) fn set_focus_shown(&self, shown: bool) {
        if self.focus.is_shown.replace(shown) != shown {
            self.focused().inspect(View::set_needs_display);
        }
    }

    pub(super) fn with_focus_shown(&self, shown: bool, action: impl FnOnce()) {
        let before = self.focus.is_shown.replace(shown);
        action();
        if before != shown {
            self.set_focus_shown(before);
        }
    }

    fn invalidate_key_watchers(&self) {
        self.focus.key_watchers.take().iter().filter_map(WeakView::upgrade).for_each(|view| view.set_needs_layout());
    }

    pub(crate) fn set_active(&self, active: bool) {
        if !active {
            self.end_composition();
        }
        self.invalidate_key_watchers();
        if self.focus.is_away.replace(!active) == active
            && let Some(view) = self.focused()
        {
            view.set_needs_display();
            self.notify(Recipient::of(&view), if active { Event::WindowActivated } else { Event::WindowDeactivated });
        }
    }
}

impl View {
    /// Gives this view the keyboard focus.
    ///
    /// It does nothing unless the view is in a window, enabled and not hidden. If the view is behind a dialog or
    /// another [layer](crate::Layer) that keeps the focus, it gets the focus when that layer closes.
    pub fn focus(&self) {
        let Some(dispatcher) = self.live_dispatcher() else { return };
        if dispatcher.can_focus(self) {
            dispatcher.set_focus(Some(self));
        } else {
            dispatcher.layers.save_focus(self);
        }
    }

    /// Removes the keyboard focus from this view and those inside it. No other view gets the focus.
    pub fn resign_focus(&self) {
        if let Some(dispatcher) = self.dispatcher() {
            dispatcher.take_focus_from(self);
            dispatcher.review_focus();
        }
    }

    /// Whether this view has the keyboard focus in its window.
    pub fn has_focus(&self) -> bool {
        self.dispatcher().is_some_and(|each| each.focus.path.borrow().first().is_some_and(|view| view.is(self)))
    }

    /// The view that has the focus, if that is this one or one inside it.
    pub fn focused_view(&self) -> Option<View> {
        self.dispatcher()?.focused().filter(|view| view.is_descendant_of(self))
    }

    /// Whether this view or one inside it has the focus.
    pub fn contains_focus(&self) -> bool {
        self.focused_view().is_some()
    }

    /// Whether the keys that the user types now go to this view or one inside it.
    ///
    /// That needs the window to be active. It includes a view that receives keys [by
    /// default](crate::FocusPolicy::ByDefault) while no view has the focus. After you call this, Rondo lays the view
    /// out again when the focus moves or the window's activation changes.
    pub fn gets_keys(&self) -> bool {
        let Some(dispatcher) = self.dispatcher() else { return false };
        let mut key_watchers = dispatcher.focus.key_watchers.borrow_mut();
        key_watchers.retain(|watcher| watcher.upgrade().is_some_and(|watcher| watcher != *self));
        key_watchers.push(self.downgrade());
        drop(key_watchers);
        !dispatcher.focus.is_away.get() && dispatcher.first_responder().is_descendant_of(self)
    }

    /// Gives this view the focus, but only if no view has it and no layer is in the way. A list does this when its
    /// focused cell is removed.
    pub fn take_free_focus(&self) {
        if self.dispatcher().is_some_and(|dispatcher| dispatcher.focused().is_none() && dispatcher.can_focus(self)) {
            self.focus();
        }
    }

    /// Whether this view should draw a focus ring. That is so if it has the focus, its window is active, and the user
    /// last used the keyboard rather than the pointer.
    pub fn shows_focus(&self) -> bool {
        self.has_focus() && self.dispatcher().is_some_and(|each| each.focus.is_shown.get() && !each.focus.is_away.get())
    }

    /// Whether this view's window is the active one, which receives the keyboard's input.
    pub fn is_in_active_window(&self) -> bool {
        self.dispatcher().is_some_and(|dispatcher| !dispatcher.focus.is_away.get())
    }
}

//! Sends events along the view tree, and defers notifications until it is safe to run their handlers.

use rondo_loop::RunLoop;

use super::dispatcher::{DeferredNotification, Dispatcher};
use super::recipient::Recipient;
use crate::event::{Event, Response};
use crate::tree::{ReuseCount, View};

impl Dispatcher {
    /// Returns who handled `event`.
    pub(super) fn send(&self, target: &View, event: &Event) -> Option<Recipient> {
        self.send_where(target, event, |_| true)
    }

    /// Takes `event` down through `target`'s ancestors, which may capture it, and then up from `target` until it is
    /// handled. `admits` is asked just before each recipient would see it.
    pub(super) fn send_where(
        &self,
        target: &View,
        event: &Event,
        admits: impl Fn(&Recipient) -> bool,
    ) -> Option<Recipient> {
        let path: Vec<_> = target.ancestry().map(|view| (view.reuse_count(), view)).collect();
        let sees = |(reuse_count, view): &(ReuseCount, View), recipient: &Recipient| {
            self.is_ready(view) && view.reuse_count() == *reuse_count && admits(recipient)
        };
        let takes = |step, recipient: &Recipient| sees(step, recipient) && recipient.offer(event) == Response::Handled;
        for step @ (_, view) in path.iter().rev() {
            if let Some(watcher) = Recipient::watchers_of(view).find(|watcher| takes(step, watcher)) {
                return Some(watcher);
            }
            let capture =
                || view.own_behavior().capture_event(view, &event.relative_to(|| view.transform_from_window()));
            if view != target && sees(step, &Recipient::of(view)) && capture() == Response::Handled {
                return Some(Recipient::of(view));
            }
        }
        path.iter().find_map(|step| Some(Recipient::of(&step.1)).filter(|recipient| takes(step, recipient)))
    }

    /// Whether `view` can receive an event now. This first refills its cell and delivers deferred notifications, whose
    /// handlers may hide, disable or remove the view, or open a layer over it.
    pub(super) fn is_ready(&self, view: &View) -> bool {
        self.deliver_deferred();
        view.bring_up_to_date() && self.is_live(view) && self.layers.input_reaches(view)
    }

    pub(super) fn notify(&self, recipient: Recipient, event: Event) {
        if let Some(view) = recipient.view() {
            self.when_safe(&view, move || recipient.tell(&event));
        }
    }

    /// Calls `tell`, which runs `view`'s handlers, as soon as that is safe and before any later event.
    ///
    /// It is not safe inside the commit, where a handler could not run the loop. Nor is it safe for an outdated cell,
    /// which cannot be refilled while the program may be in the middle of changing its data.
    pub(super) fn when_safe(&self, view: &View, tell: impl FnOnce() + 'static) {
        if self.deferred.borrow().is_empty() {
            if !self.context.modes.is_committing() && !view.is_outdated() {
                return tell();
            }
            self.post_delivery();
        }
        let notification = DeferredNotification {
            tell: Box::new(tell),
            _path: view.ancestry().collect(),
            focus_is_shown: self.focus.is_shown.get(),
        };
        self.deferred.borrow_mut().push_back(notification);
    }

    fn post_delivery(&self) {
        let this = self.this.upgrade();
        RunLoop::current().post(move || this.iter().for_each(|this| this.deliver_deferred()));
    }

    pub(super) fn deliver_deferred(&self) {
        let next = || self.deferred.borrow_mut().pop_front();
        while !self.context.modes.is_committing()
            && let Some(DeferredNotification { tell, _path, focus_is_shown }) = next()
        {
            // If this handler runs the loop, that nested run must deliver the remaining notifications.
            if !self.deferred.borrow().is_empty() {
                self.post_delivery();
            }
            // Restore this flag, because a view behaves differently when the focus came by Tab.
            self.with_focus_shown(focus_is_shown, tell);
        }
    }

    /// Whether a gesture or an event for a view is still to come.
    pub(crate) fn is_busy(&self) -> bool {
        !self.tracking.borrow().is_empty() || self.hover.timer.borrow().is_some() || !self.deferred.borrow().is_empty()
    }
}

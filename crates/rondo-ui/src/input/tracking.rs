//! Claiming presses, holding the loop in Tracking, and cancelling both.

use std::rc::Rc;

use rondo_loop::Mode;

use super::dispatcher::Dispatcher;
use super::press::Press;
use super::recipient::Recipient;
use crate::event::{Event, PointerId};
use crate::tree::{Interaction, View, WeakView};

impl Dispatcher {
    /// Ends the presses and the gestures inside `subtree`.
    pub(crate) fn cancel_gestures(&self, subtree: &View) {
        self.cancel_where(|view| view.is_descendant_of(subtree));
    }

    /// Ends the presses and gestures of some views. Their modes are popped here, whatever the views do.
    pub(super) fn cancel_where(&self, which: impl Fn(&View) -> bool) {
        let is_chosen = |view: &WeakView| view.upgrade().is_none_or(|view| which(&view));
        let ended: Vec<_> = self.tracking.borrow_mut().extract_if(.., |(view, _)| is_chosen(view)).collect();
        let mut told = Vec::new();
        for view in ended.into_iter().filter_map(|(view, _guard)| view.upgrade()) {
            told.extend(Recipient::watchers_of(&view).chain([Recipient::of(&view)]));
        }
        for press in self.presses.clone().into_inner() {
            if is_chosen(press.holder().weak_view()) {
                told.extend(self.abandon(&press));
            } else {
                told.extend(press.take_watchers(|watcher| is_chosen(watcher.weak_view())));
            }
        }
        self.cancel_all(told);
    }

    pub(super) fn cancel_press(&self, press: &Rc<Press>) {
        self.cancel_all(self.abandon(press));
    }

    /// Ends `press`, and returns who must be told.
    fn abandon(&self, press: &Rc<Press>) -> Vec<Recipient> {
        self.forget_press(press);
        let holder = Some(press.holder()).filter(|holder| press.is_heard_by(holder));
        holder.into_iter().chain(press.watchers.take()).collect()
    }

    pub(super) fn forget_press(&self, press: &Rc<Press>) {
        press.is_over.set(true);
        press.rest.take();
        self.presses.borrow_mut().retain(|each| !Rc::ptr_eq(each, press));
    }

    /// `Cancelled` names no pointer, so each recipient is told once, and hears no more of any pointer that is down.
    pub(super) fn cancel_all(&self, recipients: impl IntoIterator<Item = Recipient>) {
        let (mut waiting, mut told): (Vec<_>, Vec<_>) = (recipients.into_iter().collect(), Vec::new());
        waiting.reverse();
        while let Some(recipient) = waiting.pop() {
            if told.contains(&recipient) {
                continue;
            }
            let mut was_holder = !recipient.is_watcher();
            for press in self.presses.clone().into_inner() {
                press.take_watchers(|watcher| *watcher == recipient);
                if press.is_held_by(&recipient) && press.is_heard_by(&recipient) {
                    was_holder = true;
                    waiting.extend(self.abandon(&press));
                }
            }
            if was_holder {
                self.tracking.borrow_mut().retain(|(view, _)| view != recipient.weak_view());
            }
            told.push(recipient);
        }
        told.into_iter().for_each(|recipient| self.notify(recipient, Event::Cancelled));
    }

    /// Gives `press` to `new_holder`. The views that lose it get `Cancelled`. If `new_holder` is a watcher, so do the other
    /// watchers.
    pub(super) fn hand_over(&self, press: &Press, new_holder: Recipient) {
        let former = press.holder.replace(new_holder.clone());
        if former == new_holder {
            return;
        }
        let mut losers = match (former.view(), new_holder.view()) {
            (Some(from), Some(to))
                if !former.is_watcher() && !new_holder.is_watcher() && from.is_descendant_of(&to) =>
            {
                from.ancestry().take_while(|view| *view != to).map(|view| Recipient::of(&view)).collect()
            }
            _ => vec![former],
        };
        losers.retain(|loser| press.is_heard_by(loser));
        if new_holder.is_watcher() {
            losers.extend(press.watchers.take().into_iter().filter(|watcher| *watcher != new_holder));
        }
        self.cancel_all(losers);
    }

    /// Returns whether `claimant` has the pointer now.
    pub(super) fn claim(&self, press: &Press, claimant: Recipient) -> bool {
        if !press.is_heard_by(&claimant) {
            return false;
        }
        press.rest.take();
        press.place.take();
        self.hand_over(press, claimant.clone());
        self.cancel_all(press.watchers.take());
        press.is_held_by(&claimant)
    }
}

impl View {
    /// Takes over the press of the pointer `id`, wherever in the window it began. Returns whether this view now has the
    /// press.
    ///
    /// This view gets the rest of the pointer's events. Whoever had the press or was watching it gets
    /// [`Event::Cancelled`].
    pub fn claim_pointer(&self, id: PointerId) -> bool {
        self.claim_as(Some(Recipient::of(self)), id)
    }

    /// Like [`claim_pointer`](Self::claim_pointer), but gives the press to one of this view's
    /// [capturing](crate::EventPhase::Capture) interactions. Only that interaction gets the rest of the pointer's
    /// events.
    ///
    /// The claim may cancel this view's own gesture, so make it before you [begin tracking](Self::begin_tracking).
    pub fn claim_pointer_for(&self, interaction: &dyn Interaction, id: PointerId) -> bool {
        let is_it = |each: &Recipient| matches!(each, Recipient::Watcher(_, its) if std::ptr::addr_eq(its.as_ptr(), interaction));
        self.claim_as(Recipient::watchers_of(self).find(is_it), id)
    }

    /// The view that owns the press of the pointer `id`. That is the last view to handle or claim the press, or else
    /// the view that was hit.
    pub fn pointer_holder(&self, id: PointerId) -> Option<View> {
        self.dispatcher()?.press(id)?.holder().view()
    }

    fn claim_as(&self, claimant: Option<Recipient>, id: PointerId) -> bool {
        let dispatcher = self.live_dispatcher().filter(|dispatcher| dispatcher.layers.input_reaches(self));
        let Some((dispatcher, claimant)) = dispatcher.zip(claimant) else { return false };
        dispatcher.press(id).is_some_and(|press| dispatcher.claim(&press, claimant))
    }

    /// Puts the run loop in [`Mode::TRACKING`], so that work which runs only in the default mode waits. Call it when a
    /// drag begins.
    ///
    /// Tracking lasts until you call [`end_tracking`](Self::end_tracking), or until this view gets
    /// [`Event::Cancelled`]. The next frame is drawn without waiting for the display's refresh.
    pub fn begin_tracking(&self) {
        if let Some(dispatcher) = self.live_dispatcher().filter(|_| !self.is_tracking()) {
            dispatcher.tracking.borrow_mut().push((self.downgrade(), dispatcher.context.modes.push(Mode::TRACKING)));
            dispatcher.context.clock.restart();
        }
    }

    /// Ends what [`begin_tracking`](Self::begin_tracking) began. The loop leaves [`Mode::TRACKING`] once no view is
    /// tracking.
    pub fn end_tracking(&self) {
        if let Some(dispatcher) = self.dispatcher() {
            dispatcher.tracking.borrow_mut().retain(|(view, _)| !view.is(self));
        }
    }

    /// Whether this view has [begun tracking](Self::begin_tracking) and has not ended it.
    pub fn is_tracking(&self) -> bool {
        self.dispatcher().is_some_and(|dispatcher| dispatcher.tracking.borrow().iter().any(|(view, _)| view.is(self)))
    }
}

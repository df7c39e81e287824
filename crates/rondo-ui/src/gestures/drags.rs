//! The continuous gestures of one pointer: long presses and pans.

use std::time::Duration;

use rondo_loop::RunLoop;

use super::arena::{Arena, Contact, Driver, Possible, Progress, SLOP, later};
use super::gesture::GestureKind;
use crate::event::PointerEvent;
use crate::geometry::Axis;
use crate::tree::View;

impl Arena {
    /// Call with a press that no view inside has wanted.
    pub(super) fn await_long_press(&self, view: &View, contact: &Contact) {
        let is_taken = Self::inside(view, contact.hit.upgrade()).any(|arena| arena.shortest_long_press().is_some());
        let Some(duration) = self.shortest_long_press().filter(|_| !is_taken) else { return };
        let down = contact.down;
        self.long_press
            .set(Some(later(view, duration, move |arena, view| arena.begin_long_press(view, down, duration))));
    }

    fn begin_long_press(&self, view: &View, down: PointerEvent, duration: Duration) {
        let Some(contact) = self.contact(down.id).filter(|contact| contact.down == down) else { return };
        let is_chosen = |kind| kind == GestureKind::LongPress(duration);
        if contact.possible == Possible::Anything && self.kinds().any(is_chosen) && self.claim(view, down.id) {
            let mut progress = Progress::new(Driver::Claimed(down.id), contact.at, down.modifiers);
            progress.translation = contact.at - down.window_position;
            self.begin(view, progress, RunLoop::current().now(), is_chosen);
        }
    }

    fn shortest_long_press(&self) -> Option<Duration> {
        self.kinds().filter_map(|kind| if let GestureKind::LongPress(time) = kind { Some(time) } else { None }).min()
    }

    /// Handles a drag that has bubbled up to the view because no subview used it. Returns whether it is a pan.
    pub(super) fn pan_if_ignored(&self, view: &View, drag: &PointerEvent) -> bool {
        if self.driver() == Some(Driver::Shared(drag.id)) {
            return true;
        }
        let Some(contact) = self.contact(drag.id).filter(|contact| self.decide_on_pan(view, contact)) else {
            return false;
        };
        self.begin_pan(view, &contact, Driver::Shared(drag.id), drag);
        true
    }

    /// A view further out, such as a list that selects rows, has the press. Its drags do not come up through this view,
    /// so a pan must take them on their way down.
    pub(super) fn pan_from_outside(&self, view: &View, drag: &PointerEvent) -> bool {
        let is_outside = view.pointer_holder(drag.id).is_some_and(|holder| !holder.is_descendant_of(view));
        let Some(contact) = self.contact(drag.id).filter(|contact| is_outside && contact.possible == Possible::Pan)
        else {
            return false;
        };
        let is_wanted_inside = |inner: &View| {
            let arena = inner.interaction::<Self>();
            arena.is_some_and(|arena| arena.contact(drag.id).is_some() && arena.kinds().any(pans(inner, &contact)))
        };
        let mut inside = std::iter::successors(contact.hit.upgrade(), View::superview).take_while(|each| each != view);
        let begins = !inside.any(|inner| is_wanted_inside(&inner))
            && self.decide_on_pan(view, &contact)
            && self.claim(view, drag.id);
        if begins {
            self.begin_pan(view, &contact, Driver::Claimed(drag.id), drag);
        }
        begins
    }

    /// Decides once for each drag, from its initial direction.
    fn decide_on_pan(&self, view: &View, contact: &Contact) -> bool {
        if contact.possible == Possible::Nothing || (contact.at - contact.down.window_position).length() < SLOP {
            return false;
        }
        self.update_contact(contact.down.id, |contact| contact.possible = Possible::Nothing);
        self.driver().is_none() && self.kinds().any(pans(view, contact))
    }

    fn begin_pan(&self, view: &View, contact: &Contact, driver: Driver, drag: &PointerEvent) {
        let mut progress = Progress::new(driver, contact.at, drag.modifiers);
        progress.move_by(contact.at - contact.down.window_position, drag.time);
        self.begin(view, progress, drag.time, pans(view, contact));
    }

    pub(super) fn follow_pointer(&self, view: &View, drag: &PointerEvent) {
        self.change(view, drag.time, |progress| {
            progress.move_by(drag.window_position - progress.location, drag.time);
            (progress.location, progress.modifiers) = (drag.window_position, drag.modifiers);
        });
    }
}

/// Returns a test for the kinds of pan that match `contact`'s initial direction.
fn pans(view: &View, contact: &Contact) -> impl Fn(GestureKind) -> bool + use<> {
    let from_window = view.transform_to_window().inverse().unwrap_or_default();
    let axis = Axis::dominant(from_window.apply_to_vector(contact.at - contact.down.window_position));
    move |kind| kind == GestureKind::Pan || kind == GestureKind::PanAlong(axis)
}

//! Sharing one view's stay in Tracking between the things that move it.

use std::cell::Cell;
use std::rc::Rc;

use crate::event::{Event, Response};
use crate::tree::{Interaction, View, WeakView};

/// Keeps a view [tracking](View::begin_tracking) until this and its other holds have been dropped.
#[must_use = "dropping a hold ends it"]
#[derive(Debug)]
pub struct TrackingHold {
    view: WeakView,
    holds: Rc<Holds>,
}

#[derive(Debug, Default)]
struct Holds(Cell<usize>);

impl Interaction for Holds {
    fn handle_event(&self, _: &View, _: &Event) -> Response {
        Response::Ignored
    }
}

impl View {
    /// As [`begin_tracking`](Self::begin_tracking), for a view that can be in several gestures at once, such as a scroll
    /// and a zoom: the first to end does not end the others. Drop the hold also at [`Event::Cancelled`].
    pub fn hold_tracking(&self) -> TrackingHold {
        let holds = self.interaction_or_default::<Holds>();
        holds.0.update(|count| count + 1);
        self.begin_tracking();
        TrackingHold { view: self.downgrade(), holds }
    }
}

impl Drop for TrackingHold {
    fn drop(&mut self) {
        self.holds.0.update(|count| count - 1);
        if let Some(view) = self.view.upgrade().filter(|_| self.holds.0.get() == 0) {
            view.end_tracking();
        }
    }
}

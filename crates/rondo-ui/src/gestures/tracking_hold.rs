//! Lets several gestures of one view keep the loop in Tracking together.

use std::cell::Cell;
use std::rc::Rc;

use crate::tree::{Interaction, View, WeakView};

/// Keeps a view [tracking](View::begin_tracking) until all of the view's holds have been dropped. Get one from
/// [`View::hold_tracking`].
#[must_use = "dropping a hold ends it"]
#[derive(Debug)]
pub struct TrackingHold {
    view: WeakView,
    holds: Rc<Holds>,
}

#[derive(Debug, Default)]
struct Holds(Cell<usize>);

impl Interaction for Holds {}

impl View {
    /// Like [`begin_tracking`](Self::begin_tracking), but tracking lasts until you drop the returned hold and all of
    /// this view's others.
    ///
    /// Use it if a view can be in several gestures at once, such as a scroll and a zoom. Drop the hold when the gesture
    /// ends, and also on [`Event::Cancelled`](crate::Event::Cancelled).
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

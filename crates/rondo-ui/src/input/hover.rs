//! Which views the pointer is over.

use std::time::Instant;

use rondo_loop::Timer;

use super::dispatcher::Dispatcher;
use super::recipient::Recipient;
use crate::cursor::Cursor;
use crate::event::Event;
use crate::geometry::Point;
use crate::tree::{View, WeakView};

impl Dispatcher {
    pub(crate) fn cursor(&self) -> Cursor {
        let pressed = self.presses.borrow().first().and_then(|press| press.holder.borrow().view());
        pressed.or_else(|| self.hovered()).map(|view| view.cursor()).unwrap_or_default()
    }

    pub(crate) fn hovered(&self) -> Option<View> {
        self.hover.views.borrow().first()?.upgrade()
    }

    /// Call after layout. If other views are now under the pointer, this notifies them from a timer, because their
    /// handlers must run outside the commit. The timer fires at `next_frame`, when the loop wakes anyway if views are
    /// still moving.
    pub(crate) fn check_hover(&self, next_frame: Instant) {
        if self.hover.timer.borrow().is_some() || self.views_under_pointer() == *self.hover.views.borrow() {
            return;
        }
        let this = self.this.clone();
        self.hover.timer.replace(Some(Timer::at(next_frame).label("hover").start(move |_| {
            if let Some(this) = this.upgrade() {
                this.hover_at(this.hover.position.get());
                // The commit updates the cursor's shape.
                this.request_commit();
            }
        })));
    }

    /// Tells views that the pointer has come or gone.
    pub(super) fn hover_at(&self, position: Option<Point>) {
        self.hover.timer.take();
        self.hover.position.set(position);
        self.hover.views.replace(self.views_under_pointer());
        while let Some((view, event)) = self.next_hover_event() {
            Recipient::View(view).tell(&event);
        }
    }

    fn views_under_pointer(&self) -> Vec<WeakView> {
        let position = self.hover.position.get().filter(|_| self.grab().is_none());
        let innermost = position.and_then(|position| self.layers.hit_test(position));
        innermost.iter().flat_map(View::ancestry).map(|view| view.downgrade()).collect()
    }

    /// Exits from the inside out, and then entries from the outside in. A nested run goes on from where this has got.
    fn next_hover_event(&self) -> Option<(WeakView, Event)> {
        let (hovered, mut entered) = (self.hover.views.borrow(), self.hover.entered.borrow_mut());
        if let Some(index) = entered.iter().position(|view| !hovered.contains(view)) {
            return Some((entered.remove(index), Event::PointerExited));
        }
        let view = hovered.iter().rfind(|view| !entered.contains(view))?;
        entered.insert(0, view.clone());
        Some((view.clone(), Event::PointerEntered))
    }
}

impl View {
    /// The direct subview that the pointer is over, if any.
    pub fn hovered_subview(&self) -> Option<View> {
        let dispatcher = self.dispatcher()?;
        let views = dispatcher.hover.views.borrow();
        views.windows(2).find(|pair| pair[1].is(self))?[0].upgrade()
    }

    /// The pointer's position in this view's coordinates, or `None` if the pointer is not over this view.
    pub fn pointer_position(&self) -> Option<Point> {
        let dispatcher = self.dispatcher().filter(|each| each.hover.views.borrow().iter().any(|view| view.is(self)))?;
        self.convert_point_from_window(dispatcher.hover.position.get()?)
    }
}

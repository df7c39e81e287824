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

    /// Call when views have their places for a frame. Those that came under the pointer or left it hear so outside the
    /// commit, where a run can start, and at `next_frame`, when the loop wakes anyway if things are still moving.
    pub(crate) fn check_hover(&self, next_frame: Instant) {
        if self.hover.timer.borrow().is_some() || self.views_under_pointer() == *self.hover.views.borrow() {
            return;
        }
        let this = self.this.clone();
        self.hover.timer.replace(Some(Timer::at(next_frame).label("hover").start(move |_| {
            if let Some(this) = this.upgrade() {
                this.hover_at(this.hover.position.get());
                // The commit shapes the pointer.
                if this.root.context().is_some() {
                    this.context.clock.request_commit();
                }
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
    /// The subview that the pointer is over.
    pub fn hovered_subview(&self) -> Option<View> {
        let dispatcher = self.dispatcher()?;
        let views = dispatcher.hover.views.borrow();
        views.windows(2).find(|pair| pair[1].is(self))?[0].upgrade()
    }

    /// Where the pointer is in this view, while it is over this view or one inside it.
    pub fn pointer_position(&self) -> Option<Point> {
        let dispatcher = self.dispatcher().filter(|each| each.hover.views.borrow().iter().any(|view| view.is(self)))?;
        self.convert_point_from_window(dispatcher.hover.position.get()?)
    }
}

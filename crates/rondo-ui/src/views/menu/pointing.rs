//! Working a menu with the pointer.

use std::rc::Rc;
use std::time::Duration;

use rondo_loop::Timer;

use super::entries::Entry;
use super::panel::Panel;
use crate::event::{Event, PointerEvent, PointerKind, Response};
use crate::geometry::Point;

/// How long the pointer rests before a submenu opens or closes.
const PAUSE: Duration = Duration::from_millis(200);
/// Releasing the press that opened a menu chooses an item only if the pointer has moved this far, or half as far after
/// being held for `PAUSE`.
const MIN_DRAG: f64 = 20.0;

impl Panel {
    pub(super) fn handle_pointer(self: &Rc<Self>, event: &Event) -> Response {
        match event {
            Event::PointerDown(pointer) => {
                self.root().opening.take();
                if let Some(panel) = self.highlight_at(pointer.window_position) {
                    panel.expand();
                }
            }
            // A finger that went down in the menu scrolls it.
            Event::PointerDragged(pointer)
                if pointer.kind != PointerKind::Mouse && self.root().opening.get().is_none() =>
            {
                self.highlight_at(pointer.window_position);
                return Response::Ignored;
            }
            Event::PointerMoved(pointer) | Event::PointerDragged(pointer) => {
                _ = self.highlight_at(pointer.window_position)
            }
            Event::PointerUp(pointer) => self.release(pointer),
            Event::PointerExited if self.last_pointer.take().is_some() => self.pointer_left(),
            Event::ContextMenu(_) => {}
            _ => return Response::Ignored,
        }
        Response::Handled
    }

    fn release(self: &Rc<Self>, pointer: &PointerEvent) {
        let is_meant = self.root().opening.take().is_none_or(|(origin, time)| {
            let is_slow = pointer.time.saturating_duration_since(time) >= PAUSE;
            (pointer.window_position - origin).length() >= if is_slow { MIN_DRAG / 2.0 } else { MIN_DRAG }
        });
        let Some(panel) = is_meant.then(|| self.highlight_at(pointer.window_position)).flatten() else { return };
        match panel.item_at(pointer.window_position).map(|index| (index, &panel.items[index].1.entry)) {
            Some((index, Entry::Command(_))) => panel.choose(index),
            Some(_) => _ = panel.expand(),
            None => {}
        }
    }

    /// Highlights what is at `point` in any of the menu's panels, and returns that panel.
    fn highlight_at(self: &Rc<Self>, point: Point) -> Option<Rc<Self>> {
        let panels: Vec<_> = std::iter::successors(Some(self.root()), |panel| Some(panel.submenu()?.1)).collect();
        let under =
            panels.iter().rfind(|panel| panel.view().is_some_and(|view| view.frame_in_window().contains(point)));
        for other in panels.iter().filter(|panel| under.is_none_or(|under| !Rc::ptr_eq(under, panel))) {
            if other.last_pointer.take().is_some() {
                other.pointer_left();
            }
        }
        under.inspect(|panel| panel.hover(point)).cloned()
    }

    fn hover(self: &Rc<Self>, point: Point) {
        let (index, last) = (self.item_at(point), self.last_pointer.replace(Some(point)));
        // On its way to an open submenu the pointer may cross other items, and take its time.
        let nears = |(_, submenu): (usize, Rc<Self>)| {
            let middle = submenu.view().map_or(point.x, |view| view.frame_in_window().center().x);
            last.is_some_and(|last| (middle - point.x).abs() < (middle - last.x).abs())
        };
        if index == self.highlighted.get() && last.is_some() && !self.submenu().is_some_and(nears) {
            return;
        }
        self.set_highlighted(index);
        let has_submenu = index.is_some_and(|index| matches!(self.items[index].1.entry, Entry::Submenu(..)));
        let (this, expanded) = (Rc::downgrade(self), self.submenu().map(|(index, _)| index));
        let expand = move || _ = this.upgrade().map(|this| this.expand());
        self.submenu_timer.set(
            (index.filter(|_| has_submenu) != expanded)
                .then(|| Timer::after(PAUSE).label("submenu").start_once(expand)),
        );
    }

    /// The pointer has left, so only the item of an open submenu stays lit.
    fn pointer_left(&self) {
        self.submenu_timer.take();
        self.set_highlighted(self.submenu().map(|(index, _)| index));
    }

    /// The enabled item at a point of the window.
    fn item_at(&self, point: Point) -> Option<usize> {
        let hit = self.scroll_view.hit_test(self.scroll_view.convert_point_from_window(point)?)?;
        self.items.iter().position(|(view, _)| *view == hit).filter(|&index| self.is_enabled(index))
    }
}

//! Turns wheels, touchpads, drags, keys and scrollbars into motion.

use std::time::Duration;

use rondo_loop::RunLoop;

use super::scrollbar::BarAction;
use super::state::{ActiveInput, Scroller, ThumbMove};
use crate::accessibility::AccessibilityAction;
use crate::event::{
    Event, Key, Modifiers, PointerButton, PointerEvent, Response, ScrollDelta, ScrollEvent, ScrollPhase,
};
use crate::geometry::{Axis, Point, clamp_coordinate};
use crate::tree::View;

/// The distance of one wheel notch, and of one arrow key.
const STEP: f64 = 60.0;
/// A page keeps this share of the old viewport in sight.
const PAGE_OVERLAP: f64 = 0.1;
/// A press that moves less than this is still a click.
pub(crate) const DRAG_THRESHOLD: f64 = 6.0;
const STEP_GLIDE: Duration = Duration::from_millis(160);

impl Scroller {
    /// Stops coasting content when it is pressed. If that pointer [can pan](Self::pans_with), the press does not reach
    /// the views inside. Call this from [`Behavior::capture_event`](crate::Behavior::capture_event).
    pub fn capture_event(&self, view: &View, event: &Event) -> Response {
        let Event::PointerDown(pointer) = event else { return Response::Ignored };
        let hit = view.hit_test(pointer.position);
        let on_content = !self.bars.borrow().iter().any(|(_, bar)| Some(bar) == hit.as_ref());
        let grabs = on_content && pointer.button == PointerButton::Primary;
        let pans = grabs && self.pans_with(pointer.kind);
        self.press.set(pans.then_some(pointer.window_position));
        let catches = grabs && Axis::BOTH.iter().any(|&axis| self.physics(axis).is_coasting());
        if catches {
            self.each_axis(|_, state| state.stop());
            if pans {
                self.set_input(ActiveInput::Caught);
            } else {
                self.let_go(Point::ZERO, pointer.time);
                self.after_change();
            }
        }
        Response::handled_if(catches && pans)
    }

    /// Scrolls if `event` asks for that. Call this from [`Behavior::handle_event`](crate::Behavior::handle_event).
    pub fn handle_event(&self, view: &View, event: &Event) -> Response {
        Response::handled_if(match event {
            Event::PointerDown(_) => return self.capture_event(view, event),
            Event::PointerDragged(pointer) => self.drag(view, pointer),
            Event::PointerUp(pointer) if self.has_pointer() => {
                self.release(pointer.time);
                true
            }
            Event::Scroll(scroll) => self.scroll(scroll),
            Event::KeyDown(key) => self.key(key.key, key.modifiers),
            Event::Accessibility(AccessibilityAction::ScrollBackward) => self.key(Key::PageUp, Modifiers::NONE),
            Event::Accessibility(AccessibilityAction::ScrollForward) => self.key(Key::PageDown, Modifiers::NONE),
            // A press that merely passed through this view has not disturbed its motion.
            Event::Cancelled if self.tracking.borrow().is_some() && (!view.is_tracking() || self.has_pointer()) => {
                self.each_axis(|_, state| state.jump_to(state.position()));
                self.input.set(ActiveInput::None);
                self.after_change();
                true
            }
            _ => false,
        })
    }

    fn has_pointer(&self) -> bool {
        matches!(self.input.get(), ActiveInput::Caught | ActiveInput::Pointer(_))
    }

    fn drag(&self, view: &View, pointer: &PointerEvent) -> bool {
        let (Some(press), at) = (self.press.get(), pointer.window_position) else { return false };
        // Positions stay in the window, because the view itself may move during the drag.
        let from_window = view.transform_from_window();
        let way_from = |start: Point| from_window.apply_to_vector(start - at);
        let from = match self.input.get() {
            ActiveInput::Pointer(last) => last,
            _ if (press - at).length() >= DRAG_THRESHOLD && self.accepts(way_from(press), ScrollDelta::Pixels) => press,
            _ => return false,
        };
        self.set_input(ActiveInput::Pointer(at));
        self.pull(way_from(from), pointer.time);
        true
    }

    fn scroll(&self, scroll: &ScrollEvent) -> bool {
        let (ScrollDelta::Notches(delta) | ScrollDelta::Pixels(delta)) = scroll.delta;
        let mut delta = Point::new(clamp_coordinate(delta.x), clamp_coordinate(delta.y));
        let is_wheel = matches!(scroll.delta, ScrollDelta::Notches(_));
        if is_wheel && delta.x == 0.0 && scroll.modifiers.contains(Modifiers::SHIFT) {
            delta = Point::new(delta.y, 0.0);
        }
        let unit = if is_wheel { ScrollDelta::Notches } else { ScrollDelta::Pixels };
        let continues = matches!(self.input.get(), ActiveInput::Events | ActiveInput::SystemMomentum);
        if self.is_held() || !continues && !self.accepts(delta, unit) {
            return self.is_held();
        }
        if is_wheel {
            self.step(Point::new(delta.x * STEP, delta.y * STEP));
        } else if self.input.get() == ActiveInput::SystemMomentum {
            self.each_axis(|axis, state| {
                if !state.is_moving() {
                    state.jump_to(state.position() + axis.of(delta));
                }
            });
            self.set_input(ActiveInput::SystemMomentum);
        } else {
            self.set_input(ActiveInput::Events);
            self.pull(delta, scroll.time);
            match scroll.phase {
                ScrollPhase::Moved => {}
                ScrollPhase::Lifted => self.release(scroll.time),
                ScrollPhase::LiftedWithSystemMomentum => {
                    self.let_go(Point::ZERO, scroll.time);
                    self.set_input(ActiveInput::SystemMomentum);
                }
            }
        }
        true
    }

    fn key(&self, key: Key, modifiers: Modifiers) -> bool {
        // Keys that name no axis scroll the vertical one, unless only the other can move.
        let main = if self.physics(Axis::Vertical).extent().travel() > 0.0 { Axis::Vertical } else { Axis::Horizontal };
        let extent = self.physics(main).extent();
        let delta = match (key, modifiers) {
            (Key::Up, Modifiers::NONE) => Axis::Vertical.vector(-STEP),
            (Key::Down, Modifiers::NONE) => Axis::Vertical.vector(STEP),
            (Key::Left, Modifiers::NONE) => Axis::Horizontal.vector(-STEP),
            (Key::Right, Modifiers::NONE) => Axis::Horizontal.vector(STEP),
            (Key::PageUp, Modifiers::NONE) | (Key::Character(' '), Modifiers::SHIFT) => self.page(main, -1.0),
            (Key::PageDown | Key::Character(' '), Modifiers::NONE) => self.page(main, 1.0),
            (Key::Home | Key::End, Modifiers::NONE | Modifiers::COMMAND)
                if extent.travel() > 0.0 && !self.is_held() =>
            {
                self.update_physics(main, |state| {
                    state.jump_to(if key == Key::Home { extent.min } else { extent.max })
                });
                self.set_input(ActiveInput::Events);
                return true;
            }
            _ => return false,
        };
        let moves = !self.is_held() && self.can_scroll(delta);
        if moves {
            self.step(delta);
        }
        moves
    }

    pub(super) fn bar_action(&self, axis: Axis, action: BarAction) {
        if let BarAction::Press | BarAction::Release = action {
            self.bar_holds.update(|holds| holds + 1);
        }
        match action {
            BarAction::Press => self.update_physics(axis, |state| state.jump_to(state.position())),
            BarAction::Drag { from, to } => {
                let from = self.thumb_move.get().map_or(from, |earlier| earlier.from);
                self.thumb_move.set(Some(ThumbMove { axis, from, to }));
            }
            BarAction::Page(direction) => self.glide(self.page(axis, direction)),
            BarAction::Release => {
                self.let_go(Point::ZERO, RunLoop::current().now());
                return self.after_change();
            }
        }
        self.set_input(ActiveInput::Bar);
    }

    fn page(&self, axis: Axis, direction: f64) -> Point {
        axis.vector(direction * (self.physics(axis).extent().viewport * (1.0 - PAGE_OVERLAP)).round())
    }

    /// Whether a new gesture belongs here. At an edge it does only if no enclosing view could use it.
    fn accepts(&self, delta: Point, unit: fn(Point) -> ScrollDelta) -> bool {
        let outer_can = |view: View| {
            let mut delta = unit(delta);
            view.ancestry().zip(view.ancestry().skip(1)).any(|(inner, outer)| {
                delta = delta.transformed(inner.transform_to_superview());
                let (ScrollDelta::Notches(direction) | ScrollDelta::Pixels(direction)) = delta;
                outer.can_scroll(direction)
            })
        };
        self.can_scroll(delta)
            || delta != Point::ZERO
                && self.physics(Axis::dominant(delta)).extent().travel() > 0.0
                && !self.view().is_some_and(outer_can)
    }

    fn step(&self, delta: Point) {
        self.glide(delta);
        self.set_input(ActiveInput::Events);
    }

    fn glide(&self, delta: Point) {
        let (start, jumps) = (self.motion_start(), self.reduces_motion());
        self.each_axis(|axis, state| {
            if self.is_programmed() {
                state.stop();
            }
            if axis.of(delta) != 0.0 && jumps {
                state.jump_to(state.position() + axis.of(delta));
            } else if axis.of(delta) != 0.0 {
                state.glide_by(axis.of(delta), start, STEP_GLIDE);
            }
        });
    }
}

//! Turns wheels, touchpads, drags, keys and scrollbars into motion, and keeps the loop in Tracking meanwhile.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::{Duration, Instant};

use accesskit::{Action, Role};
use rondo_loop::{RunLoop, Timer};

use super::scrollbar::{BarAction, Scrollbar};
use crate::accessibility::{AccessibilityAction, Description};
use crate::callback::Slot;
use crate::event::{
    Event, Key, Modifiers, PointerButton, PointerEvent, Response, ScrollDelta, ScrollEvent, ScrollPhase,
};
use crate::geometry::{Axis, Point, clamp_coordinate};
use crate::scroll_physics::{Extent, GESTURE_QUIET, ScrollAxis, VelocityTracker};
use crate::tree::{View, WeakView};

/// The distance of one wheel notch, and of one arrow key.
const STEP: f64 = 60.0;
/// A page keeps this share of the old viewport in sight.
const PAGE_OVERLAP: f64 = 0.1;
/// A press that moves less than this is still a click.
const DRAG_THRESHOLD: f64 = 6.0;
const STEP_GLIDE: Duration = Duration::from_millis(160);
const PROGRAMMED_GLIDE: Duration = Duration::from_millis(300);

/// Whether a change of position is shown as motion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Animation {
    /// The next frame shows the new position.
    Immediate,
    /// The content glides there in 0.3 s.
    Animated,
}

/// What the user is doing now. A gesture also lasts while its motion does.
#[derive(Clone, Copy, Default, PartialEq)]
enum Grip {
    #[default]
    None,
    /// A press has stopped the content, and has not yet moved.
    Caught,
    /// The pointer holds the content, and was last here.
    Pointer(Point),
    Bar,
    /// Wheel, key or touchpad events are coming, and only a pause will tell that they have stopped.
    Events,
    /// As `Events`, but they are the system's momentum, which must not stretch the rubber band.
    SystemMomentum,
}

/// A move of a scrollbar's thumb, in shares of its travel, that no layout has followed yet.
#[derive(Clone, Copy)]
pub(crate) struct ThumbMove {
    axis: Axis,
    pub(crate) from: f64,
    pub(crate) to: f64,
}

/// The scrolling of one view. That view's layout gives it extents, reads its position and calls `finish_layout`.
#[derive(Default)]
pub(crate) struct Scroller {
    this: Weak<Self>,
    view: RefCell<WeakView>,
    axes: [Cell<ScrollAxis>; 2],
    bars: RefCell<Vec<(Axis, View)>>,
    grip: Cell<Grip>,
    in_gesture: Cell<bool>,
    /// Whether the gesture began on an item that has left the cell around this view.
    is_orphaned: Cell<bool>,
    /// Where the latest press inside the view began, in the window.
    press: Cell<Option<Point>>,
    velocity: RefCell<VelocityTracker>,
    quiet: Cell<Option<Timer>>,
    /// The time of the frame that last moved the content, while it still moves.
    sampled: Cell<Option<Instant>>,
    frame_requested: Cell<bool>,
    request: Cell<Option<(Point, Animation)>>,
    thumb_move: Cell<Option<ThumbMove>>,
    /// How often a scrollbar has been pressed or released.
    bar_holds: Cell<u64>,
    /// The offset that an animated request is on its way to.
    goal: Cell<Option<Point>>,
    /// Whether the program has started a glide since the user last did anything.
    programmed: Cell<bool>,
    reported: Cell<Point>,
    pub(super) on_begin: Slot<dyn Fn()>,
    pub(super) on_move: Slot<dyn Fn(Point)>,
    pub(super) on_end: Slot<dyn Fn()>,
}

impl Scroller {
    pub(crate) fn new() -> Rc<Self> {
        Rc::new_cyclic(|this| Self { this: this.clone(), ..Self::default() })
    }

    /// Adds a scrollbar for each of `axes` to `view`, whose content must go behind them.
    pub(crate) fn attach(&self, view: &View, axes: &[Axis]) {
        self.view.replace(view.downgrade());
        for &axis in axes {
            let this = self.this.clone();
            let bar = Scrollbar::view(axis, move |action| _ = this.upgrade().map(|this| this.bar_action(axis, action)));
            view.add_subview(&bar);
            self.bars.borrow_mut().push((axis, bar));
        }
    }

    pub(crate) fn axis(&self, axis: Axis) -> ScrollAxis {
        self.axes[axis as usize].get()
    }

    pub(crate) fn update(&self, axis: Axis, change: impl FnOnce(&mut ScrollAxis)) {
        let mut state = self.axis(axis);
        change(&mut state);
        self.axes[axis as usize].set(state);
    }

    pub(crate) fn set_extent(&self, axis: Axis, extent: Extent) {
        self.update(axis, |state| state.set_extent(extent));
    }

    /// The distance scrolled from the start of the content.
    pub(super) fn offset(&self) -> Point {
        let [x, y] = Axis::BOTH.map(|axis| self.axis(axis).position() - self.axis(axis).extent().min);
        Point::new(x, y)
    }

    pub(crate) fn is_programmed(&self) -> bool {
        self.programmed.get()
    }

    /// The offset is applied at layout, when the content's size is known.
    pub(super) fn request_offset(&self, offset: Point, animation: Animation) {
        self.thumb_move.take();
        self.request.set(Some((offset, animation)));
    }

    pub(crate) fn cancel_request(&self) {
        self.request.take();
        self.thumb_move.take();
        self.goal.take();
    }

    /// For content that maps the thumb by itself, before [`apply_request`](Self::apply_request) does.
    pub(crate) fn take_thumb_move(&self) -> Option<ThumbMove> {
        self.thumb_move.take()
    }

    /// A number that stays the same for as long as a scrollbar is held.
    pub(crate) fn bar_hold(&self) -> u64 {
        self.bar_holds.get()
    }

    /// Returns whether an offset had been asked for.
    pub(crate) fn apply_request(&self) -> bool {
        if let Some(ThumbMove { axis, to, .. }) = self.take_thumb_move() {
            self.update(axis, |state| state.jump_to(state.extent().min + to * state.extent().travel()));
        }
        let Some((offset, animation)) = self.request.take() else {
            self.steer_to_goal();
            return false;
        };
        Axis::BOTH.into_iter().for_each(|axis| self.move_to(axis, self.position_of(axis, offset), animation));
        self.goal.set((animation == Animation::Animated).then_some(offset));
        true
    }

    /// A list measures the rows that a glide passes, which moves both ends of its content.
    fn steer_to_goal(&self) {
        let Some(goal) = self.goal.take().filter(|_| self.is_programmed()) else { return };
        for axis in Axis::BOTH {
            let position = self.position_of(axis, goal);
            self.update(
                axis,
                |state| if state.is_moving() { state.retarget(position) } else { state.jump_to(position) },
            );
        }
        self.goal.set(self.is_moving().then_some(goal));
    }

    fn position_of(&self, axis: Axis, offset: Point) -> f64 {
        self.axis(axis).extent().min + if axis.of(offset).is_nan() { 0.0 } else { axis.of(offset) }
    }

    pub(crate) fn move_to(&self, axis: Axis, position: f64, animation: Animation) {
        match animation {
            Animation::Immediate => self.update(axis, |state| state.jump_to(position)),
            Animation::Animated => {
                let start = self.motion_start();
                self.update(axis, |state| state.glide_to(position, start, PROGRAMMED_GLIDE));
                self.programmed.set(true);
                self.request_frame();
            }
        }
    }

    pub(crate) fn finish_layout(&self, view: &View) {
        for (axis, bar) in self.bars.borrow().clone() {
            Scrollbar::update(&bar, view.bounds(), self.axis(axis).extent(), self.axis(axis).position());
        }
        let offset = self.offset();
        if self.reported.replace(offset) != offset
            && let Some(on_move) = self.on_move.get()
        {
            on_move(offset);
        }
    }

    /// A press on coasting content only stops it, and does not reach the views inside.
    pub(crate) fn capture_event(&self, view: &View, event: &Event) -> Response {
        let Event::PointerDown(pointer) = event else { return Response::Ignored };
        let hit = view.hit_test(pointer.position);
        let on_content = !self.bars.borrow().iter().any(|(_, bar)| Some(bar) == hit.as_ref());
        let grabs = on_content && pointer.button == PointerButton::Primary;
        self.press.set(grabs.then_some(pointer.window_position));
        let catches = grabs && Axis::BOTH.iter().any(|&axis| self.axis(axis).is_coasting());
        if catches {
            self.each_axis(|_, state| state.stop());
            self.take_grip(Grip::Caught);
        }
        Response::handled_if(catches)
    }

    pub(crate) fn handle_event(&self, view: &View, event: &Event) -> Response {
        Response::handled_if(match event {
            Event::PointerDown(_) => return self.capture_event(view, event),
            Event::PointerDragged(pointer) => self.drag(view, pointer),
            Event::PointerUp(pointer) if matches!(self.grip.get(), Grip::Caught | Grip::Pointer(_)) => {
                self.release(pointer.time);
                true
            }
            Event::Scroll(scroll) => self.scroll(scroll),
            Event::KeyDown(key) => self.key(key.key, key.modifiers),
            Event::Accessibility(AccessibilityAction::ScrollBackward) => self.key(Key::PageUp, Modifiers::NONE),
            Event::Accessibility(AccessibilityAction::ScrollForward) => self.key(Key::PageDown, Modifiers::NONE),
            // A press that merely passed through this view has not disturbed its motion.
            Event::Cancelled if self.in_gesture.get() && (!view.is_tracking() || self.grip.get() == Grip::Caught) => {
                self.each_axis(|_, state| state.jump_to(state.position()));
                self.grip.set(Grip::None);
                self.settle();
                true
            }
            _ => false,
        })
    }

    pub(crate) fn describe(&self, role: Role) -> Description {
        let mut description = Description::new(role);
        description.set_clips_children();
        description.add_action(Action::ScrollUp);
        description.add_action(Action::ScrollDown);
        description
    }

    fn drag(&self, view: &View, pointer: &PointerEvent) -> bool {
        let (Some(press), at) = (self.press.get(), pointer.window_position) else { return false };
        // Positions stay in the window, because the view itself may move during the drag.
        let from_window = view.transform_from_window();
        let way_from = |start: Point| from_window.apply_to_vector(start - at);
        let from = match self.grip.get() {
            Grip::Pointer(last) => last,
            _ if (press - at).length() >= DRAG_THRESHOLD && self.accepts(way_from(press), ScrollDelta::Pixels) => press,
            _ => return false,
        };
        self.take_grip(Grip::Pointer(at));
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
        let continues = matches!(self.grip.get(), Grip::Events | Grip::SystemMomentum);
        if self.is_held() || !continues && !self.accepts(delta, unit) {
            return self.is_held();
        }
        if is_wheel {
            self.step(Point::new(delta.x * STEP, delta.y * STEP));
        } else if self.grip.get() == Grip::SystemMomentum {
            self.each_axis(|axis, state| {
                if !state.is_moving() {
                    state.jump_to(state.position() + axis.of(delta));
                }
            });
            self.take_grip(Grip::SystemMomentum);
        } else {
            self.take_grip(Grip::Events);
            self.pull(delta, scroll.time);
            match scroll.phase {
                ScrollPhase::Moved => {}
                ScrollPhase::Lifted => self.release(scroll.time),
                ScrollPhase::LiftedWithSystemMomentum => {
                    self.let_go(Point::ZERO, scroll.time);
                    self.take_grip(Grip::SystemMomentum);
                }
            }
        }
        true
    }

    fn key(&self, key: Key, modifiers: Modifiers) -> bool {
        // Keys that name no axis scroll the vertical one, unless only the other can move.
        let main = if self.axis(Axis::Vertical).extent().travel() > 0.0 { Axis::Vertical } else { Axis::Horizontal };
        let extent = self.axis(main).extent();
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
                self.update(main, |state| state.jump_to(if key == Key::Home { extent.min } else { extent.max }));
                self.take_grip(Grip::Events);
                return true;
            }
            _ => return false,
        };
        let moves = !self.is_held() && self.can_move(delta);
        if moves {
            self.step(delta);
        }
        moves
    }

    fn bar_action(&self, axis: Axis, action: BarAction) {
        if let BarAction::Press | BarAction::Release = action {
            self.bar_holds.update(|holds| holds + 1);
        }
        match action {
            BarAction::Press => self.update(axis, |state| state.jump_to(state.position())),
            BarAction::Drag { from, to } => {
                let from = self.thumb_move.get().map_or(from, |earlier| earlier.from);
                self.thumb_move.set(Some(ThumbMove { axis, from, to }));
            }
            BarAction::Page(direction) => self.glide(self.page(axis, direction)),
            BarAction::Release => {
                self.let_go(Point::ZERO, RunLoop::current().now());
                return self.settle();
            }
        }
        self.take_grip(Grip::Bar);
    }

    fn page(&self, axis: Axis, direction: f64) -> Point {
        axis.vector(direction * (self.axis(axis).extent().viewport * (1.0 - PAGE_OVERLAP)).round())
    }

    pub(crate) fn can_move(&self, delta: Point) -> bool {
        let axis = Axis::dominant(delta);
        self.axis(axis).can_move(axis.of(delta))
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
        self.can_move(delta)
            || delta != Point::ZERO
                && self.axis(Axis::dominant(delta)).extent().travel() > 0.0
                && !self.view().is_some_and(outer_can)
    }

    fn step(&self, delta: Point) {
        self.glide(delta);
        self.take_grip(Grip::Events);
    }

    fn glide(&self, delta: Point) {
        let start = self.motion_start();
        self.each_axis(|axis, state| {
            if self.is_programmed() {
                state.stop();
            }
            if axis.of(delta) != 0.0 {
                state.glide_by(axis.of(delta), start, STEP_GLIDE);
            }
        });
    }

    /// From rest, motion starts one frame back, so that the very next frame has already moved.
    fn motion_start(&self) -> Instant {
        let now = RunLoop::current().now();
        let back = now.checked_sub(self.view().map_or(Duration::ZERO, |view| view.frame_interval())).unwrap_or(now);
        self.sampled.get().map_or(back, |sampled| sampled.max(back))
    }

    fn pull(&self, delta: Point, time: Instant) {
        if delta != Point::ZERO {
            self.velocity.borrow_mut().record(time, delta);
        }
        self.each_axis(|axis, state| state.drag_by(axis.of(delta)));
    }

    fn release(&self, time: Instant) {
        let velocity = self.velocity.borrow_mut().take(time);
        self.let_go(velocity, time);
        self.settle();
    }

    fn let_go(&self, velocity: Point, time: Instant) {
        self.velocity.take();
        self.each_axis(|axis, state| {
            if !state.is_moving() {
                state.release(axis.of(velocity), time);
            }
        });
        self.grip.set(Grip::None);
    }

    /// Skips an axis whose content fits, which should not even stretch.
    fn each_axis(&self, mut change: impl FnMut(Axis, &mut ScrollAxis)) {
        for axis in Axis::BOTH {
            let state = self.axis(axis);
            if state.extent().travel() > 0.0 || state.position() != state.extent().min {
                self.update(axis, |state| change(axis, state));
            }
        }
    }

    fn is_held(&self) -> bool {
        matches!(self.grip.get(), Grip::Caught | Grip::Pointer(_) | Grip::Bar)
    }

    fn is_moving(&self) -> bool {
        Axis::BOTH.iter().any(|&axis| self.axis(axis).is_moving())
    }

    fn take_grip(&self, grip: Grip) {
        self.grip.set(grip);
        self.programmed.set(false);
        if !self.is_held() {
            let this = self.this.clone();
            self.quiet.set(Some(Timer::after(GESTURE_QUIET).start(move |_| {
                if let Some(this) = this.upgrade() {
                    this.let_go(Point::ZERO, RunLoop::current().now());
                    this.settle();
                }
            })));
        }
        if let Some(view) = self.view().filter(|_| !self.in_gesture.replace(true)) {
            self.is_orphaned.set(false);
            view.begin_tracking();
            self.report(&view, |this| &this.on_begin);
        }
        self.settle();
    }

    /// Follows any change of grip or motion: asks for what must show, and ends the gesture if nothing is left of it.
    fn settle(&self) {
        let Some(view) = self.view() else { return };
        view.set_needs_layout();
        if !matches!(self.grip.get(), Grip::Events | Grip::SystemMomentum) {
            self.quiet.take();
        }
        if self.is_moving() {
            return self.request_frame();
        }
        self.sampled.set(None);
        if self.grip.get() == Grip::None && self.in_gesture.replace(false) {
            view.end_tracking();
            self.report(&view, |this| &this.on_end);
        }
    }

    /// The handlers may have captured the row of an item that has gone, so they hear no more of its gesture.
    pub(crate) fn forget_item(&self) {
        self.is_orphaned.set(true);
    }

    fn report(&self, view: &View, slot: fn(&Self) -> &Slot<dyn Fn()>) {
        if let Some(this) = self.this.upgrade().filter(|_| !self.is_orphaned.get() && slot(self).get().is_some()) {
            view.post_for_item(move |_| slot(&this).get().into_iter().for_each(|handler| handler()));
        }
    }

    fn request_frame(&self) {
        let Some(view) = self.view().filter(|_| !self.frame_requested.replace(true)) else { return };
        let this = self.this.clone();
        view.on_next_frame(move |_, time| {
            if let Some(this) = this.upgrade() {
                this.frame_requested.set(false);
                this.sampled.set(Some(time));
                Axis::BOTH.into_iter().for_each(|axis| this.update(axis, |state| state.advance(time)));
                this.settle();
            }
        });
    }

    pub(crate) fn view(&self) -> Option<View> {
        self.view.borrow().upgrade()
    }
}

//! Decides which views get each piece of input.
//!
//! An event goes down through its target's ancestors, which may capture it, and then up from the target until a view
//! handles it. All state is settled before any handler runs, because a handler may start a nested run that routes more.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::{Duration, Instant};

use rondo_loop::Timer;

use super::accessibility::Request;
use super::modality::Modality;
use crate::accessibility::AccessibilityAction;
use crate::cursor::Cursor;
use crate::event::{Event, Key, KeyEvent, Modifiers, PointerButton, PointerEvent, Response, ScrollEvent, ScrollPhase};
use crate::geometry::{Point, Rect};
use crate::platform::Input;
use crate::scroll_physics::GESTURE_QUIET;
use crate::transform::Transform;
use crate::tree::{FocusPolicy, Tenancy, View, Visibility, WeakView, WindowContext};

const DOUBLE_CLICK_TIME: Duration = Duration::from_millis(400);
const DOUBLE_CLICK_DISTANCE: f64 = 5.0;

#[derive(Clone, Copy)]
struct Place {
    bounds: Rect,
    from_window: Transform,
}

impl Place {
    fn of(view: &View) -> Self {
        Self { bounds: view.bounds(), from_window: view.transform_from_window() }
    }

    /// Where a point of the window is in the view, if it is inside.
    fn find(self, point: Point) -> Option<Point> {
        Some(self.from_window.apply(point)).filter(|&point| self.bounds.contains(point))
    }
}

pub(super) struct Router {
    root: View,
    context: Rc<WindowContext>,
    modality: Rc<Modality>,
    /// The pointer's last position, which a drag needs after the pointer has left.
    position: Cell<Point>,
    inside: Cell<bool>,
    modifiers: Cell<Modifiers>,
    /// The press that is held, or else the last one.
    press: Cell<Option<PointerEvent>>,
    /// Where the pressed view was when it was pressed, until the user drags or scrolls it away.
    pressed_place: Cell<Option<Place>>,
    /// The views under the pointer, innermost first.
    hovered: RefCell<Vec<WeakView>>,
    /// The views that have heard so. They lag behind while the handlers run.
    entered: RefCell<Vec<WeakView>>,
    /// Set while a commit has moved other views under the pointer, and they have not been told.
    hover_timer: RefCell<Option<Timer>>,
    /// The view that has the wheel or touchpad gesture, and the time of its last event.
    scrolling: RefCell<Option<(WeakView, Instant)>>,
}

impl Router {
    pub(super) fn new(root: View, context: Rc<WindowContext>, modality: Rc<Modality>) -> Rc<Self> {
        let (position, inside, modifiers, press, hovered, entered, hover_timer, scrolling) = Default::default();
        Rc::new(Self {
            root,
            context,
            modality,
            position,
            inside,
            modifiers,
            press,
            pressed_place: Cell::default(),
            hovered,
            entered,
            hover_timer,
            scrolling,
        })
    }

    pub(super) fn route(&self, input: Input, time: Instant) -> Response {
        self.context.deliver_notices();
        if let Input::PointerDown(_) | Input::KeyDown(_) = input {
            self.context.strokes.update(|strokes| strokes + 1);
        }
        let handler = match input {
            Input::PointerMoved(position) => self.pointer_moved(position, time),
            Input::PointerDown(button) => self.pointer_down(button, time),
            Input::PointerUp(button) => self.pointer_up(button, time),
            Input::Scroll(delta, phase) => {
                self.scroll(ScrollEvent { delta, phase, modifiers: self.modifiers.get(), time })
            }
            Input::KeyDown(key) => self.key_down(key),
            Input::KeyUp(key) => self.key_target().and_then(|target| self.send(&target, &Event::KeyUp(key))),
            Input::Ime(ime) => self.focus().and_then(|target| self.send(&target, &Event::Ime(ime))),
            Input::PointerLeft => {
                self.inside.set(false);
                self.update_hover();
                None
            }
            Input::PointerCancelled => {
                self.context.cancel_gestures(&self.root);
                None
            }
            Input::Modifiers(modifiers) => {
                self.modifiers.set(modifiers);
                None
            }
        };
        Response::handled_if(handler.is_some())
    }

    pub(super) fn perform(&self, view: &View, request: Request, time: Instant) {
        match request {
            _ if !self.is_ready(view) => {}
            Request::Focus if view.takes_focus() => self.move_focus_to(view),
            Request::Focus => {}
            Request::ScrollIntoView => view.scroll_into_view(),
            Request::Action(AccessibilityAction::Click) => {
                if view.deliver(&Event::Accessibility(AccessibilityAction::Click)) == Response::Ignored {
                    let position = view.frame_in_window().center();
                    let click = PointerEvent {
                        position,
                        window_position: position,
                        ..self.pointer(PointerButton::Primary, 1, time)
                    };
                    if let Some(handler) = self.send(view, &Event::PointerDown(click)) {
                        self.send(&handler, &Event::PointerUp(click));
                    }
                }
            }
            Request::Action(action) => _ = self.send(view, &Event::Accessibility(action)),
        }
    }

    /// The focused view, if input can reach it.
    pub(super) fn focus(&self) -> Option<View> {
        self.context.focused().filter(|view| self.reaches(view))
    }

    pub(super) fn cursor(&self) -> Cursor {
        let pressed = self.context.pressed.borrow().upgrade();
        pressed.or_else(|| self.hovered.borrow().first()?.upgrade()).map(|view| view.cursor()).unwrap_or_default()
    }

    /// Call when views have their places for a frame. Those that came under the pointer or left it hear so outside the
    /// commit, where a run can start, and at `next_frame`, when the loop wakes anyway if things are still moving.
    pub(super) fn check_hover(self: &Rc<Self>, next_frame: Instant) {
        if self.owes_hover()
            || self.views_under_pointer().map(|view| view.downgrade()).eq(self.hovered.borrow().clone())
        {
            return;
        }
        let this = Rc::downgrade(self);
        self.hover_timer.replace(Some(Timer::at(next_frame).label("hover").start(move |_| {
            if let Some(this) = this.upgrade() {
                this.update_hover();
                // The commit shapes the pointer.
                if this.root.context().is_some() {
                    this.context.clock.request_commit();
                }
            }
        })));
    }

    pub(super) fn owes_hover(&self) -> bool {
        self.hover_timer.borrow().is_some()
    }

    fn views_under_pointer(&self) -> impl Iterator<Item = View> {
        self.inside.get().then(|| self.under_pointer()).flatten().into_iter().flat_map(|view| view.ancestry())
    }

    /// Tells views that the pointer has come or gone.
    fn update_hover(&self) {
        self.hover_timer.take();
        self.hovered.replace(self.views_under_pointer().map(|view| view.downgrade()).collect());
        while let Some((view, event)) = self.next_hover_event() {
            if let Some(view) = view.upgrade() {
                view.deliver(&event);
            }
        }
    }

    /// Exits from the inside out, and then entries from the outside in. A nested run goes on from where this has got.
    fn next_hover_event(&self) -> Option<(WeakView, Event)> {
        let (hovered, mut entered) = (self.hovered.borrow(), self.entered.borrow_mut());
        if let Some(index) = entered.iter().position(|view| !hovered.contains(view)) {
            return Some((entered.remove(index), Event::PointerExited));
        }
        let view = hovered.iter().rfind(|view| !entered.contains(view))?;
        entered.insert(0, view.clone());
        Some((view.clone(), Event::PointerEntered))
    }

    fn pointer_moved(&self, position: Point, time: Instant) -> Option<View> {
        self.position.set(position);
        self.inside.set(true);
        self.update_hover();
        let Some((pressed, pointer)) = self.held(time) else {
            let event = Event::PointerMoved(self.pointer(PointerButton::Primary, 0, time));
            return self.send(&self.under_pointer()?, &event);
        };
        let handler = self.send_while_pressed(&pressed, &Event::PointerDragged(pointer))?;
        self.pressed_place.take();
        self.hand_press(&pressed, &handler);
        Some(handler)
    }

    fn pointer_down(&self, button: PointerButton, time: Instant) -> Option<View> {
        match self.held(time) {
            // The release went missing.
            Some((_, held)) if held.button == button => self.context.cancel_gestures(&self.root),
            Some(_) => return None,
            None => {}
        }
        let target = self.under_pointer()?;
        let previous = self.press.get().filter(|last| {
            last.button == button
                && time.saturating_duration_since(last.time) <= DOUBLE_CLICK_TIME
                && (last.window_position - self.position.get()).length() <= DOUBLE_CLICK_DISTANCE
        });
        let pointer = self.pointer(button, previous.map_or(0, |last| last.click_count) + 1, time);
        self.press.set(Some(pointer));
        self.context.pressed.replace(target.downgrade());
        self.context.set_focus_shown(false);
        if let Some(focusable) = target.ancestry().find(View::takes_focus) {
            focusable.focus();
        }
        self.pressed_place.take();
        let handler = self.send_while_pressed(&target, &Event::PointerDown(pointer))?;
        self.pressed_place.set(Some(Place::of(&handler)));
        self.hand_press(&target, &handler);
        Some(handler)
    }

    fn pointer_up(&self, button: PointerButton, time: Instant) -> Option<View> {
        let (pressed, mut pointer) = self.held(time).filter(|(_, pointer)| pointer.button == button)?;
        self.context.pressed.take();
        // If the program has moved the view from under a still pointer, the user has clicked it all the same.
        let at = pointer.window_position;
        if let Some(inside) = self.pressed_place.take().and_then(|then| then.find(at))
            && Place::of(&pressed).find(at).is_none()
        {
            pointer.window_position = pressed.convert_point_to_window(inside);
        }
        let arrived = Cell::new(false);
        let handler = self.send_where(&pressed, &Event::PointerUp(pointer), |view| {
            arrived.update(|arrived| arrived || *view == pressed);
            true
        });
        if !arrived.get() {
            cancel(&pressed);
        }
        handler
    }

    /// Gives the press to the view that handled one of its events, unless it ended meanwhile.
    fn hand_press(&self, from: &View, to: &View) {
        if from != to && self.context.pressed.borrow().is(from) {
            self.context.pressed.replace(to.downgrade());
            for view in from.ancestry().take_while(|view| view != to) {
                cancel(&view);
            }
        }
    }

    fn scroll(&self, scroll: ScrollEvent) -> Option<View> {
        self.pressed_place.take();
        let latched = self.scrolling.take().filter(|(_, last)| scroll.time < *last + GESTURE_QUIET);
        let handler = match latched.and_then(|(view, _)| view.upgrade()).filter(|view| self.is_ready(view)) {
            Some(view) => {
                view.deliver(&Event::Scroll(scroll));
                view
            }
            None => self.send(&self.under_pointer()?, &Event::Scroll(scroll))?,
        };
        if scroll.phase != ScrollPhase::Lifted {
            self.scrolling.replace(Some((handler.downgrade(), scroll.time)));
        }
        Some(handler)
    }

    fn key_down(&self, key: KeyEvent) -> Option<View> {
        let (is_tab, modifiers) = (key.key == Key::Tab, key.modifiers);
        if key.key != Key::Other {
            self.context.set_focus_shown(true);
        }
        self.send(&self.key_target()?, &Event::KeyDown(key)).or_else(|| {
            if !is_tab || !(modifiers - Modifiers::SHIFT).is_empty() {
                return None;
            }
            let mut order: Vec<_> = self.scope()?.unhidden_tree().collect();
            if modifiers == Modifiers::SHIFT {
                order.reverse();
            }
            let after_focus = order.iter().position(View::has_focus).map_or(0, |index| index + 1);
            order.rotate_left(after_focus);
            order.into_iter().find(View::takes_focus).inspect(|next| self.move_focus_to(next))
        })
    }

    fn move_focus_to(&self, view: &View) {
        self.context.set_focus_shown(true);
        view.scroll_into_view();
        view.focus();
    }

    pub(super) fn key_target(&self) -> Option<View> {
        let scope = self.scope()?;
        let by_default = |view: &View| view.focus_policy() == FocusPolicy::ByDefault && view.is_enabled();
        self.focus().or_else(|| scope.unhidden_tree().find(by_default)).or(Some(scope))
    }

    /// Returns the view that handled `event`.
    fn send(&self, target: &View, event: &Event) -> Option<View> {
        self.send_where(target, event, |_| true)
    }

    /// A handler on the way may end the press, and a view that heard of it after that would wait for its end for ever.
    fn send_while_pressed(&self, target: &View, event: &Event) -> Option<View> {
        self.send_where(target, event, |_| self.context.pressed.borrow().is(target))
    }

    /// Asks `admits` just before each view would see `event`.
    fn send_where(&self, target: &View, event: &Event, admits: impl Fn(&View) -> bool) -> Option<View> {
        let path: Vec<_> = target.ancestry().map(|view| (view.tenancy(), view)).collect();
        let sees =
            |(tenancy, view): &(Tenancy, View)| self.is_ready(view) && view.tenancy() == *tenancy && admits(view);
        let captured =
            path[1..].iter().rev().find(|step| sees(step) && step.1.offer_capture(event) == Response::Handled);
        let handled = || path.iter().find(|step| sees(step) && step.1.deliver(event) == Response::Handled);
        captured.or_else(handled).map(|(_, view)| view.clone())
    }

    /// Brings `view` up to date first, which may itself hide or disable it.
    fn is_ready(&self, view: &View) -> bool {
        self.context.deliver_notices();
        view.bring_up_to_date() && view.visibility() != Visibility::Absent && self.reaches(view)
    }

    /// A handler may have taken views out of the window, disabled them or opened a dialog over them.
    fn reaches(&self, view: &View) -> bool {
        view.context().is_some() && view.is_enabled() && self.scope().is_some_and(|scope| view.is_descendant_of(&scope))
    }

    fn scope(&self) -> Option<View> {
        self.modality.scope(&self.root)
    }

    fn under_pointer(&self) -> Option<View> {
        let scope = self.scope()?;
        scope.hit_test(scope.convert_point_from_window(self.position.get())?)
    }

    fn held(&self, time: Instant) -> Option<(View, PointerEvent)> {
        let (view, press) = (self.context.pressed.borrow().upgrade()?, self.press.get()?);
        Some((view, self.pointer(press.button, press.click_count, time)))
    }

    fn pointer(&self, button: PointerButton, click_count: u32, time: Instant) -> PointerEvent {
        let position = self.position.get();
        PointerEvent { position, window_position: position, button, click_count, modifiers: self.modifiers.get(), time }
    }
}

/// Tells `view` that another has its press, and pops its mode whatever it does.
fn cancel(view: &View) {
    view.end_tracking();
    view.deliver(&Event::Cancelled);
}

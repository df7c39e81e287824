//! A knob on a track.

use std::cell::Cell;
use std::ops::RangeInclusive;
use std::rc::Rc;

use accesskit::{Action, Role};

use super::look::{ControlLook, PressState};
use crate::accessibility::{AccessibilityAction, Description};
use crate::callback::Slot;
use crate::color::Color;
use crate::event::{Event, Key, Modifiers, PointerButton, Response};
use crate::geometry::{Rect, Size};
use crate::paint::Canvas;
use crate::tree::{Behavior, FocusPolicy, View};
use crate::view_handle::view_handle;

const TRACK_HEIGHT: f64 = 4.0;
const WIDTH: f64 = 160.0;

/// Chooses a number from a range. The loop runs in [`Mode::TRACKING`](rondo_loop::Mode::TRACKING) while it is dragged.
/// The arrow keys move it by a step, Page Up and Page Down by a tenth, and Home and End to its ends.
#[derive(Clone)]
pub struct Slider {
    view: View,
    state: Rc<State>,
}

view_handle!(Slider, view: View, state);

#[derive(Default)]
struct State {
    min: Cell<f64>,
    max: Cell<f64>,
    step: Cell<Option<f64>>,
    value: Cell<f64>,
    /// What the program last set.
    given: Cell<f64>,
    hovered: Cell<bool>,
    /// During a drag, how far right of the knob's middle the pointer holds it.
    grip: Cell<Option<f64>>,
    on_change: Slot<dyn Fn(f64)>,
}

impl Slider {
    /// A slider at the start of `range`.
    ///
    /// # Panics
    /// If the range runs backwards, or its length is not finite.
    #[track_caller]
    pub fn new(range: RangeInclusive<f64>) -> Self {
        let state =
            Rc::new(State { value: Cell::new(*range.start()), given: Cell::new(*range.start()), ..State::default() });
        let slider = Self { view: View::with_behavior(state.clone()), state };
        slider.set_range(range);
        slider
    }

    /// The least and the greatest number.
    pub fn range(&self) -> RangeInclusive<f64> {
        self.state.min.get()..=self.state.max.get()
    }

    /// Replaces the range, and moves the knob to the nearest number that it can now take, without calling the handler.
    ///
    /// # Panics
    /// As [`new`](Self::new) does.
    #[track_caller]
    pub fn set_range(&self, range: RangeInclusive<f64>) {
        let (min, max) = range.into_inner();
        assert!(
            min <= max && (max - min).is_finite(),
            "a slider's range must be finite and ascending, not {min}..={max}"
        );
        self.state.min.set(min);
        self.state.max.set(max);
        self.state.store(self, self.value());
        self.set_needs_display();
    }

    /// The chosen number.
    pub fn value(&self) -> f64 {
        self.state.value.get()
    }

    /// Moves the knob to the nearest number that it can take, without calling the handler. A NaN is ignored.
    pub fn set_value(&self, value: f64) {
        self.state.store(self, value);
        self.state.given.set(self.value());
    }

    /// Allows only the ends of the range, and whole steps from its start. A step that is not positive allows any number.
    pub fn set_step(&self, step: f64) {
        self.state.step.set(Some(step).filter(|step| step.is_normal() && *step > 0.0));
        self.state.store(self, self.value());
    }

    /// Calls `handler` with each new number that the user chooses, as [`Button::on_click`](crate::Button::on_click) calls
    /// its own.
    pub fn on_change(&self, handler: impl Fn(f64) + 'static) {
        self.state.on_change.set(Rc::new(handler));
    }
}

impl State {
    fn length(&self) -> f64 {
        self.max.get() - self.min.get()
    }

    /// Returns whether the value changed.
    fn store(&self, view: &View, value: f64) -> bool {
        let value = value.clamp(self.min.get(), self.max.get());
        let stop = self.nearest_step(value).clamp(self.min.get(), self.max.get());
        let value = if self.max.get() - value < (stop - value).abs() { self.max.get() } else { stop };
        let changed = !value.is_nan() && self.value.replace(value) != value;
        if changed {
            view.set_needs_display();
        }
        changed
    }

    /// With no more decimals than the start and the step have, so that three steps of 0.1 make 0.3.
    fn nearest_step(&self, value: f64) -> f64 {
        let Some(step) = self.step.get() else { return value };
        let decimals = |number: f64| number.to_string().split_once('.').map_or(0, |(_, digits)| digits.len());
        let stop = self.min.get() + ((value - self.min.get()) / step).round() * step;
        // Adding zero turns -0 into 0.
        format!("{stop:.*}", decimals(self.min.get()).max(decimals(step))).parse().unwrap_or(stop) + 0.0
    }

    /// The end of the range may be less than a step above the number before it.
    fn step_down(&self) -> f64 {
        let (value, nearest) = (self.value.get(), self.nearest_step(self.value.get()));
        if nearest < value { nearest } else { value - self.key_step() }
    }

    fn choose(&self, view: &View, value: f64) {
        if self.store(view, value)
            && let Some(handler) = self.on_change.get()
        {
            handler(self.value.get());
        }
    }

    fn key_step(&self) -> f64 {
        self.step.get().unwrap_or(self.length() / 100.0)
    }

    /// The line that the knob's middle moves along.
    fn travel(view: &View) -> Rect {
        view.bounds().inset(ControlLook::of(view).mark_room() / 2.0, view.bounds().height / 2.0)
    }

    fn knob(&self, view: &View) -> Rect {
        let share = if self.length() > 0.0 { (self.value.get() - self.min.get()) / self.length() } else { 0.0 };
        let (travel, size) = (Self::travel(view), ControlLook::of(view).mark_size());
        Rect::new(travel.x + share * travel.width, travel.y, 0.0, 0.0).centered(Size::new(size, size))
    }

    fn value_at(&self, view: &View, x: f64) -> f64 {
        let travel = Self::travel(view);
        self.min.get() + (x - travel.x) / travel.width * self.length()
    }

    /// The value that `event` asks for, if it is a request for one.
    fn requested(&self, event: &Event) -> Option<f64> {
        let (value, step) = (self.value.get(), self.key_step());
        let page = step.max(self.length() / 10.0);
        Some(match event {
            Event::KeyDown(key) if key.modifiers == Modifiers::NONE => match key.key {
                Key::Right | Key::Up => value + step,
                Key::Left | Key::Down => self.step_down(),
                Key::PageUp => value + page,
                Key::PageDown => value - page,
                Key::Home => self.min.get(),
                Key::End => self.max.get(),
                _ => return None,
            },
            Event::Accessibility(AccessibilityAction::Increment) => value + step,
            Event::Accessibility(AccessibilityAction::Decrement) => self.step_down(),
            Event::Accessibility(AccessibilityAction::SetNumber(number)) => *number,
            _ => return None,
        })
    }
}

impl Behavior for State {
    fn size_that_fits(&self, view: &View, max_width: Option<f64>) -> Size {
        let look = ControlLook::of(view);
        let width = look.scaled(WIDTH);
        Size::new(width.min(max_width.unwrap_or(width)), look.mark_room())
    }

    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        let touch = match self.grip.get() {
            Some(_) => PressState::Pressed,
            None if self.hovered.get() && view.is_enabled() => PressState::Hovered,
            None => PressState::Idle,
        };
        let (look, knob) = (ControlLook::of(view), self.knob(view));
        let track = Self::travel(view).inset(-knob.width / 2.0, -look.scaled(TRACK_HEIGHT / 2.0));
        look.draw(canvas, |canvas| {
            canvas.fill_rounded_rect(track, track.height, Color::TRACK);
            canvas.fill_rounded_rect(track.split_left(knob.center().x - track.x).0, track.height, Color::ACCENT);
            canvas.fill_rounded_rect(knob, knob.width, Color::ACCENT);
            let eye = look.scaled(if touch == PressState::Idle { 5.0 } else { 4.0 });
            canvas.fill_rounded_rect(knob.inset(eye, eye), knob.width, Color::ON_ACCENT);
            canvas.fill_rounded_rect(knob, knob.width, touch.tint());
            look.draw_focus_ring(canvas, knob, knob.width);
        });
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        let mut value = self.requested(event);
        match (event, self.grip.get()) {
            _ if value.is_some() => {}
            (Event::PointerDown(pointer), _) if pointer.button == PointerButton::Primary => {
                let from_knob = pointer.position.x - self.knob(view).center().x;
                let on_knob = from_knob.abs() <= self.knob(view).width / 2.0;
                self.grip.set(Some(if on_knob { from_knob } else { 0.0 }));
                view.begin_tracking();
                value = (!on_knob).then(|| self.value_at(view, pointer.position.x));
            }
            (Event::PointerDragged(pointer), Some(grip)) => {
                value = Some(self.value_at(view, pointer.position.x - grip))
            }
            (Event::PointerUp(_) | Event::Cancelled, Some(_)) => {
                self.grip.set(None);
                view.end_tracking();
            }
            (Event::PointerEntered, _) => self.hovered.set(true),
            (Event::PointerExited, _) => self.hovered.set(false),
            (Event::FocusGained | Event::FocusLost, _) => {}
            _ => return Response::Ignored,
        }
        view.set_needs_display();
        if let Some(value) = value {
            self.choose(view, value);
        }
        Response::Handled
    }

    fn prepare_for_reuse(&self, view: &View) {
        self.store(view, self.given.get());
    }

    fn describe(&self, _: &View) -> Option<Description> {
        let mut description = Description::new(Role::Slider);
        description.set_numeric_value(self.value.get());
        description.set_min_numeric_value(self.min.get());
        description.set_max_numeric_value(self.max.get());
        description.set_numeric_value_step(self.key_step());
        [Action::Increment, Action::Decrement, Action::SetValue]
            .into_iter()
            .for_each(|action| description.add_action(action));
        Some(description)
    }

    fn focus_policy(&self) -> FocusPolicy {
        FocusPolicy::OnRequest
    }

    fn type_name(&self) -> &'static str {
        "Slider"
    }
}

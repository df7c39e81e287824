//! A knob on a track.

use std::cell::Cell;
use std::ops::RangeInclusive;
use std::rc::Rc;

use accesskit::{Action, Role};

use super::look::{ControlLook, PressState};
use super::value::ControlValue;
use crate::accessibility::{AccessibilityAction, Description};
use crate::color::Color;
use crate::event::{Event, Key, Modifiers, PointerButton, Response};
use crate::geometry::{Rect, Size};
use crate::paint::Canvas;
use crate::tree::{Behavior, FocusPolicy, View};
use crate::view_handle::view_handle;

const TRACK_HEIGHT: f64 = 4.0;
const WIDTH: f64 = 160.0;

/// A knob that the user drags along a track to choose a number.
///
/// ```
/// # use rondo_ui::Slider;
/// let volume = Slider::new(0.0..=100.0);
/// volume.set_step(5.0);
/// volume.set_value(40.0);
/// volume.on_change(|value| println!("Volume {value}"));
/// ```
///
/// The arrow keys move the knob by one step, or by a hundredth of the range if there is no step. Page Up and Page Down
/// move it by a tenth of the range, and Home and End to the ends. During a drag the loop runs in
/// [`Mode::TRACKING`](rondo_loop::Mode::TRACKING).
#[derive(Clone)]
pub struct Slider {
    view: View,
    state: Rc<State>,
}

view_handle!(Slider, view: View, state);

struct State {
    min: Cell<f64>,
    max: Cell<f64>,
    step: Cell<Option<f64>>,
    value: ControlValue<f64>,
    hovered: Cell<bool>,
    /// During a drag, how far right of the knob's middle the pointer holds it.
    grip: Cell<Option<f64>>,
}

impl Slider {
    /// Makes a slider whose value is the start of `range`.
    ///
    /// # Panics
    /// If the range ends before it starts, or its length is not finite.
    #[track_caller]
    pub fn new(range: RangeInclusive<f64>) -> Self {
        let (min, max, step, hovered, grip) = Default::default();
        let state = Rc::new(State { min, max, step, value: ControlValue::new(*range.start()), hovered, grip });
        let slider = Self { view: View::with_behavior(state.clone()), state };
        slider.set_range(range);
        slider
    }

    /// The smallest and the largest value.
    pub fn range(&self) -> RangeInclusive<f64> {
        self.state.min.get()..=self.state.max.get()
    }

    /// Replaces the range. The value moves to the nearest one that is now allowed, without calling the handler.
    ///
    /// # Panics
    /// If the range ends before it starts, or its length is not finite.
    #[track_caller]
    pub fn set_range(&self, range: RangeInclusive<f64>) {
        let (min, max) = range.into_inner();
        assert!(
            min <= max && (max - min).is_finite(),
            "a slider's range must be finite and ascending, not {min}..={max}"
        );
        self.state.min.set(min);
        self.state.max.set(max);
        self.state.snap_value(self);
        self.set_needs_display();
    }

    /// The current value.
    pub fn value(&self) -> f64 {
        self.state.value.get()
    }

    /// Sets the value to the nearest one that the range and the step allow, without calling the handler. A NaN is
    /// ignored.
    pub fn set_value(&self, value: f64) {
        self.state.value.set(self, self.state.nearest_allowed(value));
    }

    /// Allows only whole steps from the start of the range, and the end of the range. A step that is not positive
    /// allows any value.
    pub fn set_step(&self, step: f64) {
        self.state.step.set(Some(step).filter(|step| step.is_normal() && *step > 0.0));
        self.state.snap_value(self);
    }

    /// Calls `handler` each time the user changes the value, including during a drag. It runs as a [button's
    /// handler](crate::Button::on_click) does.
    pub fn on_change(&self, handler: impl Fn(f64) + 'static) {
        self.state.value.on_change(handler);
    }
}

impl State {
    fn length(&self) -> f64 {
        self.max.get() - self.min.get()
    }

    /// The number nearest to `value` that the range and the step allow. For a NaN, that is the current one.
    fn nearest_allowed(&self, value: f64) -> f64 {
        if value.is_nan() {
            return self.value.get();
        }
        let value = value.clamp(self.min.get(), self.max.get());
        let stop = self.nearest_step(value).clamp(self.min.get(), self.max.get());
        if self.max.get() - value < (stop - value).abs() { self.max.get() } else { stop }
    }

    fn snap_value(&self, view: &View) {
        self.value.show(view, self.nearest_allowed(self.value.get()));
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
            canvas.draw_shadow(Rect { y: knob.y + 0.5, ..knob }, knob.width / 2.0, 2.0, Color::BLACK.with_alpha(0.3));
            canvas.fill_rounded_rect(knob, knob.width, Color::KNOB);
            let edge = if touch == PressState::Idle { Color::CONTROL_BORDER } else { Color::ACCENT };
            canvas.stroke_rounded_rect(knob, knob.width, if touch == PressState::Pressed { 2.0 } else { 1.0 }, edge);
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
            self.value.choose(view, self.nearest_allowed(value));
        }
        Response::Handled
    }

    fn prepare_for_reuse(&self, view: &View) {
        self.value.restore(view);
        self.snap_value(view);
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

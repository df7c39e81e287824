//! The line between two panes, and the input that moves it.

use std::cell::Cell;
use std::rc::Rc;

use accesskit::{Action, Orientation, Role};

use super::lengths::{MoveSource, travel};
use super::panes::{Boundary, Panes, line_thickness};
use crate::accessibility::{AccessibilityAction, Description};
use crate::color::Color;
use crate::event::{Event, Key, Modifiers, PointerButton, Response};
use crate::geometry::{Axis, MAX_LENGTH};
use crate::paint::Canvas;
use crate::tree::{Behavior, FocusPolicy, View};

const STEP: f64 = 10.0;

#[derive(Default)]
pub(super) struct Divider {
    is_hovered: Cell<bool>,
}

/// What a key, a double click or a screen reader asks for.
enum Request {
    Move(f64),
    Toggle,
}

fn owner(divider: &View) -> Option<(View, Rc<Panes>)> {
    let split = divider.superview()?;
    split.behavior().map(|panes| (split, panes))
}

fn request(event: &Event, axis: Axis, boundary: &Boundary) -> Option<Request> {
    let is_collapsed = boundary.collapsible_pane().map(|pane| pane.view.is_hidden());
    let request = match event {
        Event::KeyDown(key) if matches!(key.modifiers, Modifiers::NONE | Modifiers::SHIFT) => {
            let step = if key.modifiers == Modifiers::SHIFT { 1.0 } else { STEP };
            match (key.key, axis) {
                (Key::Left, Axis::Horizontal) | (Key::Up, Axis::Vertical) => Request::Move(-step),
                (Key::Right, Axis::Horizontal) | (Key::Down, Axis::Vertical) => Request::Move(step),
                (Key::Home, _) => Request::Move(-MAX_LENGTH),
                (Key::End, _) => Request::Move(MAX_LENGTH),
                (Key::Enter | Key::Character(' '), _) if !key.is_repeat => Request::Toggle,
                _ => return None,
            }
        }
        Event::PointerDown(pointer) if pointer.button == PointerButton::Primary && pointer.click_count == 2 => {
            Request::Toggle
        }
        Event::Accessibility(action) => match action {
            AccessibilityAction::Increment => Request::Move(STEP),
            AccessibilityAction::Decrement => Request::Move(-STEP),
            AccessibilityAction::SetNumber(position) => Request::Move(position - boundary.position()),
            AccessibilityAction::Click => Request::Toggle,
            AccessibilityAction::Expand if is_collapsed == Some(true) => Request::Toggle,
            AccessibilityAction::Collapse if is_collapsed == Some(false) => Request::Toggle,
            _ => return None,
        },
        _ => return None,
    };
    (is_collapsed.is_some() || matches!(request, Request::Move(_))).then_some(request)
}

impl Behavior for Divider {
    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        let Some((_, panes)) = owner(view) else { return };
        let Some(start) = panes.list.borrow().iter().find(|pane| pane.divider == *view).map(|pane| pane.line.get())
        else {
            return;
        };
        let thickness = line_thickness(view);
        let (color, spread) = match () {
            () if panes.is_dragging(view) => (Color::ACCENT, thickness),
            () if view.shows_focus() => (Color::FOCUS_RING, thickness),
            () if self.is_hovered.get() && view.is_enabled() => (Color::CONTROL_BORDER, thickness),
            () => (Color::SEPARATOR, 0.0),
        };
        canvas.fill_rect(panes.slice(view.bounds(), start - spread, start + thickness + spread), color);
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        let Some((split, panes)) = owner(view) else { return Response::Ignored };
        let (boundary, is_dragging) = (panes.boundary(&split, view), panes.is_dragging(view));
        let request =
            boundary.as_ref().filter(|_| !is_dragging).and_then(|boundary| request(event, panes.axis.get(), boundary));
        // The divider moves under the pointer, so its own coordinates will not do.
        let in_split = |point| split.convert_point_from_window(point);
        match (event, boundary, request) {
            (_, Some(boundary), Some(request)) => {
                let before = panes.positions(&split);
                match request {
                    Request::Move(by) => panes.move_divider(&split, &boundary, by, MoveSource::Steps),
                    Request::Toggle => {
                        _ = boundary.collapsible_pane().inspect(|pane| pane.view.set_hidden(!pane.view.is_hidden()))
                    }
                }
                panes.report(&split, before);
            }
            (Event::PointerDown(pointer), Some(boundary), _) if pointer.button == PointerButton::Primary => {
                if let Some(point) = in_split(pointer.window_position) {
                    panes.begin_drag(&split, boundary, point);
                }
            }
            (Event::PointerDragged(pointer), ..) => {
                in_split(pointer.window_position)
                    .filter(|_| is_dragging)
                    .inspect(|&point| panes.drag_to(&split, point));
                return Response::Handled;
            }
            (Event::PointerUp(_), ..) if is_dragging => {
                panes.end_drag().into_iter().for_each(|before| panes.report(&split, before));
            }
            (Event::Cancelled, ..) if is_dragging => _ = panes.cancel_drag(&split),
            (Event::KeyDown(key), ..) if is_dragging && key.key == Key::Escape => _ = panes.cancel_drag(&split),
            (Event::PointerEntered, ..) => self.is_hovered.set(true),
            (Event::PointerExited, ..) => self.is_hovered.set(false),
            (Event::FocusGained | Event::FocusLost, ..) => {}
            _ => return Response::Ignored,
        }
        view.set_needs_display();
        Response::Handled
    }

    fn describe(&self, view: &View) -> Option<Description> {
        let (split, panes) = owner(view)?;
        let (boundary, mut description) = (panes.boundary(&split, view)?, Description::new(Role::Splitter));
        let (position, travel) = (boundary.position(), travel(&boundary.spans, boundary.index));
        description.set_orientation(match panes.axis.get() {
            Axis::Horizontal => Orientation::Vertical,
            Axis::Vertical => Orientation::Horizontal,
        });
        description.set_numeric_value(position.round());
        description.set_min_numeric_value((position + travel.start()).round());
        description.set_max_numeric_value((position + travel.end()).round());
        description.set_numeric_value_step(STEP);
        let mut actions = vec![Action::Increment, Action::Decrement, Action::SetValue];
        if let Some(pane) = boundary.collapsible_pane() {
            description.set_expanded(!pane.view.is_hidden());
            actions.extend([Action::Click, Action::Expand, Action::Collapse]);
        }
        actions.into_iter().for_each(|action| description.add_action(action));
        Some(description)
    }

    fn focus_policy(&self) -> FocusPolicy {
        FocusPolicy::OnTab
    }

    fn type_name(&self) -> &'static str {
        "Divider"
    }
}

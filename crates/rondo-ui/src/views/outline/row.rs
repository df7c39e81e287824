//! One row: the indentation, the triangle, and the app's cell or a word on why there are no children.

use std::any::Any;
use std::cell::Cell;
use std::f64::consts::FRAC_PI_2;
use std::rc::Rc;
use std::time::Duration;

use super::tree::Status;
use crate::callback::Slot;
use crate::color::Color;
use crate::event::{Event, Modifiers, Response};
use crate::geometry::{Rect, Size};
use crate::icon::Icon;
use crate::paint::Canvas;
use crate::text::{Text, TextStyle};
use crate::transform::Transform;
use crate::tree::{Behavior, DisplayLink, Easing, Tween, View};
use crate::views::controls::{Button, ControlLook, PressTracker};
use crate::views::label::Label;
use crate::views::stack::{Sizing, Stack};

const INDENTATION: f64 = 16.0;
const TRIANGLE_ROOM: f64 = 20.0;
const TRIANGLE_SIZE: f64 = 12.0;
const MARGIN: f64 = 4.0;
const TURN: Duration = Duration::from_millis(120);

/// One row of an outline's [list](crate::OutlineView::rows). It holds the disclosure triangle and your cell.
pub struct OutlineRow {
    view: View,
    layout: Rc<RowLayout>,
    triangle: Rc<Triangle>,
    content: Box<dyn Any>,
}

struct StatusCell {
    label: Label,
    retry: Button,
}

struct RowLayout {
    triangle: View,
    content: View,
    level: Cell<usize>,
    indentation: Cell<Option<f64>>,
}

struct Triangle {
    icon: Icon,
    is_expanded: Cell<bool>,
    /// From 0, pointing right, to 1, pointing down.
    turn: Rc<Cell<f64>>,
    turning: Cell<Option<DisplayLink>>,
    press: PressTracker,
    on_click: Slot<dyn Fn(Modifiers)>,
}

impl OutlineRow {
    /// Returns your cell, if this row shows a node and the cell is a `C`.
    pub fn cell<C: 'static>(&self) -> Option<&C> {
        self.content.downcast_ref()
    }

    pub(super) fn new(content_view: View, content: impl Any) -> Self {
        let (is_expanded, turn, turning, press, on_click) = Default::default();
        let triangle = Rc::new(Triangle { icon: Icon::chevron_right(), is_expanded, turn, turning, press, on_click });
        let (level, indentation) = Default::default();
        let layout = Rc::new(RowLayout {
            triangle: View::with_behavior(triangle.clone()),
            content: content_view,
            level,
            indentation,
        });
        let view = View::with_behavior(layout.clone());
        view.add_subview(&layout.triangle);
        view.add_subview(&layout.content);
        Self { view, layout, triangle, content: Box::new(content) }
    }

    pub(super) fn for_status() -> Self {
        let (label, retry) = (Label::default(), Button::new("Try Again"));
        let stack =
            Stack::row().gap(2.0 * MARGIN).padding((0.0, MARGIN / 2.0)).with(&label).with_sized(&retry, Sizing::Rigid);
        Self::new(View::clone(&stack), StatusCell { label, retry })
    }

    pub(super) fn set_level(&self, level: usize, indentation: Option<f64>) {
        if (self.layout.level.replace(level), self.layout.indentation.replace(indentation)) != (level, indentation) {
            self.view.set_needs_layout();
            self.view.invalidate_size();
        }
    }

    /// With `None` there is no triangle.
    pub(super) fn set_expanded(&self, is_expanded: Option<bool>, on_click: impl Fn(Modifiers) + 'static) {
        self.layout.triangle.set_hidden_in_place(is_expanded.is_none());
        self.triangle.on_click.set(Rc::new(on_click));
        self.triangle.turn_to(&self.layout.triangle, is_expanded == Some(true));
    }

    pub(super) fn set_status(&self, status: &Status, retry: impl Fn() + 'static) {
        let Some(cell) = self.cell::<StatusCell>() else { return };
        let (text, color) = match status {
            Status::Loading => ("Loading…", Color::SECONDARY_LABEL),
            Status::Failed(message) => (&**message, Color::DESTRUCTIVE),
        };
        cell.label.set_style(TextStyle::new().color(color));
        cell.label.set_text(Text::from(text));
        cell.retry.set_hidden(*status == Status::Loading);
        cell.retry.on_click(retry);
    }
}

impl AsRef<View> for OutlineRow {
    fn as_ref(&self) -> &View {
        &self.view
    }
}

impl std::fmt::Debug for OutlineRow {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.view.fmt(f)
    }
}

impl RowLayout {
    /// Where the triangle and the content start and end. However deep a node is, a third of the row is left for it.
    fn edges(&self, view: &View, width: f64) -> [f64; 3] {
        let look = ControlLook::of(view);
        let indentation = self.indentation.get().unwrap_or_else(|| look.scaled(INDENTATION));
        let start = look.snapped(MARGIN + (indentation * self.level.get() as f64).min(width * 2.0 / 3.0));
        let content = start + look.scaled(TRIANGLE_ROOM);
        [start, content, (width - MARGIN).max(content)]
    }
}

impl Behavior for RowLayout {
    fn layout(&self, view: &View) {
        let Size { width, height } = view.bounds().size();
        let [start, content, end] = self.edges(view, width);
        self.triangle.set_frame(Rect::new(start, 0.0, content - start, height));
        self.content.set_frame(Rect::new(content, 0.0, end - content, height));
    }

    fn height_that_fits(&self, view: &View, width: f64) -> f64 {
        let [_, content, end] = self.edges(view, width);
        self.content.height_that_fits(end - content).max(view.theme().control_height() - MARGIN)
    }

    fn type_name(&self) -> &'static str {
        "OutlineRow"
    }
}

impl Triangle {
    fn turn_to(&self, view: &View, is_expanded: bool) {
        let (to, turn) = (f64::from(is_expanded), self.turn.clone());
        let is_same_node = view.refill().is_some();
        if self.is_expanded.replace(is_expanded) == is_expanded && (is_same_node || turn.get() == to) {
            return;
        }
        let from = turn.get();
        let step = move |view: &View, now: f64| {
            turn.set(now);
            view.set_needs_display();
        };
        if is_same_node && !view.theme().reduces_motion() {
            self.turning.set(Some(Tween::new(from, to, TURN).easing(Easing::Out).start(view, step)));
        } else {
            self.turning.take();
            step(view, to);
        }
    }
}

impl Behavior for Triangle {
    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        let (look, bounds) = (ControlLook::of(view), canvas.bounds());
        let square = |side: f64| bounds.centered(Size::new(side, side));
        let frame = square(2.0 * look.scaled(TRIANGLE_SIZE / 2.0));
        look.draw(canvas, |canvas| {
            canvas.fill_rounded_rect(
                square(bounds.width - 2.0),
                view.theme().corner_radius(),
                self.press.state(view).tint(),
            );
            let turned = Transform::rotation(self.turn.get() * FRAC_PI_2).about(frame.center());
            canvas.with_transform(turned, |canvas| self.icon.draw(canvas, frame, Color::SECONDARY_LABEL));
        });
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        let modifiers = if let Event::PointerUp(pointer) = event { pointer.modifiers } else { Modifiers::NONE };
        self.press.handle_event(view, event, &[], || _ = self.on_click.get().inspect(|click| click(modifiers)))
    }

    fn type_name(&self) -> &'static str {
        "DisclosureTriangle"
    }
}

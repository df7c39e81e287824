//! A text view's place among views: its size, its frame and its events.

use accesskit::{Action, Role};

use super::state::State;
use crate::accessibility::Description;
use crate::color::Color;
use crate::event::{EditAction, Event, Key, Response};
use crate::geometry::{Point, Rect, Size};
use crate::paint::Canvas;
use crate::tree::{Behavior, FocusPolicy, View};
use crate::views::controls::ControlLook;
use crate::views::editing::{FieldAction, TextAccess};

const WIDTH: f64 = 320.0;

impl State {
    /// Offers an event to the text first, except presses and releases, which may stop or end a scroll.
    fn route(&self, view: &View, event: &Event) -> Response {
        let (text, scroller) = (|| self.text.handle_event(view, event), || self.scroller.handle_event(view, event));
        match event {
            Event::PointerDown(_) | Event::PointerUp(_) if scroller() == Response::Handled => Response::Handled,
            Event::PointerDown(_) | Event::PointerUp(_) => text(),
            Event::Cancelled => {
                text();
                scroller()
            }
            _ if text() == Response::Handled => Response::Handled,
            // A finger that scrolls no longer taps.
            Event::PointerDragged(_) if scroller() == Response::Handled => {
                self.text.handle_event(view, &Event::Cancelled)
            }
            Event::PointerDragged(_) => Response::Ignored,
            _ => scroller(),
        }
    }
}

impl Behavior for State {
    fn layout(&self, view: &View) {
        self.lay_out(view);
    }

    fn size_that_fits(&self, view: &View, max_width: Option<f64>) -> Size {
        let width = ControlLook::of(view).scaled(WIDTH).min(max_width.unwrap_or(f64::INFINITY));
        Size::new(width, self.height_at(view, width))
    }

    fn height_that_fits(&self, view: &View, width: f64) -> f64 {
        self.height_at(view, width)
    }

    fn theme_changed(&self, _: &View) {
        self.forget_style();
    }

    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        if !self.is_bordered.get() {
            return;
        }
        let has_keys = view.has_focus() && view.is_in_active_window();
        let (width, color) = match has_keys && (self.text.access() == TextAccess::Editable || view.shows_focus()) {
            true => (ControlLook::RING_WIDTH, Color::FOCUS_RING),
            false => (1.0, Color::CONTROL_BORDER),
        };
        let (bounds, radius) = (canvas.bounds(), view.theme().corner_radius().min(view.theme().control_height() / 2.0));
        ControlLook::of(view).draw(canvas, |canvas| {
            canvas.fill_rounded_rect(bounds, radius, Color::FIELD_BACKGROUND);
            canvas.stroke_rounded_rect(bounds, radius, width, color);
        });
    }

    fn capture_event(&self, view: &View, event: &Event) -> Response {
        self.scroller.capture_event(view, event)
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        match event {
            Event::FocusGained | Event::FocusLost | Event::WindowActivated | Event::WindowDeactivated => {
                view.set_needs_display();
            }
            Event::KeyDown(key)
                if key.key == Key::Tab
                    && key.modifiers.is_empty()
                    && self.accepts_tab.get()
                    && self.text.perform(view, FieldAction::Type("\t")) == Response::Handled =>
            {
                return Response::Handled;
            }
            // A composition takes room, although it is no change to the text.
            Event::Ime(_) => self.invalidate_height(view),
            _ => {}
        }
        self.route(view, event)
    }

    fn can_perform(&self, _: &View, action: EditAction) -> bool {
        self.text.can_perform(action)
    }

    fn can_scroll(&self, direction: Point) -> bool {
        self.scroller.can_scroll(direction)
    }

    fn text_input_area(&self, view: &View) -> Option<Rect> {
        let (caret, bounds) = (self.text.text_input_area(view)?, view.bounds());
        // A caret that has been scrolled away must not take the input method's window with it.
        let (x, y) = (caret.x.min(bounds.width).max(0.0), caret.y.min(bounds.height - caret.height).max(0.0));
        Some(Rect { x, y, ..caret })
    }

    fn describe(&self, view: &View) -> Option<Description> {
        let mut description = self.text.describe(view, Role::MultilineTextInput);
        if !self.placeholder.borrow().is_empty() {
            description.set_placeholder(self.placeholder.borrow().as_str());
        }
        description.set_clips_children();
        description.add_action(Action::ScrollUp);
        description.add_action(Action::ScrollDown);
        Some(description)
    }

    fn focus_policy(&self) -> FocusPolicy {
        // Text that fills a window scrolls by keys from the start. The window's ring for that would not suit a border.
        let is_page = self.text.access() != TextAccess::Editable && !self.is_bordered.get();
        match self.scroller.focus_policy() {
            FocusPolicy::ByDefault if is_page => FocusPolicy::ByDefault,
            _ => self.text.focus_policy(),
        }
    }

    fn prepare_for_reuse(&self, view: &View) {
        if self.is_edited.take() {
            let given = self.draft.borrow().given().to_owned();
            self.text.edit(view, |editor| editor.set_text(&given));
            self.draft.borrow_mut().set_given(&given, self.text.editor().revision());
            self.invalidate_height(view);
        }
        self.text.prepare_for_reuse(view);
        self.scroller.prepare_for_reuse();
        let mut sync = self.sync.borrow_mut();
        (sync.range, sync.rect) = (None, None);
    }

    fn type_name(&self) -> &'static str {
        "TextView"
    }
}

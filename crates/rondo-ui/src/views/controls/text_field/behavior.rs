//! How a text field is drawn, and what it makes of the events that its text leaves to it.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use accesskit::Role;

use super::search::SearchParts;
use super::state::{EditState, State};
use crate::accessibility::{AccessibilityAction, Description};
use crate::color::Color;
use crate::error::Error;
use crate::event::{EditAction, Event, Key, KeyEvent, Modifiers, Response};
use crate::geometry::{Point, Rect, Size};
use crate::paint::Canvas;
use crate::text::{TextChange, TextEditor, TextLayout, TextStyle};
use crate::tree::{Behavior, FocusPolicy, View, WeakView};
use crate::views::controls::look::ControlLook;
use crate::views::editing::{TextDelegate, TextInteraction};

const WIDTH: f64 = 200.0;
/// The room around the text of an inline field, which its edge needs while it is edited.
const INLINE_INSET: f64 = 4.0;

impl State {
    pub(super) fn new() -> Rc<Self> {
        Rc::new_cyclic(|this: &Weak<Self>| {
            let text = TextInteraction::new(TextEditor::single_line(TextStyle::new()), this.clone());
            let placeholder = RefCell::new(TextLayout::new("", placeholder_style(TextStyle::new())));
            let (draft, needs_reset, keeps_selection, handlers, hovered, edit) = Default::default();
            let (is_inline, in_place_edit, search, completer) = Default::default();
            Self {
                text,
                placeholder,
                draft,
                needs_reset,
                keeps_selection,
                handlers,
                is_inline,
                in_place_edit,
                hovered,
                edit,
                search,
                completer,
            }
        })
    }

    /// The room at each end of the text.
    fn inset(&self, view: &View) -> f64 {
        match self.search.get() {
            Some(_) => SearchParts::width(view),
            None if self.is_inline.get() => INLINE_INSET,
            None => ControlLook::of(view).text_inset(),
        }
    }

    /// Fits the text to the field, and returns where it shows.
    fn fit(&self, view: &View) -> Rect {
        let (bounds, look) = (view.bounds(), ControlLook::of(view));
        let width = (bounds.width - 2.0 * self.inset(view)).max(0.0);
        let height = self.text.configure(|flow| {
            view.fit_text(flow, Some(width));
            let height = flow.height_up_to(bounds.height);
            flow.set_viewport(Rect::new(flow.viewport().x, 0.0, width, height));
            height
        });
        Rect::new(look.snapped(self.inset(view)), look.snapped(((bounds.height - height) / 2.0).floor()), width, height)
    }

    /// Scrolls to what the next frame shows. Events find the text as the last frame did.
    fn scroll(&self, view: &View) {
        let (size, caret) = (self.fit(view).size(), self.text.editor().caret());
        self.text.configure(|flow| match view.has_focus() {
            true => flow.scroll_to_show(caret),
            false => flow.set_viewport(Rect::at(Point::ZERO, size)),
        });
    }

    fn escape(&self, view: &View, key: &KeyEvent) -> Response {
        if let Some(in_place_edit) = self.set_in_place_edit(view, None) {
            self.cancel_in_place_edit(view, in_place_edit);
            return Response::Handled;
        }
        let Some(handler) = self.handlers.cancel_editing.get().filter(|_| self.is_editable()) else {
            if self.can_clear() {
                self.clear(view);
                return Response::Handled;
            }
            self.edit.update(|edit| if edit == EditState::Active { EditState::Escaping } else { edit });
            return Response::Ignored;
        };
        if !key.is_repeat {
            self.edit.set(EditState::Ended);
            handler();
        }
        Response::Handled
    }
}

pub(super) fn placeholder_style(style: TextStyle) -> TextStyle {
    style.color(Color::SECONDARY_LABEL)
}

impl TextDelegate for State {
    fn text_frame(&self, view: &View) -> Rect {
        self.fit(view)
    }

    fn redraw(&self, view: &View) {
        self.search.get().inspect(|search| search.show_clear_button(self.can_clear()));
        view.set_needs_display();
    }

    fn reveal(&self, view: &View, _: Rect) {
        if view.has_focus() {
            view.scroll_into_view();
        }
    }

    fn text_changed(&self, view: &View, _: TextChange) {
        self.needs_reset.set(true);
        self.edit.set(EditState::Active);
        if let Some(handler) = self.handlers.change.get() {
            let text = self.text.editor().text();
            handler(text);
        }
        self.show_completions(view);
        // A slow paste, or a screen reader, can change a field that has no focus to lose.
        if !view.has_focus() {
            self.end_edit();
        }
    }

    fn selection_changed(&self, _: &View) {
        self.needs_reset.set(true);
        if let Some(completer) = self.completer.get() {
            let (text, caret) = self.text_and_caret();
            completer.follow_caret(&text, caret);
        }
    }

    fn submit(&self, view: &View, key: &KeyEvent) -> Response {
        if !(key.modifiers - Modifiers::SHIFT).is_empty() {
            return Response::Ignored;
        }
        // The first handler may give the field other text, or other handlers.
        let (submit, text) = (self.handlers.submit.get(), self.text.editor().text());
        let is_in_place = self.in_place_edit.borrow().is_some();
        if !key.is_repeat {
            let in_place_edit = self.set_in_place_edit(view, None);
            if submit.is_some() {
                self.draft.borrow_mut().submit(text.clone(), self.text.editor().revision());
            }
            self.edit.set(EditState::Active);
            self.end_edit();
            submit.as_ref().inspect(|handler| handler(text));
            in_place_edit.inspect(|in_place_edit| self.give_focus_back(view, &in_place_edit.former_focus));
        }
        Response::handled_if(submit.is_some() || is_in_place)
    }

    fn paste_failed(&self, _: &View, error: Error) {
        match self.handlers.paste_error.get() {
            Some(handler) => handler(error),
            None => log::warn!("{error}"),
        }
    }
}

impl Behavior for State {
    fn layout(&self, view: &View) {
        self.search.get().inspect(|search| search.layout(view));
    }

    fn size_that_fits(&self, view: &View, max_width: Option<f64>) -> Size {
        let (width, style) = (ControlLook::of(view).scaled(WIDTH), self.text.editor().flow().style());
        let line = |style| view.measure_text(&TextLayout::new("", style), None).height;
        let growth = if style == TextStyle::new() { 0.0 } else { (line(style) - line(TextStyle::new())).max(0.0) };
        let height =
            if self.is_inline.get() { line(style) + INLINE_INSET } else { view.theme().control_height() + growth };
        Size::new(width.min(max_width.unwrap_or(width)), height)
    }

    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        let (bounds, look, inset) = (canvas.bounds(), ControlLook::of(view), self.inset(view));
        if self.looks_like_label() {
            let shown = Some(self.label_text()).filter(|text| !text.is_empty());
            let label = shown.map(|text| TextLayout::new(text, self.text.editor().flow().style()));
            let placeholder = self.placeholder.borrow();
            return look
                .draw(canvas, |it| it.draw_text(label.as_ref().unwrap_or(&placeholder), bounds.inset(inset, 0.0)));
        }
        self.scroll(view);
        let radius =
            if self.is_inline.get() { view.theme().corner_radius().min(inset) } else { view.theme().corner_radius() };
        let (border_width, border) = match view.has_focus() && view.is_in_active_window() {
            true => (ControlLook::RING_WIDTH, Color::FOCUS_RING),
            false if self.hovered.get() && view.is_enabled() && self.is_editable() => (1.0, Color::SECONDARY_LABEL),
            false => (1.0, Color::CONTROL_BORDER),
        };
        let background = if self.is_editable() { Color::FIELD_BACKGROUND } else { Color::SECONDARY_BACKGROUND };
        look.draw(canvas, |canvas| {
            canvas.fill_rounded_rect(bounds, radius, background);
            canvas.stroke_rounded_rect(bounds, radius, border_width, border);
            self.search.get().inspect(|search| search.draw(view, canvas));
            canvas.with_clip(bounds.inset(inset - 2.0, ControlLook::RING_WIDTH), 0.0, |canvas| {
                if self.text.editor().is_empty() {
                    canvas.draw_text(&self.placeholder.borrow(), bounds.inset(inset, 0.0));
                }
                self.text.draw(view, canvas);
            });
        });
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        match event {
            Event::FocusGained if self.is_inline.get() && view.has_focus() => {
                self.begin_in_place_edit(view, WeakView::default())
            }
            Event::FocusGained | Event::FocusLost | Event::Cancelled | Event::PointerExited => {}
            _ if self.looks_like_label() => return Response::Ignored,
            _ => {}
        }
        if self.edit.get() == EditState::Escaping && *event != Event::FocusLost {
            self.edit.set(EditState::Active);
        }
        let is_composing = self.text.editor().is_composing();
        if let (Event::KeyDown(key), Some(completer)) = (event, self.completer.get())
            && !is_composing
            && completer.handle_key(view, key, || self.show_completions(view)) == Response::Handled
        {
            return Response::Handled;
        }
        match event {
            Event::PointerEntered | Event::PointerExited => {
                self.hovered.set(*event == Event::PointerEntered);
                view.set_needs_display();
                return Response::Handled;
            }
            Event::KeyDown(key) if (key.key, key.modifiers) == (Key::Escape, Modifiers::NONE) => {
                return if is_composing { Response::Handled } else { self.escape(view, key) };
            }
            Event::Accessibility(AccessibilityAction::ShowText(_)) => view.scroll_into_view(),
            Event::FocusGained => {
                self.needs_reset.set(true);
                self.edit.set(EditState::Active);
                if !self.keeps_selection.take() && view.shows_focus() {
                    self.text.edit(view, TextEditor::select_all);
                }
            }
            _ => {}
        }
        self.fit(view);
        let response = self.text.handle_event(view, event);
        if *event == Event::FocusLost {
            self.lose_focus(view);
        }
        if let Event::FocusLost | Event::WindowDeactivated | Event::ContextMenu(_) = event {
            self.close_completions();
        }
        response
    }

    fn begin_editing(&self, view: &View) -> Response {
        self.edit_in_place(view)
    }

    fn can_perform(&self, _: &View, action: EditAction) -> bool {
        self.text.can_perform(action)
    }

    fn prepare_for_reuse(&self, view: &View) {
        self.set_in_place_edit(view, None);
        self.edit.take();
        self.keeps_selection.take();
        if self.needs_reset.take() {
            self.text.prepare_for_reuse(view);
            let given = self.draft.borrow().given().to_owned();
            self.text.edit(view, |editor| editor.set_text(&*given));
            self.draft.borrow_mut().set_given(&given, self.text.editor().revision());
        }
    }

    fn text_input_area(&self, view: &View) -> Option<Rect> {
        self.scroll(view);
        Some(Rect { y: 0.0, height: view.bounds().height, ..self.text.text_input_area(view)? })
    }

    fn describe(&self, view: &View) -> Option<Description> {
        if self.looks_like_label() {
            let mut label = Description::new(Role::Label);
            label.set_value(self.label_text());
            return Some(label);
        }
        self.scroll(view);
        let role = match self.search.get() {
            _ if self.text.editor().flow().is_masked() => Role::PasswordInput,
            Some(_) => Role::SearchInput,
            None => Role::TextInput,
        };
        let mut description = self.text.describe(view, role);
        self.completer.get().inspect(|completer| completer.describe(&mut description));
        if let Some(placeholder) = Some(self.placeholder.borrow().text().as_str()).filter(|text| !text.is_empty()) {
            description.set_placeholder(placeholder);
        }
        Some(description)
    }

    fn focus_policy(&self) -> FocusPolicy {
        if self.looks_like_label() { FocusPolicy::Never } else { self.text.focus_policy() }
    }

    fn type_name(&self) -> &'static str {
        "TextField"
    }
}

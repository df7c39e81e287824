//! One line of text to edit.

use std::cell::{Cell, RefCell, RefMut};
use std::rc::Rc;
use std::time::Duration;

use accesskit::{Action, Role};
use rondo_loop::Timer;

use super::draft::{Draft, Saving};
use super::look::ControlLook;
use crate::accessibility::{AccessibilityAction, Description};
use crate::callback::Slot;
use crate::color::Color;
use crate::cursor::Cursor;
use crate::error::Error;
use crate::event::{EditAction, Event, ImeEvent, KeyEvent, Modifiers, PointerButton, PointerEvent, Response};
use crate::geometry::{Point, Rect, Size};
use crate::paint::Canvas;
use crate::text::{LineEditor, Motion, TextLayout, TextStyle};
use crate::tree::{Behavior, FocusPolicy, Refill, View};
use crate::view_handle::view_handle;
use crate::views::editing::FieldAction;
use crate::views::menu::Menu;

const WIDTH: f64 = 200.0;
const CARET_WIDTH: f64 = 1.0;
const BLINK: Duration = Duration::from_millis(500);
/// After ten seconds without input the caret stays on, and the process can sleep.
const BLINKS: u32 = 20;

/// A field for one line of text, with selection, the clipboard, undo and input methods.
///
/// Each line break in text that is pasted or set becomes a space. Every other character is kept, and text of
/// any length can be edited.
#[derive(Clone)]
pub struct TextField {
    view: View,
    state: Rc<State>,
}

view_handle!(TextField, view: View, state);

struct State {
    editor: RefCell<LineEditor>,
    placeholder: RefCell<TextLayout>,
    draft: RefCell<Draft>,
    /// Whether the user may have left a selection or an undo step in the editor.
    touched: Cell<bool>,
    hovered: Cell<bool>,
    selecting: Cell<bool>,
    caret_is_on: Cell<bool>,
    blink: Cell<Option<Timer>>,
    on_change: Slot<dyn Fn(String)>,
    on_submit: Slot<dyn Fn(String)>,
    on_paste_error: Slot<dyn Fn(Error)>,
}

impl TextField {
    /// An empty field.
    pub fn new() -> Self {
        let editor = RefCell::new(LineEditor::new(TextStyle::new()));
        let placeholder = RefCell::new(TextLayout::new("", TextStyle::new().color(Color::SECONDARY_LABEL)));
        let (draft, touched, hovered, selecting, caret_is_on, blink, on_change, on_submit) = Default::default();
        let state = Rc::new(State {
            editor,
            placeholder,
            draft,
            touched,
            hovered,
            selecting,
            caret_is_on,
            blink,
            on_change,
            on_submit,
            on_paste_error: Slot::default(),
        });
        let view = View::with_behavior(state.clone());
        view.set_cursor(Some(Cursor::Text));
        Self { view, state }
    }

    /// The text, without what an input method is still composing.
    pub fn text(&self) -> String {
        self.state.editor.borrow().text()
    }

    /// Replaces the text without calling the handler. Unless it is the same text, the caret goes to its end, the
    /// undo history is forgotten, and a paste that is on its way is [cancelled](View::cancel_paste).
    ///
    /// While its cell is [filled again](View::refill), a field keeps unsaved text if the row has only moved. After a
    /// reload it does so if it has the focus and `text` is what it was last given or has submitted.
    pub fn set_text(&self, text: &str) {
        if self.text() != text {
            if self.state.keeps_draft(self, text) {
                return;
            }
            self.cancel_paste();
            self.state.editor.borrow_mut().set_text(text);
            self.set_needs_display();
        }
        self.state.draft.borrow_mut().give(text, self.state.editor.borrow().revision());
    }

    /// Sets the hint that shows while the field is empty. It also names a field that has no accessibility label.
    pub fn set_placeholder(&self, placeholder: &str) {
        self.state.placeholder.borrow_mut().set_text(placeholder);
        self.set_needs_display();
    }

    /// The text that is selected, if any is.
    pub fn selected_text(&self) -> Option<String> {
        self.state.editor.borrow().selected_text()
    }

    /// Selects all of the text.
    pub fn select_all(&self) {
        self.state.touched.set(true);
        self.state.editor.borrow_mut().select_all();
        self.set_needs_display();
    }

    /// Calls `handler` with the text after each change that the user makes, as
    /// [`Button::on_click`](crate::Button::on_click) calls its own.
    pub fn on_change(&self, handler: impl Fn(String) + 'static) {
        self.state.on_change.set(Rc::new(handler));
    }

    /// Calls `handler`, in the same way, when the user presses Enter. Without one, Enter goes on to the field's dialog
    /// or window.
    pub fn on_submit(&self, handler: impl Fn(String) + 'static) {
        self.state.on_submit.set(Rc::new(handler));
    }

    /// Calls `handler`, in the same way, when a paste fails and so leaves the text alone. Without one, it is logged.
    pub fn on_paste_error(&self, handler: impl Fn(Error) + 'static) {
        self.state.on_paste_error.set(Rc::new(handler));
    }
}

impl Default for TextField {
    fn default() -> Self {
        Self::new()
    }
}

impl State {
    fn keeps_draft(&self, view: &View, text: &str) -> bool {
        let Some(refill) = view.refill().filter(|refill| *refill == Refill::Moved || view.is_in_use()) else {
            return false;
        };
        let only_changes = self.on_change.get().is_some() && self.on_submit.get().is_none();
        let saving = if only_changes { Saving::OnEachChange } else { Saving::WhenDone };
        self.draft.borrow().outranks(text, refill, self.editor.borrow().revision(), saving)
    }

    fn editor(&self, view: &View) -> RefMut<'_, LineEditor> {
        let mut editor = self.editor.borrow_mut();
        editor.set_viewport(view.bounds().width - 2.0 * padding(view), view.scale_factor());
        editor
    }

    /// The editor as the next frame shows it. Events find it as the last frame did.
    fn scrolled_editor(&self, view: &View) -> RefMut<'_, LineEditor> {
        let mut editor = self.editor(view);
        if view.has_focus() {
            editor.scroll_to_caret();
        } else {
            editor.scroll_to_start();
        }
        editor
    }

    fn press(&self, view: &View, pointer: &PointerEvent) {
        let (mut editor, x) = (self.editor(view), pointer.position.x - padding(view));
        self.selecting.set(pointer.click_count < 3);
        match pointer.click_count {
            1 if pointer.modifiers.contains(Modifiers::SHIFT) => editor.extend_selection(Motion::To(x)),
            1 => editor.move_caret(Motion::To(x)),
            2 => editor.select_word_at(x),
            _ => editor.select_all(),
        }
    }

    fn key(&self, view: &View, key: &KeyEvent) -> Response {
        FieldAction::for_key(key).map_or(Response::Ignored, |action| self.act(view, action, key.is_repeat))
    }

    fn act(&self, view: &View, action: FieldAction<'_>, is_repeat: bool) -> Response {
        let mut editor = self.editor(view);
        match action {
            // The input method has the keys.
            _ if editor.is_composing() => {}
            FieldAction::Type(text) => editor.insert(text),
            FieldAction::Move(motion) => editor.move_caret(motion),
            FieldAction::Extend(motion) => editor.extend_selection(motion),
            FieldAction::Delete(motion) => editor.delete(motion),
            FieldAction::SelectAll => editor.select_all(),
            FieldAction::Undo => editor.undo(),
            FieldAction::Redo => editor.redo(),
            FieldAction::Copy | FieldAction::Cut => {
                if let Some((text, clipboard)) = editor.selected_text().zip(view.clipboard()) {
                    match clipboard.set_text(&text) {
                        Ok(()) if matches!(action, FieldAction::Cut) => editor.paste(""),
                        Ok(()) => {}
                        Err(error) => log::warn!("{error}"),
                    }
                }
            }
            FieldAction::Paste => view.paste(Self::pasted),
            FieldAction::Submit => {
                let (Some(handler), text) = (self.on_submit.get(), editor.text()) else { return Response::Ignored };
                let revision = editor.revision();
                drop(editor);
                if !is_repeat {
                    self.draft.borrow_mut().submit(text.clone(), revision);
                    handler(text);
                }
            }
        }
        Response::Handled
    }

    fn edit(&self, view: &View, event: &Event) -> Response {
        let editor = || self.editor(view);
        match event {
            Event::KeyDown(key) => return self.key(view, key),
            Event::Edit(action) => return self.act(view, (*action).into(), false),
            Event::PointerDown(pointer) if pointer.button == PointerButton::Primary => {
                if !editor().is_composing() {
                    self.press(view, pointer);
                }
            }
            Event::PointerDown(pointer)
                if pointer.button == PointerButton::Middle
                    && view.clipboard().is_some_and(|clipboard| clipboard.primary_selection().is_some()) =>
            {
                editor().move_caret(Motion::To(pointer.position.x - padding(view)));
                view.paste_primary_selection(Self::pasted);
            }
            Event::PointerDragged(pointer) => {
                if self.selecting.get() {
                    editor().extend_selection(Motion::To(pointer.position.x - padding(view)));
                }
            }
            Event::PointerUp(_) | Event::Cancelled => self.selecting.set(false),
            Event::Ime(ImeEvent::Compose { text, cursor }) => editor().compose(text, *cursor),
            Event::Ime(ImeEvent::Commit(text)) if !text.is_empty() => editor().insert(text),
            Event::Accessibility(AccessibilityAction::SetText(text)) => {
                editor().select_all();
                editor().paste(text);
            }
            Event::Accessibility(AccessibilityAction::SelectText { anchor, caret }) => editor().select(*anchor, *caret),
            Event::FocusGained if view.shows_focus() => editor().select_all(),
            Event::FocusLost => editor().finish_composing(),
            Event::FocusGained | Event::WindowActivated | Event::WindowDeactivated => {}
            _ => return Response::Ignored,
        }
        Response::Handled
    }

    fn pasted(view: &View, text: Result<String, Error>) {
        let Some(this) = view.behavior::<Self>() else { return };
        match (text, this.on_paste_error.get()) {
            (Ok(text), _) if text.is_empty() => {}
            (Ok(text), _) => {
                let revision = this.editor.borrow().revision();
                this.editor(view).paste(&text);
                this.after_input(view, revision);
            }
            (Err(error), Some(handler)) => handler(error),
            (Err(error), None) => log::warn!("{error}"),
        }
    }

    /// `revision` is the editor's from before the input.
    fn after_input(&self, view: &View, revision: u64) {
        self.touched.set(true);
        self.restart_caret(view);
        if self.editor.borrow().revision() != revision {
            keep_in_sight(view);
            if let Some(handler) = self.on_change.get() {
                let text = self.editor.borrow().text();
                handler(text);
            }
        }
    }

    fn restart_caret(&self, view: &View) {
        let shows = view.has_focus() && view.is_in_active_window();
        self.caret_is_on.set(shows);
        let (weak, mut blinks) = (view.downgrade(), 0);
        let blink = move |timer: &Timer| {
            let Some((this, view)) = weak.upgrade().and_then(|view| Some((view.behavior::<Self>()?, view))) else {
                return;
            };
            blinks += 1;
            this.caret_is_on.set(blinks % 2 == 0);
            view.set_needs_display();
            if blinks == BLINKS {
                timer.invalidate();
            }
        };
        self.blink.set(shows.then(|| Timer::every(BLINK).start(blink)));
        view.set_needs_display();
    }
}

/// The room at each end of the text, which also keeps it clear of very round corners.
fn padding(view: &View) -> f64 {
    let theme = view.theme();
    let corner = theme.corner_radius().min(theme.control_height() / 2.0);
    (1.25 * theme.spacing()).max(0.75 * corner).max(4.0).round()
}

fn keep_in_sight(view: &View) {
    if view.has_focus() {
        view.scroll_into_view();
    }
}

impl Behavior for State {
    fn size_that_fits(&self, view: &View, max_width: Option<f64>) -> Size {
        let width = ControlLook::of(view).scaled(WIDTH);
        Size::new(width.min(max_width.unwrap_or(width)), view.theme().control_height())
    }

    fn theme_changed(&self, view: &View) {
        self.editor.borrow_mut().set_style(view.theme().text_style());
    }

    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        let (editor, bounds) = (self.scrolled_editor(view), canvas.bounds());
        let snap = |length: f64| (length * view.scale_factor()).round() / view.scale_factor();
        let origin = Point::new(snap(padding(view)), snap(((bounds.height - editor.height()) / 2.0).floor()));
        let place = |rect: Rect| Rect::at(rect.origin() + origin, rect.size());
        let (border_width, border) = match view.has_focus() && view.is_in_active_window() {
            true => (ControlLook::RING_WIDTH, Color::FOCUS_RING),
            false if self.hovered.get() && view.is_enabled() => (1.0, Color::SECONDARY_LABEL),
            false => (1.0, Color::CONTROL_BORDER),
        };
        let radius = view.theme().corner_radius();
        ControlLook::of(view).draw(canvas, |canvas| {
            canvas.fill_rounded_rect(bounds, radius, Color::FIELD_BACKGROUND);
            canvas.stroke_rounded_rect(bounds, radius, border_width, border);
            canvas.with_clip(bounds.inset(padding(view) - 2.0, ControlLook::RING_WIDTH), 0.0, |canvas| {
                if editor.is_empty() {
                    canvas.draw_text(&self.placeholder.borrow(), bounds.inset(padding(view), 0.0));
                }
                let selection = if view.has_focus() { editor.selection_rects() } else { Vec::new() };
                let highlight = if view.is_in_active_window() { Color::TEXT_SELECTION } else { Color::SEPARATOR };
                selection.iter().for_each(|rect| canvas.fill_rect(place(*rect), highlight));
                canvas.draw_editor(&editor, origin);
                if self.caret_is_on.get() && selection.is_empty() {
                    canvas.fill_rect(place(Rect { width: CARET_WIDTH, ..editor.caret() }), Color::LABEL);
                }
            });
        });
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        if let Event::PointerEntered | Event::PointerExited = event {
            self.hovered.set(*event == Event::PointerEntered);
            view.set_needs_display();
            return Response::Handled;
        }
        if let (Event::ContextMenu(request), Some(window)) = (event, view.window()) {
            view.focus();
            return Menu::editing(&window).open_as_context_menu(view, request.position);
        }
        // What happens while the submit handler runs, perhaps in a nested run, reports itself.
        let submits =
            matches!(event, Event::KeyDown(key) if matches!(FieldAction::for_key(key), Some(FieldAction::Submit)));
        let revision = self.editor.borrow().revision();
        let selection = self.editor.borrow().selection();
        let response = self.edit(view, event);
        let (anchor, caret) = self.editor.borrow().selection();
        let asks = matches!(event, Event::KeyDown(key) if FieldAction::for_key(key) == Some(FieldAction::SelectAll));
        if anchor != caret && (asks || (anchor, caret) != selection) && *event != Event::FocusGained {
            view.offer_primary_selection(|view| view.behavior::<Self>()?.editor.borrow().selected_text());
        }
        if response == Response::Handled && !submits {
            let composes = matches!(event, Event::Ime(_)) && self.editor.borrow().is_composing();
            if composes {
                keep_in_sight(view);
            }
            self.after_input(view, revision);
        }
        response
    }

    fn can_perform(&self, _: &View, action: EditAction) -> bool {
        let editor = self.editor.borrow();
        let (anchor, caret) = editor.selection();
        !editor.is_composing()
            && match action {
                EditAction::Undo => editor.can_undo(),
                EditAction::Redo => editor.can_redo(),
                EditAction::Cut | EditAction::Copy => anchor != caret,
                // Only the program that copied knows whether there is text, and it may be slow to say.
                EditAction::Paste => true,
                EditAction::SelectAll => !editor.is_empty(),
            }
    }

    fn prepare_for_reuse(&self, view: &View) {
        if self.touched.take() {
            let (mut editor, mut draft) = (self.editor.borrow_mut(), self.draft.borrow_mut());
            let given = draft.given().to_owned();
            editor.set_text(&given);
            draft.give(&given, editor.revision());
            view.set_needs_display();
        }
    }

    fn text_input_area(&self, view: &View) -> Option<Rect> {
        Some(Rect::new(padding(view) + self.scrolled_editor(view).caret().x, 0.0, CARET_WIDTH, view.bounds().height))
    }

    fn describe(&self, _: &View) -> Option<Description> {
        let (mut description, editor) = (Description::new(Role::TextInput), self.editor.borrow());
        let (anchor, caret) = editor.selection();
        description.set_editable_text(editor.text(), anchor, caret);
        if let Some(placeholder) = Some(self.placeholder.borrow().text().as_str()).filter(|text| !text.is_empty()) {
            description.set_placeholder(placeholder);
        }
        description.add_action(Action::ShowContextMenu);
        description.add_action(Action::SetValue);
        description.add_action(Action::SetTextSelection);
        Some(description)
    }

    fn focus_policy(&self) -> FocusPolicy {
        FocusPolicy::OnRequest
    }

    fn type_name(&self) -> &'static str {
        "TextField"
    }
}

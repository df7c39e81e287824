//! One line of text to edit.

mod behavior;
mod completing;
mod completions;
mod in_place;
mod search;
mod state;
mod suggestion_list;

use std::ops::{Range, RangeBounds};
use std::rc::Rc;

use self::behavior::placeholder_style;
use self::completing::Completer;
pub use self::completions::{Completions, Suggestion};
use self::search::SearchParts;
use self::state::State;
use crate::error::Error;
use crate::text::{TextEditor, TextStyle, byte_range};
use crate::tree::View;
use crate::view_handle::view_handle;
use crate::views::editing::TextAccess;

/// A field that edits one line of text, with selection, the clipboard, undo and input methods.
///
/// ```
/// # use rondo_ui::TextField;
/// let name = TextField::new();
/// name.set_placeholder("Name");
/// name.on_submit(|text| println!("Hello, {text}"));
/// ```
///
/// Each line break in text that is pasted or set becomes a space. Every other character is kept, and the length has no
/// limit. The field's handlers run as a [button's handler](crate::Button::on_click) does.
#[derive(Clone)]
pub struct TextField {
    view: View,
    state: Rc<State>,
}

view_handle!(TextField, view: View, state);

impl TextField {
    /// Makes an empty field.
    pub fn new() -> Self {
        let state = State::new();
        let field = Self { view: View::with_behavior(state.clone()), state };
        field.set_editable(true);
        field
    }

    /// Makes a field for a list's cell. It looks and acts like a label until it [begins editing](View::begin_editing).
    ///
    /// Enter or a loss of the focus ends the edit, and calls the [`on_end_editing`](Self::on_end_editing) handler. The
    /// [`on_submit`](Self::on_submit) handler is called for Enter, and also for a loss of the focus if there is no
    /// `on_end_editing` handler. Escape restores the previous text. Both keys return the focus to where it was. An
    /// ordinary field behaves the same way during an edit that `begin_editing` started.
    pub fn inline() -> Self {
        let field = Self::new();
        field.state.is_inline.set(true);
        field.state.choose_cursor(&field);
        field
    }

    /// An empty field for searching, which shows a magnifying glass and the placeholder "Search".
    ///
    /// While the field has text, it also shows a button that clears the text. Escape does the same, unless the field has
    /// a handler for [`on_cancel_editing`](Self::on_cancel_editing). Both call [`on_change`](Self::on_change).
    pub fn search() -> Self {
        let field = Self::new();
        let clear = crate::bind!(&field, |field| {
            field.focus();
            field.state.clear(field);
        });
        field.state.search.get_or_init(|| SearchParts::add_to(&field, clear));
        field.set_placeholder("Search");
        field
    }

    /// The text, without what an input method is still composing.
    pub fn text(&self) -> String {
        self.state.text.editor().text()
    }

    /// Replaces the text, without calling a handler.
    ///
    /// If the text differs, the caret goes to its end, the undo history is cleared, and a pending paste is
    /// [cancelled](View::cancel_paste).
    ///
    /// While a list [fills the field's cell again](View::refill), the field protects the user's unsaved text. If the
    /// row has only moved, it ignores this call. After a reload it ignores the call if the user is using the field and
    /// `text` is the text that was last set or submitted.
    pub fn set_text(&self, text: &str) {
        if self.text() != text {
            if self.state.keeps_draft(self, text) {
                return;
            }
            self.cancel_paste();
            self.state.close_completions();
            self.state
                .in_place_edit
                .borrow_mut()
                .iter_mut()
                .for_each(|in_place_edit| text.clone_into(&mut in_place_edit.original));
            self.state.keeps_selection.set(false);
            self.state.text.edit(self, |editor| editor.set_text(text));
        }
        self.state.draft.borrow_mut().set_given(text, self.state.text.editor().revision());
    }

    /// Sets the hint that shows while the field is empty. Screen readers also use it as the name of a field that has no
    /// accessibility label.
    pub fn set_placeholder(&self, placeholder: &str) {
        self.state.placeholder.borrow_mut().set_text(placeholder);
        self.set_needs_display();
    }

    /// The style of the text.
    pub fn style(&self) -> TextStyle {
        self.state.text.editor().flow().style()
    }

    /// Sets the style of the text. The placeholder gets the same style in a paler colour. Larger text makes the field
    /// taller.
    pub fn set_style(&self, style: TextStyle) {
        if style != self.style() {
            self.state.text.configure(|flow| flow.set_style(style));
            self.state.placeholder.borrow_mut().set_style(placeholder_style(style));
            self.invalidate_size();
            self.set_needs_display();
        }
    }

    /// Whether the text is a password.
    pub fn is_secure(&self) -> bool {
        self.state.text.editor().flow().is_masked()
    }

    /// Sets whether the text is a password.
    ///
    /// A password is drawn and read out as bullets. Copy, cut, undo and input methods are off. Your code still gets the
    /// real text from [`text`](Self::text) and in the handlers.
    pub fn set_secure(&self, is_secure: bool) {
        if is_secure != self.is_secure() {
            self.state.text.edit(self, |editor| {
                editor.compose("", None);
                editor.configure(|flow| flow.set_masked(is_secure));
            });
        }
    }

    /// Whether the user can change the text.
    pub fn is_editable(&self) -> bool {
        self.state.is_editable()
    }

    /// Sets whether the user can change the text. A read-only field calls no handler. Unlike a
    /// [disabled](View::set_enabled) field, it still lets the user select and copy.
    pub fn set_editable(&self, is_editable: bool) {
        self.state.text.set_access(self, if is_editable { TextAccess::Editable } else { TextAccess::Selectable });
        self.state.choose_cursor(self);
    }

    /// The selected text. It is `None` if nothing is selected, or if the text is a [password](Self::set_secure).
    pub fn selected_text(&self) -> Option<String> {
        self.state.text.editor().selected_text()
    }

    /// The selected bytes. With no selection, this is an empty range at the caret.
    pub fn selection(&self) -> Range<usize> {
        self.state.text.editor().selected_range()
    }

    /// Selects the bytes `range`, with the caret at its end. A bound inside a character moves to the start of that
    /// character. If the field does not have the focus, the selection shows when it next gets it.
    pub fn set_selection(&self, range: impl RangeBounds<usize>) {
        let range = byte_range(range);
        self.select(|editor| editor.select(range.start, range.end));
    }

    /// Selects all of the text.
    pub fn select_all(&self) {
        self.select(TextEditor::select_all);
    }

    /// Shows suggestions in a list under the field while the user types. This replaces any earlier completions.
    pub fn set_completions(&self, completions: Completions) {
        self.state.close_completions();
        let accept = crate::bind!(self, |field, range, text: &str| field.state.replace_for_user(field, range, text));
        self.state.completer.set(Completer::new(completions, accept));
    }

    /// Asks the [completions](Self::set_completions) for suggestions again, and shows them if the field has the focus. Call
    /// it when suggestions arrive late, for example from a server.
    pub fn show_completions(&self) {
        self.state.show_completions(self);
    }

    /// Calls `handler` with the text after each change that the user makes.
    pub fn on_change(&self, handler: impl Fn(String) + 'static) {
        self.state.handlers.change.set(Rc::new(handler));
    }

    /// Calls `handler` with the text when the user presses Enter. Without a handler, Enter goes on to the field's
    /// dialog or window.
    pub fn on_submit(&self, handler: impl Fn(String) + 'static) {
        self.state.handlers.submit.set(Rc::new(handler));
    }

    /// Calls `handler` with the text when the user has finished editing, whether or not the text changed.
    ///
    /// That happens at Enter, before the [`on_submit`](Self::on_submit) handler. It also happens when the focus leaves
    /// or the window closes, unless the text has not changed since Enter or a [cancel](Self::on_cancel_editing).
    ///
    /// The handler is not called when a menu opens, when another window gets the keyboard, when Escape closes the
    /// field's dialog, or when a list [reuses](View::prepare_for_reuse) the field's cell.
    pub fn on_end_editing(&self, handler: impl Fn(String) + 'static) {
        self.state.handlers.end_editing.set(Rc::new(handler));
    }

    /// Calls `handler` when the user presses Escape. Outside an [edit in place](Self::inline), the field leaves the
    /// text and the focus for the handler to change. Without a handler, Escape goes on to the field's dialog or window.
    pub fn on_cancel_editing(&self, handler: impl Fn() + 'static) {
        self.state.handlers.cancel_editing.set(Rc::new(handler));
    }

    /// Calls `handler` when a paste fails, which leaves the text unchanged. Without a handler, the error is logged.
    pub fn on_paste_error(&self, handler: impl Fn(Error) + 'static) {
        self.state.handlers.paste_error.set(Rc::new(handler));
    }

    fn select(&self, select: impl FnOnce(&mut TextEditor)) {
        self.state.needs_reset.set(true);
        self.state.keeps_selection.set(!self.has_focus());
        self.state.text.edit(self, |editor| {
            editor.compose("", None);
            select(editor);
        });
    }
}

impl Default for TextField {
    fn default() -> Self {
        Self::new()
    }
}

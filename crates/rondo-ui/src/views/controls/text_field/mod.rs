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

impl TextField {
    /// An empty field.
    pub fn new() -> Self {
        let state = State::new();
        let field = Self { view: View::with_behavior(state.clone()), state };
        field.set_editable(true);
        field
    }

    /// An empty field for a list's cell, which looks and acts like a label until it [begins editing](View::begin_editing).
    ///
    /// Enter, or losing the focus, then ends the edit and calls the handler of [`on_end_editing`](Self::on_end_editing), or
    /// else that of [`on_submit`](Self::on_submit). Escape brings the former text back. Both keys return the focus to
    /// where it was. Any other field does the same in an edit that began in that way.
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
            self.state.close_completions();
            self.state.session.borrow_mut().iter_mut().for_each(|session| text.clone_into(&mut session.original));
            self.state.keeps_selection.set(false);
            self.state.text.edit(self, |editor| editor.set_text(text));
        }
        self.state.draft.borrow_mut().give(text, self.state.text.editor().revision());
    }

    /// Sets the hint that shows while the field is empty. It also names a field that has no accessibility label.
    pub fn set_placeholder(&self, placeholder: &str) {
        self.state.placeholder.borrow_mut().set_text(placeholder);
        self.set_needs_display();
    }

    /// The style of the text.
    pub fn style(&self) -> TextStyle {
        self.state.text.editor().flow().style()
    }

    /// Sets the style of the text, and but for its colour that of the placeholder. Larger text makes the field taller.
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

    /// Makes the text a password, or shows it again. A password is drawn and read out as bullets. It cannot be copied, cut
    /// or undone, and input methods are off. Only [`text`](Self::text) and the handlers give it out.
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

    /// Sets whether the user can change the text. If not, it can still be selected and copied, unlike that of a
    /// [disabled](View::set_enabled) field, and no handler is called.
    pub fn set_editable(&self, is_editable: bool) {
        self.state.text.set_access(self, if is_editable { TextAccess::Editable } else { TextAccess::Selectable });
        self.state.choose_cursor(self);
    }

    /// The text that is selected, if any is and it is no [password](Self::set_secure).
    pub fn selected_text(&self) -> Option<String> {
        self.state.text.editor().selected_text()
    }

    /// The bytes of the text that are selected. An empty range is the caret's place.
    pub fn selection(&self) -> Range<usize> {
        self.state.text.editor().selected_range()
    }

    /// Selects `range`, with the caret at its end. Each end moves back to the nearest place where a caret can be. If the
    /// field has no focus, the selection shows when it next gets it.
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

    /// Calls `handler` with the text after each change that the user makes, as
    /// [`Button::on_click`](crate::Button::on_click) calls its own.
    pub fn on_change(&self, handler: impl Fn(String) + 'static) {
        self.state.handlers.change.set(Rc::new(handler));
    }

    /// Calls `handler`, in the same way, when the user presses Enter. Without one, Enter goes on to the field's dialog
    /// or window.
    pub fn on_submit(&self, handler: impl Fn(String) + 'static) {
        self.state.handlers.submit.set(Rc::new(handler));
    }

    /// Calls `handler`, in the same way, when the user is done with the text, changed or not: at Enter, before
    /// [`on_submit`](Self::on_submit)'s, and when the focus leaves or the window closes, unless nothing has changed since Enter or a
    /// [cancel](Self::on_cancel_editing).
    ///
    /// Menus and other windows do not end an edit. Nor does an Escape that closes the field's dialog, or the
    /// [reuse](View::prepare_for_reuse) of its cell.
    pub fn on_end_editing(&self, handler: impl Fn(String) + 'static) {
        self.state.handlers.end_editing.set(Rc::new(handler));
    }

    /// Calls `handler`, in the same way, when the user presses Escape. The text and the focus are left for it to change.
    /// Without one, Escape goes on to the field's dialog or window.
    pub fn on_cancel_editing(&self, handler: impl Fn() + 'static) {
        self.state.handlers.cancel_editing.set(Rc::new(handler));
    }

    /// Calls `handler`, in the same way, when a paste fails and so leaves the text alone. Without one, it is logged.
    pub fn on_paste_error(&self, handler: impl Fn(Error) + 'static) {
        self.state.handlers.paste_error.set(Rc::new(handler));
    }

    fn select(&self, select: impl FnOnce(&mut TextEditor)) {
        self.state.touched.set(true);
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

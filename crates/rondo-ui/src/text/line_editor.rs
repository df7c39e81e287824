//! One line of text being edited.

use super::editor::{Granularity, Motion, TextEditor};
use super::flow::TextFlow;
use super::style::TextStyle;
use crate::geometry::{Point, Rect, Size, clamp_length};

/// Edits one line of text that scrolls sideways. [`Canvas::draw_editor`](crate::Canvas::draw_editor) draws it.
///
/// It handles no events. For a custom field that should respond to the pointer and the keys, use a
/// [`TextInteraction`](crate::TextInteraction).
///
/// ```
/// # use rondo_ui::{LineEditor, Motion, TextStyle};
/// # let _fonts = rondo_ui::testing::Harness::new();
/// let mut editor = LineEditor::new(TextStyle::new());
/// editor.insert("one two");
/// editor.delete(Motion::WordLeft);
/// assert_eq!(editor.text(), "one ");
/// ```
///
/// Each line break becomes a space, and every other character is kept. Only the text near the
/// [viewport](Self::set_viewport) is laid out, so typing stays fast in a line of any length. Positions are bytes, and
/// lengths are logical pixels from the viewport's top left corner.
pub struct LineEditor(TextEditor);

impl LineEditor {
    /// An editor with no text.
    pub fn new(style: TextStyle) -> Self {
        let mut editor = Self(TextEditor::single_line(style));
        editor.set_viewport(0.0, 1.0);
        editor
    }

    /// Sets the style, and keeps the text, the selection and the history. The same style again costs only the
    /// comparison. To follow a view's theme, pass its [`text_style`](crate::Theme::text_style).
    pub fn set_style(&mut self, style: TextStyle) {
        self.0.configure(|flow| flow.set_style(style));
    }

    /// Sets the width in which the text shows, and its view's [scale factor](crate::View::scale_factor).
    pub fn set_viewport(&mut self, width: f64, scale_factor: f64) {
        self.0.configure(|flow| {
            flow.set_scale_factor(scale_factor);
            flow.set_width(Some(width));
            flow.set_viewport(Rect::at(
                flow.viewport().origin(),
                Size::new(clamp_length(width), flow.height_up_to(1.0)),
            ));
        });
    }

    /// Scrolls just far enough to show the caret. The editor never scrolls by itself, so call this or
    /// [`scroll_to_start`](Self::scroll_to_start) before drawing.
    pub fn scroll_to_caret(&mut self) {
        let caret = self.0.caret();
        self.0.configure(|flow| flow.scroll_to_show(caret));
    }

    /// Shows the start of the text, as a field without the focus does.
    pub fn scroll_to_start(&mut self) {
        self.0.configure(|flow| flow.set_viewport(Rect::at(Point::ZERO, flow.viewport().size())));
    }

    /// The text, without what an input method is still composing.
    pub fn text(&self) -> String {
        self.0.text()
    }

    /// Whether there is nothing to show, not even a composition.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A number that grows with each change to [`text`](Self::text).
    pub fn revision(&self) -> u64 {
        self.0.revision()
    }

    /// Replaces the text, puts the caret at its end, and forgets the undo history.
    pub fn set_text(&mut self, text: &str) {
        self.0.set_text(text);
    }

    /// Types `text`, replacing the selection or the composition. Consecutive typing is one undo step.
    pub fn insert(&mut self, text: &str) {
        self.0.insert(text);
    }

    /// Inserts `text` as [`insert`](Self::insert) does, but as a separate undo step. Empty text deletes the selection.
    pub fn paste(&mut self, text: &str) {
        self.0.paste(text);
    }

    /// Deletes the selection. With no selection, deletes the text that `motion` would move the caret over.
    pub fn delete(&mut self, motion: Motion) {
        self.0.delete(motion);
    }

    /// Shows an input method's provisional text, as [`ImeEvent::Compose`](crate::ImeEvent::Compose) gives it.
    pub fn compose(&mut self, text: &str, cursor: Option<(usize, usize)>) {
        self.0.compose(text, cursor);
    }

    /// Whether an input method's provisional text is showing.
    pub fn is_composing(&self) -> bool {
        self.0.is_composing()
    }

    /// Makes the provisional text part of the text, as if the user had confirmed it.
    pub fn finish_composing(&mut self) {
        self.0.finish_composing();
    }

    /// Whether there is an edit to undo.
    pub fn can_undo(&self) -> bool {
        self.0.can_undo()
    }

    /// Whether there is an edit to redo.
    pub fn can_redo(&self) -> bool {
        self.0.can_redo()
    }

    /// Undoes the last edit. The last 1,000 edits are kept.
    pub fn undo(&mut self) {
        self.0.undo();
    }

    /// Redoes the edit that was last undone.
    pub fn redo(&mut self) {
        self.0.redo();
    }

    /// Returns the bytes of the selection's anchor (its fixed end) and of the caret. They are equal when nothing is
    /// selected.
    pub fn selection(&self) -> (usize, usize) {
        self.0.selection()
    }

    /// The text that is selected, if any is.
    pub fn selected_text(&self) -> Option<String> {
        self.0.selected_text()
    }

    /// Selects from byte `anchor` to byte `caret`. A byte inside a character moves to the start of that character.
    pub fn select(&mut self, anchor: usize, caret: usize) {
        self.0.select(anchor, caret);
    }

    /// Selects all of the text.
    pub fn select_all(&mut self) {
        self.0.select_all();
    }

    /// Selects the word at a distance from the viewport's left edge. [`Motion::To`] then extends it by words.
    pub fn select_word_at(&mut self, x: f64) {
        self.0.select_at(Point::new(x + self.corner().x, 0.0), Granularity::Word);
    }

    /// Moves the caret, and clears the selection.
    pub fn move_caret(&mut self, motion: Motion) {
        self.0.move_caret(motion);
    }

    /// Moves the caret, and selects the text between it and the anchor.
    pub fn extend_selection(&mut self, motion: Motion) {
        self.0.extend_selection(motion);
    }

    /// The height of the line, also when it is empty.
    pub fn height(&self) -> f64 {
        self.flow().line_at(self.flow().visible_range().start.into()).rect.height
    }

    /// The caret's rectangle, which has no width.
    pub fn caret(&self) -> Rect {
        self.in_viewport(self.flow().caret_rect(self.0.caret()))
    }

    /// Returns the rectangles that highlight the selection. Text that mixes directions can need several.
    pub fn selection_rects(&self) -> Vec<Rect> {
        let range = self.0.active_clause().unwrap_or(self.0.selected_range());
        self.flow().selection_rects(range).into_iter().map(|rect| self.in_viewport(rect)).collect()
    }

    pub(crate) fn flow(&self) -> &TextFlow {
        self.0.flow()
    }

    pub(crate) fn corner(&self) -> Point {
        self.flow().viewport().origin()
    }

    pub(crate) fn underlines(&self) -> Vec<Rect> {
        self.0.composition_rules(0..usize::MAX)
    }

    fn in_viewport(&self, rect: Rect) -> Rect {
        Rect::at(rect.origin() - self.corner(), rect.size())
    }
}

impl std::fmt::Debug for LineEditor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("LineEditor");
        fields.field("text", &self.text()).field("selection", &self.selection()).finish_non_exhaustive()
    }
}

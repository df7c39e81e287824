//! Changing an editor's text.

use std::ops::Range;

use super::history::{EditKind, HistoryDirection};
use super::state::TextEditor;
use crate::text::boundaries::Break;
use crate::text::position::TextPosition;
use crate::text::runs::Runs;
use crate::text::storage::TextChange;
use crate::text::style::TextStyle;
use crate::text::styled::Text;

impl TextEditor {
    /// Replaces the text, puts the caret at its end, and forgets the highlights and the undo history.
    pub fn set_text(&mut self, text: impl Into<Text>) {
        let (text, length, before) =
            (self.fit_for_line_mode(text.into()), self.len(), (self.revision, self.change.clone()));
        let is_same = text.as_str().len() == length && text == self.styled_text();
        self.flow.set_text(text);
        self.start_over(length);
        if is_same {
            (self.revision, self.change) = before;
        }
        let end = TextPosition::after(self.flow.len());
        self.set_selection(end, end);
    }

    /// Types `text` in the [typing style](Self::typing_style), replacing the selection or the composition. Consecutive
    /// typing is one undo step, which ends at a line break.
    pub fn insert(&mut self, text: &str) {
        self.apply_edit(EditKind::Typing, self.replaced_range(), self.typed(text));
        if !self.is_single_line && text.contains(|character| Break::Line.is(character)) {
            self.end_undo_step();
        }
    }

    /// Inserts `text` as [`insert`](Self::insert) does, but as a separate undo step. Empty text deletes the selection.
    pub fn paste(&mut self, text: &str) {
        self.apply_edit(EditKind::Single, self.replaced_range(), self.typed(text));
    }

    /// Replaces `range` with `text`, as a separate undo step. The selection moves with the text that it covers. Any
    /// composition is discarded.
    pub fn replace(&mut self, range: Range<usize>, text: impl Into<Text>) {
        let (range, text) = (self.prepare_for(range), self.fit_for_line_mode(text.into()));
        let change = TextChange::new(range.clone(), text.as_str().len());
        let moved = |position: TextPosition| TextPosition { byte: change.moved(position.byte), ..position };
        let (anchor, caret) = (moved(self.anchor), moved(self.caret));
        self.apply_edit(EditKind::Single, range, text);
        self.set_selection(anchor, caret);
        self.end_undo_step();
    }

    /// Changes the styles or links of `range`, as a separate undo step. `change` gets a copy of that range, whose bytes
    /// count from zero. The selection and the highlights stay, unless `change` also edits the characters.
    pub fn restyle(&mut self, range: Range<usize>, change: impl FnOnce(&mut Text)) {
        let range = self.prepare_for(range);
        let mut text = self.flow.slice(range.clone());
        change(&mut text);
        if text.as_str() != self.flow.string(range.clone()) {
            return self.replace(range, text);
        }
        let (anchor, caret, highlights) = (self.anchor, self.caret, std::mem::take(&mut self.highlights));
        self.apply_edit(EditKind::Single, range, text);
        self.set_selection(anchor, caret);
        self.highlights = highlights;
        self.end_undo_step();
    }

    /// The style that typed text will get. It is the style of the first selected character, or of the character before
    /// the caret.
    pub fn typing_style(&self) -> TextStyle {
        let (range, storage) = (self.replaced_range(), self.flow.storage());
        let leads = !range.is_empty() || storage.starts(range.start, Break::Paragraph) && range.start < storage.len();
        let model = storage.find(if leads { range.start } else { range.start.saturating_sub(1) });
        self.typing_style.or(model.map(|(text, byte)| text.style_at(byte))).unwrap_or_default()
    }

    /// Sets the style of the text that is typed next. Moving the caret resets it.
    pub fn set_typing_style(&mut self, style: TextStyle) {
        self.typing_style = Some(style);
    }

    /// Shows an input method's provisional text, as [`ImeEvent::Compose`](crate::ImeEvent::Compose) gives it.
    pub fn compose(&mut self, text: &str, cursor: Option<(usize, usize)>) {
        let (text, range) = (self.typed(text), self.replaced_range());
        let length = text.as_str().len();
        if length == 0 {
            return self.drop_composition();
        }
        let place = |byte: usize| range.start + text.as_str().floor_char_boundary(byte);
        let (anchor, caret) = cursor.map_or((place(length), place(length)), |(from, to)| (place(from), place(to)));
        if !self.is_composing() && !range.is_empty() {
            self.record_change(TextChange::new(range.clone(), 0));
        }
        self.edit_with_undo(EditKind::Typing, range.clone(), text);
        self.composition = Some(range.start..range.start + length);
        self.set_selection(TextPosition::before(anchor), TextPosition::after(caret));
    }

    /// Makes the composition part of the text, as if the user had confirmed it.
    pub fn finish_composing(&mut self) {
        if let Some(Range { start, end }) = self.composition.take() {
            self.record_change(TextChange::new(start..start, end - start));
            self.set_selection(TextPosition::after(end), TextPosition::after(end));
        }
    }

    /// Ends the current undo step, so that the next typing or deleting is undone separately.
    pub fn end_undo_step(&mut self) {
        if !self.is_composing() {
            self.history.end_run(self.flow.storage(), self.selection());
        }
    }

    /// Undoes the last edit, and restores the styles and the selection from before it. The last 1,000 edits are kept.
    /// [Masked](crate::TextFlow::set_masked) text has no history.
    pub fn undo(&mut self) {
        self.step_history(HistoryDirection::Undo);
    }

    /// Redoes the edit that was last undone.
    pub fn redo(&mut self) {
        self.step_history(HistoryDirection::Redo);
    }

    /// Call before the selection is set.
    pub(super) fn end_edits(&mut self) {
        self.finish_composing();
        self.end_undo_step();
    }

    /// Replaces `range`, which is the composition if there is one, and puts the caret after it. That may be inside a
    /// grapheme: what was typed can join the next letter, and what is typed next goes between them.
    pub(super) fn apply_edit(&mut self, kind: EditKind, range: Range<usize>, text: Text) {
        let (start, length) = (range.start, text.as_str().len());
        let old = if self.is_composing() { start..start } else { range.clone() };
        let is_change = old.len() != length || self.flow.slice(old.clone()) != text;
        if is_change {
            self.record_change(TextChange::new(old, length));
        }
        if is_change || self.is_composing() {
            self.edit_with_undo(kind, range, text);
        }
        self.composition = None;
        let caret = if length == 0 { TextPosition::before(start) } else { TextPosition::after(start + length) };
        self.set_selection(caret, caret);
    }

    fn edit_with_undo(&mut self, kind: EditKind, range: Range<usize>, text: Text) {
        if !self.flow.is_masked() {
            self.history.record(kind, self.flow.storage(), range.clone(), text.as_str().len(), self.selection());
        }
        self.splice(range, text);
    }

    fn splice(&mut self, range: Range<usize>, text: Text) -> TextChange {
        self.highlights.splice(range.clone(), text.as_str().len(), &Runs::default());
        self.flow.replace(range, text)
    }

    fn step_history(&mut self, direction: HistoryDirection) {
        self.end_edits();
        if let Some(step) = self.history.take_step(direction, self.flow.storage()) {
            let (change, (anchor, caret)) = (self.splice(step.range, step.other), step.other_selection);
            self.record_change(change);
            self.set_selection(anchor.into(), caret.into());
        }
    }

    fn drop_composition(&mut self) {
        if let Some(range) = self.composition() {
            self.apply_edit(EditKind::Typing, range, Text::default());
        }
    }

    /// Makes the bytes of the flow those of the text, and clamps `range` to them.
    fn prepare_for(&mut self, range: Range<usize>) -> Range<usize> {
        self.drop_composition();
        self.flow.storage().clamp(range)
    }

    /// What typing replaces: the composition, or else the selection.
    fn replaced_range(&self) -> Range<usize> {
        self.composition().unwrap_or(self.selected_range())
    }

    /// `string` with the typing style. Inside a link, it is part of that.
    fn typed(&self, string: &str) -> Text {
        let (range, mut text) = (self.replaced_range(), Text::default().span(string, self.typing_style()));
        let link = self.flow.storage().link_at(range.end).filter(|(link, _)| link.start < range.start);
        text.set_link(.., link.map(|(_, target)| target));
        self.fit_for_line_mode(text)
    }

    /// In a single-line editor, turns each line break of `text` into a space.
    fn fit_for_line_mode(&self, text: Text) -> Text {
        let is_break = |character| Break::Line.is(character);
        if !self.is_single_line || !text.as_str().contains(is_break) {
            return text;
        }
        let (mut line, mut start) = (Text::default(), 0);
        for (index, found) in text.as_str().match_indices(is_break) {
            line.append(text.slice(start..index));
            if !text.as_str()[index..].starts_with("\r\n") {
                line = line.span(" ", text.style_at(index));
            }
            start = index + found.len();
        }
        line.append(text.slice(start..));
        line
    }
}

//! What an editor knows, and reading it.

use std::ops::Range;

use super::history::History;
use crate::color::Color;
use crate::geometry::Rect;
use crate::text::flow::TextFlow;
use crate::text::position::TextPosition;
use crate::text::runs::Runs;
use crate::text::storage::TextChange;
use crate::text::style::TextStyle;
use crate::text::styled::Text;

/// How much a press selects, and by how much a drag then extends that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Granularity {
    /// Places the caret and selects nothing, as one click does.
    #[default]
    Character,
    /// Selects a word, as a double click does.
    Word,
    /// Selects a paragraph, as a triple click does.
    Paragraph,
}

/// Adds a selection, input-method composition, highlights and undo to a [`TextFlow`].
///
/// An editor handles no events. A [`TextInteraction`](crate::TextInteraction) drives one with the user's input.
///
/// ```
/// # use rondo_ui::{Motion, TextEditor, TextStyle};
/// # let _fonts = rondo_ui::testing::Harness::new();
/// let mut editor = TextEditor::new(TextStyle::new());
/// editor.set_text("one two");
/// editor.extend_selection(Motion::WordLeft);
/// editor.insert("2");
/// assert_eq!(editor.text(), "one 2");
/// editor.undo();
/// assert_eq!(editor.selected_text().as_deref(), Some("two"));
/// ```
///
/// A *composition* is the provisional text that an input method shows before the user confirms it. It is in the
/// [flow](Self::flow), so that it is drawn, but not in the [text](Self::text). Ranges count the bytes of the text
/// unless a method says otherwise, and are clamped as a flow's ranges are.
pub struct TextEditor {
    pub(super) flow: TextFlow,
    pub(super) is_single_line: bool,
    /// These and the next three count the bytes of the flow.
    pub(super) anchor: TextPosition,
    pub(super) caret: TextPosition,
    pub(super) composition: Option<Range<usize>>,
    pub(super) highlights: Runs<Color>,
    /// What a double or triple click chose, which stays selected while a drag extends it.
    pub(super) first_unit: Option<(Granularity, Range<usize>)>,
    /// The x that repeated moves up and down try to keep.
    pub(super) goal_x: Option<f64>,
    /// Cleared when the caret moves.
    pub(super) typing_style: Option<TextStyle>,
    pub(super) history: History,
    pub(super) revision: u64,
    pub(super) change: Option<TextChange>,
}

impl TextEditor {
    /// Makes an empty editor for text of any number of lines.
    pub fn new(style: TextStyle) -> Self {
        Self::from_flow(TextFlow::new("", style))
    }

    /// Makes an empty editor for one line that does not wrap. It turns each line break into a space.
    pub fn single_line(style: TextStyle) -> Self {
        let mut editor = Self { is_single_line: true, ..Self::new(style) };
        editor.flow.set_wraps(false);
        editor
    }

    /// Makes an editor for the text of `flow`, with the caret at the start.
    pub fn from_flow(flow: TextFlow) -> Self {
        let (anchor, caret, composition, highlights, first_unit, goal_x, typing_style, history) = Default::default();
        let (is_single_line, revision, change) = (false, 0, None);
        Self {
            flow,
            is_single_line,
            anchor,
            caret,
            composition,
            highlights,
            first_unit,
            goal_x,
            typing_style,
            history,
            revision,
            change,
        }
    }

    /// Consumes the editor, and returns its flow.
    pub fn into_flow(self) -> TextFlow {
        self.flow
    }

    /// The flow, which tells where lines and characters are.
    pub fn flow(&self) -> &TextFlow {
        &self.flow
    }

    /// Calls `change` with the flow, to change its options or its viewport. If `change` edits the text, the editor
    /// loses its selection, highlights and undo history.
    pub fn configure<R>(&mut self, change: impl FnOnce(&mut TextFlow) -> R) -> R {
        let (before, length) = ((self.flow.revision(), self.flow.len()), self.len());
        let result = change(&mut self.flow);
        if (self.flow.revision(), self.flow.len()) != before {
            self.start_over(length);
        }
        if self.flow.is_masked() {
            self.clear_history();
        }
        result
    }

    /// Whether it was made by [`single_line`](Self::single_line).
    pub fn is_single_line(&self) -> bool {
        self.is_single_line
    }

    /// The length of the text in bytes.
    pub fn len(&self) -> usize {
        self.flow.len() - self.composition.as_ref().map_or(0, Range::len)
    }

    /// Whether there is nothing to show, not even a composition.
    pub fn is_empty(&self) -> bool {
        self.flow.is_empty()
    }

    /// All of the text.
    pub fn text(&self) -> String {
        match &self.composition {
            None => self.flow.string(0..usize::MAX).into_owned(),
            Some(range) => [self.flow.string(0..range.start), self.flow.string(range.end..usize::MAX)].concat(),
        }
    }

    /// All of the text, with its styles, links and images.
    pub fn styled_text(&self) -> Text {
        self.text_in(0..usize::MAX)
    }

    /// A part of the text, with its styles, links and images.
    pub fn text_in(&self, range: Range<usize>) -> Text {
        let Some(composition) = &self.composition else { return self.flow.slice(range) };
        let after = |byte: usize| byte.max(composition.start).saturating_add(composition.len());
        let mut text = self.flow.slice(range.start.min(composition.start)..range.end.min(composition.start));
        text.append(self.flow.slice(after(range.start)..after(range.end)));
        text
    }

    /// A number that grows with each change to the text or its styles.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Returns one change that covers all edits since the last call, or `None` if there were none.
    pub fn take_change(&mut self) -> Option<TextChange> {
        self.change.take()
    }

    /// Returns the bytes of the selection's anchor (its fixed end) and of the caret. They are equal when nothing is
    /// selected.
    pub fn selection(&self) -> (usize, usize) {
        match &self.composition {
            Some(composition) => (composition.start, composition.start),
            None => (self.anchor.byte, self.caret.byte),
        }
    }

    /// The selected bytes. With no selection, this is an empty range at the caret.
    pub fn selected_range(&self) -> Range<usize> {
        let (anchor, caret) = self.selection();
        anchor.min(caret)..anchor.max(caret)
    }

    /// The text that is selected, if any is and it is not [masked](TextFlow::set_masked).
    pub fn selected_text(&self) -> Option<String> {
        let range = Some(self.selected_range()).filter(|range| !range.is_empty() && !self.flow.is_masked())?;
        Some(self.flow.string(range).into_owned())
    }

    /// Where the caret is in the flow.
    pub fn caret(&self) -> TextPosition {
        self.caret
    }

    /// Whether an input method's provisional text is showing.
    pub fn is_composing(&self) -> bool {
        self.composition.is_some()
    }

    /// The bytes of the flow that an input method is composing.
    pub fn composition(&self) -> Option<Range<usize>> {
        self.composition.clone()
    }

    /// The bytes of the flow, within the composition, that the input method is converting now.
    pub fn active_clause(&self) -> Option<Range<usize>> {
        let (anchor, caret) = (self.anchor.byte, self.caret.byte);
        (self.is_composing() && anchor != caret).then(|| anchor.min(caret)..anchor.max(caret))
    }

    /// Returns the underlines to draw within `range` of the flow: a thin one for the composition, and a thick one for
    /// its [active clause](Self::active_clause).
    pub fn composition_rules(&self, range: Range<usize>) -> Vec<Rect> {
        let scale = self.flow.scale();
        let rules = |part: Option<Range<usize>>, thickness: f64| {
            let part = part.map(|part| part.start.max(range.start)..part.end.min(range.end));
            let height = scale.align(thickness).max(1.0 / scale.factor());
            let rects = part.into_iter().flat_map(|part| self.flow.selection_rects(part));
            rects.map(move |rect| Rect { y: rect.bottom() - height, height, ..rect })
        };
        rules(self.composition(), 1.0).chain(rules(self.active_clause(), 2.0)).collect()
    }

    /// Replaces the highlights, which are colours behind ranges such as the matches of a search. They move with the
    /// text as it is edited, but are not part of it. Where two overlap, the later one shows.
    pub fn set_highlights(&mut self, highlights: impl IntoIterator<Item = (Range<usize>, Color)>) {
        self.highlights = Runs::default();
        for (range, color) in highlights {
            self.highlights.set(self.flow.storage().clamp(self.in_flow(range)), Some(color));
        }
    }

    /// The highlights within `range`. Both count the bytes of the flow.
    pub fn highlights(&self, range: Range<usize>) -> Vec<(Range<usize>, Color)> {
        let within = self.highlights.within(range.clone());
        within.map(|(part, color)| (range.start + part.start..range.start + part.end, *color)).collect()
    }

    /// Converts a range of the text to a range of the flow. The two differ only during a composition.
    pub fn in_flow(&self, range: Range<usize>) -> Range<usize> {
        let Some(composition) = &self.composition else { return range };
        let moved = |byte: usize, is_after: bool| byte.saturating_add(if is_after { composition.len() } else { 0 });
        moved(range.start, range.start >= composition.start)..moved(range.end, range.end > composition.start)
    }

    /// Converts a byte of the flow to a byte of the text. Any byte of a composition converts to the composition's
    /// start.
    pub fn in_text(&self, byte: usize) -> usize {
        self.composition().map_or(byte, |composition| TextChange::new(composition, 0).moved(byte))
    }

    /// Whether there is an edit to undo.
    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    /// Whether there is an edit to redo.
    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    /// Clears the undo and redo history.
    pub fn clear_history(&mut self) {
        self.history = History::default();
    }

    pub(super) fn set_selection(&mut self, anchor: TextPosition, caret: TextPosition) {
        (self.anchor, self.caret) = (anchor, caret);
        (self.first_unit, self.goal_x, self.typing_style) = (None, None, None);
    }

    /// Call when the flow has new text in place of `old_length` bytes.
    pub(super) fn start_over(&mut self, old_length: usize) {
        (self.composition, self.highlights, self.history) = Default::default();
        self.set_selection(TextPosition::default(), TextPosition::default());
        self.record_change(TextChange::new(0..old_length, self.flow.len()));
    }

    pub(super) fn record_change(&mut self, change: TextChange) {
        self.revision += 1;
        self.change = Some(self.change.take().map_or(change.clone(), |earlier| earlier.then(&change)));
    }
}

impl std::fmt::Debug for TextEditor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TextEditor").field("selection", &self.selection()).finish_non_exhaustive()
    }
}

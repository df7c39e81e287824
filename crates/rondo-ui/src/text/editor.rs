//! One line of text being edited.

use std::ops::Range;

use parley::Cursor;

use super::excerpt::{Excerpt, Line, Place};
use super::fonts::{Layout, Setting};
use super::glyphs::Mark;
use super::history::{Carets, EditKind, History};
use super::style::TextStyle;
use super::viewport::Viewport;
use crate::geometry::{Rect, clamp_length};
use crate::pixels::{Offset, PixelRect, Scale};

/// A way for the caret to go.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Motion {
    /// One character to the left. In [`delete`](LineEditor::delete), the character before the caret.
    Left,
    /// One character to the right. In [`delete`](LineEditor::delete), the character after the caret.
    Right,
    /// As `Left`, by a word.
    WordLeft,
    /// As `Right`, by a word.
    WordRight,
    /// To the start of the text.
    Start,
    /// To the end of the text.
    End,
    /// To this distance from the viewport's left edge.
    To(f64),
}

/// The text, selection, composition and undo history behind a [`TextField`](crate::TextField), for views that edit
/// text in their own way. [`Canvas::draw_editor`](crate::Canvas::draw_editor) draws it.
///
/// Each line break that it is given becomes a space. Every other character is kept. Only the part of the line in and
/// near its [viewport](Self::set_viewport) is shaped, so a key costs little in text of any length. Positions in the
/// text are bytes, and lengths are logical pixels from the viewport's top left corner.
pub struct LineEditor {
    line: Line,
    anchor: Place,
    caret: Place,
    /// The word that a double click chose, which a drag then extends by words.
    first_word: Option<Range<usize>>,
    viewport: Viewport,
    history: History,
    revision: u64,
}

impl LineEditor {
    /// An editor with no text.
    pub fn new(style: TextStyle) -> Self {
        let (line, anchor, caret, first_word, history, revision) = Default::default();
        let viewport = Viewport::new(Setting::new(style, Scale::ONE));
        Self { line, anchor, caret, first_word, viewport, history, revision }
    }

    /// Sets the style, and keeps the text, the selection and the history. The same style again costs only the
    /// comparison. To follow a view's theme, pass its [`text_style`](crate::Theme::text_style).
    pub fn set_style(&mut self, style: TextStyle) {
        self.viewport.restyle(&self.line, style);
    }

    /// Sets the width in which the text shows, and its view's [scale factor](crate::View::scale_factor).
    pub fn set_viewport(&mut self, width: f64, scale_factor: f64) {
        self.viewport.resize(&self.line, clamp_length(width), Scale::new(scale_factor));
    }

    /// Scrolls no more than it must to show the caret. Call this or [`scroll_to_start`](Self::scroll_to_start) before
    /// drawing; nothing else scrolls.
    pub fn scroll_to_caret(&mut self) {
        self.viewport.scroll_to(&self.line, self.caret);
    }

    /// Shows the start of the text, as a field without the focus does.
    pub fn scroll_to_start(&mut self) {
        self.viewport.scroll_to_start(&self.line);
    }

    /// The text, without what an input method is still composing.
    pub fn text(&self) -> String {
        let Range { start, end } = self.line.composition.clone().unwrap_or_default();
        [&self.line.text[..start], &self.line.text[end..]].concat()
    }

    /// Whether there is nothing to show, not even a composition.
    pub fn is_empty(&self) -> bool {
        self.line.text.is_empty()
    }

    /// A number that grows with each change to [`text`](Self::text).
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Replaces the text, puts the caret at its end, and forgets the undo history.
    pub fn set_text(&mut self, text: &str) {
        let text = one_line(text);
        self.revision += u64::from(self.text() != text);
        (self.line, self.history) = (Line { text, composition: None }, History::default());
        self.show_change(0, Place::after(self.line.text.len()));
    }

    /// Types `text` over the selection, or in place of the composition. A run of typing is undone as one.
    pub fn insert(&mut self, text: &str) {
        self.commit(EditKind::Typing, self.replaced_range(), &one_line(text));
    }

    /// As [`insert`](Self::insert), in an undo step of its own. Empty text deletes the selection.
    pub fn paste(&mut self, text: &str) {
        self.commit(EditKind::Single, self.replaced_range(), &one_line(text));
    }

    /// Deletes the selection, or if there is none, what `motion` would pass over.
    pub fn delete(&mut self, motion: Motion) {
        self.finish_composing();
        let (line, from) = (&self.line, self.caret.byte);
        let to = match motion {
            _ if self.anchor.byte != from => self.anchor,
            Motion::Left => self.find(from, |excerpt| Place::before(excerpt.backspace_from(line, from))),
            Motion::Right => self.find(from, |excerpt| Place::before(excerpt.delete_from(from))),
            Motion::WordLeft => self.find(from, |excerpt| Place::before(excerpt.word_start_before(line, from))),
            Motion::WordRight => self.step(self.caret, Cursor::next_logical_word),
            Motion::Start | Motion::End | Motion::To(_) => self.destination(motion),
        };
        self.commit(EditKind::Deleting, from.min(to.byte)..from.max(to.byte), "");
    }

    /// Shows an input method's provisional text, as [`ImeEvent::Compose`](crate::ImeEvent::Compose) gives it.
    pub fn compose(&mut self, text: &str, cursor: Option<(usize, usize)>) {
        if text.is_empty() {
            return self.line.composition.clone().map_or((), |range| self.commit(EditKind::Typing, range, ""));
        }
        let (text, range) = (one_line(text), self.replaced_range());
        self.revision += u64::from(!self.is_composing() && !range.is_empty());
        self.replace(EditKind::Typing, range.clone(), &text);
        self.line.composition = Some(range.start..range.start + text.len());
        let (anchor, caret) = cursor.unwrap_or_default();
        self.show_change(range.start, Place::before(range.start + text.floor_char_boundary(caret)));
        self.anchor = Place::before(range.start + text.floor_char_boundary(anchor));
    }

    /// Whether an input method's provisional text is showing.
    pub fn is_composing(&self) -> bool {
        self.line.composition.is_some()
    }

    /// Keeps the provisional text as it stands.
    pub fn finish_composing(&mut self) {
        if let Some(composition) = self.line.composition.take() {
            self.viewport.reshape(&self.line, self.caret.byte, composition.start);
            self.revision += 1;
        }
    }

    /// Whether there is an edit to take back.
    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    /// Whether there is an edit to make again.
    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    /// Takes back the last edit, of up to a thousand.
    pub fn undo(&mut self) {
        self.travel(History::undo);
    }

    /// Makes the last edit that was undone again.
    pub fn redo(&mut self) {
        self.travel(History::redo);
    }

    /// The selection's anchor and its caret, which are equal when nothing is selected.
    pub fn selection(&self) -> (usize, usize) {
        match &self.line.composition {
            Some(composition) => (composition.start, composition.start),
            None => (self.anchor.byte, self.caret.byte),
        }
    }

    /// The text that is selected, if any is.
    pub fn selected_text(&self) -> Option<String> {
        let selected = &self.line.text[self.replaced_range()];
        (!selected.is_empty() && !self.is_composing()).then(|| selected.into())
    }

    /// Selects from `anchor` to `caret`. Each moves back to the nearest place where a caret can be.
    pub fn select(&mut self, anchor: usize, caret: usize) {
        self.end_edits();
        self.set_selection(self.nearest_place(Place::before(anchor)), self.nearest_place(Place::before(caret)));
    }

    /// Selects all of the text.
    pub fn select_all(&mut self) {
        self.select(0, self.line.text.len());
    }

    /// Selects the word at a distance from the viewport's left edge. [`Motion::To`] then extends it by words.
    pub fn select_word_at(&mut self, x: f64) {
        self.end_edits();
        let word = self.word_at(x);
        self.set_selection(Place::before(word.start), Place::after(word.end));
        self.first_word = Some(word);
    }

    /// Moves the caret, and selects nothing.
    pub fn move_caret(&mut self, motion: Motion) {
        self.end_edits();
        let anchor_is_left = || self.viewport.caret(self.anchor).x < self.caret().x;
        let place = match motion {
            Motion::Left | Motion::Right if self.anchor.byte != self.caret.byte => {
                if anchor_is_left() == (motion == Motion::Left) { self.anchor } else { self.caret }
            }
            _ => self.destination(motion),
        };
        self.set_selection(place, place);
    }

    /// Moves the caret, and leaves the anchor.
    pub fn extend_selection(&mut self, motion: Motion) {
        self.end_edits();
        let (Motion::To(x), Some(first)) = (motion, self.first_word.clone()) else {
            return self.set_selection(self.anchor, self.destination(motion));
        };
        match self.word_at(x) {
            word if word.start < first.start => self.set_selection(Place::after(first.end), Place::before(word.start)),
            word => self.set_selection(Place::before(first.start), Place::after(word.end)),
        }
        self.first_word = Some(first);
    }

    /// The height of the line, also when it is empty.
    pub fn height(&self) -> f64 {
        self.viewport.height()
    }

    /// Where the caret is, or some place outside the viewport if it is far away. It has no width.
    pub fn caret(&self) -> Rect {
        self.viewport.caret(self.caret)
    }

    /// What to highlight in and near the viewport. Text of mixed direction can need several rectangles.
    pub fn selection_rects(&self) -> Vec<Rect> {
        self.viewport.highlights(self.anchor, self.caret)
    }

    pub(crate) fn for_each_mark(&self, origin: Offset, clip: PixelRect, draw: &mut dyn FnMut(Mark<'_>)) {
        self.viewport.for_each_mark(origin, clip, draw);
    }

    /// What typing replaces: the composition, or else the selection.
    fn replaced_range(&self) -> Range<usize> {
        let (anchor, caret) = (self.anchor.byte, self.caret.byte);
        self.line.composition.clone().unwrap_or(anchor.min(caret)..anchor.max(caret))
    }

    fn commit(&mut self, kind: EditKind, range: Range<usize>, text: &str) {
        let old = if self.is_composing() { "" } else { &self.line.text[range.clone()] };
        self.revision += u64::from(old != text);
        self.replace(kind, range.clone(), text);
        let place = if text.is_empty() { Place::before } else { Place::after };
        self.show_change(range.start, place(range.start + text.len()));
    }

    fn replace(&mut self, kind: EditKind, range: Range<usize>, text: &str) {
        self.history.record(kind, &self.line.text, range.clone(), text.len(), self.selection());
        self.line.text.replace_range(range, text);
        self.line.composition = None;
    }

    /// Shapes the line, which has changed from the byte `start` on, and puts the caret down with nothing selected.
    /// That may be inside a cluster: what was typed can join the next letter, and what is typed next goes between them.
    fn show_change(&mut self, start: usize, caret: Place) {
        self.viewport.reshape(&self.line, caret.byte, start);
        self.set_selection(caret, caret);
    }

    fn set_selection(&mut self, anchor: Place, caret: Place) {
        (self.anchor, self.caret, self.first_word) = (anchor, caret, None);
        self.viewport.surround(&self.line, caret.byte);
    }

    fn end_edits(&mut self) {
        self.finish_composing();
        self.history.end_run(&self.line.text, self.selection());
    }

    fn travel(&mut self, step: fn(&mut History, &mut String) -> Option<(usize, Carets)>) {
        self.end_edits();
        if let Some((start, (anchor, caret))) = step(&mut self.history, &mut self.line.text) {
            self.revision += 1;
            self.show_change(start, Place::before(caret));
            self.anchor = Place::before(anchor);
        }
    }

    fn destination(&self, motion: Motion) -> Place {
        match motion {
            Motion::Left => self.step(self.caret, Cursor::previous_visual),
            Motion::Right => self.step(self.caret, Cursor::next_visual),
            Motion::WordLeft => self.step(self.caret, Cursor::previous_visual_word),
            Motion::WordRight => self.step(self.caret, Cursor::next_visual_word),
            Motion::Start => Place::before(0),
            Motion::End => Place::after(self.line.text.len()),
            Motion::To(x) => self.viewport.place_at(x),
        }
    }

    fn nearest_place(&self, place: Place) -> Place {
        self.step(Place { byte: self.line.text.floor_char_boundary(place.byte), ..place }, Cursor::refresh)
    }

    fn step(&self, from: Place, step: fn(&Cursor, &Layout) -> Cursor) -> Place {
        self.find(from.byte, |excerpt| excerpt.step(from, step))
    }

    fn find(&self, near: usize, place: impl Fn(&Excerpt) -> Place) -> Place {
        self.viewport.ask(&self.line, near, place, |place| [place.byte; 2])
    }

    fn word_at(&self, x: f64) -> Range<usize> {
        let byte = self.viewport.character_at(x);
        self.viewport.ask(&self.line, byte, |excerpt| excerpt.word_around(byte), |word| [word.start, word.end])
    }
}

impl std::fmt::Debug for LineEditor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("LineEditor");
        fields.field("text", &self.text()).field("selection", &self.selection()).finish_non_exhaustive()
    }
}

fn one_line(text: &str) -> String {
    text.replace("\r\n", " ").replace(['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'], " ")
}

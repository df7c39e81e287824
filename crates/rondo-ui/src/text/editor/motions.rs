//! Moving an editor's caret and selection.

use std::ops::Range;

use super::history::EditKind;
use super::state::{Granularity, TextEditor};
use crate::geometry::{Point, Rect};
use crate::text::fragment::Side;
use crate::text::position::TextPosition;
use crate::text::styled::Text;

/// A movement of the caret.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Motion {
    /// One character to the left. In [`delete`](TextEditor::delete), the character before the caret.
    Left,
    /// One character to the right. In [`delete`](TextEditor::delete), the character after the caret.
    Right,
    /// One word to the left. In [`delete`](TextEditor::delete), the word before the caret.
    WordLeft,
    /// One word to the right. In [`delete`](TextEditor::delete), the word after the caret.
    WordRight,
    /// To the line above. Repeated moves keep the column in which they began. From the first line, to the start of the
    /// text.
    Up,
    /// To the line below. From the last line, to the end of the text.
    Down,
    /// Up by the height of the viewport, which scrolls too.
    PageUp,
    /// Down by the height of the viewport, which scrolls too.
    PageDown,
    /// To the start of the line, as it is wrapped.
    LineStart,
    /// To the end of the line, as it is wrapped.
    LineEnd,
    /// To the start of the paragraph. If the caret is already there, to the start of the previous paragraph.
    ParagraphStart,
    /// To the end of the paragraph. If the caret is already there, to the end of the next paragraph.
    ParagraphEnd,
    /// To the start of the text.
    Start,
    /// To the end of the text.
    End,
    /// To this distance from the viewport's left edge, in the caret's line.
    To(f64),
    /// To this point of the [flow](TextEditor::flow).
    ToPoint(Point),
}

impl TextEditor {
    /// Selects from byte `anchor` to byte `caret`. A byte inside a character moves to the start of that character.
    pub fn select(&mut self, anchor: usize, caret: usize) {
        self.end_edits();
        let [anchor, caret] = [anchor, caret].map(|byte| self.flow.storage().floor_grapheme(byte).into());
        self.set_selection(anchor, caret);
    }

    /// Selects all of the text.
    pub fn select_all(&mut self) {
        self.select(0, usize::MAX);
    }

    /// Selects the word or paragraph at `point` of the flow, or places the caret there. A later [`Motion::ToPoint`]
    /// extends the selection by the same `granularity`.
    pub fn select_at(&mut self, point: Point, granularity: Granularity) {
        self.end_edits();
        let Some(range) = self.unit_at(point, granularity) else { return self.move_caret(Motion::ToPoint(point)) };
        self.set_selection(TextPosition::before(range.start), TextPosition::after(range.end));
        self.first_unit = Some((granularity, range));
    }

    /// Moves the caret, and clears the selection.
    pub fn move_caret(&mut self, motion: Motion) {
        self.end_edits();
        let page = self.place_on_page(motion);
        let mut ends = [self.anchor, self.caret];
        ends.sort_by_key(|end| end.byte);
        let has_selection = ends[0].byte != ends[1].byte;
        let (position, goal_x) = match motion {
            Motion::Left | Motion::Right if has_selection => (self.outer_end(ends, motion == Motion::Right), None),
            Motion::Up | Motion::PageUp if has_selection => self.destination(ends[0], motion),
            Motion::Down | Motion::PageDown if has_selection => self.destination(ends[1], motion),
            _ => self.destination(self.caret, motion),
        };
        self.set_selection(position, position);
        self.goal_x = goal_x;
        self.turn_page(page);
    }

    /// Moves the caret, and selects the text between it and the anchor.
    pub fn extend_selection(&mut self, motion: Motion) {
        self.end_edits();
        if let Some(((granularity, first), point)) = self.first_unit.clone().zip(self.point_of(motion))
            && let Some(unit) = self.unit_at(point, granularity)
        {
            match unit.start < first.start {
                true => self.set_selection(TextPosition::after(first.end), TextPosition::before(unit.start)),
                false => self.set_selection(TextPosition::before(first.start), TextPosition::after(unit.end)),
            }
            return self.first_unit = Some((granularity, first));
        }
        let page = self.place_on_page(motion);
        let (position, goal_x) = self.destination(self.caret, motion);
        self.set_selection(self.anchor, position);
        self.goal_x = goal_x;
        self.turn_page(page);
    }

    /// Deletes the selection. With no selection, deletes the text that `motion` would move the caret over.
    pub fn delete(&mut self, motion: Motion) {
        self.finish_composing();
        let (storage, from) = (self.flow.storage(), self.caret.byte);
        let to = match motion {
            _ if self.anchor.byte != from => self.anchor.byte,
            Motion::Left if self.flow.is_masked() => storage.previous_grapheme(from),
            Motion::Left => storage.backspace_from(from),
            Motion::Right => storage.next_grapheme(from),
            Motion::WordLeft | Motion::WordRight => self.word_from(from, motion == Motion::WordRight).byte,
            _ => self.destination(self.caret, motion).0.byte,
        };
        self.apply_edit(EditKind::Deleting, from.min(to)..from.max(to), Text::default());
    }

    /// Where `motion` leads, and the column that the next should aim for.
    fn destination(&self, from: TextPosition, motion: Motion) -> (TextPosition, Option<f64>) {
        let (flow, storage) = (&self.flow, self.flow.storage());
        let (start, end) = (TextPosition::before(0), TextPosition::after(flow.len()));
        let vertically = |distance: f64| {
            let x = self.goal_x.unwrap_or_else(|| flow.caret_rect(from).x);
            let beyond = if distance.is_sign_negative() { start } else { end };
            (flow.step_vertically(from, distance, x).unwrap_or(beyond), Some(x))
        };
        let position = match motion {
            Motion::Left => flow.step(from, Side::Left),
            Motion::Right => flow.step(from, Side::Right),
            Motion::WordLeft => self.word_from(from.byte, flow.forward_side(from) == Side::Left),
            Motion::WordRight => self.word_from(from.byte, flow.forward_side(from) == Side::Right),
            Motion::Up => return vertically(-0.0),
            Motion::Down => return vertically(0.0),
            Motion::PageUp => return vertically(-flow.viewport().height),
            Motion::PageDown => return vertically(flow.viewport().height),
            Motion::LineStart => TextPosition::before(flow.row_of(from).start),
            Motion::LineEnd => TextPosition::after(flow.row_of(from).end),
            Motion::ParagraphStart => storage.paragraph_at(storage.floor(from.byte.saturating_sub(1))).0.start.into(),
            Motion::ParagraphEnd => {
                let (this, next) = storage.paragraph_at(from.byte);
                TextPosition::after(if from.byte < this.end { this.end } else { storage.paragraph_at(next).0.end })
            }
            Motion::Start => start,
            Motion::End => end,
            Motion::To(_) | Motion::ToPoint(_) => self.point_of(motion).map_or(from, |point| self.position_at(point)),
        };
        (position, None)
    }

    /// How far down the viewport the caret is, if `motion` should take the viewport along.
    fn place_on_page(&self, motion: Motion) -> Option<f64> {
        (matches!(motion, Motion::PageUp | Motion::PageDown) && self.flow.has_viewport()).then(|| {
            let (caret, viewport) = (self.flow.caret_rect(self.caret), self.flow.viewport());
            (caret.y - viewport.y).min(viewport.height - caret.height).max(0.0)
        })
    }

    fn turn_page(&mut self, place: Option<f64>) {
        if let Some(place) = place {
            let (caret, viewport) = (self.flow.caret_rect(self.caret), self.flow.viewport());
            let y = (caret.y - place).min(self.flow.content_bounds().height - viewport.height).max(0.0);
            self.flow.set_viewport(Rect { y, ..viewport });
        }
    }

    fn position_at(&self, point: Point) -> TextPosition {
        let position = self.flow.position_at(point);
        TextPosition { byte: self.flow.storage().floor_grapheme(position.byte), ..position }
    }

    fn point_of(&self, motion: Motion) -> Option<Point> {
        match motion {
            Motion::To(x) => {
                let y = if self.is_single_line { 0.0 } else { self.flow.caret_rect(self.caret).center().y };
                Some(Point::new(self.flow.viewport().x + x, y))
            }
            Motion::ToPoint(point) => Some(point),
            _ => None,
        }
    }

    fn word_from(&self, byte: usize, goes_forward: bool) -> TextPosition {
        match (goes_forward, self.flow.is_masked()) {
            (false, true) => TextPosition::before(0),
            (true, true) => TextPosition::after(self.flow.len()),
            (false, false) => TextPosition::before(self.flow.storage().word_start_before(byte)),
            (true, false) => TextPosition::after(self.flow.storage().word_end_after(byte)),
        }
    }

    /// The end of a selection that lies to one side: on screen within a line, and otherwise in the order of reading.
    fn outer_end(&self, [first, last]: [TextPosition; 2], is_right: bool) -> TextPosition {
        let last_is_right = match self.flow.row_of(first) == self.flow.row_of(last) {
            true => self.flow.caret_rect(first).x <= self.flow.caret_rect(last).x,
            false => self.flow.forward_side(self.caret) == Side::Right,
        };
        if last_is_right == is_right { last } else { first }
    }

    fn unit_at(&self, point: Point, granularity: Granularity) -> Option<Range<usize>> {
        match granularity {
            Granularity::Character => None,
            Granularity::Word => Some(self.flow.word_at(self.flow.byte_near(point))),
            Granularity::Paragraph => Some(self.flow.paragraph_at(self.flow.byte_near(point))),
        }
    }
}

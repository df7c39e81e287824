//! Clicks and keys on rows. What they leave goes to the scroller.

use std::rc::Rc;

use super::cells::{Cells, Holder};
use super::lookahead::End;
use super::marks::{Cursor, Press};
use super::queries::Direction;
use super::selection::SelectionMode;
use super::state::{Collection, RowAlignment};
use crate::event::{Event, Key, KeyEvent, Modifiers, PointerButton, PointerEvent, Response};
use crate::geometry::Point;
use crate::tree::View;
use crate::views::scroll::Animation;

impl Collection {
    pub(super) fn handle(&self, view: &View, event: &Event) -> Response {
        if let Event::KeyDown(key) = event
            && self.key(key)
        {
            view.set_needs_layout();
            return Response::Handled;
        }
        if self.scroller.handle_event(view, event) == Response::Handled {
            if !matches!(event, Event::KeyDown(_)) {
                self.marks.borrow_mut().press = None;
            }
            return Response::Handled;
        }
        let wants_clicks =
            self.selection_mode.get() != SelectionMode::None || self.handlers.on_activate.get().is_some();
        Response::handled_if(match event {
            Event::PointerDown(pointer) if wants_clicks && pointer.button == PointerButton::Primary => {
                let press =
                    self.cell_under(pointer.position).map(|(row, holder)| Press { row, frame: holder.view.frame() });
                self.marks.borrow_mut().press = press;
                press.is_some()
            }
            // Rows are chosen on release, because a press may yet become a drag. An edit may have moved the row since.
            Event::PointerUp(pointer) => {
                let under = self.cell_under(pointer.position).map(|(row, _)| row);
                let press = self.marks.borrow_mut().press.take().filter(|_| self.doubt.borrow().is_none());
                let press = press.filter(|press| under == Some(press.row) || press.frame.contains(pointer.position));
                press.inspect(|press| self.click(view, press.row, pointer)).is_some()
            }
            Event::Cancelled => self.marks.borrow_mut().press.take().is_some(),
            _ => false,
        })
    }

    /// The cell that the last frame showed at `point`, and the row that its item has now.
    pub(super) fn cell_under(&self, point: Point) -> Option<(usize, Rc<Holder>)> {
        self.follow_keys().ok().filter(|()| !self.is_on_pinned_header(point))?;
        let under = |cells: &Cells| cells.under(point);
        under(&self.cells).filter(|_| self.headers.get().is_none_or(|headers| under(&headers).is_none()))
    }

    /// Readies the cell or the header `subview` for an event.
    pub(super) fn update_cell(&self, subview: &View) {
        if self.follow_keys().is_ok() {
            self.cells.update(subview, self.guard());
            self.headers.get().inspect(|headers| headers.update(subview, self.guard()));
        }
    }

    fn click(&self, view: &View, row: usize, pointer: &PointerEvent) {
        if self.selection_mode.get() == SelectionMode::None {
            return self.activate(row);
        }
        let again = self.marks.borrow().cursor == Some(Cursor::On(row)) && pointer.modifiers.is_empty();
        self.choose(row, pointer.modifiers);
        view.set_needs_layout();
        if again && pointer.click_count == 2 {
            self.activate(row);
        }
    }

    fn key(&self, key: &KeyEvent) -> bool {
        let mode = self.selection_mode.get();
        if mode == SelectionMode::None || self.follow_keys().is_err() || self.count() == 0 {
            return false;
        }
        let cursor = self.marks.borrow().cursor;
        // An Enter that comes up from a control is meant for that control's row.
        let is_meant = |row| self.cells.find(View::contains_focus).is_none_or(|(focused, _)| focused == row);
        match (key.key, key.modifiers, cursor) {
            (Key::Enter, Modifiers::NONE, Some(Cursor::On(row))) if is_meant(row) => self.activate(row),
            (Key::Character('a'), Modifiers::COMMAND, _) if mode == SelectionMode::Multiple => {
                self.select_for_user((0..self.count()).into(), cursor);
            }
            (_, Modifiers::NONE | Modifiers::SHIFT, _) => {
                let Some(row) = self.row_after(key.key, cursor) else { return false };
                self.aim_at(row, RowAlignment::Nearest, Animation::Immediate);
                self.choose(row, key.modifiers);
            }
            _ => return false,
        }
        true
    }

    /// The row to which `key` moves the cursor.
    fn row_after(&self, key: Key, cursor: Option<Cursor>) -> Option<usize> {
        let last = self.count() - 1;
        let from = cursor.map(Cursor::row).or(self.anchor.get().map(|anchor| anchor.row)).unwrap_or(0).min(last);
        let to = match key {
            Key::Home => return Some(0),
            Key::End => return Some(last),
            Key::Left => self.row_toward(from, Direction::Left)?,
            Key::Right => self.row_toward(from, Direction::Right)?,
            Key::Up => self.row_toward(from, Direction::Up)?,
            Key::Down => self.row_toward(from, Direction::Down)?,
            Key::PageUp => self.row_a_page_from(from, End::Start),
            Key::PageDown => self.row_a_page_from(from, End::Finish),
            _ => return None,
        };
        Some(match (cursor, key) {
            (Some(Cursor::On(_)), _) | (_, Key::PageUp | Key::PageDown) => to,
            (Some(Cursor::Before(next)), Key::Up | Key::Left) => next.saturating_sub(1).min(last),
            // The first arrow selects the row being read, or the one that has taken the place of a row that is gone.
            _ => from,
        })
    }

    fn activate(&self, row: usize) {
        if let Some(handler) = self.handlers.on_activate.get() {
            handler(row);
        }
    }
}

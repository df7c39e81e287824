//! Clicks and keys on rows. What they leave goes to the scroller.

use super::cells::Cells;
use super::selection::SelectionMode;
use super::state::{Collection, RowAlignment};
use crate::event::{Event, Key, KeyEvent, Modifiers, PointerButton, PointerEvent, Response};
use crate::geometry::Point;
use crate::view::View;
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
                self.choice.pressed.take();
            }
            return Response::Handled;
        }
        let wants_clicks = self.choice.mode.get() != SelectionMode::None || self.handlers.on_activate.get().is_some();
        Response::handled_if(match event {
            Event::PointerDown(pointer) if wants_clicks && pointer.button == PointerButton::Primary => {
                self.follow_keys();
                let row = self.row_under(pointer.position);
                self.choice.pressed.set(row);
                self.choice.pressed_key.set(row.and_then(|row| self.key_at(row)));
                row.is_some()
            }
            // Rows are chosen on release, because a press may yet become a drag.
            Event::PointerUp(pointer) => {
                let Some(pressed) = self.choice.pressed.take() else { return Response::Ignored };
                self.follow_keys();
                let row = self.row_under(pointer.position).filter(|&row| match self.choice.pressed_key.get() {
                    None => row == pressed,
                    key => key == self.key_at(row),
                });
                row.inspect(|&row| self.click(view, row, pointer)).is_some()
            }
            Event::Cancelled => self.choice.pressed.take().is_some(),
            _ => false,
        })
    }

    /// The row whose cell the last frame showed at `point`.
    pub(super) fn row_under(&self, point: Point) -> Option<usize> {
        let under = |cells: &Cells| cells.all().into_iter().find(|(_, holder)| holder.view.frame().contains(point));
        let covered = self.headers.get().is_some_and(|headers| under(&headers).is_some());
        under(&self.cells).filter(|_| !covered).map(|(row, _)| row)
    }

    fn click(&self, view: &View, row: usize, pointer: &PointerEvent) {
        if self.choice.mode.get() == SelectionMode::None {
            return self.activate(row);
        }
        let again = self.choice.cursor.get() == Some(row) && pointer.modifiers.is_empty();
        self.choose(row, pointer.modifiers);
        view.set_needs_layout();
        if again && pointer.click_count == 2 {
            self.activate(row);
        }
    }

    fn key(&self, key: &KeyEvent) -> bool {
        let mode = self.choice.mode.get();
        if mode == SelectionMode::None || self.count() == 0 {
            return false;
        }
        self.follow_keys();
        let cursor = self.choice.cursor.get();
        match (key.key, key.modifiers) {
            (Key::Enter, Modifiers::NONE) => cursor.inspect(|&row| self.activate(row)).is_some(),
            (Key::Character('a'), Modifiers::COMMAND) if mode == SelectionMode::Multiple => {
                self.select_for_user((0..self.count()).into(), cursor);
                true
            }
            (_, Modifiers::NONE | Modifiers::SHIFT) => {
                let Some(row) = self.row_after(key.key, cursor) else { return false };
                self.choose(row, key.modifiers);
                self.aim_at(row, RowAlignment::Nearest, Animation::Immediate);
                true
            }
            _ => false,
        }
    }

    /// The row to which `key` moves the cursor.
    fn row_after(&self, key: Key, cursor: Option<usize>) -> Option<usize> {
        let (last, is_grid) = (self.count() - 1, self.geometry.borrow().columns() > 1);
        let from = cursor.or(self.anchor.get().map(|anchor| anchor.row)).unwrap_or(0);
        let line = self.line(from);
        let same_column = |row: usize| (self.line(row).start + (from - line.start)).min(self.line(row).end - 1);
        let page = self.axis().extent().viewport * 0.9;
        let to = match key {
            Key::Home => return Some(0),
            Key::End => return Some(last),
            Key::Left if is_grid => from.saturating_sub(1),
            Key::Right if is_grid => (from + 1).min(last),
            Key::Up => same_column(line.start.saturating_sub(1)),
            Key::Down => same_column(line.end.min(last)),
            Key::PageUp => same_column(self.row_at(self.span(from).end - page).min(line.start.saturating_sub(1))),
            Key::PageDown => same_column(self.row_at(self.span(from).start + page).max(line.end.min(last))),
            _ => return None,
        };
        // The first arrow selects the row being read.
        Some(if cursor.is_none() && !matches!(key, Key::PageUp | Key::PageDown) { from } else { to })
    }

    fn activate(&self, row: usize) {
        if let Some(handler) = self.handlers.on_activate.get() {
            handler(row);
        }
    }
}

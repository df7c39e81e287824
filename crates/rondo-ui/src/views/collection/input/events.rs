//! Clicks and keys on rows. What they leave goes to the scroller.

use std::rc::Rc;

use super::in_place::is_typing_in_cell;
use super::press::PressHandler;
use crate::event::{ContextMenuEvent, EditAction, Event, Key, KeyEvent, Modifiers, Response, ScrollDelta, ScrollEvent};
use crate::geometry::{Axis, Point};
use crate::tree::{FocusPolicy, View};
use crate::views::collection::cells::{CellHolder, Cells};
use crate::views::collection::layouts::Direction;
use crate::views::collection::rows::{Cursor, SelectionMode};
use crate::views::collection::state::{Collection, End};

impl Collection {
    pub(crate) fn capture(&self, view: &View, event: &Event) -> Response {
        // On the way down, so that it comes before any menu: the cell's, the row's or the list's.
        if let Event::ContextMenu(ContextMenuEvent { position: Some(position) }) = event
            && let Some((row, _)) = self.cell_under(*position)
        {
            self.choose_for_menu(view, row);
        }
        self.scroller.capture_event(view, event)
    }

    pub(crate) fn handle(&self, view: &View, event: &Event) -> Response {
        let presses = view.interaction_or_default::<PressHandler>();
        let is_taken = match event {
            Event::KeyDown(key) => key.key == Key::Escape && presses.undo_band(self, view) || self.key(view, key),
            Event::Edit(EditAction::SelectAll) => self.select_all(view),
            Event::PointerDragged(pointer) => presses.dragged(self, view, pointer),
            Event::Cancelled => {
                presses.cancel(self, view);
                false
            }
            _ => false,
        };
        if is_taken {
            return Response::Handled;
        }
        if self.scroller.handle_event(view, self.sideways_wheel(view, event).as_ref().unwrap_or(event))
            == Response::Handled
        {
            match event {
                Event::KeyDown(_) => {}
                Event::Scroll(_) => presses.rule_out_click(self),
                _ => presses.cancel(self, view),
            }
            return Response::Handled;
        }
        Response::handled_if(match event {
            Event::PointerDown(pointer) => presses.down(self, view, pointer),
            Event::PointerUp(pointer) => presses.up(self, view, pointer),
            _ => false,
        })
    }

    /// Most mice have only one wheel. It scrolls a horizontal list, unless that or a view around it scrolls vertically.
    fn sideways_wheel(&self, view: &View, event: &Event) -> Option<Event> {
        let Event::Scroll(scroll @ ScrollEvent { delta: ScrollDelta::Notches(delta), .. }) = event else { return None };
        let has_use = |view: View| [-1.0, 1.0].iter().any(|&way| view.can_scroll(Axis::Vertical.vector(way)));
        let is_idle = self.flow() == Axis::Horizontal && delta.x == 0.0 && !view.ancestry().any(has_use);
        is_idle
            .then_some(Event::Scroll(ScrollEvent { delta: ScrollDelta::Notches(Point::new(delta.y, 0.0)), ..*scroll }))
    }

    /// Shows what the user has done to the rows. It follows each layout.
    pub(crate) fn show_selection(&self, view: &View) {
        if self.laid_out.get() == self.version.get() {
            view.interaction::<PressHandler>().inspect(|presses| presses.place_band(self, view));
            self.highlight_rows(view);
        }
    }

    /// A list that neither selects nor scrolls has no use for keys, unless a screen reader reads it.
    pub(crate) fn key_policy(&self) -> FocusPolicy {
        match self.selection_mode.get() {
            SelectionMode::None if !self.is_read_by_rows() => self.scroller.focus_policy(),
            _ => FocusPolicy::ByDefault,
        }
    }

    /// The cell that the last frame showed at `point`, and the row that its item has now.
    pub(crate) fn cell_under(&self, point: Point) -> Option<(usize, Rc<CellHolder>)> {
        self.follow_keys().ok().filter(|()| !self.is_on_pinned_header(point))?;
        let under = |cells: &Cells| cells.under(point);
        under(&self.cells).filter(|_| self.headers.get().is_none_or(|headers| under(&headers).is_none()))
    }

    /// Readies the cell or the header `subview` for an event.
    pub(crate) fn update_cell(&self, subview: &View) {
        if self.follow_keys().is_ok() {
            self.cells.update(subview, self.change_guard());
            self.headers.get().inspect(|headers| headers.update(subview, self.change_guard()));
        }
    }

    fn key(&self, view: &View, key: &KeyEvent) -> bool {
        let mode = self.selection_mode.get();
        if self.follow_keys().is_err() || self.count() == 0 {
            return false;
        }
        let (cursor, focused) =
            (self.selected.borrow().cursor, self.cells.find(View::contains_focus).map(|(row, _)| row));
        let current = self.selected.borrow().current_row();
        match (key.key, key.modifiers, focused.or(current)) {
            (Key::Function(2), Modifiers::NONE, Some(row)) if !is_typing_in_cell(view) => {
                return self.edit_in_place(view, row);
            }
            _ if mode == SelectionMode::None => return self.read_rows(view, key),
            // An Enter that comes up from a control is meant for that control's row.
            (Key::Enter, Modifiers::NONE, Some(row)) if current == Some(row) => {
                if !self.activate(row) && focused.is_none() && !key.is_repeat {
                    self.edit_in_place(view, row);
                }
            }
            // What a field leaves of these must not take the selection, or the viewport, away from it.
            _ if is_typing_in_cell(view) => return matches!(key.key, Key::Up | Key::Down),
            (Key::Character('a'), Modifiers::COMMAND, _) => return self.select_all(view),
            (_, Modifiers::NONE | Modifiers::SHIFT, _) => {
                let Some(row) = self.row_after(key.key, cursor) else { return false };
                self.go_to(view, row, key.modifiers);
            }
            _ => return false,
        }
        true
    }

    pub(crate) fn can_select_all(&self, view: &View) -> bool {
        self.selection_mode.get() == SelectionMode::Multiple && self.count() > 0 && !is_typing_in_cell(view)
    }

    /// Returns whether it could.
    fn select_all(&self, view: &View) -> bool {
        let can = self.follow_keys().is_ok() && self.can_select_all(view);
        if can {
            let cursor = self.selected.borrow().cursor;
            self.select_for_user((0..self.count()).into(), cursor);
            view.set_needs_layout();
        }
        can
    }

    /// The row to which `key` moves the cursor.
    pub(super) fn row_after(&self, key: Key, cursor: Option<Cursor>) -> Option<usize> {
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
}

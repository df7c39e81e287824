//! What a press does to the rows. A mouse selects as it goes down and then draws a band. A finger may yet scroll, and
//! so selects when it lifts.

use std::cell::{Cell, RefCell};

use super::rubber_band::RubberBand;
use crate::event::{Modifiers, PointerButton, PointerEvent, PointerId};
use crate::geometry::Point;
use crate::tree::{Interaction, View};
use crate::views::collection::rows::{Cursor, Press, Selection, SelectionMode};
use crate::views::collection::state::{Collection, ContentPoint};
use crate::views::scroll::DRAG_THRESHOLD;

/// The press that a list has. Its row is kept in `SelectionState`, where it follows edits.
#[derive(Default)]
pub(super) struct PressHandler {
    hold: Cell<Option<HeldPress>>,
    band: RefCell<Option<RubberBand>>,
}

impl Interaction for PressHandler {}

#[derive(Clone, Copy)]
struct HeldPress {
    down: PointerEvent,
    place: ContentPoint,
    at_release: AtRelease,
}

/// What is left to do if the press turns out to be a click.
#[derive(Clone, Copy, PartialEq)]
enum AtRelease {
    Nothing,
    Clear,
    Choose,
    /// It is the second click on a row.
    ChooseAndOpen,
    Activate,
}

impl PressHandler {
    /// Returns whether the list takes the press.
    pub(super) fn down(&self, list: &Collection, view: &View, down: &PointerEvent) -> bool {
        let (mode, is_on_nothing) = (list.selection_mode.get(), view.pointer_holder(down.id).as_ref() == Some(view));
        let selects = mode != SelectionMode::None;
        let clears = is_on_nothing && selects && !down.modifiers.intersects(Modifiers::SHIFT | Modifiers::COMMAND);
        let is_prompt = !list.scroller.pans_with(down.kind);
        if down.button != PointerButton::Primary || !list.takes_clicks() {
            if clears && down.button == PointerButton::Secondary {
                list.clear_for_user(view);
            }
            return false;
        }
        let press = pressed_row(list, view, down);
        if press.is_none() && !(is_on_nothing && selects) {
            return false;
        }
        let (before, cursor) = (list.selection(), list.selected.borrow().cursor);
        let at_release = match press.map(|press| press.row) {
            None if clears => AtRelease::Clear,
            None => AtRelease::Nothing,
            Some(_) if !selects => AtRelease::Activate,
            Some(row) if down.click_count == 2 && down.modifiers.is_empty() && cursor == Some(Cursor::On(row)) => {
                AtRelease::ChooseAndOpen
            }
            Some(_) => AtRelease::Choose,
        };
        // A press on what is selected may begin to drag all of it.
        let may_drag =
            press.is_some_and(|press| before.contains(press.row)) && !down.modifiers.contains(Modifiers::SHIFT);
        let acts_now = is_prompt && !may_drag && matches!(at_release, AtRelease::Choose | AtRelease::Clear);
        let hold = HeldPress { down: *down, place: list.content_point(down.position), at_release };
        self.hold.set(Some(if acts_now { HeldPress { at_release: AtRelease::Nothing, ..hold } } else { hold }));
        list.selected.borrow_mut().press = press;
        if acts_now {
            hold.act(list, view, press.map(|press| press.row));
        }
        let before = if down.modifiers.contains(Modifiers::SHIFT) { list.selection() } else { before };
        list.selected.borrow_mut().before_press = before;
        true
    }

    /// Returns whether a band has the drag. Until it begins, a recogniser or a drag of the rows may take the press.
    pub(crate) fn dragged(&self, list: &Collection, view: &View, pointer: &PointerEvent) -> bool {
        let Some(HeldPress { down, place, .. }) = self.hold.get() else { return false };
        if self.band.borrow().is_none() {
            let draws = list.selection_mode.get() == SelectionMode::Multiple && !list.scroller.pans_with(down.kind);
            if !draws || (pointer.window_position - down.window_position).length() < DRAG_THRESHOLD {
                return false;
            }
            self.band.replace(Some(RubberBand::begin(view, place, down.modifiers)));
        }
        self.band.borrow_mut().iter_mut().for_each(|band| band.follow(pointer));
        self.select_in_band(list, view);
        view.set_needs_layout();
        true
    }

    pub(super) fn up(&self, list: &Collection, view: &View, up: &PointerEvent) -> bool {
        let (under, had_band) = (list.cell_under(up.position).map(|(row, _)| row), self.band.borrow().is_some());
        self.select_in_band(list, view);
        // An edit may have moved the row since the press.
        let press = list.selected.borrow().press.filter(|_| list.pending_reload.borrow().is_none());
        let row = press.filter(|press| under == Some(press.row) || press.frame.contains(up.position)).map(|it| it.row);
        let Some(hold) = self.end(list, view) else { return false };
        // A double click that slips within its row still opens it.
        let is_alone = |row: usize| list.selection() == (row..row + 1).into();
        if !had_band || hold.at_release == AtRelease::ChooseAndOpen && row.is_some_and(is_alone) {
            hold.act(list, view, row);
        }
        true
    }

    pub(super) fn cancel(&self, list: &Collection, view: &View) {
        self.end(list, view);
    }

    /// Lets a band go on, but has the release be no click.
    pub(super) fn rule_out_click(&self, list: &Collection) {
        list.selected.borrow_mut().press = None;
        self.hold.update(|hold| hold.map(|hold| HeldPress { at_release: AtRelease::Nothing, ..hold }));
    }

    /// Ends a band, and selects what was selected before it. Returns whether there was one.
    pub(super) fn undo_band(&self, list: &Collection, view: &View) -> bool {
        let has_band = self.band.borrow().is_some();
        if has_band {
            let before = std::mem::take(&mut list.selected.borrow_mut().before_press);
            self.end(list, view);
            let cursor = before.first().map(Cursor::On);
            list.select_for_user(before, cursor);
        }
        has_band
    }

    /// It follows each layout.
    pub(super) fn place_band(&self, list: &Collection, view: &View) {
        if self.band.borrow().as_ref().is_some_and(|band| band.place(list, view)) {
            self.select_in_band(list, view);
        }
    }

    fn select_in_band(&self, list: &Collection, view: &View) {
        if self.band.borrow().is_none() || list.follow_keys().is_err() {
            return;
        }
        let selects = list.selection_mode.get() == SelectionMode::Multiple;
        let chosen = self.band.borrow_mut().as_mut().filter(|_| selects).map(|band| band.selection(list, view));
        // Selecting takes the key of every row, so it waits for a change.
        if let Some((rows, cursor)) = chosen.filter(|(rows, _)| *rows != list.selection()) {
            list.select_for_user(rows, cursor);
        }
    }

    fn end(&self, list: &Collection, view: &View) -> Option<HeldPress> {
        let mut selected = list.selected.borrow_mut();
        (selected.press, selected.before_press) = (None, Selection::default());
        drop(selected);
        if self.band.take().is_some() {
            view.set_needs_layout();
        }
        self.hold.take()
    }
}

impl HeldPress {
    fn act(self, list: &Collection, view: &View, row: Option<usize>) {
        match (self.at_release, row) {
            (AtRelease::Clear, _) => list.clear_for_user(view),
            (AtRelease::Activate, Some(row)) => _ = list.activate(row),
            (AtRelease::Choose | AtRelease::ChooseAndOpen, Some(row)) => {
                let check = list.change_guard();
                list.choose(row, self.down.modifiers);
                view.set_needs_layout();
                if self.at_release == AtRelease::ChooseAndOpen && check().is_ok() && !list.activate(row) {
                    edit_at(view, self.down.position);
                }
            }
            _ => {}
        }
    }
}

fn pressed_row(list: &Collection, view: &View, down: &PointerEvent) -> Option<Press> {
    let cell = if down.id == PointerId::SCREEN_READER {
        // It names its row, which may lie under a header.
        let target = view.pointer_holder(down.id).filter(|_| list.follow_keys().is_ok())?;
        list.cells.find(|cell| target.is_descendant_of(cell))
    } else {
        list.cell_under(down.position)
    };
    cell.map(|(row, holder)| Press { row, frame: holder.view.frame() })
}

fn edit_at(view: &View, point: Point) {
    view.hit_test(point).filter(|hit| hit != view && hit.subviews().is_empty()).inspect(|hit| _ = hit.begin_editing());
}

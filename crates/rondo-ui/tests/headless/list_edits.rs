//! Changing the rows of a list while it is being read.

use std::cell::RefCell;
use std::rc::Rc;

use fastrand::Rng;
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{Animation, Key, Label, ListView, RowAlignment, ScrollPhase, Selection, SelectionMode, Size, View};

use crate::lists::frame_of;
use crate::scrolling::swipe;
use crate::support::*;

/// A list of self-measured rows, each a unique number and some lines.
struct Model {
    rows: Rc<RefCell<Vec<(u32, usize)>>>,
    next_number: u32,
    list: ListView<Label>,
    window: TestWindow,
}

impl Model {
    fn new(harness: &Harness, count: usize) -> Self {
        let (list, rows) = (ListView::new(Label::default), Rc::new(RefCell::new(Vec::<(u32, usize)>::new())));
        let (texts, keys) = (rows.clone(), rows.clone());
        list.set_rows(0, move |label, row| {
            let (number, lines) = texts.borrow()[row];
            label.set_line_limit(None);
            label.set_text(format!("{number}{}", "\nmore".repeat(lines)));
        });
        list.set_row_keys(move |row| keys.borrow()[row].0);
        list.set_selection_mode(SelectionMode::Multiple);
        let window = harness.show(&list, SIZE);
        window.move_pointer(MIDDLE);
        let mut model = Self { rows, next_number: 0, list, window };
        model.insert(0, count);
        harness.settle();
        model
    }

    /// Edits hold the data's borrow across the call, as a user's code would.
    fn insert(&mut self, at: usize, count: usize) {
        let mut rows = self.rows.borrow_mut();
        rows.splice(at..at, (self.next_number..).take(count).map(|number| (number, number as usize * 7 % 3)));
        self.next_number += count as u32;
        self.list.insert_rows(at..at + count).unwrap();
    }

    fn remove(&self, range: std::ops::Range<usize>) {
        let mut rows = self.rows.borrow_mut();
        rows.drain(range.clone());
        self.list.remove_rows(range).unwrap();
    }

    fn rearrange(&self, change: impl FnOnce(&mut Vec<(u32, usize)>)) {
        let mut rows = self.rows.borrow_mut();
        change(&mut rows);
        self.list.reload_all(rows.len());
    }

    fn index_of(&self, number: u32) -> usize {
        self.rows.borrow().iter().position(|row| row.0 == number).unwrap()
    }

    fn top_of(&self, number: u32) -> f64 {
        frame_of(&self.list, self.index_of(number)).y
    }

    /// The first row that starts inside the viewport.
    fn being_read(&self) -> u32 {
        let row = self.list.visible_rows().find(|&row| frame_of(&self.list, row).y >= 0.0).unwrap();
        self.rows.borrow()[row].0
    }

    fn selected(&self) -> Vec<u32> {
        let mut numbers: Vec<_> = self.list.selection().rows().map(|row| self.rows.borrow()[row].0).collect();
        numbers.sort_unstable();
        numbers
    }

    /// Inserts, removes, resizes or moves rows somewhere before `limit`.
    fn edit_above(&mut self, limit: usize, random: &mut Rng) {
        let end = if random.bool() { limit - random.usize(..3) } else { random.usize(10..=limit) };
        let range = end - random.usize(1..5)..end;
        match random.u8(..4) {
            0 => self.insert(end, random.usize(1..40)),
            1 => self.remove(range),
            2 => {
                self.rows.borrow_mut()[range.clone()].iter_mut().for_each(|row| row.1 = random.usize(..5));
                self.list.reload_rows(range).unwrap();
            }
            _ => {
                self.rows.borrow_mut()[..end].rotate_right(range.len());
                self.list.move_rows(range, 0).unwrap();
            }
        }
    }

    fn start_at(&self, harness: &Harness, row: usize) {
        self.list.scroll_to_row(row, RowAlignment::Center, Animation::Immediate).unwrap();
        harness.settle();
    }
}

#[test]
fn the_row_being_read_and_the_selection_stay_through_any_edits_above() {
    for seed in 0..10 {
        let (harness, mut random) = (Harness::new(), Rng::with_seed(seed));
        let mut model = Model::new(&harness, 1000);
        model.start_at(&harness, 500);
        model.list.set_selection(Selection::from_iter([502, 503, 900])).unwrap();
        let number = model.being_read();
        let top = model.top_of(number);
        for _ in 0..40 {
            (0..random.u8(1..4)).for_each(|_| model.edit_above(model.index_of(number), &mut random));
            harness.next_frame();
            assert_eq!((model.top_of(number), model.selected()), (top, vec![502, 503, 900]), "seed {seed}");
        }
    }
}

#[test]
fn edits_above_do_not_disturb_coasting() {
    let coast = |edits: bool, watched: &[(u32, f64)]| {
        let (harness, mut random) = (Harness::new(), Rng::with_seed(1));
        let mut model = Model::new(&harness, 1000);
        model.start_at(&harness, 500);
        swipe(&harness, &model.window, 20.0, ScrollPhase::Lifted);
        let frame = |step: usize| {
            if edits {
                model.edit_above(model.index_of(model.being_read()), &mut random);
            }
            harness.next_frame();
            // Edits decide what is just above the row being read, so both runs look at a row lower down.
            let number = watched.get(step).map_or_else(|| model.being_read() + 2, |seen| seen.0);
            (number, model.top_of(number))
        };
        (0..60).map(frame).collect::<Vec<_>>()
    };
    let undisturbed = coast(false, &[]);
    assert!(undisturbed[59].0 > undisturbed[0].0 + 15);
    assert_eq!(coast(true, &undisturbed), undisturbed);
}

#[test]
fn a_cell_that_grows_by_itself_moves_only_what_is_further_from_the_row_being_read() {
    let harness = Harness::new();
    let model = Model::new(&harness, 1000);
    model.start_at(&harness, 500);
    let number = model.being_read();
    let (row, top, next_top) = (model.index_of(number), model.top_of(number), model.top_of(number + 2));
    for grown in [row - 1, row - 3, row + 1] {
        model.list.with_cell(grown, |label| label.set_text("tall\n".repeat(6))).unwrap();
    }
    harness.settle();
    assert!(model.top_of(number) == top && model.top_of(number + 2) > next_top + 40.0);
    assert_eq!(frame_of(&model.list, row - 1).bottom(), top);
}

#[test]
fn keys_carry_the_selection_and_the_place_through_sorting_and_filtering() {
    let harness = Harness::new();
    let model = Model::new(&harness, 1000);
    model.start_at(&harness, 300);
    model.list.set_selection(Selection::from_iter([7, 8, 301, 950])).unwrap();
    let (number, all) = (model.being_read(), model.rows.borrow().clone());
    let top = model.top_of(number);

    model.rearrange(|rows| rows.reverse());
    harness.settle();
    assert_eq!((model.top_of(number), model.selected()), (top, vec![7, 8, 301, 950]));

    // The row being read is filtered out, so the next one on screen stays put.
    let next_top = model.top_of(number - 1);
    model.rearrange(|rows| rows.retain(|row| row.0 != number && row.0 != 8 && row.0 < 900));
    assert_eq!(model.selected(), [7, 301]);
    harness.settle();
    assert_eq!(model.top_of(number - 1), next_top);

    model.rearrange(|rows| rows.clear());
    harness.settle();
    model.rearrange(|rows| *rows = all);
    harness.settle();
    assert_eq!((model.top_of(0), model.selected()), (0.0, vec![]), "rows that come back are not selected again");
}

#[test]
fn the_selection_follows_moved_rows_and_loses_removed_ones() {
    let harness = Harness::new();
    let mut model = Model::new(&harness, 100);
    model.list.set_selection(2..8).unwrap();
    model.insert(4, 3);
    model.remove(0..3);
    model.rows.borrow_mut()[..52].rotate_left(2);
    model.list.move_rows(0..2, 50).unwrap();
    assert_eq!((model.selected(), model.list.selection().ranges()), (vec![3, 4, 5, 6, 7], &[2..6, 50..51][..]));
}

#[test]
fn a_log_follows_its_end_only_while_the_user_is_there() {
    let harness = Harness::new();
    let mut model = Model::new(&harness, 0);
    model.list.set_sticks_to_bottom(true);
    let append = |model: &mut Model, count: usize| {
        model.insert(model.list.row_count(), count);
        model.remove(0..model.list.row_count().saturating_sub(2000));
        harness.next_frame();
        let last = model.list.row_count() - 1;
        model.list.visible_rows().contains(&last) && frame_of(&model.list, last).bottom() == 300.0
    };
    assert!(!append(&mut model, 2) && model.top_of(0) == 0.0);
    assert!([30, 1, 1, 5000, 166, 166].into_iter().all(|count| append(&mut model, count)));

    model.window.wheel(-3.0);
    harness.settle();
    let number = model.being_read();
    let top = model.top_of(number);
    assert!((0..5).all(|_| !append(&mut model, 166) && model.top_of(number) == top));
    model.window.key(Key::End);
    harness.next_frame();
    assert!((0..5).all(|_| append(&mut model, 166)));

    // A wheel that reaches the end catches up with it, although it is running away.
    model.window.wheel(-1.0);
    harness.settle();
    model.window.wheel(2.0);
    harness.next_frame();
    assert!((0..15).map(|_| append(&mut model, 166)).last().unwrap());
}

#[test]
fn trimming_the_rows_being_read_shows_the_oldest_that_are_left() {
    let harness = Harness::new();
    let model = Model::new(&harness, 1000);
    model.start_at(&harness, 100);
    model.remove(0..500);
    harness.next_frame();
    assert_eq!(model.top_of(500), 0.0);
    model.start_at(&harness, 400);
    model.remove(100..500);
    harness.next_frame();
    assert_eq!(frame_of(&model.list, 99).bottom(), 300.0);
}

#[test]
fn a_list_can_be_edited_from_its_own_fill() {
    let harness = Harness::new();
    let (list, window) = show_list(&harness, 0);
    let inner = list.clone();
    list.set_rows(100, move |label, row| {
        assert!(row < inner.row_count());
        label.set_text(row.to_string());
        if row == 5 && inner.row_count() == 100 {
            inner.remove_rows(3..100).unwrap();
        }
    });
    harness.settle();
    assert_eq!(list.visible_rows(), 0..3);
    assert_equals_full_repaint(&window, "after the edit");
}

#[test]
fn the_place_survives_rows_whose_heights_must_be_found_again() {
    let reload: fn(&ListView<View>) = |list| list.reload_all(20);
    let replace_last: fn(&ListView<View>) = |list| {
        list.remove_rows(19..20).unwrap();
        list.insert_rows(19..20).unwrap();
    };
    // Near the start, deep inside a row that is higher than the viewport, and near the end.
    for (row, into) in [(0, 30.0), (10, 500.0), (17, 20.0), (18, 90.0)] {
        for edit in [reload, replace_last] {
            let (harness, list) = (Harness::new(), ListView::new(View::new));
            list.set_row_heights(|row| if row == 10 || row == 19 { 1000.0 } else { 100.0 });
            list.set_rows(20, |_, _| {});
            let window = harness.show(&list, SIZE);
            window.move_pointer(MIDDLE);
            list.scroll_to_row(row, RowAlignment::Top, Animation::Immediate).unwrap();
            harness.settle();
            window.wheel(into / 60.0);
            harness.settle();
            edit(&list);
            harness.settle();
            assert_eq!(frame_of(&list, row).y, -into, "row {row}");
        }
    }
}

#[test]
fn the_place_survives_two_reloads_in_one_frame() {
    let harness = Harness::new();
    let model = Model::new(&harness, 1000);
    model.start_at(&harness, 300);
    let number = model.being_read();
    let top = model.top_of(number);
    for _ in 0..2 {
        model.rearrange(|rows| rows.rotate_left(3));
        assert!(model.selected().is_empty());
    }
    harness.settle();
    assert_eq!(model.top_of(number), top);
}

#[test]
fn coasting_goes_on_inside_the_rows_that_are_left() {
    let harness = Harness::new();
    let model = Model::new(&harness, 1000);
    model.start_at(&harness, 900);
    swipe(&harness, &model.window, -20.0, ScrollPhase::Lifted);
    model.remove(200..1000);
    for _ in 0..20 {
        harness.next_frame();
        assert!(frame_of(&model.list, model.list.visible_rows().end - 1).bottom() >= 300.0);
    }
    assert!(model.list.visible_rows().end < 200);
}

#[test]
fn a_row_is_reached_although_a_fill_on_the_way_edits_the_list() {
    let (harness, list) = (Harness::new(), ListView::new(Label::default));
    let inner = list.clone();
    list.set_rows(1000, move |label, row| {
        label.set_line_limit(None);
        label.set_text("line\n".repeat(row / 100));
        if row == 500 && inner.row_count() == 1000 {
            inner.insert_rows(1000..1010).unwrap();
        }
    });
    let _window = harness.show(&list, SIZE);
    list.scroll_to_row(500, RowAlignment::Bottom, Animation::Immediate).unwrap();
    harness.settle();
    assert_eq!(frame_of(&list, 500).bottom(), 300.0);
}

#[test]
fn a_reload_that_brings_no_more_rows_does_not_ask_for_more_again() {
    let (harness, log) = (Harness::new(), Log::new());
    let (list, _window) = show_list(&harness, 5);
    let (inner, note) = (list.clone(), log.writer());
    list.on_near_end(move || {
        note(inner.row_count());
        inner.reload_all((inner.row_count() + 5).min(15));
    });
    harness.advance(ms(500));
    assert_eq!(log.take(), [5, 10, 15]);
}

#[test]
fn among_rows_of_any_height_edits_anywhere_keep_the_place_or_the_end() {
    let first = std::env::var("RONDO_SEED").map_or(0, |seed| seed.parse().unwrap());
    for seed in first..first + 60 {
        let (harness, mut random, list) = (Harness::new(), Rng::with_seed(seed), ListView::new(View::new));
        let (rows, sticks) = (Rc::new(RefCell::new(Vec::from_iter(0..60_usize))), seed % 2 == 0);
        let (heights, keys, mut numbers) = (rows.clone(), rows.clone(), 60..);
        list.set_row_heights(move |row| [8.0, 30.0, 30.0, 70.0, 120.0, 30.0, 800.0][heights.borrow()[row] % 7]);
        list.set_row_keys(move |row| keys.borrow()[row]);
        list.set_sticks_to_bottom(sticks);
        list.set_rows(60, |_, _| {});
        let window = harness.show(&list, Size::new(40.0, 300.0));
        window.move_pointer((5.0, 5.0));
        let is_at_end = || {
            let last = list.row_count() - 1;
            list.visible_rows().contains(&last) && frame_of(&list, last).bottom() <= 300.0
        };
        for step in 0..12 {
            harness.settle();
            let offset = list.scroll_offset();
            window.wheel(f64::from(random.i8(-40..40)) / 2.0);
            harness.settle();
            let visible = list.visible_rows();
            let row = visible.clone().find(|&row| frame_of(&list, row).y >= 0.0).unwrap_or(visible.start);
            let (number, top, was_at_end) = (rows.borrow()[row], frame_of(&list, row).y, is_at_end());
            let is_read = list.scroll_offset() != offset;
            for _ in 0..random.u8(1..4) {
                let mut rows = rows.borrow_mut();
                let row = rows.iter().position(|&other| other == number).unwrap();
                let (at, count) = (random.usize(..=rows.len()), random.usize(1..30));
                match random.u8(..5) {
                    0 | 1 => {
                        rows.splice(at..at, numbers.by_ref().take(count));
                        list.insert_rows(at..at + count).unwrap();
                    }
                    2 | 3 => {
                        let range = at..(at + count).min(if at <= row { row } else { rows.len() });
                        rows.drain(range.clone());
                        list.remove_rows(range).unwrap();
                    }
                    _ => {
                        random.shuffle(&mut rows);
                        list.reload_all(rows.len());
                    }
                }
            }
            harness.next_frame();
            let (context, row) = (format!("seed {seed}, step {step}"), rows.borrow().iter().position(|&n| n == number));
            let now = list.with_cell(row.unwrap(), |cell| cell.frame_in_window().y);
            if sticks && was_at_end {
                assert!(is_at_end(), "{context}");
            } else if is_read && now != Some(top) {
                let is_at_start = list.scroll_offset().y == 0.0;
                let was_pushed = now.is_some_and(|now| if now < top { is_at_start } else { is_at_end() });
                assert!(was_pushed, "{context}: from {top} to {now:?}");
            }
        }
    }
}

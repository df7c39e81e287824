//! The selection and the cursor through edits and reloads.

use std::cell::RefCell;
use std::rc::Rc;

use fastrand::Rng;
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{Key, Label, ListView, Selection, SelectionMode};

use crate::support::*;

/// A keyed list of numbers, and the selections that its handler was given.
struct Numbers {
    keys: Rc<RefCell<Vec<u32>>>,
    list: ListView<Label>,
    window: TestWindow,
    heard: Log<Selection>,
}

impl Numbers {
    fn new(harness: &Harness, keys: impl IntoIterator<Item = u32>) -> Self {
        let keys = Rc::new(RefCell::new(Vec::from_iter(keys)));
        let ((list, window), heard) = (show_list(harness, keys.borrow().len()), Log::new());
        list.set_selection_mode(SelectionMode::Single);
        list.on_selection_change(heard.writer());
        let this = Self { keys, list, window, heard };
        this.set_keys();
        harness.settle();
        this
    }

    fn set_keys(&self) {
        let keys = self.keys.clone();
        self.list.set_row_keys(move |row| keys.borrow()[row]);
    }

    fn reload(&self, change: impl FnOnce(&mut Vec<u32>)) {
        change(&mut self.keys.borrow_mut());
        self.list.reload_all(self.keys.borrow().len());
    }

    fn remove(&self, row: usize) {
        self.keys.borrow_mut().remove(row);
        self.list.remove_rows(row..row + 1).unwrap();
    }

    fn selected(&self) -> Vec<u32> {
        self.list.selection().rows().map(|row| self.keys.borrow()[row]).collect()
    }
}

#[test]
fn keys_can_be_set_again_before_or_after_a_reload() {
    for keys_first in [false, true] {
        let harness = Harness::new();
        let numbers = Numbers::new(&harness, 0..50);
        numbers.list.set_selection(0..1).unwrap();
        numbers.keys.borrow_mut().reverse();
        keys_first.then(|| numbers.set_keys());
        numbers.reload(|_| {});
        (!keys_first).then(|| numbers.set_keys());
        harness.settle();
        assert_eq!((numbers.selected(), numbers.heard.take()), (vec![0], vec![]));
    }
}

#[test]
fn a_selected_row_that_goes_is_reported_once_and_stays_deselected() {
    for (filters, hidden) in [(false, false), (true, false), (false, true), (true, true)] {
        let harness = Harness::new();
        let numbers = Numbers::new(&harness, 0..50);
        numbers.list.set_selection(Selection::from_iter([3, 4, 9])).unwrap();
        numbers.list.set_hidden(hidden);
        if filters {
            numbers.reload(|keys| _ = keys.drain(3..5));
        } else {
            (0..2).for_each(|_| numbers.remove(3));
        }
        harness.settle();
        assert_eq!(numbers.heard.take(), [Selection::from(7..8)]);
        numbers.reload(|keys| *keys = (0..50).collect());
        harness.settle();
        assert_eq!((numbers.selected(), numbers.heard.take()), (vec![9], vec![]));
    }
}

#[test]
fn a_reload_without_keys_reports_the_rows_that_it_cuts_off() {
    let (harness, heard) = (Harness::new(), Log::new());
    let (list, _window) = show_list(&harness, 10);
    list.on_selection_change(heard.writer());
    list.set_selection(4..8).unwrap();
    for count in [9, 6, 10] {
        list.reload_all(count);
        harness.settle();
    }
    assert_eq!(heard.take(), [Selection::from(4..6)]);
}

#[test]
fn rows_with_equal_keys_are_separate_items() {
    for (padding, selected) in [(0, 0), (0, 2), (500, 2)] {
        let harness = Harness::new();
        let numbers = Numbers::new(&harness, (100..100 + padding).chain([7, 8, 7, 7]));
        let row = padding as usize + selected;
        numbers.list.set_selection(row..row + 1).unwrap();
        numbers.reload(|_| {});
        assert_eq!(numbers.list.selection(), (row..row + 1).into());
        numbers.reload(|keys| keys.insert(0, 1));
        assert_eq!(numbers.list.selection(), (row + 1..row + 2).into());
        numbers.reload(|keys| *keys = vec![7; 9]);
        assert_eq!(numbers.selected(), [7]);
    }
}

#[test]
fn the_keys_go_on_from_where_a_selected_row_was() {
    for (row, key, expected) in
        [(7, Key::Down, 8), (7, Key::Up, 6), (0, Key::Up, 1), (99, Key::Down, 98), (60, Key::Down, 61)]
    {
        for filters in [false, true] {
            let harness = Harness::new();
            let numbers = Numbers::new(&harness, 0..100);
            numbers.list.set_selection(row..row + 1).unwrap();
            if filters {
                numbers.reload(|keys| keys.retain(|&key| key != row as u32 && !(2..5).contains(&key)));
            } else {
                numbers.remove(row);
            }
            harness.settle();
            numbers.window.key(key);
            harness.settle();
            assert_eq!(numbers.selected(), [expected], "{key:?} from {row}, filtered: {filters}");
        }
    }
}

#[test]
fn a_large_selection_follows_any_run_of_edits_and_reloads() {
    for seed in 0..20 {
        let (harness, mut random) = (Harness::new(), Rng::with_seed(seed));
        let (numbers, mut next) = (Numbers::new(&harness, 0..2000), 2000..);
        let mut model: Vec<_> = (0..2000).filter(|_| random.bool()).collect();
        numbers.list.set_selection(Selection::from_iter(model.iter().map(|&key| key as usize))).unwrap();
        for _ in 0..10 {
            for _ in 0..random.usize(..60) {
                let mut keys = numbers.keys.borrow_mut();
                let (length, room) = (random.usize(..9), keys.len() - 9);
                let (at, to) = (random.usize(..room), random.usize(..room));
                match random.u8(..40) {
                    0 => {
                        keys[at..].reverse();
                        numbers.list.reload_all(keys.len());
                    }
                    1..14 => {
                        keys.splice(at..at, next.by_ref().take(length));
                        numbers.list.insert_rows(at..at + length).unwrap();
                    }
                    14..27 => {
                        keys.drain(at..at + length);
                        numbers.list.remove_rows(at..at + length).unwrap();
                    }
                    _ => {
                        let moved: Vec<_> = keys.drain(at..at + length).collect();
                        keys.splice(to..to, moved);
                        numbers.list.move_rows(at..at + length, to).unwrap();
                    }
                }
            }
            let before = model.len();
            model.sort_unstable();
            model = numbers.keys.borrow().iter().copied().filter(|key| model.binary_search(key).is_ok()).collect();
            harness.settle();
            assert_eq!(
                (numbers.selected(), numbers.heard.take().len()),
                (model.clone(), usize::from(model.len() < before)),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn the_selection_is_right_after_each_removal_of_a_selected_row() {
    let harness = Harness::new();
    let numbers = Numbers::new(&harness, 0..3000);
    numbers.list.set_selection(Selection::from_iter((0..3000).step_by(2))).unwrap();
    let at_first = numbers.list.selection();
    for removed in 0..1000 {
        let selection = numbers.list.selection();
        assert_eq!((selection.first(), selection.len()), (Some(removed), 1500 - removed));
        assert_eq!(selection.rows().next_back(), Some(2998 - removed));
        assert!(selection.contains(removed + 2) && !selection.contains(removed + 1));
        numbers.remove(removed);
    }
    numbers.reload(|keys| keys.reverse());
    assert_eq!(numbers.selected(), Vec::from_iter((2000..3000).step_by(2).rev()));
    assert_eq!(at_first, Selection::from_iter((0..3000).step_by(2)), "a copy does not follow later edits");
}

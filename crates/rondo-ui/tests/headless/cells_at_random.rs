//! Random edits under a random user, against a plain model. The user aims by the pixels on screen.

use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use fastrand::Rng;
use rondo_ui::testing::Harness;
use rondo_ui::{Animation, Key, Modifiers, Point, RowAlignment, SelectionMode};

use crate::cells::{Notes, Saves, Shape};
use crate::support::*;

/// How far from a cell's left edge a press selects its row.
const BESIDE_CONTROLS: f64 = 10.0;

struct Trial<'a> {
    harness: &'a Harness,
    notes: Rc<Notes>,
    random: Rng,
    shape: Shape,
    keyed: bool,
    /// Each item's text as its user has left it, and those before that.
    texts: HashMap<u32, Vec<String>>,
    focused: Option<u32>,
    selected: Option<u32>,
    /// Items that a filter hides.
    hidden: Vec<(u32, String)>,
}

impl Trial<'_> {
    fn edit(&mut self) {
        let (notes, random) = (&self.notes, &mut self.random);
        let count = notes.items.borrow().len();
        let near = notes.rows.visible_rows().start + random.usize(..12);
        let row = if random.bool() { near.min(count - 1) } else { random.usize(..count) };
        let kind = random.u8(..if self.keyed { 9 } else { 6 });
        println!("edit {kind} at row {row}");
        match kind {
            0 | 1 => notes.insert(row),
            2 if count > 4 => notes.remove(row),
            3 => {
                let (item, to) = (notes.items.borrow_mut().remove(row), random.usize(..count));
                notes.items.borrow_mut().insert(to, item);
                notes.rows.move_rows(row..row + 1, to).unwrap();
            }
            4 => notes.rows.reload_rows(row..(row + 5).min(count)).unwrap(),
            6 => notes.reload(|items| random.shuffle(items)),
            7 if count > 12 => {
                notes.reload(|items| self.hidden.extend(items.drain(row.min(count - 5)..row.min(count - 5) + 5)))
            }
            8 => {
                // A key that goes and comes back within one turn has never been seen to be gone.
                self.harness.next_frame();
                notes.reload(|items| _ = items.splice(row..row, self.hidden.drain(..)));
            }
            _ => notes.reload(|items| items.push(notes.new_item())),
        }
        self.forget_what_has_gone();
    }

    fn forget_what_has_gone(&mut self) {
        let gone = self.focused.take_if(|id| self.notes.row_of(*id).is_none());
        // Unsaved text goes with its item, which may come back.
        if let Some((id, saved)) = self.hidden.iter().find(|item| Some(item.0) == gone) {
            self.texts.entry(*id).or_default().push(saved.clone());
        }
        self.selected.take_if(|id| self.notes.row_of(*id).is_none());
    }

    /// Edits, of which the screen may or may not show anything yet.
    fn disturb(&mut self) {
        for _ in 0..self.random.u8(..3) {
            self.edit();
            if self.random.u8(..3) == 0 {
                self.harness.next_frame();
            }
        }
    }

    fn deliver(&self) {
        self.harness.advance(Duration::ZERO);
    }

    /// A point `x` from the left of some cell, and the item that the screen shows there.
    fn aim(&mut self, x: f64) -> Option<(Point, u32)> {
        let column = if self.shape == Shape::Grid { self.random.u8(..2) } else { 0 };
        let corner = Point::new(f64::from(column) * 200.0, f64::from(self.random.u16(2..298)));
        Some((corner + Point::new(x, 0.5), self.notes.shown_at(corner)?))
    }

    fn is_there(&self, id: u32) -> bool {
        self.notes.row_of(id).is_some()
    }

    /// Submits, and checks that the focused item alone has its user's text.
    fn save(&mut self) {
        let Some(id) = self.focused else { return };
        self.notes.window.key(Key::Enter);
        self.deliver();
        assert_eq!(self.notes.saved(id).as_ref(), self.texts[&id].last());
    }

    fn act(&mut self) {
        let window = self.notes.window.clone();
        let kind = self.random.u8(..10);
        println!("action {kind}, with the focus on {:?} and {:?} selected", self.focused, self.selected);
        match (kind, self.focused) {
            (0..=3, Some(id)) => {
                let (letter, texts) = (self.random.lowercase(), self.texts.get_mut(&id).unwrap());
                texts.push(format!("{}{letter}", texts.last().unwrap()));
                window.key(Key::End);
                window.type_text(&letter.to_string());
            }
            (4, Some(id)) => {
                window.key_with(Key::Character('z'), Modifiers::COMMAND);
                window.key(Key::Enter);
                self.deliver();
                let (text, texts) = (self.notes.saved(id).unwrap(), self.texts.get_mut(&id).unwrap());
                assert!(texts.contains(&text), "undo gave item {id} the text {text:?}");
                texts.push(text);
            }
            (5, _) => {
                window.wheel(f64::from(self.random.i8(-30..30)));
                self.harness.settle();
            }
            (6, _) => {
                let row = self.random.usize(..self.notes.rows.row_count());
                self.notes.rows.scroll_to_row(row, RowAlignment::Center, Animation::Immediate).unwrap();
            }
            (7, _) => self.press(150.0, |trial, id| assert_eq!(trial.notes.deleted.take(), Vec::from_iter(id))),
            (8, _) => self.press(BESIDE_CONTROLS, |_, _| {}),
            _ => self.press(60.0, |trial, id| {
                trial.focused = id;
                id.inspect(|&id| _ = trial.texts.entry(id).or_insert(vec![format!("n{id}")]));
            }),
        }
        self.deliver();
    }

    /// Presses and releases with edits before and between. `expect` is given the item, if it has lasted.
    fn press(&mut self, x: f64, expect: impl Fn(&mut Self, Option<u32>)) {
        self.save();
        // Long enough for no double click, and for any motion to end.
        self.harness.advance(ms(600));
        self.disturb();
        let Some((at, id)) = self.aim(x).filter(|_| self.notes.rows.row_count() > 4) else { return };
        println!("press at {at:?}, on item {id}");
        self.focused = None;
        let mut lasted = self.is_there(id);
        if lasted && x == BESIDE_CONTROLS {
            self.selected = Some(id);
        }
        self.notes.window.press(at);
        self.deliver();
        for _ in 0..self.random.u8(..3) {
            self.edit();
            lasted &= self.is_there(id);
            if self.random.bool() {
                self.harness.next_frame();
            }
        }
        self.notes.window.release();
        self.deliver();
        expect(self, lasted.then_some(id));
        self.forget_what_has_gone();
    }

    fn check(&self) {
        let items = self.notes.items.borrow().clone();
        let selected: Vec<_> = self.notes.rows.selection().rows().map(|row| items[row].0).collect();
        assert_eq!((selected, self.notes.deleted.take()), (Vec::from_iter(self.selected), vec![]));
        for (id, text) in items.into_iter().filter(|(id, _)| Some(*id) != self.focused) {
            let expected = self.texts.get(&id).map_or_else(|| vec![format!("n{id}")], Clone::clone);
            assert!(expected.contains(&text), "item {id} has the text {text:?}");
        }
    }
}

#[test]
fn every_action_lands_on_the_item_that_was_on_screen() {
    let first = std::env::var("RONDO_SEED").map_or(0, |seed| seed.parse().unwrap());
    for seed in first..first + 48_u64 {
        println!("seed {seed}");
        let (harness, keyed) = (Harness::new(), seed & 1 == 0);
        let (shape, saves) = ([Shape::List, Shape::Grid][seed as usize >> 1 & 1], [Saves::OnChange, Saves::OnSubmit]);
        let count = [8, 60, 300][seed as usize % 3];
        let notes = Notes::new(&harness, shape, keyed, saves[seed as usize >> 2 & 1], count);
        notes.rows.set_selection_mode(SelectionMode::Single);
        let (texts, focused, selected, hidden) = Default::default();
        let random = Rng::with_seed(seed);
        let mut trial = Trial { harness: &harness, notes, random, shape, keyed, texts, focused, selected, hidden };
        for _ in 0..120 {
            trial.disturb();
            trial.act();
            trial.check();
        }
        trial.save();
        harness.settle();
        assert_equals_full_repaint(&trial.notes.window, seed);
    }
}

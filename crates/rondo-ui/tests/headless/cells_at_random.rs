//! Random edits under a random user, against a plain model. The user aims by the pixels on screen.

use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use fastrand::Rng;
use rondo_ui::testing::Harness;
use rondo_ui::*;

use crate::notes::{Notes, Row, Saves, Shape};
use crate::support::*;

/// How far from a cell's left edge a press selects its row.
const BESIDE_CONTROLS: f64 = 10.0;

struct Trial<'a, C> {
    harness: &'a Harness,
    notes: Rc<Notes<C>>,
    random: Rng,
    keyed: bool,
    /// Each item's text as its user has left it, and those before that.
    texts: HashMap<u32, Vec<String>>,
    focused: Option<u32>,
    selected: Option<u32>,
    /// Items that a filter hides.
    hidden: Vec<(u32, String)>,
    presses: Presses,
}

/// How many there were, to show that the user finds something to aim at.
#[derive(Debug, Default)]
struct Presses {
    all: usize,
    /// On a cell that was on its way.
    in_motion: usize,
}

impl<C: AsRef<View> + 'static> Trial<'_, C> {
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
            3 => notes.move_to(row, random.usize(..count)),
            4 => notes.reload_rows(row..(row + 5).min(count)),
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
            let frames = [0, 0, 0, 1, 1, 4][self.random.usize(..6)];
            (0..frames).for_each(|_| self.harness.next_frame());
        }
    }

    fn deliver(&self) {
        self.harness.advance(Duration::ZERO);
    }

    /// A point `x` from the left of some cell that no other covers, and the item that the screen shows there.
    fn aim(&mut self, x: f64) -> Option<(Point, u32)> {
        let screen = self.notes.window.screenshot();
        (0..8).find_map(|_| {
            // Clear of the scrollbars.
            let spot = Point::new(self.random.u16(..380).into(), self.random.u16(2..284).into());
            let id = self.notes.shown_at(spot)?;
            let frame = painted_in(&self.notes.rows, Color::hex(id))?.frame_in_window();
            let shows =
                |x: f64| (0.0..385.0).contains(&x) && screen.pixel(x as u32, spot.y as u32) == pixel(Color::hex(id));
            let is_clear = [BESIDE_CONTROLS, 125.0, 172.0].iter().all(|x| shows(frame.x + x));
            let is_level = (0.0..ROW_HEIGHT.min(frame.height)).contains(&(spot.y - frame.y));
            (is_clear && is_level).then_some((Point::new(frame.x + x, spot.y + 0.5), id))
        })
    }

    fn place_of(&self, id: u32) -> Option<Rect> {
        painted_in(&self.notes.rows, Color::hex(id)).map(|cell| cell.frame_in_window())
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
        let pressed_at = self.place_of(id);
        if self.random.bool() {
            self.harness.next_frame();
            self.presses.in_motion += usize::from(lasted && self.place_of(id) != pressed_at);
        }
        self.presses.all += 1;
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

/// The view in sight that has this background.
fn painted_in(view: &View, color: Color) -> Option<View> {
    let inside = || view.subviews().iter().filter(|it| !it.is_hidden()).find_map(|it| painted_in(it, color));
    if view.background() == color { Some(view.clone()) } else { inside() }
}

/// Runs trials on what `open` makes: with and without keys, in both ways of saving, and half of them animated.
fn try_at_random<C: AsRef<View> + 'static>(seeds: u64, open: impl Fn(&Harness, bool, Saves, usize) -> Rc<Notes<C>>) {
    let (first, mut presses) =
        (std::env::var("RONDO_SEED").map_or(0, |seed| seed.parse().unwrap()), Presses::default());
    for seed in first..first + seeds {
        println!("seed {seed}");
        let (harness, keyed) = (Harness::new(), seed & 1 == 0);
        let saves = [Saves::OnChange, Saves::OnSubmit][seed as usize >> 2 & 1];
        let notes = open(&harness, keyed, saves, [8, 60, 300][seed as usize % 3]);
        notes.rows.set_selection_mode(SelectionMode::Single);
        notes.rows.set_edit_animation([Animation::Animated, Animation::Immediate][seed as usize >> 1 & 1]);
        let (texts, focused, selected, hidden) = Default::default();
        let random = Rng::with_seed(seed);
        let mut trial = Trial { harness: &harness, notes, random, keyed, texts, focused, selected, hidden, presses };
        for _ in 0..120 {
            trial.disturb();
            trial.act();
            trial.check();
        }
        trial.save();
        harness.settle();
        assert_equals_full_repaint(&trial.notes.window, seed);
        presses = trial.presses;
    }
    assert!(presses.all as u64 > 15 * seeds && presses.in_motion > 5, "{presses:?}");
}

fn try_layout<L: CollectionLayout>(axis: Axis, layout: impl Fn() -> L) {
    try_at_random(12, |harness, keyed, saves, count| {
        let rows = CollectionView::new(layout(), Row::new);
        rows.set_axis(axis);
        Notes::in_collection(harness, rows, keyed, saves, count)
    });
}

#[test]
fn every_action_lands_on_the_item_that_was_on_screen() {
    for shape in [Shape::List, Shape::Grid] {
        try_at_random(24, |harness, keyed, saves, count| Notes::new(harness, shape, keyed, saves, count));
    }
}

#[test]
fn so_it_does_when_the_rows_run_sideways() {
    try_layout(Axis::Horizontal, || GridLayout::new(ROW_HEIGHT, 0.0, |_| 180.0));
}

#[test]
fn so_it_does_in_justified_rows() {
    try_layout(Axis::Vertical, || JustifiedLayout::new(ROW_HEIGHT, 2.0, |row| [6.2, 7.0, 6.6][row % 3]));
}

#[test]
fn so_it_does_in_a_layout_of_the_user() {
    struct Masonry;
    impl CollectionLayout for Masonry {
        fn place(&self, batch: &RowBatch<'_>) -> Box<dyn Placement> {
            let mut bottoms = [0.0, 0.0];
            Box::new(FramePlacement::new(batch.rows().map(|row| {
                let column = usize::from(bottoms[1] < bottoms[0]);
                let frame = Rect::new(column as f64 * 200.0, bottoms[column], 200.0, [30.0, 70.0, 45.0][row % 3]);
                bottoms[column] = frame.bottom();
                frame
            })))
        }
    }
    try_layout(Axis::Vertical, || Masonry);
}

#[test]
fn so_it_does_in_a_table() {
    try_at_random(12, |harness, keyed, saves, count| {
        let table = TableView::new();
        table.set_row_height(ROW_HEIGHT);
        Notes::open(harness, (CollectionView::clone(&table), None), keyed, saves, count, |notes| {
            table.add_column(Column::new("Note", Row::new, bind(notes, Notes::fill)).width(220.0));
            table.add_column(Column::text("Row", |row| row.to_string()).width(400.0));
            table.set_row_count(count);
        })
    });
}

#[test]
fn so_it_does_in_an_outline() {
    try_at_random(12, |harness, keyed, saves, count| {
        let outline = OutlineView::new(Row::new);
        outline.rows().set_row_height(ROW_HEIGHT);
        let views = (CollectionView::clone(outline.rows()), Some(outline.clone()));
        Notes::open(harness, views, keyed, saves, count, |notes| {
            let ids = bind!(notes, |notes, _| notes.items.borrow().iter().map(|item| item.0).collect::<Vec<_>>());
            let fill =
                bind!(notes, |notes, cell: &Row, id| notes.fill_for(cell, move |notes| notes.row_of(id).unwrap()));
            outline.set_nodes(ids, |_| false, fill);
        })
    });
}

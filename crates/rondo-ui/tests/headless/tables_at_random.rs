//! Whatever is done to its rows and its columns, each cell of a table shows, and acts on, what a model says.

use std::cell::RefCell;
use std::rc::Rc;

use fastrand::Rng;
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Animation, Button, Column, GridLines, Key, Modifiers, Point, Rect, ScrollDelta, ScrollPhase, SelectionMode, Size,
    TableView, View,
};

use crate::support::*;
use crate::tables::LINE;

const SEEDS: u64 = 24;
const STEPS: usize = 60;

struct ModelColumn {
    id: String,
    width: f64,
    is_hidden: bool,
}

struct World {
    random: Rng,
    window: TestWindow,
    table: TableView,
    items: Rc<RefCell<Vec<u32>>>,
    columns: Vec<ModelColumn>,
    next: u32,
    /// What the buttons that were clicked took their own labels to be.
    clicks: Log<String>,
}

impl World {
    fn fresh(&mut self) -> u32 {
        self.next += 1;
        self.next
    }

    fn add_column(&mut self) {
        let (id, width) = (format!("c{}", self.fresh()), f64::from(self.random.u8(40..150)));
        let (items, name, click) = (self.items.clone(), id.clone(), self.clicks.writer());
        let label = move |row: usize| format!("{}{name}", items.borrow()[row]);
        let column = if self.random.bool() {
            Column::text(&id, label)
        } else {
            let fill = move |button: &Button, row| {
                let (label, click) = (label.clone(), click.clone());
                button.set_title(label(row));
                button.on_click(move || click(label(row)));
            };
            Column::new(&id, || Button::new(""), fill)
        };
        self.table.add_column(column.width(width));
        self.columns.push(ModelColumn { id, width, is_hidden: false });
    }

    fn edit_columns(&mut self) {
        let Some(index) = self.random.choice(0..self.columns.len()) else { return self.add_column() };
        let (id, to) = (self.columns[index].id.clone(), self.random.usize(..self.columns.len()));
        match self.random.u8(..5) {
            0 => self.add_column(),
            1 => self.table.remove_column(&self.columns.remove(index).id).unwrap(),
            2 => {
                self.columns[index].is_hidden ^= true;
                self.table.set_column_hidden(&id, self.columns[index].is_hidden).unwrap();
            }
            3 => {
                self.columns[index].width = f64::from(self.random.u16(40..500));
                self.table.set_column_width(&id, self.columns[index].width).unwrap();
            }
            _ => {
                let column = self.columns.remove(index);
                self.columns.insert(to, column);
                self.table.move_column(&id, to).unwrap();
            }
        }
    }

    fn edit_rows(&mut self) {
        let (item, count) = (self.fresh(), self.items.borrow().len());
        // Near the viewport, where edits touch cells.
        let near = (self.table.visible_rows().start + self.random.usize(..16)).saturating_sub(4).min(count);
        let mut items = self.items.borrow_mut();
        match self.random.u8(..4) {
            0 if near < count => {
                let rows = near..count.min(near + self.random.usize(1..4));
                items.drain(rows.clone());
                self.table.remove_rows(rows).unwrap();
            }
            1 if near < count => {
                let (moved, to) = (items.remove(near), self.random.usize(..count));
                items.insert(to, moved);
                self.table.move_rows(near..near + 1, to).unwrap();
            }
            2 => {
                self.random.shuffle(&mut items[near..count.min(near + 12)]);
                items.truncate(count.saturating_sub(self.random.usize(..2)));
                self.table.reload_all(items.len());
            }
            _ => {
                items.insert(near, item);
                self.table.insert_rows(near..near + 1).unwrap();
            }
        }
    }

    fn scroll(&mut self) {
        let [x, y] = [(); 2].map(|()| f64::from(self.random.i16(-150..150)));
        match self.random.u8(..4) {
            0 => self.table.scroll_to(Point::new(10.0 * x.abs(), 10.0 * y.abs()), Animation::Immediate),
            1 => self.window.scroll(ScrollDelta::Pixels(Point::new(x, 0.0)), ScrollPhase::Moved),
            2 => self.window.scroll(ScrollDelta::Pixels(Point::new(x, y)), ScrollPhase::Moved),
            _ => self.window.key_with(Key::Tab, if x < 0.0 { Modifiers::SHIFT } else { Modifiers::NONE }),
        }
    }

    /// The label and the frame of every cell of which the model says that some shows.
    fn expected(&self) -> Vec<(String, Rect)> {
        let (mut x, mut cells) = (-self.table.scroll_offset().x.round(), Vec::new());
        for column in self.columns.iter().filter(|column| !column.is_hidden) {
            for row in self.table.visible_rows().filter(|_| x + column.width > 0.0 && x < self.table.bounds().width) {
                let frame = Rect { x, width: column.width, ..self.table.rect_for_row(row).unwrap() };
                cells.push((format!("{}{}", self.items.borrow()[row], column.id), frame));
            }
            x += column.width;
        }
        cells
    }

    fn check(&self, context: &str) {
        let (expected, labels) = (self.expected(), self.window.labels());
        let mut found = Vec::new();
        for row in self.table.visible_rows() {
            let cells = self.table.with_cell(row, |row| row.subviews()).unwrap();
            let shows = |cell: &View| !cell.is_hidden() && cell.clipped_frame_in_window().width > 0.0;
            found.extend(cells.into_iter().filter(shows));
        }
        assert_eq!(found.len(), expected.len(), "{context}");
        assert!(expected.iter().all(|(label, _)| labels.contains(label)), "{context}: {expected:?} in {labels:?}");
        for (label, frame) in expected.iter().step_by(5) {
            let view = self.window.find_all(label).pop().unwrap();
            let cell = view.ancestry().find(|view| found.contains(view));
            assert_eq!(cell.map(|cell| cell.frame_in_window()), Some(*frame), "{context}: {label}");
        }
    }

    /// Edits between a frame and a click on it must not make the click mean another item. Returns whether it counted.
    fn edit_and_click(&mut self, harness: &Harness, context: &str) -> bool {
        let clear = self.table.bounds().split_top(LINE).1.inset(20.0, 20.0);
        let cells: Vec<_> = self.expected().into_iter().filter(|(_, frame)| clear.contains(frame.center())).collect();
        let Some((label, frame)) = self.random.choice(cells) else { return false };
        self.edit_rows();
        self.edit_columns();
        self.window.click(frame.center());
        harness.settle();
        let clicks = self.clicks.take();
        assert!(clicks.iter().all(|clicked| *clicked == label), "{context}: {clicks:?} for {label}");
        !clicks.is_empty()
    }
}

#[test]
fn cells_match_a_model_through_random_edits_of_rows_and_columns() {
    let mut clicks = 0;
    for seed in 0..SEEDS {
        let (harness, table, items) = (Harness::new(), TableView::new(), Rc::new(RefCell::new(Vec::from_iter(0..80))));
        let keys = items.clone();
        table.set_row_count(80);
        table.set_row_keys(move |row| keys.borrow()[row]);
        table.set_selection_mode(SelectionMode::Multiple);
        table.set_grid_lines([GridLines::None, GridLines::Both][seed as usize % 2]);
        table.set_edit_animation([Animation::Immediate, Animation::Animated][seed as usize / 2 % 2]);
        let window = harness.show(&table, Size::new(320.0, 200.0));
        window.move_pointer((100.0, 100.0));
        let (random, clicked) = (Rng::with_seed(seed), Log::new());
        let mut world = World { random, window, table, items, columns: Vec::new(), next: 100, clicks: clicked };
        (0..14).for_each(|_| world.add_column());
        for step in 0..STEPS {
            let context = format!("seed {seed}, step {step}");
            for _ in 0..world.random.u8(1..4) {
                [World::edit_columns, World::edit_rows, World::scroll][world.random.usize(..3)](&mut world);
            }
            harness.advance(ms(20));
            assert_equals_full_repaint(&world.window, &context);
            harness.settle();
            world.check(&context);
            if step % 3 == 0 {
                clicks += usize::from(world.edit_and_click(&harness, &context));
            }
        }
    }
    assert!(clicks > 80, "only {clicks} clicks reached a button");
}

//! Random changes to an outline, against a plain model.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use fastrand::Rng;
use rondo_ui::testing::Harness;
use rondo_ui::{Animation, Children, Point, SelectionMode};

use crate::outlines::{Numbers, nodes, show};
use crate::support::assert_equals_full_repaint;

#[derive(Default)]
struct Model {
    children: BTreeMap<Option<u64>, Vec<u64>>,
    expanded: BTreeSet<u64>,
    selected: BTreeSet<u64>,
    last_node: u64,
}

impl Model {
    fn new_nodes(&mut self, count: usize) -> Vec<u64> {
        let nodes = Vec::from_iter((self.last_node + 1..).take(count));
        self.last_node += count as u64;
        nodes
    }

    fn children_mut(&mut self, parent: Option<u64>) -> &mut Vec<u64> {
        self.children.entry(parent).or_default()
    }

    /// Each with its level.
    fn below(&self, parent: Option<u64>, goes_into: &dyn Fn(u64) -> bool) -> Vec<(u64, usize)> {
        let with_own = |&node: &u64| {
            let own = if goes_into(node) { self.below(Some(node), goes_into) } else { Vec::new() };
            [(node, 0)].into_iter().chain(own.into_iter().map(|(node, level)| (node, level + 1)))
        };
        self.children.get(&parent).into_iter().flatten().flat_map(with_own).collect()
    }

    fn rows(&self) -> Vec<(u64, usize)> {
        self.below(None, &|node| self.expanded.contains(&node))
    }

    fn holds(&self, parent: u64, node: u64) -> bool {
        self.below(Some(parent), &|_| true).iter().any(|&(each, _)| each == node)
    }
}

fn is_folder(node: u64) -> bool {
    !node.is_multiple_of(4)
}

fn step(random: &mut Rng, outline: &Numbers, model: &RefCell<Model>) {
    let rows = model.borrow().rows();
    let folders = Vec::from_iter(rows.iter().map(|&(node, _)| node).filter(|&node| is_folder(node)));
    let mut any_parent = || random.choice(&folders).copied().filter(|_| random.u8(..6) > 0);
    let (parent, other) = (any_parent(), any_parent());
    let count = model.borrow_mut().children_mut(parent).len();
    let index = random.usize(..=count);
    match (random.u8(..12), parent) {
        (0..=2, Some(node)) => {
            model.borrow_mut().expanded.insert(node);
            outline.expand(&node).unwrap();
        }
        (3, Some(node)) => {
            if model.borrow().selected.iter().any(|&selected| model.borrow().holds(node, selected)) {
                model.borrow_mut().selected.insert(node);
            }
            model.borrow_mut().expanded.remove(&node);
            outline.collapse(&node).unwrap();
        }
        (4, _) => {
            let selected = rows.iter().map(|&(node, _)| node).filter(|_| random.u8(..4) == 0).collect();
            outline.select(&selected).unwrap();
            model.borrow_mut().selected = selected;
        }
        (5, _) => {
            let indices = index..random.usize(index..=count.min(index + 2));
            model.borrow_mut().children_mut(parent).drain(indices.clone());
            outline.remove_children(parent.as_ref(), indices).unwrap();
        }
        (6, _) => {
            let new = model.borrow_mut().new_nodes(random.usize(..3));
            let mut children = std::mem::take(model.borrow_mut().children_mut(parent));
            children.retain(|_| random.u8(..6) > 0);
            children.extend(new);
            random.shuffle(&mut children);
            *model.borrow_mut().children_mut(parent) = children;
            if random.bool() { outline.reload_children(parent.as_ref()).unwrap() } else { outline.reload_all() }
        }
        (7 | 8, _) if index < count => {
            let node = model.borrow().children[&parent][index];
            let is_open = |parent: Option<u64>| parent.is_none_or(|node| model.borrow().expanded.contains(&node));
            let is_cycle = other.is_some_and(|other| other == node || model.borrow().holds(node, other));
            // A move that involves children which are not loaded is a removal and a reload.
            if is_cycle || !is_open(parent) || !is_open(other) {
                return;
            }
            model.borrow_mut().children_mut(parent).remove(index);
            let to = random.usize(..=model.borrow_mut().children_mut(other).len());
            model.borrow_mut().children_mut(other).insert(to, node);
            outline.move_child((parent.as_ref(), index), (other.as_ref(), to)).unwrap();
        }
        (9, _) => outline.scroll_to(Point::new(0.0, random.f64() * 1000.0), Animation::Immediate),
        _ => {
            let new = model.borrow_mut().new_nodes(random.usize(..5));
            model.borrow_mut().children_mut(parent).splice(index..index, new.clone());
            outline.insert_children(parent.as_ref(), index, new).unwrap();
        }
    }
    let rows = model.borrow().rows();
    model.borrow_mut().selected.retain(|selected| rows.iter().any(|(node, _)| node == selected));
}

#[test]
fn rows_cells_levels_and_the_selection_agree_with_a_plain_model() {
    for seed in 0..30 {
        let (harness, mut random, model) =
            (Harness::new(), Rng::with_seed(seed), Rc::new(RefCell::new(Model::default())));
        let (data, is_indexed) = (model.clone(), seed % 2 == 1);
        let children = move |parent| {
            let (listed, data) = (data.borrow_mut().children_mut(parent).clone(), data.clone());
            let indexed = Children::indexed(listed.len(), move |index| data.borrow().children[&parent][index]);
            if is_indexed { indexed } else { listed.into() }
        };
        let (outline, window) = show(&harness, children, is_folder);
        outline.rows().set_edit_animation(if seed % 4 < 2 { Animation::Animated } else { Animation::Immediate });
        outline.set_selection_mode(SelectionMode::Multiple);
        for turn in 0..100 {
            (0..random.usize(1..4)).for_each(|_| step(&mut random, &outline, &model));
            harness.settle();
            let (rows, context) = (model.borrow().rows(), format!("seed {seed}, turn {turn}"));
            assert_eq!(nodes(&outline), Vec::from_iter(rows.iter().map(|&(node, _)| node)), "{context}");
            assert_eq!(BTreeSet::from_iter(outline.selected_nodes()), model.borrow().selected, "{context}");
            for (node, level) in outline.rows().visible_rows().map(|row| rows[row]) {
                let shown = outline.with_cell(&node, |label| (label.text(), label.frame().x));
                assert_eq!(shown, Some((node.to_string().into(), 24.0 + 16.0 * level as f64)), "{context}");
            }
            if turn % 20 == 0 {
                assert_equals_full_repaint(&window, context);
            }
        }
    }
}

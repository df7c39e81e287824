//! Outlines: expanding, loading, keys and scale.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rondo_loop::sleep;
use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Animation, Children, Key, Label, MAX_NODES, Menu, Modifiers, OutlineError, OutlineView, PointerButton,
    RowAlignment, SelectionMode, bind,
};

use crate::support::{Log, SIZE, assert_equals_full_repaint, ms};

pub(crate) type Numbers = OutlineView<u64, Label>;

/// The children of 12 are 121, 122 and 123.
pub(crate) fn digits(parent: Option<u64>) -> Vec<u64> {
    (1..=3).map(|digit| 10 * parent.unwrap_or(0) + digit).collect()
}

pub(crate) fn show<R: Into<Children<u64>>>(
    harness: &Harness,
    children: impl Fn(Option<u64>) -> R + 'static,
    has_children: impl Fn(u64) -> bool + 'static,
) -> (Numbers, TestWindow) {
    let outline = OutlineView::new(Label::default);
    outline.set_nodes(children, has_children, |label, node| label.set_text(node.to_string()));
    let window = harness.show(&outline, SIZE);
    (outline, window)
}

pub(crate) fn three_levels(harness: &Harness) -> (Numbers, TestWindow) {
    show(harness, digits, |node| node < 100)
}

/// A row with no node counts as 0.
pub(crate) fn nodes(outline: &Numbers) -> Vec<u64> {
    (0..outline.rows().row_count()).map(|row| outline.node_at_row(row).unwrap_or(0)).collect()
}

fn click_triangle(harness: &Harness, window: &TestWindow, outline: &Numbers, node: u64) {
    let label = outline.with_cell(&node, |label| label.frame_in_window()).unwrap();
    window.click((label.x - 10.0, label.center().y));
    harness.settle();
}

struct OnDrop<F: Fn()>(F);

impl<F: Fn()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}

/// Children below the top level take 100 ms. The log has each parent whose future has ended or was dropped.
fn slow(harness: &Harness) -> (Numbers, TestWindow, Log<u64>) {
    let log = Log::new();
    let ended = log.writer();
    let children = move |parent: Option<u64>| {
        let (Some(node), ended) = (parent, ended.clone()) else { return digits(None).into() };
        Children::later(async move {
            let _guard = OnDrop(|| ended(node));
            sleep(ms(100)).await;
            digits(parent)
        })
    };
    let (outline, window) = show(harness, children, |node| node < 100);
    (outline, window, log)
}

#[test]
fn a_triangle_loads_children_once_and_indents_them_without_selecting() {
    let (harness, asked, changes) = (Harness::new(), Log::new(), Log::new());
    let (ask, change) = (asked.writer(), changes.writer());
    let (outline, window) = show(&harness, move |parent| (ask(parent), digits(parent)).1, |node| node < 100);
    outline.on_expansion_change(move |&node, is_expanded| change((node, is_expanded)));
    for node in [2, 21, 2, 2] {
        click_triangle(&harness, &window, &outline, node);
        assert_equals_full_repaint(&window, node);
    }
    assert_eq!(nodes(&outline), [1, 2, 21, 211, 212, 213, 22, 23, 3]);
    assert_eq!(asked.take(), [None, Some(2), Some(21)]);
    assert_eq!(changes.take(), [(2, true), (21, true), (2, false), (2, true)]);
    assert_eq!([2, 21, 211].map(|node| outline.with_cell(&node, |label| label.frame().x).unwrap()), [24.0, 40.0, 56.0]);
    assert_eq!((outline.selected_nodes(), outline.expanded_nodes()), (vec![], vec![2, 21]));
}

#[test]
fn keys_expand_collapse_and_go_to_children_and_parents() {
    let (harness, log) = (Harness::new(), Log::new());
    let (outline, window) = three_levels(&harness);
    outline.on_selection_change(log.writer());
    for (key, modifiers, selected, rows) in [
        (Key::Down, Modifiers::NONE, 1, 3),
        (Key::Right, Modifiers::NONE, 1, 6),
        (Key::Right, Modifiers::NONE, 11, 6),
        (Key::Down, Modifiers::NONE, 12, 6),
        (Key::Left, Modifiers::NONE, 1, 6),
        (Key::Left, Modifiers::NONE, 1, 3),
        (Key::Left, Modifiers::NONE, 1, 3),
        (Key::Right, Modifiers::SHIFT, 1, 15),
        (Key::Left, Modifiers::SHIFT, 1, 3),
        (Key::Right, Modifiers::NONE, 1, 6),
    ] {
        window.key_with(key, modifiers);
        harness.settle();
        assert_eq!((outline.selected_nodes(), outline.rows().row_count()), (vec![selected], rows), "{key:?}");
    }
    assert_eq!(log.take(), [[1], [11], [12], [1]]);
    window.type_text("*");
    harness.settle();
    assert_eq!(outline.rows().row_count(), 15);
}

#[test]
fn collapsing_over_the_selection_selects_the_parent_and_reports_it() {
    let (harness, log) = (Harness::new(), Log::new());
    let (outline, window) = three_levels(&harness);
    outline.set_selection_mode(SelectionMode::Multiple);
    outline.on_selection_change(log.writer());
    outline.expand_all(None).unwrap();
    outline.select(&[112, 13, 3]).unwrap();
    outline.collapse(&1).unwrap();
    harness.settle();
    assert_eq!(log.take(), [[1, 3]]);
    window.key(Key::Down);
    harness.settle();
    assert_eq!(log.take(), [[2]]);
}

#[test]
fn handlers_get_nodes_and_a_double_click_toggles_until_the_app_takes_it() {
    let (harness, log) = (Harness::new(), Log::new());
    let (outline, window) = three_levels(&harness);
    let double_click = |label: &str| {
        window.double_tap(window.find_all(label)[0].frame_in_window().center());
        harness.advance(ms(600));
    };
    double_click("2");
    outline.on_activate(log.writer());
    double_click("22");
    let write = log.writer();
    outline.on_node_menu(move |node| {
        let write = write.clone();
        Menu::new().action("Open", move || write(node))
    });
    window.click_with(window.find_all("23")[0].frame_in_window().center(), PointerButton::Secondary);
    harness.settle();
    window.click_on("Open");
    harness.settle();
    assert_eq!((log.take(), outline.expanded_nodes(), outline.selected_nodes()), (vec![22, 23], vec![2], vec![23]));

    outline.on_load(bind!(&outline, |outline, _| outline.reload_all()));
    window.close();
    drop((outline, window));
    harness.settle();
    assert_eq!(harness.leaked_views(), []);
}

#[test]
fn a_future_shows_a_loading_row_which_hands_its_selection_on() {
    let (harness, loads) = (Harness::new(), Log::new());
    let (outline, window, _) = slow(&harness);
    outline.on_load(loads.writer());
    outline.expand(&2).unwrap();
    harness.advance(ms(20));
    window.click(window.find_all("Loading…")[0].frame_in_window().center());
    harness.advance(ms(20));
    assert_eq!((nodes(&outline), outline.selected_nodes()), (vec![1, 2, 0, 3], vec![]));
    harness.advance(ms(100));
    assert_eq!((nodes(&outline), outline.selected_nodes()), (vec![1, 2, 21, 22, 23, 3], vec![21]));
    assert_eq!(loads.take(), [Some(2)]);

    outline.reload_children(Some(&2)).unwrap();
    assert_eq!(nodes(&outline), [1, 2, 21, 22, 23, 3]);
}

#[test]
fn a_future_is_dropped_when_its_node_collapses_is_hidden_or_goes() {
    let harness = Harness::new();
    let (outline, window, ended) = slow(&harness);
    let after = |change: &dyn Fn(), time| {
        change();
        harness.advance(ms(time));
        ended.take()
    };
    assert_eq!(after(&|| outline.expand(&1).unwrap(), 10), [0_u64; 0]);
    assert_eq!(after(&|| outline.collapse(&1).unwrap(), 10), [1]);
    assert_eq!(after(&|| outline.expand(&1).unwrap(), 110), [1]);
    assert_eq!(after(&|| outline.expand(&11).unwrap(), 10), [0_u64; 0]);
    assert_eq!(after(&|| outline.collapse(&1).unwrap(), 10), [11]);
    assert_eq!(after(&|| outline.expand(&1).unwrap(), 110), [11]);
    assert_eq!(nodes(&outline), [1, 11, 111, 112, 113, 12, 13, 2, 3]);
    assert_eq!(after(&|| outline.expand(&12).unwrap(), 10), [0_u64; 0]);
    assert_eq!(after(&|| outline.remove_children(None, 0..1).unwrap(), 10), [12]);
    outline.expand(&2).unwrap();
    window.close();
    drop((outline, window));
    harness.advance(ms(10));
    assert_eq!(ended.take(), [2]);
}

#[test]
fn a_failure_shows_its_message_and_is_tried_again_by_button_or_enter() {
    let (harness, tries) = (Harness::new(), Cell::new(0));
    let children = move |parent: Option<u64>| {
        tries.update(|tries| tries + 1);
        let result = if parent.is_none() || tries.get() > 3 {
            Ok(digits(parent))
        } else {
            Err(format!("Failure {}", tries.get()))
        };
        Children::later(async { result })
    };
    let (outline, window) = show(&harness, children, |_| true);
    outline.expand(&1).unwrap();
    harness.settle();
    assert!(window.labels().contains(&"Failure 2".into()));
    window.click_on("Try Again");
    harness.settle();
    assert!(window.labels().contains(&"Failure 3".into()));
    outline.focus();
    outline.select([&1]).unwrap();
    window.key(Key::Right);
    window.key(Key::Enter);
    harness.settle();
    assert_eq!((nodes(&outline), outline.selected_nodes()), (vec![1, 11, 12, 13, 2, 3], vec![11]));
}

#[test]
fn paths_and_expanding_everything_go_on_as_children_arrive() {
    let harness = Harness::new();
    let (outline, window, _) = slow(&harness);
    outline.select_path([3, 32, 321]);
    harness.advance(ms(250));
    assert_eq!(outline.selected_nodes(), [321]);
    outline.select_path([3, 31, 999]);
    harness.advance(ms(250));
    assert_eq!(outline.selected_nodes(), [31]);
    outline.select_path([1, 11]);
    window.key(Key::Home);
    harness.advance(ms(250));
    assert_eq!(outline.selected_nodes(), [1]);
    outline.expand_all(None).unwrap();
    harness.advance(ms(250));
    assert_eq!(outline.rows().row_count(), 39);
}

#[test]
fn a_million_indexed_children_make_only_the_values_near_sight() {
    let (harness, made) = (Harness::new(), Rc::new(Cell::new(0)));
    let counter = made.clone();
    let children = move |parent: Option<u64>| {
        let made = counter.clone();
        let child_at = move |index| (made.update(|made| made + 1), 100 + index as u64).1;
        let million =
            Children::indexed(1_000_000, child_at).with_index_of(|node| Some(node.checked_sub(100)? as usize));
        if parent.is_none() { digits(None).into() } else { million }
    };
    let (outline, window) = show(&harness, children, |node| node == 3);
    outline.expand(&3).unwrap();
    window.key(Key::End);
    harness.settle();
    assert_eq!(outline.selected_nodes(), [1_000_099]);
    outline.reveal(&500_000, RowAlignment::Top, Animation::Immediate).unwrap();
    harness.settle();
    assert_eq!(outline.node_at_row(outline.rows().visible_rows().start), Some(500_000));
    assert_eq!(outline.expand(&5_000_000), Err(OutlineError::UnknownNode));
    window.key(Key::Left);
    window.key(Key::Left);
    harness.settle();
    assert_eq!(nodes(&outline), [1, 2, 3]);
    assert!(made.get() < 3000, "{} values", made.get());
}

#[test]
fn a_tree_with_no_end_stops_expanding_and_its_depth_overflows_nothing() {
    let harness = Harness::new();
    let (outline, window) = show(&harness, |parent| [parent.map_or(0, |node| node + 1)], |_| true);
    outline.expand_all(None).unwrap();
    window.key(Key::End);
    harness.settle();
    assert_eq!(outline.selected_nodes(), [100_000]);
    assert!(outline.with_cell(&100_000, |label| label.frame().width).unwrap() > 90.0);
    outline.collapse_all(None).unwrap();
    assert_eq!((nodes(&outline), outline.selected_nodes()), (vec![0], vec![0]));
    outline.select([&50_000]).unwrap();
    assert_eq!(outline.rows().row_count(), 50_001);
    outline.remove_children(None, 0..1).unwrap();
    assert_eq!(outline.place_of(&50_000), None);
}

#[test]
fn bad_edits_are_errors_and_change_nothing() {
    let harness = Harness::new();
    let (outline, _window) = three_levels(&harness);
    outline.expand(&1).unwrap();
    let out_of_range = |indices| Err(OutlineError::OutOfRange { indices, count: 3 });
    assert_eq!(outline.expand(&21), Err(OutlineError::UnknownNode));
    assert_eq!(outline.insert_children(None, 4, [9]), out_of_range(4..4));
    assert_eq!(outline.remove_children(Some(&1), 2..4), out_of_range(2..4));
    assert_eq!(outline.move_child((None, 0), (None, 3)), out_of_range(3..4));
    assert_eq!(outline.move_child((None, usize::MAX), (None, 0)).map_err(|_| ()), Err(()));
    assert_eq!(outline.move_child((None, 0), (Some(&1), 0)), Err(OutlineError::Cycle));
    assert_eq!(outline.move_child((None, 0), (Some(&12), 0)), Err(OutlineError::Cycle));
    assert_eq!(nodes(&outline), [1, 11, 12, 13, 2, 3]);

    outline.set_nodes(|_| Children::indexed(usize::MAX, |index| index as u64), |_| false, |_, _| {});
    harness.settle();
    assert_eq!(
        (outline.rows().row_count(), outline.insert_children(None, 0, [7])),
        (MAX_NODES, Err(OutlineError::TooMany))
    );
}

#[test]
fn callbacks_may_edit_the_outline_that_calls_them() {
    for seed in 0..20 {
        let (harness, outline) = (Harness::new(), Numbers::new(Label::default));
        let (random, is_meddling) = (RefCell::new(fastrand::Rng::with_seed(seed)), Rc::new(Cell::new(true)));
        let may_meddle = is_meddling.clone();
        let meddle = Rc::new(bind!(&outline, |outline| {
            let (choice, node) = (random.borrow_mut().u8(..200), u64::from(1 + seed as u8 % 3));
            if choice < 5 && may_meddle.replace(false) {
                _ = match choice {
                    0 => outline.collapse_all(None),
                    1 => outline.expand_all(Some(&node)),
                    2 => outline.remove_children(Some(&node), 0..1),
                    3 => outline.move_child((None, 0), (None, 2)),
                    _ => outline.reload_children(None),
                };
                may_meddle.set(true);
            }
        }));
        let (in_children, in_has_children, in_fill) = (meddle.clone(), meddle.clone(), meddle);
        let children = move |parent| {
            let meddle = in_children.clone();
            meddle();
            Children::indexed(3, move |index| (meddle(), digits(parent)[index]).1)
        };
        outline.set_nodes(children, move |node| (in_has_children(), node < 100).1, move |_, _| in_fill());
        let window = harness.show(&outline, SIZE);
        for key in [Key::Down, Key::Right, Key::Right, Key::End, Key::Right, Key::Left].repeat(3) {
            window.key(key);
            outline.expand_all(None).unwrap();
            harness.next_frame();
        }
        is_meddling.set(false);
        outline.reload_all();
        outline.expand_all(None).unwrap();
        let rows = nodes(&outline);
        assert!(rows.len() == 39 && !rows.contains(&0), "seed {seed}: {rows:?}");
    }
}

#[test]
fn walking_down_indexed_levels_makes_a_few_values_for_each() {
    let (harness, made) = (Harness::new(), Rc::new(Cell::new(0)));
    let counter = made.clone();
    let children = move |parent: Option<u64>| {
        let made = counter.clone();
        Children::indexed(1, move |_| (made.update(|made| made + 1), parent.map_or(0, |node| node + 1)).1)
    };
    let (outline, _window) = show(&harness, children, |_| true);
    (0..10_000).for_each(|node| outline.expand(&node).unwrap());
    assert_eq!(outline.row_of(&10_000), Some(10_000));
    assert!(made.get() < 200_000, "{} values", made.get());
}

#[test]
fn an_indexed_child_moves_into_a_sibling_that_was_never_expanded() {
    let (harness, top) = (Harness::new(), Rc::new(RefCell::new(vec![1, 2, 3])));
    let data = top.clone();
    let children = move |parent: Option<u64>| {
        let (count, data) = (data.borrow().len(), data.clone());
        if parent.is_none() { Children::indexed(count, move |index| data.borrow()[index]) } else { [1].into() }
    };
    let (outline, _window) = show(&harness, children, |node| node == 2);
    top.borrow_mut().remove(0);
    outline.move_child((None, 0), (Some(&2), 0)).unwrap();
    outline.expand(&2).unwrap();
    assert_eq!(nodes(&outline), [2, 1, 3]);
}

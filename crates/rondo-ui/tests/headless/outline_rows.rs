//! What an outline has from its list: typing, editing, dragging, animated edits and a screen reader's view.

use accesskit_consumer::common_filter;
use rondo_ui::accesskit::{Action, Role};
use rondo_ui::testing::Harness;
use rondo_ui::{Animation, Children, Drag, Key, Label, ListView, NodeDrop, OutlineView, TextField};

use crate::outlines::{Numbers, digits, nodes, show, three_levels};
use crate::reader::Reader;
use crate::support::{Log, SIZE, assert_equals_full_repaint, ms};

#[test]
fn a_screen_reader_hears_true_counts_levels_and_states_and_can_expand() {
    let harness = Harness::new();
    let children = |parent: Option<u64>| {
        parent.map_or(digits(None).into(), |_| Children::indexed(5000, |index| 100 + index as u64))
    };
    let (outline, window) = show(&harness, children, |node| node == 2);
    let mut reader = Reader::connect(&harness, &window);
    let facts = |reader: &Reader<'_>, index: usize| {
        let item = reader.all(Role::TreeItem)[index];
        let count = item.size_of_set_from_container(&common_filter);
        (
            item.label().unwrap(),
            item.data().level().unwrap(),
            item.position_in_set().unwrap(),
            count.unwrap(),
            item.data().is_expanded(),
        )
    };
    assert_eq!(facts(&reader, 1), ("2".into(), 0, 1, 3, Some(false)));
    reader.request_of_nth(Role::TreeItem, 1, Action::Expand, None);
    assert_eq!(facts(&reader, 1), ("2".into(), 0, 1, 3, Some(true)));
    assert_eq!(facts(&reader, 4), ("102".into(), 1, 2, 5000, None));
    assert_eq!(outline.selected_nodes().len(), 0);

    outline.focus();
    reader.request_of_nth(Role::TreeItem, 4, Action::Click, None);
    assert_eq!(reader.focus().as_deref(), Some("102"));
    assert_eq!(
        reader.first(Role::Tree).items(common_filter).filter(|item| item.is_selected() == Some(true)).count(),
        1
    );
    reader.request_of_nth(Role::TreeItem, 1, Action::Collapse, None);
    assert_eq!((nodes(&outline), reader.focus().as_deref()), (vec![1, 2, 3], Some("2")));
}

#[test]
fn typing_goes_to_a_node_that_shows() {
    let harness = Harness::new();
    let (outline, window) = three_levels(&harness);
    outline.set_node_text(|node| node.to_string());
    outline.expand(&2).unwrap();
    window.type_text("23");
    harness.settle();
    assert_eq!(outline.selected_nodes(), [23]);
}

#[test]
fn an_edit_in_place_keeps_its_arrow_keys_and_stays_with_its_node() {
    let (harness, log, outline) = (Harness::new(), Log::new(), OutlineView::new(TextField::inline));
    let write = log.writer();
    outline.set_nodes(
        digits,
        |_| true,
        move |field, node| {
            let write = write.clone();
            field.set_text(&node.to_string());
            field.on_end_editing(move |text| write((node, text)));
        },
    );
    let window = harness.show(&outline, SIZE);
    outline.edit_node(&2).unwrap();
    harness.settle();
    window.type_text("b");
    window.key(Key::Right);
    harness.settle();
    outline.expand(&1).unwrap();
    window.type_text("c\n");
    harness.settle();
    assert_eq!((log.take(), outline.expanded_nodes()), (vec![(2, "bc".into())], vec![1]));
}

#[test]
fn drops_land_on_and_between_nodes_and_a_rest_expands() {
    let (harness, log) = (Harness::new(), Log::new());
    let ((outline, window), write) = (show(&harness, digits, |node| node < 10), log.writer());
    outline.on_drag_nodes(|nodes| Some(Drag::new(nodes[0])));
    outline.on_drop_nodes(
        |_: &u64, drop| drop.parent != Some(3),
        move |&node, NodeDrop { parent, index, .. }| write((node, parent, index)),
    );
    outline.expand(&1).unwrap();
    harness.settle();
    // Rows are 28 high: 1, 11, 12, 13, 2, 3.
    for (y, expected) in [
        (26.0, Some((Some(1), Some(0)))),
        (110.0, Some((Some(1), Some(3)))),
        (114.0, Some((None, Some(1)))),
        (126.0, Some((Some(2), None))),
        (250.0, Some((None, Some(3)))),
    ] {
        harness.drag_and_drop(&window, (100.0, 70.0), (150.0, y));
        harness.advance(ms(600));
        assert_eq!(log.take(), Vec::from_iter(expected.map(|(parent, index)| (12, parent, index))), "{y}");
    }
    harness.drag_and_drop(&window, (100.0, 70.0), (150.0, 154.0));
    harness.advance(ms(600));
    assert!(log.take().iter().all(|&(_, parent, _)| parent.is_none()));
    harness.begin_drag(&window, (100.0, 70.0), (150.0, 126.0));
    harness.advance(ms(1500));
    assert_eq!(outline.expanded_nodes(), [1, 2]);
}

#[test]
fn rows_glide_aside_when_a_node_expands() {
    let harness = Harness::new();
    let (outline, window) = three_levels(&harness);
    let top = || outline.with_cell(&2, |label| label.frame_in_window().y).unwrap();
    outline.rows().set_edit_animation(Animation::Animated);
    harness.settle();
    outline.expand(&1).unwrap();
    harness.advance(ms(70));
    assert!(28.0 < top() && top() < 112.0, "{}", top());
    assert_equals_full_repaint(&window, "midway");
    harness.settle();
    assert_eq!(top(), 112.0);
}

#[test]
fn inside_a_cell_it_keeps_its_expansion_while_its_item_only_moves() {
    let (harness, list) = (Harness::new(), ListView::new(|| Numbers::new(Label::default)));
    list.set_row_height(100.0);
    list.set_rows(1, |outline, _| outline.set_nodes(digits, |_| true, |_, _| {}));
    let _window = harness.show(&list, SIZE);
    list.with_cell(0, |outline| outline.select_path([2, 21]));
    list.insert_rows(0..1).unwrap();
    harness.settle();
    let state = |row| list.with_cell(row, |outline| (nodes(outline).len(), outline.selected_nodes())).unwrap();
    assert_eq!([state(0), state(1)], [(3, vec![]), (6, vec![21])]);
}

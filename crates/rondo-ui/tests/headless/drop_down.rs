//! The drop-down.

use std::cell::Cell;
use std::rc::Rc;

use rondo_ui::accesskit::Role;
use rondo_ui::testing::Harness;
use rondo_ui::{DropDown, Key, ListView, Stack};

use crate::menus::keys;
use crate::support::*;

#[test]
fn a_drop_down_opens_at_its_choice_and_scrolls() {
    let (harness, log, choice) = (Harness::new(), Log::new(), DropDown::new((0..5000).map(|n| format!("Item {n}"))));
    choice.on_change(log.writer());
    choice.set_selected_index(Some(4000));
    let window = harness.show(Stack::column().padding(20.0).with(&choice), SIZE);
    window.click(choice.frame_in_window().center());
    harness.settle();
    assert!(window.layers()[0].content().frame().bottom() <= SIZE.height);
    window.click_on("Item 3999");
    keys(&harness, &window, &[Key::Down, Key::Home, Key::Enter]);
    window.type_text("item 12\n");
    keys(&harness, &window, &[Key::Enter, Key::Down, Key::Escape]);
    assert_eq!((log.take(), choice.selected_title()), (vec![3999, 4000, 0, 12], Some("Item 12".into())));
    choice.set_options(["Other", "Item 12"]);
    assert!(choice.selected_index() == Some(1) && choice.has_focus());
}

#[test]
fn a_drop_down_whose_cell_gets_other_options_at_the_last_moment_chooses_nothing() {
    let (harness, log, options) = (Harness::new(), Log::new(), Rc::new(Cell::new(["Keep", "Archive"])));
    let (list, shown, record) = (ListView::new(|| DropDown::new([""; 0])), options.clone(), log.writer());
    list.set_rows(1, move |choice, _| {
        choice.set_options(shown.get());
        choice.on_change(record.clone());
    });
    let window = harness.show(&list, SIZE);
    window.click((20.0, 10.0));
    keys(&harness, &window, &[Key::End]);
    options.set(["Keep", "Delete"]);
    list.reload_rows(0..1).unwrap();
    keys(&harness, &window, &[Key::Enter]);
    assert_eq!(log.take(), [0; 0]);
}

#[test]
fn a_screen_reader_expands_and_collapses_a_drop_down() {
    use rondo_ui::accesskit::{Action, ActionRequest, TreeId};
    let harness = Harness::new();
    let window = harness.show(Stack::column().with(DropDown::new(["a", "b"])), SIZE);
    window.connect_screen_reader();
    harness.settle();
    let nodes = window.take_accessibility_updates().remove(0).nodes;
    let target_node = nodes.iter().find(|(_, node)| node.role() == Role::ComboBox).unwrap().0;
    for (action, open) in [(Action::Collapse, 0), (Action::Expand, 1), (Action::Expand, 1), (Action::Collapse, 0)] {
        window.request_action(ActionRequest { action, target_tree: TreeId::ROOT, target_node, data: None });
        harness.settle();
        assert_eq!(window.layers().len(), open, "{action:?}");
    }
}

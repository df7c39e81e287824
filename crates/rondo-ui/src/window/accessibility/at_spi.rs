//! Workarounds for information that AccessKit does not pass on to AT-SPI, or that Orca does not read there.

use accesskit::{HasPopup, Node, NodeId, Role};
use rustc_hash::FxHashMap;

use super::announcements::Nodes;

const IS_AT_SPI: bool = cfg!(not(any(windows, target_os = "macos")));
/// Ids are counted up from zero, and the groups of a tree's rows have the top bit set, so this one is free.
const LIST_GROUP: u64 = 1 << 62;

#[derive(Default)]
pub(super) struct AtSpiWorkarounds {
    /// The counts that are in the names of lists and tables.
    counts: FxHashMap<NodeId, String>,
}

impl AtSpiWorkarounds {
    /// `nodes` has the children of `node` already.
    pub(super) fn add(&mut self, id: NodeId, node: &mut Node, nodes: &mut Nodes, old: &Self, focus: Option<NodeId>) {
        if !IS_AT_SPI {
            return;
        }
        let table = node.row_count().zip(node.column_count());
        let count = table.map(|(rows, columns)| format!("{rows} rows, {columns} columns"));
        if let Some(count) = count.or_else(|| group_partial_list(id, node, nodes)) {
            // Orca says each new name of the focus, which in a list that keeps growing would drown all else.
            let count = old.counts.get(&id).filter(|_| focus == Some(id)).cloned().unwrap_or(count);
            node.set_label(join(node.label(), &count));
            self.counts.insert(id, count);
        }
        let unheard = match node.role() {
            Role::ComboBox => node.value().filter(|value| !value.is_empty()),
            Role::MenuItem if node.has_popup() == Some(HasPopup::Menu) => Some("opens a menu"),
            Role::MenuItem | Role::MenuItemCheckBox | Role::MenuItemRadio => node.keyboard_shortcut(),
            _ => None,
        };
        if let Some(unheard) = unheard {
            node.set_description(node.description().map_or(unheard.into(), |own| join(Some(unheard), own)));
        }
    }
}

/// Orca counts the rows that are a list's children, whatever size the list claims. So a list that has nodes for only
/// some rows keeps them in a group, and has the true count in its name, which is all that Orca says of an ancestor.
fn group_partial_list(id: NodeId, list: &mut Node, nodes: &mut Nodes) -> Option<String> {
    let count = list.size_of_set().filter(|_| matches!(list.role(), Role::List | Role::ListBox))?;
    // AccessKit leaves out rows that are scrolled away.
    let shows = |row: &Node| row.bounds().zip(list.bounds()).is_some_and(|(row, list)| !row.intersect(list).is_empty());
    let is_row = |child: &&NodeId| nodes.get(child).is_some_and(|it| it.position_in_set().is_some() && shows(it));
    if !(1..count).contains(&list.children().iter().filter(is_row).count()) {
        return None;
    }
    let (group_id, mut group) = (NodeId(id.0 | LIST_GROUP), Node::new(Role::Group));
    group.set_children(list.children());
    list.bounds().inspect(|&bounds| group.set_bounds(bounds));
    list.set_children([group_id]);
    nodes.insert(group_id, group);
    Some(format!("{count} items"))
}

fn join(first: Option<&str>, second: &str) -> String {
    first.map_or_else(|| second.into(), |first| format!("{first}, {second}"))
}

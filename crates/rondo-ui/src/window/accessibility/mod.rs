//! A window's views as an AccessKit tree, which exists only while a screen reader is connected.

mod text;

use accesskit::{Action, ActionData, ActionRequest, Node, NodeId, Role, TreeId, TreeInfo, TreeUpdate};
use rustc_hash::FxHashMap;

use self::text::{TextNodes, edges};
use crate::accessibility::{AccessibilityAction, Description};
use crate::geometry::Rect;
use crate::input::Request;
use crate::transform::Transform;
use crate::tree::{Tenancy, View, WeakView};

const WINDOW: NodeId = NodeId(0);

/// What the screen reader has been told.
#[derive(Default)]
pub(super) struct AccessibilityTree {
    nodes: FxHashMap<NodeId, Node>,
    /// Each item that a view shows gets another id.
    ids: FxHashMap<(WeakView, Tenancy), NodeId>,
    /// By the id of their view.
    texts: FxHashMap<NodeId, TextNodes>,
    /// By the id of their list.
    groups: FxHashMap<NodeId, NodeId>,
    last_id: u64,
    focus: Option<NodeId>,
    current_items: Vec<WeakView>,
}

impl AccessibilityTree {
    /// Describes `trees`, which are in the window of `root`, anew, and returns what differs from before.
    pub(super) fn update(&mut self, title: &str, root: &View, trees: &[View], focus: View) -> Option<TreeUpdate> {
        let old = std::mem::take(self);
        self.last_id = old.last_id;
        let (mut window, mut children) = (Node::new(Role::Window), Vec::new());
        trees.iter().for_each(|tree| self.add(tree, Transform::IDENTITY, &old, &mut children));
        window.set_label(title);
        window.set_bounds(device_rect(root.bounds(), root.scale_factor()));
        window.set_children(children);
        self.nodes.insert(WINDOW, window);

        let mut current_items = self.current_items.iter().filter_map(WeakView::upgrade);
        let focus = current_items.find(|item| is_item_of(item, &focus)).unwrap_or(focus);
        let mut described = focus.ancestry().filter_map(|view| self.ids.get(&subject(&view)));
        let focus = described.next().copied().unwrap_or(WINDOW);
        let focus = self.texts.get(&focus).and_then(TextNodes::focused_link).unwrap_or(focus);
        self.focus = Some(focus);
        let changed = self.nodes.iter().filter(|(id, node)| old.nodes.get(id) != Some(node));
        let nodes: Vec<_> = changed.map(|(id, node)| (*id, node.clone())).collect();
        let tree = old.focus.is_none().then(|| TreeInfo {
            root: WINDOW,
            toolkit_name: Some("Rondo".into()),
            toolkit_version: Some(env!("CARGO_PKG_VERSION").into()),
        });
        (!nodes.is_empty() || old.focus != self.focus).then_some(TreeUpdate {
            nodes,
            tree,
            tree_id: TreeId::ROOT,
            focus,
        })
    }

    /// `None` if the view has gone, or the request is none that we know.
    pub(super) fn interpret(&self, request: ActionRequest) -> Option<(View, Request)> {
        let in_text =
            |(id, text): (&NodeId, &TextNodes)| Some((*id, text.interpret(request.target_node, request.action)?));
        if let Some((id, action)) = self.texts.iter().find_map(in_text) {
            return Some((self.view(id)?, Request::Action(action)));
        }
        let view = self.view(request.target_node)?;
        let action = match (request.action, request.data) {
            (Action::Focus, _) => return Some((view, Request::Focus)),
            (Action::ScrollIntoView, _) => return Some((view, Request::ScrollIntoView)),
            (Action::ShowContextMenu, _) => return Some((view, Request::ContextMenu)),
            (Action::Collapse, _) => return Some((view, Request::Collapse)),
            (Action::Expand, _) if self.nodes.get(&request.target_node)?.is_expanded() == Some(false) => {
                AccessibilityAction::Expand
            }
            (Action::Click, _) => AccessibilityAction::Click,
            (Action::Increment, _) => AccessibilityAction::Increment,
            (Action::Decrement, _) => AccessibilityAction::Decrement,
            (Action::ScrollUp | Action::ScrollLeft, _) => AccessibilityAction::ScrollBackward,
            (Action::ScrollDown | Action::ScrollRight, _) => AccessibilityAction::ScrollForward,
            (Action::SetValue, Some(ActionData::NumericValue(number))) => AccessibilityAction::SetNumber(number),
            (Action::SetValue, Some(ActionData::Value(text))) => AccessibilityAction::SetText(text.into()),
            (Action::SetTextSelection, Some(ActionData::SetTextSelection(selection))) => {
                self.texts.get(&request.target_node)?.select(selection)?
            }
            _ => return None,
        };
        Some((view, Request::Action(action)))
    }

    fn view(&self, id: NodeId) -> Option<View> {
        let ((view, tenancy), _) = self.ids.iter().find(|(_, each)| **each == id)?;
        view.upgrade().filter(|view| view.tenancy() == *tenancy)
    }

    fn new_id(&mut self) -> NodeId {
        self.last_id += 1;
        NodeId(self.last_id)
    }

    /// Orca counts the rows that are a list's children, whatever size the list claims. So a list that has nodes for only
    /// some rows keeps them in a group, and has the true count in its name, which is all that Orca says of an ancestor.
    fn group_partial_list(&mut self, id: NodeId, list: &mut Node, old: &Self) {
        let is_counted =
            cfg!(not(any(windows, target_os = "macos"))) && matches!(list.role(), Role::List | Role::ListBox);
        let Some(count) = list.size_of_set().filter(|_| is_counted) else { return };
        let is_row = |child: &&NodeId| self.nodes.get(child).is_some_and(|it| it.position_in_set().is_some());
        if !(1..count).contains(&list.children().iter().filter(is_row).count()) {
            return;
        }
        let (group_id, mut group) =
            (old.groups.get(&id).copied().unwrap_or_else(|| self.new_id()), Node::new(Role::Group));
        group.set_children(list.children());
        list.bounds().inspect(|&bounds| group.set_bounds(bounds));
        list.set_children([group_id]);
        let name = list.label().map(|name| format!("{name}, ")).unwrap_or_default();
        list.set_label(format!("{name}{count} items"));
        self.groups.insert(id, group_id);
        self.nodes.insert(group_id, group);
    }

    fn add(&mut self, view: &View, outer: Transform, old: &Self, siblings: &mut Vec<NodeId>) {
        let to_window = view.transform_to_superview().then(outer);
        let first_child = siblings.len();
        for subview in &view.unhidden_subviews() {
            self.add(subview, to_window, old, siblings);
        }
        let Some(Description { mut node, text, is_current }) = view.description() else { return };
        let id = old.ids.get(&subject(view)).copied().unwrap_or_else(|| self.new_id());
        node.set_children(siblings.split_off(first_child));
        node.set_bounds(device_rect(to_window.apply_to_rect(view.bounds()), view.scale_factor()));
        self.group_partial_list(id, &mut node, old);
        name_table_by_size(&mut node);
        node.add_action(Action::ScrollIntoView);
        if view.takes_focus() {
            node.add_action(Action::Focus);
        } else if !view.is_enabled() {
            node.set_disabled();
        }
        if let Some(text) = text {
            let (text, scale) = (TextNodes::new(text, old.texts.get(&id), || self.new_id()), view.scale_factor());
            self.nodes.extend(text.attach(&mut node, to_window.then(Transform::scale(scale, scale))));
            self.texts.insert(id, text);
        }
        self.current_items.extend(is_current.then(|| view.downgrade()));
        self.ids.insert(subject(view), id);
        siblings.push(self.group_item(id, &node).unwrap_or(id));
        self.nodes.insert(id, node);
    }

    /// AccessKit reads the size of an item's set from the node around it. The rows of a tree lie side by side whatever
    /// their parents are, so each gets a nameless group that says it.
    fn group_item(&mut self, id: NodeId, item: &Node) -> Option<NodeId> {
        let size = item.size_of_set().filter(|_| item.role() == Role::TreeItem)?;
        let (group_id, mut group) = (NodeId(!id.0), Node::new(Role::Group));
        group.set_size_of_set(size);
        group.set_bounds(item.bounds()?);
        group.set_children([id]);
        self.nodes.insert(group_id, group);
        Some(group_id)
    }
}

/// AccessKit does not pass a table's counts on to AT-SPI, so there they go into its name.
fn name_table_by_size(table: &mut Node) {
    let is_unheard = cfg!(not(any(windows, target_os = "macos")));
    if let Some((rows, columns)) = table.row_count().zip(table.column_count()).filter(|_| is_unheard) {
        let name = table.label().map(|name| format!("{name}, ")).unwrap_or_default();
        table.set_label(format!("{name}{rows} rows, {columns} columns"));
    }
}

/// Scroll views, and views that are nothing to a screen reader, may lie between the two.
fn is_item_of(item: &View, holder: &View) -> bool {
    item.ancestry()
        .skip(1)
        .find(|view| view == holder || view.description().is_some_and(|each| each.role() != Role::ScrollView))
        .as_ref()
        == Some(holder)
}

fn subject(view: &View) -> (WeakView, Tenancy) {
    (view.downgrade(), view.tenancy())
}

fn device_rect(rect: Rect, scale_factor: f64) -> accesskit::Rect {
    accesskit::Affine::scale(scale_factor).transform_rect_bbox(edges(rect))
}

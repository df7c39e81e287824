//! A window's views as an AccessKit tree, which exists only while a screen reader is connected.

mod announcements;
mod at_spi;
mod text;

use accesskit::{Action, ActionData, ActionRequest, Node, NodeId, Role, TreeId, TreeInfo, TreeUpdate};
use rustc_hash::FxHashMap;

use self::announcements::{FallbackAnnouncer, Nodes, name, spoken};
use self::at_spi::AtSpiWorkarounds;
use self::text::{TextNodes, edges};
use crate::accessibility::{AccessibilityAction, Description, Politeness};
use crate::geometry::Rect;
use crate::input::Request;
use crate::transform::Transform;
use crate::tree::{ReuseCount, View, WeakView};

const WINDOW: NodeId = NodeId(0);
/// In bytes.
const MAX_PAGE_NAME: usize = 200;

/// The state of the window that an update describes.
pub(super) struct Scene<'a> {
    pub(super) title: &'a str,
    pub(super) root: &'a View,
    /// The window's content and layers, as far as the user can reach them.
    pub(super) trees: &'a [View],
    pub(super) focus: View,
    pub(super) announcements: Vec<(String, Politeness)>,
    pub(super) reader_hears_announcements: bool,
}

/// What the screen reader has been told.
#[derive(Default)]
pub(super) struct AccessibilityTree {
    nodes: Nodes,
    /// Each item that a view shows gets another id.
    ids: FxHashMap<(WeakView, ReuseCount), NodeId>,
    /// By the id of their view.
    texts: FxHashMap<NodeId, TextNodes>,
    workarounds: AtSpiWorkarounds,
    /// The nodes of the last announcements. Windows asks for their text afterwards, so they stay until the next.
    announcements: Vec<NodeId>,
    fallback: FallbackAnnouncer,
    last_id: u64,
    focus: Option<NodeId>,
    current_items: Vec<(WeakView, NodeId)>,
}

impl AccessibilityTree {
    /// Describes the window anew, and returns what differs from before, with what that makes the reader announce.
    pub(super) fn update(&mut self, mut scene: Scene<'_>) -> Option<(TreeUpdate, Vec<String>)> {
        let mut old = std::mem::take(self);
        self.last_id = old.last_id;
        let (mut window, mut children) = (Node::new(Role::Window), Vec::new());
        scene.trees.iter().for_each(|tree| self.add(tree, Transform::IDENTITY, &old, &mut children));
        let focus = self.find_focus(&scene.focus);
        self.focus = Some(focus);
        self.name_by_content(focus);
        if old.focus == self.focus {
            scene.announcements.extend(self.item_moved_around(&scene.focus, &old).map(|it| (it, Politeness::Polite)));
        }
        self.announce(scene.announcements, &old);
        window.set_label(scene.title);
        window.set_bounds(device_rect(scene.root.bounds(), scene.root.scale_factor()));
        window.set_children([&children[..], &self.announcements].concat());
        self.nodes.insert(WINDOW, window);

        let spoken = old.focus.map(|_| spoken(WINDOW, &old.nodes, &self.nodes)).unwrap_or_default();
        if !scene.reader_hears_announcements {
            self.fallback = std::mem::take(&mut old.fallback);
            if old.focus != self.focus {
                self.fallback.follow_focus(crate::bind(scene.root, |root: &View| {
                    root.context().inspect(|context| context.clock.request_commit());
                }));
            }
            self.fallback.tell(&spoken, focus, old.focus, &mut self.nodes);
        }
        let changed = self.nodes.iter().filter(|(id, node)| old.nodes.get(id) != Some(node));
        let nodes: Vec<_> = changed.map(|(id, node)| (*id, node.clone())).collect();
        let tree = old.focus.is_none().then(|| TreeInfo {
            root: WINDOW,
            toolkit_name: Some("Rondo".into()),
            toolkit_version: Some(env!("CARGO_PKG_VERSION").into()),
        });
        let update = TreeUpdate { nodes, tree, tree_id: TreeId::ROOT, focus };
        (!update.nodes.is_empty() || old.focus != self.focus).then_some((update, spoken))
    }

    fn find_focus(&self, view: &View) -> NodeId {
        let mut current_items = self.current_items.iter().filter_map(|(item, _)| item.upgrade());
        let view = current_items.find(|item| is_item_of(item, view)).unwrap_or_else(|| view.clone());
        view.context().inspect(|context| drop(context.being_read.replace(view.downgrade())));
        let id = view.ancestry().find_map(|view| self.ids.get(&subject(&view))).copied().unwrap_or(WINDOW);
        self.texts.get(&id).and_then(TextNodes::focused_link).unwrap_or(id)
    }

    /// The name of the row that a list has gone to while a view inside it, such as a table's header, kept the focus.
    fn item_moved_around(&self, focus: &View, old: &Self) -> Option<String> {
        let is_around = |item: View| focus.ancestry().skip(1).any(|holder| is_item_of(&item, &holder));
        let mut fresh = self.current_items.iter().filter(|each| !old.current_items.contains(each));
        let (_, id) = fresh.find(|(item, id)| Some(*id) != self.focus && item.upgrade().is_some_and(is_around))?;
        name(self.nodes.get(id)?).map(String::from)
    }

    /// Calls a scroll view or a popover by its first words, if the app has not named it.
    fn name_by_content(&mut self, id: NodeId) {
        fn first_words(id: NodeId, nodes: &Nodes) -> Option<&str> {
            let node = nodes.get(&id)?;
            name(node).or_else(|| node.children().iter().find_map(|child| first_words(*child, nodes)))
        }
        if self
            .nodes
            .get(&id)
            .is_some_and(|node| matches!(node.role(), Role::ScrollView | Role::Dialog) && node.label().is_none())
        {
            let words = first_words(id, &self.nodes).and_then(|words| words.trim_start().lines().next());
            let words = words.map(|words| words[..words.floor_char_boundary(MAX_PAGE_NAME)].to_owned());
            self.nodes.entry(id).and_modify(|node| node.set_label(words.unwrap_or_else(|| "Content".into())));
        }
    }

    /// Each announcement is a new live node, so that the same words can be said twice. Readers take the nodes of one
    /// update in any order, so those of one politeness are joined.
    fn announce(&mut self, news: Vec<(String, Politeness)>, old: &Self) {
        if news.is_empty() {
            self.announcements.clone_from(&old.announcements);
            self.nodes.extend(old.announcements.iter().map(|id| (*id, old.nodes[id].clone())));
        }
        for politeness in [Politeness::Assertive, Politeness::Polite] {
            let texts: Vec<_> = news.iter().filter(|(_, it)| *it == politeness).map(|(text, _)| &**text).collect();
            if !texts.is_empty() {
                let (id, mut node) = (self.new_id(), Node::new(Role::Label));
                node.set_value(texts.join("\n"));
                node.set_live(politeness.into());
                self.announcements.push(id);
                self.nodes.insert(id, node);
            }
        }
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
        let ((view, reuse_count), _) = self.ids.iter().find(|(_, each)| **each == id)?;
        view.upgrade().filter(|view| view.reuse_count() == *reuse_count)
    }

    fn new_id(&mut self) -> NodeId {
        self.last_id += 1;
        NodeId(self.last_id)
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
        self.workarounds.add(id, &mut node, &mut self.nodes, &old.workarounds, old.focus);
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
        self.current_items.extend(is_current.then(|| (view.downgrade(), id)));
        self.ids.insert(subject(view), id);
        siblings.push(self.group_item(id, &node).unwrap_or(id));
        let is_spoken = view.takes_focus() || node.role() == Role::Dialog;
        self.nodes.insert(id, node);
        if is_spoken {
            self.name_by_content(id);
        }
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

/// Scroll views, and views that are nothing to a screen reader, may lie between the two.
fn is_item_of(item: &View, holder: &View) -> bool {
    item.ancestry()
        .skip(1)
        .find(|view| view == holder || view.description().is_some_and(|each| each.role() != Role::ScrollView))
        .as_ref()
        == Some(holder)
}

fn subject(view: &View) -> (WeakView, ReuseCount) {
    (view.downgrade(), view.reuse_count())
}

fn device_rect(rect: Rect, scale_factor: f64) -> accesskit::Rect {
    accesskit::Affine::scale(scale_factor).transform_rect_bbox(edges(rect))
}

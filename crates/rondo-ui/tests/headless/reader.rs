//! A screen reader, made of the library that AccessKit's own adapters use.

use accesskit_consumer::{NodeRef, Tree, TreeChangeHandler};
use rondo_ui::accesskit::{Action, ActionData, ActionRequest, Role};
use rondo_ui::testing::{Harness, TestWindow};

struct Deaf;

impl TreeChangeHandler for Deaf {
    fn node_added(&mut self, _: &NodeRef<'_>) {}
    fn node_updated(&mut self, _: &NodeRef<'_>, _: &NodeRef<'_>) {}
    fn focus_moved(&mut self, _: Option<&NodeRef<'_>>, _: Option<&NodeRef<'_>>) {}
    fn node_removed(&mut self, _: &NodeRef<'_>) {}
}

pub(crate) struct Reader<'a> {
    harness: &'a Harness,
    window: &'a TestWindow,
    pub(crate) tree: Tree,
}

impl<'a> Reader<'a> {
    pub(crate) fn connect(harness: &'a Harness, window: &'a TestWindow) -> Self {
        window.connect_screen_reader();
        harness.settle();
        let [first] = window.take_accessibility_updates().try_into().unwrap();
        Self { harness, window, tree: Tree::new(first, true) }
    }

    /// Returns how many nodes changed.
    pub(crate) fn listen(&mut self) -> usize {
        self.harness.settle();
        let updates = self.window.take_accessibility_updates();
        let changed = updates.iter().map(|update| update.nodes.len()).sum();
        updates.into_iter().for_each(|update| self.tree.update_and_process_changes(update, &mut Deaf));
        changed
    }

    pub(crate) fn all(&self, role: Role) -> Vec<NodeRef<'_>> {
        fn tree(node: NodeRef<'_>) -> Vec<NodeRef<'_>> {
            [node].into_iter().chain(node.children().flat_map(tree)).collect()
        }
        tree(self.tree.state().root()).into_iter().filter(|node| node.role() == role).collect()
    }

    pub(crate) fn first(&self, role: Role) -> NodeRef<'_> {
        self.all(role)[0]
    }

    pub(crate) fn request(&mut self, role: Role, action: Action, data: Option<ActionData>) {
        self.request_of_nth(role, 0, action, data);
    }

    pub(crate) fn request_of_nth(&mut self, role: Role, index: usize, action: Action, data: Option<ActionData>) {
        let node = self.all(role)[index];
        let (target_node, target_tree) = node.locate();
        assert!(node.data().supports_action(action));
        self.window.request_action(ActionRequest { action, target_tree, target_node, data });
        self.listen();
    }

    pub(crate) fn focus(&self) -> Option<String> {
        self.tree.state().focus()?.label()
    }
}

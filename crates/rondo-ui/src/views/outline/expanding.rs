//! Expanding and collapsing, and loading the children that this shows.

use std::cell::Cell;
use std::collections::VecDeque;
use std::hash::Hash;
use std::rc::Rc;

use rondo_loop::RunLoop;
use rustc_hash::FxHashMap;

use super::children::{Answer, Children, MAX_NODES};
use super::error::OutlineError;
use super::shape::Place;
use super::state::{Outline, PathSelection};
use super::tree::{BranchId, Budget, Content, Entry, Load, Status, Tree};
use crate::views::collection::RowAlignment;
use crate::views::scroll::Animation;

/// Expanding everything looks at no more nodes than this, since a tree may have no end.
const MAX_EXPANDED_AT_ONCE: usize = 100_000;

/// How far an expansion or a collapse goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    Node,
    Subtree,
}

impl<N: Clone + Hash + 'static> Outline<N> {
    pub(super) fn is_expanded(&self, id: BranchId) -> bool {
        self.branch(id, |tree, branch| Some(tree.shape.is_expanded(branch))) == Some(true)
    }

    pub(super) fn set_expanded(self: &Rc<Self>, id: BranchId, is_expanded: bool, extent: Extent) {
        match (is_expanded, extent) {
            (true, Extent::Node) => self.expand(id),
            (true, Extent::Subtree) => self.expand_below(id, &Rc::new(Cell::new(MAX_EXPANDED_AT_ONCE))),
            (false, Extent::Node) => self.collapse(id),
            (false, Extent::Subtree) => self.subtree(id).into_iter().for_each(|id| self.collapse(id)),
        }
    }

    fn expand(self: &Rc<Self>, id: BranchId) {
        if self.is_due(id) {
            self.request_children(id);
        }
        if !self.is_expanded(id) {
            self.replace_rows_below(id, |tree, branch| tree.shape.set_expanded(branch, true));
            self.refill_row(self.row_of(id));
            self.update_loads_soon();
        }
    }

    fn collapse(self: &Rc<Self>, id: BranchId) {
        if self.is_expanded(id) && id != self.root() {
            self.replace_rows_below(id, Tree::collapse);
            self.refill_row(self.row_of(id));
            self.update_loads_soon();
        }
    }

    /// Level by level, so that the budget goes to the nearest nodes.
    fn expand_below(self: &Rc<Self>, id: BranchId, budget: &Budget) {
        let mut queue = VecDeque::from([id]);
        while let Some(id) = queue.pop_front() {
            self.expand(id);
            let count = self.branch(id, |tree, branch| {
                let is_loaded = matches!(tree.load(branch), Load::Done);
                tree.data_of(branch).expands_below = (!is_loaded).then(|| budget.clone());
                is_loaded.then(|| tree.shape.child_count(branch).min(budget.get()))
            });
            budget.update(|budget| budget - count.unwrap_or(0));
            let child = |index| self.expandable(Place { parent: self.tree(|tree| tree.resolve(id))?, index });
            queue.extend((0..count.unwrap_or(0)).filter_map(child));
        }
    }

    /// Expands all above `node`.
    pub(super) fn expand_ancestors(self: &Rc<Self>, node: &N) -> Result<(), OutlineError> {
        let parent = self.locate(node)?.parent;
        let above = self.tree(|tree| {
            if tree.shape.shows_children(parent) { Vec::new() } else { tree.ids(tree.shape.ancestors(parent)) }
        });
        above.into_iter().for_each(|id| self.expand(id));
        Ok(())
    }

    /// Goes down as far as has been loaded, and selects the last node that it finds.
    pub(super) fn follow_path(self: &Rc<Self>, mut path_selection: PathSelection<N>) {
        let Some(list) = self.list().filter(|list| list.user_press_count() == path_selection.press_count) else {
            return;
        };
        let mut row = self.row_of(path_selection.reached);
        while let Some(node) = path_selection.rest.front() {
            self.expand(path_selection.reached);
            if self.branch(path_selection.reached, |tree, branch| Some(matches!(tree.load(branch), Load::Awaited(_))))
                == Some(true)
            {
                return drop(self.path_selection.replace(Some(path_selection)));
            }
            let Some(place) = self.locate_in(path_selection.reached, node) else { break };
            row = self.tree(|tree| tree.shape.row_of(place));
            path_selection.rest.pop_front();
            let Some(next) = self.expandable(place) else { break };
            path_selection.reached = next;
        }
        if let Some(row) = row {
            list.set_selection(row..row + 1).ok();
            list.scroll_to_row(row, RowAlignment::Nearest, Animation::Immediate).ok();
        }
    }

    /// Asks for the children again. Those of a collapsed branch are only forgotten, unless some have been expanded.
    pub(super) fn reload(self: &Rc<Self>, id: BranchId) {
        // A callback that reloads its own node would never end.
        if self.is_asking(id) {
            return;
        }
        self.set_load(id, Load::Due);
        let has_branches =
            self.branch(id, |tree, branch| Some(!tree.shape.branches_in(branch, 0..usize::MAX).is_empty()));
        if self.is_expanded(id) || has_branches == Some(true) {
            self.request_children(id);
        } else {
            self.show(id, Content::Unknown, 0);
        }
    }

    fn is_due(&self, id: BranchId) -> bool {
        self.branch(id, |tree, branch| Some(matches!(tree.load(branch), Load::Due))) == Some(true)
    }

    fn is_asking(&self, id: BranchId) -> bool {
        self.branch(id, |tree, branch| Some(matches!(tree.load(branch), Load::Asking))) == Some(true)
    }

    fn set_load(&self, id: BranchId, load: Load) {
        self.tree(|tree| tree.resolve(id).map(|branch| tree.set_load(branch, load)));
    }

    fn request_children(self: &Rc<Self>, id: BranchId) {
        let (parent, Some(source)) = (self.node_of(id), self.source.get()) else { return };
        if parent.is_none() && id != self.root() {
            return;
        }
        self.set_load(id, Load::Asking);
        let children = (source.children)(parent);
        if self.is_asking(id) {
            self.accept_children(id, children);
        }
    }

    fn accept_children(self: &Rc<Self>, id: BranchId, Children(answer): Children<N>) {
        let Some(room) = self.branch(id, |tree, branch| Some(tree.room() + tree.shape.child_count(branch))) else {
            return;
        };
        let clamped = |count: usize| {
            if count > room {
                log::warn!("{count} children were clamped: an outline cannot have more than {MAX_NODES} nodes");
            }
            count.min(room)
        };
        let (count, content) = match answer {
            Answer::Later(future) => return self.wait(id, future),
            Answer::Failed(message) => (1, Content::Status(Status::Failed(message.into()))),
            Answer::Indexed(count, indexer) => (clamped(count), Content::Indexed(Rc::new(indexer))),
            Answer::Listed(nodes) => {
                let count = clamped(nodes.len());
                (count, Content::Listed(nodes.into_iter().take(count).map(Entry::new).collect()))
            }
        };
        self.set_load(id, Load::Done);
        self.show(id, content, count);
    }

    /// Children that are there stay meanwhile.
    fn wait(self: &Rc<Self>, id: BranchId, future: impl Future<Output = Children<N>> + 'static) {
        let this = Rc::downgrade(self);
        // At once, so that a future that is ready shows no loading row.
        let task = RunLoop::current().task().spawn_now(async move {
            let mut children = future.await;
            while let Answer::Later(next) = children.0 {
                children = next.await;
            }
            if let Some(this) = this.upgrade() {
                this.finish_loading(id, children);
            }
        });
        if self.is_asking(id) {
            self.set_load(id, Load::Awaited(task));
            let is_blank = |tree: &Tree<N>, branch| {
                !tree.has_nodes(branch) && !matches!(tree.content(branch), Content::Status(Status::Loading))
            };
            if self.branch(id, |tree, branch| Some(is_blank(tree, branch))) == Some(true) {
                self.show(id, Content::Status(Status::Loading), 1);
            }
        }
    }

    fn finish_loading(self: &Rc<Self>, id: BranchId, children: Children<N>) {
        if self.is_due(id) {
            return;
        }
        self.accept_children(id, children);
        if let Some(budget) = self.branch(id, |tree, branch| tree.data_of(branch).expands_below.take()) {
            self.expand_below(id, &budget);
        }
        let path_selection = self.path_selection.borrow_mut().take_if(|path_selection| path_selection.reached == id);
        path_selection.into_iter().for_each(|path_selection| self.follow_path(path_selection));
        let this = Rc::downgrade(self);
        RunLoop::current().post(move || {
            let Some(this) = this.upgrade() else { return };
            let parent = this.node_of(id);
            if let Some(handler) = this.on_load.get().filter(|_| parent.is_some() || id == this.root()) {
                handler(parent);
            }
        });
    }

    fn show(&self, id: BranchId, content: Content<N>, count: usize) {
        let sought = self.branch(id, |tree, parent| {
            let branches = tree.shape.branches_in(parent, 0..usize::MAX).into_iter();
            branches
                .map(|branch| Some((tree.key(branch), None, tree.shape.place_of(branch)?.index)))
                .collect::<Option<Vec<_>>>()
        });
        let indices = match (&content, sought.filter(|sought| !sought.is_empty())) {
            (Content::Listed(entries), Some(_)) => entries.iter().map(|entry| entry.key).zip(0..).collect(),
            (Content::Indexed(indexer), Some(sought)) => indexer.search(count, sought),
            _ => FxHashMap::default(),
        };
        // Outside the closure, so that it drops with no borrow held if the branch has gone.
        let mut content = Some(content);
        let mut replace =
            |tree: &mut Tree<N>, branch| tree.set_content(branch, content.take().unwrap_or_default(), count, &indices);
        let row_count = self.branch(id, |tree, branch| {
            let shows_nodes = tree.has_nodes(branch) && !tree.shape.rows_below(branch)?.is_empty();
            shows_nodes.then(|| replace(tree, branch)).map(|()| tree.shape.row_count())
        });
        match row_count {
            // The list follows its cells, its selection and its place by their keys.
            Some(row_count) => _ = self.list().inspect(|list| list.reload_all(row_count)),
            None => self.replace_rows_below(id, replace),
        }
    }

    /// Cancels the futures of branches that something above them now hides, and starts those that show again. Once for
    /// any number of changes, since it looks at them all.
    pub(super) fn update_loads_soon(self: &Rc<Self>) {
        if self.tree(|tree| tree.waiting.is_empty()) || self.is_update_scheduled.replace(true) {
            return;
        }
        let this = Rc::downgrade(self);
        RunLoop::current().post(move || {
            let Some(this) = this.upgrade() else { return };
            this.is_update_scheduled.set(false);
            for id in this.tree(|tree| tree.ids(tree.waiting.iter().copied())) {
                if this.branch(id, |tree, branch| Some(tree.shape.shows_children(branch))) == Some(false) {
                    this.set_load(id, Load::Due);
                } else if this.is_due(id) {
                    this.request_children(id);
                    let budget = this.branch(id, |tree, branch| tree.data_of(branch).expands_below.take());
                    budget.inspect(|budget| this.expand_below(id, budget));
                }
            }
        });
    }
}

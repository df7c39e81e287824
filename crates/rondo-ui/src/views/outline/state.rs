//! What an outline knows: finding its nodes, and keeping the list's rows in step with them.
//!
//! A `Place` or a `Branch` is good only until user code runs, which may edit the outline. A `BranchId` outlasts that.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::VecDeque;
use std::hash::Hash;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::children::{Children, Indexer};
use super::error::OutlineError;
use super::row::OutlineRow;
use super::shape::{Branch, Place, ROOT};
use super::tree::{BranchId, Child, Content, Entry, Key, Status, Tree};
use crate::binding::WeakHandle;
use crate::callback::Slot;
use crate::views::collection::{ListView, Selection};

pub(super) struct Source<N> {
    pub(super) children: Box<dyn Fn(Option<N>) -> Children<N>>,
    pub(super) has_children: Box<dyn Fn(N) -> bool>,
}

/// A path that is followed as the children on it arrive.
pub(super) struct PathSelection<N> {
    pub(super) reached: BranchId,
    pub(super) rest: VecDeque<N>,
    /// The user's next click or key ends it.
    pub(super) press_count: u64,
}

type ExpansionHandler<N> = dyn Fn(&N, bool);

pub(super) struct Outline<N> {
    tree: RefCell<Tree<N>>,
    pub(super) list: OnceCell<WeakHandle<ListView<OutlineRow>>>,
    pub(super) source: Slot<Source<N>>,
    pub(super) path_selection: RefCell<Option<PathSelection<N>>>,
    pub(super) is_update_scheduled: Cell<bool>,
    pub(super) indentation: Cell<Option<f64>>,
    /// Whether a double click is the app's.
    pub(super) activates: Cell<bool>,
    pub(super) on_expansion_change: Slot<ExpansionHandler<N>>,
    pub(super) on_load: Slot<dyn Fn(Option<N>)>,
}

impl<N: Clone + Hash + 'static> Outline<N> {
    pub(super) fn new() -> Self {
        let (list, source, path_selection, is_update_scheduled, indentation, activates, on_expansion_change, on_load) =
            Default::default();
        let tree = RefCell::new(Tree::new());
        Self {
            tree,
            list,
            source,
            path_selection,
            is_update_scheduled,
            indentation,
            activates,
            on_expansion_change,
            on_load,
        }
    }

    pub(super) fn tree<R>(&self, work: impl FnOnce(&mut Tree<N>) -> R) -> R {
        let mut tree = self.tree.borrow_mut();
        let (result, _to_drop) = (work(&mut tree), std::mem::take(&mut tree.to_drop));
        drop(tree);
        result
    }

    /// `None` if the branch has gone.
    pub(super) fn branch<R>(&self, id: BranchId, work: impl FnOnce(&mut Tree<N>, Branch) -> Option<R>) -> Option<R> {
        self.tree(|tree| work(tree, tree.resolve(id)?))
    }

    pub(super) fn root(&self) -> BranchId {
        self.tree(|tree| tree.id(ROOT))
    }

    /// The branch and all below it, each after its parent.
    pub(super) fn subtree(&self, id: BranchId) -> Vec<BranchId> {
        let branches = self.branch(id, |tree, branch| Some(tree.shape.subtree(branch)));
        self.tree(|tree| tree.ids(branches.unwrap_or_default()))
    }

    pub(super) fn list(&self) -> Option<ListView<OutlineRow>> {
        self.list.get()?.upgrade()
    }

    /// Runs user code, and gives its result only if every place is still good.
    fn unless_edited<R>(&self, call: impl FnOnce() -> R) -> Option<R> {
        let version = self.tree(|tree| tree.version);
        Some(call()).filter(|_| self.tree(|tree| tree.version) == version)
    }

    pub(super) fn place_at(&self, row: usize) -> Option<Place> {
        self.tree(|tree| tree.shape.place_at(row))
    }

    /// With `Some`, `place` is still good.
    pub(super) fn entry(&self, place: Place) -> Option<Entry<N>> {
        match self.tree(|tree| tree.child(place))? {
            Child::Status(_) => None,
            Child::Listed(entry) => Some(entry),
            Child::Indexed(indexer) => self.unless_edited(|| Entry::new((indexer.child_at)(place.index))),
        }
    }

    pub(super) fn node(&self, place: Place) -> Option<N> {
        self.entry(place).map(|entry| Rc::unwrap_or_clone(entry.node))
    }

    pub(super) fn node_at(&self, row: usize) -> Option<N> {
        self.node(self.place_at(row)?)
    }

    /// `None` also for the root.
    pub(super) fn node_of(&self, id: BranchId) -> Option<N> {
        self.node(self.branch(id, |tree, branch| tree.shape.place_of(branch))?)
    }

    pub(super) fn status(&self, place: Place) -> Option<Status> {
        if let Child::Status(status) = self.tree(|tree| tree.child(place))? { Some(status) } else { None }
    }

    pub(super) fn key_at(&self, row: usize) -> Option<Key> {
        let place = self.place_at(row)?;
        match self.status(place) {
            Some(_) => Some(Key::of(self.tree(|tree| tree.id(place.parent)))),
            None => self.entry(place).map(|entry| entry.key),
        }
    }

    /// Whether the node at `place` is expanded, if it has a triangle. With `Some`, `place` is still good.
    pub(super) fn disclosure(&self, place: Place) -> Option<bool> {
        if self.tree(|tree| tree.shape.branch_at(place).is_some_and(|branch| tree.shape.is_expanded(branch))) {
            return Some(true);
        }
        let (node, source) = (self.node(place)?, self.source.get()?);
        self.unless_edited(|| (source.has_children)(node))?.then_some(false)
    }

    /// The branch of the node at `place`, which is made if the node has a triangle.
    pub(super) fn expandable(&self, place: Place) -> Option<BranchId> {
        self.disclosure(place)?;
        let key = self.entry(place)?.key;
        self.tree(|tree| {
            let branch = tree.branch(place, key);
            Some(tree.id(branch))
        })
    }

    /// The branch that `node` already has. `None` stands for the root.
    pub(super) fn branch_of(&self, node: Option<&N>) -> Option<BranchId> {
        let key = node.map(Key::of);
        self.tree(|tree| key.map_or(Some(tree.id(ROOT)), |key| tree.branch_with(key)))
    }

    pub(super) fn locate(&self, node: &N) -> Result<Place, OutlineError> {
        let key = Key::of(node);
        // A node that a handler was given is nearly always in sight.
        let in_sight = || {
            self.list()?.visible_rows().find(|&row| self.key_at(row) == Some(key)).and_then(|row| self.place_at(row))
        };
        // Code that walks down a tree names the children that it has just loaded.
        let older = |than| self.tree(|tree| tree.older_indexed(than));
        let anywhere =
            || std::iter::successors(older(None), |&id| older(Some(id))).find_map(|id| self.locate_in(id, node));
        self.tree(|tree| tree.find(key)).or_else(in_sight).or_else(anywhere).ok_or(OutlineError::UnknownNode)
    }

    pub(super) fn locate_in(&self, id: BranchId, node: &N) -> Option<Place> {
        let (key, parent) = (Key::of(node), self.tree(|tree| tree.resolve(id))?);
        let indexed = self.tree(|tree| match tree.content(parent) {
            Content::Indexed(indexer) => Some((indexer.clone(), tree.shape.child_count(parent))),
            _ => None,
        });
        let index = match indexed {
            Some((indexer, count)) => {
                self.unless_edited(|| indexer.search(count, [(key, Some(node), 0)]))?.remove(&key)
            }
            None => self.tree(|tree| tree.find_listed(key, Place { parent, index: 0 })),
        };
        index.map(|index| Place { parent, index })
    }

    pub(super) fn selection(&self) -> Selection {
        self.list().map(|list| list.selection()).unwrap_or_default()
    }

    pub(super) fn row_of(&self, id: BranchId) -> Option<usize> {
        self.branch(id, |tree, branch| tree.shape.place_of(branch).and_then(|place| tree.shape.row_of(place)))
    }

    pub(super) fn refill(&self, rows: Option<Range<usize>>) {
        rows.zip(self.list()).and_then(|(rows, list)| list.reload_rows(rows).ok());
    }

    pub(super) fn refill_row(&self, row: Option<usize>) {
        self.refill(row.map(|row| row..row + 1));
    }

    /// Tells the list that the rows `old` have made way for `new`. `None` stands for rows that do not show.
    pub(super) fn replace_rows(&self, old: Option<Range<usize>>, new: Option<Range<usize>>) {
        let Some(list) = self.list() else { return };
        // Only an app that has edited the rows itself can make these fail.
        old.filter(|rows| !rows.is_empty()).and_then(|rows| list.remove_rows(rows).ok());
        new.filter(|rows| !rows.is_empty()).and_then(|rows| list.insert_rows(rows).ok());
    }

    /// Has `change` replace what shows below a branch. If any of that was selected, the first row that takes its place
    /// is, or else the branch's own.
    pub(super) fn replace_rows_below(&self, id: BranchId, change: impl FnOnce(&mut Tree<N>, Branch)) {
        let rows_below = || self.branch(id, |tree, branch| tree.shape.rows_below(branch));
        let selection = rows_below().filter(|rows| !rows.is_empty()).map(|_| self.selection()).unwrap_or_default();
        let old = rows_below();
        self.tree(|tree| tree.resolve(id).map(|branch| change(tree, branch)));
        let new = rows_below();
        self.replace_rows(old.clone(), new.clone());
        let overlaps =
            |old: Range<usize>| selection.ranges().iter().any(|rows| rows.start < old.end && old.start < rows.end);
        if old.is_some_and(overlaps)
            && let Some(successor) = new.and_then(|mut rows| rows.next()).or_else(|| self.row_of(id))
            && let Some(list) = self.list()
        {
            list.select_also(successor).ok();
        }
    }
}

impl<N: Hash> Indexer<N> {
    /// The indices of those of the `sought` that are among `count` children. Each comes with its node if that is at
    /// hand, and with where it may be. It takes at most one pass.
    pub(super) fn search<'a>(
        &self,
        count: usize,
        sought: impl IntoIterator<Item = (Key, Option<&'a N>, usize)>,
    ) -> FxHashMap<Key, usize>
    where
        N: 'a,
    {
        let (mut found, mut missing) = (FxHashMap::default(), FxHashSet::default());
        let key_at = |index| Key::of((self.child_at)(index));
        for (key, node, hint) in sought {
            let told = self.index_of.as_ref().zip(node).map(|(index_of, node)| index_of(node));
            match told.unwrap_or(Some(hint)).filter(|&index| index < count && key_at(index) == key) {
                Some(index) => _ = found.insert(key, index),
                None if told.is_none() => _ = missing.insert(key),
                None => {}
            }
        }
        for index in 0..count {
            if missing.is_empty() {
                break;
            }
            found.extend(missing.take(&key_at(index)).map(|key| (key, index)));
        }
        found
    }
}

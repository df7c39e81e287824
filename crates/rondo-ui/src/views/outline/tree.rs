//! The nodes that have been loaded, on top of their shape. It runs no user code, and drops no user's value.

use std::any::Any;
use std::cell::Cell;
use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::ops::Range;
use std::rc::Rc;

use rondo_loop::JoinHandle;
use rustc_hash::{FxHashMap, FxHashSet};

use super::children::{Indexer, MAX_NODES};
use super::shape::{Branch, Place, ROOT, Shape};

/// A node, reduced to 64 bits as a list's keys are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Key(u64);

impl Key {
    pub(super) fn of(node: impl Hash) -> Self {
        Self(BuildHasherDefault::<DefaultHasher>::default().hash_one(node))
    }
}

/// A branch in a form that can be kept while user code runs. Newer ones are greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct BranchId {
    serial: u64,
    branch: Branch,
}

pub(super) struct Entry<N> {
    pub(super) key: Key,
    pub(super) node: Rc<N>,
}

impl<N: Hash> Entry<N> {
    pub(super) fn new(node: N) -> Self {
        Self { key: Key::of(&node), node: Rc::new(node) }
    }
}

/// What stands in the place of children that are not there.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Status {
    Loading,
    Failed(Rc<str>),
}

#[derive(Default)]
pub(super) enum Content<N> {
    #[default]
    Unknown,
    Status(Status),
    Listed(Vec<Entry<N>>),
    Indexed(Rc<Indexer<N>>),
}

/// One child, as far as it is known without the app.
pub(super) enum Child<N> {
    Status(Status),
    Listed(Entry<N>),
    Indexed(Rc<Indexer<N>>),
}

#[derive(Default)]
pub(super) enum Load {
    #[default]
    Due,
    Asking,
    Awaited(JoinHandle<()>),
    Done,
}

/// How many more nodes one expansion of everything may look at.
pub(super) type Budget = Rc<Cell<usize>>;

pub(super) struct BranchData<N> {
    /// 0 once it has gone.
    serial: u64,
    key: Key,
    content: Content<N>,
    load: Load,
    /// Set if the children that are on their way are to be expanded too.
    pub(super) expands_below: Option<Budget>,
}

pub(super) struct Tree<N> {
    pub(super) shape: Shape,
    data: Vec<BranchData<N>>,
    last_serial: u64,
    /// The children of all branches.
    total: usize,
    branches: FxHashMap<Key, Branch>,
    /// Edits leave the indices behind, so each is only where a search starts.
    listed: FxHashMap<Key, Place>,
    indexed: BTreeSet<BranchId>,
    /// The branches that wait for a future, or did until they were hidden.
    pub(super) waiting: FxHashSet<Branch>,
    /// Counts changes to the places of nodes.
    pub(super) version: u64,
    /// To be dropped once the tree is no longer borrowed.
    pub(super) to_drop: Vec<Box<dyn Any>>,
}

impl<N> BranchData<N> {
    fn new(serial: u64, key: Key) -> Self {
        Self { serial, key, content: Content::Unknown, load: Load::Due, expands_below: None }
    }
}

impl<N: 'static> Tree<N> {
    pub(super) fn new() -> Self {
        let (total, branches, listed, indexed, waiting, version, to_drop) = Default::default();
        let (shape, data) = (Shape::new(), vec![BranchData::new(1, Key::default())]);
        Self { shape, data, last_serial: 1, total, branches, listed, indexed, waiting, version, to_drop }
    }

    pub(super) fn clear(&mut self) {
        let fresh = Self::new();
        let old = std::mem::replace(self, fresh);
        (self.last_serial, self.version) = (old.last_serial + 1, old.version + 1);
        self.data[ROOT].serial = self.last_serial;
        self.to_drop.push(Box::new(old));
    }

    pub(super) fn id(&self, branch: Branch) -> BranchId {
        BranchId { branch, serial: self.data[branch].serial }
    }

    pub(super) fn ids(&self, branches: impl IntoIterator<Item = Branch>) -> Vec<BranchId> {
        branches.into_iter().map(|branch| self.id(branch)).collect()
    }

    /// `None` if it has gone.
    pub(super) fn resolve(&self, id: BranchId) -> Option<Branch> {
        self.data.get(id.branch).filter(|data_of| data_of.serial == id.serial).map(|_| id.branch)
    }

    pub(super) fn data_of(&mut self, branch: Branch) -> &mut BranchData<N> {
        &mut self.data[branch]
    }

    pub(super) fn key(&self, branch: Branch) -> Key {
        self.data[branch].key
    }

    pub(super) fn content(&self, branch: Branch) -> &Content<N> {
        &self.data[branch].content
    }

    /// Whether the children of `branch` are there.
    pub(super) fn has_nodes(&self, branch: Branch) -> bool {
        matches!(self.content(branch), Content::Listed(_) | Content::Indexed(_))
    }

    pub(super) fn load(&self, branch: Branch) -> &Load {
        &self.data[branch].load
    }

    /// A future that was awaited is cancelled, unless `load` is its end.
    pub(super) fn set_load(&mut self, branch: Branch, load: Load) {
        match load {
            Load::Awaited(_) => _ = self.waiting.insert(branch),
            Load::Done => _ = self.waiting.remove(&branch),
            Load::Due | Load::Asking => {}
        }
        let is_done = matches!(load, Load::Done);
        match std::mem::replace(&mut self.data[branch].load, load) {
            Load::Awaited(task) if is_done => task.detach(),
            Load::Awaited(task) => self.to_drop.push(Box::new(task)),
            _ => {}
        }
    }

    /// Its children stay loaded, unless they are still on their way or have failed.
    pub(super) fn collapse(&mut self, branch: Branch) {
        self.shape.set_expanded(branch, false);
        self.data[branch].expands_below = None;
        if !self.has_nodes(branch) || !matches!(self.load(branch), Load::Done) {
            self.set_load(branch, Load::Due);
            self.waiting.remove(&branch);
        }
    }

    /// How many more nodes there may be.
    pub(super) fn room(&self) -> usize {
        MAX_NODES.saturating_sub(self.total)
    }

    pub(super) fn child(&mut self, place: Place) -> Option<Child<N>> {
        match &self.data[place.parent].content {
            _ if place.index >= self.shape.child_count(place.parent) => None,
            Content::Unknown => None,
            Content::Status(status) => Some(Child::Status(status.clone())),
            Content::Listed(entries) => {
                entries.get(place.index).map(|entry| Child::Listed(Entry { key: entry.key, node: entry.node.clone() }))
            }
            Content::Indexed(indexer) => Some(Child::Indexed(indexer.clone())),
        }
    }

    /// The place of a branch or of a listed child.
    pub(super) fn find(&mut self, key: Key) -> Option<Place> {
        if let Some(&branch) = self.branches.get(&key) {
            return self.shape.place_of(branch);
        }
        let hint = *self.listed.get(&key)?;
        let place = Place { index: self.find_listed(key, hint)?, ..hint };
        self.listed.insert(key, place);
        Some(place)
    }

    /// Searches outwards from `hint`.
    pub(super) fn find_listed(&self, key: Key, hint: Place) -> Option<usize> {
        let Content::Listed(entries) = self.content(hint.parent) else { return None };
        let middle = hint.index.min(entries.len());
        let mut around = (0..=entries.len()).flat_map(|distance| [middle + distance, middle.wrapping_sub(distance)]);
        around.find(|&index| entries.get(index).is_some_and(|entry| entry.key == key))
    }

    /// The newest branch with indexed children, or the newest that is older than `than`.
    pub(super) fn older_indexed(&self, than: Option<BranchId>) -> Option<BranchId> {
        than.map_or(self.indexed.last(), |than| self.indexed.range(..than).next_back()).copied()
    }

    pub(super) fn branch_with(&self, key: Key) -> Option<BranchId> {
        self.branches.get(&key).map(|&branch| self.id(branch))
    }

    /// The branch of the node at `place`, which is made if need be.
    pub(super) fn branch(&mut self, place: Place, key: Key) -> Branch {
        self.shape.branch_at(place).unwrap_or_else(|| {
            let branch = self.shape.new_branch();
            self.shape.attach(branch, place);
            self.last_serial += 1;
            self.data.resize_with(self.data.len().max(branch + 1), || BranchData::new(0, key));
            self.data[branch] = BranchData::new(self.last_serial, key);
            self.branches.insert(key, branch);
            branch
        })
    }

    /// Replaces the children of `parent`. Its branches go to the indices that their keys have in `indices`, or else go.
    pub(super) fn set_content(
        &mut self,
        parent: Branch,
        content: Content<N>,
        count: usize,
        indices: &FxHashMap<Key, usize>,
    ) {
        let (branches, old_count) = (self.shape.branches_in(parent, 0..usize::MAX), self.shape.child_count(parent));
        branches.iter().for_each(|&branch| self.shape.detach(branch));
        self.forget_content(parent);
        self.shape.remove(parent, 0..old_count);
        self.shape.insert(Place { parent, index: 0 }, count);
        match &content {
            Content::Listed(entries) => self.note_listed(Place { parent, index: 0 }, entries),
            Content::Indexed(_) => _ = self.indexed.insert(self.id(parent)),
            Content::Unknown | Content::Status(_) => {}
        }
        self.data[parent].content = content;
        self.total += count;
        for branch in branches {
            let place = indices.get(&self.key(branch)).map(|&index| Place { parent, index });
            match place.filter(|&place| place.index < count && self.shape.branch_at(place).is_none()) {
                Some(place) => self.shape.attach(branch, place),
                None => self.release(branch),
            }
        }
        self.version += 1;
    }

    /// Among indexed children, only the number of `entries` counts.
    pub(super) fn insert(&mut self, place: Place, count: usize, entries: Vec<Entry<N>>) {
        self.shape.insert(place, count);
        self.total += count;
        self.version += 1;
        if matches!(self.content(place.parent), Content::Listed(_)) {
            self.note_listed(place, &entries);
        }
        match &mut self.data[place.parent].content {
            Content::Listed(own) => _ = own.splice(place.index..place.index, entries),
            _ => self.to_drop.push(Box::new(entries)),
        }
    }

    pub(super) fn remove(&mut self, parent: Branch, indices: Range<usize>) {
        for branch in self.shape.branches_in(parent, indices.clone()) {
            self.shape.detach(branch);
            self.release(branch);
        }
        let entries = self.take_out(parent, indices);
        self.to_drop.push(Box::new(entries));
    }

    /// `to` is its place afterwards. An indexed child cannot join listed ones.
    pub(super) fn move_child(&mut self, from: Place, to: Place) {
        let branch = self.shape.branch_at(from).inspect(|&branch| self.shape.detach(branch));
        let entries = self.take_out(from.parent, from.index..from.index + 1);
        self.insert(to, 1, entries);
        branch.inspect(|&branch| self.shape.attach(branch, to));
    }

    /// None of the children may be a branch.
    fn take_out(&mut self, parent: Branch, indices: Range<usize>) -> Vec<Entry<N>> {
        self.shape.remove(parent, indices.clone());
        self.total -= indices.len();
        self.version += 1;
        let Content::Listed(own) = &mut self.data[parent].content else { return Vec::new() };
        let entries: Vec<_> = own.drain(indices).collect();
        self.forget_listed(parent, &entries);
        entries
    }

    fn note_listed(&mut self, first: Place, entries: &[Entry<N>]) {
        self.listed
            .extend(entries.iter().zip(first.index..).map(|(entry, index)| (entry.key, Place { index, ..first })));
    }

    fn forget_listed(&mut self, parent: Branch, entries: &[Entry<N>]) {
        for entry in entries {
            // It may have turned up under another parent already.
            if self.listed.get(&entry.key).is_some_and(|place| place.parent == parent) {
                self.listed.remove(&entry.key);
            }
        }
    }

    fn forget_content(&mut self, branch: Branch) {
        let content = std::mem::take(&mut self.data[branch].content);
        if let Content::Listed(entries) = &content {
            self.forget_listed(branch, entries);
        }
        self.indexed.remove(&self.id(branch));
        self.total -= self.shape.child_count(branch);
        self.to_drop.push(Box::new(content));
    }

    fn release(&mut self, detached: Branch) {
        for branch in self.shape.release(detached) {
            self.forget_content(branch);
            self.set_load(branch, Load::Due);
            self.waiting.remove(&branch);
            self.data[branch].serial = 0;
            if self.branches.get(&self.key(branch)) == Some(&branch) {
                self.branches.remove(&self.key(branch));
            }
        }
    }
}

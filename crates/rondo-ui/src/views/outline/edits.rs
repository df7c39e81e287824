//! Telling an outline that its data has changed.

use std::hash::Hash;
use std::ops::Range;

use super::error::OutlineError;
use super::outline_view::OutlineView;
use super::shape::{Branch, Place};
use super::tree::{BranchId, Content, Entry, Key, Load, Tree};
use crate::tree::View;

fn check(indices: Range<usize>, count: usize) -> Result<(), OutlineError> {
    if indices.start <= indices.end && indices.end <= count {
        Ok(())
    } else {
        Err(OutlineError::OutOfRange { indices, count })
    }
}

fn one(index: usize) -> Range<usize> {
    index..index.saturating_add(1)
}

/// Edits. Change your data first, and then call one of these methods to say what has changed.
///
/// They may call the callbacks of [`set_nodes`](Self::set_nodes), so hold no mutable borrow of your data across them.
/// Editing children that have not been loaded yet is not an error.
impl<N: Clone + Hash + 'static, C: AsRef<View> + 'static> OutlineView<N, C> {
    /// Fills the cell of `node` again, and asks again whether it has children.
    ///
    /// # Errors
    /// If `node` has not been loaded.
    pub fn reload_node(&self, node: &N) -> Result<(), OutlineError> {
        let place = self.state.locate(node)?;
        self.state.refill_row(self.state.tree(|tree| tree.shape.row_of(place)));
        Ok(())
    }

    /// Asks for the children of `parent` again. For a collapsed node, that may wait until the node is expanded.
    ///
    /// Children that are still there stay selected and expanded, and keep their own children. If the answer is a
    /// future, the old children stay until it ends. If rows have moved, finding them again takes one pass over all
    /// rows.
    ///
    /// # Errors
    /// If `parent` has not been loaded.
    pub fn reload_children(&self, parent: Option<&N>) -> Result<(), OutlineError> {
        parent.map_or(Ok(()), |parent| self.reload_node(parent))?;
        self.state.branch_of(parent).inspect(|&id| self.state.reload(id));
        Ok(())
    }

    /// [Reloads](Self::reload_children) the children of every node.
    pub fn reload_all(&self) {
        self.state.subtree(self.state.root()).into_iter().for_each(|id| self.state.reload(id));
        self.state.update_loads_soon();
    }

    /// Tells the outline that `nodes` have been inserted among the children of `parent`, starting at `index`.
    ///
    /// This costs as much as the same edit to a `Vec`, and almost nothing among [indexed](crate::Children::indexed)
    /// children.
    ///
    /// # Errors
    /// If `parent` has not been loaded, `index` is past the end, or there would be too many nodes.
    pub fn insert_children(
        &self,
        parent: Option<&N>,
        index: usize,
        nodes: impl IntoIterator<Item = N>,
    ) -> Result<(), OutlineError> {
        let mut entries: Vec<_> = nodes.into_iter().map(Entry::new).collect();
        self.edit(parent, |tree, parent| {
            let count = entries.len();
            check(index..index, tree.shape.child_count(parent))?;
            if count > tree.room() {
                return Err(OutlineError::TooMany);
            }
            tree.insert(Place { parent, index }, count, std::mem::take(&mut entries));
            Ok([None, tree.shape.rows_of(parent, index..index + count)])
        })
    }

    /// Tells the outline that the children of `parent` at `indices` have been removed, with all their descendants.
    ///
    /// # Errors
    /// If `parent` has not been loaded, or they do not all exist.
    pub fn remove_children(&self, parent: Option<&N>, indices: Range<usize>) -> Result<(), OutlineError> {
        self.edit(parent, |tree, parent| {
            check(indices.clone(), tree.shape.child_count(parent))?;
            let rows = tree.shape.rows_of(parent, indices.clone());
            tree.remove(parent, indices);
            Ok([rows, None])
        })
    }

    /// Tells the outline that a child has moved. `from` is its parent and index before the move, and `to` is its parent
    /// and index afterwards. Either parent may be one that has not been loaded.
    ///
    /// The child and its descendants stay expanded and selected. They are deselected if the new parent is collapsed, or
    /// if the child moves from indexed children to listed ones.
    ///
    /// # Errors
    /// If an index is out of range, or the child would move into itself or one of its descendants.
    pub fn move_child(&self, from: (Option<&N>, usize), to: (Option<&N>, usize)) -> Result<(), OutlineError> {
        let (source, target) = (self.loaded(from.0), self.loaded(to.0));
        self.check_no_cycle(source, from.1, to.0)?;
        let is_indexed =
            |id| self.state.branch(id, |tree, branch| Some(matches!(tree.content(branch), Content::Indexed(_))));
        // An indexed child's value is no longer at its old index, so only the app can give it to listed ones.
        let has_value = |&(source, target): &_| is_indexed(source) == Some(false) || is_indexed(target) == Some(true);
        let Some((source, target)) = source.zip(target).filter(has_value) else {
            // Until the outline has heard of a change to indexed children, it cannot look for a node among them.
            source.map_or(Ok(()), |_| self.remove_children(from.0, one(from.1)))?;
            self.reload_children(to.0).ok();
            if source.is_none() {
                self.reload_children(from.0).ok();
            }
            return Ok(());
        };
        let rows = self.state.tree(|tree| {
            let (source, target) = tree.resolve(source).zip(tree.resolve(target)).ok_or(OutlineError::UnknownNode)?;
            check(one(from.1), tree.shape.child_count(source))?;
            check(one(to.1), tree.shape.child_count(target) + usize::from(source != target))?;
            let old = tree.shape.rows_of(source, one(from.1));
            tree.move_child(Place { parent: source, index: from.1 }, Place { parent: target, index: to.1 });
            Ok([old, tree.shape.rows_of(target, one(to.1))])
        });
        match rows? {
            [Some(old), Some(new)] => {
                self.rows().move_rows(old, new.start).ok();
                // Its level may have changed though its rows have not.
                self.state.refill(Some(new));
            }
            [old, new] => self.state.replace_rows(old, new),
        }
        [source, target].into_iter().for_each(|id| self.state.refill_row(self.state.row_of(id)));
        self.state.update_loads_soon();
        Ok(())
    }

    fn check_no_cycle(&self, source: Option<BranchId>, index: usize, target: Option<&N>) -> Result<(), OutlineError> {
        let (Some(source), Some(target)) = (source, target) else { return Ok(()) };
        let key = Key::of(target);
        let holds_target = self.state.branch(source, |tree, parent| {
            let (moved, target) = (Place { parent, index }, tree.find(key)?);
            let branch = tree.shape.branch_at(moved);
            Some(moved == target || tree.shape.ancestors(target.parent).any(|above| Some(above) == branch))
        });
        if holds_target == Some(true) { Err(OutlineError::Cycle) } else { Ok(()) }
    }

    /// The branch of `parent`, if its children are there and are not being reloaded.
    fn loaded(&self, parent: Option<&N>) -> Option<BranchId> {
        let has_nodes = |&id: &BranchId| {
            self.state
                .branch(id, |tree, branch| Some(tree.has_nodes(branch) && matches!(tree.load(branch), Load::Done)))
                == Some(true)
        };
        self.state.branch_of(parent).filter(has_nodes)
    }

    /// `change` returns the rows that it took out, and those that it put in.
    fn edit(
        &self,
        parent: Option<&N>,
        change: impl FnOnce(&mut Tree<N>, Branch) -> Result<[Option<Range<usize>>; 2], OutlineError>,
    ) -> Result<(), OutlineError> {
        // A future that is under way may have missed the change.
        let Some(id) = self.loaded(parent) else { return self.reload_children(parent) };
        let [old, new] = self.state.tree(|tree| change(tree, tree.resolve(id).ok_or(OutlineError::UnknownNode)?))?;
        self.state.replace_rows(old, new);
        self.state.refill_row(self.state.row_of(id));
        Ok(())
    }
}

//! Which row shows which child. It knows only counts, and no step costs more for a deeper or a wider tree.
//!
//! Only a node that has been expanded is stored, as a *branch*. Its other children are runs between its branches. A
//! branch has two links: one weighs its children up to and including its first branch, and the other the siblings after
//! it up to and including the next. The links are in two orders. Among `rows` they stand as on screen, and what a
//! collapsed branch holds is cut out whole. Among `siblings` each branch has a sequence of only its own runs.

use std::ops::Range;

use super::sequences::{Link, Sequences};

/// A branch's number. That of a branch that was released is given out again.
pub(super) type Branch = usize;

/// The parent of the top level, which has no row and is always expanded.
pub(super) const ROOT: Branch = 0;

/// The place of a child.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Place {
    pub(super) parent: Branch,
    pub(super) index: usize,
}

#[derive(Clone, Copy, Default)]
struct BranchInfo {
    parent: Branch,
    /// The level of its children.
    depth: usize,
    is_expanded: bool,
}

pub(super) struct Shape {
    branches: Vec<BranchInfo>,
    free: Vec<Branch>,
    rows: Sequences,
    siblings: Sequences,
}

fn inside(branch: Branch) -> Link {
    2 * branch
}

fn after(branch: Branch) -> Link {
    2 * branch + 1
}

fn branch_of(link: Link) -> Branch {
    link / 2
}

impl Shape {
    pub(super) fn new() -> Self {
        let (branches, free, rows, siblings) = Default::default();
        let mut shape = Self { branches, free, rows, siblings };
        let root = shape.new_branch();
        shape.branches[root].is_expanded = true;
        shape
    }

    pub(super) fn row_count(&mut self) -> usize {
        self.rows.total(inside(ROOT))
    }

    pub(super) fn child_count(&mut self, parent: Branch) -> usize {
        self.siblings.total(inside(parent))
    }

    /// The level of the children of `parent`, from 0.
    pub(super) fn depth(&self, parent: Branch) -> usize {
        self.branches[parent].depth
    }

    pub(super) fn is_expanded(&self, branch: Branch) -> bool {
        self.branches[branch].is_expanded
    }

    /// `branch` and the branches above it, without the root.
    pub(super) fn ancestors(&self, branch: Branch) -> impl Iterator<Item = Branch> {
        std::iter::successors(Some(branch), |&each| Some(self.branches[each].parent)).take_while(|&each| each != ROOT)
    }

    pub(super) fn place_of(&mut self, branch: Branch) -> Option<Place> {
        (branch != ROOT)
            .then(|| Place { parent: self.branches[branch].parent, index: self.siblings.start(after(branch)) - 1 })
    }

    pub(super) fn place_at(&mut self, row: usize) -> Option<Place> {
        let (link, offset) = self.rows.find(inside(ROOT), row)?;
        let branch = branch_of(link);
        let parent = if link == inside(branch) { branch } else { self.branches[branch].parent };
        Some(Place { parent, index: self.siblings.start(link) + offset })
    }

    pub(super) fn branch_at(&mut self, place: Place) -> Option<Branch> {
        let (link, offset) = self.siblings.find(inside(place.parent), place.index)?;
        self.siblings.next(link).filter(|_| offset + 1 == self.siblings.weight(link)).map(branch_of)
    }

    /// The children of `parent` among `indices` that are branches.
    pub(super) fn branches_in(&mut self, parent: Branch, indices: Range<usize>) -> Vec<Branch> {
        let (mut link, mut found) = (self.run_at(Place { parent, index: indices.start }).0, Vec::new());
        while let Some(next) = self.siblings.next(link).filter(|&next| self.siblings.start(next) <= indices.end) {
            found.push(branch_of(next));
            link = next;
        }
        found
    }

    /// `branch` and all branches below it, each after its parent.
    pub(super) fn subtree(&mut self, branch: Branch) -> Vec<Branch> {
        let (mut found, mut searched) = (vec![branch], 0);
        while let Some(&parent) = found.get(searched) {
            found.extend(self.branches_in(parent, 0..usize::MAX));
            searched += 1;
        }
        found
    }

    /// Whether `parent` and all above it are expanded.
    pub(super) fn shows_children(&mut self, parent: Branch) -> bool {
        self.rows.first(inside(parent)) == inside(ROOT)
    }

    /// The row of `place`, if it shows. One past the last child stands for the row after all that the parent holds.
    pub(super) fn row_of(&mut self, place: Place) -> Option<usize> {
        let (link, offset) = self.run_at(place);
        self.shows_children(place.parent).then(|| self.rows.start(link) + offset)
    }

    /// The rows of these children of `parent` and of what they hold, if they show.
    pub(super) fn rows_of(&mut self, parent: Branch, indices: Range<usize>) -> Option<Range<usize>> {
        Some(self.row_of(Place { parent, index: indices.start })?..self.row_of(Place { parent, index: indices.end })?)
    }

    pub(super) fn rows_below(&mut self, parent: Branch) -> Option<Range<usize>> {
        let count = self.child_count(parent);
        self.rows_of(parent, 0..count)
    }

    pub(super) fn set_expanded(&mut self, branch: Branch, is_expanded: bool) {
        if branch == ROOT || std::mem::replace(&mut self.branches[branch].is_expanded, is_expanded) == is_expanded {
            return;
        }
        let Some(before) = self.rows.previous(after(branch)) else { return };
        if is_expanded {
            self.rows.insert_after(before, inside(branch));
        } else {
            self.rows.cut(inside(branch), before);
        }
    }

    pub(super) fn insert(&mut self, place: Place, count: usize) {
        let (link, _) = self.run_at(place);
        self.set_weight(link, self.siblings.weight(link) + count);
    }

    /// None of the children may be a branch.
    pub(super) fn remove(&mut self, parent: Branch, indices: Range<usize>) {
        let (link, _) = self.run_at(Place { parent, index: indices.start });
        self.set_weight(link, self.siblings.weight(link) - indices.len());
    }

    /// A collapsed branch with no children, to be [attached](Self::attach).
    pub(super) fn new_branch(&mut self) -> Branch {
        let branch = self.free.pop().unwrap_or(self.branches.len());
        self.branches.resize(self.branches.len().max(branch + 1), BranchInfo::default());
        self.branches[branch] = BranchInfo::default();
        for link in [inside(branch), after(branch)] {
            self.rows.renew(link);
            self.siblings.renew(link);
        }
        branch
    }

    /// Makes `branch` the child at `place`, which must exist and be no branch yet.
    pub(super) fn attach(&mut self, branch: Branch, place: Place) {
        let (link, offset) = self.run_at(place);
        self.set_weight(after(branch), self.siblings.weight(link) - offset - 1);
        self.set_weight(link, offset + 1);
        self.rows.insert_after(link, after(branch));
        self.siblings.insert_after(link, after(branch));
        self.branches[branch].parent = place.parent;
        if self.depth(branch) != self.depth(place.parent) + 1 {
            for each in self.subtree(branch) {
                self.branches[each].depth = self.depth(self.branches[each].parent) + 1;
            }
        }
    }

    /// Leaves a plain child in the place of `branch`, which is then to be attached again or released.
    pub(super) fn detach(&mut self, branch: Branch) {
        let Some(before) = self.siblings.previous(after(branch)) else { return };
        self.set_weight(before, self.siblings.weight(before) + self.siblings.weight(after(branch)));
        self.rows.cut(if self.is_expanded(branch) { inside(branch) } else { after(branch) }, after(branch));
        self.siblings.cut(after(branch), after(branch));
    }

    /// Frees a detached branch and all below it, and returns them.
    pub(super) fn release(&mut self, branch: Branch) -> Vec<Branch> {
        let gone = self.subtree(branch);
        self.free.extend(&gone);
        gone
    }

    /// The link that weighs the child at `place`, or the last one, and how far into it the child is.
    fn run_at(&mut self, place: Place) -> (Link, usize) {
        self.siblings.find(inside(place.parent), place.index).unwrap_or_else(|| {
            let last = self.siblings.last(inside(place.parent));
            (last, self.siblings.weight(last))
        })
    }

    fn set_weight(&mut self, link: Link, weight: usize) {
        self.rows.set_weight(link, weight);
        self.siblings.set_weight(link, weight);
    }
}

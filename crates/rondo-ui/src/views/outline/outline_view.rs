//! The outline view's methods, other than its edits.

use std::hash::Hash;
use std::marker::PhantomData;
use std::rc::Rc;

use super::children::Children;
use super::error::OutlineError;
use super::expanding::Extent;
use super::input::TreeKeys;
use super::row::OutlineRow;
use super::state::{Outline, PathSelection, Source};
use super::tree::Tree;
use crate::accessibility::Description;
use crate::bind;
use crate::binding::{BindTarget, WeakHandle};
use crate::geometry::clamp_length;
use crate::tree::{Refill, View};
use crate::views::collection::{ListView, RowAlignment, Selection, SelectionMode};
use crate::views::menu::Menu;
use crate::views::scroll::{Animation, Scrollable};

/// Selecting all of a huge outline must not make a value for each node.
const MAX_REPORTED: usize = 1_000_000;

/// Shows a tree as indented rows that the user can expand and collapse. Its nodes have the type `N`, and are shown in
/// reusable cells of type `C`.
///
/// A *node* is a small value that names one thing in the whole tree, such as a path or an id. Nodes with the same hash
/// count as the same node. The outline asks for a node's children when that node is first expanded. Wherever a parent
/// is an `Option`, `None` means the top level.
///
/// ```
/// # use rondo_ui::{Label, OutlineView};
/// let outline = OutlineView::new(Label::default);
/// outline.set_nodes(
///     |parent: Option<u64>| Vec::from_iter((1..=9).map(|digit| 10 * parent.unwrap_or(0) + digit)),
///     |number| number < 1000,
///     |label, number| label.set_text(number.to_string()),
/// );
/// outline.select_path([4, 42]);
/// assert_eq!(outline.selected_nodes(), [42]);
/// ```
pub struct OutlineView<N, C> {
    list: ListView<OutlineRow>,
    pub(super) state: Rc<Outline<N>>,
    cell: PhantomData<fn(&C)>,
}

impl<N: Clone + Hash + 'static, C: AsRef<View> + 'static> OutlineView<N, C> {
    /// Creates an empty outline in which the user can select one node. `make` is called during layout when there is no
    /// cell to reuse.
    pub fn new(make: impl Fn() -> C + 'static) -> Self {
        Self::with_kinds(|_| (), move |()| make())
    }

    /// Creates an empty outline with several kinds of cell. `kind_of` gives the kind of a node, and `make` creates a
    /// cell of a kind. A cell is reused only for nodes of its own kind.
    pub fn with_kinds<K: Hash>(kind_of: impl Fn(N) -> K + 'static, make: impl Fn(K) -> C + 'static) -> Self {
        let state = Rc::new(Outline::new());
        let list = ListView::with_kinds(bind!(&state, |state, row| state.node_at(row).map(&kind_of)), move |kind| {
            kind.map(&make).map_or_else(OutlineRow::for_status, |cell| OutlineRow::new(cell.as_ref().clone(), cell))
        });
        state.list.get_or_init(|| list.weak());
        list.set_selection_mode(SelectionMode::Single);
        list.set_row_keys(bind!(&state, |state, row| state.key_at(row)));
        list.on_describe(bind!(&state, |state, tree: &mut Description| state.describe(tree)));
        list.on_describe_row(bind!(&state, |state, row, item: &mut Description| state.describe_row(row, item)));
        // The list owns the state through this.
        list.add_interaction(Rc::new(TreeKeys(state.clone())));
        Self { list, state, cell: PhantomData }
    }

    /// Replaces the content with a new tree, which is collapsed and has nothing selected.
    ///
    /// `children` returns a node's children as a `Vec`, or as anything else that converts into [`Children`]. It is
    /// called now for the top level, and for a node when that node is first expanded.
    ///
    /// `has_children` says whether a node gets a disclosure triangle, and should be quick. `fill` sets a cell up for a
    /// node, at the same times as in [`set_rows`](crate::CollectionView::set_rows). The cell may have shown another
    /// node before.
    ///
    /// An outline inside a list's cell can call this from that cell's `fill`. If the cell is being [filled again for
    /// the same item](View::refill), the outline keeps its expansion and its selection. It [reloads](Self::reload_all)
    /// its nodes if the cell was reloaded.
    pub fn set_nodes<R: Into<Children<N>>>(
        &self,
        children: impl Fn(Option<N>) -> R + 'static,
        has_children: impl Fn(N) -> bool + 'static,
        fill: impl Fn(&C, N) + 'static,
    ) {
        let refill = self.refill().filter(|_| self.state.source.get().is_some());
        let children = Box::new(move |parent| children(parent).into());
        self.state.source.set(Rc::new(Source { children, has_children: Box::new(has_children) }));
        let fill = bind!(&self.state, |state, cell: &OutlineRow, row| {
            state.fill(cell, row);
            if let Some((cell, node)) = cell.cell().zip(state.node_at(row)) {
                fill(cell, node);
            }
        });
        if let Some(refill) = refill {
            self.list.set_rows(self.list.row_count(), fill);
            if refill == Refill::Reloaded {
                self.reload_all();
            }
            return;
        }
        self.state.path_selection.take();
        self.state.tree(Tree::clear);
        self.list.set_rows(0, fill);
        self.state.reload(self.state.root());
    }

    /// Returns the list that shows the outline's rows. Use it for settings that work by row, such as row heights and
    /// animated edits. [`node_at_row`](Self::node_at_row) and [`row_of`](Self::row_of) convert between rows and nodes.
    ///
    /// Do not edit or reload this list's rows, or replace its keys or descriptions. The outline manages those.
    pub fn rows(&self) -> &ListView<OutlineRow> {
        &self.list
    }

    /// Returns the node that `row` shows. Returns `None` for a row that says that children are loading or have failed
    /// to load.
    pub fn node_at_row(&self, row: usize) -> Option<N> {
        self.state.node_at(row)
    }

    /// Returns the row of `node`, if the node is loaded and all its ancestors are expanded.
    pub fn row_of(&self, node: &N) -> Option<usize> {
        let place = self.state.locate(node).ok()?;
        self.state.tree(|tree| tree.shape.row_of(place))
    }

    /// Returns the parent of `node` and the node's index among its siblings, if the node has been loaded.
    pub fn place_of(&self, node: &N) -> Option<(Option<N>, usize)> {
        let place = self.state.locate(node).ok()?;
        Some((self.state.node_of(self.state.tree(|tree| tree.id(place.parent))), place.index))
    }

    /// Calls `inspect` with the cell of `node`, and returns its result. Returns `None` if the node has no cell now.
    pub fn with_cell<R>(&self, node: &N, inspect: impl FnOnce(&C) -> R) -> Option<R> {
        self.list.with_cell(self.row_of(node)?, |row| row.cell().map(inspect))?
    }

    /// Sets how far each level is indented. The default is 16, scaled with the theme's text size.
    pub fn set_indentation(&self, indentation: f64) {
        self.state.indentation.set(Some(clamp_length(indentation)));
        self.state.refill(Some(0..self.list.row_count()));
    }

    /// Returns whether `node` is expanded, even if one of its ancestors is collapsed.
    pub fn is_expanded(&self, node: &N) -> bool {
        self.state.branch_of(Some(node)).is_some_and(|id| self.state.is_expanded(id))
    }

    /// Returns the expanded nodes, each after its parent.
    pub fn expanded_nodes(&self) -> Vec<N> {
        let expanded = self.state.subtree(self.state.root()).into_iter().filter(|&id| self.state.is_expanded(id));
        expanded.filter_map(|id| self.state.node_of(id)).collect()
    }

    /// Shows the children of `node`. Descendants that were expanded before are expanded again. This does nothing to a
    /// node that cannot have children.
    ///
    /// # Errors
    /// If `node` has not been loaded.
    pub fn expand(&self, node: &N) -> Result<(), OutlineError> {
        self.set_expanded(Some(node), true, Extent::Node)
    }

    /// Hides the children of `node`. If that hides any selected nodes, `node` is selected in their place.
    ///
    /// # Errors
    /// If `node` has not been loaded.
    pub fn collapse(&self, node: &N) -> Result<(), OutlineError> {
        self.set_expanded(Some(node), false, Extent::Node)
    }

    /// Expands `node` and all its descendants, including those that a future delivers later. `None` expands the whole
    /// tree. It goes level by level, and stops after 100,000 nodes.
    ///
    /// # Errors
    /// If `node` has not been loaded.
    pub fn expand_all(&self, node: Option<&N>) -> Result<(), OutlineError> {
        self.set_expanded(node, true, Extent::Subtree)
    }

    /// Collapses `node` and all its descendants. `None` collapses the whole tree.
    ///
    /// # Errors
    /// If `node` has not been loaded.
    pub fn collapse_all(&self, node: Option<&N>) -> Result<(), OutlineError> {
        self.set_expanded(node, false, Extent::Subtree)
    }

    /// Expands the ancestors of `node`, and scrolls it into the viewport at the next layout.
    ///
    /// # Errors
    /// If `node` has not been loaded.
    pub fn reveal(&self, node: &N, alignment: RowAlignment, animation: Animation) -> Result<(), OutlineError> {
        self.state.expand_ancestors(node)?;
        self.row_of(node)
            .and_then(|row| self.list.scroll_to_row(row, alignment, animation).ok())
            .ok_or(OutlineError::UnknownNode)
    }

    /// Sets how many nodes the user can select, and clears the selection.
    pub fn set_selection_mode(&self, mode: SelectionMode) {
        self.list.set_selection_mode(mode);
    }

    /// Returns the selected nodes from top to bottom, up to a million of them.
    pub fn selected_nodes(&self) -> Vec<N> {
        self.nodes_at_rows(&self.list.selection())
    }

    /// Returns the nodes that `rows` show, up to a million of them.
    pub fn nodes_at_rows(&self, rows: &Selection) -> Vec<N> {
        rows.rows().take(MAX_REPORTED).filter_map(|row| self.state.node_at(row)).collect()
    }

    /// Selects `nodes` and no others, and expands their ancestors. It neither scrolls nor calls the selection handler.
    ///
    /// # Errors
    /// If they have not all been loaded. The selection stays as it is then.
    pub fn select<'a>(&self, nodes: impl IntoIterator<Item = &'a N>) -> Result<(), OutlineError> {
        let nodes = Vec::from_iter(nodes);
        nodes.iter().try_for_each(|node| self.state.expand_ancestors(node))?;
        let rows: Option<Selection> = nodes.iter().map(|node| self.row_of(node)).collect();
        rows.and_then(|rows| self.list.set_selection(rows).ok()).ok_or(OutlineError::UnknownNode)?;
        self.state.path_selection.take();
        Ok(())
    }

    /// Selects a node that may not be loaded yet, and scrolls to it. `path` lists the node's ancestors from the top
    /// level down, and then the node.
    ///
    /// The outline loads and expands each ancestor in turn. If a node on the path does not exist, the one before it is
    /// selected. The outline waits for children that come from a future, and gives up if the user clicks or types
    /// meanwhile. The selection handler is not called.
    pub fn select_path(&self, path: impl IntoIterator<Item = N>) {
        self.state.path_selection.take();
        let (reached, press_count) = (self.state.root(), self.user_press_count());
        self.state.follow_path(PathSelection { reached, rest: path.into_iter().collect(), press_count });
    }

    /// Lets the user jump to a node by typing the start of its text, [as in a
    /// list](crate::AnyCollectionView::set_row_text). Nodes under a collapsed parent are not searched.
    pub fn set_node_text<T: AsRef<str>>(&self, text_of: impl Fn(N) -> T + 'static) {
        self.list.set_row_text(bind!(self, |this, row| this
            .node_at_row(row)
            .map(|node| text_of(node).as_ref().to_owned())
            .unwrap_or_default()));
    }

    /// Expands the ancestors of `node`, and begins editing in its cell as F2 does. The node may just have been
    /// inserted.
    ///
    /// # Errors
    /// If `node` has not been loaded.
    pub fn edit_node(&self, node: &N) -> Result<(), OutlineError> {
        self.state.expand_ancestors(node)?;
        self.row_of(node).and_then(|row| self.list.edit_row(row).ok()).ok_or(OutlineError::UnknownNode)
    }

    /// Calls `handler` from the loop with the [selected nodes](Self::selected_nodes), after the user has changed the
    /// selection or selected nodes have been removed or hidden.
    pub fn on_selection_change(&self, handler: impl Fn(Vec<N>) + 'static) {
        self.list.on_selection_change(bind!(self, |this, rows| handler(this.nodes_at_rows(&rows))));
    }

    /// Calls `handler` with the node that the user opens with a double click or Enter, [as a list
    /// does](crate::AnyCollectionView::on_activate). Without a handler, a double click expands or collapses the node.
    pub fn on_activate(&self, handler: impl Fn(N) + 'static) {
        self.state.activates.set(true);
        self.list.on_activate(bind!(self, |this, row| this.node_at_row(row).into_iter().for_each(&handler)));
    }

    /// Gives each node the context menu that `build` returns for it, [as a list
    /// does](crate::AnyCollectionView::on_row_menu).
    pub fn on_node_menu(&self, build: impl Fn(N) -> Menu + 'static) {
        self.list.on_row_menu(bind!(self, |this, row| this.node_at_row(row).map(&build).unwrap_or_default()));
    }

    /// Calls `handler` as soon as the user has expanded or collapsed a node, with the node and whether it is now
    /// expanded. When the user expands or collapses a whole subtree, the handler is called only for the node at its
    /// top.
    pub fn on_expansion_change(&self, handler: impl Fn(&N, bool) + 'static) {
        self.state.on_expansion_change.set(Rc::new(handler));
    }

    /// Calls `handler` from the loop with a parent whose [future](Children::later) has finished, whether it returned
    /// children or a failure.
    pub fn on_load(&self, handler: impl Fn(Option<N>) + 'static) {
        self.state.on_load.set(Rc::new(handler));
    }

    fn set_expanded(&self, node: Option<&N>, is_expanded: bool, extent: Extent) -> Result<(), OutlineError> {
        let id = match node.map(|node| self.state.locate(node)).transpose()? {
            Some(place) if is_expanded => self.state.expandable(place),
            Some(place) => self.state.tree(|tree| tree.shape.branch_at(place).map(|branch| tree.id(branch))),
            None => Some(self.state.root()),
        };
        id.inspect(|&id| self.state.set_expanded(id, is_expanded, extent));
        Ok(())
    }
}

impl<N: 'static, C: 'static> OutlineView<N, C> {
    /// A handle that does not keep this view alive, and upgrades to the same type.
    pub fn weak(&self) -> WeakHandle<Self> {
        let (list, state) = (self.list.weak(), Rc::downgrade(&self.state));
        WeakHandle::new(move || Some(Self { list: list.upgrade()?, state: state.upgrade()?, cell: PhantomData }))
    }
}

impl<N: 'static, C: 'static> BindTarget for OutlineView<N, C> {
    type Strong = Self;

    fn weak(&self) -> WeakHandle<Self> {
        Self::weak(self)
    }
}

/// An outline does not dereference to its list, because editing that list would put the rows out of step with the
/// nodes.
impl<N, C> std::ops::Deref for OutlineView<N, C> {
    type Target = Scrollable;

    fn deref(&self) -> &Scrollable {
        &self.list
    }
}

impl<N, C> AsRef<View> for OutlineView<N, C> {
    fn as_ref(&self) -> &View {
        self.list.as_ref()
    }
}

impl<N, C> Clone for OutlineView<N, C> {
    fn clone(&self) -> Self {
        Self { list: self.list.clone(), state: self.state.clone(), cell: PhantomData }
    }
}

impl<N, C> std::fmt::Debug for OutlineView<N, C> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.list.fmt(f)
    }
}

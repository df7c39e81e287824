//! Drag and drop in terms of nodes.

use std::any::Any;
use std::hash::Hash;
use std::rc::Rc;

use super::expanding::Extent;
use super::outline_view::OutlineView;
use super::shape::{Place, ROOT};
use crate::bind;
use crate::tree::View;
use crate::views::collection::RowDrop;
use crate::views::drag::{Drag, DragOperation, DropTarget};

/// Where in an outline a drop lands.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NodeDrop<N> {
    /// The node that is to hold what was dropped, or `None` for the top level.
    pub parent: Option<N>,
    /// The index among its children to insert at, counted before anything is taken out. It is `None` for a drop on the
    /// parent itself.
    pub index: Option<usize>,
    /// Whether to move or to copy.
    pub operation: DragOperation,
}

impl<N: Clone + Hash + 'static, C: AsRef<View> + 'static> OutlineView<N, C> {
    /// Lets the user drag nodes. `begin` is called with the nodes when a drag starts, and returns what they carry, or
    /// `None` if they cannot be dragged. The rules are those of [`on_drag_rows`](crate::AnyCollectionView::on_drag_rows).
    pub fn on_drag_nodes(&self, begin: impl Fn(Vec<N>) -> Option<Drag> + 'static) {
        self.rows().on_drag_rows(bind!(self, |this, rows| Some(this.nodes_at_rows(&rows))
            .filter(|nodes| !nodes.is_empty())
            .and_then(&begin)));
    }

    /// Calls `handler` when a drag that carries a `T` is dropped on a node that can have children, or between rows. The
    /// handler should change your data and then tell the outline, and may start a nested run.
    ///
    /// `accepts` is called at every move of the drag, and says whether it may land at a place. A node expands when a
    /// drag rests on it.
    pub fn on_drop_nodes<T: Any>(
        &self,
        accepts: impl Fn(&T, &NodeDrop<N>) -> bool + 'static,
        handler: impl Fn(&T, NodeDrop<N>) + 'static,
    ) {
        let (accepts, handler) = (Rc::new(accepts), Rc::new(handler));
        let perform = |translate: Translate<Self, N>| {
            let handler = handler.clone();
            bind!(self, |this, payload: &T, drop| translate(this, drop)
                .into_iter()
                .for_each(|drop| handler(payload, drop)))
        };
        let restrict = |target: DropTarget<T, RowDrop>, translate: Translate<Self, N>| {
            let accepts = accepts.clone();
            target.only_if(bind!(self, |this, payload: &T, drop| translate(this, drop)
                .is_some_and(|drop| accepts(payload, &drop))));
        };
        restrict(self.rows().on_drop_on_row(perform(Self::drop_onto)), Self::drop_onto);
        restrict(self.rows().on_drop_between_rows(perform(Self::drop_between)), Self::drop_between);
        self.rows().on_drag_rest_on_row(
            bind!(&self.state, |state, _, row| _ = state.set_expanded_for_user(row, Some(true), Extent::Node))
        );
    }

    fn drop_onto(&self, drop: RowDrop) -> Option<NodeDrop<N>> {
        self.state.disclosure(self.state.place_at(drop.row)?)?;
        Some(NodeDrop { parent: Some(self.node_at_row(drop.row)?), index: None, operation: drop.operation })
    }

    /// The end of a group and what follows it share a gap, so the nearer row says which is meant.
    fn drop_between(&self, drop: RowDrop) -> Option<NodeDrop<N>> {
        let depth = |place: Place| self.state.tree(|tree| tree.shape.depth(place.parent));
        let above = drop.row.checked_sub(1).and_then(|row| self.state.place_at(row));
        let end = self.state.tree(|tree| Place { parent: ROOT, index: tree.shape.child_count(ROOT) });
        let below = self.state.place_at(drop.row).unwrap_or(end);
        let is_on_row_above = drop
            .row
            .checked_sub(1)
            .and_then(|row| self.rows().rect_for_row(row))
            .is_some_and(|row| row.contains(drop.position));
        let place = match above {
            Some(above) if is_on_row_above && depth(above) > depth(below) => Place { index: above.index + 1, ..above },
            _ => below,
        };
        let (id, index) =
            self.state.tree(|tree| (tree.id(place.parent), tree.has_nodes(place.parent).then_some(place.index)));
        Some(NodeDrop { parent: self.state.node_of(id), index, operation: drop.operation })
    }
}

type Translate<V, N> = fn(&V, RowDrop) -> Option<NodeDrop<N>>;

//! Filling the rows, and what the keys, the pointer and screen readers do to them.

use std::hash::Hash;
use std::rc::Rc;

use accesskit::{Action, Role};

use super::expanding::Extent;
use super::row::OutlineRow;
use super::shape::Place;
use super::state::Outline;
use super::tree::Status;
use crate::accessibility::{AccessibilityAction, Description};
use crate::bind;
use crate::event::{Event, Key, KeyEvent, Modifiers, PointerButton, Response};
use crate::tree::{Interaction, View};

/// Left and Right, which the list has no use for.
pub(super) struct TreeKeys<N>(pub(super) Rc<Outline<N>>);

impl<N: Clone + Hash + 'static> Interaction for TreeKeys<N> {
    fn handle_event(&self, view: &View, event: &Event) -> Response {
        // A key that comes up from a control in a cell was not meant for the tree.
        let is_meant = || view.focused_view().is_none_or(|focused| focused == *view);
        Response::handled_if(matches!(event, Event::KeyDown(key) if is_meant() && self.0.key(key).is_some()))
    }
}

impl<N: Clone + Hash + 'static> Outline<N> {
    /// Sets up all of `cell` but the app's part.
    pub(super) fn fill(self: &Rc<Self>, cell: &OutlineRow, row: usize) {
        let Some(place) = self.place_at(row) else { return };
        cell.set_level(self.tree(|tree| tree.shape.depth(place.parent)), self.indentation.get());
        if let Some(status) = self.status(place) {
            cell.set_status(&status, bind!(self, |this| _ = this.retry(row)));
        }
        let disclosure = self.place_at(row).and_then(|place| self.disclosure(place));
        let on_click = bind!(self, |this, modifiers: Modifiers| {
            let extent =
                if modifiers.intersects(Modifiers::ALT | Modifiers::SHIFT) { Extent::Subtree } else { Extent::Node };
            this.set_expanded_for_user(row, None, extent);
        });
        cell.set_expanded(disclosure, on_click);
        // A screen reader's requests go to the view that the list puts around each cell.
        if let Some(holder) = cell.as_ref().superview() {
            holder.on_event(bind!(self, |this, event: &Event| this.row_event(row, event)));
        }
    }

    fn row_event(self: &Rc<Self>, row: usize, event: &Event) -> Response {
        let is_expanded = match event {
            Event::Accessibility(AccessibilityAction::Expand) => Some(true),
            Event::Accessibility(AccessibilityAction::Collapse) => Some(false),
            Event::PointerDown(pointer)
                if (pointer.button, pointer.click_count, pointer.modifiers)
                    == (PointerButton::Primary, 2, Modifiers::NONE)
                    && !self.activates.get() =>
            {
                None
            }
            _ => return Response::Ignored,
        };
        Response::handled_if(self.set_expanded_for_user(row, is_expanded, Extent::Node).is_some())
    }

    /// Expands, collapses or with `None` toggles a row for the user. It gives `None` if the row has no triangle.
    pub(super) fn set_expanded_for_user(
        self: &Rc<Self>,
        row: usize,
        is_expanded: Option<bool>,
        extent: Extent,
    ) -> Option<()> {
        let id = self.expandable(self.place_at(row)?)?;
        let was_expanded = self.is_expanded(id);
        self.set_expanded(id, is_expanded.unwrap_or(!was_expanded), extent);
        if (self.is_expanded(id) != was_expanded || extent == Extent::Subtree)
            && let Some((handler, node)) = self.on_expansion_change.get().zip(self.node_of(id))
        {
            handler(&node, self.is_expanded(id));
        }
        Some(())
    }

    /// `None` if `row` shows no failure.
    pub(super) fn retry(self: &Rc<Self>, row: usize) -> Option<()> {
        let place = self.place_at(row)?;
        matches!(self.status(place)?, Status::Failed(_)).then(|| self.reload(self.tree(|tree| tree.id(place.parent))))
    }

    /// `None` if the key is not for the tree.
    fn key(self: &Rc<Self>, key: &KeyEvent) -> Option<()> {
        let (list, is_star) = (self.list()?, key.typed_text() == Some("*"));
        if !is_star && !matches!(key.key, Key::Left | Key::Right | Key::Enter) {
            return None;
        }
        let row = list.current_row()?;
        // Elsewhere, Alt with Left goes back in an app's history.
        let is_deep = key.modifiers == Modifiers::SHIFT || cfg!(target_os = "macos") && key.modifiers == Modifiers::ALT;
        match key.key {
            Key::Enter => return self.retry(row),
            _ if is_star || is_deep => _ = self.set_expanded_for_user(row, Some(key.key != Key::Left), Extent::Subtree),
            _ if key.modifiers != Modifiers::NONE => return None,
            arrow => match (arrow == Key::Right, self.disclosure(self.place_at(row)?)) {
                (true, Some(false)) | (false, Some(true)) => _ = self.set_expanded_for_user(row, None, Extent::Node),
                (true, _) => {
                    _ = self.parent_row(row + 1).filter(|&parent| parent == row).map(|_| list.choose_row(row + 1))
                }
                (false, _) => _ = self.parent_row(row).map(|parent| list.choose_row(parent)),
            },
        }
        Some(())
    }

    fn parent_row(&self, row: usize) -> Option<usize> {
        let Place { parent, .. } = self.place_at(row)?;
        self.row_of(self.tree(|tree| tree.id(parent)))
    }

    pub(super) fn describe(&self, outline: &mut Description) {
        outline.set_role(Role::Tree);
        outline.set_size_of_set(self.branch(self.root(), |tree, root| Some(tree.shape.child_count(root))).unwrap_or(0));
    }

    pub(super) fn describe_row(&self, row: usize, item: &mut Description) {
        let Some(place) = self.place_at(row) else { return };
        let (level, count) = self.tree(|tree| (tree.shape.depth(place.parent), tree.shape.child_count(place.parent)));
        item.set_role(Role::TreeItem);
        item.set_level(level);
        item.set_position_in_set(place.index);
        item.set_size_of_set(count);
        if self.status(place) == Some(Status::Loading) {
            item.set_busy();
        }
        let disclosure = self.disclosure(place);
        if let Some(is_expanded) = disclosure {
            item.set_expanded(is_expanded);
            item.add_action(Action::Expand);
            item.add_action(Action::Collapse);
        }
        // AccessKit's AT-SPI adapter passes on neither the level nor the state.
        if cfg!(all(unix, not(target_vendor = "apple"))) {
            let state = disclosure.map_or("", |is_expanded| if is_expanded { "expanded, " } else { "collapsed, " });
            item.set_description(format!("{state}level {}", level + 1));
        }
    }
}

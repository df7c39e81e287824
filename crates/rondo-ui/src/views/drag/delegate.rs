//! What a drag asks of the views at its two ends.

use std::cell::RefCell;
use std::rc::Rc;

use super::mark::DropMark;
use super::payload::{Drag, DragOperation, DragOutcome, DropInfo};
use crate::geometry::Point;
use crate::tree::{Interaction, View};

/// Decides what the user drags from a view, like `UIDragInteractionDelegate`. Install one with
/// [`View::set_drag_delegate`].
///
/// Most views need only [`View::on_drag`]. Implement this trait for a view that has many things to drag, as a list
/// does. Its methods never run during layout or drawing.
#[expect(unused_variables, reason = "the names document the methods")]
pub trait DragDelegate: 'static {
    /// Returns what to drag, or `None` for no drag. It is called when a press at `position` in `view` has become a
    /// drag.
    ///
    /// `pressed` is the innermost view that the press hit. It stays [in use](View::is_in_use) until the drag has ended.
    fn begin(&self, view: &View, pressed: &View, position: Point) -> Option<Drag>;

    /// Returns whether the drag's payloads are still right. It is called each time before a target sees them.
    fn renew(&self, view: &View) -> DragRenewal {
        DragRenewal::Unchanged
    }

    /// Called once at the end of each drag that [`begin`](Self::begin) returned, after the drop handler has returned.
    fn end(&self, view: &View, outcome: DragOutcome) {}
}

/// A source's answer to [`DragDelegate::renew`].
#[derive(Debug)]
#[non_exhaustive]
pub enum DragRenewal {
    /// The payloads are still right.
    Unchanged,
    /// The payloads and the count of this drag replace the earlier ones. The image stays.
    Changed(Drag),
    /// What was dragged has gone, so the drag is cancelled.
    Gone,
}

/// Decides what a view does with drops, like `UIDropInteractionDelegate`. Install one with [`View::add_drop_delegate`].
///
/// Most views need only [`View::on_drop`]. Implement this trait for a view with many places to drop on. Its methods
/// never run during layout or drawing.
#[expect(unused_variables, reason = "the names document the methods")]
pub trait DropDelegate: 'static {
    /// Returns what a drop would do now. With `None`, the drag is offered to the view's other delegates and then to its
    /// superviews.
    ///
    /// It is called at each move of the pointer, after each frame, and once more at the drop.
    fn propose(&self, view: &View, drag: &DropInfo) -> Option<DropProposal>;

    /// Called with `true` when this delegate becomes the drag's target. Called with `false` when it stops being the
    /// target, which also happens just before a drop.
    fn hover_changed(&self, view: &View, is_over: bool) {}

    /// Called each time that the drag has rested over `view` for 0.7 s, whether or not it could drop there.
    fn rest(&self, view: &View, drag: &DropInfo) {}
}

type MarkRule = dyn Fn(&View) -> Option<DropMark>;

/// A target's offer to take a drag, returned by [`DropDelegate::propose`].
#[must_use = "a proposal counts only when it is returned"]
pub struct DropProposal {
    pub(super) operation: DragOperation,
    pub(super) outcome: DragOutcome,
    pub(super) perform: Box<dyn FnOnce()>,
    pub(super) mark: Option<Box<MarkRule>>,
}

impl DropProposal {
    /// Creates an offer to do `operation`. `perform` is called if the user drops now, and may start a nested run. The
    /// offer is ignored unless the source [allows](DropInfo::allows) the operation.
    pub fn new(operation: DragOperation, perform: impl FnOnce() + 'static) -> Self {
        Self { operation, outcome: operation.into(), perform: Box::new(perform), mark: None }
    }

    /// Creates an offer by the drag's own source to reorder its content. It is valid whichever operations the source
    /// allows, and the source is told [`DragOutcome::Reordered`].
    pub fn reorder(perform: impl FnOnce() + 'static) -> Self {
        Self { outcome: DragOutcome::Reordered, ..Self::new(DragOperation::Move, perform) }
    }

    pub(super) fn suits(&self, drag: &DropInfo) -> bool {
        self.outcome == DragOutcome::Reordered || drag.allows(self.operation)
    }

    /// Shows where the drop would land, with the mark that `rule` returns for the target view.
    ///
    /// `rule` is also called after each layout, so that the mark keeps up with content that scrolls. It cannot start a
    /// nested run.
    pub fn with_mark(self, rule: impl Fn(&View) -> Option<DropMark> + 'static) -> Self {
        Self { mark: Some(Box::new(rule)), ..self }
    }
}

impl std::fmt::Debug for DropProposal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("DropProposal").field("operation", &self.operation).finish_non_exhaustive()
    }
}

/// In the order in which they are asked.
#[derive(Default)]
struct DropDelegates(RefCell<Vec<Rc<dyn DropDelegate>>>);

impl Interaction for DropDelegates {}

impl View {
    /// Adds `delegate` to this view. It is asked before the view's earlier delegates and its [`on_drop`](Self::on_drop)
    /// handlers.
    pub fn add_drop_delegate(&self, delegate: Rc<dyn DropDelegate>) {
        self.remove_drop_delegate(&*delegate);
        self.interaction_or_default::<DropDelegates>().0.borrow_mut().insert(0, delegate);
    }

    /// Removes `delegate` from this view, if the view has it.
    pub fn remove_drop_delegate(&self, delegate: &dyn DropDelegate) {
        let Some(delegates) = self.interaction::<DropDelegates>() else { return };
        let is_it = |each: &mut Rc<dyn DropDelegate>| std::ptr::addr_eq(Rc::as_ptr(each), delegate);
        let _removed = delegates.0.borrow_mut().extract_if(.., is_it).next();
    }

    pub(super) fn add_last_drop_delegate(&self, delegate: Rc<dyn DropDelegate>) {
        self.interaction_or_default::<DropDelegates>().0.borrow_mut().push(delegate);
    }

    pub(super) fn drop_delegates(&self) -> Vec<Rc<dyn DropDelegate>> {
        self.interaction::<DropDelegates>().map(|delegates| delegates.0.borrow().clone()).unwrap_or_default()
    }
}

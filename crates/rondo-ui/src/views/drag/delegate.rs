//! What a drag asks of the views at its two ends.

use std::cell::RefCell;
use std::rc::Rc;

use super::cargo::{Drag, DragOperation, DragOutcome, DropInfo};
use super::mark::DropMark;
use crate::geometry::Point;
use crate::tree::{Interaction, View};

/// Makes a view the source of drags, like `UIDragInteractionDelegate`. Most views need only [`View::on_drag`]; implement
/// this for one that has many things to drag, as a list does. Its methods run outside the commit.
#[expect(unused_variables, reason = "the names document the methods")]
pub trait DragDelegate: 'static {
    /// What to drag, if anything, after a press at `position` in `view` that hit `pressed`. That view stays
    /// [in use](View::is_in_use) until the drag has ended.
    fn begin(&self, view: &View, pressed: &View, position: Point) -> Option<Drag>;

    /// Whether the drag still stands for what it did. It is asked each time before a target sees the payloads.
    fn renew(&self, view: &View) -> DragRenewal {
        DragRenewal::Unchanged
    }

    /// Called once for each drag that [`begin`](Self::begin) gave, after the target's handler has returned.
    fn end(&self, view: &View, outcome: DragOutcome) {}
}

/// A source's answer to [`DragDelegate::renew`].
#[derive(Debug)]
#[non_exhaustive]
pub enum DragRenewal {
    /// The payloads are still right.
    Unchanged,
    /// These payloads and this count replace the former. The image stays.
    Changed(Drag),
    /// What was dragged has gone, so the drag is cancelled.
    Gone,
}

/// Makes a view the target of drops, like `UIDropInteractionDelegate`. Most views need only [`View::on_drop`]; implement
/// this for one with many places to drop on. Its methods run outside the commit.
#[expect(unused_variables, reason = "the names document the methods")]
pub trait DropDelegate: 'static {
    /// What a drop would do now, or `None` to leave it to the view's other delegates and then to the views around it.
    /// It is asked at each move, after each frame, and once more at the drop.
    fn propose(&self, view: &View, drag: &DropInfo) -> Option<DropProposal>;

    /// Called when this has become the target, and again when it no longer is, which includes just before a drop.
    fn hover_changed(&self, view: &View, is_over: bool) {}

    /// Called once each time that the drag has rested over `view` for a moment, whether or not it could drop there.
    fn rest(&self, view: &View, drag: &DropInfo) {}
}

type MarkRule = dyn Fn(&View) -> Option<DropMark>;

/// A target's offer to take a drag.
#[must_use = "a proposal counts only when it is returned"]
pub struct DropProposal {
    pub(super) operation: DragOperation,
    pub(super) outcome: DragOutcome,
    pub(super) perform: Box<dyn FnOnce()>,
    pub(super) mark: Option<Box<MarkRule>>,
}

impl DropProposal {
    /// An offer to do `operation` by calling `perform`, which may start a nested run. It counts only if the source
    /// [allows](DropInfo::allows) that operation.
    pub fn new(operation: DragOperation, perform: impl FnOnce() + 'static) -> Self {
        Self { operation, outcome: operation.into(), perform: Box::new(perform), mark: None }
    }

    /// An offer by the source itself to give its things another order. It needs no operation to be allowed, and the
    /// source hears [`DragOutcome::Reordered`].
    pub fn reorder(perform: impl FnOnce() + 'static) -> Self {
        Self { outcome: DragOutcome::Reordered, ..Self::new(DragOperation::Move, perform) }
    }

    pub(super) fn suits(&self, drag: &DropInfo) -> bool {
        self.outcome == DragOutcome::Reordered || drag.allows(self.operation)
    }

    /// Shows the mark that `rule` gives for the target. It is asked after each layout, inside the commit, so that the
    /// mark keeps up with content that scrolls.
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
    /// Adds `delegate`, which is asked before this view's earlier ones and before its [`on_drop`](Self::on_drop) handlers.
    pub fn add_drop_delegate(&self, delegate: Rc<dyn DropDelegate>) {
        self.remove_drop_delegate(&*delegate);
        self.interaction_or_default::<DropDelegates>().0.borrow_mut().insert(0, delegate);
    }

    /// Takes `delegate` from this view, if it has it.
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

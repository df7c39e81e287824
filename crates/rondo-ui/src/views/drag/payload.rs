//! What a drag carries, and what its two ends are told.

use std::any::Any;
use std::rc::Rc;

use crate::event::Modifiers;
use crate::geometry::Point;
use crate::tree::{View, WeakView};

const COPY_KEY: Modifiers = if cfg!(target_os = "macos") { Modifiers::ALT } else { Modifiers::CONTROL };

/// What a drop does with the thing that was dragged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DragOperation {
    /// The thing leaves its source. This is the default.
    Move,
    /// The thing also stays in its source. The user asks for this by holding Control, or Option on macOS.
    Copy,
}

/// How a drag has ended. The drag's source is told this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DragOutcome {
    /// A target has taken the thing, so the source should remove it.
    Moved,
    /// A target has taken a copy.
    Copied,
    /// A list has put its own rows in [another order](crate::AnyCollectionView::on_reorder), and keeps them.
    Reordered,
    /// No target has taken the thing, or its item has already left the source.
    Cancelled,
}

impl From<DragOperation> for DragOutcome {
    fn from(operation: DragOperation) -> Self {
        match operation {
            DragOperation::Move => Self::Moved,
            DragOperation::Copy => Self::Copied,
        }
    }
}

/// What a drag carries, and how it looks. The source returns one when a drag begins.
///
/// A drag carries one or more *payloads*, which are values of any Rust type. A target takes the types that it has
/// handlers for.
///
/// ```
/// # use rondo_ui::{Drag, DragOperation, Label};
/// struct Tag(u32);
/// let drag = Drag::new(Tag(7)).with_payload(String::from("Holidays")).only(DragOperation::Copy);
/// ```
#[derive(Clone, Debug, Default)]
#[must_use = "a drag begins only when it is returned from a source's handler"]
pub struct Drag {
    payloads: Vec<Rc<dyn Any>>,
    only: Option<DragOperation>,
    pub(crate) image: Option<View>,
    pub(crate) count: Option<usize>,
}

impl Drag {
    /// Creates a drag that carries `payload`.
    pub fn new(payload: impl Any) -> Self {
        Self::default().with_payload(payload)
    }

    /// Adds a payload of another type, for other targets. It replaces one of the same type.
    pub fn with_payload(mut self, payload: impl Any) -> Self {
        self.payloads.insert(0, Rc::new(payload));
        self
    }

    /// Allows only this operation, whatever keys the user holds.
    pub fn only(self, operation: DragOperation) -> Self {
        Self { only: Some(operation), ..self }
    }

    /// Sets the view that follows the pointer. By default that is a snapshot of the source.
    ///
    /// `image` gets the size that it asks for. If it already has a superview, it stays there and a snapshot of it is
    /// dragged.
    pub fn with_image(self, image: impl AsRef<View>) -> Self {
        Self { image: Some(image.as_ref().clone()), ..self }
    }

    /// Sets how many things are being dragged. A count above one is shown on the image.
    pub fn with_count(self, count: usize) -> Self {
        Self { count: Some(count), ..self }
    }
}

/// Describes a drag to the view under it.
#[derive(Clone, Debug)]
pub struct DropInfo {
    /// The pointer's position in that view's coordinates.
    pub position: Point,
    /// What a drop would do, given what the source allows and the keys that are held.
    pub operation: DragOperation,
    /// The modifier keys held.
    pub modifiers: Modifiers,
    drag: Rc<Drag>,
    source: WeakView,
}

impl DropInfo {
    pub(super) fn new(drag: Rc<Drag>, source: WeakView, position: Point, modifiers: Modifiers) -> Self {
        let asked = if modifiers.contains(COPY_KEY) { DragOperation::Copy } else { DragOperation::Move };
        Self { position, operation: drag.only.unwrap_or(asked), modifiers, drag, source }
    }

    /// Returns the drag's payload of type `T`, if it has one.
    pub fn payload<T: Any>(&self) -> Option<&T> {
        self.drag.payloads.iter().find_map(|payload| payload.downcast_ref())
    }

    /// Returns the view in which the drag began.
    pub fn source(&self) -> Option<View> {
        self.source.upgrade()
    }

    /// Returns whether the user holds the key that asks for a copy.
    pub fn asks_for_copy(&self) -> bool {
        self.modifiers.contains(COPY_KEY)
    }

    /// Returns whether the source allows `operation`.
    pub fn allows(&self, operation: DragOperation) -> bool {
        self.drag.only.is_none_or(|only| only == operation)
    }
}

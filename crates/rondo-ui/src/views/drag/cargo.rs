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
    /// It leaves its source. This is what a plain drag does.
    Move,
    /// It stays in its source too. The user asks for this by holding Control, or Option on macOS.
    Copy,
}

/// How a drag has ended, for its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DragOutcome {
    /// A target has taken it, and the source should give it up.
    Moved,
    /// A target has taken a copy.
    Copied,
    /// A list has put its own rows in [another order](crate::CollectionView::on_reorder), and keeps them.
    Reordered,
    /// Nothing has taken it, or it has gone from its source already.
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

/// What a source hands over when a drag begins: payloads of any Rust types, and how the drag looks.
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
    /// A drag that carries `payload`, which targets of its type can take.
    pub fn new(payload: impl Any) -> Self {
        Self::default().with_payload(payload)
    }

    /// Adds a payload of another type, for other targets. It replaces one of the same type.
    pub fn with_payload(mut self, payload: impl Any) -> Self {
        self.payloads.insert(0, Rc::new(payload));
        self
    }

    /// Allows just this operation, whatever keys are held.
    pub fn only(self, operation: DragOperation) -> Self {
        Self { only: Some(operation), ..self }
    }

    /// Has `image` follow the pointer at the size that it would like, in place of a likeness of the source. A view that
    /// already has a superview stays there, and a likeness of it is dragged.
    pub fn with_image(self, image: impl AsRef<View>) -> Self {
        Self { image: Some(image.as_ref().clone()), ..self }
    }

    /// Says how many things are dragged. More than one shows as a number on the image.
    pub fn with_count(self, count: usize) -> Self {
        Self { count: Some(count), ..self }
    }
}

/// A drag, as a view under it sees it.
#[derive(Clone, Debug)]
pub struct DropInfo {
    /// Where the pointer is in that view.
    pub position: Point,
    /// What a drop would do, as far as the source and the keys held decide.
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

    /// The drag's payload of type `T`, if it has one.
    pub fn payload<T: Any>(&self) -> Option<&T> {
        self.drag.payloads.iter().find_map(|payload| payload.downcast_ref())
    }

    /// The view in which the drag began.
    pub fn source(&self) -> Option<View> {
        self.source.upgrade()
    }

    /// Whether the user holds the key that asks for a copy.
    pub fn asks_for_copy(&self) -> bool {
        self.modifiers.contains(COPY_KEY)
    }

    /// Whether the source allows `operation`.
    pub fn allows(&self, operation: DragOperation) -> bool {
        self.drag.only.is_none_or(|only| only == operation)
    }
}

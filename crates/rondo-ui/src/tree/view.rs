//! Creating views, referring to them, and marking the work that is pending for them.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use super::census::Census;
use super::node::{Behavior, InputOwner, Look, Needs, Node, View, Visibility, WeakView, WindowContext};
use crate::binding::{BindTarget, WeakHandle};
use crate::callback::Slot;
use crate::color::Color;
use crate::pixels::Scale;

struct Plain;

impl Behavior for Plain {
    fn type_name(&self) -> &'static str {
        "View"
    }
}

impl View {
    /// Creates a plain view, to use as a container or as a patch of colour.
    pub fn new() -> Self {
        Self::with_behavior(Rc::new(Plain))
    }

    /// Creates a view that `behavior` measures, lays out, draws and handles events for.
    pub fn with_behavior(behavior: Rc<dyn Behavior>) -> Self {
        let look = Look {
            background: Color::CLEAR,
            corner_radius: 0.0,
            opacity: u8::MAX,
            hidden: false,
            interactive: true,
            enabled: true,
            wants_focus_ring: true,
            cursor: None,
        };
        let node = Rc::new(Node {
            behavior,
            interactions: RefCell::default(),
            part: Cell::default(),
            needs: Cell::new(Needs::LAYOUT | Needs::DISPLAY),
            superview: RefCell::default(),
            subviews: RefCell::default(),
            context: RefCell::default(),
            frame: Cell::default(),
            pixel_frame: Cell::default(),
            transform: Cell::default(),
            is_laying_out: Cell::default(),
            pose: RefCell::default(),
            tracks: RefCell::default(),
            scale: Cell::new(Scale::ONE),
            placement: Slot::default(),
            measurements: RefCell::default(),
            look: Cell::new(look),
            theming: RefCell::default(),
            display_list: RefCell::default(),
            shown: Cell::default(),
            scrolled: Cell::default(),
            visibility: Cell::new(Visibility::Absent),
            frame_callbacks: RefCell::default(),
            accessibility_label: RefCell::default(),
            reuse_count: Cell::default(),
            outdated: Cell::default(),
            refill: Cell::default(),
        });
        Census::record(&node);
        Self(node)
    }

    /// The views of `census` that are still alive, oldest first.
    pub(crate) fn alive_in(census: &Census) -> Vec<View> {
        census.0.borrow().iter().filter_map(|node| node.upgrade()?.downcast().ok()).map(View).collect()
    }

    /// Returns the [`Behavior`] that this view was created with, if its type is `T`.
    pub fn behavior<T: Behavior>(&self) -> Option<Rc<T>> {
        (self.0.behavior.clone() as Rc<dyn Any>).downcast().ok()
    }

    pub(crate) fn own_behavior(&self) -> &dyn Behavior {
        &*self.0.behavior
    }

    /// Returns a weak reference that can be compared and hashed. For a handler, [`bind()`](crate::bind()) is usually
    /// simpler.
    pub fn downgrade(&self) -> WeakView {
        WeakView(Rc::downgrade(&self.0))
    }

    /// Returns a weak reference, which does not keep this view alive. Every ready-made view has the same method.
    pub fn weak(&self) -> WeakHandle<Self> {
        self.downgrade().weak()
    }

    /// This view's parent, if it has one.
    pub fn superview(&self) -> Option<View> {
        self.0.superview.borrow().upgrade()
    }

    pub(crate) fn shared_subviews(&self) -> Rc<Vec<View>> {
        self.0.subviews.borrow().clone()
    }

    /// Iterates over this view, its superview, and so on up to the top of the tree.
    pub fn ancestry(&self) -> impl Iterator<Item = View> + use<> {
        std::iter::successors(Some(self.clone()), View::superview)
    }

    pub(crate) fn context(&self) -> Option<Rc<WindowContext>> {
        self.0.context.borrow().clone()
    }

    pub(crate) fn input_owner(&self) -> Option<Rc<dyn InputOwner>> {
        self.0.context.borrow().as_ref()?.input.get()?.upgrade()
    }

    pub(super) fn has(&self, any_of: Needs) -> bool {
        self.0.needs.get().intersects(any_of)
    }

    /// Clears `needs`, and returns those of them that were set.
    pub(super) fn take(&self, needs: Needs) -> Needs {
        self.0.needs.replace(self.0.needs.get() - needs) & needs
    }

    /// Sets `own` on this view and `above` on its ancestors, and asks for a commit unless one of them already had it.
    pub(super) fn mark(&self, own: Needs, above: Needs) {
        self.0.needs.set(self.0.needs.get() | own);
        for ancestor in self.ancestry().skip(1) {
            if ancestor.0.needs.replace(ancestor.0.needs.get() | above).contains(above) {
                return;
            }
        }
        if let Some(context) = self.context() {
            context.clock.request_commit();
        }
    }

    pub(super) fn mark_for_compose(&self, own: Needs) {
        self.mark(own | Needs::COMPOSE, Needs::COMPOSE);
    }
}

impl WeakView {
    /// The view, if it is still alive.
    pub fn upgrade(&self) -> Option<View> {
        self.0.upgrade().map(View)
    }

    pub(crate) fn is(&self, view: &View) -> bool {
        self.0.as_ptr() == Rc::as_ptr(&view.0)
    }
}

impl BindTarget for View {
    type Strong = Self;

    fn weak(&self) -> WeakHandle<Self> {
        Self::weak(self)
    }
}

impl BindTarget for WeakView {
    type Strong = View;

    fn weak(&self) -> WeakHandle<View> {
        let weak = self.clone();
        WeakHandle::new(move || weak.upgrade())
    }
}

impl PartialEq for WeakView {
    fn eq(&self, other: &Self) -> bool {
        self.0.ptr_eq(&other.0)
    }
}

impl Eq for WeakView {}

impl Hash for WeakView {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.as_ptr().hash(state);
    }
}

impl Default for View {
    fn default() -> Self {
        Self::new()
    }
}

impl PartialEq for View {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for View {}

impl AsRef<View> for View {
    fn as_ref(&self) -> &View {
        self
    }
}

impl std::fmt::Debug for View {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut tuple = f.debug_tuple(self.0.behavior.type_name());
        if let Some(label) = &*self.0.accessibility_label.borrow() {
            tuple.field(label);
        }
        tuple.field(&self.0.frame.get()).finish()
    }
}

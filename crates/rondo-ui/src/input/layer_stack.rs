//! A window's layers, and which of them each kind of input reaches. Nothing here runs user code.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use crate::geometry::Point;
use crate::schedule::ModeGuard;
use crate::tree::{ReuseCount, View, Visibility, WeakView};

/// How a [`Layer`](crate::Layer) treats the pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LayerPolicy {
    /// The layer takes no input, like a tooltip. The pointer reaches whatever is behind it.
    Inert,
    /// The layer's content takes input and the rest of the window works as usual, as with a toast.
    PassThrough,
    /// Escape or a press outside the layer closes it, as with a menu or a popover.
    ///
    /// If the layer's [focus scope](FocusScope) is `Own` or `Menu`, nothing behind the layer takes input. The press
    /// that closes it then has no other effect.
    Transient,
    /// Nothing behind the layer takes input, as with a dialog. Its focus scope is always [`FocusScope::Own`].
    Modal,
}

/// How a [`Layer`](crate::Layer) treats the keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FocusScope {
    /// The layer takes the focus when it opens, and gives it back when it closes. Tab and shortcuts stay inside the
    /// layer.
    Own,
    /// Tab and clicks can move the focus into the layer and out again, as with a toast's button.
    Shared,
    /// The focus never enters the layer. A list of completions uses this to leave the focus in its text field.
    None,
    /// The layer's content receives every key while the focus stays where it is, as with a menu.
    ///
    /// The layer takes over any press that is held when it opens, and keeps the loop in
    /// [`Mode::TRACKING`](rondo_loop::Mode::TRACKING). It closes when its window becomes inactive, when its parent is
    /// disabled, or when a layer with the scope `Own` opens.
    Menu,
}

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(crate) enum Level {
    #[default]
    Ordinary,
    /// In front of all others. This is the shade over a window that a dialog in another window blocks.
    ModalShade,
}

/// The view that opened a layer, as it was then.
#[derive(Clone)]
pub(super) struct Parent {
    pub(super) view: WeakView,
    pub(super) reuse_count: ReuseCount,
    pub(super) was_enabled: bool,
}

pub(crate) struct OpenLayer {
    /// Covers the window, and holds the content.
    pub(crate) view: View,
    pub(crate) content: View,
    policy: LayerPolicy,
    scope: FocusScope,
    pub(super) level: Level,
    pub(super) parent: RefCell<Option<Parent>>,
    /// The view that gets the focus when this layer is next in front.
    pub(super) saved_focus: RefCell<WeakView>,
    pub(super) has_had_focus: Cell<bool>,
    /// Whether another layer blocked its input at the last review.
    pub(super) was_blocked: Cell<bool>,
    pub(super) mode: Cell<Option<ModeGuard>>,
    pub(super) on_close: Cell<Option<Box<dyn FnOnce()>>>,
}

impl OpenLayer {
    pub(crate) fn new(view: View, content: View, policy: LayerPolicy, scope: FocusScope, level: Level) -> Self {
        let (parent, saved_focus, has_had_focus, was_blocked, mode, on_close) = Default::default();
        Self { view, content, policy, scope, level, parent, saved_focus, has_had_focus, was_blocked, mode, on_close }
    }

    pub(crate) fn set_parent(&self, parent: Option<&View>) {
        let note = |view: &View| Parent {
            view: view.downgrade(),
            reuse_count: view.reuse_count(),
            was_enabled: view.is_enabled(),
        };
        self.parent.replace(parent.map(note));
    }

    pub(crate) fn with_first_focus(self, view: WeakView) -> Self {
        Self { saved_focus: RefCell::new(view), ..self }
    }

    pub(crate) fn with_close_handler(self, on_close: impl FnOnce() + 'static) -> Self {
        Self { on_close: Cell::new(Some(Box::new(on_close))), ..self }
    }

    fn is_showing(&self) -> bool {
        self.content.visibility() != Visibility::Absent
    }

    fn policy(&self) -> LayerPolicy {
        if self.content.is_interactive() && self.is_showing() { self.policy } else { LayerPolicy::Inert }
    }

    pub(super) fn scope(&self) -> FocusScope {
        match (self.policy(), self.scope) {
            (LayerPolicy::Modal, _) => FocusScope::Own,
            (LayerPolicy::Inert, FocusScope::Own | FocusScope::Menu) => FocusScope::Shared,
            (_, scope) => scope,
        }
    }

    pub(super) fn takes_pointer(&self) -> bool {
        self.policy() != LayerPolicy::Inert
    }

    pub(super) fn is_transient(&self) -> bool {
        self.policy() == LayerPolicy::Transient
    }

    pub(super) fn is_modal(&self) -> bool {
        self.policy() == LayerPolicy::Modal
    }

    /// Whether this layer blocks all input to the layers behind it.
    pub(super) fn is_barrier(&self) -> bool {
        self.is_modal() || self.is_transient() && matches!(self.scope(), FocusScope::Own | FocusScope::Menu)
    }

    /// Its views that are not hidden, in reading order. The lowest layer is the window's root, and holds the others too.
    pub(crate) fn own_views(&self) -> impl Iterator<Item = View> + use<> {
        let subviews = self.view.unhidden_subviews().into_iter().filter(|subview| !subview.is_layer());
        [self.view.clone()].into_iter().chain(subviews.flat_map(|subview| subview.unhidden_tree()))
    }

    pub(super) fn hit_test(&self, point: Point) -> Option<View> {
        if !self.takes_pointer() {
            return None;
        }
        let subviews = self.view.shared_subviews();
        let mut own = subviews.iter().rev().filter(|subview| !subview.is_layer());
        own.find_map(|subview| subview.hit_test(subview.convert_point_from_window(point)?))
    }
}

/// From back to front. The window's content is the first, and is always there.
pub(super) struct LayerStack(RefCell<Vec<Rc<OpenLayer>>>);

impl LayerStack {
    pub(super) fn new(root: &View) -> Self {
        let content = OpenLayer::new(root.clone(), root.clone(), LayerPolicy::Modal, FocusScope::Own, Level::Ordinary);
        content.has_had_focus.set(true);
        Self(RefCell::new(vec![Rc::new(content)]))
    }

    /// Returns the layer that is in front of the new one, if any is.
    pub(super) fn insert(&self, layer: Rc<OpenLayer>) -> Option<View> {
        let mut layers = self.0.borrow_mut();
        let index = layers.partition_point(|other| other.level <= layer.level);
        layers.insert(index, layer);
        layers.get(index + 1).map(|next| next.view.clone())
    }

    pub(super) fn take_first(&self, which: impl Fn(&OpenLayer) -> bool) -> Option<Rc<OpenLayer>> {
        self.0.borrow_mut().extract_if(1.., |layer| which(layer)).next()
    }

    /// All but the window's content.
    pub(super) fn raised(&self) -> Vec<Rc<OpenLayer>> {
        self.0.borrow()[1..].to_vec()
    }

    /// The layers that a user can see without looking past a modal one in this window.
    pub(super) fn in_sight(&self) -> Vec<Rc<OpenLayer>> {
        let mut layers = self.starting_at_last(|layer| layer.is_modal() && layer.level == Level::Ordinary);
        layers.retain(|layer| layer.is_showing() && layer.level == Level::Ordinary);
        layers
    }

    pub(super) fn in_key_reach(&self) -> Vec<Rc<OpenLayer>> {
        let mut layers = self.starting_at_last(|layer| matches!(layer.scope(), FocusScope::Own | FocusScope::Menu));
        layers.retain(|layer| layer.is_showing());
        layers
    }

    pub(super) fn in_focus_reach(&self) -> Vec<Rc<OpenLayer>> {
        let mut layers = self.starting_at_last(|layer| layer.scope() == FocusScope::Own);
        layers.retain(|layer| layer.is_showing() && matches!(layer.scope(), FocusScope::Own | FocusScope::Shared));
        layers
    }

    /// The frontmost layer that keeps the focus.
    pub(super) fn focus_scope(&self) -> Rc<OpenLayer> {
        let layers = self.0.borrow();
        layers[last(&layers, |layer| layer.scope() == FocusScope::Own)].clone()
    }

    /// The frontmost menu.
    pub(super) fn front_menu(&self) -> Option<Rc<OpenLayer>> {
        let layers = self.0.borrow();
        let layer = &layers[last(&layers, |layer| matches!(layer.scope(), FocusScope::Own | FocusScope::Menu))];
        (layer.scope() == FocusScope::Menu).then(|| layer.clone())
    }

    pub(super) fn focus_reaches(&self, view: &View) -> bool {
        let layers = self.0.borrow();
        let index = index_of(&layers, view);
        index >= last(&layers, |layer| layer.scope() == FocusScope::Own)
            && matches!(layers[index].scope(), FocusScope::Own | FocusScope::Shared)
    }

    /// The window's root is around every layer, and so sees what any of them is sent.
    pub(super) fn input_reaches(&self, view: &View) -> bool {
        let layers = self.0.borrow();
        layers.len() == 1 || *view == layers[0].view || index_of(&layers, view) >= lowest_reached(&layers)
    }

    /// The view that the pointer hits at `point`. If it misses all content, the result is the layer that blocks it.
    pub(super) fn hit_test(&self, point: Point) -> Option<View> {
        let layers = self.0.borrow();
        let reached = &layers[lowest_reached(&layers)..];
        let stopper = || Some(reached[0].view.clone()).filter(|_| layers[0].view.bounds().contains(point));
        reached.iter().rev().find_map(|layer| layer.hit_test(point)).or_else(stopper)
    }

    pub(super) fn save_focus(&self, view: &View) {
        let layers = self.0.borrow();
        layers[index_of(&layers, view)].saved_focus.replace(view.downgrade());
    }

    /// When the focus moves to another layer, the layer that had it remembers where to restore it.
    pub(super) fn note_focus_move(&self, from: Option<&View>, to: Option<&View>) {
        let layers = self.0.borrow();
        let new_holder = to.map(|view| index_of(&layers, view));
        if let Some(index) = new_holder {
            layers[index].saved_focus.take();
        }
        let is_lent = |view: &&View| {
            new_holder.is_some_and(|new_holder| new_holder != index_of(&layers, view)) || !self.focus_reaches(view)
        };
        from.filter(is_lent).inspect(|view| self.save_focus(view));
    }

    pub(super) fn forget_saved_focus(&self, subtree: &View) {
        for layer in self.0.borrow().iter() {
            if layer.saved_focus.borrow().upgrade().is_some_and(|view| view.is_descendant_of(subtree)) {
                layer.saved_focus.take();
            }
        }
    }

    /// Whether a matching view will get the focus back, or has opened a layer that takes input.
    pub(super) fn involves(&self, is_it: impl Fn(&WeakView) -> bool) -> bool {
        self.0.borrow().iter().any(|layer| {
            let parent = layer.parent.borrow().clone().filter(|_| layer.policy != LayerPolicy::Inert);
            is_it(&layer.saved_focus.borrow()) || parent.is_some_and(|parent| is_it(&parent.view))
        })
    }

    fn starting_at_last(&self, which: impl Fn(&OpenLayer) -> bool) -> Vec<Rc<OpenLayer>> {
        let layers = self.0.borrow();
        layers[last(&layers, which)..].to_vec()
    }
}

fn last(layers: &[Rc<OpenLayer>], which: impl Fn(&OpenLayer) -> bool) -> usize {
    layers.iter().rposition(|layer| which(layer)).unwrap_or(0)
}

/// The index of the backmost layer that takes input. A submenu lets input through to the menus that opened it.
fn lowest_reached(layers: &[Rc<OpenLayer>]) -> usize {
    let barrier = last(layers, OpenLayer::is_barrier);
    let is_menu = |layer: &OpenLayer| layer.scope() == FocusScope::Menu;
    if !is_menu(&layers[barrier]) {
        return barrier;
    }
    let behind_menus = last(layers, |layer| layer.is_barrier() && !is_menu(layer));
    (behind_menus..barrier).find(|&index| is_menu(&layers[index])).unwrap_or(barrier)
}

fn index_of(layers: &[Rc<OpenLayer>], view: &View) -> usize {
    let holder = if layers.len() > 1 { view.ancestry().find(View::is_layer) } else { None };
    holder.map_or(0, |holder| last(layers, |layer| layer.view == holder))
}

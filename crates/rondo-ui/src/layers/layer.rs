//! A view in front of a window's content.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::anchor::{Anchor, Edge};
use crate::accessibility::Description;
use crate::callback::Slot;
use crate::color::Color;
use crate::event::{KeyEvent, Response};
use crate::geometry::Rect;
use crate::input::{Dispatcher, FocusScope, LayerPolicy, Level, OpenLayer};
use crate::paint::Canvas;
use crate::shortcut::{Shortcut, Shortcuts};
use crate::tree::{Behavior, View, Visibility, WeakView};
use crate::view_handle::view_handle;

const SHADE: Color = Color::dynamic(Color::BLACK.with_alpha(0.3), Color::BLACK.with_alpha(0.5));
const CARD: Color = Color::dynamic(Color::BACKGROUND, Color::SECONDARY_BACKGROUND);
const CARD_EDGE: Color = Color::dynamic(Color::BLACK.with_alpha(0.14), Color::WHITE.with_alpha(0.24));
const SHADOW: Color = Color::dynamic(Color::BLACK.with_alpha(0.2), Color::BLACK.with_alpha(0.5));

/// What a [`Layer`] draws behind its content.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LayerStyle {
    /// Nothing.
    Bare,
    /// A card with round corners and a soft shadow.
    Card,
    /// A translucent shade that dims the whole window.
    Shade,
    /// A card in front of a shade, like a dialog.
    Sheet,
}

/// Shows any view in front of a window's content. Dialogs, menus, popovers, tooltips and toasts are all built on
/// layers.
///
/// ```
/// # use rondo_ui::{Anchor, AnchorAlignment, FocusScope, Label, Layer, LayerPolicy, TextField};
/// # let (field, suggestions) = (TextField::new(), Label::new("Ada"));
/// let completions = Layer::new(&suggestions, LayerPolicy::Transient);
/// completions.set_focus_scope(FocusScope::None);
/// completions.open(Anchor::view(&field).align(AnchorAlignment::Stretch));
/// ```
///
/// A `Layer` is a cheap handle, and dropping it does not close the layer. A closed layer can be opened again.
///
/// It dereferences to a view that covers the whole window. That view receives the input which the layer blocks.
#[derive(Clone)]
pub struct Layer {
    view: View,
    state: Rc<State>,
}

view_handle!(Layer, view: View, state);

struct State {
    content: View,
    policy: LayerPolicy,
    scope: Cell<FocusScope>,
    level: Cell<Level>,
    style: Cell<LayerStyle>,
    anchor: RefCell<Option<Anchor>>,
    /// Where the anchor was at the last layout.
    area: Cell<Rect>,
    /// Where the card was at the last layout, unless the content was hidden.
    card: Cell<Option<Rect>>,
    parent: RefCell<Option<WeakView>>,
    first_focus: RefCell<WeakView>,
    description: RefCell<Option<Description>>,
    shortcuts: Shortcuts,
    on_close: Slot<dyn Fn()>,
}

impl Layer {
    /// Creates a closed layer that shows `content` on a card, at the content's preferred size.
    ///
    /// The [focus scope](Self::set_focus_scope) starts as `Own` for a modal or transient layer, `Shared` for a
    /// pass-through layer, and `None` for an inert one.
    ///
    /// # Panics
    /// Panics in the same cases as [`View::add_subview`].
    #[track_caller]
    pub fn new(content: impl AsRef<View>, policy: LayerPolicy) -> Self {
        let scope = match policy {
            LayerPolicy::Inert => FocusScope::None,
            LayerPolicy::PassThrough => FocusScope::Shared,
            LayerPolicy::Transient | LayerPolicy::Modal => FocusScope::Own,
        };
        let state = Rc::new(State {
            content: content.as_ref().clone(),
            policy,
            scope: Cell::new(scope),
            level: Cell::default(),
            style: Cell::new(LayerStyle::Card),
            anchor: RefCell::default(),
            area: Cell::default(),
            card: Cell::default(),
            parent: RefCell::default(),
            first_focus: RefCell::default(),
            description: RefCell::default(),
            shortcuts: Shortcuts::default(),
            on_close: Slot::default(),
        });
        let view = View::with_behavior(state.clone());
        view.add_subview(content);
        Self { view, state }
    }

    /// The view that the layer shows. Removing that view from its superview closes the layer.
    pub fn content(&self) -> &View {
        &self.state.content
    }

    /// Sets what is drawn behind the content.
    pub fn set_style(&self, style: LayerStyle) {
        self.state.style.set(style);
        self.set_needs_display();
    }

    /// Sets how the layer treats the keyboard. The change applies the next time the layer opens.
    pub fn set_focus_scope(&self, scope: FocusScope) {
        self.state.scope.set(scope);
    }

    /// Gives `view` the focus when the layer opens. By default, the first view that can take the focus gets it.
    pub fn set_first_focus(&self, view: impl AsRef<View>) {
        self.state.first_focus.replace(view.as_ref().downgrade());
    }

    /// Sets the view that the layer belongs to. By default, that is the anchor's view.
    ///
    /// The layer inherits its parent's theme. It closes when the parent is removed or hidden, when the list cell around
    /// the parent is reused, or when the layer that contains the parent closes.
    pub fn set_parent(&self, view: impl AsRef<View>) {
        self.state.parent.replace(Some(view.as_ref().downgrade()));
    }

    /// Describes the layer to screen readers.
    pub fn set_description(&self, description: Description) {
        self.state.description.replace(Some(description));
        self.set_needs_display();
    }

    /// Adds a shortcut that works while keys reach this layer. See [`Window::on_shortcut`](crate::Window::on_shortcut).
    pub fn on_shortcut(&self, shortcut: impl Into<Shortcut>, handler: impl Fn() + 'static) {
        self.state.shortcuts.set(shortcut.into(), Rc::new(handler));
    }

    /// Calls `handler` each time the layer has closed, for whatever reason.
    ///
    /// The handler replaces any earlier one. See also [when handlers run](View#when-handlers-run).
    pub fn on_close(&self, handler: impl Fn() + 'static) {
        self.state.on_close.set(Rc::new(handler));
    }

    /// Opens the layer at `anchor`, in front of the window's other layers. If it is already open in that window, it
    /// only moves.
    ///
    /// The layer does not open if its anchor or its parent is hidden or is not in a window.
    #[track_caller]
    pub fn open(&self, anchor: impl Into<Anchor>) {
        let anchor = anchor.into();
        let (parent, is_present) = (self.parent(&anchor), |view: &View| view.visibility() != Visibility::Absent);
        let has_parent = self.state.parent.borrow().is_none() || parent.as_ref().is_some_and(is_present);
        let root =
            anchor.target().filter(|view| has_parent && is_present(view)).and_then(|view| view.ancestry().last());
        self.state.anchor.replace(Some(anchor));
        self.set_needs_layout();
        if self.superview().is_some() && self.superview() == root {
            return self.dispatcher().iter().for_each(|dispatcher| dispatcher.set_layer_parent(self, parent.as_ref()));
        }
        self.close();
        if self.content().superview().as_ref() != Some(&self.view) {
            self.add_subview(self.content());
        }
        let Some(dispatcher) = root.and_then(|root| root.dispatcher()).filter(|_| !self.is_open()) else { return };
        let State { content, policy, scope, level, first_focus, .. } = &*self.state;
        let (state, first_focus) = (self.state.clone(), first_focus.borrow().clone());
        let layer = OpenLayer::new(self.view.clone(), content.clone(), *policy, scope.get(), level.get())
            .with_first_focus(first_focus)
            .with_close_handler(move || state.on_close.get().into_iter().for_each(|handler| handler()));
        layer.set_parent(parent.as_ref());
        self.lend_theme(parent.as_ref().map(View::theme));
        dispatcher.open_layer(layer);
    }

    /// Closes the layer and any layers that it opened. The focus returns to where it was.
    pub fn close(&self) {
        self.remove_from_superview();
    }

    /// Whether the layer is open.
    pub fn is_open(&self) -> bool {
        self.context().is_some()
    }

    pub(crate) fn set_level(&self, level: Level) {
        self.state.level.set(level);
    }

    /// Whether this is only the shade for a dialog in another window.
    pub(crate) fn is_modal_shade(&self) -> bool {
        self.state.level.get() == Level::ModalShade
    }

    fn parent(&self, anchor: &Anchor) -> Option<View> {
        self.state.parent.borrow().as_ref().map_or_else(|| anchor.parent(), WeakView::upgrade)
    }

    fn follow_anchor(&self, in_front: &[Self]) {
        let Some(anchor) = self.state.anchor.borrow().clone() else { return };
        self.lend_theme(self.parent(&anchor).as_ref().map(View::theme));
        let Some(mut area) = anchor.area() else { return };
        let is_ahead = |other: &&Self| {
            other.state.anchor.borrow().as_ref().is_some_and(|its| its.stacking_place() == anchor.stacking_place())
        };
        if let Some(((edge, _), ahead)) = anchor.stacking_place().zip(in_front.iter().find(is_ahead)) {
            area = beyond(area, ahead.content().frame(), edge);
        }
        if self.state.area.replace(area) != area {
            self.set_needs_layout();
        }
    }
}

/// What is left of `area` when `taken` lies at its `edge`.
fn beyond(area: Rect, taken: Rect, edge: Edge) -> Rect {
    match edge {
        Edge::Top => area.split_top(taken.bottom() - area.y).1,
        Edge::Bottom => area.split_top(taken.y - area.y).0,
        Edge::Left => Rect { x: taken.right(), width: area.right() - taken.right(), ..area },
        Edge::Right => Rect { width: taken.x - area.x, ..area },
    }
}

/// Lays out what is dirty in a window, and has each layer follow its anchor.
pub(crate) fn lay_out_window(root: &View, dispatcher: &Dispatcher) {
    root.layout_if_needed();
    let layers: Vec<_> = dispatcher.raised_layers().iter().filter_map(View::layer).collect();
    let is_stacked = |index: &usize| {
        layers[*index].state.anchor.borrow().as_ref().is_some_and(|each| each.stacking_place().is_some())
    };
    // A layer that is anchored to a view depends on a layer behind it. One on a window's edge depends on those in
    // front.
    let (stacked, anchored): (Vec<_>, Vec<_>) = (0..layers.len()).partition(is_stacked);
    for index in stacked.into_iter().rev().chain(anchored) {
        layers[index].follow_anchor(&layers[index + 1..]);
        root.layout_if_needed();
    }
}

impl View {
    /// The layer that contains this view, or `None` if the view is part of the window's own content.
    pub fn layer(&self) -> Option<Layer> {
        self.ancestry().find_map(|view| Some(Layer { state: view.behavior()?, view }))
    }
}

impl Behavior for State {
    fn layout(&self, view: &View) {
        let Some(anchor) = self.anchor.borrow().clone() else { return };
        // The area of a stacked layer depends on the other layers, so `follow_anchor` has computed it.
        let area =
            if anchor.stacking_place().is_some() { self.area.get() } else { anchor.area().unwrap_or(self.area.get()) };
        let frame = anchor.place(&self.content, area, view.bounds());
        let snap = |length: f64| view.scale().align(length);
        let frame = Rect { x: snap(frame.x), y: snap(frame.y), ..frame };
        self.content.set_frame(frame);
        let card = (!self.content.is_hidden()).then_some(frame);
        if self.card.replace(card) != card {
            view.set_needs_display();
        }
    }

    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        let (style, card, theme) = (self.style.get(), self.content.frame(), view.theme());
        if self.content.is_hidden() {
            return;
        }
        if let LayerStyle::Shade | LayerStyle::Sheet = style {
            canvas.fill_rect(canvas.bounds(), SHADE);
        }
        let (radius, depth) = match (style, self.policy) {
            (LayerStyle::Bare | LayerStyle::Shade, _) => return,
            (LayerStyle::Sheet, _) => (theme.panel_radius(), 6.0),
            (LayerStyle::Card, LayerPolicy::Inert) => (theme.corner_radius(), 2.0),
            (LayerStyle::Card, _) => (theme.corner_radius().midpoint(theme.panel_radius()), 4.0),
        };
        let hairline = 1.0 / view.scale_factor();
        canvas.draw_shadow(Rect { y: card.y + depth, ..card }, radius, 4.0 * depth, SHADOW);
        canvas.fill_rounded_rect(card.inset(-hairline, -hairline), radius + hairline, CARD_EDGE);
        canvas.fill_rounded_rect(card, radius, CARD);
    }

    fn handle_shortcut(&self, _: &View, key: &KeyEvent) -> Response {
        self.shortcuts.perform(key)
    }

    fn describe(&self, _: &View) -> Option<Description> {
        self.description.borrow().clone()
    }

    fn type_name(&self) -> &'static str {
        "Layer"
    }
}

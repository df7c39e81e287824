//! A window's layers, focus and shortcuts.

use std::rc::Rc;

use super::Window;
use crate::accessibility::Politeness;
use crate::event::EditAction;
use crate::input::LayerPolicy;
use crate::layers::{Anchor, Layer, LayerStyle};
use crate::shortcut::{HeldKey, Shortcut};
use crate::tree::View;

impl Window {
    /// Shows `overlay` over the whole window as a [modal](LayerPolicy::Modal) layer. Call
    /// [`remove_from_superview`](View::remove_from_superview) on the overlay to close it.
    ///
    /// The overlay takes the focus, Tab stays inside it, and the window's shortcuts are suspended. While it is hidden
    /// or not [interactive](View::set_interactive), it blocks nothing.
    #[track_caller]
    pub fn add_overlay(&self, overlay: impl AsRef<View>) {
        let overlay = overlay.as_ref();
        if overlay.superview().is_some() && overlay.superview().as_ref() == self.0.dispatcher.raised_layers().last() {
            return;
        }
        let layer = Layer::new(overlay, LayerPolicy::Modal);
        layer.set_style(LayerStyle::Bare);
        layer.open(Anchor::whole_window(self));
    }

    /// The view that has the keyboard focus in this window, if any.
    pub fn focused_view(&self) -> Option<View> {
        self.0.dispatcher.focused()
    }

    /// The innermost view under the pointer.
    pub fn hovered_view(&self) -> Option<View> {
        self.0.dispatcher.hovered()
    }

    /// Whether a mouse button, a finger or a pen is pressing any of this window's views.
    pub fn is_pointer_down(&self) -> bool {
        self.0.dispatcher.is_pointer_down()
    }

    /// The open layers, from back to front.
    pub fn layers(&self) -> Vec<Layer> {
        self.0
            .dispatcher
            .raised_layers()
            .iter()
            .filter_map(View::layer)
            .filter(|layer| !layer.is_modal_shade())
            .collect()
    }

    /// Whether the focused view, or one of its ancestors, can perform `action` now.
    pub fn can_perform_edit(&self, action: EditAction) -> bool {
        self.0.dispatcher.performer_of(action).is_some()
    }

    /// Sends [`Event::Edit`](crate::Event::Edit) to the focused view, or to its nearest ancestor that can perform
    /// `action`.
    pub fn perform_edit(&self, action: EditAction) {
        self.0.dispatcher.perform_edit(action);
    }

    /// Makes a screen reader speak `text` once. See [`View::announce`].
    pub fn announce(&self, text: &str, politeness: Politeness) {
        self.0.root.announce(text, politeness);
    }

    /// Takes the focus from whichever view has it.
    pub fn resign_focus(&self) {
        self.focused_view().inspect(View::resign_focus);
    }

    /// Calls `handler` with the [focused view](Self::focused_view) whenever the focus moves. The handler replaces any
    /// earlier one.
    pub fn on_focus_change(&self, handler: impl Fn(Option<View>) + 'static) {
        if self.is_open() {
            self.0.root.on_focus_change(handler);
        }
    }

    /// Calls `handler` when the user presses `shortcut`. The handler replaces any earlier one for the same shortcut.
    ///
    /// ```no_run
    /// # use rondo_ui::{App, Key, Shortcut, Window};
    /// # fn install(app: App, window: Window) {
    /// window.on_shortcut(Shortcut::command('q'), move || app.quit());
    /// window.on_shortcut(Key::Function(1), || println!("Help"));
    /// # }
    /// ```
    ///
    /// The focused view gets the key first, so a shortcut does not disturb typing in a field. Holding the key down does
    /// not repeat the shortcut. Shortcuts are suspended while a dialog, a menu or another layer has the keyboard.
    pub fn on_shortcut(&self, shortcut: impl Into<Shortcut>, handler: impl Fn() + 'static) {
        if self.is_open() {
            self.0.shortcuts.set(shortcut.into(), Rc::new(handler));
        }
    }

    /// Like [`on_shortcut`](Self::on_shortcut), but the shortcut applies only while `rule` returns `true`. Otherwise
    /// the key is passed on, for example to the menu bar.
    pub fn on_shortcut_if(
        &self,
        shortcut: impl Into<Shortcut>,
        rule: impl Fn() -> bool + 'static,
        handler: impl Fn() + 'static,
    ) {
        self.set_shortcut(shortcut.into(), HeldKey::ActsOnce, Rc::new(rule), Rc::new(handler));
    }

    pub(crate) fn set_shortcut(
        &self,
        shortcut: Shortcut,
        held_key: HeldKey,
        rule: Rc<dyn Fn() -> bool>,
        handler: Rc<dyn Fn()>,
    ) {
        if self.is_open() {
            self.0.shortcuts.set_if(shortcut, held_key, rule, handler);
        }
    }

    /// Removes a [shortcut](Self::on_shortcut).
    pub fn remove_shortcut(&self, shortcut: impl Into<Shortcut>) {
        self.0.shortcuts.remove(shortcut.into());
    }
}

impl Anchor {
    /// Anchors a layer in the middle of `window`. Add [`edge`](Self::edge) to put it just inside one of the window's
    /// edges.
    pub fn window(window: &Window) -> Self {
        Self::in_window_of(window.root())
    }

    /// Makes a layer's content fill all of `window`.
    pub fn whole_window(window: &Window) -> Self {
        Self::over_window_of(window.root())
    }
}

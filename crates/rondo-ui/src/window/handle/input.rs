//! A window's layers, focus and shortcuts.

use std::rc::Rc;

use super::Window;
use crate::accessibility::Politeness;
use crate::event::EditAction;
use crate::input::LayerPolicy;
use crate::layers::{Anchor, Layer, LayerStyle};
use crate::shortcut::Shortcut;
use crate::tree::View;

impl Window {
    /// Lays `overlay` over the whole window as a [modal](LayerPolicy::Modal) layer, until it is
    /// [removed](View::remove_from_superview). It takes the focus, Tab stays inside it, and the window's shortcuts rest.
    /// While it is hidden or not [interactive](View::set_interactive), it holds nothing up.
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

    /// The view that gets this window's keys, if one has the focus.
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
        self.0.dispatcher.raised_layers().iter().filter_map(View::layer).filter(|layer| !layer.is_veil()).collect()
    }

    /// Whether the focused view, or a view around it, can do `action` now.
    pub fn can_perform_edit(&self, action: EditAction) -> bool {
        self.0.dispatcher.performer_of(action).is_some()
    }

    /// Sends [`Event::Edit`](crate::Event::Edit) to the first view, from the focus outwards, that can do `action`.
    pub fn perform_edit(&self, action: EditAction) {
        self.0.dispatcher.perform_edit(action);
    }

    /// Has a screen reader say `text` once, as [`View::announce`] does.
    pub fn announce(&self, text: &str, politeness: Politeness) {
        self.0.root.announce(text, politeness);
    }

    /// Takes the focus from whichever view has it.
    pub fn resign_focus(&self) {
        self.focused_view().inspect(View::resign_focus);
    }

    /// Calls `handler`, in place of any earlier one, with the [focused view](Self::focused_view) whenever that changes.
    pub fn on_focus_change(&self, handler: impl Fn(Option<View>) + 'static) {
        if self.is_open() {
            self.0.root.on_focus_change(handler);
        }
    }

    /// Calls `handler`, in place of any earlier one, when `shortcut` is pressed and no view takes the key. So typing in
    /// a field outranks it. A held key does not repeat it, and it rests under a dialog, a menu or any other
    /// layer that has the keys.
    ///
    /// Like all of a window's handlers it runs in the common modes, may start a nested run, and is dropped when the
    /// window closes.
    ///
    /// ```no_run
    /// # use rondo_ui::{App, Key, Shortcut, Window};
    /// # fn install(app: App, window: Window) {
    /// window.on_shortcut(Shortcut::command('q'), move || app.quit());
    /// window.on_shortcut(Key::Function(1), || println!("Help"));
    /// # }
    /// ```
    pub fn on_shortcut(&self, shortcut: impl Into<Shortcut>, handler: impl Fn() + 'static) {
        if self.is_open() {
            self.0.shortcuts.set(shortcut.into(), Rc::new(handler));
        }
    }

    /// As [`on_shortcut`](Self::on_shortcut), but only while `rule` holds. Otherwise the key goes on, to a menu bar for one.
    pub fn on_shortcut_if(
        &self,
        shortcut: impl Into<Shortcut>,
        rule: impl Fn() -> bool + 'static,
        handler: impl Fn() + 'static,
    ) {
        if self.is_open() {
            self.0.shortcuts.set_if(shortcut.into(), Rc::new(rule), Rc::new(handler));
        }
    }

    /// Takes back a [shortcut](Self::on_shortcut).
    pub fn remove_shortcut(&self, shortcut: impl Into<Shortcut>) {
        self.0.shortcuts.remove(shortcut.into());
    }
}

impl Anchor {
    /// The middle of `window`, or with [`edge`](Self::edge) a place just inside that edge.
    pub fn window(window: &Window) -> Self {
        Self::in_window_of(window.root())
    }

    /// All of `window`.
    pub fn whole_window(window: &Window) -> Self {
        Self::over_window_of(window.root())
    }
}

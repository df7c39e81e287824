//! Routes a key: first to the focused view, then to Tab and the context menu, and last to shortcuts.

use super::dispatcher::Dispatcher;
use super::recipient::Recipient;
use crate::event::{ContextMenuEvent, EditAction, Event, Key, KeyEvent, Modifiers, PointerId, Response};
use crate::tree::{FocusPolicy, View};

impl Dispatcher {
    pub(super) fn key_down(&self, key: KeyEvent) -> Response {
        self.composition.note_typing();
        if let Some(grab) = self.grab() {
            grab.key_down(&key);
            return Response::Handled;
        }
        // Escape cancels a drag, so it goes first to the pressed view, which may not have the focus.
        if key.key == Key::Escape
            && let Some(press) = self.press(PointerId::MOUSE)
            && press.holder().offer(&Event::KeyDown(key.clone())) == Response::Handled
        {
            return Response::Handled;
        }
        if key.key != Key::Other {
            self.set_focus_shown(true);
        }
        if self.send(&self.key_target(), &Event::KeyDown(key.clone())).is_some() {
            return Response::Handled;
        }
        let handled = match (key.key, key.modifiers) {
            (Key::Tab, Modifiers::NONE | Modifiers::SHIFT) => self.tab(key.modifiers),
            (Key::Menu, Modifiers::NONE) | (Key::Function(10), Modifiers::SHIFT) => {
                self.send(&self.key_target(), &Event::ContextMenu(ContextMenuEvent { position: None })).is_some()
            }
            _ => false,
        };
        // A shortcut for the exact key wins over a shortcut for one of its aliases.
        let exact = || KeyEvent { aliases: Vec::new(), ..key.clone() };
        let handled = handled || !key.aliases.is_empty() && self.perform_shortcut(&exact());
        Response::handled_if(handled || self.perform_shortcut(&key))
    }

    /// The view that keys go to first.
    pub(crate) fn key_target(&self) -> View {
        self.layers.front_menu().map_or_else(|| self.first_responder(), |layer| layer.content.clone())
    }

    /// The focused view, or else the view that receives keys by default.
    pub(super) fn first_responder(&self) -> View {
        let scope = self.layers.focus_scope();
        let by_default = |view: &View| view.focus_policy() == FocusPolicy::ByDefault && view.is_enabled();
        self.focused().or_else(|| scope.own_views().find(by_default)).unwrap_or_else(|| scope.content.clone())
    }

    /// The focused view, unless a menu has its keys.
    pub(crate) fn typing_focus(&self) -> Option<View> {
        self.focused().filter(|view| self.layers.input_reaches(view))
    }

    /// For keys that were typed before a layer came over `view`.
    pub(crate) fn offer_late_key(&self, view: &View, event: &Event) {
        Recipient::of(view).offer(event);
    }

    pub(crate) fn focus_reaches(&self, view: &View) -> bool {
        self.can_focus(view) && self.layers.input_reaches(view)
    }

    pub(crate) fn performer_of(&self, action: EditAction) -> Option<View> {
        self.first_responder()
            .ancestry()
            .find(|view| view.is_enabled() && view.own_behavior().can_perform(view, action))
    }

    pub(crate) fn perform_edit(&self, action: EditAction) {
        let Some((view, this)) = self.performer_of(action).zip(self.this.upgrade()) else { return };
        if self.context.modes.is_committing() {
            self.when_safe(&view.clone(), move || _ = this.send(&view, &Event::Edit(action)));
        } else {
            self.send(&view, &Event::Edit(action));
        }
    }

    fn tab(&self, modifiers: Modifiers) -> bool {
        if self.layers.front_menu().is_some() {
            return false;
        }
        let mut order: Vec<_> = self.layers.in_focus_reach().iter().flat_map(|layer| layer.own_views()).collect();
        if modifiers == Modifiers::SHIFT {
            order.reverse();
        }
        let focused = self.focused();
        let after_focus = order.iter().position(|view| Some(view) == focused.as_ref()).map_or(0, |index| index + 1);
        order.rotate_left(after_focus);
        order.into_iter().find(View::takes_focus).inspect(|next| self.move_focus_to(next)).is_some()
    }

    pub(super) fn move_focus_to(&self, view: &View) {
        self.set_focus_shown(true);
        view.scroll_into_view();
        view.focus();
    }

    /// Asks each layer that keys reach, from the top. Escape dismisses the first that a press outside would.
    fn perform_shortcut(&self, key: &KeyEvent) -> bool {
        self.layers.in_key_reach().iter().rev().any(|layer| {
            let takes = |view: View| {
                !view.is_outdated()
                    && view.is_enabled()
                    && view.own_behavior().handle_shortcut(&view, key) == Response::Handled
            };
            if layer.own_views().any(takes) {
                return true;
            }
            let dismisses = (key.key, key.modifiers) == (Key::Escape, Modifiers::NONE) && layer.is_transient();
            if dismisses && !key.is_repeat {
                layer.view.remove_from_superview();
            }
            dismisses
        })
    }
}

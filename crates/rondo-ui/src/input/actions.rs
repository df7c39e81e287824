//! Doing what a screen reader asks for.

use std::rc::Rc;
use std::time::Instant;

use super::dispatcher::Dispatcher;
use super::layer_stack::OpenLayer;
use super::recipient::Recipient;
use crate::accessibility::AccessibilityAction;
use crate::event::{ContextMenuEvent, Event, PointerEvent, PointerId, Response};
use crate::tree::View;

/// A screen reader's request, in the toolkit's terms.
pub(crate) enum Request {
    Focus,
    ScrollIntoView,
    ContextMenu,
    /// Close the menus that the view has opened, and then ask the view itself to collapse.
    Collapse,
    Action(AccessibilityAction),
}

impl Dispatcher {
    pub(crate) fn perform(&self, view: &View, request: Request, time: Instant) {
        self.close_layers_of_gone_items();
        match request {
            // The view is behind its open menu, so the usual check that input reaches it would fail.
            Request::Collapse => {
                let is_its = |layer: &&Rc<OpenLayer>| {
                    layer.is_transient() && layer.parent.borrow().as_ref().is_some_and(|parent| parent.view.is(view))
                };
                self.layers.raised().iter().filter(is_its).for_each(|layer| layer.view.remove_from_superview());
                if self.is_ready(view) {
                    Recipient::of(view).offer(&Event::Accessibility(AccessibilityAction::Collapse));
                }
            }
            _ if !self.is_ready(view) => {}
            Request::Focus if view.takes_focus() => self.move_focus_to(view),
            Request::Focus => {}
            Request::ScrollIntoView => view.scroll_into_view(),
            Request::ContextMenu => {
                let request = |position| Event::ContextMenu(ContextMenuEvent { position });
                // An ancestor needs a position to tell which of its parts is meant, as a list does for a row.
                if Recipient::of(view).offer(&request(None)) == Response::Ignored {
                    // It may lie under a header, or outside its list.
                    view.scroll_into_view();
                    view.window().inspect(|window| window.layout_if_needed());
                    self.send(view, &request(Some(view.frame_in_window().center())));
                }
            }
            Request::Action(AccessibilityAction::Expand) => {
                if Recipient::of(view).offer(&Event::Accessibility(AccessibilityAction::Expand)) == Response::Ignored {
                    self.perform(view, Request::Action(AccessibilityAction::Click), time);
                }
            }
            Request::Action(AccessibilityAction::Click) => {
                if Recipient::of(view).offer(&Event::Accessibility(AccessibilityAction::Click)) == Response::Ignored {
                    self.click(view, time);
                }
            }
            Request::Action(action) => _ = self.send(view, &Event::Accessibility(action)),
        }
    }

    fn click(&self, view: &View, time: Instant) {
        let down = self.mouse_event(view.frame_in_window().center(), time);
        let down = PointerEvent { id: PointerId::SCREEN_READER, click_count: 1, ..down };
        if self.begin_press(view, down).is_some() {
            self.pointer_up(down.id, down.button, time);
        }
    }
}

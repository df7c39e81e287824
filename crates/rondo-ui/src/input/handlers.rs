//! `on_event` and `on_focus_change`, which attach closures to any view.

use std::cell::RefCell;
use std::rc::Rc;

use crate::callback::Slot;
use crate::event::{Event, Response};
use crate::tree::{Interaction, View, WeakView};

#[derive(Default)]
struct Handlers {
    on_event: Slot<dyn Fn(&Event) -> Response>,
    on_focus_change: Slot<dyn Fn(Option<View>)>,
    /// The focused view that was last reported.
    reported: RefCell<WeakView>,
}

impl View {
    /// Calls `handler` with each event, just before this view's own behaviour gets the event.
    ///
    /// Return [`Response::Handled`] to stop an input event there. Notifications such as [`Event::FocusLost`] always
    /// reach the view as well. The handler replaces any earlier one. See also [when handlers
    /// run](View#when-handlers-run).
    ///
    /// ```
    /// # use rondo_ui::{Event, Key, Response, TextField, bind};
    /// let search = TextField::new();
    /// search.on_event(bind!(&search, |search, event| match event {
    ///     Event::KeyDown(key) if key.key == Key::Escape => {
    ///         search.set_text("");
    ///         Response::Handled
    ///     }
    ///     _ => Response::Ignored,
    /// }));
    /// ```
    pub fn on_event(&self, handler: impl Fn(&Event) -> Response + 'static) {
        self.interaction_or_default::<Handlers>().on_event.set(Rc::new(handler));
    }

    /// Calls `handler` when the keyboard focus moves into, within or out of this view.
    ///
    /// The handler receives the focused view, or `None` if the focus is now outside this view. It replaces any earlier
    /// handler. See also [when handlers run](View#when-handlers-run).
    pub fn on_focus_change(&self, handler: impl Fn(Option<View>) + 'static) {
        let handlers = self.interaction_or_default::<Handlers>();
        // In a cell that is being refilled, a notification for the previous handler may still be pending.
        if handlers.on_focus_change.get().is_none() {
            handlers.reported.replace(self.focused_view().as_ref().map(View::downgrade).unwrap_or_default());
        }
        handlers.on_focus_change.set(Rc::new(handler));
    }
}

impl Interaction for Handlers {
    fn handle_event(&self, _: &View, event: &Event) -> Response {
        self.on_event.get().map_or(Response::Ignored, |handler| handler(event))
    }

    fn focus_changed(&self, view: &View) {
        let focused = view.focused_view();
        let now = focused.as_ref().map(View::downgrade).unwrap_or_default();
        if self.reported.replace(now.clone()) != now
            && let Some(handler) = self.on_focus_change.get()
        {
            handler(focused);
        }
    }

    fn prepare_for_reuse(&self, _: &View) {
        self.reported.take();
    }
}

//! The parts of a view that an event can be handed to.

use std::rc::{Rc, Weak};

use crate::event::{Event, Response};
use crate::tree::{EventPhase, Interaction, View, WeakView};

#[derive(Clone)]
pub(super) enum Recipient {
    /// A view's behaviour, with the interactions that see events on their way up.
    View(WeakView),
    /// One of a view's interactions that see them on their way down.
    Watcher(WeakView, Weak<dyn Interaction>),
}

impl Recipient {
    pub(super) fn of(view: &View) -> Self {
        Self::View(view.downgrade())
    }

    pub(super) fn watchers_of(view: &View) -> impl Iterator<Item = Self> {
        view.interactions_in(EventPhase::Capture)
            .map(|watcher| Self::Watcher(view.downgrade(), Rc::downgrade(&watcher)))
    }

    pub(super) fn weak_view(&self) -> &WeakView {
        let (Self::View(view) | Self::Watcher(view, _)) = self;
        view
    }

    pub(super) fn view(&self) -> Option<View> {
        self.weak_view().upgrade()
    }

    pub(super) fn is_watcher(&self) -> bool {
        matches!(self, Self::Watcher(..))
    }

    /// Delivers an input event, which the recipient may handle or ignore. Its positions are in the window's
    /// coordinates.
    pub(super) fn offer(&self, event: &Event) -> Response {
        let Some(view) = self.view().filter(View::bring_up_to_date) else { return Response::Ignored };
        let event = event.relative_to(|| view.transform_from_window());
        let takes = |interaction: Rc<dyn Interaction>| interaction.handle_event(&view, &event) == Response::Handled;
        if let Self::Watcher(_, watcher) = self {
            return Response::handled_if(watcher.upgrade().is_some_and(takes));
        }
        if !view.interactions_in(EventPhase::Bubble).any(takes) {
            return view.own_behavior().handle_event(&view, &event);
        }
        if let Event::PointerUp(_) = event {
            view.own_behavior().handle_event(&view, &Event::Cancelled);
        }
        Response::Handled
    }

    /// Delivers a notification to the view's interactions and its behaviour. None of them can stop it.
    pub(super) fn tell(&self, event: &Event) {
        // A view whose item has gone still gets the events that end what had begun.
        let is_ending = matches!(event, Event::FocusLost | Event::Cancelled | Event::PointerExited);
        let Some(view) = self.view().filter(|view| view.bring_up_to_date() || is_ending) else { return };
        if let Self::Watcher(_, watcher) = self {
            watcher.upgrade().inspect(|watcher| _ = watcher.handle_event(&view, event));
            return;
        }
        // A watcher's presses are counted apart from its view's.
        let hears = |each: &Rc<dyn Interaction>| *event != Event::Cancelled || each.phase() == EventPhase::Bubble;
        view.interactions().filter(hears).for_each(|each| _ = each.handle_event(&view, event));
        view.own_behavior().handle_event(&view, event);
    }
}

impl PartialEq for Recipient {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::View(view), Self::View(other)) => view == other,
            (Self::Watcher(view, watcher), Self::Watcher(other_view, other)) => {
                view == other_view && watcher.ptr_eq(other)
            }
            _ => false,
        }
    }
}

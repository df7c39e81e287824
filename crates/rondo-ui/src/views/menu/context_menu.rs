//! The menu that a view shows for a secondary click, a resting finger or the Menu key.

use std::rc::Rc;

use accesskit::Action;

use super::entries::Menu;
use super::panel::Renewal;
use crate::accessibility::Description;
use crate::callback::Slot;
use crate::event::{Event, Response};
use crate::geometry::{Point, Rect};
use crate::layers::Anchor;
use crate::tree::{Interaction, View};

#[derive(Default)]
pub(in crate::views) struct ContextMenu(Slot<dyn Fn(Option<Point>) -> Menu>);

impl View {
    /// Gives this view a context menu, replacing any earlier one. Subviews that have no menu of their own show this
    /// one.
    pub fn set_context_menu(&self, menu: Menu) {
        self.on_context_menu(move |_| menu.clone());
    }

    /// Gives this view a context menu that `build` makes each time the user asks for it.
    ///
    /// `build` gets the pointer's position in this view, or `None` if the user pressed a key. If it returns an empty
    /// menu, the request goes on to the superview.
    ///
    /// A list may fill this view's cell again while the menu is open, and so set a new `build`. The user's choice then
    /// goes to the item with the same title in the new menu, so a row index that the closure captured is never out of
    /// date.
    pub fn on_context_menu(&self, build: impl Fn(Option<Point>) -> Menu + 'static) {
        self.interaction_or_default::<ContextMenu>().0.set(Rc::new(build));
    }
}

impl Menu {
    /// Opens this menu in answer to an [`Event::ContextMenu`] that `view` received.
    ///
    /// The menu opens at the event's `position`. If a key asked for it, it opens beside the view with its first item
    /// highlighted. Returns `Ignored` if the menu is empty.
    pub fn open_as_context_menu(&self, view: &View, position: Option<Point>) -> Response {
        self.open_for(view, position, || Renewal::Unchanged)
    }

    pub(in crate::views) fn open_for(
        &self,
        view: &View,
        position: Option<Point>,
        renew: impl Fn() -> Renewal + 'static,
    ) -> Response {
        let (menu, Some(root)) = (self.prepare(Default::default()), view.ancestry().last()) else {
            return Response::Ignored;
        };
        let (frame, line) = (view.clipped_frame_in_window(), view.theme().control_height());
        // Its place is the window's, so that it does not move from under the pointer when its view does.
        let anchor = match position {
            Some(position) => Anchor::point(&root, view.convert_point_to_window(position)).gap(2.0),
            None if frame.height > 4.0 * line => Anchor::point(&root, frame.origin() + Point::new(line, line)),
            None => Anchor::rect(&root, Rect { x: frame.x + line.min(frame.width / 4.0), ..frame }),
        };
        menu.panel.renew.set(Rc::new(renew));
        menu.set_parent(view);
        menu.show_alone(anchor);
        if position.is_none() {
            menu.highlight(0);
        }
        Response::handled_if(menu.is_open())
    }
}

impl Interaction for ContextMenu {
    fn handle_event(&self, view: &View, event: &Event) -> Response {
        let (Event::ContextMenu(request), Some(build)) = (event, self.0.get()) else { return Response::Ignored };
        let (position, first_build, weak) = (request.position, Rc::downgrade(&build), view.downgrade());
        build(position).open_for(view, position, move || {
            let build =
                weak.upgrade().filter(View::bring_up_to_date).and_then(|view| view.interaction::<Self>()?.0.get());
            match build {
                Some(build) if first_build.ptr_eq(&Rc::downgrade(&build)) => Renewal::Unchanged,
                Some(build) => Renewal::Rebuilt(build(position)),
                None => Renewal::Gone,
            }
        })
    }

    fn describe(&self, _: &View, description: &mut Description) {
        description.add_action(Action::ShowContextMenu);
    }
}

//! What drag and drop needs of a window's input.

use std::rc::{Rc, Weak};

use super::dispatcher::{Dispatcher, Grab};
use crate::event::{ContextMenuEvent, Event, Modifiers};
use crate::geometry::Point;
use crate::tree::{View, WeakView};

/// Keeps a view [in use](View::is_in_use), so that no list recycles the cell around it.
pub(crate) struct UseHold {
    _view: Rc<WeakView>,
}

impl Dispatcher {
    pub(crate) fn grab(&self) -> Option<Rc<dyn Grab>> {
        self.grab.borrow().as_ref()?.upgrade()
    }

    pub(crate) fn set_grab(&self, grab: Option<Weak<dyn Grab>>) {
        self.grab.replace(grab);
        self.context.clock.request_commit();
    }

    pub(crate) fn keep_in_use(&self, view: &View) -> UseHold {
        let (view, mut kept) = (Rc::new(view.downgrade()), self.kept.borrow_mut());
        kept.retain(|each| each.strong_count() > 0);
        kept.push(Rc::downgrade(&view));
        UseHold { _view: view }
    }

    pub(crate) fn modifiers(&self) -> Modifiers {
        self.modifiers.get()
    }

    /// The view that the pointer reaches at `point` of the window.
    pub(crate) fn view_at(&self, point: Point) -> Option<View> {
        self.layers.hit_test(point)
    }

    pub(crate) fn request_menu(&self, target: &View, position: Point) {
        self.send(target, &Event::ContextMenu(ContextMenuEvent { position: Some(position) }));
    }
}

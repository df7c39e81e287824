//! AccessKit's callbacks for one window. Each only passes its request on to the main thread.

use accesskit::{ActionHandler, ActionRequest, ActivationHandler, DeactivationHandler, TreeUpdate};
use winit::window::WindowId;

use super::event::{ReaderEvent, Report, Request};

#[derive(Clone)]
pub(super) struct Handler {
    pub(super) window: WindowId,
    pub(super) report: Report,
}

impl Handler {
    fn send(&self, request: Request) {
        (self.report)(ReaderEvent::Window(self.window, request));
    }
}

impl ActivationHandler for Handler {
    fn request_initial_tree(&mut self) -> Option<TreeUpdate> {
        self.send(Request::Connect);
        None
    }
}

impl ActionHandler for Handler {
    fn do_action(&mut self, action: ActionRequest) {
        self.send(Request::Act(action));
    }
}

impl DeactivationHandler for Handler {
    fn deactivate_accessibility(&mut self) {
        self.send(Request::Disconnect);
    }
}

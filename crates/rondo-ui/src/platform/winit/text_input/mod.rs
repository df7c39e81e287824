//! A window's input method. All the window's events pass through here, because keys may have to go to it first.

#[cfg(fcitx)]
mod fcitx;
mod system;

use std::rc::Rc;
use std::time::Instant;

use winit::event::{Ime, WindowEvent};
use winit::window::Window;

use self::system::SystemInput;
use crate::geometry::Rect;
use crate::platform::{EventQueue, PlatformEvent, QueuedEvent, WindowId};

pub(super) struct TextInput {
    #[cfg(fcitx)]
    fcitx: Option<fcitx::Fcitx>,
    system: Rc<SystemInput>,
    queue: Rc<EventQueue>,
    id: WindowId,
}

impl TextInput {
    pub(super) fn new(window: &Rc<Window>, queue: Rc<EventQueue>) -> Self {
        let (system, id) = (Rc::new(SystemInput::new(window)), WindowId(window.id().into()));
        Self {
            #[cfg(fcitx)]
            fcitx: fcitx::Fcitx::if_chosen(window, &queue, &system),
            system,
            queue,
            id,
        }
    }

    /// Turns the input method on with the caret here, or off.
    pub(super) fn set_area(&self, area: Option<Rect>) {
        #[cfg(fcitx)]
        if let Some(fcitx) = self.fcitx() {
            return fcitx.set_area(area);
        }
        self.system.set_area(area);
    }

    /// Call it at once, outside the pump, so that no key that is already on its way joins the old composition.
    pub(super) fn will_discard(&self) {
        #[cfg(fcitx)]
        self.fcitx().inspect(|fcitx| fcitx.discard());
    }

    pub(super) fn discard(&self) {
        self.system.discard();
    }

    /// Sees an event before what it translates to is [sent](Self::send).
    pub(super) fn observe(&self, event: &WindowEvent) {
        #[cfg(fcitx)]
        self.fcitx().inspect(|fcitx| fcitx.observe(event));
        // Wayland forgets the caret whenever the window loses the keyboard.
        if cfg!(freedesktop) && matches!(event, WindowEvent::Ime(Ime::Enabled)) {
            self.system.place();
        }
    }

    pub(super) fn send(&self, event: PlatformEvent) {
        // winit's events carry no time.
        let time = Instant::now();
        #[cfg(fcitx)]
        if let Some(fcitx) = self.fcitx() {
            return fcitx.send(event, time);
        }
        self.queue.push(QueuedEvent::Window(self.id, event, time));
    }

    #[cfg(fcitx)]
    fn fcitx(&self) -> Option<&fcitx::Fcitx> {
        self.fcitx.as_ref().filter(|fcitx| !fcitx.is_absent())
    }
}

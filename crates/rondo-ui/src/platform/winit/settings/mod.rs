//! Reading the desktop's settings, and hearing when they change.

#[cfg(freedesktop)]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(windows)]
mod windows;

use std::rc::Rc;

use rondo_loop::Port;

#[cfg(freedesktop)]
use self::linux::Reader;
#[cfg(target_os = "macos")]
use self::macos::Reader;
#[cfg(windows)]
use self::windows::Reader;
use crate::platform::{EventQueue, QueuedEvent};
use crate::theme::DesktopSettings;

pub(super) struct Settings {
    reader: Reader,
    _changes: Port,
}

impl Settings {
    pub(super) fn watch(queue: Rc<EventQueue>) -> Self {
        let (changed, changes) = rondo_loop::channel();
        let port = Port::receive(changes).label("settings").start(move |()| queue.push(QueuedEvent::SettingsChanged));
        Self { reader: Reader::start(changed), _changes: port }
    }

    pub(super) fn read(&self) -> DesktopSettings {
        self.reader.read()
    }
}

//! Keeping a window's title bar as light or dark as its content.

use std::cell::Cell;

use winit::event::WindowEvent;
use winit::window::Window;

use super::convert::{appearance, theme};
use crate::color::Appearance;
use crate::platform::{EventQueue, QueuedEvent};

/// Elsewhere winit knows nothing of the system's appearance, and the settings have threads that watch them.
const WINIT_FOLLOWS_SYSTEM: bool = cfg!(any(windows, target_os = "macos"));

#[derive(Default)]
pub(super) struct TitleBar {
    chosen: Cell<Option<Appearance>>,
}

impl TitleBar {
    /// Left to itself on Linux, winit makes the bar dark on X11, and on Wayland waits for a program to ask the portal.
    pub(super) fn first_theme() -> Option<winit::window::Theme> {
        (!WINIT_FOLLOWS_SYSTEM).then(|| theme(Appearance::Light))
    }

    /// Returns the system's appearance, if a change of it may have been missed: macOS reports none to a window that
    /// has its own.
    pub(super) fn set(&self, window: &Window, chosen: Option<Appearance>, system: Appearance) -> Option<Appearance> {
        if !WINIT_FOLLOWS_SYSTEM {
            window.set_theme(Some(theme(chosen.unwrap_or(system))));
        } else if self.chosen.replace(chosen) != chosen {
            window.set_theme(chosen.map(theme));
            return window.theme().filter(|_| chosen.is_none()).map(appearance);
        }
        None
    }

    /// These events are the sign that the user may have been to the system's settings.
    pub(super) fn receive(&self, window: &Window, event: &WindowEvent, queue: &EventQueue) {
        if WINIT_FOLLOWS_SYSTEM && matches!(event, WindowEvent::Focused(true) | WindowEvent::ThemeChanged(_)) {
            queue.push(QueuedEvent::SettingsChanged);
            // On Windows any change of a setting gives the bar the system's appearance again.
            if let Some(chosen) = self.chosen.get().filter(|_| cfg!(windows)) {
                window.set_theme(Some(theme(chosen)));
            }
        }
    }
}

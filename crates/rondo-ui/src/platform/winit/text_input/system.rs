//! The input method that winit speaks to.

use std::cell::Cell;
use std::rc::{Rc, Weak};

use winit::dpi::LogicalPosition;
use winit::window::Window;

use super::super::convert::{is_on_x11, logical_size};
use crate::geometry::Rect;

pub(super) struct SystemInput {
    window: Weak<Window>,
    area: Cell<Option<Rect>>,
}

impl SystemInput {
    pub(super) fn new(window: &Rc<Window>) -> Self {
        Self { window: Rc::downgrade(window), area: Cell::default() }
    }

    pub(super) fn set_area(&self, area: Option<Rect>) {
        let Some(window) = self.window.upgrade() else { return };
        let is_on = area.is_some();
        if self.area.replace(area).is_some() != is_on {
            #[cfg(target_os = "macos")]
            discard_marked_text(&window);
            window.set_ime_allowed(is_on);
            // On X11 winit acts on that only after its next event, which must not be a key. This makes one.
            if is_on_x11(&window) && window.has_focus() && std::env::var_os("XMODIFIERS").is_some() {
                window.request_user_attention(None);
            }
        }
        self.place();
    }

    /// winit has no other way to end a composition than to turn the input method off.
    pub(super) fn discard(&self) {
        let area = self.area.get();
        self.set_area(None);
        self.set_area(area);
    }

    pub(super) fn place(&self) {
        let Some((window, area)) = self.window.upgrade().zip(self.area.get()) else { return };
        // X11 takes only a point, below which the candidates go.
        let y = if is_on_x11(&window) { area.bottom() } else { area.y };
        window.set_ime_cursor_area(LogicalPosition::new(area.x, y), logical_size(area.size()));
    }
}

/// winit clears only its own copy, and the input method would carry on with the old text in the next field.
#[cfg(target_os = "macos")]
fn discard_marked_text(window: &Window) -> Option<()> {
    use objc2::rc::Retained;
    use raw_window_handle::{HasWindowHandle, RawWindowHandle};

    let RawWindowHandle::AppKit(handle) = window.window_handle().ok()?.as_raw() else { return None };
    let windows = objc2_app_kit::NSApplication::sharedApplication(objc2::MainThreadMarker::new()?).windows();
    let mut views = (0..windows.count()).filter_map(|index| windows.objectAtIndex(index).contentView());
    let view = views.find(|view| std::ptr::addr_eq(Retained::as_ptr(view), handle.ns_view.as_ptr()))?;
    view.inputContext()?.discardMarkedText();
    Some(())
}

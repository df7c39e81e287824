//! Values between winit's terms and ours.

use raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::dpi::LogicalSize;
use winit::window::{CursorIcon, Theme, Window};

use crate::color::Appearance;
use crate::cursor::Cursor;
use crate::geometry::Size;
use crate::platform::NextFrame;

/// Wayland ends the connection when one message passes 4096 bytes.
const MAX_TITLE_BYTES: usize = 1024;

/// Only on Wayland does a redraw request wait for the compositor's frame callback.
pub(super) fn next_frame(window: &Window) -> NextFrame {
    match window.window_handle().map(|handle| handle.as_raw()) {
        Ok(RawWindowHandle::Wayland(_)) => NextFrame::AfterDisplayReady,
        _ => NextFrame::AfterRefreshInterval,
    }
}

pub(super) fn is_on_x11(window: &Window) -> bool {
    x11_window_id(window).is_some()
}

pub(super) fn x11_window_id(window: &Window) -> Option<u32> {
    let RawWindowHandle::Xlib(handle) = window.window_handle().ok()?.as_raw() else { return None };
    Some(handle.window as _)
}

pub(super) fn appearance(theme: Theme) -> Appearance {
    match theme {
        Theme::Light => Appearance::Light,
        Theme::Dark => Appearance::Dark,
    }
}

/// One short line. A NUL in a title would make winit panic.
pub(super) fn title_text(title: &str) -> String {
    title[..title.floor_char_boundary(MAX_TITLE_BYTES)].replace(char::is_control, " ")
}

pub(super) fn theme(appearance: Appearance) -> Theme {
    match appearance {
        Appearance::Light => Theme::Light,
        Appearance::Dark => Theme::Dark,
    }
}

pub(super) fn logical_size(size: Size) -> LogicalSize<f64> {
    LogicalSize::new(size.width, size.height)
}

pub(super) fn cursor_icon(cursor: Cursor) -> CursorIcon {
    match cursor {
        Cursor::Arrow => CursorIcon::Default,
        Cursor::Text => CursorIcon::Text,
        Cursor::PointingHand => CursorIcon::Pointer,
        Cursor::Crosshair => CursorIcon::Crosshair,
        Cursor::Grab => CursorIcon::Grab,
        Cursor::Grabbing => CursorIcon::Grabbing,
        Cursor::DragCopy => CursorIcon::Copy,
        Cursor::ResizeHorizontal => CursorIcon::EwResize,
        Cursor::ResizeVertical => CursorIcon::NsResize,
        Cursor::Wait => CursorIcon::Wait,
        Cursor::NotAllowed => CursorIcon::NotAllowed,
    }
}

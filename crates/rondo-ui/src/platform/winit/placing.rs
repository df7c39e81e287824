//! Putting winit's windows in their places, and learning where they are.

use rondo_images::Bitmap;
use winit::dpi::{LogicalPosition, PhysicalPosition, Position};
use winit::monitor::MonitorHandle;
use winit::window::{Fullscreen, Icon, Window, WindowAttributes};

use super::convert::{logical_size, title_text};
use crate::error::Error;
use crate::geometry::{PixelSize, Point, Rect};
use crate::platform::{Identity, Placement, Screen, WindowGeometry, WindowStates};

/// winit multiplies each position on macOS by a scale factor of its own choosing, so only points can be compared.
const COUNTS_POINTS: bool = cfg!(target_os = "macos");

/// Sets and reports a window's place and states. X11 has its own implementation, and all others use winit's.
pub(super) trait Placer {
    /// Has a window that is yet to be made start in `states`, where that is done so early.
    fn prepare(&self, attributes: WindowAttributes, _states: WindowStates) -> WindowAttributes {
        attributes
    }

    /// Takes on a window that has not been shown. Returns the states that are still to be asked for.
    fn adopt(&self, window: &Window, states: WindowStates) -> Result<WindowStates, Error>;

    fn set_full_screen(&self, window: &Window, fills: bool);

    /// `None` if placements are reported in another way.
    fn placement(&self, window: &Window) -> Option<Placement>;
}

pub(super) struct WinitPlacer;

impl WinitPlacer {
    /// Wayland settles the first size as the window is made. Elsewhere a move to a screen may have to come first.
    const STARTS_ENLARGED: bool = cfg!(not(any(windows, target_os = "macos")));
}

impl Placer for WinitPlacer {
    fn prepare(&self, attributes: WindowAttributes, states: WindowStates) -> WindowAttributes {
        let starts = |state| Self::STARTS_ENLARGED && states.contains(state);
        attributes
            .with_maximized(starts(WindowStates::MAXIMIZED))
            .with_fullscreen(starts(WindowStates::FULL_SCREEN).then_some(Fullscreen::Borderless(None)))
    }

    fn adopt(&self, _: &Window, states: WindowStates) -> Result<WindowStates, Error> {
        // Given both states at the start, winit asks only for the full screen.
        Ok(if Self::STARTS_ENLARGED && states != WindowStates::ENLARGED { WindowStates::empty() } else { states })
    }

    fn set_full_screen(&self, window: &Window, fills: bool) {
        window.set_fullscreen(fills.then_some(Fullscreen::Borderless(None)));
    }

    fn placement(&self, window: &Window) -> Option<Placement> {
        let mut states = WindowStates::empty();
        states.set(WindowStates::MAXIMIZED, window.is_maximized());
        states.set(WindowStates::FULL_SCREEN, window.fullscreen().is_some());
        states.set(WindowStates::MINIMIZED, window.is_minimized() == Some(true));
        let (size, unit) = (window.inner_size(), pixels_per_unit(window.scale_factor()));
        let position =
            window.outer_position().ok().map(|at| Point::new(f64::from(at.x) / unit, f64::from(at.y) / unit));
        Some(Placement { position, size: PixelSize::new(size.width, size.height), states })
    }
}

pub(super) fn attributes(title: &str, geometry: WindowGeometry, identity: &Identity) -> WindowAttributes {
    let mut attributes = Window::default_attributes()
        .with_title(title_text(title))
        .with_inner_size(logical_size(geometry.size))
        .with_window_icon(identity.icon().and_then(icon));
    attributes.position = geometry.position.map(position);
    #[cfg(freedesktop)]
    {
        #[cfg(not(x11))]
        use winit::platform::wayland::WindowAttributesExtWayland as _;
        #[cfg(x11)]
        use winit::platform::x11::WindowAttributesExtX11 as _;

        // Both traits set the same name, which is the class on X11 and the app id on Wayland.
        let id = title_text(&identity.id());
        let instance = std::env::var("RESOURCE_NAME").unwrap_or_else(|_| id.clone());
        attributes = attributes.with_name(id, instance);
    }
    #[cfg(windows)]
    {
        use winit::platform::windows::WindowAttributesExtWindows;
        let large_icon = attributes.window_icon.clone();
        attributes = attributes.with_class_name(identity.id()).with_taskbar_icon(large_icon);
    }
    attributes
}

pub(super) fn position(point: Point) -> Position {
    if COUNTS_POINTS {
        LogicalPosition::new(point.x, point.y).into()
    } else {
        PhysicalPosition::new(point.x, point.y).into()
    }
}

pub(super) fn set_icon(window: &Window, bitmap: &Bitmap) {
    #[cfg(windows)]
    winit::platform::windows::WindowExtWindows::set_taskbar_icon(window, icon(bitmap));
    window.set_window_icon(icon(bitmap));
}

/// The primary one comes first.
pub(super) fn screens(window: &Window) -> Vec<Screen> {
    let (mut monitors, primary) = (Vec::from_iter(window.available_monitors()), window.primary_monitor());
    monitors.sort_by_key(|monitor| Some(monitor) != primary.as_ref());
    monitors.iter().map(screen).collect()
}

fn screen(monitor: &MonitorHandle) -> Screen {
    let (origin, size, scale) = (monitor.position(), monitor.size(), monitor.scale_factor());
    let unit = pixels_per_unit(scale);
    let [x, y, width, height] =
        [origin.x.into(), origin.y.into(), size.width.into(), size.height.into()].map(|pixels: f64| pixels / unit);
    Screen::new(Rect::new(x, y, width, height), scale / unit)
}

fn pixels_per_unit(scale: f64) -> f64 {
    if COUNTS_POINTS { scale } else { 1.0 }
}

fn icon(bitmap: &Bitmap) -> Option<Icon> {
    let icon = Icon::from_rgba(bitmap.to_rgba8(), bitmap.size().width, bitmap.size().height);
    icon.inspect_err(|error| log::warn!("windows will have no icon: {error}")).ok()
}

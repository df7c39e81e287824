//! AppKit's settings. Observing them takes `unsafe`, so they are read again when a window gets the keyboard.

use std::time::Duration;

use objc2_app_kit::{NSColor, NSColorSpace, NSEvent, NSWorkspace};
use rondo_loop::Sender;

use crate::color::{Color, coverage};
use crate::theme::DesktopSettings;

pub(super) struct Reader;

impl Reader {
    pub(super) fn start(_changed: Sender<()>) -> Self {
        Self
    }

    pub(super) fn read(&self) -> DesktopSettings {
        let workspace = NSWorkspace::sharedWorkspace();
        let accent = NSColor::controlAccentColor().colorUsingColorSpace(&NSColorSpace::sRGBColorSpace());
        DesktopSettings {
            accent: accent.map(|it| {
                Color::rgb(coverage(it.redComponent()), coverage(it.greenComponent()), coverage(it.blueComponent()))
            }),
            high_contrast: workspace.accessibilityDisplayShouldIncreaseContrast(),
            reduced_motion: workspace.accessibilityDisplayShouldReduceMotion(),
            double_click_time: Duration::try_from_secs_f64(NSEvent::doubleClickInterval()).ok(),
            ..DesktopSettings::default()
        }
    }
}

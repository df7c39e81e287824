//! The settings of Windows. Those that have no event are read again when a window gets the keyboard.

use std::cell::OnceCell;
use std::time::Duration;

use rondo_loop::Sender;
use windows::Foundation::TypedEventHandler;
use windows::UI::ViewManagement::{AccessibilitySettings, UIColorType, UISettings};
use windows::core::RuntimeType;

use crate::color::Color;
use crate::theme::{DesktopSettings, Theme};

/// The blink time of a caret that stands still.
const INFINITE: u32 = u32::MAX;

pub(super) struct Reader {
    changed: Sender<()>,
    /// Made when first needed, by when winit has set COM up for its window.
    source: OnceCell<Option<UISettings>>,
}

impl Reader {
    pub(super) fn start(changed: Sender<()>) -> Self {
        Self { changed, source: OnceCell::new() }
    }

    pub(super) fn read(&self) -> DesktopSettings {
        let Some(source) = self.source.get_or_init(|| self.connect()) else { return DesktopSettings::default() };
        let milliseconds = |time: u32| Duration::from_millis(if time == INFINITE { 0 } else { time.into() });
        let text_scale = source.TextScaleFactor().ok().filter(|scale| *scale > 1.0);
        DesktopSettings {
            accent: source.GetColorValue(UIColorType::Accent).ok().map(|it| Color::rgb(it.R, it.G, it.B)),
            text_size: text_scale.map(|scale| scale * Theme::new().text_size()),
            high_contrast: AccessibilitySettings::new().and_then(|it| it.HighContrast()).unwrap_or(false),
            reduced_motion: source.AnimationsEnabled().is_ok_and(|enabled| !enabled),
            double_click_time: source.DoubleClickTime().ok().map(milliseconds),
            caret_blink_time: source.CaretBlinkRate().ok().map(milliseconds),
            ..DesktopSettings::default()
        }
    }

    fn connect(&self) -> Option<UISettings> {
        let source = UISettings::new().inspect_err(|error| log::debug!("the settings cannot be read: {error}")).ok()?;
        // Older versions of Windows lack some of these.
        source.ColorValuesChanged(&self.handler()).ok();
        source.TextScaleFactorChanged(&self.handler()).ok();
        source.AnimationsEnabledChanged(&self.handler()).ok();
        Some(source)
    }

    fn handler<T: RuntimeType + 'static>(&self) -> TypedEventHandler<UISettings, T> {
        let changed = self.changed.clone();
        TypedEventHandler::new(move |_, _| {
            changed.send(()).ok();
            Ok(())
        })
    }
}

//! What the user has chosen for all apps.

use std::time::Duration;

use super::Theme;
use super::palette::{Contrast, legible};
use crate::color::{Appearance, Color};
use crate::text::FontFamily;

/// The user's desktop settings, such as dark mode and the text size. Views follow them wherever no [`Theme`] overrides
/// them.
///
/// Read them with [`App::desktop_settings`](crate::App::desktop_settings). The default value sets nothing. A test
/// simulates other settings with
/// [`Harness::change_desktop_settings`](crate::testing::Harness::change_desktop_settings).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct DesktopSettings {
    /// Light or dark. On Windows and macOS this is `None`, so read [`Window::appearance`](crate::Window::appearance)
    /// instead.
    pub appearance: Option<Appearance>,
    /// The accent colour. Views use a darker or lighter shade if it would be hard to read on the background.
    pub accent: Option<Color>,
    /// The interface font.
    pub font_family: Option<FontFamily>,
    /// The size of that font in logical pixels, with any enlargement of text applied.
    pub text_size: Option<f64>,
    /// Whether the user asks for high contrast.
    pub high_contrast: bool,
    /// Whether the user asks for no animations.
    pub reduced_motion: bool,
    /// The longest time between the presses of a double click.
    pub double_click_time: Option<Duration>,
    /// How long the caret shows, and then hides. With zero it does not blink.
    pub caret_blink_time: Option<Duration>,
}

impl DesktopSettings {
    /// The outermost theme. If the desktop sets nothing, it allocates nothing.
    pub(crate) fn theme(&self) -> Theme {
        let contrast = if self.high_contrast { Contrast::High } else { Contrast::Normal };
        let parts = [
            self.accent.map(|accent| Theme::new().with_accent(legible(accent, contrast))),
            self.font_family.map(|family| Theme::new().with_font_family(family)),
            self.text_size.map(|size| Theme::new().with_text_size(size)),
            self.high_contrast.then(|| Theme::new().with_high_contrast(true)),
            self.reduced_motion.then(|| Theme::new().with_reduced_motion(true)),
            self.double_click_time.map(|time| Theme::new().with_double_click_time(time)),
            self.caret_blink_time.map(|time| Theme::new().with_caret_blink_time(time)),
        ];
        parts.iter().flatten().fold(Theme::new(), |all, part| part.over(&all))
    }
}

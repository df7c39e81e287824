//! What the keys of the portal's standard, KDE, GNOME and XSETTINGS mean.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::time::Duration;

use super::font::Font;
use crate::color::{Appearance, Color, coverage};
use crate::theme::{DesktopSettings, Theme};

pub(super) const STANDARD: &str = "org.freedesktop.appearance";
pub(super) const COLOR_SCHEME: &str = "color-scheme";
const KDE_GENERAL: &str = "org.kde.kdeglobals.General";
const KDE: &str = "org.kde.kdeglobals.KDE";
const GNOME: &str = "org.gnome.desktop.interface";
const GNOME_ACCESS: &str = "org.gnome.desktop.a11y.interface";
const GNOME_MOUSE: &str = "org.gnome.desktop.peripherals.mouse";
const OLD_GNOME_MOUSE: &str = "org.gnome.settings-daemon.peripherals.mouse";
pub(super) const NAMESPACES: [&str; 7] =
    [STANDARD, KDE_GENERAL, KDE, GNOME, GNOME_ACCESS, GNOME_MOUSE, OLD_GNOME_MOUSE];
/// XSETTINGS has no namespaces.
pub(super) const XSETTINGS: &str = "";

/// A text size outside these is a mistake, which would leave the user no way to read on.
const TEXT_SIZES: RangeInclusive<f64> = 6.0..=96.0;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Setting {
    /// Also a switch, as 0 or 1.
    Number(f64),
    Text(String),
    Color([f64; 3]),
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Keys(BTreeMap<(String, String), Setting>);

impl Keys {
    pub(super) fn set(&mut self, namespace: &str, key: &str, setting: Option<Setting>) {
        let name = (namespace.to_owned(), key.to_owned());
        match setting {
            Some(setting) => self.0.insert(name, setting),
            None => self.0.remove(&name),
        };
    }

    fn get(&self, namespace: &str, key: &str) -> Option<&Setting> {
        self.0.get(&(namespace.to_owned(), key.to_owned()))
    }

    fn text(&self, namespace: &str, key: &str) -> Option<&str> {
        if let Setting::Text(text) = self.get(namespace, key)? { Some(text) } else { None }
    }

    /// KDE gives its numbers as text. No setting has a use for a negative one.
    fn number(&self, namespace: &str, key: &str) -> Option<f64> {
        let number = match self.get(namespace, key)? {
            Setting::Number(number) => *number,
            _ => self.text(namespace, key)?.trim().parse().ok()?,
        };
        (number.is_finite() && number >= 0.0).then_some(number)
    }

    fn switch(&self, namespace: &str, key: &str) -> Option<bool> {
        self.number(namespace, key).map(|number| number != 0.0)
    }

    fn time(&self, namespace: &str, key: &str) -> Option<Duration> {
        self.number(namespace, key).map(|milliseconds| Duration::from_millis(milliseconds as u64))
    }

    /// Desktops give the time of a whole cycle.
    fn blink_time(&self, namespace: &str, blinks: &str, cycle: &str) -> Option<Duration> {
        let still = (self.switch(namespace, blinks) == Some(false)).then_some(Duration::ZERO);
        still.or_else(|| Some(self.time(namespace, cycle)? / 2))
    }
}

/// Which counts first where GNOME's keys and XSETTINGS differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Precedence {
    GnomeFirst,
    XSettingsFirst,
}

impl Precedence {
    /// These desktops borrow GTK's portal, which then tells of GNOME's defaults and not of what the user chose.
    pub(super) fn on(desktops: &str) -> Self {
        let is_one = |name: &str| ["xfce", "mate", "x-cinnamon", "lxde", "lxqt"].contains(&&*name.to_lowercase());
        if desktops.split(':').any(is_one) { Self::XSettingsFirst } else { Self::GnomeFirst }
    }
}

/// What one family of keys says.
#[derive(Clone, Copy, Default)]
struct PartialSettings {
    appearance: Option<Appearance>,
    accent: Option<Color>,
    font: Font,
    high_contrast: Option<bool>,
    reduced_motion: Option<bool>,
    double_click_time: Option<Duration>,
    caret_blink_time: Option<Duration>,
}

pub(super) fn interpret(portal: &Keys, xsettings: &Keys, precedence: Precedence) -> DesktopSettings {
    // Where the X server is told of large text, winit has already made everything larger.
    let text_scale =
        portal.number(GNOME, "text-scaling-factor").filter(|_| xsettings.number(XSETTINGS, "Xft/DPI").is_none());
    let mut all = [standard(portal), kde(portal), gnome(portal, text_scale), x11(xsettings)];
    if precedence == Precedence::XSettingsFirst {
        all.swap(2, 3);
    }
    let first_font = all.iter().map(|it| it.font).find(|font| *font != Font::default()).unwrap_or_default();
    DesktopSettings {
        appearance: Some(all.iter().find_map(|it| it.appearance).unwrap_or_default()),
        accent: all.iter().find_map(|it| it.accent),
        font_family: first_font.family,
        text_size: first_font.size.map(|size| size.clamp(*TEXT_SIZES.start(), *TEXT_SIZES.end())),
        high_contrast: all.iter().find_map(|it| it.high_contrast).unwrap_or(false),
        reduced_motion: all.iter().find_map(|it| it.reduced_motion).unwrap_or(false),
        double_click_time: all.iter().find_map(|it| it.double_click_time.filter(|time| !time.is_zero())),
        caret_blink_time: all.iter().find_map(|it| it.caret_blink_time),
    }
}

/// Its zeros mean "no preference", and so leave the answer to the others.
fn standard(keys: &Keys) -> PartialSettings {
    let is = |key, value| keys.number(STANDARD, key) == Some(value);
    let light = is(COLOR_SCHEME, 2.0).then_some(Appearance::Light);
    PartialSettings {
        appearance: is(COLOR_SCHEME, 1.0).then_some(Appearance::Dark).or(light),
        accent: if let Some(Setting::Color(shares)) = keys.get(STANDARD, "accent-color") {
            color(shares)
        } else {
            None
        },
        high_contrast: is("contrast", 1.0).then_some(true),
        reduced_motion: is("reduced-motion", 1.0).then_some(true),
        ..PartialSettings::default()
    }
}

fn kde(keys: &Keys) -> PartialSettings {
    let shares = |text: &str| text.split(',').map(|byte| Some(byte.trim().parse::<f64>().ok()? / 255.0)).collect();
    PartialSettings {
        accent: keys.text(KDE_GENERAL, "AccentColor").and_then(shares).and_then(|shares: Vec<_>| color(&shares)),
        font: keys.text(KDE_GENERAL, "font").map(Font::from_qt).unwrap_or_default(),
        reduced_motion: keys.switch(KDE, "AnimationDurationFactor").map(|animates| !animates),
        double_click_time: keys.time(KDE, "DoubleClickInterval"),
        caret_blink_time: keys.time(KDE, "CursorBlinkRate").map(|cycle| cycle / 2),
        ..PartialSettings::default()
    }
}

fn gnome(keys: &Keys, text_scale: Option<f64>) -> PartialSettings {
    let mut font = keys.text(GNOME, "font-name").map(Font::from_pango).unwrap_or_default();
    if let Some(scale) = text_scale.filter(|scale| *scale > 0.0 && *scale != 1.0) {
        font.size = Some(scale * font.size.unwrap_or_else(|| Theme::new().text_size()));
    }
    let by_theme = keys.text(GNOME, "gtk-theme").is_some_and(is_high_contrast).then_some(true);
    PartialSettings {
        font,
        high_contrast: by_theme.or(keys.switch(GNOME_ACCESS, "high-contrast")),
        reduced_motion: keys.switch(GNOME, "enable-animations").map(|animates| !animates),
        double_click_time: keys.time(GNOME_MOUSE, "double-click").or(keys.time(OLD_GNOME_MOUSE, "double-click")),
        caret_blink_time: keys.blink_time(GNOME, "cursor-blink", "cursor-blink-time"),
        ..PartialSettings::default()
    }
}

fn x11(keys: &Keys) -> PartialSettings {
    let theme = keys.text(XSETTINGS, "Net/ThemeName");
    // `Arc-Darker` is a light theme, so only a whole word counts.
    let is_dark = |name: &str| {
        name == "HighContrastInverse" || name.split(['-', '_', ':', ' ']).any(|word| word.eq_ignore_ascii_case("dark"))
    };
    PartialSettings {
        appearance: theme.is_some_and(is_dark).then_some(Appearance::Dark),
        accent: None,
        font: keys.text(XSETTINGS, "Gtk/FontName").map(Font::from_pango).unwrap_or_default(),
        high_contrast: theme.is_some_and(is_high_contrast).then_some(true),
        reduced_motion: keys.switch(XSETTINGS, "Gtk/EnableAnimations").map(|animates| !animates),
        double_click_time: keys.time(XSETTINGS, "Net/DoubleClickTime"),
        caret_blink_time: keys.blink_time(XSETTINGS, "Net/CursorBlink", "Net/CursorBlinkTime"),
    }
}

fn is_high_contrast(theme: &str) -> bool {
    theme.starts_with("HighContrast")
}

/// A share out of range is the portal's way to say that there is no accent.
fn color(shares: &[f64]) -> Option<Color> {
    let rgb = shares.first_chunk::<3>().filter(|rgb| rgb.iter().all(|share| (0.0..=1.0).contains(share)))?;
    Some(Color::rgb(coverage(rgb[0]), coverage(rgb[1]), coverage(rgb[2])))
}

#[cfg(test)]
mod tests;

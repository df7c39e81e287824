use super::*;
use crate::text::FontFamily;

fn keys<const N: usize>(all: [(&str, &str, Setting); N]) -> Keys {
    let mut keys = Keys::default();
    all.into_iter().for_each(|(namespace, key, setting)| keys.set(namespace, key, Some(setting)));
    keys
}

fn text(text: &str) -> Setting {
    Setting::Text(text.into())
}

fn gnome_keys() -> Keys {
    keys([
        (GNOME, "font-name", text("Cantarell 12")),
        (GNOME, "text-scaling-factor", Setting::Number(1.5)),
        (GNOME, "enable-animations", Setting::Number(1.0)),
        (GNOME, "cursor-blink-time", Setting::Number(1200.0)),
    ])
}

#[test]
fn kde_outranks_the_keys_that_it_mirrors_for_gtk() {
    let mut portal = gnome_keys();
    portal.set(KDE_GENERAL, "font", Some(text("Noto Sans,9,-1,5,50,0,0,0,0,0")));
    portal.set(KDE_GENERAL, "AccentColor", Some(text("233,100,58")));
    portal.set(KDE, "AnimationDurationFactor", Some(text("0")));
    portal.set(KDE, "DoubleClickInterval", Some(text("250")));
    portal.set(KDE, "CursorBlinkRate", Some(text("0")));
    portal.set(STANDARD, "color-scheme", Some(Setting::Number(1.0)));
    let expected = DesktopSettings {
        appearance: Some(Appearance::Dark),
        accent: Some(Color::rgb(233, 100, 58)),
        font_family: Some(FontFamily::from_name("Noto Sans")),
        text_size: Some(12.0),
        high_contrast: false,
        reduced_motion: true,
        double_click_time: Some(Duration::from_millis(250)),
        caret_blink_time: Some(Duration::ZERO),
    };
    assert_eq!(interpret(&portal, &Keys::default(), Precedence::on("KDE")), expected);
}

#[test]
fn large_text_is_applied_once() {
    let size = |xsettings| interpret(&gnome_keys(), &xsettings, Precedence::on("ubuntu:GNOME")).text_size;
    assert_eq!(size(Keys::default()), Some(24.0));
    assert_eq!(size(keys([(XSETTINGS, "Xft/DPI", Setting::Number(144.0 * 1024.0))])), Some(16.0));
}

#[test]
fn xsettings_outranks_a_portal_that_is_only_borrowed() {
    let xsettings =
        keys([(XSETTINGS, "Gtk/FontName", text("Sans 9")), (XSETTINGS, "Net/ThemeName", text("Mint-Y-Dark"))]);
    let settings = interpret(&gnome_keys(), &xsettings, Precedence::on("XFCE"));
    assert_eq!((settings.font_family, settings.text_size), (None, Some(12.0)));
    assert_eq!(
        (settings.appearance, settings.caret_blink_time),
        (Some(Appearance::Dark), Some(Duration::from_millis(600)))
    );
}

#[test]
fn nonsense_counts_as_unset() {
    let portal = keys([
        (STANDARD, "accent-color", Setting::Color([-1.0, -1.0, -1.0])),
        (STANDARD, "color-scheme", text("dark")),
        (KDE_GENERAL, "AccentColor", text("1,2")),
        (GNOME, "font-name", Setting::Number(3.0)),
        (GNOME, "text-scaling-factor", Setting::Number(f64::NAN)),
        (GNOME, "cursor-blink-time", Setting::Number(-5.0)),
        (GNOME_MOUSE, "double-click", Setting::Number(0.0)),
    ]);
    let xsettings = keys([(XSETTINGS, "Net/ThemeName", text("Arc-Darker"))]);
    let plain = DesktopSettings { appearance: Some(Appearance::Light), ..DesktopSettings::default() };
    assert_eq!(interpret(&portal, &xsettings, Precedence::GnomeFirst), plain);
}

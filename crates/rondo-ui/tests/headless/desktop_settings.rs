//! Views following the desktop's settings.

use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Appearance, Button, ButtonStyle, Color, DesktopSettings, Event, FontFamily, Label, Response, Stack, TextField,
    Theme,
};

use crate::support::{Log, MIDDLE, SIZE, Scripted, assert_equals_full_repaint, ms, pixel};

const GREEN: Color = Color::hex(0x0B7A55);

fn corner(window: &TestWindow) -> u32 {
    *window.screenshot().pixels().last().unwrap()
}

#[test]
fn open_windows_follow_each_setting_and_go_back() {
    let (harness, label) = (Harness::new(), Label::new("Some words"));
    let window = harness.show(Stack::column().with(&label).with(Button::styled("Go", ButtonStyle::Primary)), SIZE);
    let plain = window.screenshot();
    let changes: [fn(&mut DesktopSettings); 5] = [
        |it| it.accent = Some(GREEN),
        |it| it.font_family = Some(FontFamily::Monospace),
        |it| it.text_size = Some(21.0),
        |it| it.high_contrast = true,
        |it| it.appearance = Some(Appearance::Dark),
    ];
    for (index, change) in changes.into_iter().enumerate() {
        harness.change_desktop_settings(change);
        harness.settle();
        assert_ne!(window.screenshot().pixels(), plain.pixels(), "change {index}");
        assert_equals_full_repaint(&window, index);
        harness.change_desktop_settings(|it| *it = DesktopSettings::default());
        harness.settle();
        assert_eq!(window.screenshot().pixels(), plain.pixels(), "change {index}");
    }
    assert_eq!(label.theme(), Theme::new());
}

#[test]
fn what_the_app_sets_wins_and_the_rest_is_the_desktops() {
    let (harness, label) = (Harness::new(), Label::new("Words"));
    harness.app().set_theme(Theme::new().with_text_size(12.0).with_color(Color::LABEL, GREEN));
    let _window = harness.show(&label, SIZE);
    harness.change_desktop_settings(|it| {
        (it.text_size, it.font_family) = (Some(30.0), Some(FontFamily::Monospace));
        (it.high_contrast, it.reduced_motion) = (true, true);
    });
    harness.settle();
    let theme = label.theme();
    assert_eq!((theme.text_size(), theme.font_family(), theme.reduces_motion()), (12.0, FontFamily::Monospace, true));
    assert_eq!([Color::LABEL, Color::CONTROL_BORDER].map(|name| pixel(theme.color(name))), [0xFF0B_7A55, 0xFF00_0000]);
    assert_eq!(harness.app().desktop_settings().text_size, Some(30.0));

    label.set_theme(Theme::new().with_high_contrast(false).with_reduced_motion(false));
    assert_eq!(pixel(label.theme().color(Color::CONTROL_BORDER)), pixel(Color::CONTROL_BORDER));
    assert!(!label.theme().reduces_motion());
}

#[test]
fn an_accent_is_changed_only_where_it_could_not_be_read() {
    let (harness, label) = (Harness::new(), Label::new("Words"));
    harness.change_desktop_settings(|it| it.accent = Some(Color::hex(0xFFFF00)));
    let _window = harness.show(&label, SIZE);
    let accent = label.theme().color(Color::ACCENT);
    assert_eq!([Appearance::Light, Appearance::Dark].map(|it| accent.to_pixel(it)), [0xFF7A_7A00, 0xFFFF_FF00]);
}

#[test]
fn a_dark_desktop_gets_a_dark_first_frame_and_the_title_bar_follows_the_window() {
    let harness = Harness::new();
    harness.change_desktop_settings(|it| it.appearance = Some(Appearance::Dark));
    harness.settle();
    let opened = harness.app().open_window("Dark", SIZE).unwrap();
    let window = harness.window(&opened);
    assert_eq!((opened.appearance(), window.title_bar_appearance()), (Appearance::Dark, Appearance::Dark));
    harness.settle();
    assert_eq!((window.frames(), corner(&window)), (1, Color::BACKGROUND.to_pixel(Appearance::Dark)));

    opened.set_appearance(Some(Appearance::Light));
    assert_eq!(window.title_bar_appearance(), Appearance::Light);
    opened.set_appearance(None);
    assert_eq!(window.title_bar_appearance(), Appearance::Dark);

    opened.set_appearance(Some(Appearance::Dark));
    harness.change_desktop_settings(|it| it.appearance = Some(Appearance::Light));
    harness.settle();
    assert_eq!((opened.appearance(), window.title_bar_appearance()), (Appearance::Dark, Appearance::Dark));
}

#[test]
fn the_apps_appearance_outranks_the_desktops_and_yields_to_a_windows() {
    let harness = Harness::new();
    let (early, own) = (harness.show(Label::default(), SIZE), harness.show(Label::default(), SIZE));
    own.set_appearance(Some(Appearance::Light));
    harness.app().set_appearance(Some(Appearance::Dark));
    let late = harness.show(Label::default(), SIZE);
    let shows = |window: &TestWindow, appearance| {
        harness.settle();
        assert_eq!((window.appearance(), window.title_bar_appearance()), (appearance, appearance));
        assert_eq!(corner(window), Color::BACKGROUND.to_pixel(appearance));
    };
    shows(&early, Appearance::Dark);
    shows(&late, Appearance::Dark);
    shows(&own, Appearance::Light);

    own.set_appearance(None);
    shows(&own, Appearance::Dark);
    harness.app().set_appearance(None);
    shows(&early, Appearance::Light);
}

#[test]
fn a_double_click_takes_as_long_as_the_desktop_allows() {
    let (harness, counts) = (Harness::new(), Log::new());
    let note = counts.writer();
    let view = Scripted::default().event(move |_, event| {
        if let Event::PointerDown(down) = event {
            note(down.click_count);
        }
        Response::Handled
    });
    let window = harness.show(view.view(), SIZE);
    for (allowed, pause, count) in [(None, 600, 1), (Some(900), 600, 2), (None, 300, 2), (Some(200), 300, 1)] {
        harness.change_desktop_settings(|it| it.double_click_time = allowed.map(ms));
        for pause in [2000, pause] {
            harness.advance(ms(pause));
            window.click(MIDDLE);
        }
        harness.settle();
        assert_eq!(counts.take(), [1, count], "{allowed:?} {pause}");
    }
}

#[test]
fn the_caret_blinks_at_the_desktops_pace_and_then_rests() {
    for (time, blinks) in [(None, 20), (Some(250), 40), (Some(3000), 4), (Some(0), 0), (Some(1), 200)] {
        let (harness, field) = (Harness::new(), TextField::new());
        harness.change_desktop_settings(|it| it.caret_blink_time = time.map(ms));
        let window = harness.show(Stack::column().with(&field), SIZE);
        field.focus();
        harness.settle();
        let (before, with_caret) = (window.frames(), window.screenshot());
        harness.advance(ms(60_000));
        assert_eq!(window.frames() - before, blinks, "{time:?}");
        assert_eq!(window.screenshot().pixels(), with_caret.pixels());
    }
}

#[test]
fn a_caret_that_is_blinking_stops_when_the_desktop_says_so() {
    let (harness, field) = (Harness::new(), TextField::new());
    let window = harness.show(Stack::column().with(&field), SIZE);
    field.focus();
    harness.settle();
    let with_caret = window.screenshot();
    harness.advance(ms(700));
    harness.change_desktop_settings(|it| it.caret_blink_time = Some(ms(0)));
    harness.advance(ms(500));
    let before = window.frames();
    harness.advance(ms(5000));
    assert_eq!((window.frames(), window.screenshot().pixels()), (before, with_caret.pixels()));
}

//! Fonts from bytes, the choice of fonts, and glyphs in colour.

use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{
    Bitmap, Color, FontError, FontFamily, Label, Point, Rect, Stack, Text, TextField, TextLayout, TextStyle, Theme,
    Transform,
};

use crate::support::*;
use crate::tiny_font::paint::*;
use crate::tiny_font::{HALF, SQUARE, TinyFont};

const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const WHITE: [u8; 3] = [255; 3];

/// In ems, to the nearest hundredth.
fn width(text: impl Into<Text>, style: TextStyle) -> f64 {
    Label::styled(text, style.size(100.0)).size_that_fits(None).width / 100.0
}

/// Shows `text` on white, with the top left corner of its line at the origin of `transform`.
fn draw(harness: &Harness, text: &str, style: TextStyle, transform: Transform) -> TestWindow {
    let layout = TextLayout::new(text, style);
    let line = Label::styled(text, style).size_that_fits(None);
    let view = Scripted::default().draw(move |canvas| {
        canvas.fill_rect(Rect::at(Point::ZERO, SIZE), Color::hex(0xFFFFFF));
        canvas.with_transform(transform, |canvas| canvas.draw_text(&layout, Rect::at(Point::ZERO, line)));
    });
    harness.show(view.view(), SIZE)
}

fn picture(harness: &Harness, text: &str, style: TextStyle) -> Bitmap {
    let window = draw(harness, text, style.size(30.0), Transform::IDENTITY);
    let picture = window.screenshot();
    window.close();
    picture
}

#[track_caller]
fn assert_color(picture: &Bitmap, at: Point, expected: [u8; 3], context: impl std::fmt::Debug) {
    let [_, found @ ..] = picture.pixel(at.x as u32, at.y as u32).to_be_bytes();
    let is_near = found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= 4);
    assert!(is_near, "{context:?}: {found:?} at {at:?}, not {expected:?}");
}

#[test]
fn adding_a_font_restyles_the_text_that_names_it() {
    let harness = Harness::new();
    let named = TextStyle::new().family(FontFamily::Named("Blocks")).size(20.0);
    let ascii: String = (' '..='~').collect();
    let labels = [
        Label::styled("abc", named),
        Label::new(Text::default().span("aéc", named)),
        Label::styled("abc", named.family(FontFamily::from_name("BLOCKS"))),
    ];
    let field = TextField::new();
    let stack = labels.iter().fold(Stack::column(), Stack::with).with(&field);
    field.set_theme(Theme::new().with_font_family(FontFamily::Named("Blocks")));
    field.set_text("abc");
    let window = harness.show(&stack, SIZE);
    let in_field = Point::new(18.0, field.frame().y + field.frame().height / 2.0 - 4.0);
    let is_inked =
        || (0..4).all(|x| window.screenshot().pixel(in_field.x as u32 + x, in_field.y as u32) == pixel(Color::LABEL));
    assert!(!is_inked() && labels.iter().all(|label| label.size_that_fits(None).width < 50.0));

    let family = harness.app().add_font(TinyFont::new("Blocks", &(ascii + "é"), 1).bytes()).unwrap();
    harness.settle();
    assert_eq!(labels.each_ref().map(|label| label.size_that_fits(None).width), [60.0; 3]);
    assert_eq!(labels[0].frame().height, 20.0);
    assert!(is_inked());
    assert_equals_full_repaint(&window, "after a font was added");
    assert_eq!(width("abc", TextStyle::new().family(family)), 3.0);
    assert_eq!((harness.app().font_names(), harness.app().theme()), (vec!["Blocks".into()], Theme::new()));
}

#[test]
fn bytes_that_are_no_font_are_refused() {
    let (harness, font) = (Harness::new(), TinyFont::new("Blocks", "a", 1));
    let add = |bytes: Vec<u8>| harness.app().add_font(bytes).unwrap_err();
    assert_eq!(add(Vec::new()), FontError::NotAFont);
    assert_eq!(add(b"<html>Not found</html>".into()), FontError::NotAFont);
    assert_eq!(add(b"wOF2\0\x01\0\0".into()), FontError::Woff);
    assert_eq!(add(font.clone().with(b"head", vec![0; 54]).bytes()), FontError::Damaged("head"));
    assert_eq!(add(font.clone().with(b"name", vec![0; 6]).bytes()), FontError::Damaged("name"));
    let whole = font.bytes();
    assert!((0..whole.len() - 3).all(|length| harness.app().add_font(whole[..length].to_vec()).is_err()));
    assert!(harness.app().font_names().is_empty());
}

fn color_fonts() -> [TinyFont; 4] {
    let font = || TinyFont::new("Pictures", "😀", 1);
    let paint = composite(inside(HALF, solid(2, 1.0)), 3, inside(SQUARE, rightwards(30_000, 0)));
    [font().with_layers(), font().with_paint(paint), font().with_cbdt(), font().with_sbix()]
}

#[test]
fn damaged_fonts_are_refused_or_drawn() {
    let mut random = fastrand::Rng::with_seed(16);
    let mut drawn = 0;
    for font in color_fonts().iter().map(TinyFont::bytes).cycle().take(400) {
        let (harness, mut bytes) = (Harness::new(), font);
        for _ in 0..3 {
            let at = random.usize(..bytes.len());
            bytes[at] = random.choice([0, 1, 0x7F, 0x80, 0xFF]).unwrap();
        }
        if let Ok(family) = harness.app().add_font(bytes) {
            picture(&harness, "😀a", TextStyle::new().family(family));
            drawn += 1;
        }
    }
    assert!((200..400).contains(&drawn), "{drawn}");
}

#[test]
fn every_kind_of_color_font_is_in_color_at_any_scale_and_angle() {
    for (kind, font) in color_fonts().iter().enumerate() {
        let harness = Harness::new();
        let style = TextStyle::new().family(harness.app().add_font(font.bytes()).unwrap()).size(20.0);
        let turn = Transform::rotation(1.0).then(Transform::scale(3.0, 3.0)).then(Transform::translation(90.0, 9.0));
        for transform in [Transform::IDENTITY, Transform::scale(2.5, 2.5), Transform::scale(13.0, 13.0), turn] {
            for scale in [1.0, 1.5, 2.0] {
                let window = draw(&harness, "😀", style, transform);
                window.resize(SIZE, scale);
                harness.settle();
                let to_pixels = transform.then(Transform::scale(scale, scale));
                for (x, color) in [(4.0, BLUE), (12.0, RED), (23.0, WHITE)] {
                    let color = if (kind, color) == (1, RED) { [250, 0, 5] } else { color };
                    assert_color(&window.screenshot(), to_pixels.apply(Point::new(x, 10.0)), color, (kind, to_pixels));
                }
                window.close();
            }
        }
    }
}

#[test]
fn colr_version_1_has_gradients_clips_transforms_and_blending() {
    let square = |paint| inside(SQUARE, paint);
    let (half_blue, half_red) = (|| inside(HALF, solid(2, 1.0)), || square(solid(0, 0.5)));
    // The places are in hundredths of the em, from its top left corner.
    let cases = [
        (square(rightwards(1000, 0)), [(25, 50, [191, 0, 64]), (75, 10, [64, 0, 191])]),
        (square(rightwards(400, 0)), [(20, 50, [126, 0, 129]), (50, 50, BLUE)]),
        (square(rightwards(400, 1)), [(50, 50, [190, 0, 65]), (70, 50, [62, 0, 193])]),
        (square(rightwards(400, 2)), [(50, 50, [65, 0, 190]), (70, 50, [193, 0, 62])]),
        (square(outwards()), [(50, 25, [128, 0, 127]), (2, 2, BLUE)]),
        (square(around()), [(50, 10, [191, 0, 64]), (50, 90, [64, 0, 191])]),
        (turned(half_blue()), [(75, 75, BLUE), (25, 25, WHITE)]),
        (inside(HALF, turned(half_blue())), [(25, 75, BLUE), (75, 75, WHITE)]),
        (composite(half_red(), 3, half_blue()), [(25, 50, [128, 0, 127]), (75, 50, [255, 127, 127])]),
        // Source in, destination out, screen, and luminosity.
        (composite(solid(1, 1.0), 5, half_blue()), [(25, 50, [0, 255, 0]), (75, 50, WHITE)]),
        (composite(half_blue(), 8, square(solid(0, 1.0))), [(25, 50, WHITE), (75, 50, RED)]),
        (composite(half_red(), 13, half_blue()), [(25, 50, [128, 0, 255]), (75, 50, [255, 127, 127])]),
        (composite(half_blue(), 27, square(solid(0, 1.0))), [(25, 50, [94, 0, 0]), (75, 50, RED)]),
    ];
    for (case, (paint, places)) in cases.into_iter().enumerate() {
        let harness = Harness::new();
        let family = harness.app().add_font(TinyFont::new("Pictures", "😀", 1).with_paint(paint).bytes()).unwrap();
        // Large enough to be painted in two bands.
        let picture =
            draw(&harness, "😀", TextStyle::new().family(family).size(300.0), Transform::IDENTITY).screenshot();
        for (x, y, color) in places {
            assert_color(&picture, Point::new(f64::from(3 * x), f64::from(3 * y)), color, case);
        }
    }
}

#[test]
fn emoji_are_in_color_and_text_is_not() {
    let (harness, plain) = (Harness::new(), TextStyle::new());
    let texts = ["❤", "❤\u{fe0e}", "😀\u{fe0e}", "1", "#", "©", "a\u{fe0f}"];
    let before = texts.map(|text| picture(&harness, text, plain));
    let characters = "😀❤☝🏽🇩🇪🏴🥰1#©a\u{20e3}";
    harness.app().add_font(TinyFont::new("Pictures", characters, 5).with_layers().bytes()).unwrap();
    assert!(texts.map(|text| picture(&harness, text, plain)) == before);
    // This font joins nothing, so a sequence is as wide as its pictures.
    let scotland = "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}";
    let emoji =
        [("😀", 1), ("❤️", 1), ("©️", 1), ("1️⃣", 2), ("#⃣", 2), ("☝🏽", 2), ("🇩🇪", 2), ("❤\u{200d}❤", 2), (scotland, 1)];
    for style in [plain, plain.bold().italic(), plain.family(FontFamily::Monospace), plain.language("ja")] {
        for (text, pictures) in emoji {
            assert_eq!(width(text, style), f64::from(5 * pictures), "{text} in {style:?}");
            assert_eq!(width(Text::default().span(text, style), plain), f64::from(5 * pictures), "{text} in a span");
        }
    }
    assert_eq!(width("🥰\u{fe0e}", plain), 5.0, "a picture is better than a box");
}

#[test]
fn without_an_emoji_font_a_keycap_is_its_digit() {
    let harness = Harness::new();
    let [keycap, digit] = ["Step 1️⃣. Next", "Step 1. Next"].map(|text| picture(&harness, text, TextStyle::new()));
    assert!(keycap == digit);
    harness.app().add_font(TinyFont::new("Symbols", "1\u{20e3}", 1).bytes()).unwrap();
    for text in ["Step 1️⃣. Next", "Step 1\u{fe0e}\u{20e3}. Next"] {
        assert!(picture(&harness, text, TextStyle::new()) == digit, "a font for text would draw over the full stop");
    }
}

#[test]
fn a_styles_language_reaches_the_shaper() {
    let (harness, plain) = (Harness::new(), TextStyle::new());
    // Serbian writes this letter in its own way.
    let russian = picture(&harness, "б", plain);
    for (tag, is_serbian) in
        [("sr", true), ("sr_RS.UTF-8", true), ("sr-Cyrl-RS-ekavsk", true), ("ru", false), ("", false), ("??", false)]
    {
        assert_eq!(picture(&harness, "б", plain.language(tag)) != russian, is_serbian, "{tag}");
    }
}

/// Runs itself again with a locale, and with a set of installed fonts, of its own.
#[cfg(target_os = "linux")]
#[test]
fn the_users_locale_chooses_fonts_and_a_span_overrides_it() {
    use std::{env, fs, process::Command};

    const EXPECTED: &str = "RONDO_TEST_HAN_WIDTH";
    let plain = TextStyle::new();
    if let Ok(expected) = env::var(EXPECTED) {
        let letter = |harness: Harness, style| picture(&harness, "б", style);
        let serbian = letter(Harness::new(), plain.language("sr"));
        assert!(letter(Harness::new(), plain) != serbian, "the bundled fonts have no locale");
        assert_eq!(
            letter(Harness::with_system_fonts(), plain.family(FontFamily::Named("Rondo Bundled Sans"))) == serbian,
            env::var("LANG").unwrap().starts_with("sr")
        );
        let _harness = Harness::with_system_fonts();
        if let Ok(expected) = expected.parse::<f64>() {
            assert_eq!([width("直", plain), width("。", plain), width("直", plain.language("en"))], [expected; 3]);
        }
        for (tag, expected) in [("ja", 2.0), ("zh", 3.0), ("zh-Hant", 4.0), ("zh-TW", 4.0), ("zh-Hans-TW", 3.0)] {
            assert_eq!(width(Text::default().span("直の。", plain.language(tag)), plain), 3.0 * expected, "{tag}");
        }
        assert_eq!(width("直", plain.family(FontFamily::Named("ja")).language("zh")), 2.0, "a named font is kept");
        assert_eq!([width("ש", plain), width("س", plain)], [5.0; 2], "the bundled fonts are last");
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let mut rules = format!("<dir>{0}</dir><cachedir>{0}/cache</cachedir>", folder.path().display());
    // fontconfig is asked for a font that has a sample of the script.
    let han: String = ('\u{4e00}'..='\u{9fff}').chain("の。".chars()).collect();
    for (name, characters, ems) in
        [("ja", &*han, 2), ("zh-cn", &han, 3), ("zh-tw", &han, 4), ("Semitic", "שس", 5), ("UI", "a", 1)]
    {
        fs::write(folder.path().join(format!("{name}.ttf")), TinyFont::new(name, characters, ems).bytes()).unwrap();
    }
    // The family that is asked for, if any; the language; and the answer. Japanese users have a Japanese interface font.
    for (family, language, answer) in [
        ("system-ui", "ja", "ja"),
        ("system-ui", "", "UI"),
        ("-", "ja", "ja"),
        ("-", "zh-cn", "zh-cn"),
        ("-", "zh-tw", "zh-tw"),
    ] {
        rules += &format!("<match><test name='family' qual='all'><string>{family}</string></test>");
        if family != "-" {
            rules += &format!("<test name='family'><string>{family}</string></test>");
        }
        if !language.is_empty() {
            rules += &format!("<test name='lang' qual='first' compare='contains'><string>{language}</string></test>");
        }
        rules +=
            &format!("<edit name='family' mode='prepend' binding='strong'><string>{answer}</string></edit></match>");
    }
    fs::write(folder.path().join("fonts.conf"), format!("<fontconfig>{rules}</fontconfig>")).unwrap();
    for (locale, languages, expected) in [
        ("ja_JP.UTF-8", "", "2"),
        ("zh_CN.UTF-8", "", "3"),
        ("zh_TW.UTF-8", "", "4"),
        ("en_US.UTF-8", "en_US:zh_TW:ja", "4"),
        ("sr_RS.UTF-8", "", "any"),
    ] {
        let mut child = Command::new(env::current_exe().unwrap());
        child.args(["--exact", std::thread::current().name().unwrap()]).env(EXPECTED, expected);
        child.env("FONTCONFIG_FILE", folder.path().join("fonts.conf")).env_remove("LC_ALL").env_remove("LC_MESSAGES");
        let output = child.env("LANG", locale).env("LANGUAGE", languages).output().unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        assert!(report.contains("1 passed"), "{locale}: {report}");
    }
}

//! Labels.

use rondo_ui::testing::Harness;
use rondo_ui::{Bitmap, Color, Label, Size, Text, TextAlignment, TextStyle};

use crate::support::*;

fn picture(harness: &Harness, label: &Label, width: f64) -> Bitmap {
    let window = harness.show(label, Size::new(width, 60.0));
    let picture = window.screenshot();
    window.close();
    picture
}

/// The first and the last column with any ink.
fn inked_columns(picture: &Bitmap) -> (u32, u32) {
    let size = picture.size();
    let mut inked = (0..size.width).filter(|&x| (0..size.height).any(|y| picture.pixel(x, y) != pixel(Color::WHITE)));
    (inked.next().expect("some ink"), inked.next_back().expect("more ink"))
}

#[test]
fn text_that_does_not_fit_ends_in_an_ellipsis() {
    let harness = Harness::new();
    let expected = Label::new("Mountains and mo…");
    let width = expected.size_that_fits(None).width + 1.0;
    assert_eq!(picture(&harness, &Label::new("Mountains and moorland"), width), picture(&harness, &expected, width));
    assert_eq!(picture(&harness, &Label::new("one\ntwo"), 200.0), picture(&harness, &Label::new("one…"), 200.0));
}

#[test]
fn text_fits_in_the_width_that_it_asks_for() {
    let harness = Harness::new();
    for text in ["i", "Hello, world", "AVAWAY ffi", "trailing space "] {
        let label = Label::new(text);
        let tight = picture(&harness, &label, label.size_that_fits(None).width);
        let roomy = picture(&harness, &label, 300.0);
        assert!((0..tight.size().width).all(|x| (0..60).all(|y| tight.pixel(x, y) == roomy.pixel(x, y))), "{text}");
    }
}

#[test]
fn wrapping_follows_the_width_and_the_line_limit() {
    let _harness = Harness::new();
    let label = Label::new("word ".repeat(40));
    let line = label.size_that_fits(Some(100.0)).height;
    label.set_line_limit(Some(3));
    assert!((label.size_that_fits(Some(100.0)).height / line - 3.0).abs() < 0.2);
    label.set_line_limit(None);
    let (narrow, wide) = (label.size_that_fits(Some(100.0)), label.size_that_fits(Some(400.0)));
    assert!(narrow.width <= 100.0 && narrow.height > 3.0 * wide.height, "{narrow:?} {wide:?}");
}

#[test]
fn alignment_follows_the_direction_of_the_text() {
    let harness = Harness::new();
    for (text, alignment, at_left) in [
        ("hello", TextAlignment::Start, true),
        ("hello", TextAlignment::End, false),
        ("שלום", TextAlignment::Start, false),
    ] {
        let label = Label::new(text);
        label.set_alignment(alignment);
        let (first, last) = inked_columns(&picture(&harness, &label, 300.0));
        assert!(if at_left { first < 4 && last < 60 } else { first > 240 && last > 295 }, "{text}: {first}..{last}");
    }
}

#[test]
fn a_span_has_its_own_colour() {
    let (harness, red) = (Harness::new(), Color::hex(0xFF0000));
    let text = Text::from("█").span("█", TextStyle::new().color(red));
    let picture = picture(&harness, &Label::styled(text, TextStyle::new().size(30.0)), 100.0);
    assert_eq!([picture.pixel(10, 30), picture.pixel(33, 30)], [Color::LABEL, red].map(pixel));
}

#[test]
fn any_string_at_any_size_is_just_text() {
    let (harness, label) = (Harness::new(), Label::default());
    let window = harness.show(&label, SIZE);
    for text in ["", "\n", "\0\u{7}\t\r\n\u{202E}", &"é".repeat(500_000), &"\u{301}".repeat(3000), "日本語 😀"] {
        for size in [f64::NAN, -1.0, 14.0, f64::INFINITY] {
            label.set_text(text);
            label.set_style(TextStyle::new().size(size));
            harness.next_frame();
            assert!(label.size_that_fits(Some(0.0)).height.is_finite());
            assert_equals_full_repaint(&window, size);
        }
    }
}

#[test]
fn styled_text_can_be_cut_anywhere() {
    const PIECES: [&str; 14] =
        ["", "a", "word ", " ", "\n", "\r\n", "e\u{301}", "שלום", "👩‍👩‍👧", "\0", "\u{202e}", "\t", "日本", "fi"];
    let (harness, label) = (Harness::new(), Label::default());
    let window = harness.show(&label, SIZE);
    for seed in 0..600 {
        let mut random = fastrand::Rng::with_seed(seed);
        let styles = [TextStyle::new(), TextStyle::new().bold().underline(), TextStyle::new().size(30.0)];
        let text = (0..random.usize(..7))
            .fold(Text::default(), |text, _| text.span(PIECES[random.usize(..14)], styles[random.usize(..3)]));
        label.set_text(text);
        label.set_line_limit([None, Some(1), Some(2)][random.usize(..3)]);
        window.resize(Size::new(f64::from(random.u8(1..60)), 40.0), 1.0);
        harness.settle();
        assert_equals_full_repaint(&window, seed);
    }
}

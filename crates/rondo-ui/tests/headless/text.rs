//! Labels.

use std::cell::RefCell;
use std::rc::Rc;

use rondo_ui::testing::Harness;
use rondo_ui::{
    Appearance, Bitmap, Color, FontFamily, Key, Label, Point, ScrollAxes, ScrollView, Size, Text, TextAlignment,
    TextLayout, TextStyle,
};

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

/// A span, even one that changes nothing, keeps text from the shortcut for plain lines.
fn assert_plain_lines_look_like_spans(harness: &Harness) {
    const PIECES: [&str; 12] =
        ["“Café”", "—", "fière…", "office", "AVATAR", "To.", "12:30", " ", "1/2", "#*", "->", "fjord"];
    let (mut random, size) = (fastrand::Rng::with_seed(1), Size::new(300.0, 60.0));
    let labels = [Label::default(), Label::default()];
    let windows = labels.each_ref().map(|label| harness.show(label, size));
    for _ in 0..400 {
        let piece = |random: &mut fastrand::Rng| match random.u8(..12) {
            0 => random.char('\u{a0}'..='\u{260}').to_string(),
            1 => random.char('\u{200e}'..='\u{2040}').to_string(),
            2..7 => random.char(' '..='~').to_string(),
            _ => random.choice(PIECES).unwrap().to_owned(),
        };
        let string: String = (0..random.usize(1..14)).map(|_| piece(&mut random)).collect();
        let style = TextStyle::new().size(8.0 + 20.0 * random.f64()).color(Color::hex(random.u32(..1 << 23)));
        let style = random.choice([style, style.bold(), style.italic(), style.family(FontFamily::Monospace)]).unwrap();
        let alignment = random.choice([TextAlignment::Start, TextAlignment::Center, TextAlignment::End]).unwrap();
        let (scale, limit) = (random.choice([1.0, 1.25, 2.0]).unwrap(), random.choice([None, Some(1)]).unwrap());
        let texts = [Text::from(&string), Text::default().span(&string, TextStyle::new().with_underline(false))];
        let [plain, spanned] =
            texts.clone().map(|text| TextLayout::new(text, style).flow().characters(0..string.len()));
        assert_eq!(plain, spanned, "{string:?} in {style:?}");
        for ((label, window), text) in labels.iter().zip(&windows).zip(texts) {
            window.resize(size, scale);
            label.set_text(text);
            label.set_style(style);
            label.set_alignment(alignment);
            label.set_line_limit(limit);
        }
        harness.settle();
        let [plain, spanned] = [0, 1].map(|index| (labels[index].size_that_fits(None), windows[index].screenshot()));
        assert_eq!(plain.0, spanned.0, "{string:?} in {style:?} at {scale}");
        assert!(plain.1 == spanned.1, "{string:?} in {style:?} at {scale}, {alignment:?}");
    }
}

#[test]
fn plain_lines_look_like_any_other_text() {
    assert_plain_lines_look_like_spans(&Harness::new());
}

#[test]
fn plain_lines_look_like_any_other_text_in_the_installed_fonts() {
    assert_plain_lines_look_like_spans(&Harness::with_system_fonts());
}

#[test]
fn a_paragraph_can_have_any_number_of_spans() {
    let (harness, red) = (Harness::new(), Color::hex(0xFF0000));
    let hidden = |color: fn(u32) -> Color| {
        let add = |text: Text, index| text.span("\u{200B}", TextStyle::new().color(color(index)));
        (0..66_000).fold(Text::default(), add).span("█", TextStyle::new().color(red))
    };
    let last =
        |text| picture(&harness, &Label::styled(text, TextStyle::new().size(30.0)).wrapping(), 100.0).pixel(10, 30);
    assert_eq!(last(hidden(|index| Color::hex(index % 5))), pixel(red));
    assert_eq!(last(hidden(Color::hex)), pixel(red));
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

/// Paragraphs of a few dozen to a few hundred bytes, with every kind of place to break.
fn prose(random: &mut fastrand::Rng, paragraphs: usize) -> Vec<String> {
    const WORDS: [&str; 16] = [
        "a ",
        "word ",
        "office ",
        "AVAWAY ",
        "well-known ",
        "(so) ",
        "3.14 ",
        "é",
        "e\u{301} ",
        "שלום ",
        "日本語",
        "   ",
        "\t",
        "no\u{a0}break ",
        "soft\u{ad}hyphen ",
        "Donaudampfschifffahrtsgesellschaft",
    ];
    let paragraph = |_| {
        let (kinds, words) = (random.usize(2..=WORDS.len()), random.usize(..70));
        let text: String = (0..words).map(|_| WORDS[random.usize(..kinds)]).collect();
        text + [".\n", " \n", "\r\n"][random.usize(..3)]
    };
    (0..paragraphs).map(paragraph).collect()
}

#[test]
fn a_label_that_is_edited_and_resized_looks_like_a_new_one() {
    let harness = Harness::new();
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut paragraphs, mut width) = (prose(&mut random, 1 + seed as usize % 6), random.u32(150..500));
        let (label, limit) = (Label::default(), [None, None, Some(3)][seed as usize % 3]);
        let window = harness.show(&label, SIZE);
        let (mut bold, mut alignment) = (0, TextAlignment::Start);
        for step in 0..30 {
            match random.u8(..12) {
                0 => paragraphs.insert(random.usize(..=paragraphs.len()), prose(&mut random, 1).concat()),
                1 if paragraphs.len() > 1 => _ = paragraphs.remove(random.usize(..paragraphs.len())),
                2 => bold = random.usize(..paragraphs.len()),
                3 => alignment = [TextAlignment::Start, TextAlignment::Center, TextAlignment::End][random.usize(..3)],
                _ => width = width + random.u32(..9) - 4,
            }
            let style = |index| if index == bold { TextStyle::new().bold() } else { TextStyle::new() };
            let text =
                (0..).zip(&paragraphs).fold(Text::default(), |text, (index, part)| text.span(part, style(index)));
            let (new, size) = (Label::default(), Size::new(width.into(), 300.0));
            for label in [&label, &new] {
                label.set_line_limit(limit);
                label.set_alignment(alignment);
                label.set_text(text.clone());
            }
            window.resize(size, 1.0);
            let fresh = harness.show(&new, size);
            harness.settle();
            assert!(window.screenshot() == fresh.screenshot(), "seed {seed}, step {step}");
            fresh.close();
        }
        window.close();
    }
}

#[test]
fn a_new_width_gives_the_size_that_a_first_one_would() {
    let _fonts = Harness::new();
    for seed in 0..40 {
        let mut random = fastrand::Rng::with_seed(seed);
        let text = prose(&mut random, 1).concat();
        let wrapping = || {
            let mut layout = TextLayout::new(text.trim_end_matches(['\r', '\n']), TextStyle::new());
            layout.set_line_limit(None);
            layout
        };
        let (kept, first) = (wrapping(), random.u32(..700));
        for width in (first..first + 40).chain((first..first + 40).rev()).map(|width| Some(width.into())).chain([None])
        {
            assert_eq!(kept.size(width, 1.0), wrapping().size(width, 1.0), "seed {seed}, width {width:?}");
        }
    }
}

#[test]
fn long_text_has_the_lines_and_the_direction_that_it_would_have_in_one_piece() {
    let harness = Harness::new();
    for (seed, start) in [(1, ""), (2, "שלום\n"), (3, "\n\n"), (4, "\u{200f}a "), (5, "\u{2068}שלום\u{2069} a ")]
    {
        let text = start.to_owned() + &prose(&mut fastrand::Rng::with_seed(seed), 12).concat() + "last";
        // Under a line limit, the text is laid out piece by piece.
        let [divided, whole] = [None, Some(10_000)].map(|limit| {
            let label = Label::new(&text);
            label.set_line_limit(limit);
            let size = label.size_that_fits(Some(400.0));
            let picture = harness.show(&label, Size::new(400.0, size.height)).screenshot();
            let last_line = (size.height as u32 - 12..size.height as u32).flat_map(|y| (0..200).map(move |x| (x, y)));
            (size, last_line.map(|(x, y)| picture.pixel(x, y)).any(|found| found != pixel(Color::WHITE)))
        });
        assert_eq!((divided, divided.1), (whole, true), "the last paragraph has its own direction");
    }
}

#[test]
fn a_line_is_filled_however_many_bytes_that_takes() {
    let _harness = Harness::new();
    let label = Label::new(format!("i{}", "\u{200b}".repeat(5)).repeat(200));
    assert!(label.size_that_fits(Some(300.0)).width > 280.0);
}

#[test]
fn a_label_taller_than_a_screen_looks_like_its_text_drawn_at_once() {
    let harness = Harness::new();
    // The first text is enough for several threads.
    let texts = [prose(&mut fastrand::Rng::with_seed(1), 200).concat(), "word\n".repeat(100), "short".into()];
    let (label, reference) =
        (Label::default().wrapping(), Rc::new(RefCell::new(TextLayout::new("", TextStyle::new()))));
    reference.borrow_mut().set_line_limit(None);
    let text = reference.clone();
    let at_once = Scripted::default().draw(move |canvas| canvas.draw_text(&text.borrow(), canvas.bounds())).view();
    let windows = [harness.show(&label, SIZE), harness.show(&at_once, SIZE)];
    for text in &texts {
        label.set_text(text);
        // Growing in steps keeps the reference on one thread.
        for end in (10_000..text.len()).step_by(10_000).map(|end| text.floor_char_boundary(end)).chain([text.len()]) {
            reference.borrow_mut().set_text(&text[..end]);
            reference.borrow().size(Some(200.0), 1.0);
        }
        at_once.set_needs_display();
        for (height, scale) in [(1500.0, 1.0), (1401.0, 1.0), (1401.0, 1.25), (300.0, 1.0), (1500.0, 1.0)] {
            windows.iter().for_each(|window| window.resize(Size::new(200.0, height), scale));
            harness.settle();
            assert!(windows[0].screenshot() == windows[1].screenshot(), "{} bytes, {height} at {scale}", text.len());
        }
        assert_eq!(label.size_that_fits(Some(200.0)), reference.borrow().size(Some(200.0), 1.0));
    }
}

#[test]
fn a_line_break_at_the_end_hides_nothing_and_gets_no_ellipsis() {
    let harness = Harness::new();
    for text in ["one\n", "one\r\n", "one \n\n"] {
        assert!(
            picture(&harness, &Label::new(text), 200.0) == picture(&harness, &Label::new("one"), 200.0),
            "{text:?}"
        );
    }
}

#[test]
fn a_tall_label_scrolls_and_is_one_view_to_the_pointer_and_to_a_screen_reader() {
    let (harness, label) = (Harness::new(), Label::new("word\n".repeat(300)).wrapping());
    let window = harness.show(ScrollView::new(&label, ScrollAxes::Vertical), SIZE);
    window.move_pointer(MIDDLE);
    for (appearance, scale) in [(Appearance::Dark, 1.0), (Appearance::Dark, 1.5), (Appearance::Light, 1.1)] {
        window.key(Key::PageDown);
        window.set_appearance(Some(appearance));
        window.resize(SIZE, scale);
        harness.settle();
        assert_equals_full_repaint(&window, scale);
    }
    assert_eq!(label.hit_test(Point::new(10.0, 2000.0)).as_ref(), Some(&*label));
    assert_eq!(window.labels(), [label.text().as_str()]);
}

//! Random edits of mixed scripts, emoji and line endings, beside a plain string.

use fastrand::Rng;
use rondo_ui::testing::Harness;
use rondo_ui::{
    Color, Granularity, ImeEvent, Key, Modifiers, Motion, Point, Rect, Size, Text, TextEditor, TextFlow, TextStyle,
    TextView,
};

use crate::support::*;

const BREAKS: usize = 5;
const PIECES: [&str; 24] = [
    "\n",
    "\r\n",
    "\r",
    "\u{2028}",
    "\u{2029}",
    "a",
    "word ",
    "office ",
    " ",
    "\t",
    "12.5",
    ", ",
    "e\u{301}",
    "\u{301}",
    "שלום ",
    "مرحبا ",
    "日本語",
    "क्षि",
    "👩‍👩‍👧",
    "🇩🇪",
    "🇫",
    "1️⃣",
    "\u{ad}",
    "\0",
];

/// Mostly a few pieces, and now and then a paragraph that is laid out in several parts.
fn string(random: &mut Rng, long_one_in: u32) -> String {
    let (count, first) =
        if random.u32(..long_one_in) == 0 { (random.usize(500..1200), BREAKS) } else { (random.usize(..5), 0) };
    (0..count).map(|_| PIECES[random.usize(first..PIECES.len())]).collect()
}

fn styled(random: &mut Rng, string: &str) -> Text {
    match random.u8(..6) {
        0 => Text::default().span(string, TextStyle::new().bold().background(Color::ACCENT)),
        1 => Text::default().span(string, TextStyle::new().size(22.0)),
        2 => Text::default().link(string, "target"),
        _ => string.into(),
    }
}

fn range(random: &mut Rng, text: &str) -> std::ops::Range<usize> {
    let (start, most) = (random.usize(..=text.len()), random.choice([0, 9, 9, 3000]).unwrap());
    text.floor_char_boundary(start)..text.floor_char_boundary(start + random.usize(..=most))
}

fn motion(random: &mut Rng) -> Motion {
    use Motion::*;
    let point = ToPoint(Point::new(random.f64() * 300.0, random.f64() * 600.0));
    let motions = [
        Left,
        Right,
        WordLeft,
        WordRight,
        Up,
        Down,
        PageUp,
        PageDown,
        LineStart,
        LineEnd,
        ParagraphStart,
        ParagraphEnd,
    ];
    random.choice(motions).filter(|_| random.u8(..8) > 0).unwrap_or(point)
}

fn fitted(text: Text, wraps: bool) -> TextFlow {
    let mut flow = TextFlow::new(text, TextStyle::new());
    flow.set_width(Some(260.0));
    flow.set_wraps(wraps);
    flow
}

/// Takes one step with `editor`, and the same with `plain`.
fn step(random: &mut Rng, editor: &mut TextEditor, plain: &mut String) {
    let (new, selected, anywhere) = (string(random, 25), editor.selected_range(), range(random, plain));
    match random.u8(..12) {
        0..3 => {
            editor.insert(&new);
            plain.replace_range(selected, &new);
        }
        3 if !new.is_empty() => {
            editor.compose("にほ", Some((0, 3)));
            editor.compose(&new, None);
            editor.paste(&new);
            plain.replace_range(selected, &new);
        }
        4 | 5 => {
            editor.replace(anywhere.clone(), styled(random, &new));
            plain.replace_range(anywhere, &new);
        }
        6 => {
            editor.delete(motion(random));
            let (start, length) = (editor.caret().byte, plain.len() - editor.len());
            assert!(if selected.is_empty() {
                (start..=start + length).contains(&selected.start)
            } else {
                selected == (start..start + length)
            });
            plain.replace_range(start..start + length, "");
        }
        7 => editor.restyle(anywhere, |text| text.add_style(.., TextStyle::new().italic())),
        8 => editor.select(anywhere.end, anywhere.start),
        9 => editor.select_at(Point::new(random.f64() * 300.0, random.f64() * 600.0), Granularity::Word),
        10 => editor.extend_selection(motion(random)),
        _ => editor.move_caret(motion(random)),
    }
}

#[test]
fn edits_match_a_string_and_a_fresh_layout_and_can_all_be_undone() {
    let _fonts = Harness::new();
    for seed in 0..40 {
        let (mut random, wraps) = (Rng::with_seed(seed), seed % 4 > 0);
        let mut plain: String = (0..20).map(|_| string(&mut random, 30)).collect();
        let (first, mut mirror) = (styled(&mut random, &plain), plain.clone());
        let mut editor = TextEditor::from_flow(fitted(first.clone(), wraps));
        editor.configure(|flow| flow.set_viewport(Rect::new(0.0, 0.0, 260.0, 100.0)));
        for index in 0..50 {
            step(&mut random, &mut editor, &mut plain);
            let caret = editor.caret();
            editor.configure(|flow| flow.scroll_to_show(caret));
            assert!(editor.text() == plain, "seed {seed}, step {index}");
            if index % 3 == 1
                && let Some(change) = editor.take_change()
            {
                mirror.replace_range(change.replaced, &plain[change.inserted]);
                assert!(mirror == plain, "seed {seed}, step {index}");
            }
            if index % 10 == 9 {
                let fresh = fitted(editor.styled_text(), wraps);
                assert_eq!(editor.flow().size().height, fresh.size().height, "seed {seed}, step {index}");
                // A long line that is not wrapped comes in parts, which may be divided anywhere.
                let [kept, fresh] = [editor.flow(), &fresh].map(|flow| {
                    let places = flow.characters(0..plain.len()).into_iter().map(|it| (it.range, it.rect.y));
                    (if wraps { flow.lines(0..plain.len()) } else { Vec::new() }, places.collect::<Vec<_>>())
                });
                assert_eq!(
                    kept.0.iter().zip(&fresh.0).find(|(kept, fresh)| kept != fresh),
                    None,
                    "seed {seed}, step {index}"
                );
                assert!(kept == fresh, "seed {seed}, step {index}");
            }
        }
        editor.insert("end");
        let last = (editor.styled_text(), editor.selection());
        (0..101).for_each(|_| editor.undo());
        assert!(editor.styled_text() == first, "seed {seed}");
        (0..101).for_each(|_| editor.redo());
        assert!((editor.styled_text(), editor.selection()) == last, "seed {seed}");
    }
}

#[test]
fn every_frame_of_a_text_view_equals_a_full_repaint() {
    use Key::*;
    let harness = Harness::new();
    for seed in 0..12 {
        let (mut random, view) = (Rng::with_seed(seed), TextView::new());
        view.set_wraps(seed % 3 > 0);
        view.set_placeholder("Nothing yet");
        view.set_text((0..40 * (seed % 4)).map(|_| string(&mut random, 30)).collect::<String>());
        let window = harness.show(&view, Size::new(240.0, 120.0));
        view.focus();
        for index in 0..60 {
            let (text, new) = (view.text(), string(&mut random, 30));
            let point = Point::new(random.f64() * 220.0, random.f64() * 100.0);
            let held = random.choice([Modifiers::NONE, Modifiers::SHIFT, Modifiers::COMMAND]).unwrap();
            match random.u8(..14) {
                0..4 => {
                    let keys =
                        [Left, Right, Up, Down, Home, End, PageUp, PageDown, Enter, Backspace, Delete, Character('z')];
                    window.key_with(random.choice(keys).unwrap(), held);
                }
                4 | 5 => window.ime(ImeEvent::Commit(new)),
                6 => window.ime(ImeEvent::Compose { text: new, cursor: Some((0, random.usize(..6))) }),
                7 => view.replace_range(range(&mut random, &text), styled(&mut random, &new)),
                8 => view.scroll_to_range(range(&mut random, &text)),
                9 => view.set_highlights([(range(&mut random, &text), Color::DESTRUCTIVE)]),
                10 => window.click(point),
                11 => {
                    window.resize(Size::new(100.0 + point.x, 40.0 + point.y), random.choice([1.0, 1.25, 2.0]).unwrap())
                }
                _ => {
                    window.move_pointer(point);
                    window.wheel(random.f64() * 6.0 - 3.0);
                }
            }
            harness.advance(ms(40));
            assert_equals_full_repaint(&window, format!("seed {seed}, step {index}"));
        }
        window.close();
    }
}

//! Typing, selecting, pasting, undoing and composing.

use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{Color, Cursor, ImeEvent, Key, LineEditor, Modifiers, Motion, Size, Stack, TextField, TextStyle};

use crate::support::*;

const BY_WORD: Modifiers = if cfg!(target_os = "macos") { Modifiers::ALT } else { Modifiers::CONTROL };

fn focused_field() -> (Harness, TestWindow, TextField) {
    let (harness, field) = (Harness::new(), TextField::new());
    field.set_placeholder("Name");
    let window = harness.show(Stack::column().with(&field).with(TextField::new()), SIZE);
    window.click_on("Name");
    harness.settle();
    (harness, window, field)
}

fn command(window: &TestWindow, letters: &str) {
    for letter in letters.chars() {
        let shift = if letter.is_uppercase() { Modifiers::SHIFT } else { Modifiers::NONE };
        window.key_with(Key::Character(letter.to_ascii_lowercase()), Modifiers::COMMAND | shift);
    }
}

fn compose(window: &TestWindow, text: &str) {
    window.ime(ImeEvent::Compose { text: text.into(), cursor: Some((1, 999)) });
}

#[test]
fn it_reports_each_change_and_submits_on_enter() {
    let ((harness, window, field), changes, submissions) = (focused_field(), Log::new(), Log::new());
    field.on_change(changes.writer());
    field.on_submit(submissions.writer());
    field.set_text("A");
    window.type_text("dé");
    [Key::Left, Key::Backspace, Key::Home, Key::Backspace, Key::Delete, Key::Enter]
        .into_iter()
        .for_each(|key| window.key(key));
    harness.settle();
    assert_eq!(changes.take(), ["Ad", "Adé", "Aé", "é"]);
    assert_eq!(submissions.take(), ["é"]);
}

#[test]
fn keys_and_the_pointer_select() {
    let (harness, window, field) = focused_field();
    let selected = || {
        harness.advance(ms(600));
        field.selected_text().unwrap_or_default()
    };
    window.type_text("one two three");
    window.key_with(Key::Left, BY_WORD | Modifiers::SHIFT);
    assert_eq!(selected(), "three");
    window.click((50.0, 15.0));
    window.click((50.0, 15.0));
    assert_eq!(selected(), "two");
    window.press((2.0, 15.0));
    window.move_pointer((36.0, 200.0));
    window.release();
    assert_eq!(selected(), "one");
    window.type_text("\t\t");
    assert_eq!(selected(), "one two three");
    window.move_pointer((50.0, 15.0));
    harness.settle();
    assert_eq!(window.cursor(), Cursor::Text);
}

#[test]
fn the_clipboard_and_undo_go_step_by_step() {
    let (harness, window, field) = focused_field();
    window.type_text("abc");
    let after = |letters| {
        command(&window, letters);
        harness.settle();
        field.text()
    };
    assert_eq!(
        ["ax", "v", "v", "z", "z", "z", "z", "z", "Z", "Z"].map(after),
        ["", "abc", "abcabc", "abc", "", "abc", "", "", "abc", ""]
    );
    assert_eq!(harness.app().clipboard().text().unwrap(), "abc");
    window.type_text("new");
    assert_eq!(after("Z"), "new");
}

#[test]
fn a_megabyte_control_characters_and_nothing_are_all_just_text() {
    let (harness, window, field) = focused_field();
    let (prose, word) = ("lorem ipsum שלום ".repeat(50_000), "x".repeat(1 << 20));
    for (pasted, kept) in
        [(&*prose, &*prose), (&word, &word), ("a\0\t\x1b[1m\u{202e}\r\nb\n", "a\0\t\x1b[1m\u{202e} b "), ("", "")]
    {
        field.set_text("");
        harness.app().clipboard().set_text(pasted).unwrap();
        command(&window, "v");
        harness.settle();
        assert!(field.text() == kept);
        assert!(field.frame().contains(window.text_input_area().unwrap().center()));
        window.type_text("!");
        window.key(Key::Backspace);
        command(&window, "ac");
        harness.settle();
        assert!(harness.app().clipboard().text().unwrap() == kept);
        assert_equals_full_repaint(&window, kept.len());
    }
}

#[test]
fn a_composition_shows_but_is_not_text_until_it_is_committed() {
    let ((harness, window, field), changes) = (focused_field(), Log::new());
    field.on_change(changes.writer());
    let (empty, area) = (window.screenshot(), window.text_input_area().unwrap());
    compose(&window, "にほ");
    window.key(Key::Backspace);
    harness.settle();
    assert!(field.text().is_empty() && window.screenshot() != empty && window.text_input_area().unwrap().x > area.x);

    compose(&window, "");
    window.ime(ImeEvent::Commit("日本".into()));
    compose(&window, "ご");
    window.click((100.0, 45.0));
    harness.settle();
    assert_eq!(changes.take(), ["日本", "日本ご"]);
    assert_eq!(window.text_input_area().unwrap().y, 32.0);
    field.superview().unwrap().set_enabled(false);
    harness.settle();
    assert_eq!(window.text_input_area(), None);
}

#[test]
fn the_caret_blinks_only_for_a_while_and_only_in_the_active_window() {
    let (harness, window, _field) = focused_field();
    let frames_in = |milliseconds| {
        harness.settle();
        let before = window.frames();
        harness.advance(ms(milliseconds));
        window.frames() - before
    };
    assert_eq!(frames_in(2200), 4);
    window.lose_focus();
    assert_eq!(frames_in(2200), 0);
    window.gain_focus();
    assert_eq!((frames_in(10_200), frames_in(60_000)), (20, 0));
}

#[test]
fn any_edits_can_be_undone_and_redone() {
    const PIECES: [&str; 9] = ["a", "aa", " ", "é", "e\u{301}", "שלום", "👩‍👩‍👧", "\0", "\n"];
    const MOTIONS: [Motion; 7] = [
        Motion::Left,
        Motion::Right,
        Motion::WordLeft,
        Motion::WordRight,
        Motion::Start,
        Motion::End,
        Motion::To(30.0),
    ];
    let _fonts = Harness::new();
    for seed in 0..150 {
        let (mut random, mut editor) = (fastrand::Rng::with_seed(seed), LineEditor::new(TextStyle::new()));
        let first: String = (0..if seed % 5 == 0 { 600 } else { 0 }).map(|_| PIECES[random.usize(..8)]).collect();
        editor.set_viewport(100.0, 1.0);
        editor.set_text(&first);
        for _ in 0..40 {
            let (piece, motion) = (PIECES[random.usize(..9)], MOTIONS[random.usize(..7)]);
            let (before, revision) = (editor.text(), editor.revision());
            match random.u8(..13) {
                0 | 1 => editor.insert(piece),
                2 => editor.paste(piece),
                3 => editor.delete(motion),
                4 => editor.move_caret(motion),
                5 => editor.extend_selection(motion),
                6 => editor.compose(piece, Some((random.usize(..5), random.usize(..5)))),
                7 => editor.select(random.usize(..20 + first.len()), random.usize(..20 + first.len())),
                8 => editor.compose("", None),
                9 => editor.select_word_at(30.0),
                10 => editor.scroll_to_start(),
                11 => editor.scroll_to_caret(),
                _ => editor.undo(),
            }
            assert!(editor.text() == before || editor.revision() > revision, "seed {seed}");
            assert!(editor.caret().x.is_finite());
        }
        editor.insert("end");
        let last = editor.text();
        (0..41).for_each(|_| editor.undo());
        assert_eq!(editor.text(), first, "seed {seed}");
        (0..41).for_each(|_| editor.redo());
        assert_eq!(editor.text(), last, "seed {seed}");
    }
}

#[test]
fn backspace_takes_a_whole_emoji_or_flag() {
    let (harness, window, field) = focused_field();
    for (text, left) in [("a👩‍👩‍👧", "a"), ("a👍🏽", "a"), ("🇩🇪🇫🇷", "🇩🇪"), ("🇫🇷a", "🇫🇷")]
    {
        field.set_text(text);
        window.key(Key::Backspace);
        harness.settle();
        assert_eq!(field.text(), left);
    }
}

fn long_editor(text: &str) -> LineEditor {
    let mut editor = LineEditor::new(TextStyle::new());
    editor.set_viewport(300.0, 1.0);
    editor.set_text(text);
    editor
}

#[test]
fn the_caret_walks_through_a_long_line_with_no_jump_on_screen() {
    let _fonts = Harness::new();
    for (unit, forwards, backwards) in
        [("one two ", Motion::Right, Motion::Left), ("שלום לך ", Motion::Left, Motion::Right)]
    {
        let text = unit.repeat(1200 / unit.len());
        let mut editor = long_editor(&text);
        editor.move_caret(Motion::Start);
        editor.scroll_to_caret();
        let bytes: Vec<_> = text.char_indices().map(|(byte, _)| byte).chain([text.len()]).collect();
        let there = bytes[1..].iter().map(|byte| (forwards, byte));
        for (motion, &byte) in there.chain(bytes.iter().rev().skip(1).map(|byte| (backwards, byte))) {
            let before = editor.caret().x;
            editor.move_caret(motion);
            editor.scroll_to_caret();
            let x = editor.caret().x;
            assert_eq!(editor.selection(), (byte, byte));
            assert!((x - before).abs() < 15.0 && (-0.5..=300.5).contains(&x), "at {byte}, from {before} to {x}");
        }
    }
}

#[test]
fn words_flags_and_selections_are_whole_however_long_the_line() {
    let _fonts = Harness::new();
    let (word, flags) = ("x".repeat(5000), "🇩🇪".repeat(300));
    let mut editor = long_editor(&format!("a {word} b {word}"));
    editor.delete(Motion::WordLeft);
    assert!(editor.text() == format!("a {word} b "));
    editor.select(2500, 2500);
    editor.scroll_to_caret();
    editor.select_word_at(150.0);
    assert_eq!(editor.selection(), (2, 5002));
    editor.move_caret(Motion::Left);
    assert_eq!(editor.selection(), (2, 2));
    editor.extend_selection(Motion::End);
    editor.insert("!");
    assert_eq!(editor.text(), "a !");
    editor.undo();
    assert_eq!(editor.selection(), (2, 5005));

    for start in ["", "abcd"] {
        editor.set_text(&format!("{start}{flags}"));
        editor.delete(Motion::Left);
        assert!(editor.text() == format!("{start}{}", &flags[8..]));
    }
}

#[test]
fn a_wide_field_is_full_of_a_long_text_from_edge_to_edge() {
    let (harness, field) = (Harness::new(), TextField::new());
    field.set_text(&"█\u{200b}\u{200b}".repeat(5000));
    let window = harness.show(&field, Size::new(2000.0, 32.0));
    for focused in [false, true] {
        if focused {
            field.focus();
        }
        harness.settle();
        let screen = window.screenshot();
        assert!((12..1988).all(|x| screen.pixel(x, 16) != pixel(Color::CONTROL)), "focused: {focused}");
    }
}

#[test]
fn a_drag_after_a_double_click_selects_by_words() {
    let _fonts = Harness::new();
    let mut editor = long_editor("one two three");
    editor.select_word_at(40.0);
    let selected = [70.0, 10.0].map(|x| {
        editor.extend_selection(Motion::To(x));
        editor.selected_text().unwrap()
    });
    assert_eq!(selected, ["two three", "one two"]);
}

#[test]
fn a_drag_far_past_the_edge_selects_whole_characters() {
    let _fonts = Harness::new();
    for unit in ["👩‍👩‍👧", "e\u{301}\u{323}", "🇩🇪", "क्षि"] {
        let mut editor = long_editor(&format!("abcd{}", unit.repeat(3000)));
        for x in [-3e3, -3e3, -1e5, -1e5, -1e5, 3e3, 1e5] {
            editor.scroll_to_caret();
            editor.extend_selection(Motion::To(x));
            let (_, caret) = editor.selection();
            assert_eq!(caret.saturating_sub(4) % unit.len(), 0, "{unit}");
        }
    }
}

#[test]
fn typing_stays_in_order_when_a_letter_joins_the_next() {
    let (harness, window, field) = focused_field();
    for (typed, after) in [("नमस्ते ", "दुनिया"), ("ab", "\u{301}"), ("🇫🇷 ", "🇩🇪")]
    {
        field.set_text(after);
        window.key(Key::Home);
        window.type_text(typed);
        harness.settle();
        assert_eq!(field.text(), format!("{typed}{after}"));
    }
    field.set_text("त");
    window.key(Key::Home);
    window.type_text("स्");
    window.key(Key::Backspace);
    harness.settle();
    assert_eq!(field.text(), "सत");
}

#[test]
fn deleting_a_word_takes_one_word() {
    let (harness, window, field) = focused_field();
    for (text, left) in [
        ("plan b", "plan "),
        ("one two", "one "),
        ("one two  ", "one "),
        ("so it is.", "so it is"),
        ("  ", ""),
        ("a", ""),
    ] {
        field.set_text(text);
        window.key_with(Key::Backspace, BY_WORD);
        harness.settle();
        assert_eq!(field.text(), left, "{text}");
    }
}

#[test]
fn the_arrows_cross_a_long_run_of_the_other_direction() {
    let _fonts = Harness::new();
    for (outer, inner, forwards) in [("ok", "שלום לך ", Motion::Right), ("כן", "one two ", Motion::Left)] {
        for tail in ["", outer] {
            let text = format!("{outer} {}{tail}", inner.repeat(1200 / inner.len()));
            let (mut editor, mut visited) = (long_editor(&text), std::collections::HashSet::new());
            editor.move_caret(Motion::Start);
            for _ in text.chars() {
                editor.scroll_to_caret();
                editor.move_caret(forwards);
                visited.insert(editor.selection());
            }
            // Where directions meet, one byte may stand for both ends of the run.
            assert!(visited.len() + 2 >= text.chars().count(), "{} places after {outer}", visited.len());
        }
    }
}

#[test]
fn a_space_at_the_end_of_right_to_left_text_moves_only_the_caret() {
    let _fonts = Harness::new();
    let [word, spaced] = ["שלום", "שלום  "].map(|text| {
        let mut editor = long_editor(text);
        [Motion::End, Motion::Start].map(|motion| {
            editor.move_caret(motion);
            editor.scroll_to_caret();
            editor.caret().x
        })
    });
    assert!(spaced[0] < word[0] - 5.0 && (spaced[1] - word[1]).abs() < 1.0, "{word:?} {spaced:?}");
}

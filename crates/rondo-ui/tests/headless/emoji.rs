//! Unicode's own list of emoji, in a real emoji font. `just test-emoji` runs this.

use std::fs;
use std::sync::Arc;

use rondo_ui::testing::Harness;
use rondo_ui::{Color, Key, Label, Modifiers, Size, TextField, TextStyle};

const LIST: &str = "/usr/share/unicode/emoji/emoji-test.txt";
const FONT: &str = "/usr/share/fonts/truetype/noto/NotoColorEmoji.ttf";

/// The fully-qualified sequences that the font, shaped without Rondo, makes into one glyph.
fn emoji_in_the_font() -> Vec<String> {
    let list = fs::read_to_string(LIST).expect("this needs Debian's unicode-data");
    let data: Arc<dyn AsRef<[u8]> + Send + Sync> = Arc::new(fs::read(FONT).expect("this needs fonts-noto-color-emoji"));
    let font = harfrust::Font::new(data, 0).unwrap();
    let sequences = list.lines().filter_map(|line| line.split_once("; fully-qualified")).map(|(codes, _)| {
        codes.split_whitespace().map(|code| char::from_u32(u32::from_str_radix(code, 16).unwrap()).unwrap()).collect()
    });
    let is_one_glyph = |sequence: &String| {
        let mut buffer = harfrust::Buffer::new();
        buffer.set_flags(harfrust::BufferFlags::REMOVE_DEFAULT_IGNORABLES);
        buffer.push_str(sequence);
        buffer.guess_segment_properties();
        harfrust::shape(&harfrust::ShaperFont::new(&font), &mut buffer, harfrust::ShapeOptions::new()).unwrap();
        matches!(buffer.glyph_infos(), [only] if only.glyph_id != 0)
    };
    let emoji: Vec<_> = sequences.filter(is_one_glyph).collect();
    println!("{} emoji", emoji.len());
    assert!(emoji.len() > 3600, "only {} emoji", emoji.len());
    emoji
}

#[test]
#[ignore = "needs Debian's unicode-data and fonts-noto-color-emoji"]
fn every_emoji_is_one_glyph_in_color() {
    let (harness, label) = (Harness::with_system_fonts(), Label::default());
    let window = harness.show(&label, Size::new(48.0, 24.0));
    let show = |text: &str, color| {
        label.set_text(text);
        label.set_style(TextStyle::new().color(Color::hex(color)));
        (label.size_that_fits(None).width, window.snapshot())
    };
    let (blank, one_wide) = (show("", 0).1, show("😀", 0).0);
    let is_wrong = |emoji: &String| {
        // A glyph in colour ignores the text's colour, even if it is a black square.
        let (in_red, in_blue) = (show(emoji, 0xFF0000), show(emoji, 0x0000FF));
        in_red.0 != one_wide || in_red.1 == blank || in_red != in_blue
    };
    assert_eq!(emoji_in_the_font().into_iter().filter(is_wrong).collect::<Vec<_>>(), [""; 0]);
    for text in ["❤", "❤\u{fe0e}", "😀\u{fe0e}", "1", "©"] {
        assert!(show(text, 0xFF0000) != show(text, 0x0000FF), "{text} is text");
    }
    let parts = show("Step ", 0).0.max(show("Step\u{a0}", 0).0) + one_wide + show(". Next", 0).0;
    assert!((parts - 2.0..=parts).contains(&show("Step 1️⃣. Next", 0).0));
}

#[test]
#[ignore = "needs Debian's unicode-data and fonts-noto-color-emoji"]
fn every_emoji_is_one_step_and_one_backspace() {
    let (harness, field) = (Harness::with_system_fonts(), TextField::new());
    let window = harness.show(&field, Size::new(120.0, 32.0));
    window.click((60.0, 16.0));
    let is_wrong = |emoji: &String| {
        field.set_text(&format!("a{emoji}{emoji}"));
        let mut selections = Vec::new();
        for keys in [[Key::Home, Key::Right, Key::Right], [Key::End, Key::Left, Key::Left]] {
            keys[..2].iter().for_each(|key| window.key(*key));
            window.key_with(keys[2], Modifiers::SHIFT);
            harness.settle();
            selections.push(field.selected_text());
        }
        window.key(Key::End);
        window.key(Key::Backspace);
        harness.settle();
        selections.iter().any(|selected| selected.as_ref() != Some(emoji)) || field.text() != format!("a{emoji}")
    };
    assert_eq!(emoji_in_the_font().into_iter().filter(is_wrong).collect::<Vec<_>>(), [""; 0]);
}

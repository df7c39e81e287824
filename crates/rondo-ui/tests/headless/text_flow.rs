//! Where a layout puts characters and lines.

use std::sync::Arc;

use rondo_ui::testing::Harness;
use rondo_ui::{
    Bitmap, Color, InlineImage, Label, Motion, PixelSize, Point, Rect, Size, Text, TextAlignment, TextEditor, TextFlow,
    TextPosition, TextStyle, Truncation,
};

use crate::support::*;

const RED: Color = Color::hex(0xFF0000);

fn flow(text: impl Into<Text>, width: f64) -> TextFlow {
    let mut flow = TextFlow::new(text, TextStyle::new());
    flow.set_width(Some(width));
    flow
}

fn lines(flow: &TextFlow) -> Vec<String> {
    flow.lines(0..flow.len()).into_iter().map(|line| flow.string(line.range).into_owned()).collect()
}

fn x(flow: &TextFlow, byte: usize) -> f64 {
    flow.caret_rect(byte.into()).x
}

fn picture(harness: &Harness, text: impl Into<Text>, width: f64) -> Bitmap {
    let window = harness.show(Label::new(text).wrapping(), Size::new(width, 64.0));
    let picture = window.screenshot();
    window.close();
    picture
}

fn editor(text: &str, width: f64) -> TextEditor {
    TextEditor::from_flow(flow(text, width))
}

fn carets(editor: &mut TextEditor, motions: impl IntoIterator<Item = Motion>) -> Vec<usize> {
    let go = |motion| {
        editor.move_caret(motion);
        editor.caret().byte
    };
    motions.into_iter().map(go).collect()
}

#[test]
fn each_paragraph_has_its_own_direction() {
    let _fonts = Harness::new();
    let paragraph_breaks =
        ["\n", "\r", "\r\n", "\u{1c}", "\u{1d}", "\u{1e}", "\u{85}", "\u{2029}"].map(|it| (it, true));
    for (separator, is_own) in paragraph_breaks.into_iter().chain(["\u{b}", "\u{c}", "\u{2028}"].map(|it| (it, false)))
    {
        let flow = flow(["Hi", "12 שלום Bob עולם!", "\u{2067}א\u{2069} bye"].join(separator), 300.0);
        let found: Vec<_> = flow.lines(0..flow.len()).iter().map(|line| (line.is_rtl, line.rect.x > 0.0)).collect();
        assert_eq!(found, [(false, false), (is_own, is_own), (false, false)], "{separator:?}");
        let end = 2 + separator.len();
        let mut editor = TextEditor::from_flow(flow);
        assert_eq!(carets(&mut editor, [Motion::Right; 3])[1], 2);
        editor.select(end, end);
        editor.delete(Motion::Left);
        assert!(editor.text().starts_with("Hi12"), "{separator:?}");
    }
}

#[test]
fn a_first_letter_turns_the_lines_before_it_too() {
    let _fonts = Harness::new();
    let mut flow = flow("1\u{2028}2\u{2028}3 a", 100.0);
    assert!(flow.lines(0..flow.len()).iter().all(|line| !line.is_rtl));
    flow.replace(9..9, "א");
    assert!(flow.lines(0..flow.len()).iter().all(|line| line.is_rtl));
}

#[test]
fn crlf_is_one_step() {
    let _fonts = Harness::new();
    let mut editor = editor("a\r\n\r\nb", 100.0);
    assert_eq!(carets(&mut editor, [Motion::Right; 5]), [1, 3, 5, 6, 6]);
    assert_eq!(carets(&mut editor, [Motion::Left; 5]), [5, 3, 1, 0, 0]);
    editor.select(2, 2);
    editor.delete(Motion::Right);
    assert_eq!(editor.text(), "a\r\nb");
}

#[test]
fn tabs_go_to_stops_eight_spaces_apart() {
    let harness = Harness::new();
    let stop = x(&flow("        |", 500.0), 8);
    for (text, stops) in [("\t|", 1.0), ("a\t|", 1.0), ("é\t\t|", 2.0), ("mmmm\t|", 2.0), ("first\nb\t|", 1.0)] {
        assert!((x(&flow(text, 500.0), text.len() - 1) - stops * stop).abs() < 0.01, "{text:?}");
    }
    assert!((500.0 - x(&flow("א\tב", 500.0), 3) - stop).abs() < 0.01);
    assert!(picture(&harness, "\tb", 100.0) == picture(&harness, "        b", 100.0));
}

#[test]
fn control_and_format_characters_do_not_show() {
    let harness = Harness::new();
    let controls =
        ('\0'..='\u{9f}').filter(|it| it.is_control() && !it.is_whitespace() && !('\u{1c}'..='\u{1e}').contains(it));
    let formats = "\u{ad}\u{34f}\u{180e}\u{200b}\u{200c}\u{200d}\u{200e}\u{202a}\u{2060}\u{2064}\u{fe0f}\u{feff}\u{fff9}\u{fffc}\u{e0001}";
    let plain = picture(&harness, "nn", 60.0);
    for character in controls.chain(formats.chars()) {
        assert!(picture(&harness, format!("n{character}n"), 60.0) == plain, "{character:?}");
    }
}

#[test]
fn a_soft_hyphen_shows_only_at_a_break_and_only_if_it_fits() {
    let harness = Harness::new();
    let width = flow("minimum-", 500.0).size().width;
    assert!(picture(&harness, "minimum\u{ad}mum", width) == picture(&harness, "minimum-\nmum", width));
    assert_eq!(lines(&flow("mini\u{ad}mum\u{ad}on", width - 2.0)), ["mini\u{ad}", "mum\u{ad}on"]);
}

#[test]
fn mixed_directions_stay_within_the_limit() {
    let _fonts = Harness::new();
    for text in ["some שלום עולם   words   مرحبا بالعالم ", "שלום some more   words   עולם "].map(|it| it.repeat(12))
    {
        for width in (60..420).step_by(7).map(f64::from) {
            let flow = flow(&text, width);
            assert!(flow.size().width <= width, "{width}");
            for character in flow.characters(0..text.len()).iter().filter(|it| text[it.range.clone()] != *" ") {
                assert!(character.rect.x > -0.01 && character.rect.right() < width + 0.01, "{character:?} in {width}");
            }
        }
    }
}

#[test]
fn lines_break_where_unicode_allows() {
    let _fonts = Harness::new();
    let fitting = |text: &str, first: &str| lines(&flow(text, flow(first, 1e4).size().width + 1.0)).remove(0);
    assert_eq!(fitting("a well-known fact", "a well-kn"), "a well-");
    assert_eq!(fitting("a no\u{a0}break", "a no br"), "a ");
    assert_eq!(fitting("pay ( 3.14 ) now", "pay ( 3."), "pay ");
    assert_eq!(fitting("один двенадцать", "один двенадцат"), "один ");
    assert_eq!(fitting("日本語日本語日本。語", "日本語日本語日本"), "日本語日本語日");
    assert_eq!(fitting("unbreakable", "unbr"), "unbr");
}

#[test]
fn left_and_right_ignore_the_direction() {
    let _fonts = Harness::new();
    for text in ["hello", "שלום"] {
        let mut flow = flow(text, 200.0);
        flow.set_alignment(TextAlignment::Left);
        assert_eq!(flow.line_at(0.into()).rect.x, 0.0);
        flow.set_alignment(TextAlignment::Right);
        assert!((flow.line_at(0.into()).rect.right() - 200.0).abs() < 0.01);
    }
}

#[test]
fn an_ellipsis_in_the_middle_keeps_both_ends() {
    let _fonts = Harness::new();
    for text in [format!("holiday {} final.jpeg", "photo ".repeat(5000)), "holiday\nphoto\nfinal.jpeg".into()] {
        let mut flow = flow(&text, 180.0);
        flow.set_line_limit(Some(1));
        flow.set_truncation(Truncation::Middle);
        let parts =
            flow.characters(0..text.len()).into_iter().map(|it| if it.range.len() > 1 { "…" } else { &text[it.range] });
        let shown: String = parts.collect();
        assert!(
            shown.starts_with("holiday") && shown.ends_with("final.jpeg") && shown.matches('…').count() == 1,
            "{shown}"
        );
        assert!((110.0..=180.0).contains(&flow.size().width));
    }
}

#[test]
fn every_character_is_found_where_it_is_said_to_be() {
    let _fonts = Harness::new();
    let text = Text::from("office שלום 12 עולם e\u{301}\t👩‍👩‍👧 ")
        .span("big", TextStyle::new().size(30.0))
        .link(" مرحبا لا\r\nend", "to");
    for scale in [1.0, 1.25, 2.0] {
        let mut flow = flow(text.clone(), 150.0);
        flow.set_scale_factor(scale);
        let characters = flow.characters(0..flow.len());
        assert_eq!(characters.iter().map(|it| &text.as_str()[it.range.clone()]).collect::<String>(), text.as_str());
        for character in
            characters.iter().filter(|it| it.rect.width > 0.0 && it.rect.x >= 0.0 && it.rect.right() <= 150.0)
        {
            let (rect, range) = (character.rect, character.range.clone());
            assert_eq!(flow.character_at(rect.center()).as_ref(), Some(character));
            assert_eq!(flow.selection_rects(range.clone()), [rect]);
            let ends = [TextPosition::before(range.start), TextPosition::after(range.end)];
            let [left, right] = if character.is_rtl { [ends[1], ends[0]] } else { ends };
            assert_eq!(flow.position_at(Point::new(rect.x + 0.1, rect.y + 1.0)), left);
            assert!((flow.caret_rect(right).x - rect.right()).abs() < 0.001);
            assert_eq!(flow.link_at(rect.center()).is_some(), text.link_at(range.start).is_some());
        }
        assert_eq!(flow.character_at(Point::new(149.0, flow.size().height - 1.0)), None);
    }
}

#[test]
fn a_line_height_holds_for_every_line() {
    let _fonts = Harness::new();
    let mut flow = flow("one\n\nשלום 😀", 200.0);
    flow.set_style(TextStyle::new().size(20.0).line_height(1.5));
    let found: Vec<_> =
        flow.lines(0..flow.len()).iter().map(|line| (line.rect.y, line.baseline - line.rect.y)).collect();
    assert_eq!(found, [(0.0, 22.0), (30.0, 22.0), (60.0, 22.0)]);
}

#[test]
fn backgrounds_rules_links_and_images_are_drawn() {
    let harness = Harness::new();
    let red_rows = |text: Text| {
        let picture = picture(&harness, text, 100.0);
        (0..64).filter(|&y| picture.pixel(5, y) == pixel(RED)).collect::<Vec<_>>()
    };
    let spaces = |style: TextStyle| red_rows(Text::default().span("\u{a0}\u{a0}\u{a0}", style.color(RED)));
    assert_eq!(spaces(TextStyle::new().background(RED)), Vec::from_iter(24..40));
    assert_eq!((spaces(TextStyle::new().strikethrough()), spaces(TextStyle::new().underline())), (vec![33], vec![38]));
    let like_a_link = Text::default().span("here", TextStyle::new().color(Color::ACCENT).underline());
    assert!(picture(&harness, Text::default().link("here", "there"), 100.0) == picture(&harness, like_a_link, 100.0));

    let bitmap = Arc::new(Bitmap::new(PixelSize::new(1, 1), vec![pixel(RED)]));
    let image = |width| Text::default().image(InlineImage::new(bitmap.clone(), Size::new(width, 40.0), "red"));
    assert_eq!((red_rows(image(20.0)).len(), red_rows(image(200.0)).len()), (40, 20), "a wide one is scaled down");
    assert_eq!(x(&flow(image(20.0).span("a", TextStyle::new()), 100.0), 3), 20.0);
}

#[test]
fn the_caret_moves_by_words_lines_and_paragraphs() {
    use Motion::{Down, LineEnd, LineStart, ParagraphEnd, ParagraphStart, Up, WordLeft, WordRight};
    let _fonts = Harness::new();
    let mut editor = editor("nnnn nnnn nnnn\nn\r\nnnnn, n", 90.0);
    assert_eq!(lines(editor.flow()), ["nnnn nnnn ", "nnnn\n", "n\r\n", "nnnn, n"]);
    assert_eq!(carets(&mut editor, [WordRight; 7]), [4, 9, 14, 16, 22, 23, 25]);
    assert_eq!(carets(&mut editor, [WordLeft; 7]), [24, 22, 18, 15, 10, 5, 0]);
    assert_eq!(carets(&mut editor, [LineEnd, LineEnd, LineStart]), [10, 10, 0]);
    assert_eq!(carets(&mut editor, [ParagraphEnd, ParagraphEnd, ParagraphEnd]), [14, 16, 25]);
    assert_eq!(carets(&mut editor, [ParagraphStart; 3]), [18, 15, 0]);
    editor.select(3, 3);
    assert_eq!(carets(&mut editor, [Down, Down, Down, Down, Up, Up, Up, Up]), [13, 16, 21, 25, 16, 13, 3, 0]);
    assert_eq!(editor.flow().word_starts(0..25), [0, 5, 10, 15, 18, 22, 24]);
    assert_eq!(flow("今日は天気", 90.0).word_at(10), 9..15);
}

#[test]
fn masked_text_gives_nothing_away() {
    let _fonts = Harness::new();
    let mut editor = TextEditor::single_line(TextStyle::new());
    editor.configure(|flow| flow.set_masked(true));
    editor.insert("ש w👩‍👩‍👧e\u{301}");
    assert!(editor.flow().line_at(0.into()).looks_like(&flow("•••••", 500.0).line_at(0.into())));
    assert_eq!(carets(&mut editor, [Motion::WordLeft, Motion::Right, Motion::WordRight]), [0, 2, 25]);
    editor.delete(Motion::Left);
    editor.undo();
    editor.select_all();
    assert_eq!((editor.text(), editor.selected_text()), ("ש w👩‍👩‍👧".into(), None));
}

#[test]
fn a_long_paragraph_has_the_same_lines_in_pieces_as_whole() {
    let _fonts = Harness::new();
    for unit in ["The office waits, and\tthen goes. ", "שלום, 12 (abc) עולם. ", "日本語、", "fi", "مرحبا بالعالم "]
    {
        let text: String = (0..400).map(|index| unit.repeat(1 + index % 3) + &"i".repeat(index % 5)).collect();
        let (pieces, whole) = (flow(&text, 333.0), flow(&text, 333.0));
        whole.size();
        assert!(pieces.lines(0..text.len()) == whole.lines(0..text.len()), "{unit}");
    }
}

#[test]
fn bad_input_is_clamped() {
    let _fonts = Harness::new();
    for (text, wraps) in [("", true), ("é\r\nש", true), (&"é ".repeat(4000), false)] {
        for bad in [f64::NAN, f64::INFINITY, -1e300, 0.0] {
            let mut flow = flow(text, bad);
            flow.set_wraps(wraps);
            flow.set_viewport(Rect::new(bad, bad, bad, bad));
            assert!(text.is_char_boundary(flow.position_at(Point::new(bad, bad)).byte));
            for byte in [1, 3, usize::MAX] {
                flow.scroll_to_show(TextPosition::after(byte));
                assert!(flow.caret_rect(byte.into()).x.is_finite() && text.get(flow.word_at(byte)).is_some());
                assert!(text.get(flow.paragraph_at(byte)).is_some() && flow.selection_rects(byte..1).is_empty());
            }
            assert!(flow.height_up_to(bad).is_finite());
        }
    }
}

#[test]
fn a_measured_line_at_a_new_width_is_as_if_it_had_always_had_that_width() {
    let _harness = Harness::new();
    let dot = Arc::new(Bitmap::new(PixelSize::new(1, 1), vec![0xFF00_0000]));
    let picture = Text::default().image(InlineImage::new(dot, Size::new(60.0, 10.0), ""));
    let texts = ["", "W", "one two", "one        ", "a\tb", "שלום עולם", "one\ntwo"].map(Text::from);
    let widths = [None, Some(400.0), Some(40.0), Some(400.0), Some(4.0), Some(55.0), None];
    for (text, limit) in texts.into_iter().chain([picture]).flat_map(|text| [(text.clone(), None), (text, Some(1))]) {
        let new = || {
            let mut flow = TextFlow::new(text.clone(), TextStyle::new());
            flow.set_line_limit(limit);
            flow.set_alignment(TextAlignment::Center);
            flow
        };
        let mut resized = new();
        for width in widths {
            let [found, expected] = [&mut resized, &mut new()].map(|flow| {
                flow.set_width(width);
                (flow.size(), flow.lines(0..flow.len()))
            });
            assert_eq!(found, expected, "{text:?} in {width:?}, limited to {limit:?}");
        }
    }
}

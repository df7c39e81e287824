//! `Text` and `TextStyle` as data.

use std::ops::Bound;
use std::sync::Arc;

use rondo_ui::testing::Harness;
use rondo_ui::{Bitmap, FontFamily, InlineImage, Label, PixelSize, Size, Text, TextStyle};

fn image(description: &str) -> InlineImage {
    InlineImage::new(Arc::new(Bitmap::new(PixelSize::new(1, 1), vec![0xFFFF_0000])), Size::new(8.0, 8.0), description)
}

#[derive(Clone)]
struct Character {
    value: char,
    style: TextStyle,
    link: Option<&'static str>,
    image: Option<InlineImage>,
}

fn text_of(characters: &[Character]) -> Text {
    characters.iter().fold(Text::default(), |text, character| {
        let start = text.as_str().len();
        let mut text = match &character.image {
            Some(image) => text.image(image.clone()),
            None => text.span(character.value.to_string(), TextStyle::new()),
        };
        text.set_style(start.., character.style);
        text.set_link(start.., character.link);
        text
    })
}

#[test]
fn edits_of_styled_text_match_a_list_of_characters() {
    let mut random = fastrand::Rng::with_seed(16);
    let styles = [TextStyle::new(), TextStyle::new().bold(), TextStyle::new().italic(), TextStyle::new().regular()];
    let links = [None, None, Some("a"), Some("b")];
    let (mut model, mut text) = (Vec::<Character>::new(), Text::default());
    for _ in 0..2000 {
        let first = random.usize(..=model.len());
        let part = first..random.usize(first..=model.len().min(first + 5));
        let byte = |index: usize| model[..index].iter().map(|character| character.value.len_utf8()).sum::<usize>();
        let range = byte(part.start)..byte(part.end);
        let (style, link) = (random.choice(styles).unwrap(), random.choice(links).unwrap());
        assert_eq!(text.slice(range.clone()), text_of(&model[part.clone()]));
        match random.u8(..5) {
            0 => {
                text.set_style(range, style);
                model[part].iter_mut().for_each(|character| character.style = style);
            }
            1 => {
                text.add_style(range, style);
                model[part].iter_mut().for_each(|character| character.style = style.or(character.style));
            }
            2 => {
                text.set_link(range, link);
                model[part].iter_mut().for_each(|character| character.link = link);
            }
            _ => {
                let value = random.choice(['a', 'é', '😀', '\u{fffc}']).unwrap();
                let image = (value == '\u{fffc}').then(|| image(random.choice(["cat", "dog"]).unwrap()));
                let new = vec![Character { value, style, link, image }; random.usize(..6)];
                text.replace_range(range, text_of(&new));
                model.splice(part, new);
            }
        }
        assert_eq!(text, text_of(&model));
        let mut images = Vec::new();
        for ((byte, value), expected) in text.as_str().char_indices().zip(&model) {
            assert_eq!((value, text.style_at(byte)), (expected.value, expected.style));
            assert_eq!(text.link_at(byte).map(|(_, target)| target), expected.link);
            assert_eq!(text.image_at(byte), expected.image.as_ref());
            images.extend(expected.image.as_ref().map(|image| (byte, image)));
        }
        assert_eq!(text.images().collect::<Vec<_>>(), images);
    }
}

#[test]
fn ranges_and_image_sizes_are_clamped() {
    let mut text = Text::from("aé").link("😀", "smile");
    text.set_style(2..99, TextStyle::new().bold());
    assert_eq!(text.spans().collect::<Vec<_>>(), [(1..7, TextStyle::new().bold())]);
    text.replace_range((Bound::Included(5), Bound::Excluded(1)), "x");
    text.replace_range(usize::MAX..=usize::MAX, "y");
    assert_eq!((text.as_str(), text.links().collect::<Vec<_>>()), ("aéx😀y", vec![(4..8, "smile")]));
    let odd = InlineImage::new(image("").bitmap().clone(), Size::new(f64::NAN, f64::INFINITY), "");
    assert_eq!(odd.size(), Size::new(0.0, 16384.0));
}

#[test]
fn line_height_and_a_family_named_at_run_time_change_a_labels_size() {
    let harness = Harness::new();
    let size = |style: TextStyle| {
        let label = Label::new("iiii");
        label.set_style(style);
        let _window = harness.show(&label, Size::new(200.0, 200.0));
        label.size_that_fits(None)
    };
    let plain = TextStyle::new();
    assert_eq!(size(plain.size(20.0).line_height(2.0)).height, 40.0);
    let mono = size(plain.family(FontFamily::Monospace));
    assert_ne!(mono, size(plain));
    assert_eq!(size(plain.family(FontFamily::from_name(&"Rondo Bundled Mono".to_uppercase()))), mono);
    assert_eq!(size(plain.family(FontFamily::from_name("No such family"))), size(plain));
    assert!(size_of::<TextStyle>() <= 80);
}

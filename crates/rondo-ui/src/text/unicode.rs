//! What the choice of a font needs to know about characters.

use icu_properties::props::{DefaultIgnorableCodePoint, Emoji, EmojiPresentation, Script as IcuScript};
use icu_properties::{CodePointMapData, CodePointSetData, PropertyNamesShort};
use parley::fontique::Script;

pub(super) const HAN: Script = Script::from_bytes(*b"Hani");
pub(super) const LATIN: Script = Script::from_bytes(*b"Latn");
pub(super) const KEYCAP: char = '\u{20e3}';
const JOINER: char = '\u{200d}';
const AS_TEXT: char = '\u{fe0e}';
const AS_EMOJI: char = '\u{fe0f}';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Presentation {
    Text,
    Emoji,
}

impl Presentation {
    /// How a grapheme is meant to look, after Unicode's UTS #51. Like browsers, it forgives a missing U+FE0F in a
    /// keycap or a joined sequence.
    pub(super) fn of(grapheme: &str) -> Self {
        let is_emoji = |character| CodePointSetData::new::<Emoji>().contains(character);
        // Skin tones and the letters of flags are among these.
        let by_default = |character| CodePointSetData::new::<EmojiPresentation>().contains(character);
        let is_picture = grapheme.starts_with(is_emoji)
            && !grapheme.contains(AS_TEXT)
            && (grapheme.contains([AS_EMOJI, KEYCAP])
                || grapheme.contains(by_default)
                || grapheme.matches(is_emoji).count() > 1);
        if is_picture { Self::Emoji } else { Self::Text }
    }
}

/// Whether `character` can make an emoji out of characters that are text by themselves.
pub(super) fn makes_emoji(character: char) -> bool {
    matches!(character, AS_EMOJI | KEYCAP | JOINER)
}

/// Whether a font can show a grapheme with `character` only if it has a glyph for that.
pub(super) fn needs_glyph(character: char) -> bool {
    !character.is_control()
        && !matches!(character, '\u{2028}' | '\u{2029}')
        && !CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(character)
}

/// The script whose font should show `character`. Chinese, Japanese and Korean, with their punctuation, all count as
/// [`HAN`], so that a sentence comes from one font. Symbols that belong to no script count as [`LATIN`].
pub(super) fn script_of(character: char) -> Script {
    let is_han_symbol =
        matches!(character, '\u{2e80}'..='\u{33ff}' | '\u{fe30}'..='\u{fe4f}' | '\u{ff00}'..='\u{ffef}');
    match CodePointMapData::<IcuScript>::new().get(character) {
        _ if is_han_symbol => HAN,
        IcuScript::Hiragana | IcuScript::Katakana | IcuScript::Hangul | IcuScript::Bopomofo => HAN,
        IcuScript::Common | IcuScript::Inherited | IcuScript::Unknown => LATIN,
        script => PropertyNamesShort::new().get(script).and_then(|name| Script::parse(name).ok()).unwrap_or(LATIN),
    }
}

//! Turns an SVG file's bytes into text, and finds its root element.

use std::borrow::Cow;
use std::io::Read;

use flate2::read::GzDecoder;

use crate::decode::input::ImageInput;

pub(super) const GZIP: &[u8] = &[0x1F, 0x8B];
/// The root's tag is looked for within so many bytes.
pub(super) const LONGEST_PROLOG: u64 = 256 << 10;

/// Whether the first element is `svg`. A web page with a drawing in it is no picture.
pub(in crate::decode) fn recognizes(input: &mut ImageInput) -> bool {
    let is_packed = input.start().starts_with(GZIP);
    if !is_packed {
        match root(&to_text(input.start())) {
            Root::Svg(_) => return true,
            Root::Other => return false,
            Root::Later => {}
        }
    }
    matches!(root(&to_text(&read_prolog(input))), Root::Svg(_))
}

/// As much of the start of the file as can be read and unpacked.
pub(super) fn read_prolog(input: &mut ImageInput) -> Vec<u8> {
    let (is_packed, mut bytes) = (input.start().starts_with(GZIP), Vec::new());
    _ = unpacked(input, is_packed).take(LONGEST_PROLOG).read_to_end(&mut bytes);
    bytes
}

pub(super) fn unpacked<'a>(file: impl Read + 'a, is_packed: bool) -> Box<dyn Read + 'a> {
    if is_packed { Box::new(GzDecoder::new(file)) } else { Box::new(file) }
}

/// From UTF-8 or UTF-16, or else from Latin-1, which older programs write.
pub(super) fn to_text(bytes: &[u8]) -> Cow<'_, str> {
    let wide = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units = bytes.as_chunks().0.iter().copied().map(unit);
        char::decode_utf16(units).map(|found| found.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    };
    match bytes {
        [0xFF, 0xFE, rest @ ..] => wide(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => wide(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] => String::from_utf8_lossy(rest),
        _ => str::from_utf8(bytes).map_or_else(|_| bytes.iter().copied().map(char::from).collect(), Cow::Borrowed),
    }
}

pub(super) enum Root<'a> {
    /// The text from its tag on.
    Svg(#[cfg_attr(not(feature = "svg"), expect(dead_code, reason = "only the decoder reads on"))] &'a str),
    Other,
    /// The text ends before it tells.
    Later,
}

pub(super) fn root(mut text: &str) -> Root<'_> {
    loop {
        text = text.trim_ascii_start();
        let rest = if text.starts_with("<?") {
            text.split_once("?>").map(|(_, rest)| rest)
        } else if let Some(comment) = text.strip_prefix("<!--") {
            comment.split_once("-->").map(|(_, rest)| rest)
        } else if text.starts_with("<!") {
            // The declarations within a doctype's brackets are passed one by one, as if they followed it.
            after_unquoted(text, &['>', '['])
        } else if let Some(rest) = text.strip_prefix(']') {
            rest.split_once('>').map(|(_, rest)| rest)
        } else if let Some(tag) = text.strip_prefix('<') {
            return match tag.split_once(|next: char| next.is_ascii_whitespace() || matches!(next, '>' | '/')) {
                Some((name, _)) if name == "svg" || name.ends_with(":svg") => Root::Svg(text),
                Some(_) => Root::Other,
                None => Root::Later,
            };
        } else {
            return if text.is_empty() { Root::Later } else { Root::Other };
        };
        let Some(rest) = rest else { return Root::Later };
        text = rest;
    }
}

/// What follows the first of `ends` that is not within quotes.
pub(super) fn after_unquoted<'a>(text: &'a str, ends: &[char]) -> Option<&'a str> {
    let mut quote = None;
    let is_end = |next: char| {
        match quote {
            Some(open) if open == next => quote = None,
            None if matches!(next, '"' | '\'') => quote = Some(next),
            _ => {}
        }
        quote.is_none() && ends.contains(&next)
    };
    text.split_once(is_end).map(|(_, rest)| rest)
}

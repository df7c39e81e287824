//! From an SVG file to the shapes that it describes, with nothing from outside it but the system's fonts.

use std::io::Read;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use resvg::usvg::roxmltree::{self, Document, ParsingOptions};
use resvg::usvg::{ImageHrefResolver, ImageKind, Options, Resolvers, Size, Tree};

use super::expansion::{self, too_complex};
use super::fonts::SystemFonts;
use super::prolog::{self, GZIP, Root};
use crate::decode::plan::MAX_DECODE_BYTES;
use crate::error::ImageErrorKind;

/// The longest text, once it is unpacked.
const MAX_TEXT_BYTES: u64 = 64 << 20;
/// usvg's own limit is a million elements, and the white space between them counts here.
const MAX_NODES: u32 = 2_000_000;
/// How many drawings may lie one within another, as data URLs.
const MAX_EMBEDDING: usize = 3;

/// A file's bytes, unpacked.
pub(super) fn read(file: impl Read, is_packed: bool) -> Result<Vec<u8>, ImageErrorKind> {
    let mut bytes = Vec::new();
    match prolog::unpacked(file, is_packed).take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes) {
        Ok(length) if length as u64 <= MAX_TEXT_BYTES => Ok(bytes),
        Ok(_) => Err(ImageErrorKind::Unsupported(format!("an SVG of more than {} MiB", MAX_TEXT_BYTES >> 20))),
        Err(error) if is_packed && error.kind() == std::io::ErrorKind::InvalidInput => {
            Err(ImageErrorKind::damaged(error))
        }
        Err(error) => Err(error.into()),
    }
}

/// The shapes, and an estimate of their memory.
pub(super) fn convert(bytes: &[u8]) -> Result<(Tree, u64), ImageErrorKind> {
    let spent = AtomicU64::new(0);
    Ok((convert_within(bytes, &spent, 0)?, spent.into_inner()))
}

/// The size that the root's tag states, unless it leaves that to the shapes.
pub(super) fn stated_size(start: &[u8]) -> Option<Size> {
    let text = prolog::to_text(start);
    let Root::Svg(root) = prolog::root(&text) else { return None };
    let tag_end = text.len() - prolog::after_unquoted(root, &['>'])?.len() - 1;
    let alone = format!("{}/>", text[..tag_end].trim_end_matches('/'));
    let document = parse(&alone).ok()?;
    let is_fixed = |side| document.root_element().attribute(side).is_some_and(|length| !length.contains('%'));
    let is_stated = document.root_element().has_attribute("viewBox") || is_fixed("width") && is_fixed("height");
    Some(Tree::from_xmltree(&document, &options(), &Resolvers::default()).ok()?.size()).filter(|_| is_stated)
}

fn convert_within(bytes: &[u8], spent: &AtomicU64, embedding: usize) -> Result<Tree, ImageErrorKind> {
    let spend = |bytes: u64| {
        let bytes = bytes.min(MAX_DECODE_BYTES + 1);
        if spent.fetch_add(bytes, Ordering::Relaxed) + bytes > MAX_DECODE_BYTES { Err(too_complex()) } else { Ok(()) }
    };
    spend(bytes.len() as u64)?;
    let text = prolog::to_text(bytes);
    let document = parse(&text)?;
    spend(expansion::converted_bytes(&document)?)?;

    let resolve_data = |_: &str, data: Arc<Vec<u8>>, _: &Options, _: &Resolvers<'_>| match image::guess_format(&data) {
        Ok(image::ImageFormat::Jpeg) => Some(ImageKind::JPEG(data)),
        Ok(image::ImageFormat::Png) => Some(ImageKind::PNG(data)),
        Ok(image::ImageFormat::Gif) => Some(ImageKind::GIF(data)),
        Ok(image::ImageFormat::WebP) => Some(ImageKind::WEBP(data)),
        _ if embedding == MAX_EMBEDDING || spend(0).is_err() => None,
        _ => {
            let inner = read(&data[..], data.starts_with(GZIP)).inspect_err(|_| _ = spend(MAX_TEXT_BYTES)).ok()?;
            convert_within(&inner, spent, embedding + 1).ok().map(ImageKind::SVG)
        }
    };
    // By default, usvg reads whatever file a drawing names.
    let image_href =
        ImageHrefResolver { resolve_data: Box::new(resolve_data), resolve_string: Box::new(|_, _, _| None) };
    Tree::from_xmltree(&document, &options(), &Resolvers { image_href, font: &SystemFonts })
        .map_err(ImageErrorKind::damaged)
}

fn options() -> Options {
    // As in a browser.
    Options { font_family: "serif".into(), font_size: 16.0, ..Options::default() }
}

fn parse(text: &str) -> Result<Document<'_>, ImageErrorKind> {
    use roxmltree::Error::{NodesLimitReached, UnclosedRootNode, UnexpectedEndOfStream};
    if entity_bytes(text) > MAX_TEXT_BYTES {
        return Err(too_complex());
    }
    let options = ParsingOptions { allow_dtd: true, nodes_limit: MAX_NODES, ..ParsingOptions::default() };
    // Some programs write an empty line before the declaration, or zeros after the end.
    let text = text.trim_ascii_start().trim_end_matches('\0');
    Document::parse_with_options(text, options).map_err(|error| match error {
        UnclosedRootNode | UnexpectedEndOfStream => ImageErrorKind::Truncated,
        NodesLimitReached => too_complex(),
        _ => ImageErrorKind::damaged(error),
    })
}

/// The most that the doctype's entities can add to the text.
fn entity_bytes(text: &str) -> u64 {
    /// roxmltree lets one reference lead to so many others.
    const MOST_NESTED: u64 = 256;
    let Root::Svg(root) = prolog::root(text) else { return if text.contains("<!ENTITY") { u64::MAX } else { 0 } };
    let (mut rest, mut longest, mut factor) = (&text[..text.len() - root.len()], 0, 1);
    // A declaration in a comment counts too, and so a stray quote there must not hide those that follow.
    if rest.len() as u64 > prolog::LONGEST_PROLOG {
        return u64::MAX;
    }
    while let Some((_, declaration)) = rest.split_once("<!ENTITY") {
        let length = declaration.len() - prolog::after_unquoted(declaration, &['>']).map_or(0, str::len);
        (rest, longest) = (declaration, longest.max(length as u64));
        factor = if declaration[..length].contains('&') { MOST_NESTED } else { factor };
    }
    longest * factor * root.split('&').skip(1).filter(|name| !name.starts_with('#')).count() as u64
}

//! Laid-out text, as a screen reader is told of it.

use std::ops::Range;

use accesskit::Role;
use unicode_segmentation::UnicodeSegmentation;

use super::flow::{TextCharacter, TextFlow};
use super::position::{Affinity, TextPosition};
use super::styled::InlineImage;
use crate::accessibility::{Character, DescribedText, Description, Embedded, Selection, excerpts};
use crate::geometry::{Point, Rect};

impl Description {
    /// Describes the text of `flow` to a screen reader: its characters, words, lines, links and pictures, and where
    /// each is.
    ///
    /// `corner` is where the top left corner of the flow's [viewport](TextFlow::viewport) lies in the view. `selection`
    /// is the anchor's byte and the caret, if the view has a selection.
    ///
    /// Text of more than 32 KB is described only around the caret and the viewport, with at least 4 KB on each side.
    /// Masked text, and text with [`Role::PasswordInput`], is read as bullets.
    pub fn set_text(&mut self, flow: &TextFlow, corner: Point, selection: Option<(usize, TextPosition)>) {
        let mut text = DescribedText::default();
        let is_secret = flow.is_masked() || self.role() == Role::PasswordInput;
        for part in excerpts(flow.len(), selection.map(|(_, caret)| caret.byte), Some(flow.visible_range())) {
            add_part(&mut text, flow, part, is_secret);
        }
        text.finish(flow.len(), || Some(flow.caret_rect(flow.len().into())));
        text.origin = corner - flow.viewport().origin();
        text.selection = selection.map(|(anchor, caret)| Selection {
            anchor,
            caret: caret.byte,
            is_upstream: caret.affinity == Affinity::Upstream,
        });
        self.adopt(text, flow.len());
    }
}

fn add_part(text: &mut DescribedText, flow: &TextFlow, part: Range<usize>, is_secret: bool) {
    let part = flow.storage().floor_grapheme(part.start)..flow.storage().floor_grapheme(part.end);
    let lines = flow.lines(part.clone());
    // A long line that is not wrapped comes in pieces, and goes on until its line break.
    let mut wraps = lines.iter().filter(|_| flow.wraps()).map(|line| line.range.end).peekable();
    let (characters, mut words) =
        (flow.characters(part.clone()), flow.word_starts(part.clone()).into_iter().peekable());
    let slice = flow.slice(part.clone());
    // An ellipsis is one character to the layout, but what it stands for is read.
    for (offset, grapheme) in slice.as_str().grapheme_indices(true) {
        let range = part.start + offset..part.start + offset + grapheme.len();
        let (shown, end) = (covering(&characters, &range), range.end);
        let starts_word = std::iter::from_fn(|| words.next_if(|&word| word <= range.start)).count() > 0;
        let (rect, is_rtl) = (around(shown), shown.first().is_some_and(|first| first.is_rtl));
        text.push(Character { range, text: (!is_secret).then_some(grapheme), starts_word, rect, is_rtl });
        if std::iter::from_fn(|| wraps.next_if(|&wrap| wrap <= end)).count() > 0 {
            text.end_line();
        }
    }
    text.end_line();
    let links = slice.links().map(|(range, target)| (range.clone(), &slice.as_str()[range], Some(target)));
    let images = slice.images().map(|(byte, image)| (byte..byte + 1, image.description(), None));
    for (range, name, target) in links.chain(images).filter(|_| !is_secret) {
        // A link that is only a picture is called by that.
        let name = slice.image_at(range.start).filter(|_| name == "\u{fffc}").map_or(name, InlineImage::description);
        let range = part.start + range.start..part.start + range.end;
        let rect = around(covering(&characters, &range));
        text.embedded.push(Embedded { range, name: name.into(), target: target.map(String::from), rect });
    }
}

fn covering<'a>(characters: &'a [TextCharacter], range: &Range<usize>) -> &'a [TextCharacter] {
    let rest = &characters[characters.partition_point(|each| each.range.end <= range.start)..];
    &rest[..rest.iter().take_while(|each| each.range.start < range.end).count()]
}

fn around(characters: &[TextCharacter]) -> Option<Rect> {
    characters.iter().map(|each| each.rect).reduce(|a, b| {
        let (x, y) = (a.x.min(b.x), a.y.min(b.y));
        Rect::new(x, y, a.right().max(b.right()) - x, a.bottom().max(b.bottom()) - y)
    })
}

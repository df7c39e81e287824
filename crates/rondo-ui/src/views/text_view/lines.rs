//! The visible lines, each drawn by a subview of its own.
//!
//! That way an edit repaints only the lines that look different, and scrolling moves the pixels of the others.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::geometry::{Point, Rect};
use crate::paint::Canvas;
use crate::text::{TextFlow, TextLine};
use crate::tree::{Behavior, View};
use crate::views::controls::ControlLook;
use crate::views::editing::{LineDecorations, TextInteraction};

/// How many rows further on a line that an edit has moved is looked for.
const SEARCH_REACH: usize = 16;

pub(super) struct VisibleLines {
    text: Rc<TextInteraction>,
    /// From the top.
    rows: RefCell<Vec<(View, Rc<Row>)>>,
    /// With its top left corner, while it shows.
    placeholder: RefCell<Option<(TextFlow, Point)>>,
}

struct Row {
    text: Rc<TextInteraction>,
    drawing: RefCell<Drawing>,
}

struct Drawing {
    line: TextLine,
    decorations: LineDecorations,
    frame: Rect,
    /// Of the line, within the frame.
    origin: Point,
}

impl Drawing {
    fn looks_like(&self, other: &Self) -> bool {
        self.line.looks_like(&other.line) && self.origin == other.origin && self.decorations == other.decorations
    }
}

impl VisibleLines {
    pub(super) fn new(text: Rc<TextInteraction>) -> Self {
        Self { text, rows: RefCell::default(), placeholder: RefCell::default() }
    }

    pub(super) fn set_placeholder(&self, container: &View, placeholder: Option<(TextFlow, Point)>) {
        if placeholder.is_some() | self.placeholder.replace(placeholder).is_some() {
            container.set_needs_display();
        }
    }

    /// Shows `lines` of the text of `owner`, whose top left corner is at `origin` of `container`.
    pub(super) fn show(&self, container: &View, owner: &View, lines: Vec<TextLine>, origin: Point) {
        let scale = container.scale_factor();
        let drawing = |line: TextLine| {
            // Glyphs may reach out of their line.
            let margin = (line.rect.height.min(64.0) * scale).round();
            let (x, y) =
                (((line.rect.x + origin.x) * scale * 64.0).round() / 64.0, ((line.rect.y + origin.y) * scale).round());
            let size =
                [line.rect.width, line.rect.height].map(|length| ((length * scale).round() + 2.0 * margin) / scale);
            let frame = Rect::new((x.floor() - margin) / scale, (y - margin) / scale, size[0], size[1]);
            let origin = Point::new((x - x.floor() + margin) / scale, margin / scale);
            Drawing { decorations: self.text.decorations(owner, &line), line, frame, origin }
        };
        let (drawings, old): (Vec<_>, _) = (lines.into_iter().map(drawing).collect(), self.rows.take());
        let matches = match_rows(&old, &drawings);
        container.note_scroll(commonest_move(&old, &drawings, &matches));
        let mut old: Vec<_> = old.into_iter().map(Some).collect();
        let kept: Vec<_> = matches.iter().map(|index| old[(*index)?].take()).collect();
        let mut spare = old.into_iter().flatten();
        let rows = drawings.into_iter().zip(kept).map(|(drawing, kept)| {
            let frame = drawing.frame;
            let (view, row) = match kept.or_else(|| spare.next().inspect(|(view, _)| view.set_needs_display())) {
                Some((view, row)) => {
                    row.drawing.replace(drawing);
                    (view, row)
                }
                None => {
                    let row = Rc::new(Row { text: self.text.clone(), drawing: RefCell::new(drawing) });
                    let view = View::with_behavior(row.clone());
                    container.add_subview(&view);
                    (view, row)
                }
            };
            view.set_frame(frame);
            (view, row)
        });
        self.rows.replace(rows.collect());
        spare.for_each(|(view, _)| view.remove_from_superview());
    }
}

/// For each drawing, a row that has drawn it already: at best in the same place, or else for the same text.
fn match_rows(rows: &[(View, Rc<Row>)], drawings: &[Drawing]) -> Vec<Option<usize>> {
    let old: Vec<_> = rows.iter().map(|(_, row)| row.drawing.borrow()).collect();
    let (mut matches, mut is_taken) = (vec![None; drawings.len()], vec![false; old.len()]);
    let keys: [fn(&Drawing) -> _; 2] =
        [|it| (it.frame.x.to_bits(), it.frame.y.to_bits()), |it| (it.line.range.start as u64, 0)];
    let mut take = |index: usize, drawing: &Drawing| {
        !is_taken[index] && old[index].looks_like(drawing) && !std::mem::replace(&mut is_taken[index], true)
    };
    for key in keys {
        let indices: FxHashMap<_, _> = old.iter().map(|drawing| key(drawing)).zip(0..).collect();
        for (found, drawing) in matches.iter_mut().zip(drawings).filter(|(found, _)| found.is_none()) {
            *found = indices.get(&key(drawing)).copied().filter(|&index| take(index, drawing));
        }
    }
    let mut next = 0;
    for (found, drawing) in matches.iter_mut().zip(drawings) {
        *found = found.or_else(|| (next..old.len()).take(SEARCH_REACH).find(|&index| take(index, drawing)));
        next = found.map_or(next, |index| index + 1);
    }
    matches
}

/// The offset by which most of the moving rows move.
fn commonest_move(rows: &[(View, Rc<Row>)], drawings: &[Drawing], matches: &[Option<usize>]) -> Point {
    let way = |(drawing, index): (&Drawing, &Option<usize>)| {
        Some(drawing.frame.origin() - rows[(*index)?].1.drawing.borrow().frame.origin())
            .filter(|way| *way != Point::ZERO)
    };
    let (mut leader, mut lead) = (Point::ZERO, 0);
    for way in drawings.iter().zip(matches).filter_map(way) {
        leader = if lead == 0 { way } else { leader };
        lead += if (way - leader).length() < 0.01 { 1 } else { -1 };
    }
    leader
}

impl Behavior for VisibleLines {
    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        if let Some((placeholder, origin)) = &*self.placeholder.borrow() {
            ControlLook::of(view).draw(canvas, |canvas| canvas.draw_flow(placeholder, *origin));
        }
    }

    fn type_name(&self) -> &'static str {
        "TextPage"
    }
}

impl Behavior for Row {
    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        let Drawing { line, decorations, origin, .. } = &*self.drawing.borrow();
        ControlLook::of(view).draw(canvas, |canvas| decorations.draw(canvas, self.text.editor().flow(), line, *origin));
    }

    fn type_name(&self) -> &'static str {
        "TextRow"
    }
}

//! The pixels of one tile that some polygons cover, from vello's sparse strips. Only edges take a byte per pixel.

use std::cell::Cell;

use fearless_simd::Level;
use vello_common::geometry::RectU16;
use vello_common::kurbo::{Affine, PathEl};
use vello_common::peniko::Fill;
use vello_common::strip::{StripFillSegment, visit_strip_fill_segments};
use vello_common::strip_generator::{StripGenerator, StripStorage};
use vello_common::tile::Tile;

use super::polygons::Polygons;
use crate::mask::PADDING;
use crate::path::FillRule;
use crate::pixels::PixelRect;

const HEIGHT: usize = Tile::HEIGHT as usize;
/// A generator that has followed more pixels of edge than this has grown too large to keep.
const MAX_KEPT_LENGTH: f64 = 400_000.0;

thread_local! {
    static GENERATOR: Cell<Option<(StripGenerator, StripStorage)>> = const { Cell::new(None) };
}

/// How the pixels of a rectangle are covered.
#[derive(Clone, Copy)]
pub(in crate::paint) enum Cover<'a> {
    Full,
    /// The bytes start at the top left corner, and go on past the end.
    Partial {
        coverage: &'a [u8],
        stride: usize,
    },
}

#[derive(Default)]
pub(super) struct Coverage {
    /// From the top down.
    spans: Vec<Span>,
    bytes: Vec<u8>,
}

/// Part of a band of [`HEIGHT`] rows.
struct Span {
    left: u16,
    right: u16,
    top: u16,
    /// Where its rows start in the bytes, unless it is covered in full.
    start: Option<u32>,
}

impl Span {
    fn new(segment: StripFillSegment, start: Option<u32>) -> Self {
        Self { left: segment.x0(), right: segment.x1(), top: segment.y(), start }
    }
}

impl Coverage {
    pub(super) fn new(polygons: &Polygons, rule: FillRule, tile: PixelRect) -> Self {
        let mut coverage = Self::default();
        if polygons.iter().next().is_none() {
            return coverage;
        }
        let (columns, rows) =
            ((tile.size().width as u16).div_ceil(Tile::WIDTH), (tile.size().height as u16).div_ceil(Tile::HEIGHT));
        let (width, height) = (columns * Tile::WIDTH, rows * Tile::HEIGHT);
        let fresh = || (StripGenerator::new(width, height, Level::new()), StripStorage::default());
        let (mut generator, mut storage) = GENERATOR.take().unwrap_or_else(fresh);
        generator.reset(width, height);
        let (left, top) = (f64::from(tile.left), f64::from(tile.top));
        let elements = polygons.iter().flat_map(|polygon| {
            let lines = polygon.iter().enumerate().map(|(index, point)| {
                let point = (point.x - left, point.y - top).into();
                if index == 0 { PathEl::MoveTo(point) } else { PathEl::LineTo(point) }
            });
            lines.chain([PathEl::ClosePath])
        });
        let rule = if rule == FillRule::EvenOdd { Fill::EvenOdd } else { Fill::NonZero };
        generator.generate_filled_path(elements, rule, Affine::IDENTITY, None, &mut storage, None);

        coverage.bytes.reserve_exact(storage.alphas.len() + PADDING);
        visit_strip_fill_segments(
            &storage.strips,
            RectU16::new(0, 0, columns, rows),
            &mut coverage,
            |coverage, edge| coverage.add_edge(edge.fill, &storage.alphas[edge.alpha_idx as usize..]),
            |coverage, inside| coverage.spans.push(Span::new(inside, None)),
        );
        coverage.bytes.extend([0; PADDING]);
        coverage.spans.shrink_to_fit();

        let edges = polygons.iter().flat_map(|polygon| polygon.windows(2)).map(|edge| edge[1] - edge[0]);
        if edges.map(|edge| edge.x.abs() + edge.y.abs() + 4.0).sum::<f64>() < MAX_KEPT_LENGTH {
            GENERATOR.set(Some((generator, storage)));
        }
        coverage
    }

    /// vello's bytes go down each column, and pixels are blended along rows.
    fn add_edge(&mut self, segment: StripFillSegment, alphas: &[u8]) {
        self.spans.push(Span::new(segment, Some(self.bytes.len() as u32)));
        let columns = &alphas.as_chunks::<HEIGHT>().0[..usize::from(segment.x1() - segment.x0())];
        (0..HEIGHT).for_each(|row| self.bytes.extend(columns.iter().map(|column| column[row])));
    }

    pub(super) fn visit(&self, area: PixelRect, mut visit: impl FnMut(PixelRect, Cover<'_>)) {
        let first = self.spans.partition_point(|span| i32::from(span.top + Tile::HEIGHT) <= area.top);
        for span in self.spans[first..].iter().take_while(|span| i32::from(span.top) < area.bottom) {
            let whole =
                PixelRect::new(span.left.into(), span.top.into(), span.right.into(), (span.top + Tile::HEIGHT).into());
            let part = whole.intersection(area);
            if part.is_empty() {
                continue;
            }
            let (stride, skipped) = (usize::from(span.right - span.left), part.origin() - whole.origin());
            let partial = |start| {
                let coverage = &self.bytes[start as usize + skipped.y as usize * stride + skipped.x as usize..];
                Cover::Partial { coverage, stride }
            };
            visit(part, span.start.map_or(Cover::Full, partial));
        }
    }
}

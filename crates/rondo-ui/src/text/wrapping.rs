//! Breaking clusters into lines.

use std::cell::Cell;
use std::ops::Range;
use std::sync::LazyLock;

use icu_segmenter::options::{LineBreakOptions, LineBreakStrictness};
use icu_segmenter::{LineSegmenter, LineSegmenterBorrowed};

use super::shaped::{Cluster, Kind, Shaped};
use super::typeface::Extents;

const SPACES_PER_TAB: f32 = 8.0;
/// How many clusters after a position can affect whether a line may end there.
pub(super) const LOOKAHEAD: usize = 24;

static OPPORTUNITIES: LazyLock<LineSegmenterBorrowed<'static>> = LazyLock::new(|| {
    let mut options = LineBreakOptions::default();
    options.strictness = Some(LineBreakStrictness::Normal);
    cfg_select! {
        feature = "dictionaries" => LineSegmenter::new_dictionary(options),
        _ => LineSegmenter::new_for_non_complex_scripts(options),
    }
});

/// Lengths are device pixels.
pub(super) struct Line {
    pub(super) clusters: Range<usize>,
    /// The first of the spaces at the end, which stand there whatever their direction.
    pub(super) trailing: usize,
    pub(super) advance: f32,
    /// What is measured and aligned. The rest of the advance hangs over the end.
    pub(super) width: f32,
    pub(super) extents: Extents,
    /// From the top of the first line.
    pub(super) top: f64,
    /// A hash of how it looks, once that has been asked for.
    pub(super) digest: Cell<Option<u64>>,
}

impl Shaped {
    /// The line that starts with the first of `clusters`, and takes as many as fit in `limit`. `string` is what was
    /// shaped, and without it words are not kept together.
    pub(super) fn wrap(&mut self, string: Option<&str>, clusters: Range<usize>, limit: f32) -> Line {
        let (start, mut x, mut end) = (clusters.start, 0.0, clusters.end);
        // Letters and spaces that fit need only be added up.
        let mut fits = |cluster: &Cluster| {
            let fits =
                matches!(cluster.kind, Kind::Letter | Kind::Joined | Kind::Space) && x + cluster.advance <= limit;
            x += if fits { cluster.advance } else { 0.0 };
            fits
        };
        let plain = self.clusters[clusters.clone()].iter().take_while(|cluster| fits(cluster)).count();
        for index in start + plain..clusters.end {
            let kind = self.clusters[index].kind;
            if matches!(kind, Kind::Tab | Kind::SoftHyphen | Kind::Image) {
                self.clusters[index].advance = self.advance_at(index, x, limit);
            }
            let advance = self.clusters[index].advance;
            x += advance;
            if x > limit && advance > 0.0 && index > start && !matches!(kind, Kind::Space | Kind::Tab) {
                let opportunity = string.and_then(|string| self.last_opportunity(string, start..index, limit));
                end = opportunity.unwrap_or_else(|| self.forced_break(clusters.clone(), index));
                break;
            }
        }
        let is_wrapped = end < clusters.end;
        if is_wrapped {
            self.clusters[end - 1].advance += self.hyphen_before(end);
            x = self.advance_of(start..end);
        }
        let hangs = |&index: &usize| matches!(self.clusters[index].kind, Kind::Space | Kind::Tab);
        let trailing = (start..end).rev().take_while(hangs).last().unwrap_or(end);
        let ink = if trailing == end { x } else { self.advance_of(start..trailing) };
        // Spaces at the end of a paragraph count as far as they fit.
        let width = if is_wrapped { ink } else { x.min(limit.max(ink)) };
        let extents = self.runs_of(start..end).iter().fold(self.strut, |all, run| {
            let over = run.image.as_ref().map(|image| image.height_at(self.clusters[run.clusters.start].advance));
            all.max(over.map_or(run.extents, |over| Extents { over, under: 0.0 }))
        });
        Line { clusters: start..end, trailing, advance: x, width, extents, top: 0.0, digest: Cell::new(None) }
    }

    pub(super) fn advance_of(&self, clusters: Range<usize>) -> f32 {
        self.clusters[clusters].iter().fold(0.0, |sum, cluster| sum + cluster.advance)
    }

    /// The advance of a cluster that depends on where it stands.
    fn advance_at(&self, cluster: usize, x: f32, limit: f32) -> f32 {
        if self.clusters[cluster].kind == Kind::Tab {
            // As in a browser, a stop that is nearer than half a space is passed over.
            let interval = (SPACES_PER_TAB * self.space).max(1.0);
            return (((x + self.space / 2.0) / interval).floor() + 1.0) * interval - x;
        }
        let image = self.runs_of(cluster..cluster + 1).first().and_then(|run| run.image.as_ref());
        image.map_or(0.0, |image| image.width.min(limit))
    }

    fn hyphen_before(&self, cluster: usize) -> f32 {
        let is_hyphen = self.clusters[cluster - 1].kind == Kind::SoftHyphen;
        self.glyphs_of(cluster - 1).first().filter(|_| is_hyphen).map_or(0.0, |glyph| glyph.advance)
    }

    /// Breaks a word that has no room, at `overflow` or else at the nearest edge of its ligature.
    fn forced_break(&self, clusters: Range<usize>, overflow: usize) -> usize {
        let is_edge = |&index: &usize| self.clusters[index].kind != Kind::Joined;
        let before = (clusters.start + 1..=overflow).rfind(is_edge);
        before.or_else(|| (overflow..clusters.end).find(is_edge)).unwrap_or(clusters.end)
    }

    /// The last place in `fitting`, or at its end, where Unicode lets a line end.
    fn last_opportunity(&self, string: &str, fitting: Range<usize>, limit: f32) -> Option<usize> {
        let (start, overflow) = (self.byte(fitting.start), self.byte(fitting.end));
        if let Some(word) = latin_word_start(&string.as_bytes()[start..=overflow]) {
            return Some(self.cluster_from(start + word));
        }
        // These scripts have no spaces, and their words are found by reading a dictionary from the start.
        let needs_all = string[overflow..].starts_with(|first| matches!(first, '\u{e00}'..='\u{1aaf}'));
        let end = self.byte(self.len().min(fitting.end + if needs_all { LOOKAHEAD } else { 3 }));
        [5, 24, usize::MAX].into_iter().skip(if needs_all { 2 } else { 0 }).find_map(|reach| {
            let first = fitting.end.saturating_sub(reach).max(fitting.start);
            // The first few of a window lack their context.
            let trusted = if first == fitting.start { first + 1 } else { first + 3 };
            let places = OPPORTUNITIES.segment_str(&string[self.byte(first)..end]).map(|it| self.byte(first) + it);
            let mut cluster = first;
            let can_end = |byte: usize| {
                cluster += self.clusters[cluster..].iter().take_while(|it| (it.byte as usize) < byte).count();
                let is_edge = self.byte(cluster) == byte && self.clusters[cluster].kind != Kind::Joined;
                let fits = |hyphen: f32| hyphen == 0.0 || self.advance_of(fitting.start..cluster) + hyphen <= limit;
                (cluster >= trusted && is_edge && fits(self.hyphen_before(cluster))).then_some(cluster)
            };
            places.take_while(|&byte| byte <= overflow).filter_map(can_end).last()
        })
    }
}

/// The start of the last word, where it plainly is one: ASCII letters after a space, after a word or a clause.
fn latin_word_start(bytes: &[u8]) -> Option<usize> {
    let body = bytes.strip_suffix(b",").or(bytes.strip_suffix(b".")).unwrap_or(bytes);
    let start = body.iter().rposition(|byte| !byte.is_ascii_alphanumeric())? + 1;
    let follows_space =
        matches!(body[..start], [.., last, b' '] if last.is_ascii_alphanumeric() || b".,".contains(&last));
    (follows_space && start < body.len()).then_some(start)
}

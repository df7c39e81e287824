//! Cutting text to a number of lines.

use super::block::Wrapping;
use super::fonts::{Layout, Setting, shape};
use super::styled::Text;

/// The longest start of `text` that fits in `limit` lines with an ellipsis, unless `whole`, its lines, fit as they are.
/// Where only white space is left out, there is no ellipsis.
pub(super) fn cut(text: &Text, whole: &Layout, limit: usize, setting: Setting, wrapping: Wrapping) -> Option<Layout> {
    let last_line = whole.get(limit).and(whole.get(limit - 1))?.text_range();
    let lay_out = |string: &str| {
        let mut layout = Layout::new();
        shape(string, setting, text.spans_in(0..string.len()), &mut layout);
        wrapping.apply(&mut layout);
        layout
    };
    let (shown, rest) = text.as_str().split_at(last_line.end);
    if rest.trim_start().is_empty() {
        return Some(lay_out(shown.trim_end()));
    }
    // The last line may take the start of the word that was wrapped away from it.
    let runs = whole.lines().skip(limit - 1).take(2).flat_map(|line| line.runs());
    let mut clusters: Vec<_> = runs.flat_map(|run| run.clusters()).collect();
    clusters.sort_by_key(|cluster| cluster.text_range().start);
    let mut ends = Vec::new();
    let mut room = wrapping.width.map_or(f32::MAX, |width| width as f32);
    for cluster in clusters {
        // Hardly any font's ellipsis is narrower, so longer starts need not be tried.
        let least_ellipsis = cluster.run().font_size() / 2.0;
        room -= cluster.advance();
        if room < least_ellipsis || cluster.is_hard_line_break() {
            break;
        }
        ends.push(cluster.text_range().end);
    }
    let cut_at = |end: usize| lay_out(&format!("{}…", text.as_str()[..end].trim_end()));
    ends.into_iter().rev().map(cut_at).find(|cut| cut.len() <= limit).or_else(|| Some(cut_at(last_line.start)))
}

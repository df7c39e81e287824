//! Cutting text to a number of lines.

use super::block::Wrapping;
use super::fonts::{Layout, Setting, shape};
use super::styled::Text;

/// The longest start of `text` that fits in `limit` lines with an ellipsis, unless `whole`, its lines, fit as they are.
pub(super) fn cut(text: &Text, whole: &Layout, limit: usize, setting: Setting, wrapping: Wrapping) -> Option<Layout> {
    whole.get(limit)?;
    // The last line may take the start of the word that was wrapped away from it.
    let runs = whole.lines().skip(limit - 1).take(2).flat_map(|line| line.runs());
    let mut clusters: Vec<_> = runs.flat_map(|run| run.clusters()).collect();
    clusters.sort_by_key(|cluster| cluster.text_range().start);
    let mut ends = vec![whole.get(limit - 1)?.text_range().start];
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
    let mut cut = Layout::new();
    for end in ends.into_iter().rev() {
        let string = format!("{}…", text.as_str()[..end].trim_end());
        shape(&string, setting, text.spans_in(0..string.len()), &mut cut);
        wrapping.apply(&mut cut);
        if cut.len() <= limit {
            break;
        }
    }
    Some(cut)
}

//! Handing the lines of a layout to a canvas.

use super::geometry::TextLine;
use super::text_flow::TextFlow;
use crate::geometry::{Point, Rect, clamp_length};
use crate::pixels::{Offset, PixelRect};
use crate::text::fragment::Fragment;
use crate::text::glyphs::Mark;
use crate::text::marks::Pass;

impl TextFlow {
    /// Hands over the marks that can reach into `clip`, with the top left corner at `origin`.
    pub(crate) fn for_each_mark(&self, origin: Offset, clip: PixelRect, draw: &mut dyn FnMut(Mark<'_>)) {
        let mut visit = |fragment: &Fragment<'_>| {
            let (x, top) = (f64::from(origin.x) + fragment.x, (f64::from(origin.y) + fragment.top) as i32);
            fragment.for_each_mark(Pass::Backgrounds, x, top, clip, draw);
            fragment.for_each_mark(Pass::Glyphs, x, top, clip, draw);
        };
        self.query(|it| {
            if let Some(line) = it.only_line() {
                return visit(&line);
            }
            // Glyphs may reach out of their lines.
            let reach = 2.0 * it.builder.options.em();
            let span = |from: i32, to: i32, at: i32| {
                f64::from(from) - f64::from(at) - reach..f64::from(to) - f64::from(at) + reach
            };
            let (rows, columns) = (span(clip.top, clip.bottom, origin.y), span(clip.left, clip.right, origin.x));
            match it.viewport() {
                // Laying out what is beyond it would move the text away from `origin`.
                Some(rect) => it.for_each_fragment_in(
                    rows.start.max(rect.y)..rows.end.min(rect.bottom()),
                    columns.start.max(rect.x)..columns.end.min(rect.right()),
                    visit,
                ),
                None => it.for_each_fragment_in(rows, columns, visit),
            }
        });
    }

    pub(crate) fn for_each_mark_of(
        &self,
        line: &TextLine,
        pass: Pass,
        origin: Point,
        clip: PixelRect,
        draw: &mut dyn FnMut(Mark<'_>),
    ) {
        let origin = self.device(Rect::at(origin, Default::default()));
        // Going through logical pixels must not take a whole number to just below itself.
        let (x, top) = ((origin.x * 1024.0).round() / 1024.0, origin.y.round() as i32);
        self.query(|it| it.fragment_of(line.range.start.into()).for_each_mark(pass, x, top, clip, draw));
    }

    /// Returns the y of the text's top when the text is centred in `height`, as
    /// [`Canvas::draw_text`](crate::Canvas::draw_text) centres it.
    pub fn top_when_centered(&self, height: f64) -> f64 {
        f64::from(self.device_top_when_centered(self.scale().snap(clamp_length(height)))) / self.scale().factor()
    }

    pub(in crate::text) fn device_top_when_centered(&self, height: i32) -> i32 {
        let spare = height - self.device_size().height as i32;
        // Of several lines that overflow, the first matters most.
        if spare >= 0 || self.query(|it| it.fragment(0).next > self.len()) { spare / 2 } else { 0 }
    }
}

//! Text broken into lines and cut to fit.

use std::cell::{RefCell, RefMut};

use parley::{Alignment, AlignmentOptions};

use super::fonts::{Layout, with_shaper};
use super::glyphs::{self, Mark};
use super::{Text, TextStyle};
use crate::geometry::{PixelSize, Size, clamp_length};
use crate::pixels::{Offset, PixelRect, Scale};

/// No line shows more bytes than this, so with a line limit the rest need not be shaped.
const MAX_LINE_BYTES: usize = 4096;

/// Where lines sit in their width.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TextAlignment {
    /// At the left, or at the right in right-to-left text.
    #[default]
    Start,
    /// In the middle.
    Center,
    /// At the right, or at the left in right-to-left text.
    End,
}

/// Text that is ready to measure and [draw](crate::Canvas::draw_text). Keep it between draws: it remembers its
/// shaping until the text, the style or the scale factor changes.
pub struct TextLayout {
    text: Text,
    style: TextStyle,
    alignment: TextAlignment,
    line_limit: Option<usize>,
    cache: RefCell<Shaped>,
}

#[derive(Default)]
struct Shaped {
    /// `None` when `whole` is out of date.
    scale: Option<Scale>,
    /// The width in device pixels for which the lines were broken.
    width: Option<u32>,
    whole: Layout,
    /// The text with an ellipsis, if the whole does not fit.
    cut: Option<Box<Layout>>,
}

impl TextLayout {
    /// One line of `text`, which ends in an ellipsis if it does not fit.
    pub fn new(text: impl Into<Text>, style: TextStyle) -> Self {
        let (alignment, cache) = Default::default();
        Self { text: text.into(), style, alignment, line_limit: Some(1), cache }
    }

    /// The text.
    pub fn text(&self) -> &Text {
        &self.text
    }

    /// Replaces the text.
    pub fn set_text(&mut self, text: impl Into<Text>) {
        self.text = text.into();
        self.invalidate();
    }

    /// The style of text outside any span.
    pub fn style(&self) -> TextStyle {
        self.style
    }

    /// Sets the style of text outside any span.
    pub fn set_style(&mut self, style: TextStyle) {
        self.style = style;
        self.invalidate();
    }

    /// Sets where lines sit in their width.
    pub fn set_alignment(&mut self, alignment: TextAlignment) {
        self.alignment = alignment;
        self.invalidate();
    }

    /// Wraps to at most this many lines (at least one), the last of which may end in an ellipsis. `None` is no limit.
    pub fn set_line_limit(&mut self, lines: Option<usize>) {
        self.line_limit = lines.map(|lines| lines.max(1));
        self.invalidate();
    }

    /// The room that the text takes within `max_width`, at a view's [scale factor](crate::View::scale_factor).
    pub fn size(&self, max_width: Option<f64>, scale_factor: f64) -> Size {
        let scale = Scale::new(scale_factor);
        let width = max_width.map_or(u32::MAX, |width| scale.snap(clamp_length(width)) as u32);
        let layout = self.lines(width, scale);
        scale.logical_size(PixelSize::new(layout.width().ceil() as u32, layout.height().ceil() as u32))
    }

    pub(crate) fn for_each_mark(
        &self,
        frame: PixelRect,
        clip: PixelRect,
        scale: Scale,
        draw: &mut dyn FnMut(Mark<'_>),
    ) {
        let layout = self.lines(frame.size().width, scale);
        let spare = frame.size().height as i32 - layout.height().ceil() as i32;
        // Of several lines that overflow, the first matters most.
        let top = if layout.len() > 1 { spare.max(0) / 2 } else { spare / 2 };
        glyphs::for_each_mark(&layout, frame.origin() + Offset::new(0, top), clip, draw);
    }

    fn invalidate(&mut self) {
        self.cache.get_mut().scale = None;
    }

    fn lines(&self, width: u32, scale: Scale) -> RefMut<'_, Layout> {
        let mut cache = self.cache.borrow_mut();
        if cache.scale != Some(scale) {
            let string = self.text.as_str();
            let shown = self.line_limit.map_or(usize::MAX, |lines| lines.saturating_mul(MAX_LINE_BYTES));
            self.shape(&string[..string.floor_char_boundary(shown)], scale, &mut cache.whole);
            (cache.scale, cache.width) = (Some(scale), None);
        }
        if cache.width != Some(width) {
            self.wrap(&mut cache.whole, width);
            cache.cut = self.line_limit.and_then(|limit| self.cut(&cache.whole, limit, width, scale));
            cache.width = Some(width);
        }
        RefMut::map(cache, |cache| cache.cut.as_deref_mut().unwrap_or(&mut cache.whole))
    }

    fn shape(&self, string: &str, scale: Scale, layout: &mut Layout) {
        with_shaper(|shaper| shaper.shape(string, self.style, &self.text.spans, scale, layout));
    }

    fn wrap(&self, layout: &mut Layout, width: u32) {
        let alignment = match self.alignment {
            TextAlignment::Start => Alignment::Start,
            TextAlignment::Center => Alignment::Center,
            TextAlignment::End => Alignment::End,
        };
        layout.set_alignment(alignment, AlignmentOptions::default());
        layout.break_all_lines((width != u32::MAX).then_some(width as f32));
    }

    /// The longest start of the text that fits in `limit` lines with an ellipsis, unless `whole` fits as it is.
    fn cut(&self, whole: &Layout, limit: usize, width: u32, scale: Scale) -> Option<Box<Layout>> {
        whole.get(limit)?;
        // The last line may take the start of the word that was wrapped away from it.
        let runs = whole.lines().skip(limit - 1).take(2).flat_map(|line| line.runs());
        let mut clusters: Vec<_> = runs.flat_map(|run| run.clusters()).collect();
        clusters.sort_by_key(|cluster| cluster.text_range().start);
        let mut ends = vec![whole.get(limit - 1)?.text_range().start];
        let mut room = width as f32;
        for cluster in clusters {
            room -= cluster.advance();
            if room < 0.0 || cluster.is_hard_line_break() {
                break;
            }
            ends.push(cluster.text_range().end);
        }
        let mut cut = Box::new(Layout::new());
        for end in ends.into_iter().rev() {
            self.shape(&format!("{}…", self.text.as_str()[..end].trim_end()), scale, &mut cut);
            self.wrap(&mut cut, width);
            if cut.len() <= limit {
                break;
            }
        }
        Some(cut)
    }
}

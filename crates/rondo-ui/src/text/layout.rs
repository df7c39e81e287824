//! Text broken into lines and cut to fit.

use std::cell::{Cell, RefCell, RefMut};

use parley::Alignment;

use super::block::{self, Block, Wrapping};
use super::ellipsis;
use super::fonts::{Layout, Setting, shape_each};
use super::glyphs::{self, Mark};
use super::plain_line::PlainLine;
use super::style::TextStyle;
use super::styled::Text;
use crate::geometry::{PixelSize, Size, clamp_length};
use crate::pixels::{Offset, PixelRect, Scale};

/// No line shows more bytes than this, so with a line limit the rest need not be shaped.
const MAX_LINE_BYTES: usize = 4096;
const MIN_LINE_BYTES: usize = 128;
/// Less is shaped sooner than a thread gets ready for it.
const BYTES_PER_THREAD: usize = 16_384;

/// Where lines sit in their width.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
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
/// shaping until the style or the scale factor changes, and that of the paragraphs that new text leaves as they were.
///
/// Where its style sets no family or size, it takes those of the theme of the view that draws it. Measure it with
/// [`View::measure_text`](crate::View::measure_text), which does the same.
pub struct TextLayout {
    text: Text,
    style: TextStyle,
    alignment: TextAlignment,
    line_limit: Option<usize>,
    font_choice: Cell<FontChoice>,
    cache: RefCell<Lines>,
}

/// Where the family and the size come from that the style leaves unset. Text is drawn as it was last measured.
#[derive(Clone, Copy, Default, PartialEq)]
enum FontChoice {
    #[default]
    Themed,
    Standard,
}

#[derive(Default)]
struct Lines {
    /// What the rest was last made for, unless it is out of date.
    made_for: Option<(Setting, Wrapping)>,
    /// With a line limit there is one, which may be only the start of the text.
    blocks: Vec<Block>,
    plain: PlainLine,
    shown: Shown,
    size: PixelSize,
}

#[derive(Default)]
enum Shown {
    #[default]
    Blocks,
    Plain,
    /// The text with an ellipsis, since the whole does not fit.
    Cut(Box<Layout>),
}

impl TextLayout {
    /// One line of `text`, which ends in an ellipsis if it does not fit.
    pub fn new(text: impl Into<Text>, style: TextStyle) -> Self {
        let (alignment, font_choice, cache) = Default::default();
        Self { text: text.into(), style, alignment, line_limit: Some(1), font_choice, cache }
    }

    /// The text.
    pub fn text(&self) -> &Text {
        &self.text
    }

    /// Replaces the text.
    pub fn set_text(&mut self, text: impl Into<Text>) {
        let old = std::mem::replace(&mut self.text, text.into());
        let lines = self.cache.get_mut();
        lines.made_for = None;
        lines.plain.forget_text();
        match &mut lines.blocks[..] {
            [] => {}
            [only] if self.line_limit.is_some() => only.reuse(0..0),
            [only] if block::is_single(self.text.as_str()) => only.reuse(0..self.text.as_str().len()),
            _ => block::divide(&mut lines.blocks, &old, &self.text),
        }
    }

    /// The style of text outside any span.
    pub fn style(&self) -> TextStyle {
        self.style
    }

    /// Sets the style of text outside any span.
    pub fn set_style(&mut self, style: TextStyle) {
        self.style = style;
    }

    /// Where lines sit in their width.
    pub fn alignment(&self) -> TextAlignment {
        self.alignment
    }

    /// Sets where lines sit in their width.
    pub fn set_alignment(&mut self, alignment: TextAlignment) {
        self.alignment = alignment;
    }

    /// The most lines that the text wraps to.
    pub fn line_limit(&self) -> Option<usize> {
        self.line_limit
    }

    /// Wraps to at most this many lines (at least one), the last of which may end in an ellipsis. `None` is no limit.
    pub fn set_line_limit(&mut self, lines: Option<usize>) {
        let limit = lines.map(|lines| lines.max(1));
        if std::mem::replace(&mut self.line_limit, limit) != limit {
            self.cache.take();
        }
    }

    /// The room that the text takes within `max_width`, at a view's [scale factor](crate::View::scale_factor).
    ///
    /// This knows no theme. It measures in the default font, and the text is then drawn in that font too, so that it
    /// fits. To follow the theme, call [`View::measure_text`](crate::View::measure_text) instead.
    pub fn size(&self, max_width: Option<f64>, scale_factor: f64) -> Size {
        let size = self.size_in_font(&TextStyle::new(), max_width, Scale::new(scale_factor));
        self.font_choice.set(FontChoice::Standard);
        size
    }

    pub(crate) fn size_in_font(&self, font: &TextStyle, max_width: Option<f64>, scale: Scale) -> Size {
        self.font_choice.set(FontChoice::Themed);
        let wrapping = self.wrapping(max_width.map(|width| scale.snap(clamp_length(width)) as u32));
        scale.logical_size(self.lines(font, scale, wrapping).size)
    }

    pub(crate) fn for_each_mark(
        &self,
        font: &TextStyle,
        frame: PixelRect,
        clip: PixelRect,
        scale: Scale,
        draw: &mut dyn FnMut(Mark<'_>),
    ) {
        let font = if self.font_choice.get() == FontChoice::Themed { font } else { &TextStyle::new() };
        let wrapping = self.wrapping(Some(frame.size().width));
        let Lines { blocks, plain, shown, size, .. } = &mut *self.lines(font, scale, wrapping);
        let spare = frame.size().height as i32 - size.height as i32;
        let is_one_line = match shown {
            Shown::Blocks => blocks.len() == 1 && blocks[0].layout.len() <= 1,
            Shown::Plain => true,
            Shown::Cut(cut) => cut.len() <= 1,
        };
        // Of several lines that overflow, the first matters most.
        let origin = frame.origin() + Offset::new(0, if is_one_line { spare } else { spare.max(0) } / 2);
        match shown {
            Shown::Blocks => {}
            Shown::Plain => return plain.for_each_mark(wrapping, origin, clip, draw),
            Shown::Cut(cut) => return glyphs::for_each_mark(cut, origin, clip, draw),
        }
        let mut top = f64::from(origin.y);
        for block in blocks {
            // Glyphs may reach out of their lines.
            let height = f64::from(block.layout.height());
            if top + 2.0 * height > clip.top.into() && top - height < clip.bottom.into() {
                block.align(wrapping);
                glyphs::for_each_mark(&block.layout, Offset::new(origin.x, (top + 0.5).floor() as i32), clip, draw);
            }
            top += height;
        }
    }

    fn wrapping(&self, width: Option<u32>) -> Wrapping {
        let alignment = match self.alignment {
            TextAlignment::Start => Alignment::Start,
            TextAlignment::Center => Alignment::Center,
            TextAlignment::End => Alignment::End,
        };
        Wrapping { width, alignment }
    }

    fn lines(&self, font: &TextStyle, scale: Scale, wrapping: Wrapping) -> RefMut<'_, Lines> {
        let (mut lines, setting) = (self.cache.borrow_mut(), Setting::new(self.style.in_font(font), scale));
        if lines.made_for != Some((setting, wrapping)) {
            (lines.shown, lines.size) = lines.make(&self.text, self.line_limit, setting, wrapping);
            lines.made_for = Some((setting, wrapping));
        }
        lines
    }
}

impl Lines {
    fn make(&mut self, text: &Text, limit: Option<usize>, setting: Setting, wrapping: Wrapping) -> (Shown, PixelSize) {
        if let Some(size) = self.plain.measure(text, setting, wrapping.width) {
            return (Shown::Plain, size);
        }
        if let Some(limit) = limit {
            self.make_limited(text, limit, setting, wrapping);
            if let Some(cut) = ellipsis::cut(text, &self.blocks[0].layout, limit, setting, wrapping) {
                let size = stacked_size([&cut]);
                return (Shown::Cut(Box::new(cut)), size);
            }
        } else {
            self.make_all(text, setting, wrapping);
        }
        (Shown::Blocks, stacked_size(self.blocks.iter().map(|block| &block.layout)))
    }

    fn make_all(&mut self, text: &Text, setting: Setting, wrapping: Wrapping) {
        if self.blocks.is_empty() {
            block::divide(&mut self.blocks, text, text);
        }
        let setting = if self.blocks.len() > 1 { setting.within(text.as_str()) } else { setting };
        let unshaped: usize = self.blocks.iter().map(|block| block.unshaped_bytes(setting)).sum();
        let threads = (unshaped / BYTES_PER_THREAD).min(self.blocks.len());
        shape_each(&mut self.blocks, threads, |block| block.measure(text, setting, wrapping));
    }

    fn make_limited(&mut self, text: &Text, limit: usize, setting: Setting, wrapping: Wrapping) {
        if self.blocks.is_empty() {
            self.blocks = vec![Block::default()];
        }
        let block = &mut self.blocks[0];
        // A byte for every four pixels overfills the lines of most text. Only where it does not is more shaped.
        let likely = wrapping.width.map_or(MAX_LINE_BYTES, |width| (width as usize / 4).next_power_of_two());
        let more = |&bytes: &usize| (bytes < MAX_LINE_BYTES).then(|| (2 * bytes).min(MAX_LINE_BYTES));
        for line_bytes in std::iter::successors(Some(likely.clamp(MIN_LINE_BYTES, MAX_LINE_BYTES)), more) {
            let end = text.as_str().floor_char_boundary(limit.saturating_mul(line_bytes));
            if end > block.range.end {
                block.reuse(0..end);
            }
            block.measure(text, setting, wrapping);
            if block.layout.len() > limit || end == text.as_str().len() {
                break;
            }
        }
    }
}

fn stacked_size<'a>(layouts: impl IntoIterator<Item = &'a Layout>) -> PixelSize {
    let stack =
        |(width, height): (f32, f64), layout: &Layout| (width.max(layout.width()), height + f64::from(layout.height()));
    let (width, height) = layouts.into_iter().fold((0.0, 0.0), stack);
    PixelSize::new(width.ceil() as u32, height.ceil() as u32)
}

impl std::fmt::Debug for TextLayout {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("TextLayout").field(&self.text.as_str()).finish_non_exhaustive()
    }
}

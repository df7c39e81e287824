//! Text that a view measures and draws in one piece.

use std::cell::Cell;

use super::flow::{TextAlignment, TextFlow, Truncation};
use super::glyphs::Mark;
use super::style::TextStyle;
use super::styled::Text;
use crate::geometry::{Size, clamp_length};
use crate::pixels::{Offset, PixelRect, Scale};

/// Text that a custom view measures and [draws](crate::Canvas::draw_text) in one piece.
///
/// ```
/// # use rondo_ui::{Behavior, Canvas, Size, TextLayout, View};
/// struct Title(TextLayout);
///
/// impl Behavior for Title {
///     fn size_that_fits(&self, view: &View, max_width: Option<f64>) -> Size {
///         view.measure_text(&self.0, max_width)
///     }
///
///     fn draw(&self, _: &View, canvas: &mut Canvas<'_>) {
///         canvas.draw_text(&self.0, canvas.bounds());
///     }
/// }
/// ```
///
/// Keep the layout between frames, because it caches its shaped text. Where its style sets no font family or size, it
/// uses the theme of the view that measures or draws it.
pub struct TextLayout {
    flow: TextFlow,
    font_choice: Cell<FontChoice>,
}

/// Where the family and the size come from that the style leaves unset. Text is drawn as it was last measured.
#[derive(Clone, Copy, Default, PartialEq)]
enum FontChoice {
    #[default]
    Themed,
    Standard,
}

impl TextLayout {
    /// Makes a layout of one line, which ends in an ellipsis if `text` does not fit.
    pub fn new(text: impl Into<Text>, style: TextStyle) -> Self {
        let mut flow = TextFlow::new(text, style);
        flow.set_line_limit(Some(1));
        Self { flow, font_choice: Cell::default() }
    }

    /// The text.
    pub fn text(&self) -> &Text {
        self.flow.storage().original()
    }

    /// Replaces the text.
    pub fn set_text(&mut self, text: impl Into<Text>) {
        self.flow.set_text(text);
    }

    /// The style of text outside any span.
    pub fn style(&self) -> TextStyle {
        self.flow.style()
    }

    /// Sets the style of text outside any span.
    pub fn set_style(&mut self, style: TextStyle) {
        self.flow.set_style(style);
    }

    /// The horizontal alignment of the lines.
    pub fn alignment(&self) -> TextAlignment {
        self.flow.alignment()
    }

    /// Sets the horizontal alignment of the lines.
    pub fn set_alignment(&mut self, alignment: TextAlignment) {
        self.flow.set_alignment(alignment);
    }

    /// The greatest number of lines that are shown, or `None` if there is no limit.
    pub fn line_limit(&self) -> Option<usize> {
        self.flow.line_limit()
    }

    /// Wraps the text to at most this many lines, and at least one. An ellipsis marks any text that is left out. `None`
    /// removes the limit.
    pub fn set_line_limit(&mut self, lines: Option<usize>) {
        self.flow.set_line_limit(lines);
    }

    /// Where the ellipsis goes.
    pub fn truncation(&self) -> Truncation {
        self.flow.truncation()
    }

    /// Sets where the ellipsis goes.
    pub fn set_truncation(&mut self, truncation: Truncation) {
        self.flow.set_truncation(truncation);
    }

    /// The flow, which tells where lines and characters were when the text was last measured or drawn.
    pub fn flow(&self) -> &TextFlow {
        &self.flow
    }

    /// The layout, to change its settings. Its width, font and scale are set again when it is measured or drawn.
    pub(crate) fn flow_mut(&mut self) -> &mut TextFlow {
        &mut self.flow
    }

    /// Measures the text within `max_width` at a view's [scale factor](crate::View::scale_factor), ignoring any theme.
    ///
    /// The text is measured in the default font, and is then drawn in that font too, so that it fits. To follow the
    /// theme, call [`View::measure_text`](crate::View::measure_text) instead.
    pub fn size(&self, max_width: Option<f64>, scale_factor: f64) -> Size {
        let size = self.size_in_font(&TextStyle::new(), max_width, Scale::new(scale_factor));
        self.font_choice.set(FontChoice::Standard);
        size
    }

    pub(crate) fn size_in_font(&self, font: &TextStyle, max_width: Option<f64>, scale: Scale) -> Size {
        self.font_choice.set(FontChoice::Themed);
        self.flow.fit(font, scale, max_width.map(|width| scale.snap(clamp_length(width)) as f32));
        self.flow.size()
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
        self.flow.fit(font, scale, Some(frame.size().width as f32));
        let top = self.flow.device_top_when_centered(frame.size().height as i32);
        self.flow.for_each_mark(frame.origin() + Offset::new(0, top), clip, draw);
    }
}

impl From<TextLayout> for TextFlow {
    fn from(layout: TextLayout) -> Self {
        layout.flow
    }
}

impl From<TextFlow> for TextLayout {
    fn from(mut flow: TextFlow) -> Self {
        if flow.storage().is_edited() {
            flow.set_text(flow.slice(0..flow.len()));
        }
        Self { flow, font_choice: Cell::default() }
    }
}

impl std::fmt::Debug for TextLayout {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("TextLayout").field(&self.text().as_str()).finish_non_exhaustive()
    }
}

//! A layout's text, its settings and its viewport.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::ops::Range;

use super::options::{Options, TextAlignment, Truncation};
use super::typesetter::{State, Typesetter};
use crate::color::Color;
use crate::geometry::{Rect, Size, clamp_length};
use crate::pixels::Scale;
use crate::text::position::TextPosition;
use crate::text::storage::{Storage, TextChange};
use crate::text::style::{DEFAULT_COLOR, TextStyle};
use crate::text::styled::Text;

/// Lays out text of any length in lines, and tells where each line and character is.
///
/// Use it to build a text view of your own. [`Canvas::draw_flow`](crate::Canvas::draw_flow) draws a flow, and a
/// [`TextEditor`](crate::TextEditor) edits one. To only measure and draw a short text,
/// [`TextLayout`](crate::TextLayout) is simpler.
///
/// ```
/// # use rondo_ui::{TextFlow, TextStyle};
/// # let _fonts = rondo_ui::testing::Harness::new();
/// let mut flow = TextFlow::new("one two three", TextStyle::new());
/// flow.set_width(Some(70.0));
/// let line = flow.line_at(10.into());
/// assert_eq!(flow.string(line.range), "three");
/// assert_eq!(flow.position_at(line.rect.origin()).byte, 8);
/// ```
///
/// A flow lays out only the text that you ask about, and estimates the height of the rest. A query can therefore move
/// the lines below the text that it lays out. Calling [`size`](Self::size) measures everything and ends that. For long
/// text, [set a viewport](Self::set_viewport) instead.
///
/// Lengths are logical pixels from the top left corner of the text, and ranges count bytes. A byte past the end means
/// the end, and a byte inside a character means the start of that character. Setting an option to its current value
/// does no work.
pub struct TextFlow {
    storage: Storage,
    style: TextStyle,
    font: Cell<TextStyle>,
    revision: u64,
    state: RefCell<State>,
}

impl TextFlow {
    /// Makes a flow with no width and no line limit. `style` applies wherever a span does not override it.
    pub fn new(text: impl Into<Text>, style: TextStyle) -> Self {
        let (storage, font) = (Storage::new(text.into()), TextStyle::new());
        let state = RefCell::new(State::new(&storage, Options::new(style.in_font(&font))));
        Self { storage, style, font: Cell::new(font), revision: 0, state }
    }

    /// The length of the text in bytes.
    pub fn len(&self) -> usize {
        self.storage.len()
    }

    /// Whether there is no text.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The characters of `range`.
    pub fn string(&self, range: Range<usize>) -> Cow<'_, str> {
        self.storage.string(self.storage.clamp(range))
    }

    /// A copy of `range`, with its styles, links and images.
    pub fn slice(&self, range: Range<usize>) -> Text {
        self.storage.slice(self.storage.clamp(range))
    }

    /// Replaces all of the text, and moves the viewport to the start. If the flow was [measured](Self::size) and has no
    /// viewport, paragraphs that are the same in the new text are not laid out again.
    pub fn set_text(&mut self, text: impl Into<Text>) {
        let old = std::mem::replace(&mut self.storage, Storage::new(text.into()));
        self.revision += 1;
        self.state.get_mut().with(&self.storage).start_over(&old);
    }

    /// Replaces `range` with `text`, and returns the change. The rest of the text is neither copied nor laid out again.
    pub fn replace(&mut self, range: Range<usize>, text: impl Into<Text>) -> TextChange {
        let (range, text) = (self.storage.clamp(range), text.into());
        let change = TextChange::new(range.clone(), text.as_str().len());
        self.storage.replace(range, text);
        self.revision += 1;
        self.state.get_mut().with(&self.storage).follow(&change);
        change
    }

    /// The style of text outside any span.
    pub fn style(&self) -> TextStyle {
        self.style
    }

    /// Sets the style of text outside any span.
    pub fn set_style(&mut self, style: TextStyle) {
        self.style = style;
        self.set_font(self.font.get());
    }

    /// Sets the font family and size to use where the style sets none. To follow a view's theme, call
    /// [`View::fit_text`](crate::View::fit_text).
    pub fn set_font(&mut self, font: TextStyle) {
        self.font.set(font);
        self.restyle();
    }

    /// Sets the [scale factor](crate::View::scale_factor) of the view that draws the text. The default is 1.
    pub fn set_scale_factor(&mut self, factor: f64) {
        self.rescale(Scale::new(factor));
    }

    /// The width that lines are wrapped and aligned in, to the nearest device pixel.
    pub fn width(&self) -> Option<f64> {
        self.option(|options| options.width.map(|width| f64::from(width) / options.scale.factor()))
    }

    /// Sets the width that lines are wrapped and aligned in. With `None`, lines start at zero and do not wrap.
    pub fn set_width(&mut self, width: Option<f64>) {
        self.resize(width.map(|width| self.scale().snap(clamp_length(width)) as f32));
    }

    /// Whether lines wrap at the width.
    pub fn wraps(&self) -> bool {
        self.option(|options| options.wraps)
    }

    /// Sets whether lines wrap at the width. The default is true. A flow with a line limit always wraps.
    pub fn set_wraps(&mut self, wraps: bool) {
        self.change(wraps, |options| &mut options.wraps, |it| it.reset());
    }

    /// The horizontal alignment of the lines.
    pub fn alignment(&self) -> TextAlignment {
        self.option(|options| options.alignment)
    }

    /// Sets the horizontal alignment of the lines.
    pub fn set_alignment(&mut self, alignment: TextAlignment) {
        self.state.get_mut().options.alignment = alignment;
    }

    /// The greatest number of lines that are shown, or `None` if there is no limit.
    pub fn line_limit(&self) -> Option<usize> {
        self.option(|options| options.line_limit)
    }

    /// Shows at most this many lines, and at least one. An ellipsis marks any text that is left out. `None` removes the
    /// limit.
    pub fn set_line_limit(&mut self, lines: Option<usize>) {
        self.change(lines.map(|lines| lines.max(1)), |options| &mut options.line_limit, |it| it.reset());
    }

    /// Where the ellipsis goes.
    pub fn truncation(&self) -> Truncation {
        self.option(|options| options.truncation)
    }

    /// Sets where the ellipsis goes. Geometry queries treat the ellipsis as one character that has all the hidden
    /// bytes.
    pub fn set_truncation(&mut self, truncation: Truncation) {
        self.change(truncation, |options| &mut options.truncation, |it| it.forget_line_breaks());
    }

    /// Whether the text shows as bullets.
    pub fn is_masked(&self) -> bool {
        self.option(|options| options.is_masked)
    }

    /// Shows a bullet for each character, as for a password. Masked text is one word, and runs from left to right.
    pub fn set_masked(&mut self, is_masked: bool) {
        self.change(is_masked, |options| &mut options.is_masked, |it| it.reset());
    }

    /// Returns the exact size of the text. This lays out all of it, so for long text use
    /// [`height_up_to`](Self::height_up_to) or [`content_bounds`](Self::content_bounds).
    pub fn size(&self) -> Size {
        let (size, factor) = (self.device_size(), self.scale().factor());
        Size::new(size.width / factor, size.height / factor)
    }

    /// Returns the exact height of the text, or `limit` if the text is taller. Only the text within `limit` is laid
    /// out.
    pub fn height_up_to(&self, limit: f64) -> f64 {
        let (limit, factor) = (clamp_length(limit), self.scale().factor());
        self.query(|it| {
            let (last, _) = it.row_from(0, limit * factor);
            let last = it.fragment(last);
            ((last.top + last.height) / factor).min(limit)
        })
    }

    /// Returns the area to scroll over, using estimates for text that is not laid out yet. Right-to-left lines that are
    /// not wrapped can extend to the left of zero.
    pub fn content_bounds(&self) -> Rect {
        self.logical(self.query(|it| it.content_bounds()))
    }

    /// The visible part of the text, or all of the [bounds](Self::content_bounds) if no viewport has been set.
    pub fn viewport(&self) -> Rect {
        self.logical(self.query(|it| it.viewport().unwrap_or_else(|| it.content_bounds())))
    }

    /// Whether a viewport has been set.
    pub fn has_viewport(&self) -> bool {
        self.state.borrow_mut().with(&self.storage).viewport.is_some()
    }

    /// Sets the visible part of the text, and lays that part out.
    ///
    /// From then on the viewport keeps showing the same lines, even when text above it is measured, edited or wrapped
    /// again. The flow drops the layout of text that is far from the viewport. Read [`viewport`](Self::viewport) after
    /// this call, because laying out may already have moved it.
    pub fn set_viewport(&mut self, rect: Rect) {
        let rect = self.device(rect);
        let [x, y, width, height] = [rect.x, rect.y, rect.width, rect.height].map(f64::round);
        self.query(|it| it.set_viewport(Rect::new(x, y, width, height)));
    }

    /// Moves the viewport, if there is one, just far enough to show a caret at `position`.
    pub fn scroll_to_show(&mut self, position: TextPosition) {
        self.query(|it| {
            if it.viewport.is_some() {
                it.scroll_to_show(position);
            }
        });
    }

    /// Sets the font, scale and width through a shared reference, which is all that a view has while it measures and
    /// draws.
    pub(in crate::text) fn fit(&self, font: &TextStyle, scale: Scale, width: Option<f32>) {
        if self.font.get() != *font {
            self.font.set(*font);
            self.restyle();
        }
        self.rescale(scale);
        self.resize(width);
    }

    pub(in crate::text) fn device_size(&self) -> Size {
        self.state.borrow_mut().with(&self.storage).measure()
    }

    pub(in crate::text) fn storage(&self) -> &Storage {
        &self.storage
    }

    /// Grows with each change to the text.
    pub(in crate::text) fn revision(&self) -> u64 {
        self.revision
    }

    /// The colour of text outside any span.
    pub fn color(&self) -> Color {
        self.style.color.unwrap_or(DEFAULT_COLOR)
    }

    pub(in crate::text) fn scale(&self) -> Scale {
        self.option(|options| options.scale)
    }

    /// The state is borrowed while `query` runs, so it must not call user code.
    pub(super) fn query<R>(&self, query: impl FnOnce(&mut Typesetter<'_>) -> R) -> R {
        let mut state = self.state.borrow_mut();
        let mut typesetter = state.with(&self.storage);
        typesetter.prepare();
        query(&mut typesetter)
    }

    pub(super) fn device(&self, rect: Rect) -> Rect {
        let (Rect { x, y, width, height }, factor) = (rect.clamped(), self.scale().factor());
        Rect::new(x * factor, y * factor, width * factor, height * factor)
    }

    pub(super) fn logical(&self, rect: Rect) -> Rect {
        logical(rect, self.scale())
    }

    fn option<T>(&self, read: impl FnOnce(&Options) -> T) -> T {
        read(&self.state.borrow().options)
    }

    fn restyle(&self) {
        self.change(self.style.in_font(&self.font.get()), |options| &mut options.style, |it| it.reset());
    }

    fn rescale(&self, scale: Scale) {
        if scale != self.scale() {
            let width = self.width().map(|width| scale.snap(width) as f32);
            self.change(scale, |options| &mut options.scale, |it| it.reset());
            self.resize(width);
        }
    }

    fn resize(&self, width: Option<f32>) {
        self.change(width, |options| &mut options.width, |it| it.follow_width());
    }

    fn change<T: PartialEq>(&self, value: T, field: fn(&mut Options) -> &mut T, follow: fn(&mut Typesetter<'_>)) {
        let mut state = self.state.borrow_mut();
        if *field(&mut state.options) != value {
            *field(&mut state.options) = value;
            follow(&mut state.with(&self.storage));
        }
    }
}

pub(super) fn logical(Rect { x, y, width, height }: Rect, scale: Scale) -> Rect {
    let factor = scale.factor();
    Rect::new(x / factor, y / factor, width / factor, height / factor)
}

impl std::fmt::Debug for TextFlow {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TextFlow").field("len", &self.len()).finish_non_exhaustive()
    }
}

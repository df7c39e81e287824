//! A view that shows text.

mod content;

use std::cell::RefCell;
use std::ops::{Range, RangeBounds};
use std::rc::Rc;

use self::content::{Content, Interactive, redraw};
use super::editing::TextAccess;
use crate::accessibility::Description;
use crate::event::{EditAction, Event, Response};
use crate::geometry::{Rect, Size};
use crate::paint::Canvas;
use crate::text::{Text, TextAlignment, TextFlow, TextLayout, TextStyle, Truncation, byte_range};
use crate::tree::{Behavior, FocusPolicy, View};
use crate::view_handle::view_handle;

/// A view records all of its drawing as soon as any of it is visible. A very tall label is therefore drawn by subviews,
/// each a band of this many device pixels, so that only the visible bands cost anything.
const BAND_HEIGHT: u32 = 256;
const MIN_BANDS: u32 = 5;
const MAX_BANDS: u32 = 4096;

/// A view that shows text.
///
/// ```
/// # use rondo_ui::{Label, TextStyle};
/// let heading = Label::styled("Inbox", TextStyle::new().bold().relative_size(1.5));
/// let notice = Label::new("This text wraps to as many lines as it needs.").wrapping();
/// ```
///
/// By default a label has one line, which ends in an ellipsis if it does not fit. The text is centred vertically. A
/// label takes no input unless it is [selectable](Self::set_selectable) or has a handler for its
/// [links](Self::on_link).
#[derive(Clone)]
pub struct Label {
    view: View,
    state: Rc<State>,
}

view_handle!(Label, view: View, state);

struct State(RefCell<Content>);

impl Label {
    /// Makes a label in the theme's font and colour.
    pub fn new(text: impl Into<Text>) -> Self {
        Self::styled(text, TextStyle::new())
    }

    /// Makes a label in `style`. Spans of `text` can override the style.
    pub fn styled(text: impl Into<Text>, style: TextStyle) -> Self {
        let state = Rc::new(State(RefCell::new(Content::Plain(TextLayout::new(text, style)))));
        Self { view: View::with_behavior(state.clone()), state }
    }

    /// The text.
    pub fn text(&self) -> Text {
        self.state.0.borrow().text()
    }

    /// Replaces the text, and clears the selection if the text differs.
    ///
    /// Setting the same text again only compares it. A label that [wraps](Self::wrapping) lays out only the paragraphs
    /// that changed.
    pub fn set_text(&self, text: impl Into<Text>) {
        let text = text.into();
        if self.state.0.borrow().has_text(&text) {
            return;
        }
        if let Some(interactive) = self.state.interactive() {
            interactive.text.edit(self, |editor| editor.configure(|flow| flow.set_text(text)));
            // The pointer may have been over a link.
            interactive.text.set_access(self, interactive.text.access());
        } else {
            self.state.0.borrow_mut().configure(|flow| flow.set_text(text));
        }
        show_change(self);
    }

    /// Sets the style of text outside any span.
    pub fn set_style(&self, style: TextStyle) {
        self.change(style, TextFlow::style, TextFlow::set_style);
    }

    /// Sets the horizontal alignment of the lines.
    pub fn set_alignment(&self, alignment: TextAlignment) {
        self.change(alignment, TextFlow::alignment, TextFlow::set_alignment);
    }

    /// Wraps the text to at most this many lines. The default is 1, and `None` removes the limit.
    pub fn set_line_limit(&self, lines: Option<usize>) {
        self.change(lines, TextFlow::line_limit, TextFlow::set_line_limit);
    }

    /// Sets where the ellipsis goes when the text does not fit.
    pub fn set_truncation(&self, truncation: Truncation) {
        self.change(truncation, TextFlow::truncation, TextFlow::set_truncation);
    }

    /// Returns the label, wrapping to as many lines as its text needs.
    #[must_use]
    pub fn wrapping(self) -> Self {
        self.set_line_limit(None);
        self
    }

    /// Whether the user can select the text.
    pub fn is_selectable(&self) -> bool {
        self.state.interactive().is_some_and(|interactive| interactive.text.access() == TextAccess::Selectable)
    }

    /// Sets whether the user can select and copy the text, with the pointer, the keys and a context menu.
    ///
    /// Tab stops at a selectable label and selects all of it. The label also takes every click on it, so a list row
    /// around it needs some other place to click on.
    pub fn set_selectable(&self, is_selectable: bool) {
        if is_selectable == self.is_selectable() {
            return;
        }
        let interactive = self.make_interactive();
        interactive.text.set_access(self, if is_selectable { TextAccess::Selectable } else { TextAccess::Links });
        if !is_selectable {
            self.set_selection(0..0);
            self.resign_focus();
        }
    }

    /// Returns the label, made [selectable](Self::set_selectable).
    #[must_use]
    pub fn selectable(self) -> Self {
        self.set_selectable(true);
        self
    }

    /// The text that is selected, if any is.
    pub fn selected_text(&self) -> Option<String> {
        self.state.interactive()?.text.editor().selected_text()
    }

    /// The bytes of the text that are selected.
    pub fn selection(&self) -> Range<usize> {
        self.state.interactive().map_or(0..0, |interactive| interactive.text.editor().selected_range())
    }

    /// Selects the bytes `range` of a selectable label. The selection is visible while the label has the focus. A bound
    /// inside a character moves to the start of that character.
    pub fn set_selection(&self, range: impl RangeBounds<usize>) {
        let range = if self.is_selectable() { byte_range(range) } else { 0..0 };
        self.state
            .interactive()
            .inspect(|interactive| interactive.text.edit(self, |editor| editor.select(range.start, range.end)));
    }

    /// Calls `handler` with the target of a [link](Text::link) that the user follows, by a click or by Tab and Enter.
    /// It runs as a [button's handler](crate::Button::on_click) does.
    pub fn on_link(&self, handler: impl Fn(String) + 'static) {
        let interactive = self.make_interactive();
        interactive.on_link.set(Rc::new(handler));
        self.set_needs_display();
    }

    fn make_interactive(&self) -> Rc<Interactive> {
        self.state.interactive().unwrap_or_else(|| {
            let interactive = self.state.0.borrow_mut().make_interactive();
            interactive.text.set_access(self, TextAccess::Links);
            interactive
        })
    }

    fn change<T: PartialEq>(&self, value: T, get: fn(&TextFlow) -> T, set: fn(&mut TextFlow, T)) {
        if self.state.0.borrow().read(get) != value {
            self.state.0.borrow_mut().configure(|flow| set(flow, value));
            show_change(self);
        }
    }
}

impl State {
    fn interactive(&self) -> Option<Rc<Interactive>> {
        self.0.borrow().interactive()
    }

    fn behavior(&self) -> Option<Rc<dyn Behavior>> {
        self.0.borrow().behavior()
    }
}

fn show_change(view: &View) {
    view.invalidate_size();
    redraw(view);
}

impl Default for Label {
    fn default() -> Self {
        Self::new("")
    }
}

fn band_frames(label: &View) -> impl ExactSizeIterator<Item = Rect> + use<> {
    let (bounds, scale) = (label.bounds(), label.scale_factor());
    let height = (bounds.height * scale).round() as u32;
    let step = BAND_HEIGHT.max(height.div_ceil(MAX_BANDS));
    let count = Some(height.div_ceil(step)).filter(|&count| count >= MIN_BANDS).unwrap_or(0);
    let step = f64::from(step) / scale;
    (0..count).map(move |index| Rect { y: f64::from(index) * step, height: step, ..bounds })
}

struct Band;

impl Behavior for Band {
    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        if let Some(label) = view.superview()
            && let Some(state) = label.behavior::<State>()
        {
            state.0.borrow().draw(&label, canvas, view.frame().y);
        }
    }

    fn type_name(&self) -> &'static str {
        "LabelBand"
    }
}

impl Behavior for State {
    fn layout(&self, view: &View) {
        let mut spare = view.subviews().into_iter().filter(|subview| subview.behavior::<Band>().is_some());
        for (index, frame) in band_frames(view).enumerate() {
            let band = spare.next().unwrap_or_else(|| {
                let band = View::with_behavior(Rc::new(Band));
                band.set_interactive(false);
                view.insert_subview(&band, index).unwrap_or_else(|error| panic!("{error}"));
                band
            });
            band.set_frame(frame);
            band.set_needs_display();
        }
        spare.rev().for_each(|band| band.remove_from_superview());
    }

    fn size_that_fits(&self, view: &View, max_width: Option<f64>) -> Size {
        self.0.borrow().measure(view, max_width)
    }

    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        if band_frames(view).len() == 0 {
            self.0.borrow().draw(view, canvas, 0.0);
        }
    }

    fn handle_event(&self, view: &View, event: &Event) -> Response {
        self.behavior().map_or(Response::Ignored, |behavior| behavior.handle_event(view, event))
    }

    fn can_perform(&self, _: &View, action: EditAction) -> bool {
        self.interactive().is_some_and(|interactive| interactive.text.can_perform(action))
    }

    fn focus_policy(&self) -> FocusPolicy {
        self.interactive()
            .filter(|interactive| !interactive.text.editor().is_empty())
            .map_or(FocusPolicy::Never, |interactive| interactive.text.focus_policy())
    }

    fn prepare_for_reuse(&self, view: &View) {
        self.behavior().inspect(|behavior| behavior.prepare_for_reuse(view));
    }

    fn describe(&self, view: &View) -> Option<Description> {
        self.0.borrow().describe(view)
    }

    fn type_name(&self) -> &'static str {
        "Label"
    }
}

//! A view that shows text.

mod content;

use std::cell::RefCell;
use std::ops::{Range, RangeBounds};
use std::rc::Rc;

use self::content::{Content, Live, redraw};
use super::editing::TextAccess;
use crate::accessibility::Description;
use crate::event::{EditAction, Event, Response};
use crate::geometry::{Rect, Size};
use crate::paint::Canvas;
use crate::text::{Text, TextAlignment, TextEditor, TextFlow, TextLayout, TextStyle, Truncation, byte_range};
use crate::tree::{Behavior, FocusPolicy, View};
use crate::view_handle::view_handle;

/// All of a view is recorded once any of it shows. So a label that is taller than a screen is drawn by subviews, each
/// a band of this many device pixels, of which only those in sight cost anything.
const BAND_HEIGHT: u32 = 256;
const MIN_BANDS: u32 = 5;
const MAX_BANDS: u32 = 4096;

/// Text, centred between the top and the bottom of its frame. By default it is one line that ends in an ellipsis
/// when it does not fit. It is shaped only when measured or visible.
///
/// It takes no input unless it is [selectable](Self::set_selectable) or has a handler for its [links](Self::on_link).
#[derive(Clone)]
pub struct Label {
    view: View,
    state: Rc<State>,
}

view_handle!(Label, view: View, state);

struct State(RefCell<Content>);

impl Label {
    /// A label in the default style.
    pub fn new(text: impl Into<Text>) -> Self {
        Self::styled(text, TextStyle::new())
    }

    /// A label whose text has `style` wherever no span says otherwise.
    pub fn styled(text: impl Into<Text>, style: TextStyle) -> Self {
        let state = Rc::new(State(RefCell::new(Content::Plain(TextLayout::new(text, style)))));
        Self { view: View::with_behavior(state.clone()), state }
    }

    /// The text.
    pub fn text(&self) -> Text {
        self.state.0.borrow().text()
    }

    /// Replaces the text. Setting the same text again costs only the comparison, and in a label that
    /// [wraps](Self::wrapping), so do the paragraphs that stay the same. Other text ends the selection.
    pub fn set_text(&self, text: impl Into<Text>) {
        let text = text.into();
        if self.state.0.borrow().has_text(&text) {
            return;
        }
        if let Some(live) = self.state.live() {
            live.text.edit(self, |editor| editor.configure(|flow| flow.set_text(text)));
            // The pointer may have been over a link.
            live.text.set_access(self, live.text.access());
        } else {
            self.state.0.borrow_mut().configure(|flow| flow.set_text(text));
        }
        show_change(self);
    }

    /// Sets the style of text outside any span.
    pub fn set_style(&self, style: TextStyle) {
        self.change(style, TextFlow::style, TextFlow::set_style);
    }

    /// Sets where lines sit in the label's width.
    pub fn set_alignment(&self, alignment: TextAlignment) {
        self.change(alignment, TextFlow::alignment, TextFlow::set_alignment);
    }

    /// Wraps to at most this many lines. `None` is no limit.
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
        self.state.live().is_some_and(|live| live.text.access() == TextAccess::Selectable)
    }

    /// Lets the user select and copy the text, with the pointer, the keys and a context menu. The label is then a Tab
    /// stop, and keeps its clicks from the views around it.
    pub fn set_selectable(&self, is_selectable: bool) {
        if is_selectable == self.is_selectable() {
            return;
        }
        let live = self.make_live();
        live.text.set_access(self, if is_selectable { TextAccess::Selectable } else { TextAccess::Links });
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
        self.state.live()?.text.editor().selected_text()
    }

    /// The bytes of the text that are selected.
    pub fn selection(&self) -> Range<usize> {
        self.state.live().map_or(0..0, |live| live.text.editor().selected_range())
    }

    /// Selects `range` of a selectable label, which shows while it has the focus. Each end moves back to the start of a
    /// character.
    pub fn set_selection(&self, range: impl RangeBounds<usize>) {
        let range = if self.is_selectable() { byte_range(range) } else { 0..0 };
        self.state.live().inspect(|live| live.text.edit(self, |editor| editor.select(range.start, range.end)));
    }

    /// Calls `handler` with the target of a [link](Text::link) that the user clicks, or reaches with Tab and follows with
    /// Enter. It is called as [`Button::on_click`](crate::Button::on_click) calls its own.
    pub fn on_link(&self, handler: impl Fn(String) + 'static) {
        let live = self.make_live();
        live.on_link.set(Rc::new(handler));
        self.set_needs_display();
    }

    fn make_live(&self) -> Rc<Live> {
        self.state.live().unwrap_or_else(|| {
            let live = self.state.0.borrow_mut().make_live();
            live.text.set_access(self, TextAccess::Links);
            live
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
    fn live(&self) -> Option<Rc<Live>> {
        self.0.borrow().live()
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
        let Some(live) = self.live() else { return Response::Ignored };
        // A label has no caret, so this is how it shows that Tab has reached it.
        let is_unmarked =
            live.text.access() == TextAccess::Selectable && live.text.editor().selected_range().is_empty();
        if *event == Event::FocusGained && view.shows_focus() && is_unmarked {
            live.text.edit(view, TextEditor::select_all);
        }
        live.fit(view);
        live.text.handle_event(view, event)
    }

    fn can_perform(&self, _: &View, action: EditAction) -> bool {
        self.live().is_some_and(|live| live.text.can_perform(action))
    }

    fn focus_policy(&self) -> FocusPolicy {
        self.live()
            .filter(|live| !live.text.editor().is_empty())
            .map_or(FocusPolicy::Never, |live| live.text.focus_policy())
    }

    fn prepare_for_reuse(&self, view: &View) {
        self.live().inspect(|live| live.text.prepare_for_reuse(view));
    }

    fn describe(&self, view: &View) -> Option<Description> {
        self.0.borrow().describe(view)
    }

    fn type_name(&self) -> &'static str {
        "Label"
    }
}

//! A view that shows text.

use std::cell::RefCell;
use std::rc::Rc;

use accesskit::Role;

use crate::accessibility::Description;
use crate::geometry::{Rect, Size};
use crate::paint::Canvas;
use crate::text::{Text, TextAlignment, TextLayout, TextStyle};
use crate::tree::{Behavior, View};
use crate::view_handle::view_handle;

/// All of a view is recorded once any of it shows. So a label that is taller than a screen is drawn by subviews, each
/// a band of this many device pixels, of which only those in sight cost anything.
const BAND_HEIGHT: u32 = 256;
const MIN_BANDS: u32 = 5;
const MAX_BANDS: u32 = 4096;

/// Text, centred between the top and the bottom of its frame. By default it is one line that ends in an ellipsis
/// when it does not fit. It is shaped only when measured or visible.
#[derive(Clone)]
pub struct Label {
    view: View,
    state: Rc<State>,
}

view_handle!(Label, view: View, state);

struct State(RefCell<TextLayout>);

impl Label {
    /// A label in the default style.
    pub fn new(text: impl Into<Text>) -> Self {
        Self::styled(text, TextStyle::new())
    }

    /// A label whose text has `style` wherever no span says otherwise.
    pub fn styled(text: impl Into<Text>, style: TextStyle) -> Self {
        let state = Rc::new(State(RefCell::new(TextLayout::new(text, style))));
        Self { view: View::with_behavior(state.clone()), state }
    }

    /// The text.
    pub fn text(&self) -> Text {
        self.state.0.borrow().text().clone()
    }

    /// Replaces the text. Setting the same text again costs only the comparison, and in a label that
    /// [wraps](Self::wrapping), so do the paragraphs that stay the same.
    pub fn set_text(&self, text: impl Into<Text>) {
        replace_text(self, &self.state.0, text.into());
    }

    /// Sets the style of text outside any span.
    pub fn set_style(&self, style: TextStyle) {
        if self.state.0.borrow().style() != style {
            self.change(|layout| layout.set_style(style));
        }
    }

    /// Sets where lines sit in the label's width.
    pub fn set_alignment(&self, alignment: TextAlignment) {
        if self.state.0.borrow().alignment() != alignment {
            self.change(|layout| layout.set_alignment(alignment));
        }
    }

    /// Wraps to at most this many lines. `None` is no limit.
    pub fn set_line_limit(&self, lines: Option<usize>) {
        if self.state.0.borrow().line_limit() != lines {
            self.change(|layout| layout.set_line_limit(lines));
        }
    }

    /// Returns the label, wrapping to as many lines as its text needs.
    #[must_use]
    pub fn wrapping(self) -> Self {
        self.set_line_limit(None);
        self
    }

    fn change(&self, change: impl FnOnce(&mut TextLayout)) {
        change(&mut self.state.0.borrow_mut());
        show_change(self);
    }
}

/// Gives `view` new text to be measured and drawn by, unless it is the same.
pub(super) fn replace_text(view: &View, layout: &RefCell<TextLayout>, text: Text) {
    if *layout.borrow().text() != text {
        layout.borrow_mut().set_text(text);
        show_change(view);
    }
}

fn show_change(view: &View) {
    view.invalidate_size();
    view.set_needs_display();
    view.subviews().iter().for_each(View::set_needs_display);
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
            canvas.draw_text(&state.0.borrow(), Rect { y: -view.frame().y, ..label.bounds() });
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
        view.measure_text(&self.0.borrow(), max_width)
    }

    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        if band_frames(view).len() == 0 {
            canvas.draw_text(&self.0.borrow(), canvas.bounds());
        }
    }

    fn describe(&self, _: &View) -> Option<Description> {
        let mut description = Description::new(Role::Label);
        description.set_value(Some(self.0.borrow().text().as_str()).filter(|text| !text.is_empty())?);
        Some(description)
    }

    fn type_name(&self) -> &'static str {
        "Label"
    }
}

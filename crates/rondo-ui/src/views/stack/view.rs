//! A view that lines its subviews up.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use taffy::FlexDirection;

use super::flex::{Align, Arrangement, Flex, Justify, Sizing};
use crate::geometry::{Insets, Size};
use crate::tree::{Behavior, View, WeakView};
use crate::view_handle::view_handle;

/// A row or a column of subviews, laid out by flexbox. Hidden subviews take no room.
///
/// ```
/// # use rondo_ui::{Button, Label, Sizing, Stack, TextField};
/// let search = Stack::row().gap(8.0).with_sized(TextField::new(), Sizing::Grow(1.0)).with(Button::new("Search"));
/// let page = Stack::column().padding(16.0).gap(12.0).with(Label::new("Library")).with(search);
/// ```
///
/// The methods that return the stack change it in place, so they also work later, on a clone.
#[derive(Clone)]
pub struct Stack {
    view: View,
    state: Rc<State>,
}

view_handle!(Stack, view: View, state);

struct State {
    arrangement: Cell<Arrangement>,
    /// Only those that are not the default.
    sizings: RefCell<FxHashMap<WeakView, Sizing>>,
}

impl Stack {
    /// Subviews from left to right, centred between the top and the bottom.
    pub fn row() -> Self {
        Self::new(FlexDirection::Row, Align::Center)
    }

    /// Subviews from top to bottom, each as wide as the column.
    pub fn column() -> Self {
        Self::new(FlexDirection::Column, Align::Stretch)
    }

    fn new(direction: FlexDirection, align: Align) -> Self {
        let arrangement =
            Arrangement { direction, gap: 0.0, padding: Insets::default(), align, justify: Justify::Start };
        let state = Rc::new(State { arrangement: Cell::new(arrangement), sizings: RefCell::default() });
        Self { view: View::with_behavior(state.clone()), state }
    }

    /// Sets the room between subviews.
    pub fn gap(self, gap: f64) -> Self {
        self.rearrange(|arrangement| arrangement.gap = gap)
    }

    /// Sets the room around the subviews.
    pub fn padding(self, padding: impl Into<Insets>) -> Self {
        self.rearrange(|arrangement| arrangement.padding = padding.into())
    }

    /// Sets where subviews sit across the stack.
    pub fn align(self, align: Align) -> Self {
        self.rearrange(|arrangement| arrangement.align = align)
    }

    /// Sets where subviews sit along the stack.
    pub fn justify(self, justify: Justify) -> Self {
        self.rearrange(|arrangement| arrangement.justify = justify)
    }

    /// Adds `subview` at the end, with the length that it would like.
    ///
    /// # Panics
    /// As [`View::add_subview`] does.
    #[track_caller]
    pub fn with(self, subview: impl AsRef<View>) -> Self {
        self.with_sized(subview, Sizing::Fit)
    }

    /// As [`with`](Self::with), with another rule for its length.
    #[track_caller]
    pub fn with_sized(self, subview: impl AsRef<View>, sizing: Sizing) -> Self {
        self.add_subview(&subview);
        self.set_sizing(subview, sizing);
        self
    }

    /// Adds an empty view that takes the spare room, and so pushes what follows to the end.
    pub fn with_spacer(self) -> Self {
        self.with_sized(View::new(), Sizing::Grow(1.0))
    }

    /// Sets the rule for the length of one of the subviews.
    pub fn set_sizing(&self, subview: impl AsRef<View>, sizing: Sizing) {
        let key = subview.as_ref().downgrade();
        let mut sizings = self.state.sizings.borrow_mut();
        let old = if sizing == Sizing::Fit { sizings.remove(&key) } else { sizings.insert(key, sizing) };
        if old.unwrap_or_default() != sizing {
            self.invalidate();
        }
    }

    fn rearrange(self, change: impl FnOnce(&mut Arrangement)) -> Self {
        let mut arrangement = self.state.arrangement.get();
        change(&mut arrangement);
        if self.state.arrangement.replace(arrangement) != arrangement {
            self.invalidate();
        }
        self
    }

    fn invalidate(&self) {
        self.set_needs_layout();
        self.invalidate_size();
    }
}

impl State {
    fn flex(&self, view: &View) -> Flex {
        let sizings = self.sizings.borrow();
        let shown = view.subviews().into_iter().filter(|subview| !subview.is_hidden());
        let items = shown.map(|subview| {
            let sizing = sizings.get(&subview.downgrade()).copied().unwrap_or_default();
            (subview, sizing)
        });
        Flex::new(self.arrangement.get(), view.scale_factor(), items)
    }
}

impl Behavior for State {
    fn layout(&self, view: &View) {
        let is_ours =
            |subview: &WeakView| subview.upgrade().and_then(|subview| subview.superview()).as_ref() == Some(view);
        self.sizings.borrow_mut().retain(|subview, _| is_ours(subview));
        self.flex(view).lay_out(view.bounds().size());
    }

    fn size_that_fits(&self, view: &View, max_width: Option<f64>) -> Size {
        let Some(max_width) = max_width else { return self.flex(view).measure(None) };
        let unlimited = view.size_that_fits(None);
        if unlimited.width <= max_width { unlimited } else { Size::new(max_width, view.height_that_fits(max_width)) }
    }

    fn height_that_fits(&self, view: &View, width: f64) -> f64 {
        self.flex(view).measure(Some(width)).height
    }

    fn type_name(&self) -> &'static str {
        "Stack"
    }
}

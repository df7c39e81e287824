//! A view that lines its subviews up.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::arrangement::{Align, Arrangement, Justify, Rule, Sizing};
use super::flex::Flex;
use super::limits::SizeLimits;
use crate::geometry::{Axis, Insets, Size, clamp_length};
use crate::tree::{Behavior, View, WeakView};
use crate::view_handle::view_handle;

/// A view that arranges its subviews in a row or a column. Hidden subviews take no space.
///
/// ```
/// # use rondo_ui::{Button, Label, Sizing, Stack, TextField};
/// let search = Stack::row().gap(8.0).with_sized(TextField::new(), Sizing::Grow(1.0)).with(Button::new("Search"));
/// let page = Stack::column().padding(16.0).gap(12.0).with(Label::new("Library")).with(search);
/// ```
///
/// Build a stack with the methods that take and return `self`. To change it later, use the setters,
/// [`insert`](Self::insert) and [`remove`](Self::remove).
#[derive(Clone)]
pub struct Stack {
    view: View,
    state: Rc<State>,
}

view_handle!(Stack, view: View, state);

struct State {
    arrangement: Cell<Arrangement>,
    /// Until one is chosen, the alignment follows the axis.
    chosen_align: Cell<Option<Align>>,
    /// Only those that are not the default.
    rules: RefCell<FxHashMap<WeakView, Rule>>,
}

/// Building.
impl Stack {
    /// Creates a stack that runs from left to right, and centres its subviews vertically.
    pub fn row() -> Self {
        Self::new(Axis::Horizontal)
    }

    /// Creates a stack that runs from top to bottom, and stretches its subviews to its full width.
    pub fn column() -> Self {
        Self::new(Axis::Vertical)
    }

    fn new(axis: Axis) -> Self {
        let (padding, align) = (Insets::default(), default_align(axis));
        let arrangement = Cell::new(Arrangement { axis, gap: 0.0, padding, align, justify: Justify::Start });
        let state = Rc::new(State { arrangement, chosen_align: Cell::default(), rules: RefCell::default() });
        Self { view: View::with_behavior(state.clone()), state }
    }

    /// Sets the space between subviews.
    pub fn gap(self, gap: f64) -> Self {
        self.set_gap(gap);
        self
    }

    /// Sets the space between the subviews and the stack's edges.
    pub fn padding(self, padding: impl Into<Insets>) -> Self {
        self.set_padding(padding);
        self
    }

    /// Sets where subviews sit across the stack.
    pub fn align(self, align: Align) -> Self {
        self.set_align(align);
        self
    }

    /// Sets where subviews sit along the stack.
    pub fn justify(self, justify: Justify) -> Self {
        self.set_justify(justify);
        self
    }

    /// Adds `subview` at the end, with its preferred length.
    ///
    /// # Panics
    /// Panics in the same cases as [`View::add_subview`].
    #[track_caller]
    pub fn with(self, subview: impl AsRef<View>) -> Self {
        self.with_sized(subview, Sizing::Fit)
    }

    /// Like [`with`](Self::with), but `sizing` decides the subview's length.
    #[track_caller]
    pub fn with_sized(self, subview: impl AsRef<View>, sizing: Sizing) -> Self {
        self.push(subview, sizing);
        self
    }

    /// Like [`with_sized`](Self::with_sized), but also keeps the subview's size within `limits`.
    #[track_caller]
    pub fn with_limited(self, subview: impl AsRef<View>, sizing: Sizing, limits: SizeLimits) -> Self {
        self.push(&subview, sizing);
        self.set_limits(subview, limits);
        self
    }

    /// Adds an empty view that takes up the spare space, which pushes the following subviews to the end.
    pub fn with_spacer(self) -> Self {
        self.with_sized(View::new(), Sizing::Grow(1.0))
    }
}

/// Changing the settings.
impl Stack {
    /// The axis, the gap, the padding, the alignment and the justification.
    pub fn arrangement(&self) -> Arrangement {
        self.state.arrangement.get()
    }

    /// Changes the stack from a row to a column, or back. If you have not set an alignment, the stack takes the default
    /// one for its new axis.
    pub fn set_axis(&self, axis: Axis) {
        let align = self.state.chosen_align.get().unwrap_or(default_align(axis));
        self.rearrange(Arrangement { axis, align, ..self.arrangement() });
    }

    /// Sets the space between subviews.
    pub fn set_gap(&self, gap: f64) {
        self.rearrange(Arrangement { gap: clamp_length(gap), ..self.arrangement() });
    }

    /// Sets the space between the subviews and the stack's edges.
    pub fn set_padding(&self, padding: impl Into<Insets>) {
        let Insets { left, top, right, bottom } = padding.into();
        let [left, top, right, bottom] = [left, top, right, bottom].map(clamp_length);
        self.rearrange(Arrangement { padding: Insets { left, top, right, bottom }, ..self.arrangement() });
    }

    /// Sets where subviews sit across the stack.
    pub fn set_align(&self, align: Align) {
        self.state.chosen_align.set(Some(align));
        self.rearrange(Arrangement { align, ..self.arrangement() });
    }

    /// Sets where subviews sit along the stack.
    pub fn set_justify(&self, justify: Justify) {
        self.rearrange(Arrangement { justify, ..self.arrangement() });
    }

    fn rearrange(&self, arrangement: Arrangement) {
        if self.state.arrangement.replace(arrangement) != arrangement {
            self.invalidate();
        }
    }

    fn invalidate(&self) {
        self.set_needs_layout();
        self.invalidate_size();
    }
}

/// Changing the subviews. Indices are those of [`View::subviews`], so hidden subviews count.
impl Stack {
    /// Adds `subview` at the end.
    ///
    /// # Panics
    /// Panics in the same cases as [`View::add_subview`].
    #[track_caller]
    pub fn push(&self, subview: impl AsRef<View>, sizing: Sizing) {
        self.insert(usize::MAX, subview, sizing);
    }

    /// Adds `subview` at `index`, or at the end if the index is too large. A view that is already in the stack is
    /// [moved](Self::move_subview), and gets the new `sizing`.
    ///
    /// # Panics
    /// Panics in the same cases as [`View::add_subview`].
    #[track_caller]
    pub fn insert(&self, index: usize, subview: impl AsRef<View>, sizing: Sizing) {
        let subview = subview.as_ref();
        self.insert_with(index, subview, Rule { sizing, ..self.rule(subview).unwrap_or_default() });
    }

    /// Removes `subview`, and returns whether it was in the stack.
    pub fn remove(&self, subview: impl AsRef<View>) -> bool {
        let is_here = self.holds(subview.as_ref());
        if is_here {
            self.set_rule(subview.as_ref(), Rule::default());
            subview.as_ref().remove_from_superview();
        }
        is_here
    }

    /// Removes every subview.
    pub fn remove_all(&self) {
        self.subviews().iter().rev().for_each(|subview| _ = self.remove(subview));
    }

    /// Replaces `old` with `new`, which takes over its position, sizing and limits. Returns `false`, and changes
    /// nothing, if `old` is not in the stack.
    ///
    /// # Panics
    /// Panics in the same cases as [`View::add_subview`].
    #[track_caller]
    pub fn replace(&self, old: impl AsRef<View>, new: impl AsRef<View>) -> bool {
        let (old, new) = (old.as_ref(), new.as_ref());
        let Some((index, rule)) = self.index_of(old).zip(self.rule(old)) else { return false };
        if old != new {
            self.insert_with(index, new, rule);
            self.remove(old);
        }
        true
    }

    /// Moves `subview` to `index`, or to the end if the index is too large. Returns whether the view is in the stack.
    ///
    /// The view keeps its sizing, its limits, the focus and any press.
    pub fn move_subview(&self, subview: impl AsRef<View>, index: usize) -> bool {
        self.holds(subview.as_ref()) && self.insert_subview(subview, index).is_ok()
    }

    /// The index of `subview`, or `None` if it is not in the stack.
    pub fn index_of(&self, subview: impl AsRef<View>) -> Option<usize> {
        self.subviews().iter().position(|other| other == subview.as_ref())
    }

    /// The sizing of `subview`, or `None` if it is not in the stack.
    pub fn sizing(&self, subview: impl AsRef<View>) -> Option<Sizing> {
        self.rule(subview.as_ref()).map(|rule| rule.sizing)
    }

    /// Changes the sizing of one of the subviews.
    pub fn set_sizing(&self, subview: impl AsRef<View>, sizing: Sizing) {
        self.set_rule(subview.as_ref(), Rule { sizing, ..self.state.rule(subview.as_ref()) });
    }

    /// The size limits of `subview`, or `None` if it is not in the stack.
    pub fn limits(&self, subview: impl AsRef<View>) -> Option<SizeLimits> {
        self.rule(subview.as_ref()).map(|rule| rule.limits)
    }

    /// Changes the size limits of one of the subviews. [Removing](Self::remove) the subview resets them.
    pub fn set_limits(&self, subview: impl AsRef<View>, limits: SizeLimits) {
        self.set_rule(subview.as_ref(), Rule { limits, ..self.state.rule(subview.as_ref()) });
    }

    #[track_caller]
    fn insert_with(&self, index: usize, subview: &View, rule: Rule) {
        if let Err(error) = self.insert_subview(subview, index) {
            panic!("{error}");
        }
        self.set_rule(subview, rule);
    }

    fn holds(&self, subview: &View) -> bool {
        subview.superview().as_ref() == Some(&self.view)
    }

    fn rule(&self, subview: &View) -> Option<Rule> {
        self.holds(subview).then(|| self.state.rule(subview))
    }

    fn set_rule(&self, subview: &View, rule: Rule) {
        let (key, mut rules) = (subview.downgrade(), self.state.rules.borrow_mut());
        let old = if rule == Rule::default() { rules.remove(&key) } else { rules.insert(key, rule) };
        if old.unwrap_or_default() != rule {
            self.invalidate();
        }
    }
}

fn default_align(axis: Axis) -> Align {
    match axis {
        Axis::Horizontal => Align::Center,
        Axis::Vertical => Align::Stretch,
    }
}

impl State {
    fn rule(&self, subview: &View) -> Rule {
        self.rules.borrow().get(&subview.downgrade()).copied().unwrap_or_default()
    }

    fn flex(&self, view: &View) -> Flex {
        let shown = view.subviews().into_iter().filter(|subview| !subview.is_hidden());
        let items = shown.map(|subview| {
            let rule = Rule { spans: subview.spans_stack(), ..self.rule(&subview) };
            (subview, rule)
        });
        Flex::new(self.arrangement.get(), view.scale_factor(), items)
    }
}

impl Behavior for State {
    fn layout(&self, view: &View) {
        let is_ours =
            |subview: &WeakView| subview.upgrade().and_then(|subview| subview.superview()).as_ref() == Some(view);
        self.rules.borrow_mut().retain(|subview, _| is_ours(subview));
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

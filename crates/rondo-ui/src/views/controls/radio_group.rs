//! Round buttons, of which one is on.

use std::cell::Cell;
use std::rc::Rc;

use super::caption::{Caption, mark_frame};
use super::look::ControlLook;
use super::options::{Group, GroupKind, OptionLook};
use crate::color::Color;
use crate::event::Key;
use crate::geometry::{Axis, Rect, Size};
use crate::paint::Canvas;
use crate::text::Text;
use crate::tree::View;
use crate::view_handle::view_handle;

/// Between the edge of a button and its dot.
const RIM: f64 = 5.0;

/// A column or a row of radio buttons, of which at most one is selected.
///
/// ```
/// # use rondo_ui::RadioGroup;
/// let quality = RadioGroup::new(["Draft", "Normal", "Best"]);
/// quality.set_accessibility_label("Quality");
/// quality.set_selected_index(Some(1));
/// quality.on_change(|index| println!("Quality {index}"));
/// ```
///
/// Tab moves to the group as a whole. The arrow keys then select the next or the previous button, and wrap around at
/// the ends. Home and End select the first and the last.
#[derive(Clone)]
pub struct RadioGroup {
    view: View,
    state: Rc<Group<RadioKind>>,
}

view_handle!(RadioGroup, view: View, state);

impl RadioGroup {
    /// Makes a column of buttons with these titles, with the first one selected.
    pub fn new(titles: impl IntoIterator<Item = impl Into<Text>>) -> Self {
        let (view, state) = Group::make(RadioKind(Cell::new(Axis::Vertical)), captions(titles));
        Self { view, state }
    }

    /// Returns the group, with its buttons in a row.
    #[must_use]
    pub fn horizontal(self) -> Self {
        self.set_axis(Axis::Horizontal);
        self
    }

    /// Puts the buttons in a row or in a column.
    pub fn set_axis(&self, axis: Axis) {
        if self.state.kind.0.replace(axis) != axis {
            self.invalidate_size();
            self.set_needs_layout();
        }
    }

    /// The number of buttons.
    pub fn option_count(&self) -> usize {
        self.state.options().len()
    }

    /// Replaces the buttons, and enables them all. The selected index stays if there is still a button at that index.
    pub fn set_options(&self, titles: impl IntoIterator<Item = impl Into<Text>>) {
        self.state.set_options(self, captions(titles));
    }

    /// Enables or disables the button at `index`, if there is one. The program can still select a disabled button.
    pub fn set_option_enabled(&self, index: usize, enabled: bool) {
        self.state.set_option_enabled(self, index, enabled);
    }

    /// The index of the selected button.
    pub fn selected_index(&self) -> Option<usize> {
        self.state.selected()
    }

    /// Selects a button, without calling the handler. `None`, or an index past the last button, clears the selection.
    pub fn set_selected_index(&self, index: Option<usize>) {
        self.state.select(self, index);
    }

    /// Calls `handler` with the index when the user selects another button. It runs as a [button's
    /// handler](crate::Button::on_click) does.
    pub fn on_change(&self, handler: impl Fn(usize) + 'static) {
        self.state.on_change(handler);
    }
}

fn captions(titles: impl IntoIterator<Item = impl Into<Text>>) -> impl Iterator<Item = Caption> {
    titles.into_iter().map(|title| Caption::plain(title.into()))
}

fn circle_size(view: &View) -> Size {
    let side = ControlLook::of(view).mark_size();
    Size::new(side, side)
}

/// On whole pixels, so that it is round and its dot is in the middle at a fractional scale.
fn circle(view: &View, option: Rect) -> Rect {
    let snap = |length| ControlLook::of(view).snapped(length);
    let frame = mark_frame(Rect { x: 0.0, y: 0.0, ..option }, circle_size(view));
    Rect::new(option.x + snap(frame.x), option.y + snap(frame.y), snap(frame.width), snap(frame.height))
}

struct RadioKind(Cell<Axis>);

impl RadioKind {
    fn gap(&self, view: &View) -> f64 {
        (view.theme().spacing() * if self.axis() == Axis::Vertical { 0.5 } else { 2.0 }).round()
    }
}

impl GroupKind for RadioKind {
    const NAME: &'static str = "RadioGroup";
    const KEYS: [&'static [Key]; 2] = [&[Key::Left, Key::Up], &[Key::Right, Key::Down]];

    fn axis(&self) -> Axis {
        self.0.get()
    }

    fn option_size(view: &View, caption: &Caption) -> Size {
        let size = caption.size_beside(view, circle_size(view), None);
        Size::new(size.width.ceil(), size.height.ceil())
    }

    fn size(&self, view: &View, options: &[Size]) -> Size {
        let gaps = self.gap(view) * options.len().saturating_sub(1) as f64;
        let (widths, heights) = (options.iter().map(|size| size.width), options.iter().map(|size| size.height));
        match self.axis() {
            Axis::Horizontal => Size::new(widths.sum::<f64>() + gaps, heights.fold(0.0, f64::max)),
            Axis::Vertical => Size::new(widths.fold(0.0, f64::max), heights.sum::<f64>() + gaps),
        }
    }

    fn frames(&self, view: &View, options: &[Size]) -> Vec<Rect> {
        let (bounds, gap, mut start) = (view.bounds(), self.gap(view), 0.0);
        // A row that is too narrow shrinks as a whole, so that no button is pushed out of it.
        let shrink = (bounds.width / self.size(view, options).width).min(1.0);
        let mut advance = |length: f64| {
            let here = start;
            start += length + gap;
            here
        };
        let frame = |size: &Size| match self.axis() {
            Axis::Horizontal => Rect { x: advance(size.width) * shrink, width: size.width * shrink, ..bounds },
            Axis::Vertical => Rect { y: advance(size.height), height: size.height, ..bounds },
        };
        options.iter().map(frame).collect()
    }

    fn draw(group: &Group<Self>, view: &View, canvas: &mut Canvas<'_>) {
        if let Some(current) = group.current() {
            let (look, frame) = (ControlLook::of(view), group.options()[current].frame());
            let snap = |length| look.snapped(length);
            let (left, top) = (snap(frame.x), snap(frame.y));
            let circle = circle(view, Rect::new(left, top, snap(frame.right()) - left, snap(frame.bottom()) - top));
            look.draw_focus_ring(canvas, circle, circle.width);
        }
    }

    fn draw_option(view: &View, canvas: &mut Canvas<'_>, option: &OptionLook<'_>) {
        let (look, circle) = (ControlLook::of(view), circle(view, canvas.bounds()));
        let (radius, rim) = (circle.width, look.snapped(look.scaled(RIM)));
        look.draw(canvas, |canvas| {
            canvas.fill_rounded_rect(circle, radius, if option.is_selected { Color::ACCENT } else { Color::CONTROL });
            canvas.fill_rounded_rect(circle, radius, option.press.tint());
            if option.is_selected {
                canvas.fill_rounded_rect(circle.inset(rim, rim), radius, Color::ON_ACCENT);
            } else {
                canvas.stroke_rounded_rect(circle, radius, 1.0, Color::SECONDARY_LABEL);
            }
            option.caption.draw_beside(view, canvas, circle_size(view));
        });
    }
}

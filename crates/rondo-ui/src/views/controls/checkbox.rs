//! A box to tick.

use std::rc::Rc;

use accesskit::Role;

use super::caption::{Caption, mark_frame};
use super::look::ControlLook;
use super::toggle::{Toggle, ToggleKind};
use crate::color::Color;
use crate::geometry::{Point, Size};
use crate::paint::Canvas;
use crate::path::Path;
use crate::text::Text;
use crate::tree::View;
use crate::view_handle::view_handle;

/// The side of the box that the tick's points are given for.
const GRID: f64 = 18.0;
const TICK: [(f64, f64); 3] = [(4.5, 9.5), (7.5, 12.5), (13.5, 5.5)];

/// A box that the user ticks or clears, with a title beside it. A click on the box or the title toggles it, and so does
/// Space.
///
/// ```
/// # use rondo_ui::Checkbox;
/// let remember = Checkbox::new("Remember me");
/// remember.set_checked(true);
/// remember.on_change(|checked| println!("Remember: {checked}"));
/// ```
#[derive(Clone)]
pub struct Checkbox {
    view: View,
    state: Rc<Toggle<CheckboxKind>>,
}

view_handle!(Checkbox, view: View, state);

impl Checkbox {
    /// Makes a checkbox that is not ticked.
    pub fn new(title: impl Into<Text>) -> Self {
        let state = Rc::new(Toggle::new(CheckboxKind, Caption::plain(title.into())));
        Self { view: View::with_behavior(state.clone()), state }
    }

    /// The title.
    pub fn title(&self) -> Text {
        self.state.caption.title()
    }

    /// Replaces the title.
    pub fn set_title(&self, title: impl Into<Text>) {
        self.state.caption.set_title(self, title.into());
    }

    /// Whether the box is ticked.
    pub fn is_checked(&self) -> bool {
        self.state.value.get()
    }

    /// Ticks or clears the box, without calling the handler.
    pub fn set_checked(&self, checked: bool) {
        self.state.set(self, checked);
    }

    /// Calls `handler` with the new state when the user toggles the box. It runs as a [button's
    /// handler](crate::Button::on_click) does.
    pub fn on_change(&self, handler: impl Fn(bool) + 'static) {
        self.state.value.on_change(handler);
    }
}

struct CheckboxKind;

impl ToggleKind for CheckboxKind {
    const NAME: &'static str = "Checkbox";
    const ROLE: Role = Role::CheckBox;

    fn size(toggle: &Toggle<Self>, view: &View, max_width: Option<f64>) -> Size {
        let side = ControlLook::of(view).mark_size();
        toggle.caption.size_beside(view, Size::new(side, side), max_width)
    }

    fn draw(toggle: &Toggle<Self>, view: &View, canvas: &mut Canvas<'_>) {
        let (look, is_on) = (ControlLook::of(view), toggle.value.get());
        let side = look.mark_size();
        let square = mark_frame(canvas.bounds(), Size::new(side, side));
        // Never so round that it passes for a radio button.
        let radius = (view.theme().corner_radius() * 2.0 / 3.0).min(side / 3.0);
        look.draw(canvas, |canvas| {
            canvas.fill_rounded_rect(square, radius, if is_on { Color::ACCENT } else { Color::CONTROL });
            canvas.fill_rounded_rect(square, radius, toggle.press.state(view).tint());
            if is_on {
                let zoom = side / GRID;
                let tick = Path::polyline(TICK.map(|(x, y)| square.origin() + Point::new(x * zoom, y * zoom)));
                canvas.stroke_path(&tick, 2.0 * zoom, Color::ON_ACCENT);
            } else {
                canvas.stroke_rounded_rect(square, radius, 1.0, Color::SECONDARY_LABEL);
            }
            look.draw_focus_ring(canvas, square, radius);
            toggle.caption.draw_beside(view, canvas, square.size());
        });
    }
}

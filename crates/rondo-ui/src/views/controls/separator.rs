//! A line between views.

use std::rc::Rc;

use accesskit::{Orientation, Role};

use crate::accessibility::Description;
use crate::color::Color;
use crate::geometry::{Rect, Size};
use crate::paint::Canvas;
use crate::tree::{Behavior, View};
use crate::view_handle::view_handle;

/// A thin line between views, in [`Color::SEPARATOR`].
///
/// ```
/// # use rondo_ui::{Label, Separator, Stack};
/// let column = Stack::column().with(Label::new("Above")).with(Separator::new()).with(Label::new("Below"));
/// ```
///
/// In a [`Stack`](crate::Stack) it runs all the way across: it is horizontal in a column and vertical in a row. In any
/// other view it runs along the longer side of its frame.
#[derive(Clone)]
pub struct Separator {
    view: View,
}

view_handle!(Separator, view: View);

impl Separator {
    /// Makes a separator.
    pub fn new() -> Self {
        Self { view: View::with_behavior(Rc::new(Line)) }
    }
}

impl Default for Separator {
    fn default() -> Self {
        Self::new()
    }
}

struct Line;

/// Whole device pixels, so that all lines are equally thick.
fn thickness(view: &View) -> f64 {
    view.scale_factor().floor().max(1.0) / view.scale_factor()
}

fn is_upright(bounds: Rect) -> bool {
    bounds.height > bounds.width
}

impl Behavior for Line {
    fn size_that_fits(&self, view: &View, _: Option<f64>) -> Size {
        Size::new(thickness(view), thickness(view))
    }

    fn spans_stack(&self) -> bool {
        true
    }

    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        let (bounds, thickness) = (canvas.bounds(), thickness(view));
        let size =
            if is_upright(bounds) { Size::new(thickness, bounds.height) } else { Size::new(bounds.width, thickness) };
        canvas.fill_rect(bounds.centered(size), Color::SEPARATOR);
    }

    fn describe(&self, view: &View) -> Option<Description> {
        let mut description = Description::new(Role::Splitter);
        description.set_orientation(if is_upright(view.bounds()) {
            Orientation::Vertical
        } else {
            Orientation::Horizontal
        });
        Some(description)
    }

    fn type_name(&self) -> &'static str {
        "Separator"
    }
}

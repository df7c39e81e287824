//! A view that shows an icon.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use accesskit::Role;

use super::look::ControlLook;
use crate::accessibility::Description;
use crate::color::Color;
use crate::geometry::Size;
use crate::icon::Icon;
use crate::paint::Canvas;
use crate::tree::{Behavior, View};
use crate::view_handle::view_handle;

/// A view that shows an [`Icon`], centred in its frame.
///
/// ```
/// # use rondo_ui::{Color, Icon, IconView};
/// let star = IconView::new(Icon::star_filled());
/// star.set_color(Color::ACCENT);
/// star.set_title("Favourite");
/// ```
///
/// By default the icon has the colour of text and the theme's [icon size](crate::Theme::icon_size). Screen readers skip
/// the view unless it has a [title](Self::set_title).
#[derive(Clone)]
pub struct IconView {
    view: View,
    state: Rc<State>,
}

view_handle!(IconView, view: View, state);

struct State {
    icon: RefCell<Option<Icon>>,
    color: Cell<Color>,
    side: Cell<Option<f64>>,
    title: RefCell<String>,
}

impl IconView {
    /// Makes a view that shows `icon`.
    pub fn new(icon: Icon) -> Self {
        let view = Self::default();
        view.set_icon(Some(icon));
        view
    }

    /// The icon.
    pub fn icon(&self) -> Option<Icon> {
        self.state.icon.borrow().clone()
    }

    /// Replaces the icon. With `None` the view is blank but keeps its size, so that the rows of a list stay aligned.
    pub fn set_icon(&self, icon: Option<Icon>) {
        if self.state.icon.replace(icon.clone()) != icon {
            self.set_needs_display();
        }
    }

    /// Sets the colour. The default is [`Color::LABEL`].
    pub fn set_color(&self, color: Color) {
        if self.state.color.replace(color) != color {
            self.set_needs_display();
        }
    }

    /// Sets the icon's width and height. `None` uses the theme's icon size, and a negative size counts as 0.
    pub fn set_icon_size(&self, side: Option<f64>) {
        let side = side.map(|side| side.max(0.0));
        if self.state.side.replace(side) != side {
            self.invalidate_size();
            self.set_needs_display();
        }
    }

    /// Sets the name by which screen readers and tests find the icon. With an empty title they skip it.
    pub fn set_title(&self, title: &str) {
        if *self.state.title.borrow() != title {
            self.state.title.replace(title.into());
            self.set_needs_display();
        }
    }
}

impl Default for IconView {
    /// A view with no icon yet.
    fn default() -> Self {
        let (icon, side, title) = Default::default();
        let state = Rc::new(State { icon, color: Cell::new(Color::LABEL), side, title });
        Self { view: View::with_behavior(state.clone()), state }
    }
}

impl State {
    fn side(&self, view: &View) -> f64 {
        self.side.get().unwrap_or_else(|| view.theme().icon_size())
    }
}

impl Behavior for State {
    fn size_that_fits(&self, view: &View, _: Option<f64>) -> Size {
        Size::new(self.side(view), self.side(view))
    }

    fn draw(&self, view: &View, canvas: &mut Canvas<'_>) {
        let (bounds, Some(icon)) = (canvas.bounds(), &*self.icon.borrow()) else { return };
        let frame = bounds.centered(Size::new(self.side(view).min(bounds.width), self.side(view).min(bounds.height)));
        ControlLook::of(view).draw(canvas, |canvas| icon.draw(canvas, frame, self.color.get()));
    }

    fn describe(&self, _: &View) -> Option<Description> {
        let mut description = Description::new(Role::Image);
        description.set_label(Some(self.title.borrow().as_str()).filter(|title| !title.is_empty())?);
        Some(description)
    }

    fn type_name(&self) -> &'static str {
        "IconView"
    }
}

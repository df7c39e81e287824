//! Any view on a card beside another.

use accesskit::Role;

use crate::accessibility::Description;
use crate::geometry::Size;
use crate::input::LayerPolicy;
use crate::layers::{Anchor, AnchorAlignment, Layer, Padded};
use crate::tree::View;
use crate::view_handle::view_handle;
use crate::views::scroll::{ScrollAxes, ScrollView};

/// Any view on a card beside another, until the user presses outside it or presses Escape.
///
/// ```
/// # use rondo_ui::{Button, Popover, Slider, bind};
/// let (button, popover) = (Button::new("Volume"), Popover::new(Slider::new(0.0..=1.0)));
/// button.on_click(bind!(&button, |button| popover.show(button)));
/// ```
///
/// It takes the focus and gives it back, and scrolls if the window has too little room. It dereferences to its
/// [`Layer`], which can open it at any [`Anchor`], close it and tell of its closing.
#[derive(Clone)]
pub struct Popover {
    layer: Layer,
}

view_handle!(Popover, layer: Layer);

impl Popover {
    /// A closed popover that is as large as `content` would like to be.
    #[track_caller]
    pub fn new(content: impl AsRef<View>) -> Self {
        let padded = Padded { max_width: Some(40.0), ..Padded::new(content, Size::new(1.5, 1.5)) }.into_view();
        let layer = Layer::new(ScrollView::new(padded, ScrollAxes::Vertical), LayerPolicy::Transient);
        layer.set_description(Description::new(Role::Dialog));
        Self { layer }
    }

    /// Opens it below the middle of `view`, or above if there is more room there.
    pub fn show(&self, view: impl AsRef<View>) {
        self.open(Anchor::view(&view).align(AnchorAlignment::Center).gap(0.75 * view.as_ref().theme().spacing()));
    }
}

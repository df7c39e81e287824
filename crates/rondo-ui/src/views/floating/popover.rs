//! Any view on a card beside another.

use accesskit::Role;

use crate::accessibility::Description;
use crate::geometry::Size;
use crate::input::LayerPolicy;
use crate::layers::{Anchor, AnchorAlignment, Layer, Padded};
use crate::tree::View;
use crate::view_handle::view_handle;
use crate::views::scroll::{ScrollAxes, ScrollView};

/// A card that shows any view beside another view, until the user clicks outside it or presses Escape.
///
/// ```
/// # use rondo_ui::{Button, Popover, Slider, bind};
/// let (button, popover) = (Button::new("Volume"), Popover::new(Slider::new(0.0..=1.0)));
/// button.on_click(bind!(&button, |button| popover.show(button)));
/// ```
///
/// A popover takes the focus when it opens, and gives it back when it closes. It scrolls if the window is too small for
/// it. It dereferences to [`Layer`], so you can also [open](Layer::open) it at any [`Anchor`], [close](Layer::close)
/// it, and [find out when it closes](Layer::on_close).
#[derive(Clone)]
pub struct Popover {
    layer: Layer,
}

view_handle!(Popover, layer: Layer);

impl Popover {
    /// Makes a closed popover that fits `content`. It is at most 40 times as wide as the text size.
    #[track_caller]
    pub fn new(content: impl AsRef<View>) -> Self {
        let padded = Padded { max_width: Some(40.0), ..Padded::new(content, Size::new(1.5, 1.5)) }.into_view();
        let layer = Layer::new(ScrollView::new(padded, ScrollAxes::Vertical), LayerPolicy::Transient);
        layer.set_description(Description::new(Role::Dialog));
        Self { layer }
    }

    /// Opens the popover centred below `view`, or above it if it does not fit below.
    pub fn show(&self, view: impl AsRef<View>) {
        self.open(Anchor::view(&view).align(AnchorAlignment::Center).gap(0.75 * view.as_ref().theme().spacing()));
    }
}

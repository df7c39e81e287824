//! The controls above the grid and the table. `menus` adds the buttons.

use rondo_ui::{Icon, Label, Segment, SegmentedControl, Sizing, Slider, Stack, TextField};

use super::grid::THUMBNAIL_HEIGHTS;
use super::style;

pub(crate) struct Toolbar {
    pub(crate) view: Stack,
    pub(crate) title: Label,
    pub(crate) subtitle: Label,
    pub(crate) size: Slider,
    pub(crate) presentation: SegmentedControl,
    pub(crate) filter: TextField,
}

impl Toolbar {
    pub(crate) fn new() -> Self {
        let size = Slider::new(THUMBNAIL_HEIGHTS);
        size.set_accessibility_label("Thumbnail size");
        size.set_tooltip("Thumbnail size");

        let segments = [Segment::icon_only(Icon::grid(), "Grid"), Segment::icon_only(Icon::list(), "Table")];
        let presentation = SegmentedControl::new(segments);
        presentation.set_accessibility_label("Show as");

        let filter = TextField::search();
        filter.set_placeholder("Filter by name");

        let (bar, title, subtitle) = style::titled_bar();
        let view =
            bar.with_sized(&size, Sizing::Fixed(130.0)).with(&presentation).with_sized(&filter, Sizing::Fixed(200.0));
        Self { view, title, subtitle, size, presentation, filter }
    }
}

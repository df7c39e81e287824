//! The room that a dialog gives its content.

use crate::geometry::Size;
use crate::tree::{Behavior, View};

pub(super) struct Sheet {
    pub(super) content: View,
    pub(super) width: Option<f64>,
    pub(super) height: Option<f64>,
}

fn padding(view: &View) -> f64 {
    2.5 * view.theme().spacing()
}

impl Behavior for Sheet {
    fn layout(&self, view: &View) {
        self.content.set_frame(view.bounds().inset(padding(view), padding(view)));
    }

    fn size_that_fits(&self, view: &View, max_width: Option<f64>) -> Size {
        let room = max_width.map(|width| width - 2.0 * padding(view));
        let width = self.width.unwrap_or_else(|| self.content.size_that_fits(room).width) + 2.0 * padding(view);
        let width = width.min(max_width.unwrap_or(width));
        Size::new(width, self.height_that_fits(view, width))
    }

    fn height_that_fits(&self, view: &View, width: f64) -> f64 {
        self.height.unwrap_or_else(|| self.content.height_that_fits(width - 2.0 * padding(view))) + 2.0 * padding(view)
    }

    fn type_name(&self) -> &'static str {
        "Dialog"
    }
}

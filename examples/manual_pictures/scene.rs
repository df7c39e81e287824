//! What a picture is made from.

use rondo_ui::testing::{Harness, TestWindow};
use rondo_ui::{Align, Justify, Stack, View};

#[derive(Clone, Copy)]
pub(crate) struct Scene {
    pub(crate) name: &'static str,
    pub(crate) height: f64,
    /// Fills an empty window, and plays any input that the picture needs.
    pub(crate) build: fn(&Harness, &TestWindow),
}

impl Scene {
    pub(crate) const fn new(name: &'static str, height: f64, build: fn(&Harness, &TestWindow)) -> Self {
        Self { name, height, build }
    }
}

/// A column that fills the window, with its views in the middle.
pub(crate) fn page() -> Stack {
    Stack::column().padding((20.0, 12.0)).gap(12.0).justify(Justify::Center)
}

pub(crate) fn row() -> Stack {
    Stack::row().gap(8.0).align(Align::Center)
}

pub(crate) fn disabled<V: AsRef<View>>(view: V) -> V {
    view.as_ref().set_enabled(false);
    view
}

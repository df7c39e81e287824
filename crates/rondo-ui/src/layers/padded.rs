//! The room between a card's edge and its content.

use std::rc::Rc;

use crate::geometry::Size;
use crate::tree::{Behavior, View};

pub(crate) struct Padded {
    pub(crate) content: View,
    /// At the sides and at the ends, in the theme's spacings.
    pub(crate) padding: Size,
    pub(crate) width: Option<f64>,
    pub(crate) height: Option<f64>,
    /// In text sizes.
    pub(crate) max_width: Option<f64>,
}

impl Padded {
    pub(crate) fn new(content: impl AsRef<View>, padding: Size) -> Self {
        Self { content: content.as_ref().clone(), padding, width: None, height: None, max_width: None }
    }

    #[track_caller]
    pub(crate) fn into_view(self) -> View {
        let (content, view) = (self.content.clone(), View::with_behavior(Rc::new(self)));
        view.add_subview(content);
        view
    }

    fn padding(&self, view: &View) -> Size {
        let spacing = view.theme().spacing();
        Size::new((self.padding.width * spacing).round(), (self.padding.height * spacing).round())
    }
}

impl Behavior for Padded {
    fn layout(&self, view: &View) {
        let Size { width, height } = self.padding(view);
        self.content.set_frame(view.bounds().inset(width, height));
    }

    fn size_that_fits(&self, view: &View, max_width: Option<f64>) -> Size {
        let own_limit = self.max_width.map(|ems| ems * view.theme().text_size());
        let (max_width, sides) =
            (max_width.into_iter().chain(own_limit).reduce(f64::min), 2.0 * self.padding(view).width);
        let width =
            self.width.unwrap_or_else(|| self.content.size_that_fits(max_width.map(|width| width - sides)).width);
        let width = (width.ceil() + sides).min(max_width.unwrap_or(f64::INFINITY));
        Size::new(width, view.height_that_fits(width))
    }

    fn height_that_fits(&self, view: &View, width: f64) -> f64 {
        let padding = self.padding(view);
        self.height.unwrap_or_else(|| self.content.height_that_fits(width - 2.0 * padding.width)) + 2.0 * padding.height
    }

    fn type_name(&self) -> &'static str {
        "Padded"
    }
}

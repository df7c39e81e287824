//! What views look like, where they do not say so themselves.

/// Colours, text and metrics that views inherit.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Theme {
    spacing: Option<f64>,
}

impl Theme {
    /// This theme, with what it leaves unset taken from `outer`.
    pub(crate) fn over(&self, outer: &Self) -> Self {
        Self { spacing: self.spacing.or(outer.spacing) }
    }
}

/// A view's own theme, and what comes of it with those around it.
#[derive(Default)]
pub(crate) struct Theming {
    pub(crate) own: Theme,
    pub(crate) resolved: Theme,
}

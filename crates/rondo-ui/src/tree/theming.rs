//! Handing themes down the tree.

use super::node::View;
use crate::geometry::Size;
use crate::text::TextLayout;
use crate::theme::Theme;

impl View {
    /// The theme that this view uses. It combines the view's [own theme](Self::set_theme) with the one that it
    /// inherits.
    ///
    /// A view that is removed from its superview keeps its theme until it is added to another.
    pub fn theme(&self) -> Theme {
        self.0.theming.borrow().resolved.clone()
    }

    /// Sets the theme of this view and those inside it. Anything that `theme` leaves unset is inherited from the
    /// superview.
    pub fn set_theme(&self, theme: Theme) {
        self.0.theming.borrow_mut().own = theme;
        self.inherit_theme();
    }

    /// Measures `text` as this view would draw it within `max_width`, using the view's font and scale factor.
    pub fn measure_text(&self, text: &TextLayout, max_width: Option<f64>) -> Size {
        text.size_in_font(self.theme().font(), max_width, self.scale())
    }

    /// Has this view inherit `theme` rather than its superview's.
    pub(crate) fn lend_theme(&self, theme: Option<Theme>) {
        self.0.theming.borrow_mut().lent = theme;
        self.inherit_theme();
    }

    /// Resolves the theme again, for this view and those inside it.
    pub(super) fn inherit_theme(&self) {
        let lent = self.0.theming.borrow().lent.clone();
        let outer = lent.or_else(|| Some(self.superview()?.theme())).unwrap_or_default();
        let resolved = self.0.theming.borrow().own.over(&outer);
        if resolved != self.theme() {
            self.0.theming.borrow_mut().resolved = resolved;
            self.invalidate_size();
            self.set_needs_layout();
            self.set_needs_display();
            self.shared_subviews().iter().for_each(View::inherit_theme);
            // Last, so that it finds the subviews restyled.
            self.0.behavior.theme_changed(self);
        }
    }
}

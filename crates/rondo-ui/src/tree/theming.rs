//! Handing themes down the tree.

use super::node::View;
use crate::geometry::Size;
use crate::text::TextLayout;
use crate::theme::Theme;

impl View {
    /// The theme that this view measures and draws with: its own, and the rest from the views around it.
    ///
    /// A view that is taken out of its superview keeps the theme that it had, until it is given another superview.
    pub fn theme(&self) -> Theme {
        self.0.theming.borrow().resolved.clone()
    }

    /// Restyles this view and those inside it. What `theme` leaves unset is inherited.
    pub fn set_theme(&self, theme: Theme) {
        self.0.theming.borrow_mut().own = theme;
        self.inherit_theme();
    }

    /// The room that `text` takes within `max_width` when this view draws it, in its theme's font and at its scale.
    pub fn measure_text(&self, text: &TextLayout, max_width: Option<f64>) -> Size {
        text.size_in_font(self.theme().font(), max_width, self.scale())
    }

    /// Has this view inherit `theme` rather than its superview's.
    pub(crate) fn lend_theme(&self, theme: Option<Theme>) {
        self.0.theming.borrow_mut().lent = theme;
        self.inherit_theme();
    }

    /// Call when this view has another superview.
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

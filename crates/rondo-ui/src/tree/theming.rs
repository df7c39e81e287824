//! Handing themes down the tree.

use super::node::View;
use crate::theme::Theme;

impl View {
    /// The theme that this view measures and draws with.
    pub fn theme(&self) -> Theme {
        self.0.theming.borrow().resolved.clone()
    }

    /// Restyles this view and those inside it. What `theme` leaves unset is inherited.
    pub fn set_theme(&self, theme: Theme) {
        self.0.theming.borrow_mut().own = theme;
        self.inherit_theme();
    }

    /// Call when this view has another superview.
    pub(super) fn inherit_theme(&self) {
        let outer = self.superview().map(|superview| superview.theme()).unwrap_or_default();
        let resolved = self.0.theming.borrow().own.over(&outer);
        if resolved != self.theme() {
            self.0.theming.borrow_mut().resolved = resolved;
            self.0.behavior.theme_changed(self);
            self.invalidate_size();
            self.set_needs_layout();
            self.set_needs_display();
            self.shared_subviews().iter().for_each(View::inherit_theme);
        }
    }
}

//! A view as a screen reader or a test sees it.

use accesskit::Role;

use super::node::View;
use crate::accessibility::Description;

impl View {
    /// Names this view for screen readers, tests and logs. Give one to every control that shows no title of its own.
    pub fn set_accessibility_label(&self, label: &str) {
        if self.0.accessibility_label.replace(Some(label.into())).as_deref() != Some(label) {
            self.set_needs_display();
        }
    }

    pub(crate) fn description(&self) -> Option<Description> {
        let mut description = self.0.behavior.describe(self);
        if let Some(label) = &*self.0.accessibility_label.borrow() {
            description.get_or_insert_with(|| Description::new(Role::Group)).set_label(&**label);
        }
        description
    }

    /// This view and those inside it that are not hidden, each before its subviews.
    pub(crate) fn unhidden_tree(&self) -> impl Iterator<Item = View> + use<> {
        let mut waiting = vec![self.clone()];
        std::iter::from_fn(move || {
            let view = std::iter::from_fn(|| waiting.pop()).find(|view| !view.is_hidden())?;
            waiting.extend(view.shared_subviews().iter().rev().cloned());
            Some(view)
        })
    }
}

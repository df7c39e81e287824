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
        let mut description =
            self.0.behavior.describe(self).or_else(|| self.superview()?.0.behavior.describe_subview(self));
        if let Some(label) = &*self.0.accessibility_label.borrow() {
            description.get_or_insert_with(|| Description::new(Role::Group)).set_label(&**label);
        }
        if let Some(description) = &mut description {
            self.interactions().for_each(|interaction| interaction.describe(self, description));
        }
        description
    }

    /// The subviews that are not hidden, in reading order.
    pub(crate) fn unhidden_subviews(&self) -> Vec<View> {
        let mut subviews = self.subviews();
        subviews.retain(|subview| !subview.is_hidden());
        self.0.behavior.sort_for_reading(&mut subviews);
        subviews
    }

    /// This view and those inside it that are not hidden, in reading order.
    pub(crate) fn unhidden_tree(&self) -> impl Iterator<Item = View> + use<> {
        let mut waiting = vec![self.clone()];
        std::iter::from_fn(move || {
            let view = waiting.pop()?;
            waiting.extend(view.unhidden_subviews().into_iter().rev());
            Some(view)
        })
    }
}

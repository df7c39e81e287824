//! A view as a screen reader or a test sees it.

use std::cell::Cell;

use accesskit::Role;

use super::node::{Interaction, View};
use crate::accessibility::{Description, Politeness};

/// It is an interaction so that other views need no room for it.
#[derive(Default)]
struct LiveRegion(Cell<Option<Politeness>>);

impl Interaction for LiveRegion {}

impl View {
    /// Names this view for screen readers, tests and logs. Give one to every control that shows no title of its own.
    pub fn set_accessibility_label(&self, label: &str) {
        if self.0.accessibility_label.replace(Some(label.into())).as_deref() != Some(label) {
            self.set_needs_display();
        }
    }

    /// Has screen readers say the text of this view, and of each view inside it, whenever it appears or changes,
    /// wherever the focus is. It is for a status line, or the error under a field. `None` ends that.
    pub fn set_live_region(&self, politeness: Option<Politeness>) {
        if self.interaction_or_default::<LiveRegion>().0.replace(politeness) != politeness {
            self.set_needs_display();
        }
    }

    /// Has a screen reader say `text` once, for news that no view shows. It does nothing unless this view is in a window
    /// and [a screen reader is connected](Self::has_screen_reader).
    pub fn announce(&self, text: &str, politeness: Politeness) {
        if let Some(context) = self.context().filter(|context| context.described.get() && !text.trim().is_empty()) {
            context.announcements.borrow_mut().push((text.into(), politeness));
            context.clock.request_commit();
        }
    }

    /// Whether a screen reader, or another assistive program, is connected to this view's window.
    pub fn has_screen_reader(&self) -> bool {
        self.context().is_some_and(|context| context.described.get())
    }

    pub(crate) fn description(&self) -> Option<Description> {
        let mut description =
            self.0.behavior.describe(self).or_else(|| self.superview()?.0.behavior.describe_subview(self));
        if let Some(label) = &*self.0.accessibility_label.borrow() {
            description.get_or_insert_with(|| Description::new(Role::Group)).set_label(&**label);
        }
        if let Some(politeness) = self.interaction::<LiveRegion>().and_then(|region| region.0.get()) {
            description.get_or_insert_with(|| Description::new(Role::GenericContainer)).set_live(politeness.into());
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

//! A view as a screen reader or a test sees it.

use std::cell::Cell;

use accesskit::Role;

use super::node::{Interaction, View};
use crate::accessibility::{Description, Politeness};

/// Stored as an interaction, so that views which are not live regions need no field for it.
#[derive(Default)]
struct LiveRegion(Cell<Option<Politeness>>);

impl Interaction for LiveRegion {}

impl View {
    /// Sets the name that screen readers, tests and logs use for this view. Set one on every control that has no
    /// visible title.
    pub fn set_accessibility_label(&self, label: &str) {
        if self.0.accessibility_label.replace(Some(label.into())).as_deref() != Some(label) {
            self.set_needs_display();
        }
    }

    /// Makes screen readers speak the text in this view whenever it appears or changes, wherever the focus is. Pass
    /// `None` to stop that.
    ///
    /// Use it for a status line, or for an error message under a field. It applies to the views inside this one too.
    pub fn set_live_region(&self, politeness: Option<Politeness>) {
        if self.interaction_or_default::<LiveRegion>().0.replace(politeness) != politeness {
            self.set_needs_display();
        }
    }

    /// Makes a screen reader speak `text` once. Use it for information that no view shows.
    ///
    /// It does nothing unless this view is in a window and [a screen reader is connected](Self::has_screen_reader).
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

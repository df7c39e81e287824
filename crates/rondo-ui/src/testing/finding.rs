//! Finding a test window's views by the names that a screen reader gives them.

use accesskit::Role;

use super::window::TestWindow;
use crate::tree::View;

/// These take their name from a view inside them, which is the one to find.
const NAMED_AFTER_CONTENT: [Role; 5] = [Role::Dialog, Role::Menu, Role::Status, Role::ListItem, Role::ListBoxOption];

impl TestWindow {
    /// Returns the views that a screen reader would call `label`. A view's name is its title, text, [accessibility
    /// label](View::set_accessibility_label) or placeholder. Hidden views are skipped, and so are those behind a dialog
    /// or another modal layer.
    pub fn find_all(&self, label: &str) -> Vec<View> {
        self.named().filter(|(name, ..)| name == label).map(|(.., view)| view).collect()
    }

    /// Returns the one view that is called `label`, as [`find_all`](Self::find_all) defines it. If a control and its
    /// caption share the name, this returns the control.
    ///
    /// # Panics
    /// If no view or several views have that name. The message lists all the names.
    #[track_caller]
    pub fn find(&self, label: &str) -> View {
        let (captions, others): (Vec<_>, Vec<_>) =
            self.named().filter(|(name, ..)| name == label).partition(|(_, role, _)| *role == Role::Label);
        match &(if others.is_empty() { captions } else { others })[..] {
            [(.., view)] => view.clone(),
            found => panic!("{} views are called {label:?}, among {:?}", found.len(), self.labels()),
        }
    }

    /// Returns the name of every view that [`find`](Self::find) can find, in reading order.
    pub fn labels(&self) -> Vec<String> {
        self.named().map(|(name, ..)| name).collect()
    }

    /// Clicks the middle of the view that [`find`](Self::find) finds.
    ///
    /// # Panics
    /// As `find` does, and if that point is scrolled out of sight or covered.
    #[track_caller]
    pub fn click_on(&self, label: &str) {
        let view = self.find(label);
        let middle = view.frame_in_window().center();
        let hit = self.window.dispatcher().view_in_sight_at(middle);
        let reached = hit.as_ref().is_some_and(|hit| hit.is_descendant_of(&view) || view.is_descendant_of(hit));
        let in_sight = view.shows_at(middle);
        assert!(reached && in_sight, "a click cannot reach {view:?}: at {middle:?} there is {hit:?}");
        self.click(middle);
    }

    fn named(&self) -> impl Iterator<Item = (String, Role, View)> {
        self.window.layout_if_needed();
        self.window.dispatcher().trees_in_sight().into_iter().flat_map(|tree| tree.unhidden_tree()).filter_map(|view| {
            let description =
                view.description().filter(|description| !NAMED_AFTER_CONTENT.contains(&description.role()))?;
            Some((description.name()?.to_owned(), description.role(), view))
        })
    }
}

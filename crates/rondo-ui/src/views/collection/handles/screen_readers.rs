//! Changing what screen readers are told about a collection view.

use std::rc::Rc;

use super::any_collection_view::AnyCollectionView;
use crate::accessibility::Description;
use crate::views::collection::accessibility::Describers;

/// Screen readers.
impl AnyCollectionView {
    /// Lets `describe` change how this view is described to screen readers, for example its role. It runs whenever
    /// [`Behavior::describe`](crate::Behavior::describe) does.
    pub fn on_describe(&self, describe: impl Fn(&mut Description) + 'static) {
        self.interaction_or_default::<Describers>().list.set(Rc::new(describe));
        self.set_needs_display();
    }

    /// Lets `describe` change how a row is described to screen readers. It runs for the rows that have cells, whenever
    /// [`Behavior::describe`](crate::Behavior::describe) does.
    ///
    /// The description already has a role, the cell's text as its label, the row's position, and whether it is
    /// selected.
    pub fn on_describe_row(&self, describe: impl Fn(usize, &mut Description) + 'static) {
        self.interaction_or_default::<Describers>().row.set(Rc::new(describe));
        self.set_needs_display();
    }
}

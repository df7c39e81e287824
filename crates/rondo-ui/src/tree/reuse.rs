//! Views that stand for one item after another, as a list's cells do.

use rondo_loop::RunLoop;

use super::node::{Needs, Refill, Tenancy, View};

impl View {
    /// While the cell around this view is filled again for the same item, why that is. A setter can then leave alone
    /// what the user has entered and the program has not stored yet.
    pub fn refill(&self) -> Option<Refill> {
        self.ancestry().find_map(|view| view.0.refill.get())
    }

    /// Calls `fill`, and meanwhile has [`refill`](Self::refill) give `reason` in this subtree.
    pub fn while_refilling(&self, reason: Option<Refill>, fill: impl FnOnce()) {
        struct Restore<'a>(&'a View, Option<Refill>);
        impl Drop for Restore<'_> {
            fn drop(&mut self) {
                self.0.0.refill.set(self.1);
            }
        }
        let _restore = Restore(self, self.0.refill.replace(reason));
        fill();
    }

    /// Says whether the handlers in this subtree may be out of date. Before an event reaches an outdated view, its
    /// superview is asked to [update](crate::Behavior::update_subview) it. One that stays outdated gets no input.
    pub fn set_outdated(&self, outdated: bool) {
        if self.0.outdated.replace(outdated) && !outdated {
            self.resume_layout();
        }
    }

    /// [Brings the handlers up to date](Self::bring_up_to_date) for a [layout](crate::Behavior::layout) that calls them,
    /// as a scroll view's does. If this gives `false`, return at once: the layout is asked for again when they are ready.
    pub fn ready_for_layout(&self) -> bool {
        let is_ready = self.bring_up_to_date();
        if !is_ready {
            // Marking the ancestors too would repeat the layout at once.
            self.0.needs.update(|needs| needs | Needs::LAYOUT);
        }
        is_ready
    }

    fn resume_layout(&self) {
        if self.has(Needs::LAYOUT) {
            self.set_needs_layout();
        }
        self.shared_subviews().iter().for_each(View::resume_layout);
    }

    /// Whether this subtree has a press, a gesture, a paste, the focus or a screen reader's attention, has opened a
    /// layer, or will get the focus back from one.
    pub fn is_in_use(&self) -> bool {
        let being_read = self.context().and_then(|context| context.being_read.borrow().upgrade());
        self.input_owner().is_some_and(|input| input.is_using(self))
            || being_read.is_some_and(|view| view.is_descendant_of(self))
    }

    /// Ends all that belongs to the item which this subtree showed. Each view is [told](crate::Behavior::prepare_for_reuse),
    /// animations end, presses and pastes are cancelled, the focus leaves, and screen readers will see new nodes.
    pub fn prepare_for_reuse(&self) {
        self.end_tenancy();
        if let Some(input) = self.input_owner() {
            input.end_item(self);
        }
    }

    fn end_tenancy(&self) {
        self.0.tenancy.update(|Tenancy(count)| Tenancy(count.wrapping_add(1)));
        self.end_animations();
        self.0.behavior.prepare_for_reuse(self);
        self.interactions().for_each(|interaction| interaction.prepare_for_reuse(self));
        self.shared_subviews().iter().for_each(View::end_tenancy);
    }

    pub(crate) fn tenancy(&self) -> Tenancy {
        self.0.tenancy.get()
    }

    pub(crate) fn is_outdated(&self) -> bool {
        self.ancestry().any(|view| view.0.outdated.get())
    }

    /// Has the [outdated](Self::set_outdated) cells around this view filled again, and returns whether none is left. It
    /// is `false` if the view's item has gone.
    ///
    /// That is done for you before an event reaches this view. Call it before you run this view's handlers for an event
    /// that went elsewhere, such as a choice in a menu that it opened, since they may have captured a row that has moved.
    pub fn bring_up_to_date(&self) -> bool {
        if !self.is_outdated() {
            return true;
        }
        // From the outside in, since filling a cell outdates the cells of a list inside it.
        let path: Vec<_> = self.ancestry().collect();
        for (superview, view) in path.iter().rev().zip(path.iter().rev().skip(1)) {
            if view.0.outdated.get() {
                superview.0.behavior.update_subview(superview, view);
            }
            if view.0.outdated.get() {
                return false;
            }
        }
        !self.is_outdated()
    }

    /// Calls `report` from the loop, where it may start a nested run: the way to reach a handler from layout or a timer.
    /// In a list's cell it waits until the handlers are up to date, and is dropped if the item has gone by then.
    pub fn post_for_item(&self, report: impl FnOnce(&View) + 'static) {
        let (view, tenancy) = (self.clone(), self.tenancy());
        RunLoop::current().post(move || {
            if view.bring_up_to_date() && view.tenancy() == tenancy {
                report(&view);
            }
        });
    }
}

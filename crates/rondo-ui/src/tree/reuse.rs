//! Views that stand for one item after another, as a list's cells do.

use rondo_loop::RunLoop;

use super::node::{Needs, Refill, ReuseCount, View};

impl View {
    /// Returns why the cell around this view is being filled again with the same item, or `None` if that is not
    /// happening.
    ///
    /// A setter can use this to preserve input that the user has entered and the program has not stored yet.
    pub fn refill(&self) -> Option<Refill> {
        self.ancestry().find_map(|view| view.0.refill.get())
    }

    /// Calls `fill`. During that call, [`refill`](Self::refill) returns `reason` for this view and all views inside it.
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

    /// Marks the handlers in this subtree as out of date, or clears the mark. A list marks a cell whose row index may
    /// have changed.
    ///
    /// Before an event reaches an outdated view, Rondo asks the superview to [update](crate::Behavior::update_subview)
    /// it. A view that is still outdated after that gets no input.
    pub fn set_outdated(&self, outdated: bool) {
        if self.0.outdated.replace(outdated) && !outdated {
            self.resume_layout();
        }
    }

    /// Calls [`bring_up_to_date`](Self::bring_up_to_date) on behalf of a [layout](crate::Behavior::layout) that calls
    /// user handlers, as a scroll view's layout does.
    ///
    /// If this returns `false`, return from the layout at once. Rondo calls the layout again when the handlers are up
    /// to date.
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

    /// Whether the user is working with this view or one inside it. A list does not reuse a cell that is in use.
    ///
    /// A view is in use while it has the focus, a press, a gesture or a pending paste, and while a screen reader is on
    /// it. It is also in use while a layer that it opened is showing, or if it will get the focus back when a layer
    /// closes.
    pub fn is_in_use(&self) -> bool {
        let being_read = self.context().and_then(|context| context.being_read.borrow().upgrade());
        self.input_owner().is_some_and(|input| input.is_using(self))
            || being_read.is_some_and(|view| view.is_descendant_of(self))
    }

    /// Resets this view and those inside it, so that they can show another item. Lists call this on their cells.
    ///
    /// Rondo calls each view's [`Behavior::prepare_for_reuse`](crate::Behavior::prepare_for_reuse), ends animations,
    /// cancels presses and pastes, and removes the focus. Screen readers then see the views as new ones.
    pub fn prepare_for_reuse(&self) {
        self.reset_for_reuse();
        if let Some(input) = self.input_owner() {
            input.end_item(self);
        }
    }

    fn reset_for_reuse(&self) {
        self.0.reuse_count.update(|ReuseCount(count)| ReuseCount(count.wrapping_add(1)));
        self.end_animations();
        self.0.behavior.prepare_for_reuse(self);
        self.interactions().for_each(|interaction| interaction.prepare_for_reuse(self));
        self.shared_subviews().iter().for_each(View::reset_for_reuse);
    }

    pub(crate) fn reuse_count(&self) -> ReuseCount {
        self.0.reuse_count.get()
    }

    pub(crate) fn is_outdated(&self) -> bool {
        self.ancestry().any(|view| view.0.outdated.get())
    }

    /// Refills any [outdated](Self::set_outdated) cells around this view. Returns `false` if one stays outdated,
    /// because its item no longer exists.
    ///
    /// Rondo does this before it sends the view an event. Call it yourself before you run the view's handlers for any
    /// other reason, such as a choice in a menu that the view opened. Otherwise those handlers may use a row index that
    /// has changed.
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

    /// Posts `report` to the run loop, which calls it with this view. Use it to call a user's handler from layout or
    /// from a timer.
    ///
    /// The callback runs outside the commit, so it may open a dialog. If the view is in a list's cell, the cell is
    /// [brought up to date](Self::bring_up_to_date) first. The callback is dropped if the cell's item no longer exists.
    pub fn post_for_item(&self, report: impl FnOnce(&View) + 'static) {
        let (view, reuse_count) = (self.clone(), self.reuse_count());
        RunLoop::current().post(move || {
            if view.bring_up_to_date() && view.reuse_count() == reuse_count {
                report(&view);
            }
        });
    }
}

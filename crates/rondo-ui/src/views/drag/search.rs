//! Finding the target among the views under a drag.

use std::rc::Rc;

use super::delegate::{DropDelegate, DropProposal};
use super::payload::DropInfo;
use crate::tree::{ReuseCount, View, WeakView};

/// A view, for as long as it shows the same item.
#[derive(Clone, PartialEq)]
pub(super) struct ItemView(WeakView, ReuseCount);

impl ItemView {
    pub(super) fn of(view: &View) -> Self {
        Self(view.downgrade(), view.reuse_count())
    }

    pub(super) fn view(&self) -> Option<View> {
        self.0.upgrade()
    }
}

#[derive(Clone)]
pub(super) struct Target {
    pub(super) item: ItemView,
    delegate: Rc<dyn DropDelegate>,
}

impl Target {
    pub(super) fn report_hover(&self, is_over: bool) {
        // One whose item has gone still hears the end of what it heard begin.
        if let Some(view) = self.item.view().filter(|view| view.bring_up_to_date() || !is_over) {
            self.delegate.hover_changed(&view, is_over);
        }
    }
}

impl PartialEq for Target {
    fn eq(&self, other: &Self) -> bool {
        self.item == other.item && Rc::ptr_eq(&self.delegate, &other.delegate)
    }
}

/// The first offer from `hit` outwards. The position of `drag` is the window's.
pub(super) fn find_target(hit: &View, drag: &DropInfo) -> Option<(Target, DropProposal)> {
    ask_outwards(hit, drag, |view, delegate, drag| {
        let proposal = delegate.propose(view, drag).filter(|proposal| proposal.suits(drag))?;
        Some((Target { item: ItemView::of(view), delegate: delegate.clone() }, proposal))
    })
}

pub(super) fn report_rest(hit: &View, drag: &DropInfo) {
    ask_outwards(hit, drag, |view, delegate, drag| {
        delegate.rest(view, drag);
        None::<()>
    });
}

fn ask_outwards<R>(
    hit: &View,
    drag: &DropInfo,
    ask: impl Fn(&View, &Rc<dyn DropDelegate>, &DropInfo) -> Option<R>,
) -> Option<R> {
    let path: Vec<_> = hit.ancestry().collect();
    // A fill may give a view its first handler, and any handler may put the next view out of reach.
    let is_ready = |view: &View| view.bring_up_to_date() && view.is_in_reach();
    path.iter().filter(|view| is_ready(view)).find_map(|view| {
        view.drop_delegates().iter().filter(|_| is_ready(view)).find_map(|delegate| {
            let mut local = drag.clone();
            local.position = view.convert_point_from_window(drag.position)?;
            ask(view, delegate, &local)
        })
    })
}

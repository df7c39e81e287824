//! Opening and closing layers, and what that does to the input under them.

use std::rc::Rc;

use rondo_loop::Mode;
use rustc_hash::FxHashSet;

use super::dispatcher::Dispatcher;
use super::layer_stack::{FocusScope, OpenLayer};
use super::recipient::Recipient;
use crate::geometry::Point;
use crate::tree::View;

impl Dispatcher {
    /// Puts `layer`, whose view has no superview, in front of the others of its level.
    #[track_caller]
    pub(crate) fn open_layer(&self, layer: OpenLayer) {
        let layer = Rc::new(layer);
        layer.view.mark_as_layer();
        layer.view.set_frame(self.root.bounds());
        self.root.place(&layer.view, |bounds| bounds);
        if let Some(in_front) = self.layers.insert(layer.clone()) {
            let index = self.root.subviews().iter().position(|view| *view == in_front);
            self.root.insert_or_panic(&layer.view, index.unwrap_or(usize::MAX));
        }
        if layer.scope() == FocusScope::Menu && self.layers.input_reaches(&layer.view) {
            layer.mode.set(Some(self.context.modes.push(Mode::TRACKING)));
            self.context.clock.restart();
            let press = self.presses.borrow().first().cloned();
            let is_behind = |view: View| !self.layers.input_reaches(&view);
            if let Some(press) = press.filter(|press| press.holder().view().is_some_and(is_behind)) {
                self.claim(&press, Recipient::of(&layer.content));
            }
        }
        self.review();
    }

    pub(crate) fn set_layer_parent(&self, view: &View, parent: Option<&View>) {
        self.layers.raised().iter().filter(|layer| layer.view == *view).for_each(|layer| layer.set_parent(parent));
        self.review();
    }

    /// Closes the layers that are finished, and updates presses, the focus and input methods to match the remaining
    /// layers.
    pub(crate) fn review(&self) {
        let finished: Vec<_> = std::iter::from_fn(|| self.take_finished_layer()).collect();
        finished.iter().for_each(|layer| drop(layer.mode.take()));
        finished.iter().rev().for_each(|layer| layer.view.remove_from_superview());
        self.cancel_where(|view| !self.layers.input_reaches(view));
        self.review_focus();
        self.review_composition();
        // Last, so that the focus has been restored by the time these handlers run.
        for layer in finished.iter().rev() {
            layer.on_close.take().into_iter().for_each(|on_close| self.when_safe(&layer.view, on_close));
        }
        self.report_reach_changes();
    }

    fn report_reach_changes(&self) {
        for layer in self.layers.raised() {
            let is_blocked = !self.layers.input_reaches(&layer.view);
            if layer.was_blocked.replace(is_blocked) != is_blocked {
                let content = layer.content.clone();
                self.when_safe(&layer.content, move || {
                    content.interactions().for_each(|interaction| interaction.reach_changed(&content));
                });
            }
        }
    }

    fn take_finished_layer(&self) -> Option<Rc<OpenLayer>> {
        let raised = self.layers.raised();
        let scope = raised.iter().rposition(|layer| layer.scope() == FocusScope::Own).unwrap_or(0);
        let open: FxHashSet<_> = raised.iter().map(|layer| layer.view.downgrade()).collect();
        let is_in_open_layer =
            |view: &View| view.ancestry().find(View::is_layer).is_none_or(|holder| open.contains(&holder.downgrade()));
        self.layers.take_first(|layer| {
            let is_menu = layer.scope() == FocusScope::Menu;
            let has_parent = layer.parent.borrow().as_ref().is_none_or(|then| {
                then.view.upgrade().is_some_and(|parent| {
                    let is_withdrawn = is_menu && then.was_enabled && !parent.is_enabled();
                    self.is_present(&parent)
                        && parent.reuse_count() == then.reuse_count
                        && is_in_open_layer(&parent)
                        && !is_withdrawn
                })
            });
            let is_in_window = layer.view.context().is_some() && layer.view.superview().as_ref() == Some(&self.root);
            let is_covered_menu = is_menu && raised[..scope].iter().any(|behind| behind.view == layer.view);
            !has_parent || !is_in_window || layer.content.superview().as_ref() != Some(&layer.view) || is_covered_menu
        })
    }

    /// A list learns that an item has gone only at its next layout, and input must not reach that item's layers
    /// meanwhile. Returns whether any closed.
    pub(super) fn close_layers_of_gone_items(&self) -> bool {
        let is_orphan = |layer: &Rc<OpenLayer>| {
            let parent = layer.parent.borrow().as_ref().and_then(|parent| parent.view.upgrade());
            layer.takes_pointer() && parent.is_some_and(|parent| !parent.bring_up_to_date())
        };
        let orphans: Vec<_> = self.layers.raised().into_iter().filter(is_orphan).collect();
        orphans.iter().for_each(|layer| layer.view.remove_from_superview());
        !orphans.is_empty()
    }

    /// Closes the transient layers in front of what is at `point`, and returns whether one of them stopped the pointer.
    pub(super) fn dismiss_layers_outside(&self, point: Point) -> bool {
        let (hit, raised) = (self.layers.hit_test(point), self.layers.raised());
        let mut is_swallowed =
            hit.as_ref().is_some_and(|hit| raised.iter().any(|layer| layer.view == *hit && layer.is_transient()));
        for layer in raised.iter().rev().take_while(|layer| !layer.is_modal() && layer.hit_test(point).is_none()) {
            let parent = layer.parent.borrow().as_ref().and_then(|parent| parent.view.upgrade());
            let is_in_parent = hit.as_ref().zip(parent).is_some_and(|(hit, parent)| hit.is_descendant_of(&parent));
            if layer.is_transient() && (layer.is_barrier() || !is_in_parent) {
                layer.view.remove_from_superview();
            }
        }
        // A toast that came later lies in front of a menu, but is no part of it.
        if let Some(pressed) = raised.iter().rev().find(|layer| layer.hit_test(point).is_some())
            && !self.comes_from_menu(pressed)
        {
            self.close_menus();
        }
        // A handler may have put something else under the pointer.
        is_swallowed |= self.layers.hit_test(point) != hit;
        is_swallowed
    }

    /// Cancels all gestures and closes all menus, when the window becomes inactive or hidden.
    pub(crate) fn interrupt(&self) {
        self.pinch_latch.take();
        self.cancel_gestures(&self.root);
        self.close_menus();
    }

    /// Whether `layer` is a menu, or was opened from one.
    fn comes_from_menu(&self, layer: &Rc<OpenLayer>) -> bool {
        let raised = self.layers.raised();
        let opener = |layer: &Rc<OpenLayer>| {
            let parent = layer.parent.borrow().as_ref()?.view.upgrade()?;
            raised.iter().find(|each| parent.is_descendant_of(&each.view)).cloned()
        };
        // Two layers can be made each other's parent.
        let mut lineage = std::iter::successors(Some(layer.clone()), opener).take(raised.len());
        lineage.any(|layer| layer.scope() == FocusScope::Menu)
    }

    fn close_menus(&self) {
        let menus = self.layers.raised().into_iter().filter(|layer| layer.scope() == FocusScope::Menu);
        menus.for_each(|menu| menu.view.remove_from_superview());
    }

    /// The layers above the window's content, from back to front.
    pub(crate) fn raised_layers(&self) -> Vec<View> {
        self.layers.raised().iter().map(|layer| layer.view.clone()).collect()
    }

    /// The trees that the user can see without looking past a modal layer of this window, from back to front.
    pub(crate) fn trees_in_sight(&self) -> Vec<View> {
        let trees = |layer: &Rc<OpenLayer>| match layer.view == self.root {
            true => self.root.unhidden_subviews().into_iter().filter(|view| !view.is_layer()).collect(),
            false => vec![layer.view.clone()],
        };
        self.layers.in_sight().iter().flat_map(trees).collect()
    }

    /// The view that the user sees at `point`, among those that take the pointer.
    pub(crate) fn view_in_sight_at(&self, point: Point) -> Option<View> {
        self.layers.in_sight().iter().rev().find_map(|layer| layer.hit_test(point))
    }
}

//! Scrolling so that a view shows. Requests wait for layout, since only then is it known where anything is.

use std::cell::RefCell;

use rustc_hash::FxHashSet;

use super::node::{Needs, ReuseCount, View, Visibility, WeakView};
use crate::geometry::Rect;

struct Request {
    view: WeakView,
    reuse_count: ReuseCount,
    /// In the view's coordinates. `None` stands for all of it, whatever size it turns out to have.
    part: Option<Rect>,
    /// The ancestors that have since been told to scroll elsewhere.
    overruled_in: Vec<WeakView>,
}

thread_local! {
    /// Oldest first. They are kept apart from any window, because their views may have none yet.
    static REQUESTS: RefCell<Vec<Request>> = const { RefCell::new(Vec::new()) };
}

impl View {
    /// Scrolls every scroll view and list around this view so that the view becomes visible.
    ///
    /// The scrolling happens after the next layout, so you can call this right after you add, resize or show the view.
    /// Nothing scrolls if the view is hidden by then. If the view is not in a window, the request waits until it is.
    /// When two requests concern the same scroll view, the later one wins.
    pub fn scroll_into_view(&self) {
        self.request_scroll(None);
    }

    /// Like [`scroll_into_view`](Self::scroll_into_view), but for only the part `rect` of this view, in the view's own
    /// coordinates.
    pub fn scroll_rect_into_view(&self, rect: Rect) {
        self.request_scroll(Some(rect.clamped()));
    }

    fn request_scroll(&self, part: Option<Rect>) {
        let request =
            Request { view: self.downgrade(), reuse_count: self.reuse_count(), part, overruled_in: Vec::new() };
        REQUESTS.with_borrow_mut(|requests| {
            // Those outside a window could pile up. Sweeping only when the list must grow keeps each request cheap.
            if requests.len() == requests.capacity() {
                requests.retain(|each| !each.view.is(self) && each.view.upgrade().is_some());
                requests.reserve(requests.len());
            }
            requests.push(request);
        });
        self.mark(Needs::empty(), Needs::LAYOUT_BELOW);
        // A hidden ancestor stops the mark, and the request must not linger until it shows.
        self.context().inspect(|context| context.clock.request_commit());
    }

    /// Call when this view is told where to scroll. That overrides the pending requests of the views inside it.
    pub(crate) fn overrule_scrolling_into_view(&self) {
        REQUESTS.with_borrow_mut(|requests| {
            let is_inside = |each: &&mut Request| each.view.upgrade().is_some_and(|view| view.is_descendant_of(self));
            for request in requests.iter_mut().filter(is_inside) {
                if !request.overruled_in.contains(&self.downgrade()) {
                    request.overruled_in.push(self.downgrade());
                }
            }
        });
    }

    /// Performs the requests of this tree, which has been laid out, and returns whether there were any. `lay_out` is
    /// called after each ancestor has been asked, so that the next one knows where the view has got to.
    pub(super) fn reveal_requested(&self, lay_out: &dyn Fn()) -> bool {
        let is_due = |each: &mut Request| each.view.upgrade().is_none_or(|view| view.is_descendant_of(self));
        let due: Vec<_> = REQUESTS.with_borrow_mut(|requests| requests.extract_if(.., is_due).collect());
        let mut asked = FxHashSet::default();
        due.iter().rev().for_each(|request| request.perform(&mut asked, lay_out));
        !due.is_empty()
    }
}

impl Request {
    /// `asked` holds the ancestors that later requests have already scrolled.
    fn perform(&self, asked: &mut FxHashSet<WeakView>, lay_out: &dyn Fn()) {
        let Some(view) = self.view.upgrade() else { return };
        for ancestor in view.ancestry().skip(1) {
            let is_wanted = view.reuse_count() == self.reuse_count && view.visibility() != Visibility::Absent;
            if !is_wanted || !asked.insert(ancestor.downgrade()) {
                return;
            }
            if !self.overruled_in.contains(&ancestor.downgrade()) {
                ancestor.0.behavior.scroll_to_show(&ancestor, self.place_in(&view, &ancestor));
                lay_out();
            }
        }
    }

    /// Where the wanted part is in `ancestor`, as far as the views in between let it show.
    fn place_in(&self, view: &View, ancestor: &View) -> Rect {
        let rect = view.transform_to_superview().apply_to_rect(self.part.unwrap_or(view.bounds()));
        view.ancestry().skip(1).take_while(|between| between != ancestor).fold(rect, |rect, between| {
            let room = between.bounds();
            let (width, height) = (rect.width.min(room.width), rect.height.min(room.height));
            let (x, y) = (rect.x.clamp(0.0, room.width - width), rect.y.clamp(0.0, room.height - height));
            between.transform_to_superview().apply_to_rect(Rect::new(x, y, width, height))
        })
    }
}

//! Measuring views, and caching the results.
//!
//! A view caches each size query with its result. After `invalidate_size`, Rondo repeats the cached queries, and lays
//! the superview out again only if a result differs. So changing the text of one label among 10,000 causes no layout if
//! its height stays the same.

use super::node::{Measurements, Needs, SizeQuery, View};
use crate::geometry::{Size, clamp_length};

const CACHED_RESULTS: usize = 6;
const UNLIMITED: SizeQuery = SizeQuery::Size { max_width: None };

impl View {
    /// Measures the size that this view prefers, given at most `max_width`. The result reflects all changes so far.
    pub fn size_that_fits(&self, max_width: Option<f64>) -> Size {
        self.recheck_measurements();
        self.measure(SizeQuery::Size { max_width: max_width.map(clamp_length) })
    }

    /// Measures the height that this view prefers when it is exactly `width` wide.
    ///
    /// In a layout, prefer this to [`size_that_fits`](Self::size_that_fits) if you need only the height. Rondo then
    /// does not repeat your layout when only the view's preferred width changes.
    pub fn height_that_fits(&self, width: f64) -> f64 {
        self.recheck_measurements();
        self.measure(SizeQuery::Height { width: clamp_length(width) }).height
    }

    /// Whether this view always stretches across a stack. See [`Behavior::spans_stack`](crate::Behavior::spans_stack).
    pub fn spans_stack(&self) -> bool {
        self.0.behavior.spans_stack()
    }

    /// Tells Rondo that this view's content may have changed size.
    ///
    /// Rondo measures the view again before the next frame, and lays out its superview only if the size differs. The
    /// ready-made views call this themselves.
    pub fn invalidate_size(&self) {
        if !self.0.measurements.borrow().results.is_empty() {
            self.mark(Needs::MEASURE, Needs::MEASURE_BELOW);
        }
    }

    pub(super) fn invalidate_superview(&self) {
        if let Some(superview) = self.superview() {
            superview.set_needs_layout();
            superview.invalidate_size();
        }
    }

    /// Measures the invalidated views in this subtree again, and marks for layout the superviews of those that changed.
    pub(super) fn recheck_measurements(&self) {
        if self.has_changed_size() {
            self.invalidate_superview();
        }
    }

    fn has_changed_size(&self) -> bool {
        if !self.take(Needs::MEASURE_BELOW).is_empty() {
            let _resume = self.mark_again_on_panic(Needs::MEASURE_BELOW);
            for subview in self.shared_subviews().iter().filter(|view| view.has(Needs::MEASURE | Needs::MEASURE_BELOW))
            {
                if subview.has_changed_size() {
                    self.set_needs_layout();
                    self.0.needs.set(self.0.needs.get() | Needs::MEASURE);
                }
            }
        }
        if self.take(Needs::MEASURE).is_empty() {
            return false;
        }
        let Measurements { results, incomplete } = self.0.measurements.take();
        incomplete || results.into_iter().any(|(query, size)| self.measure(query) != size)
    }

    fn measure(&self, query: SizeQuery) -> Size {
        if let Some(&(_, size)) = self.0.measurements.borrow().results.iter().find(|(asked, _)| *asked == query) {
            return size;
        }
        let size = match query {
            SizeQuery::Size { max_width } => self.0.behavior.size_that_fits(self, max_width),
            SizeQuery::Height { width } => Size::new(0.0, self.0.behavior.height_that_fits(self, width)),
        };
        let Measurements { results, incomplete } = &mut *self.0.measurements.borrow_mut();
        // Nested stacks ask for the unlimited size at every level, and would take exponential time without it.
        if results.len() >= CACHED_RESULTS
            && let Some(oldest) = results.iter().rposition(|(asked, _)| *asked != UNLIMITED)
        {
            results.remove(oldest);
            *incomplete = true;
        }
        results.insert(0, (query, size.clamped()));
        size.clamped()
    }
}

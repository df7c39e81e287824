//! Frames, measuring, and the layout pass.

use super::animation::Property;
use super::node::{Needs, View};
use crate::geometry::{Point, Rect, clamp_coordinate};
use crate::pixels::{Offset, PixelRect, Scale};

/// A layout may ask for another, but one that is still asking after this many passes would never stop.
const MAX_PASSES: usize = 8;
const ANY_LAYOUT: Needs = Needs::LAYOUT.union(Needs::LAYOUT_BELOW).union(Needs::MEASURE_BELOW);

impl View {
    /// This view's position and size in its superview's coordinates, ignoring its [transform](Self::set_transform).
    ///
    /// If the superview lays this view out, the frame is the result of the last layout. Call
    /// [`Window::layout_if_needed`](crate::Window::layout_if_needed) first if you need to see the effect of a change at
    /// once.
    pub fn frame(&self) -> Rect {
        self.0.frame.get()
    }

    /// Sets this view's position and size, in its superview's coordinates.
    ///
    /// A [`Stack`](crate::Stack) or a [placement rule](Self::place) overwrites the frame at its next layout. Lengths
    /// are clamped to [`MAX_LENGTH`](crate::MAX_LENGTH). NaN and negative sizes count as zero.
    pub fn set_frame(&self, frame: Rect) {
        if self.is_animating() {
            if self.superview().is_some_and(|superview| superview.0.is_laying_out.get()) && self.retarget_frame(frame) {
                return;
            }
            self.interrupt(Property::Frame);
        }
        self.store_frame(frame);
    }

    pub(super) fn store_frame(&self, frame: Rect) {
        self.0.frame.set(frame.clamped());
        let new = self.snap_frame();
        let old = self.0.pixel_frame.replace(new);
        if new.size() != old.size() {
            self.set_needs_layout();
            self.set_needs_display();
        } else if new != old {
            self.mark(Needs::MOVED, Needs::COMPOSE);
        }
    }

    /// Tells Rondo that this view's layout has scrolled its subviews, moving them `by` this distance.
    ///
    /// Rondo then copies their pixels instead of painting them again. This is only an optimisation: subviews that moved
    /// in another way are still drawn correctly.
    pub fn note_scroll(&self, by: Point) {
        let (scale, so_far) = (self.scale(), self.0.scrolled.get());
        // Beyond any window, one distance is as good as another.
        let add = |sum: i32, by: f64| sum.saturating_add(scale.snap(clamp_coordinate(by))).clamp(-1 << 20, 1 << 20);
        self.0.scrolled.set(Offset::new(add(so_far.x, by.x), add(so_far.y, by.y)));
    }

    /// This view's area in its own coordinates. The origin is (0, 0), and the size is the frame's size rounded to
    /// device pixels.
    pub fn bounds(&self) -> Rect {
        Rect::at(Point::ZERO, self.scale().logical_size(self.0.pixel_frame.get().size()))
    }

    /// How far this view is from the visible area of its ancestors, in logical pixels. It is `None` if any part of the
    /// view is inside that area.
    pub fn distance_from_sight(&self) -> Option<f64> {
        let (mut seen, mut distance) = (PixelRect::of(self.0.pixel_frame.get().size()), None);
        for (view, superview) in self.ancestry().zip(self.ancestry().skip(1)) {
            let (frame, clip) = (view.mapping().apply(seen), PixelRect::of(superview.0.pixel_frame.get().size()));
            seen = frame.intersection(clip);
            if seen.is_empty() {
                let gaps = [
                    frame.left - clip.right,
                    clip.left - frame.right,
                    frame.top - clip.bottom,
                    clip.top - frame.bottom,
                ];
                distance = gaps.into_iter().max().map(|gap| f64::from(gap.max(0)) / self.scale_factor());
                break;
            }
        }
        distance
    }

    /// Whether this view is on screen or could soon be scrolled there. Use it to decide whether to keep costly content,
    /// such as a picture, in memory.
    ///
    /// In a [`ScrollView`](crate::ScrollView), a view is near if it is within one and a half viewports of the visible
    /// area. A list's cells are always near.
    pub fn is_near_sight(&self) -> bool {
        let mut rect = self.frame_in_superview();
        self.ancestry().skip(1).all(|ancestor| {
            let is_near = ancestor.0.behavior.is_near(&ancestor, rect);
            rect = ancestor.transform_to_superview().apply_to_rect(rect);
            is_near
        })
    }

    /// Calls [`Behavior::nearness_changed`](crate::Behavior::nearness_changed) on this view and all views inside it.
    ///
    /// A scrolling view of your own calls this when [`is_near_sight`](Self::is_near_sight) may have changed for its
    /// content.
    pub fn review_nearness(&self) {
        self.0.behavior.nearness_changed(self);
        self.shared_subviews().iter().for_each(View::review_nearness);
    }

    /// Device pixels per logical pixel in this view's window.
    pub fn scale_factor(&self) -> f64 {
        self.scale().factor()
    }

    /// Asks Rondo to call [`Behavior::layout`](crate::Behavior::layout) before the next frame.
    pub fn set_needs_layout(&self) {
        self.mark(Needs::LAYOUT, Needs::LAYOUT_BELOW);
    }

    pub(crate) fn scale(&self) -> Scale {
        self.0.scale.get()
    }

    pub(super) fn adopt_scale(&self, scale: Scale) {
        if self.0.scale.replace(scale) != scale {
            self.0.pixel_frame.set(self.snap_frame());
            self.0.measurements.take();
            self.0.needs.set(self.0.needs.get() | Needs::LAYOUT);
        }
    }

    pub(crate) fn needs_layout(&self) -> bool {
        self.has(ANY_LAYOUT)
    }

    /// Lays out the views in this tree that need it, and then performs the requests to scroll views into sight.
    pub(crate) fn layout_if_needed(&self) {
        self.lay_out_dirty();
        // Those layouts may ask for more.
        for _ in 0..MAX_PASSES {
            if !self.reveal_requested(&|| self.lay_out_dirty()) {
                return;
            }
        }
    }

    fn lay_out_dirty(&self) {
        for _ in 0..MAX_PASSES {
            if !self.needs_layout() {
                return;
            }
            self.recheck_measurements();
            self.layout_pass(&View::layout_subviews);
        }
        self.recheck_measurements();
        self.layout_pass(&|view| log::warn!("{view:?} still needs layout after {MAX_PASSES} passes, and is cut off"));
    }

    fn layout_pass(&self, lay_out: &dyn Fn(&View)) {
        if !self.take(Needs::LAYOUT).is_empty() {
            lay_out(self);
        }
        if !self.take(Needs::LAYOUT_BELOW).is_empty() {
            // If user code panics below, the views not yet reached must still be found.
            let _resume = self.mark_again_on_panic(Needs::LAYOUT_BELOW);
            for subview in self.shared_subviews().iter().filter(|view| view.needs_layout() && !view.is_hidden()) {
                subview.layout_pass(lay_out);
            }
        }
    }

    fn layout_subviews(&self) {
        struct Busy<'a>(&'a View);
        impl Drop for Busy<'_> {
            fn drop(&mut self) {
                self.0.0.is_laying_out.set(false);
            }
        }
        self.0.is_laying_out.set(true);
        let _busy = Busy(self);
        let _resume = self.mark_again_on_panic(Needs::LAYOUT_BELOW);
        for subview in self.shared_subviews().iter() {
            if let Some(rule) = subview.0.placement.get() {
                subview.set_frame(rule(self.bounds()));
            }
        }
        self.0.behavior.layout(self);
    }

    pub(super) fn mark_again_on_panic(&self, needs: Needs) -> impl Drop {
        struct MarkAgain<'a>(&'a View, Needs);
        impl Drop for MarkAgain<'_> {
            fn drop(&mut self) {
                if std::thread::panicking() {
                    self.0.mark(self.1, self.1);
                }
            }
        }
        MarkAgain(self, needs)
    }
}

//! Finds the damage of a frame, by comparing where each changed view is with where it was.
//!
//! A view that scrolls says by how much. The pixels of the subviews that have gone along are then moved instead of
//! repainted, but only within the rectangle around what they drew: beyond it there is plain background. Whatever lies
//! still over or under that rectangle is repainted, unless it looks the same after the move.

use std::ops::ControlFlow;

use super::location::Location;
use super::node::{Needs, Shown, View, Visibility, WindowContext};
use super::pose::Pose;
use crate::paint::{Damage, Paint, PixelMove, Region};
use crate::pixels::{Offset, PixelRect};

/// Draws the visible views that need it, and returns what differs from the last frame.
pub(crate) fn compose(root: &View, context: &WindowContext) -> Damage {
    let mut composer = Composer { context, stale: context.stale.take(), fresh: Region::default(), scrolls: Vec::new() };
    let window = root.0.pixel_frame.get();
    let zero = Offset::ZERO;
    context.is_composing.set(true);
    composer.visit(
        root,
        Inherited { origin: zero, old_origin: zero, clip: window, shift: zero, repaint: false, pose: None },
    );
    context.is_composing.set(false);
    composer.finish(root, window)
}

struct Composer<'a> {
    context: &'a WindowContext,
    /// Pixels of the last frame that must not be kept, wherever a move takes them.
    stale: Region,
    /// Pixels of the new frame that must be painted.
    fresh: Region,
    scrolls: Vec<Scroll>,
}

struct Scroll {
    view: View,
    clip: PixelRect,
    shift: Offset,
    /// Around the old and the new ink of the views that moved by `shift`.
    area: PixelRect,
    /// Subviews that did not scroll, such as scrollbars and sticky headers.
    still_subviews: Vec<View>,
}

/// What a view inherits from its superview.
#[derive(Clone, Copy)]
struct Inherited<'a> {
    origin: Offset,
    pose: Option<&'a Pose>,
    /// Where the superview was in the last frame.
    old_origin: Offset,
    clip: PixelRect,
    /// How far the old pixels here will be moved.
    shift: Offset,
    repaint: bool,
}

/// A view whose own drawing is up to date, and whose subviews come next.
struct Composed<'a> {
    ink: PixelRect,
    inside: Inherited<'a>,
    /// The last frame's ink of the whole subtree, if the view has not moved. Then only changed subviews need a visit.
    kept_ink: Option<PixelRect>,
    /// How far the subviews have scrolled, or zero if their pixels cannot be moved.
    scroll: Offset,
}

impl Composer<'_> {
    /// Returns a rectangle around the ink of `view`'s subtree.
    ///
    /// This recurses up to `MAX_DEPTH` times. The work is in `compose_view`, which keeps this stack frame small.
    fn visit(&mut self, view: &View, inherited: Inherited<'_>) -> PixelRect {
        let location = view.locate(inherited.pose, inherited.clip + -inherited.origin);
        let composed = match self.compose_view(view, &location, inherited) {
            ControlFlow::Continue(composed) => composed,
            ControlFlow::Break(all_ink) => return all_ink,
        };
        let below = if composed.scroll == Offset::ZERO {
            self.visit_changed(view, &composed)
        } else {
            self.visit_scrolled(view, composed.inside, composed.scroll)
        };
        let all_ink = below.hull(composed.ink);
        view.0.shown.update(|shown| shown.map(|shown| Shown { all_ink: all_ink + -composed.inside.origin, ..shown }));
        all_ink
    }

    /// Draws `view` itself if necessary, and notes its damage. Breaks with the subtree's ink if no subview needs a visit.
    #[inline]
    fn compose_view<'a>(
        &mut self,
        view: &View,
        location: &'a Location,
        inherited: Inherited<'_>,
    ) -> ControlFlow<PixelRect, Composed<'a>> {
        let frame = location.frame + inherited.origin;
        let clip = frame.intersection(inherited.clip);
        if clip.is_empty() {
            view.withdraw(inherited.old_origin, &mut |ink| self.stale.add(ink));
            return ControlFlow::Break(PixelRect::EMPTY);
        }
        let mut needs = view.take(Needs::DISPLAY | Needs::COMPOSE | Needs::REPAINT | Needs::MOVED) - Needs::MOVED;
        let keeps_pose = view.adopt_pose(location);
        if view.review_cover() || !keeps_pose {
            needs |= Needs::DISPLAY;
        }
        let (repaint, origin) = (inherited.repaint || needs.contains(Needs::REPAINT), frame.origin());
        let (old, own_frame, own_clip) = (view.0.shown.get(), location.frame, clip + -origin);
        let old_origin = old.map_or(origin, |old| inherited.old_origin + old.frame.origin());
        let went_along =
            old.filter(|old| !repaint && keeps_pose && old.frame + inherited.old_origin + inherited.shift == frame);
        let whole = went_along.filter(|old| old.clip == own_clip);
        if let Some(old) = whole.filter(|_| needs.is_empty()) {
            // A scrolled frame thus costs one visit for each row, rather than for each view in the rows.
            view.0.shown.set(Some(Shown { frame: own_frame, ..old }));
            self.keep(old.all_ink + old_origin, old.all_ink + origin, inherited.shift);
            return ControlFlow::Break(old.all_ink + origin);
        }

        if needs.contains(Needs::DISPLAY) {
            let mut list = view.0.display_list.take();
            view.record(&mut list, location, self.context.appearance.get());
            view.0.display_list.replace(list);
        }
        let ink = view.0.display_list.borrow().ink().intersection(own_clip);
        view.0.shown.set(Some(Shown { frame: own_frame, clip: own_clip, ink, all_ink: own_clip }));
        if let Some(old) = went_along.filter(|_| !needs.contains(Needs::DISPLAY)) {
            self.keep(old.ink + old_origin, ink + origin, inherited.shift);
        } else {
            self.stale.extend(old.map(|old| old.ink + old_origin));
            self.fresh.add(ink + origin);
        }
        view.set_visibility(Visibility::OnScreen);

        let kept_ink = whole.filter(|_| inherited.shift == Offset::ZERO).map(|old| old.all_ink + origin);
        let (pose, scrolled) = (location.pose.as_deref(), view.0.scrolled.take());
        let inside = Inherited { origin, pose, old_origin, clip, repaint, shift: inherited.shift };
        let shift = pose.map_or(scrolled, |pose| pose.shift(scrolled));
        // Where two scrolling views overlap, only the first has its pixels moved.
        let is_free = || self.scrolls.iter().all(|other| other.clip.intersection(clip).is_empty());
        let scroll = if kept_ink.is_some() && shift != Offset::ZERO && is_free() { shift } else { Offset::ZERO };
        ControlFlow::Continue(Composed { ink: ink + origin, inside, kept_ink, scroll })
    }

    fn visit_changed(&mut self, view: &View, composed: &Composed<'_>) -> PixelRect {
        let mut ink = composed.kept_ink.unwrap_or(PixelRect::EMPTY);
        for subview in view.shared_subviews().iter() {
            if composed.kept_ink.is_none() || subview.has(Needs::COMPOSE | Needs::MOVED) || subview.is_overlay() {
                ink = ink.hull(self.visit(subview, composed.inside));
            }
        }
        ink
    }

    fn visit_scrolled(&mut self, view: &View, inside: Inherited<'_>, shift: Offset) -> PixelRect {
        let (clip, area) = (inside.clip, PixelRect::EMPTY);
        self.scrolls.push(Scroll { view: view.clone(), clip, shift, area, still_subviews: Vec::new() });
        view.shared_subviews().iter().fold(PixelRect::EMPTY, |all, subview| {
            let frame = || subview.locate(inside.pose, clip + -inside.origin).frame;
            let is_still = subview.0.shown.get().is_some_and(|old| old.frame == frame());
            let ink = self.visit(subview, Inherited { shift: if is_still { Offset::ZERO } else { shift }, ..inside });
            if let Some(scroll) = self.scrolls.last_mut().filter(|_| is_still) {
                scroll.still_subviews.push(subview.clone());
            }
            all.hull(ink)
        })
    }

    /// A view's pixels can be kept, except where its clip now shows more or less of it.
    fn keep(&mut self, old_ink: PixelRect, ink: PixelRect, shift: Offset) {
        self.stale.extend(old_ink.without(ink + -shift));
        self.fresh.extend(ink.without(old_ink + shift));
        if let Some(scroll) = self.scrolls.last_mut().filter(|_| shift != Offset::ZERO) {
            scroll.area = scroll.area.hull(old_ink).hull(ink);
        }
    }

    fn finish(mut self, root: &View, window: PixelRect) -> Damage {
        let mut damage = Damage::default();
        for scroll in &self.scrolls {
            let destination = scroll.area.intersection(scroll.area + scroll.shift);
            self.fresh.extend(scroll.area.without(destination));
            damage.moves.extend((!destination.is_empty()).then_some(PixelMove { destination, shift: scroll.shift }));
            let mut still = StillItems { scroll, passed_scroll: false, found: Region::default() };
            still.search(root, Offset::ZERO);
            self.stale.extend(still.found.rects());
            self.fresh.extend(still.found.rects());
        }
        self.fresh.extend(damage.carry(self.stale.rects()));
        Damage { repaint: self.fresh.rects().map(|rect| rect.intersection(window)).collect(), ..damage }
    }
}

/// Collects what is drawn in the scrolled area but does not scroll.
struct StillItems<'a> {
    scroll: &'a Scroll,
    passed_scroll: bool,
    found: Region,
}

impl StillItems<'_> {
    fn search(&mut self, view: &View, superview_origin: Offset) {
        let Scroll { area, shift, .. } = *self.scroll;
        let Some(shown) = view.0.shown.get() else { return };
        let origin = superview_origin + shown.frame.origin();
        let seen = (shown.clip + origin).intersection(area);
        if seen.is_empty() {
            return;
        }
        for item in view.0.display_list.borrow().items() {
            let part = (item.bounds + origin).intersection(seen);
            let spans = (shift.y == 0 || (part.top, part.bottom) == (area.top, area.bottom))
                && (shift.x == 0 || (part.left, part.right) == (area.left, area.right));
            match item.paint {
                Paint::Fill(color) if part == area && color >> 24 == 0xFF && self.is_backdrop(view) => {
                    self.found = Region::default();
                }
                Paint::Fill(_) if spans => {}
                _ => self.found.add(part),
            }
        }
        if *view == self.scroll.view {
            self.passed_scroll = true;
            self.scroll.still_subviews.iter().for_each(|subview| self.search(subview, origin));
        } else {
            view.shared_subviews().iter().for_each(|subview| self.search(subview, origin));
        }
    }

    /// Whether an opaque fill by `view` lies under the scrolled content and hides what was found so far.
    fn is_backdrop(&self, view: &View) -> bool {
        !self.passed_scroll && view.ancestry().all(|view| view.0.look.get().opacity == u8::MAX)
    }
}

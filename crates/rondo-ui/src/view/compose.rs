//! Finds the damage of a frame, by comparing where each changed view is with where it was.
//!
//! A view that scrolls says by how much. The pixels of the subviews that have gone along are then moved instead of
//! repainted, but only within the rectangle around what they drew: beyond it there is plain background. Whatever lies
//! still over or under that rectangle is repainted, unless it looks the same after the move.

use super::node::{Host, Needs, Shown, View, Visibility};
use crate::paint::{Damage, Paint, PixelMove, Region};
use crate::pixels::{Offset, PixelRect};

/// Draws the visible views that need it, and returns what differs from the last frame.
pub(crate) fn compose(root: &View, host: &Host) -> Damage {
    let mut composer = Composer { host, stale: host.stale.take(), fresh: Region::default(), scrolls: Vec::new() };
    let window = root.0.pixel_frame.get();
    composer.visit(root, Within { origin: Offset::ZERO, clip: window, shift: Offset::ZERO, repaint: false });
    composer.finish(root, window)
}

struct Composer<'a> {
    host: &'a Host,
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
    /// Scrollbars and stuck headers, say.
    still_subviews: Vec<View>,
}

/// What a view inherits from its superview.
#[derive(Clone, Copy)]
struct Within {
    origin: Offset,
    clip: PixelRect,
    /// How far the old pixels here will be moved.
    shift: Offset,
    repaint: bool,
}

impl Composer<'_> {
    fn visit(&mut self, view: &View, within: Within) {
        let (frame, clip) = view.locate(within.origin, within.clip);
        if clip.is_empty() {
            return view.withdraw(&mut |ink| self.stale.add(ink));
        }
        let needs = view.take(Needs::DISPLAY | Needs::COMPOSE | Needs::REPAINT);
        let repaint = within.repaint || needs.contains(Needs::REPAINT);
        if needs.contains(Needs::DISPLAY) {
            let mut list = view.0.display_list.take();
            view.record(&mut list, self.host.appearance.get());
            view.0.display_list.replace(list);
        }
        let ink = (view.0.display_list.borrow().ink() + frame.origin()).intersection(clip);
        let old = view.0.shown.replace(Some(Shown { frame, clip, ink }));
        match old {
            Some(old) if !repaint && !needs.contains(Needs::DISPLAY) && old.frame + within.shift == frame => {
                self.keep(old.ink, ink, within.shift);
            }
            Some(old) => {
                self.stale.add(old.ink);
                self.fresh.add(ink);
            }
            None => self.fresh.add(ink),
        }
        view.set_visibility(Visibility::OnScreen);

        let still =
            !repaint && within.shift == Offset::ZERO && old.is_some_and(|old| (old.frame, old.clip) == (frame, clip));
        let inside = Within { origin: frame.origin(), clip, shift: within.shift, repaint };
        let shift = view.0.scrolled.take();
        // Where one scrolling view lies in or over another, the first has the move.
        let is_free = || self.scrolls.iter().all(|other| other.clip.intersection(clip).is_empty());
        if still && shift != Offset::ZERO && is_free() {
            return self.visit_scrolled(view, inside, shift);
        }
        for subview in view.shared_subviews().iter().filter(|subview| !still || subview.has(Needs::COMPOSE)) {
            self.visit(subview, inside);
        }
    }

    fn visit_scrolled(&mut self, view: &View, inside: Within, shift: Offset) {
        let (clip, area) = (inside.clip, PixelRect::EMPTY);
        self.scrolls.push(Scroll { view: view.clone(), clip, shift, area, still_subviews: Vec::new() });
        for subview in view.shared_subviews().iter() {
            let frame = subview.locate(inside.origin, inside.clip).0;
            let is_still = subview.0.shown.get().is_some_and(|old| old.frame == frame);
            self.visit(subview, Within { shift: if is_still { Offset::ZERO } else { shift }, ..inside });
            if let Some(scroll) = self.scrolls.last_mut().filter(|_| is_still) {
                scroll.still_subviews.push(subview.clone());
            }
        }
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
            still.search(root);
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
    fn search(&mut self, view: &View) {
        let Scroll { area, shift, .. } = *self.scroll;
        let Some(shown) = view.0.shown.get().filter(|shown| !shown.clip.intersection(area).is_empty()) else { return };
        for item in view.0.display_list.borrow().items() {
            let part = (item.bounds + shown.frame.origin()).intersection(shown.clip).intersection(area);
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
            self.scroll.still_subviews.iter().for_each(|subview| self.search(subview));
        } else {
            view.shared_subviews().iter().for_each(|subview| self.search(subview));
        }
    }

    /// Whether an opaque fill by `view` lies under the scrolled content and hides what was found so far.
    fn is_backdrop(&self, view: &View) -> bool {
        !self.passed_scroll && view.ancestry().all(|view| view.0.look.get().opacity == u8::MAX)
    }
}

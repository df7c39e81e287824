//! Sharing a length among panes, and moving a divider between them. It knows nothing of views.

use std::ops::RangeInclusive;

/// A pane whose minimum is small still collapses before it is too thin to see.
const THINNEST: f64 = 16.0;
/// Keeps a share for a pane that was dragged down to nothing.
const LEAST_WEIGHT: f64 = 1e-6;

/// The length that a pane asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Preference {
    Length(f64),
    Share(f64),
}

/// A pane along the axis. One that is collapsed has no length.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub(super) preference: Preference,
    pub(super) min: f64,
    pub(super) max: f64,
    pub(super) is_collapsible: bool,
    pub(super) is_collapsed: bool,
    pub(super) length: f64,
}

/// What moves a divider.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MoveSource {
    /// A drag, which collapses or opens a pane at half of the pane's minimum.
    Pointer,
    /// Keys or a screen reader. They stop at a pane's minimum, and open a collapsed pane with any step.
    Steps,
}

impl Span {
    fn room_to_grow(&self) -> f64 {
        if self.is_collapsed { 0.0 } else { (self.max - self.length).max(0.0) }
    }

    fn room_to_shrink(&self) -> f64 {
        (self.length - self.min).max(0.0)
    }

    fn threshold(&self) -> f64 {
        (self.min / 2.0).max(THINNEST)
    }

    fn weight(&self) -> Option<f64> {
        match self.preference {
            Preference::Share(weight) if !self.is_collapsed => Some(weight.max(LEAST_WEIGHT)),
            _ => None,
        }
    }
}

/// Divides `room` among the panes. What the growing panes cannot absorb goes to the others, the last one first.
pub(super) fn share(spans: &mut [Span], room: f64) {
    for span in spans.iter_mut() {
        span.length = match span.preference {
            Preference::Length(length) if !span.is_collapsed => length.clamp(span.min, span.max),
            _ => 0.0,
        };
    }
    let mut left = room - spans.iter().map(|span| span.length).sum::<f64>();
    let mut sharing: Vec<_> = spans.iter_mut().filter_map(|span| Some((span.weight()?, span))).collect();
    while !sharing.is_empty() {
        let unit = left / sharing.iter().map(|(weight, _)| weight).sum::<f64>();
        sharing.iter_mut().for_each(|(weight, span)| span.length = (*weight * unit).clamp(span.min, span.max));
        let excess = |(weight, span): &(f64, &mut Span)| span.length - weight * unit;
        let total: f64 = sharing.iter().map(excess).sum();
        // As in flexbox, the panes whose limits tip the balance are settled, and the rest share again.
        let settled = sharing.extract_if(.., |each| total == 0.0 || excess(each) * total.signum() > 0.0);
        left -= settled.map(|(_, span)| span.length).sum::<f64>();
    }
    change(spans.iter_mut().rev(), left);
}

/// Adds `amount` to the first of `spans`, and whatever is past its limit to the next.
fn change<'a>(spans: impl IntoIterator<Item = &'a mut Span>, mut amount: f64) {
    for span in spans {
        let part = amount.clamp(-span.room_to_shrink(), span.room_to_grow());
        span.length += part;
        amount -= part;
    }
}

/// How far the divider after the pane `index` can move either way without collapsing anything.
pub(super) fn travel(spans: &[Span], index: usize) -> RangeInclusive<f64> {
    let (before, after) = spans.split_at(index + 1);
    let reach = |growing: &[Span], shrinking: &[Span]| {
        f64::min(growing.iter().map(Span::room_to_grow).sum(), shrinking.iter().map(Span::room_to_shrink).sum())
    };
    -reach(after, before)..=reach(before, after)
}

/// Moves the divider after the pane `index`, and makes the resulting lengths the panes' preferred ones.
pub(super) fn move_divider(spans: &mut [Span], index: usize, by: f64, source: MoveSource) {
    let start = spans.to_vec();
    let (before, after) = spans.split_at_mut(index + 1);
    let (before, after) = (before.iter_mut().rev().collect(), after.iter_mut().collect());
    if by > 0.0 {
        transfer(before, after, by, source);
    } else if by < 0.0 {
        transfer(after, before, -by, source);
    }
    if spans.iter().zip(start).any(|(span, start)| span.length != start.length) {
        adopt_lengths(spans);
    }
}

/// Each side starts with the pane beside the divider.
fn transfer(mut growing: Vec<&mut Span>, mut shrinking: Vec<&mut Span>, distance: f64, source: MoveSource) {
    let (mut grown, mut shrunk) = (*growing[0], *shrinking[0]);
    let mut least = 0.0;
    if grown.is_collapsed {
        if source == MoveSource::Pointer && distance < grown.threshold() {
            return;
        }
        (grown.is_collapsed, least) = (false, grown.min);
    }
    let to_grow = grown.room_to_grow() + growing[1..].iter().map(|span| span.room_to_grow()).sum::<f64>();
    let mut to_shrink: f64 = shrinking.iter().map(|span| span.room_to_shrink()).sum();
    let mut freed = 0.0;
    let is_past = source == MoveSource::Pointer && shrunk.length - distance < shrunk.threshold();
    if is_past && shrunk.is_collapsible && shrunk.length <= to_grow {
        freed = shrunk.length;
        to_shrink += freed - shrunk.room_to_shrink();
        (shrunk.is_collapsed, shrunk.length) = (true, 0.0);
    }
    if to_shrink < least {
        return;
    }
    let amount = distance.max(least).max(freed).min(to_grow).min(to_shrink);
    (*growing[0], *shrinking[0]) = (grown, shrunk);
    change(growing, amount);
    change(shrinking, freed - amount);
}

/// Makes the current lengths the preferred ones. The weights keep their sum, so a collapsed pane's weight stays valid.
fn adopt_lengths(spans: &mut [Span]) {
    let sharing = spans.iter().filter_map(|span| Some((span.weight()?, span.length)));
    let (weights, lengths) = sharing.fold((0.0, 0.0), |sum, each| (sum.0 + each.0, sum.1 + each.1));
    for span in spans.iter_mut().filter(|span| !span.is_collapsed) {
        span.preference = match span.preference {
            Preference::Length(_) => Preference::Length(span.length),
            Preference::Share(_) if lengths > 0.0 => Preference::Share(span.length / lengths * weights),
            unchanged @ Preference::Share(_) => unchanged,
        };
    }
}

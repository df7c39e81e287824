//! Animated edits. Layout puts every cell where it will rest, and this then holds it back by what is left of its way.
//! The frames stay true to the screen, so input needs no help.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use super::cells::Holder;
use crate::geometry::{Point, Rect};
use crate::tree::{DisplayLink, Easing, Tenancy, Tween, View, Visibility};
use crate::views::scroll::Animation;

const DURATION: Duration = Duration::from_millis(250);
/// A cell that is fainter than this has not been seen yet, so no press can be meant for it.
const NOTICEABLE: f64 = 0.5;
/// Edits in quick succession would pile up pictures that nobody can make out.
const INVISIBLE: f64 = 1.0 / 32.0;

/// A cell, for as long as it shows the same item.
struct Tenant {
    holder: Rc<Holder>,
    tenancy: Tenancy,
}

impl Tenant {
    fn new(holder: &Rc<Holder>) -> Self {
        Self { holder: holder.clone(), tenancy: holder.view.tenancy() }
    }

    fn view(&self) -> &View {
        &self.holder.view
    }

    fn has_stayed(&self) -> bool {
        self.holder.item().is_some() && self.view().tenancy() == self.tenancy
    }
}

/// How a cell differs from its look at rest.
#[derive(Clone, Copy, Default, PartialEq)]
struct Lag {
    offset: Point,
    faintness: f64,
}

/// A cell as the screen shows it before an edit is laid out.
struct Start {
    tenant: Tenant,
    frame: Rect,
    faintness: f64,
}

/// What is left of an item that has gone from sight.
struct Ghost {
    view: View,
    opacity: f64,
}

#[derive(Default)]
pub(super) struct Motions {
    is_wanted: Cell<bool>,
    /// From an animated edit until its layout.
    is_due: Cell<bool>,
    starts: RefCell<Option<Vec<Start>>>,
    lags: RefCell<Vec<(Tenant, Lag)>>,
    ghosts: RefCell<Vec<Ghost>>,
    /// The resting frames of the cells that are held back now.
    resting: RefCell<Vec<(View, Rect)>>,
    /// The share of each lag, and of each ghost's opacity, that is left.
    left: Rc<Cell<f64>>,
    link: Cell<Option<DisplayLink>>,
}

impl Motions {
    pub(super) fn set_animation(&self, animation: Animation) {
        self.is_wanted.set(animation == Animation::Animated);
    }

    pub(super) fn note_edit(&self) {
        self.is_due.update(|is_due| is_due || self.is_wanted.get());
    }

    /// Has the next layout end all motion.
    pub(super) fn stop(&self) {
        self.is_due.set(false);
        self.starts.take();
        self.link.take();
        self.left.set(0.0);
    }

    /// Puts the cells at rest, and after an edit notes where they are seen. `cells` includes those whose items have gone.
    pub(super) fn before_layout(&self, list: &View, cells: impl FnOnce() -> Vec<Rc<Holder>>) {
        for (view, frame) in self.resting.take() {
            view.set_frame(frame);
            view.set_opacity(1.0);
            view.set_interactive(true);
        }
        let animates = self.is_due.take() && list.visibility() == Visibility::OnScreen;
        if !animates || list.theme().reduces_motion() || self.starts.borrow().is_some() {
            return;
        }
        let start = |holder: &Rc<Holder>| {
            let Lag { offset, faintness } = self.lag_of(holder);
            Start { tenant: Tenant::new(holder), frame: moved(holder.view.frame(), offset), faintness }
        };
        let (mut starts, gone): (Vec<_>, _) = cells().iter().map(start).partition(|start| start.tenant.has_stayed());
        self.ghosts.borrow_mut().iter_mut().for_each(|ghost| ghost.opacity *= self.left.get());
        // Their pictures are taken now, since filling them for other items may remove subviews.
        gone.iter().for_each(|start| self.leave_ghost(list, start));
        starts.sort_unstable_by_key(|start| Rc::as_ptr(&start.tenant.holder));
        self.starts.replace(Some(starts));
    }

    /// Holds the cells back. `scrolled` is how far the layout has moved the content, and `is_scrolling` whether that
    /// was the user's doing or a glide's, rather than the edit's.
    pub(super) fn after_layout(
        &self,
        list: &View,
        cells: impl FnOnce() -> Vec<Rc<Holder>>,
        scrolled: Point,
        is_scrolling: bool,
    ) {
        let starts = self.starts.take();
        let carried = if is_scrolling || starts.is_none() { scrolled } else { Point::ZERO };
        if let Some(starts) = starts {
            self.begin(list, starts, cells(), carried);
        }
        let left = self.left.get();
        let faded: Vec<_> = self.ghosts.borrow_mut().extract_if(.., |ghost| ghost.opacity * left < INVISIBLE).collect();
        faded.iter().for_each(|ghost| ghost.view.remove_from_superview());
        for Ghost { view, opacity } in self.ghosts.borrow().iter() {
            view.set_frame(moved(view.frame(), carried));
            view.set_opacity(opacity * left);
        }
        let ended: Vec<_> = self.lags.borrow_mut().extract_if(.., |(it, _)| left == 0.0 || !it.has_stayed()).collect();
        drop(ended);
        for (tenant, _) in self.lags.borrow().iter() {
            let (view, Lag { offset, faintness }) = (tenant.view(), self.lag_of(&tenant.holder));
            self.resting.borrow_mut().push((view.clone(), view.frame()));
            view.set_frame(moved(view.frame(), offset));
            view.set_opacity(1.0 - faintness);
            view.set_interactive(1.0 - faintness >= NOTICEABLE);
        }
    }

    /// Starts from what is on screen, which includes whatever earlier edits have yet to do.
    fn begin(&self, list: &View, starts: Vec<Start>, cells: Vec<Rc<Holder>>, carried: Point) {
        let (starts, gone): (Vec<_>, _) = starts.into_iter().partition(|start| start.tenant.has_stayed());
        gone.iter().for_each(|start| self.leave_ghost(list, start));
        let (mut lags, mut is_seen) = (Vec::new(), !self.ghosts.borrow().is_empty());
        for holder in cells.iter().filter(|holder| holder.item().is_some()) {
            let frame = holder.view.frame();
            let lag = match starts.binary_search_by_key(&Rc::as_ptr(holder), |start| Rc::as_ptr(&start.tenant.holder)) {
                Ok(found) => Lag {
                    offset: starts[found].frame.origin() + carried - frame.origin(),
                    faintness: starts[found].faintness,
                },
                Err(_) if overlaps(frame, list.bounds()) => {
                    // Behind the cells that make way for it.
                    list.insert_or_panic(&holder.view, 0);
                    Lag { offset: Point::ZERO, faintness: 1.0 }
                }
                Err(_) => continue,
            };
            if lag.offset.length() * list.scale_factor() >= 0.5 || lag.faintness > 0.0 {
                is_seen |= [frame, moved(frame, lag.offset)].iter().any(|&frame| overlaps(frame, list.bounds()));
                lags.push((Tenant::new(holder), lag));
            }
        }
        lags.sort_unstable_by_key(|(tenant, _)| Rc::as_ptr(&tenant.holder));
        self.lags.replace(lags);
        self.left.set(if is_seen { 1.0 } else { 0.0 });
        let left = self.left.clone();
        let step = move |list: &View, share| {
            left.set(share);
            list.set_needs_layout();
        };
        self.link.set(is_seen.then(|| Tween::new(1.0, 0.0, DURATION).easing(Easing::Out).start(list, step)));
    }

    fn leave_ghost(&self, list: &View, start: &Start) {
        if overlaps(start.frame, list.bounds()) {
            let view = start.tenant.view().snapshot_view();
            view.set_frame(start.frame);
            list.insert_or_panic(&view, 0);
            self.ghosts.borrow_mut().push(Ghost { view, opacity: 1.0 - start.faintness });
        }
    }

    /// In whole device pixels, so that a cell keeps its size and is not drawn again.
    fn lag_of(&self, holder: &Rc<Holder>) -> Lag {
        let (lags, left, scale) = (self.lags.borrow(), self.left.get(), holder.view.scale());
        let found = lags.binary_search_by_key(&Rc::as_ptr(holder), |(tenant, _)| Rc::as_ptr(&tenant.holder));
        found.map_or_else(
            |_| Lag::default(),
            |found| {
                let Lag { offset, faintness } = lags[found].1;
                let offset = Point::new(scale.align(offset.x * left), scale.align(offset.y * left));
                Lag { offset, faintness: faintness * left }
            },
        )
    }
}

fn moved(frame: Rect, by: Point) -> Rect {
    Rect::at(frame.origin() + by, frame.size())
}

fn overlaps(a: Rect, b: Rect) -> bool {
    a.x < b.right() && b.x < a.right() && a.y < b.bottom() && b.y < a.bottom()
}

//! Animated edits. Layout puts every cell at its final frame, and the animator then displaces it by the distance that
//! it has still to travel. The frames therefore match the screen, and hit testing works as usual.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use super::pool::CellHolder;
use crate::geometry::{Point, Rect};
use crate::tree::{DisplayLink, Easing, ReuseCount, Tween, View, Visibility};
use crate::views::collection::layouts::overlap;
use crate::views::scroll::Animation;

const DURATION: Duration = Duration::from_millis(250);
/// A cell that is fainter than this has not been seen yet, so no press can be meant for it.
const NOTICEABLE: f64 = 0.5;
/// Edits in quick succession would pile up pictures that nobody can make out.
const INVISIBLE: f64 = 1.0 / 32.0;

/// A cell, for as long as it shows the same item.
struct ItemCell {
    holder: Rc<CellHolder>,
    reuse_count: ReuseCount,
}

impl ItemCell {
    fn new(holder: &Rc<CellHolder>) -> Self {
        Self { holder: holder.clone(), reuse_count: holder.view.reuse_count() }
    }

    fn view(&self) -> &View {
        &self.holder.view
    }

    fn shows_same_item(&self) -> bool {
        self.holder.item().is_some() && self.view().reuse_count() == self.reuse_count
    }
}

/// How a cell differs from its look at rest.
#[derive(Clone, Copy, Default, PartialEq)]
struct Displacement {
    offset: Point,
    transparency: f64,
}

/// A cell as the screen shows it before an edit is laid out.
struct Start {
    cell: ItemCell,
    frame: Rect,
    transparency: f64,
}

/// A picture of a cell whose item has been removed or has moved out of sight.
struct FadingSnapshot {
    view: View,
    opacity: f64,
}

#[derive(Default)]
pub(crate) struct EditAnimator {
    is_wanted: Cell<bool>,
    /// From an animated edit until its layout.
    is_due: Cell<bool>,
    starts: RefCell<Option<Vec<Start>>>,
    displacements: RefCell<Vec<(ItemCell, Displacement)>>,
    snapshots: RefCell<Vec<FadingSnapshot>>,
    /// The resting frames of the cells that are displaced now.
    resting: RefCell<Vec<(View, Rect)>>,
    /// The share of each displacement, and of each snapshot's opacity, that is left.
    left: Rc<Cell<f64>>,
    link: Cell<Option<DisplayLink>>,
}

impl EditAnimator {
    pub(crate) fn set_animation(&self, animation: Animation) {
        self.is_wanted.set(animation == Animation::Animated);
    }

    pub(crate) fn note_edit(&self) {
        self.is_due.update(|is_due| is_due || self.is_wanted.get());
    }

    /// Has the next layout end all motion.
    pub(crate) fn stop(&self) {
        self.is_due.set(false);
        self.starts.take();
        self.link.take();
        self.left.set(0.0);
    }

    /// Puts the cells at rest, and after an edit notes where they are seen. `cells` includes those whose items have
    /// gone.
    pub(crate) fn before_layout(&self, list: &View, cells: impl FnOnce() -> Vec<Rc<CellHolder>>) {
        for (view, frame) in self.resting.take() {
            view.set_frame(frame);
            view.set_opacity(1.0);
            view.set_interactive(true);
        }
        let animates = self.is_due.take() && list.visibility() == Visibility::OnScreen;
        if !animates || list.theme().reduces_motion() || self.starts.borrow().is_some() {
            return;
        }
        let start = |holder: &Rc<CellHolder>| {
            let Displacement { offset, transparency } = self.displacement_of(holder);
            Start { cell: ItemCell::new(holder), frame: moved(holder.view.frame(), offset), transparency }
        };
        let (mut starts, gone): (Vec<_>, _) = cells().iter().map(start).partition(|start| start.cell.shows_same_item());
        self.snapshots.borrow_mut().iter_mut().for_each(|snapshot| snapshot.opacity *= self.left.get());
        // Their pictures are taken now, since filling them for other items may remove subviews.
        gone.iter().for_each(|start| self.leave_snapshot(list, start));
        starts.sort_unstable_by_key(|start| Rc::as_ptr(&start.cell.holder));
        self.starts.replace(Some(starts));
    }

    /// Displaces the cells. `scrolled` is how far the layout has moved the content, and `is_scrolling` whether that
    /// was the user's doing or a glide's, rather than the edit's.
    pub(crate) fn after_layout(
        &self,
        list: &View,
        cells: impl FnOnce() -> Vec<Rc<CellHolder>>,
        scrolled: Point,
        is_scrolling: bool,
    ) {
        let starts = self.starts.take();
        let carried = if is_scrolling || starts.is_none() { scrolled } else { Point::ZERO };
        if let Some(starts) = starts {
            self.begin(list, starts, cells(), carried);
        }
        let left = self.left.get();
        let faded: Vec<_> =
            self.snapshots.borrow_mut().extract_if(.., |snapshot| snapshot.opacity * left < INVISIBLE).collect();
        faded.iter().for_each(|snapshot| snapshot.view.remove_from_superview());
        for FadingSnapshot { view, opacity } in self.snapshots.borrow().iter() {
            view.set_frame(moved(view.frame(), carried));
            view.set_opacity(opacity * left);
        }
        let ended: Vec<_> =
            self.displacements.borrow_mut().extract_if(.., |(it, _)| left == 0.0 || !it.shows_same_item()).collect();
        drop(ended);
        for (cell, _) in self.displacements.borrow().iter() {
            let (view, Displacement { offset, transparency }) = (cell.view(), self.displacement_of(&cell.holder));
            self.resting.borrow_mut().push((view.clone(), view.frame()));
            view.set_frame(moved(view.frame(), offset));
            view.set_opacity(1.0 - transparency);
            view.set_interactive(1.0 - transparency >= NOTICEABLE);
        }
    }

    /// Starts from what is on screen, which includes whatever earlier edits have yet to do.
    fn begin(&self, list: &View, starts: Vec<Start>, cells: Vec<Rc<CellHolder>>, carried: Point) {
        let (starts, gone): (Vec<_>, _) = starts.into_iter().partition(|start| start.cell.shows_same_item());
        gone.iter().for_each(|start| self.leave_snapshot(list, start));
        let (mut displacements, mut is_seen) = (Vec::new(), !self.snapshots.borrow().is_empty());
        for holder in cells.iter().filter(|holder| holder.item().is_some()) {
            let frame = holder.view.frame();
            let displacement =
                match starts.binary_search_by_key(&Rc::as_ptr(holder), |start| Rc::as_ptr(&start.cell.holder)) {
                    Ok(found) => Displacement {
                        offset: starts[found].frame.origin() + carried - frame.origin(),
                        transparency: starts[found].transparency,
                    },
                    Err(_) if overlap(frame, list.bounds()) => {
                        // Behind the cells that make way for it.
                        list.insert_or_panic(&holder.view, 0);
                        Displacement { offset: Point::ZERO, transparency: 1.0 }
                    }
                    Err(_) => continue,
                };
            if displacement.offset.length() * list.scale_factor() >= 0.5 || displacement.transparency > 0.0 {
                is_seen |=
                    [frame, moved(frame, displacement.offset)].iter().any(|&frame| overlap(frame, list.bounds()));
                displacements.push((ItemCell::new(holder), displacement));
            }
        }
        displacements.sort_unstable_by_key(|(cell, _)| Rc::as_ptr(&cell.holder));
        self.displacements.replace(displacements);
        self.left.set(if is_seen { 1.0 } else { 0.0 });
        let left = self.left.clone();
        let step = move |list: &View, share| {
            left.set(share);
            list.set_needs_layout();
        };
        self.link.set(is_seen.then(|| Tween::new(1.0, 0.0, DURATION).easing(Easing::Out).start(list, step)));
    }

    fn leave_snapshot(&self, list: &View, start: &Start) {
        if overlap(start.frame, list.bounds()) {
            let view = start.cell.view().snapshot_view();
            view.set_frame(start.frame);
            list.insert_or_panic(&view, 0);
            self.snapshots.borrow_mut().push(FadingSnapshot { view, opacity: 1.0 - start.transparency });
        }
    }

    /// In whole device pixels, so that a cell keeps its size and is not drawn again.
    fn displacement_of(&self, holder: &Rc<CellHolder>) -> Displacement {
        let (displacements, left, scale) = (self.displacements.borrow(), self.left.get(), holder.view.scale());
        let found = displacements.binary_search_by_key(&Rc::as_ptr(holder), |(cell, _)| Rc::as_ptr(&cell.holder));
        found.map_or_else(
            |_| Displacement::default(),
            |found| {
                let Displacement { offset, transparency } = displacements[found].1;
                let offset = Point::new(scale.align(offset.x * left), scale.align(offset.y * left));
                Displacement { offset, transparency: transparency * left }
            },
        )
    }
}

fn moved(frame: Rect, by: Point) -> Rect {
    Rect::at(frame.origin() + by, frame.size())
}

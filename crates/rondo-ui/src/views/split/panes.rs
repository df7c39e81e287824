//! A split view's panes: laying them out, and changing them for the user.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::lengths::{self, MoveSource, Preference, Span};
use super::positions::{PanePosition, SplitPositions};
use crate::callback::Slot;
use crate::cursor::Cursor;
use crate::geometry::{Axis, Point, Rect, Size, clamp_length};
use crate::tree::{Behavior, View};
use crate::views::controls::ControlLook;
use crate::views::stack::{SizeLimits, Sizing};

/// How far on each side of its line a divider takes the pointer.
const REACH: f64 = 4.0;

pub(super) struct Pane {
    pub(super) view: View,
    /// The divider after this pane.
    pub(super) divider: View,
    /// Where the divider draws its line, measured from the divider's own start.
    pub(super) line: Cell<f64>,
    pub(super) sizing: Cell<Sizing>,
    pub(super) limits: Cell<SizeLimits>,
    pub(super) is_collapsible: Cell<bool>,
}

/// A divider, with all panes as they are at one moment.
#[derive(Clone)]
pub(super) struct Boundary {
    pub(super) panes: Vec<Rc<Pane>>,
    pub(super) spans: Vec<Span>,
    /// The index of the pane before the divider.
    pub(super) index: usize,
}

struct Drag {
    boundary: Boundary,
    positions: SplitPositions,
    pointer: f64,
}

pub(super) struct Panes {
    pub(super) axis: Cell<Axis>,
    pub(super) list: RefCell<Vec<Rc<Pane>>>,
    drag: RefCell<Option<Rc<Drag>>>,
    /// The positions that the program had set, saved when the user first changes them. Reuse in a list restores them.
    pub(super) given: RefCell<Option<SplitPositions>>,
    pub(super) on_change: Slot<dyn Fn(SplitPositions)>,
}

impl Pane {
    pub(super) fn set_sizing(&self, sizing: Sizing) {
        self.sizing.set(match sizing {
            Sizing::Fixed(length) => Sizing::Fixed(clamp_length(length)),
            Sizing::Grow(weight) => Sizing::Grow(clamp_length(weight)),
            Sizing::Fit | Sizing::Rigid => Sizing::Fit,
        });
    }
}

impl Boundary {
    /// The pane that a double click collapses or opens: one that is collapsed, or else the one nearer to an end.
    pub(super) fn collapsible_pane(&self) -> Option<&Pane> {
        let beside = [self.index, self.index + 1].into_iter().filter(|&index| self.spans[index].is_collapsible);
        let rank = |&index: &usize| (!self.spans[index].is_collapsed, index.min(self.spans.len() - 1 - index));
        beside.min_by_key(rank).map(|index| &*self.panes[index])
    }

    /// The length of the panes before it.
    pub(super) fn position(&self) -> f64 {
        self.spans[..=self.index].iter().map(|span| span.length).sum()
    }
}

/// Whole device pixels, as a separator's.
pub(super) fn line_thickness(view: &View) -> f64 {
    view.scale_factor().floor().max(1.0) / view.scale_factor()
}

impl Panes {
    pub(super) fn new(axis: Axis) -> Self {
        let (list, drag, given, on_change) = Default::default();
        Self { axis: Cell::new(axis), list, drag, given, on_change }
    }

    /// The panes, less those that were taken out of `view` directly.
    pub(super) fn all(&self, view: &View) -> Vec<Rc<Pane>> {
        let has_left = |pane: &mut Rc<Pane>| pane.view.superview().as_ref() != Some(view);
        let gone: Vec<_> = self.list.borrow_mut().extract_if(.., has_left).collect();
        gone.iter().for_each(|pane| pane.divider.remove_from_superview());
        self.list.borrow().clone()
    }

    /// Those that show, or that the user can bring back.
    fn present(&self, view: &View) -> Vec<Rc<Pane>> {
        let mut panes = self.list.borrow().clone();
        panes.retain(|pane| pane.view.superview().as_ref() == Some(view));
        panes.retain(|pane| pane.is_collapsible.get() || !pane.view.is_hidden());
        panes
    }

    fn along(&self, size: Size) -> f64 {
        self.axis.get().of(Point::new(size.width, size.height))
    }

    /// The part of `bounds` from `start` to `end` along the axis.
    pub(super) fn slice(&self, bounds: Rect, start: f64, end: f64) -> Rect {
        match self.axis.get() {
            Axis::Horizontal => Rect::new(start, 0.0, end - start, bounds.height),
            Axis::Vertical => Rect::new(0.0, start, bounds.width, end - start),
        }
    }

    fn fitting_length(&self, pane: &Pane, width: Option<f64>) -> f64 {
        match (self.axis.get(), width) {
            (Axis::Vertical, Some(width)) => pane.view.height_that_fits(width),
            _ => self.along(pane.view.size_that_fits(None)),
        }
    }

    fn spans(&self, view: &View, panes: &[Rc<Pane>], size: Size) -> Vec<Span> {
        let span = |pane: &Rc<Pane>| Span {
            preference: match pane.sizing.get() {
                Sizing::Fixed(length) => Preference::Length(length),
                Sizing::Grow(weight) => Preference::Share(weight),
                Sizing::Fit | Sizing::Rigid => Preference::Length(self.fitting_length(pane, Some(size.width))),
            },
            min: self.along(pane.limits.get().min()),
            max: self.along(pane.limits.get().max()),
            is_collapsible: pane.is_collapsible.get(),
            is_collapsed: pane.view.is_hidden(),
            length: 0.0,
        };
        let mut spans: Vec<_> = panes.iter().map(span).collect();
        lengths::share(&mut spans, self.along(size) - line_thickness(view) * panes.len().saturating_sub(1) as f64);
        spans
    }

    pub(super) fn boundary(&self, view: &View, divider: &View) -> Option<Boundary> {
        let panes = self.present(view);
        let index = panes.iter().position(|pane| pane.divider == *divider).filter(|index| index + 1 < panes.len())?;
        Some(Boundary { spans: self.spans(view, &panes, view.bounds().size()), panes, index })
    }

    pub(super) fn positions(&self, view: &View) -> SplitPositions {
        let position =
            |pane: &Rc<Pane>| PanePosition { sizing: pane.sizing.get(), is_collapsed: pane.view.is_hidden() };
        SplitPositions(self.all(view).iter().map(position).collect())
    }

    pub(super) fn restore(&self, view: &View, positions: &SplitPositions) {
        for (pane, position) in self.all(view).iter().zip(&positions.0) {
            pane.set_sizing(position.sizing);
            if pane.is_collapsible.get() {
                pane.view.set_hidden(position.is_collapsed);
            }
        }
        view.set_needs_layout();
        view.invalidate_size();
    }

    /// Moves the divider `by` so much from where `boundary` has it.
    pub(super) fn move_divider(&self, view: &View, boundary: &Boundary, by: f64, source: MoveSource) {
        let mut spans = boundary.spans.clone();
        lengths::move_divider(&mut spans, boundary.index, by, source);
        for (pane, span) in boundary.panes.iter().zip(spans) {
            pane.set_sizing(match span.preference {
                Preference::Length(length) => Sizing::Fixed(length),
                Preference::Share(weight) => Sizing::Grow(weight),
            });
            pane.view.set_hidden(span.is_collapsed);
        }
        view.set_needs_layout();
        view.invalidate_size();
    }

    /// Tells the program, if the user has changed anything since `before`.
    pub(super) fn report(&self, view: &View, before: SplitPositions) {
        let now = self.positions(view);
        if now != before {
            self.given.borrow_mut().get_or_insert(before);
            self.on_change.get().inspect(|handler| handler(now));
        }
    }

    pub(super) fn is_dragging(&self, divider: &View) -> bool {
        self.drag.borrow().as_ref().is_some_and(|drag| drag.divider() == divider)
    }

    /// One divider moves at a time.
    pub(super) fn begin_drag(&self, view: &View, boundary: Boundary, pointer: Point) {
        if self.drag.borrow().is_some() {
            return;
        }
        let drag = Rc::new(Drag { boundary, positions: self.positions(view), pointer: self.axis.get().of(pointer) });
        self.drag.replace(Some(drag.clone()));
        drag.divider().begin_tracking();
    }

    pub(super) fn drag_to(&self, view: &View, pointer: Point) {
        let Some(drag) = self.drag.borrow().clone() else { return };
        let is_same =
            |panes: Vec<Rc<Pane>>| panes.iter().map(Rc::as_ptr).eq(drag.boundary.panes.iter().map(Rc::as_ptr));
        if is_same(self.present(view)) {
            let by = ControlLook::of(view).snapped(self.axis.get().of(pointer) - drag.pointer);
            self.move_divider(view, &drag.boundary, by, MoveSource::Pointer);
        }
    }

    /// Returns the positions from before the drag, if there was one.
    pub(super) fn end_drag(&self) -> Option<SplitPositions> {
        let drag = self.drag.take()?;
        drag.divider().end_tracking();
        drag.divider().set_needs_display();
        Some(drag.positions.clone())
    }

    /// Returns whether there was a drag.
    pub(super) fn cancel_drag(&self, view: &View) -> bool {
        let Some(before) = self.end_drag() else { return false };
        if before.0.len() == self.all(view).len() {
            self.restore(view, &before);
        }
        true
    }

    fn place_dividers(&self, view: &View, panes: &[Rc<Pane>], lines: &[f64]) {
        let (bounds, thickness, look) = (view.bounds(), line_thickness(view), ControlLook::of(view));
        let (reach, room) = (look.snapped(REACH), self.along(bounds.size()));
        let cursor =
            if self.axis.get() == Axis::Horizontal { Cursor::ResizeHorizontal } else { Cursor::ResizeVertical };
        let mut taken = 0.0;
        for (index, (pane, &line)) in panes.iter().zip(lines).enumerate() {
            // At an end, or beside another divider, it reaches further on its free side.
            let limit = lines.get(index + 1).map_or(room, |next| look.snapped((line + thickness + next) / 2.0));
            let end = (line + thickness + reach).max(taken + thickness + 2.0 * reach).min(limit.max(line + thickness));
            let start = (end - thickness - 2.0 * reach).max(taken).min(line);
            pane.divider.set_frame(self.slice(bounds, start, end));
            pane.divider.set_cursor(Some(cursor));
            if pane.line.replace(line - start) != line - start {
                pane.divider.set_needs_display();
            }
            taken = end;
        }
        for pane in self.all(view) {
            pane.divider.set_hidden_in_place(!panes[..lines.len()].iter().any(|shown| Rc::ptr_eq(shown, &pane)));
        }
    }
}

impl Drag {
    fn divider(&self) -> &View {
        &self.boundary.panes[self.boundary.index].divider
    }
}

impl Behavior for Panes {
    fn layout(&self, view: &View) {
        let (panes, bounds, look) = (self.present(view), view.bounds(), ControlLook::of(view));
        let (mut start, mut lines) = (0.0, Vec::new());
        for (pane, span) in panes.iter().zip(self.spans(view, &panes, bounds.size())) {
            let end = start + span.length;
            // A collapsed pane keeps its frame, and so whatever it has scrolled to.
            if !span.is_collapsed {
                pane.view.set_frame(self.slice(bounds, look.snapped(start), look.snapped(end)));
            }
            lines.push(look.snapped(end));
            start = end + line_thickness(view);
        }
        lines.pop();
        self.place_dividers(view, &panes, &lines);
    }

    fn size_that_fits(&self, view: &View, max_width: Option<f64>) -> Size {
        let panes = self.present(view);
        let open = || panes.iter().filter(|pane| !pane.view.is_hidden());
        let wanted = |pane: &Rc<Pane>| {
            let length = match pane.sizing.get() {
                Sizing::Fixed(length) => length,
                _ => self.fitting_length(pane, max_width),
            };
            length.clamp(self.along(pane.limits.get().min()), self.along(pane.limits.get().max()))
        };
        let length = open().map(wanted).sum::<f64>() + line_thickness(view) * panes.len().saturating_sub(1) as f64;
        if self.axis.get() == Axis::Vertical {
            return Size::new(open().map(|pane| pane.view.size_that_fits(max_width).width).fold(0.0, f64::max), length);
        }
        let width = length.min(max_width.unwrap_or(length));
        Size::new(width, self.height_that_fits(view, width))
    }

    fn height_that_fits(&self, view: &View, width: f64) -> f64 {
        if self.axis.get() == Axis::Vertical {
            return self.size_that_fits(view, Some(width)).height;
        }
        let panes = self.present(view);
        let open =
            panes.iter().zip(self.spans(view, &panes, Size::new(width, 0.0))).filter(|(_, span)| !span.is_collapsed);
        open.map(|(pane, span)| pane.view.height_that_fits(span.length)).fold(0.0, f64::max)
    }

    fn sort_for_reading(&self, subviews: &mut [View]) {
        let panes = self.list.borrow();
        let order = || panes.iter().flat_map(|pane| [&pane.view, &pane.divider]);
        subviews.sort_by_cached_key(|subview| order().position(|each| each == subview).unwrap_or(usize::MAX));
    }

    fn prepare_for_reuse(&self, view: &View) {
        self.cancel_drag(view);
        if let Some(given) = self.given.take() {
            self.restore(view, &given);
        }
    }

    fn type_name(&self) -> &'static str {
        "SplitView"
    }
}

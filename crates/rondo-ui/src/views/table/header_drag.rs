//! Resizing and moving a column with the pointer.

use std::cell::Cell;
use std::rc::Rc;

use super::column_state::ColumnState;
use super::columns::Entry;
use super::state::Table;
use crate::geometry::Point;
use crate::gestures::TrackingHold;
use crate::tree::View;
use crate::views::scroll::{EdgeScroll, ScrollAxes};

enum Kind {
    Resize {
        /// The column's width less the pointer's position.
        offset: f64,
        /// The flexible columns to its left. They hold still meanwhile, or the edge would not stay under the pointer.
        held: Vec<Rc<Entry>>,
    },
    Move {
        /// From the pointer to the column's left edge.
        offset: f64,
        edge_scroll: EdgeScroll,
    },
}

/// Positions are in the viewport, since the content may scroll or shrink under the pointer.
pub(super) struct ColumnDrag {
    table: Rc<Table>,
    pub(super) entry: Rc<Entry>,
    kind: Kind,
    pointer: Cell<f64>,
    before: ColumnState,
    _tracking: TrackingHold,
}

impl ColumnDrag {
    pub(super) fn resize(table: &Rc<Table>, header: &View, entry: Rc<Entry>, pointer: f64) -> Self {
        let (before, shown, place) = (table.state(), table.shown(), entry.place.get());
        let held: Vec<_> = shown.entries.iter().take(place.index).filter(|each| each.is_flexible()).cloned().collect();
        held.iter().for_each(|each| table.resize(each, each.place.get().width));
        let kind = Kind::Resize { offset: place.width - pointer, held };
        Self { table: table.clone(), entry, kind, pointer: pointer.into(), before, _tracking: header.hold_tracking() }
    }

    /// `on_scroll` is called when the table has scrolled under a pointer that rests at its edge.
    pub(super) fn lift(
        table: &Rc<Table>,
        header: &View,
        entry: Rc<Entry>,
        pointer: f64,
        on_scroll: impl Fn() + 'static,
    ) -> Option<Self> {
        let edge_scroll = EdgeScroll::new(&table.list()?, ScrollAxes::Horizontal, on_scroll);
        let kind = Kind::Move { offset: entry.place.get().left - table.visible_span().start - pointer, edge_scroll };
        let (before, _tracking) = (table.state(), header.hold_tracking());
        Some(Self { table: table.clone(), entry, kind, pointer: pointer.into(), before, _tracking })
    }

    pub(super) fn follow(&self, pointer: f64, window_position: Point) {
        self.pointer.set(pointer);
        match &self.kind {
            Kind::Resize { offset, .. } => self.table.resize(&self.entry, (pointer + offset).round()),
            Kind::Move { edge_scroll, .. } => {
                edge_scroll.follow(window_position);
                self.make_room();
            }
        }
    }

    /// Where in the content the title of a column that is being moved starts.
    pub(super) fn lifted_left(&self) -> Option<f64> {
        let Kind::Move { offset, .. } = self.kind else { return None };
        let last = (self.table.shown().width() - self.entry.place.get().width).max(0.0);
        Some((self.table.visible_span().start + self.pointer.get() + offset).clamp(0.0, last))
    }

    /// Puts the column into the gap that is nearest to its title. That depends only on the other columns, so it never
    /// flickers between two places.
    pub(super) fn make_room(&self) {
        let Some(left) = self.lifted_left().filter(|_| self.entry.is_shown()) else { return };
        let (shown, mut edge) = (self.table.shown(), 0.0);
        let others = shown.entries.iter().filter(|each| !Rc::ptr_eq(each, &self.entry));
        let passed = others.map(|each| each.place.get().width).take_while(|width| {
            edge += width;
            edge - width / 2.0 < left
        });
        self.table.move_among_shown(&self.entry, passed.count());
    }

    /// Returns the state from before the drag.
    pub(super) fn finish(&self) -> ColumnState {
        if let Kind::Resize { held, .. } = &self.kind {
            self.table.change(|_| held.iter().for_each(|each| each.choose_width(None)));
        }
        self.before.clone()
    }

    /// Takes back only what the drag did, since the app may have changed other columns meanwhile.
    pub(super) fn cancel(&self) {
        let before = self.finish();
        let Some(index) = before.columns.iter().position(|saved| saved.id == self.entry.id) else { return };
        self.table.change(|columns| match self.kind {
            Kind::Resize { .. } => self.entry.choose_width(before.columns[index].width),
            Kind::Move { .. } => columns.move_to(&self.entry, index),
        });
    }
}

//! A table's columns in their order, and where each one lies. Nothing here runs user code.

use std::cell::Cell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use super::column::{Column, Hiding};
use super::column_state::{ColumnError, SavedColumn};
use crate::geometry::Rect;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Presence {
    Shown,
    Hidden,
    Removed,
}

/// Where a column lies among those that are shown.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Place {
    pub(super) index: usize,
    /// The edges are on device pixels, so that neighbours meet exactly.
    pub(super) left: f64,
    pub(super) right: f64,
    /// Before snapping, and so the same wherever the column is.
    pub(super) width: f64,
}

impl Place {
    pub(super) fn frame(self, height: f64) -> Rect {
        Rect::new(self.left, 0.0, self.right - self.left, height)
    }
}

/// A column that has been added to a table.
pub(super) struct Entry {
    pub(super) column: Column,
    pub(super) id: String,
    pub(super) chosen_width: Cell<Option<f64>>,
    pub(super) presence: Cell<Presence>,
    /// As of the last [`Columns::place`] that it was shown in.
    pub(super) place: Cell<Place>,
}

impl Entry {
    pub(super) fn is_shown(&self) -> bool {
        self.presence.get() == Presence::Shown
    }

    pub(super) fn set_hidden(&self, is_hidden: bool) {
        if self.presence.get() != Presence::Removed {
            self.presence.set(if is_hidden { Presence::Hidden } else { Presence::Shown });
        }
    }

    pub(super) fn choose_width(&self, width: Option<f64>) {
        self.chosen_width.set(width.map(|width| self.column.limit(width)));
    }

    /// What a menu or a screen reader calls it.
    pub(super) fn name(&self) -> &str {
        if self.column.title.is_empty() { &self.id } else { &self.column.title }
    }

    /// Its width before any spare width is shared out.
    pub(super) fn least_width(&self) -> f64 {
        self.chosen_width.get().unwrap_or_else(|| self.column.limit(self.column.width))
    }

    pub(super) fn is_flexible(&self) -> bool {
        self.column.share > 0.0 && self.chosen_width.get().is_none()
    }
}

/// The columns that are shown, from left to right.
#[derive(Default)]
pub(super) struct Shown {
    pub(super) entries: Vec<Rc<Entry>>,
    /// Those that size rows, and so have cells also out of sight.
    pub(super) sizing: Vec<Rc<Entry>>,
}

impl Shown {
    pub(super) fn width(&self) -> f64 {
        self.entries.last().map_or(0.0, |last| last.place.get().right)
    }

    /// The indices of the columns that reach into `span`.
    pub(super) fn within(&self, span: Range<f64>) -> Range<usize> {
        let start = self.entries.partition_point(|entry| entry.place.get().right <= span.start);
        start..self.entries.partition_point(|entry| entry.place.get().left < span.end).max(start)
    }

    pub(super) fn at(&self, x: f64) -> Option<&Rc<Entry>> {
        self.entries.get(self.entries.partition_point(|entry| entry.place.get().right <= x)).filter(|_| x >= 0.0)
    }
}

#[derive(Default)]
pub(super) struct Columns {
    order: Vec<Rc<Entry>>,
    by_id: HashMap<String, Rc<Entry>>,
    /// Counts the ids that had to be made unique.
    clashes: usize,
}

impl Columns {
    pub(super) fn all(&self) -> &[Rc<Entry>] {
        &self.order
    }

    pub(super) fn find(&self, id: &str) -> Result<Rc<Entry>, ColumnError> {
        self.by_id.get(id).cloned().ok_or_else(|| ColumnError::Unknown(id.into()))
    }

    /// Returns the column's id.
    pub(super) fn add(&mut self, column: Column) -> String {
        let wanted = column.id.as_ref().unwrap_or(&column.title);
        let mut id = wanted.clone();
        while self.by_id.contains_key(&id) {
            self.clashes += 1;
            id = format!("{wanted} {}", self.clashes + 1);
        }
        let presence = Cell::new(if column.hiding == Hiding::AtFirst { Presence::Hidden } else { Presence::Shown });
        let (chosen_width, place) = Default::default();
        let entry = Rc::new(Entry { column, id: id.clone(), chosen_width, presence, place });
        self.by_id.insert(id.clone(), entry.clone());
        self.order.push(entry);
        id
    }

    /// The caller holds the entry, so none of the user's closures drops here.
    pub(super) fn remove(&mut self, entry: &Rc<Entry>) {
        entry.presence.set(Presence::Removed);
        self.by_id.remove(&entry.id);
        self.order.retain(|each| !Rc::ptr_eq(each, entry));
    }

    /// Counts the hidden columns too.
    pub(super) fn index_of(&self, entry: &Rc<Entry>) -> Option<usize> {
        self.order.iter().position(|each| Rc::ptr_eq(each, entry))
    }

    pub(super) fn move_to(&mut self, entry: &Rc<Entry>, index: usize) {
        if let Some(from) = self.index_of(entry) {
            let entry = self.order.remove(from);
            self.order.insert(index.min(self.order.len()), entry);
        }
    }

    pub(super) fn save(&self) -> Vec<SavedColumn> {
        let save = |entry: &Rc<Entry>| SavedColumn {
            id: entry.id.clone(),
            width: entry.chosen_width.get(),
            is_hidden: !entry.is_shown(),
        };
        self.order.iter().map(save).collect()
    }

    /// The columns that `saved` knows swap places among themselves, so one that is new to it stays where it was put.
    pub(super) fn restore(&mut self, saved: &[SavedColumn]) {
        let mut unclaimed = self.by_id.clone();
        let claim = |saved: &SavedColumn| {
            let entry = unclaimed.remove(&saved.id)?;
            entry.choose_width(saved.width.filter(|width| !width.is_nan()));
            entry.set_hidden(saved.is_hidden && entry.column.hiding != Hiding::Never);
            Some(entry)
        };
        let known: Vec<_> = saved.iter().filter_map(claim).collect();
        let places = self.order.iter_mut().filter(|entry| !unclaimed.contains_key(&entry.id));
        places.zip(known).for_each(|(place, entry)| *place = entry);
    }

    /// Gives each shown column its place in a viewport that is `room` wide.
    pub(super) fn place(&self, room: f64, scale_factor: f64) -> Shown {
        let entries: Vec<_> = self.order.iter().filter(|entry| entry.is_shown()).cloned().collect();
        let (mut edge, snap) = (0.0, |x: f64| (x * scale_factor).round() / scale_factor);
        for (index, (entry, width)) in entries.iter().zip(share_out(&entries, room)).enumerate() {
            entry.place.set(Place { index, left: snap(edge), right: snap(edge + width), width });
            edge += width;
        }
        Shown { sizing: entries.iter().filter(|entry| entry.column.sizes_rows).cloned().collect(), entries }
    }
}

/// The columns' widths. Those that reach their limits soonest are served first, so what they cannot take goes to the
/// rest.
fn share_out(entries: &[Rc<Entry>], room: f64) -> Vec<f64> {
    let mut widths: Vec<_> = entries.iter().map(|entry| entry.least_width()).collect();
    let mut spare = (room - widths.iter().sum::<f64>()).max(0.0);
    let headroom = |index: usize| entries[index].column.limits.end() - entries[index].least_width();
    let share = |index: usize| entries[index].column.share;
    let mut flexible: Vec<_> = (0..entries.len()).filter(|&index| entries[index].is_flexible()).collect();
    flexible.sort_by(|&a, &b| (headroom(a) / share(a)).total_cmp(&(headroom(b) / share(b))));
    let mut shares: f64 = flexible.iter().map(|&index| share(index)).sum();
    for index in flexible {
        let gain = (spare * share(index) / shares.max(share(index))).min(headroom(index));
        widths[index] += gain;
        spare -= gain;
        shares -= share(index);
    }
    widths
}

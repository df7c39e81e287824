//! Finding rows again by their keys.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::edit::RowsChanged;
use super::row_map::{RowMap, Run};

/// A user's key or kind, reduced to 64 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct KeyHash(u64);

impl KeyHash {
    pub(crate) fn of(value: impl Hash) -> Self {
        Self(BuildHasherDefault::<DefaultHasher>::default().hash_one(value))
    }
}

/// A key, and a row that has or had it.
pub(crate) type KeyedRow = (KeyHash, usize);

/// The rows whose items may have been replaced.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum PendingReload {
    /// Items may have changed places, but only among these rows.
    Rows(Range<usize>),
    /// Until the keys have been searched, the cells and the selection keep their indices from before the reload.
    All,
}

impl PendingReload {
    pub(crate) fn rows(&self) -> Range<usize> {
        match self {
            Self::Rows(rows) => rows.clone(),
            Self::All => 0..usize::MAX,
        }
    }

    pub(crate) fn and(self, other: Option<Self>) -> Self {
        match (self, other) {
            (Self::Rows(a), Some(Self::Rows(b))) => Self::Rows(a.start.min(b.start)..a.end.max(b.end)),
            (pending_reload, None) => pending_reload,
            _ => Self::All,
        }
    }
}

/// Where the `known` items among the `reloaded` rows are now, or `None` if none has moved. It takes one pass over the
/// keys, and gives no two items the same row.
pub(crate) fn relocate(
    mut known: Vec<KeyedRow>,
    reloaded: Range<usize>,
    count: usize,
    key_of: impl Fn(usize) -> Result<KeyHash, RowsChanged>,
) -> Result<Option<RowMap>, RowsChanged> {
    let mut in_place = known.iter().map(|&(key, row)| Ok(row < count && key_of(row)? == key));
    if in_place.find(|stays| !matches!(stays, Ok(true))).transpose()?.is_none() {
        return Ok(None);
    }
    known.sort_by_key(|&(_, row)| row);
    known.dedup_by_key(|&mut (_, row)| row);
    let sought: FxHashSet<_> = known.iter().map(|&(key, _)| key).collect();
    let mut found = Vec::new();
    for row in reloaded.start..reloaded.end.min(count) {
        found.extend(Some((key_of(row)?, row)).filter(|(key, _)| sought.contains(key)));
    }
    known.sort_unstable();
    found.sort_unstable();
    let mut runs = vec![Run::new(0..reloaded.start, 0), Run::new(reloaded.end..count, reloaded.end)];
    let mut found = found.chunk_by(|a, b| a.0 == b.0).peekable();
    for old in known.chunk_by(|a, b| a.0 == b.0) {
        if let Some(new) = found.next_if(|new| new[0].0 == old[0].0) {
            pair(old, new, &mut runs);
        }
    }
    Ok(Some(RowMap::new(runs)))
}

/// Items with equal keys keep their order, and each takes the nearest row that leaves enough for the rest.
fn pair(old: &[KeyedRow], mut new: &[KeyedRow], runs: &mut Vec<Run>) {
    for (index, &(_, from)) in old.iter().enumerate().take(new.len()) {
        let last = new.len().saturating_sub(old.len() - index);
        let after = new[..last].partition_point(|&(_, to)| to < from);
        let is_farther = after > 0 && new[after].1.abs_diff(from) > from - new[after - 1].1;
        let nearest = after - usize::from(is_farther);
        runs.push(Run::new(from..from + 1, new[nearest].1));
        new = &new[nearest + 1..];
    }
}

//! A thread's release pools: one stack of values, in which each pool is what lies above a mark.

use std::cell::{Cell, RefCell};

use super::inline::LocalFn;

/// The largest stack that is kept for reuse, in values.
const SPARE_LIMIT: usize = 1 << 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PoolMark(usize);

impl PoolMark {
    pub(crate) const BOTTOM: Self = Self(0);
}

#[derive(Default)]
pub(crate) struct ReleasePools {
    /// Each value is the capture of a closure that is never called, which stores small ones without allocating.
    values: RefCell<Vec<LocalFn>>,
    /// The length of `values`, which every turn reads.
    top: Cell<PoolMark>,
}

impl ReleasePools {
    #[inline]
    pub(crate) fn mark(&self) -> PoolMark {
        self.top.get()
    }

    pub(crate) fn push<T: 'static>(&self, value: T) {
        let mut values = self.values.borrow_mut();
        values.push(LocalFn::local(move || drop(value)));
        self.top.set(PoolMark(values.len()));
    }

    pub(crate) fn pop_above(&self, mark: PoolMark) -> Option<LocalFn> {
        let mut values = self.values.borrow_mut();
        if values.len() <= mark.0 {
            values.shrink_to(SPARE_LIMIT.max(2 * mark.0));
            return None;
        }
        self.top.set(PoolMark(values.len() - 1));
        values.pop()
    }
}

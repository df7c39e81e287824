//! Locking.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// No user code runs under this crate's locks, so poison says nothing about their data.
#[inline]
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

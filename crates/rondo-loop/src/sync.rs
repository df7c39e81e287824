//! Locking.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// No user code runs under this crate's locks, so poison says nothing about their data.
#[inline]
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What threads share about a loop is built from these. The crate's unit tests get loom's, and try every interleaving.
pub(crate) mod checked {
    #[cfg(not(test))]
    pub(crate) use std::{
        sync::{Mutex, atomic},
        thread_local,
    };

    #[cfg(test)]
    pub(crate) use loom::{
        sync::{Mutex, atomic},
        thread_local,
    };

    #[cfg(not(test))]
    pub(crate) use super::lock;

    #[cfg(test)]
    pub(crate) fn lock<T>(mutex: &Mutex<T>) -> loom::sync::MutexGuard<'_, T> {
        mutex.lock().unwrap()
    }
}

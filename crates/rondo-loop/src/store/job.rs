//! Closures that wait to be called once.

use super::inline::Inline;
use crate::vocabulary::callout::Place;

pub(crate) struct Job<Dyn: ?Sized> {
    pub(crate) closure: Inline<Dyn>,
    pub(crate) place: Place,
}

pub(crate) type LocalJob = Job<dyn FnOnce()>;
pub(crate) type SendJob = Job<dyn FnOnce() + Send>;

impl LocalJob {
    #[inline]
    pub(crate) fn local(place: Place, f: impl FnOnce() + 'static) -> Self {
        Self { closure: Inline::local(f), place }
    }
}

impl SendJob {
    #[inline]
    pub(crate) fn send(place: Place, f: impl FnOnce() + Send + 'static) -> Self {
        Self { closure: Inline::send(f), place }
    }
}

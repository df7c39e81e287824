//! Closures that wait to be called once.

use super::inline::Inline;
use crate::ground::callout::Label;

pub(crate) struct Job<Dyn: ?Sized> {
    pub(crate) closure: Inline<Dyn>,
    pub(crate) label: Label,
}

pub(crate) type LocalJob = Job<dyn FnOnce()>;
pub(crate) type SendJob = Job<dyn FnOnce() + Send>;

impl LocalJob {
    #[inline]
    pub(crate) fn local(label: Label, f: impl FnOnce() + 'static) -> Self {
        Self { closure: Inline::local(f), label }
    }
}

impl SendJob {
    #[inline]
    pub(crate) fn send(label: Label, f: impl FnOnce() + Send + 'static) -> Self {
        Self { closure: Inline::send(f), label }
    }
}

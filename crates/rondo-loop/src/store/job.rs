//! Closures stored without an allocation of their own.

use smallbox::space::S4;
use smallbox::{SmallBox, smallbox};

use crate::ground::callout::Label;

/// Room for three captured words, and for the mark that a `FnOnce` has been used. Larger closures go to the heap.
pub(crate) type Inline<F> = SmallBox<F, S4>;

/// A closure to call once.
pub(crate) struct Job<F: ?Sized> {
    pub(crate) call: Inline<F>,
    pub(crate) label: Label,
}

pub(crate) type LocalJob = Job<dyn FnMut()>;
pub(crate) type SendJob = Job<dyn FnMut() + Send>;

/// Lets a `FnOnce` be called in place, which only a `Box` could otherwise do.
#[inline]
pub(crate) fn once(f: impl FnOnce()) -> impl FnMut() {
    let mut f = Some(f);
    move || {
        if let Some(f) = f.take() {
            f();
        }
    }
}

impl LocalJob {
    #[inline]
    pub(crate) fn local(label: Label, f: impl FnOnce() + 'static) -> Self {
        Self { call: smallbox!(once(f)), label }
    }
}

impl SendJob {
    #[inline]
    pub(crate) fn send(label: Label, f: impl FnOnce() + Send + 'static) -> Self {
        Self { call: smallbox!(once(f)), label }
    }
}

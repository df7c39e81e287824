//! What a future's timers and ports need: the modes of the task that polls it, and a place for its waker.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use crate::vocabulary::mode::Modes;

thread_local! {
    static TASK_MODES: Cell<Modes> = const { Cell::new(Modes::COMMON) };
}

/// The modes of the task that is being polled. Under another executor they are the common modes.
pub(super) fn task_modes() -> Modes {
    TASK_MODES.get()
}

pub(super) fn with_task_modes<R>(modes: Modes, poll: impl FnOnce() -> R) -> R {
    struct Restore(Modes);

    impl Drop for Restore {
        fn drop(&mut self) {
            TASK_MODES.set(self.0);
        }
    }

    let _outer = Restore(TASK_MODES.replace(modes));
    poll()
}

/// Set once by a callback, and awaited by a future on the same thread.
#[derive(Clone, Debug, Default)]
pub(super) struct Latch(Rc<(Cell<bool>, RefCell<Option<Waker>>)>);

impl Latch {
    pub(super) fn set(&self) {
        let (is_set, waker) = &*self.0;
        is_set.set(true);
        waker.take().into_iter().for_each(Waker::wake);
    }

    pub(super) fn poll(&self, context: &Context<'_>) -> Poll<()> {
        let (is_set, waker) = &*self.0;
        if is_set.get() {
            return Poll::Ready(());
        }
        waker.replace(Some(context.waker().clone()));
        Poll::Pending
    }
}

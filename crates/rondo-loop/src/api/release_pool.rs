//! Release pools.

use super::run_loop::RunLoop;
use crate::store::release_pools::PoolMark;

/// Drops `value` later instead of now, so that a costly drop can wait until the frame has been drawn.
///
/// The value joins this thread's innermost *release pool*. Each run has one, which begins before the run's
/// [`ENTRY`](crate::Activity::ENTRY) observers. The pool drops its values, newest first, just before each wait (after
/// the [`BEFORE_WAITING`](crate::Activity::BEFORE_WAITING) observers), at the same point of a turn that does not wait,
/// and after the [`EXIT`](crate::Activity::EXIT) observers.
///
/// Outside any run or [`autorelease_pool`], the value is dropped when the thread ends. As with any thread-local, some
/// platforms skip that for the main thread.
pub fn autorelease<T: 'static>(value: T) {
    let run_loop = RunLoop::current();
    if !run_loop.0.has_ended() {
        run_loop.0.pools.push(value);
    }
}

/// Calls `body`, and drops the values that it [autoreleased](autorelease) when it returns or panics. Pools can be
/// nested.
///
/// ```
/// use rondo_loop::{autorelease, autorelease_pool};
/// use std::rc::Rc;
///
/// let page = Rc::new("text");
/// autorelease_pool(|| {
///     autorelease(page.clone());
///     assert_eq!(Rc::strong_count(&page), 2);
/// });
/// assert_eq!(Rc::strong_count(&page), 1);
/// ```
pub fn autorelease_pool<R>(body: impl FnOnce() -> R) -> R {
    struct Scope(RunLoop, PoolMark);

    impl Drop for Scope {
        fn drop(&mut self) {
            self.0.0.drain_pool(self.1);
        }
    }

    let run_loop = RunLoop::current();
    let scope = Scope(run_loop.clone(), run_loop.0.pools.mark());
    let result = body();
    // If one of these drops panics, the scope drops the rest.
    run_loop.0.drain_pool(scope.1);
    result
}

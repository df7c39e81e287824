//! The points of a run that observers can watch.

bitflags::bitflags! {
    /// The points of a run at which an [`Observer`](crate::Observer) can be called. Combine them with `|`; the observer
    /// is called with one at a time.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Activity: u8 {
        /// A run begins.
        const ENTRY = 1;
        /// A turn begins. Despite the name, timers fire at its end.
        const BEFORE_TIMERS = 1 << 1;
        /// Blocks and signalled sources are about to be served.
        const BEFORE_SOURCES = 1 << 2;
        /// The turn is about to wait. A turn that called a source, or whose run has a zero timeout, skips this.
        const BEFORE_WAITING = 1 << 3;
        /// The wait is over, even if it took no time. Skipped whenever `BEFORE_WAITING` is.
        const AFTER_WAITING = 1 << 4;
        /// A run ends.
        const EXIT = 1 << 5;
    }
}

/// The names of the constants, joined by `|`.
impl std::fmt::Display for Activity {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        bitflags::parser::to_writer(self, f)
    }
}

//! The order in which workers do things.

use std::sync::atomic::{AtomicU64, Ordering};

/// How soon a picture is needed.
///
/// Workers take the most urgent request first, and equally urgent ones in the order of their arrival. A more urgent
/// priority compares as less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ImagePriority {
    /// The picture is on screen.
    Visible,
    /// The picture is this many pixels from coming into view. The nearest is loaded first.
    Ahead(u32),
    /// The picture may be needed later.
    Prefetch,
}

/// The priority of a job in the decoding pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    Picture(ImagePriority),
    /// The frames of animations wait for the pictures on screen, and share the workers' time equally with the others.
    Frame,
}

impl From<ImagePriority> for Rank {
    fn from(priority: ImagePriority) -> Self {
        Self::Picture(priority)
    }
}

/// Identifies a job or a request, and orders it by arrival.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Ticket(u64);

impl Ticket {
    /// A ticket that comes after all earlier ones.
    pub(crate) fn next() -> Self {
        static ISSUED: AtomicU64 = AtomicU64::new(0);
        Self(ISSUED.fetch_add(1, Ordering::Relaxed))
    }
}

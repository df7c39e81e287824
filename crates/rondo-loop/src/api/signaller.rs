//! Signalling from other threads.

use std::fmt;
use std::sync::Arc;
use std::task::{Wake, Waker};

use crate::store::inbox::{Inbox, RemoteItem};
use crate::store::items::ItemId;
use crate::vocabulary::error::LoopEnded;

/// Signals a [`Source`](crate::Source) or a [`Port`](crate::Port) from any thread.
///
/// Get one from the item's `signaller` method. A signaller does not keep its item valid. It converts into a [`Waker`].
#[derive(Clone)]
pub struct Signaller {
    inbox: Arc<Inbox>,
    item: Arc<RemoteItem>,
}

impl Signaller {
    pub(super) fn new(inbox: Arc<Inbox>, item: ItemId) -> Self {
        Self { inbox, item: Arc::new(RemoteItem::new(item)) }
    }

    /// Wakes the loop and has it call the item. The call begins after this one, so it sees whatever this thread did
    /// before. Several signals may be answered by one call, and an invalid item ignores them.
    ///
    /// # Errors
    /// The loop's thread has ended.
    pub fn signal(&self) -> Result<(), LoopEnded> {
        self.inbox.signal(&self.item)
    }
}

impl From<Signaller> for Waker {
    fn from(signaller: Signaller) -> Self {
        struct Signals(Signaller);

        impl Wake for Signals {
            fn wake(self: Arc<Self>) {
                // A loop that has ended has nothing left to wake.
                _ = self.0.signal();
            }
        }

        Arc::new(Signals(signaller)).into()
    }
}

impl fmt::Debug for Signaller {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Signaller").finish_non_exhaustive()
    }
}

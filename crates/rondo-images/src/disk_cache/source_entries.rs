//! The entries of one source, as one load sees them.

use std::sync::Arc;

use bytemuck::Pod;

use super::entry::{Entry, Name};
use super::store::{Change, Store};
use crate::cancellation::Cancellation;
use crate::digest::Digest;

#[derive(Clone)]
pub(crate) struct SourceEntries {
    pub(super) store: Arc<Store>,
    pub(super) source: Digest,
    pub(super) cancellation: Cancellation,
}

impl SourceEntries {
    pub(crate) fn read<T: Pod>(&self, variant: Digest) -> Option<Entry<T>> {
        self.store.read(Name { source: self.source, variant })
    }

    /// Returns at once. `invalidate` cancels before it removes, so an outdated load cannot put its picture back.
    pub(crate) fn write(&self, variant: Digest, head: Vec<u8>, body: impl AsRef<[u8]> + Send + Sync + 'static) {
        let change = Change::Write { name: Name { source: self.source, variant }, head, body: Box::new(body) };
        self.store.queue_if(change, || !self.cancellation.is_cancelled());
    }

    #[cfg_attr(not(feature = "http"), expect(dead_code, reason = "only a server withdraws a single entry"))]
    pub(crate) fn remove(&self, variant: Digest) {
        self.store.queue(Change::Remove(Name { source: self.source, variant }));
    }
}

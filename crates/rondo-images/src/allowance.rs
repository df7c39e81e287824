//! The memory of the decodes in flight. It is apart from the cache's, so a decode evicts nothing.

use parking_lot::{Condvar, Mutex};
use rondo_loop::StallMeter;

use crate::cancellation::Cancellation;
use crate::decode::MAX_DECODE_BYTES;
use crate::error::ImageErrorKind;

/// Divided equally among the workers. A decode that needs no more than one worker's share never waits.
const SHARED_OUT: usize = 512 << 20;
/// What larger decodes may take together.
const FOR_LARGE: usize = MAX_DECODE_BYTES as usize;

pub(crate) struct Allowance {
    share: usize,
    claims: Mutex<Vec<(usize, StallMeter)>>,
    released: Condvar,
}

impl Allowance {
    pub(crate) fn new(workers: usize) -> Self {
        Self { share: SHARED_OUT / workers, claims: Mutex::default(), released: Condvar::new() }
    }

    pub(crate) fn claimed(&self) -> usize {
        self.claims.lock().iter().map(|(bytes, _)| bytes).sum()
    }

    /// Blocks until this thread's decode of so many bytes may run, unless it is cancelled.
    pub(crate) fn reserve(&self, bytes: usize, cancellation: &Cancellation) -> Option<Claim<'_>> {
        let (meter, mut claims) = (StallMeter::current(), self.claims.lock());
        meter.waiting(|| {
            while !self.has_room(&claims, bytes) && !cancellation.is_cancelled() {
                self.released.wait_for(&mut claims, StallMeter::THRESHOLD);
            }
        });
        cancellation.check().ok()?;
        meter.reset();
        claims.push((bytes, meter.clone()));
        Some(Claim { allowance: self, meter })
    }

    /// What a decode calls for its memory. That is given back when the result is dropped.
    pub(crate) fn reserver(&self, cancellation: &Cancellation) -> impl FnMut(usize) -> Result<(), ImageErrorKind> {
        let mut claim = None;
        move |bytes| {
            // The earlier claim goes first, or this decode could wait for itself.
            drop(claim.take());
            claim = self.reserve(bytes, cancellation);
            cancellation.check()
        }
    }

    /// A large decode that waits for its input does not count against `FOR_LARGE`, as long as all large decodes
    /// together stay within twice that.
    fn has_room(&self, claims: &[(usize, StallMeter)], bytes: usize) -> bool {
        let large = || claims.iter().filter(|(bytes, _)| *bytes > self.share);
        let running: usize = large().filter(|(_, meter)| !meter.has_stalled()).map(|(bytes, _)| bytes).sum();
        let all: usize = large().map(|(bytes, _)| bytes).sum();
        bytes <= self.share || running + bytes <= FOR_LARGE && all + bytes <= 2 * FOR_LARGE
    }
}

/// A decode's memory, which is given back on drop.
pub(crate) struct Claim<'a> {
    allowance: &'a Allowance,
    meter: StallMeter,
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.allowance.claims.lock().retain(|(_, meter)| *meter != self.meter);
        self.allowance.released.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;
    use std::thread;

    use super::*;

    #[test]
    fn only_large_decodes_wait_and_only_for_large_ones_that_are_computing() {
        let (allowance, never) = (&Allowance::new(4), &Cancellation::default());
        let has_room = |bytes| allowance.has_room(&allowance.claims.lock(), bytes);
        let first = allowance.reserve(FOR_LARGE * 3 / 4, never);
        assert_eq!([SHARED_OUT / 4, FOR_LARGE / 4, FOR_LARGE / 2].map(has_room), [true, true, false]);
        thread::scope(|scope| {
            let (admitted, admission) = mpsc::channel();
            scope.spawn(move || admitted.send(allowance.reserve(FOR_LARGE, never).map(|_claim| allowance.claimed())));
            assert_eq!(StallMeter::current().waiting(|| admission.recv()), Ok(Some(FOR_LARGE * 7 / 4)));
        });
        drop(first);
        assert_eq!(allowance.claimed(), 0);
    }
}

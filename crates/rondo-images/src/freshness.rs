//! Finds out that a picture from the cache is outdated, and tells those who watch its source.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use std::time::Duration;

use rondo_loop::Timer;
use rustc_hash::FxHashSet;

use crate::source::{ImageRequest, ImageSource, SourceId};

/// How long cache hits are collected before one job checks them all against their sources.
const REVALIDATION_DELAY: Duration = Duration::from_millis(500);

/// Requests that were served from the cache, each with the stamp of its picture.
pub(crate) type Hits = FxHashSet<(ImageRequest, u64)>;

type Watcher = (SourceId, Rc<dyn Fn()>);

#[derive(Default)]
pub(crate) struct Freshness {
    hits: RefCell<Hits>,
    revalidation: Cell<Option<Timer>>,
    watchers: RefCell<BTreeMap<u64, Watcher>>,
    next_watcher: Cell<u64>,
}

impl Freshness {
    /// Records a cache hit. Half a second after the first hit of a batch, that hit's `revalidate` is called with all of
    /// them.
    pub(crate) fn note_hit(
        self: &Rc<Self>,
        request: &ImageRequest,
        stamp: u64,
        revalidate: impl FnOnce(Hits) + 'static,
    ) {
        let mut hits = self.hits.borrow_mut();
        if hits.is_empty() {
            let this = Rc::downgrade(self);
            self.revalidation.set(Some(Timer::after(REVALIDATION_DELAY).start_once(move || {
                if let Some(this) = this.upgrade() {
                    revalidate(this.hits.take());
                }
            })));
        }
        hits.insert((request.clone(), stamp));
    }

    pub(crate) fn watch(self: &Rc<Self>, source: &ImageSource, on_change: Rc<dyn Fn()>) -> Watch {
        let serial = self.next_watcher.replace(self.next_watcher.get() + 1);
        self.watchers.borrow_mut().insert(serial, (source.id.clone(), on_change));
        Watch { freshness: Rc::downgrade(self), serial }
    }

    /// Calls the watchers of the sources that have changed.
    pub(crate) fn announce(&self, has_changed: impl Fn(&SourceId) -> bool) {
        let watchers = self.watchers.borrow();
        let concerned = watchers.values().filter(|(source, _)| has_changed(source));
        let callbacks: Vec<_> = concerned.map(|(_, on_change)| Rc::downgrade(on_change)).collect();
        drop(watchers);
        // Each is upgraded only when its turn comes, since an earlier callback may drop its watch.
        callbacks.iter().filter_map(Weak::upgrade).for_each(|on_change| on_change());
    }
}

/// The handle of [`ImageLoader::watch`](crate::ImageLoader::watch). Dropping it stops the calls.
#[derive(Debug)]
#[must_use = "dropping a watch ends it"]
pub struct Watch {
    freshness: Weak<Freshness>,
    serial: u64,
}

impl Drop for Watch {
    fn drop(&mut self) {
        if let Some(freshness) = self.freshness.upgrade() {
            let _watcher = freshness.watchers.borrow_mut().remove(&self.serial);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_watch_that_an_earlier_callback_drops_is_not_called() {
        let (freshness, source) = (Rc::<Freshness>::default(), ImageSource::from_bytes([0]));
        let (second, calls) = (Rc::new(Cell::new(None::<Watch>)), Rc::new(Cell::new(0)));
        let (to_drop, counter) = (second.clone(), calls.clone());
        let _first = freshness.watch(&source, Rc::new(move || to_drop.set(None)));
        second.set(Some(freshness.watch(&source, Rc::new(move || counter.set(counter.get() + 1)))));
        freshness.announce(|_| true);
        assert_eq!((second.take().is_none(), calls.get()), (true, 0));
    }
}

//! Asks a slow provider once for all the sizes that want its picture.
//!
//! The answer serves every size, unless the provider looks at the requested size. In that case the other jobs each ask
//! again.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};
#[cfg(feature = "http")]
use std::time::Duration;

use parking_lot::Mutex;
use rondo_loop::{PoolJob, WorkerPool};
use rustc_hash::FxHashMap;

use crate::cancellation::Cancellation;
use crate::disk_cache::{DiskCache, SourceEntries};
use crate::error::ImageErrorKind;
use crate::pools::{self, DownloadOrder};
use crate::priority::{ImagePriority, Ticket};
use crate::provider::{Answer, Content, ImageData, ImageDelivery, ImageProgress, Recipient};
use crate::source::{ImageRequest, SourceId};

/// Something that waits for a fetch: a job, a header read or a frame stream.
pub(crate) trait FetchClient: Recipient {
    /// Called when the shared answer will not serve this client, which then has to start a fetch of its own.
    fn fetch_alone(self: Arc<Self>);
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sharing {
    Shared,
    Alone,
}

/// The fetches of one loader.
pub(crate) struct Fetches {
    threads: WorkerPool<DownloadOrder>,
    shared: Mutex<FxHashMap<SourceId, Weak<Fetch>>>,
}

struct Fetch {
    fetches: Arc<Fetches>,
    source: SourceId,
    stamp: Option<u64>,
    /// That of the request which began the fetch.
    arrival: Ticket,
    place: PoolJob<DownloadOrder>,
    /// The subscription whose size the provider is given.
    leader: Ticket,
    cancellation: Cancellation,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// A job that has yet to look whether it needs the answer has no client, and only keeps the fetch going.
    subscriptions: BTreeMap<Ticket, (ImagePriority, Option<Arc<dyn FetchClient>>)>,
    stage: Stage,
}

#[derive(Default)]
enum Stage {
    #[default]
    Open,
    /// For jobs that come while the first are still decoding, and so before the cache has the file.
    Answered(Arc<[u8]>),
    Closed,
}

impl Fetches {
    pub(crate) fn new() -> Arc<Self> {
        Arc::new(Self { threads: pools::for_downloads(), shared: Mutex::default() })
    }

    pub(crate) fn close(&self) {
        self.threads.close();
    }

    /// Keeps any fetch of `source` going, so that a request can take over from one that is dropped straight after.
    pub(crate) fn keep(&self, source: &SourceId, priority: ImagePriority) -> Option<Subscription> {
        let fetch = self.shared.lock().get(source)?.upgrade()?;
        let ticket = Ticket::next();
        fetch.state.lock().subscriptions.insert(ticket, (priority, None));
        Some(Subscription { fetch, ticket })
    }

    /// Subscribes `client` to the answer to `request`, and starts a fetch unless it can share one.
    pub(crate) fn join(
        self: &Arc<Self>,
        request: &ImageRequest,
        stamp: Option<u64>,
        (priority, arrival): DownloadOrder,
        client: Arc<dyn FetchClient>,
        sharing: Sharing,
        disk_cache: Option<DiskCache>,
    ) -> Subscription {
        let (source, mut shared) = (request.source.id.clone(), self.shared.lock());
        let ticket = Ticket::next();
        let running = shared.get(&source).and_then(Weak::upgrade);
        if let Some(fetch) = running.as_ref().filter(|fetch| sharing == Sharing::Shared && fetch.stamp == stamp) {
            let mut state = fetch.state.lock();
            let file = if let Stage::Answered(file) = &state.stage { Some(file.clone()) } else { None };
            if !matches!(state.stage, Stage::Closed) {
                state.subscriptions.insert(ticket, (priority, file.is_none().then(|| client.clone())));
                drop((state, shared));
                fetch.reconsider();
                file.into_iter().for_each(|file| client.clone().answer(Ok(ImageData::from_original(file))));
                return Subscription { fetch: fetch.clone(), ticket };
            }
        }
        let (fetches, cancellation) = (self.clone(), Cancellation::default());
        let disk_entries = disk_cache.map(|cache| cache.entries_of(&source.key.to_string(), cancellation.clone()));
        let state =
            Mutex::new(State { subscriptions: [(ticket, (priority, Some(client)))].into(), stage: Stage::Open });
        let place = self.threads.job((priority, arrival));
        let fetch = Arc::new(Fetch { fetches, source, stamp, arrival, place, leader: ticket, cancellation, state });
        if sharing == Sharing::Shared {
            shared.insert(fetch.source.clone(), Arc::downgrade(&fetch));
        }
        drop(shared);
        fetch.start(request.clone(), disk_entries);
        Subscription { fetch, ticket }
    }
}

impl Fetch {
    fn start(self: &Arc<Self>, request: ImageRequest, disk_entries: Option<SourceEntries>) {
        let this = self.clone();
        let ask = move || {
            request.source.provider.provide(ImageDelivery::new(
                request.target,
                this.cancellation.clone(),
                disk_entries,
                this,
            ));
        };
        if let Err(error) = self.place.post(ask) {
            self.clone().answer(Err(ImageErrorKind::NoWorker(error.into())));
        }
    }

    /// Takes the priority of the most urgent job, or ends if there is none.
    fn reconsider(&self) {
        let mut state = self.state.lock();
        if let Some(priority) = state.subscriptions.values().map(|(priority, _)| *priority).min() {
            return self.place.set_priority((priority, self.arrival));
        }
        state.stage = Stage::Closed;
        drop(state);
        self.cancellation.cancel();
        self.place.cancel();
        let mut shared = self.fetches.shared.lock();
        if shared.get(&self.source).is_some_and(|fetch| std::ptr::eq(fetch.as_ptr(), self)) {
            shared.remove(&self.source);
        }
    }

    fn clients(&self) -> Vec<Arc<dyn FetchClient>> {
        self.state.lock().subscriptions.values().filter_map(|(_, client)| client.clone()).collect()
    }
}

impl Recipient for Fetch {
    fn progress(&self, progress: ImageProgress) {
        self.clients().iter().for_each(|client| client.progress(progress));
    }

    fn size_matters(&self) {
        let mut state = self.state.lock();
        state.stage = Stage::Closed;
        let others: Vec<_> = state.subscriptions.extract_if(.., |ticket, _| *ticket != self.leader).collect();
        drop(state);
        self.clients().iter().for_each(|leader| leader.size_matters());
        others.into_iter().filter_map(|(_, (_, client))| client).for_each(FetchClient::fetch_alone);
        self.reconsider();
    }

    fn answer(self: Arc<Self>, answer: Answer) {
        let mut state = self.state.lock();
        state.stage = match (&answer, &state.stage) {
            (Ok(ImageData(Content::Original(file))), Stage::Open) => Stage::Answered(file.clone()),
            _ => Stage::Closed,
        };
        let clients: Vec<_> = state.subscriptions.values_mut().filter_map(|(_, client)| client.take()).collect();
        drop(state);
        let mut clients = clients.into_iter();
        let Some(first) = clients.next() else { return };
        for client in clients {
            match &answer {
                Ok(ImageData(Content::Original(file))) => client.answer(Ok(ImageData::from_original(file.clone()))),
                Ok(_) => client.fetch_alone(),
                Err(error) => client.answer(Err(error.clone())),
            }
        }
        first.answer(answer);
    }

    #[cfg(feature = "http")]
    fn run_after(self: Arc<Self>, wait: Duration, step: Box<dyn FnOnce() + Send>) {
        // A step that cannot be queued drops its delivery, which fails the load.
        _ = self.place.post_after(wait, step);
    }
}

/// One client's subscription to a fetch. The fetch is cancelled when its last subscription is dropped.
pub(crate) struct Subscription {
    fetch: Arc<Fetch>,
    ticket: Ticket,
}

impl Subscription {
    pub(crate) fn set_priority(&self, priority: ImagePriority) {
        self.fetch.state.lock().subscriptions.entry(self.ticket).and_modify(|subscription| subscription.0 = priority);
        self.fetch.reconsider();
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let _client = self.fetch.state.lock().subscriptions.remove(&self.ticket);
        self.fetch.reconsider();
    }
}

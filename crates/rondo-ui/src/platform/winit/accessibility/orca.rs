//! Whether the screen reader hears announcements. Orca does from version 45, and tells the AT-SPI registry so.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

use futures_lite::StreamExt;
use zbus::Proxy;

use super::super::bus;

pub(super) const BUS: &str = "org.a11y.Bus";
pub(super) const BUS_PATH: &str = "/org/a11y/bus";
const REGISTRY: &str = "org.a11y.atspi.Registry";

static MISSES_ANNOUNCEMENTS: AtomicBool = AtomicBool::new(false);

/// The first call starts the thread that finds out, and that follows readers as they come and go.
pub(super) fn misses_announcements() -> bool {
    static WATCHER: Once = Once::new();
    WATCHER.call_once(|| {
        let work = || futures_lite::future::block_on(watch()).inspect_err(|error| log::debug!("no registry: {error}"));
        if let Err(error) = std::thread::Builder::new().name("rondo-reader".into()).spawn(work) {
            log::warn!("an old screen reader will miss announcements: {error}");
        }
    });
    MISSES_ANNOUNCEMENTS.load(Ordering::Relaxed)
}

async fn watch() -> zbus::Result<()> {
    let address: String = match std::env::var("AT_SPI_BUS_ADDRESS").ok().filter(|address| !address.is_empty()) {
        Some(address) => address,
        None => {
            let session = bus::session().await?;
            session.call_method(Some(BUS), BUS_PATH, Some(BUS), "GetAddress", &()).await?.body().deserialize()?
        }
    };
    let bus = bus::connect(address.parse()?).await?;
    let registry = Proxy::new(&bus, REGISTRY, "/org/a11y/atspi/registry", REGISTRY).await?;
    let mut changes = registry.receive_all_signals().await?;
    loop {
        // A reader signs up for dozens of events at once, and signals that nobody takes would hold up the reply.
        let drain = async {
            while changes.next().await.is_some() {}
            std::future::pending().await
        };
        let listeners: Vec<(String, String)> =
            futures_lite::future::or(registry.call("GetRegisteredEvents", &()), drain).await?;
        MISSES_ANNOUNCEMENTS.store(needs_descriptions(listeners.iter().map(|(_, event)| &**event)), Ordering::Relaxed);
        if changes.next().await.is_none() {
            return Ok(());
        }
    }
}

/// Whether somebody listens to descriptions, and nobody to announcements. Events are named like `Object:StateChanged:Busy`.
fn needs_descriptions<'a>(events: impl Iterator<Item = &'a str> + Clone) -> bool {
    let hears = |event| events.clone().any(|heard| str::starts_with(event, heard.trim_end_matches(':')));
    hears("Object:PropertyChange:AccessibleDescription") && !hears("Object:Announcement")
}

#[cfg(test)]
mod tests {
    use super::needs_descriptions;

    #[test]
    fn only_a_reader_that_needs_it_gets_news_as_descriptions() {
        let old = ["Window:Activate:", "Object:PropertyChange:AccessibleDescription"];
        assert!(needs_descriptions(old.into_iter()));
        assert!(!needs_descriptions(old.into_iter().chain(["Object:Announcement:"])));
        assert!(!needs_descriptions(["Object::"].into_iter()));
        assert!(!needs_descriptions([].into_iter()));
    }
}

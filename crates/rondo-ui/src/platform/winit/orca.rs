//! Whether the screen reader hears announcements. Orca does from version 45, and tells the AT-SPI registry so.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

use futures_lite::StreamExt;
use zbus::{Connection, Proxy};

const BUS: &str = "org.a11y.Bus";
const REGISTRY: &str = "org.a11y.atspi.Registry";

static IS_DEAF: AtomicBool = AtomicBool::new(false);

/// The first call starts the thread that finds out, and that follows readers as they come and go.
pub(super) fn misses_announcements() -> bool {
    static WATCHER: Once = Once::new();
    WATCHER.call_once(|| {
        let work = || futures_lite::future::block_on(watch()).inspect_err(|error| log::debug!("no registry: {error}"));
        if let Err(error) = std::thread::Builder::new().name("rondo-reader".into()).spawn(work) {
            log::warn!("an old screen reader will miss announcements: {error}");
        }
    });
    IS_DEAF.load(Ordering::Relaxed)
}

async fn watch() -> zbus::Result<()> {
    let address = match std::env::var("AT_SPI_BUS_ADDRESS").ok().filter(|address| !address.is_empty()) {
        Some(address) => address,
        None => {
            let session = Connection::session().await?;
            session.call_method(Some(BUS), "/org/a11y/bus", Some(BUS), "GetAddress", &()).await?.body().deserialize()?
        }
    };
    let bus = zbus::connection::Builder::address(&*address)?.build().await?;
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
        IS_DEAF.store(is_deaf(listeners.iter().map(|(_, event)| &**event)), Ordering::Relaxed);
        if changes.next().await.is_none() {
            return Ok(());
        }
    }
}

/// Whether somebody listens to descriptions, and nobody to announcements. Events are named like `Object:StateChanged:Busy`.
fn is_deaf<'a>(events: impl Iterator<Item = &'a str> + Clone) -> bool {
    let hears = |event| events.clone().any(|heard| str::starts_with(event, heard.trim_end_matches(':')));
    hears("Object:PropertyChange:AccessibleDescription") && !hears("Object:Announcement")
}

#[cfg(test)]
mod tests {
    use super::is_deaf;

    #[test]
    fn only_a_reader_that_needs_it_gets_news_as_descriptions() {
        let old = ["Window:Activate:", "Object:PropertyChange:AccessibleDescription"];
        assert!(is_deaf(old.into_iter()));
        assert!(!is_deaf(old.into_iter().chain(["Object:Announcement:"])));
        assert!(!is_deaf(["Object::"].into_iter()));
        assert!(!is_deaf([].into_iter()));
    }
}

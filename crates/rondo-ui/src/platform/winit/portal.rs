//! Whether a Linux or BSD desktop is light or dark, from the XDG settings portal.

use futures_lite::StreamExt;
use zbus::zvariant::{OwnedValue, Value};
use zbus::{Connection, Proxy};

use crate::color::Appearance;

const NAMESPACE: &str = "org.freedesktop.appearance";
const KEY: &str = "color-scheme";
const PREFER_DARK: u32 = 1;

/// Calls `report` on a thread of its own with the setting, and then with each change. With no portal it never does.
pub(super) fn watch_appearance(report: impl Fn(Appearance) + Send + 'static) {
    let work = move || {
        if let Err(error) = futures_lite::future::block_on(watch(report)) {
            log::debug!("windows will not follow the system's appearance: {error}");
        }
    };
    if let Err(error) = std::thread::Builder::new().name("rondo-appearance".into()).spawn(work) {
        log::warn!("windows will not follow the system's appearance: {error}");
    }
}

async fn watch(report: impl Fn(Appearance)) -> zbus::Result<()> {
    let bus = Connection::session().await?;
    let (service, path) = ("org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop");
    let settings = Proxy::new(&bus, service, path, "org.freedesktop.portal.Settings").await?;
    let mut changes = settings.receive_signal_with_args("SettingChanged", &[(0, NAMESPACE), (1, KEY)]).await?;
    let value: OwnedValue = settings.call("Read", &(NAMESPACE, KEY)).await?;
    report(appearance(&value));
    while let Some(change) = changes.next().await {
        let (_, _, value): (String, String, OwnedValue) = change.body().deserialize()?;
        report(appearance(&value));
    }
    Ok(())
}

fn appearance(value: &Value<'_>) -> Appearance {
    match value {
        // `Read` wraps its answer twice.
        Value::Value(inner) => appearance(inner),
        Value::U32(PREFER_DARK) => Appearance::Dark,
        _ => Appearance::Light,
    }
}

//! The keys of the XDG settings portal.

use std::collections::HashMap;

use futures_lite::StreamExt;
use zbus::proxy::{Builder, CacheProperties};
use zbus::zvariant::{OwnedValue, Value};
use zbus::{Message, Proxy};

use super::keys::{COLOR_SCHEME, Keys, NAMESPACES, STANDARD, Setting};
use super::reports::Reporter;
use crate::platform::winit::bus;

const SERVICE: &str = "org.freedesktop.portal.Desktop";
const BUS: &str = "org.freedesktop.DBus";

enum PortalEvent {
    Changed(Message),
    Started,
}

/// Reports the keys, and then each change, also of a portal that starts later or again.
pub(super) fn watch(reporter: &Reporter) -> zbus::Result<()> {
    futures_lite::future::block_on(async {
        let bus = bus::session().await?;
        let is_running = bus.call_method(Some(BUS), "/org/freedesktop/DBus", Some(BUS), "NameHasOwner", &SERVICE);
        if !is_running.await?.body().deserialize::<bool>()? {
            // Asking will start one if it is installed, but that can take many seconds.
            reporter.mark_answered();
        }
        let portal: Proxy<'_> = Builder::new(&bus)
            .destination(SERVICE)?
            .path("/org/freedesktop/portal/desktop")?
            .interface("org.freedesktop.portal.Settings")?
            .cache_properties(CacheProperties::No)
            .build()
            .await?;
        let changes = portal.receive_signal("SettingChanged").await?.map(PortalEvent::Changed);
        let starts = portal.receive_owner_changed().await?.filter_map(|owner| owner.map(|_| PortalEvent::Started));
        let mut events = std::pin::pin!(futures_lite::stream::once(PortalEvent::Started).chain(changes.or(starts)));
        while let Some(event) = events.next().await {
            let flow = match event {
                PortalEvent::Started => {
                    let all = read_all(&portal).await.inspect_err(|error| log::debug!("no settings portal: {error}"));
                    reporter.report(|keys| all.into_iter().for_each(|all| *keys = all))
                }
                PortalEvent::Changed(signal) => {
                    let change = signal.body().deserialize::<(String, String, OwnedValue)>();
                    reporter.report(|keys| change.iter().for_each(|(space, key, value)| store(keys, space, key, value)))
                }
            };
            if flow.is_break() {
                break;
            }
        }
        Ok(())
    })
}

async fn read_all(portal: &Proxy<'_>) -> zbus::Result<Keys> {
    let mut keys = Keys::default();
    let all: HashMap<String, HashMap<String, OwnedValue>> = match portal.call("ReadAll", &(&NAMESPACES[..],)).await {
        // A stand-in for the portal may serve only the one key that most apps ask for.
        Err(zbus::Error::MethodError(name, ..)) if name == "org.freedesktop.DBus.Error.UnknownMethod" => {
            let scheme: OwnedValue = portal.call("Read", &(STANDARD, COLOR_SCHEME)).await?;
            store(&mut keys, STANDARD, COLOR_SCHEME, &scheme);
            return Ok(keys);
        }
        all => all?,
    };
    for (namespace, values) in &all {
        values.iter().for_each(|(key, value)| store(&mut keys, namespace, key, value));
    }
    Ok(keys)
}

fn store(keys: &mut Keys, namespace: &str, key: &str, value: &Value<'_>) {
    if NAMESPACES.contains(&namespace) {
        keys.set(namespace, key, setting(value));
    }
}

fn setting(value: &Value<'_>) -> Option<Setting> {
    Some(match value {
        Value::Value(inner) => setting(inner)?,
        Value::Bool(is_on) => Setting::Number(f64::from(*is_on)),
        Value::I32(number) => Setting::Number((*number).into()),
        Value::U32(number) => Setting::Number((*number).into()),
        Value::F64(number) => Setting::Number(*number),
        Value::Str(text) => Setting::Text(text.to_string()),
        Value::Structure(color) => match color.fields() {
            &[Value::F64(red), Value::F64(green), Value::F64(blue)] => Setting::Color([red, green, blue]),
            _ => return None,
        },
        _ => return None,
    })
}

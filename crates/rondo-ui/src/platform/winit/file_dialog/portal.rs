//! File dialogs from the XDG desktop portal.

use std::collections::HashMap;
use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::PathBuf;

use futures_lite::{FutureExt, StreamExt};
use percent_encoding::percent_decode_str;
use zbus::zvariant::{OwnedObjectPath, OwnedValue, Value};
use zbus::{Message, Proxy};

use super::filters::pattern;
use crate::platform::services::{Chosen, FileDialogError, FilePurpose, FileRequest};
use crate::platform::winit::bus;

const SERVICE: &str = "org.freedesktop.portal.Desktop";
const PATH: &str = "/org/freedesktop/portal/desktop";
const TOKEN: &str = "rondo";
const SUCCESS: u32 = 0;
/// A filter's entry that is a pattern, and no MIME type.
const GLOB: u32 = 0;

/// Each dialog has a connection of its own. The portal closes the dialog when that ends, so dropping this does.
pub(super) async fn choose(request: &FileRequest, x11_parent: Option<u32>) -> Chosen {
    let bus = bus::session().await.map_err(unavailable)?;
    let chooser = Proxy::new(&bus, SERVICE, PATH, "org.freedesktop.portal.FileChooser").await.map_err(failed)?;
    // This starts the portal if need be. One with no back end for dialogs lacks the interface.
    chooser.get_property::<u32>("version").await.map_err(unavailable)?;
    let mut departures = chooser.receive_owner_changed().await.map_err(failed)?;

    // The answer may come before the call returns, so its path is worked out beforehand.
    let sender = bus.unique_name().map(|name| name.trim_start_matches(':').replace('.', "_")).unwrap_or_default();
    let path = format!("{PATH}/request/{sender}/{TOKEN}");
    let dialog = Proxy::new(&bus, SERVICE, path, "org.freedesktop.portal.Request").await.map_err(failed)?;
    let mut responses = dialog.receive_signal("Response").await.map_err(failed)?;

    let method = if request.purpose == FilePurpose::SaveFile { "SaveFile" } else { "OpenFile" };
    let parent = x11_parent.map(|window| format!("x11:{window:x}")).unwrap_or_default();
    let arguments = (parent, request.title.as_deref().unwrap_or_default(), options(request));
    let _: OwnedObjectPath = chooser.call(method, &arguments).await.map_err(failed)?;
    let response = responses.next().or(async { departures.next().await.and(None) }).await;
    paths(&response.ok_or_else(|| failed("the desktop portal went away"))?)
}

fn options(request: &FileRequest) -> HashMap<&'static str, Value<'_>> {
    let mut options = HashMap::from([
        ("handle_token", Value::from(TOKEN)),
        ("multiple", Value::from(request.purpose == FilePurpose::OpenFiles)),
        ("directory", Value::from(request.purpose == FilePurpose::PickFolder)),
    ]);
    if !request.filters.is_empty() {
        let globs = |extensions: &[String]| Vec::from_iter(extensions.iter().map(|each| (GLOB, pattern(each))));
        let filters = request.filters.iter().map(|(name, extensions)| (name.clone(), globs(extensions)));
        options.insert("filters", Vec::from_iter(filters).into());
    }
    if let Some(folder) = &request.folder {
        options.insert("current_folder", [folder.as_os_str().as_bytes(), b"\0"].concat().into());
    }
    if let Some(name) = &request.file_name {
        options.insert("current_name", name.as_str().into());
    }
    options
}

fn paths(response: &Message) -> Chosen {
    let (code, mut results): (u32, HashMap<String, OwnedValue>) = response.body().deserialize().map_err(failed)?;
    // Besides "cancelled" there is "ended in another way", which is what GTK's dialog says of Escape.
    let Some(urls) = results.remove("uris").filter(|_| code == SUCCESS) else { return Ok(Vec::new()) };
    Vec::<String>::try_from(urls).map_err(failed)?.into_iter().map(path).collect()
}

fn path(url: String) -> Result<PathBuf, FileDialogError> {
    let path = url.strip_prefix("file://").map(|rest| rest.strip_prefix("localhost").unwrap_or(rest));
    match path.filter(|path| path.starts_with('/')) {
        Some(path) => Ok(OsString::from_vec(percent_decode_str(path).collect()).into()),
        None => Err(FileDialogError::NotLocal(url)),
    }
}

fn unavailable(cause: zbus::Error) -> FileDialogError {
    log::debug!("there is no portal for file dialogs: {cause}");
    FileDialogError::Unavailable
}

fn failed(cause: impl ToString) -> FileDialogError {
    FileDialogError::Failed(cause.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_local_urls_are_paths_and_they_need_not_be_text() {
        let bytes = |url: &str| path(url.into()).map(|path| path.into_os_string().into_vec());
        assert_eq!(bytes("file:///a%20b/%FF%25.txt"), Ok(b"/a b/\xFF%.txt".to_vec()));
        assert_eq!(bytes("file://localhost/a"), Ok(b"/a".to_vec()));
        for url in ["file://other/a", "sftp://other/a"] {
            assert_eq!(bytes(url), Err(FileDialogError::NotLocal(url.into())));
        }
    }
}

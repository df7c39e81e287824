//! File dialogs from the program `zenity`, for desktops with no portal.

use std::ffi::{OsStr, OsString};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use async_process::{Command, Stdio};

use super::filters::pattern;
use crate::platform::services::{Chosen, FileDialogError, FilePurpose, FileRequest};

/// A name may hold any other text, even a new line.
const SEPARATOR: &str = "//";
const CANCELLED: i32 = 1;

/// Dropping this ends the program.
pub(super) async fn choose(request: &FileRequest, x11_parent: Option<u32>) -> Chosen {
    let mut command = Command::new("zenity");
    command.args(arguments(request, x11_parent)).stdin(Stdio::null()).kill_on_drop(true);
    let output = command.output().await.map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => FileDialogError::Unavailable,
        _ => FileDialogError::Failed(format!("cannot run zenity: {error}")),
    })?;
    match output.status.code() {
        Some(0) => Ok(paths(&output.stdout)),
        Some(CANCELLED) => Ok(Vec::new()),
        _ => Err(FileDialogError::Failed(format!("zenity ended with {}", output.status))),
    }
}

fn arguments(request: &FileRequest, x11_parent: Option<u32>) -> Vec<OsString> {
    let purpose: &[_] = match request.purpose {
        FilePurpose::OpenFile => &[],
        FilePurpose::OpenFiles => &["--multiple"],
        FilePurpose::SaveFile => &["--save", "--confirm-overwrite"],
        FilePurpose::PickFolder => &["--directory"],
    };
    let mut words = vec!["--file-selection".into(), format!("--separator={SEPARATOR}")];
    words.extend(purpose.iter().map(|word| word.to_string()));
    words.extend(x11_parent.map(|window| format!("--attach={window}")));
    words.extend(request.title.iter().map(|title| format!("--title={title}")));
    words.extend(request.filters.iter().map(|(name, extensions)| {
        let patterns = Vec::from_iter(extensions.iter().map(|each| pattern(each))).join(" ");
        format!("--file-filter={} | {patterns}", name.replace('|', " "))
    }));
    // Joining an empty name leaves the slash that marks a folder.
    let start = request.folder.clone().unwrap_or_default().join(request.file_name.as_deref().unwrap_or_default());
    let start =
        (!start.as_os_str().is_empty()).then(|| OsString::from_iter([OsStr::new("--filename="), start.as_ref()]));
    words.into_iter().map(OsString::from).chain(start).collect()
}

fn paths(output: &[u8]) -> Vec<PathBuf> {
    let (mut rest, mut paths) = (output.strip_suffix(b"\n").unwrap_or(output), Vec::new());
    while !rest.is_empty() {
        let end = rest.windows(SEPARATOR.len()).position(|pair| pair == SEPARATOR.as_bytes()).unwrap_or(rest.len());
        paths.push(OsStr::from_bytes(&rest[..end]).into());
        rest = rest.get(end + SEPARATOR.len()..).unwrap_or_default();
    }
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_may_hold_new_lines_and_bars() {
        assert_eq!(paths(b"/a\nb///c|d\n\n"), [PathBuf::from("/a\nb"), PathBuf::from("/c|d\n")]);
        assert_eq!(paths(b"/\n"), [PathBuf::from("/")]);
    }
}

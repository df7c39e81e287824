//! What an app asks of other programs on the desktop: to let the user choose files, and to open a URL.

use std::path::PathBuf;
use std::pin::Pin;

/// Browsers and command lines take more, but Windows takes no more.
const MAX_URL_BYTES: usize = 32_000;

pub(crate) type Pending<T> = Pin<Box<dyn Future<Output = T>>>;

/// No paths means that the user cancelled.
pub(crate) type Chosen = Result<Vec<PathBuf>, FileDialogError>;

/// What a [`FileDialog`](crate::FileDialog) asks the user to choose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FilePurpose {
    /// One file that exists.
    #[default]
    OpenFile,
    /// One or more files that exist.
    OpenFiles,
    /// A path to save to.
    SaveFile,
    /// A folder.
    PickFolder,
}

/// What a [`FileDialog`](crate::FileDialog) asks the system for, as [a test sees it](crate::testing::TestFileDialog).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileRequest {
    /// What is to be chosen.
    pub purpose: FilePurpose,
    /// The dialog's title.
    pub title: Option<String>,
    /// The name of each filter, with its extensions. They have no dots before them, and `*` stands for every file.
    pub filters: Vec<(String, Vec<String>)>,
    /// The folder to start in.
    pub folder: Option<PathBuf>,
    /// The name to suggest for saving.
    pub file_name: Option<String>,
}

/// Why a [`FileDialog`](crate::FileDialog) failed. It is not an error when the user cancels.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FileDialogError {
    /// The desktop has no program that can show a file dialog.
    #[error("cannot show a file dialog: install a desktop portal (such as xdg-desktop-portal-gtk) or zenity")]
    Unavailable,
    /// The program was built without the cargo feature `file-dialogs`.
    #[error("cannot show a file dialog: this program was built without rondo-ui's `file-dialogs` feature")]
    FeatureOff,
    /// The program that shows the dialog failed or exited. The string is its error message.
    #[error("the file dialog failed: {0}")]
    Failed(String),
    /// The user chose something that has no path on this machine. The string is its URL.
    #[error("{0} is not a file on this machine")]
    NotLocal(String),
    /// The dialog's window closed.
    #[error("the file dialog's window closed")]
    WindowClosed,
    /// The app is quitting, or has lost its display.
    #[error("the app is quitting")]
    Quitting,
}

/// Why a URL was not [opened](crate::App::open_url).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OpenUrlError {
    /// The text is not a valid URL, so no program was started.
    #[error("a URL must start with a scheme such as `https:`, hold no control character, and be at most 32,000 bytes")]
    Malformed,
    /// The system has no program that opens URLs.
    #[error("cannot open a URL: no program for that is installed (on Linux, install xdg-utils)")]
    NoOpener,
    /// The program that opens URLs failed. The string is its error message.
    #[error("cannot open a URL: {0}")]
    Failed(String),
}

/// A URL that no program can take for an option, a path or more than one word.
pub(crate) struct Url(String);

impl Url {
    pub(crate) fn new(text: &str) -> Result<Self, OpenUrlError> {
        // A single letter is a drive on Windows.
        let is_scheme = |scheme: &str| {
            scheme.len() > 1
                && scheme.starts_with(|first: char| first.is_ascii_alphabetic())
                && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte))
        };
        if text.len() > MAX_URL_BYTES
            || text.contains(char::is_control)
            || !text.split_once(':').is_some_and(|(scheme, _)| is_scheme(scheme))
        {
            return Err(OpenUrlError::Malformed);
        }
        let mut url = String::with_capacity(text.len());
        for character in text.chars() {
            match u8::try_from(character) {
                Ok(byte) if br#" "<>\^`{|}"#.contains(&byte) => url.push_str(&format!("%{byte:02X}")),
                _ => url.push(character),
            }
        }
        Ok(Self(url))
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}

//! The desktop around a headless app: its screens, its file dialogs and its browser.

use std::path::PathBuf;

use rondo_loop::Sender;

use super::harness::Harness;
use super::window::TestWindow;
use crate::platform::{Chosen, FileDialogError, FilePurpose, FileRequest, OpenUrlError, Screen};

impl Harness {
    /// Replaces the connected screens. The first is the primary one. A new harness has one screen of 1920 x 1080.
    /// Windows keep their scale factors.
    pub fn set_screens(&self, screens: impl IntoIterator<Item = Screen>) {
        self.desktop.screens.replace(screens.into_iter().collect());
    }

    /// Returns the URLs that the app has [opened](crate::App::open_url) since the last call. A harness starts no real
    /// program.
    pub fn take_opened_urls(&self) -> Vec<String> {
        self.desktop.opened_urls.take()
    }

    /// Makes the app's next attempt to open a URL fail with `error`.
    pub fn fail_next_url(&self, error: OpenUrlError) {
        self.desktop.url_failures.borrow_mut().push_back(error);
    }
}

impl TestWindow {
    /// Returns the [`FileDialog`](crate::FileDialog) that is showing in front of this window, if there is one.
    pub fn file_dialog(&self) -> Option<TestFileDialog> {
        self.platform.file_dialogs.in_front().map(|(request, answers)| TestFileDialog { request, answers })
    }
}

/// An open [`FileDialog`](crate::FileDialog), which the test answers in place of the user. The app gets the answer when
/// the loop next runs.
#[derive(Debug)]
pub struct TestFileDialog {
    request: FileRequest,
    answers: Sender<Chosen>,
}

impl TestFileDialog {
    /// Returns what the app asked for, such as the dialog's purpose and filters.
    pub fn request(&self) -> &FileRequest {
        &self.request
    }

    /// Chooses one file or folder. It need not exist.
    pub fn choose(self, path: impl Into<PathBuf>) {
        self.end(Ok(vec![path.into()]));
    }

    /// Chooses several files.
    ///
    /// # Panics
    /// If the dialog takes only one.
    #[track_caller]
    pub fn choose_all(self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) {
        assert_eq!(self.request.purpose, FilePurpose::OpenFiles, "this dialog takes only one path");
        self.end(Ok(paths.into_iter().map(Into::into).collect()));
    }

    /// Clicks Cancel.
    pub fn cancel(self) {
        self.end(Ok(Vec::new()));
    }

    /// Makes the dialog fail with `error`.
    pub fn fail(self, error: FileDialogError) {
        self.end(Err(error));
    }

    fn end(self, chosen: Chosen) {
        // The app may have given the dialog up.
        _ = self.answers.send(chosen);
    }
}

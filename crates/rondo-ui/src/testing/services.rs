//! The desktop around a headless app: its screens, its file dialogs and its browser.

use std::path::PathBuf;

use rondo_loop::Sender;

use super::harness::Harness;
use super::window::TestWindow;
use crate::platform::{Chosen, FileDialogError, FilePurpose, FileRequest, OpenUrlError, Screen};

impl Harness {
    /// Connects these screens in place of those that were there. The first is the primary one. At the start there is one,
    /// of 1920 x 1080. Windows keep their scale factors.
    pub fn set_screens(&self, screens: impl IntoIterator<Item = Screen>) {
        self.desktop.screens.replace(screens.into_iter().collect());
    }

    /// The URLs that the app has [opened](crate::App::open_url) since the last call. A harness starts no program.
    pub fn take_opened_urls(&self) -> Vec<String> {
        self.desktop.opened_urls.take()
    }

    /// Has the next URL fail to open.
    pub fn fail_next_url(&self, error: OpenUrlError) {
        self.desktop.url_failures.borrow_mut().push_back(error);
    }
}

impl TestWindow {
    /// The [`FileDialog`](crate::FileDialog) in front of this window, if one is showing.
    pub fn file_dialog(&self) -> Option<TestFileDialog> {
        self.platform.file_dialogs.in_front().map(|(request, answers)| TestFileDialog { request, answers })
    }
}

/// A [`FileDialog`](crate::FileDialog) as its user sees it. The app gets the answer when the loop next runs.
#[derive(Debug)]
pub struct TestFileDialog {
    request: FileRequest,
    answers: Sender<Chosen>,
}

impl TestFileDialog {
    /// What the app asked for.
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

    /// Has the dialog fail.
    pub fn fail(self, error: FileDialogError) {
        self.end(Err(error));
    }

    fn end(self, chosen: Chosen) {
        // The app may have given the dialog up.
        _ = self.answers.send(chosen);
    }
}

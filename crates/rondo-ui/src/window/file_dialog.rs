//! The system's dialogs for files, as futures.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rondo_loop::{JoinHandle, RunLoop, Sender, channel};

use super::handle::Window;
use super::modality::{Blocks, Modality, Unanswered};
use crate::input::LayerPolicy;
use crate::layers::{Anchor, Layer, LayerStyle};
use crate::platform::{Chosen, FileDialogError, FilePurpose, FileRequest};
use crate::tree::View;

/// The system's dialog for opening files, saving a file or picking a folder.
///
/// Configure the dialog, and then call [`open_file`](Self::open_file), [`open_files`](Self::open_files),
/// [`save_file`](Self::save_file) or [`pick_folder`](Self::pick_folder). Each shows the dialog at once, and returns a
/// future for the user's choice.
///
/// ```no_run
/// use rondo_ui::{FileDialog, FileDialogError, Window};
///
/// async fn open(window: &Window) -> Result<(), FileDialogError> {
///     if let Some(path) = FileDialog::new().filter("Pictures", ["jpg", "png"]).open_file(window).await? {
///         println!("{}", path.display());
///     }
///     Ok(())
/// }
/// ```
///
/// The dialog's window is dimmed and takes no input. Timers, animations and other windows keep running. Dropping the
/// future abandons the dialog, and closes it on systems that allow that.
#[derive(Clone, Debug, Default)]
#[must_use = "nothing shows until `open_file`, `open_files`, `save_file` or `pick_folder` is called"]
pub struct FileDialog(FileRequest);

impl FileDialog {
    /// Creates a dialog that shows all files, with the system's default title and folder.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the title.
    pub fn title(mut self, title: &str) -> Self {
        self.0.title = Some(one_line(title));
        self
    }

    /// Adds a file type that the user can choose to see. The first filter is selected when the dialog opens.
    ///
    /// Write an extension as `png` or `.png`. It matches both upper and lower case, and `*` matches every file. A
    /// filter with no extensions is ignored.
    pub fn filter(mut self, name: &str, extensions: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let bare = |each: &str| one_line(each.strip_prefix("*.").unwrap_or(each).trim_start_matches('.'));
        let extensions = extensions.into_iter().map(|each| bare(each.as_ref())).filter(|each| !each.is_empty());
        let extensions = Vec::from_iter(extensions);
        if !extensions.is_empty() {
            let name = if name.is_empty() { extensions.join(", ") } else { one_line(name) };
            self.0.filters.push((name, extensions));
        }
        self
    }

    /// Sets the folder in which the dialog starts. If the path is empty or invalid, the system chooses the folder.
    pub fn folder(mut self, folder: impl AsRef<Path>) -> Self {
        // The dialog may belong to another process, with another working directory.
        let folder = std::path::absolute(folder).ok();
        self.0.folder = folder.filter(|folder| !folder.as_os_str().as_encoded_bytes().contains(&0));
        self
    }

    /// Sets the name that [`save_file`](Self::save_file) suggests.
    pub fn file_name(mut self, name: &str) -> Self {
        self.0.file_name = Some(one_line(name).replace(std::path::is_separator, "-"));
        self
    }

    /// Asks the user for one existing file. The result is `None` if the user cancels.
    ///
    /// # Errors
    /// Fails if the dialog cannot be shown or stops working, if the window closes, or if the app quits.
    pub fn open_file(self, window: &Window) -> impl Future<Output = Result<Option<PathBuf>, FileDialogError>> + use<> {
        first(self.show(window, FilePurpose::OpenFile))
    }

    /// Asks the user for one or more existing files. The result is empty if the user cancels.
    ///
    /// # Errors
    /// Fails in the same cases as [`open_file`](Self::open_file).
    pub fn open_files(self, window: &Window) -> impl Future<Output = Result<Vec<PathBuf>, FileDialogError>> + use<> {
        self.show(window, FilePurpose::OpenFiles)
    }

    /// Asks the user where to save a file, and whether to replace an existing one. The result is `None` if the user
    /// cancels.
    ///
    /// This does not create or write the file.
    ///
    /// # Errors
    /// Fails in the same cases as [`open_file`](Self::open_file).
    pub fn save_file(self, window: &Window) -> impl Future<Output = Result<Option<PathBuf>, FileDialogError>> + use<> {
        first(self.show(window, FilePurpose::SaveFile))
    }

    /// Asks the user for a folder, ignoring any filters. The result is `None` if the user cancels.
    ///
    /// # Errors
    /// Fails in the same cases as [`open_file`](Self::open_file).
    pub fn pick_folder(
        mut self,
        window: &Window,
    ) -> impl Future<Output = Result<Option<PathBuf>, FileDialogError>> + use<> {
        self.0.filters.clear();
        first(self.show(window, FilePurpose::PickFolder))
    }

    fn show(self, window: &Window, purpose: FilePurpose) -> impl Future<Output = Chosen> + use<> {
        let file_name = self.0.file_name.filter(|_| purpose == FilePurpose::SaveFile);
        let (sender, answers) = channel();
        let shade = Layer::new(View::new(), LayerPolicy::Modal);
        let modality = window.modality().clone();
        let showing =
            Rc::new(OpenFileDialog { sender: Cell::new(Some(sender)), task: Cell::default(), shade, modality });
        showing.start(window, FileRequest { purpose, file_name, ..self.0 });
        async move {
            let _showing = showing;
            answers.recv().await.unwrap_or(Err(FileDialogError::Quitting))
        }
    }
}

/// An open file dialog. Only its future keeps it alive.
struct OpenFileDialog {
    sender: Cell<Option<Sender<Chosen>>>,
    /// Waits for the system. Dropping it closes the system's dialog, where that can be done.
    task: Cell<Option<JoinHandle<()>>>,
    shade: Layer,
    modality: Rc<Modality>,
}

impl OpenFileDialog {
    fn start(self: &Rc<Self>, window: &Window, request: FileRequest) {
        if self.modality.is_quitting() {
            return self.end(Err(FileDialogError::Quitting));
        }
        let Some(platform) = window.platform() else { return self.end(Err(FileDialogError::WindowClosed)) };
        let this = Rc::downgrade(self);
        let end = move |chosen| this.upgrade().into_iter().zip([chosen]).for_each(|(this, chosen)| this.end(chosen));
        let (answer, answered) = (platform.choose_files(request), end.clone());
        self.task.set(Some(RunLoop::current().spawn(async move { answered(answer.await) })));
        let abandon = Rc::new(move |reason| match reason {
            Unanswered::WindowClosed => end(Err(FileDialogError::WindowClosed)),
            _ => end(Err(FileDialogError::Quitting)),
        });
        self.shade.set_style(LayerStyle::Shade);
        let anchor = Anchor::over_window_of(window.root());
        self.modality.open(&self.shade, window.root(), anchor, Blocks::WindowForSystem, abandon);
    }

    fn end(&self, chosen: Chosen) {
        if let Some(sender) = self.sender.take() {
            drop(self.task.take());
            self.modality.close(&self.shade);
            _ = sender.send(chosen);
        }
    }
}

impl Drop for OpenFileDialog {
    fn drop(&mut self) {
        self.end(Ok(Vec::new()));
    }
}

async fn first(chosen: impl Future<Output = Chosen>) -> Result<Option<PathBuf>, FileDialogError> {
    Ok(chosen.await?.into_iter().next())
}

/// A NUL would end a C string early, and D-Bus drops whoever sends one.
fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

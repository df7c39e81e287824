//! The file dialogs of Windows and macOS. `rfd` reports a failure as a cancel, and cannot close a dialog.

use std::rc::Rc;

use rfd::{AsyncFileDialog, FileHandle};
use rondo_loop::channel;
use winit::window::Window;

use crate::platform::services::{Chosen, FileDialogError, FilePurpose, FileRequest, Pending};
use crate::platform::winit::pump::Pump;

pub(in crate::platform::winit) fn choose_files(
    request: FileRequest,
    parent: &Rc<Window>,
    pump: &Pump,
) -> Pending<Chosen> {
    let ((sender, shown), parent) = (channel(), parent.clone());
    // Outside the pump macOS's app counts as not running, and `rfd` would keep the thread until the dialog ends.
    pump.defer(move || {
        if !sender.is_closed() {
            _ = sender.send(show(request, &parent));
        }
    });
    Box::pin(async move {
        let files = shown.recv().await.ok_or(FileDialogError::Quitting)?.await;
        Ok(files.iter().map(|file| file.path().into()).collect())
    })
}

fn show(request: FileRequest, parent: &Window) -> Pending<Vec<FileHandle>> {
    let mut dialog = AsyncFileDialog::new().set_parent(parent);
    // macOS has one list of allowed types, in which `*` means nothing.
    let allows_all = request.filters.iter().flat_map(|(_, extensions)| extensions).any(|each| each == "*");
    if cfg!(windows) || !allows_all {
        dialog = request.filters.iter().fold(dialog, |dialog, (name, extensions)| dialog.add_filter(name, extensions));
    }
    dialog = request.title.into_iter().fold(dialog, AsyncFileDialog::set_title);
    dialog = request.folder.into_iter().fold(dialog, AsyncFileDialog::set_directory);
    dialog = request.file_name.into_iter().fold(dialog, AsyncFileDialog::set_file_name);
    match request.purpose {
        FilePurpose::OpenFile => listed(dialog.pick_file(), |file| vec![file]),
        FilePurpose::OpenFiles => listed(dialog.pick_files(), |files| files),
        FilePurpose::SaveFile => listed(dialog.save_file(), |file| vec![file]),
        FilePurpose::PickFolder => listed(dialog.pick_folder(), |folder| vec![folder]),
    }
}

fn listed<T: 'static>(
    answer: impl Future<Output = Option<T>> + 'static,
    list: fn(T) -> Vec<FileHandle>,
) -> Pending<Vec<FileHandle>> {
    Box::pin(async move { answer.await.map(list).unwrap_or_default() })
}

//! What shows in place of the photos when there are none.

use rondo_ui::{EmptyState, Icon};

use super::album::{Album, Progress};

pub(crate) fn update(notice: &EmptyState, album: &Album) {
    let (icon, title, message) = match album.progress() {
        Progress::Failed(error) => (Icon::folder(), "Cannot Read This Folder", error),
        Progress::Done if album.total() == 0 => {
            (Icon::picture(), "No Pictures", "Choose another folder in the sidebar, or drop one here.".into())
        }
        Progress::Done if album.row_count() == 0 => {
            (Icon::search(), "No Results", "No picture has such a name.".into())
        }
        _ => return notice.set_hidden(true),
    };
    notice.set_icon(icon);
    notice.set_title(title);
    notice.set_message(message);
    notice.set_hidden(false);
}

//! Windows: the commit that turns their views into frames, the routing of their input, and their dialogs.

mod accessibility;
mod desktop;
mod diagnostics;
mod dialog;
mod file_dialog;
mod focus_ring;
mod handle;
mod hints;
mod modality;
mod normal_frame;
mod presenter;
mod styling;
mod url;

pub(crate) use desktop::Desktop;
pub use dialog::{Answer, Dialog, DialogHandle};
pub use file_dialog::FileDialog;
pub(crate) use handle::Root;
pub use handle::{CloseResponse, Window};
pub use modality::Unanswered;
pub use url::UrlOpening;
